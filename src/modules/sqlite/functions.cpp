// The functions, aggregates and collations that a program gives SQL.
#include "base/temporary_value.h"
#include "modules/sqlite/database.h"
#include "runtime/containers/tuple.h"
#include "runtime/protocols/calls.h"

namespace fathom::sqlite {
namespace {

// One call from SQL. It lives on SQLite's stack, and so keeps no object alive.
class Invocation {
public:
    explicit Invocation(sqlite3_context* context, int count = 0, sqlite3_value** arguments = nullptr)
        : context_(context), arguments_(arguments, static_cast<size_t>(count)) {}

    // Does `work` on the program's stack, and fails the SQL if that raises.
    void run(FunctionRef<Status(Vm&, Database&)> work) {
        Call& call = *Call::current();
        // After this, reading them allocates nothing.
        for (sqlite3_value* argument : arguments_) {
            if (Datum::from_sqlite(argument).type == 0) return sqlite3_result_error_nomem(context_);
        }
        int code = SQLITE_INTERRUPT;
        if (call.owner != nullptr)
            call.outside([&] { code = run_outside(call.engine.vm, static_cast<Database&>(*call.owner), work); });
        if (code == SQLITE_OK) return deliver();
        if (code == SQLITE_NOMEM) return sqlite3_result_error_nomem(context_);
        if (code == SQLITE_TOOBIG) return sqlite3_result_error_toobig(context_);
        if (code != SQLITE_ERROR) return sqlite3_result_error_code(context_, code);
        char message[128];
        sqlite3_snprintf(sizeof message, message, complaint_, method_);
        sqlite3_result_error(context_, message, -1);
    }

    // The rest are for `work`.

    Value callable() const { return static_cast<const Tuple*>(sqlite3_user_data(context_))->values()[0]; }
    void complain(const char* complaint, const char* method) {
        complaint_ = complaint;
        method_ = method;
    }

    Result<Value> call_with_arguments(Vm& vm, Value function) const {
        const ArgumentBuffer values(vm, arguments_.size());
        for (size_t index = 0; index < arguments_.size(); ++index) {
            values[index] = TRY(Datum::from_sqlite(arguments_[index]).to_python(vm));
        }
        return call_with(vm, function, Values(static_cast<const Value*>(values.data()), arguments_.size()));
    }

    Result<Value> call_method_of(Vm& vm, Value instance, Literal name) {
        complain("user-defined aggregate's '%s' method not defined", name.text);
        const Value method = TRY(get_attribute(vm, instance, vm.name(name)));
        complain("user-defined aggregate's '%s' method raised error", name.text);
        return call_with_arguments(vm, method);
    }

    Status set_result(Vm& vm, Database& database, Value value) {
        result_ = TRY(Datum::from_python(vm, value));
        if (result_.type == 0)
            return refuse(vm, "User-defined functions cannot return '{}' values to SQLite", vm.type_of(value));
        if (!result_.is_sized()) return {};
        database.result = Bytes::create(vm, result_.bytes);
        result_.bytes = database.result->view();
        return {};
    }

private:
    int run_outside(Vm& vm, Database& database, FunctionRef<Status(Vm&, Database&)> work) const {
        vm.guard_stack();
        if (!work(vm, database).raised()) return SQLITE_OK;
        const int code = vm.pending_is(MemoryError)     ? SQLITE_NOMEM
                         : vm.pending_is(OverflowError) ? SQLITE_TOOBIG
                                                        : SQLITE_ERROR;
        report_failure(vm, callable());
        return code;
    }

    void deliver() const {
        const auto size = static_cast<int>(result_.bytes.size());
        if (result_.type == SQLITE_INTEGER) sqlite3_result_int64(context_, result_.integer);
        if (result_.type == SQLITE_FLOAT) sqlite3_result_double(context_, result_.real);
        if (result_.type == SQLITE_TEXT) sqlite3_result_text(context_, result_.bytes.data(), size, SQLITE_TRANSIENT);
        if (result_.type == SQLITE_BLOB) sqlite3_result_blob(context_, result_.bytes.data(), size, SQLITE_TRANSIENT);
        if (result_.type == SQLITE_NULL) sqlite3_result_null(context_);
    }

