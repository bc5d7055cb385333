// The classes that a program sees.
#pragma once

#include "modules/sqlite/database.h"
#include "modules/support/pickling.h"
#include "runtime/containers/tuple.h"

namespace fathom::sqlite {

// What the attribute `autocommit` says.
enum class Control : int8_t { Legacy = -1, Manual, Automatic };
enum Detection : uint8_t { kDeclaredTypes = 1, kColumnNames = 2 };

struct Connection : Object {
    static const ClassSpec kClass;

    Field<Database> database;  // null unless `__init__` has succeeded
    const char* beginning;     // the SQL that the isolation level stands for, or null
    Control control;
    bool checks_thread;
    uint64_t thread;
    int64_t detection;
    Slot row_factory;
    Slot text_factory;

    void trace(Tracer& trace) const { trace(database, row_factory, text_factory); }

    Status check_thread(Vm& vm) const;
    // If it is open, and this thread may use it.
    Result<Database*> usable(Vm& vm) const;
    // Those that the module makes by itself, unless `autocommit` has been set.
    Status begin_implicitly(Vm& vm) const;
    Status commit_implicitly(Vm& vm) const;
};

struct Cursor : Object {
    static const ClassSpec kClass;

    Field<Connection> connection;  // null unless `__init__` has been called
    Field<Statement> statement;    // it is this cursor's only while its user is `reference`
    Field<WeakReference> reference;
    Field<List> rows;  // those that are left, if they were all read at once
    Field<Tuple> description;
    Field<Tuple> converters;  // one or None for each column; null if there are none
    Slot last_row_id;
    Slot row_factory;
    int64_t row_count;
    uint32_t array_size;
    bool is_closed;
    bool is_running;

    void trace(Tracer& trace) const {
        trace(connection, statement, reference, rows, description, converters, last_row_id, row_factory);
    }
};

extern const ClassSpec kRowClass;
extern const ClassSpec kBlobClass;

// ---- parameters.cpp

// `parameters` may be empty.
Status bind_parameters(Vm& vm, Statement& statement, Value parameters);

// ---- columns.cpp

// Sets the description and the converters.
Status describe_columns(Vm& vm, Cursor& cursor, Statement& statement);
Result<Tuple*> read_row(Vm& vm, Cursor& cursor, Statement& statement);

// ---- copying.cpp

Status back_up(Vm& vm, Connection& self, Connection& target, int64_t pages, Value progress, Str& name, double pause);
Result<Bytes*> serialize(Vm& vm, Connection& self, Str& name);
Status deserialize(Vm& vm, Connection& self, Value data, Str& name);

// ---- blob.cpp

Result<Value> open_blob(Vm& vm, Connection& self, Str& table, Str& column, Value row, bool is_read_only, Str& name);

}  // namespace fathom::sqlite
