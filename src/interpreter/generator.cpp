#include "interpreter/generator.h"

#include <utility>

#include "interpreter/frame_object.h"
#include "interpreter/frames.h"
#include "interpreter/generator_switch.h"
#include "interpreter/instructions/handlers.h"
#include "interpreter/lifetimes/sole_generators.h"
#include "interpreter/tracing/follower.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

using Flavor = Generator::Flavor;
using State = Generator::State;

using Taker = Generator::Taker;

Result<Frame*> push_generator(Vm& vm, Generator& generator) {
    Value* registers = free_registers(vm.execution);
    TRY(reserve_frame(vm, *generator.code, registers, FrameStart::Resumption));
    restore_registers(generator, registers);
    return start_running(vm.execution, vm.execution.frame, generator, registers, true, nullptr);
}

[[gnu::always_inline]] inline Next resume(Vm& vm, Generator* generator, Value value, bool has_native_caller,
                                          const Taker* taker) {
    Value* const registers = free_registers(vm.execution);
    TRY(reserve_frame(vm, *generator->code, registers, FrameStart::Resumption));
    return push_generators(vm, generator, registers, value, has_native_caller, taker);
}

// No frame has been pushed if this raises, so the exception is not the dispatch loop's to unwind.
[[gnu::always_inline]] inline Result<Instruction*> resume_for_native(Vm& vm, Generator& generator, Value value,
                                                                     const Taker* taker) {
    Instruction* next = resume(vm, &generator, value, true, taker).instruction;
    return next != &kUnwindInstruction ? Result<Instruction*>(next) : Raised{};
}

// The value goes up through every generator that is delegating, to the loop or the native code that wants it.
[[gnu::always_inline]] inline Next suspend(Vm& vm, Value value) {
    Execution& execution = vm.execution;
    for (;;) {
        if (pop_generator(execution).has_native_caller) return leave_with(vm, value);
        const Frame* const frame = execution.frame;
        if (frame->instruction->op == Op::ForNext) {
            register_at(frame->registers, frame->instruction->a) = value;
            return target_of(frame->instruction);
        }
    }
}

void end_frame(Vm& vm, Generator& generator) {
    if (generator.frame_object != nullptr) detach_frame_object(vm, *generator.frame_object);
    vm.execution.handled = generator.handled.or_none();
    Value* const registers = vm.execution.frame->registers;
    Frame& caller = *--vm.execution.frame;
    if (Generator* outer = generator_of(caller); outer != nullptr && outer->saved_count != 0) {
        restore_registers(*outer, caller.registers = registers);
    }
    generator.finish();
    stop_watching_if_newest(vm, generator);
}

// True if the generator can run; false if it has finished.
Result<bool> check_resumable(Vm& vm, const Generator& generator) {
    if (generator.state == State::Running) return vm.raise(ValueError, "{} already executing", generator.noun());
    if (generator.state != State::Finished) return true;
    if (generator.flavor == Flavor::Coroutine) return vm.raise(RuntimeError, "cannot reuse already awaited coroutine");
    return false;
}

// Turns the pending StopIteration into its value.
Result<Value> take_return_value(Vm& vm) {
    if (!vm.pending_is(StopIteration)) return Raised{};
    return static_cast<StopIterationObject&>(vm.take_pending()).value.or_none();
}

bool is_native_delegate(Value iterator) {
    return iterator.is<Generator>() && iterator.as<Generator>().flavor != Flavor::AsyncGenerator;
}

Status close_delegate(Vm& vm, Value delegate) {
    if (is_native_delegate(delegate)) {
        TRY(close_generator(vm, delegate.as<Generator>()));
        return {};
    }
    const Result<Value> close = find_attribute(vm, delegate, vm.name("close"));
    if (close.raised()) {
        report_unraisable(vm, delegate, "Exception ignored while closing generator");
    } else if (close.value()) {
        TRY(call(vm, close.value()));
    }
    return {};
}

