// Resuming a generator is a call of its code, and a yield is a return from that.
#include "interpreter/generator.h"
#include "jit/services.h"
#include "jit/translation/translator.h"

namespace fathom::jit {

bool makes_plain_generator(const Code& code) {
    return (code.flags & (kGenerator | kCoroutine | kAsyncGenerator)) == kGenerator && code.handler_count == 0;
}

void Translator::make_generator() {
    if (!makes_plain_generator(code())) return run_in_interpreter(services::run_handler<services::make_generator>);
    if (activation_->depth == 0) {
        Label is_special;
        branch({Condition::NotEqual, fetch(in_frame(0, FATHOM_OFFSET(Frame, continuation))), word(0)}, is_special);
        publish_frames();
        finish_with(make(Do::Return, {call_service(create_generator, {vm_node_, frame_}, {})}));
        bind_cold(is_special);
        return run_in_interpreter(services::run_handler<services::make_generator>);
    }
    publish_frames();
    const int depth = activation_->depth;
    Node* const generator = call_service(create_generator, {vm_node_, frame_at(depth)}, {});
    generator->kinds = kPlainGenerator;
    store(in_vm(&vm_.execution.frame), frame_at(depth - 1));
    return_to_caller(generator, true);
}

void Translator::next_from_generator(Node* source) {
    Label is_unusual;
    otherwise_ = &is_unusual;
    Node* const generator = require_kind(source, kPlainGenerator);
    otherwise_ = nullptr;
    publish_frames();
    Node* const entry = call_service(services::resume_generator, {vm_node_, generator}, {Memory::kEverything});
    branch({Condition::Equal, entry, word(0)}, is_unusual);
    Node* const item = enter_compiled({entry}, nullptr);
    Label has_left;
    branch({Condition::Equal, item, word(0)}, has_left);
    call_service(services::suspend_generator, {vm_node_, generator}, {});
    set(absolute(instruction_->a), item);
    go_on_published(target_of(instruction_), Ending::Resume);

    bind_cold(has_left);
    go_on_from(call_service(services::catch_up, {vm_node_, frame_at(activation_->depth)}, {Memory::kEverything}));
    bind_cold(is_unusual);
    run_in_interpreter(services::run_handler<services::next_from_generator>);
}

void Translator::yield() {
    Node* const item = boxed(read(instruction_->b));
    Node* const generator = fetch(in_frame(0, FATHOM_OFFSET(Frame, continuation)));
    if (const Input input = operand(1); input.is(kInt | kBool)) {
        Label is_not_summed;
        otherwise_ = &is_not_summed;
        const Address total{fetch({generator, FATHOM_OFFSET(Generator, total)})};
        require({Condition::NotEqual, total.base, word(0)}, Reason::Kind);
        store(total, checked(Do::Add, fetch(total), untag(require_int(input))));
        count_steps(1);
        finish(constant(Value::none()));
        otherwise_ = nullptr;
        bind(is_not_summed);
    }
    publish_frames();
    Label is_refused;
    branch({Condition::Equal, fetch({generator, FATHOM_OFFSET(Generator, taker)}), word(0)}, is_refused);
    // A taker runs no Python code, but it may add to a container.
    const Memory changed{Memory::kSizes | Memory::kItems | Memory::kKeys | Memory::kRawItems};
    branch({Condition::Equal, call_service(services::offer, {vm_node_, generator, item}, changed), word(0)},
           is_refused);
    set(absolute(instruction_->a), constant(Value::none()));
    go_on_published(following(instruction_), Ending::Resume);
    bind(is_refused);
    finish_with(make(Do::Return, {item}));
}

}  // namespace fathom::jit
