#include "interpreter/tracing/follower.h"

#include <algorithm>
#include <utility>

#include "interpreter/frames.h"
#include "interpreter/generator.h"
#include "interpreter/halt.h"
#include "runtime/code/outline.h"
#include "runtime/containers/list.h"
#include "runtime/errors/exception.h"
#include "runtime/guard/test_guard.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

using Phase = Progress::Phase;

constexpr const Instruction* kAsUsual = nullptr;

constexpr bool is_call(Op op) { return (op >= Op::Call && op <= Op::CallSpread) || op == Op::ExitContext; }

Value offset_of(uint32_t place) { return Value::small_int(2 * int64_t{place}); }

// The callee of a call instruction, and its first argument or empty.
std::pair<Value, Value> parts_of_call(InstructionView current) {
    const Op op = current.instruction->op;
    const Value* block = current.from_b();
    if (op == Op::ExitContext)
        return {block[0], current.c().is_none() ? current.c() : &current.c().as_object()->type()};
    if (op == Op::CallSpread) {
        const Values spread = block[1].is<Tuple>()  ? block[1].as<Tuple>().values()
                              : block[1].is<List>() ? block[1].as<List>().values()
                                                    : Values();
        return {block[0], spread.empty() ? Value() : spread[0]};
    }
    const bool is_method = op == Op::CallMethod || (op == Op::CallKeywords && current.flag());
    if (is_method && block[1]) return {block[0], block[1]};
    return {block[0], current.count() != 0 ? block[is_method ? 2 : 1] : Value()};
}

// Follows the innermost frame for one instruction or exception.
class Follower {
public:
    Follower(Vm& vm, FrameObject& object)
        : vm_(vm),
          current_{*vm.execution.frame, vm.execution.frame->instruction},
          object_(object),
          progress_(object.progress),
          outline_(vm, current_.code()) {}

    Next follow_instruction() {
        const Op op = current_.instruction->op;
        if (progress_.phase != Phase::Running) {
            if (offset() < outline_.start()) return kAsUsual;
            TRY(take_up());
        }
        // Some instructions start again once they have prepared themselves.
        if (progress_.previous == current_.instruction && info_of(op).operands[2] != Operand::Target) return kAsUsual;
        if (progress_.previous != nullptr) TRY(leave(*std::exchange(progress_.previous, nullptr)));
        if (op == Op::Jump || op == Op::CountSteps || op == Op::Milestone || op == Op::Charge) return kAsUsual;
        if (op == Op::ForNext && progress_.place >= outline_.destination(current_.code(), place(), true)) {
            progress_.has_looped = true;
        }
        TRY(arrive(place()));
        progress_.previous = current_.instruction;
        return begin(op);
    }

    Status follow_exception(Event event, ExceptionObject& exception) {
        if (progress_.phase != Phase::Running) progress_.place = offset() < outline_.start() ? 0 : place();
        progress_.phase = Phase::Running;
        progress_.previous = nullptr;
        progress_.has_looped = false;
        TRY(finish_native_call(Event::NativeRaise));
        return tell(event, &exception);
    }

private:
    uint32_t offset_of_instruction(const Instruction& instruction) const {
        return static_cast<uint32_t>(&instruction - current_.code().entry);
    }
    uint32_t offset() const { return offset_of_instruction(*current_.instruction); }
    uint32_t place() const { return outline_.place_at(offset()); }
    Status tell(Event event, Value first = {}, Value second = {}) { return report(vm_, object_, event, first, second); }

    // The frame has just started or resumed, or else listening began while it was in a call.
    Status take_up() {
        const bool was_suspended = std::exchange(progress_.phase, Phase::Running) == Phase::Suspended;
        progress_.previous = nullptr;
        progress_.callee = progress_.first_argument = Value();
        progress_.has_looped = false;
        if (!was_suspended && offset() == outline_.start()) {
            progress_.place = 0;
            TRY(tell(Event::Start));
            return pass_waypoints(outline_[0].on_fall);
        }
        const bool is_delegating = current_.instruction->op == Op::Delegate;
        progress_.place = is_delegating ? place() : outline_.place_at(offset() - 1);
        Instruction* last = current_.code().entry + outline_[progress_.place].offset;
        if (last->op == Op::Yield || is_delegating || was_suspended) {
            if (last->op == Op::Yield || last->op == Op::Delegate) ++progress_.place;
            TRY(tell(Event::Resume));
        }
        if (!is_delegating && last->op != Op::Loop) progress_.previous = last;
        return {};
    }

