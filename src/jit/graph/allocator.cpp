// Register allocation over linear intervals. A value keeps one place for all its life, so an exit needs no more than a
// list of places, and a phi shares the place of its inputs wherever their lives allow. The values that the innermost
// loops use most choose first.
#include <algorithm>
#include <bit>
#include <numeric>

#include "jit/graph/graph.h"

namespace fathom::jit {
namespace {

class Bits {
public:
    explicit Bits(size_t count) : words_(count / 64 + 1) {}

    bool operator==(const Bits&) const = default;
    void add(size_t bit) { words_[bit / 64] |= uint64_t{1} << bit % 64; }
    void remove(size_t bit) { words_[bit / 64] &= ~(uint64_t{1} << bit % 64); }
    bool has(size_t bit) const { return (words_[bit / 64] >> bit % 64 & 1) != 0; }
    void add(const Bits& other) { std::ranges::transform(words_, other.words_, words_.begin(), std::bit_or()); }
    void add(size_t begin, size_t end) {
        for (size_t word = begin / 64; word * 64 < end; ++word) words_[word] |= mask(word, begin, end);
    }
    bool has_any(size_t begin, size_t end) const {
        for (size_t word = begin / 64; word * 64 < end; ++word) {
            if ((words_[word] & mask(word, begin, end)) != 0) return true;
        }
        return false;
    }
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (size_t word = 0; word < words_.size(); ++word) {
            for (uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) visit(word * 64 + std::countr_zero(bits));
        }
    }

private:
    static uint64_t mask(size_t word, size_t begin, size_t end) {
        const uint64_t from = begin > word * 64 ? UINT64_MAX << begin % 64 : UINT64_MAX;
        return end < word * 64 + 64 ? from & ~(UINT64_MAX << end % 64) : from;
    }

    std::vector<uint64_t> words_;
};

// A node reads its inputs at an even position, and writes its result at the next. Its exit's values outlive that.
struct Interval {
    uint32_t begin;
    uint32_t end;

    bool operator<(const Interval& other) const { return begin < other.begin; }
};

// Values that share a place.
struct Bundle {
    std::vector<Node*> members;
    std::vector<Interval> intervals;  // in order, once they are complete
    float worth = 0;
};

bool overlap(const std::vector<Interval>& left, const std::vector<Interval>& right) {
    for (auto one = left.begin(), other = right.begin(); one != left.end() && other != right.end();) {
        if (one->begin < other->end && other->begin < one->end) return true;
        ++(one->end <= other->end ? one : other);
    }
    return false;
}

float weight_of(const Block& block) {
    constexpr int kDeepest = 6;
    const int depth = block.loop != nullptr ? std::min(block.loop->depth, kDeepest) : 0;
    return static_cast<float>(1 << 3 * depth) * (block.is_cold ? 1.0F / 32 : 1);
}

class Allocator {
public:
    Allocator(Graph& graph, const RegisterFile& file) : graph_(graph), file_(file), numbers_(graph.node_count) {}

    void run() {
        number_values();
        find_liveness();
        for (const Block* block : graph_.blocks) add_intervals(*block);
        for (Bundle& bundle : bundles_) std::sort(bundle.intervals.begin(), bundle.intervals.end());
        join_phis();
        std::vector<Bundle*> order;
        for (Bundle& bundle : bundles_) {
            if (!bundle.members.empty()) order.push_back(&bundle);
        }
        std::ranges::sort(order, std::greater(), &Bundle::worth);
        registers_.assign(32, Bits(starts_.back()));
        for (const Bundle* bundle : order) place(*bundle);
        graph_.slot_count = static_cast<uint32_t>(slots_.size());
    }

private:
    struct Call {
        uint32_t position;
        Node* node;
        float weight;
    };

    size_t number_of(const Node& node) const { return numbers_[node.id]; }

    void number_values() {
        uint32_t position = 0;
        const auto number = [&](Node* node) {
            if (!node->needs_location()) return;
            numbers_[node->id] = static_cast<uint32_t>(bundles_.size());
            bundles_.push_back({{node}, {}});
        };
        for (const Block* block : graph_.blocks) {
            starts_.push_back(position);
            std::ranges::for_each(block->phis, number);
            for (Node* node : block->nodes) {
                position += 2;
                number(node);
                if (node->is_call()) calls_.push_back({position, node, weight_of(*block)});
            }
            position += 2;
        }
        starts_.push_back(position);
    }

    Bits live_after(const Block& block) const {
        Bits live(bundles_.size());
        for (const Block* next : block.successors) {
            if (next == nullptr) continue;
            live.add(live_before_[next->index]);
            const auto edge = std::ranges::find(next->predecessors, &block) - next->predecessors.begin();
            for (const Node* phi : next->phis) {
                if (const Node& input = *phi->inputs[edge]; input.needs_location()) live.add(number_of(input));
            }
        }
        return live;
    }

    void find_liveness() {
        std::vector<Bits> used(graph_.blocks.size(), Bits(bundles_.size()));
        for (const Block* block : graph_.blocks) {
            const auto use = [&](const Node& value) {
                if (value.needs_location()) used[block->index].add(number_of(value));
            };
            for (const Node* node : block->nodes) {
                for (const Node* input : node->inputs) use(*input);
                for_each_exit_value(*node, use);
            }
        }
        live_before_.assign(graph_.blocks.size(), Bits(bundles_.size()));
        for (bool has_changed = true; std::exchange(has_changed, false);) {
            for (size_t index = graph_.blocks.size(); index-- > 0;) {
                const Block& block = *graph_.blocks[index];
                Bits live = live_after(block);
                live.add(used[index]);
                for (const auto* defined : {&block.phis, &block.nodes}) {
                    for (const Node* node : *defined) {
                        if (node->needs_location()) live.remove(number_of(*node));
                    }
                }
                has_changed |= live != live_before_[index] && !graph_.loops.empty();
                live_before_[index] = std::move(live);
            }
        }
    }

