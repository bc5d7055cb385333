// SQLite as one interpreter uses it: its memory, its stacks, and what it has open.
//
// Whatever may allocate, reach a file or call back is done in a Call, which is a Detour. So SQLite is never dropped
// half way. When the run ends while it is waiting for a call back, that one and the later ones fail, so that it rolls
// back and returns. Only a function that ignores the clock for long is cut, and its connection is then lost.
#pragma once

#include <private_sqlite3.h>

#include <list>
#include <unordered_set>
#include <vector>

#include "base/detour.h"
#include "modules/sqlite/engine/files.h"
#include "runtime/host.h"
#include "runtime/internals.h"

namespace fathom::sqlite {

// The part of a connection that lies outside the heap.
struct Handle {
    sqlite3* connection = nullptr;
    std::unordered_set<sqlite3_stmt*> statements;
    std::unordered_set<sqlite3_blob*> blobs;
    size_t call_count = 0;                // of those under way
    const ThreadState* thread = nullptr;  // which makes them
    uint64_t number = 0;                  // no other has had it
    bool shares_cache = false;
    // A collation could not be called after the run, so an index may be out of order until it is rolled back.
    bool is_misordered = false;
    bool is_lost = false;
};

// SQLite recurses as deep as the SQL is nested, with no check. But all that it recurses over is in small blocks of its
// memory, so it gets a stack that is always a multiple of those.
class Stack {
public:
    // Makes enough accessible below `in_use`. False if the machine refuses.
    [[nodiscard]] bool prepare(const Budget& budget, const char* in_use, size_t small_bytes);
    // How much has yet to be charged, which the caller must then do.
    size_t take_growth(const char* in_use);
    void trim(Budget& budget);
    const Region& region() const { return region_; }

    bool is_in_use = false;

private:
    Region region_;
    size_t committed_ = 0;
    size_t charged_ = 0;
};

class Call;

class Engine final : public Attachment {
public:
    Engine(Vm& owner, const Files::Name& name);
    ~Engine() override;
    static Engine& of(Vm& vm);

    Handle& add_handle();
    // Closes it, which rolls back, and then deletes it. No call on it may be under way.
    void remove(Handle& handle);
    // Returns what `work` does, or SQLITE_NOMEM if there is no stack for it. `owner` is for the calls back.
    int call(Handle& handle, Object* owner, FunctionRef<int()> work);
    void shut_down() override;

    Vm& vm;
    Files files;
    size_t small_bytes = 0;
    // Connections that share a cache take a mutex for it, and no other may be entered until that is given back.
    const Handle* cache_holder = nullptr;
    size_t cache_hold_count = 0;

private:
    friend class Call;

    void close(Handle& handle);
    Stack& idle_stack();

    std::list<Handle> handles_;
    std::list<Stack> stacks_;
    std::vector<Call*> calls_;  // oldest first
    uint64_t last_number_ = 0;
    bool has_host_ = true;
};

// Its public functions are for the calls back, on SQLite's stack.
class Call {
public:
    // Null outside a call. SQLite gives its allocator and its mutexes no context.
    static Call* current();

    // Does `work` on the program's stack. False if the run has ended, before or during that.
    bool outside(FunctionRef<void()> work);
    // The same for a use of the Host, which SQLite needs to roll back, and so still has after the run.
    int64_t with_host(FunctionRef<int64_t(Host&)> work);
    // For a block of memory. False if SQLite must do without.
    bool charge(size_t bytes);
    bool has_run_ended() const { return has_run_ended_; }

    Engine& engine;
    Handle& handle;
    Object* const owner;
    bool may_open_memory_image = false;

private:
    friend class Engine;

    Call(Engine& its_engine, Handle& its_handle, Object* its_owner, Stack& stack, char* top, FunctionRef<void()> body);
    void run();
    void resume();
    void finish_after_run();
    void leave();

    Stack& stack_;
    const ThreadState* const thread_;
    const bool owns_stack_;
    Detour detour_;
    const FunctionRef<void()>* request_ = nullptr;
    size_t unpolled_bytes_ = 0;
    bool has_run_ended_;
};

// ---- settings.cpp

// Sets the library up, once for the process. False if it refuses.
bool configure(Host& host);
// A name that no SQL can guess.
void make_secret_name(Host& host, std::span<char> name);

// ---- Defined in database.cpp

// Waits on the program's stack, for a lock that another connection has.
void wait_for_lock(Call& call, uint64_t nanoseconds);
// False if the time has no local form.
bool find_local_time(Call& call, int64_t seconds, tm& fields);

}  // namespace fathom::sqlite
