// The `_asyncio` module: which loop is running, which task it is running, and which tasks there are.
#include "runtime/binding/module.h"

#include "modules/asyncio/asyncio.h"
#include "runtime/collector/weak.h"
#include "runtime/containers/set.h"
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

Status require_running(Vm& vm, Value loop) {
    if (loop == vm.internals().thread->event_loop) return {};
    return vm.raise(RuntimeError, "loop {} is not the running loop", TRY(repr(vm, loop)));
}

Result<Value> current_task(Vm& vm, Value loop) {
    if (loop.is_none()) loop = TRY(get_running_loop(vm));
    const ThreadState* thread = vm.internals().thread;
    do {
        if (thread->event_loop == loop) return thread->loop_task.or_none();
        vm.poll();
        thread = thread->next;
    } while (thread != vm.internals().thread);
    return Value::none();
}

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

Result<Set*> all_tasks(Vm& vm, Value loop) {
    if (loop.is_none()) loop = TRY(get_running_loop(vm));
    prune_tasks(vm);
    Set* found = Set::create(vm);
    // The methods of a foreign task may start others.
    const Tuple& references = *Tuple::create(vm, vm.state<State>().tasks->values());
    for (const Value reference : references.values()) {
        vm.poll();
        Object* task = reference.as<WeakReference>().referent;
        if (task == nullptr || TRY(loop_of(vm, task)) != loop) continue;
        if (!TRY(is_true(vm, TRY(call_method(vm, task, vm.name("done")))))) TRY(found->add(vm, task));
    }
    return found;
}

// An eager task of another implementation is in both registers for a moment, and must stay in the other.
Status unregister_eager_task(Vm& vm, Value task) {
    List& references = *vm.state<State>().tasks;
    for (size_t index = references.size(); index-- != 0;) {
        vm.poll();
        if (Value(references[index].as<WeakReference>().referent) != task) continue;
        references.erase(vm, index, index + 1);
        break;
    }
    return {};
}

constexpr Definition kFunctions[] = {
    function<"_get_running_loop()", peek_running_loop>(),
    function<"_set_running_loop(loop, /)", set_running_loop>(),
    function<"get_running_loop()", get_running_loop>(),
    function<"get_event_loop()", current_loop>(),
    function<"current_task(loop=None)", current_task>(),
    function<"all_tasks(loop=None)", all_tasks>(),
    function<"future_add_to_awaited_by(fut, waiter, /)", add_waiter>(),
    function<"future_discard_from_awaited_by(fut, waiter, /)", discard_waiter>(),
    function<"_swap_current_task(loop, task)", swap_current_task>(),
    function<"_register_eager_task(task)", register_task>(),
    function<"_unregister_eager_task(task)", unregister_eager_task>(),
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

Result<Value> current_loop(Vm& vm) {
    const Value loop = peek_running_loop(vm);
    if (!loop.is_none()) return loop;
    const Value policy = TRY(call(vm, TRY(from_library(vm, "asyncio.events", "_get_event_loop_policy"))));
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
    TRY(require_running(vm, loop));
    Value& current = vm.internals().thread->loop_task;
    if (const Value other = current; !other.is_absent_or_none()) {
        return vm.raise(RuntimeError, "Cannot enter into task {} while another task {} is being executed.",
                        TRY(repr(vm, task)), TRY(repr(vm, other)));
    }
    current = task;
    return {};
}

Status leave_task(Vm& vm, Value loop, Value task) {
    TRY(require_running(vm, loop));
    Value& current = vm.internals().thread->loop_task;
    if (const Value other = current; other != task) {
        return vm.raise(RuntimeError, "Invalid attempt to leave task {} while task {} is entered.", TRY(repr(vm, task)),
                        TRY(repr(vm, other.or_none())));
    }
    current = Value();
    return {};
}

Result<Value> swap_current_task(Vm& vm, Value loop, Value task) {
    TRY(require_running(vm, loop));
    Value& current = vm.internals().thread->loop_task;
    const Value previous = current.or_none();
    current = task;
    return previous;
}

}  // namespace asyncio

Status initialize_asyncio(Vm& vm, Module& module) {
    using namespace asyncio;  // NOLINT(google-build-using-namespace)
    auto& state = vm.state<State>();
    if (state.context_keyword == nullptr) {
        state.tasks = List::create(vm);
        state.context_keyword = Tuple::of(vm, &vm.name("context"));
    }
    module.add_functions(vm, kFunctions);
    module.add_class(vm, Future::kClass);
    module.add_class(vm, Task::kClass);
    return {};
}

}  // namespace fathom
