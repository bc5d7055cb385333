// Four iterator classes with one layout. Each has a `next` of its own, which need not ask what it iterates over.
#include "builtins/text/text_iterator.h"

#include <algorithm>

#include "builtins/text/text.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"

namespace fathom {
namespace {

template <class T>
Result<Value> next_unit(Vm& vm, TextIterator& self) {
    if (!self.text || self.position >= self.text.as<T>().size()) [[unlikely]] {
        self.text = Value();
        return Value();
    }
    if constexpr (std::is_same_v<T, Str>) {
        return Str::from_character(vm, self.text.as<Str>()[self.position++]);
    } else {
        return Value::small_int(self.text.as<T>().data()[self.position++]);
    }
}

size_t iterator_length_hint(Vm& /*vm*/, TextIterator& self) {
    const size_t size = self.text ? Text::of(self.text).size : 0;
    return size - std::min(size, self.position);
}

Result<Tuple*> iterator_reduce(Vm& vm, TextIterator& self);

void iterator_set_state(Vm& /*vm*/, TextIterator& self, int64_t position) {
    if (self.text) self.position = std::min<size_t>(std::max<int64_t>(position, 0), Text::of(self.text).size);
}

template <class T>
constexpr Definition kMethods[] = {
    iter_self_method(),
    next_method<next_unit<T>>(),
    method<"__length_hint__(self, /)", iterator_length_hint>(),
    method<"__reduce__(self, /)", iterator_reduce>(),
    method<"__setstate__(self, state, /)", iterator_set_state>(),
};

constexpr ClassSpec kAsciiIteratorClass = describe_class<TextIterator>("str_ascii_iterator", kMethods<Str>);
constexpr ClassSpec kStrIteratorClass = describe_class<TextIterator>("str_iterator", kMethods<Str>);
constexpr ClassSpec kBytesIteratorClass = describe_class<TextIterator>("bytes_iterator", kMethods<Bytes>);
constexpr ClassSpec kByteArrayIteratorClass = describe_class<TextIterator>("bytearray_iterator", kMethods<ByteArray>);

Result<Tuple*> iterator_reduce(Vm& vm, TextIterator& self) {
    const Value iter = TRY(get_item(vm, vm.builtins, &vm.name("iter")));
    if (self.text) return Tuple::of(vm, iter, Tuple::of(vm, self.text), Value::small_int(self.position));
    const ClassSpec* spec = self.type().native;
    const bool is_over_str = spec == &kAsciiIteratorClass || spec == &kStrIteratorClass;
    return Tuple::of(vm, iter, Tuple::of(vm, is_over_str ? Value(vm.empty_str) : Value(vm.empty_tuple)));
}

}  // namespace

Value iterate_text(Vm& vm, Value text) {
    const ClassSpec& spec = text.is<Str>()     ? (text.as<Str>().is_ascii ? kAsciiIteratorClass : kStrIteratorClass)
                            : text.is<Bytes>() ? kBytesIteratorClass
                                               : kByteArrayIteratorClass;
    auto* iterator = vm.make<TextIterator>(vm.type(spec));
    iterator->text = text;
    return iterator;
}

}  // namespace fathom
