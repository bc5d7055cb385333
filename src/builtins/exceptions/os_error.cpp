// OSError, which picks its subclass from the error number.
// https://docs.python.org/3.15/library/exceptions.html#OSError
#include <cerrno>
#include <cstring>

#include "builtins/exceptions/methods.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/tuple.h"
#include "runtime/text/str.h"
#include "runtime/types/inheritance.h"

namespace fathom {
namespace {

ExceptionId class_for(int64_t error_number) {
    switch (error_number) {
        case EAGAIN:
        case EALREADY:
        case EINPROGRESS: return BlockingIOError;
        case EPIPE:
        case ESHUTDOWN: return BrokenPipeError;
        case ECHILD: return ChildProcessError;
        case ECONNABORTED: return ConnectionAbortedError;
        case ECONNREFUSED: return ConnectionRefusedError;
        case ECONNRESET: return ConnectionResetError;
        case EEXIST: return FileExistsError;
        case ENOENT: return FileNotFoundError;
        case EISDIR: return IsADirectoryError;
        case ENOTDIR: return NotADirectoryError;
        case EINTR: return InterruptedError;
        case EACCES:
        case EPERM: return PermissionError;
        case ESRCH: return ProcessLookupError;
        case ETIMEDOUT: return TimeoutError;
        default: return OSError;
    }
}

// The arguments are (errno, strerror, filename, winerror, filename2), of which the first two are required.
bool has_fields(Values arguments) { return arguments.size() >= 2 && arguments.size() <= 5; }

// A subclass that overrides `__init__` alone may take other arguments, so `__new__` must leave them be.
bool leaves_arguments_to_init(Vm& vm, const Type& type) {
    const Type& base = vm.type(OSError);
    return !inherits(type, base, Special::Init) && inherits(type, base, Special::New);
}

Status set_characters_written(Vm& vm, OsErrorObject& self, Value value) {
    if (!value && !self.characters_written) return vm.raise(AttributeError, "characters_written");
    const int64_t count = value ? TRY(to_int64(vm, value, ValueError)) : -1;
    self.characters_written = count == -1 ? Value() : make_int(vm, count);
    return {};
}

Result<Value> get_characters_written(Vm& vm, OsErrorObject& self) {
    if (!self.characters_written) return vm.raise(AttributeError, "characters_written");
    return self.characters_written;
}

Status store_arguments(Vm& vm, OsErrorObject& self, Values arguments, Keywords keywords) {
    TRY(initialize_exception(vm, self, arguments, keywords));
    if (!has_fields(arguments)) return {};
    self.number = arguments[0];
    self.description = arguments[1];
    if (arguments.size() == 2 || arguments[2].is_none()) return {};
    if (&self.type() == &vm.type(BlockingIOError) && (has_index(vm, arguments[2]) || is_float(arguments[2]))) {
        return set_characters_written(vm, self, arguments[2]);
    }
    self.filename = arguments[2];
    if (arguments.size() == 5 && !arguments[4].is_none()) self.second_filename = arguments[4];
    self.arguments = Tuple::create(vm, arguments.first(2));
    return {};
}

Result<OsErrorObject*> create(Vm& vm, Type& requested, Values arguments, Keywords keywords) {
    Type* type = &requested;
    if (type == &vm.type(OSError) && has_fields(arguments) && is_int(arguments[0])) {
        type = &vm.type(class_for(TRY(to_clamped_int64(vm, arguments[0]))));
    }
    auto* error = static_cast<OsErrorObject*>(allocate_exception(vm, *type, {}, {}));
    if (!leaves_arguments_to_init(vm, *type)) TRY(store_arguments(vm, *error, arguments, keywords));
    return error;
}

Status initialize(Vm& vm, OsErrorObject& self, Values arguments, Keywords keywords) {
    return leaves_arguments_to_init(vm, self.type()) ? store_arguments(vm, self, arguments, keywords) : Status();
}

Result<Str*> os_error_to_str(Vm& vm, OsErrorObject& self) {
    const Value filename = self.filename;
    const Value second_filename = self.second_filename;
    if (!filename && !(self.number && self.description)) return exception_to_str(vm, self);
    Str* number = TRY(to_str(vm, self.number.or_none()));
    Str* description = TRY(to_str(vm, self.description.or_none()));
    Str* text = format_text(vm, "[Errno {}] {}", number, description);
    if (filename) text = format_text(vm, "{}: {}", text, TRY(repr(vm, filename)));
    if (filename && second_filename) text = format_text(vm, "{} -> {}", text, TRY(repr(vm, second_filename)));
    return text;
}

// `args` leaves out the file names, which a copy needs.
Tuple* reduce(Vm& vm, OsErrorObject& self) {
    Tuple* arguments = self.arguments;
    if (arguments->size() == 2 && self.filename) {
        const Value all[] = {(*arguments)[0], (*arguments)[1], self.filename, Value::none(), self.second_filename};
        arguments = Tuple::create(vm, Values(all).first(self.second_filename ? 5 : 3));
    }
    return reduce_exception(vm, self, *arguments, attribute_dict(vm, self));
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", create>(),
    method<"__init__(self, /, *args, **kwargs)", initialize>(),
    method<"__str__(self, /)", os_error_to_str>(),
    method<"__reduce__(self, /)", reduce>(),
    mutable_member<"errno", &OsErrorObject::number>(),
    mutable_member<"strerror", &OsErrorObject::description>(),
    mutable_member<"filename", &OsErrorObject::filename>(),
    mutable_member<"filename2", &OsErrorObject::second_filename>(),
    property<"characters_written", get_characters_written, set_characters_written>(),
};

}  // namespace

void finish_os_error(Vm& vm, Type& type) { add_definitions(vm, type, kDefinitions); }

Raised raise_os_error(Vm& vm, int error_number, Value filename, Value second_filename) {
    char buffer[128];
    Str* description = Str::from_utf8(vm, strerror_r(error_number, buffer, sizeof buffer));
    const Value arguments[] = {Value::small_int(error_number), description, filename, Value::none(), second_filename};
    const size_t count = filename.is_absent_or_none() ? 2 : second_filename ? 5 : 3;
    return vm.raise(*TRY(create(vm, vm.type(OSError), Values(arguments).first(count), {})));
}

}  // namespace fathom