    Status leave(Instruction& instruction) {
        const uint32_t from = outline_.place_at(offset_of_instruction(instruction));
        const Op op = instruction.op;
        const bool jumps = op == Op::Loop || (is_branch(op) && current_.instruction != following(&instruction));
        TRY(finish_native_call(Event::NativeReturn));
        // CPython has an instruction here, which deals with the result. It is where `breakpoint()` stops.
        if (is_call(op)) TRY(tell(Event::Instruction));
        if (is_branch(op) && outline_[from].kind == Place::Kind::Instruction) {
            const Value destination = offset_of(outline_.destination(current_.code(), from, jumps));
            TRY(tell(jumps == (op == Op::ForNext) ? Event::BranchLeft : Event::BranchRight, destination));
        }
        if (op == Op::Loop) progress_.has_looped = true;
        return pass_waypoints(jumps ? outline_[from].on_jump : outline_[from].on_fall);
    }

    Status pass_waypoints(uint32_t first) {
        for (uint32_t waypoint = first; waypoint != 0; waypoint = outline_[waypoint].on_fall) {
            vm_.poll();
            TRY(arrive(waypoint));
        }
        return {};
    }

    Status arrive(uint32_t place) {
        if (outline_[place].kind == Place::Kind::Implicit) return {};
        const uint32_t line = outline_[place].range.line;
        const bool is_same_line = progress_.place != 0 && outline_[progress_.place].range.line == line;
        const bool has_looped = std::exchange(progress_.has_looped, false);
        if (has_looped) {
            // The test of a `for` lies after its body, but a debugger looks for a jump that does not go forward.
            if (is_same_line) progress_.place = std::max(progress_.place, place);
            TRY(tell(Event::Jump, offset_of(place)));
        }
        progress_.place = place;
        if (!is_same_line) {
            TRY(tell(Event::Line, Value::small_int(line)));
        } else if (has_looped) {
            TRY(report_same_line(vm_, object_));
        }
        return tell(Event::Instruction);
    }

    Next begin(Op op) {
        if (op == Op::Delegate) return delegate();
        if (op == Op::ForNext) return take_next_item();
        if (op == Op::Return) TRY(tell(Event::Return, current_.a()));
        if (op == Op::ReturnConstant) TRY(tell(Event::Return, constant_operand(current_.instruction)));
        if (op == Op::Yield) TRY(suspend(current_.b()));
        if (is_call(op)) TRY(begin_call());
        return kAsUsual;
    }

    Status suspend(Value item) {
        TRY(tell(Event::Yield, item));
        progress_.phase = Phase::Suspended;
        return {};
    }

    Status begin_call() {
        const auto [callee, first_argument] = parts_of_call(current_);
        TRY(tell(Event::Call, callee, first_argument));
        if ((callee.is<BoundMethod>() ? Value(callee.as<BoundMethod>().function) : callee).is<Function>()) return {};
        progress_.callee = callee;
        progress_.first_argument = first_argument;
        return {};
    }

    Status finish_native_call(Event event) {
        const Value callee = progress_.callee;
        const Value first_argument = progress_.first_argument;
        if (!callee) return {};
        progress_.callee = progress_.first_argument = Value();
        return tell(event, callee, first_argument);
    }

    // The StopIteration that ends a loop is an event, which the instruction would swallow.
    Next take_next_item() {
        const Value iterator = current_.b();
        if (iterator.is_small_int() || current_.from_b()[1].is_small_int()) return kAsUsual;
        const Type& type = vm_.type_of(iterator);
        const Value method = type.special(Special::Next);
        if (!iterator.is<Generator>() && (type.next != nullptr || !method)) return kAsUsual;
        vm_.poll();
        const Result<Value> item =
            type.next != nullptr ? type.next(vm_, *iterator.as_object()) : call_unbound(vm_, method, iterator);
        if (item.raised()) {
            if (!vm_.pending_is(StopIteration)) return Raised{};
            TRY(tell(Event::Raise, &vm_.take_pending()));
            return current_.next();
        }
        if (!item.value()) return current_.next();
        current_.a() = item.value();
        return count_step(vm_, current_, target_of(current_.instruction));
    }

