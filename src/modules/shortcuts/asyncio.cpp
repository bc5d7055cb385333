// Shortcuts for the event loop of `asyncio`: queueing a callback, and ordering timers.
#include "modules/contextvars.h"
#include "modules/shortcuts/shortcut.h"
#include "runtime/containers/tuple.h"
#include "runtime/text/str.h"

namespace fathom::shortcuts {
namespace {

// The slots of a Handle, in the order of the data.
enum HandleSlot : uint8_t { kCallback, kArguments, kContext, kLoop, kIsCancelled, kRepr, kSourceTraceback };

// loop.call_soon(callback, *arguments, context=None), on an open loop that is not being debugged.
Result<Value> call_soon(Vm& vm, Shortcut& self, const Arguments& arguments) {
    const Values given = arguments.positional();
    const Tuple* keywords = arguments.keyword_names;
    if (given.size() < 2 || (keywords != nullptr && (keywords->size() != 1 || (*keywords)[0] != &vm.name("context")))) {
        return Value();
    }
    const Value loop = given[0];
    const Value no = Value::boolean(false);
    if (TRY(find_attribute(vm, loop, vm.name("_closed"))) != no ||
        TRY(find_attribute(vm, loop, vm.name("_debug"))) != no ||
        find_in_type(vm, vm.type_of(loop), vm.name("_call_soon")) != (*self.data)[kSourceTraceback + 2]) {
        return Value();
    }
    const Value context = keywords != nullptr ? arguments.values[given.size()] : Value::none();
    const Value handle = vm.make<Instance>(*self.subject);
    self.slot(handle, kCallback) = given[1];
    self.slot(handle, kArguments) = Tuple::create(vm, given.subspan(2));
    self.slot(handle, kContext) = context.is_none() ? copy_current_context(vm) : context;
    self.slot(handle, kLoop) = loop;
    self.slot(handle, kIsCancelled) = no;
    self.slot(handle, kRepr) = Value::none();
    self.slot(handle, kSourceTraceback) = Value::none();
    TRY(call_method(vm, TRY(get_attribute(vm, loop, vm.name("_ready"))), vm.name("append"), handle));
    return handle;
}

Result<Value> is_earlier(Vm& vm, Shortcut& self, const Arguments& arguments) {
    const Values given = arguments.positional();
    if (given.size() != 2 || !self.is_subject(given[0]) || !self.is_subject(given[1])) return Value();
    const Value left = self.slot(given[0], 0);
    const Value right = self.slot(given[1], 0);
    if (!left.is_immediate_float() || !right.is_immediate_float()) return Value();
    vm.poll();
    return Value::boolean(left.as_immediate_float() < right.as_immediate_float());
}

constexpr Recipe kRecipes[] = {
    {"asyncio.call_soon", call_soon, "tsssssss.", true},  // the last is the loop's own `_call_soon`
    {"asyncio.__lt__", is_earlier, "ts"},
};

}  // namespace

std::span<const Recipe> asyncio_recipes() { return kRecipes; }

}  // namespace fathom::shortcuts
