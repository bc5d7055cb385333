// Finds classes and functions by their names, for both directions.

#include "modules/pickle/pickle.h"
#include "runtime/hooks.h"

namespace fathom::pickle {

Result<Value> import_attribute(Vm& vm, std::string_view module, Literal name) {
    return get_attribute(vm, TRY(import_module(vm, module)), vm.name(name));
}

Result<Value> import_by_name(Vm& vm, Value name) {
    if (!name.is<Str>()) return vm.raise(TypeError, "module name must be a string");
    if (name.as<Str>().empty()) return vm.raise(ValueError, "Empty module name");
    return import_module(vm, to_utf8(vm, name.as<Str>()));
}

Result<GlobalName> translate_name(Vm& vm, GlobalName global, bool to_python2) {
    const auto look_up = [&vm](Literal table, Value key) -> Result<Value> {
        return call_method(vm, TRY(import_attribute(vm, "_compat_pickle", table)), vm.name("get"), key);
    };
    const Value key = Tuple::of(vm, global.module, global.name);
    Value found = TRY(to_python2 ? look_up("REVERSE_NAME_MAPPING", key) : look_up("NAME_MAPPING", key));
    if (found.is<Tuple>() && found.as<Tuple>().size() == 2)
        return GlobalName{found.as<Tuple>()[0], found.as<Tuple>()[1]};
    found =
        TRY(to_python2 ? look_up("REVERSE_IMPORT_MAPPING", global.module) : look_up("IMPORT_MAPPING", global.module));
    return GlobalName{found.is_none() ? global.module : found, global.name};
}

Result<List*> split_dotted_name(Vm& vm, Value name) {
    if (!name.is<Str>()) return vm.raise(TypeError, "must be str, not {}", vm.type_of(name));
    return to_list(vm, TRY(call_method(vm, exact_str(vm, name.as<Str>()), vm.name("split"), &vm.name("."))));
}

Result<Value> follow_path(Vm& vm, Value root, const List& path) {
    for (size_t index = 0; index < path.size(); ++index) {
        vm.poll();
        root = TRY(get_attribute(vm, root, intern(vm, path[index].as<Str>())));
    }
    return root;
}

}  // namespace fathom::pickle
