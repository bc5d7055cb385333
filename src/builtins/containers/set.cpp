// The classes `set` and `frozenset`: https://docs.python.org/3.15/library/stdtypes.html#set-types-set-frozenset

#include "builtins/containers/containers.h"
#include "builtins/containers/reprs.h"
#include "builtins/containers/sequence.h"
#include "runtime/containers/set_algebra.h"

namespace fathom {
namespace {

struct SetIterator : Object {
    static const ClassSpec kClass;

    Field<Set> set;        // null once exhausted
    size_t expected_size;  // SIZE_MAX once the set has been seen to change
    size_t position;
    size_t yielded;

    void trace(Tracer& trace) const { trace(set); }
};

Result<Value> iterator_next(Vm& vm, SetIterator& self) {
    if (self.set == nullptr) return Value();
    if (self.set->size() != self.expected_size) {
        self.expected_size = SIZE_MAX;
        return vm.raise(RuntimeError, "Set changed size during iteration");
    }
    const size_t before = self.position;
    const Value key = self.set->next(self.position);
    if (!key) self.set = nullptr;
    ++self.yielded;
    vm.poll((self.position - before) / 16);
    return key;
}

size_t iterator_remaining(Vm& /*vm*/, SetIterator& self) {
    if (self.set == nullptr || self.set->size() != self.expected_size) return 0;
    return self.expected_size - std::min(self.yielded, self.expected_size);
}

Result<Value> iterator_reduce(Vm& vm, SetIterator& self) {
    auto* copy = vm.make<SetIterator>();
    *copy = self;
    return reduce_by_draining(vm, copy);
}

constexpr Definition kIteratorDefinitions[] = {
    iter_self_method(),
    next_method<iterator_next>(),
    method<"__length_hint__(self, /)", iterator_remaining>(),
    method<"__reduce__(self, /)", iterator_reduce>(),
};

constinit const ClassSpec SetIterator::kClass = describe_class<SetIterator>("set_iterator", kIteratorDefinitions);

// ---- Both classes

SetIterator* set_iter(Vm& vm, Set& self) {
    auto* iterator = vm.make<SetIterator>();
    iterator->set = &self;
    iterator->expected_size = self.size();
    return iterator;
}

Result<Str*> set_repr(Vm& vm, Set& self) {
    if (self.size() == 0) return format_text(vm, "{}()", self.type());
    const ReprGuard guard(vm, self);
    if (guard.is_reentered()) return format_text(vm, "{}(...)", self.type());
    StrBuilder text(vm);
    text.append('{');
    TRY(append_reprs(vm, text, *TRY(to_list(vm, &self))));
    text.append('}');
    return self.is_derived() ? format_text(vm, "{}({})", self.type(), text.finish()) : text.finish();
}

Result<bool> sets_compare(Vm& vm, Comparison comparison, Set& left, Set& right) {
    if (is_equality(comparison)) {
        const bool hashes_differ =
            left.cached_hash != 0 && right.cached_hash != 0 && left.cached_hash != right.cached_hash;
        const bool is_equal = left.size() == right.size() && !hashes_differ && TRY(is_subset(vm, left, &right));
        return is_equal == (comparison == Comparison::Equal);
    }
    if (!holds(comparison, left.size(), right.size())) return false;
    const bool expects_subset = comparison == Comparison::Less || comparison == Comparison::LessEqual;
    return expects_subset ? is_subset(vm, left, &right) : is_subset(vm, right, &left);
}

template <Comparison Which>
Result<Value> set_compare(Vm& vm, Set& self, Value other) {
    if (!other.is<Set>()) return Value::not_implemented();
    return Value::boolean(TRY(sets_compare(vm, Which, self, other.as<Set>())));
}

Result<bool> set_contains(Vm& vm, Set& self, Value key) { return self.contains(vm, key); }

bool is_exact_frozenset(Vm& vm, Value value) { return &vm.type_of(value) == &vm.type(kFrozenSetClass); }

Result<Set*> set_copy(Vm& vm, Set& self) {
    if (is_exact_frozenset(vm, &self)) return &self;
    return copy_set(vm, self);
}

using Operation = Result<Set*> (*)(Vm&, Set&, Value);
using Update = Status (*)(Vm&, Set&, Value);

Status add_keys(Vm& vm, Set& self, Value other) { return self.update(vm, other); }

Status keep_keys(Vm& vm, Set& self, Value other) {
    adopt_keys(self, *TRY(set_intersection(vm, self, other)));
    return {};
}

template <Update Apply>
Status update_with_each(Vm& vm, Set& self, Values others) {
    for (const Value other : others) {
        vm.poll();
        TRY(Apply(vm, self, other));
    }
    return {};
}

template <Operation First, Update Rest>
Result<Set*> combine_with_each(Vm& vm, Set& self, Values others) {
    if (others.empty()) return copy_set(vm, self);
    Set* result = TRY(First(vm, self, others[0]));
    TRY(update_with_each<Rest>(vm, *result, others.subspan(1)));
    return result;
}

Result<Set*> union_with_each(Vm& vm, Set& self, Values others) {
    Set* result = TRY(copy_set(vm, self));
    for (const Value other : others) {
        vm.poll();
        if (other != Value(&self)) TRY(result->update(vm, other));
    }
    return result;
}

template <Operation Apply>
Result<Value> set_operator(Vm& vm, Set& self, Value other) {
    if (!other.is<Set>()) return Value::not_implemented();
    return Apply(vm, self, other);
}

template <Operation Apply>
Result<Value> reflected_operator(Vm& vm, Set& self, Value other) {
    if (!other.is<Set>()) return Value::not_implemented();
    return Apply(vm, other.as<Set>(), &self);
}

Result<Tuple*> set_reduce(Vm& vm, Set& self) {
    Tuple* arguments = Tuple::of(vm, TRY(to_list(vm, &self)));
    return Tuple::of(vm, &self.type(), arguments, TRY(pickled_state(vm, self)));
}

size_t set_sizeof(Vm& /*vm*/, Set& self) { return instance_size(self) + self.capacity() * sizeof(SetEntry); }

constexpr Definition kSharedDefinitions[] = {
    method<"__repr__(self, /)", set_repr>(),
    FATHOM_COMPARISON_METHODS(set_compare),
    method<"__iter__(self, /)", set_iter>(),
    method<"__len__(self, /)", size_of<Set>>(),
    method<"__contains__(self, key, /)", set_contains>(),
    method<"__or__(self, value, /)", set_operator<set_union>>(),
    method<"__and__(self, value, /)", set_operator<set_intersection>>(),
    method<"__sub__(self, value, /)", set_operator<set_difference>>(),
    method<"__xor__(self, value, /)", set_operator<set_symmetric_difference>>(),
    method<"__ror__(self, value, /)", reflected_operator<set_union>>(),
    method<"__rand__(self, value, /)", reflected_operator<set_intersection>>(),
    method<"__rsub__(self, value, /)", reflected_operator<set_difference>>(),
    method<"__rxor__(self, value, /)", reflected_operator<set_symmetric_difference>>(),
    method<"__reduce__(self, /)", set_reduce>(),
    method<"__sizeof__(self, /)", set_sizeof>(),
    method<"copy(self, /)", set_copy>(),
    method<"union(self, /, *others)", union_with_each>(),
    method<"intersection(self, /, *others)", combine_with_each<set_intersection, keep_keys>>(),
    method<"difference(self, /, *others)", combine_with_each<set_difference, remove_keys>>(),
    method<"symmetric_difference(self, other, /)", set_symmetric_difference>(),
    method<"isdisjoint(self, other, /)", is_disjoint>(),
    method<"issubset(self, other, /)", is_subset>(),
    method<"issuperset(self, other, /)", is_superset>(),
    generic_alias_method(),
};

// ---- set

Status set_init(Vm& vm, Set& self, Value iterable) {
    self.clear();
    return iterable ? self.update(vm, iterable) : Status();
}

Result<Set*> call_set(Vm& vm, Type& /*type*/, Value iterable) {
    Set* set = vm.make<Set>();
    TRY(set->update(vm, iterable));
    return set;
}

template <Update Apply>
Result<Value> in_place_operator(Vm& vm, Set& self, Value other) {
    if (!other.is<Set>()) return Value::not_implemented();
    TRY(Apply(vm, self, other));
    return &self;
}

Status set_add(Vm& vm, Set& self, Value key) { return self.add(vm, key); }
void set_clear(Vm& /*vm*/, Set& self) { self.clear(); }

Status set_discard(Vm& vm, Set& self, Value key) {
    TRY(self.discard(vm, key));
    return {};
}

Status set_remove(Vm& vm, Set& self, Value key) {
    if (!TRY(self.discard(vm, key))) return vm.raise_with(KeyError, key);
    return {};
}

Result<Value> set_pop(Vm& vm, Set& self) {
    if (self.size() == 0) return vm.raise(KeyError, "pop from an empty set");
    return self.pop(vm);
}

Status set_intersection_update(Vm& vm, Set& self, Values others) {
    if (!others.empty()) adopt_keys(self, *TRY(combine_with_each<set_intersection, keep_keys>(vm, self, others)));
    return {};
}

constexpr Definition kSetOnlyDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, iterable=?, /)", set_init>(),
    method<"__ior__(self, value, /)", in_place_operator<add_keys>>(),
    method<"__iand__(self, value, /)", in_place_operator<keep_keys>>(),
    method<"__isub__(self, value, /)", in_place_operator<remove_keys>>(),
    method<"__ixor__(self, value, /)", in_place_operator<toggle_keys>>(),
    method<"add(self, object, /)", set_add>(),
    method<"clear(self, /)", set_clear>(),
    method<"discard(self, object, /)", set_discard>(),
    method<"remove(self, object, /)", set_remove>(),
    method<"pop(self, /)", set_pop>(),
    method<"update(self, /, *others)", update_with_each<add_keys>>(),
    method<"intersection_update(self, /, *others)", set_intersection_update>(),
    method<"difference_update(self, /, *others)", update_with_each<remove_keys>>(),
    method<"symmetric_difference_update(self, other, /)", toggle_keys>(),
};

