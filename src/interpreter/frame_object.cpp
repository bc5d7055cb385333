#include "interpreter/frame_object.h"

#include "interpreter/generator.h"
#include "interpreter/tracing/listeners.h"
#include "runtime/code/outline.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"

namespace fathom {
namespace {

Frame* frame_on_stack(const FrameObject& object) {
    return object.generator != nullptr ? object.generator->frame : object.frame;
}

FrameObject* create(Vm& vm, Code& code, Tuple* closure) {
    auto* object = vm.make<FrameObject>(vm.type<FrameObject>());
    object->code = &code;
    object->closure = closure;
    return object;
}

// This frame, or the nearest outside it that a program may see, or the sentinel.
Frame* visible_frame(Vm& vm, Frame* frame) {
    while (frame->code != nullptr && is_frame_skipped(vm, *frame->code)) --frame;
    return frame;
}

void abandon(const Execution& execution) {
    for (Frame* frame = execution.frame; frame != execution.sentinel; --frame) {
        if (Generator* generator = generator_of(*frame)) {
            generator->abandon();
        } else if (const Value known = existing_frame_object(*frame)) {
            known.as<FrameObject>().cut_loose();
        }
    }
}

}  // namespace

void FrameObject::trace(Tracer& trace) const {
    trace(generator, continuation, code, closure, extra_locals, trace_function, last_locals, back, progress.callee,
          progress.first_argument);
}

uint32_t FrameObject::offset() const {
    if (const Frame* running = frame_on_stack(*this)) return static_cast<uint32_t>(running->instruction - code->entry);
    return generator != nullptr ? static_cast<uint32_t>(generator->instruction - code->entry) : last_offset;
}

uint32_t FrameObject::place(Vm& vm) const {
    return is_reporting ? progress.place : Outline(vm, *code).place_at(offset());
}

uint32_t FrameObject::line(Vm& vm) const {
    return (is_reporting ? Outline(vm, *code)[progress.place].range : position_at(vm, *code, offset())).line;
}

Value* FrameObject::registers() const {
    if (const Frame* running = frame_on_stack(*this)) return running->registers;
    if (generator != nullptr) return generator->registers();
    return last_locals != nullptr ? last_locals->slots() : nullptr;
}

void FrameObject::cut_loose() {
    is_reporting = false;
    last_offset = offset();
    frame = nullptr;
    generator = nullptr;
}

Value FrameObject::caller(Vm& vm) const {
    Frame* running = frame_on_stack(*this);
    if (running == nullptr) return back;
    Frame* outer = visible_frame(vm, running - 1);
    return outer->code != nullptr ? &frame_object_of(vm, *outer) : Value();
}

FrameObject* FrameObject::create_ended(Vm& vm, Code& code, uint32_t offset, SlotArray* kept) {
    Tuple* closure = kept != nullptr ? kept->slots()[code.local_count].or_none().try_as<Tuple>() : nullptr;
    FrameObject* object = create(vm, code, closure);
    object->last_locals = kept;
    object->last_offset = offset;
    return object;
}

SlotArray* keep_variables(Vm& vm, const Frame& frame) {
    const size_t count = frame.code->local_count;
    SlotArray* kept = SlotArray::create(vm, count + 1);
    copy_slots(kept->slots(), frame.registers, count);
    kept->slots()[count] = frame.closure;
    return kept;
}

Value existing_frame_object(const Frame& frame) {
    if (const Generator* generator = generator_of(frame)) return generator->frame_object;
    return frame.continuation && frame.continuation.is<FrameObject>() ? frame.continuation : Value();
}

FrameObject& frame_object_of(Vm& vm, Generator& generator) {
    if (generator.frame_object == nullptr) {
        generator.frame_object = create(vm, *generator.code, generator.closure);
        generator.frame_object->generator = &generator;
    }
    return *generator.frame_object;
}

FrameObject& frame_object_of(Vm& vm, Frame& frame) {
    if (Generator* generator = generator_of(frame)) return frame_object_of(vm, *generator);
    if (const Value known = existing_frame_object(frame)) return known.as<FrameObject>();
    FrameObject* object = create(vm, *frame.code, frame.closure);
    object->frame = &frame;
    object->continuation = frame.continuation;
    frame.continuation = object;
    return *object;
}

Value detach_frame_object(Vm& vm, FrameObject& object) {
    if (object.returns_to_test) check_changes_are_undone(vm);
    SlotArray* kept = SlotArray::create(vm, object.code->local_count);
    copy_slots(kept->slots(), object.registers(), kept->size);
    if (object.generator == nullptr) object.back = object.caller(vm);
    object.last_locals = kept;
    object.cut_loose();
    const Value continuation = object.continuation;
    object.continuation = Value();
    return continuation;
}

Value frame_object_at(Vm& vm, size_t depth) {
    const Execution& execution = vm.execution;
    if (depth >= static_cast<size_t>(execution.frame - execution.sentinel)) return {};
    if (test_guard(vm) == nullptr) return &frame_object_of(vm, *(execution.frame - depth));
    vm.poll(depth / 16);
    Frame* frame = execution.frame;
    for (; depth != 0 && frame->code != nullptr; --depth) frame = visible_frame(vm, frame - 1);
    return frame->code != nullptr ? &frame_object_of(vm, *frame) : Value();
}

bool watch_return_to_test(Vm& vm) {
    Frame* outermost = nullptr;
    for (Frame* frame = vm.execution.frame; frame->code != nullptr; --frame) {
        vm.poll();
        const Party party = party_of(*frame->code);
        if (party == Party::Program || party == Party::Generated) outermost = frame;
        if (party != Party::Test && party != Party::Referee) continue;
        if (outermost == nullptr || generator_of(*outermost) != nullptr) return false;
        frame_object_of(vm, *outermost).returns_to_test = true;
        return true;
    }
    return false;
}

void abandon_frames(Vm& vm) {
    abandon_listeners(vm);
    const ThreadState* running = vm.internals().thread;
    abandon(vm.execution);
    for (const ThreadState* thread = running->next; thread != running; thread = thread->next)
        abandon(thread->execution);
}

}  // namespace fathom
