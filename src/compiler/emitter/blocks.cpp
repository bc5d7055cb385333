// `try` and `with`, and the statements that jump out of them.
//
// Entering a block emits nothing: it only changes where exceptions go. Each way out runs its own copy of the
// block's exit code.
#include "base/temporary_value.h"
#include "compiler/emitter/emitter.h"

namespace fathom::compiler {

void Emitter::within(Block block, const Protection& protection, FunctionRef<void()> body) {
    // In CPython, a generator's whole body is one of them.
    const size_t most_blocks = unit_scope_.is_generator || unit_scope_.is_coroutine ? 20 : 21;
    arena_.budget().guard_stack();
    block.outer = block_;
    block.outer_protection = code_.protection;
    block.depth = block_ != nullptr ? block_->depth + 1 : 1;
    if (block.depth > most_blocks) return fail({"too many statically nested blocks"});
    block_ = &block;
    code_.protection = protection;
    body();
    block_ = block.outer;
    code_.protection = block.outer_protection;
}

void Emitter::leave(const Block& block) {
    constexpr size_t kMostFinallyCopies = 1024;
    const Register mark = top();
    switch (block.kind) {
        case Block::Kind::Loop:
            if (block.node != nullptr) code_.emit(Op::EndLoop, block.saved);
            break;
        case Block::Kind::Guarded: break;
        case Block::Kind::Finally:
            // Each way out gets a copy of the body, so nesting would make the code grow exponentially.
            if (++compilation_.finally_copies[block.node] > kMostFinallyCopies) {
                fail({"too many ways out of nested 'finally' blocks"});
            }
            if (!compilation_.has_failed) generate(block.node->as<Try>().finalbody);
            break;
        case Block::Kind::Handling: code_.emit(Op::LeaveHandler, block.saved); break;
        case Block::Kind::GroupHandling:
            fail({"'break', 'continue' and 'return' cannot appear in an except* block"});
            break;
        case Block::Kind::Binding:
            if (const Identifier name = block.node->as<ExceptHandler>().name) implicitly([&] { unbind(name); });
            break;
        case Block::Kind::Context: exit_context(block, push_none()); break;
    }
    code_.set_top(mark);
}

void Emitter::leave_blocks(bool stops_at_loop, FunctionRef<void(const Block*)> jump) {
    Block* const innermost = block_;
    const Protection protection = code_.protection;
    const SourceRange place = code_.range;
    while (block_ != nullptr && !(stops_at_loop && block_->kind == Block::Kind::Loop)) {
        const Block& block = *std::exchange(block_, block_->outer);
        code_.protection = block.outer_protection;
        leave(block);
        code_.range = place;
    }
    jump(block_);
    block_ = innermost;
    code_.protection = protection;
}

void Emitter::generate_loop_exit(const Statement& statement) {
    const bool is_break = statement.is(Tag::Break);
    code_.visit_line();
    leave_blocks(true, [&](const Block* loop) {
        if (loop == nullptr) return fail({is_break ? "'break' outside loop" : "'continue' not properly in loop"});
        if (is_break) leave(*loop);
        code_.jump(is_break ? loop->on_break : loop->on_continue);
    });
}

void Emitter::generate_return(const Return& statement) {
    if (scope_->has_namespace()) fail({"'return' outside function"});
    if (statement.value != nullptr && scope_->is_coroutine && scope_->is_generator) {
        fail({"'return' with value in async generator"});
    }
    return_value(statement.value);
}

void Emitter::return_value(const Expression* value) {
    bool runs_exit_code = false;
    for (const Block* block = block_; block != nullptr; block = block->outer)
        runs_exit_code |= block->kind > Block::Kind::Guarded;
    const auto leave_by = [&](Op op, int32_t a, int32_t b) {
        code_.visit_line();
        leave_blocks(false, [&](const Block*) {
            runs_exit_code ? implicitly([&] { code_.emit(op, a, b); }) : code_.emit(op, a, b);
        });
    };
    if (value == nullptr || value->is(Tag::Literal)) {
        const int32_t constant = value != nullptr ? constants_.add(*datum_of(*value)) : constants_.add_none();
        return leave_by(Op::ReturnConstant, 0, constant);
    }
    if (const auto* choice = value->if_is<IfExp>(); choice != nullptr && !runs_exit_code) {
        return choose(*choice, [&](const Expression& outcome) { return_value(&outcome); });
    }
    const Register result = runs_exit_code ? push(*value) : evaluate(*value);
    leave_by(Op::Return, result, 0);
}

// Starts the code that an exception arrives at.
void Emitter::land(const Protection& protection) {
    code_.bind(protection.target);
    code_.set_top(protection.exception + 1);
}

// Runs `body` while the caught exception is being handled. If it falls through, the exception travels on.
void Emitter::handle(const Protection& caught, Block::Kind kind, FunctionRef<void()> body) {
    land(caught);
    const Register saved = push_result(Op::EnterHandler, caught.exception);
    const Protection cleanup = new_protection();
    within({.kind = kind, .saved = saved}, cleanup, body);
    code_.set_top(saved + 1);
    code_.emit(Op::LeaveAndReraise, saved, caught.exception);
    land(cleanup);
    code_.emit(Op::LeaveAndReraise, saved, cleanup.exception);
    code_.set_top(caught.exception);
}

// The exception has been dealt with: leaves the innermost block, which is the one that handles it.
void Emitter::finish_handling(Label done) {
    const Protection cleanup = std::exchange(code_.protection, block_->outer_protection);
    code_.emit(Op::LeaveHandler, block_->saved);
    code_.jump(done);
    code_.protection = cleanup;
}

void Emitter::generate_try(const Try& statement) {
    const TemporaryValue within_try(arena_.budget(), is_within_try_, true);
    code_.visit_line();
    if (statement.finalbody.empty()) return generate_handlers(statement);
    const Block block{Block::Kind::Finally, &statement};
    const Protection caught = new_protection();
    const Label done = code_.new_label();
    within(block, caught,
           [&] { statement.handlers.empty() ? generate(statement.body) : generate_handlers(statement); });
    if (code_.is_reachable()) leave(block);
    code_.jump(done);
    handle(caught, Block::Kind::Handling, [&] { leave(block); });
    code_.bind(done);
}

void Emitter::generate_handlers(const Try& statement) {
    const Protection caught = new_protection();
    const Label done = code_.new_label();
    within({Block::Kind::Guarded}, caught, [&] { generate(statement.body); });
    generate(statement.orelse);
    code_.jump(done);
    locate(statement.handlers[0]->range);
    if (statement.is(Tag::TryStar)) {
        handle(caught, Block::Kind::GroupHandling, [&] { generate_group_handlers(statement, caught.exception, done); });
    } else {
        handle(caught, Block::Kind::Handling, [&] {
            for (const ExceptHandler* clause : statement.handlers) {
                locate(clause->range);
                if (clause->type == nullptr && clause != statement.handlers.back())
                    fail({"default 'except:' must be last"});
                generate_handler(*clause, caught.exception, done);
            }
        });
    }
    code_.bind(done);
}

void Emitter::generate_clause_body(const ExceptHandler& clause) {
    put_milestone(true);
    generate(clause.body);
}

void Emitter::generate_handler(const ExceptHandler& clause, Register exception, Label done) {
    const Register mark = top();
    const Label next = code_.new_label();
    code_.visit_line();
    if (clause.type != nullptr) code_.branch(Op::JumpUnlessCaught, exception, evaluate(*clause.type), next);
    code_.set_top(mark);
    const Block binding{Block::Kind::Binding, &clause};
    const Protection failed = clause.name != nullptr ? new_protection() : code_.protection;
    if (clause.name != nullptr) store(clause.name, exception);
    within(binding, failed, [&] { generate_clause_body(clause); });
    leave(binding);
    finish_handling(done);
    if (clause.name != nullptr) {
        land(failed);
        leave(binding);
        code_.emit(Op::Reraise, failed.exception);
        code_.set_top(mark);
    }
    code_.bind(next);
}

// Each clause takes its share of the group. What the clauses raise, and what none took, is merged at the end.
void Emitter::generate_group_handlers(const Try& statement, Register exception, Label done) {
    const Register raised = push_result(Op::BuildList, top());
    const Register rest = push_copy(exception);
    const Register share = top();
    for (const ExceptHandler* clause : statement.handlers) {
        locate(clause->range);
        const Label next = code_.new_label();
        const Block binding{Block::Kind::Binding, clause};
        const Protection failed = new_protection();
        produce(share, Op::SplitGroup, share, rest, clause->type != nullptr ? evaluate(*clause->type) : push_none());
        code_.branch(Op::JumpNone, share, 0, next, true);
        if (clause->name != nullptr) store(clause->name, share);
        code_.set_top(share);
        within(binding, failed, [&] { generate_clause_body(*clause); });
        leave(binding);
        code_.jump(next);
        land(failed);
        leave(binding);
        implicitly([&] { code_.emit(Op::ListAppend, raised, failed.exception); });
        code_.set_top(share);
        code_.bind(next);
    }
    const Label unhandled = code_.new_label();
    implicitly([&] {
        code_.emit(Op::ListAppend, raised, rest);
        code_.emit(Op::MergeGroups, exception, exception, raised);
        code_.branch(Op::JumpNone, exception, 0, unhandled, false);
    });
    finish_handling(done);
    code_.bind(unhandled);
}

// Pushes what the exit method returns.
Register Emitter::exit_context(const Block& block, Register exception) {
    locate(block.manager->range);
    const Register result = push_result(Op::ExitContext, block.saved, exception);
    if (block.node->is(Tag::AsyncWith)) await(result, result, result, AwaitSite::AsyncExit);
    return result;
}

// Several items are several statements, one inside the other.
void Emitter::generate_with(const With& statement, size_t index) {
    if (index == statement.items.size()) return generate(statement.body);
    arena_.budget().guard_stack();
    const WithItem& item = *statement.items[index];
    const bool is_async = statement.is(Tag::AsyncWith);
    if (is_async && !can_await()) fail({"'async with' outside async function"});
    locate(item.context_expr->range);
    const Register exit = top();
    const Register entered = exit + 1;
    code_.emit(Op::EnterContext, exit, evaluate(*item.context_expr), 0, is_async ? 1 : 0);
    code_.set_top(entered + 1);
    code_.emit(Op::Call, entered, entered);
    if (is_async) await(entered, entered, entered, AwaitSite::AsyncEnter);

    const Block block{.kind = Block::Kind::Context, .node = &statement, .saved = exit, .manager = item.context_expr};
    const Protection caught{code_.new_label(), entered};
    const Label done = code_.new_label();
    within(block, caught, [&] {
        if (item.optional_vars != nullptr) assign(*item.optional_vars, entered);
        code_.set_top(entered);
        generate_with(statement, index + 1);
    });
    locate(item.context_expr->range);
    leave(block);
    code_.jump(done);
    handle(caught, Block::Kind::Handling, [&] {
        const Label unhandled = code_.new_label();
        code_.branch(Op::JumpTruth, exit_context(block, caught.exception), 0, unhandled, false);
        finish_handling(done);
        code_.bind(unhandled);
    });
    code_.set_top(exit);
    code_.bind(done);
}

}  // namespace fathom::compiler
