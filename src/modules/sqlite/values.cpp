// Values between Python and SQLite, and SQLite's failures as exceptions.
#include <cstring>

#include "modules/sqlite/module.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"

namespace fathom::sqlite {
namespace {

Fault fault_for(int code) {
    switch (code) {
        case SQLITE_INTERNAL:
        case SQLITE_NOTFOUND: return Fault::Internal;
        case SQLITE_ERROR:
        case SQLITE_PERM:
        case SQLITE_ABORT:
        case SQLITE_BUSY:
        case SQLITE_LOCKED:
        case SQLITE_READONLY:
        case SQLITE_INTERRUPT:
        case SQLITE_IOERR:
        case SQLITE_FULL:
        case SQLITE_CANTOPEN:
        case SQLITE_PROTOCOL:
        case SQLITE_EMPTY:
        case SQLITE_SCHEMA: return Fault::Operational;
        case SQLITE_TOOBIG: return Fault::Data;
        case SQLITE_CONSTRAINT:
        case SQLITE_MISMATCH: return Fault::Integrity;
        case SQLITE_MISUSE:
        case SQLITE_RANGE: return Fault::Interface;
        default: return Fault::Database;
    }
}

// Empty if the object has no such method, or that declines.
Result<Value> ask(Vm& vm, Value object, Literal name, Value argument) {
    const Value method = TRY(find_attribute(vm, object, vm.name(name)));
    if (!method) return method;
    const Result<Value> answer = call(vm, method, argument);
    return (answer.raised() ? vm.catch_pending(TypeError) : answer.value().is_none()) ? Value() : answer;
}

}  // namespace

Raised raise_failure(Vm& vm, sqlite3* connection, int code) {
    constexpr int kPrimary = 0xFF;
    if ((code & kPrimary) == SQLITE_NOMEM) return vm.raise_memory_error();
    const bool knows_more = connection != nullptr && (sqlite3_errcode(connection) & kPrimary) == (code & kPrimary);
    if (knows_more) code = sqlite3_extended_errcode(connection);
    Str* message = make_text(vm, knows_more ? sqlite3_errmsg(connection) : sqlite3_errstr(code));
    const char* name = name_of_code(code);
    Type& type = class_of(vm, fault_for(code & kPrimary));
    const Value error = TRY(call(vm, &type, message));
    TRY(set_attribute(vm, error, vm.name("sqlite_errorcode"), Value::small_int(code)));
    TRY(set_attribute(vm, error, vm.name("sqlite_errorname"), make_text(vm, name != nullptr ? name : "unknown")));
    return error.is<ExceptionObject>() ? vm.raise(error.as<ExceptionObject>()) : vm.raise(type, "{}", message);
}

Result<Value> adapt(Vm& vm, Value object, Value protocol) {
    const Value adapter = TRY(vm.state<State>().adapters->get(vm, Tuple::of(vm, &vm.type_of(object), protocol)));
    if (adapter) return call(vm, adapter, object);
    const Value adapted = TRY(ask(vm, protocol, "__adapt__", object));
    return adapted ? adapted : ask(vm, object, "__conform__", protocol);
}

Result<std::string_view> utf8_of(Vm& vm, Str& text) {
    return text.is_ascii ? text.latin1() : TRY(encode_text(vm, text, nullptr, nullptr))->view();
}

Result<const char*> terminated(Vm& vm, std::string_view bytes) {
    vm.poll_bytes(bytes.size());
    if (bytes.find('\0') != std::string_view::npos) return vm.raise(ValueError, "embedded null character");
    char* copy = ByteBuffer::create(vm, bytes.size() + 1)->data<char>();
    bytes.copy(copy, bytes.size());
    return copy;
}

Result<const char*> terminated(Vm& vm, Str& text) { return terminated(vm, TRY(utf8_of(vm, text))); }

Str* make_text(Vm& vm, const char* text) { return Str::from_utf8(vm, text); }

Result<Datum> Datum::from_python(Vm& vm, Value value) {
    if (value.is_none()) return Datum{.type = SQLITE_NULL};
    if (is_float(value)) return Datum{.type = SQLITE_FLOAT, .real = float_value(value)};
    if (is_int(value)) {
        const Result<int64_t> number = to_int64(vm, value);
        if (!number.raised()) return Datum{.type = SQLITE_INTEGER, .integer = number.value()};
        vm.take_pending();
        return vm.raise(OverflowError, "Python int too large to convert to SQLite INTEGER");
    }
    const bool is_text = value.is<Str>();
    if (!is_text && !has_buffer(value)) return Datum{};
    const std::string_view bytes = is_text ? TRY(utf8_of(vm, value.as<Str>())) : TRY(buffer_of(vm, value)).view();
    if (bytes.size() > INT32_MAX)
        return vm.raise(OverflowError, "{} longer than INT_MAX bytes", is_text ? "string" : "BLOB");
    return Datum{.type = is_text ? SQLITE_TEXT : SQLITE_BLOB, .bytes = bytes.empty() ? "" : bytes};
}

Datum Datum::from_sqlite(sqlite3_value* value) {
    const int type = sqlite3_value_type(value);
    if (type == SQLITE_INTEGER) return {.type = type, .integer = sqlite3_value_int64(value)};
    if (type == SQLITE_FLOAT) return {.type = type, .real = sqlite3_value_double(value)};
    if (type == SQLITE_NULL || (type == SQLITE_BLOB && sqlite3_value_bytes(value) == 0)) return {.type = type};
    const void* bytes = type == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);
    if (bytes == nullptr) return {};
    return {.type = type, .bytes = {static_cast<const char*>(bytes), static_cast<size_t>(sqlite3_value_bytes(value))}};
}

Result<Value> Datum::to_python(Vm& vm) const {
    switch (type) {
        case SQLITE_INTEGER: return make_int(vm, integer);
        case SQLITE_FLOAT: return make_float(vm, real);
        case SQLITE_TEXT: return decode_text(vm, bytes, nullptr, nullptr);
        case SQLITE_BLOB: return Bytes::create(vm, bytes);
        case SQLITE_NULL: return Value::none();
        default: return vm.raise_memory_error();
    }
}

}  // namespace fathom::sqlite