    // Each generator of a chain yields and resumes for itself.
    Next delegate() {
        const bool is_generator = current_.b().is<Generator>();
        const Value sent = take_sent_value(current_.frame);
        bool has_returned = false;
        const Value value = TRY(send_to_delegate(vm_, current_.b(), sent, has_returned));
        if (!has_returned) {
            TRY(suspend(value));
            return suspend_generator(vm_, value);
        }
        if (is_generator) {
            static_cast<void>(raise_return_value(vm_, value));
            TRY(tell(Event::StopIteration, &vm_.take_pending()));
        }
        return current_.write(value);
    }

    Vm& vm_;
    InstructionView current_;
    FrameObject& object_;
    Progress& progress_;
    Outline outline_;
};

// The object of the innermost frame, or null if nobody is to hear of it.
FrameObject* followed_frame(Vm& vm) {
    Frame& frame = *vm.execution.frame;
    Code& code = *frame.code;
    // Such a frame only makes the generator.
    if ((code.flags & (kGenerator | kCoroutine | kAsyncGenerator)) != 0 && generator_of(frame) == nullptr)
        return nullptr;
    if (vm.internals().thread->is_reporting || !vm.is_counting() || is_never_traced(code) || !has_listeners(vm, code)) {
        if (const Value known = existing_frame_object(frame)) known.as<FrameObject>().progress.phase = Phase::Unknown;
        return nullptr;
    }
    FrameObject& object = frame_object_of(vm, frame);
    Progress& progress = object.progress;
    const uint32_t epoch = vm.state<Tools>().epoch;
    if (std::exchange(progress.epoch, epoch) != epoch) progress.phase = Phase::Unknown;
    // A generator may have another caller each time that it resumes.
    if (progress.phase != Phase::Running && (progress.phase != Phase::Hidden || generator_of(frame) != nullptr)) {
        if (!may_trace_running_frame(vm)) {
            progress.phase = Phase::Hidden;
        } else if (progress.phase == Phase::Hidden) {
            progress.phase = Phase::Unknown;
        }
    }
    return progress.phase != Phase::Hidden ? &object : nullptr;
}

ExceptionObject& tell_of_exception(Vm& vm, Event event, ExceptionObject& exception) {
    FrameObject* object = followed_frame(vm);
    if (object == nullptr || !Follower(vm, *object).follow_exception(event, exception).raised()) return exception;
    return vm.take_pending();
}

}  // namespace

Next follow_instruction(Vm& vm, InstructionView current) {
    current.frame.instruction = current.instruction;
    if (vm.internals().halt != nullptr) {
        if (const Next other = enforce_halt(vm, current); other.instruction != nullptr) return other;
    }
    FrameObject* object = followed_frame(vm);
    return object != nullptr ? Follower(vm, *object).follow_instruction() : kAsUsual;
}

ExceptionObject& follow_exception(Vm& vm, bool is_new_here, ExceptionObject& exception) {
    ExceptionObject& raised = tell_of_exception(vm, is_new_here ? Event::Raise : Event::Reraise, exception);
    const Frame& frame = *vm.execution.frame;
    const bool is_handled = find_handler(*frame.code, frame.instruction) != nullptr;
    return tell_of_exception(vm, is_handled ? Event::ExceptionHandled : Event::Unwind, raised);
}

ExceptionObject& follow_throw(Vm& vm, ExceptionObject& exception) {
    // It may have been run by a listener since it was last seen.
    if (const Value known = existing_frame_object(*vm.execution.frame)) {
        known.as<FrameObject>().progress.phase = Phase::Unknown;
    }
    return tell_of_exception(vm, Event::Throw, exception);
}

}  // namespace fathom
