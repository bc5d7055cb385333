// Statements in general, conditionals, loops and imports.
#include <algorithm>

#include "compiler/emitter/emitter.h"

namespace fathom::compiler {
namespace {

// Whether the iterable may be a new generator. Leaving any other loop early costs no instruction.
bool may_make_generator(const Expression& iterable) {
    constexpr std::string_view kUsualCallees[] = {"enumerate", "range", "reversed", "sorted", "zip"};
    const auto* call = iterable.if_is<Call>();
    if (call == nullptr) return iterable.is(Tag::GeneratorExp);
    const auto* name = call->func->if_is<Name>();
    return name == nullptr || std::ranges::count(kUsualCallees, name->id->text) == 0;
}

}  // namespace

void Emitter::generate(Statements statements) {
    for (const Statement* statement : statements) {
        arena_.budget().guard_stack();
        arena_.budget().poll();
        const Register mark = top();
        locate(statement->range);
        generate(*statement);
        code_.set_top(mark);
    }
}

void Emitter::generate(const Statement& statement) {
    switch (statement.node_tag) {
        case Tag::FunctionDef:
        case Tag::AsyncFunctionDef: return generate_function(statement.as<FunctionDef>());
        case Tag::ClassDef: return generate_class(statement.as<ClassDef>());
        case Tag::TypeAlias: return generate_type_alias(statement.as<TypeAlias>());
        case Tag::Return: return generate_return(statement.as<Return>());
        case Tag::Assign: return generate_assignment(statement.as<Assign>().targets, *statement.as<Assign>().value);
        case Tag::AugAssign: return generate_augmented(statement.as<AugAssign>());
        case Tag::AnnAssign: return generate_annotated(statement.as<AnnAssign>());
        case Tag::For:
        case Tag::AsyncFor: return generate_for(statement.as<For>());
        case Tag::While: return generate_while(statement.as<While>());
        case Tag::If: return generate_if(statement.as<If>());
        case Tag::With:
        case Tag::AsyncWith: return generate_with(statement.as<With>(), 0);
        case Tag::Match: return generate_match(statement.as<Match>());
        case Tag::Try:
        case Tag::TryStar: return generate_try(statement.as<Try>());
        case Tag::Raise: return generate_raise(statement.as<Raise>());
        case Tag::Assert: return generate_assert(statement.as<Assert>());
        case Tag::Import: return generate_import(statement.as<Import>());
        case Tag::ImportFrom: return generate_import_from(statement.as<ImportFrom>());
        case Tag::Break:
        case Tag::Continue: return generate_loop_exit(statement);
        case Tag::Delete:
            for (const Expression* target : statement.as<Delete>().targets) generate_deletion(*target);
            return;
        case Tag::ExpressionStatement: {
            const Expression& value = *statement.as<ExpressionStatement>().value;
            if (unit_scope_.node->is(Tag::InteractiveRoot)) return code_.emit(Op::PrintExpression, evaluate(value));
            if (value.is(Tag::Literal)) return code_.visit_line();
            evaluate(value);
            return;
        }
        case Tag::Pass: return code_.visit_line();
        default: return;  // the declarations
    }
}

void Emitter::generate_if(const If& statement) {
    const Label otherwise = code_.new_label();
    branch(*statement.test, false, otherwise);
    generate(statement.body);
    if (statement.orelse.empty()) return code_.bind(otherwise);
    const Label done = code_.new_label();
    code_.jump(done);
    code_.bind(otherwise);
    generate(statement.orelse);
    code_.bind(done);
}

void Emitter::generate_while(const While& statement) {
    const Block loop{.kind = Block::Kind::Loop, .on_break = code_.new_label(), .on_continue = code_.new_label()};
    const Label otherwise = code_.new_label();
    const Label head = code_.begin_loop();
    within(loop, code_.protection, [&] {
        branch(*statement.test, false, otherwise);
        put_milestone();
        generate(statement.body);
    });
    code_.bind(loop.on_continue);
    locate(statement.range);
    code_.branch(Op::Loop, 0, 0, head);
    code_.bind(otherwise);
    generate(statement.orelse);
    code_.bind(loop.on_break);
}

// Pushes the state of a loop: an asynchronous iterator, or the two registers of ForNext.
Register Emitter::start_loop(const Expression& iterable, bool is_async) {
    const Register state = top();
    const Located located(*this, iterable.range);
    const uint8_t flags = !is_async && may_make_generator(iterable) ? kLoopOwnsIterator : 0;
    code_.emit(is_async ? Op::GetAsyncIterator : Op::GetIterator, state, evaluate(iterable), 0, flags);
    code_.set_top(state + (is_async ? 1 : 2));
    return state;
}

// Falls through when the items run out, with the state popped. With no target, the item is on top for the body.
void Emitter::run_loop(Register state, bool is_async, const Expression* target, FunctionRef<void(Label next)> body) {
    const Register mark = top();
    const Register item = target != nullptr ? local_of(*target).value_or(mark) : mark;
    const Label next = code_.new_label();
    const SourceRange place = code_.range;
    const Label head = is_async ? code_.begin_loop() : code_.begin_loop_at(next);
    const Protection exhausted = new_protection();
    if (is_async) {
        const Protection outer = std::exchange(code_.protection, exhausted);
        produce(mark, Op::Delegate, item, push_result(Op::GetAsyncNext, state));
        code_.protection = outer;
    } else {
        code_.assume_bound(item);
        code_.set_top(std::max(mark, item + 1));
    }
    if (target != nullptr) {
        assign(*target, item);
        code_.set_top(mark);
    }
    put_milestone();
    body(next);
    code_.set_top(mark);
    code_.bind(next);
    code_.range = place;
    if (is_async) {
        code_.branch(Op::Loop, 0, 0, head);
        land(exhausted);
        code_.emit(Op::EndAsyncFor, exhausted.exception);
    } else {
        code_.branch(Op::ForNext, item, state, head);
    }
    code_.set_top(state);
}

void Emitter::generate_for(const For& statement) {
    const bool is_async = statement.is(Tag::AsyncFor);
    if (is_async && !can_await()) fail({"'async for' outside async function"});
    const Label done = code_.new_label();
    const Node* owner = !is_async && may_make_generator(*statement.iter) ? &statement : nullptr;
    const Register state = start_loop(*statement.iter, is_async);
    if (!is_async) locate(statement.iter->range);
    run_loop(state, is_async, statement.target, [&](Label next) {
        const Block loop{
            .kind = Block::Kind::Loop, .node = owner, .saved = state, .on_break = done, .on_continue = next};
        within(loop, code_.protection, [&] { generate(statement.body); });
    });
    generate(statement.orelse);
    code_.bind(done);
}

void Emitter::generate_raise(const Raise& statement) {
    if (statement.exc == nullptr) return code_.emit(Op::RaiseCurrent);
    if (statement.cause == nullptr) return code_.emit(Op::Raise, evaluate(*statement.exc));
    const Register exception = hold(*statement.exc, statement.cause);
    code_.emit(Op::RaiseFrom, exception, evaluate(*statement.cause));
}

void Emitter::generate_assert(const Assert& statement) {
    warn_about_assertion(statement);
    if (compilation_.options.optimize > 0) return;
    const Label holds = code_.new_label();
    branch(*statement.test, true, holds);
    locate(statement.test->range);
    const bool has_message = statement.msg != nullptr;
    code_.emit(Op::RaiseAssertion, has_message ? evaluate(*statement.msg) : 0, 0, 0, has_message ? 1 : 0);
    code_.bind(holds);
}

}  // namespace fathom::compiler
