// The `array` module, and the ways in which an array is made from, or into, something else: bytes, lists, text, files
// and pickles.
#include "runtime/binding/module.h"

#include <algorithm>

#include "base/unicode_properties.h"
#include "modules/array/array.h"
#include "modules/support/pieces.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/text/lanes.h"
#include "runtime/text/str_builder.h"
#include "runtime/types/inheritance.h"

namespace fathom {
namespace arrays {
namespace {

using Form = NumberLayout::Form;

std::string_view name_of(char code) {
    return code == 'F' ? "Zf" : code == 'D' ? "Zd" : kTypeCodes.substr(kTypeCodes.find(code), 1);
}

Status array_from_bytes(Vm& vm, Array& self, Value source) {
    const Buffer buffer = TRY(buffer_of(vm, source));
    if (buffer.item_size != 1) return vm.raise(TypeError, "a bytes-like object is required");
    if (buffer.size % self.layout.size != 0) return vm.raise(ValueError, "bytes length not a multiple of item size");
    return self.append_bytes(vm, buffer.view());
}

Bytes* array_to_bytes(Vm& vm, Array& self) { return Bytes::create(vm, self.bytes->view()); }

Status array_from_list(Vm& vm, Array& self, Value source) {
    const List* list = source.try_as<List>();
    if (list == nullptr) return vm.raise(TypeError, "arg must be list");
    Array& converted = *Array::create(vm, vm.type<Array>(), self.code);
    const size_t count = list->size();
    TRY(converted.resize(vm, count));
    for (size_t index = 0; index < count; ++index) {
        vm.poll();
        converted.store(index, TRY(converted.convert(vm, (*list)[index])));
        if (list->size() != count) return vm.raise(RuntimeError, "list changed size during iteration");
    }
    return self.append_bytes(vm, converted.bytes->view());
}

Result<List*> array_to_list(Vm& vm, Array& self) {
    List& items = *List::allocate(vm, self.size());
    for (size_t index = 0; index < items.size(); ++index) {
        vm.poll();
        items[index] = TRY(self.load(vm, index));
    }
    return &items;
}

Status array_from_text(Vm& vm, Array& self, Str& text) {
    if (!self.holds_text())
        return vm.raise(ValueError, "fromunicode() may only be called on unicode type arrays ('u' or 'w')");
    const size_t before = self.size();
    TRY(self.resize(vm, before + text.size()));
    UnitWriter(self.at(before), self.layout.size).copy(text);
    return {};
}

Result<Str*> array_to_text(Vm& vm, Array& self) {
    if (!self.holds_text())
        return vm.raise(ValueError, "tounicode() may only be called on unicode type arrays ('u' or 'w')");
    const std::span characters(reinterpret_cast<const uint32_t*>(self.at(0)), self.size());
    vm.poll(characters.size() / 8);
    const size_t invalid =
        lanes::find_far(characters, [](auto some) { return some > uint32_t{unicode::kLargestCodePoint}; });
    if (invalid < characters.size()) TRY(self.load(vm, invalid));
    return Str::from_units(vm, characters);
}

Status array_from_file(Vm& vm, Array& self, Value file, int64_t count) {
    if (count < 0) return vm.raise(ValueError, "n cannot be negative");
    const size_t wanted = saturating_multiply(static_cast<size_t>(count), self.layout.size);
    if (wanted > INT64_MAX) return vm.raise_memory_error();
    const Value bytes = TRY(call_method(vm, file, vm.name("read"), make_unsigned_int(vm, wanted)));
    if (!bytes.is<Bytes>()) return vm.raise(TypeError, "read() didn't return bytes");
    TRY(array_from_bytes(vm, self, bytes));
    return bytes.as<Bytes>().size() == wanted ? Status() : vm.raise(EOFError, "read() didn't return enough bytes");
}

Status array_to_file(Vm& vm, Array& self, Value file) {
    const size_t total = self.bytes->size();
    for (size_t begin = 0; begin < std::min(total, self.bytes->size()); begin += kPieceSize) {
        TRY(call_method(vm, file, vm.name("write"), Bytes::create(vm, self.bytes->view().substr(begin, kPieceSize))));
    }
    return {};
}

void array_swap_bytes(Vm& vm, Array& self) {
    vm.poll(self.size() / 4);
    const NumberLayout plain = self.layout.part();
    const NumberLayout swapped{plain.form, plain.size, true};
    for (uint8_t *item = self.at(0), *end = self.at(self.size()); item != end; item += plain.size) {
        plain.store_bits(item, swapped.load_bits(item));
    }
}

Status initialize(Vm& vm, Array& self, Value source) {
    const Array* other = source.try_as<Array>();
    if (!self.holds_text() && (source.is<Str>() || (other != nullptr && other->holds_text()))) {
        return vm.raise(TypeError, "cannot use a {} to initialize an array with typecode '{}'",
                        other != nullptr ? "unicode array" : "str", name_of(self.code));
    }
    if (other != nullptr && other->code == self.code) return self.append_bytes(vm, other->bytes->view());
    if (source.is<Bytes>() || source.is<ByteArray>()) return array_from_bytes(vm, self, source);
    return append_items(vm, self, source);
}

Result<char> type_code_of(Vm& vm, const Str& name, std::string_view complaint) {
    for (const char code : kTypeCodes) {
        if (name.equals(name_of(code))) return code;
    }
    return vm.raise(ValueError, complaint);
}

Result<Array*> array_new(Vm& vm, Type& type, Str& code, Value source, Keywords keywords) {
    if (!keywords.empty() && inherits(type, vm.type<Array>(), Special::Init)) {
        return vm.raise(TypeError, "array.array() takes no keyword arguments");
    }
    constexpr std::string_view kComplaint =
        "bad typecode (must be b, B, u, w, h, H, i, I, l, L, q, Q, e, f, d, Zf or Zd)";
    if (code.equals("u")) {
        TRY(warn(vm, DeprecationWarning,
                 vm.name("The 'u' type code is deprecated and will be removed in Python 3.16")));
    }
    Array* array = Array::create(vm, type, TRY(type_code_of(vm, code, kComplaint)));
    if (source) TRY(initialize(vm, *array, source));
    return array;
}

Str* array_type_code(Vm& vm, Array& self) { return Str::from_ascii(vm, name_of(self.code)); }
size_t array_item_size(Vm& /*vm*/, Array& self) { return self.layout.size; }
size_t array_size_in_memory(Vm& /*vm*/, Array& self) { return sizeof(Array) + sizeof(ByteArray) + self.bytes->size(); }

// No program learns a real address.
Tuple* array_buffer_info(Vm& vm, Array& self) {
    const uint64_t address = self.size() != 0 ? identity_of(vm, self.bytes) : 0;
    return Tuple::of(vm, make_unsigned_int(vm, address), Value::small_int(self.size()));
}

Result<Str*> array_repr(Vm& vm, Array& self) {
    if (self.size() == 0) return format_text(vm, "{}('{}')", self.type().name, name_of(self.code));
    const Value items = self.holds_text() ? Value(TRY(array_to_text(vm, self))) : TRY(array_to_list(vm, self));
    return format_text(vm, "{}('{}', {})", self.type().name, name_of(self.code), TRY(repr(vm, items)));
}

// ---- Pickles. They name the machine format of the items by a number, so that another machine can read them.

constexpr int64_t kFirstWideFormat = 2;  // then four for each size: unsigned and signed, little-endian and big
constexpr int64_t kFirstFloatFormat = 14;
constexpr int64_t kFirstTextFormat = 18;
constexpr std::string_view kTextEncodings[] = {"utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"};
constexpr int64_t kFirstComplexFormat = 22;
constexpr int64_t kFirstHalfFormat = 26;
constexpr int64_t kFormatCount = 28;

bool is_text_format(int64_t format) { return format >= kFirstTextFormat && format < kFirstComplexFormat; }

NumberLayout layout_of_format(int64_t format) {
    if (format < kFirstWideFormat) return {format == 0 ? Form::Unsigned : Form::Signed, 1};
    const bool is_big_endian = format % 2 != 0;
    if (format >= kFirstHalfFormat) return {Form::Float, 2, is_big_endian};
    if (format >= kFirstComplexFormat) {
        return {Form::Complex, static_cast<uint8_t>(8 << (format - kFirstComplexFormat) / 2), is_big_endian};
    }
    if (format >= kFirstFloatFormat) {
        return {Form::Float, static_cast<uint8_t>(4 << (format - kFirstFloatFormat) / 2), is_big_endian};
    }
    const int64_t offset = format - kFirstWideFormat;
    return {offset % 4 < 2 ? Form::Unsigned : Form::Signed, static_cast<uint8_t>(2 << offset / 4), is_big_endian};
}

int64_t format_of(const Array& array) {
    if (array.holds_text()) return kFirstTextFormat + 2;
    int64_t format = 0;
    while (is_text_format(format) || layout_of_format(format).form != array.layout.form ||
           layout_of_format(format).size != array.layout.size) {
        ++format;
    }
    return format;
}

Result<Tuple*> array_reduce(Vm& vm, Array& self, Value protocol) {
    if (!is_int(protocol)) return vm.raise(TypeError, "__reduce_ex__ argument should be an integer");
    const Value state = TRY(find_attribute(vm, &self, vm.name("__dict__"))).or_none();
    Str* code = array_type_code(vm, self);
    if (TRY(to_int64(vm, protocol)) < 3) {
        return Tuple::of(vm, &self.type(), Tuple::of(vm, code, TRY(array_to_list(vm, self))), state);
    }
    const Value rebuild = TRY(get_attribute(vm, TRY(import_module(vm, "array")), vm.name("_array_reconstructor")));
    Tuple* arguments = Tuple::of(vm, &self.type(), code, Value::small_int(format_of(self)), array_to_bytes(vm, self));
    return Tuple::of(vm, rebuild, arguments, state);
}

Result<Array*> convert_foreign_numbers(Vm& vm, Type& type, char code, NumberLayout layout, const Bytes& bytes) {
    if (bytes.size() % layout.size != 0) return vm.raise(ValueError, "string length not a multiple of item size");
    if (layout.is_integer()) {
        code = (layout.form == Form::Signed ? "bhiq" : "BHIQ")[std::countr_zero(layout.size)];
    }
    Array* array = Array::create(vm, type, code);
    for (size_t offset = 0; offset < bytes.size(); offset += layout.size) {
        vm.poll();
        TRY(append_item(vm, *array, layout.load(vm, bytes.data() + offset)));
    }
    return array;
}

Result<Array*> reconstruct(Vm& vm, Value target, Str& given_code, int64_t format, Value items) {
    if (!target.is<Type>())
        return vm.raise(TypeError, "first argument must be a type object, not {}", vm.type_of(target));
    Type& type = target.as<Type>();
    if (!type.is_subtype_of(vm.type<Array>())) return vm.raise(TypeError, "{} is not a subtype of array.array", type);
    const char code = TRY(type_code_of(vm, given_code, "second argument must be a valid type code"));
    if (format < 0 || format >= kFormatCount) {
        return vm.raise(ValueError, "third argument must be a valid machine format code.");
    }
    if (!items.is<Bytes>()) return vm.raise(TypeError, "fourth argument should be bytes, not {}", vm.type_of(items));

    Array* array = Array::create(vm, type, code);
    if (format != format_of(*array)) {
        if (!is_text_format(format)) {
            return convert_foreign_numbers(vm, type, code, layout_of_format(format), items.as<Bytes>());
        }
        Str* encoding = Str::from_ascii(vm, kTextEncodings[format - kFirstTextFormat]);
        items = TRY(decode_text(vm, items.as<Bytes>().view(), encoding, &vm.name("surrogatepass")));
    }
    TRY(initialize(vm, *array, items));
    return array;
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, typecode, initializer=?, /, **keywords)", array_new>(),
    method<"__repr__(self, /)", array_repr>(),
    method<"__reduce_ex__(self, value, /)", array_reduce>(),
    method<"__sizeof__(self, /)", array_size_in_memory>(),
    method<"buffer_info(self, /)", array_buffer_info>(),
    method<"byteswap(self, /)", array_swap_bytes>(),
    method<"frombytes(self, buffer, /)", array_from_bytes>(),
    method<"fromfile(self, f, n, /)", array_from_file>(),
    method<"fromlist(self, list, /)", array_from_list>(),
    method<"fromunicode(self, ustr, /)", array_from_text>(),
    method<"tobytes(self, /)", array_to_bytes>(),
    method<"tofile(self, f, /)", array_to_file>(),
    method<"tolist(self, /)", array_to_list>(),
    method<"tounicode(self, /)", array_to_text>(),
    property<"typecode", array_type_code>(),
    property<"itemsize", array_item_size>(),
};

constexpr Definition kFunctions[] = {
    function<"_array_reconstructor(arraytype, typecode, mformat_code, items, /)", reconstruct>(),
};

}  // namespace

std::span<const Definition> conversion_definitions() { return kDefinitions; }

}  // namespace arrays

Status initialize_array(Vm& vm, Module& module) {
    Type& type = vm.type<arrays::Array>();
    module.add_functions(vm, arrays::kFunctions);
    module.add(vm, "array", &type);
    module.add(vm, "ArrayType", &type);
    Tuple* names = Tuple::allocate(vm, arrays::kTypeCodes.size());
    for (size_t index = 0; index < names->size(); ++index) {
        names->slots()[index] = Str::from_ascii(vm, arrays::name_of(arrays::kTypeCodes[index]));
    }
    module.add(vm, "typecodes", names);
    const Value sequence =
        TRY(get_attribute(vm, TRY(import_module(vm, "_collections_abc")), vm.name("MutableSequence")));
    TRY(call_method(vm, sequence, vm.name("register"), &type));
    return {};
}

}  // namespace fathom
