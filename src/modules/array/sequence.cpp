// An array as a mutable sequence: subscripts, searching, comparing, joining and iterating.
#include <algorithm>

#include "builtins/containers/forward_iterator.h"
#include "builtins/containers/sequence.h"
#include "modules/array/array.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/text/bytes_builder.h"

namespace fathom::arrays {

// For ForwardIterator, which finds it by its argument.
static Result<Value> item_at(Vm& vm, Array& array, size_t index) { return array.load(vm, index); }

namespace {

Array* create_like(Vm& vm, const Array& model) { return Array::create(vm, vm.type<Array>(), model.code); }

void move_items(Vm& vm, const Array& target, size_t to, const Array& source, size_t from, size_t count) {
    vm.poll_bytes(count * target.layout.size);
    if (count != 0) std::memmove(target.at(to), source.at(from), count * target.layout.size);
}

// Makes the `removed` items at `begin` into `added` items, which are left for the caller to fill.
Status splice(Vm& vm, Array& self, size_t begin, size_t removed, size_t added) {
    if (added != removed) TRY(self.check_exports(vm));
    const Budget::Undivided undivided(vm);
    const size_t tail = self.size() - begin - removed;
    if (added > removed) TRY(self.resize(vm, begin + added + tail));
    if (added != removed) move_items(vm, self, begin + added, self, begin + removed, tail);
    return self.resize(vm, begin + added + tail);
}

Result<Array*> select_items(Vm& vm, Array& self, const Selection& selection) {
    Array* result = create_like(vm, self);
    const NumberLayout layout = self.layout;
    if (selection.step == 1) {
        TRY(result->bytes->append(
            vm, self.bytes->view().substr(selection[0] * layout.size, selection.count * layout.size)));
        return result;
    }
    TRY(result->resize(vm, selection.count));
    vm.poll(selection.count / 4);
    const uint8_t* source = self.at(0);
    uint8_t* target = result->at(0);
    for (size_t index = 0; index < selection.count; ++index) {
        if (layout.size > sizeof(uint64_t)) {
            move_items(vm, *result, index, self, selection[index], 1);
        } else {
            layout.store_bits(target + index * layout.size, layout.load_bits(source + selection[index] * layout.size));
        }
    }
    return result;
}

Result<Array*> array_copy(Vm& vm, Array& self) { return select_items(vm, self, {0, 1, self.size()}); }
Result<Array*> array_deep_copy(Vm& vm, Array& self, Value /*memo*/) { return array_copy(vm, self); }

Result<int64_t> index_of(Vm& vm, Value key) {
    if (key.is_small_int() || has_index(vm, key)) return to_int64(vm, key, IndexError);
    return vm.raise(TypeError, "array indices must be integers");
}

[[gnu::noinline]] Result<Value> get_slowly(Vm& vm, Array& self, Value key) {
    if (const Slice* slice = key.try_as<Slice>()) {
        const SliceBounds bounds = TRY(slice->unpack(vm));
        return select_items(vm, self, bounds.select(self.size()));
    }
    const int64_t given = TRY(index_of(vm, key));
    const size_t index = wrap_index(given, self.size());
    return index < self.size() ? self.load(vm, index) : vm.raise(IndexError, "array index out of range");
}

bool is_position(const Array& self, Value key) {
    return key.is_small_int() && static_cast<size_t>(key.as_small_int()) < self.size();
}

Result<Value> array_get(Vm& vm, Array& self, Value key) {
    return is_position(self, key) ? self.load(vm, static_cast<size_t>(key.as_small_int())) : get_slowly(vm, self, key);
}

Status delete_items(Vm& vm, Array& self, Selection selection) {
    if (selection.count <= 1 || selection.step == 1) {
        return selection.count == 0 ? Status() : splice(vm, self, selection[0], selection.count, 0);
    }
    if (selection.step < 0) {
        selection = {static_cast<int64_t>(selection[selection.count - 1]), -selection.step, selection.count};
    }
    vm.poll(selection.count / 4);
    TRY(self.check_exports(vm));
    const Budget::Undivided undivided(vm);
    for (size_t index = 0; index < selection.count; ++index) {
        const size_t kept = selection[index] + 1;
        const size_t next = index + 1 < selection.count ? selection[index + 1] : self.size();
        move_items(vm, self, kept - index - 1, self, kept, next - kept);
    }
    return self.resize(vm, self.size() - selection.count);
}

Status require_same_type(Vm& vm, const Array& self, const Array& other) {
    return self.code == other.code ? Status() : vm.raise(TypeError, "bad argument type for built-in operation");
}

// The empty Value deletes.
Status assign_slice(Vm& vm, Array& self, const Slice& slice, Value value) {
    const SliceBounds bounds = TRY(slice.unpack(vm));
    const Selection selection = bounds.select(self.size());
    if (!value) return delete_items(vm, self, selection);
    if (!value.is<Array>()) {
        return vm.raise(TypeError, "can only assign array (not \"{}\") to array slice", vm.type_of(value));
    }
    const Array& source = value == &self ? *TRY(array_copy(vm, self)) : value.as<Array>();
    TRY(require_same_type(vm, self, source));
    if (source.size() == 0) return delete_items(vm, self, selection);
    if (selection.step == 1) {
        const Budget::Undivided undivided(vm);
        TRY(splice(vm, self, selection[0], selection.count, source.size()));
        move_items(vm, self, selection[0], source, 0, source.size());
        return {};
    }
    if (source.size() != selection.count) {
        return vm.raise(ValueError, "attempt to assign array of size {} to extended slice of size {}", source.size(),
                        selection.count);
    }
    vm.poll(selection.count / 4);
    for (size_t index = 0; index < selection.count; ++index) move_items(vm, self, selection[index], source, index, 1);
    return {};
}

Status array_set(Vm& vm, Array& self, Value key, Value value) {
    if (const Slice* slice = key.try_as<Slice>()) return assign_slice(vm, self, *slice, value);
    const int64_t given = TRY(index_of(vm, key));
    const size_t index = wrap_index(given, self.size());
    const ItemBits item = value && index < self.size() ? TRY(self.convert(vm, value)) : ItemBits{};
    if (index >= self.size()) return vm.raise(IndexError, "array assignment index out of range");
    if (!value) return splice(vm, self, index, 1, 0);
    self.store(index, item);
    return {};
}

Status array_delete(Vm& vm, Array& self, Value key) { return array_set(vm, self, key, {}); }

Status array_insert(Vm& vm, Array& self, int64_t position, Value value) {
    const ItemBits item = TRY(self.convert(vm, value));
    const size_t index = clamp_index(position, self.size());
    const Budget::Undivided undivided(vm);
    TRY(splice(vm, self, index, 0, 1));
    self.store(index, item);
    return {};
}

Result<Value> array_pop(Vm& vm, Array& self, int64_t position) {
    if (self.size() == 0) return vm.raise(IndexError, "pop from empty array");
    const size_t index = wrap_index(position, self.size());
    if (index >= self.size()) return vm.raise(IndexError, "pop index out of range");
    const Value item = TRY(self.load(vm, index));
    TRY(splice(vm, self, index, 1, 0));
    return item;
}

Status array_clear(Vm& vm, Array& self) { return self.resize(vm, 0); }

void array_reverse(Vm& vm, Array& self) {
    for (size_t low = 0, high = self.size(); low + 1 < high; ++low, --high) {
        vm.poll();
        std::swap_ranges(self.at(low), self.at(low + 1), self.at(high - 1));
    }
}

// ---- Joining and repeating

Status array_extend(Vm& vm, Array& self, Value iterable) {
    const Array* other = iterable.try_as<Array>();
    if (other == nullptr) return append_items(vm, self, iterable);
    if (other->code != self.code) return vm.raise(TypeError, "can only extend with array of same kind");
    return self.append_bytes(vm, other->bytes->view());
}

Result<Array*> array_add(Vm& vm, Array& self, Value other) {
    if (!other.is<Array>())
        return vm.raise(TypeError, "can only append array (not \"{}\") to array", vm.type_of(other));
    TRY(require_same_type(vm, self, other.as<Array>()));
    const Array& right = other.as<Array>();
    Array* result = create_like(vm, self);
    UnitWriter writer(TRY(extend_unfilled(vm, *result->bytes, self.bytes->size() + right.bytes->size())), 1);
    writer.copy(self.bytes->view());
    writer.copy(right.bytes->view());
    return result;
}

Result<Array*> array_add_in_place(Vm& vm, Array& self, Value other) {
    if (!other.is<Array>()) {
        return vm.raise(TypeError, "can only extend array with array (not \"{}\")", vm.type_of(other));
    }
    TRY(array_extend(vm, self, other));
    return &self;
}

Result<Array*> array_repeat(Vm& vm, Array& self, Value times) {
    const size_t count = TRY(repeat_count(vm, times));
    Array* result = create_like(vm, self);
    const size_t size = saturating_multiply(self.bytes->size(), count);
    if (size != 0) UnitWriter(TRY(extend_unfilled(vm, *result->bytes, size)), 1).repeat(self.bytes->view(), count);
    return result;
}

Result<Array*> array_repeat_in_place(Vm& vm, Array& self, Value times) {
    const size_t count = TRY(repeat_count(vm, times));
    if (count != 1 && self.size() != 0) TRY(self.check_exports(vm));
    TRY(repeat_in_place(vm, *self.bytes, count));
    return &self;
}

// ---- Searching and comparing

Result<size_t> find(Vm& vm, Array& self, Value needle, size_t begin = 0, size_t end = SIZE_MAX) {
    for (size_t index = begin; index < std::min(end, self.size()); ++index) {
        vm.poll();
        if (TRY(same_or_equal(vm, TRY(self.load(vm, index)), needle))) return index;
    }
    return kNotFound;
}

Result<bool> array_contains(Vm& vm, Array& self, Value needle) { return TRY(find(vm, self, needle)) != kNotFound; }

Result<size_t> array_count(Vm& vm, Array& self, Value needle) {
    size_t count = 0;
    for (size_t index = 0; (index = TRY(find(vm, self, needle, index))) != kNotFound; ++index) ++count;
    return count;
}

Result<size_t> array_index(Vm& vm, Array& self, Value needle, Value start, Value stop) {
    const int64_t begin = TRY(search_bound(vm, start, 0));
    const int64_t end = TRY(search_bound(vm, stop, INT64_MAX));
    const size_t index = TRY(find(vm, self, needle, clamp_index(begin, self.size()), clamp_index(end, self.size())));
    if (index == kNotFound) return vm.raise(ValueError, "array.index(x): x not in array");
    return index;
}

Status array_remove(Vm& vm, Array& self, Value needle) {
    const size_t index = TRY(find(vm, self, needle));
    if (index == kNotFound) return vm.raise(ValueError, "array.remove(x): x not in array");
    return index < self.size() ? splice(vm, self, index, 1, 0) : Status();
}

// Items are plain numbers and characters, so comparing them runs no Python code.
Result<Value> compare_arrays(Vm& vm, Comparison comparison, const Array& left, const Array& right) {
    if (left.code == right.code && left.layout.is_integer() && is_equality(comparison)) {
        vm.poll_bytes(left.bytes->size());
        return Value::boolean(holds(comparison, left.bytes->view() == right.bytes->view(), true));
    }
    for (size_t index = 0; index < std::min(left.size(), right.size()); ++index) {
        vm.poll();
        const Value first = TRY(left.load(vm, index));
        const Value second = TRY(right.load(vm, index));
        if (!TRY(same_or_equal(vm, first, second))) return compare(vm, comparison, first, second);
    }
    return Value::boolean(holds(comparison, left.size(), right.size()));
}

template <Comparison TheComparison>
Result<Value> array_compare(Vm& vm, Array& self, Value other) {
    return other.is<Array>() ? compare_arrays(vm, TheComparison, self, other.as<Array>()) : Value::not_implemented();
}

// ---- Iterating

using ArrayIterator = ForwardIterator<Array>;

// Unlike the others, it has no `__length_hint__`.
constexpr Definition kIteratorDefinitions[] = {
    iter_self_method(),
    next_method<ArrayIterator::next>(),
    method<"__reduce__(self, /)", ArrayIterator::reduce>(),
    method<"__setstate__(self, state, /)", ArrayIterator::set_state>(),
};
constexpr ClassSpec kIteratorClass = describe_class<ArrayIterator>("array.arrayiterator", kIteratorDefinitions);

Value array_iterate(Vm& vm, Array& self) { return ArrayIterator::create(vm, kIteratorClass, self); }

constexpr Definition kDefinitions[] = {
    method<"__len__(self, /)", size_of<Array>>(),
    method<"__getitem__(self, key, /)", array_get>(),
    method<"__setitem__(self, key, value, /)", array_set>(),
    method<"__delitem__(self, key, /)", array_delete>(),
    method<"__contains__(self, key, /)", array_contains>(),
    method<"__iter__(self, /)", array_iterate>(),
    method<"__add__(self, value, /)", array_add>().as_last_resort(),
    method<"__iadd__(self, value, /)", array_add_in_place>().as_last_resort(),
    method<"__mul__(self, value, /)", array_repeat>().as_last_resort(),
    method<"__rmul__(self, value, /)", array_repeat>().as_last_resort(),
    method<"__imul__(self, value, /)", array_repeat_in_place>().as_last_resort(),
    FATHOM_COMPARISON_METHODS(array_compare),
    method<"__copy__(self, /)", array_copy>(),
    method<"__deepcopy__(self, memo, /)", array_deep_copy>(),
    method<"append(self, v, /)", append_item>(),
    method<"clear(self, /)", array_clear>(),
    method<"count(self, v, /)", array_count>(),
    method<"extend(self, bb, /)", array_extend>(),
    method<"index(self, v, start=?, stop=?, /)", array_index>(),
    method<"insert(self, i, v, /)", array_insert>(),
    method<"pop(self, i=-1, /)", array_pop>(),
    method<"remove(self, v, /)", array_remove>(),
    method<"reverse(self, /)", array_reverse>(),
    generic_alias_method(),
};

Result<Buffer> array_buffer(Vm& /*vm*/, Object& object) {
    const auto& self = static_cast<Array&>(object);
    return Buffer{self.at(0),       self.bytes->size(),  true, self.code == 'u' ? 'w' : self.code,
                  self.layout.size, &self.bytes->exports};
}

void finish_class(Vm& vm, Type& type) { add_definitions(vm, type, conversion_definitions()); }

}  // namespace

constinit const ClassSpec Array::kClass =
    describe_class<Array>("array.array", kDefinitions, kSubclassable | kWeakReferable | kMatchesSequence,
                          {.buffer = array_buffer, .finish = finish_class});

}  // namespace fathom::arrays
