// The interpreter's registers, frames and steps as the composer sees them, and how states meet.
#include <algorithm>

#include "jit/translation/composer.h"

namespace fathom::jit {

Register& Composer::register_at(int index) {
    if (std::ssize(state_.registers) <= index) state_.registers.resize(index + 1);
    return state_.registers[index];
}

Node* Composer::get(int index) {
    if (register_at(index).value == nullptr) register_at(index).value = fetch(home_of(index));
    return register_at(index).value;
}

void Composer::set(int index, Node* value) {
    if (Node* made = value->form == Form::Virtual ? find_result(*make(Do::Box, {value})) : nullptr) value = made;
    if (register_at(index).value == value) return;
    register_at(index) = {value, false};
    snapshot_ = nullptr;
}

void Composer::forget_register(int index) {
    register_at(index) = {};
    snapshot_ = nullptr;
}

void Composer::forget_registers_from(int index) {
    if (std::ssize(state_.registers) <= index) return;
    state_.registers.resize(index);
    snapshot_ = nullptr;
}

void Composer::send_home(int index) {
    if (register_at(index).is_home) return;
    store(home_of(index), boxed(register_at(index).value));
    register_at(index).is_home = true;
    snapshot_ = nullptr;
}

void Composer::send_all_home() {
    for (int index = 0; index < std::ssize(state_.registers); ++index) send_home(index);
}

void Composer::move_to(Instruction* instruction) {
    instruction_ = instruction;
    snapshot_ = nullptr;
    forget_registers_from(activation_->first_register + static_cast<int>(activation_->profile->code->local_count) +
                          instruction->live);
}

void Composer::count_steps(int count) {
    state_.pending_steps += count;
    state_.unchecked_steps += count;
    snapshot_ = nullptr;
}

void Composer::settle_steps() {
    if (state_.pending_steps != 0) append(make(Do::CountSteps, {}, std::exchange(state_.pending_steps, 0)));
    snapshot_ = nullptr;
}

void Composer::poll(Ending ending) {
    Node* node = make(Do::Poll, {}, std::exchange(state_.pending_steps, 0));
    state_.unchecked_steps = 0;
    snapshot_ = nullptr;
    append(node)->exit = exit_for(Reason::Poll, ending);
}

Snapshot* Composer::take_snapshot(Ending ending, bool are_frames_pushed) {
    const auto away = static_cast<size_t>(std::ranges::count(state_.registers, false, &Register::is_home));
    const size_t frame_count = are_frames_pushed ? 0 : activation_->depth;
    auto* snapshot = graph_.arena.make<Snapshot>(activation_, instruction_, graph_.allocate<uint16_t>(away),
                                                 graph_.allocate<Node*>(away + 2 * frame_count), state_.pending_steps,
                                                 are_frames_pushed, ending);
    size_t count = 0;
    for (size_t index = 0; index < state_.registers.size(); ++index) {
        if (state_.registers[index].is_home) continue;
        snapshot->targets[count] = static_cast<uint16_t>(index);
        snapshot->values[count++] = state_.registers[index].value;
    }
    for (const Activation* each = activation_; count != snapshot->values.size(); each = each->caller) {
        snapshot->values[count++] = each->closure;
        snapshot->values[count++] = each->continuation;
    }
    return snapshot;
}

Exit Composer::exit_for(Reason reason, Ending ending, bool are_frames_pushed) {
    const bool is_usual = ending == Ending::Resume && !are_frames_pushed;
    if (is_usual && snapshot_ == nullptr) snapshot_ = take_snapshot(ending, false);
    Profile& profile = *activation_->profile;
    return {is_usual ? snapshot_ : take_snapshot(ending, are_frames_pushed), &profile, &profile.site_of(*instruction_),
            reason, true};
}

void Composer::publish_frames() {
    send_all_home();
    settle_steps();
    Instruction* instruction = instruction_;
    for (const Activation* each = activation_; each != nullptr; instruction = each->call, each = each->caller) {
        store(in_frame(each->depth, FATHOM_OFFSET(Frame, instruction)), address_of(instruction));
        if (each->depth == 0) break;
        store(in_frame(each->depth, FATHOM_OFFSET(Frame, code)), constant(each->profile->code));
        store(in_frame(each->depth, FATHOM_OFFSET(Frame, closure)), each->closure);
        store(in_frame(each->depth, FATHOM_OFFSET(Frame, registers)),
              offset_by(registers_, home_of(each->first_register).offset));
        store(in_frame(each->depth, FATHOM_OFFSET(Frame, continuation)), each->continuation);
    }
    if (activation_->depth != 0)
        store(in_vm(&vm_.execution.frame), offset_by(frame_, in_frame(activation_->depth, 0).offset));
}

void Composer::retract_frames(Exit exit) {
    // A frame that a program has got hold of cannot stay inlined.
    for (const Activation* each = activation_; each->depth != 0; each = each->caller) {
        require(
            {Condition::Equal, fetch(in_frame(each->depth, FATHOM_OFFSET(Frame, continuation))), each->continuation},
            exit);
    }
    append(make(Do::CheckTrust, {}))->exit = exit;
    exit.reason = Reason::Poll;
    append(make(Do::Poll, {}))->exit = exit;
    state_.unchecked_steps = 0;
    if (activation_->depth != 0) store(in_vm(&vm_.execution.frame), frame_);
}

Node* Composer::add_phi(Block& block, Form form, Kinds kinds, std::span<Node* const> inputs) {
    Node* phi = make(Do::Phi, inputs);
    phi->form = form;
    phi->kinds = kinds;
    phi->block = &block;
    block.phis.push_back(phi);
    return phi;
}

// Nothing that is composed here may branch or fail for good, so each edge stays one block.
void Composer::for_each_edge(Label& label, FunctionRef<void()> compose) {
    vm_.guard_stack();
    for (Edge& edge : label) {
        block_ = edge.block;
        snapshot_ = nullptr;
        std::swap(state_, edge.state);
        compose();
        std::swap(state_, edge.state);
    }
}

// Making one real changes every register that holds it, which may make others differ.
void Composer::agree_on_virtual_values(Label& label) {
    for (bool has_changed = true; std::exchange(has_changed, false);) {
        for (size_t index = 0; index < label[0].state.registers.size(); ++index) {
            const auto value_in = [index](const Edge& edge) { return edge.state.registers[index].value; };
            const auto is_virtual = [](const Node* value) { return value != nullptr && value->form == Form::Virtual; };
            if (std::ranges::none_of(label, is_virtual, value_in)) continue;
            if (std::ranges::count(label, value_in(label[0]), value_in) == std::ssize(label)) continue;
            for_each_edge(label, [&] {
                if (Node* value = state_.registers[index].value; is_virtual(value)) boxed(value);
            });
            has_changed = true;
        }
    }
}

Register Composer::merge_register(Label& label, int index, bool is_live, Block& merged) {
    const auto register_in = [index](const Edge& edge) { return edge.state.registers[index]; };
    const Register first = register_in(label[0]);
    const auto all = [&](auto&& test) { return std::ranges::all_of(label, test, register_in); };
    const bool is_home = all([](Register each) { return each.is_home; });
    if (all([&](Register each) { return each.value == first.value; })) return {first.value, is_home};
    const bool are_all_read = all([](Register each) { return each.value != nullptr; });
    if (!is_live || (is_home && !are_all_read)) {
        for_each_edge(label, [&] { send_home(index); });
        return {};
    }
    const auto is_float = [](Register each) {
        return each.value->form == Form::Float || value_of(each.value).is_immediate_float();
    };
    const bool are_floats =
        are_all_read && all(is_float) && !all([](Register each) { return each.value->form == Form::Word; });
    std::vector<Node*> inputs;
    Kinds kinds = 0;
    for_each_edge(label, [&] {
        inputs.push_back(are_floats ? float_for_phi(get(index), Reason::LoopKinds) : boxed(get(index)));
        kinds |= kinds_of(inputs.back());
    });
    return {add_phi(merged, are_floats ? Form::Float : Form::Word, kinds, inputs), is_home};
}

void Composer::bind(Label& label, const RegisterSet* live) {
    snapshot_ = nullptr;
    if (label.size() <= 1) {
        block_ = label.empty() ? nullptr : label[0].block;
        state_ = label.empty() ? State() : std::move(label[0].state);
        return label.clear();
    }
    size_t count = 0;
    int steps = label[0].state.pending_steps;
    for (const Edge& edge : label) {
        count = std::max(count, edge.state.registers.size());
        steps = std::min(steps, edge.state.pending_steps);
    }
    for (Edge& edge : label) edge.state.registers.resize(count);
    agree_on_virtual_values(label);

    Block& merged = *add_block(std::ranges::all_of(label, [](const Edge& edge) { return edge.block->is_cold; }));
    State common{{}, label[0].state.facts, label[0].state.results, steps, 0};
    for (int index = 0; index < static_cast<int>(count); ++index) {
        // The dead variables of an inlined call mostly end with it, and so are better kept out of memory.
        const bool is_live = live == nullptr || activation_->depth != 0 ||
                             index >= static_cast<int>(activation_->profile->code->local_count) || (*live)[index];
        common.registers.push_back(merge_register(label, index, is_live, merged));
    }
    for_each_edge(label, [&] {
        if (state_.pending_steps != steps) append(make(Do::CountSteps, {}, state_.pending_steps - steps));
        common.unchecked_steps = std::max(common.unchecked_steps, state_.unchecked_steps);
        for (State::Fact& fact : common.facts) fact.kinds |= kinds_of(fact.node);
        auto next = state_.results.begin();
        std::erase_if(common.results, [&](const State::Result& result) {
            // Both are in the order of their making.
            const auto found = std::find(next, state_.results.end(), result);
            if (found != state_.results.end()) next = found;
            return found == state_.results.end();
        });
        link(&merged);
    });
    std::erase_if(common.facts, [](const State::Fact& fact) { return is_within(fact.node->kinds, fact.kinds); });
    label.clear();
    block_ = &merged;
    state_ = std::move(common);
    snapshot_ = nullptr;
}

void Composer::jump_with(Node* word, Label& label) {
    if (!is_reachable()) return;
    jump(label);
    label.back().brought = word;
}

Node* Composer::bind_with(Label& label) {
    std::vector<Node*> inputs;
    for (const Edge& edge : label) inputs.push_back(edge.brought);
    bind(label);
    return inputs.size() > 1 ? add_phi(*block_, Form::Word, kAnyKind, inputs) : inputs.empty() ? word(0) : inputs[0];
}

void Composer::bind_cold(Label& label) {
    for (const Edge& edge : label) edge.block->is_cold |= edge.block->nodes.empty();
    bind(label);
    if (!is_reachable() || block_->is_cold) return;
    Block* const cold = add_block(true);
    link(cold);
    block_ = cold;
}

}  // namespace fathom::jit
