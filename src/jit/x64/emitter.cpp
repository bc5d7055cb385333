// The order of blocks, the moves between them, exits, and where values are.
#include "jit/x64/emitter.h"

#include <algorithm>

#include "jit/exits.h"

namespace fathom::jit::backend {
namespace {

using namespace x86;
using Where = Location::Where;

// A program chooses its constants, and a large one in an instruction could be an instruction itself.
bool is_harmless(int64_t constant) { return constant >= -0x10000 && constant <= 0x10000; }

}  // namespace

const void* emit(Vm& vm, const Graph& graph, Unit& unit, CodeSpace& space, const Stubs& stubs) {
    return Emitter(vm, graph, unit, space, stubs).run();
}

Emitter::Emitter(Vm& vm, const Graph& graph, Unit& unit, CodeSpace& space, const Stubs& stubs)
    : vm_(vm),
      graph_(graph),
      unit_(unit),
      space_(space),
      stubs_(stubs),
      piece_(vm, space),
      code_(piece_.assembler),
      take_exit_(code_.newLabel()),
      leave_(code_.newLabel()) {
    for (const Block* block : graph.blocks) {
        labels_.push_back(code_.newLabel());
        for (const Node* node : block->nodes) preserved_ |= node->preserved;
    }
    // An odd number of words, with the return address, keeps the stack aligned.
    frame_size_ = 8 * ((static_cast<int>(graph.slot_count) + std::popcount(preserved_)) | 1);
}

const void* Emitter::run() {
    std::vector order = order_for_layout(graph_);
    std::erase_if(order, [this](const Block* block) { return &destination_of(*block) != block; });
    code_.sub(rsp, frame_size_);
    for (size_t index = 0; index < order.size(); ++index) {
        emit_block(*order[index], index + 1 < order.size() ? order[index + 1] : nullptr);
    }
    for (; !postponed_.empty(); postponed_.pop_front()) postponed_.front()();
    code_.bind(take_exit_);
    code_.call(asmjit::imm(stubs_.exit));
    code_.bind(leave_);
    code_.xor_(eax, eax);
    emit_return();
    return piece_.install();
}

void Emitter::emit_return() {
    code_.add(rsp, frame_size_);
    code_.ret();
}

// Past the blocks that would only jump forward.
const Block& Emitter::destination_of(const Block& block) const {
    const Block* each = &block;
    while (each->nodes.empty() && each->successors[0] != nullptr && each->successors[0]->index > each->index &&
           moves_after(*each).empty()) {
        each = each->successors[0];
    }
    return *each;
}

void Emitter::emit_block(const Block& block, const Block* following) {
    if (block.loop != nullptr && block.loop->preheader->successors[0] == &block)
        code_.align(asmjit::AlignMode::kCode, 16);
    code_.bind(labels_[block.index]);
    const Block* next = block.successors[0] != nullptr ? &destination_of(*block.successors[0]) : nullptr;
    for (const Node* node : block.nodes) {
        const bool ends_in_test = node == block.nodes.back() && node->is(Do::Test) && block.successors[1] != nullptr;
        if (ends_in_test && next != following &&
            (&destination_of(*block.successors[1]) == following || next->is_cold)) {
            code_.j(emit_comparison(*node), labels_[next->index]);
            next = &destination_of(*block.successors[1]);
        } else {
            emit_node(*node);
        }
    }
    emit_moves(moves_after(block), rdx);
    if (next != nullptr && next != following) code_.jmp(labels_[next->index]);
}

std::vector<Emitter::Move> Emitter::moves_after(const Block& block) const {
    std::vector<Move> moves;
    const Block* const next = block.successors[0];
    if (next == nullptr || next->phis.empty()) return moves;
    const auto edge = std::ranges::find(next->predecessors, &block) - next->predecessors.begin();
    for (const Node* phi : next->phis) {
        const Node* input = phi->inputs[edge];
        if (input->location != phi->location)
            moves.push_back({phi->location, input->needs_location() ? nullptr : input, input->location});
    }
    return moves;
}

// As if all at once.
void Emitter::emit_moves(std::vector<Move> moves, const Gp& spare) {
    std::erase_if(moves, [](const Move& move) { return move.target == move.source; });
    while (!moves.empty()) {
        const auto ready = std::ranges::find_if(moves, [&](const Move& move) {
            return std::ranges::find(moves, move.target, &Move::source) == moves.end();
        });
        if (ready != moves.end()) {
            emit_move(*ready);
            moves.erase(ready);
            continue;
        }
        const Location in_the_way = moves.front().target;
        const Location aside{Where::Register, static_cast<uint16_t>(spare.id())};
        emit_move({aside, nullptr, in_the_way});
        for (Move& move : moves) {
            if (move.source == in_the_way) move.source = aside;
        }
    }
}

void Emitter::emit_move(const Move& move) {
    const asmjit::Operand target = operand_at(move.target);
    asmjit::Operand source = move.constant != nullptr ? operand_of(*move.constant) : operand_at(move.source);
    if (target.isMem() && source.isMem()) {
        code_.mov(rax, source.as<Mem>());
        source = rax;
    }
    const bool is_to_float = move.target.where == Where::FloatRegister;
    const bool is_from_float = move.source.where == Where::FloatRegister;
    code_.emit(is_to_float && is_from_float   ? Inst::kIdMovaps
               : is_to_float || is_from_float ? Inst::kIdMovq
                                              : Inst::kIdMov,
               target, source);
}

asmjit::Label Emitter::out_of_line(std::function<void()> emit) {
    const asmjit::Label label = code_.newLabel();
    postponed_.emplace_back([this, label, emit = std::move(emit)] {
        code_.bind(label);
        emit();
    });
    return label;
}

asmjit::Label Emitter::label_of(const Exit& exit) {
    if (exit.snapshot == nullptr) return leave_;
    asmjit::Label& label = exits_[{exit.snapshot, exit.site, exit.reason}];
    if (label.isValid()) return label;
    const ExitRecord* const record = record_exit(space_, unit_, exit);
    piece_.has_failed |= record == nullptr;
    label = out_of_line([this, record] {
        code_.lea(rax, ptr_rel(std::bit_cast<uint64_t>(record)));
        code_.jmp(take_exit_);
    });
    return label;
}

asmjit::Label Emitter::failure_of(const Node& node) {
    return node.exit.exists ? label_of(node.exit) : labels_[destination_of(*node.block->successors[1]).index];
}

Mem Emitter::pooled(int64_t word) {
    const int64_t*& place = pool_[word];
    if (place == nullptr) {
        if (free_pool_.empty()) {
            constexpr size_t kWordsAtATime = 16;
            auto* words = static_cast<int64_t*>(space_.allocate_data(kWordsAtATime * sizeof(int64_t)));
            piece_.has_failed |= words == nullptr;
            if (words == nullptr) return qword_ptr(rsp);
            free_pool_ = {words, kWordsAtATime};
        }
        place = &(free_pool_.front() = word);
        free_pool_ = free_pool_.subspan(1);
    }
    return ptr_rel(std::bit_cast<uint64_t>(place), 8);
}

asmjit::Operand Emitter::operand_at(Location location) const {
    if (location.where == Where::Register) return gpq(location.index);
    if (location.where == Where::FloatRegister) return xmm(location.index);
    return qword_ptr(rsp, 8 * location.index);
}

asmjit::Operand Emitter::operand_of(const Node& node) {
    if (node.is(Do::TheVm)) return kVm;
    if (!node.is_constant()) return operand_at(node.location);
    if (node.form == Form::Word && is_harmless(node.immediate)) return asmjit::imm(node.immediate);
    return pooled(node.immediate);
}

asmjit::Operand Emitter::register_or_memory(const Node& node, const Gp& scratch) {
    const asmjit::Operand operand = operand_of(node);
    return operand.isImm() ? in_register(node, scratch) : operand;
}

Gp Emitter::in_register(const Node& node, const Gp& scratch) {
    const asmjit::Operand operand = operand_of(node);
    if (operand.isReg()) return operand.as<Gp>();
    code_.emit(Inst::kIdMov, scratch, operand);
    return scratch;
}

Xmm Emitter::in_float_register(const Node& node, const Xmm& scratch) {
    const asmjit::Operand operand = operand_of(node);
    if (operand.isReg()) return operand.as<Xmm>();
    code_.movsd(scratch, operand.as<Mem>());
    return scratch;
}

void Emitter::load_into(const Gp& target, const Node& node) {
    if (const Gp source = in_register(node, target); source != target) code_.mov(target, source);
}

void Emitter::load_into(const Xmm& target, const Node& node) {
    if (const Xmm source = in_float_register(node, target); source != target) code_.movaps(target, source);
}

Gp Emitter::result_register(const Node& node, const Node* avoided) const {
    const bool is_free =
        node.location.where == Where::Register && (avoided == nullptr || avoided->location != node.location);
    return is_free ? gpq(node.location.index) : rax;
}

Xmm Emitter::float_result_register(const Node& node, const Node* avoided) const {
    const bool is_free =
        node.location.where == Where::FloatRegister && (avoided == nullptr || avoided->location != node.location);
    return is_free ? xmm(node.location.index) : xmm0;
}

void Emitter::deliver(const Node& node, const Gp& result) {
    if (const Location from{Where::Register, static_cast<uint16_t>(result.id())}; from != node.location) {
        emit_move({node.location, nullptr, from});
    }
}

void Emitter::deliver(const Node& node, const Xmm& result) {
    if (const Location from{Where::FloatRegister, static_cast<uint16_t>(result.id())}; from != node.location) {
        emit_move({node.location, nullptr, from});
    }
}

}  // namespace fathom::jit::backend
