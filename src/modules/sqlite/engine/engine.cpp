#include "modules/sqlite/engine/engine.h"

#include <algorithm>
#include <cerrno>
#include <memory>
#include <utility>

namespace fathom::sqlite {
namespace {

constinit thread_local Call* current_call = nullptr;

// A session may go on in another thread of the machine, so the variable's address must never be kept.
[[gnu::noinline]] void set_current(Call* call) { current_call = call; }

}  // namespace

bool Stack::prepare(const Budget& budget, const char* in_use, size_t small_bytes) {
    // For the recursion that has a limit, of which that of LIKE is the deepest.
    constexpr size_t kHeadroom = size_t{8} << 20;
    constexpr size_t kStackPerSmallByte = 4;
    if (region_.size() == 0 &&
        !region_.reserve(saturating_add(saturating_multiply(budget.room_for_stack(), kStackPerSmallByte), kHeadroom),
                         2 * kHeadroom)) {
        return false;
    }
    const size_t used = in_use != nullptr ? static_cast<size_t>(region_.end() - in_use) : 0;
    const size_t needed = used + kHeadroom + kStackPerSmallByte * small_bytes;
    if (needed <= committed_) return true;
    const size_t wanted = round_up(needed + needed / 8, Region::kGranule);
    if (wanted >= region_.size() || !region_.commit(region_.end() - wanted, wanted - committed_)) return false;
    Region::avoid_huge_pages(region_.end() - wanted, wanted - committed_);
    committed_ = wanted;
    return true;
}

size_t Stack::take_growth(const char* in_use) {
    const auto used = static_cast<size_t>(region_.end() - in_use);
    if (used <= charged_) return 0;
    const size_t growth = round_up(used - charged_, Region::kGranule);
    charged_ += growth;
    return growth;
}

void Stack::trim(Budget& budget) {
    constexpr size_t kKept = size_t{1} << 20;
    if (charged_ <= kKept) return;
    Region::discard(region_.end() - committed_, committed_ - kKept);
    budget.refund(std::exchange(charged_, kKept) - kKept);
}

Engine::Engine(Vm& owner, const Files::Name& name) : vm(owner), files(name) {}

Engine::~Engine() {
    has_host_ = false;
    shut_down();
}

Engine& Engine::of(Vm& vm) {
    std::unique_ptr<Attachment>& attached = vm.internals().sqlite;
    if (attached == nullptr) {
        if (!configure(vm.host())) vm.internal_error("SQLite could not be set up");
        Files::Name name;
        make_secret_name(vm.host(), name);
        attached = std::make_unique<Engine>(vm, name);
    }
    return static_cast<Engine&>(*attached);
}

Handle& Engine::add_handle() {
    vm.put_off_cut();
    handles_.emplace_back().number = ++last_number_;
    return handles_.back();
}

void Engine::close(Handle& handle) {
    if (handle.is_lost || handle.connection == nullptr) return;
    call(handle, nullptr, [&handle] {
        for (sqlite3_blob* blob : std::exchange(handle.blobs, {})) sqlite3_blob_close(blob);
        for (sqlite3_stmt* statement : std::exchange(handle.statements, {})) sqlite3_finalize(statement);
        return sqlite3_close_v2(std::exchange(handle.connection, nullptr));
    });
}

void Engine::remove(Handle& handle) {
    close(handle);
    if (handle.is_lost || handle.connection != nullptr) return;
    vm.poll(handles_.size() / 8);
    vm.put_off_cut();
    handles_.remove_if([&](const Handle& each) { return &each == &handle; });
}

void Engine::shut_down() {
    // Calls are left only on the stacks of a run that was never finished.
    if (vm.has_spoiled_heap() || !calls_.empty()) return;
    const Budget::Lenient lenient(vm);
    for (Handle& handle : handles_) {
        if (handle.is_lost || handle.connection == nullptr || cache_holder != nullptr) continue;
        sqlite3_db_config(handle.connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
        close(handle);
    }
}

Stack& Engine::idle_stack() {
    const auto found = std::find_if(stacks_.begin(), stacks_.end(), [](const Stack& each) { return !each.is_in_use; });
    if (found != stacks_.end()) return *found;
    vm.put_off_cut();
    return stacks_.emplace_back();
}

int Engine::call(Handle& handle, Object* owner, FunctionRef<int()> work) {
    vm.guard_stack();
    const auto outer = std::find_if(calls_.rbegin(), calls_.rend(),
                                    [&](const Call* each) { return each->thread_ == vm.internals().thread; });
    const bool is_nested = outer != calls_.rend();
    Stack& stack = is_nested ? (*outer)->stack_ : idle_stack();
    char* const in_use = is_nested ? (*outer)->detour_.lowest_used() : nullptr;
    if (!stack.prepare(vm, in_use, small_bytes)) return SQLITE_NOMEM;
    int result = SQLITE_OK;
    const auto body = [&] { result = work(); };
    Call(*this, handle, owner, stack, is_nested ? in_use : stack.region().end(), body).run();
    return result;
}

[[gnu::noinline]] Call* Call::current() { return current_call; }

Call::Call(Engine& its_engine, Handle& its_handle, Object* its_owner, Stack& stack, char* top, FunctionRef<void()> body)
    : engine(its_engine),
      handle(its_handle),
      owner(its_owner),
      stack_(stack),
      thread_(engine.vm.internals().thread),
      owns_stack_(!stack.is_in_use),
      detour_(engine.vm, stack.region(), top, body),
      has_run_ended_(engine.vm.is_lenient()) {}

void Call::run() {
    const auto finish = [this] { finish_after_run(); };
    const Budget::Repair repair(engine.vm, finish);
    if (engine.calls_.size() == engine.calls_.capacity()) engine.vm.put_off_cut();
    engine.calls_.push_back(this);
    stack_.is_in_use = true;
    ++handle.call_count;
    handle.thread = thread_;
    for (resume(); !detour_.has_ended(); resume()) (*request_)();
    leave();
}

void Call::resume() {
    set_current(this);
    detour_.resume();
    set_current(nullptr);
}

void Call::finish_after_run() {
    const Budget::Lenient lenient(engine.vm);
    has_run_ended_ = true;
    unpolled_bytes_ = 0;
    if (detour_.was_cut()) {
        set_current(nullptr);
        handle.is_lost = true;
        // Others may be using the files of a shared cache.
        if (!handle.shares_cache) engine.files.abandon(engine.vm.host(), handle.number);
    } else if (!handle.is_lost) {
        resume();
    }
    leave();
    if (handle.call_count != 0 || handle.is_lost || !std::exchange(handle.is_misordered, false)) return;
    engine.call(handle, nullptr,
                [this] { return sqlite3_exec(handle.connection, "ROLLBACK", nullptr, nullptr, nullptr); });
}

void Call::leave() {
    engine.calls_.erase(std::find(engine.calls_.rbegin(), engine.calls_.rend(), this).base() - 1);
    --handle.call_count;
    if (!owns_stack_) return;
    stack_.is_in_use = false;
    stack_.trim(engine.vm);
}

bool Call::outside(FunctionRef<void()> work) {
    if (has_run_ended_) return false;
    request_ = &work;
    detour_.pause();
    return !has_run_ended_;
}

int64_t Call::with_host(FunctionRef<int64_t(Host&)> work) {
    Vm& vm = engine.vm;
    vm.guard_stack();
    if (has_run_ended_) return engine.has_host_ ? work(vm.host()) : -EIO;
    int64_t result = -EINTR;
    outside([&] {
        const Budget::Undivided undivided(vm);
        result = work(vm.host());
    });
    return result;
}

bool Call::charge(size_t bytes) {
    constexpr size_t kLeastCost = 256;
    constexpr size_t kBytesPerPoll = size_t{64} << 10;
    // Enough to roll back, and too little to go on with anything else.
    constexpr size_t kBytesAfterRun = size_t{4} << 20;
    Vm& vm = engine.vm;
    const char* const in_use = static_cast<const char*>(__builtin_frame_address(0));
    if (bytes > vm.limits().memory || !stack_.prepare(vm, in_use, engine.small_bytes)) return false;
    unpolled_bytes_ += std::max(bytes, kLeastCost);
    if (has_run_ended_ && (unpolled_bytes_ > kBytesAfterRun || bytes > 2 * kBytesPerPoll)) return false;
    // Room for the stack's growth comes on top.
    const size_t most = bytes + Region::kGranule;
    if (!has_run_ended_ && (unpolled_bytes_ > kBytesPerPoll || !vm.has_room_for(most))) {
        const bool goes_on = outside([&] {
            vm.poll_bytes(std::exchange(unpolled_bytes_, 0));
            if (vm.has_room_for(most)) return;
            vm.charge(most);
            vm.refund(most);
        });
        if (!goes_on) return false;
    }
    const Budget::Lenient lenient(vm);
    vm.charge_for_malloc(bytes + stack_.take_growth(in_use));
    return true;
}

}  // namespace fathom::sqlite
