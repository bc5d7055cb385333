// The class `list`: https://docs.python.org/3.15/library/stdtypes.html#lists

#include <algorithm>

#include "builtins/containers/containers.h"
#include "builtins/containers/reprs.h"
#include "builtins/containers/sequence.h"
#include "runtime/types/inheritance.h"

namespace fathom {
namespace {

Status list_init(Vm& vm, List& self, Value iterable, Keywords keywords) {
    // Keywords may be meant for a subclass's own `__new__`.
    if (!keywords.empty() && inherits(self.type(), vm.type<List>(), Special::New)) {
        return vm.raise(TypeError, "list() takes no keyword arguments");
    }
    self.clear();
    return iterable ? self.extend(vm, iterable) : Status();
}

Result<List*> call_list(Vm& vm, Type& /*type*/, Value iterable) { return to_list(vm, iterable); }

template <Comparison Which>
Result<Value> list_compare(Vm& vm, List& self, Value other) {
    if (!other.is<List>()) return Value::not_implemented();
    if (is_equality(Which) && self.size() != other.as<List>().size()) {
        return Value::boolean(Which == Comparison::NotEqual);
    }
    return compare_sequences(vm, Which, self, other.as<List>());
}

Value list_iter(Vm& vm, List& self) { return create_iterator(vm, self); }

// ---- Subscripts

Result<Value> list_get_item(Vm& vm, List& self, Value key) {
    if (key.is<Slice>()) {
        Selection selection{};
        TRY(select_items(vm, key.as<Slice>(), self.length, selection));
        List* result = List::allocate(vm, selection.count);
        copy_selection(vm, result->items, self.values(), selection);
        return result;
    }
    const int64_t index = TRY(subscript_index(vm, key, "list"));
    const size_t position = wrap_index(index, self.size());
    if (position >= self.size()) return vm.raise(IndexError, "list index out of range");
    return self[position];
}

Result<size_t> assigned_position(Vm& vm, const List& self, Value key) {
    const int64_t index = TRY(subscript_index(vm, key, "list"));
    const size_t position = wrap_index(index, self.size());
    if (position >= self.size()) return vm.raise(IndexError, "list assignment index out of range");
    return position;
}

// The items to assign to a slice of `self`, in storage other than its own.
Result<Values> assigned_items(Vm& vm, List& self, Value iterable) {
    if (iterable == Value(&self)) return List::create(vm, self.values())->values();
    if (iterable.is_exactly<List>()) return iterable.as<List>().values();
    if (iterable.is_exactly<Tuple>()) return iterable.as<Tuple>().values();
    const Result<Value> iterator = get_iterator(vm, iterable);
    if (iterator.raised())
        return vm.catch_pending(TypeError) ? vm.raise(TypeError, "must assign iterable to extended slice") : Raised{};
    return TRY(to_list(vm, iterator.value()))->values();
}

Status assign_slice(Vm& vm, List& self, const Slice& slice, Value iterable) {
    const SliceBounds bounds = TRY(slice.unpack(vm));
    const Values items = TRY(assigned_items(vm, self, iterable));
    const Selection selection = bounds.select(self.size());
    if (selection.step == 1) {
        self.replace(vm, selection[0], selection[selection.count], items);
        return {};
    }
    if (items.size() != selection.count) {
        return vm.raise(ValueError, "attempt to assign sequence of size {} to extended slice of size {}", items.size(),
                        selection.count);
    }
    vm.poll_bytes(items.size_bytes());
    for (size_t index = 0; index < items.size(); ++index) self[selection[index]] = items[index];
    return {};
}

Status list_set_item(Vm& vm, List& self, Value key, Value value) {
    if (key.is<Slice>()) return assign_slice(vm, self, key.as<Slice>(), value);
    const size_t position = TRY(assigned_position(vm, self, key));
    self[position] = value;
    return {};
}

void delete_selection(Vm& vm, List& self, Selection selection) {
    if (selection.count == 0) return;
    if (selection.step < 0) {
        selection = {static_cast<int64_t>(selection[selection.count - 1]), -selection.step, selection.count};
    }
    const size_t end = selection[selection.count - 1] + 1;
    vm.poll_bytes((end - selection[0]) * sizeof(Value));
    // Close up the items between the selected ones, which leaves one gap to erase.
    size_t kept = selection[0];
    for (size_t index = 1; selection.step > 1 && index < selection.count; ++index) {
        for (size_t source = selection[index - 1] + 1; source < selection[index]; ++source) self[kept++] = self[source];
    }
    self.erase(vm, kept, end);
}

Status list_delete_item(Vm& vm, List& self, Value key) {
    if (key.is<Slice>()) {
        const SliceBounds bounds = TRY(key.as<Slice>().unpack(vm));
        delete_selection(vm, self, bounds.select(self.size()));
        return {};
    }
    const size_t position = TRY(assigned_position(vm, self, key));
    self.erase(vm, position, position + 1);
    return {};
}

// ---- Operators

Result<List*> list_add(Vm& vm, List& self, Value other) {
    if (!other.is<List>()) {
        return vm.raise(TypeError, "can only concatenate list (not \"{}\") to list", vm.type_of(other));
    }
    const List& right = other.as<List>();
    vm.poll_bytes((self.size() + right.size()) * sizeof(Value));
    List* result = List::allocate(vm, self.size() + right.size());
    copy_slots(result->items, self.items, self.size());
    copy_slots(result->items + self.size(), right.items, right.size());
    return result;
}

Result<List*> list_add_in_place(Vm& vm, List& self, Value other) {
    TRY(self.extend(vm, other));
    return &self;
}

Result<List*> list_multiply(Vm& vm, List& self, Value other) {
    const size_t count = TRY(repeat_count(vm, other));
    List* result = List::allocate(vm, TRY(repeated_length(vm, self.size(), count)));
    if (result->empty()) return result;
    copy_slots(result->items, self.items, self.size());
    repeat_slots(result->items, self.size(), result->size());
    return result;
}

Result<List*> list_multiply_in_place(Vm& vm, List& self, Value other) {
    const size_t count = TRY(repeat_count(vm, other));
    const size_t total = TRY(repeated_length(vm, self.size(), count));
    if (total == 0) {
        self.clear();
        return &self;
    }
    self.reserve(vm, total);
    repeat_slots(self.items, self.size(), total);
    self.length = total;
    return &self;
}

// ---- Methods

void list_append(Vm& vm, List& self, Value item) { self.append(vm, item); }
void list_clear(Vm& /*vm*/, List& self) { self.clear(); }
List* list_copy(Vm& vm, List& self) { return List::create(vm, self.values()); }
Status list_extend(Vm& vm, List& self, Value iterable) { return self.extend(vm, iterable); }
void list_insert(Vm& vm, List& self, int64_t index, Value item) {
    self.insert(vm, clamp_index(index, self.size()), item);
}

Result<size_t> list_index(Vm& vm, List& self, Value needle, Value start, Value stop) {
    const size_t position = TRY(find_item_between(vm, self, needle, start, stop));
    if (position == kNotFound) return vm.raise(ValueError, "list.index(x): x not in list");
    return position;
}

Result<Value> list_pop(Vm& vm, List& self, int64_t index) {
    if (self.empty()) return vm.raise(IndexError, "pop from empty list");
    if (index == -1) {
        self.trim(vm);
        return self.pop();
    }
    const size_t position = wrap_index(index, self.size());
    if (position >= self.size()) return vm.raise(IndexError, "pop index out of range");
    const Value item = self[position];
    self.erase(vm, position, position + 1);
    return item;
}

Status list_remove(Vm& vm, List& self, Value needle) {
    const size_t position = TRY(find_item(vm, self, needle));
    if (position == kNotFound) return vm.raise(ValueError, "list.remove(x): x not in list");
    if (position < self.size()) self.erase(vm, position, position + 1);
    return {};
}

void list_reverse(Vm& vm, List& self) {
    vm.poll_bytes(self.values().size_bytes());
    if (self.size() < 2) return;
    for (Slot *low = self.items, *high = low + self.size() - 1; low < high; ++low, --high) {
        const Value item = *low;
        low->initialize(*high);
        high->initialize(item);
    }
    record_stores(self.items, self.values().size_bytes());
}

Status list_sort(Vm& vm, List& self, Value key, bool reverse) { return sort_list(vm, self, key, reverse); }

size_t list_sizeof(Vm& /*vm*/, List& self) {
    return instance_size(self) + (self.storage != nullptr ? self.storage->size * sizeof(Value) : 0);
}

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, iterable=?, /, **kwargs)", list_init>(),
    method<"__repr__(self, /)", container_repr<List>>(),
    FATHOM_COMPARISON_METHODS(list_compare),
    method<"__iter__(self, /)", list_iter>(),
    method<"__reversed__(self, /)", create_reverse_iterator>(),
    method<"__len__(self, /)", size_of<List>>(),
    method<"__contains__(self, key, /)", contains_item<List>>(),
    method<"__getitem__(self, key, /)", list_get_item>(),
    method<"__setitem__(self, key, value, /)", list_set_item>(),
    method<"__delitem__(self, key, /)", list_delete_item>(),
    method<"__add__(self, value, /)", list_add>().as_last_resort(),
    method<"__iadd__(self, value, /)", list_add_in_place>().as_last_resort(),
    method<"__mul__(self, value, /)", list_multiply>().as_last_resort(),
    method<"__rmul__(self, value, /)", list_multiply>().as_last_resort(),
    method<"__imul__(self, value, /)", list_multiply_in_place>().as_last_resort(),
    method<"__sizeof__(self, /)", list_sizeof>(),
    method<"append(self, object, /)", list_append>(),
    method<"clear(self, /)", list_clear>(),
    method<"copy(self, /)", list_copy>(),
    method<"count(self, value, /)", count_item<List>>(),
    method<"extend(self, iterable, /)", list_extend>(),
    method<"index(self, value, start=?, stop=?, /)", list_index>(),
    method<"insert(self, index, object, /)", list_insert>(),
    method<"pop(self, index=-1, /)", list_pop>(),
    method<"remove(self, value, /)", list_remove>(),
    method<"reverse(self, /)", list_reverse>(),
    method<"sort(self, /, *, key=None, reverse=False)", list_sort>(),
    generic_alias_method(),
};

}  // namespace

constinit const ClassSpec List::kClass =
    describe_class<List>("list", kDefinitions, kSubclassable | kMatchesSequence | kMatchesSelf | kUnhashable,
                         {.direct_entry = direct_entry<call_list>});

}  // namespace fathom
