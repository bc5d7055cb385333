// The table of built-in exception classes: which layout each has, and which of them add methods.
#include "builtins/exceptions/methods.h"
#include "builtins/functions/functions.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

#define FATHOM_AS_BASE(name, base) base,
constexpr ExceptionId kBases[] = {FATHOM_EXCEPTIONS(FATHOM_AS_BASE)};
#undef FATHOM_AS_BASE

template <class Layout>
constexpr ClassSpec with_layout(void (*finish)(Vm&, Type&)) {
    return describe_class<Layout>({}, {}, kSubclassable | kHasDict, {.finish = finish});
}

// A class that is not listed here has the layout of its base, and no methods of its own.
consteval ClassSpec describe_layout(ExceptionId id) {
    switch (id) {
        case BaseException: return with_layout<ExceptionObject>(finish_base_exception);
        case KeyError: return with_layout<ExceptionObject>(finish_key_error);
        case StopIteration: return with_layout<StopIterationObject>(finish_stop_iteration);
        case SystemExit: return with_layout<SystemExitObject>(finish_system_exit);
        case NameError: return with_layout<AttributeErrorObject>(finish_name_error);
        case AttributeError: return with_layout<AttributeErrorObject>(finish_attribute_error);
        case ImportError: return with_layout<ImportErrorObject>(finish_import_error);
        case SyntaxError: return with_layout<SyntaxErrorObject>(finish_syntax_error);
        case OSError: return with_layout<OsErrorObject>(finish_os_error);
        case UnicodeEncodeError: return with_layout<UnicodeErrorObject>(finish_unicode_encode_error);
        case UnicodeDecodeError: return with_layout<UnicodeErrorObject>(finish_unicode_decode_error);
        case UnicodeTranslateError: return with_layout<UnicodeErrorObject>(finish_unicode_translate_error);
        case BaseExceptionGroup: return with_layout<ExceptionGroupObject>(finish_exception_group);
        default: break;
    }
    ClassSpec inherited = describe_layout(kBases[id]);
    inherited.finish = nullptr;
    return inherited;
}

consteval ClassSpec describe_exception(ExceptionId id, std::string_view name, const ClassSpec* base) {
    ClassSpec spec = describe_layout(id);
    spec.name = name;
    spec.base = id == BaseException ? nullptr : base;
    return spec;
}

#define FATHOM_AS_CLASS(name, base) describe_exception(name, #name, &kClasses[base]),
constinit const ClassSpec kClasses[std::size(kBases)] = {FATHOM_EXCEPTIONS(FATHOM_AS_CLASS)};
#undef FATHOM_AS_CLASS

}  // namespace

const ClassSpec& exception_class(ExceptionId id) { return kClasses[id]; }

Status add_exception_builtins(Vm& vm, Module& module) {
    for (size_t id = 0; id < kExceptionCount; ++id) {
        Type& type = vm.type(static_cast<ExceptionId>(id));
        module.dict().set(vm, intern(vm, *type.name), &type);
    }
    module.add(vm, "EnvironmentError", &vm.type(OSError));
    module.add(vm, "IOError", &vm.type(OSError));
    return {};
}

}  // namespace fathom
