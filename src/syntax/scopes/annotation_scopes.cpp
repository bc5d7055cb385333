// The scopes of annotations, type parameters and type aliases.
// https://docs.python.org/3.15/reference/executionmodel.html#annotation-scopes
#include <algorithm>

#include "syntax/scopes/scope_builder.h"

namespace fathom::syntax {
namespace {

constexpr std::string_view kAnnotation = "an annotation";

std::string_view describe_default(const TypeParameter& parameter) {
    if (parameter.is(Tag::TypeVar)) return "a TypeVar default";
    return parameter.is(Tag::ParamSpec) ? "a ParamSpec default" : "a TypeVarTuple default";
}

}  // namespace

Scope& ScopeBuilder::open_annotation_scope(Scope::Kind kind, const Node& node, std::string_view description) {
    Scope& inner = open(kind, node);
    inner.description = description;
    if (kind != Scope::Kind::TypeParameters)
        symbol_in(inner, identifiers_.intern(kFormatParameter)).is_parameter = true;
    return inner;
}

void ScopeBuilder::reject_in_annotation_scope(const Expression& node) {
    if (!scope_->is_annotation_scope()) return;
    const std::string_view kind = node.is(Tag::NamedExpr) ? "named" : node.is(Tag::Await) ? "await" : "yield";
    fail(node.range, {kind, " expression cannot be used within ", scope_->description});
}

// For its errors alone.
void ScopeBuilder::visit_unevaluated(const Expression& annotation) {
    const bool was_unevaluated = std::exchange(is_unevaluated_, true);
    within(open_annotation_scope(Scope::Kind::Annotations, annotation, kAnnotation), [&] { visit(&annotation); });
    is_unevaluated_ = was_unevaluated;
}

// The scope of the function's annotations, or null if it has none.
Scope* ScopeBuilder::visit_signature(const FunctionDef& definition) {
    Scope* inner = nullptr;
    const auto visit_annotation = [&](const Expression* annotation) {
        if (annotation == nullptr) return;
        if (inner == nullptr) inner = &open_annotation_scope(Scope::Kind::Annotations, definition, kAnnotation);
        if (postpones_annotations_) return visit_unevaluated(*annotation);
        within(*inner, [&] { visit(annotation); });
    };
    for_each_parameter(*definition.args, [&](const Parameter& parameter) { visit_annotation(parameter.annotation); });
    visit_annotation(definition.returns);
    return inner;
}

void ScopeBuilder::visit_annotated_assignment(const AnnAssign& statement) {
    scope_->has_annotations = true;
    visit(statement.value);
    const auto* name = statement.target->if_is<Name>();
    if (name != nullptr) {
        Symbol& symbol = symbol_in(*scope_, name->id);
        if ((symbol.is_global || symbol.is_nonlocal) && scope_ != module_ && statement.simple != 0) {
            fail(statement.range,
                 {"annotated name '", name->id->text, "' can't be ", symbol.is_global ? "global" : "nonlocal"});
        }
        symbol.is_annotated |= statement.simple != 0;
        symbol.is_assigned |= statement.simple != 0 || statement.value != nullptr;
    } else {
        visit(statement.target);
    }
    const bool is_deferred =
        name != nullptr && statement.simple != 0 && scope_->has_namespace() && !postpones_annotations_;
    is_deferred ? defer_annotation(statement) : visit_unevaluated(*statement.annotation);
}

void ScopeBuilder::defer_annotation(const AnnAssign& statement) {
    Scope& owner = *scope_;
    // A module's annotations can be asked for while it is running.
    const bool is_conditional = position_.is_conditional || &owner == module_;
    owner.has_conditional_annotations |= is_conditional;
    owner.annotated_names.push_back({&statement, is_conditional});
    if (owner.annotations == nullptr)
        owner.annotations = &open_annotation_scope(Scope::Kind::Annotations, *owner.node, kAnnotation);
    within(*owner.annotations, [&] {
        if (is_conditional) implicit(kConditionsVariable).is_read = true;
        visit(statement.annotation);
    });
}

void ScopeBuilder::visit_lazy_value(const Expression* value, Identifier owner_name, std::string_view description) {
    if (value == nullptr) return;
    Scope& inner = open_annotation_scope(Scope::Kind::LazyValue, *value, description);
    inner.owner_name = owner_name;
    within(inner, [&] { visit(value); });
}

void ScopeBuilder::declare_type_parameters(std::span<TypeParameter*> parameters) {
    for (const TypeParameter* parameter : parameters) {
        arena_.budget().poll();
        const Identifier name = parts_of_type_parameter(*parameter).name;
        if (name->text == kClassDictVariable)
            fail(parameter->range, {"reserved name '", name->text, "' cannot be used for type parameter"});
        Symbol& symbol = assign(identifiers_.mangle(scope_->class_name, name));
        if (std::exchange(symbol.is_type_parameter, true))
            fail(parameter->range, {"duplicate type parameter '", name->text, "'"});
    }
    for (const TypeParameter* parameter : parameters) {
        const auto [name, bound, default_value] = parts_of_type_parameter(*parameter);
        const bool has_constraints = bound != nullptr && is_evidently_tuple(*bound);
        visit_lazy_value(bound, name, has_constraints ? "a TypeVar constraint" : "a TypeVar bound");
        visit_lazy_value(default_value, name, describe_default(*parameter));
    }
}

void ScopeBuilder::within_generic(const Statement& definition, FunctionRef<void()> visit_inside) {
    const std::span<TypeParameter*> parameters = type_parameters_of(definition);
    if (parameters.empty()) return visit_inside();
    within(open_annotation_scope(Scope::Kind::TypeParameters, definition, "the definition of a generic"), [&] {
        if (definition.is(Tag::ClassDef)) {
            implicit(kTypeParametersVariable).is_assigned = true;
            implicit(kGenericBaseVariable).is_assigned = true;
        } else if (!definition.is(Tag::TypeAlias)) {
            // Defaults are evaluated outside, and passed in.
            const Parameters& signature = *definition.as<FunctionDef>().args;
            const auto is_given = [](const Expression* value) { return value != nullptr; };
            if (!signature.defaults.empty()) implicit(kDefaultsParameter).is_parameter = true;
            if (std::any_of(signature.kw_defaults.begin(), signature.kw_defaults.end(), is_given))
                implicit(kKeywordDefaultsParameter).is_parameter = true;
        }
        arena_.budget().guard_stack();
        declare_type_parameters(parameters);
        visit_inside();
    });
}

void ScopeBuilder::visit_type_alias(const TypeAlias& statement) {
    visit(statement.name);
    within_generic(statement,
                   [&] { visit_lazy_value(statement.value, statement.name->as<Name>().id, "a type alias"); });
}

}  // namespace fathom::syntax