// What the delegate yielded, or with `has_returned` set, what it returned.
Result<Value> throw_into_delegate(Vm& vm, Value delegate, ExceptionObject& exception, bool& has_returned) {
    if (is_native_delegate(delegate)) {
        const Result<Value> value = throw_into_generator(vm, delegate.as<Generator>(), exception);
        has_returned = delegate.as<Generator>().state == State::Finished;
        return value.raised() ? take_return_value(vm) : value;
    }
    const Value method = TRY(find_attribute(vm, delegate, vm.name("throw")));
    const Result<Value> yielded = method ? call(vm, method, &exception) : vm.reraise(exception);
    has_returned = yielded.raised();
    return has_returned ? take_return_value(vm) : yielded;
}

Result<Value> raise_inside(Vm& vm, Generator& generator, ExceptionObject& thrown) {
    TRY(push_generator(vm, generator));
    ExceptionObject& exception = vm.is_tracing ? follow_throw(vm, thrown) : thrown;
    return run_frames(vm, generator.is_handling ? vm.raise(exception) : vm.reraise(exception));
}

Result<Value> throw_or_close(Vm& vm, Generator& generator, ExceptionObject& exception, bool closes_delegate) {
    const Value delegate = generator.delegate();
    if (!delegate) return raise_inside(vm, generator, exception);
    vm.guard_stack();
    vm.poll();
    bool has_returned = false;
    // It is on the stack meanwhile, for the delegate to see.
    const Value* registers = TRY(push_generator(vm, generator))->registers;
    Result<Value> outcome = Raised{};
    if (!closes_delegate) {
        outcome = throw_into_delegate(vm, delegate, exception, has_returned);
    } else if (!close_delegate(vm, delegate).raised()) {
        outcome = vm.reraise(exception);
    }
    save_registers(generator, generator.instruction, registers);
    stop_running(vm.execution, generator);
    --vm.execution.frame;
    if (outcome.raised()) return raise_inside(vm, generator, vm.take_pending());
    if (!has_returned) return outcome;
    Frame& frame = *TRY(push_generator(vm, generator));
    return run_frames(vm, InstructionView{frame, frame.instruction}.write(outcome.value()));
}

bool is_coroutine(Value value) {
    return value.is<Generator>() && (value.as<Generator>().flavor == Flavor::Coroutine ||
                                     (value.as<Generator>().code->flags & kIterableCoroutine) != 0);
}

// Its names, and for a coroutine the frames that made it.
[[gnu::noinline]] void record_provenance(Vm& vm, Generator& generator, const Frame& frame) {
    if (const Function* function = frame.code->namesake) {
        generator.name = function->name;
        generator.qualified_name = function->qualified_name;
    }
    if (generator.flavor != Flavor::Coroutine || vm.coroutine_origin_depth == 0) return;
    List& origin = *List::create(vm);
    for (const Frame* caller = &frame - 1; caller->code != nullptr && origin.size() < vm.coroutine_origin_depth;
         --caller) {
        vm.poll();
        Code& code = *caller->code;
        if (is_frame_skipped(vm, code)) continue;
        const uint32_t line = position_at(vm, code, static_cast<uint32_t>(caller->instruction - code.entry)).line;
        origin.append(vm, Tuple::of(vm, code.source->filename, Value::small_int(line), code.name));
    }
    generator.finalizer = Tuple::create(vm, origin.values());
}

}  // namespace

void Generator::trace(Tracer& trace) const {
    trace(code, closure, sent, handled, frame_object, name, qualified_name, finalizer);
    Value* saved = const_cast<Generator*>(this)->registers();
    // The temporary that a yield will write to may still hold what it yielded, which must be free to die.
    if (saved_count != 0 && state == State::Suspended && instruction->op == Op::Yield) {
        const auto target = static_cast<size_t>(&register_at(saved, instruction->a) - saved);
        if (target >= code->local_count && target < saved_count) saved[target] = Value::none();
    }
    trace.visit_all(saved, saved_count);
}

