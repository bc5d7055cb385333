// The shortcut for `enum`: finding a member by its value.
#include "modules/shortcuts/shortcut.h"
#include "runtime/containers/dict.h"
#include "runtime/text/str.h"

namespace fathom::shortcuts {
namespace {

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
    {"enum.__call__", find_member, "."},
};

}  // namespace

std::span<const Recipe> enum_recipes() { return kRecipes; }

}  // namespace fathom::shortcuts
