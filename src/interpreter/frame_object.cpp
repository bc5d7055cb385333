#include "interpreter/frame_object.h"

#include "interpreter/generator.h"
#include "runtime/code/function.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

Frame* frame_on_stack(const FrameObject& object) {
    return object.generator != nullptr ? object.generator->frame : object.frame;
}

const Value* registers_of(const FrameObject& object) {
    if (const Frame* frame = frame_on_stack(object)) return frame->registers;
    if (object.generator != nullptr) return object.generator->registers();
    return object.last_locals != nullptr ? object.last_locals->slots() : nullptr;
}

void show_variable(Vm& vm, Dict& locals, Value name, Value value) {
    if (value) {
        locals.set(vm, name.as<Str>(), value);
    } else {
        locals.remove(vm, name.as<Str>());
    }
}

Value contents_of(Value local, LocalKind kind) {
    const bool is_cell = kind == LocalKind::Cell || kind == LocalKind::HiddenCell;
    return is_cell && local && local.is<Cell>() ? Value(local.as<Cell>().value) : local;
}

bool is_hidden(LocalKind kind) { return kind == LocalKind::Hidden || kind == LocalKind::HiddenCell; }

// Inside an inlined comprehension, its variables are shown too, in a dict of their own.
Value with_comprehension_variables(Vm& vm, const Code& code, const Value* registers, Value locals) {
    Dict* extended = nullptr;
    for (size_t index = (code.flags & kOptimized) != 0 ? 0 : 1; index < code.local_count; ++index) {
        const LocalKind kind = code.local_kinds()[index];
        const Value value = is_hidden(kind) ? contents_of(registers[index], kind) : Value();
        if (!value) continue;
        if (extended == nullptr) extended = locals.is<Dict>() ? locals.as<Dict>().copy(vm) : Dict::create(vm);
        show_variable(vm, *extended, (*code.local_names)[index], value);
    }
    return extended != nullptr ? extended : locals;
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
    trace(generator, continuation, code, closure, locals, trace_function, last_locals, back);
}

uint32_t FrameObject::offset() const {
    if (const Frame* running = frame_on_stack(*this)) return static_cast<uint32_t>(running->instruction - code->entry);
    return generator != nullptr ? static_cast<uint32_t>(generator->instruction - code->entry) : last_offset;
}

void FrameObject::cut_loose() {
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

Value FrameObject::read_locals(Vm& vm) {
    const Value* registers = registers_of(*this);
    if (registers != nullptr && (code->flags & kOptimized) == 0)
        return with_comprehension_variables(vm, *code, registers, registers[0]);
    if (locals == nullptr) locals = Dict::create(vm);
    if (registers == nullptr) return locals;
    for (size_t index = 0; index < code->local_count; ++index) {
        const LocalKind kind = code->local_kinds()[index];
        if (!is_hidden(kind))
            show_variable(vm, *locals, (*code->local_names)[index], contents_of(registers[index], kind));
    }
    for (size_t index = 0; index < code->free_count; ++index) {
        show_variable(vm, *locals, (*code->free_names)[index], (*closure)[index].as<Cell>().value);
    }
    return with_comprehension_variables(vm, *code, registers, locals);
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
    copy_slots(kept->slots(), registers_of(object), kept->size);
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

Result<Value> current_locals(Vm& vm) {
    if (Dict* substitute = substitute_for_frame(vm)) return substitute;
    const Value object = frame_object_at(vm, 0);
    return object ? object.as<FrameObject>().read_locals(vm) : object;
}

void abandon_frames(Vm& vm) {
    const ThreadState* running = vm.internals().thread;
    abandon(vm.execution);
    for (const ThreadState* thread = running->next; thread != running; thread = thread->next)
        abandon(thread->execution);
}

}  // namespace fathom
