// The `_sqlite3` module: its functions and its exceptions.
#include "modules/sqlite/module.h"

#include "modules/sqlite/connection.h"

namespace fathom {
namespace sqlite {
namespace {

Result<Value> connect(Vm& vm, Values positional, Keywords keywords) {
    if (positional.size() > 1)
        return vm.raise(TypeError, "connect() takes at most 1 positional arguments ({} given)", positional.size());
    Value factory = &vm.type<Connection>();
    for (size_t index = 0; index < keywords.size(); ++index) {
        if (keywords.names[index].as<Str>().equals("factory")) factory = keywords.values[index];
    }
    return call_with(vm, factory, positional, keywords);
}

Result<bool> is_complete(Vm& vm, Str& sql) { return sqlite3_complete(TRY(terminated(vm, sql))) != 0; }

Result<Value> adapt_or_default(Vm& vm, Value object, Value protocol, Value fallback) {
    const Value adapted = TRY(adapt(vm, object, protocol ? protocol : &vm.type(kProtocolClass)));
    if (!adapted && !fallback) return refuse(vm, "can't adapt");
    return adapted ? adapted : fallback;
}

Status register_adapter(Vm& vm, Value type, Value adapter) {
    auto& state = vm.state<State>();
    for (const Value plain : {&vm.type<BigInt>(), &vm.type<BoxedFloat>(), &vm.type<Str>(), &vm.type<ByteArray>()}) {
        state.adapts_plain_types = state.adapts_plain_types || type == plain;
    }
    return state.adapters->set(vm, Tuple::of(vm, type, &vm.type(kProtocolClass)), adapter);
}

Status register_converter(Vm& vm, Str& name, Value converter) {
    return vm.state<State>().converters->set(vm, TRY(call_method(vm, &name, vm.name("upper"))), converter);
}

void show_tracebacks(Vm& vm, int64_t shows) { vm.state<State>().shows_tracebacks = shows != 0; }

constexpr Definition kFunctions[] = {
    function<"adapt(obj, proto=?, alt=?, /)", adapt_or_default>(),
    function<"complete_statement(statement)", is_complete>(),
    function<"connect(*args, **kwargs)", connect>(),
    function<"enable_callback_tracebacks(enable, /)", show_tracebacks>(),
    function<"register_adapter(type, adapter, /)", register_adapter>(),
    function<"register_converter(typename, converter, /)", register_converter>(),
};

Status add_exceptions(Vm& vm, Module& module) {
    constexpr std::string_view kNames[kFaultCount] = {
        "Warning",          "Error",          "InterfaceError", "DatabaseError",    "InternalError", "OperationalError",
        "ProgrammingError", "IntegrityError", "DataError",      "NotSupportedError"};
    for (size_t index = 0; index < kFaultCount; ++index) {
        const auto fault = static_cast<Fault>(index);
        const Value bases[] = {fault <= Fault::Error
                                   ? &vm.type(Exception)
                                   : &class_of(vm, fault <= Fault::Database ? Fault::Error : Fault::Database)};
        Slot& type = vm.state<State>().faults[index];
        if (!type) type = TRY(create_subclass(vm, "sqlite3", kNames[index], bases));
        module.add(vm, kNames[index], type);
    }
    return {};
}

Tuple* list_keywords(Vm& vm) {
    Tuple* keywords = Tuple::allocate(vm, static_cast<size_t>(sqlite3_keyword_count()));
    for (size_t index = 0; index < keywords->size(); ++index) {
        const char* letters = nullptr;
        int count = 0;
        sqlite3_keyword_name(static_cast<int>(index), &letters, &count);
        keywords->slots()[index] = Str::from_ascii(vm, {letters, static_cast<size_t>(count)});
    }
    return keywords;
}

constexpr Definition kProtocolDefinitions[] = {blank_constructor()};

}  // namespace

constinit const ClassSpec State::kClass = describe_class<State>("sqlite_state");
constinit const ClassSpec kProtocolClass = describe_class<Object>("sqlite3.PrepareProtocol", kProtocolDefinitions);

}  // namespace sqlite

Status initialize_sqlite(Vm& vm, Module& module) {
    using namespace sqlite;
    auto& state = vm.state<State>();
    if (state.databases == nullptr) {
        state.adapters = Dict::create(vm);
        state.converters = Dict::create(vm);
        state.databases = List::create(vm);
    }
    TRY(add_exceptions(vm, module));
    module.add_functions(vm, kFunctions);
    for (const ClassSpec* spec : {&kBlobClass, &Connection::kClass, &Cursor::kClass, &kProtocolClass, &kRowClass})
        module.add_class(vm, *spec);
    add_constants(vm, module);
    module.add(vm, "SQLITE_KEYWORDS", list_keywords(vm));
    module.add(vm, "PARSE_DECLTYPES", Value::small_int(int{kDeclaredTypes}));
    module.add(vm, "PARSE_COLNAMES", Value::small_int(int{kColumnNames}));
    module.add(vm, "LEGACY_TRANSACTION_CONTROL", Value::small_int(static_cast<int>(Control::Legacy)));
    // Threads may share connections and cursors.
    module.add(vm, "threadsafety", Value::small_int(3));
    module.add(vm, "sqlite_version", make_text(vm, sqlite3_libversion()));
    module.add(vm, "adapters", state.adapters.get());
    module.add(vm, "converters", state.converters.get());
    return {};
}

}  // namespace fathom
