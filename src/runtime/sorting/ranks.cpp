// Ranks for sort keys. The keys are seen as a table: one column if they are scalars, several if they are tuples or
// lists. Each column that holds one kind of value is squeezed into as few bits as its spread needs, and the columns are
// packed side by side until the rank is full.

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/numbers/numbers.h"
#include "runtime/sorting/sorting.h"
#include "runtime/text/str.h"

namespace fathom::sorting {
namespace {

constexpr size_t kMostColumns = 8;
constexpr int kRankBits = 64;
constexpr uint64_t kSignBit = uint64_t{1} << 63;

// A value as an unsigned number of the same order.
struct Image {
    uint64_t number = 0;
    bool is_valid = false;
    bool is_exact = true;
};

Image int_image(Value value) {
    if (value.is_small_int()) return {static_cast<uint64_t>(value.as_small_int()) ^ kSignBit, true};
    return {kSignBit + (value.as_bool() ? 1 : 0), value.is_bool()};
}

// Close to the number, and never out of order with what another number gives.
double approximate(const BigInt& number) {
    constexpr size_t kMostLimbs = 18;  // more than any double has
    const size_t size = number.size();
    const uint64_t* end = number.limbs() + size;
    const auto top = static_cast<unsigned __int128>(end[-1]) << 64 | (size > 1 ? end[-2] : 0);
    const double magnitude =
        std::ldexp(static_cast<double>(top), 64 * (static_cast<int>(std::min(size, kMostLimbs)) - 2));
    return number.is_negative() ? -magnitude : magnitude;
}

Image real_image(Value value) {
    constexpr double kFirstRoundedInt = 0x1p53;
    double number = NAN;
    if (is_exact_float(value)) {
        number = float_value(value) + 0.0;  // the zeros are equal
    } else if (is_exact_int(value)) {
        number = value.is_small_int() ? static_cast<double>(value.as_small_int()) : approximate(value.as<BigInt>());
    }
    const auto bits = std::bit_cast<uint64_t>(number);
    return {(bits & kSignBit) != 0 ? ~bits : bits | kSignBit, !std::isnan(number),
            std::abs(number) < kFirstRoundedInt || is_exact_float(value)};
}

// Eight characters from `begin`, a byte each. The string is at least `begin` long.
Image text_image(const Str& text, size_t begin) {
    Image image{0, true, text.size() - begin <= sizeof(uint64_t)};
    const size_t count = std::min(text.size() - begin, sizeof(uint64_t));
    if (text.is_ascii && count != 0) {
        const uint64_t word = load_short(text.units<uint8_t>() + begin, count);
        // A null character would look like the end. Subtracting borrows into the top bit of a byte that is zero.
        const uint64_t ones = 0x0101010101010101 >> (8 * (sizeof(uint64_t) - count));
        return {__builtin_bswap64(word), true, image.is_exact && ((word - ones) & ones << 7) == 0};
    }
    for (size_t index = 0; index < count; ++index) {
        const char32_t character = text[begin + index];
        if (character >= 0xFF) return {image.number | UINT64_MAX >> (8 * index), true, false};
        image.number |= uint64_t{character} << (56 - 8 * index);
        if (character == 0) image.is_exact = false;
    }
    return image;
}

Values row_of(Value key) { return key.is<List>() ? key.as<List>().values() : key.as<Tuple>().values(); }

class Ranker {
public:
    Ranker(Vm& vm, Values keys, Entries entries) : vm_(vm), keys_(keys), entries_(entries) {}

