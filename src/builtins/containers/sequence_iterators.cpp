// The iterators over the built-in sequences. One that has run out lets go of its sequence, and stays that way.

#include <algorithm>

#include "builtins/containers/containers.h"
#include "builtins/containers/forward_iterator.h"

namespace fathom {
namespace {

struct ReverseListIterator : ReverseListWalk {
    static size_t remaining(Vm& /*vm*/, ReverseListIterator& self) {
        return self.list == nullptr || self.end > self.list->size() ? 0 : self.end;
    }

    static Result<Value> next(Vm& vm, ReverseListIterator& self) {
        if (remaining(vm, self) > 0) return (*self.list)[--self.end];
        self.list = nullptr;
        return Value();
    }

    static Result<Value> reduce(Vm& vm, ReverseListIterator& self) {
        const Value reversed = TRY(builtin_named(vm, "reversed"));
        if (self.list == nullptr) return Tuple::of(vm, reversed, Tuple::of(vm, List::create(vm)));
        return Tuple::of(vm, reversed, Tuple::of(vm, self.list), Value::small_int(static_cast<int64_t>(self.end) - 1));
    }

    static void set_state(Vm& /*vm*/, ReverseListIterator& self, int64_t position) {
        if (self.list == nullptr) return;
        self.end = position < 0 ? 0 : std::min(static_cast<size_t>(position) + 1, self.list->size());
    }
};

constexpr ClassSpec kStrIteratorClass = describe_forward_iterator<Str>("str_iterator");
constexpr ClassSpec kBytesIteratorClass = describe_forward_iterator<Bytes>("bytes_iterator");

}  // namespace

constinit const ClassSpec kAsciiIteratorClass = describe_forward_iterator<Str>("str_ascii_iterator");
constinit const ClassSpec kByteArrayIteratorClass = describe_forward_iterator<ByteArray>("bytearray_iterator");
constinit const ClassSpec kListIteratorClass = describe_forward_iterator<List>("list_iterator");
constinit const ClassSpec kReverseListIteratorClass =
    describe_class<ReverseListIterator>("list_reverseiterator", kSequenceIteratorMethods<ReverseListIterator>);
constinit const ClassSpec kTupleIteratorClass = describe_forward_iterator<Tuple>("tuple_iterator");

Value create_iterator(Vm& vm, List& list) { return SequenceWalk<List>::create(vm, kListIteratorClass, list); }
Value create_iterator(Vm& vm, Tuple& tuple) { return SequenceWalk<Tuple>::create(vm, kTupleIteratorClass, tuple); }

Value iterate_text(Vm& vm, Value text) {
    if (Str* string = text.try_as<Str>()) {
        return SequenceWalk<Str>::create(vm, string->is_ascii ? kAsciiIteratorClass : kStrIteratorClass, *string);
    }
    if (text.is<Bytes>()) return SequenceWalk<Bytes>::create(vm, kBytesIteratorClass, text.as<Bytes>());
    return SequenceWalk<ByteArray>::create(vm, kByteArrayIteratorClass, text.as<ByteArray>());
}

Value create_reverse_iterator(Vm& vm, List& list) {
    auto* iterator = vm.make<ReverseListIterator>(vm.type(kReverseListIteratorClass));
    iterator->list = &list;
    iterator->end = list.size();
    return iterator;
}

}  // namespace fathom