Value Generator::delegate() {
    return state == State::Suspended && instruction->op == Op::Delegate ? register_at(registers(), instruction->b)
                                                                        : Value();
}

std::string_view Generator::noun() const {
    return flavor == Flavor::Generator ? "generator" : flavor == Flavor::Coroutine ? "coroutine" : "async generator";
}

void Generator::finish() {
    state = State::Finished;
    frame = nullptr;
    frame_object = nullptr;
    closure = nullptr;
    handled = Value();
    sent = Value();
    saved_count = 0;
    is_handling = false;
}

void Generator::abandon() {
    if (frame_object != nullptr) frame_object->cut_loose();
    finish();
    yielded_item = is_being_awaited = false;
}

bool is_finished_generator(const Object& object) {
    return object.kind() == Kind::Generator && static_cast<const Generator&>(object).state == State::Finished;
}

Next return_from_generator(Vm& vm, Generator& generator, Value result) {
    end_frame(vm, generator);
    if (generator.has_native_caller) return leave_with(vm, result);
    const InstructionView current{*vm.execution.frame, vm.execution.frame->instruction};
    return current.instruction->op == Op::ForNext ? current.next() : current.write(result);
}

ExceptionObject& fail_generator(Vm& vm, Generator& generator, ExceptionObject& exception) {
    // What is thrown into one that has not begun comes out as it is.
    const bool has_begun = vm.execution.frame->instruction->op != Op::MakeGenerator;
    end_frame(vm, generator);
    if (!has_begun) return exception;
    const bool is_stop = exception.type().is_subtype_of(vm.type(StopIteration));
    if (!is_stop &&
        !(generator.flavor == Flavor::AsyncGenerator && exception.type().is_subtype_of(vm.type(StopAsyncIteration)))) {
        return exception;
    }
    static_cast<void>(raise_from(
        vm, exception,
        vm.raise(RuntimeError, "{} raised {}", generator.noun(), is_stop ? "StopIteration" : "StopAsyncIteration")));
    return vm.take_pending();
}

Result<Value> send_to_generator(Vm& vm, Generator& generator, Value value) {
    if (generator.state != State::Suspended) {
        if (!TRY(check_resumable(vm, generator))) return Value::none();
        if (!value.is_none())
            return vm.raise(TypeError, "can't send non-None value to a just-started {}", generator.noun());
    }
    return run_frames(vm, TRY(resume_for_native(vm, generator, value, nullptr)));
}

Result<Value> drain_generator(Vm& vm, Object& object, Taker take) {
    auto& generator = static_cast<Generator&>(object);
    // A profile must see each resumption.
    const Taker* taker = vm.internals().depth_observer == nullptr ? &take : nullptr;
    while (TRY(check_resumable(vm, generator))) {
        vm.poll();
        const Value item = TRY(run_frames(vm, TRY(resume_for_native(vm, generator, Value::none(), taker))));
        if (generator.state == State::Finished) break;
        if (taker != nullptr || !take(item)) return item;
    }
    return Value();
}

Result<Value> throw_into_generator(Vm& vm, Generator& generator, ExceptionObject& exception) {
    if (!TRY(check_resumable(vm, generator))) return vm.reraise(exception);
    // An asynchronous generator's clean-up may await, so what it is awaiting gets the exception instead.
    const bool closes =
        generator.flavor != Flavor::AsyncGenerator && exception.type().is_subtype_of(vm.type(GeneratorExit));
    return throw_or_close(vm, generator, exception, closes);
}

Result<Value> close_generator(Vm& vm, Generator& generator) {
    if (generator.state == State::Finished) return Value::none();
    TRY(check_resumable(vm, generator));
    if (!generator.delegate() && find_handler(*generator.code, generator.instruction) == nullptr &&
        !(vm.internals().lifetimes.has_sole_generators && owns_sole_generator(generator))) {
        if (generator.frame_object != nullptr) detach_frame_object(vm, *generator.frame_object);
        generator.finish();
        return Value::none();
    }
    auto* exit = vm.make<ExceptionObject>(vm.type(GeneratorExit));
    exit->arguments = vm.empty_tuple;
    if (!vm.execution.handled.is_none()) exit->set_context(&vm.execution.handled.as<ExceptionObject>());
    const Result<Value> outcome = throw_or_close(vm, generator, *exit, true);
    if (outcome.raised()) return vm.catch_pending(GeneratorExit) ? Value::none() : outcome;
    if (generator.state == State::Finished) return outcome;
    return vm.raise(RuntimeError, "{} ignored GeneratorExit", generator.noun());
}

