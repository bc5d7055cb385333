// The `_asyncio` module: which loop is running, which task it is running, and which tasks there are.
#include "runtime/binding/module.h"

#include "modules/asyncio/asyncio.h"
#include "runtime/collector/weak.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"

namespace fathom {
namespace asyncio {
namespace {

// ---- The running loop

Value peek_running_loop(Vm& vm) { return vm.internals().thread->event_loop.or_none(); }

void set_running_loop(Vm& vm, Value loop) { vm.internals().thread->event_loop = loop; }

Result<Value> get_running_loop(Vm& vm) {
    const Value loop = peek_running_loop(vm);
    return loop.is_none() ? vm.raise(RuntimeError, "no running event loop") : Result<Value>(loop);
}

Result<Value> current_loop_at(Vm& vm, Value /*stack_level*/) { return current_loop(vm); }

// ---- All tasks

// Drops the references to tasks that are dead or done, and those to `unwanted`.
void prune_tasks(Vm& vm, Value unwanted = {}) {
    auto& state = vm.state<State>();
    List& references = *state.tasks;
    vm.poll(references.size());
    size_t kept = 0;
    for (const Value reference : references.values()) {
        const Value task = reference.as<WeakReference>().referent;
        if (task && task != unwanted && !(task.is<Task>() && task.as<Task>().is_done())) references[kept++] = reference;
    }
    references.erase(vm, kept, references.size());
    state.tasks_after_pruning = kept;
}

void unregister_task(Vm& vm, Value task) { prune_tasks(vm, task); }

// What the library's all_tasks() iterates over.
struct TaskRegistry : Object {
    static const ClassSpec kClass;
};

Result<Value> iterate_tasks(Vm& vm, TaskRegistry& /*self*/) {
    prune_tasks(vm);
    List* alive = List::create(vm);
    for (const Value reference : vm.state<State>().tasks->values()) {
        if (Object* task = reference.as<WeakReference>().referent) alive->append(vm, task);
    }
    return get_iterator(vm, alive);
}

Status add_task(Vm& vm, TaskRegistry& /*self*/, Value task) { return register_task(vm, task); }
void discard_task(Vm& vm, TaskRegistry& /*self*/, Value task) { prune_tasks(vm, task); }

constexpr Definition kRegistryDefinitions[] = {
    method<"__iter__(self, /)", iterate_tasks>(),
    method<"add(self, task, /)", add_task>(),
    method<"discard(self, task, /)", discard_task>(),
};
constinit const ClassSpec TaskRegistry::kClass =
    describe_class<TaskRegistry>("_asyncio.TaskRegistry", kRegistryDefinitions);

constexpr Definition kFunctions[] = {
    function<"_get_running_loop()", peek_running_loop>(),
    function<"_set_running_loop(loop, /)", set_running_loop>(),
    function<"get_running_loop()", get_running_loop>(),
    function<"get_event_loop()", current_loop>(),
    function<"_get_event_loop(stacklevel=3)", current_loop_at>(),
    function<"_register_task(task)", register_task>(),
    function<"_unregister_task(task)", unregister_task>(),
    function<"_enter_task(loop, task)", enter_task>(),
    function<"_leave_task(loop, task)", leave_task>(),
};

}  // namespace

constinit const ClassSpec State::kClass = describe_class<State>("asyncio_state");

Result<Value> from_library(Vm& vm, std::string_view module, Literal name) {
    const Value loaded = vm.modules->get(intern(vm, module));
    return get_attribute(vm, loaded ? loaded : TRY(import_module(vm, module)), vm.name(name));
}

Result<Value> copy_current_context(Vm& vm) {
    auto& state = vm.state<State>();
    if (!state.copy_context) state.copy_context = TRY(from_library(vm, "_contextvars", "copy_context"));
    return call(vm, state.copy_context);
}

Result<Value> current_loop(Vm& vm) {
    const Value loop = peek_running_loop(vm);
    if (!loop.is_none()) return loop;
    const Value policy = TRY(call(vm, TRY(from_library(vm, "asyncio.events", "get_event_loop_policy"))));
    return call_method(vm, policy, vm.name("get_event_loop"));
}

Status register_task(Vm& vm, Value task) {
    constexpr size_t kSlack = 64;
    if (!is_weak_referable(task))
        return vm.raise(TypeError, "cannot create weak reference to '{}' object", vm.type_of(task));
    auto& state = vm.state<State>();
    if (state.tasks->size() > 2 * state.tasks_after_pruning + kSlack) prune_tasks(vm);
    state.tasks->append(vm, &shared_weak_reference(vm, *task.as_object()));
    return {};
}

Status enter_task(Vm& vm, Value loop, Value task) {
    Dict& running = *vm.state<State>().running_tasks;
    const Value other = TRY(running.get(vm, loop));
    if (!other) return running.set(vm, loop, task);
    return vm.raise(RuntimeError, "Cannot enter into task {} while another task {} is being executed.",
                    TRY(repr(vm, task)), TRY(repr(vm, other)));
}

Status leave_task(Vm& vm, Value loop, Value task) {
    Dict& running = *vm.state<State>().running_tasks;
    DictEntry* entry = TRY(running.find(vm, loop, TRY(hash_of(vm, loop))));
    const Value current = entry != nullptr ? Value(entry->value) : Value::none();
    if (entry == nullptr || current != task) {
        return vm.raise(RuntimeError, "Leaving task {} does not match the current task {}.", TRY(repr(vm, task)),
                        TRY(repr(vm, current)));
    }
    running.remove_entry(vm, *entry);
    return {};
}

}  // namespace asyncio

Status initialize_asyncio(Vm& vm, Module& module) {
    using namespace asyncio;  // NOLINT(google-build-using-namespace)
    auto& state = vm.state<State>();
    if (state.context_keyword == nullptr) {
        state.running_tasks = Dict::create(vm);
        state.tasks = List::create(vm);
        state.context_keyword = Tuple::of(vm, &vm.name("context"));
    }
    module.add_functions(vm, kFunctions);
    module.add_class(vm, Future::kClass);
    module.add_class(vm, Task::kClass);
    module.add(vm, "_all_tasks", vm.make<TaskRegistry>());
    module.add(vm, "_current_tasks", state.running_tasks);
    return {};
}

}  // namespace fathom
