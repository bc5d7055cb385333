// _thread: green threads, their locks and their local data.
#include "runtime/binding/module.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "builtins/objects/names.h"
#include "interpreter/threads.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/lacks.h"
#include "runtime/protocols/attributes.h"
#include "runtime/types/attribute_storage.h"

namespace fathom {
namespace {

constexpr double kLongestTimeout = 9223372036.0;

uint64_t thread_identity(Vm& vm) { return vm.internals().thread->identity; }

// ---- lock

Result<uint64_t> read_timeout(Vm& vm, bool is_blocking, double timeout) {
    if (std::isnan(timeout)) return vm.raise(ValueError, "Invalid value NaN (not a number)");
    if (!is_blocking) return vm.raise(ValueError, "can't specify a timeout for a non-blocking call");
    if (timeout < 0) return vm.raise(ValueError, "timeout value must be positive");
    if (timeout > kLongestTimeout) return vm.raise(OverflowError, "timeout value is too large");
    return static_cast<uint64_t>(std::ceil(timeout * 1e9));
}

Result<bool> lock_acquire(Vm& vm, Lock& self, bool is_blocking, double timeout) {
    if (timeout != -1) return self.acquire(vm, TRY(read_timeout(vm, is_blocking, timeout)));
    return self.acquire(vm, is_blocking ? ThreadState::kNever : 0);
}

Status refuse_release(Vm& vm, Lock& self, std::string_view message) {
    if (self.excused_releases == 0) return vm.raise(RuntimeError, message);
    --self.excused_releases;
    return {};
}

Status lock_release(Vm& vm, Lock& self) {
    if (!self.is_held()) return refuse_release(vm, self, "release unlocked lock");
    self.release(vm);
    return {};
}

Status lock_exit(Vm& vm, Lock& self, Values /*exception*/) { return lock_release(vm, self); }

bool lock_is_held(Vm& /*vm*/, Lock& self) { return self.is_held(); }

Str* lock_repr(Vm& vm, Lock& self) {
    return format_text(vm, "<{} _thread.lock object at 0x{x}>", self.is_held() ? "locked" : "unlocked",
                       identity_of(vm, &self));
}

void lock_reset(Vm& /*vm*/, Lock& self) {
    if (self.waiter_count == 0) self.taker = nullptr;
}

constexpr Definition kLockDefinitions[] = {
    method<"acquire(self, /, blocking=True, timeout=-1)", lock_acquire>(),
    method<"__enter__(self, /, blocking=True, timeout=-1)", lock_acquire>(),
    method<"release(self, /)", lock_release>(),
    method<"__exit__(self, /, *args)", lock_exit>(),
    method<"locked(self, /)", lock_is_held>(),
    method<"_at_fork_reinit(self, /)", lock_reset>(),
    method<"__repr__(self, /)", lock_repr>(),
};

// ---- RLock

struct ReentrantLock : Lock {
    static const ClassSpec kClass;

    uint64_t owner;
    uint64_t count;
    // How much of the count is from errands before the taker, which a stop leaves alone. `keeper` is the last of them.
    uint64_t kept_count;
    Field<Errand> keeper;

    uint64_t levels() {
        if (has_lapsed()) [[unlikely]] {
            excused_releases += count - kept_count;
            count = std::exchange(kept_count, 0);
            taker = count != 0 ? keeper.get() : nullptr;
            if (count == 0) owner = 0;
        }
        return count;
    }

