// Definitions of functions and classes, as the code around them sees them.
#include "compiler/emitter/emitter.h"

namespace fathom::compiler {

void Emitter::make_function(Register mark, Scope& inner, uint8_t parts, Register into) {
    Scope* annotations = inner.kind == Scope::Kind::Function ? inner.annotations : nullptr;
    // A `finally` is generated many times, but what it defines is compiled once.
    if (inner.child_index < 0) {
        inner.child_index = static_cast<int32_t>(children_.size());
        const Unit* annotate = annotations != nullptr ? Emitter(compilation_, *annotations, this).generate() : nullptr;
        Emitter emitter(compilation_, inner, this);
        if (annotate != nullptr) emitter.children_.push_back(annotate);
        children_.push_back(emitter.generate());
    }
    // Few programs ever ask for `__annotate__`, so only its closure is made now.
    if (annotations != nullptr) {
        const Register closure = top();
        for (const Symbol* variable : annotations->free_variables) push_cell(*variable);
        produce(closure, Op::BuildTuple, closure, closure, top() - closure);
        parts |= kHasAnnotations;
    }
    for (const Symbol* variable : inner.free_variables) push_cell(*variable);
    produce(mark, Op::MakeFunction, into, inner.child_index, mark, parts);
}

uint8_t Emitter::push_defaults(const Parameters& parameters) {
    for_each_parameter(parameters, [&](const Parameter& parameter) {
        const Located located(*this, parameter.range);
        check_assignable(parameter.arg);
    });
    uint8_t parts = 0;
    if (!parameters.defaults.empty()) {
        compile_sequence(parameters.defaults, Tag::TupleDisplay, top());
        parts |= kHasDefaults;
    }

    Mapping defaults{top()};
    for (size_t i = 0; i < parameters.kwonlyargs.size(); ++i) {
        if (parameters.kw_defaults[i] == nullptr) continue;
        gather(defaults, push_constant(name_constant(parameters.kwonlyargs[i]->arg)), *parameters.kw_defaults[i]);
        parts |= kHasKeywordDefaults;
    }
    if ((parts & kHasKeywordDefaults) != 0) build(defaults);
    return parts;
}

// `make` pushes the function or the class. The decorators are evaluated before it, and applied after.
void Emitter::define(Identifier name, Expressions decorators, FunctionRef<void(Register into)> make) {
    const Register mark = top();
    const Register result = local_of(name).value_or(mark);
    for (const Expression* decorator : decorators) push(*decorator);
    make(decorators.empty() ? result : top());
    for (auto i = static_cast<Register>(decorators.size()) - 1; i >= 0; --i) {
        const Located located(*this, decorators[i]->range);
        produce(mark + i, Op::Call, i == 0 ? result : mark + i, mark + i, 1);
    }
    store(name, result);
}

void Emitter::generate_function(const FunctionDef& definition) {
    define(definition.name, definition.decorator_list, [&](Register into) {
        if (!definition.type_params.empty()) return call_generic(definition, into);
        const Register mark = top();
        make_function(mark, compilation_.scopes.of(definition), push_defaults(*definition.args), into);
    });
}

void Emitter::make_class(const ClassDef& definition, Expressions bases, Register into) {
    const Register block = push_result(Op::LoadBuildClass);
    make_function(top(), compilation_.scopes.of(definition), 0, top());
    push_string(definition.name->text);
    call(block, false, bases, definition.keywords, into);
}

void Emitter::generate_class(const ClassDef& definition) {
    define(definition.name, definition.decorator_list, [&](Register into) {
        definition.type_params.empty() ? make_class(definition, definition.bases, into)
                                       : call_generic(definition, into);
    });
}

}  // namespace fathom::compiler
