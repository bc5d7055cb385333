// The classes `frame` and `traceback`.
#include "builtins/execution/frame_locals.h"
#include "builtins/execution/generator_methods.h"
#include "interpreter/frame_object.h"
#include "interpreter/generator.h"
#include "runtime/binding/binding.h"
#include "runtime/code/outline.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/errors/exception.h"
#include "runtime/guard/lacks.h"
#include "runtime/guard/test_guard.h"
#include "runtime/internals.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

// ---- frame

Value get_back(Vm& vm, FrameObject& self) { return self.caller(vm).or_none(); }

Code* get_code(Vm& /*vm*/, FrameObject& self) { return visible_code(*self.code); }

Dict* get_globals(Vm& vm, FrameObject& self) { return visible_globals(vm, *self.code); }

Dict* get_builtins(Vm& /*vm*/, FrameObject& self) { return self.code->builtins; }

Value get_generator(Vm& vm, FrameObject& self) {
    if (self.generator == nullptr || are_variables_veiled(vm, *self.code)) return Value::none();
    self.generator->has_sole_owner = false;  // the program may keep it
    return self.generator.get();
}

size_t get_line(Vm& vm, FrameObject& self) { return self.line(vm); }

Status set_line(Vm& vm, FrameObject& self, Value line) {
    if (!line) return vm.raise(AttributeError, "cannot delete attribute");
    if (!is_exact_int(line)) return vm.raise(ValueError, "lineno must be an integer");
    if (!self.is_reporting) return vm.raise(ValueError, "f_lineno can only be set in a trace function");
    return mark_lack(vm, kAnyCPython, vm.raise(ValueError, "Fathom cannot jump to another line"));
}

size_t get_last_instruction(Vm& vm, FrameObject& self) { return 2 * size_t{self.place(vm)}; }

// `Usual` is the attribute's value while the flag is false.
template <bool FrameObject::*Flag, bool Usual>
bool get_flag(Vm& /*vm*/, FrameObject& self) {
    return self.*Flag != Usual;
}

template <bool FrameObject::*Flag, bool Usual>
Status set_flag(Vm& vm, FrameObject& self, Value value) {
    if (!value) return vm.raise(TypeError, "can't delete numeric/char attribute");
    if (!value.is_bool()) return vm.raise(TypeError, "attribute value type must be bool");
    self.*Flag = value.as_bool() != Usual;
    return {};
}

Status frame_clear(Vm& vm, FrameObject& self) {
    Generator* generator = self.generator;
    if (self.frame != nullptr || (generator != nullptr && generator->state == Generator::State::Running)) {
        return vm.raise(RuntimeError, "cannot clear an executing frame");
    }
    if (generator != nullptr) {
        if (generator->state == Generator::State::Suspended)
            return vm.raise(RuntimeError, "cannot clear a suspended frame");
        TRY(generator_methods::finalize(vm, *generator));
        TRY(close_generator(vm, *generator));
    }
    self.last_locals = nullptr;
    self.extra_locals = nullptr;
    self.trace_function = Value();
    return {};
}

Result<Str*> frame_repr(Vm& vm, FrameObject& self) {
    return format_text(vm, "<frame at 0x{x}, file {}, line {}, code {}>", identity_of(vm, &self),
                       TRY(repr(vm, self.code->source->filename)), get_line(vm, self), self.code->name);
}

constexpr Definition kFrameDefinitions[] = {
    method<"__repr__(self, /)", frame_repr>(),
    method<"clear(self, /)", frame_clear>(),
    property<"f_back", get_back>(),
    property<"f_code", get_code>(),
    property<"f_globals", get_globals>(),
    property<"f_builtins", get_builtins>(),
    property<"f_locals", locals_of_frame>(),
    property<"f_lineno", get_line, set_line>(),
    property<"f_generator", get_generator>(),
    property<"f_lasti", get_last_instruction>(),
    mutable_member<"f_trace", &FrameObject::trace_function>(),
    property<"f_trace_lines", get_flag<&FrameObject::skips_lines, true>, set_flag<&FrameObject::skips_lines, true>>(),
    property<"f_trace_opcodes", get_flag<&FrameObject::traces_instructions, false>,
             set_flag<&FrameObject::traces_instructions, false>>(),
};

// ---- traceback

Status check_next(Vm& vm, Value next) {
    if (next.is_none() || next.is<Traceback>()) return {};
    return vm.raise(TypeError, "expected traceback object or None, got '{}'", vm.type_of(next));
}

