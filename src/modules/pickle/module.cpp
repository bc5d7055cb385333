// The `_pickle` module: its classes and functions, and the checks on their arguments.
#include "runtime/binding/module.h"

#include "base/temporary_value.h"
#include "modules/pickle/pickle.h"
#include "runtime/binding/binding.h"
#include "runtime/text/bytes.h"

namespace fathom {
namespace pickle {

namespace {

Value unless_none(Value value) { return value.is_none() ? Value() : value; }

// ---- PickleBuffer

Result<PickleBuffer*> buffer_new(Vm& vm, Type& type, Value source) {
    if (!has_buffer(source)) TRY(buffer_of(vm, source));
    MemoryView* view = TRY(MemoryView::of(vm, source));
    auto* buffer = vm.make<PickleBuffer>(type);
    buffer->view = view;
    return buffer;
}

Result<Value> buffer_raw(Vm& vm, PickleBuffer& self) {
    MemoryView* view = TRY(MemoryView::of(vm, &self));
    if (!view->is_c_contiguous()) return vm.raise(BufferError, "cannot extract raw buffer from non-contiguous buffer");
    return call_method(vm, view, vm.name("cast"), &vm.name("B"));
}

void buffer_release(Vm& /*vm*/, PickleBuffer& self) { self.view = nullptr; }

constexpr Definition kBufferDefinitions[] = {
    constructor<"__new__(cls, buffer, /)", buffer_new>(),
    method<"raw(self, /)", buffer_raw>(),
    method<"release(self, /)", buffer_release>(),
};

// ---- The memo, which a program sees only through a proxy, as a dict

// From id() to (index, object).
Result<Dict*> export_memo(Vm& vm, Pickler& pickler) {
    Dict* entries = Dict::create(vm);
    for (size_t position = 0; const Slot* pair = pickler.memo.next(position);) {
        vm.poll();
        TRY(entries->set(vm, make_unsigned_int(vm, identity_of(vm, pair[0])), Tuple::of(vm, pair[1], pair[0])));
    }
    return entries;
}

Status import_memo(Vm& vm, Pickler& pickler, const Dict& entries) {
    PicklerMemo memo{};
    for (size_t position = 0; const DictEntry* entry = entries.next(position);) {
        vm.poll();
        const Tuple* pair = entry->value.try_as<Tuple>();
        if (pair == nullptr || pair->size() != 2) return vm.raise(TypeError, "'memo' values must be 2-item tuples");
        if (!(*pair)[0].is_small_int()) return vm.raise(TypeError, "an integer is required");
        memo.set(vm, (*pair)[1], (*pair)[0]);
    }
    pickler.memo = memo;
    return {};
}

Result<Dict*> export_memo(Vm& vm, Unpickler& unpickler) {
    Dict* entries = Dict::create(vm);
    if (unpickler.memo == nullptr) return entries;
    for (size_t index = 0; index < unpickler.dense_memo->size(); ++index) {
        vm.poll();
        TRY(entries->set(vm, Value::small_int(index), (*unpickler.dense_memo)[index]));
    }
    TRY(entries->update(vm, unpickler.memo));
    return entries;
}

Status import_memo(Vm& vm, Unpickler& unpickler, const Dict& entries) {
    Dict* memo = Dict::create(vm);
    for (size_t position = 0; const DictEntry* entry = entries.next(position);) {
        vm.poll();
        if (!is_int(entry->key)) return vm.raise(TypeError, "memo key must be integers");
        const Integer index = exact_int(vm, entry->key);
        if (sign_of(index) < 0) return vm.raise(ValueError, "memo key must be positive integers.");
        TRY(memo->set(vm, index.value, entry->value));
    }
    unpickler.dense_memo = List::create(vm);
    unpickler.memo = memo;
    return {};
}

template <class Owner>
Status clear_memo(Vm& vm, Owner& owner) {
    return import_memo(vm, owner, *Dict::create(vm));
}

template <class Owner, FixedText Name>
struct MemoProxy : Object {
    static const ClassSpec kClass;

    Field<Owner> owner;

    void trace(Tracer& trace) const { trace(owner); }

    static Status clear(Vm& vm, MemoProxy& self) { return clear_memo(vm, *self.owner); }
    static Result<Dict*> copy(Vm& vm, MemoProxy& self) { return export_memo(vm, *self.owner); }
    static Result<Tuple*> reduce(Vm& vm, MemoProxy& self) {
        return Tuple::of(vm, &vm.type<Dict>(), Tuple::of(vm, TRY(copy(vm, self))));
    }

