// Replaces characters or bytes one by one, by a table.
#include "builtins/text/translation.h"

#include <algorithm>
#include <numeric>

#include "runtime/containers/dict.h"
#include "runtime/containers/frozen_dict.h"
#include "runtime/text/bytes_builder.h"
#include "runtime/text/str_builder.h"

namespace fathom {
namespace {

// A code point, a Str or None.
Result<Value> look_up(Vm& vm, Value table, char32_t character) {
    const Value key = Value::small_int(character);
    const Result<Value> found = table.is_exactly<Dict>() ? table.as<Dict>().get(vm, key) : get_item(vm, table, key);
    if (found.raised() && !vm.catch_pending(LookupError)) return Raised{};
    if (found.raised() || !found.value()) return key;
    const Value image = found.value();
    if (image.is_none() || image.is<Str>()) return image;
    if (!is_int(image)) return vm.raise(TypeError, "character mapping must return integer, None or str");
    const int64_t code = TRY(to_clamped_int64(vm, image));
    if (code < 0 || code > unicode::kLargestCodePoint) {
        return vm.raise(ValueError, "character mapping must be in range(0x110000)");
    }
    return Value::small_int(code);
}

// The two missing spaces in the messages are CPython's.
Result<Dict*> translation_from_dict(Vm& vm, Value source) {
    const Dict* entries = vm.type_of(source).is_native ? entries_of_any_dict(source) : nullptr;
    if (entries == nullptr || (source.is<Dict>() && !source.is_exactly<Dict>())) {
        return vm.raise(TypeError, "if you give only one argument to maketrans it must be a dict");
    }
    Dict* table = Dict::create(vm);
    for (size_t position = 0; const DictEntry* entry = entries->next(position);) {
        vm.poll();
        Value key = entry->key;
        if (const Str* text = key.try_as<Str>()) {
            if (text->size() != 1) return vm.raise(ValueError, "string keys in translatetable must be of length 1");
            key = Value::small_int((*text)[0]);
        } else if (!is_int(key)) {
            return vm.raise(TypeError, "keys in translate table mustbe strings or integers");
        }
        TRY(table->set(vm, key, entry->value));
    }
    return table;
}

// The images of the ASCII characters, each of which the table is asked for once.
class AsciiImages {
public:
    AsciiImages() { std::fill(std::begin(quick_), std::end(quick_), kUnknown); }

    Result<Value> image_of(Vm& vm, Value table, char32_t character) {
        if (images_[character]) return images_[character];
        const Value image = images_[character] = TRY(look_up(vm, table, character));
        if (image.is_none()) quick_[character] = kDeleted;
        if (image.is_small_int() && image.as_small_int() < 0x80)
            quick_[character] = static_cast<uint8_t>(image.as_small_int());
        return image;
    }

    // Translates the first characters, while each is known to become ASCII or nothing. Returns how many.
    size_t translate(Units ascii, StrBuilder& output) const {
        char block[256];
        size_t kept = 0;
        size_t count = 0;
        const size_t most = std::min(ascii.size, sizeof block);
#pragma GCC unroll 4
        for (; count < most; ++count) {
            const uint8_t image = quick_[ascii.data[count]];
            if (image == kUnknown) break;
            block[kept] = static_cast<char>(image);
            kept += image != kDeleted ? 1 : 0;
        }
        output.append({block, kept});
        return count;
    }

private:
    static constexpr uint8_t kUnknown = 0xFF;
    static constexpr uint8_t kDeleted = 0xFE;

    Value images_[0x80];
    uint8_t quick_[0x80];
};

}  // namespace

Result<Str*> str_translate(Vm& vm, Str& self, Value table) {
    constexpr size_t kShortestBlock = 32;
    AsciiImages ascii;
    StrBuilder builder(vm);
    for (size_t index = 0; index < self.size(); ++index) {
        if (self.is_ascii && self.size() - index >= kShortestBlock) {
            const size_t count = ascii.translate(Units(self).part(index, self.size() - 1), builder);
            vm.poll(count / 8);
            index += count;
        }
        vm.poll();
        const char32_t character = self[index];
        const Value image =
            TRY(character < 0x80 ? ascii.image_of(vm, table, character) : look_up(vm, table, character));
        if (image.is_small_int()) {
            builder.append(static_cast<char32_t>(image.as_small_int()));
        } else if (!image.is_none()) {
            builder.append(image.as<Str>());
        }
    }
    return builder.finish();
}

Result<Dict*> str_make_translation(Vm& vm, Value from, OptionalStr to, OptionalStr deleted) {
    if (to.text == nullptr) return translation_from_dict(vm, from);
    if (!from.is<Str>()) {
        return vm.raise(TypeError, "first maketrans argument must be a string if there is a second argument");
    }
    const Str& keys = from.as<Str>();
    if (keys.size() != to.text->size()) {
        return vm.raise(ValueError, "the first two maketrans arguments must have equal length");
    }
    Dict* table = Dict::create(vm);
    for (size_t index = 0; index < keys.size(); ++index) {
        vm.poll();
        TRY(table->set(vm, Value::small_int(keys[index]), Value::small_int((*to.text)[index])));
    }
    for (size_t index = 0; deleted.text != nullptr && index < deleted.text->size(); ++index) {
        vm.poll();
        TRY(table->set(vm, Value::small_int((*deleted.text)[index]), Value::none()));
    }
    return table;
}

Result<Value> bytes_translate(Vm& vm, Text self, Value table, Value deleted) {
    const uint8_t* images = nullptr;
    if (!table.is_none()) {
        const Buffer buffer = TRY(buffer_of(vm, table));
        if (buffer.size != 256) return vm.raise(ValueError, "translation table must be 256 characters long");
        images = buffer.data;
    }
    const Buffer unwanted = deleted ? TRY(buffer_of(vm, deleted)) : Buffer();
    vm.poll((self.size + unwanted.size) / 8);
    std::span<const uint8_t> bytes = self.typed<uint8_t>();
    BytesBuilder kept(vm);
    if (unwanted.size != 0) {
        bool is_deleted[256] = {};
        for (size_t index = 0; index < unwanted.size; ++index) is_deleted[unwanted.data[index]] = true;
        uint8_t* target = kept.extend(bytes.size());
        size_t count = 0;
        for (const uint8_t byte : bytes) {
            target[count] = byte;
            count += is_deleted[byte] ? 0 : 1;
        }
        bytes = {target, count};
    }
    Draft result = TRY(self.draft(vm, bytes.size(), self.bound));
    if (images == nullptr) {
        result.writer.copy({bytes.data(), bytes.size(), 1});
    } else {
        std::transform(bytes.begin(), bytes.end(), result.writer.take(bytes.size()),
                       [images](uint8_t byte) { return images[byte]; });
    }
    return result.object;
}

Result<Bytes*> bytes_make_translation(Vm& vm, Value from, Value to) {
    const Buffer keys = TRY(buffer_of(vm, from));
    const Buffer images = TRY(buffer_of(vm, to));
    if (keys.size != images.size) return vm.raise(ValueError, "maketrans arguments must have same length");
    vm.poll(keys.size / 8);
    Bytes* table = Bytes::allocate(vm, 256);
    std::iota(table->data(), table->data() + table->size(), 0);
    for (size_t index = 0; index < keys.size; ++index) table->data()[keys.data[index]] = images.data[index];
    return table;
}

}  // namespace fathom