// ---- frozenset

Result<Value> frozenset_new(Vm& vm, Type& type, Value iterable) {
    if (iterable && type.is_native && is_exact_frozenset(vm, iterable)) return iterable;
    auto* set = vm.make<Set>(type);
    if (iterable) TRY(set->update(vm, iterable));
    return set;
}

Hash frozenset_hash(Vm& vm, Set& self) {
    if (self.cached_hash == 0) self.cached_hash = self.hash_keys(vm);
    return self.cached_hash;
}

constexpr Definition kFrozenSetOnlyDefinitions[] = {
    constructor<"__new__(cls, iterable=?, /)", frozenset_new>(),
    method<"__hash__(self, /)", frozenset_hash>(),
};

constexpr auto kSetDefinitions = join_definitions(kSetOnlyDefinitions, kSharedDefinitions);
constexpr auto kFrozenSetDefinitions = join_definitions(kFrozenSetOnlyDefinitions, kSharedDefinitions);
constexpr unsigned kFlags = kSubclassable | kWeakReferable | kMatchesSelf;

}  // namespace

constinit const ClassSpec Set::kClass =
    describe_class<Set>("set", kSetDefinitions, kFlags | kUnhashable, {.direct_entry = direct_entry<call_set>});
constinit const ClassSpec kFrozenSetClass = describe_class<Set>("frozenset", kFrozenSetDefinitions, kFlags);

}  // namespace fathom
