// types.UnionType: what `int | None` is.
// https://docs.python.org/3.11/library/stdtypes.html#types-union
#include "builtins/objects/sentinel.h"
#include "builtins/types/type_arguments.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/hooks.h"

namespace fathom {
namespace {

struct Union : Parameterized {
    static const ClassSpec kClass;
};

bool can_join(Value value) {
    return value.is_none() || value.is<Type>() || value.is<GenericAlias>() || value.is<Union>() || value.is<Sentinel>();
}

Tuple* members_of(Vm& vm, Value operand) {
    if (operand.is<Union>()) return operand.as<Union>().arguments;
    return Tuple::of(vm, operand.is_none() ? &vm.type(kNoneClass) : operand);
}

Result<bool> has_member(Vm& vm, const Tuple& members, Value wanted) {
    for (const Value member : members) {
        vm.poll();
        if (member == wanted) return true;
        if (member.is<GenericAlias>() && wanted.is<GenericAlias>() && TRY(same_or_equal(vm, member, wanted)))
            return true;
    }
    return false;
}

Result<Set*> member_set(Vm& vm, Union& self) {
    Set* members = Set::create_frozen(vm);
    TRY(members->update(vm, self.arguments));
    return members;
}

Result<Hash> union_hash(Vm& vm, Union& self) { return hash_of(vm, TRY(member_set(vm, self))); }

Result<Value> equals(Vm& vm, Union& self, Value other) {
    if (!other.is<Union>()) return Value::not_implemented();
    Set* members = TRY(member_set(vm, self));
    return compare(vm, Comparison::Equal, members, TRY(member_set(vm, other.as<Union>())));
}

Result<Str*> union_repr(Vm& vm, Union& self) {
    StrBuilder text(vm);
    for (size_t index = 0; index < self.arguments->size(); ++index) {
        const Value member = (*self.arguments)[index];
        if (index != 0) text.append(" | ");
        TRY(append_type_argument(vm, text, member == &vm.type(kNoneClass) ? Value::none() : member));
    }
    return text.finish();
}

Result<Value> subscript(Vm& vm, Union& self, Value item) {
    Value joined;
    for (const Value member : *TRY(substitute_arguments(vm, self, item))) {
        joined = joined ? TRY(binary_operation(vm, BinaryOperator::BitOr, joined, member)) : member;
    }
    return joined ? joined : &self;
}

Str* module_name(Vm& vm, Union& /*self*/) { return &vm.name("types"); }

constexpr Definition kDefinitions[] = {
    method<"__repr__(self, /)", union_repr>(),       method<"__hash__(self, /)", union_hash>(),
    method<"__eq__(self, value, /)", equals>(),      method<"__getitem__(self, key, /)", subscript>(),
    method<"__or__(self, value, /)", make_union>(),  method<"__ror__(self, value, /)", make_reflected_union>(),
    member<"__args__", &Parameterized::arguments>(), property<"__parameters__", parameters_of>(),
    property<"__module__", module_name>(),
};
constinit const ClassSpec Union::kClass = describe_class<Union>("types.UnionType", kDefinitions);

}  // namespace

Result<Value> make_union(Vm& vm, Value left, Value right) {
    if (!can_join(left) || !can_join(right)) return Value::not_implemented();
    const Tuple& earlier = *members_of(vm, left);
    List* members = List::create(vm, earlier.values());
    for (const Value member : *members_of(vm, right)) {
        if (!TRY(has_member(vm, earlier, member))) members->append(vm, member);
    }
    if (members->size() == earlier.size()) return left;
    auto* joined = vm.make<Union>();
    joined->arguments = Tuple::create(vm, members->values());
    return joined;
}

Result<Value> make_reflected_union(Vm& vm, Value right, Value left) { return make_union(vm, left, right); }

Tuple* union_members(Value value) { return value.is<Union>() ? value.as<Union>().arguments.get() : nullptr; }

}  // namespace fathom