    sqlite3_context* context_;
    std::span<sqlite3_value*> arguments_;
    Datum result_;
    const char* complaint_ = "user-defined function raised exception";
    const char* method_ = "";
};

void call_function(sqlite3_context* context, int count, sqlite3_value** arguments) {
    Invocation invocation(context, count, arguments);
    invocation.run([&](Vm& vm, Database& database) -> Status {
        return invocation.set_result(vm, database, TRY(invocation.call_with_arguments(vm, invocation.callable())));
    });
}

// `number` is that of the instance, or zero while there is none.
Result<Value> find_instance(Vm& vm, Database& database, Invocation& invocation, int64_t& number) {
    if (const Value known = TRY(database.aggregates->get(vm, Value::small_int(number)))) return known;
    invocation.complain("user-defined aggregate's '%s' method raised error", "__init__");
    const Value instance = TRY(call(vm, invocation.callable()));
    number = ++database.last_number;
    TRY(database.aggregates->set(vm, Value::small_int(number), instance));
    return instance;
}

void call_aggregate(sqlite3_context* context, int count, sqlite3_value** arguments, Literal method, bool gives_result) {
    auto* number = static_cast<int64_t*>(sqlite3_aggregate_context(context, sizeof(int64_t)));
    if (number == nullptr) return sqlite3_result_error_nomem(context);
    Invocation invocation(context, count, arguments);
    invocation.run([&](Vm& vm, Database& database) -> Status {
        const Value result =
            TRY(invocation.call_method_of(vm, TRY(find_instance(vm, database, invocation, *number)), method));
        invocation.complain("unable to set result from user-defined aggregate's '%s' method", method.text);
        return gives_result ? invocation.set_result(vm, database, result) : Status();
    });
}

void add_row(sqlite3_context* context, int count, sqlite3_value** arguments) {
    call_aggregate(context, count, arguments, "step", false);
}
void remove_row(sqlite3_context* context, int count, sqlite3_value** arguments) {
    call_aggregate(context, count, arguments, "inverse", false);
}
void give_value(sqlite3_context* context) { call_aggregate(context, 0, nullptr, "value", true); }

void finish_aggregate(sqlite3_context* context) {
    const auto* number = static_cast<const int64_t*>(sqlite3_aggregate_context(context, 0));
    if (number == nullptr || *number == 0) return;
    Invocation invocation(context);
    invocation.run([&](Vm& vm, Database& database) -> Status {
        // SQLite also calls this while it resets a statement.
        const TemporaryValue sealed(vm, database.is_sealed, true);
        const Value instance = TRY(database.aggregates->remove(vm, Value::small_int(*number)));
        return instance ? invocation.set_result(vm, database, TRY(invocation.call_method_of(vm, instance, "finalize")))
                        : Status();
    });
}

Result<int> compare_texts(Vm& vm, Value collation, std::string_view left, std::string_view right) {
    Str* first = TRY(decode_text(vm, left, nullptr, nullptr));
    const Value answer = TRY(call(vm, collation, first, TRY(decode_text(vm, right, nullptr, nullptr))));
    return sign_of(TRY(to_integer(vm, answer)));
}

int collate(void* entry, int left_size, const void* left, int right_size, const void* right) {
    int order = 0;
    Call& call = *Call::current();
    const bool is_called = call_sealed(call, [&](Vm& vm, Database& /*database*/) {
        const Result<int> sign = compare_texts(vm, static_cast<const Tuple*>(entry)->values()[0],
                                               {static_cast<const char*>(left), static_cast<size_t>(left_size)},
                                               {static_cast<const char*>(right), static_cast<size_t>(right_size)});
        if (sign.raised()) vm.take_pending();
        if (!sign.raised()) order = sign.value();
    });
    if (!is_called) call.handle.is_misordered = true;
    return order;
}

// Keeps the callable alive in place of the last under that key. `define` tells SQLite of it.
Result<int> register_callable(Vm& vm, Database& database, Value key, Value callable, FunctionRef<int(void*)> define) {
    Tuple* entry = Tuple::of(vm, callable);
    // Until it is certain which of them SQLite has, both are kept.
    const Value spare_key = Value::small_int(++database.last_number);
    TRY(database.callables->set(vm, spare_key, entry));
    const int code = TRY(database.attempt(vm, [&] { return define(entry); }));
    if (code == SQLITE_OK) TRY(database.callables->set(vm, key, entry));
    TRY(database.callables->remove(vm, spare_key));
    return code;
}

}  // namespace

Status define_function(Vm& vm, Database& database, Str& name, int64_t argument_count, Value callable,
                       FunctionKind kind) {
    const char* spelling = TRY(terminated(vm, name));
    const int most = sqlite3_limit(database.connection(), SQLITE_LIMIT_FUNCTION_ARG, -1);
    const bool is_scalar = kind == FunctionKind::Scalar || kind == FunctionKind::Deterministic;
    const bool is_window = kind == FunctionKind::Window;
    if (argument_count < -1 || argument_count > most) {
        const char* parameter = is_scalar ? "narg" : is_window ? "num_params" : "n_arg";
        return refuse(vm, "'{}' must be between -1 and {}, not {}", parameter, most, argument_count);
    }
    const auto count = static_cast<int>(argument_count);
    const int flags = SQLITE_UTF8 | (kind == FunctionKind::Deterministic ? SQLITE_DETERMINISTIC : 0);
    const Value key = Tuple::of(vm, exact_str(vm, name), Value::small_int(count));
    const int code = TRY(register_callable(vm, database, key, callable, [&](void* entry) {
        sqlite3* connection = database.connection();
        if (is_scalar || (is_window && callable.is_none())) {
            return sqlite3_create_function(connection, spelling, count, flags, entry,
                                           is_scalar ? call_function : nullptr, nullptr, nullptr);
        }
        return sqlite3_create_window_function(connection, spelling, count, flags, entry, add_row, finish_aggregate,
                                              is_window ? give_value : nullptr, is_window ? remove_row : nullptr,
                                              nullptr);
    }));
    if (code == SQLITE_OK) return {};
    if (is_window) return refuse(vm, "{}", sqlite3_errstr(code));
    return vm.raise(class_of(vm, Fault::Operational), "Error creating {}", is_scalar ? "function" : "aggregate");
}

Status define_collation(Vm& vm, Database& database, Str& name, Value callable) {
    const char* spelling = TRY(terminated(vm, name));
    if (!callable.is_none() && !is_callable(vm, callable)) return vm.raise(TypeError, "parameter must be callable");
    const int code = TRY(register_callable(vm, database, exact_str(vm, name), callable, [&](void* entry) {
        return sqlite3_create_collation(database.connection(), spelling, SQLITE_UTF8, entry,
                                        callable.is_none() ? nullptr : collate);
    }));
    return code == SQLITE_OK ? Status() : raise_failure(vm, database.connection(), code);
}

}  // namespace fathom::sqlite