Raised raise_return_value(Vm& vm, Value value) {
    return value.is_none() ? vm.raise(StopIteration) : raise_stop_with(vm, value);
}

Raised raise_stop_with(Vm& vm, Value value) {
    const Raised raised = vm.raise_with(StopIteration, value);
    vm.pending()->set_context(nullptr);
    return raised;
}

Result<Value> get_awaitable(Vm& vm, Value value) {
    if (is_coroutine(value)) return value;
    const Value method = find_in_type(vm, vm.type_of(value), vm.name("__await__"));
    if (!method) return vm.raise(TypeError, "'{}' object can't be awaited", vm.type_of(value));
    const Value iterator = TRY(call_unbound(vm, method, value));
    if (!is_coroutine(iterator) && vm.type_of(iterator).special(Special::Next)) return iterator;
    return vm.raise(TypeError, "{}.__await__() must return an iterator, not {}", qualified_type_name(vm, value),
                    is_coroutine(iterator) ? &vm.name("coroutine") : qualified_type_name(vm, iterator));
}

Generator* create_generator(Vm& vm, const Frame& frame) {
    Code& code = *frame.code;
    const Flavor flavor = (code.flags & kCoroutine) != 0        ? Flavor::Coroutine
                          : (code.flags & kAsyncGenerator) != 0 ? Flavor::AsyncGenerator
                                                                : Flavor::Generator;
    const ClassSpec* const classes[] = {&Generator::kClass, &kCoroutineClass, &kAsyncGeneratorClass};
    const uint64_t header = vm.type(*classes[static_cast<size_t>(flavor)]).instance_shape->instance_header;
    auto* generator = vm.make_with_header<Generator>(header, sizeof(Generator) + code.register_count * sizeof(Value));
    generator->code.initialize(&code);
    generator->closure.initialize(frame.closure);
    generator->flavor = flavor;
    generator->has_sole_owner = flavor == Flavor::Generator && will_have_sole_owner(vm, frame);
    save_registers(*generator, frame.instruction, frame.registers);
    if (code.namesake != nullptr || vm.coroutine_origin_depth != 0) [[unlikely]] {
        record_provenance(vm, *generator, frame);
    }
    // Only a handler can notice being closed, and only a coroutine minds never being run.
    if (code.handler_count != 0 || flavor != Flavor::Generator) watch_generator(vm, *generator, frame);
    return generator;
}

Next handlers::for_next_in_generator(Vm& vm, InstructionView current) {
    auto& generator = current.b().as<Generator>();
    if (generator.state > State::Suspended) return for_next(vm, current);
    vm.poll();
    return resume(vm, &generator, Value::none(), false, nullptr);
}

Next handlers::yield(Vm& vm, InstructionView current) {
    if (current.flag()) current.frame.continuation.as<Generator>().yielded_item = true;
    return suspend(vm, current.b());
}

Next suspend_generator(Vm& vm, Value item) { return suspend(vm, item); }

Value take_sent_value(const Frame& frame) {
    Slot& slot = frame.continuation.as<Generator>().sent;
    const Value sent = slot.or_none();
    slot = Value();
    return sent;
}

