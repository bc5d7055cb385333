// `__buffer__` and `__release_buffer__`: https://docs.python.org/3.15/reference/datamodel.html#emulating-buffer-types
#include <utility>

#include "builtins/text/memory_view.h"
#include "runtime/binding/binding.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/protocols/complaints.h"
#include "runtime/text/str.h"
#include "runtime/types/hierarchy.h"

namespace fathom {
namespace {

// The loan of an object whose class has either method in Python.
struct ClassLoan : Loan {
    static const ClassSpec kClass;

    Slot owner;              // empty once given back
    Field<MemoryView> lent;  // what `__buffer__` returned
    Field<MemoryView> held;  // a copy of that, which keeps its exporter from being resized
    bool is_wrapper;         // `__buffer__` is not native

    void trace(Tracer& trace) const { trace(owner, lent, held); }
};

// The class's `__release_buffer__`, unless that is missing or native.
Value release_hook(Vm& vm, Value owner) {
    Type& type = vm.type_of(owner);
    const Value hook = type.is_native ? Value() : find_in_type(vm, type, vm.name("__release_buffer__"));
    return hook && hook.is<NativeFunction>() ? Value() : hook;
}

void give_back(Vm& vm, ClassLoan& loan) {
    const Value owner = loan.owner;
    if (!owner) return;
    vm.guard_stack();
    loan.owner = Value();
    loan.held->release(vm);
    const Value hook = release_hook(vm, owner);
    if (loan.lent->exporter == owner) loan.lent->is_restricted = true;
    if (hook && call_unbound(vm, hook, owner, loan.lent).raised()) {
        report_unraisable(vm, {}, format_text(vm, "in __release_buffer__ of {}", vm.type_of(owner))->latin1());
    }
    if (loan.lent->is_restricted) loan.lent->release(vm);
}

constexpr Definition kLoanMethods[] = {method<"__del__(self, /)", give_back>()};
constinit const ClassSpec ClassLoan::kClass = describe_class<ClassLoan>("_buffer_wrapper", kLoanMethods);

Result<MemoryView*> call_buffer_method(Vm& vm, Value owner, int64_t flags) {
    const Value method = vm.type_of(owner).special(Special::Buffer);
    const Value lent = TRY(call_unbound(vm, method, owner, Value::small_int(flags)));
    if (!lent.is<MemoryView>()) return raise_wrong_result(vm, owner, "__buffer__", "a memoryview", lent);
    TRY(lent.as<MemoryView>().check_usable(vm));
    return &lent.as<MemoryView>();
}

Result<MemoryView*> native_buffer(Vm& vm, Value self, Value given_flags) {
    const int64_t flags = TRY(to_int64(vm, given_flags, OverflowError));
    if (!std::in_range<int32_t>(flags)) return vm.raise(OverflowError, "buffer flags out of range");
    constexpr int64_t kRead = 0x100;
    constexpr int64_t kWrite = 0x200;
    if (flags == kRead || flags == kWrite) return vm.raise(SystemError, "bad argument to internal function");
    MemoryView* view = TRY(MemoryView::of_native(vm, self));
    TRY(view->check_flags(vm, flags, self.is<MemoryView>()));
    return view;
}

Status native_release(Vm& vm, Value self, Value given) {
    if (!given.is<MemoryView>()) return vm.raise(TypeError, "expected a memoryview object");
    auto& view = given.as<MemoryView>();
    if (!view.exporter) return vm.raise(ValueError, "memoryview's buffer has already been released");
    if (view.exporter != (self.is<MemoryView>() ? Value(self.as<MemoryView>().exporter) : self)) {
        return vm.raise(ValueError, "memoryview's buffer is not this object");
    }
    view.release(vm);
    return {};
}

constexpr Definition kBufferMethod = method<"__buffer__(self, flags, /)", native_buffer>();
constexpr Definition kReleaseMethod = method<"__release_buffer__(self, buffer, /)", native_release>();

}  // namespace

void add_buffer_methods(Vm& vm, Type& type) {
    add_definition(vm, type, kBufferMethod);
    if (type.native != &Bytes::kClass) add_definition(vm, type, kReleaseMethod);
}

Status MemoryView::check_flags(Vm& vm, int64_t flags, bool is_of_view) const {
    if ((flags & kWritableBuffer) != 0 && !is_writable) {
        return vm.raise(BufferError,
                        is_of_view ? "memoryview: underlying buffer is not writable" : "Object is not writable.");
    }
    constexpr int64_t kWithStrides = 0x18;
    if ((flags & kWithStrides) == kWithStrides || is_c_contiguous()) return {};
    return vm.raise(BufferError, "memoryview: underlying buffer is not C-contiguous");
}

Result<MemoryView*> MemoryView::of(Vm& vm, Value source, int64_t flags) {
    if (!has_buffer(source)) {
        return vm.raise(TypeError, "memoryview: a bytes-like object is required, not '{}'", vm.type_of(source));
    }
    const bool is_native = has_native_buffer(source);
    MemoryView* lent = TRY(is_native ? of_native(vm, source) : call_buffer_method(vm, source, flags));
    if (!source.is<MemoryView>()) TRY(lent->check_flags(vm, flags, !is_native));
    if (is_native && !release_hook(vm, source)) return lent;
    MemoryView* held = lent->derive(vm, lent->dimension_count);
    MemoryView* view = lent->derive(vm, lent->dimension_count);
    auto* class_loan = vm.make<ClassLoan>();
    class_loan->owner = source;
    class_loan->lent = lent;
    class_loan->held = held;
    class_loan->is_wrapper = !is_native;
    class_loan->view_count = 1;
    if (view->loan != nullptr) --view->loan->view_count;
    view->loan = class_loan;
    return view;
}

void MemoryView::release(Vm& vm) {
    const Value ended = loan;
    exporter = Value();
    loan = nullptr;
    if (ended && --ended.as<Loan>().view_count == 0 && ended.is<ClassLoan>()) give_back(vm, ended.as<ClassLoan>());
}

Value MemoryView::shown_exporter() const {
    const ClassLoan* class_loan = loan != nullptr ? loan.value().try_as<ClassLoan>() : nullptr;
    return class_loan != nullptr && class_loan->is_wrapper ? loan.value() : Value(exporter);
}

Result<Buffer> borrow_buffer(Vm& vm, Value owner, bool for_writing) {
    MemoryView* view = TRY(MemoryView::of(vm, owner, for_writing ? kWritableBuffer : kSimpleBuffer));
    const Result<Buffer> borrowed = native_buffer_of(vm, view);
    if (borrowed.raised()) {
        ExceptionObject& error = vm.take_pending();
        view->release(vm);
        return vm.reraise(error);
    }
    Buffer buffer = borrowed.value();
    // The hook may change the bytes, as it would after they had been read.
    if (!for_writing && release_hook(vm, owner)) buffer.data = Bytes::create(vm, buffer.view())->data();
    view->release(vm);
    return buffer;
}

}  // namespace fathom
