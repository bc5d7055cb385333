// Annotations, which an `__annotate__` function evaluates when they are asked for. https://peps.python.org/pep-0649/
#include "compiler/emitter/emitter.h"
#include "syntax/unparser.h"

namespace fathom::compiler {

Register Emitter::push_sole_item_if_starred(const Expression& value) {
    const auto* starred = value.if_is<Starred>();
    if (starred == nullptr) return push(value);
    const Register item = push(*starred->value);
    code_.emit(Op::Unpack, item, item, 1);
    return item;
}

Register Emitter::push_annotation(const Expression& annotation) {
    if (compilation_.futures.postpones_annotations()) return push_string(unparse(arena_, annotation));
    return push_sole_item_if_starred(annotation);
}

Register Emitter::push_conditions() {
    if (unit_scope_.kind == Scope::Kind::Class) return push_result(Op::LoadCell, unit_scope_.conditions_cell->slot);
    load(resolve(identifier(kConditionsVariable)), top());
    return top() - 1;
}

void Emitter::generate_annotate_body() {
    code_.emit(Op::CheckFormat, 0);
    const Register result = push_result(Op::BuildDict, top());
    const auto annotate = [&](Identifier name, const Expression* annotation) {
        if (annotation == nullptr) return;
        const Register value = push_annotation(*annotation);
        code_.emit(Op::DictInsert, result, push_constant(name_constant(name)), value);
        code_.set_top(result + 1);
    };
    const Node& owner = *unit_scope_.node;
    if (owner.is(Tag::FunctionDef) || owner.is(Tag::AsyncFunctionDef)) {
        const auto& function = owner.as<FunctionDef>();
        for_each_parameter(*function.args, [&](const Parameter& each) { annotate(each.arg, each.annotation); });
        annotate(identifier("return"), function.returns);
        return code_.emit(Op::Return, result);
    }
    for (const auto [statement, is_conditional] : unit_scope_.parent->annotated_names) {
        const Located located(*this, statement->range);
        const Label skipped = code_.new_label();
        if (is_conditional) {
            const Register index =
                push_constant(constants_.add_integer(static_cast<int64_t>(compilation_.conditions[statement])));
            code_.branch(Op::JumpIn, index, push_conditions(), skipped, false);
            code_.set_top(result + 1);
        }
        annotate(statement->target->as<Name>().id, statement->annotation);
        code_.bind(skipped);
    }
    code_.emit(Op::Return, result);
}

// At the start of a class or a module.
void Emitter::prepare_annotations() {
    if (compilation_.futures.postpones_annotations() && unit_scope_.has_annotations) code_.emit(Op::SetupAnnotations);
    if (!unit_scope_.has_conditional_annotations) return;
    size_t count = 0;
    for (const auto [statement, is_conditional] : unit_scope_.annotated_names) {
        arena_.budget().poll();
        if (is_conditional) compilation_.conditions[statement] = count++;
    }
    const Register mark = top();
    if (unit_scope_.kind == Scope::Kind::Class) {
        code_.emit(Op::StoreCell, unit_scope_.conditions_cell->slot, push_result(Op::BuildSet, mark));
        return code_.set_top(mark);
    }
    make_function(mark, *unit_scope_.annotations, 0, mark);
    store_attribute("__annotate__", mark);
    store_attribute(kConditionsVariable, push_result(Op::BuildSet, mark));
}

// What a simple annotated assignment does in a class or a module, besides assigning.
void Emitter::record_annotation(const AnnAssign& statement) {
    if (compilation_.futures.postpones_annotations()) {
        const Register annotation = push_annotation(*statement.annotation);
        const Register annotations = push_result(Op::LoadName, constants_.add_string("__annotations__"));
        const Register name = push_constant(name_constant(statement.target->as<Name>().id));
        return code_.emit(Op::SetItem, annotation, annotations, name);
    }
    const auto found = compilation_.conditions.find(&statement);
    if (found == compilation_.conditions.end()) return;
    const Register conditions = push_conditions();
    code_.emit(Op::MarkAnnotation, conditions, static_cast<int32_t>(found->second));
}

}  // namespace fathom::compiler