    void add_intervals(const Block& block) {
        const uint32_t start = starts_[block.index];
        const float weight = weight_of(block);
        Bits live = live_after(block);
        live.for_each([&](size_t number) { bundles_[number].intervals.push_back({start, starts_[block.index + 1]}); });
        const auto use = [&](const Node& value, uint32_t end, float worth) {
            if (!value.needs_location()) return;
            Bundle& bundle = bundles_[number_of(value)];
            bundle.worth += worth;
            if (!live.has(number_of(value))) bundle.intervals.push_back({start, end});
            live.add(number_of(value));
        };
        const auto define = [&](const Node& value, uint32_t position) {
            use(value, position + 1, weight);
            if (value.needs_location()) bundles_[number_of(value)].intervals.back().begin = position;
        };
        for (size_t index = block.nodes.size(); index-- > 0;) {
            const Node& node = *block.nodes[index];
            const uint32_t position = start + 2 + 2 * static_cast<uint32_t>(index);
            define(node, position + 1);
            for_each_exit_value(node, [&](const Node& value) { use(value, position + 2, 0); });
            for (const Node* input : node.inputs) use(*input, position + 1, weight);
        }
        for (const Node* phi : block.phis) define(*phi, start);
    }

    void join_phis() {
        struct Move {
            const Node* phi;
            const Node* input;
            float weight;
        };
        std::vector<Move> moves;
        for (const Block* block : graph_.blocks) {
            for (const Node* phi : block->phis) {
                for (size_t edge = 0; edge < phi->inputs.size(); ++edge) {
                    const Node* input = phi->inputs[edge];
                    if (input->needs_location()) moves.push_back({phi, input, weight_of(*block->predecessors[edge])});
                }
            }
        }
        std::ranges::sort(moves, std::greater(), &Move::weight);
        for (const Move& move : moves) {
            Bundle& kept = bundles_[number_of(*move.phi)];
            Bundle& other = bundles_[number_of(*move.input)];
            if (&kept == &other || overlap(kept.intervals, other.intervals)) continue;
            for (Node* member : other.members) numbers_[member->id] = numbers_[move.phi->id];
            kept.members.insert(kept.members.end(), other.members.begin(), other.members.end());
            std::vector<Interval> both(kept.intervals.size() + other.intervals.size());
            std::merge(kept.intervals.begin(), kept.intervals.end(), other.intervals.begin(), other.intervals.end(),
                       both.begin());
            kept.intervals = std::move(both);
            kept.worth += other.worth;
            other = {};
        }
    }

    template <class Visit>
    void for_each_call_within(const Bundle& bundle, const Visit& visit) const {
        for (const Interval& interval : bundle.intervals) {
            auto call = std::ranges::lower_bound(calls_, interval.begin, {}, &Call::position);
            for (; call != calls_.end() && call->position + 1 < interval.end; ++call) visit(*call);
        }
    }

    static bool take(Bits& occupied, const Bundle& bundle) {
        const auto is_taken = [&](const Interval& each) { return occupied.has_any(each.begin, each.end); };
        if (std::ranges::any_of(bundle.intervals, is_taken)) return false;
        for (const Interval& each : bundle.intervals) occupied.add(each.begin, each.end);
        return true;
    }

    // A register must be saved and restored around each call that does not keep it, which may cost more than it gains.
    int take_register(const Bundle& bundle) {
        float cost_if_kept = 0;
        float cost_if_not = 0;
        for_each_call_within(bundle, [&](const Call& call) {
            cost_if_not += 2 * call.weight;
            if (call.node->is(Do::CallCompiled)) cost_if_kept += 2 * call.weight;
        });
        const uint32_t usable = file_.available & (bundle.members[0]->form == Form::Float ? 0xFFFF0000 : 0xFFFF);
        const uint32_t kept = cost_if_kept < bundle.worth ? usable & file_.kept_by_services : 0;
        const uint32_t others = cost_if_not < bundle.worth ? usable & ~file_.kept_by_services : 0;
        const bool prefers_kept = cost_if_kept < cost_if_not;
        for (uint32_t choices : {prefers_kept ? kept : others, prefers_kept ? others : kept}) {
            for (; choices != 0; choices &= choices - 1) {
                if (take(registers_[std::countr_zero(choices)], bundle)) return std::countr_zero(choices);
            }
        }
        return -1;
    }

    void place(const Bundle& bundle) {
        Location location{Location::Where::Slot, 0};
        if (const int chosen = take_register(bundle); chosen >= 0) {
            location = {chosen < 16 ? Location::Where::Register : Location::Where::FloatRegister,
                        static_cast<uint16_t>(chosen % 16)};
            for_each_call_within(bundle, [&](const Call& call) { call.node->preserved |= uint32_t{1} << chosen; });
        } else {
            while (location.index < slots_.size() && !take(slots_[location.index], bundle)) ++location.index;
            if (location.index == slots_.size()) take(slots_.emplace_back(starts_.back()), bundle);
        }
        for (Node* member : bundle.members) member->location = location;
    }

    Graph& graph_;
    RegisterFile file_;
    std::vector<uint32_t> numbers_;  // of each node's bundle
    std::vector<Bundle> bundles_;
    std::vector<uint32_t> starts_;  // of each block, and then the end
    std::vector<Call> calls_;
    std::vector<Bits> live_before_;
    std::vector<Bits> registers_;  // where each is taken
    std::vector<Bits> slots_;
};

}  // namespace

void allocate_registers(Graph& graph, const RegisterFile& file) { Allocator(graph, file).run(); }

}  // namespace fathom::jit