    // The owner's `memo` attribute.
    static MemoProxy* get(Vm& vm, Owner& owner) {
        auto* proxy = vm.make<MemoProxy>();
        proxy->owner = &owner;
        return proxy;
    }
    static Status set(Vm& vm, Owner& owner, Value value) {
        if (!value) return vm.raise(TypeError, "attribute deletion is not supported");
        if (value.is<MemoProxy>()) value = TRY(copy(vm, value.as<MemoProxy>()));
        if (value.is<Dict>()) return import_memo(vm, owner, value.as<Dict>());
        return vm.raise(TypeError, "'memo' attribute must be a {} object or dict, not {}", vm.type<MemoProxy>().name,
                        vm.type_of(value));
    }
};

template <class Proxy>
constexpr Definition kProxyDefinitions[3] = {
    method<"clear(self, /)", Proxy::clear>(),
    method<"copy(self, /)", Proxy::copy>(),
    method<"__reduce__(self, /)", Proxy::reduce>(),
};
template <class Owner, FixedText Name>
constinit const ClassSpec MemoProxy<Owner, Name>::kClass = describe_class<MemoProxy>(Name.view(),
                                                                                     kProxyDefinitions<MemoProxy>,
                                                                                     kUnhashable);

using PicklerMemoProxy = MemoProxy<Pickler, "_pickle.PicklerMemoProxy">;
using UnpicklerMemoProxy = MemoProxy<Unpickler, "_pickle.UnpicklerMemoProxy">;

// ---- Attributes

// An instance may replace its method `Name`, even if it has no `__dict__`.
template <FixedText Name>
Result<Value> get_with_hook(Vm& vm, Codec& self, Str& name) {
    if (self.persistence_hook && name.equals(Name.view())) return self.persistence_hook;
    return default_get_attribute(vm, &self, intern(vm, name));
}

template <FixedText Name>
Status set_with_hook(Vm& vm, Codec& self, Str& name, Value value) {
    if (!name.equals(Name.view())) return default_set_attribute(vm, &self, intern(vm, name), value);
    self.persistence_hook = value;
    return {};
}

Status check_idle(Vm& vm, const Codec& self, std::string_view noun) {
    return self.is_running ? vm.raise(RuntimeError, "{} object is already used", noun) : Status();
}

Result<Value> get_dispatch_table(Vm& vm, Pickler& self) {
    return self.dispatch_table ? Result<Value>(self.dispatch_table) : vm.raise(AttributeError, "dispatch_table");
}

// ---- Pickler

// `file` is empty for dumps().
Status pickler_init(Vm& vm, Pickler& self, Value file, Value given_protocol, bool fixes_imports,
                    Value buffer_callback) {
    TRY(check_idle(vm, self, "Pickler"));
    int64_t protocol = given_protocol.is_none() ? kDefaultProtocol : TRY(to_int64(vm, given_protocol));
    if (protocol > kHighestProtocol) return vm.raise(ValueError, "pickle protocol must be <= {}", kHighestProtocol);
    if (protocol < 0) protocol = kHighestProtocol;
    const Value write = file ? TRY(find_attribute(vm, file, vm.name("write"))) : Value();
    if (file && !write) return vm.raise(TypeError, "file must have a 'write' attribute");
    if (!buffer_callback.is_none() && protocol < 5) return vm.raise(ValueError, "buffer_callback needs protocol >= 5");
    self.memo = {};
    self.write = write;
    self.protocol = protocol;
    self.fixes_imports = fixes_imports;
    self.buffer_callback = unless_none(buffer_callback);
    self.is_fast = 0;
    if (&self.type() == &vm.type<Pickler>()) return {};
    self.dispatch_table = TRY(find_attribute(vm, &self, vm.name("dispatch_table")));
    return {};
}

Result<Value> pickler_dump(Vm& vm, Pickler& self, Value value) {
    TRY(check_idle(vm, self, "Pickler"));
    const TemporaryValue running(vm, self.is_running, true);
    if (self.write) return dump(vm, self, value);
    return vm.raise(*vm.state<Tables>().pickling_error, "Pickler.__init__() was not called by {}.__init__()",
                    self.type());
}

void no_persistent_id(Vm& /*vm*/, Pickler& /*self*/, Value /*object*/) {}
int64_t pickler_is_binary(Vm& /*vm*/, Pickler& self) { return self.protocol != 0 ? 1 : 0; }

Status set_fast(Vm& vm, Pickler& self, Value value) {
    if (!value) return vm.raise(TypeError, "can't delete numeric/char attribute");
    self.is_fast = TRY(to_int64(vm, value));
    return {};
}

constexpr Definition kPicklerDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, /, file, protocol=None, fix_imports=True, buffer_callback=None)", pickler_init>(),
    method<"dump(self, obj, /)", pickler_dump>(),
    method<"clear_memo(self, /)", clear_memo<Pickler>>(),
    property<"memo", PicklerMemoProxy::get, PicklerMemoProxy::set>(),
    method<"persistent_id(self, obj, /)", no_persistent_id>(),
    method<"__getattribute__(self, name, /)", get_with_hook<"persistent_id">>(),
    method<"__setattr__(self, name, value, /)", set_with_hook<"persistent_id">>(),
    method<"__delattr__(self, name, value=?, /)", set_with_hook<"persistent_id">>(),
    property<"dispatch_table", get_dispatch_table, binder::write_member<&Pickler::dispatch_table>>(),
    property<"bin", pickler_is_binary>(),
    property<"fast", binder::read_member<&Pickler::is_fast>, set_fast>(),
};

Result<Value> dump_to_file(Vm& vm, Value value, Value file, Value protocol, bool fixes_imports, Value buffer_callback) {
    auto* pickler = vm.make<Pickler>();
    TRY(pickler_init(vm, *pickler, file, protocol, fixes_imports, buffer_callback));
    return dump(vm, *pickler, value);
}

Result<Value> dump_to_bytes(Vm& vm, Value value, Value protocol, bool fixes_imports, Value buffer_callback) {
    return dump_to_file(vm, value, {}, protocol, fixes_imports, buffer_callback);
}

// ---- Unpickler

// `file` is empty for loads().
Status unpickler_init(Vm& vm, Unpickler& self, Value file, bool fixes_imports, Str& encoding, Str& errors,
                      Value buffers) {
    TRY(check_idle(vm, self, "Unpickler"));
    const auto method_of_file = [&](Literal name) { return file ? find_attribute(vm, file, vm.name(name)) : Value(); };
    const Value read = TRY(method_of_file("read"));
    const Value read_line = TRY(method_of_file("readline"));
    const Value peek = TRY(method_of_file("peek"));
    if (file && (!read || !read_line)) return vm.raise(TypeError, "file must have 'read' and 'readline' attributes");
    self.buffers = buffers.is_absent_or_none() ? Value() : TRY(get_iterator(vm, buffers));
    self.dense_memo = List::create(vm);
    self.memo = Dict::create(vm);
    self.encoding = &encoding;
    self.errors = &errors;
    self.fixes_imports = fixes_imports;
    self.read = read;
    self.read_line = read_line;
    self.peek = peek;
    return {};
}

Result<Value> unpickler_load(Vm& vm, Unpickler& self) {
    TRY(check_idle(vm, self, "Unpickler"));
    const TemporaryValue running(vm, self.is_running, true);
    if (self.read) return load(vm, self, {});
    return vm.raise(*vm.state<Tables>().unpickling_error, "Unpickler.__init__() was not called by {}.__init__()",
                    self.type());
}

Status no_persistent_load(Vm& vm, Unpickler& /*self*/, Value /*identifier*/) { return raise_no_persistent_load(vm); }

Result<Value> unpickler_find_class(Vm& vm, Unpickler& self, Value module_name, Value name) {
    GlobalName global{module_name, name};
    if (self.protocol < 3 && self.fixes_imports) global = TRY(translate_name(vm, global, false));
    const Value module = TRY(import_by_name(vm, global.module));
    if (!global.name.is<Str>()) {
        return vm.raise(TypeError, "attribute name must be string, not '{}'", vm.type_of(global.name));
    }
    const Str& text = global.name.as<Str>();
    if (self.protocol < 4 || find_substring(vm, text, vm.name("."), 0, text.size()) < 0) {
        return get_attribute(vm, module, intern(vm, global.name.as<Str>()));
    }
    const Result<Value> found = follow_path(vm, module, *TRY(split_dotted_name(vm, global.name)));
    if (!found.raised() || !vm.pending_is(AttributeError)) return found;
    ExceptionObject& cause = vm.take_pending();
    return with_context(vm, &cause,
                        vm.raise(AttributeError, "Can't resolve path {} on module {}", TRY(repr(vm, global.name)),
                                 TRY(repr(vm, global.module))));
}

constexpr Definition kUnpicklerDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, /, file, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=?)",
           unpickler_init>(),
    method<"load(self, /)", unpickler_load>(),
    method<"find_class(self, module_name, global_name, /)", unpickler_find_class>(),
    property<"memo", UnpicklerMemoProxy::get, UnpicklerMemoProxy::set>(),
    method<"persistent_load(self, pid, /)", no_persistent_load>(),
    method<"__getattribute__(self, name, /)", get_with_hook<"persistent_load">>(),
    method<"__setattr__(self, name, value, /)", set_with_hook<"persistent_load">>(),
    method<"__delattr__(self, name, value=?, /)", set_with_hook<"persistent_load">>(),
};

