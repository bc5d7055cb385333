// A shortcut for `typing`, which lists a protocol's members anew for each isinstance().
#include "modules/shortcuts/shortcut.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/set.h"
#include "runtime/text/str.h"

namespace fathom::shortcuts {
namespace {

// False if a key is no string.
Result<bool> add_names(Vm& vm, const Dict& source, Dict& excluded, Set& names) {
    for (size_t position = 0; const DictEntry* entry = source.next(position);) {
        vm.poll();
        if (!entry->key.is_exactly<Str>()) return false;
        auto& name = entry->key.as<Str>();
        if (!excluded.get(name) && !(name.width == 1 && name.latin1().starts_with("_abc_"))) TRY(names.add(vm, &name));
    }
    return true;
}

// The data has the names that are never members, as keys.
Result<Value> list_members(Vm& vm, Shortcut& self, const Arguments& arguments) {
    if (arguments.positional_count != 1 || !arguments.values[0].is<Type>()) return Value();
    auto& excluded = (*self.data)[0].as<Dict>();
    Set* names = Set::create(vm);
    const Values classes = arguments.values[0].as<Type>().mro->values();
    if (classes.empty()) return Value();
    for (const Value each : classes.first(classes.size() - 1)) {
        const auto& type = each.as<Type>();
        if (type.name->equals("Protocol") || type.name->equals("Generic")) continue;
        const Value annotations = TRY(find_attribute(vm, each, vm.name("__annotations__")));
        if (!annotations || !annotations.is_exactly<Dict>() || !TRY(add_names(vm, *type.dict, excluded, *names)) ||
            !TRY(add_names(vm, annotations.as<Dict>(), excluded, *names))) {
            return Value();
        }
    }
    return names;
}

constexpr Recipe kRecipes[] = {{"typing._get_protocol_attrs", list_members, "d"}};

}  // namespace

std::span<const Recipe> typing_recipes() { return kRecipes; }

}  // namespace fathom::shortcuts
