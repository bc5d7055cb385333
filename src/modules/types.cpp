// The `_types` module: the built-in classes that `builtins` does not name.
#include "builtins/containers/containers.h"
#include "builtins/execution/frame_locals.h"
#include "builtins/types/simple_namespace.h"
#include "builtins/types/type_arguments.h"
#include "interpreter/frame_object.h"
#include "interpreter/generator.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/lazy_import.h"
#include "runtime/binding/module.h"
#include "runtime/code/code.h"
#include "runtime/errors/exception.h"
#include "runtime/types/descriptor.h"

namespace fathom {
namespace {

// Only extension modules make capsules, so this class has no instances.
constinit const ClassSpec kCapsuleClass = describe_class<Object>("PyCapsule");

constexpr std::pair<std::string_view, const ClassSpec*> kClasses[] = {
    {"AsyncGeneratorType", &kAsyncGeneratorClass},
    {"BuiltinFunctionType", &NativeFunction::kClass},
    {"BuiltinMethodType", &NativeFunction::kClass},
    {"CapsuleType", &kCapsuleClass},
    {"CellType", &Cell::kClass},
    {"ClassMethodDescriptorType", &kClassMethodDescriptorClass},
    {"CodeType", &Code::kClass},
    {"CoroutineType", &kCoroutineClass},
    {"EllipsisType", &kEllipsisClass},
    {"FrameLocalsProxyType", &kFrameLocalsProxyClass},
    {"FrameType", &FrameObject::kClass},
    {"FunctionType", &Function::kClass},
    {"GeneratorType", &Generator::kClass},
    {"GenericAlias", &GenericAlias::kClass},
    {"GetSetDescriptorType", &Accessor::kClass},
    {"LambdaType", &Function::kClass},
    {"LazyImportType", &LazyImport::kClass},
    {"MappingProxyType", &kMappingProxyClass},
    {"MemberDescriptorType", &kMemberDescriptorClass},
    {"MethodDescriptorType", &kMethodDescriptorClass},
    {"MethodType", &BoundMethod::kClass},
    {"MethodWrapperType", &kMethodWrapperClass},
    {"ModuleType", &Module::kClass},
    {"NoneType", &kNoneClass},
    {"NotImplementedType", &kNotImplementedClass},
    {"TracebackType", &Traceback::kClass},
    {"UnionType", &kUnionClass},
    {"WrapperDescriptorType", &kWrapperDescriptorClass},
};

}  // namespace

Status initialize_types(Vm& vm, Module& module) {
    for (const auto& [name, spec] : kClasses) module.add(vm, name, &vm.type(*spec));
    module.add(vm, "SimpleNamespace", &make_simple_namespace(vm)->type());
    return {};
}

}  // namespace fathom
