// Definitions of functions and classes, as the code around them sees them.
#include "compiler/emitter/emitter.h"
#include "syntax/unparser.h"

namespace fathom::compiler {

void Emitter::make_function(Register mark, const Node& node, uint8_t parts, Register into) {
    Scope& inner = compilation_.scopes.of(node);
    // A `finally` is generated many times, but what it defines is compiled once.
    if (inner.child_index < 0) {
        inner.child_index = static_cast<int32_t>(children_.size());
        children_.push_back(Emitter(compilation_, inner, this).generate());
    }
    for (const Symbol* variable : inner.free_variables) push_cell(*variable);
    produce(mark, Op::MakeFunction, into, inner.child_index, mark, parts);
}

Register Emitter::push_annotation(const Expression& annotation) {
    if (compilation_.futures.postpones_annotations()) return push_string(unparse(arena_, annotation));
    const auto* starred = annotation.if_is<Starred>();
    if (starred == nullptr) return push(annotation);
    const Register value = push(*starred->value);
    code_.emit(Op::Unpack, value, value, 1);
    return value;
}

uint8_t Emitter::push_function_parts(const Parameters& parameters, const Expression* returns, bool is_annotated) {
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

    Collection annotations{top()};
    const auto annotate = [&](std::string_view name, const Expression* annotation) {
        if (annotation == nullptr || !is_annotated) return;
        push_string(name);
        gather_top(annotations);
        push_annotation(*annotation);
        gather_top(annotations);
        parts |= kHasAnnotations;
    };
    using Group = std::span<Parameter* const>;
    for (const Group group : {Group(parameters.args), Group(parameters.posonlyargs), Group(&parameters.vararg, 1),
                              Group(parameters.kwonlyargs), Group(&parameters.kwarg, 1)}) {
        for (const Parameter* parameter : group) {
            if (parameter == nullptr) continue;
            check_assignable(parameter->arg);
            annotate(mangled(parameter->arg)->text, parameter->annotation);
        }
    }
    annotate("return", returns);
    if ((parts & kHasAnnotations) != 0) finish(annotations, Tag::TupleDisplay, annotations.base);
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
        const Register mark = top();
        make_function(mark, definition, push_function_parts(*definition.args, definition.returns, true), into);
    });
}

void Emitter::generate_class(const ClassDef& definition) {
    define(definition.name, definition.decorator_list, [&](Register into) {
        const Register block = push_result(Op::LoadBuildClass);
        make_function(top(), definition, 0, top());
        push_string(definition.name->text);
        call(block, false, definition.bases, definition.keywords, into);
    });
}

}  // namespace fathom::compiler
