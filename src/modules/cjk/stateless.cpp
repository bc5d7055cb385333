// The codecs in which the same bytes always mean the same.
#include "modules/cjk/codec.h"

namespace fathom::cjk {
namespace {

uint32_t two_bytes(Input input) { return uint32_t{input[0]} << 8 | input[1]; }

Step decode_code(const Codec& codec, uint32_t code, size_t size, StrBuilder& output) {
    if (append_characters(output, characters_of(codec.table, code))) return converted(size);
    // A code that only the later edition has is refused as a whole.
    const Table latest = codec.table == Table::EucJis2000     ? Table::EucJis2004
                         : codec.table == Table::ShiftJis2000 ? Table::ShiftJis2004
                                                              : codec.table;
    return illegal(characters_of(latest, code) != kUnmapped ? size : 1);
}

Step encode_plain(const Codec& codec, State& /*state*/, char32_t character, char32_t next, BytesBuilder& output) {
    constexpr uint32_t kThirdSet = 0x8F0000;
    const auto [code, step] = match(codec.table, character, next);
    if (code != kUnmapped) append_code(output, code < kLongCode ? code : code - kLongCode + kThirdSet);
    return step;
}

Step decode_plain(const Codec& codec, State& /*state*/, Input input, StrBuilder& output) {
    if (append_characters(output, characters_of(codec.table, input[0]))) return converted(1);
    return input.size() < 2 ? kIncomplete : decode_code(codec, two_bytes(input), 2, output);
}

Step decode_euc_jp(const Codec& codec, State& state, Input input, StrBuilder& output) {
    if (input[0] != 0x8F) return decode_plain(codec, state, input, output);
    return input.size() < 3 ? kIncomplete : decode_code(codec, kLongCode + two_bytes(input.subspan(1)), 3, output);
}

template <uint8_t LastLead>
Step decode_shift_jis(const Codec& codec, State& state, Input input, StrBuilder& output) {
    return input[0] == 0x80 || input[0] == 0xA0 || input[0] > LastLead ? illegal(1)
                                                                       : decode_plain(codec, state, input, output);
}

// ---- GB18030, which has all of Unicode

constexpr char32_t kSecondPlane = 0x10000;
constexpr uint32_t kRankOfSecondPlane = rank_of_long_code(0x90308130);

Step encode_gb18030(const Codec& codec, State& /*state*/, char32_t character, char32_t /*next*/, BytesBuilder& output) {
    const uint32_t code = character < kSecondPlane ? code_of(codec.table, character)
                                                   : kLongCode + kRankOfSecondPlane + character - kSecondPlane;
    if (code == kUnmapped) return illegal(1);
    append_code(output, code < kLongCode ? code : long_code_of_rank(code - kLongCode));
    return converted(1);
}

Step decode_gb18030(const Codec& codec, State& state, Input input, StrBuilder& output) {
    const auto is_digit = [](uint8_t byte) { return byte >= '0' && byte <= '9'; };
    const auto is_lead = [](uint8_t byte) { return byte >= 0x81 && byte <= 0xFE; };
    if (input[0] < 0x80 || input.size() < 2 || !is_digit(input[1])) return decode_plain(codec, state, input, output);
    if (input.size() < 4) return kIncomplete;
    if (!is_lead(input[0]) || !is_lead(input[2]) || !is_digit(input[3])) return illegal(1);
    const uint32_t rank = rank_of_long_code(two_bytes(input) << 16 | two_bytes(input.subspan(2)));
    const uint32_t characters = rank < kRankOfSecondPlane ? characters_of(codec.table, kLongCode + rank)
                                                          : rank - kRankOfSecondPlane + kSecondPlane;
    return !is_pair(characters) && append_characters(output, characters) ? converted(4) : illegal(1);
}

// ---- EUC-KR, which spells the syllables that it has no code for: a filler, and then three letters

constexpr char32_t kFirstSyllable = 0xAC00;
constexpr uint8_t kLetterRow = 0xA4;
constexpr char kFiller = '\xD4';
// The second bytes of their codes, in Unicode's order.
constexpr std::string_view kInitials = "\xA1\xA2\xA4\xA7\xA8\xA9\xB1\xB2\xB3\xB5\xB6\xB7\xB8\xB9\xBA\xBB\xBC\xBD\xBE";
constexpr std::string_view kVowels =
    "\xBF\xC0\xC1\xC2\xC3\xC4\xC5\xC6\xC7\xC8\xC9\xCA\xCB\xCC\xCD\xCE\xCF\xD0\xD1\xD2\xD3";
constexpr std::string_view kFinals =
    "\xD4\xA1\xA2\xA3\xA4\xA5\xA6\xA7\xA9\xAA\xAB\xAC\xAD\xAE\xAF\xB0\xB1\xB2\xB4\xB5\xB6\xB7\xB8\xBA\xBB\xBC\xBD\xBE";

Step encode_euc_kr(const Codec& codec, State& state, char32_t character, char32_t next, BytesBuilder& output) {
    const size_t number = character - kFirstSyllable;
    const size_t opening = number / kFinals.size();
    if (opening >= kInitials.size() * kVowels.size() || code_of(codec.table, character) != kUnmapped) {
        return encode_plain(codec, state, character, next, output);
    }
    for (const char letter : {kFiller, kInitials[opening / kVowels.size()], kVowels[opening % kVowels.size()],
                              kFinals[number % kFinals.size()]}) {
        output.append(kLetterRow);
        output.append(static_cast<uint8_t>(letter));
    }
    return converted(1);
}

Step decode_euc_kr(const Codec& codec, State& state, Input input, StrBuilder& output) {
    if (input.size() < 2 || input[0] != kLetterRow || static_cast<char>(input[1]) != kFiller)
        return decode_plain(codec, state, input, output);
    if (input.size() < 8) return kIncomplete;
    size_t number = 0;
    for (const std::string_view letters : {kInitials, kVowels, kFinals}) {
        input = input.subspan(2);
        const size_t letter = letters.find(static_cast<char>(input[1]));
        if (input[0] != kLetterRow || letter == std::string_view::npos) return illegal(1);
        number = number * letters.size() + letter;
    }
    output.append(static_cast<char32_t>(kFirstSyllable + number));
    return converted(8);
}

constexpr Codec kCodecs[] = {
    {"cn", "gb2312", encode_plain, decode_plain, Table::Gb2312},
    {"cn", "gbk", encode_plain, decode_plain, Table::Gbk},
    {"cn", "gb18030", encode_gb18030, decode_gb18030, Table::Gb18030},
    {"tw", "big5", encode_plain, decode_plain, Table::Big5},
    {"tw", "cp950", encode_plain, decode_plain, Table::Cp950},
    {"hk", "big5hkscs", encode_plain, decode_plain, Table::Big5Hkscs},
    {"kr", "euc_kr", encode_euc_kr, decode_euc_kr, Table::EucKr},
    {"kr", "cp949", encode_plain, decode_plain, Table::Cp949},
    {"kr", "johab", encode_plain, decode_plain, Table::Johab},
    {"jp", "euc_jp", encode_plain, decode_euc_jp, Table::EucJp},
    {"jp", "euc_jis_2004", encode_plain, decode_euc_jp, Table::EucJis2004},
    {"jp", "euc_jisx0213", encode_plain, decode_euc_jp, Table::EucJis2000},
    {"jp", "cp932", encode_plain, decode_plain, Table::Cp932},
    {"jp", "shift_jis", encode_plain, decode_shift_jis<0xEA>, Table::ShiftJis},
    {"jp", "shift_jis_2004", encode_plain, decode_shift_jis<0xFC>, Table::ShiftJis2004},
    {"jp", "shift_jisx0213", encode_plain, decode_shift_jis<0xFC>, Table::ShiftJis2000},
};

}  // namespace

std::span<const Codec> stateless_codecs() { return kCodecs; }

}  // namespace fathom::cjk
