// One opening of a database, with its statements and its calls back. A Connection has another after each `__init__`.
#pragma once

#include "modules/sqlite/engine/engine.h"
#include "modules/sqlite/module.h"
#include "runtime/collector/weak.h"

namespace fathom::sqlite {

struct Database;

// Either idle in the cache, or in use, or finalized.
struct Statement : Object {
    static const ClassSpec kClass;

    Field<Database> database;
    Field<Str> sql;
    sqlite3_stmt* prepared;     // null if the SQL has only comments; it means nothing once the database is closed
    Field<WeakReference> user;  // to the cursor, while it is in use
    size_t place;               // among those in use
    bool changes_rows;

    void trace(Tracer& trace) const { trace(database, sql, user); }
};

struct Database : Object {
    static const ClassSpec kClass;

    Engine* engine;
    Handle* handle;     // null once it is closed
    Field<Dict> cache;  // of idle statements by their SQL, the longest idle first
    Field<List> in_use;
    size_t cache_capacity;
    size_t overlap_count;  // of statements that began while another was in use
    size_t next_sweep;     // when so many are in use

    Field<Dict> callables;   // keeps alive what SQLite has the address of
    Field<Dict> aggregates;  // their instances, by number
    int64_t last_number;
    Field<Bytes> result;  // of a function, while SQLite copies it
    Slot authorizer;
    Slot tracer;
    Slot progress_handler;
    int64_t progress_interval;
    int64_t progress_count;
    // SQLite is calling back, or copying to it, and is in no state to be entered. Functions in SQL are exempt.
    bool is_sealed;
    size_t backup_count;  // of which it is the source

    void trace(Tracer& trace) const {
        trace(cache, in_use, callables, aggregates, result, authorizer, tracer, progress_handler);
    }

    static Result<Database*> open(Vm& vm, const char* path, bool is_uri, int timeout, size_t cache_capacity);
    Status close(Vm& vm);
    bool is_open() const { return handle != nullptr && handle->connection != nullptr && !handle->is_lost; }
    Status check_open(Vm& vm) const;
    // These two are for an open one.
    sqlite3* connection() const { return handle->connection; }
    bool is_in_transaction() const { return sqlite3_get_autocommit(connection()) == 0; }

    // Waits for any other thread to leave it, and raises unless it can then be entered.
    Status await_turn(Vm& vm);
    // Does `work` in a Call, and returns SQLite's code. Other threads may run first.
    Result<int> attempt(Vm& vm, FunctionRef<int()> work);
    // The same, but it raises for a failure.
    Result<int> perform(Vm& vm, FunctionRef<int()> work);
    // Runs a statement, and again if it failed only for what the program has dropped. True if there is a row.
    Result<bool> start(Vm& vm, FunctionRef<int()> step);
    // Any number of statements.
    Status run_script(Vm& vm, const char* script);

    // A statement for `user`, until it gives it back or dies.
    Result<Statement*> borrow(Vm& vm, Str& sql, WeakReference& user);
    Status give_back(Vm& vm, Statement& statement);
    Status shrink_cache(Vm& vm, size_t size);
};

// Collects, and closes what has died. CPython would have done so at once, and let go of its locks.
void release_dropped(Vm& vm);

// ---- callbacks.cpp

// Those that every connection has. In a Call.
int install_guards(Database& database);
void set_progress_handler(Database& database, Value handler, int64_t interval);
void set_authorizer(Database& database, Value authorizer);
void set_tracer(Database& database, Value tracer);
// For Python code that SQLite calls at a point where it may not be entered again. False if the run has ended.
bool call_sealed(Call& call, FunctionRef<void(Vm&, Database&)> work);
// Takes the pending exception, and shows it if the program has asked for that.
void report_failure(Vm& vm, Value callable);

// ---- functions.cpp

enum class FunctionKind : uint8_t { Scalar, Deterministic, Aggregate, Window };
Status define_function(Vm& vm, Database& database, Str& name, int64_t argument_count, Value callable,
                       FunctionKind kind);
Status define_collation(Vm& vm, Database& database, Str& name, Value callable);

}  // namespace fathom::sqlite
