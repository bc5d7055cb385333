// The built-in exceptions that have fields of their own. A subclass may skip `__init__`, and a program may set most
// fields to anything, so each is a Slot that may be empty, and is checked where it is used.
#pragma once

#include "runtime/errors/exception.h"
#include "runtime/types/type.h"
#include "runtime/vm.h"

namespace fathom {

struct SystemExitObject : ExceptionObject {
    Slot code;

    void trace(Tracer& trace) const {
        ExceptionObject::trace(trace);
        trace(code);
    }
};

struct ImportErrorObject : ExceptionObject {
    Slot message;
    Slot name;
    Slot path;
    Slot name_from;  // what `from name import` did not find

    void trace(Tracer& trace) const {
        ExceptionObject::trace(trace);
        trace(message, name, path, name_from);
    }
};

struct OsErrorObject : ExceptionObject {
    Slot number;
    Slot description;
    Slot filename;
    Slot second_filename;
    Slot characters_written;

    void trace(Tracer& trace) const {
        ExceptionObject::trace(trace);
        trace(number, description, filename, second_filename, characters_written);
    }
};

// UnicodeEncodeError, UnicodeDecodeError and UnicodeTranslateError. UnicodeError itself has no fields.
struct UnicodeErrorObject : ExceptionObject {
    Slot encoding;
    Slot object;
    Slot reason;
    int64_t start;
    int64_t end;

    void trace(Tracer& trace) const {
        ExceptionObject::trace(trace);
        trace(encoding, object, reason);
    }
};

struct ExceptionGroupObject : ExceptionObject {
    Field<Str> message;
    Field<Tuple> exceptions;
    Field<Str> members_repr;  // if they came in a sequence that is no list or tuple

    void trace(Tracer& trace) const {
        ExceptionObject::trace(trace);
        trace(message, exceptions, members_repr);
    }
};

// Whether the value is an instance of that built-in exception, and so has its layout.
inline bool is_exception(Vm& vm, Value value, ExceptionId id) { return vm.type_of(value).is_subtype_of(vm.type(id)); }

// Null for anything but an exception group.
ExceptionGroupObject* as_exception_group(Vm& vm, Value value);

// Raises ImportError or ModuleNotFoundError. `name` and `path` may be empty.
Raised raise_import_error(Vm& vm, ExceptionId id, Str& message, Value name, Value path = {});

}  // namespace fathom
