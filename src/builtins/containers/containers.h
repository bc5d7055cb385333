// What the container classes offer each other, and the modules that build on them.
#pragma once

#include <string_view>

#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/types/type.h"

namespace fathom {

extern const ClassSpec kMappingProxyClass;

// The last part of a class's name, as reprs show it: "deque".
inline Str& short_name_of(const Object& object) { return *object.type().name; }

// (first, *rest)
Tuple* prepend(Vm& vm, Value first, Values rest);

// A function of the `builtins` module, for `__reduce__`. Finding it may run Python code, so do that first.
Result<Value> builtin_named(Vm& vm, Literal name);
// object.__getstate__()
Result<Value> pickled_state(Vm& vm, Object& object);
// What `__reduce__` gives for an iterator that has nothing more than `remaining` to yield.
Result<Value> reduce_to_iter(Vm& vm, Value remaining);
// Takes all that is left from an iterator, and gives the above.
Result<Value> reduce_by_draining(Vm& vm, Value iterator);

// The bytes that an instance occupies, apart from the storage that it points to.
inline size_t instance_size(const Object& object) { return object.shape()->size; }

Value create_iterator(Vm& vm, List& list);
// For a str, bytes or bytearray.
Value iterate_text(Vm& vm, Value text);
Value create_reverse_iterator(Vm& vm, List& list);
Value create_iterator(Vm& vm, Tuple& tuple);

// ---- Dicts

// dict.update(other, **keywords); `other` may be empty.
Status update_dict(Vm& vm, Dict& dict, Value other, Keywords keywords);
Result<Value> dict_from_keys(Vm& vm, Type& type, Value keys, Value value);
Result<bool> dicts_equal(Vm& vm, Dict& left, Dict& right);
// `other` may be a dict or a frozendict. Anything else gives NotImplemented.
Result<Value> compare_dict(Vm& vm, Comparison comparison, Dict& dict, Value other);
// left | right, likewise. The result is frozen if `left` is.
Result<Value> merge_dicts(Vm& vm, Value left, Value right);
// dict(mapping), so a subclass that iterates in its own way is copied in that way.
Result<Dict*> copy_mapping(Vm& vm, Value mapping);
size_t dict_table_size(Vm& vm, const Dict& dict);

}  // namespace fathom