    void trace(Tracer& trace) const { trace(taker, keeper); }
};

bool is_owned(Vm& vm, ReentrantLock& self) { return self.levels() != 0 && self.owner == thread_identity(vm); }

Result<bool> reentrant_acquire(Vm& vm, ReentrantLock& self, bool is_blocking, double timeout) {
    if (timeout != -1) TRY(read_timeout(vm, is_blocking, timeout));
    if (!is_owned(vm, self)) {
        if (!TRY(lock_acquire(vm, self, is_blocking, timeout))) return false;
    } else if (Errand& errand = running_errand(vm); self.taker != &errand) {
        self.keeper = self.taker.get();
        self.kept_count = self.count;
        self.taker = &errand;
    }
    self.owner = thread_identity(vm);
    ++self.count;
    return true;
}

Status reentrant_release(Vm& vm, ReentrantLock& self) {
    if (!is_owned(vm, self)) return refuse_release(vm, self, "cannot release un-acquired lock");
    self.kept_count = std::min(self.kept_count, --self.count);
    if (self.count != 0) return {};
    self.owner = 0;
    self.release(vm);
    return {};
}

Status reentrant_exit(Vm& vm, ReentrantLock& self, Values /*exception*/) { return reentrant_release(vm, self); }

Result<Tuple*> release_and_save(Vm& vm, ReentrantLock& self) {
    if (self.levels() == 0) return vm.raise(RuntimeError, "cannot release un-acquired lock");
    Tuple* state = Tuple::of(vm, Value::small_int(self.count), Value::small_int(self.owner));
    self.count = self.kept_count = self.owner = 0;
    self.release(vm);
    return state;
}

Status acquire_and_restore(Vm& vm, ReentrantLock& self, Tuple& state) {
    if (state.size() != 2)
        return vm.raise(TypeError, "_acquire_restore() argument 1 must be sequence of length 2, not {}", state.size());
    const int64_t count = TRY(to_int64(vm, state[0]));
    const int64_t owner = TRY(to_int64(vm, state[1]));
    self.levels();
    self.acquire(vm, ThreadState::kNever);
    self.count = static_cast<uint64_t>(count);
    self.owner = static_cast<uint64_t>(owner);
    return {};
}

Str* reentrant_repr(Vm& vm, ReentrantLock& self) {
    const bool is_held = self.levels() != 0;
    return format_text(vm, "<{} {} object owner={} count={} at 0x{x}>", is_held ? "locked" : "unlocked", self.type(),
                       self.owner, self.count, identity_of(vm, &self));
}

constexpr Definition kReentrantDefinitions[] = {
    blank_constructor(),
    method<"acquire(self, /, blocking=True, timeout=-1)", reentrant_acquire>(),
    method<"__enter__(self, /, blocking=True, timeout=-1)", reentrant_acquire>(),
    method<"release(self, /)", reentrant_release>(),
    method<"__exit__(self, /, *args)", reentrant_exit>(),
    method<"_is_owned(self, /)", is_owned>(),
    method<"_release_save(self, /)", release_and_save>(),
    method<"_acquire_restore(self, state, /)", acquire_and_restore>(),
    method<"__repr__(self, /)", reentrant_repr>(),
};

constinit const ClassSpec ReentrantLock::kClass =
    describe_class<ReentrantLock>("_thread.RLock", kReentrantDefinitions, kSubclassable | kWeakReferable);

// ---- _local

// Before each access, the running thread's dict becomes the object's `__dict__`.
struct ThreadLocal : Object {
    static const ClassSpec kClass;

    Field<Dict> dicts;  // by thread identity
    Field<Tuple> positional;
    Field<Dict> keywords;

    void trace(Tracer& trace) const { trace(dicts, positional, keywords); }
};

Result<ThreadLocal*> local_new(Vm& vm, Type& type, Values positional, Keywords keywords) {
    if (has_default(vm, type, Special::Init) && (!positional.empty() || !keywords.empty())) {
        return vm.raise(TypeError, "Initialization arguments are not supported");
    }
    auto* local = vm.make<ThreadLocal>(type);
    local->dicts = Dict::create(vm);
    local->positional = Tuple::create(vm, positional);
    local->keywords = keywords_to_dict(vm, keywords);
    TRY(local->dicts->set(vm, Value::small_int(thread_identity(vm)), attribute_dict(vm, *local)));
    return local;
}

Status select_dict(Vm& vm, ThreadLocal& self) {
    vm.guard_stack();
    const Value key = Value::small_int(thread_identity(vm));
    if (const Value known = TRY(self.dicts->get(vm, key))) {
        replace_attribute_dict(vm, self, known.as<Dict>());
        return {};
    }
    TRY(self.dicts->set(vm, key, Dict::create(vm)));
    if (!has_default(vm, self.type(), Special::Init) &&
        call_with(vm, TRY(find_special(vm, &self, name_of(vm, Special::Init))), self.positional->values(),
                  self.keywords)
            .raised()) {
        TRY(self.dicts->remove(vm, key));
        return Raised{};
    }
    return select_dict(vm, self);
}

Result<Value> local_get(Vm& vm, ThreadLocal& self, Value name) {
    TRY(select_dict(vm, self));
    return default_get_attribute(vm, &self, *TRY(attribute_name(vm, name)));
}

Status local_set(Vm& vm, ThreadLocal& self, Value given_name, Value value) {
    Str& name = *TRY(attribute_name(vm, given_name));
    if (name.equals("__dict__"))
        return vm.raise(AttributeError, "'{}' object attribute '__dict__' is read-only", self.type());
    TRY(select_dict(vm, self));
    return default_set_attribute(vm, &self, name, value);
}

Status local_delete(Vm& vm, ThreadLocal& self, Value name) { return local_set(vm, self, name, {}); }

constexpr Definition kLocalDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", local_new>(),
    method<"__getattribute__(self, name, /)", local_get>(),
    method<"__setattr__(self, name, value, /)", local_set>(),
    method<"__delattr__(self, name, /)", local_delete>(),
};

constinit const ClassSpec ThreadLocal::kClass =
    describe_class<ThreadLocal>("_thread._local", kLocalDefinitions, kSubclassable | kHasDict | kWeakReferable);

// ---- Functions

struct ThreadSettings : Object {
    static const ClassSpec kClass;

