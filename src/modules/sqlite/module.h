// What the parts of the `_sqlite3` module share: its state, its errors, and values on their way to and from SQLite.
#pragma once

#include <private_sqlite3.h>

#include <string_view>

#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom::sqlite {

// Each comes after its base.
enum class Fault : uint8_t {
    Warning,
    Error,
    Interface,
    Database,
    Internal,
    Operational,
    Programming,
    Integrity,
    Data,
    NotSupported
};
inline constexpr size_t kFaultCount = static_cast<size_t>(Fault::NotSupported) + 1;

struct State : Object {
    static const ClassSpec kClass;

    Slot faults[kFaultCount];
    Field<Dict> adapters;
    Field<Dict> converters;
    Field<List> databases;  // weak references
    bool adapts_plain_types;
    bool shows_tracebacks;

    void trace(Tracer& trace) const {
        trace.visit_all(faults, kFaultCount);
        trace(adapters, converters, databases);
    }
};

inline Type& class_of(Vm& vm, Fault fault) { return vm.state<State>().faults[static_cast<size_t>(fault)].as<Type>(); }

template <class... Pieces>
[[gnu::cold]] Raised refuse(Vm& vm, std::string_view format, const Pieces&... pieces) {
    return vm.raise(class_of(vm, Fault::Programming), format, pieces...);
}

// For one of SQLite's codes. The connection, which may be null, may know more about it.
Raised raise_failure(Vm& vm, sqlite3* connection, int code);
// Null if it has none.
const char* name_of_code(int code);
void add_constants(Vm& vm, Module& module);
bool is_known_option(int64_t option);

extern const ClassSpec kProtocolClass;
// The object as its adapter or its `__conform__` gives it, or empty.
Result<Value> adapt(Vm& vm, Value object, Value protocol);

// Strict UTF-8. The bytes are in the heap.
Result<std::string_view> utf8_of(Vm& vm, Str& text);
Result<const char*> terminated(Vm& vm, std::string_view bytes);
Result<const char*> terminated(Vm& vm, Str& text);
Str* make_text(Vm& vm, const char* text);

// A value in one of SQLite's five forms.
struct Datum {
    int type = 0;  // zero if the object has none of them
    int64_t integer = 0;
    double real = 0;
    std::string_view bytes = "";  // never null

    static Result<Datum> from_python(Vm& vm, Value value);
    // It may allocate in SQLite, and so needs a Call. The type is zero if that fails.
    static Datum from_sqlite(sqlite3_value* value);
    Result<Value> to_python(Vm& vm) const;
    bool is_sized() const { return type == SQLITE_TEXT || type == SQLITE_BLOB; }
};

}  // namespace fathom::sqlite
