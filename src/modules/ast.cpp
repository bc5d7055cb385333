// The `_ast` module: the classes of syntax trees, and the flags of compile().
#include "builtins/ast/node_classes.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/list.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom {

namespace {

Result<bool> is_abstract(Vm& vm, Value type) {
    return type.is<Type>() && TRY(NodeClasses::of(vm))->is_abstract(vm, type.as<Type>());
}

constexpr Definition kFunctions[] = {function<"_is_abstract(cls, /)", is_abstract>()};

}  // namespace

Status initialize_ast(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add(vm, "PyCF_OPTIMIZED_AST", Value::small_int(+kOptimizedTree));
    module.add(vm, "PyCF_ONLY_AST", Value::small_int(+kOnlyTree));
    module.add(vm, "PyCF_TYPE_COMMENTS", Value::small_int(+kTypeComments));
    module.add(vm, "PyCF_ALLOW_TOP_LEVEL_AWAIT", Value::small_int(+kAllowTopLevelAwait));
    module.add_class(vm, AstNode::kClass);
    for (const Value type : TRY(NodeClasses::of(vm))->all->values())
        module.add(vm, to_utf8(vm, *type.as<Type>().name), type);
    return {};
}

}  // namespace fathom
