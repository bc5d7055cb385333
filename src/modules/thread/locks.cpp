// The locks of `_thread`.
#include <algorithm>
#include <utility>

#include "interpreter/threads.h"
#include "modules/support/durations.h"
#include "modules/thread/thread.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/tuple.h"
#include "runtime/protocols/attributes.h"
#include "runtime/text/str.h"

namespace fathom {
namespace thread {
namespace {

// ---- lock

Result<uint64_t> read_timeout(Vm& vm, bool is_blocking, Value timeout) {
    constexpr int64_t kUnset = -1'000'000'000;
    const int64_t nanoseconds = timeout == Value::small_int(-1) ? kUnset : TRY(to_duration(vm, timeout));
    if (nanoseconds == kUnset) return is_blocking ? ThreadState::kNever : 0;
    if (!is_blocking) return vm.raise(ValueError, "can't specify a timeout for a non-blocking call");
    if (nanoseconds < 0) return vm.raise(ValueError, "timeout value must be a non-negative number");
    return static_cast<uint64_t>(nanoseconds);
}

Result<bool> lock_acquire(Vm& vm, Lock& self, bool is_blocking, Value timeout) {
    return self.acquire(vm, TRY(read_timeout(vm, is_blocking, timeout)));
}

Result<bool> lock_enter(Vm& vm, Lock& self) { return self.acquire(vm, ThreadState::kNever); }

// A subclass with an `__init__` of its own may take arguments.
Result<Object*> create_lock(Vm& vm, Type& type, Values positional, Keywords keywords) {
    if ((!positional.empty() || !keywords.empty()) && has_default(vm, type, Special::Init)) {
        return vm.raise(TypeError, "{}() takes no {} arguments", type.native == &Lock::kClass ? "lock" : "RLock",
                        positional.empty() ? "keyword" : "positional");
    }
    return allocate_blank(vm, type, {}, {});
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
    constructor<"__new__(cls, /, *args, **kwargs)", create_lock>(),
    method<"acquire(self, /, blocking=True, timeout=-1)", lock_acquire>(),
    method<"acquire_lock(self, /, blocking=True, timeout=-1)", lock_acquire>(),
    method<"__enter__(self, /)", lock_enter>(),
    method<"release_lock(self, /)", lock_release>(),
    method<"locked_lock(self, /)", lock_is_held>(),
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

Result<bool> reentrant_acquire(Vm& vm, ReentrantLock& self, bool is_blocking, Value timeout) {
    const uint64_t nanoseconds = TRY(read_timeout(vm, is_blocking, timeout));
    if (!is_owned(vm, self)) {
        if (!TRY(self.acquire(vm, nanoseconds))) return false;
    } else if (Errand& errand = running_errand(vm); self.taker != &errand) {
        self.keeper = self.taker.get();
        self.kept_count = self.count;
        self.taker = &errand;
    }
    self.owner = thread_identity(vm);
    ++self.count;
    return true;
}

Result<bool> reentrant_enter(Vm& vm, ReentrantLock& self) {
    return reentrant_acquire(vm, self, true, Value::small_int(-1));
}

bool reentrant_is_held(Vm& /*vm*/, ReentrantLock& self) { return self.levels() != 0; }
uint64_t count_own_levels(Vm& vm, ReentrantLock& self) { return is_owned(vm, self) ? self.count : 0; }

void reentrant_reset(Vm& vm, ReentrantLock& self) {
    if (self.waiter_count == 0) self.count = self.kept_count = self.owner = 0;
    lock_reset(vm, self);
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
    TRY(self.acquire(vm, ThreadState::kNever, false));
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
    constructor<"__new__(cls, /, *args, **kwargs)", create_lock>(),
    method<"acquire(self, /, blocking=True, timeout=-1)", reentrant_acquire>(),
    method<"__enter__(self, /)", reentrant_enter>(),
    method<"locked(self, /)", reentrant_is_held>(),
    method<"_recursion_count(self, /)", count_own_levels>(),
    method<"_at_fork_reinit(self, /)", reentrant_reset>(),
    method<"release(self, /)", reentrant_release>(),
    method<"__exit__(self, /, *args)", reentrant_exit>(),
    method<"_is_owned(self, /)", is_owned>(),
    method<"_release_save(self, /)", release_and_save>(),
    method<"_acquire_restore(self, state, /)", acquire_and_restore>(),
    method<"__repr__(self, /)", reentrant_repr>(),
};

constinit const ClassSpec ReentrantLock::kClass =
    describe_class<ReentrantLock>("_thread.RLock", kReentrantDefinitions, kSubclassable | kWeakReferable);

Lock* allocate_lock(Vm& vm) { return vm.make<Lock>(); }

constexpr Definition kFunctions[] = {
    function<"allocate_lock()", allocate_lock>(),
    function<"allocate()", allocate_lock>(),
};

}  // namespace

void add_locks(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add_class(vm, Lock::kClass);
    module.add(vm, "LockType", &vm.type<Lock>());
    module.add_class(vm, ReentrantLock::kClass);
}

}  // namespace thread

constinit const ClassSpec Lock::kClass = describe_class<Lock>("_thread.lock", thread::kLockDefinitions, kWeakReferable);

}  // namespace fathom
