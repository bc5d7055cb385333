// The mappings of the CJK codecs, as src/tools/make_cjk_tables.cpp writes them.
//
// A code is its bytes as one number. A longer one than two bytes is kLongCode plus what follows EUC's 0x8F, or plus its
// rank among GB18030's codes of four bytes.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fathom::cjk {

// In the order of cmake/cjk_tables.txt.
enum class Table : uint8_t {
    Gb2312,
    Gbk,
    Gb18030,
    Cp950,
    Big5,
    Big5Hkscs,
    EucKr,
    Cp949,
    Johab,
    EucJp,
    ShiftJis,
    Cp932,
    EucJis2004,
    EucJis2000,
    ShiftJis2004,
    ShiftJis2000,
    Greek,
};
inline constexpr size_t kTableCount = static_cast<size_t>(Table::Greek) + 1;

inline constexpr uint32_t kUnmapped = UINT32_MAX;
inline constexpr uint32_t kLongCode = 0x10000;
// On a code: its character may combine with the next into another.
inline constexpr uint32_t kBeginsPair = 1U << 30;

// Two characters as one number, which is too large for any one.
constexpr uint32_t pair_of(char32_t first, char32_t second) { return first << 16 | second; }
constexpr bool is_pair(uint32_t characters) { return characters > 0x10FFFF; }

struct Tables {
    static constexpr size_t kKeyCount = 0x30000;
    static constexpr size_t kPageSize = 16;
    static constexpr size_t kMostPairs = 32;

    // From each page of keys to one of the pages of values, which follow this struct and are shared.
    using Index = uint16_t[kKeyCount / kPageSize];
    struct Pair {
        uint32_t characters;
        uint32_t code;
    };

    Index decoding[kTableCount];
    Index encoding[kTableCount];
    Pair pairs[kTableCount][kMostPairs];

    uint32_t find(const Index& index, uint32_t key) const {
        const auto* values = reinterpret_cast<const uint32_t*>(this + 1);
        return key < kKeyCount ? values[index[key / kPageSize] * kPageSize + key % kPageSize] : kUnmapped;
    }
};

extern const char kTableBytes[];

inline const Tables& tables() { return *reinterpret_cast<const Tables*>(kTableBytes); }

// One character or a pair.
inline uint32_t characters_of(Table table, uint32_t code) {
    return tables().find(tables().decoding[static_cast<size_t>(table)], code);
}
inline uint32_t code_of(Table table, char32_t character) {
    return tables().find(tables().encoding[static_cast<size_t>(table)], character);
}

inline uint32_t code_of_pair(Table table, char32_t first, char32_t second) {
    for (const auto& [characters, code] : tables().pairs[static_cast<size_t>(table)]) {
        if (characters == pair_of(first, second) && second <= 0xFFFF) return code;
    }
    return kUnmapped;
}

// GB18030's codes of four bytes count in the mixed base 126, 10, 126, 10.
constexpr uint32_t rank_of_long_code(uint32_t bytes) {
    return ((((bytes >> 24) - 0x81) * 10 + (bytes >> 16 & 0xFF) - '0') * 126 + (bytes >> 8 & 0xFF) - 0x81) * 10 +
           (bytes & 0xFF) - '0';
}
constexpr uint32_t long_code_of_rank(uint32_t rank) {
    return (rank / 12600 + 0x81) << 24 | (rank / 1260 % 10 + '0') << 16 | (rank / 10 % 126 + 0x81) << 8 |
           (rank % 10 + '0');
}
inline constexpr uint32_t kRanksInBasicPlane = 39420;

}  // namespace fathom::cjk
