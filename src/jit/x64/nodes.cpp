// The instructions for each node. A result may share its place with an input that is not needed afterwards.
#include "jit/services.h"
#include "jit/x64/emitter.h"
#include "runtime/numbers/numbers.h"

namespace fathom::jit::backend {
namespace {

using namespace x86;
using Where = Location::Where;

constexpr int kFloatRotation = 4;
constexpr auto kFloatBias = static_cast<int64_t>(std::rotr(Value::immediate_float(0).word(), kFloatRotation));

template <class Function>
const void* address_of_function(Function* function) {
    return reinterpret_cast<const void*>(function);
}

}  // namespace

void Emitter::emit_node(const Node& node) {
    const auto input = [&](size_t index) -> const Node& { return *node.inputs[index]; };
    switch (node.op) {
        case Do::Load:
        case Do::Fetch: return emit_load(node);
        case Do::Store: return emit_store(node);
        case Do::Barrier: return emit_barrier(node);
        case Do::Add: return emit_arithmetic(node, Inst::kIdAdd, true);
        case Do::WrappingAdd: return emit_addition(node);
        case Do::Subtract:
        case Do::WrappingSubtract: return emit_arithmetic(node, Inst::kIdSub, false);
        case Do::Multiply:
        case Do::WrappingMultiply: return emit_arithmetic(node, Inst::kIdImul, true);
        case Do::And: return emit_arithmetic(node, Inst::kIdAnd, true);
        case Do::Or: return emit_arithmetic(node, Inst::kIdOr, true);
        case Do::Xor: return emit_arithmetic(node, Inst::kIdXor, true);
        case Do::ShiftLeft: return emit_shift(node, Inst::kIdShl);
        case Do::ShiftRight: return emit_shift(node, Inst::kIdSar);
        case Do::ShiftRightZeros: return emit_shift(node, Inst::kIdShr);
        case Do::MultiplyHigh:
        case Do::Quotient:
        case Do::Remainder: return emit_wide(node);
        case Do::ProductModulo: return emit_product_modulo(node);
        case Do::Tag: {
            const Gp number = in_register(input(0), rax);
            code_.lea(result_register(node), ptr(number, number, 0, 1));
            return deliver(node, result_register(node));
        }
        case Do::Select: return emit_select(node);
        case Do::FloatAdd: return emit_float_arithmetic(node, Inst::kIdAddsd);
        case Do::FloatSubtract: return emit_float_arithmetic(node, Inst::kIdSubsd);
        case Do::FloatMultiply: return emit_float_arithmetic(node, Inst::kIdMulsd);
        case Do::FloatDivide: return emit_float_arithmetic(node, Inst::kIdDivsd);
        case Do::FloatLesser: return emit_float_arithmetic(node, Inst::kIdMinsd);
        case Do::FloatGreater: return emit_float_arithmetic(node, Inst::kIdMaxsd);
        case Do::SquareRoot:
            load_into(float_result_register(node), input(0));
            code_.sqrtsd(float_result_register(node), float_result_register(node));
            return deliver(node, float_result_register(node));
        case Do::IntToFloat:
            // The conversion would otherwise wait for the register's old value.
            code_.xorps(float_result_register(node), float_result_register(node));
            code_.cvtsi2sd(float_result_register(node), in_register(input(0), rax));
            return deliver(node, float_result_register(node));
        case Do::FloatToInt:
            code_.cvttsd2si(result_register(node), in_float_register(input(0), xmm0));
            return deliver(node, result_register(node));
        case Do::BitsOfFloat: return deliver(node, in_float_register(input(0), xmm0));
        case Do::FloatOfBits: return deliver(node, in_register(input(0), rax));
        case Do::Unbox: return emit_unbox(node);
        case Do::Box: return emit_box(node);
        case Do::Allocate: return emit_allocation(node);
        case Do::Test: code_.j(negateCond(emit_comparison(node)), failure_of(node)); return;
        case Do::HasKind:
            // A 16-bit immediate would stall the decoder.
            code_.movzx(eax, ptr(in_register(input(0), rax), 0, node.storage == Storage::Uint8 ? 1 : 2));
            code_.cmp(eax, node.immediate);
            code_.jne(failure_of(node));
            return;
        case Do::HasHeader:
            code_.mov(rcx, pooled(node.immediate));
            code_.cmp(rcx, qword_ptr(in_register(input(0), rax)));
            code_.jne(failure_of(node));
            return;
        case Do::Compute:
        case Do::CallService:
        case Do::CallCompiled: return emit_call(node);
        case Do::CountSteps: code_.sub(kFuel, node.immediate); return;
        case Do::Poll:
            node.immediate != 0 ? code_.sub(kFuel, node.immediate) : code_.test(kFuel, kFuel);
            return retry_with(CondCode::kL, address_of_function(services::refuel), node.exit);
        case Do::CheckTrust:
            code_.cmp(ptr_rel(std::bit_cast<uint64_t>(unit_.is_trusted), 1), 0);
            return retry_with(CondCode::kE, address_of_function(services::renew_trust), node.exit,
                              [this] { code_.mov(rdx, asmjit::imm(&unit_)); });
        case Do::CheckStack:
            code_.cmp(rsp, piece_.in_vm(&vm_.stack_floor()));
            return retry_with(CondCode::kB, address_of_function(services::make_room_on_stack), node.exit);
        case Do::Leave: code_.jmp(label_of(node.exit)); return;
        case Do::Transfer:
            code_.add(rsp, frame_size_);
            code_.jmp(ptr_rel(static_cast<uint64_t>(node.immediate), 8));
            return;
        case Do::Return: load_into(rax, input(0)); return emit_return();
        case Do::Constant:
        case Do::TheVm:
        case Do::Phi:
        case Do::Tuple:
        case Do::Sum:
        case Do::Object:
        case Do::Product: piece_.has_failed = true;  // these are in no block
    }
}

void Emitter::retry_with(CondCode condition, const void* service, const Exit& exit, std::function<void()> prepare) {
    const asmjit::Label back = code_.newLabel();
    code_.j(condition, out_of_line([=, this, prepare = std::move(prepare)] {
                if (prepare) prepare();
                code_.mov(rax, asmjit::imm(service));
                code_.call(asmjit::imm(stubs_.preserving_call));
                code_.test(rax, rax);
                code_.jnz(back);
                code_.jmp(label_of(exit));
            }));
    code_.bind(back);
}

// Gives the flags' condition that says that the node's holds.
CondCode Emitter::emit_comparison(const Node& node) {
    const Node* left = node.inputs[0];
    const Node* right = node.inputs[1];
    const bool is_negated = static_cast<int>(node.condition) % 2 != 0;
    const Condition condition = is_negated ? opposite(node.condition) : node.condition;
    CondCode result = CondCode::kE;
    if (condition == Condition::FloatEqual && left == right) {
        const Xmm number = in_float_register(*left, xmm0);
        code_.ucomisd(number, number);
        result = CondCode::kNP;
    } else if (condition == Condition::FloatEqual) {
        load_into(xmm0, *left);
        code_.cmpsd(xmm0, in_float_register(*right, xmm1), 0);
        code_.movd(eax, xmm0);
        code_.test(eax, eax);
        result = CondCode::kNE;
    } else if (condition > Condition::FloatEqual) {
        // This way round, a NaN makes both false.
        code_.emit(Inst::kIdUcomisd, in_float_register(*right, xmm0), operand_of(*left));
        result = condition == Condition::FloatLess ? CondCode::kA : CondCode::kAE;
    } else {
        const bool is_swapped = left->is_constant();
        if (is_swapped) std::swap(left, right);
        const asmjit::Operand second = operand_of(*right);
        const asmjit::Operand first = second.isMem() ? in_register(*left, rax) : register_or_memory(*left, rax);
        if (condition != Condition::NoBits) {
            code_.emit(Inst::kIdCmp, first, second);
        } else {
            second.isMem() ? code_.emit(Inst::kIdTest, second, first) : code_.emit(Inst::kIdTest, first, second);
        }
        if (condition == Condition::Less) result = is_swapped ? CondCode::kG : CondCode::kL;
        if (condition == Condition::Greater) result = is_swapped ? CondCode::kL : CondCode::kG;
        if (condition == Condition::Below) result = is_swapped ? CondCode::kA : CondCode::kB;
    }
    return is_negated ? negateCond(result) : result;
}

Mem Emitter::address_of(const Node& node, size_t first_input) {
    const auto size = static_cast<uint32_t>(size_of(node.storage));
    const auto offset = static_cast<int32_t>(node.immediate);
    const Gp base = in_register(*node.inputs[first_input], rax);
    if (node.inputs.size() == first_input + 1) return ptr(base, offset, size);
    return ptr(base, in_register(*node.inputs[first_input + 1], rcx), static_cast<uint32_t>(std::countr_zero(size)),
               offset, size);
}

void Emitter::emit_load(const Node& node) {
    const Mem address = address_of(node, 0);
    const Gp result = result_register(node);
    switch (node.storage) {
        case Storage::Word: code_.mov(result, address); break;
        case Storage::Int32: code_.movsxd(result, address); break;
        case Storage::Uint32: code_.mov(result.r32(), address); break;
        case Storage::Int16:
        case Storage::Int8: code_.movsx(result, address); break;
        case Storage::Uint16:
        case Storage::Uint8: code_.movzx(result.r32(), address); break;
        case Storage::Double:
            code_.movsd(float_result_register(node), address);
            return deliver(node, float_result_register(node));
    }
    deliver(node, result);
}

void Emitter::emit_store(const Node& node) {
    const Node& value = *node.inputs[0];
    const Mem address = address_of(node, 1);
    if (node.storage == Storage::Double) {
        code_.movsd(address, in_float_register(value, xmm0));
    } else if (const asmjit::Operand operand = operand_of(value); operand.isImm()) {
        code_.emit(Inst::kIdMov, address, operand);
    } else {
        const Gp source = in_register(value, rdx);
        const Gp parts[] = {source.r8(), source.r16(), source.r32(), source};
        code_.mov(address, parts[std::countr_zero(address.size())]);
    }
}

// record_store(), for an address in the heap.
void Emitter::emit_barrier(const Node& node) {
    const asmjit::Label done = code_.newLabel();
    if (!node.inputs[0]->is_constant()) {
        code_.emit(Inst::kIdTest, operand_of(*node.inputs[0]), 7);
        code_.short_().jnz(done);
    }
    code_.lea(eax, address_of(node, 1));
    code_.shr(eax, std::countr_zero(kCardSize));
    code_.add(rax,
              pooled(std::bit_cast<int64_t>(running_cards + (card_of(vm_.heap.addresses().data()) & kCardsPerHalf))));
    code_.mov(byte_ptr(rax), 1);
    code_.bind(done);
}

void Emitter::emit_arithmetic(const Node& node, asmjit::InstId instruction, bool commutes) {
    const Node* left = node.inputs[0];
    const Node* right = node.inputs[1];
    if (commutes && (left->is_constant() || right->location == node.location)) std::swap(left, right);
    const Gp result = result_register(node, right);
    const asmjit::Operand second = operand_of(*right);
    if (instruction == Inst::kIdImul && second.isImm()) {
        code_.emit(instruction, result, register_or_memory(*left, rax), second);
    } else {
        load_into(result, *left);
        code_.emit(instruction, result, second);
    }
    if (node.info().nature == Nature::Check) code_.jo(failure_of(node));
    deliver(node, result);
}

void Emitter::emit_addition(const Node& node) {
    const asmjit::Operand left = operand_of(*node.inputs[0]);
    const asmjit::Operand right = operand_of(*node.inputs[1]);
    if (!left.isReg() || right.isMem()) return emit_arithmetic(node, Inst::kIdAdd, true);
    const auto& base = left.as<Gp>();
    code_.lea(result_register(node),
              right.isImm() ? ptr(base, right.as<asmjit::Imm>().valueAs<int32_t>()) : ptr(base, right.as<Gp>()));
    deliver(node, result_register(node));
}

void Emitter::emit_shift(const Node& node, asmjit::InstId instruction) {
    const Node& count = *node.inputs[1];
    if (!count.is_constant()) load_into(rcx, count);
    const Gp result = result_register(node);
    load_into(result, *node.inputs[0]);
    count.is_constant() ? code_.emit(instruction, result, count.immediate & 63) : code_.emit(instruction, result, cl);
    deliver(node, result);
}

void Emitter::emit_wide(const Node& node) {
    load_into(rax, *node.inputs[0]);
    const asmjit::Operand second = register_or_memory(*node.inputs[1], rcx);
    if (!node.is(Do::MultiplyHigh)) code_.xor_(edx, edx);
    code_.emit(node.is(Do::MultiplyHigh) ? Inst::kIdMul : Inst::kIdDiv, rdx, rax, second);
    deliver(node, node.is(Do::Quotient) ? rax : rdx);
}

void Emitter::emit_product_modulo(const Node& node) {
    load_into(rax, *node.inputs[0]);
    code_.emit(Inst::kIdImul, rdx, rax, register_or_memory(*node.inputs[1], rcx));
    if (const Node& addend = *node.inputs[2]; !addend.is_constant(0)) {
        load_into(rcx, addend);
        code_.sar(rcx, 63);
        code_.emit(Inst::kIdAdd, rax, operand_of(addend));
        code_.adc(rdx, rcx);
    }
    const Node& modulus = *node.inputs[3];
    const asmjit::Operand divisor = modulus.is_constant() ? pooled(modulus.immediate) : operand_of(modulus);
    const asmjit::Label divide = code_.newLabel();
    code_.emit(Inst::kIdCmp, rdx, divisor);
    // The quotient must fit a word, so the high half is reduced first if it is negative or large.
    code_.jae(out_of_line([=, this] {
        code_.mov(rcx, rax);
        code_.mov(rax, rdx);
        code_.cqo(rdx, rax);
        code_.emit(Inst::kIdIdiv, rdx, rax, divisor);
        code_.mov(rax, rcx);
        code_.test(rdx, rdx);
        code_.jns(divide);
        code_.emit(Inst::kIdAdd, rdx, divisor);
        code_.jmp(divide);
    }));
    code_.bind(divide);
    code_.emit(Inst::kIdDiv, rdx, rax, divisor);
    deliver(node, rdx);
}

void Emitter::emit_select(const Node& node) {
    const CondCode condition = emit_comparison(node);
    const Gp result = result_register(node, node.inputs[2]);
    load_into(result, *node.inputs[3]);
    code_.emit(Inst::cmovccFromCond(condition), result, register_or_memory(*node.inputs[2], rcx));
    deliver(node, result);
}

void Emitter::emit_float_arithmetic(const Node& node, asmjit::InstId instruction) {
    const Xmm result = float_result_register(node, node.inputs[0] != node.inputs[1] ? node.inputs[1] : nullptr);
    load_into(result, *node.inputs[0]);
    code_.emit(instruction, result, operand_of(*node.inputs[1]));
    deliver(node, result);
}

void Emitter::emit_unbox(const Node& node) {
    const Xmm result = float_result_register(node);
    const asmjit::Label done = code_.newLabel();
    const asmjit::Label failure = failure_of(node);
    load_into(rax, *node.inputs[0]);
    code_.lea(ecx, ptr(rax, -2));
    code_.test(cl, 3);
    code_.jnz(out_of_line([=, this, accepts_ints = node.immediate != 0] {
        const asmjit::Label is_no_int = code_.newLabel();
        if (accepts_ints) {
            constexpr int kExactBits = 53;
            code_.test(al, 1);
            code_.jz(is_no_int);
            code_.sar(rax, 1);
            code_.mov(rcx, rax);
            code_.sar(rcx, kExactBits);
            code_.add(rcx, 1);
            code_.cmp(rcx, 1);
            code_.ja(failure);
            code_.xorps(result, result);
            code_.cvtsi2sd(result, rax);
            code_.jmp(done);
        }
        code_.bind(is_no_int);
        code_.test(al, 7);
        code_.jnz(failure);
        code_.test(rax, rax);
        code_.jz(failure);
        code_.cmp(word_ptr(rax), static_cast<int>(Kind::Float));
        code_.jne(failure);
        code_.movsd(result, qword_ptr(rax, sizeof(BoxedFloat) - sizeof(double)));
        code_.ucomisd(result, result);
        code_.jp(failure);
        code_.jmp(done);
    }));
    code_.ror(rax, kFloatRotation);
    code_.sub(rax, pooled(kFloatBias));
    code_.movq(result, rax);
    code_.bind(done);
    deliver(node, result);
}

void Emitter::emit_box(const Node& node) {
    const Xmm number = in_float_register(*node.inputs[0], xmm0);
    code_.ucomisd(number, number);
    code_.jp(label_of(node.exit));
    code_.movq(rax, number);
    code_.add(rax, pooled(kFloatBias));
    code_.rol(rax, kFloatRotation);
    code_.lea(ecx, ptr(rax, -2));
    code_.test(cl, 3);
    Exit for_room = node.exit;
    for_room.reason = Reason::Collection;
    retry_with(CondCode::kNZ, address_of_function(services::box_float), for_room,
               [=, this] { code_.movq(rdx, number); });
    deliver(node, rax);
}

// As Heap::allocate_quickly(). The slow path gives a cell that is no longer on the list.
void Emitter::emit_allocation(const Node& node) {
    const Mem list = piece_.in_vm(vm_.heap.free_list(static_cast<size_t>(node.immediate)));
    const asmjit::Label done = code_.newLabel();
    code_.mov(rax, list);
    code_.test(rax, rax);
    code_.jz(out_of_line([=, this, &node] {
        code_.mov(edx, node.immediate);
        code_.mov(rax, asmjit::imm(services::allocate));
        code_.call(asmjit::imm(stubs_.preserving_call));
        code_.test(rax, rax);
        code_.jnz(done);
        code_.jmp(label_of(node.exit));
    }));
    code_.mov(rcx, qword_ptr(rax, 8));
    code_.mov(list, rcx);
    code_.mov(qword_ptr(rax, 8), 0);
    code_.bind(done);
    deliver(node, rax);
}

void Emitter::emit_call(const Node& node) {
    const uint32_t saved = node.preserved & ~(node.is(Do::CallCompiled) ? 0 : register_file().kept_by_services);
    const auto for_each_saved = [&](auto&& visit) {
        for (uint32_t rest = saved; rest != 0; rest &= rest - 1) {
            const int bit = std::countr_zero(rest);
            const auto slot = static_cast<uint16_t>(graph_.slot_count + std::popcount(preserved_ & ((1U << bit) - 1)));
            visit(Location{bit < 16 ? Where::Register : Where::FloatRegister, static_cast<uint16_t>(bit % 16)},
                  Location{Where::Slot, slot});
        }
    };
    for_each_saved([&](Location held, Location slot) { emit_move({slot, nullptr, held}); });
    if (node.is(Do::CallCompiled)) {
        code_.emit(Inst::kIdCall, node.inputs.empty() ? ptr_rel(static_cast<uint64_t>(node.immediate), 8)
                                                      : operand_of(*node.inputs[0]));
    } else {
        constexpr Gpq kArguments[] = {rdi, rsi, rdx, rcx, r8, r9};
        std::vector<Move> moves;
        uint16_t word_count = 0;
        uint16_t float_count = 0;
        for (const Node* input : node.inputs) {
            const Location target =
                input->form == Form::Float
                    ? Location{Where::FloatRegister, float_count++}
                    : Location{Where::Register, static_cast<uint16_t>(kArguments[word_count++].id())};
            moves.push_back({target, input->needs_location() ? nullptr : input, input->location});
        }
        emit_moves(std::move(moves), rax);
        if (node.is(Do::CallService)) piece_.store_fuel(rax);
        code_.call(pooled(node.immediate));
        if (node.is(Do::CallService)) piece_.load_fuel();
    }
    for_each_saved([&](Location held, Location slot) { emit_move({held, nullptr, slot}); });
    node.form == Form::Float ? deliver(node, xmm0) : deliver(node, rax);
}

}  // namespace fathom::jit::backend
