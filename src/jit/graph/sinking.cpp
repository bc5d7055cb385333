// Objects that only an exit could see are left for the exit to make. What is read from them has been replaced already,
// by what was stored, as the graph was composed.
#include <algorithm>
#include <unordered_map>

#include "jit/graph/graph.h"

namespace fathom::jit {
namespace {

constexpr int64_t kLargestObject = 128;

class Sinker {
public:
    explicit Sinker(Graph& graph) : graph_(graph), zero_(graph.make(Do::Constant, {})) {}

    bool run() {
        for (const Block* block : graph_.blocks) {
            for (Node* node : block->nodes) {
                if (!node->is(Do::Allocate) || node->immediate > kLargestObject) continue;
                const std::vector words(static_cast<size_t>(node->immediate + 7) / 8, zero_);
                objects_[node] = graph_.make(Do::Object, words);
            }
        }
        for (const Block* block : graph_.blocks) {
            for (const Node* phi : block->phis) note_escapes(*phi);
            for (const Node* node : block->nodes) note_escapes(*node);
        }
        if (objects_.empty()) return false;
        for (Block* block : graph_.blocks)
            std::erase_if(block->nodes, [this](const Node* node) { return absorb(*node); });
        return true;
    }

private:
    // Within the block of the allocation, so that each exit sees one set of words.
    static bool fills_object(const Node& node) {
        return (node.is(Do::Store) || node.is(Do::Barrier)) && node.inputs.size() == 2 &&
               node.storage == Storage::Word && node.block == node.inputs[1]->block;
    }

    void note_escapes(const Node& node) {
        for (const Node* input : node.inputs.first(fills_object(node) ? 1 : node.inputs.size())) objects_.erase(input);
        if (node.exit.snapshot == nullptr) return;
        for (const Node* value : node.exit.snapshot->values) {
            for (const Node* part : value->form == Form::Virtual ? value->inputs : std::span<Node*>())
                objects_.erase(part);
        }
    }

    // True if the node is no longer needed.
    bool absorb(const Node& node) {
        for (Node*& value : node.exit.snapshot != nullptr ? node.exit.snapshot->values : std::span<Node*>()) {
            if (const auto found = objects_.find(value); found != objects_.end()) value = found->second;
        }
        const auto found = objects_.find(fills_object(node) ? node.inputs[1] : &node);
        if (found != objects_.end() && node.is(Do::Store)) {
            Node* const value = node.inputs[0]->is(Do::Box) ? node.inputs[0]->inputs[0] : node.inputs[0];
            found->second = graph_.make(Do::Object, found->second->inputs);
            found->second->inputs[node.immediate / 8] = value;
        }
        return found != objects_.end();
    }

    Graph& graph_;
    Node* zero_;
    // Each allocation that has not been seen to escape, and its words so far.
    std::unordered_map<const Node*, Node*> objects_;
};

}  // namespace

bool sink_allocations(Graph& graph) { return Sinker(graph).run(); }

}  // namespace fathom::jit
