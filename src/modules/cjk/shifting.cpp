// The codecs of seven bits, which switch between character sets: ISO 2022, and HZ.
#include "modules/cjk/codec.h"

namespace fathom::cjk {
namespace {

// ---- Character sets. Each has the last byte of the escape that selects it, with the high bit if its codes have two.

constexpr uint8_t kWide = 0x80;
enum Charset : uint8_t {
    kAscii = 'B',
    kLatin = 'A',
    kGreek = 'F',
    kKatakana = 'I',
    kRoman = 'J',
    kOldJis = '@' | kWide,
    kChinese = 'A' | kWide,
    kJis = 'B' | kWide,
    kKorean = 'C' | kWide,
    kSupplement = 'D' | kWide,
    kJis2000 = 'O' | kWide,
    kSecondPlane = 'P' | kWide,
    kJis2004 = 'Q' | kWide,
};

constexpr uint32_t kHighBits = 0x8080;
// Of JIS X 0213. EUC makes it fullwidth, to tell it from ASCII's.
constexpr uint32_t kTilde = 0xA2B2;
constexpr char32_t kYen = 0xA5;
constexpr char32_t kOverline = 0x203E;

bool is_first_plane(uint8_t charset) { return charset == kJis2000 || charset == kJis2004; }

// The EUC table that has a wide set's codes, with their high bits set.
Table table_of(const Codec& codec, uint8_t charset) {
    if (charset == kChinese) return Table::Gb2312;
    if (charset == kKorean) return Table::Cp949;
    return is_first_plane(charset) || charset == kSecondPlane ? codec.table : Table::EucJp;
}

bool has_code(uint8_t charset, uint32_t code) {
    const uint32_t row = (code >> 8 & 0xFF) - 0xA0;
    if (code == kUnmapped || row - 1 >= 94 || (code & 0xFF) <= 0xA0) return false;
    if (charset != kSecondPlane) return (code >= kLongCode) == (charset == kSupplement);
    // The table has the supplement in the other rows.
    return code >= kLongCode &&
           (row == 1 || (row >= 3 && row <= 5) || row == 8 || (row >= 12 && row <= 15) || row >= 78);
}

uint32_t decode_wide(const Codec& codec, uint8_t charset, Input input) {
    const uint32_t code =
        (charset == kSupplement || charset == kSecondPlane ? kLongCode : 0) | kHighBits | input[0] << 8 | input[1];
    if (input[1] >= 0x80 || !has_code(charset, code)) return kUnmapped;
    if (is_first_plane(charset) && code == kTilde) return '~';
    // The editions have one escape for the second plane.
    return characters_of(charset == kSecondPlane ? Table::EucJis2004 : table_of(codec, charset), code);
}

uint32_t decode_narrow(uint8_t charset, uint8_t byte) {
    if (charset == kKatakana) return characters_of(Table::EucJp, 0x8E80 | byte);
    if (charset == kRoman && (byte == '\\' || byte == '~')) return byte == '~' ? kOverline : kYen;
    return charset == kAscii || charset == kRoman ? byte : kUnmapped;
}

// The code has its high bits still.
Match encode_in(const Codec& codec, uint8_t charset, char32_t character, char32_t next) {
    const Match none = {kUnmapped, illegal(1)};
    if (charset == kLatin || charset == kGreek) return none;
    const Match found = match(table_of(codec, charset), character, next);
    if (charset == kRoman) return character == kYen || character == kOverline ? found : none;
    if (charset == kKatakana) return found.code >> 8 == 0x8E ? found : none;
    return has_code(charset, found.code) && !(is_first_plane(charset) && found.code == kTilde) ? found : none;
}

// ---- ISO 2022. The state has the sets G0 to G3, and then flags.

constexpr char kEscape = 0x1B;
constexpr char kShiftOut = 0x0E;
constexpr char kShiftIn = 0x0F;
constexpr size_t kFlags = 4;
enum Flag : uint8_t { kShifted = 1, kInForeignEscape = 2 };

bool allows(const Codec& codec, uint8_t charset) {
    return codec.charsets.find(static_cast<char>(charset)) != std::string_view::npos;
}
// Only ISO-2022-KR does.
bool uses_shifts(const Codec& codec) { return codec.charsets.size() == 1; }

void shift(State& state, bool is_out, BytesBuilder& output) {
    if (((state[kFlags] & kShifted) != 0) == is_out) return;
    state[kFlags] ^= kShifted;
    output.append(static_cast<uint32_t>(is_out ? kShiftOut : kShiftIn));
}

void designate(State& state, size_t slot, uint8_t charset, BytesBuilder& output) {
    if (state[slot] == charset) return;
    state[slot] = charset;
    output.append((charset & kWide) != 0 ? "\x1B$" : "\x1B");
    if (charset != kJis) output.append(slot == 0 ? "(" : ")");
    output.append(charset & 0x7FU);
}

void reset_encoder(State& state, BytesBuilder& output) {
    shift(state, false, output);
    designate(state, 0, kAscii, output);
}

Step encode_iso2022(const Codec& codec, State& state, char32_t character, char32_t next, BytesBuilder& output) {
    if (character < 0x80) {
        reset_encoder(state, output);
        output.append(character);
        return converted(1);
    }
    // A pair is in no older set, even if its first character is.
    const Step longest = match(codec.table, character, next).step;
    if (longest.outcome == Step::Outcome::Incomplete) return longest;
    for (const char each : codec.charsets) {
        const auto charset = static_cast<uint8_t>(each);
        const auto [code, step] = encode_in(codec, charset, character, next);
        if (code == kUnmapped || step.size < longest.size) continue;
        designate(state, uses_shifts(codec) ? 1 : 0, charset, output);
        shift(state, uses_shifts(codec), output);
        append_code(output, code & ((charset & kWide) != 0 ? 0x7F7F : 0x7F));
        return step;
    }
    return illegal(1);
}

bool ends_escape(uint8_t byte) { return byte >= '@' && byte <= 'Z'; }

Step read_designation(const Codec& codec, State& state, Input input) {
    constexpr size_t kLongest = 16;
    // JIS X 0208 may be announced as the edition of 1990.
    const bool knows_editions = allows(codec, kJis);
    size_t last = 1;
    for (; last < kLongest && (last >= input.size() || !ends_escape(input[last])); ++last) {
        if (last >= input.size()) return kIncomplete;
        if (knows_editions && last + 1 < input.size() && input[last] == '&' && input[last + 1] == '@') last += 2;
    }
    if (last >= kLongest) return illegal(1);
    std::string_view middle(reinterpret_cast<const char*>(input.data()) + 1, last - 1);
    if (knows_editions && last == 5 && middle.ends_with("\x1B$") && input[last] == 'B') middle = "$";
    const bool is_wide = middle.starts_with('$');
    if (is_wide) middle = middle.size() == 1 ? "(" : middle.substr(1);
    const auto charset = static_cast<uint8_t>(input[last] | (is_wide ? kWide : 0));
    const size_t slot = middle.size() == 1
                            ? std::string_view(allows(codec, kLatin) && !is_wide ? "()." : "()").find(middle[0])
                            : SIZE_MAX;
    if (slot == SIZE_MAX || (charset != kAscii && !allows(codec, charset))) return illegal(last + 1);
    state[slot] = charset;
    return converted(last + 1);
}

Step read_escape(const Codec& codec, State& state, Input input, StrBuilder& output) {
    if (input.size() < 2) return kIncomplete;
    if (std::string_view("()$.&").find(static_cast<char>(input[1])) != std::string_view::npos)
        return read_designation(codec, state, input);
    if (input[1] != 'N' || !allows(codec, kLatin)) {
        state[kFlags] |= kInForeignEscape;
        output.append(kEscape);
        return converted(1);
    }
    // One character of G2.
    if (input.size() < 3) return kIncomplete;
    uint32_t character = kUnmapped;
    if (state[2] == kGreek) character = characters_of(Table::Greek, input[2] ^ 0x80U);
    if (input[2] < 0x80 && (state[2] == kLatin || state[2] == kAscii))
        character = input[2] | (state[2] == kLatin ? 0x80U : 0);
    return append_characters(output, character) ? converted(3) : illegal(3);
}

Step decode_iso2022(const Codec& codec, State& state, Input input, StrBuilder& output) {
    const uint8_t byte = input[0];
    if ((state[kFlags] & kInForeignEscape) != 0) {
        if (ends_escape(byte)) state[kFlags] ^= kInForeignEscape;
        output.append(char32_t{byte});
        return converted(1);
    }
    if (byte == kEscape) return read_escape(codec, state, input, output);
    const bool is_shift = (byte == kShiftOut || byte == kShiftIn) && uses_shifts(codec);
    if (is_shift || byte == '\n') state[kFlags] = (state[kFlags] & ~kShifted) | (byte == kShiftOut ? kShifted : 0);
    if (is_shift) return converted(1);
    if (byte >= 0x80) return illegal(1);
    const uint8_t charset = byte < ' ' ? uint8_t{kAscii} : state[state[kFlags] & kShifted];
    const size_t size = (charset & kWide) != 0 ? 2 : 1;
    if (input.size() < size) return kIncomplete;
    return append_characters(output, size == 2 ? decode_wide(codec, charset, input) : decode_narrow(charset, byte))
               ? converted(size)
               : illegal(size);
}

void reset_decoder(State& state) {
    state[0] = kAscii;
    state[kFlags] &= ~kShifted;
}

template <Charset... Sets>
constexpr char kList[] = {static_cast<char>(Sets)...};

// `pairs` is the table of JIS X 0213, for those that have it.
template <Charset... Sets>
consteval Codec iso2022(std::string_view name, Table pairs = Table::EucJp) {
    return {
        "iso2022",     name,          encode_iso2022,   decode_iso2022,           pairs,
        reset_encoder, reset_decoder, {kAscii, kAscii}, {kAscii, kAscii, kAscii}, {kList<Sets...>, sizeof...(Sets)}};
}

// ---- HZ. The state says whether it is between `~{` and `~}`.

void set_chinese(State& state, bool is_chinese, BytesBuilder& output) {
    if ((state[0] != 0) != is_chinese) output.append(is_chinese ? "~{" : "~}");
    state[0] = is_chinese ? 1 : 0;
}

Step encode_hz(const Codec& codec, State& state, char32_t character, char32_t /*next*/, BytesBuilder& output) {
    const uint32_t code = code_of(codec.table, character);
    if (code == kUnmapped) return illegal(1);
    set_chinese(state, code >= 0x80, output);
    if (character == '~') output.append("~");
    append_code(output, code & ~kHighBits);
    return converted(1);
}

Step decode_hz(const Codec& codec, State& state, Input input, StrBuilder& output) {
    if (input[0] >= 0x80) return illegal(1);
    if (input[0] != '~' && state[0] == 0) {
        output.append(char32_t{input[0]});
        return converted(1);
    }
    if (input.size() < 2) return kIncomplete;
    if (input[0] != '~')
        return append_characters(output, decode_wide(codec, kChinese, input)) ? converted(2) : illegal(1);
    if (std::string_view(state[0] != 0 ? "}" : "{~\n").find(static_cast<char>(input[1])) == std::string_view::npos)
        return illegal(1);
    if (input[1] == '~') output.append('~');
    state[0] = input[1] == '{' ? 1 : 0;
    return converted(2);
}

constexpr Codec kCodecs[] = {
    iso2022<kKorean>("iso2022_kr"),
    iso2022<kJis, kRoman, kOldJis>("iso2022_jp"),
    iso2022<kJis, kSupplement, kRoman, kOldJis>("iso2022_jp_1"),
    iso2022<kJis, kSupplement, kKorean, kChinese, kRoman, kOldJis, kLatin, kGreek>("iso2022_jp_2"),
    iso2022<kJis, kJis2004, kSecondPlane>("iso2022_jp_2004", Table::EucJis2004),
    iso2022<kJis, kJis2000, kSecondPlane>("iso2022_jp_3", Table::EucJis2000),
    iso2022<kJis, kSupplement, kRoman, kKatakana, kOldJis>("iso2022_jp_ext"),
    {"cn", "hz", encode_hz, decode_hz, Table::Gb2312,
     [](State& state, BytesBuilder& output) { set_chinese(state, false, output); }, [](State& state) { state[0] = 0; }},
};

}  // namespace

std::span<const Codec> shifting_codecs() { return kCodecs; }

}  // namespace fathom::cjk
