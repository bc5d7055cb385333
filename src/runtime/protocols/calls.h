// The parts of the call protocol that the interpreter and the class `type` share.
#pragma once

#include "runtime/code/function.h"
#include "runtime/containers/tuple.h"
#include "runtime/object.h"
#include "runtime/types/type.h"

namespace fathom {

// Room for the arguments of a call, on the native stack unless there are many. It starts out empty.
class ArgumentBuffer {
public:
    ArgumentBuffer(Vm& vm, size_t count)
        : values_(count <= kInlineCount ? inline_ : SlotArray::create(vm, count)->slots()) {}
    ArgumentBuffer(const ArgumentBuffer&) = delete;
    ArgumentBuffer& operator=(const ArgumentBuffer&) = delete;

    Slot* data() const { return values_; }
    Slot& operator[](size_t index) const { return values_[index]; }

private:
    static constexpr size_t kInlineCount = 8;

    Slot inline_[kInlineCount];
    Slot* values_;
};

inline size_t value_count(const Arguments& arguments) {
    return arguments.positional_count + (arguments.keyword_names != nullptr ? arguments.keyword_names->size() : 0);
}

// For a class that has a direct entry.
inline Result<Value> call_directly(Vm& vm, const Type& type, const Arguments& arguments) {
    return type.direct_entry(vm, type.special(Special::New).as<NativeFunction>(), arguments.values,
                             arguments.positional_count, arguments.keyword_names);
}

// type.__call__. The class is values[0], which is overwritten; `count` includes it.
Result<Value> instantiate(Vm& vm, Value* values, size_t count, Tuple* keyword_names);

// Its second half: calls `__init__` on what `__new__` made, if that is due, and returns `made`.
Result<Value> initialize_instance(Vm& vm, Value made, Value* values, size_t count, Tuple* keyword_names);

// Flattens f(*positional, **keywords) into Arguments, which point into the heap if there are keywords.
Result<Arguments> flatten_arguments(Vm& vm, Values positional, Dict* keywords);

// "module.name()", as errors in a call's arguments name the callee.
Result<Str*> describe_callee(Vm& vm, Value callee);

}  // namespace fathom
