// The columns of a result: their names, their converters and their values.
#include "modules/sqlite/connection.h"

namespace fathom::sqlite {
namespace {

// Asks SQLite for text, in a Call. Null if there is none.
Result<Str*> ask_about_column(Vm& vm, Statement& statement, const char* (*question)(sqlite3_stmt*, int),
                              size_t column) {
    const char* answer = nullptr;
    TRY(statement.database->perform(vm, [&] {
        answer = question(statement.prepared, static_cast<int>(column));
        return SQLITE_OK;
    }));
    return answer != nullptr ? make_text(vm, answer) : nullptr;
}

size_t find_any(const Str& text, std::string_view wanted, size_t position = 0) {
    while (position < text.size() &&
           (text[position] > 0x7F || wanted.find(static_cast<char>(text[position])) == std::string_view::npos))
        ++position;
    return position;
}

// Empty if there is none.
Result<Value> converter_named(Vm& vm, Str& text, size_t begin, size_t end) {
    return vm.state<State>().converters->get(vm,
                                             TRY(call_method(vm, substring(vm, text, begin, end), vm.name("upper"))));
}

// The name may end in a type in brackets, which is then taken off it.
Result<Value> find_converter(Vm& vm, Statement& statement, int64_t detection, size_t column, Str*& name) {
    vm.poll(name->size());
    if (const size_t opening = find_any(*name, "["); (detection & kColumnNames) != 0 && opening != name->size()) {
        Str& whole = *name;
        name = substring(vm, whole, 0, opening != 0 && whole[opening - 1] == ' ' ? opening - 1 : opening);
        const size_t closing = find_any(whole, "]", opening);
        const Value converter =
            closing != whole.size() ? TRY(converter_named(vm, whole, opening + 1, closing)) : Value();
        if (converter) return converter;
    }
    Str* declared = (detection & kDeclaredTypes) != 0
                        ? TRY(ask_about_column(vm, statement, sqlite3_column_decltype, column))
                        : nullptr;
    return declared != nullptr ? converter_named(vm, *declared, 0, find_any(*declared, " (")) : Value();
}

// With `as_bytes`, anything but NULL comes as a blob.
Result<Datum> read_datum(Vm& vm, Statement& statement, int column, bool as_bytes) {
    Database& database = *statement.database;
    TRY(database.check_open(vm));
    sqlite3_stmt* prepared = statement.prepared;
    const int type = sqlite3_column_type(prepared, column);
    // Numbers need no allocation, and so no Call.
    if (type == SQLITE_NULL || (!as_bytes && type != SQLITE_TEXT && type != SQLITE_BLOB)) {
        return Datum::from_sqlite(sqlite3_column_value(prepared, column));
    }
    Datum datum;
    TRY(database.perform(vm, [&] {
        if (!as_bytes) {
            datum = Datum::from_sqlite(sqlite3_column_value(prepared, column));
        } else if (const void* bytes = sqlite3_column_blob(prepared, column)) {
            datum = {.type = SQLITE_BLOB,
                     .bytes = {static_cast<const char*>(bytes),
                               static_cast<size_t>(sqlite3_column_bytes(prepared, column))}};
        } else {
            datum.type = SQLITE_NULL;
        }
        return datum.type != 0 ? SQLITE_OK : SQLITE_NOMEM;
    }));
    return datum;
}

Result<Value> make_string(Vm& vm, Cursor& cursor, Statement& statement, size_t column, std::string_view bytes) {
    const Value factory = cursor.connection->text_factory;
    if (factory != Value(&vm.type<Str>())) return call(vm, factory, Bytes::create(vm, bytes));
    const Result<Str*> text = decode_text(vm, bytes, nullptr, nullptr);
    if (!text.raised() || !vm.catch_pending(UnicodeDecodeError)) return text;
    Bytes* copy = Bytes::create(vm, bytes.substr(0, 150));
    const Str* shown = TRY(decode_text(vm, copy->view(), &vm.name("ascii"), &vm.name("replace")));
    const Str* name = TRY(ask_about_column(vm, statement, sqlite3_column_name, column));
    return vm.raise(class_of(vm, Fault::Operational), "Could not decode to UTF-8 column '{}' with text '{}'",
                    name != nullptr ? name : vm.empty_str, shown);
}

Result<Value> read_column(Vm& vm, Cursor& cursor, Statement& statement, size_t column) {
    const bool may_convert = cursor.converters != nullptr && column < cursor.converters->size();
    const Value converter = may_convert ? (*cursor.converters)[column] : Value::none();
    const Datum datum = TRY(read_datum(vm, statement, static_cast<int>(column), !converter.is_none()));
    if (datum.type == SQLITE_TEXT) return make_string(vm, cursor, statement, column, datum.bytes);
    const Value value = TRY(datum.to_python(vm));
    return converter.is_none() || value.is_none() ? value : call(vm, converter, value);
}

}  // namespace

Status describe_columns(Vm& vm, Cursor& cursor, Statement& statement) {
    TRY(statement.database->check_open(vm));
    const auto count = static_cast<size_t>(sqlite3_column_count(statement.prepared));
    if (count == 0) return {};
    const int64_t detection = cursor.connection->detection;
    Tuple* description = Tuple::allocate(vm, count);
    Tuple* converters = detection != 0 ? Tuple::allocate(vm, count) : nullptr;
    for (size_t column = 0; column < count; ++column) {
        Str* name = TRY(ask_about_column(vm, statement, sqlite3_column_name, column));
        if (name == nullptr) return vm.raise_memory_error();
        if (converters != nullptr)
            converters->slots()[column] = TRY(find_converter(vm, statement, detection, column, name)).or_none();
        const Value none = Value::none();
        description->slots()[column] = Tuple::of(vm, name, none, none, none, none, none, none);
    }
    cursor.description = description;
    cursor.converters = converters;
    return {};
}

Result<Tuple*> read_row(Vm& vm, Cursor& cursor, Statement& statement) {
    TRY(statement.database->check_open(vm));
    Tuple* row = Tuple::allocate(vm, static_cast<size_t>(sqlite3_data_count(statement.prepared)));
    vm.poll(row->size());
    for (size_t column = 0; column < row->size(); ++column)
        row->slots()[column] = TRY(read_column(vm, cursor, statement, column));
    return row;
}

}  // namespace fathom::sqlite
