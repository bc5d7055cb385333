// Making, folding and sharing nodes; and checks.
#include "jit/translation/composer.h"

#include <algorithm>
#include <optional>

namespace fathom::jit {
namespace {

constexpr size_t kMostResults = 128;

std::optional<int64_t> calculate(Do op, int64_t left, int64_t right) {
    const auto first = static_cast<uint64_t>(left);
    const auto second = static_cast<uint64_t>(right);
    switch (op) {
        case Do::WrappingAdd: return static_cast<int64_t>(first + second);
        case Do::WrappingSubtract: return static_cast<int64_t>(first - second);
        case Do::WrappingMultiply: return static_cast<int64_t>(first * second);
        case Do::And: return left & right;
        case Do::Or: return left | right;
        case Do::Xor: return left ^ right;
        case Do::ShiftLeft: return static_cast<int64_t>(first << second % 64);
        case Do::ShiftRight: return left >> second % 64;
        case Do::ShiftRightZeros: return static_cast<int64_t>(first >> second % 64);
        default: return std::nullopt;
    }
}

std::optional<bool> decide(const Truth& truth) {
    if (truth.condition >= Condition::FloatEqual) return std::nullopt;
    const bool is_negated = static_cast<int>(truth.condition) % 2 != 0;
    const Condition condition = is_negated ? opposite(truth.condition) : truth.condition;
    if (truth.left == truth.right && condition == Condition::Equal) return !is_negated;
    if (!truth.left->is_constant() || !truth.right->is_constant()) return std::nullopt;
    const int64_t left = truth.left->immediate;
    const int64_t right = truth.right->immediate;
    switch (condition) {
        case Condition::Equal: return (left == right) != is_negated;
        case Condition::Less: return (left < right) != is_negated;
        case Condition::Greater: return (left > right) != is_negated;
        case Condition::Below: return (static_cast<uint64_t>(left) < static_cast<uint64_t>(right)) != is_negated;
        default: return ((left & right) == 0) != is_negated;
    }
}

// A test of a choice between two constants is a test of what chose.
Truth simplify(Truth truth) {
    const Node& choice = *truth.left;
    if (!choice.is(Do::Select)) return truth;
    const std::optional if_so = decide({truth.condition, choice.inputs[2], truth.right});
    const std::optional if_not = decide({truth.condition, choice.inputs[3], truth.right});
    if (!if_so || !if_not || *if_so == *if_not) return truth;
    const Truth chooser{choice.condition, choice.inputs[0], choice.inputs[1]};
    return *if_so ? chooser : !chooser;
}

}  // namespace

Composer::Composer(Vm& vm, Graph& graph, Unit& unit)
    : vm_(vm), graph_(graph), unit_(unit), block_(add_block(false)), vm_node_(make(Do::TheVm, {})) {
    frame_ = fetch(in_vm(&vm.execution.frame));
    registers_ = fetch({frame_, FATHOM_OFFSET(Frame, registers)});
}

Node* Composer::word(int64_t bits) {
    Node*& known = words_[bits];
    if (known == nullptr) known = make(Do::Constant, {}, bits);
    return known;
}

Node* Composer::constant(Value value) {
    Node*& known = values_[static_cast<int64_t>(value.word())];
    if (known != nullptr) return known;
    known = make(Do::Constant, {}, static_cast<int64_t>(value.word()));
    known->kinds = kind_of(value);
    if (value && value.is_object()) unit_.objects.push_back(value.as_object());
    return known;
}

Node* Composer::real(double number) {
    Node* node = make(Do::Constant, {}, std::bit_cast<int64_t>(number));
    node->form = Form::Float;
    node->kinds = kFloat;
    return node;
}

Value Composer::value_of(const Node* node) {
    const bool is_value = node->is_constant() && node->form == Form::Word && node->kinds != kAnyKind;
    return is_value ? Value::from_word(static_cast<uint64_t>(node->immediate)) : Value();
}

void Composer::refer_to(const Object* object) { constant(object); }

Address Composer::in_vm(const void* member) const {
    return {vm_node_, static_cast<const char*>(member) - reinterpret_cast<const char*>(&vm_)};
}

Node* Composer::append(Node* node) {
    if (!is_reachable()) return node;
    link(nullptr);
    node->block = block_;
    block_->nodes.push_back(node);
    return node;
}

Node* Composer::find_result(const Node& computation) const {
    for (size_t index = state_.results.size(); index-- > 0;) {
        const State::Result& result = state_.results[index];
        if (result.computation->op == computation.op && result.computation->computes_as(computation))
            return result.value;
    }
    return nullptr;
}

void Composer::remember(Node* computation, Node* value) {
    if (state_.results.size() >= kMostResults) state_.results.erase(state_.results.begin());
    state_.results.push_back({computation, value});
}

void Composer::forget_results(Memory changed, const Node* fresh) {
    // Across a call, what is cheap to compute again is not worth a register.
    const bool is_call = changed.areas == Memory::kEverything;
    std::erase_if(state_.results, [&](const State::Result& result) {
        const Node& computation = *result.computation;
        if (fresh != nullptr && (computation.is(Do::Load) || computation.is(Do::HasHeader))) {
            const Node* const base = computation.inputs[0];
            if (base != fresh && (base->id < fresh->id || base->is(Do::Allocate))) return false;
        }
        return computation.memory.overlaps(changed) || (is_call && computation.info().nature < Nature::Check);
    });
}

Node* Composer::share(Node* node) {
    if (Node* known = find_result(*node)) return known;
    remember(node, node);
    return append(node);
}

Node* Composer::fold(Do op, Inputs inputs) {
    Node* const left = inputs.begin()[0];
    if (op == Do::IntToFloat && left->is_constant()) return real(static_cast<double>(left->immediate));
    if (op == Do::Tag && left->is_constant()) return constant(Value::small_int(left->immediate));
    if (inputs.size() != 2 || !inputs.begin()[1]->is_constant() || left->form != Form::Word) return nullptr;
    const int64_t right = inputs.begin()[1]->immediate;
    if (const std::optional result = left->is_constant() ? calculate(op, left->immediate, right) : std::nullopt) {
        return word(*result);
    }
    if (right == 0 && op != Do::And && op != Do::WrappingMultiply && op != Do::MultiplyHigh) return left;
    if (op == Do::ShiftRight && right == 1 && left->is(Do::Tag)) return left->inputs[0];
    if (op == Do::WrappingAdd && left->is(op) && left->inputs[1]->is_constant(-right)) return left->inputs[0];
    return nullptr;
}

Node* Composer::pure(Do op, Inputs inputs) {
    Node* const folded = fold(op, inputs);
    return folded != nullptr ? folded : share(make(op, inputs));
}

Node* Composer::tag(Node* number, Kinds kinds) {
    Node* node = pure(Do::Tag, {number});
    node->kinds &= kInt;
    learn(node, kinds);
    return node;
}

Node* Composer::select(Truth truth, Node* if_so, Node* if_not) {
    truth = simplify(truth);
    if (const std::optional holds = decide(truth)) return *holds ? if_so : if_not;
    Node* node = make(Do::Select, {truth.left, truth.right, if_so, if_not});
    node->condition = truth.condition;
    node->kinds = kinds_of(if_so) | kinds_of(if_not);
    return share(node);
}

Node* Composer::make_access(Do op, Node* value, Address address) {
    // A program chooses the index, so only a small one becomes part of an instruction.
    constexpr uint64_t kLargestFolded = 4096;
    Node* index = address.index;
    if (index != nullptr && index->is_constant() && static_cast<uint64_t>(index->immediate) < kLargestFolded) {
        address.offset += std::exchange(index, nullptr)->immediate * size_of(address.storage);
    }
    Node* const inputs[] = {value, address.base, index};
    Node* node =
        make(op, std::span(inputs + (value != nullptr ? 0 : 1), inputs + (index != nullptr ? 3 : 2)), address.offset);
    node->storage = address.storage;
    if (value == nullptr && address.storage == Storage::Double) {
        node->form = Form::Float;
        node->kinds = kFloat;
    }
    return node;
}

Node* Composer::load(Address address, Memory memory, Node* after) {
    Node* node = make_access(Do::Load, nullptr, address);
    node->memory = memory;
    node->after = after;
    return share(node);
}

Node* Composer::load_value(Address address, Memory memory, Kinds kinds, Node* after) {
    Node* node = load(address, memory, after);
    if (node->is(Do::Load)) node->kinds &= kinds;
    return node;
}

Node* Composer::fetch(Address address) { return append(make_access(Do::Fetch, nullptr, address)); }

void Composer::store(Address address, Node* value, Memory memory) {
    append(make_access(Do::Store, value, address))->memory = memory;
    if (memory.areas == Memory::kConstant) return;
    forget_results(memory, address.base->is(Do::Allocate) ? address.base : nullptr);
    if (address.storage != Storage::Word) return;
    Node* reading = make_access(Do::Load, nullptr, address);
    reading->memory = memory;
    remember(reading, value);
}

void Composer::store_value(Address address, Node* value, Memory memory) {
    store(address, value, memory);
    if (!is_within(kinds_of(value), kNeverPointer) && !value_of(value).is_immediate_float()) {
        append(make_access(Do::Barrier, value, address));
    }
}

Node* Composer::make_test(Truth truth) {
    Node* node = make(Do::Test, {truth.left, truth.right});
    node->condition = truth.condition;
    return node;
}

void Composer::split(Node* check, Label& if_failed) {
    if (!is_reachable()) return;
    append(check);
    Block* const failed = add_block(block_->is_cold);
    failed->predecessors.push_back(block_);
    block_->successors[1] = failed;
    if_failed.push_back({failed, state_});
    Block* const passed = add_block(block_->is_cold);
    link(passed);
    block_ = passed;
}

Node* Composer::guard(Node* check, Reason reason) {
    const bool is_shared = check->info().nature == Nature::Check || check->is(Do::Box);
    if (Node* known = is_shared ? find_result(*check) : nullptr) return known;
    if (otherwise_ != nullptr && (reason == Reason::Kind || reason == Reason::Value)) {
        split(check, *otherwise_);
    } else {
        check->exit = exit_for(reason);
        append(check);
    }
    if (is_shared) remember(check, check);
    return check;
}

Node* Composer::require(Truth truth, Reason reason) {
    truth = simplify(truth);
    const std::optional holds = decide(truth);
    if (!holds) return guard(make_test(truth), reason);
    if (!*holds) fail(reason);
    return nullptr;
}

void Composer::require(Truth truth, const Exit& exit) { append(make_test(truth))->exit = exit; }

void Composer::fail(Reason reason) {
    otherwise_ != nullptr && (reason == Reason::Kind || reason == Reason::Value) ? jump(*otherwise_) : leave(reason);
}

void Composer::branch(Truth truth, Label& if_so) {
    truth = simplify(truth);
    if (const std::optional holds = decide(truth)) return *holds ? jump(if_so) : void();
    Node* const passes = make_test(!truth);
    Node* const takes = make_test(truth);
    if (find_result(*passes) != nullptr || !is_reachable()) return;
    if (find_result(*takes) != nullptr) return jump(if_so);
    split(passes, if_so);
    remember(passes, passes);
    // What is safe only on that side must not be moved above this.
    if_so.back().state.results.push_back({takes, passes});
}

void Composer::jump(Label& label) {
    if (is_reachable()) label.push_back({std::exchange(block_, nullptr), std::move(state_)});
    state_ = {};
    snapshot_ = nullptr;
}

void Composer::leave(Reason reason) {
    if (!is_reachable()) return;
    Node* node = make(Do::Leave, {});
    node->exit = exit_for(reason);
    if (block_->nodes.empty() && !block_->predecessors.empty()) block_->is_cold = true;
    finish_with(node);
}

void Composer::finish_with(Node* last) {
    append(last);
    block_ = nullptr;
}

Block* Composer::add_block(bool is_cold) {
    Block& block = graph_.all_blocks.emplace_back();
    block.is_cold = is_cold;
    return &block;
}

// A block gets its place in the order only once something is in it.
void Composer::link(Block* successor) {
    if (!std::exchange(block_->is_placed, true)) {
        block_->index = static_cast<uint32_t>(graph_.blocks.size());
        graph_.blocks.push_back(block_);
    }
    if (successor == nullptr) return;
    block_->successors[0] = successor;
    successor->predecessors.push_back(block_);
}

}  // namespace fathom::jit
