// https://docs.python.org/3.15/library/collections.html#collections.deque

#include "modules/collections/deque.h"

#include <utility>

#include "builtins/containers/containers.h"
#include "builtins/containers/sequence.h"
#include "runtime/protocols/iteration.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

// A deque as a Sequence that must not change while it is searched.
class Watched {
public:
    explicit Watched(const Deque& deque, ExceptionId complaint = RuntimeError)
        : deque_(deque), version_(deque.version), complaint_(complaint) {}

    size_t size() const { return deque_.size(); }
    Value operator[](size_t index) const { return deque_[index]; }
    Status check_unchanged(Vm& vm) const {
        return deque_.version == version_ ? Status() : raise_deque_mutated(vm, complaint_);
    }

private:
    const Deque& deque_;
    size_t version_;
    ExceptionId complaint_;
};

// ---- The two ends

void deque_append(Vm& vm, Deque& self, Value item) {
    self.push_back(vm, item);
    if (self.is_bounded && self.size() > self.limit) self.pop_front();
}

void deque_append_left(Vm& vm, Deque& self, Value item) {
    self.push_front(vm, item);
    if (self.is_bounded && self.size() > self.limit) self.pop_back();
}

template <Value (Deque::*Pop)()>
Result<Value> deque_pop(Vm& vm, Deque& self) {
    if (self.size() == 0) return vm.raise(IndexError, "pop from an empty deque");
    self.trim(vm);
    return (self.*Pop)();
}

template <void (*Append)(Vm&, Deque&, Value)>
Status deque_extend(Vm& vm, Deque& self, Value iterable) {
    if (iterable == Value(&self)) iterable = TRY(to_list(vm, iterable));
    if (Append == deque_append && !self.is_bounded) {
        if (iterable.is_exactly<List>()) {
            self.append_all(vm, iterable.as<List>().values());
            return {};
        }
        if (&vm.type_of(iterable) == &vm.type<Deque>()) {
            for (const Values run : iterable.as<Deque>().runs()) self.append_all(vm, run);
            return {};
        }
    }
    Iteration items = TRY(iterate(vm, iterable));
    const bool keeps_nothing = self.is_bounded && self.limit == 0;
    while (const Value item = TRY(items.next(vm))) {
        if (!keeps_nothing) Append(vm, self, item);
    }
    return {};
}

// ---- Construction

Status deque_init(Vm& vm, Deque& self, Value iterable, Value limit) {
    if (!limit.is_none() && !is_int(limit)) return vm.raise(TypeError, "an integer is required");
    const int64_t number = limit.is_none() ? 0 : TRY(to_int64(vm, limit));
    if (number < 0) return vm.raise(ValueError, "maxlen must be non-negative");
    self.is_bounded = !limit.is_none();
    self.limit = static_cast<size_t>(number);
    self.clear();
    return iterable ? deque_extend<deque_append>(vm, self, iterable) : Status();
}

Value deque_limit(Vm& vm, Deque& self) { return self.is_bounded ? make_unsigned_int(vm, self.limit) : Value::none(); }

Result<Deque*> deque_copy(Vm& vm, Deque& self) {
    const Value copy =
        TRY(self.is_bounded ? call(vm, &self.type(), &self, deque_limit(vm, self)) : call(vm, &self.type(), &self));
    if (!copy.is<Deque>()) {
        return vm.raise(TypeError, "{}() must return a deque, not {}", self.type(), vm.type_of(copy));
    }
    return &copy.as<Deque>();
}

Result<Tuple*> deque_reduce(Vm& vm, Deque& self) {
    const Value state = TRY(pickled_state(vm, self));
    Tuple* arguments = self.is_bounded ? Tuple::of(vm, vm.empty_tuple, deque_limit(vm, self)) : vm.empty_tuple;
    return Tuple::of(vm, &self.type(), arguments, state, TRY(get_iterator(vm, &self)));
}

// ---- Operators

