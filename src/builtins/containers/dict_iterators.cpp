// The six iterators over a dict: its keys, values or items, forwards or backwards.

#include "builtins/containers/containers.h"
#include "builtins/containers/dict_views.h"
#include "runtime/binding/binding.h"

namespace fathom {
namespace {

// Null at the end.
template <bool IsReversed>
[[gnu::always_inline]] inline Result<DictEntry*> advance(Vm& vm, DictIterator& self) {
    DictEntry* entry = nullptr;
    if (self.dict == nullptr) return entry;
    if (self.dict->size() != self.expected_size) [[unlikely]] {
        self.expected_size = SIZE_MAX;
        return vm.raise(RuntimeError, "dictionary changed size during iteration");
    }
    entry = IsReversed ? self.dict->previous(self.position) : self.dict->next(self.position);
    if (entry != nullptr && self.remaining > 0) [[likely]] {
        --self.remaining;
        return entry;
    }
    self.dict = nullptr;
    if (entry != nullptr) return vm.raise(RuntimeError, "dictionary keys changed during iteration");
    return entry;
}

template <DictPart Part, bool IsReversed>
Result<Value> iterator_next(Vm& vm, DictIterator& self) {
    const DictEntry* entry = TRY(advance<IsReversed>(vm, self));
    if (entry == nullptr) return Value();
    if (Part == DictPart::Items) return Tuple::of(vm, entry->key, entry->value);
    return Part == DictPart::Keys ? entry->key : entry->value;
}

template <bool IsReversed>
Result<Value> iterator_next_pair(Vm& vm, DictIterator& self, Value& second) {
    const DictEntry* entry = TRY(advance<IsReversed>(vm, self));
    if (entry == nullptr) return Value();
    second = entry->value;
    return entry->key;
}

size_t iterator_remaining(Vm& /*vm*/, DictIterator& self) {
    return self.dict != nullptr && self.dict->size() == self.expected_size ? self.remaining : 0;
}

Result<Value> iterator_reduce(Vm& vm, DictIterator& self) {
    auto* copy = vm.make<DictIterator>(self.type());
    *copy = self;
    return reduce_by_draining(vm, copy);
}

template <DictPart Part, bool IsReversed>
constexpr Definition kDefinitions[] = {
    iter_self_method(),
    Part == DictPart::Items ? next_method<iterator_next<Part, IsReversed>, iterator_next_pair<IsReversed>>()
                            : next_method<iterator_next<Part, IsReversed>>(),
    method<"__length_hint__(self, /)", iterator_remaining>(),
    method<"__reduce__(self, /)", iterator_reduce>(),
};

constexpr ClassSpec kReverseClasses[] = {
    describe_class<DictIterator>("dict_reversekeyiterator", kDefinitions<DictPart::Keys, true>),
    describe_class<DictIterator>("dict_reversevalueiterator", kDefinitions<DictPart::Values, true>),
    describe_class<DictIterator>("dict_reverseitemiterator", kDefinitions<DictPart::Items, true>),
};

}  // namespace

constinit const ClassSpec kDictIteratorClasses[] = {
    describe_class<DictIterator>("dict_keyiterator", kDefinitions<DictPart::Keys, false>),
    describe_class<DictIterator>("dict_valueiterator", kDefinitions<DictPart::Values, false>),
    describe_class<DictIterator>("dict_itemiterator", kDefinitions<DictPart::Items, false>),
};

Value create_dict_iterator(Vm& vm, Dict& dict, DictPart part, bool is_reversed) {
    const ClassSpec& spec = (is_reversed ? kReverseClasses : kDictIteratorClasses)[static_cast<size_t>(part)];
    auto* iterator = vm.make<DictIterator>(vm.type(spec));
    iterator->dict = &dict;
    iterator->expected_size = iterator->remaining = dict.size();
    iterator->position = is_reversed ? SIZE_MAX : 0;
    return iterator;
}

}  // namespace fathom
