#include "modules/sqlite/database.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "modules/sqlite/connection.h"
#include "modules/sys/sys.h"
#include "modules/time/calendar.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"

namespace fathom::sqlite {
namespace {

constexpr size_t kFewStatements = 64;
constexpr size_t kFewOverlaps = 16;
// A sweep takes a collection, so it comes less often when that is slow.
constexpr size_t kBytesPerDroppedStatement = size_t{32} << 10;

// From the first token on.
std::string_view skip_comments(Vm& vm, std::string_view sql) {
    while (true) {
        vm.poll();
        const std::string_view closing = sql.starts_with("--") ? "\n" : sql.starts_with("/*") ? "*/" : "";
        if (!closing.empty()) {
            const size_t end = sql.find(closing, 2);
            sql.remove_prefix(end == std::string_view::npos ? sql.size() : end + closing.size());
        } else if (!sql.empty() && std::strchr(" \t\f\n\r", sql[0]) != nullptr) {
            sql.remove_prefix(1);
        } else {
            return sql;
        }
    }
}

bool changes_rows(std::string_view sql) {
    const auto begins_with = [sql](std::string_view word) {
        return sql.size() >= word.size() &&
               sqlite3_strnicmp(sql.data(), word.data(), static_cast<int>(word.size())) == 0;
    };
    return begins_with("insert") || begins_with("update") || begins_with("delete") || begins_with("replace");
}

// These two need a Call. A statement is listed, so that closing finds it, wherever a stop may have left it.
int prepare(Database& database, const char* sql, sqlite3_stmt*& prepared, const char*& rest) {
    const int code = sqlite3_prepare_v2(database.connection(), sql, -1, &prepared, &rest);
    database.engine->vm.put_off_cut();
    if (prepared != nullptr) database.handle->statements.insert(prepared);
    return code;
}

int finalize(Database& database, sqlite3_stmt*& prepared) {
    database.engine->vm.put_off_cut();
    database.handle->statements.erase(prepared);
    return sqlite3_finalize(std::exchange(prepared, nullptr));
}

Status discard(Vm& vm, Statement& statement) {
    TRY(statement.database->attempt(vm, [&] { return finalize(*statement.database, statement.prepared); }));
    return {};
}

Result<Statement*> compile(Vm& vm, Database& database, Str& sql) {
    const std::string_view text = TRY(utf8_of(vm, sql));
    if (text.size() > static_cast<size_t>(sqlite3_limit(database.connection(), SQLITE_LIMIT_SQL_LENGTH, -1))) {
        return vm.raise(class_of(vm, Fault::Data), "query string is too large");
    }
    if (text.find('\0') != std::string_view::npos) return refuse(vm, "the query contains a null character");
    const char* source = TRY(terminated(vm, text));
    auto* statement = vm.make<Statement>();
    statement->database = &database;
    statement->sql = &sql;
    statement->changes_rows = changes_rows(skip_comments(vm, text));
    const char* rest = nullptr;
    TRY(database.start(vm, [&] { return prepare(database, source, statement->prepared, rest); }));
    if (skip_comments(vm, rest).empty()) return statement;
    TRY(discard(vm, *statement));
    return refuse(vm, "You can only execute one statement at a time.");
}

// Takes back the statements of cursors that have died.
void sweep(Vm& vm, Database& database) {
    for (size_t index = database.in_use->size(); index-- != 0;) {
        vm.poll();
        if (!database.is_open() || database.handle->call_count != 0 || database.is_sealed) break;
        if (index >= database.in_use->size()) continue;
        auto& statement = (*database.in_use)[index].as<Statement>();
        if (statement.user->referent == nullptr && database.give_back(vm, statement).raised()) vm.take_pending();
    }
    database.next_sweep = 2 * database.in_use->size() + kFewStatements + vm.memory_used() / kBytesPerDroppedStatement;
}

// The same for the latest few cursors that only a stale word on a native stack keeps alive. Each takes a collection.
void sweep_unreachable(Vm& vm) {
    size_t probes_left = 8;
    for (const Value reference : vm.state<State>().databases->values()) {
        auto* database = static_cast<Database*>(reference.as<WeakReference>().referent);
        if (database == nullptr || !database->is_open()) continue;
        for (size_t index = database->in_use->size(); index-- != 0 && probes_left != 0; --probes_left) {
            const auto* cursor = static_cast<const Cursor*>((*database->in_use)[index].as<Statement>().user->referent);
            if (cursor != nullptr && !cursor->is_running && is_surely_unreachable(vm, *cursor))
                detach_weak_references(vm, *cursor);
        }
        sweep(vm, *database);
    }
}

// Of connections and of statements in use: all that may hold a lock.
size_t count_holders(Vm& vm) {
    size_t count = 0;
    for (const Value reference : vm.state<State>().databases->values()) {
        vm.poll();
        const auto* database = static_cast<const Database*>(reference.as<WeakReference>().referent);
        if (database != nullptr && database->is_open()) count += 1 + database->in_use->size();
    }
    return count;
}

void note_opening(Vm& vm, Database& database) {
    List* open = List::create(vm);
    for (const Value reference : vm.state<State>().databases->values()) {
        vm.poll();
        const auto* other = static_cast<const Database*>(reference.as<WeakReference>().referent);
        if (other != nullptr && other->is_open()) open->append(vm, reference);
    }
    const Budget::Uncounted uncounted(vm);
    open->append(vm, &shared_weak_reference(vm, database));
    vm.state<State>().databases = open;
}

bool is_for_lock(sqlite3* connection, int code) {
    if (code == SQLITE_BUSY || code == SQLITE_LOCKED) return true;
    if (code != SQLITE_ERROR) return false;
    const std::string_view message = sqlite3_errmsg(connection);
    return message.ends_with("statements in progress") || message.ends_with(" is locked") ||
           message.ends_with("wal mode from within a transaction");
}

void finalize_database(Vm& vm, Database& self) {
    if (self.close(vm).raised()) vm.take_pending();
}

constexpr Definition kDefinitions[] = {method<"__del__(self, /)", finalize_database>()};

}  // namespace

constinit const ClassSpec Statement::kClass = describe_class<Statement>("sqlite3.Statement");
constinit const ClassSpec Database::kClass = describe_class<Database>("sqlite3.Database", kDefinitions, kWeakReferable);

Result<Database*> Database::open(Vm& vm, const char* path, bool is_uri, int timeout, size_t cache_capacity) {
    auto* database = vm.make<Database>();
    database->engine = &Engine::of(vm);
    database->cache = Dict::create(vm);
    database->in_use = List::create(vm);
    database->callables = Dict::create(vm);
    database->aggregates = Dict::create(vm);
    database->cache_capacity = cache_capacity;
    database->next_sweep = kFewStatements;
    note_opening(vm, *database);
    if (database->engine->cache_holder != nullptr) return raise_failure(vm, nullptr, SQLITE_LOCKED);
    Handle& handle = *(database->handle = &database->engine->add_handle());
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | (is_uri ? SQLITE_OPEN_URI : 0);
    const int code = database->engine->call(handle, database, [&] {
        const int outcome = sqlite3_open_v2(path, &handle.connection, flags, database->engine->files.name());
        if (outcome != SQLITE_OK) return outcome;
        sqlite3_busy_timeout(handle.connection, timeout);
        return install_guards(*database);
    });
    if (code == SQLITE_OK) return database;
    const Raised raised = raise_failure(vm, handle.connection, code);
    database->engine->remove(*std::exchange(database->handle, nullptr));
    return raised;
}

Status Database::close(Vm& vm) {
    if (!is_open()) return {};
    TRY(await_turn(vm));
    if (handle->call_count != 0 || backup_count != 0) {
        return refuse(vm, "Cannot close the database connection from within a callback function.");
    }
    engine->remove(*std::exchange(handle, nullptr));
    for (Dict* each : {cache.get(), callables.get(), aggregates.get()}) each->clear(vm);
    in_use->clear();
    authorizer = tracer = progress_handler = Value();
    return {};
}

Status Database::check_open(Vm& vm) const {
    return is_open() ? Status() : refuse(vm, "Cannot operate on a closed database.");
}

Status Database::await_turn(Vm& vm) {
    constexpr uint64_t kPause = 200'000;
    while (true) {
        TRY(check_open(vm));
        const Handle* holder = engine->cache_holder != nullptr ? engine->cache_holder : handle;
        if (holder->call_count == 0 || holder->thread == vm.internals().thread) {
            if (holder != handle) return raise_failure(vm, nullptr, SQLITE_LOCKED);
            break;
        }
        // That thread is a daemon, for which the program's end must not wait.
        if (vm.state<SysState>().is_finalizing) return raise_failure(vm, nullptr, SQLITE_BUSY);
        sleep_thread(vm, kPause);
    }
    return is_sealed ? refuse(vm, "Cannot use the database connection from within this callback.") : Status();
}

Result<int> Database::attempt(Vm& vm, FunctionRef<int()> work) {
    TRY(await_turn(vm));
    return engine->call(*handle, this, work);
}

Result<int> Database::perform(Vm& vm, FunctionRef<int()> work) {
    const int code = TRY(attempt(vm, work));
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return code;
    return raise_failure(vm, connection(), code);
}

Result<bool> Database::start(Vm& vm, FunctionRef<int()> step) {
    // What was dropped may hold the lock. Whatever is let go, it is worth another try.
    for (int tries_left = 2; tries_left != 0; --tries_left) {
        const int code = TRY(attempt(vm, step));
        if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return code == SQLITE_ROW;
        const bool may_pass = is_for_lock(connection(), code);
        const Raised raised = raise_failure(vm, connection(), code);
        if (!may_pass) return raised;
        ExceptionObject& failure = vm.take_pending();
        const size_t holder_count = count_holders(vm);
        release_dropped(vm);
        if (count_holders(vm) >= holder_count) sweep_unreachable(vm);
        if (count_holders(vm) >= holder_count) return vm.reraise(failure);
    }
    return TRY(perform(vm, step)) == SQLITE_ROW;
}

Status Database::run_script(Vm& vm, const char* script) {
    while (*script != '\0') {
        vm.poll();
        TRY(start(vm, [&] {
            sqlite3_stmt* prepared = nullptr;
            const char* rest = nullptr;
            if (const int code = prepare(*this, script, prepared, rest); code != SQLITE_OK) return code;
            while (prepared != nullptr && sqlite3_step(prepared) == SQLITE_ROW) {
            }
            const int code = finalize(*this, prepared);
            if (code == SQLITE_OK) script = rest;
            return code;
        }));
    }
    return {};
}

Result<Statement*> Database::borrow(Vm& vm, Str& sql, WeakReference& user) {
    // A query that was dropped would keep this connection from seeing what others have written since.
    if (!in_use->empty() && vm.state<State>().databases->size() > 1 &&
        (++overlap_count < kFewOverlaps || std::has_single_bit(overlap_count))) {
        release_dropped(vm);
    }
    if (in_use->size() >= next_sweep) {
        // Each takes far more of SQLite's memory than of the heap, by which collections are paced.
        vm.collect();
        sweep(vm, *this);
    }
    TRY(check_open(vm));
    Str& key = *exact_str(vm, sql);
    const Value idle = cache->remove(vm, key);
    Statement& statement = idle ? idle.as<Statement>() : *TRY(compile(vm, *this, key));
    statement.user = &user;
    statement.place = in_use->size();
    in_use->append(vm, &statement);
    return &statement;
}

Status Database::give_back(Vm& vm, Statement& statement) {
    const WeakReference* const user = statement.user;
    if (user == nullptr || !is_open()) return {};
    TRY(attempt(vm, [&] { return statement.user == user ? sqlite3_reset(statement.prepared) : SQLITE_OK; }));
    // Another thread may have been quicker.
    if (statement.user != user) return {};
    statement.user = nullptr;
    auto& last = in_use->pop().as<Statement>();
    if (&last != &statement) (*in_use)[last.place = statement.place] = &last;
    if (cache->get(*statement.sql)) return discard(vm, statement);
    cache->set(vm, *statement.sql, &statement);
    return shrink_cache(vm, cache_capacity);
}

Status Database::shrink_cache(Vm& vm, size_t size) {
    while (cache->size() > size) {
        size_t position = 0;
        DictEntry& oldest = *cache->next(position);
        auto& statement = oldest.value.as<Statement>();
        cache->remove_entry(vm, oldest);
        TRY(discard(vm, statement));
    }
    return {};
}

void release_dropped(Vm& vm) {
    collect_and_finalize(vm);
    for (const Value reference : vm.state<State>().databases->values()) {
        if (auto* database = static_cast<Database*>(reference.as<WeakReference>().referent)) sweep(vm, *database);
    }
}

void wait_for_lock(Call& call, uint64_t nanoseconds) {
    // SQLite's waits grow longer, and each of these comes once.
    constexpr uint64_t kFirstWait = 1'000'000;
    constexpr uint64_t kLaterWait = 20'000'000;
    call_sealed(call, [&](Vm& vm, Database& /*database*/) {
        if (nanoseconds == kFirstWait) release_dropped(vm);
        if (nanoseconds == kLaterWait) sweep_unreachable(vm);
        sleep_thread(vm, nanoseconds);
    });
}

bool find_local_time(Call& call, int64_t seconds, tm& fields) {
    bool is_found = false;
    call_sealed(call, [&](Vm& vm, Database& /*database*/) {
        const Result<ZonedTime> local = local_time(vm, make_int(vm, seconds));
        is_found = !local.raised();
        if (is_found) fields = local.value().time;
        if (!is_found) vm.take_pending();
    });
    return is_found;
}

}  // namespace fathom::sqlite
