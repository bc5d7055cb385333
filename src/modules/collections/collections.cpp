// The module `_collections`, with the native parts of namedtuple and Counter.

#include "modules/collections/collections.h"

#include "modules/collections/deque.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/protocols/iteration.h"
#include "runtime/protocols/quick_compare.h"
#include "runtime/text/str.h"
#include "runtime/types/descriptor.h"
#include "runtime/types/inheritance.h"

namespace fathom {
namespace {

// ---- A field of a named tuple

TupleGetter* getter_new(Vm& vm, Type& type, int64_t index, Value documentation) {
    auto* self = vm.make<TupleGetter>(type);
    self->index = index;
    self->documentation = documentation;
    return self;
}

Result<Value> getter_get(Vm& vm, TupleGetter& self, Value instance, Value /*owner*/) {
    if (instance.is_none()) return &self;
    if (!instance.is<Tuple>()) {
        return vm.raise(TypeError, "descriptor for index '{}' for tuple subclasses doesn't apply to '{}' object",
                        self.index, vm.type_of(instance));
    }
    const auto index = static_cast<size_t>(self.index);
    if (index >= instance.as<Tuple>().size()) return vm.raise(IndexError, "tuple index out of range");
    return instance.as<Tuple>()[index];
}

Status getter_set(Vm& vm, Value /*self*/, Value /*instance*/, Value /*value*/) {
    return vm.raise(AttributeError, "can't set attribute");
}

Status getter_delete(Vm& vm, Value /*self*/, Value /*instance*/) {
    return vm.raise(AttributeError, "can't delete attribute");
}

Result<Str*> getter_repr(Vm& vm, TupleGetter& self) {
    return format_text(vm, "_tuplegetter({}, {})", self.index, TRY(repr(vm, self.documentation.or_none())));
}

Tuple* getter_reduce(Vm& vm, TupleGetter& self) {
    return Tuple::of(vm, &self.type(), Tuple::of(vm, make_int(vm, self.index), self.documentation.or_none()));
}

constexpr Definition kGetterDefinitions[] = {
    constructor<"__new__(cls, index, doc, /)", getter_new>(),
    method<"__get__(self, instance, owner=None, /)", getter_get>(),
    method<"__set__(self, instance, value, /)", getter_set>(),
    method<"__delete__(self, instance, /)", getter_delete>(),
    method<"__repr__(self, /)", getter_repr>(),
    method<"__reduce__(self, /)", getter_reduce>(),
    mutable_member<"__doc__", &TupleGetter::documentation>(),
};

// ---- Counting

bool stores_like_dict(Vm& vm, Value mapping) {
    Type& type = vm.type_of(mapping);
    Type& dict_type = vm.type<Dict>();
    return acts_as<Dict>(vm, mapping, Special::SetItem) &&
           find_in_type(vm, type, vm.name("get")) == find_in_type(vm, dict_type, vm.name("get"));
}

Result<Value> plus_one(Vm& vm, Value count) {
    return binary_operation(vm, BinaryOperator::Add, count, Value::small_int(1));
}

Status count_in_dict(Vm& vm, Dict& counts, Value key) {
    const Hash hash = TRY(quick_hash(vm, key));
    DictEntry* entry = TRY(counts.find(vm, key, hash));
    if (entry == nullptr) {
        counts.insert_new(vm, key, hash, Value::small_int(1));
    } else if (entry->value.is_small_int()) {
        counts.replace(vm, *entry, make_int(vm, entry->value.as_small_int() + 1));
    } else {
        TRY(counts.set(vm, key, hash, TRY(plus_one(vm, entry->value))));
    }
    return {};
}

Status count_elements(Vm& vm, Value mapping, Value iterable) {
    Iteration keys = TRY(iterate(vm, iterable));
    if (stores_like_dict(vm, mapping)) {
        while (const Value key = TRY(keys.next(vm))) TRY(count_in_dict(vm, mapping.as<Dict>(), key));
        return {};
    }
    const Value get = TRY(get_attribute(vm, mapping, vm.name("get")));
    while (const Value key = TRY(keys.next(vm))) {
        const Value count = TRY(call(vm, get, key, Value::small_int(0)));
        TRY(set_item(vm, mapping, key, TRY(plus_one(vm, count))));
    }
    return {};
}

constexpr Definition kFunctions[] = {function<"_count_elements(mapping, iterable, /)", count_elements>()};

}  // namespace

constinit const ClassSpec TupleGetter::kClass =
    describe_class<TupleGetter>("collections._tuplegetter", kGetterDefinitions);

Status initialize_collections(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    for (const ClassSpec* spec : {&Deque::kClass, &kDequeIteratorClass, &kDequeReverseIteratorClass, &kDefaultDictClass,
                                  &kOrderedDictClass, &TupleGetter::kClass}) {
        module.add_class(vm, *spec);
    }
    return {};
}

}  // namespace fathom
