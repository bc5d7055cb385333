// Raising and catching from native code.
#include "runtime/errors/exception.h"

#include <utility>

#include "runtime/containers/tuple.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

// A native class whose constructor only stores its arguments need not be called. That also keeps raising
// RecursionError from needing a level.
bool is_simple(Vm& vm, const Type& type) {
    return type.is_native && (type.layout_size == sizeof(ExceptionObject) || &type == &vm.type(StopIteration) ||
                              &type == &vm.type(AttributeError) || type.is_subtype_of(vm.type(NameError)));
}

Raised raise_new(Vm& vm, Type& type, Values arguments) {
    vm.poll_bytes(arguments.size_bytes());
    if (!is_simple(vm, type)) {
        const Value made = TRY(call_with(vm, &type, arguments));
        if (made.is<ExceptionObject>()) return vm.raise(made.as<ExceptionObject>());
        return vm.raise(TypeError, "calling {} should have returned an instance of BaseException, not {}", type,
                        vm.type_of(made));
    }
    Tuple* tuple = Tuple::create(vm, arguments);
    auto* exception = vm.make<ExceptionObject>(type);
    exception->arguments = tuple;
    if (&type == &vm.type(StopIteration) && !arguments.empty()) {
        static_cast<StopIterationObject*>(exception)->value = arguments[0];
    }
    return vm.raise(*exception);
}

// Cuts `exception` out of the chain that is about to become its context. The chain may already have a cycle.
void unlink_from_chain(Vm& vm, ExceptionObject& exception, ExceptionObject* link) {
    const ExceptionObject* trailing = link;
    for (bool is_odd = false; link->context != nullptr; is_odd = !is_odd) {
        vm.poll();
        if (link->context == &exception) {
            link->context = nullptr;
            return;
        }
        link = link->context;
        if (link == trailing) return;
        if (is_odd) trailing = trailing->context;
    }
}

}  // namespace

Raised Vm::raise_formatted(Type& type, std::string_view format, std::initializer_list<Piece> pieces) {
    pending_ = nullptr;
    const Value message = format_pieces(*this, format, pieces);
    return raise_new(*this, type, {&message, 1});
}

Raised Vm::raise(ExceptionId id) {
    pending_ = nullptr;
    return raise_new(*this, type(id), {});
}

Raised Vm::raise_with(ExceptionId id, Value argument) {
    pending_ = nullptr;
    return raise_new(*this, type(id), {&argument, 1});
}

Raised Vm::raise(ExceptionObject& exception) {
    if (!execution.handled.is_none() && execution.handled != &exception) {
        auto& handled = execution.handled.as<ExceptionObject>();
        if (exception.has_been_context) unlink_from_chain(*this, exception, &handled);
        exception.set_context(&handled);
    }
    return reraise(exception);
}

Raised Vm::reraise(ExceptionObject& exception) {
    pending_ = &exception;
    return {};
}

Raised Vm::raise_memory_error() { return raise(MemoryError); }

bool Vm::pending_is(ExceptionId id) const { return pending_ != nullptr && pending_->type().is_subtype_of(type(id)); }

ExceptionObject& Vm::take_pending() {
    if (pending_ == nullptr) internal_error("a failure was reported without an exception");
    return *std::exchange(pending_, nullptr);
}

bool Vm::catch_pending(ExceptionId id) {
    if (!pending_is(id)) return false;
    pending_ = nullptr;
    return true;
}

bool is_exception_class(Vm& /*vm*/, Value value) {
    return value.is<Type>() && value.as<Type>().native->kind == Kind::Exception;
}

Value exposed_traceback(Vm& /*vm*/, Traceback* traceback) {
    if (traceback == nullptr) return Value::none();
    traceback->is_exposed = true;
    return traceback;
}

Raised raise_from(Vm& vm, ExceptionObject& cause, Raised raised) {
    ExceptionObject& exception = *vm.pending();
    exception.cause = &cause;
    exception.set_context(&cause);
    exception.suppresses_context = true;
    return raised;
}

}  // namespace fathom