template <bool IsFile>
Result<Value> load_from(Vm& vm, Value source, bool fixes_imports, Str& encoding, Str& errors, Value buffers) {
    auto* unpickler = vm.make<Unpickler>();
    TRY(unpickler_init(vm, *unpickler, IsFile ? source : Value(), fixes_imports, encoding, errors, buffers));
    return load(vm, *unpickler, IsFile ? std::string_view() : TRY(buffer_of(vm, source)).view());
}

constexpr Definition kFunctions[] = {
    function<"dump(obj, file, protocol=None, *, fix_imports=True, buffer_callback=None)", dump_to_file>(),
    function<"dumps(obj, protocol=None, *, fix_imports=True, buffer_callback=None)", dump_to_bytes>(),
    function<"load(file, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=?)", load_from<true>>(),
    function<"loads(data, /, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=?)", load_from<false>>(),
};

Status fill_tables(Vm& vm, Tables& tables) {
    const auto registry = [&vm](Literal name) -> Result<Dict*> {
        const Value table = TRY(import_attribute(vm, "copyreg", name));
        if (table.is<Dict>()) return &table.as<Dict>();
        return vm.raise(RuntimeError, "copyreg.{} should be a dict, not {}", name.text, vm.type_of(table));
    };
    const auto error = [&vm](std::string_view name, Value base) {
        return create_subclass(vm, "_pickle", name, {&base, 1});
    };
    tables.reducers = TRY(registry("dispatch_table"));
    tables.extension_codes = TRY(registry("_extension_registry"));
    tables.extension_names = TRY(registry("_inverted_registry"));
    tables.extension_cache = TRY(registry("_extension_cache"));
    if (tables.unpickling_error != nullptr) return {};
    tables.base_error = TRY(error("PickleError", &vm.type(Exception)));
    tables.pickling_error = TRY(error("PicklingError", tables.base_error));
    tables.unpickling_error = TRY(error("UnpicklingError", tables.base_error));
    return {};
}

}  // namespace

