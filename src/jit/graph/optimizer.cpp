// The passes over a finished graph. Folding and the sharing of nodes happen earlier, as it is composed.
#include <algorithm>

#include "jit/graph/graph.h"

namespace fathom::jit {
namespace {

void resolve(Node*& node) {
    while (node != nullptr && node->replacement != nullptr) node = node->replacement;
}

void resolve_inputs(Node& node) {
    for (Node*& input : node.inputs) resolve(input);
    resolve(node.after);
}

void resolve_all(Graph& graph) {
    for (Block* block : graph.blocks) {
        for (Node* phi : block->phis) resolve_inputs(*phi);
        for (Node* node : block->nodes) {
            resolve_inputs(*node);
            if (node->exit.snapshot == nullptr) continue;
            for (Node*& value : node->exit.snapshot->values) {
                resolve(value);
                if (value->form == Form::Virtual) resolve_inputs(*value);
            }
        }
    }
}

// The one value that a phi has apart from itself, or null.
Node* sole_input(Node& phi) {
    resolve_inputs(phi);
    Node* found = nullptr;
    for (Node* input : phi.inputs) {
        if (input == &phi || input == found) continue;
        if (found != nullptr) return nullptr;
        found = input;
    }
    return found;
}

void remove_needless_phis(Graph& graph) {
    for (size_t removed = 1; std::exchange(removed, 0) != 0;) {
        for (Block* block : graph.blocks) {
            removed += std::erase_if(block->phis, [](Node* phi) {
                Node* const input = sole_input(*phi);
                // What is known of the phi may rest on a check in the loop, above which its uses must not be moved.
                if (input != nullptr && is_within(input->kinds, phi->kinds)) phi->replacement = input;
                return phi->replacement != nullptr;
            });
        }
    }
}

// A loop has only the blocks from which another turn can follow.
void find_blocks(Loop& loop) {
    Block& header = *loop.preheader->successors[0];
    loop.outer = loop.preheader->loop;
    loop.depth = loop.outer != nullptr ? loop.outer->depth + 1 : 1;
    std::vector<Block*> pending(header.predecessors.begin() + 1, header.predecessors.end());
    while (!pending.empty()) {
        Block& block = *pending.back();
        pending.pop_back();
        if (&block == loop.preheader || std::exchange(block.loop, &loop) == &loop) continue;
        pending.insert(pending.end(), block.predecessors.begin(), block.predecessors.end());
        for (const Node* node : block.nodes) {
            // Nothing that stays the same from turn to turn lies in an object of this turn.
            const Node* const base = node->is(Do::Store) ? node->inputs[1] : nullptr;
            if (base != nullptr && base->is(Do::Allocate) && base->block->index > loop.preheader->index) continue;
            if (node->info().nature == Nature::Fixed && node->memory.areas != 0) loop.writes.push_back(node->memory);
        }
    }
}

// Moves to a loop's preheader what gives the same result in every turn. A check is moved even if some turns would not
// reach it. If that makes it fail, it is left in place the next time.
class Hoister {
public:
    Hoister(Graph& graph, Loop& loop) : graph_(graph), loop_(loop), is_under_check_(graph.node_count) {}

    void run() {
        for (size_t index = loop_.preheader->index + 1; index < graph_.blocks.size(); ++index) {
            Block& block = *graph_.blocks[index];
            if (!block.is_in(loop_)) continue;
            size_t kept = 0;
            for (Node* node : block.nodes) {
                resolve_inputs(*node);
                if (!block.is_cold && can_move(*node)) {
                    move(*node);
                    continue;
                }
                block.nodes[kept++] = node;
                if (node->info().nature != Nature::Check) continue;
                // What is checked is a constant if that has taken the place of a phi.
                const Node& first = *node->inputs[0];
                if (!first.is_constant() || first.kinds != kAnyKind) is_under_check_[first.id] = true;
                if (!node->inputs.back()->is_constant()) is_under_check_[node->inputs.back()->id] = true;
            }
            block.nodes.resize(kept);
        }
    }

private:
    bool is_outside(const Node* node) const {
        return node == nullptr || node->block == nullptr || !node->block->is_in(loop_);
    }

    // A check of an input that stays in the loop may be what makes a node safe, or its result meaningful.
    bool depends_on_check(const Node& node) const {
        return std::ranges::any_of(node.inputs, [&](const Node* input) { return is_under_check_[input->id]; });
    }

    bool can_move(const Node& node) const {
        const Nature nature = node.info().nature;
        if (nature == Nature::Fixed || !is_outside(node.after)) return false;
        if (!std::ranges::all_of(node.inputs, [&](const Node* input) { return is_outside(input); })) return false;
        if (nature == Nature::Pure) return true;
        if (nature == Nature::Check &&
            (node.exit.snapshot == nullptr || node.exit.site->has_failed(Reason::Hoisting))) {
            return false;
        }
        return !depends_on_check(node) &&
               std::ranges::none_of(loop_.writes, [&](const Memory& write) { return write.overlaps(node.memory); });
    }

    void move(Node& node) {
        const auto twin = std::ranges::find_if(moved_, [&](const Node* each) { return each->computes_as(node); });
        if (depends_on_check(node)) is_under_check_[twin != moved_.end() ? (*twin)->id : node.id] = true;
        if (twin != moved_.end()) {
            node.replacement = *twin;
            return;
        }
        if (node.exit.exists) {
            node.exit.snapshot = loop_.at_entry;
            node.exit.reason = Reason::Hoisting;
        }
        node.block = loop_.preheader;
        node.block->nodes.push_back(&node);
        moved_.push_back(&node);
    }

    Graph& graph_;
    Loop& loop_;
    std::vector<bool> is_under_check_;
    std::vector<Node*> moved_;
};

bool is_needed_for_itself(const Node& node) {
    if (node.is(Do::Fetch) || node.is(Do::Box)) return false;
    return node.info().nature == Nature::Check || node.info().nature == Nature::Fixed;
}

void drop_unused(Graph& graph) {
    std::vector<Node*> pending;
    std::vector<bool> is_used(graph.node_count);
    const auto use = [&](Node& node) {
        if (!is_used[node.id]) pending.push_back(&node);
        is_used[node.id] = true;
    };
    for (const Block* block : graph.blocks) {
        for (Node* node : block->nodes) {
            if (is_needed_for_itself(*node)) use(*node);
        }
    }
    while (!pending.empty()) {
        const Node& node = *pending.back();
        pending.pop_back();
        for (Node* input : node.inputs) use(*input);
        for_each_exit_value(node, use);
    }
    for (Block* block : graph.blocks) {
        for (auto* nodes : {&block->phis, &block->nodes})
            std::erase_if(*nodes, [&](const Node* node) { return !is_used[node->id]; });
    }
}

}  // namespace

void optimize(Graph& graph) {
    remove_needless_phis(graph);
    std::ranges::for_each(graph.loops, find_blocks);
    for (size_t index = graph.loops.size(); index-- > 0;) Hoister(graph, graph.loops[index]).run();
    resolve_all(graph);
    drop_unused(graph);
    if (sink_allocations(graph)) drop_unused(graph);
}

}  // namespace fathom::jit
