// Moving a generator's frame onto the stack and off it, for the dispatch loop, generator.cpp and compiled code.
#pragma once

#include <utility>

#include "interpreter/frames.h"
#include "interpreter/generator.h"

namespace fathom {

// Returns the new frame, which stands at the instruction that suspended it. There must be room for it.
[[gnu::always_inline]] inline Frame* start_running(Execution& execution, Frame* caller, Generator& generator,
                                                   Value* registers, bool has_native_caller,
                                                   const Generator::Taker* taker) {
    Frame* frame = caller + 1;
    *frame = {generator.code, generator.closure, registers, generator.instruction, &generator};
    execution.frame = generator.frame = frame;
    generator.taker = taker;
    generator.state = Generator::State::Running;
    generator.has_native_caller = has_native_caller;
    if (generator.is_handling || !execution.handled.is_none()) [[unlikely]] {
        const Value own = generator.handled;
        generator.handled = execution.handled;
        if (generator.is_handling) execution.handled = own;
    }
    return frame;
}

// The opposite, but for popping the frame.
[[gnu::always_inline]] inline void stop_running(Execution& execution, Generator& generator) {
    generator.frame = nullptr;
    generator.state = Generator::State::Suspended;
    if (generator.is_handling || generator.handled) [[unlikely]] {
        const Value callers = generator.handled.or_none();
        generator.handled = generator.is_handling ? execution.handled : Value();
        execution.handled = callers;
    }
}

[[gnu::always_inline]] inline void restore_registers(Generator& generator, Value* registers) {
    move_values(registers, generator.registers(), std::exchange(generator.saved_count, 0));
}

[[gnu::always_inline]] inline void save_registers(Generator& generator, Instruction* instruction,
                                                  const Value* registers) {
    const uint32_t count = generator.code->local_count + instruction->live;
    generator.instruction = instruction;
    generator.saved_count = count;
    move_values<Value>(generator.registers(), registers, count);
    record_store(&generator);  // one card is enough: the collector traces a generator whole
}

// Suspends the generator whose frame is on top, and pops that.
[[gnu::always_inline]] inline Generator& pop_generator(Execution& execution) {
    const Frame& frame = *execution.frame--;
    auto& generator = frame.continuation.as<Generator>();
    if (generator.saved_count == 0) save_registers(generator, frame.instruction, frame.registers);
    stop_running(execution, generator);
    return generator;
}

[[gnu::always_inline]] inline Instruction* deliver_sent(Generator& generator, const Frame& frame, Value value) {
    Instruction* instruction = frame.instruction;
    if (instruction->op == Op::Delegate) {
        generator.sent = value;
        return instruction;
    }
    if (instruction->op == Op::Yield) register_at(frame.registers, instruction->a) = value;
    return instruction + 1;
}

// Pushes the frame of a generator that is Created or Suspended, and those of the generators that it is delegating to,
// and delivers the value. There must be room for the first.
[[gnu::always_inline]] inline Instruction* push_generators(Vm& vm, Generator* generator, Value* registers, Value value,
                                                           bool has_native_caller, const Generator::Taker* taker) {
    Execution& execution = vm.execution;
    while (generator->instruction->op == Op::Delegate && !vm.is_tracing) {
        auto* inner = register_at(generator->registers(), generator->instruction->b).try_as<Generator>();
        if (inner == nullptr || inner->state != Generator::State::Suspended ||
            inner->flavor == Generator::Flavor::AsyncGenerator ||
            !has_room_for_frame(execution, execution.frame + 1, *inner->code, registers)) {
            break;
        }
        start_running(execution, execution.frame, *generator, generator->registers(),
                      std::exchange(has_native_caller, false), taker);
        generator = inner;
        vm.poll();
    }
    restore_registers(*generator, registers);
    return deliver_sent(
        *generator, *start_running(execution, execution.frame, *generator, registers, has_native_caller, taker), value);
}

}  // namespace fathom
