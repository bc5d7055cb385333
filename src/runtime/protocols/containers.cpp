// Length, subscripts, membership and iteration.
#include "runtime/containers/dict.h"
#include "runtime/containers/iterators.h"
#include "runtime/containers/set.h"
#include "runtime/containers/slice.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/attributes.h"
#include "runtime/protocols/complaints.h"
#include "runtime/protocols/iteration.h"
#include "runtime/protocols/operators.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

Result<Value> subscript_type(Vm& vm, Type& type, Value key) {
    if (&type == vm.internals().type_type) return make_generic_alias(vm, &type, key);
    const Value method = TRY(find_attribute(vm, &type, vm.name("__class_getitem__")));
    if (method.is_absent_or_none()) return vm.raise(TypeError, "type '{}' is not subscriptable", type);
    return call(vm, method, key);
}

Result<bool> search_items(Vm& vm, Value container, Value wanted) {
    const Result<Iteration> started = iterate(vm, container);
    if (started.raised()) {
        if (!vm.pending_is(TypeError)) return Raised{};
        return vm.raise(TypeError, "argument of type '{}' is not a container or iterable", vm.type_of(container));
    }
    Iteration items = started.value();
    while (const Value item = TRY(items.next(vm))) {
        if (TRY(same_or_equal(vm, item, wanted))) return true;
    }
    return false;
}

// CPython tries any class of the program's as a sequence, and so converts an index before it gives up.
Raised refuse_item_change(Vm& vm, const Type& type, Value key, Special missing) {
    if (!type.is_native && (type.special(Special::SetItem) || type.special(Special::DeleteItem))) {
        return vm.raise_with(AttributeError, &name_of(vm, missing));
    }
    const bool is_sequence_index = (type.special(Special::Length) || !type.is_native) && has_index(vm, key);
    if (is_sequence_index) TRY(to_int64(vm, key, IndexError));
    if (missing == Special::SetItem) return vm.raise(TypeError, "'{}' object does not support item assignment", type);
    return vm.raise(TypeError, "'{}' object {} support item deletion", type,
                    is_sequence_index ? "doesn't" : "does not");
}

[[gnu::always_inline]] inline Result<Value> call_next(Vm& vm, Value iterator) {
    vm.guard_stack();
    const Type& type = vm.type_of(iterator);
    if (type.next != nullptr) return type.next(vm, *iterator.as_object());
    if (const Value method = type.special(Special::Next)) return call_unbound(vm, method, iterator);
    return vm.raise(TypeError, "'{}' object is not an iterator", type);
}

template <bool CatchesStop>
[[gnu::always_inline]] inline Result<Value> advance(Vm& vm, Value iterator) {
    vm.poll();
    const ClassSpec* spec = vm.shape_of(iterator).native;
    if (spec == &kListIteratorClass) return iterator.as<SequenceWalk<List>>().advance(vm);
    if (spec == &kTupleIteratorClass) return iterator.as<SequenceWalk<Tuple>>().advance(vm);
    if (spec == &kRangeIteratorClass) return iterator.as<RangeWalk>().advance();
    if (spec == &kAsciiIteratorClass) return iterator.as<SequenceWalk<Str>>().advance(vm);
    const Result<Value> item = call_next(vm, iterator);
    return CatchesStop && item.raised() && vm.catch_pending(StopIteration) ? Value() : item;
}

}  // namespace

Result<size_t> checked_length(Vm& vm, Value returned) {
    const Integer length = returned.is_small_int() ? Integer{returned} : TRY(to_integer(vm, returned));
    if (sign_of(length) < 0) return vm.raise(ValueError, "__len__() should return >= 0");
    if (length.value.is_small_int()) return static_cast<size_t>(length.value.as_small_int());
    const Result<int64_t> large = to_int64(vm, length.value);
    if (large.raised()) return vm.raise(OverflowError, "cannot fit 'int' into an index-sized integer");
    return static_cast<size_t>(large.value());
}

Result<size_t> length_of(Vm& vm, Value container) {
    if (const size_t* length = plain_length(container)) return *length;
    const Value method = vm.type_of(container).special(Special::Length);
    if (!method) return vm.raise(TypeError, "object of type '{}' has no len()", vm.type_of(container));
    return checked_length(vm, TRY(call_unbound(vm, method, container)));
}

Result<size_t> length_hint(Vm& vm, Value iterable, size_t fallback) {
    Type& type = vm.type_of(iterable);
    if (type.special(Special::Length)) {
        const Result<size_t> length = length_of(vm, iterable);
        if (!length.raised() || !vm.catch_pending(TypeError)) return length;
    }
    const Value method = find_in_type(vm, type, vm.name("__length_hint__"));
    if (!method) return fallback;
    const Result<Value> returned = call_unbound(vm, method, iterable);
    if (returned.raised()) return vm.catch_pending(TypeError) ? Result<size_t>(fallback) : Raised{};
    if (returned.value().is_not_implemented()) return fallback;
    if (!is_int(returned.value()))
        return raise_wrong_result(vm, iterable, "__length_hint__", "an int", returned.value());
    const int64_t hint = TRY(to_int64(vm, returned.value()));
    if (hint < 0)
        return vm.raise(ValueError, "{}.__length_hint__() must return a non-negative int",
                        qualified_type_name(vm, iterable));
    return static_cast<size_t>(hint);
}