Result<Value> find_persistence_hook(Vm& vm, Codec& codec, Literal name) {
    if (codec.persistence_hook || codec.type().is_native) return codec.persistence_hook;
    const Value method = find_in_type(vm, codec.type(), vm.name(name));
    if (method == find_in_type(vm, vm.type(*codec.type().native), vm.name(name))) return Value();
    return get_attribute(vm, &codec, vm.name(name));
}

Raised raise_no_persistent_load(Vm& vm) {
    return vm.raise(*vm.state<Tables>().unpickling_error,
                    "A load persistent id instruction was encountered, but no persistent_load function was specified.");
}

constinit const ClassSpec Tables::kClass = describe_class<Tables>("pickle_tables");
constinit const ClassSpec Pickler::kClass =
    describe_class<Pickler>("_pickle.Pickler", kPicklerDefinitions, kSubclassable);
constinit const ClassSpec Unpickler::kClass =
    describe_class<Unpickler>("_pickle.Unpickler", kUnpicklerDefinitions, kSubclassable);
constinit const ClassSpec PickleBuffer::kClass = describe_class<PickleBuffer>(
    "pickle.PickleBuffer", kBufferDefinitions, kWeakReferable, {.buffer = ViewForwarder::buffer});

}  // namespace pickle

Status initialize_pickle(Vm& vm, Module& module) {
    auto& tables = vm.state<pickle::Tables>();
    TRY(pickle::fill_tables(vm, tables));
    module.add_functions(vm, pickle::kFunctions);
    module.add_class(vm, pickle::Pickler::kClass);
    module.add_class(vm, pickle::Unpickler::kClass);
    module.add_class(vm, pickle::PickleBuffer::kClass);
    module.add(vm, "PickleError", tables.base_error);
    module.add(vm, "PicklingError", tables.pickling_error);
    module.add(vm, "UnpicklingError", tables.unpickling_error);
    return {};
}

}  // namespace fathom
