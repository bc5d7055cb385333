// sqlite3.Connection
#include "modules/sqlite/connection.h"

#include <algorithm>
#include <utility>

#include "modules/support/host_calls.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"

namespace fathom::sqlite {
namespace {

constexpr std::string_view kBegin = "BEGIN ";

Result<Database*> opened(Vm& vm, const Connection& self) {
    if (self.database == nullptr) return refuse(vm, "Base Connection.__init__ not called.");
    TRY(self.database->check_open(vm));
    return self.database.get();
}

// ---- Transactions

Result<const char*> beginning_for(Vm& vm, Value level) {
    if (level.is_none()) return nullptr;
    if (!level.is<Str>()) return vm.raise(TypeError, "isolation_level must be str or None");
    const char* name = TRY(terminated(vm, level.as<Str>()));
    for (const char* sql : {"BEGIN ", "BEGIN DEFERRED", "BEGIN IMMEDIATE", "BEGIN EXCLUSIVE"}) {
        if (sqlite3_stricmp(name, sql + kBegin.size()) == 0) return sql;
    }
    return vm.raise(ValueError, "isolation_level string must be '', 'DEFERRED', 'IMMEDIATE', or 'EXCLUSIVE'");
}

Result<Control> control_for(Vm& vm, Value given) {
    if (given.is_bool()) return given.as_bool() ? Control::Automatic : Control::Manual;
    if (is_int(given) && exact_int(vm, given).value == Value::small_int(-1)) return Control::Legacy;
    return vm.raise(ValueError, "autocommit must be True, False, or sqlite3.LEGACY_TRANSACTION_CONTROL");
}

Status end_transaction(Vm& vm, Connection& self, const char* sql) {
    Database& database = *TRY(self.usable(vm));
    if (self.control == Control::Automatic || (self.control == Control::Legacy && !database.is_in_transaction()))
        return {};
    TRY(database.run_script(vm, sql));
    return self.control == Control::Manual ? database.run_script(vm, "BEGIN") : Status();
}

Status commit(Vm& vm, Connection& self) { return end_transaction(vm, self, "COMMIT"); }
Status roll_back(Vm& vm, Connection& self) { return end_transaction(vm, self, "ROLLBACK"); }

Result<Connection*> enter(Vm& vm, Connection& self) {
    TRY(opened(vm, self));
    return &self;
}

Result<bool> leave(Vm& vm, Connection& self, Value type, Value value, Value traceback) {
    if (!type.is_none() || !value.is_none() || !traceback.is_none()) {
        TRY(roll_back(vm, self));
    } else if (commit(vm, self).raised()) {
        ExceptionObject& failure = vm.take_pending();
        if (!roll_back(vm, self).raised()) return vm.reraise(failure);
        vm.pending()->set_context(&failure);
        return Raised{};
    }
    return false;
}

Result<Value> get_isolation_level(Vm& vm, Connection& self) {
    TRY(opened(vm, self));
    return self.beginning != nullptr ? make_text(vm, self.beginning + kBegin.size()) : Value::none();
}

Status set_isolation_level(Vm& vm, Connection& self, Value level) {
    if (!level) return vm.raise(AttributeError, "cannot delete attribute");
    self.beginning = TRY(beginning_for(vm, level));
    return level.is_none() ? commit(vm, self) : Status();
}

Result<Value> get_control(Vm& vm, Connection& self) {
    TRY(self.usable(vm));
    return self.control == Control::Legacy ? Value::small_int(-1) : Value::boolean(self.control == Control::Automatic);
}

Status set_control(Vm& vm, Connection& self, Value given) {
    if (!given) return vm.raise(AttributeError, "cannot delete autocommit attribute");
    self.control = TRY(control_for(vm, given));
    Database& database = *TRY(self.usable(vm));
    if (self.control == Control::Automatic && database.is_in_transaction()) return database.run_script(vm, "COMMIT");
    if (self.control == Control::Manual && !database.is_in_transaction()) return database.run_script(vm, "BEGIN");
    return {};
}

Result<bool> is_in_transaction(Vm& vm, Connection& self) { return TRY(opened(vm, self))->is_in_transaction(); }
Result<int64_t> count_changes(Vm& vm, Connection& self) {
    return sqlite3_total_changes64(TRY(opened(vm, self))->connection());
}

// ---- Opening and closing

Status initialize(Vm& vm, Connection& self, Value path, double timeout, int64_t detection, Value level,
                  bool checks_thread, Value /*factory*/, int64_t cache_capacity, bool is_uri, Value control) {
    const char* beginning = TRY(beginning_for(vm, level));
    const Control chosen = TRY(control_for(vm, control));
    const char* name = TRY(terminated(vm, TRY(encode_path(vm, path))));
    // Cursors may go on with the former one, which is closed when they have died.
    self.database = nullptr;
    const int milliseconds = timeout > 0 ? static_cast<int>(std::min<double>(timeout * 1000, INT32_MAX)) : 0;
    Database& database =
        *TRY(Database::open(vm, name, is_uri, milliseconds, static_cast<size_t>(std::max<int64_t>(cache_capacity, 0))));
    self.database = &database;
    self.beginning = beginning;
    self.control = chosen;
    self.checks_thread = checks_thread;
    self.thread = vm.internals().thread->identity;
    self.detection = detection;
    self.row_factory = Value::none();
    self.text_factory = &vm.type<Str>();
    return chosen == Control::Manual ? database.run_script(vm, "BEGIN") : Status();
}

Status close_database(Vm& vm, Connection& self) {
    Database& database = *self.database;
    if (self.control == Control::Manual && database.is_open() && database.is_in_transaction())
        TRY(database.run_script(vm, "ROLLBACK"));
    return database.close(vm);
}

Status close(Vm& vm, Connection& self) {
    TRY(self.check_thread(vm));
    if (self.database == nullptr) return refuse(vm, "Base Connection.__init__ not called.");
    return close_database(vm, self);
}

Status finalize(Vm& vm, Connection& self) {
    if (self.database == nullptr || !self.database->is_open()) return {};
    Str& message = *format_text(vm, "unclosed database in {}", TRY(repr(vm, &self)));
    if (warn(vm, ResourceWarning, message).raised()) report_unraisable(vm, &self);
    if (self.database != nullptr && close_database(vm, self).raised()) vm.take_pending();
    return {};
}

// ---- Cursors

Result<Value> make_cursor(Vm& vm, Connection& self, Value factory) {
    TRY(self.usable(vm));
    const Value made = TRY(call(vm, factory ? factory : &vm.type<Cursor>(), &self));
    if (!made.is<Cursor>()) return vm.raise(TypeError, "factory must return a cursor, not {}", vm.type_of(made));
    if (!self.row_factory.is_absent_or_none()) made.as<Cursor>().row_factory = self.row_factory;
    return made;
}

Result<Value> execute(Vm& vm, Connection& self, Str& sql, Value parameters) {
    const Value cursor = TRY(make_cursor(vm, self, {}));
    return call_method(vm, cursor, vm.name("execute"), &sql, parameters ? parameters : vm.empty_tuple);
}

Result<Value> execute_many(Vm& vm, Connection& self, Str& sql, Value parameters) {
    return call_method(vm, TRY(make_cursor(vm, self, {})), vm.name("executemany"), &sql, parameters);
}

Result<Value> execute_script(Vm& vm, Connection& self, Value script) {
    return call_method(vm, TRY(make_cursor(vm, self, {})), vm.name("executescript"), script);
}

// It only checks the SQL, as a statement has nothing to offer a program.
Result<Statement*> compile(Vm& vm, Connection& self, Value sql) {
    Database& database = *TRY(self.usable(vm));
    if (!sql || !sql.is<Str>())
        return vm.raise(TypeError, "sqlite3.Connection() argument 1 must be str, not {}", vm.type_of(sql.or_none()));
    TRY(database.give_back(vm, *TRY(database.borrow(vm, sql.as<Str>(), *vm.make<WeakReference>()))));
    return vm.make<Statement>();
}

Str* describe_call(Vm& vm, Connection& /*self*/) { return &vm.name("(sql, /)"); }

Result<Value> dump(Vm& vm, Connection& self, Value filter) {
    TRY(opened(vm, self));
    const Value function = TRY(get_attribute(vm, TRY(import_module(vm, "sqlite3.dump")), vm.name("_iterdump")));
    const Value arguments[] = {&self, filter};
    return call_with(vm, function, Arguments{arguments, 1, Tuple::of(vm, &vm.name("filter"))});
}

// ---- Calls back

Status create_function(Vm& vm, Connection& self, Str& name, int64_t count, Value function, bool is_deterministic) {
    return define_function(vm, *TRY(self.usable(vm)), name, count, function,
                           is_deterministic ? FunctionKind::Deterministic : FunctionKind::Scalar);
}

template <FunctionKind Kind>
Status create_aggregate(Vm& vm, Connection& self, Str& name, int64_t count, Value type) {
    return define_function(vm, *TRY(self.usable(vm)), name, count, type, Kind);
}

Status create_collation(Vm& vm, Connection& self, Str& name, Value function) {
    return define_collation(vm, *TRY(self.usable(vm)), name, function);
}

template <auto Set>
Status set_callback(Vm& vm, Connection& self, Value callback) {
    Set(*TRY(self.usable(vm)), callback);
    return {};
}

Status set_progress_callback(Vm& vm, Connection& self, Value callback, int64_t interval) {
    set_progress_handler(*TRY(self.usable(vm)), callback, interval);
    return {};
}

Status interrupt(Vm& vm, Connection& self) {
    sqlite3_interrupt(TRY(opened(vm, self))->connection());
    return {};
}

// ---- Settings

Result<int> set_limit(Vm& vm, Connection& self, int64_t category, int64_t limit) {
    Database& database = *TRY(self.usable(vm));
    if (limit >= 0) TRY(database.await_turn(vm));
    const auto narrow = [](int64_t number) { return static_cast<int>(std::clamp<int64_t>(number, -1, INT32_MAX)); };
    const int former = sqlite3_limit(database.connection(), narrow(category), narrow(limit));
    if (former < 0) return refuse(vm, "'category' is out of bounds");
    return former;
}

Result<int> get_limit(Vm& vm, Connection& self, int64_t category) { return set_limit(vm, self, category, -1); }

// A negative `setting` changes nothing.
Result<bool> configure_option(Vm& vm, Connection& self, int64_t option, int setting) {
    Database& database = *TRY(self.usable(vm));
    if (!is_known_option(option)) return vm.raise(ValueError, "unknown config 'op': {}", option);
    const bool opens_way_out =
        option == SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER || option == SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION;
    if ((opens_way_out && setting == 1) || (option == SQLITE_DBCONFIG_DEFENSIVE && setting == 0)) {
        return vm.raise(class_of(vm, Fault::NotSupported),
                        "Fathom does not let a program change this setting, which guards its memory");
    }
    int current = 0;
    TRY(database.perform(
        vm, [&] { return sqlite3_db_config(database.connection(), static_cast<int>(option), setting, &current); }));
    return current != 0;
}

Result<bool> get_option(Vm& vm, Connection& self, int64_t option) { return configure_option(vm, self, option, -1); }

Status set_option(Vm& vm, Connection& self, int64_t option, bool is_on) {
    if (TRY(configure_option(vm, self, option, is_on ? 1 : 0)) == is_on) return {};
    return vm.raise(class_of(vm, Fault::Operational), "Unable to set config");
}

template <FixedText Name, Slot Connection::*Factory>
Status set_factory(Vm& vm, Connection& self, Value factory) {
    if (!factory) return vm.raise(AttributeError, "cannot delete {} attribute", Name.view());
    self.*Factory = factory;
    return {};
}

template <FixedText Name, Slot Connection::*Factory>
consteval Definition factory() {
    return property<Name, binder::read_member<Factory>, set_factory<Name, Factory>>();
}

template <Fault Which>
Type* fault_class(Vm& vm, Connection& /*self*/) {
    return &class_of(vm, Which);
}

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, /, database, *, timeout=5.0, detect_types=0, isolation_level='', check_same_thread=True, "
           "factory=?, cached_statements=128, uri=False, autocommit=-1)",
           initialize>(),
    method<"__del__(self, /)", finalize>(),
    method<"__call__(self, sql=?, /)", compile>(),
    method<"__enter__(self, /)", enter>(),
    method<"__exit__(self, type, value, traceback, /)", leave>(),
    method<"__reduce__(self, /)", refuse_pickling>(),
    method<"backup(self, /, target, *, pages=-1, progress=None, name='main', sleep=0.25)", back_up>(),
    method<"blobopen(self, table, column, rowid, /, *, readonly=False, name='main')", open_blob>(),
    method<"close(self, /)", close>(),
    method<"commit(self, /)", commit>(),
    method<"create_aggregate(self, name, n_arg, aggregate_class, /)", create_aggregate<FunctionKind::Aggregate>>()
        .worded_for_keywords(),
    method<"create_collation(self, name, callback, /)", create_collation>().worded_for_keywords(),
    method<"create_function(self, name, narg, func, /, *, deterministic=False)", create_function>(),
    method<"create_window_function(self, name, num_params, aggregate_class, /)",
           create_aggregate<FunctionKind::Window>>()
        .worded_for_keywords(),
    method<"cursor(self, /, factory=?)", make_cursor>(),
    method<"deserialize(self, data, /, *, name='main')", deserialize>(),
    method<"execute(self, sql, parameters=?, /)", execute>(),
    method<"executemany(self, sql, parameters, /)", execute_many>(),
    method<"executescript(self, sql_script, /)", execute_script>(),
    method<"getconfig(self, op, /)", get_option>(),
    method<"getlimit(self, category, /)", get_limit>(),
    method<"interrupt(self, /)", interrupt>(),
    method<"iterdump(self, /, *, filter=None)", dump>(),
    method<"rollback(self, /)", roll_back>(),
    method<"serialize(self, /, *, name='main')", serialize>(),
    method<"set_authorizer(self, authorizer_callback, /)", set_callback<set_authorizer>>().worded_for_keywords(),
    method<"set_progress_handler(self, progress_handler, /, n)", set_progress_callback>(),
    method<"set_trace_callback(self, trace_callback, /)", set_callback<set_tracer>>().worded_for_keywords(),
    method<"setconfig(self, op, enable=True, /)", set_option>(),
    method<"setlimit(self, category, limit, /)", set_limit>(),
    property<"__text_signature__", describe_call>(),
    property<"autocommit", get_control, set_control>(),
    property<"in_transaction", is_in_transaction>(),
    property<"isolation_level", get_isolation_level, set_isolation_level>(),
    property<"total_changes", count_changes>(),
    factory<"row_factory", &Connection::row_factory>(),
    factory<"text_factory", &Connection::text_factory>(),
    property<"Warning", fault_class<Fault::Warning>>(),
    property<"Error", fault_class<Fault::Error>>(),
    property<"InterfaceError", fault_class<Fault::Interface>>(),
    property<"DatabaseError", fault_class<Fault::Database>>(),
    property<"InternalError", fault_class<Fault::Internal>>(),
    property<"OperationalError", fault_class<Fault::Operational>>(),
    property<"ProgrammingError", fault_class<Fault::Programming>>(),
    property<"IntegrityError", fault_class<Fault::Integrity>>(),
    property<"DataError", fault_class<Fault::Data>>(),
    property<"NotSupportedError", fault_class<Fault::NotSupported>>(),
};

}  // namespace

constinit const ClassSpec Connection::kClass =
    describe_class<Connection>("sqlite3.Connection", kDefinitions, kSubclassable);

Status Connection::check_thread(Vm& vm) const {
    const uint64_t running = vm.internals().thread->identity;
    if (!checks_thread || thread == running) return {};
    return refuse(vm,
                  "SQLite objects created in a thread can only be used in that same thread. The object was created in "
                  "thread id {} and this is thread id {}.",
                  thread, running);
}

Result<Database*> Connection::usable(Vm& vm) const {
    TRY(check_thread(vm));
    return opened(vm, *this);
}

Status Connection::begin_implicitly(Vm& vm) const {
    if (control != Control::Legacy || beginning == nullptr) return {};
    Database& open = *TRY(opened(vm, *this));
    return open.is_in_transaction() ? Status() : open.run_script(vm, beginning);
}

Status Connection::commit_implicitly(Vm& vm) const {
    Database& open = *TRY(opened(vm, *this));
    return control == Control::Legacy && open.is_in_transaction() ? open.run_script(vm, "COMMIT") : Status();
}

}  // namespace fathom::sqlite
