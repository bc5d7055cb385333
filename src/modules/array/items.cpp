// The types that an array's items can have, and how a value becomes such an item.
#include "base/unicode_properties.h"
#include "modules/array/array.h"
#include "runtime/numbers/conversions.h"
#include "runtime/protocols/iteration.h"
#include "runtime/text/str.h"

namespace fathom::arrays {
namespace {

using Form = NumberLayout::Form;

// In the order of kTypeCodes.
constexpr NumberLayout kLayouts[] = {
    {Form::Signed, 1},   {Form::Unsigned, 1}, {Form::Unsigned, 4}, {Form::Unsigned, 4}, {Form::Signed, 2},
    {Form::Unsigned, 2}, {Form::Signed, 4},   {Form::Unsigned, 4}, {Form::Signed, 8},   {Form::Unsigned, 8},
    {Form::Signed, 8},   {Form::Unsigned, 8}, {Form::Float, 2},    {Form::Float, 4},    {Form::Float, 8},
    {Form::Complex, 8},  {Form::Complex, 16},
};

// The C type that refuses a number in CPython, which narrows in steps.
std::string_view refusing_type(char code, __int128 number) {
    switch (code) {
        case 'b': return number == static_cast<int16_t>(number) ? "signed char" : "signed short integer";
        case 'B': return "unsigned byte integer";
        case 'h': return "signed short integer";
        case 'H': return number == static_cast<int32_t>(number) ? "unsigned short" : "signed integer";
        case 'I': return "unsigned int";
        default: return "signed integer";
    }
}

Raised raise_out_of_range(Vm& vm, char code, __int128 number) {
    const bool is_unsigned_long = code == 'I' || code == 'L';
    if (number < 0 && is_unsigned_long) return vm.raise(OverflowError, "can't convert negative value to unsigned int");
    if (number < 0 && code == 'Q') return vm.raise(OverflowError, "can't convert negative int to unsigned");
    if (code == 'q' || code == 'Q') return vm.raise(OverflowError, "int too big to convert");
    if (!NumberLayout{is_unsigned_long ? Form::Unsigned : Form::Signed, 8}.holds(number)) {
        return vm.raise(OverflowError, "Python int too large to convert to C {}long",
                        is_unsigned_long ? "unsigned " : "");
    }
    return vm.raise(OverflowError, "{} is {}", refusing_type(code, number),
                    number < 0 ? "less than minimum" : "greater than maximum");
}

}  // namespace

Array* Array::create(Vm& vm, Type& type, char code) {
    ByteArray* bytes = ByteArray::create(vm, {});
    auto* array = vm.make<Array>(type);
    array->bytes = bytes;
    array->layout = kLayouts[kTypeCodes.find(code)];
    array->code = code;
    return array;
}

Result<Value> Array::load_character(Vm& vm, size_t index) const {
    const uint64_t character = layout.load_bits(at(index));
    if (character <= unicode::kLargestCodePoint)
        return Value(Str::from_character(vm, static_cast<char32_t>(character)));
    return vm.raise(ValueError, "character U+{x} is not in range [U+0000; U+10ffff]", character);
}

Result<ItemBits> Array::convert_slowly(Vm& vm, Value item) const {
    if (holds_text()) {
        constexpr std::string_view kComplaint = "array item must be a unicode character, not {}{}";
        if (!item.is<Str>()) return vm.raise(TypeError, kComplaint, "", qualified_type_name(vm, item));
        if (item.as<Str>().size() != 1)
            return vm.raise(TypeError, kComplaint, "a string of length ", item.as<Str>().size());
        return ItemBits{item.as<Str>()[0]};
    }
    ItemBits stored{};
    if (layout.form == Form::Complex) {
        const ComplexNumber number = TRY(to_complex(vm, item));
        layout.store_complex(&stored, number.real, number.imaginary);
        return stored;
    }
    if (layout.form == Form::Float) {
        if (layout.store_double(&stored, TRY(to_double(vm, item))) || code != 'e') return stored;
        return vm.raise(OverflowError, "float too large to pack with e format");
    }
    const __int128 number = widen(TRY(to_integer(vm, item)));
    if (!layout.holds(number)) return raise_out_of_range(vm, code, number);
    return ItemBits{static_cast<uint64_t>(number)};
}

Status append_item(Vm& vm, Array& self, Value item) {
    const ItemBits bits = TRY(self.convert(vm, item));
    const size_t index = self.size();
    TRY(self.resize(vm, index + 1));
    self.store(index, bits);
    return {};
}

Status append_items(Vm& vm, Array& self, Value iterable) {
    Iteration items = TRY(iterate(vm, iterable));
    while (const Value item = TRY(items.next(vm))) TRY(append_item(vm, self, item));
    return {};
}

}  // namespace fathom::arrays
