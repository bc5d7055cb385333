// typing.Union: what `int | None` and `Union[int, None]` are.
// https://docs.python.org/3.15/library/stdtypes.html#types-union
#include <algorithm>

#include "builtins/objects/sentinel.h"
#include "builtins/types/type_arguments.h"
#include "builtins/typing/typing.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/hooks.h"

namespace fathom {
namespace {

struct Union : Parameterized {
    static constexpr const ClassSpec& kClass = kUnionClass;

    // The members, as they were when the union was made. The set is made on demand if all are plain classes.
    Field<Set> hashable;
    Field<List> unhashable;  // null if there are none

    void trace(Tracer& trace) const {
        Parameterized::trace(trace);
        trace(hashable, unhashable);
    }
};

bool can_join(Value value) {
    return value.is_none() || value.is<Type>() || value.is<GenericAlias>() || value.is<Union>() ||
           value.is<TypeAlias>() || value.is<Sentinel>();
}

// The first of each group of equal members.
Result<List*> drop_repeats(Vm& vm, Values members, Union& joined) {
    constexpr size_t kMostSearched = 8;
    List* kept = List::create(vm);
    if (members.size() <= kMostSearched && std::ranges::all_of(members, &Value::is_exactly<Type>)) {
        for (const Value member : members) {
            if (std::ranges::count(kept->values(), member) == 0) kept->append(vm, member);
        }
        return kept;
    }
    joined.hashable = Set::create_frozen(vm);
    for (const Value member : members) {
        vm.poll();
        const Result<Hash> hash = hash_of(vm, member);
        if (hash.raised()) {
            vm.take_pending();
            if (joined.unhashable == nullptr) joined.unhashable = List::create(vm);
            if (TRY(contains(vm, joined.unhashable, member))) continue;
            joined.unhashable->append(vm, member);
        } else {
            if (TRY(joined.hashable->contains(vm, member, hash.value()))) continue;
            TRY(joined.hashable->add(vm, member, hash.value()));
        }
        kept->append(vm, member);
    }
    return kept;
}

Result<Set*> hashable_members(Vm& vm, Union& self) {
    if (self.hashable != nullptr) return self.hashable.get();
    Set* members = Set::create_frozen(vm);
    TRY(members->update(vm, self.arguments));
    self.hashable = members;
    return members;
}

Result<Hash> union_hash(Vm& vm, Union& self) {
    if (self.unhashable == nullptr) return hash_of(vm, TRY(hashable_members(vm, self)));
    TRY(hash_of(vm, Tuple::create(vm, self.unhashable->values())));
    return vm.raise(TypeError, "union contains {} unhashable elements", self.unhashable->size());
}

Result<bool> includes_all(Vm& vm, List& whole, List& part) {
    for (size_t index = 0; index < part.size(); ++index) {
        if (!TRY(contains(vm, &whole, part[index]))) return false;
    }
    return true;
}

Result<Value> equals(Vm& vm, Union& self, Value value) {
    auto* other = value.try_as<Union>();
    if (other == nullptr) return Value::not_implemented();
    Set* members = TRY(hashable_members(vm, self));
    if (!TRY(same_or_equal(vm, members, TRY(hashable_members(vm, *other))))) return Value::boolean(false);
    List* mine = self.unhashable;
    List* theirs = other->unhashable;
    if (mine == nullptr || theirs == nullptr) return Value::boolean(mine == theirs);
    return Value::boolean(mine->size() == theirs->size() && TRY(includes_all(vm, *theirs, *mine)) &&
                          TRY(includes_all(vm, *mine, *theirs)));
}

Result<Str*> union_repr(Vm& vm, Union& self) {
    StrBuilder text(vm);
    for (size_t index = 0; index < self.arguments->size(); ++index) {
        if (index != 0) text.append(" | ");
        TRY(append_type_argument(vm, text, (*self.arguments)[index]));
    }
    return text.finish();
}

Result<Value> subscript(Vm& vm, Union& self, Value item) {
    return make_checked_union(vm, TRY(substitute_arguments(vm, self, item))->values());
}

Result<Value> subscript_union_class(Vm& vm, Type& /*type*/, Value members) {
    return make_checked_union(vm, members.is_exactly<Tuple>() ? members.as<Tuple>().values() : Values(&members, 1));
}

Status refuse_subclass(Vm& vm, Union& self, Value /*bases*/) {
    return vm.raise(TypeError, "Cannot subclass {}", TRY(repr(vm, &self)));
}

Str* get_module(Vm& vm, Union& /*self*/) { return &vm.name("typing"); }

Str* get_name(Vm& vm, Union& /*self*/) { return &vm.name("Union"); }

Type* get_origin(Vm& /*vm*/, Union& self) { return &self.type(); }

constexpr Definition kDefinitions[] = {
    method<"__repr__(self, /)", union_repr>(),
    method<"__hash__(self, /)", union_hash>(),
    method<"__eq__(self, value, /)", equals>(),
    method<"__getitem__(self, key, /)", subscript>(),
    method<"__or__(self, value, /)", join_checked>(),
    method<"__ror__(self, value, /)", join_checked_reflected>(),
    method<"__mro_entries__(self, bases, /)", refuse_subclass>(),
    class_method<"__class_getitem__(cls, item, /)", subscript_union_class>(),
    member<"__args__", &Parameterized::arguments>(),
    property<"__parameters__", parameters_of>(),
    property<"__module__", get_module>(),
    property<"__name__", get_name>(),
    property<"__qualname__", get_name>(),
    property<"__origin__", get_origin>(),
};

}  // namespace

constinit const ClassSpec kUnionClass =
    describe_class<Union>("typing.Union", kDefinitions, kWeakReferable | kNotSequence);

Result<Value> make_checked_union(Vm& vm, Values members) {
    List* flat = List::create(vm);
    for (Value member : members) {
        vm.poll();
        if (member.is_none()) member = &vm.type(kNoneClass);
        if (!can_join(member)) member = TRY(check_type(vm, member, "Union[arg, ...]: each arg must be a type."));
        flat->append_all(vm, member.is<Union>() ? member.as<Union>().arguments->values() : Values(&member, 1));
    }
    if (flat->empty()) return vm.raise(TypeError, "Cannot take a Union of no types.");
    auto* joined = vm.make<Union>();
    joined->arguments = vm.empty_tuple;
    const List& kept = *TRY(drop_repeats(vm, Tuple::create(vm, flat->values())->values(), *joined));
    if (kept.size() == 1) return Value(kept[0]);
    joined->arguments = Tuple::create(vm, kept.values());
    return joined;
}

Result<Value> join_checked(Vm& vm, Value left, Value right) {
    const Value members[] = {left, right};
    return make_checked_union(vm, members);
}

Result<Value> join_checked_reflected(Vm& vm, Value right, Value left) { return join_checked(vm, left, right); }

Result<Value> make_union(Vm& vm, Value left, Value right) {
    return can_join(left) && can_join(right) ? join_checked(vm, left, right) : Value::not_implemented();
}

Result<Value> make_reflected_union(Vm& vm, Value right, Value left) { return make_union(vm, left, right); }

Tuple* union_members(Value value) { return value.is<Union>() ? value.as<Union>().arguments.get() : nullptr; }

}  // namespace fathom
