// Comprehensions, which are inlined, and generator expressions, which are functions.
#include "compiler/emitter/emitter.h"

namespace fathom::compiler {
namespace {

// `for name in [value]` is the idiom for an assignment.
const Expression* sole_element(const ForClause& clause) {
    if (clause.is_async != 0 || !is_list_or_tuple(*clause.iter)) return nullptr;
    const Expressions elements = clause.iter->as<ListDisplay>().elts;
    return elements.size() == 1 && !elements[0]->is(Tag::Starred) ? elements[0] : nullptr;
}

}  // namespace

void Emitter::compile_comprehension(const Expression& node, Register into) {
    Scope& inner = compilation_.scopes.of(node);
    if (inner.is_coroutine && !can_await()) fail({"asynchronous comprehension outside of an asynchronous function"});
    const auto for_each_variable = [&](FunctionRef<void(const Symbol&)> act) {
        for (const Symbol* symbol : inner.symbols) {
            if (symbol->definition == symbol) act(*symbol);
        }
    };
    const Op build_empty = node.is(Tag::ListComp)  ? Op::BuildList
                           : node.is(Tag::SetComp) ? Op::BuildSet
                                                   : Op::BuildDict;
    const Register result = push_result(build_empty, top());
    const ForClause& first = *parts_of_comprehension(node).clauses[0];
    const Register state = start_loop(*first.iter, first.is_async != 0);

    scope_ = &inner;
    const size_t record = code_.begin_comprehension();
    for_each_variable([&](const Symbol& variable) {
        if (!variable.is_captured) return;
        // An exception may have cut the last run short, and left its cell behind.
        code_.emit(Op::Clear, variable.slot);
        code_.emit(Op::MakeCell, variable.slot);
    });
    generate_clauses(node, 0, state, result);
    code_.end_comprehension(record);
    for_each_variable([&](const Symbol& variable) { code_.emit(Op::Clear, variable.slot); });
    scope_ = inner.parent;
    produce_copy(result, into, result);
}

void Emitter::compile_generator_expression(const Expression& node, Register into) {
    const Register block = top();
    const ForClause& first = *parts_of_comprehension(node).clauses[0];
    make_function(block, compilation_.scopes.of(node), 0, block);
    produce(block + 1, first.is_async != 0 ? Op::GetAsyncIterator : Op::MakeIterator, block + 1, evaluate(*first.iter));
    produce(block, Op::Call, into, block, 1);
}

void Emitter::generate_generator_body(const Expression& node) {
    constexpr Register kIterator = 0;
    const Register state = top();
    if (parts_of_comprehension(node).clauses[0]->is_async != 0) {
        push_copy(kIterator);
    } else {
        code_.emit(Op::GetIterator, state, kIterator, 0, kIsIteratorAlready);
        code_.set_top(state + 2);
    }
    generate_clauses(node, 0, state, state);
}

// The loop of the first clause has been started, in `state`.
void Emitter::generate_clauses(const Expression& node, size_t index, Register state, Register result) {
    arena_.budget().guard_stack();
    const std::span<ForClause*> clauses = parts_of_comprehension(node).clauses;
    if (index == clauses.size()) return generate_element(node, result);
    const ForClause& clause = *clauses[index];
    const auto body = [&](Label next) {
        for (const Expression* condition : clause.ifs) branch(*condition, false, next);
        generate_clauses(node, index + 1, state, result);
    };
    if (const Expression* value = index > 0 ? sole_element(clause) : nullptr) {
        const Label next = code_.new_label();
        generate_assignment({&clause.target, 1}, *value);
        body(next);
        return code_.bind(next);
    }
    const bool is_async = clause.is_async != 0;
    const Located located(*this, is_async ? node.range : clause.iter->range);
    run_loop(index == 0 ? state : start_loop(*clause.iter, is_async), is_async, clause.target, body);
}

void Emitter::generate_element(const Expression& node, Register result) {
    const Register mark = top();
    const ComprehensionParts parts = parts_of_comprehension(node);
    const Located located(*this,
                          parts.element->range.through((parts.value != nullptr ? parts.value : parts.element)->range));
    const auto* starred = parts.element->if_is<Starred>();
    const auto yield = [&](Register place, Register item) {
        produce(place, Op::Yield, place, item, 0, scope_->is_coroutine ? 1 : 0);
    };
    if (node.is(Tag::DictComp) && parts.value == nullptr) {
        code_.emit(Op::DictUpdate, result, evaluate(*parts.element));
    } else if (node.is(Tag::DictComp)) {
        const Register key = hold(*parts.element, parts.value);
        code_.emit(Op::DictInsert, result, key, evaluate(*parts.value));
    } else if (node.is(Tag::GeneratorExp) && starred != nullptr) {
        code_.emit(Op::GetIterator, mark, evaluate(*starred->value));
        code_.set_top(mark + 2);
        run_loop(mark, false, nullptr, [&](Label /*next*/) { yield(top() - 1, top() - 1); });
    } else if (node.is(Tag::GeneratorExp)) {
        yield(mark, evaluate(*parts.element));
    } else if (starred != nullptr) {
        code_.emit(node.is(Tag::ListComp) ? Op::ListExtend : Op::SetUpdate, result, evaluate(*starred->value));
    } else {
        code_.emit(node.is(Tag::ListComp) ? Op::ListAppend : Op::SetAdd, result, evaluate(*parts.element));
    }
    code_.set_top(mark);
}

}  // namespace fathom::compiler
