// The code that all units share.
#include "jit/x64/machine.h"

#include <unistd.h>

#include "jit/exits.h"
#include "jit/tier.h"

namespace fathom::jit::backend {
namespace {

using namespace x86;

constexpr Gpq kKeptByServices[] = {rbx, rbp, r12, r13};
constexpr Gpq kLostToServices[] = {rsi, rdi, r8, r9, r10, r11};
constexpr uint32_t kFirstFloatRegister = 2;
constexpr uint32_t kRegisterCount = 16;

constexpr uint32_t mask_of(std::span<const Gpq> registers) {
    uint32_t mask = 0;
    for (const Gpq& each : registers) mask |= 1U << each.id();
    return mask;
}

void emit_entry(Piece& piece) {
    Assembler& code = piece.assembler;
    const Gpq kept[] = {rbx, rbp, r12, r13, kVm, kFuel, rax};  // the last aligns the stack
    for (const Gpq& each : kept) code.push(each);
    code.mov(kVm, rdi);
    piece.load_fuel();
    code.call(rsi);
    piece.store_fuel(rcx);
    code.pop(rcx);
    for (size_t index = std::size(kept) - 1; index-- > 0;) code.pop(kept[index]);
    code.ret();
}

// Calls rax with the Vm and rdx, and keeps every register that holds a value.
void emit_preserving_call(Piece& piece) {
    Assembler& code = piece.assembler;
    constexpr int kRoom = 8 * (kRegisterCount - kFirstFloatRegister) + 8;
    const auto place_of = [](uint32_t index) {
        return qword_ptr(rsp, static_cast<int>(8 * (index - kFirstFloatRegister)));
    };
    for (const Gpq& each : kLostToServices) code.push(each);
    code.sub(rsp, kRoom);
    for (uint32_t index = kFirstFloatRegister; index < kRegisterCount; ++index) code.movsd(place_of(index), xmm(index));
    piece.store_fuel(rcx);
    code.mov(rdi, kVm);
    code.mov(rsi, rdx);
    code.call(rax);
    piece.load_fuel();
    for (uint32_t index = kFirstFloatRegister; index < kRegisterCount; ++index) code.movsd(xmm(index), place_of(index));
    code.add(rsp, kRoom);
    for (size_t index = std::size(kLostToServices); index-- > 0;) code.pop(kLostToServices[index]);
    code.ret();
}

// rax is the ExitRecord.
void emit_exit(Piece& piece) {
    Assembler& code = piece.assembler;
    constexpr int kRoom = sizeof(MachineState) + 8;
    code.sub(rsp, kRoom);
    for (uint32_t index = 0; index < kRegisterCount; ++index) {
        if ((register_file().available >> index & 1) != 0)
            code.mov(qword_ptr(rsp, static_cast<int>(8 * index)), gpq(index));
        if (index >= kFirstFloatRegister)
            code.movsd(qword_ptr(rsp, static_cast<int>(8 * (kRegisterCount + index))), xmm(index));
    }
    piece.store_fuel(rcx);
    code.mov(rdi, kVm);
    code.mov(rsi, rax);
    code.mov(rdx, rsp);
    code.lea(rcx, ptr(rsp, kRoom + 8));
    code.mov(rax, asmjit::imm(take_exit));
    code.call(rax);
    piece.load_fuel();
    code.add(rsp, kRoom);
    code.ret();
}

}  // namespace

const RegisterFile& register_file() {
    static constexpr RegisterFile kFile{
        mask_of(kKeptByServices) | mask_of(kLostToServices) | UINT32_MAX << (16 + kFirstFloatRegister),
        mask_of(kKeptByServices)};
    return kFile;
}

Piece::Piece(Vm& vm, CodeSpace& space) : vm_(vm), space_(space), start_(space.next_code()) {
    has_failed = holder.init(asmjit::Environment::host(), std::bit_cast<uint64_t>(start_)) != asmjit::kErrorOk;
    holder.setErrorHandler(this);
    if (vm.jit_options.dumps_code) holder.setLogger(&logger_);
    holder.attach(&assembler);
}

void Piece::handleError(asmjit::Error /*error*/, const char* message, asmjit::BaseEmitter* /*origin*/) {
    has_failed = true;
    if (vm_.jit_options.dumps_code || vm_.jit_options.dumps_exits)
        write_fully(STDERR_FILENO, std::string(message) + "\n");
}

Mem Piece::in_vm(const void* member) const {
    return qword_ptr(kVm, static_cast<int>(static_cast<const char*>(member) - reinterpret_cast<const char*>(&vm_)));
}

void Piece::store_fuel(const Gp& scratch) {
    assembler.lea(scratch, ptr(kFuel, kFuelMargin));
    assembler.mov(in_vm(&vm_.fuel()), scratch);
}

void Piece::load_fuel() {
    assembler.mov(kFuel, in_vm(&vm_.fuel()));
    assembler.sub(kFuel, kFuelMargin);
}

const void* Piece::install() {
    if (vm_.jit_options.dumps_code) write_fully(STDERR_FILENO, {logger_.data(), logger_.dataSize()});
    if (has_failed || holder.hasUnresolvedLinks() || holder.hasRelocEntries()) return nullptr;
    const asmjit::CodeBuffer& buffer = holder.textSection()->buffer();
    return space_.install({buffer.data(), buffer.size()}) ? start_ : nullptr;
}

bool install_stubs(Vm& vm, CodeSpace& space, Stubs& stubs) {
    // The write barrier of compiled code takes all the heap to be in one half of the cards.
    const std::span heap = vm.heap.addresses();
    if (card_of(&heap.front()) / kCardsPerHalf != card_of(&heap.back()) / kCardsPerHalf) return false;
    Piece piece(vm, space);
    stubs.enter = std::bit_cast<decltype(stubs.enter)>(piece.address_here());
    emit_entry(piece);
    stubs.preserving_call = piece.address_here();
    emit_preserving_call(piece);
    stubs.exit = piece.address_here();
    emit_exit(piece);
    stubs.interpret = piece.address_here();
    piece.assembler.mov(rcx, asmjit::imm(stubs.next_instruction));
    piece.assembler.xor_(eax, eax);
    piece.assembler.mov(qword_ptr(rcx), rax);
    piece.assembler.mov(rcx, asmjit::imm(stubs.must_interpret));
    piece.assembler.mov(byte_ptr(rcx), al);
    piece.assembler.ret();
    return piece.install() != nullptr;
}

}  // namespace fathom::jit::backend
