// See import_lock.h. Contention is rare, so a waiting thread just sleeps and looks again.
#include "modules/import/import_lock.h"

#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/hooks.h"
#include "runtime/protocols/iteration.h"

namespace fathom {
namespace {

constexpr uint64_t kPauseNanoseconds = 200'000;

// A thread is known here by a small integer, so looking one up cannot fail.
struct LockTable : Object {
    static const ClassSpec kClass;

    Field<Dict> holders;  // from a module's name to a thread
    Field<Dict> waits;    // from a thread to a module's name
    size_t global_depth;  // that lock is held under a name that no module has

    void trace(Tracer& trace) const { trace(holders, waits); }
};
constinit const ClassSpec LockTable::kClass = describe_class<LockTable>("LockTable");

LockTable& lock_table(Vm& vm) {
    auto& table = vm.state<LockTable>();
    if (table.waits == nullptr) {
        table.holders = Dict::create(vm);
        table.waits = Dict::create(vm);
    }
    return table;
}

Value running_thread(Vm& vm) { return Value::small_int(std::bit_cast<uintptr_t>(vm.execution.sentinel)); }

// Whether the name is held by a thread that can go on without the running one.
bool is_worth_waiting(Vm& vm, LockTable& table, Str& name) {
    Value holder = table.holders->get(name);
    if (!holder) return false;
    for (size_t hops = 0; holder && hops <= table.waits->size(); ++hops) {
        if (holder == running_thread(vm)) return false;
        const Value wanted = table.waits->get(vm, holder).value();
        holder = wanted ? table.holders->get(wanted.as<Str>()) : Value();
    }
    return true;
}

}  // namespace

void wait_for_import(Vm& vm, Str& name) {
    LockTable& table = lock_table(vm);
    while (is_worth_waiting(vm, table, name)) {
        table.waits->set(vm, running_thread(vm), &name).value();
        sleep_thread(vm, kPauseNanoseconds);
        table.waits->remove(vm, running_thread(vm)).value();
    }
}

bool hold_import(Vm& vm, Str& name) {
    wait_for_import(vm, name);
    Dict& holders = *lock_table(vm).holders;
    if (holders.get(name)) return false;
    holders.set(vm, name, running_thread(vm));
    return true;
}

void release_import(Vm& vm, Str& name) { lock_table(vm).holders->remove(vm, name); }

void hold_all_imports(Vm& vm) {
    hold_import(vm, *vm.empty_str);
    ++lock_table(vm).global_depth;
}

bool release_all_imports(Vm& vm) {
    if (!are_all_imports_held(vm)) return false;
    if (--lock_table(vm).global_depth == 0) release_import(vm, *vm.empty_str);
    return true;
}

bool are_all_imports_held(Vm& vm) { return lock_table(vm).global_depth != 0; }

List& abandon_imports(Vm& vm) {
    LockTable& table = lock_table(vm);
    table.waits = nullptr;
    table.global_depth = 0;
    return *to_list(vm, table.holders).value();
}

}  // namespace fathom
