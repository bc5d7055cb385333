// sqlite3.Cursor. After a query it is always a row ahead, so that it lets go of the statement with the last one.
#include <utility>

#include "base/temporary_value.h"
#include "modules/sqlite/connection.h"
#include "runtime/errors/exception.h"
#include "runtime/protocols/iteration.h"

namespace fathom::sqlite {
namespace {

Status check_idle(Vm& vm, const Cursor& self) {
    return self.is_running ? refuse(vm, "Recursive use of cursors not allowed.") : Status();
}

Result<Database*> usable(Vm& vm, const Cursor& self) {
    if (self.connection == nullptr) return refuse(vm, "Base Cursor.__init__ not called.");
    if (self.is_closed) return refuse(vm, "Cannot operate on a closed cursor.");
    TRY(check_idle(vm, self));
    return self.connection->usable(vm);
}

// Null if it has none. The statement is safe from being swept for as long as the caller holds the cursor.
Statement* claim_statement(Vm& vm, Cursor& self) {
    if (self.statement != nullptr && self.statement->user != self.reference.get()) self.statement = nullptr;
    // A finalizer may have brought the cursor back to life.
    if (self.reference == nullptr || self.reference->referent == nullptr) {
        const Budget::Uncounted uncounted(vm);
        self.reference = &shared_weak_reference(vm, self);
        if (self.statement != nullptr) self.statement->user = self.reference;
    }
    return self.statement;
}

Status release_statement(Vm& vm, Cursor& self) {
    if (Statement* statement = claim_statement(vm, self)) TRY(statement->database->give_back(vm, *statement));
    self.statement = nullptr;
    return {};
}

// For the pending exception.
Raised give_up(Vm& vm, Cursor& self) {
    ExceptionObject& failure = vm.take_pending();
    self.row_count = -1;
    if (release_statement(vm, self).raised()) vm.take_pending();
    return vm.reraise(failure);
}

void count_changes(Cursor& self, const Statement& statement) {
    if (statement.changes_rows) self.row_count += sqlite3_changes64(statement.database->connection());
}

// ---- Executing

Result<Statement*> begin_statement(Vm& vm, Cursor& self, Database& database, Str& sql) {
    self.description = nullptr;
    self.rows = nullptr;
    TRY(release_statement(vm, self));
    Statement& statement = *TRY(database.borrow(vm, sql, *self.reference));
    self.statement = &statement;
    self.row_count = statement.changes_rows ? 0 : -1;
    return &statement;
}

// True if there is a row.
Result<bool> start_statement(Vm& vm, Statement& statement, Value parameters) {
    TRY(bind_parameters(vm, statement, parameters));
    return statement.prepared != nullptr &&
           TRY(statement.database->start(vm, [&] { return sqlite3_step(statement.prepared); }));
}

Result<bool> step(Vm& vm, Statement& statement) {
    return TRY(statement.database->perform(vm, [&] { return sqlite3_step(statement.prepared); })) == SQLITE_ROW;
}

// A statement that writes holds up every commit until it ends, and a cursor that is dropped dies too late for that.
Status read_all_rows(Vm& vm, Cursor& self, Statement& statement) {
    List* rows = List::create(vm);
    do {
        rows->append(vm, TRY(read_row(vm, self, statement)));
    } while (TRY(step(vm, statement)));
    count_changes(self, statement);
    self.rows = rows;
    return {};
}

Status execute_once(Vm& vm, Cursor& self, Database& database, Str& sql, Value parameters) {
    Statement& statement = *TRY(begin_statement(vm, self, database, sql));
    if (statement.changes_rows) TRY(self.connection->begin_implicitly(vm));
    const bool has_row = TRY(start_statement(vm, statement, parameters));
    if (!has_row) count_changes(self, statement);
    self.last_row_id = make_int(vm, sqlite3_last_insert_rowid(database.connection()));
    TRY(describe_columns(vm, self, statement));
    TRY(database.check_open(vm));
    if (has_row && sqlite3_stmt_readonly(statement.prepared) != 0) return {};
    if (has_row) TRY(read_all_rows(vm, self, statement));
    return release_statement(vm, self);
}

Status execute_for_each(Vm& vm, Cursor& self, Database& database, Str& sql, Value sets) {
    Iteration remaining = TRY(iterate(vm, sets));
    Statement& statement = *TRY(begin_statement(vm, self, database, sql));
    if (sqlite3_stmt_readonly(statement.prepared) != 0)
        return refuse(vm, "executemany() can only execute DML statements.");
    if (statement.changes_rows) TRY(self.connection->begin_implicitly(vm));
    while (const Value parameters = TRY(remaining.next(vm))) {
        for (bool has_row = TRY(start_statement(vm, statement, parameters)); has_row;
             has_row = TRY(step(vm, statement)))
            vm.poll();
        count_changes(self, statement);
        TRY(database.attempt(vm, [&] { return sqlite3_reset(statement.prepared); }));
    }
    TRY(describe_columns(vm, self, statement));
    return release_statement(vm, self);
}

template <auto Body>
Result<Cursor*> execute(Vm& vm, Cursor& self, Str& sql, Value parameters) {
    Database& database = *TRY(usable(vm, self));
    const TemporaryValue running(vm, self.is_running, true);
    if (Body(vm, self, database, sql, parameters).raised()) return give_up(vm, self);
    return &self;
}

Result<Cursor*> execute_script(Vm& vm, Cursor& self, Str& script) {
    const char* text = TRY(terminated(vm, script));
    Database& database = *TRY(usable(vm, self));
    if (std::string_view(text).size() >
        static_cast<size_t>(sqlite3_limit(database.connection(), SQLITE_LIMIT_SQL_LENGTH, -1))) {
        return vm.raise(class_of(vm, Fault::Data), "query string is too large");
    }
    TRY(self.connection->commit_implicitly(vm));
    TRY(database.run_script(vm, text));
    return &self;
}

// ---- Fetching

Result<Tuple*> take_row(Vm& vm, Cursor& self, Statement& statement) {
    const TemporaryValue running(vm, self.is_running, true);
    Tuple* row = TRY(read_row(vm, self, statement));
    // There is none if a stop has cut the statement short, and another step would start it again.
    const Result<bool> has_next = row->empty() ? false : step(vm, statement);
    if (has_next.raised()) return give_up(vm, self);
    if (has_next.value()) return row;
    count_changes(self, statement);
    TRY(release_statement(vm, self));
    return row;
}

// Empty at the end.
Result<Tuple*> take_next_row(Vm& vm, Cursor& self) {
    if (self.rows != nullptr && !self.rows->empty()) {
        Tuple* row = &(*self.rows)[0].as<Tuple>();
        self.rows->erase(vm, 0, 1);
        return row;
    }
    Statement* statement = claim_statement(vm, self);
    return statement != nullptr ? take_row(vm, self, *statement) : vm.empty_tuple;
}

Result<Value> next_row(Vm& vm, Cursor& self) {
    TRY(usable(vm, self));
    Tuple* row = TRY(take_next_row(vm, self));
    if (row->empty()) return Value();
    if (self.row_factory.is_absent_or_none()) return row;
    return call(vm, self.row_factory, &self, row);
}

Result<Value> fetch_one(Vm& vm, Cursor& self) { return TRY(next_row(vm, self)).or_none(); }

Result<List*> fetch_rows(Vm& vm, Cursor& self, size_t most) {
    List* rows = List::create(vm);
    while (rows->size() < most) {
        vm.poll();
        const Value row = TRY(next_row(vm, self));
        if (!row) break;
        rows->append(vm, row);
    }
    return rows;
}

Result<uint32_t> to_count(Vm& vm, Value given) {
    const int64_t count = TRY(to_clamped_int64(vm, TRY(to_integer(vm, given)).value));
    if (count < 0) return vm.raise(ValueError, "Cannot convert negative int");
    if (count > UINT32_MAX) return vm.raise(OverflowError, "Python int too large for C uint32_t");
    return static_cast<uint32_t>(count);
}

Result<List*> fetch_many(Vm& vm, Cursor& self, Value size) {
    return fetch_rows(vm, self, size ? TRY(to_count(vm, size)) : self.array_size);
}

Result<List*> fetch_all(Vm& vm, Cursor& self) { return fetch_rows(vm, self, SIZE_MAX); }

// ---- The rest

Status initialize(Vm& vm, Cursor& self, Connection& connection) {
    TRY(check_idle(vm, self));
    if (self.statement != nullptr) {
        const TemporaryValue running(vm, self.is_running, true);
        TRY(release_statement(vm, self));
    }
    TRY(connection.check_thread(vm));
    self.connection = &connection;
    self.description = nullptr;
    self.rows = nullptr;
    self.last_row_id = self.row_factory = Value::none();
    self.array_size = 1;
    self.row_count = -1;
    return {};
}

Status close(Vm& vm, Cursor& self) {
    TRY(check_idle(vm, self));
    if (self.connection == nullptr) return refuse(vm, "Base Cursor.__init__ not called.");
    TRY(self.connection->usable(vm));
    self.is_closed = true;
    return release_statement(vm, self);
}

Status set_array_size(Vm& vm, Cursor& self, Value size) {
    if (!size) return vm.raise(AttributeError, "attribute 'arraysize' of '{}' objects cannot be deleted", self.type());
    self.array_size = TRY(to_count(vm, size));
    return {};
}

Status set_row_factory(Vm& vm, Cursor& self, Value factory) {
    if (!factory) return vm.raise(AttributeError, "cannot delete row_factory attribute");
    self.row_factory = factory;
    return {};
}

// The DB-API asks for these hints, of which SQLite has no need.
void ignore_input_sizes(Vm& /*vm*/, Cursor& /*self*/, Value /*sizes*/) {}
void ignore_output_size(Vm& /*vm*/, Cursor& /*self*/, Value /*size*/, Value /*column*/) {}

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, connection, /)", initialize>(),
    iter_self_method(),
    next_method<next_row>(),
    method<"__reduce__(self, /)", refuse_pickling>(),
    method<"close(self, /)", close>(),
    method<"execute(self, sql, parameters=?, /)", execute<execute_once>>(),
    method<"executemany(self, sql, seq_of_parameters, /)", execute<execute_for_each>>(),
    method<"executescript(self, sql_script, /)", execute_script>(),
    method<"fetchall(self, /)", fetch_all>(),
    method<"fetchmany(self, /, size=?)", fetch_many>(),
    method<"fetchone(self, /)", fetch_one>(),
    method<"setinputsizes(self, sizes, /)", ignore_input_sizes>(),
    method<"setoutputsize(self, size, column=None, /)", ignore_output_size>(),
    member<"connection", &Cursor::connection>(),
    member<"description", &Cursor::description>(),
    member<"lastrowid", &Cursor::last_row_id>(),
    member<"rowcount", &Cursor::row_count>(),
    property<"arraysize", binder::read_member<&Cursor::array_size>, set_array_size>(),
    property<"row_factory", binder::read_member<&Cursor::row_factory>, set_row_factory>(),
};

}  // namespace

constinit const ClassSpec Cursor::kClass =
    describe_class<Cursor>("sqlite3.Cursor", kDefinitions, kSubclassable | kWeakReferable);

}  // namespace fathom::sqlite
