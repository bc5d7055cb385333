#include "jit/graph/graph.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace fathom::jit {
namespace {

std::string name_of(const Node& node) {
    if (node.is_constant()) return "#" + std::to_string(node.immediate);
    constexpr const char* kPrefixes[] = {"", ":r", ":f", ":s"};
    const auto where = static_cast<size_t>(node.location.where);
    return "v" + std::to_string(node.id) + kPrefixes[where] + (where != 0 ? std::to_string(node.location.index) : "");
}

std::string describe(const Node& node) {
    constexpr const char* kConditions[] = {
        "==", "!=", "<", ">=", ">", "<=", "u<", "u>=", "!&", "&", "f==", "f!=", "f<", "!f<", "f<=", "!f<="};
    std::string line = "    " + (node.form != Form::None ? name_of(node) + " = " : "") + node.info().name;
    if (node.is(Do::Test) || node.is(Do::Select))
        line.append(" ").append(kConditions[static_cast<size_t>(node.condition)]);
    for (const Node* input : node.inputs) line.append(" ").append(name_of(*input));
    if (node.immediate != 0) line.append(" [").append(std::to_string(node.immediate)).append("]");
    if (node.exit.exists) line.append("  exit: ").append(name_of(node.exit.reason));
    if (const Snapshot* snapshot = node.exit.snapshot) {
        line.append(" at ").append(std::to_string(snapshot->instruction - snapshot->activation->profile->code->entry));
    }
    return line + "\n";
}

}  // namespace

bool Node::computes_as(const Node& other) const {
    // Each NaN that is computed or loaded is an object of its own, so those that may give one have no twins.
    if (form == Form::Float && !is(Do::IntToFloat) && !is(Do::Unbox)) return false;
    return op == other.op && immediate == other.immediate && condition == other.condition && storage == other.storage &&
           form == other.form && std::ranges::equal(inputs, other.inputs);
}

Node* Graph::make(Do op, std::span<Node* const> inputs, int64_t immediate) {
    Node* node = arena.make<Node>();
    node->op = op;
    node->form = node->info().form;
    if (node->form == Form::Float) node->kinds = kFloat;
    node->id = node_count++;
    node->immediate = immediate;
    node->inputs = allocate<Node*>(inputs.size());
    std::ranges::copy(inputs, node->inputs.begin());
    return node;
}

void for_each_exit_value(const Node& node, FunctionRef<void(Node&)> visit) {
    if (node.exit.snapshot == nullptr) return;
    for (Node* value : node.exit.snapshot->values) {
        if (value->form != Form::Virtual) visit(*value);
        for (Node* part : value->form == Form::Virtual ? value->inputs : std::span<Node*>()) visit(*part);
    }
}

std::vector<const Block*> order_for_layout(const Graph& graph) {
    // A block that leaves a loop waits for that loop's last block.
    std::vector<uint32_t> places(graph.blocks.size());
    std::iota(places.begin(), places.end(), 0);
    for (const Loop& loop : graph.loops) {
        const Block& header = *loop.preheader->successors[0];
        const uint32_t last = std::ranges::max(header.predecessors, {}, &Block::index)->index;
        for (uint32_t index = header.index + 1; index < last; ++index) {
            if (!graph.blocks[index]->is_in(loop)) places[index] = std::max(places[index], last + 1);
        }
    }
    std::vector<const Block*> order(graph.blocks.begin(), graph.blocks.end());
    std::ranges::sort(
        order, {}, [&](const Block* block) { return std::tuple(block->is_cold, places[block->index], block->index); });
    return order;
}

std::string describe(const Graph& graph) {
    std::string text;
    for (const Block* block : graph.blocks) {
        text.append("  block ").append(std::to_string(block->index)).append(block->is_cold ? ", cold" : "");
        if (block->loop != nullptr) text.append(", depth ").append(std::to_string(block->loop->depth));
        for (const Block* next : block->successors) {
            if (next != nullptr) text.append(" -> ").append(std::to_string(next->index));
        }
        text += "\n";
        for (const Node* phi : block->phis) text += describe(*phi);
        for (const Node* node : block->nodes) text += describe(*node);
    }
    return text;
}

}  // namespace fathom::jit
