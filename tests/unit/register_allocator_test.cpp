// A seeded property test: on any path through a random graph, each node finds its inputs where the allocator put them.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "jit/graph/graph.h"

namespace fathom::jit {
namespace {

constexpr RegisterFile kFewRegisters{0x0007000F, 0x00000003};

class RandomGraph {
public:
    RandomGraph(Graph& graph, uint32_t seed) : graph_(graph), random_(seed), block_(add_block({})) {
        values_ = {add(Do::Fetch, Form::Word, {}), add(Do::Fetch, Form::Float, {})};
        for (int part = 0; part < 8; ++part) {
            add_nodes();
            random_() % 2 == 0 ? add_choice() : add_loop();
        }
        add(Do::Return, Form::None, {any(), any(), any()});
    }

private:
    Node* any() { return values_[random_() % values_.size()]; }

    Node* any_like(const Node& other) {
        Node* found = any();
        while (found->form != other.form) found = any();
        return found;
    }

    Block* add_block(const std::vector<Block*>& predecessors) {
        Block& block = graph_.all_blocks.emplace_back();
        block.index = static_cast<uint32_t>(graph_.blocks.size());
        graph_.blocks.push_back(&block);
        for (Block* each : predecessors) link(*each, block);
        return &block;
    }

    static void link(Block& from, Block& to) {
        from.successors[from.successors[0] != nullptr ? 1 : 0] = &to;
        to.predecessors.push_back(&from);
    }

    Node* add(Do op, Form form, const std::vector<Node*>& inputs) {
        Node* node = graph_.arena.make<Node>();
        node->op = op;
        node->form = form;
        node->id = graph_.node_count++;
        node->inputs = graph_.allocate<Node*>(inputs.size());
        std::copy(inputs.begin(), inputs.end(), node->inputs.begin());
        (op == Do::Phi ? block_->phis : block_->nodes).push_back(node);
        return node;
    }

    void add_nodes() {
        constexpr Do kOps[] = {Do::Xor, Do::Xor, Do::Xor, Do::CallService, Do::CallCompiled};
        for (auto count = random_() % 6; count > 0; --count) {
            Node* node =
                add(kOps[random_() % std::size(kOps)], random_() % 3 == 0 ? Form::Float : Form::Word, {any(), any()});
            if (!node->is_call() && random_() % 3 == 0) {
                node->exit.snapshot = graph_.arena.make<Snapshot>();
                node->exit.snapshot->values = graph_.allocate<Node*>(1);
                node->exit.snapshot->values[0] = any();
            }
            values_.push_back(node);
        }
    }

    void add_choice() {
        add(Do::Test, Form::None, {any(), any()});
        Block* const fork = block_;
        const std::vector before = values_;
        const Node& like = *any();
        std::vector<Block*> sides;
        std::vector<Node*> results;
        while (sides.size() < 2) {
            block_ = sides.emplace_back(add_block({fork}));
            add_nodes();
            results.push_back(any_like(like));
            values_ = before;
        }
        block_ = add_block(sides);
        values_.push_back(add(Do::Phi, like.form, results));
    }

    void add_loop() {
        const std::vector<Node*> starts{any(), any()};
        Block* const header = block_ = add_block({block_});
        graph_.loops.push_back({header->predecessors[0], nullptr});
        for (Node* start : starts) values_.push_back(add(Do::Phi, start->form, {start, start}));
        add(Do::Test, Form::None, {any(), any()});
        const std::vector before = values_;
        block_ = add_block({header});
        add_nodes();
        for (const Node* phi : header->phis) phi->inputs[1] = any_like(*phi);
        link(*block_, *header);
        values_ = before;
        block_ = add_block({header});
    }

    Graph& graph_;
    std::mt19937 random_;
    Block* block_;
    std::vector<Node*> values_;
};

// Runs a graph on numbers that tell each result from every other.
class Machine {
public:
    bool is_sound_on_some_path(const Graph& graph, uint32_t seed) {
        std::mt19937 random(seed);
        for (const Block* block = graph.blocks[0]; block != nullptr;) {
            for (const Node* node : block->nodes) run(*node);
            const Block* const next = block->successors[block->successors[1] != nullptr ? random() % 2 : 0];
            if (next != nullptr) move_to(*next, *block);
            block = next;
        }
        return is_sound_;
    }

private:
    static int place_of(const Node& node) {
        constexpr int kFirsts[] = {-1000, 0, 16, 32};
        return kFirsts[static_cast<size_t>(node.location.where)] + node.location.index;
    }

    int read(const Node& node) {
        is_sound_ &= places_[place_of(node)] == results_[&node];
        return results_[&node];
    }

    void run(const Node& node) {
        for (const Node* input : node.inputs) read(*input);
        const uint32_t kept = node.preserved | (node.is(Do::CallService) ? kFewRegisters.kept_by_services : 0);
        for (int place = 0; node.is_call() && place < 32; ++place) {
            if ((kept >> place & 1) == 0) places_[place] = 0;
        }
        if (node.needs_location()) places_[place_of(node)] = results_[&node] = ++count_;
        for_each_exit_value(node, [&](const Node& value) { read(value); });
    }

    void move_to(const Block& next, const Block& block) {
        const auto edge =
            std::find(next.predecessors.begin(), next.predecessors.end(), &block) - next.predecessors.begin();
        std::vector<int> moved(next.phis.size());
        for (size_t index = 0; index < moved.size(); ++index) moved[index] = read(*next.phis[index]->inputs[edge]);
        for (size_t index = 0; index < moved.size(); ++index) {
            places_[place_of(*next.phis[index])] = results_[next.phis[index]] = moved[index];
        }
    }

    std::map<int, int> places_;
    std::map<const Node*, int> results_;
    int count_ = 0;
    bool is_sound_ = true;
};

TEST(RegisterAllocator, KeepsEveryValueUntilItsLastUse) {
    Budget budget{Limits()};
    const auto body = [&] {
        for (uint32_t seed = 1; seed <= 500; ++seed) {
            Graph graph(budget);
            const RandomGraph builder(graph, seed);
            allocate_registers(graph, kFewRegisters);
            for (uint32_t path = 0; path < 4; ++path) {
                EXPECT_TRUE(Machine().is_sound_on_some_path(graph, path)) << "seed " << seed;
            }
        }
    };
    EXPECT_EQ(budget.run(body), Stop::None);
}

}  // namespace
}  // namespace fathom::jit
