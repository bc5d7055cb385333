// A shortcut for the event loop of `asyncio`: ordering its timers.
#include "modules/shortcuts/shortcut.h"

namespace fathom::shortcuts {
namespace {

Result<Value> is_earlier(Vm& vm, Shortcut& self, const Arguments& arguments) {
    const Values given = arguments.positional();
    if (given.size() != 2 || !self.is_subject(given[0]) || !self.is_subject(given[1])) return Value();
    const Value left = self.slot(given[0], 0);
    const Value right = self.slot(given[1], 0);
    if (!left.is_immediate_float() || !right.is_immediate_float()) return Value();
    vm.poll();
    return Value::boolean(left.as_immediate_float() < right.as_immediate_float());
}

constexpr Recipe kRecipes[] = {{"asyncio.__lt__", is_earlier, "ts"}};

}  // namespace

std::span<const Recipe> asyncio_recipes() { return kRecipes; }

}  // namespace fathom::shortcuts
