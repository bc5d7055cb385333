// Turns a graph whose values have their places into machine code.
#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "jit/x64/machine.h"

namespace fathom::jit::backend {

class Emitter {
public:
    Emitter(Vm& vm, const Graph& graph, Unit& unit, CodeSpace& space, const Stubs& stubs);

    const void* run();

private:
    struct Move {
        Location target;
        const Node* constant;  // or else it is from `source`
        Location source;
    };

    // ---- Blocks, exits and places (emitter.cpp)

    void emit_block(const Block& block, const Block* following);
    const Block& destination_of(const Block& block) const;
    std::vector<Move> moves_after(const Block& block) const;
    void emit_moves(std::vector<Move> moves, const x86::Gp& spare);
    void emit_move(const Move& move);
    asmjit::Label label_of(const Exit& exit);
    // Where the node goes if it fails.
    asmjit::Label failure_of(const Node& node);
    // Gives the label of code that will lie after all the blocks.
    asmjit::Label out_of_line(std::function<void()> emit);
    void emit_return();

    x86::Mem pooled(int64_t word);
    asmjit::Operand operand_at(Location location) const;
    // A register, memory, or a small immediate.
    asmjit::Operand operand_of(const Node& node);
    asmjit::Operand register_or_memory(const Node& node, const x86::Gp& scratch);
    x86::Gp in_register(const Node& node, const x86::Gp& scratch);
    x86::Xmm in_float_register(const Node& node, const x86::Xmm& scratch);
    void load_into(const x86::Gp& target, const Node& node);
    void load_into(const x86::Xmm& target, const Node& node);
    // The node's own register, unless it has none or `avoided` is in it.
    x86::Gp result_register(const Node& node, const Node* avoided = nullptr) const;
    x86::Xmm float_result_register(const Node& node, const Node* avoided = nullptr) const;
    void deliver(const Node& node, const x86::Gp& result);
    void deliver(const Node& node, const x86::Xmm& result);

    // ---- Nodes (nodes.cpp)

    void emit_node(const Node& node);
    x86::CondCode emit_comparison(const Node& node);
    x86::Mem address_of(const Node& node, size_t first_input);
    void emit_load(const Node& node);
    void emit_store(const Node& node);
    void emit_barrier(const Node& node);
    void emit_arithmetic(const Node& node, asmjit::InstId instruction, bool commutes);
    void emit_addition(const Node& node);
    void emit_shift(const Node& node, asmjit::InstId instruction);
    void emit_wide(const Node& node);
    void emit_product_modulo(const Node& node);
    void emit_select(const Node& node);
    void emit_float_arithmetic(const Node& node, asmjit::InstId instruction);
    void emit_unbox(const Node& node);
    void emit_box(const Node& node);
    void emit_allocation(const Node& node);
    void emit_call(const Node& node);
    // A slow path that calls the service, with rdx, and comes back to here unless that gives zero.
    void retry_with(x86::CondCode condition, const void* service, const Exit& exit, std::function<void()> prepare = {});

    Vm& vm_;
    const Graph& graph_;
    Unit& unit_;
    CodeSpace& space_;
    const Stubs& stubs_;
    Piece piece_;
    x86::Assembler& code_;
    uint32_t preserved_ = 0;  // by any call
    int frame_size_;
    std::vector<asmjit::Label> labels_;  // of the blocks
    asmjit::Label take_exit_;
    asmjit::Label leave_;
    std::map<std::tuple<const Snapshot*, const Site*, Reason>, asmjit::Label> exits_;
    std::deque<std::function<void()>> postponed_;
    std::unordered_map<int64_t, const int64_t*> pool_;
    std::span<int64_t> free_pool_;
};

}  // namespace fathom::jit::backend
