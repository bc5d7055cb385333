// The width-independent operations on code units, and UTF-8, against plain models.
#include "runtime/text/units.h"

#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include "base/unicode_properties.h"
#include "base/utf8_sequences.h"

namespace fathom {
namespace {

TEST(Units, CopiesEveryShortSizeExactly) {
    std::vector<uint8_t> source(40);
    std::iota(source.begin(), source.end(), 1);
    for (size_t size = 0; size < source.size(); ++size) {
        std::vector<uint8_t> target(source.size());
        copy_bytes(target.data(), source.data(), size);
        for (size_t index = 0; index < target.size(); ++index) EXPECT_EQ(target[index], index < size ? index + 1 : 0);
    }
}

TEST(Units, FindsTheFirstByteBeyondAsciiAnywhere) {
    for (size_t position = 0; position < 30; ++position) {
        std::string bytes(30, 'a');
        bytes[position] = '\x80';
        EXPECT_EQ(ascii_prefix_size(bytes), position);
    }
}

TEST(Units, RepeatsIntoAWiderTarget) {
    for (size_t count = 0; count < 12; ++count) {
        std::vector<uint16_t> target(3 * count + 1);
        UnitWriter(target.data(), 2).repeat(std::string_view("abc"), count);
        for (size_t index = 0; index < 3 * count; ++index) EXPECT_EQ(target[index], 'a' + index % 3);
        EXPECT_EQ(target.back(), 0);
    }
}

TEST(Utf8, ReadsWhatItWrites) {
    for (char32_t character = 0; character <= unicode::kLargestCodePoint; character += 1 + character / 4096) {
        uint8_t bytes[4];
        const auto size = static_cast<size_t>(utf8::write_sequence(bytes, character) - bytes);
        const std::string_view text = Units(bytes, size, 1).bytes();
        ASSERT_EQ(utf8::read_sequence(text, utf8::Surrogates::Allowed).character, character);
        ASSERT_EQ(utf8::read_sequence(text, utf8::Surrogates::Refused).flaw != utf8::Flaw::None,
                  unicode::is_surrogate(character));
        if (size == 1) continue;
        ASSERT_EQ(utf8::read_sequence(text.substr(0, size - 1), utf8::Surrogates::Allowed).flaw, utf8::Flaw::Truncated);
    }
}

}  // namespace
}  // namespace fathom
