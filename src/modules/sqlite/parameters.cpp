// The values for a statement's placeholders.
#include "modules/sqlite/connection.h"

namespace fathom::sqlite {
namespace {

bool is_plain(Value value) {
    return is_exact_int(value) || is_exact_float(value) || value.is_exactly<Str>() || value.is_exactly<ByteArray>();
}

int bind_datum(sqlite3_stmt* prepared, int number, const Datum& datum) {
    const auto size = static_cast<int>(datum.bytes.size());
    switch (datum.type) {
        case SQLITE_INTEGER: return sqlite3_bind_int64(prepared, number, datum.integer);
        case SQLITE_FLOAT: return sqlite3_bind_double(prepared, number, datum.real);
        case SQLITE_TEXT: return sqlite3_bind_text(prepared, number, datum.bytes.data(), size, SQLITE_TRANSIENT);
        case SQLITE_BLOB: return sqlite3_bind_blob(prepared, number, datum.bytes.data(), size, SQLITE_TRANSIENT);
        default: return sqlite3_bind_null(prepared, number);
    }
}

Status bind(Vm& vm, Statement& statement, int number, Value value) {
    vm.poll();
    if (!is_plain(value) || vm.state<State>().adapts_plain_types) {
        if (const Value adapted = TRY(adapt(vm, value, &vm.type(kProtocolClass)))) value = adapted;
    }
    const Datum datum = TRY(Datum::from_python(vm, value));
    if (datum.type == 0)
        return refuse(vm, "Error binding parameter {}: type '{}' is not supported", number, vm.type_of(value));
    Database& database = *statement.database;
    TRY(database.check_open(vm));
    // Only these allocate.
    if (!datum.is_sized() && bind_datum(statement.prepared, number, datum) == SQLITE_OK) return {};
    TRY(database.perform(vm, [&] { return bind_datum(statement.prepared, number, datum); }));
    return {};
}

// Null for a question mark.
Result<const char*> name_of_parameter(Vm& vm, const Statement& statement, int number) {
    TRY(statement.database->check_open(vm));
    // SQLite searches for it.
    vm.poll(static_cast<size_t>(number) / 8);
    return sqlite3_bind_parameter_name(statement.prepared, number);
}

Status bind_by_name(Vm& vm, Statement& statement, int count, Value parameters) {
    for (int number = 1; number <= count; ++number) {
        const char* spelling = TRY(name_of_parameter(vm, statement, number));
        if (spelling == nullptr)
            return refuse(vm, "Binding {} has no name, but you supplied a dictionary (which has only names).", number);
        Str* name = make_text(vm, spelling + 1);
        const Result<Value> value = get_item(vm, parameters, name);
        if (value.raised() && vm.catch_pending(LookupError))
            return refuse(vm, "You did not supply a value for binding parameter :{}.", name);
        TRY(bind(vm, statement, number, TRY(value)));
    }
    return {};
}

Status bind_by_position(Vm& vm, Statement& statement, int count, Value parameters) {
    const size_t supplied = TRY(length_of(vm, parameters));
    if (supplied != static_cast<size_t>(count)) {
        return refuse(
            vm, "Incorrect number of bindings supplied. The current statement uses {}, and there are {} supplied.",
            count, supplied);
    }
    for (int number = 1; number <= count; ++number) {
        const Value value = TRY(get_item(vm, parameters, Value::small_int(number - 1)));
        if (const char* name = TRY(name_of_parameter(vm, statement, number)); name != nullptr && name[0] != '?') {
            return refuse(vm,
                          "Binding {} ('{}') is a named parameter, but you supplied a sequence which requires nameless "
                          "(qmark) placeholders.",
                          number, name);
        }
        TRY(bind(vm, statement, number, value));
    }
    return {};
}

}  // namespace

Status bind_parameters(Vm& vm, Statement& statement, Value parameters) {
    TRY(statement.database->check_open(vm));
    const int count = sqlite3_bind_parameter_count(statement.prepared);
    if (!parameters) parameters = vm.empty_tuple;
    if (parameters.is<Dict>()) return bind_by_name(vm, statement, count, parameters);
    if (!vm.type_of(parameters).special(Special::GetItem)) return refuse(vm, "parameters are of unsupported type");
    return bind_by_position(vm, statement, count, parameters);
}

}  // namespace fathom::sqlite