Result<Value> get_item(Vm& vm, Value container, Value key) {
    if (key.is_small_int() && (container.is_exactly<Tuple>() || container.is_exactly<List>())) {
        const Values items = container.is<List>() ? container.as<List>().values() : container.as<Tuple>().values();
        if (const size_t index = wrap_index(key.as_small_int(), items.size()); index < items.size())
            return items[index];
    }
    if (acts_as<Dict>(vm, container, Special::GetItem)) return dict_subscript(vm, container.as<Dict>(), key);
    const Value method = vm.type_of(container).special(Special::GetItem);
    if (method) return call_unbound(vm, method, container, key);
    if (container.is<Type>()) return subscript_type(vm, container.as<Type>(), key);
    return vm.raise(TypeError, "'{}' object is not subscriptable", vm.type_of(container));
}

Status set_item(Vm& vm, Value container, Value key, Value value) {
    if (acts_as<Dict>(vm, container, Special::SetItem)) return container.as<Dict>().set(vm, key, value);
    const Type& type = vm.type_of(container);
    const Value method = type.special(Special::SetItem);
    if (!method) return refuse_item_change(vm, type, key, Special::SetItem);
    TRY(call_unbound(vm, method, container, key, value));
    return {};
}

Status delete_item(Vm& vm, Value container, Value key) {
    const Type& type = vm.type_of(container);
    const Value method = type.special(Special::DeleteItem);
    if (!method) return refuse_item_change(vm, type, key, Special::DeleteItem);
    TRY(call_unbound(vm, method, container, key));
    return {};
}

Result<bool> contains(Vm& vm, Value container, Value item) {
    if (container.is<Set>() && container.as_object()->type().is_native) return container.as<Set>().contains(vm, item);
    if (acts_as<Dict>(vm, container, Special::Contains))
        return static_cast<bool>(TRY(container.as<Dict>().get(vm, item)));
    const Value method = vm.type_of(container).special(Special::Contains);
    if (!method) return search_items(vm, container, item);
    if (method.is_none()) return vm.raise(TypeError, "'{}' object is not a container", vm.type_of(container));
    return is_true(vm, TRY(call_operator(vm, Special::Contains, method, container, item)));
}

bool is_iterable(Vm& vm, Value value) {
    const Type& type = vm.type_of(value);
    const Value method = type.special(Special::Iter);
    return method ? !method.is_none() : type.special(Special::GetItem) && !type.has(kNotSequence);
}

Result<Value> get_iterator(Vm& vm, Value iterable) {
    if (iterable.is_exactly<List>()) return SequenceWalk<List>::create(vm, kListIteratorClass, iterable.as<List>());
    if (is_exact_map(vm, iterable)) return iterable;
    if (!is_iterable(vm, iterable)) return vm.raise(TypeError, "'{}' object is not iterable", vm.type_of(iterable));
    const Value method = vm.type_of(iterable).special(Special::Iter);
    if (!method) {
        auto* iterator = vm.make<SequenceIterator>();
        iterator->sequence = iterable;
        return iterator;
    }
    const Value iterator = TRY(call_unbound(vm, method, iterable));
    if (vm.type_of(iterator).special(Special::Next)) return iterator;
    return raise_wrong_result(vm, iterable, "__iter__", "an iterator", iterator);
}

Result<Value> next_item(Vm& vm, Value iterator) { return advance<true>(vm, iterator); }
Result<Value> relay_item(Vm& vm, Value iterator) { return advance<false>(vm, iterator); }

Value Iteration::next_in_other_sequence(Vm& vm) {
    return visit(vm, [this](size_t size, auto read) { return position_ < size ? read(position_++) : Value(); });
}

Result<Iteration> iterate_other(Vm& vm, Value iterable) {
    if (is_exact_map(vm, iterable)) return Iteration(iterable, Iteration::kThroughIterator);
    if (is_walked_by_index(vm, iterable)) return Iteration(iterable, 0);
    const bool is_read_directly = iterable.is_exactly<Str>() || iterable.is_exactly<Bytes>() ||
                                  iterable.is_exactly<ByteArray>() ||
                                  (iterable.is<Range>() && iterable.as<Range>().is_small());
    if (is_read_directly) return Iteration(iterable, 0);
    return Iteration(TRY(get_iterator(vm, iterable)), Iteration::kThroughIterator);
}

Status unpack(Vm& vm, Value iterable, std::span<Slot> items) {
    if (!vm.type_of(iterable).special(Special::Iter) && !is_iterable(vm, iterable)) {
        return vm.raise(TypeError, "cannot unpack non-iterable {} object", vm.type_of(iterable));
    }
    Iteration source = TRY(iterate(vm, iterable));
    for (size_t index = 0; index < items.size(); ++index) {
        items[index] = TRY(source.next(vm));
        if (!items[index]) {
            return vm.raise(ValueError, "not enough values to unpack (expected {}, got {})", items.size(), index);
        }
    }
    if (!TRY(source.next(vm))) return {};
    const bool shows_length =
        iterable.is_exactly<Tuple>() || iterable.is_exactly<List>() || iterable.is_exactly<Dict>();
    if (!shows_length || *plain_length(iterable) <= items.size())
        return vm.raise(ValueError, "too many values to unpack (expected {})", items.size());
    return vm.raise(ValueError, "too many values to unpack (expected {}, got {})", items.size(),
                    *plain_length(iterable));
}

}  // namespace fathom
