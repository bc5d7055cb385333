// See quantities.h.
#include "records/quantities.h"

#include <charconv>
#include <cmath>

#include "base/limits.h"

namespace fathom {
namespace {

// The rest of the text, after the number.
template <class Number>
std::string_view parse_prefix(std::string_view text, Number& number, const char* expected) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || text.starts_with('-')) throw BadValue{expected};
    return {end, text.end()};
}

uint64_t to_limit(double amount) { return amount < 0x1p63 ? static_cast<uint64_t>(amount) : kUnlimited; }

}  // namespace

uint64_t parse_count(const std::string& text) {
    constexpr const char* kExpected = "a whole number that is not negative";
    uint64_t count = 0;
    if (!parse_prefix(text, count, kExpected).empty()) throw BadValue{kExpected};
    return count;
}

uint64_t parse_seconds(const std::string& text) {
    constexpr const char* kExpected = "a positive number of seconds, such as 10 or 0.5";
    double seconds = 0;
    if (!parse_prefix(text, seconds, kExpected).empty() || !(seconds > 0)) throw BadValue{kExpected};
    return to_limit(seconds * 1e9);
}

uint64_t parse_size(const std::string& text) {
    constexpr const char* kExpected = "a size, such as 4096, 512M or 2G";
    double size = 0;
    std::string unit(parse_prefix(text, size, kExpected));
    for (char& letter : unit) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    if (std::isnan(size)) throw BadValue{kExpected};
    if (unit.empty() || unit == "b") return to_limit(size);
    for (const std::string prefix : {"k", "m", "g", "t"}) {
        size *= 1024;
        if (unit == prefix || unit == prefix + "b" || unit == prefix + "ib") return to_limit(size);
    }
    throw BadValue{kExpected};
}

uint64_t parse_recursion_limit(const std::string& text) {
    const uint64_t limit = parse_count(text);
    if (limit == 0) throw BadValue{"a number of at least 1"};
    return limit;
}

uint64_t parse_limit(const std::string& text, uint64_t (*parse)(const std::string&)) {
    return text == "none" ? kUnlimited : parse(text);
}

}  // namespace fathom