Result<Str*> deque_repr(Vm& vm, Deque& self) {
    const ReprGuard guard(vm, self);
    if (guard.is_reentered()) return &vm.name("[...]");
    Str* items = TRY(repr(vm, TRY(to_list(vm, &self))));
    if (self.is_bounded) return format_text(vm, "{}({}, maxlen={})", short_name_of(self), items, self.limit);
    return format_text(vm, "{}({})", short_name_of(self), items);
}

template <Comparison Which>
Result<Value> deque_compare(Vm& vm, Deque& self, Value other) {
    if (!other.is<Deque>()) return Value::not_implemented();
    if (is_equality(Which) && self.size() != other.as<Deque>().size()) {
        return Value::boolean(Which == Comparison::NotEqual);
    }
    return compare_sequences(vm, Which, Watched(self), Watched(other.as<Deque>()));
}

template <const ClassSpec* Spec>
Value deque_iter(Vm& vm, Deque& self) {
    return create_deque_iterator(vm, *Spec, self);
}

[[gnu::always_inline]] inline Result<size_t> position_of(Vm& vm, const Deque& self, Value key) {
    if (!key.is_small_int() && !has_index(vm, key)) {
        return vm.raise(TypeError, "sequence index must be integer, not '{}'", vm.type_of(key));
    }
    const int64_t index = TRY(to_int64(vm, key, IndexError));
    const size_t position = wrap_index(index, self.size());
    if (position >= self.size()) return vm.raise(IndexError, "deque index out of range");
    return position;
}

Result<Value> deque_get_item(Vm& vm, Deque& self, Value key) { return self[TRY(position_of(vm, self, key))]; }

Status deque_set_item(Vm& vm, Deque& self, Value key, Value value) {
    self[TRY(position_of(vm, self, key))] = value;
    return {};
}

Status deque_delete_item(Vm& vm, Deque& self, Value key) {
    self.erase(vm, TRY(position_of(vm, self, key)));
    return {};
}

Result<Deque*> deque_add_in_place(Vm& vm, Deque& self, Value other) {
    TRY(deque_extend<deque_append>(vm, self, other));
    return &self;
}

Result<Deque*> deque_add(Vm& vm, Deque& self, Value other) {
    if (!other.is<Deque>()) {
        return vm.raise(TypeError, "can only concatenate deque (not \"{}\") to deque", vm.type_of(other));
    }
    return deque_add_in_place(vm, *TRY(deque_copy(vm, self)), other);
}

Result<Deque*> repeat_items(Vm& vm, Deque& self, size_t count) {
    const size_t period = self.size();
    if (count == 0) self.clear();
    if (self.size() == 0) return &self;
    // Copies that would only be pushed out again need not be made.
    if (self.is_bounded) count = std::min(count, self.limit / period + 1);
    const size_t total = TRY(repeated_length(vm, period, count));
    for (size_t done = period; done < total; ++done) {
        vm.poll();
        deque_append(vm, self, self[self.size() - period]);
    }
    return &self;
}

Result<Deque*> deque_multiply_in_place(Vm& vm, Deque& self, Value other) {
    return repeat_items(vm, self, TRY(repeat_count(vm, other)));
}

Result<Deque*> deque_multiply(Vm& vm, Deque& self, Value other) {
    const size_t count = TRY(repeat_count(vm, other));
    return repeat_items(vm, *TRY(deque_copy(vm, self)), count);
}

// ---- Methods

Result<bool> deque_contains(Vm& vm, Deque& self, Value needle) { return contains_item(vm, Watched(self), needle); }
Result<size_t> deque_count(Vm& vm, Deque& self, Value needle) { return count_item(vm, Watched(self), needle); }
void deque_clear(Vm& /*vm*/, Deque& self) { self.clear(); }
size_t deque_sizeof(Vm& /*vm*/, Deque& self) { return instance_size(self) + self.capacity() * sizeof(Value); }

