// Replaces characters or bytes one by one, by a table.
#include "builtins/text/translation.h"

#include <algorithm>
#include <numeric>

#include "runtime/objects/dict.h"
#include "runtime/objects/str_builder.h"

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

Result<Dict*> translation_from_dict(Vm& vm, Value source) {
    if (!source.is_exactly<Dict>()) {
        return vm.raise(TypeError, "if you give only one argument to maketrans it must be a dict");
    }
    Dict* table = Dict::create(vm);
    for (size_t position = 0; const DictEntry* entry = source.as<Dict>().next(position);) {
        vm.poll();
        Value key = entry->key;
        if (const Str* text = key.try_as<Str>()) {
            if (text->size() != 1) return vm.raise(ValueError, "string keys in translate table must be of length 1");
            key = Value::small_int((*text)[0]);
        } else if (!is_int(key)) {
            return vm.raise(TypeError, "keys in translate table must be strings or integers");
        }
        TRY(table->set(vm, key, entry->value));
    }
    return table;
}

}  // namespace

Result<Str*> str_translate(Vm& vm, Str& self, Value table) {
    Value ascii_images[0x80];  // the table is asked once for each
    StrBuilder builder(vm);
    for (size_t index = 0; index < self.size(); ++index) {
        vm.poll();
        const char32_t character = self[index];
        Value image = character < 0x80 ? ascii_images[character] : Value();
        if (!image) {
            image = TRY(look_up(vm, table, character));
            if (character < 0x80) ascii_images[character] = image;
        }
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
    bool is_deleted[256] = {};
    for (size_t index = 0; index < unwanted.size; ++index) is_deleted[unwanted.data[index]] = true;
    const std::span<const uint8_t> bytes = self.typed<uint8_t>();
    const auto kept = std::count_if(bytes.begin(), bytes.end(), [&](uint8_t byte) { return !is_deleted[byte]; });
    Draft result = TRY(self.draft(vm, static_cast<size_t>(kept), self.bound));
    for (const uint8_t byte : bytes) {
        if (!is_deleted[byte]) result.writer.put(images != nullptr ? images[byte] : byte);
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