    Ranking rank() {
        const Value first = keys_[0];
        has_rows_ = first.is_exactly<Tuple>() || first.is_exactly<List>();
        size_t narrowest = has_rows_ ? SIZE_MAX : 1;
        size_t widest = has_rows_ ? 0 : 1;
        for (size_t row = 0; has_rows_ && row < keys_.size(); ++row) {
            fetch_ahead(row);
            if (!(first.is<List>() ? keys_[row].is_exactly<List>() : keys_[row].is_exactly<Tuple>())) return {};
            narrowest = std::min(narrowest, row_of(keys_[row]).size());
            widest = std::max(widest, row_of(keys_[row]).size());
        }
        size_t column = 0;
        while (column < std::min(narrowest, kMostColumns) && add_any_column(column)) ++column;
        return {.is_exact = is_exact_ && column == widest, .is_total = column == widest, .bits = bits_};
    }

private:
    // Rows lie far apart. It does no harm to fetch a key that is no address.
    [[gnu::always_inline]] void fetch_ahead(size_t row) const {
        constexpr size_t kDistance = 24;
        if (row + kDistance < keys_.size()) __builtin_prefetch(keys_[row + kDistance].as_object());
    }

    [[gnu::always_inline]] Value cell(size_t row, size_t column) const {
        if (!has_rows_) return keys_[row];
        fetch_ahead(row);
        return row_of(keys_[row])[column];
    }

    bool add_any_column(size_t column) {
        if (cell(0, column).is_exactly<Str>()) return add_text_column(column);
        return add_column(column, [](Value value) { return int_image(value); }) ||
               add_column(column, [](Value value) { return real_image(value); });
    }

    // A beginning that all the strings share would waste the rank.
    bool add_text_column(size_t column) {
        constexpr size_t kLongestSkipped = 128;
        const Str& first = cell(0, column).as<Str>();
        size_t shared = std::min(first.size(), kLongestSkipped);
        for (size_t row = 1; row < keys_.size(); ++row) {
            if (!cell(row, column).is_exactly<Str>()) return false;
            const Str& text = cell(row, column).as<Str>();
            const size_t most = std::min(shared, text.size());
            for (shared = 0; shared < most && text[shared] == first[shared];) ++shared;
        }
        return add_column(column, [shared](Value value) { return text_image(value.as<Str>(), shared); });
    }

    // False if some value in the column is of another kind.
    template <class ImageOf>
    bool add_column(size_t column, const ImageOf& image_of) {
        const uint64_t first = image_of(cell(0, column)).number;
        uint64_t lowest = first;
        uint64_t highest = first;
        uint64_t varying = 0;
        bool is_exact = true;
        for (size_t row = 0; row < keys_.size(); ++row) {
            const Image image = image_of(cell(row, column));
            if (!image.is_valid) return false;
            entries_[row].position = image.number;
            lowest = std::min(lowest, image.number);
            highest = std::max(highest, image.number);
            varying |= image.number ^ first;
            is_exact &= image.is_exact;
        }
        vm_.poll(keys_.size());
        // After a column that leaves some of its own ties open, later ones have no say in the rank.
        if (is_exact_ && varying != 0) {
            const auto top = static_cast<int>(std::bit_width(highest - lowest));
            const int needed = top - std::countr_zero(varying);
            const int granted = std::min(needed, kRankBits - bits_);
            for (size_t row = 0; granted > 0 && row < keys_.size(); ++row) {
                const uint64_t field = (entries_[row].position - lowest) >> (top - granted);
                entries_[row].rank = (entries_[row].rank << (granted % kRankBits)) | field;
            }
            bits_ += granted;
            is_exact &= granted == needed;
        }
        is_exact_ &= is_exact;
        return true;
    }

    Vm& vm_;
    Values keys_;
    Entries entries_;
    int bits_ = 0;
    bool has_rows_ = false;
    bool is_exact_ = true;
};

}  // namespace

Ranking rank_keys(Vm& vm, Values keys, Entries entries) {
    for (Entry& entry : entries) entry.rank = 0;
    // Until then the positions hold the images of a column, so that each is read only once.
    const Ranking ranking = Ranker(vm, keys, entries).rank();
    for (size_t position = 0; position < keys.size(); ++position) entries[position].position = position;
    return ranking;
}

}  // namespace fathom::sorting
