// Takes the instructions in the order of their ranks, and joins their states where they meet and where loops turn.
#include <algorithm>

#include "jit/tier.h"
#include "jit/translation/translator.h"

namespace fathom::jit {
namespace {

// What lies further on is left to another unit.
constexpr uint32_t kMostNodes = 6000;
constexpr int kMostStepsOfInstruction = 16;

}  // namespace

void translate(Vm& vm, Profile& profile, Instruction* start, Graph& graph, Unit& unit) {
    Translator(vm, graph, unit).run(profile, start);
}

void Translator::run(Profile& profile, Instruction* start) {
    refer_to(profile.code);
    exit_lot_ = vm_.jit_options.exit_seed + profile.site_of(*start).compilations;
    Node* const closure = fetch(in_frame(0, FATHOM_OFFSET(Frame, closure)));
    activation_ = graph_.arena.make<Activation>(nullptr, &profile, nullptr, 0, 0, closure, nullptr);
    move_to(start);
    append(make(Do::CheckStack, {}))->exit = exit_for(Reason::Stack);
    append(make(Do::CheckTrust, {}))->exit = exit_for(Reason::Doubt);
    poll();
    walk(*activation_, start);
}

void Translator::walk(const Activation& activation, Instruction* start, std::vector<bool> part) {
    vm_.guard_stack();
    Profile& profile = *activation.profile;
    const Flow& flow = profile.find_flow();
    Walk walk{walk_, &activation, flow, flow.rank_of(static_cast<uint32_t>(start - profile.code->entry)),
              std::move(part)};
    walk_ = &walk;
    activation_ = &activation;
    jump(walk.labels[walk.rank]);
    while (!walk.labels.empty() || !walk.second_turn.empty()) {
        if (!walk.second_turn.empty() && (walk.labels.empty() || !walk.peeled->holds(walk.labels.begin()->first))) {
            std::swap(walk.labels[walk.peeled->first], walk.second_turn);
        }
        auto label = walk.labels.extract(walk.labels.begin());
        walk.rank = label.key();
        while (!walk.loops.empty() && !walk.loops.back().extent->holds(walk.rank)) walk.loops.pop_back();
        const uint32_t offset = walk.flow.offset_at(walk.rank);
        instruction_ = profile.code->entry + offset;
        bind(label.mapped(), &walk.flow.live_at(offset));
        if (is_reachable()) prepare_instruction();
        if (is_reachable()) translate_instruction();
    }
    walk_ = walk.caller;
    activation_ = activation.caller;
}

void Translator::prepare_instruction() {
    move_to(instruction_);
    if (site().hits == 0) return leave(Reason::Unreached);
    if (!walk_->part.empty() && !walk_->part[instruction_ - code().entry]) return call_rest_of_function();
    const Flow::Loop* const loop = walk_->part.empty() ? walk_->flow.loop_starting_at(walk_->rank) : nullptr;
    const bool is_good_place_to_part = loop != nullptr && walk_->loops.empty() && activation_->depth == 0;
    if (graph_.node_count > (is_good_place_to_part ? kMostNodes / 2 : kMostNodes)) return transfer();
    if (state_.unchecked_steps > kFuelMargin - kMostStepsOfInstruction) poll();
    if (loop != nullptr && walk_->peeled != loop && should_peel(*loop)) {
        walk_->peeled = loop;
    } else if (loop != nullptr) {
        open_loop(*loop);
    }
    // A variable that the next turn will not read must be at home by then. Sending it now frees its register.
    for (int index = 0; !walk_->loops.empty() && index < static_cast<int>(code().local_count); ++index) {
        const Node* value = register_at(activation_->first_register + index).value;
        if (value != nullptr && value->form != Form::Virtual && walk_->loops.back().phis[index] == nullptr) {
            send_home(activation_->first_register + index);
        }
    }
    if (vm_.jit_options.exit_seed == 0) return;
    exit_lot_ = exit_lot_ * 1664525 + 1013904223;
    if (exit_lot_ >> 30 != 0) return;
    const Address counter{address_of(&tier_of(vm_).forced_exit_count)};
    Node* const count = offset_by(fetch(counter), 1);
    store(counter, count);
    require({Condition::SomeBits, pure(Do::Xor, {count, untag(untag(count))}), word(0x35)}, Reason::Test);
}

Kinds Translator::kinds_read_in(const Flow::Loop& extent, int index) const {
    Kinds kinds = 0;
    for (uint32_t rank = extent.first; rank <= extent.last; ++rank) {
        const uint32_t offset = walk_->flow.offset_at(rank);
        const std::array registers = observed_registers(code().entry[offset]);
        for (size_t place = 0; place < registers.size(); ++place) {
            if (registers[place] == index) kinds |= activation_->profile->sites[offset].kinds[place];
        }
    }
    return kinds;
}

Node* Translator::convert_for_phi(int index, Kinds kinds) {
    if (kinds == kFloat) return float_for_phi(get(index), Reason::LoopKinds);
    return kinds == kInt ? require_kind(get(index), kInt, Reason::LoopKinds) : boxed(get(index));
}

// For a total that starts as an int and goes on as a float, which can stay unboxed from the second turn on.
bool Translator::should_peel(const Flow::Loop& extent) {
    constexpr uint32_t kLongest = 64;
    const bool is_innermost = &extent == &walk_->flow.loops().back() || !extent.holds((&extent)[1].first);
    if (!is_innermost || extent.last - extent.first > kLongest || site().has_failed(Reason::LoopKinds) || !may_unbox())
        return false;
    for (int index = 0; index < static_cast<int>(code().local_count); ++index) {
        const Node* value = register_at(activation_->first_register + index).value;
        if (value == nullptr || !extent.written[index] || !is_within(kinds_of(value), kInt)) continue;
        if (const Kinds seen = kinds_read_in(extent, index); is_within(seen, kNumber) && (seen & kFloat) != 0)
            return true;
    }
    return false;
}

// Only what one turn leaves for the next to read gets a phi. All else is at home as each turn starts.
void Translator::open_loop(const Flow::Loop& extent) {
    const int first = activation_->first_register;
    const int count = static_cast<int>(code().local_count) + instruction_->live;
    const RegisterSet wanted = extent.read & walk_->flow.live_at(walk_->flow.offset_at(extent.first));
    const auto is_carried = [&](int index) {
        return index >= 0 && index < count && wanted[index] && extent.written[index];
    };
    for (int index = 0; index < first + count; ++index) {
        if (!is_carried(index - first)) send_home(index);
    }
    OpenLoop loop{&extent, add_block(false), std::vector<Node*>(code().register_count)};
    for (int index = 0; index < count; ++index) {
        if (wanted[index]) get(first + index);
        if (!is_carried(index)) continue;
        const Kinds seen = site().has_failed(Reason::LoopKinds) ? kAnyKind : kinds_read_in(extent, index);
        const bool has_turned_float =
            walk_->peeled == &extent && get(first + index)->form == Form::Float && is_within(seen, kNumber);
        Kinds kinds = (seen == kFloat || has_turned_float) && may_unbox() ? kFloat
                      : seen != 0 && is_within(seen, kInt)                ? kInt
                                                                          : kAnyKind;
        if ((kinds_of(get(first + index)) & kinds) == 0) kinds = kAnyKind;
        Node* const input = convert_for_phi(first + index, kinds);
        loop.phis[index] = add_phi(*loop.header, kinds == kFloat ? Form::Float : Form::Word, kinds, {&input, 1});
    }
    settle_steps();
    graph_.loops.push_back({block_, exit_for(Reason::Hoisting).snapshot});
    link(loop.header);
    block_ = loop.header;
    link(nullptr);
    for (int index = 0; index < count; ++index) {
        if (extent.written[index]) forget_register(first + index);
        if (loop.phis[index] != nullptr) set(first + index, loop.phis[index]);
    }
    // What the loop leaves alone is found again by optimize().
    forget_results({Memory::kEverything & ~Memory::kRest});
    forget_results({Memory::kRest});
    walk_->loops.push_back(std::move(loop));
}

void Translator::close_turn(OpenLoop& loop) {
    const int first = activation_->first_register;
    for (int index = 0; index < static_cast<int>(code().local_count) + instruction_->live; ++index) {
        if (loop.phis[index] == nullptr) send_home(first + index);
    }
    std::vector<Node*> inputs(loop.phis.size());
    for (size_t index = 0; index < inputs.size(); ++index) {
        if (const Node* phi = loop.phis[index])
            inputs[index] = convert_for_phi(first + static_cast<int>(index), phi->kinds);
    }
    if (state_.pending_steps != 0 || state_.unchecked_steps != 0) poll();
    if (!is_reachable()) return;
    for (size_t index = 0; index < inputs.size(); ++index) {
        if (Node* phi = loop.phis[index]) {
            const std::span<Node*> more = graph_.allocate<Node*>(phi->inputs.size() + 1);
            *std::ranges::copy(phi->inputs, more.begin()).out = inputs[index];
            phi->inputs = more;
        }
    }
    link(loop.header);
    block_ = nullptr;
}

// To the unit that starts at the present instruction, whether or not there is one yet.
void Translator::transfer() {
    if (!walk_->part.empty()) return call_rest_of_function();
    if (activation_->depth != 0) return leave(Reason::Transfer);
    publish_frames();
    finish_with(make(Do::Transfer, {}, std::bit_cast<int64_t>(tier_of(vm_).entry_of(site()))));
}

bool Translator::enters_loop_midway(uint32_t rank) const {
    return rank != walk_->rank + 1 && std::ranges::any_of(walk_->flow.loops(), [&](const Flow::Loop& loop) {
               return loop.holds(rank) && loop.first != rank && !loop.holds(walk_->rank);
           });
}

void Translator::go_to(Instruction* target) {
    if (!is_reachable()) return;
    Instruction* const present = instruction_;
    Label* const otherwise = std::exchange(otherwise_, nullptr);
    const uint32_t rank = walk_->flow.rank_of(static_cast<uint32_t>(target - code().entry));
    move_to(target);
    const auto loop = std::ranges::find(walk_->loops, rank, [](const OpenLoop& each) { return each.extent->first; });
    if (loop != walk_->loops.end()) {
        close_turn(*loop);
    } else if (walk_->peeled != nullptr && walk_->peeled->first == rank && walk_->peeled->holds(walk_->rank)) {
        jump(walk_->second_turn);
    } else if (rank <= walk_->rank || enters_loop_midway(rank)) {
        transfer();  // this unit started inside that loop
    } else {
        jump(walk_->labels[rank]);
    }
    instruction_ = present;
    otherwise_ = otherwise;
}

}  // namespace fathom::jit
