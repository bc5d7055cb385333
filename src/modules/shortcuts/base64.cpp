// Shortcuts for `base64`: well-formed input with the default options.
#include <array>

#include "base/digits.h"
#include "modules/shortcuts/shortcut.h"
#include "modules/support/alphabet.h"
#include "runtime/containers/list.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom::shortcuts {
namespace {

constexpr std::string_view kBase32Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
constexpr std::string_view kBase32HexDigits = "0123456789ABCDEFGHIJKLMNOPQRSTUV";
constexpr Alphabet<4> kBase16(kUpperHexDigits);
constexpr Alphabet<5> kBase32(kBase32Digits);
constexpr Alphabet<5> kBase32Hex(kBase32HexDigits);
constexpr Alphabet<6> kUrlSafe("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");

// The only argument, if it is bytes or a bytearray, or else an ASCII string where that may be.
bool read_only_argument(const Arguments& arguments, bool may_be_text, std::string_view& input) {
    if (arguments.positional_count != 1) return false;
    const Value value = arguments.values[0];
    if (value.is_exactly<Bytes>()) {
        input = value.as<Bytes>().view();
    } else if (value.is_exactly<ByteArray>()) {
        input = value.as<ByteArray>().view();
    } else if (may_be_text && value.is_exactly<Str>() && value.as<Str>().is_ascii) {
        input = value.as<Str>().latin1();
    } else {
        return false;
    }
    return true;
}

template <const auto& Digits>
Result<Value> encode(Vm& vm, Shortcut& /*self*/, const Arguments& arguments) {
    std::string_view input;
    if (!read_only_argument(arguments, false, input)) return Value();
    Bytes* output = Bytes::allocate(vm, Digits.padded_digits_for(input.size()));
    Digits.write_padded(vm, input, output->data());
    return output;
}

template <const auto& Digits>
Result<Value> decode(Vm& vm, Shortcut& /*self*/, const Arguments& arguments) {
    std::string_view input;
    if (!read_only_argument(arguments, true, input)) return Value();
    size_t count = input.size();
    while (count != 0 && input.size() - count < 8 && input[count - 1] == '=') --count;
    const size_t size = Digits.bytes_for(count);
    if (Digits.digits_for(size) != count || Digits.padded_digits_for(size) != input.size()) return Value();
    Bytes* output = Bytes::allocate(vm, size);
    return Digits.read(vm, input.substr(0, count), output->data()) ? output : Value();
}

// ---- Base85 and Ascii85, which write four bytes as five digits

class Base85 {
public:
    consteval Base85(std::string_view digits, bool abbreviates_zero) : abbreviates_zero_(abbreviates_zero) {
        values_.fill(-1);
        for (size_t value = 0; value < kBase; ++value)
            values_[static_cast<uint8_t>(digits[value])] = static_cast<int8_t>(value);
        for (size_t pair = 0; pair < kBase * kBase; ++pair) pairs_[pair] = {digits[pair / kBase], digits[pair % kBase]};
    }

    Bytes* encode(Vm& vm, std::string_view input, bool pads) const {
        const size_t groups = input.size() / 4;
        const size_t rest = input.size() % 4;
        const size_t last_size = rest == 0 ? 0 : pads ? 5 : rest + 1;
        Bytes* output = Bytes::allocate(vm, groups * 5 + last_size);
        uint8_t* end = output->data();
        in_pieces(vm, groups, [&](size_t begin, size_t count) {
            uint8_t* target = end;
            for (const char* source = input.data() + begin * 4; count != 0; --count, source += 4) {
                target = write_group(source, target, true);
            }
            end = target;
        });
        char last_bytes[4] = {};
        uint8_t last_digits[5] = {};
        input.substr(groups * 4).copy(last_bytes, rest);
        const uint8_t* last_end = write_group(last_bytes, last_digits, pads);
        end = std::copy_n(last_digits, std::min(last_size, static_cast<size_t>(last_end - last_digits)), end);
        const auto size = static_cast<size_t>(end - output->data());
        return size == output->size() ? output : Bytes::create(vm, output->view().substr(0, size));
    }

