// See unraisable.h.
// https://docs.python.org/3.15/library/sys.html#sys.unraisablehook
#include "modules/errors/unraisable.h"

#include "builtins/types/struct_sequence.h"
#include "modules/errors/error_writer.h"
#include "modules/io/standard_streams.h"
#include "modules/sys/sys.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/protocols/protocols.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

enum Detail : uint8_t { kClass, kInstance, kStack, kMessage, kCulprit };
constexpr std::string_view kFields[] = {"exc_type", "exc_value", "exc_traceback", "err_msg", "object"};
constinit const StructSequenceSpec kDetails = describe_struct_sequence("UnraisableHookArgs", kFields);

Tuple* take_details(Vm& vm, Value object, std::string_view message) {
    ExceptionObject& exception = vm.take_pending();
    const Value text = message.empty() ? Value::none() : Str::from_utf8(vm, message);
    const Value values[] = {&exception.type(), &exception, exposed_traceback(vm, exception.traceback), text,
                            object.or_none()};
    return make_struct_sequence(vm, kDetails, values);
}

}  // namespace

Status print_unraisable(Vm& vm, Value details) {
    if (&vm.type_of(details) != &vm.type(kDetails)) {
        return vm.raise(TypeError, "sys.unraisablehook argument type must be UnraisableHookArgs");
    }
    const Tuple& fields = details.as<Tuple>();
    const Value file = sys_attribute(vm, "stderr");
    if (file.is_absent_or_none()) return {};
    ErrorWriter writer(vm, file);
    Str* message = fields[kMessage].is_none() ? nullptr : TRY(to_str(vm, fields[kMessage]));
    if (!fields[kCulprit].is_none()) {
        writer.write("{}: {}\n", message != nullptr ? Piece(message) : Piece("Exception ignored in"),
                     text_or(vm, repr(vm, fields[kCulprit]), "<object repr() failed>"));
    } else if (message != nullptr) {
        writer.write("{}:\n", message);
    }
    TRY(writer.deliver());
    print_exception(vm, fields[kInstance], file);
    return {};
}

void report_unraisable(Vm& vm, Value object, std::string_view message) {
    if (object && !message.empty()) {
        ExceptionObject& exception = vm.take_pending();
        message =
            to_utf8(vm, *format_text(vm, "{} {}", message, text_or(vm, repr(vm, object), "<object repr() failed>")));
        object = Value();
        static_cast<void>(vm.reraise(exception));
    }
    Tuple* details = take_details(vm, object, message);
    const Value hook = sys_attribute(vm, "unraisablehook");
    if (!hook.is_absent_or_none()) {
        if (!call(vm, hook, details).raised()) return;
        details = take_details(vm, hook, "Exception ignored in sys.unraisablehook");
    }
    if (print_unraisable(vm, details).raised()) vm.take_pending();
}

}  // namespace fathom