    int64_t stack_size;
};

constinit const ClassSpec ThreadSettings::kClass = describe_class<ThreadSettings>("_thread.settings");

Lock* allocate_lock(Vm& vm) { return vm.make<Lock>(); }

Result<uint64_t> start_new_thread(Vm& vm, Value callable, Value positional, Value keywords) {
    if (!is_callable(vm, callable)) return vm.raise(TypeError, "first arg must be callable");
    if (!positional.is<Tuple>()) return vm.raise(TypeError, "2nd arg must be a tuple");
    if (keywords && !keywords.is<Dict>()) return vm.raise(TypeError, "optional 3rd arg must be a dictionary");
    return TRY(start_thread(vm, *Tuple::of(vm, callable, positional, keywords.or_none())))->identity;
}

// Every thread's stack can grow as large as the memory budget, so the size is only remembered.
Result<int64_t> stack_size(Vm& vm, int64_t size) {
    constexpr int64_t kSmallest = 32768;
    if (size < 0) return vm.raise(ValueError, "size must be 0 or a positive value");
    if (size != 0 && size < kSmallest) return vm.raise(ValueError, "size not valid: {} bytes", size);
    return std::exchange(vm.state<ThreadSettings>().stack_size, size);
}

Value set_sentinel(Vm& vm) { return vm.internals().thread->exit_lock = allocate_lock(vm); }

size_t count_threads(Vm& vm) {
    const ThreadState* main = vm.internals().main_thread;
    size_t count = 0;
    for (const ThreadState* thread = main->next; thread != main; thread = thread->next) ++count;
    return count;
}

Status exit_thread(Vm& vm) { return vm.raise(SystemExit); }

Status interrupt_main(Vm& vm, Value /*signal*/) {
    return mark_lack(vm, kAnyCPython,
                     vm.raise(NotImplementedError,
                              "_thread.interrupt_main() is not available: Fathom delivers no signals to a program"));
}

constexpr Definition kFunctions[] = {
    function<"allocate_lock()", allocate_lock>(),
    function<"start_new_thread(function, args, kwargs=?, /)", start_new_thread>(),
    function<"get_ident()", thread_identity>(),
    function<"get_native_id()", thread_identity>(),
    function<"stack_size(size=0, /)", stack_size>(),
    function<"_set_sentinel()", set_sentinel>(),
    function<"_count()", count_threads>(),
    function<"exit()", exit_thread>(),
    function<"interrupt_main(signum=?, /)", interrupt_main>(),
};

}  // namespace

constinit const ClassSpec Lock::kClass = describe_class<Lock>("_thread.lock", kLockDefinitions, kWeakReferable);

Status initialize_thread(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add(vm, "LockType", &vm.type<Lock>());
    module.add_class(vm, ReentrantLock::kClass);
    module.add_class(vm, ThreadLocal::kClass);
    module.add(vm, "error", &vm.type(RuntimeError));
    module.add(vm, "TIMEOUT_MAX", make_float(vm, kLongestTimeout));
    return {};
}

}  // namespace fathom