    // Null unless there are only digits, in groups that do not overflow.
    Bytes* decode(Vm& vm, std::string_view input) const {
        const size_t groups = input.size() / 5;
        const size_t rest = input.size() % 5;
        Bytes* output = Bytes::allocate(vm, groups * 4 + (rest == 0 ? 0 : rest - 1));
        uint64_t faults = 0;
        in_pieces(vm, groups, [&](size_t begin, size_t count) {
            const char* source = input.data() + begin * 5;
            uint64_t found = 0;
            for (uint8_t* target = output->data() + begin * 4; count != 0; --count, source += 5, target += 4) {
                found |= read_group(source, target);
            }
            faults |= found;
        });
        if (rest != 0) {
            char last_digits[5];
            uint8_t last_bytes[4];
            std::fill_n(last_digits, 5, pairs_.back()[0]);
            input.substr(groups * 5).copy(last_digits, rest);
            faults |= read_group(last_digits, last_bytes);
            std::copy_n(last_bytes, rest - 1, output->data() + groups * 4);
        }
        return faults == 0 ? output : nullptr;
    }

private:
    static constexpr uint32_t kBase = 85;
    static constexpr uint32_t kPairCount = kBase * kBase;

    [[gnu::always_inline]] uint8_t* write_group(const char* bytes, uint8_t* digits, bool may_abbreviate) const {
        uint32_t word = 0;
        std::memcpy(&word, bytes, 4);
        word = __builtin_bswap32(word);
        if (word == 0 && abbreviates_zero_ && may_abbreviate) [[unlikely]] {
            *digits = 'z';
            return digits + 1;
        }
        const uint32_t high = word / kPairCount;
        *digits = static_cast<uint8_t>(pairs_[high / kPairCount][1]);
        std::memcpy(digits + 1, pairs_[high % kPairCount].data(), 2);
        std::memcpy(digits + 3, pairs_[word % kPairCount].data(), 2);
        return digits + 5;
    }

    // Zero if the group is valid.
    [[gnu::always_inline]] uint64_t read_group(const char* digits, uint8_t* bytes) const {
        int64_t whole = 0;
        int64_t signs = 0;
#pragma GCC unroll 5
        for (size_t index = 0; index < 5; ++index) {
            const int64_t value = values_[static_cast<uint8_t>(digits[index])];  // NOLINT(bugprone-signed-char-misuse)
            whole = whole * kBase + value;
            signs |= value;
        }
        const uint32_t word = __builtin_bswap32(static_cast<uint32_t>(whole));
        std::memcpy(bytes, &word, 4);
        return static_cast<uint64_t>(whole | signs) >> 32;
    }

    std::array<int8_t, 256> values_ = {};
    std::array<std::array<char, 2>, kPairCount> pairs_ = {};
    bool abbreviates_zero_;
};

constexpr Base85 kBase85("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~",
                         false);
constexpr Base85 kAscii85(R"(!"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstu)",
                          true);

template <const Base85& Digits>
Result<Value> encode_85(Vm& vm, Shortcut& /*self*/, const Arguments& arguments) {
    std::string_view input;
    return read_only_argument(arguments, false, input) ? Digits.encode(vm, input, false) : Value();
}

template <const Base85& Digits>
Result<Value> decode_85(Vm& vm, Shortcut& /*self*/, const Arguments& arguments) {
    std::string_view input;
    return read_only_argument(arguments, true, input) ? Digits.decode(vm, input) : Value();
}

// What both encoders call when they have options: (bytes, digits, pairs, pad, fold zeros, fold spaces). Only Ascii85
// folds zeros.
Result<Value> encode_85_with_options(Vm& vm, Shortcut& /*self*/, const Arguments& arguments) {
    const Values given = arguments.positional();
    const bool is_ascii85 = given.size() == 6 && given[4] == Value::boolean(true) && given[5] == Value::boolean(false);
    std::string_view input;
    if ((!is_ascii85 && given.size() != 4) || !given[3].is_bool() ||
        !read_only_argument({given.data(), 1}, false, input)) {
        return Value();
    }
    return (is_ascii85 ? kAscii85 : kBase85).encode(vm, input, given[3].as_bool());
}

constexpr Recipe kRecipes[] = {
    {"base64.b16encode", encode<kBase16>},          {"base64.b16decode", decode<kBase16>},
    {"base64.b32encode", encode<kBase32>},          {"base64.b32decode", decode<kBase32>},
    {"base64.b32hexencode", encode<kBase32Hex>},    {"base64.b32hexdecode", decode<kBase32Hex>},
    {"base64.b64encode", encode<kBase64>},          {"base64.b64decode", decode<kBase64>},
    {"base64.urlsafe_b64encode", encode<kUrlSafe>}, {"base64.urlsafe_b64decode", decode<kUrlSafe>},
    {"base64.a85encode", encode_85<kAscii85>},      {"base64.a85decode", decode_85<kAscii85>},
    {"base64.b85encode", encode_85<kBase85>},       {"base64.b85decode", decode_85<kBase85>},
    {"base64._85encode", encode_85_with_options},
};

}  // namespace

std::span<const Recipe> base64_recipes() { return kRecipes; }

}  // namespace fathom::shortcuts
