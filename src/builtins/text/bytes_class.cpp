// The class `bytes`. Most of its methods are those of bytes_methods.h and text.h.
#include "builtins/formatting/quoting.h"
#include "builtins/text/bytes_methods.h"
#include "runtime/containers/tuple.h"

namespace fathom {
namespace {

Result<Bytes*> bytes_new(Vm& vm, Type& type, Value source, OptionalStr encoding, OptionalStr errors) {
    if (type.is_native && source.is_small_int() && encoding.text == nullptr && errors.text == nullptr) {
        return zero_bytes(vm, Kind::Bytes, source);
    }
    const bool may_convert_itself = source && encoding.text == nullptr && errors.text == nullptr;
    Bytes* converted = may_convert_itself ? TRY(call_bytes_method(vm, source)) : nullptr;
    if (converted != nullptr && type.is_native) return converted;
    const std::string_view contents = converted != nullptr
                                          ? converted->view()
                                          : TRY(initial_bytes(vm, Kind::Bytes, source, encoding.text, errors.text));
    if (type.is_native) return Bytes::create(vm, contents);
    vm.poll_bytes(contents.size());
    auto* bytes = vm.make<Bytes>(type, contents.size());
    bytes->length = contents.size();
    UnitWriter(bytes->data(), 1).copy(contents);
    return bytes;
}

template <Comparison Which>
Result<Value> bytes_compare(Vm& vm, Bytes& self, Value other) {
    if (!other.is<Bytes>()) return Value::not_implemented();
    vm.poll_bytes(std::min(self.size(), other.as<Bytes>().size()));
    return Value::boolean(holds(Which, self.view(), other.as<Bytes>().view()));
}

uint32_t bytes_hash(Vm& vm, Bytes& self) {
    vm.poll_bytes(self.size());
    return hash_bytes(self.data(), self.size());
}

Str* bytes_repr(Vm& vm, Bytes& self) {
    StrBuilder builder(vm);
    append_bytes_literal(vm, builder, self.view());
    return builder.finish();
}

Value bytes_exact(Vm& vm, Text self) { return self.whole(vm); }

Tuple* bytes_new_arguments(Vm& vm, Bytes& self) { return Tuple::of(vm, Bytes::create(vm, self.view())); }

// What CPython reports: its header, the bytes and a terminator.
size_t bytes_size_of(Vm& /*vm*/, Bytes& self) { return 32 + self.size() + 1; }

Result<Buffer> bytes_buffer(Vm& /*vm*/, Object& object) {
    auto& self = static_cast<Bytes&>(object);
    return Buffer{self.data(), self.size()};
}

constexpr Definition kMethods[] = {
    constructor<"__new__(cls, /, source=?, encoding=?, errors=?)", bytes_new>(),
    FATHOM_COMPARISON_METHODS(bytes_compare),
    method<"__hash__(self, /)", bytes_hash>(),
    method<"__repr__(self, /)", bytes_repr>(),
    method<"__str__(self, /)", bytes_repr>(),
    method<"__bytes__(self, /)", bytes_exact>(),
    method<"__getnewargs__(self, /)", bytes_new_arguments>(),
    method<"__sizeof__(self, /)", bytes_size_of>(),
};

}  // namespace

constinit const ClassSpec Bytes::kClass =
    describe_class<Bytes>("bytes", kMethods, kSubclassable | kVariableSize | kMatchesSelf,
                          {.buffer = bytes_buffer, .finish = add_bytes_methods});

}  // namespace fathom
