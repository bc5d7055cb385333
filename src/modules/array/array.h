// array.array: numbers or characters of one machine type, kept in a bytearray that no program can see.
//
// Converting an item may run Python code that resizes the array, so convert first, and only then look at its size.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "modules/support/machine_numbers.h"
#include "runtime/binding/definition.h"
#include "runtime/containers/list.h"
#include "runtime/text/bytes.h"

namespace fathom::arrays {

// One letter for each type of item. A program knows the last two as "Zf" and "Zd".
inline constexpr std::string_view kTypeCodes = "bBuwhHiIlLqQefdFD";

// An item as it will be stored.
struct ItemBits {
    uint64_t bits;
    uint64_t high_bits = 0;  // of the widest complex numbers
};

struct Array : Object {
    static const ClassSpec kClass;

    Field<ByteArray> bytes;
    NumberLayout layout;
    char code;

    size_t size() const { return bytes->size() >> std::countr_zero(layout.size); }
    uint8_t* at(size_t index) const { return bytes->data() + index * layout.size; }
    bool holds_text() const { return code == 'u' || code == 'w'; }

    // Before any change of size.
    Status check_exports(Vm& vm) const {
        return bytes->exports.check(vm, "cannot resize an array that is exporting buffers");
    }
    Status resize(Vm& vm, size_t count) const {
        if (count != size()) TRY(check_exports(vm));
        return bytes->resize(vm, saturating_multiply(count, layout.size));
    }
    Status append_bytes(Vm& vm, std::string_view more) const {
        if (!more.empty()) TRY(check_exports(vm));
        return bytes->append(vm, more);
    }

    Result<Value> load(Vm& vm, size_t index) const {
        return holds_text() ? load_character(vm, index) : Result<Value>(layout.load(vm, at(index)));
    }
    Result<Value> load_character(Vm& vm, size_t index) const;
    void store(size_t index, ItemBits item) const {
        layout.store_bits(at(index), item.bits);
        if (layout.size > sizeof(item.bits))
            std::memcpy(at(index) + sizeof(item.bits), &item.high_bits, sizeof(item.high_bits));
    }
    Result<ItemBits> convert(Vm& vm, Value item) const {
        if (item.is_small_int() && !holds_text() && layout.is_integer() && layout.holds(item.as_small_int())) {
            return ItemBits{static_cast<uint64_t>(item.as_small_int())};
        }
        if (item.is_immediate_float() && code == 'd')
            return ItemBits{std::bit_cast<uint64_t>(item.as_immediate_float())};
        return convert_slowly(vm, item);
    }
    Result<ItemBits> convert_slowly(Vm& vm, Value item) const;

    void trace(Tracer& trace) const { trace(bytes); }

    // Empty. The code must be one of kTypeCodes.
    static Array* create(Vm& vm, Type& type, char code);
};

Status append_item(Vm& vm, Array& self, Value item);
Status append_items(Vm& vm, Array& self, Value iterable);

// The methods that make an array from something else, or something else from an array.
std::span<const Definition> conversion_definitions();

}  // namespace fathom::arrays