Result<Traceback*> traceback_new(Vm& vm, Type& /*type*/, Value next, FrameObject& frame, int64_t last_instruction,
                                 int64_t line) {
    TRY(check_next(vm, next));
    auto* entry = vm.make<Traceback>();
    entry->next = next.try_as<Traceback>();
    entry->code = frame.code;
    entry->frame = &frame;
    const Outline outline(vm, *frame.code);
    const auto place = static_cast<size_t>(last_instruction / 2);
    const bool is_inside = last_instruction >= 0 && place < outline.places().size();
    entry->offset = is_inside ? outline.places()[place].offset : UINT32_MAX;
    entry->given_instruction = static_cast<int32_t>(last_instruction);
    entry->is_made_by_program = true;
    entry->line = static_cast<int32_t>(line);
    return entry;
}

// Makes an entry stand for one frame only, the outermost.
void unfold(Vm& vm, Traceback& self) {
    if (self.repeats == 0) return;
    auto* rest = vm.make<Traceback>();
    rest->next = self.next;
    rest->code = self.code;
    rest->offset = self.offset;
    rest->repeats = self.repeats - 1;
    rest->frame = self.frame;
    self.frame = Value();
    self.repeats = 0;
    self.next = rest;
}

// The frame that caught an exception is usually still running, a little way up the stack of some thread.
Value find_running_frame(Vm& vm, const Code& code) {
    constexpr ptrdiff_t kFarthest = 32;
    const ThreadState* running = vm.internals().thread;
    const ThreadState* thread = running;
    do {
        vm.poll();
        const Execution& execution = thread == running ? vm.execution : thread->execution;
        for (Frame* frame = execution.frame; frame != execution.sentinel && execution.frame - frame < kFarthest;
             --frame) {
            if (frame->code == &code) return &frame_object_of(vm, *frame);
        }
        thread = thread->next;
    } while (thread != running);
    return {};
}

SlotArray* kept_variables(const Traceback& entry) {
    return entry.frame && !entry.frame.is<FrameObject>() ? static_cast<SlotArray*>(entry.frame.as_object()) : nullptr;
}

Value get_frame(Vm& vm, Traceback& self) {
    if (has_marked_lack(vm)) note_lack_behind(vm, self);  // something is reporting the error, as unittest does
    unfold(vm, self);
    if (!self.frame && !self.has_ended) self.frame = find_running_frame(vm, *self.code);
    if (!self.frame || !self.frame.is<FrameObject>()) {
        self.frame = FrameObject::create_ended(vm, *self.code, self.offset, kept_variables(self));
    }
    return self.frame;
}

Value get_next(Vm& vm, Traceback& self) {
    unfold(vm, self);
    Traceback* next = self.next;
    if (next == nullptr) return Value::none();
    // Only the first entry can be of a frame that is still running, so the others need no search for it.
    next->has_ended = true;
    next->is_exposed = true;
    // Variables are kept when an exception leaves a frame, and the entry before is then of its caller.
    if (kept_variables(*next) != nullptr) {
        const Value caller = get_frame(vm, self);
        get_frame(vm, *next).as<FrameObject>().back = caller;
    }
    return next;
}

Status set_next(Vm& vm, Traceback& self, Value next) {
    if (!next) return vm.raise(TypeError, "can't delete tb_next attribute");
    TRY(check_next(vm, next));
    for (const Traceback* link = next.try_as<Traceback>(); link != nullptr; link = link->next) {
        vm.poll();
        if (link == &self) return vm.raise(ValueError, "traceback loop detected");
    }
    unfold(vm, self);
    self.next = next.try_as<Traceback>();
    return {};
}

int64_t get_entry_instruction(Vm& vm, Traceback& self) {
    return self.is_made_by_program ? self.given_instruction
                                   : 2 * int64_t{Outline(vm, *self.code).place_at(self.offset)};
}

int64_t get_entry_line(Vm& vm, Traceback& self) {
    return self.line != 0 ? self.line : int64_t{position_at(vm, *self.code, self.offset).line};
}

List* traceback_dir(Vm& vm, Traceback& /*self*/) {
    const Value names[] = {&vm.name("tb_frame"), &vm.name("tb_next"), &vm.name("tb_lasti"), &vm.name("tb_lineno")};
    return List::create(vm, names);
}

constexpr Definition kTracebackDefinitions[] = {
    constructor<"__new__(cls, /, tb_next, tb_frame, tb_lasti, tb_lineno)", traceback_new>(),
    method<"__dir__(self, /)", traceback_dir>(),
    property<"tb_next", get_next, set_next>(),
    property<"tb_frame", get_frame>(),
    property<"tb_lasti", get_entry_instruction>(),
    property<"tb_lineno", get_entry_line>(),
};

}  // namespace

constinit const ClassSpec FrameObject::kClass = describe_class<FrameObject>("frame", kFrameDefinitions);
constinit const ClassSpec Traceback::kClass = describe_class<Traceback>("traceback", kTracebackDefinitions);

}  // namespace fathom
