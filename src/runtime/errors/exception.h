// Exceptions and their tracebacks.
#pragma once

#include <cstdint>

#include "runtime/errors/exception_ids.h"
#include "runtime/object.h"

namespace fathom {

struct Code;

// One entry of a traceback, outermost first. Identical entries in a row are folded into one until a program looks.
struct Traceback : Object {
    static constexpr Kind kKind = Kind::Traceback;
    using KindOwner = Traceback;
    static const ClassSpec kClass;

    Field<Traceback> next;
    Field<Code> code;
    uint32_t offset;   // for position_at()
    uint32_t repeats;  // how many further entries this one stands for
    // The frame object, once a program has asked for it. Before that it is empty, or a SlotArray of the variables and
    // the closure that the innermost of the folded frames ended with.
    Slot frame;
    int32_t line;               // if a program made the entry itself; otherwise zero
    int32_t given_instruction;  // the same
    bool is_made_by_program;
    uint8_t height;   // how many entries follow it, counted up to a bound
    bool is_exposed;  // a program has got hold of it, so it is no longer folded into
    bool has_ended;   // its frame is known not to be running

    void trace(Tracer& trace) const { trace(next, code, frame); }
};

// Classes with further fields, such as OSError, derive from this struct.
struct ExceptionObject : Object {
    static constexpr Kind kKind = Kind::Exception;
    using KindOwner = ExceptionObject;

    Field<Tuple> arguments;  // never null
    Field<Traceback> traceback;
    Field<ExceptionObject> context;
    Field<ExceptionObject> cause;
    bool suppresses_context;
    bool has_been_context;  // only then can it be part of a chain, and setting its own context close a cycle

    void set_context(ExceptionObject* exception) {
        context = exception;
        if (exception != nullptr) exception->has_been_context = true;
    }

    void trace(Tracer& trace) const { trace(arguments, traceback, context, cause); }
};

struct StopIterationObject : ExceptionObject {
    Slot value;  // empty means None

    void trace(Tracer& trace) const {
        ExceptionObject::trace(trace);
        trace(value);
    }
};

// The layout of NameError too, where `object` stays empty.
struct AttributeErrorObject : ExceptionObject {
    Slot name;
    Slot object;

    void trace(Tracer& trace) const {
        ExceptionObject::trace(trace);
        trace(name, object);
    }
};

struct SyntaxErrorObject : ExceptionObject {
    Slot message;
    Slot filename;
    Slot line;
    Slot offset;
    Slot text;
    Slot end_line;
    Slot end_offset;
    Slot print_file_and_line;
    Slot metadata;      // (line, column, source) of the code in which a keyword may be misspelt
    Field<Str> script;  // stands in for that source, if the error is in the main script

    void trace(Tracer& trace) const {
        ExceptionObject::trace(trace);
        trace(message, filename, line, offset, text, end_line, end_offset, print_file_and_line, metadata, script);
    }
};

bool is_exception_class(Vm& vm, Value value);
// `exception.__traceback__`, ready for a program to hold: a traceback object or None.
Value exposed_traceback(Vm& vm, Traceback* traceback);
// Raises the subclass of OSError that `error_number` selects. The names may be empty.
Raised raise_os_error(Vm& vm, int error_number, Value filename = {}, Value second_filename = {});
// For `return raise_from(vm, cause, vm.raise(...))`: gives the exception just raised a cause.
Raised raise_from(Vm& vm, ExceptionObject& cause, Raised raised);

}  // namespace fathom
