// Assignment in all its forms, and deletion.
#include <algorithm>
#include <array>

#include "compiler/emitter/emitter.h"
#include "syntax/children.h"

namespace fathom::compiler {
namespace {

bool is_starred(const Expression* node) { return node->is(Tag::Starred); }

}  // namespace

void Emitter::assign(const Expression& target, Register value) {
    arena_.budget().guard_stack();
    const Located located(*this, target.range);
    const Register mark = top();
    if (const auto* name = target.if_is<Name>()) {
        store(name->id, value);
    } else if (const auto* attribute = target.if_is<Attribute>()) {
        check_assignable(attribute->attr);
        note_static_attribute(*attribute);
        const Register owner = evaluate(*attribute->value);
        locate(attribute_range(target.range, *attribute));
        code_.emit(Op::SetAttribute, value, owner, name_constant(attribute->attr));
    } else if (const auto* subscript = target.if_is<Subscript>()) {
        const Register container = hold(*subscript->value, subscript->slice);
        code_.emit(Op::SetItem, value, container, evaluate(*subscript->slice));
    } else if (is_list_or_tuple(target)) {
        unpack(target.as<ListDisplay>().elts, value);
    } else {
        fail({"starred assignment target must be in a list or tuple"});
    }
    code_.set_top(mark);
}

// True if the targets are a pair of locals, or a run of them, so that one instruction does it all.
bool Emitter::unpack_into_locals(Expressions targets, Register source) {
    const std::optional<Register> first = targets.empty() ? std::nullopt : local_of(*targets[0]);
    if (!first) return false;
    if (targets.size() == 2) {
        const std::optional<Register> second = local_of(*targets[1]);
        if (second == first) return false;
        const Register rest = second.value_or(top());
        code_.emit(Op::UnpackPair, *first, rest, source);
        if (!second) {
            code_.set_top(rest + 1);
            assign(*targets[1], rest);
        }
        return true;
    }
    Register expected = *first;
    if (!std::all_of(targets.begin(), targets.end(),
                     [&](const Expression* target) { return local_of(*target) == expected++; })) {
        return false;
    }
    code_.emit(Op::Unpack, *first, source, expected - *first);
    return true;
}

// Pushes the `count` items of `source`. The one at `star`, if that is less than `count`, is a list of the surplus.
Register Emitter::push_items(Register source, size_t count, size_t star) {
    const Register first = top();
    const auto size = static_cast<int32_t>(count);
    if (star < count) {
        code_.emit(Op::UnpackStarred, push_copy(source), static_cast<int32_t>(star),
                   size - static_cast<int32_t>(star) - 1);
    } else if (count == 2) {
        code_.emit(Op::UnpackPair, first, first + 1, source);
    } else {
        code_.emit(Op::Unpack, first, source, size);
    }
    code_.set_top(first + size);
    return first;
}

void Emitter::unpack(Expressions targets, Register source) {
    constexpr size_t kMostBeforeStar = 255;
    const size_t star = std::find_if(targets.begin(), targets.end(), is_starred) - targets.begin();
    if (star < targets.size()) {
        if (star > kMostBeforeStar) fail({"too many expressions in star-unpacking assignment"});
        if (std::count_if(targets.begin(), targets.end(), is_starred) > 1)
            fail({"multiple starred expressions in assignment"});
    } else if (unpack_into_locals(targets, source)) {
        return;
    }
    Register item = push_items(source, targets.size(), star);
    for (const Expression* target : targets)
        assign(is_starred(target) ? *target->as<Starred>().value : *target, item++);
}

bool Emitter::mentions(const Node& node, Register local) {
    if (node.is(Tag::Name)) return local_of(node.as<Expression>()) == local;
    bool found = false;
    for_each_child(arena_.budget(), node, [&](const Node& child) { found = found || mentions(child, local); });
    return found;
}

// `a, b = c, d` without the tuple. False if the assignment has another shape.
bool Emitter::assign_in_parallel(const Expression& target, const Expression& value) {
    constexpr size_t kMostValues = 8;
    if (!is_list_or_tuple(target)) return false;
    const Expressions targets = target.as<ListDisplay>().elts;
    Expressions values = is_list_or_tuple(value) ? value.as<ListDisplay>().elts : Expressions{};
    const size_t count = targets.size();
    if (count > kMostValues || std::any_of(targets.begin(), targets.end(), is_starred)) return false;
    if (const Datum* tuple = datum_of(value);
        tuple != nullptr && tuple->kind == Datum::Kind::Tuple && tuple->items.size() == count) {
        ArenaVector<Expression*> literals(arena_);
        for (const Datum* item : tuple->items) literals.push_back(make_node<Literal>(arena_, value.range, item));
        values = literals;
    }
    if (count == 0 || values.size() != count || std::any_of(values.begin(), values.end(), is_starred)) return false;

    const auto any_mentions = [&](Expressions nodes, Register local) {
        return std::any_of(nodes.begin(), nodes.end(), [&](const Node* node) { return mentions(*node, local); });
    };
    const auto any_rebinds = [&](Expressions nodes, Register local) {
        return std::any_of(nodes.begin(), nodes.end(), [&](const Expression* node) {
            return !node->is(Tag::Subscript) && !node->is(Tag::Attribute) && mentions(*node, local);
        });
    };
    std::array<Register, kMostValues> sources = {};
    for (size_t i = 0; i < count; ++i) {
        // A value goes straight to its variable if nothing that runs before its turn can tell.
        const std::optional<Register> local = local_of(*targets[i]);
        const bool is_unobserved = local && !code_.protection.exists() &&
                                   !any_mentions(values.subspan(i + 1), *local) &&
                                   !any_mentions(targets.first(i), *local) &&
                                   std::find(sources.begin(), sources.begin() + i, *local) == sources.begin() + i;
        // And a variable need not be copied if it keeps its value until its turn.
        const std::optional<Register> source = local_of(*values[i]);
        if (is_unobserved) {
            compile(*values[i], *local);
            sources[i] = *local;
        } else {
            sources[i] = source && any_rebinds(targets.first(i), *source) ? push(*values[i]) : hold(*values[i]);
        }
    }
    for (size_t i = 0; i < count; ++i) assign(*targets[i], sources[i]);
    return true;
}

void Emitter::generate_assignment(std::span<Expression* const> targets, const Expression& value) {
    const Register mark = top();
    if (targets.size() == 1 && assign_in_parallel(*targets[0], value)) return code_.set_top(mark);
    // An unpacking target could rebind the variable that holds the value, before the next target has had it.
    const bool keeps_locals =
        targets.size() == 1 ||
        std::all_of(targets.begin(), targets.end(), [](const Expression* target) { return target->is(Tag::Name); });
    const std::optional<Register> local = keeps_locals ? local_of(*targets[0]) : std::nullopt;
    if (local) compile(value, *local);
    const Register source = local ? *local : keeps_locals ? hold(value, targets[0]) : push(value);
    for (const Expression* target : targets) assign(*target, source);
    code_.set_top(mark);
}

void Emitter::generate_augmented(const AugAssign& statement) {
    const Expression& target = *statement.target;
    const Expression& value = *statement.value;
    if (const auto* name = target.if_is<Name>()) {
        const Register mark = top();
        const Register result = local_of(target).value_or(mark);
        apply_infix(mark, statement.op, result, hold(target, &value), value, true);
        locate(target.range);
        return store(name->id, result);
    }
    // The same operands serve to get the old value and to set the new.
    const auto* attribute = target.if_is<Attribute>();
    const Register owner = hold(attribute != nullptr ? *attribute->value : *target.as<Subscript>().value);
    const int32_t key =
        attribute != nullptr ? name_constant(attribute->attr) : hold(*target.as<Subscript>().slice, &value);
    const Range place = attribute != nullptr ? attribute_range(target.range, *attribute) : target.range;
    locate(place);
    const Register result = push_result(attribute != nullptr ? Op::GetAttribute : Op::GetItem, owner, key);
    locate(statement.range);
    apply_infix(result, statement.op, result, result, value, true);
    locate(place);
    code_.emit(attribute != nullptr ? Op::SetAttribute : Op::SetItem, result, owner, key);
}

// Evaluates the expressions in an index for their effects alone.
void Emitter::evaluate_index_parts(const Expression& index) {
    const Register mark = top();
    if (index.is(Tag::SliceBounds) || index.is(Tag::TupleDisplay)) {
        for_each_child(arena_.budget(), index, [&](const Node& part) { evaluate_index_parts(part.as<Expression>()); });
    } else {
        evaluate(index);
    }
    code_.set_top(mark);
}

void Emitter::generate_annotated(const AnnAssign& statement) {
    const Expression& target = *statement.target;
    if (statement.value != nullptr) {
        generate_assignment({&statement.target, 1}, *statement.value);
    } else if (const auto* attribute = target.if_is<Attribute>()) {
        check_assignable(attribute->attr);
        evaluate(*attribute->value);
    } else if (const auto* subscript = target.if_is<Subscript>()) {
        evaluate(*subscript->value);
        evaluate_index_parts(*subscript->slice);
    } else {
        check_assignable(target.as<Name>().id);
    }
    if (scope_->has_namespace() && statement.simple != 0 && target.is(Tag::Name)) record_annotation(statement);
}

void Emitter::generate_deletion(const Expression& target) {
    arena_.budget().guard_stack();
    const Located located(*this, target.range);
    const Register mark = top();
    if (const auto* name = target.if_is<Name>()) {
        erase(name->id);
    } else if (const auto* attribute = target.if_is<Attribute>()) {
        check_assignable(attribute->attr, "delete");
        const Register owner = evaluate(*attribute->value);
        locate(attribute_range(target.range, *attribute));
        code_.emit(Op::DeleteAttribute, 0, owner, name_constant(attribute->attr));
    } else if (const auto* subscript = target.if_is<Subscript>()) {
        const Register container = hold(*subscript->value, subscript->slice);
        code_.emit(Op::DeleteItem, 0, container, evaluate(*subscript->slice));
    } else if (is_list_or_tuple(target)) {
        for (const Expression* element : target.as<ListDisplay>().elts) generate_deletion(*element);
    } else {
        fail({"can't use starred expression here"});
    }
    code_.set_top(mark);
}

}  // namespace fathom::compiler
