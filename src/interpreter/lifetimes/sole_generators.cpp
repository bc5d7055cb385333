#include "interpreter/lifetimes/sole_generators.h"

#include <algorithm>

#include "interpreter/instructions/handlers.h"
#include "interpreter/lifetimes/finalizers.h"
#include "runtime/containers/dict.h"
#include "runtime/errors/exception.h"
#include "runtime/internals.h"

namespace fathom {
namespace {

constexpr int32_t kRegister = sizeof(Value);

Instruction* after(Instruction* instruction) {
    instruction = following(instruction);
    return instruction->op == Op::Charge ? instruction + 1 : instruction;
}

bool is_load(Op op) { return op == Op::LoadConstant || op == Op::Move || op == Op::LoadGlobal || op == Op::LoadName; }

// Whether the value in the temporary is the first argument of next(), any() or all(), and at most one load comes first.
bool goes_to_builtin(Vm& vm, const Frame& frame, Instruction* instruction, int32_t temporary) {
    if (is_load(instruction->op) && instruction->a == temporary + kRegister) instruction = after(instruction);
    if (instruction->op != Op::Call || instruction->b != temporary - kRegister) return false;
    const Value callee = register_at(frame.registers, instruction->b);
    return std::ranges::count(vm.internals().generator_consumers, callee) != 0;
}

bool is_open_and_sole(Value value) {
    const Generator* generator = value ? value.try_as<Generator>() : nullptr;
    return generator != nullptr && generator->has_sole_owner && generator->state == Generator::State::Suspended;
}

}  // namespace

bool will_have_sole_owner(Vm& vm, const Frame& frame) {
    const Frame& caller = (&frame)[-1];
    if (frame.continuation || caller.code == nullptr) return false;
    const Generator* const outer = generator_of(caller);
    const bool will_end = outer == nullptr || outer->has_sole_owner;
    for (Instruction* call = caller.instruction;;) {
        const int32_t result = call->a;
        if (static_cast<uint32_t>(result / kRegister) < caller.code->local_count) return false;
        Instruction* const user = after(call);
        if (user->op == Op::GetIterator) return will_end && user->b == result && (user->flag & kLoopOwnsIterator) != 0;
        if (user->op == Op::GetYieldFrom) return will_end && user->b == result;
        if (user->op != Op::MakeIterator) return goes_to_builtin(vm, caller, user, result);
        call = after(user);
        if (user->b != result || call->op != Op::Call) return false;
    }
}

void watch_generator(Vm& vm, Generator& generator, const Frame& frame) {
    vm.internals().lifetimes.has_sole_generators |= generator.has_sole_owner;
    // An event loop sees its coroutines to their end, as `contextmanager` does its generators.
    const Code* const caller = (&frame)[-1].code;
    const bool could_tell =
        frame.code->handler_count != 0 && !generator.has_sole_owner && !frame.code->source->is_embedded &&
        !(generator.flavor == Generator::Flavor::Coroutine && vm.modules->get(vm.name("asyncio"))) &&
        !(caller != nullptr && is_from_library(*caller, "contextlib."));
    watch_for_death(vm, generator, could_tell ? interest_of(&frame) : Interest::None);
}

Next handlers::end_loop(Vm& vm, InstructionView current) {
    drop_sole_generator(vm, current.a());
    return current.next();
}

void drop_sole_generator(Vm& vm, Value value) {
    if (!is_open_and_sole(value) || !can_run_finalizers(vm)) return;
    vm.guard_stack();
    auto& generator = value.as<Generator>();
    ExceptionObject* const pending = vm.pending() != nullptr ? &vm.take_pending() : nullptr;
    if (close_generator(vm, generator).raised()) report_failed_close(vm, generator);
    if (pending != nullptr) static_cast<void>(vm.reraise(*pending));
}

void drop_temporaries(Vm& vm, const Frame& frame, size_t first) {
    const Instruction& instruction = *frame.instruction;
    size_t end = frame.code->local_count + instruction.live;
    // A call destroys its arguments.
    if (instruction.op >= Op::Call && instruction.op <= Op::CallSpread)
        end = static_cast<size_t>(instruction.b / kRegister);
    while (end-- > first) {
        const Value value = frame.registers[end];
        if (reinterpret_cast<uintptr_t>(vm.heap.find_cell(value.word())) == value.word())
            drop_sole_generator(vm, value);
    }
}

bool owns_sole_generator(Generator& generator) {
    const std::span saved(generator.registers(), generator.saved_count);
    return generator.has_sole_owner && std::ranges::any_of(saved, is_open_and_sole);
}

}  // namespace fathom