Result<size_t> require_found(Vm& vm, size_t position, std::string_view method) {
    if (position == kNotFound) return vm.raise(ValueError, "deque.{}(x): x not in deque", method);
    return position;
}

Result<size_t> deque_index(Vm& vm, Deque& self, Value needle, Value start, Value stop) {
    return require_found(vm, TRY(find_item_between(vm, Watched(self), needle, start, stop)), "index");
}

Status deque_remove(Vm& vm, Deque& self, Value needle) {
    self.erase(vm, TRY(require_found(vm, TRY(find_item(vm, Watched(self, IndexError), needle)), "remove")));
    return {};
}

Status deque_insert(Vm& vm, Deque& self, int64_t index, Value item) {
    if (self.is_bounded && self.size() >= self.limit) return vm.raise(IndexError, "deque already at its maximum size");
    self.insert(vm, clamp_index(index, self.size()), item);
    return {};
}

void deque_reverse(Vm& vm, Deque& self) {
    vm.poll(self.size() / 8);
    for (size_t low = 0, high = self.size(); low + 1 < high; ++low, --high) std::swap(self[low], self[high - 1]);
    ++self.version;
}

void deque_rotate(Vm& vm, Deque& self, int64_t count) {
    if (self.size() < 2) return;
    self.rotate(vm, wrap_index(count % static_cast<int64_t>(self.size()), self.size()));
}

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, /, iterable=?, maxlen=None)", deque_init>(),
    method<"__repr__(self, /)", deque_repr>(),
    FATHOM_COMPARISON_METHODS(deque_compare),
    method<"__iter__(self, /)", deque_iter<&kDequeIteratorClass>>(),
    method<"__reversed__(self, /)", deque_iter<&kDequeReverseIteratorClass>>(),
    method<"__len__(self, /)", size_of<Deque>>(),
    method<"__contains__(self, key, /)", deque_contains>(),
    method<"__getitem__(self, key, /)", deque_get_item>(),
    method<"__setitem__(self, key, value, /)", deque_set_item>(),
    method<"__delitem__(self, key, /)", deque_delete_item>(),
    method<"__add__(self, value, /)", deque_add>().as_last_resort(),
    method<"__iadd__(self, value, /)", deque_add_in_place>().as_last_resort(),
    method<"__mul__(self, value, /)", deque_multiply>().as_last_resort(),
    method<"__rmul__(self, value, /)", deque_multiply>().as_last_resort(),
    method<"__imul__(self, value, /)", deque_multiply_in_place>().as_last_resort(),
    method<"__copy__(self, /)", deque_copy>(),
    method<"__reduce__(self, /)", deque_reduce>(),
    method<"__sizeof__(self, /)", deque_sizeof>(),
    method<"append(self, item, /)", deque_append>(),
    method<"appendleft(self, item, /)", deque_append_left>(),
    method<"pop(self, /)", deque_pop<&Deque::pop_back>>(),
    method<"popleft(self, /)", deque_pop<&Deque::pop_front>>(),
    method<"extend(self, iterable, /)", deque_extend<deque_append>>(),
    method<"extendleft(self, iterable, /)", deque_extend<deque_append_left>>(),
    method<"clear(self, /)", deque_clear>(),
    method<"copy(self, /)", deque_copy>(),
    method<"count(self, value, /)", deque_count>(),
    method<"index(self, value, start=?, stop=?, /)", deque_index>(),
    method<"insert(self, index, value, /)", deque_insert>(),
    method<"remove(self, value, /)", deque_remove>(),
    method<"reverse(self, /)", deque_reverse>(),
    method<"rotate(self, n=1, /)", deque_rotate>(),
    property<"maxlen", deque_limit>(),
    generic_alias_method(),
};

}  // namespace

constinit const ClassSpec Deque::kClass = describe_class<Deque>(
    "collections.deque", kDefinitions, kSubclassable | kWeakReferable | kMatchesSequence | kUnhashable);

}  // namespace fathom