Result<Value> send_to_delegate(Vm& vm, Value delegate, Value sent, bool& has_returned) {
    vm.poll();
    if (is_native_delegate(delegate)) {
        const Result<Value> value = send_to_generator(vm, delegate.as<Generator>(), sent);
        has_returned = delegate.as<Generator>().state == State::Finished;
        return value;
    }
    const Type& type = vm.type_of(delegate);
    Result<Value> item = Value();
    if (!sent.is_none() || !type.special(Special::Next)) {
        item = call_method(vm, delegate, vm.name("send"), sent);
    } else {
        item = type.next != nullptr ? type.next(vm, *delegate.as_object())
                                    : call_unbound(vm, type.special(Special::Next), delegate);
    }
    has_returned = item.raised() || !item.value();
    return item.raised() ? take_return_value(vm) : item.value().or_none();
}

Next handlers::delegate(Vm& vm, InstructionView current) {
    const Value iterator = current.b();
    auto& outer = current.frame.continuation.as<Generator>();
    const Value sent = take_sent_value(current.frame);
    if (is_native_delegate(iterator)) {
        auto& inner = iterator.as<Generator>();
        if (inner.state == State::Suspended || (inner.state == State::Created && sent.is_none())) {
            vm.poll();
            return resume(vm, &inner, sent, false, outer.taker);
        }
    }
    bool has_returned = false;
    const Value value = TRY(send_to_delegate(vm, iterator, sent, has_returned));
    if (has_returned) return current.write(value);
    return outer.offer(vm, value) ? current.instruction : suspend(vm, value);
}

Next handlers::get_yield_from(Vm& vm, InstructionView current) {
    const Value source = current.b();
    if (!is_native_delegate(source)) return current.write(TRY(fathom::get_iterator(vm, source)));
    if (source.as<Generator>().flavor == Flavor::Coroutine &&
        (current.code().flags & (kCoroutine | kIterableCoroutine)) == 0) {
        return vm.raise(TypeError, "cannot 'yield from' a coroutine object in a non-coroutine generator");
    }
    return current.write(source);
}

Next handlers::get_awaitable(Vm& vm, InstructionView current) {
    const Value source = current.b();
    const auto site = static_cast<AwaitSite>(current.instruction->flag);
    if (site != AwaitSite::Await && !is_coroutine(source) &&
        !find_in_type(vm, vm.type_of(source), vm.name("__await__"))) {
        return vm.raise(TypeError, "'async with' received an object from {} that does not implement __await__: {}",
                        site == AwaitSite::AsyncEnter ? "__aenter__" : "__aexit__", vm.type_of(source));
    }
    const Value awaitable = TRY(fathom::get_awaitable(vm, source));
    if (awaitable.is<Generator>() && awaitable.as<Generator>().flavor == Flavor::Coroutine &&
        awaitable.as<Generator>().delegate()) {
        return vm.raise(RuntimeError, "coroutine is being awaited already");
    }
    return current.write(awaitable);
}

Next handlers::get_async_iterator(Vm& vm, InstructionView current) {
    const Value method = TRY(find_special(vm, current.b(), vm.name("__aiter__")));
    if (!method)
        return vm.raise(TypeError, "'async for' requires an object with __aiter__ method, got {}",
                        vm.type_of(current.b()));
    const Value iterator = TRY(fathom::call(vm, method));
    if (find_in_type(vm, vm.type_of(iterator), vm.name("__anext__"))) return current.write(iterator);
    return vm.raise(TypeError, "'async for' received an object from __aiter__ that does not implement __anext__: {}",
                    vm.type_of(iterator));
}

Next handlers::get_async_next(Vm& vm, InstructionView current) {
    const Value method = find_in_type(vm, vm.type_of(current.b()), vm.name("__anext__"));
    if (!method)
        return vm.raise(TypeError, "'async for' requires an iterator with __anext__ method, got {}",
                        vm.type_of(current.b()));
    const Value returned = TRY(call_unbound(vm, method, current.b()));
    const Result<Value> awaitable = fathom::get_awaitable(vm, returned);
    if (!awaitable.raised()) return current.write(awaitable.value());
    ExceptionObject& cause = vm.take_pending();
    return raise_from(
        vm, cause,
        vm.raise(TypeError, "'async for' received an invalid object from __anext__: {}", vm.type_of(returned)));
}

}  // namespace fathom
