// Type parameters and type aliases. A generic definition runs in a function that first makes its type parameters.
// https://docs.python.org/3.15/reference/compound_stmts.html#type-parameter-lists
#include "compiler/emitter/emitter.h"
#include "syntax/parser/parser.h"

namespace fathom::compiler {
namespace {

Construction construction_of(const TypeParameter& parameter) {
    if (parameter.is(Tag::ParamSpec)) return Construction::ParamSpec;
    if (parameter.is(Tag::TypeVarTuple)) return Construction::TypeVarTuple;
    const Expression* bound = parameter.as<TypeVar>().bound;
    return bound != nullptr && is_evidently_tuple(*bound) ? Construction::ConstrainedTypeVar : Construction::TypeVar;
}

}  // namespace

void Emitter::call_generic(const Statement& definition, Register into) {
    const Register block = top();
    make_function(block, compilation_.scopes.of(definition, Scope::Kind::TypeParameters), 0, block);
    if (definition.is(Tag::FunctionDef) || definition.is(Tag::AsyncFunctionDef))
        push_defaults(*definition.as<FunctionDef>().args);
    produce(block, Op::Call, into, block, top() - block - 1);
}

// A function of the format, which is 1 by default. None if there is no value.
void Emitter::push_lazy_value(const Expression* value) {
    const Register mark = top();
    if (value == nullptr) return produce(mark, Op::LoadConstant, mark, constants_.add_none());
    produce(mark, Op::BuildTuple, mark, push_constant(constants_.add_integer(1)), 1);
    make_function(mark, compilation_.scopes.of(*value, Scope::Kind::LazyValue), kHasDefaults, mark);
}

void Emitter::generate_lazy_value_body() {
    const auto& value = unit_scope_.node->as<Expression>();
    locate(value.range);
    code_.emit(Op::CheckFormat, 0);
    const bool may_be_starred = unit_scope_.description == "a TypeVarTuple default";
    code_.emit(Op::Return, may_be_starred ? push_sole_item_if_starred(value) : push(value));
}

Register Emitter::push_type_parameters(std::span<TypeParameter*> parameters) {
    Collection collection{top()};
    bool has_seen_default = false;
    for (const TypeParameter* parameter : parameters) {
        const Located located(*this, parameter->range);
        const auto [name, bound, default_value] = parts_of_type_parameter(*parameter);
        if (has_seen_default && default_value == nullptr)
            fail({"non-default type parameter '", name->text, "' follows default type parameter"});
        has_seen_default = default_value != nullptr;
        const Register made = push_string(name->text);
        push_lazy_value(bound);
        push_lazy_value(default_value);
        construct(made, construction_of(*parameter), made);
        store(name, made);
        gather_top(collection);
    }
    finish(collection, Tag::TupleDisplay, collection.base);
    return collection.base;
}

void Emitter::generate_generic_body() {
    const Node& node = *unit_scope_.node;
    locate(node.range);
    const Register parameters = push_type_parameters(type_parameters_of(node));
    if (const auto* alias = node.if_is<TypeAlias>()) {
        make_type_alias(*alias, parameters, parameters);
    } else if (const auto* definition = node.if_is<ClassDef>()) {
        store(identifier(kTypeParametersVariable), parameters);
        construct(parameters, Construction::GenericBase, parameters);
        store(identifier(kGenericBaseVariable), parameters);
        code_.set_top(parameters);
        ArenaVector<Expression*> bases(definition->bases.begin(), definition->bases.end(), arena_);
        bases.push_back(make_node<Name>(arena_, node.range, identifier(kGenericBaseVariable), Context::Load));
        make_class(*definition, bases, parameters);
    } else {
        const Register function = top();
        // They are converted, since a program can make a function of this code, and pass it anything.
        uint8_t parts = 0;
        if (const Symbol* defaults = scope_->find(identifier(kDefaultsParameter))) {
            push_result(Op::ListToTuple, defaults->slot);
            parts |= kHasDefaults;
        }
        if (const Symbol* defaults = scope_->find(identifier(kKeywordDefaultsParameter))) {
            code_.emit(Op::DictUpdate, push_result(Op::BuildDict, top()), defaults->slot);
            parts |= kHasKeywordDefaults;
        }
        make_function(function, compilation_.scopes.of(node), parts, function);
        construct(parameters, Construction::GenericFunction, parameters);
    }
    code_.emit(Op::Return, parameters);
}

// The type parameters were pushed last.
void Emitter::make_type_alias(const TypeAlias& statement, Register parameters, Register into) {
    push_string(statement.name->as<Name>().id->text);
    push_lazy_value(statement.value);
    construct(parameters, Construction::TypeAlias, into);
}

void Emitter::generate_type_alias(const TypeAlias& statement) {
    define(statement.name->as<Name>().id, {}, [&](Register into) {
        if (!statement.type_params.empty()) return call_generic(statement, into);
        make_type_alias(statement, push_type_parameters({}), into);
    });
}

}  // namespace fathom::compiler
