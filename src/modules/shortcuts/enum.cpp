// Shortcuts for `enum`: a member's name, value and hash, and finding a member by its value.
#include "modules/shortcuts/shortcut.h"
#include "runtime/containers/dict.h"
#include "runtime/text/str.h"

namespace fathom::shortcuts {
namespace {

// The `__get__` of enum's properties. The data are the two properties that Enum has.
Result<Value> get_property(Vm& vm, Shortcut& self, const Arguments& arguments) {
    const Values given = arguments.positional();
    if (given.size() != 3 || given[1].is_none()) return Value();
    if (given[0] == (*self.data)[0]) return find_attribute(vm, given[1], vm.name("_name_"));
    if (given[0] == (*self.data)[1]) return find_attribute(vm, given[1], vm.name("_value_"));
    return Value();
}

Result<Value> hash_member(Vm& vm, Shortcut& /*self*/, const Arguments& arguments) {
    const Value name =
        arguments.positional_count == 1 ? TRY(find_attribute(vm, arguments.values[0], vm.name("_name_"))) : Value();
    return name ? make_int(vm, TRY(hash_of(vm, name))) : Value();
}

// Color(1). The data is the `__new__` of Enum.
Result<Value> find_member(Vm& vm, Shortcut& self, const Arguments& arguments) {
    const Values given = arguments.positional();
    if (given.size() != 2 || !given[0].is<Type>() || !(given[1].is_small_int() || given[1].is_exactly<Str>()))
        return Value();
    auto& type = given[0].as<Type>();
    const Value constructor = type.special(Special::New);
    const Value members = type.dict->get(vm.name("_value2member_map_"));
    if (constructor != (*self.data)[0] || !members || !members.is_exactly<Dict>()) return Value();
    return members.as<Dict>().get(vm, given[1]);
}

constexpr Recipe kRecipes[] = {
    {"enum.__get__", get_property, ".."},
    {"enum.__hash__", hash_member},
    {"enum.__call__", find_member, "."},
};

}  // namespace

std::span<const Recipe> enum_recipes() { return kRecipes; }

}  // namespace fathom::shortcuts
