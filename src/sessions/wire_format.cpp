// See wire_format.h. The writer ends every value with a comma, and takes the last one back.
#include "sessions/wire_format.h"

#include <unistr.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

namespace fathom {
namespace {

using Kind = WireToken::Kind;
using JsonKind = JsonToken::Kind;
using TextSize = uint32_t;

constexpr size_t kLongestInlineText = 255;
constexpr size_t kLargestKeptBuffer = size_t{1} << 20;

bool fits_inline(std::string_view text) {
    return text.size() <= kLongestInlineText &&
           std::ranges::none_of(text, [](char byte) { return byte == '"' || byte == '\\'; });
}

template <class Number>
std::string_view append_number(std::string& text, Number number) {
    char digits[32];
    const auto size = static_cast<size_t>(std::to_chars(digits, std::end(digits), number).ptr - digits);
    return std::string_view(text.append(digits, size)).substr(text.size() - size);
}

WireToken read_number(std::string_view digits) {
    const auto parse = [&](auto& number) {
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
        return error == std::errc() && end == digits.end();
    };
    WireToken token;
    token.kind = parse(token.integer) ? Kind::Integer : parse(token.real) ? Kind::Float : Kind::Broken;
    return token;
}

}  // namespace

bool is_record_key(std::string_view text) { return fits_inline(text) && !text.starts_with('$'); }

uint32_t checksum_of(std::string_view bytes, uint32_t start) {
    return bytes.empty() ? start : crc32_z(start, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

void WireWriter::clear() {
    for (std::string* buffer : {&text_, &attachments_}) {
        if (buffer->capacity() > kLargestKeptBuffer) std::string().swap(*buffer);
    }
    text_.clear();
    attachments_.clear();
    group_count_ = 0;
}

void WireWriter::begin_message(std::string_view kind) {
    clear();
    begin(Group::List);
    text(kind);
}

uint32_t WireWriter::checksum() const { return checksum_of(attachments_, checksum_of(text_)); }

void WireWriter::rewind(const Mark& mark) {
    text_.resize(mark.text_size);
    attachments_.resize(mark.attachments_size);
    group_count_ = mark.group_count;
}

void WireWriter::quantity(uint64_t number) { number > INT64_MAX ? none() : integer(static_cast<int64_t>(number)); }

void WireWriter::lossy_text(std::string_view bytes) {
    std::string valid;
    for (const auto* start = reinterpret_cast<const uint8_t*>(bytes.data());
         const uint8_t* flaw = u8_check(start, bytes.size());) {
        ucs4_t replacement = 0;
        valid.append(start, flaw).append("\uFFFD");
        bytes.remove_prefix(flaw - start);
        bytes.remove_prefix(u8_mbtouc(&replacement, flaw, bytes.size()));
        start = reinterpret_cast<const uint8_t*>(bytes.data());
    }
    text(valid.empty() ? bytes : valid.append(bytes));
}

void WireWriter::texts(const std::vector<std::string>& all) {
    begin(Group::List);
    for (const std::string& each : all) text(each);
    end(Group::List);
}

void WireWriter::integer(int64_t number) {
    append_number(text_, number);
    text_ += ',';
}

void WireWriter::real(double number) {
    if (!std::isfinite(number)) {
        text_ += std::isnan(number) ? "NaN," : number > 0 ? "Infinity," : "-Infinity,";
        return;
    }
    const bool looks_whole = append_number(text_, number).find_first_of(".e") == std::string_view::npos;
    text_ += looks_whole ? ".0," : ",";
}

void WireWriter::text(std::string_view utf8) {
    if (fits_inline(utf8)) {
        ((text_ += '"') += utf8) += "\",";
    } else {
        announce("text", utf8.size());
        attachments_ += utf8;
    }
}

void WireWriter::bytes(std::string_view contents) {
    announce("bytes", contents.size());
    attachments_ += contents;
}

char* WireWriter::numbers(size_t count, bool are_floats) {
    const size_t size = count * sizeof(int64_t);
    announce(are_floats ? "floats" : "ints", size);
    attachments_.resize(attachments_.size() + size);
    return attachments_.data() + attachments_.size() - size;
}

void WireWriter::announce(std::string_view tag, size_t size) {
    // With room for a short text after it, one large attachment is never copied again.
    constexpr size_t kRoomForText = 4096;
    if (attachments_.empty()) attachments_.reserve(size + kRoomForText);
    ((text_ += "{\"$") += tag) += "\":";
    append_number(text_, size);
    text_ += "},";
}

void WireWriter::begin(Group group) {
    text_ += opening_of(group);
    ++group_count_;
}

void WireWriter::key(std::string_view utf8) { ((text_ += '"') += utf8) += "\":"; }

void WireWriter::end(Group group) {
    if (text_.back() == ',') text_.pop_back();
    (text_ += closing_of(group)) += ',';
}

std::string_view WireWriter::finish() {
    end(Group::List);
    text_.pop_back();
    const auto size = static_cast<TextSize>(text_.size());
    text_.append(reinterpret_cast<const char*>(&size), sizeof(size));
    return attachments_.empty() ? text_ : attachments_ += text_;
}

WireReader::WireReader(std::string_view message) {
    TextSize size = 0;
    if (message.size() < sizeof(size)) return;
    std::memcpy(&size, message.end() - sizeof(size), sizeof(size));
    message.remove_suffix(sizeof(size));
    if (size > message.size()) return;
    attachments_ = message.substr(0, message.size() - size);
    json_ = JsonReader(message.substr(attachments_.size()), JsonReader::Strings::Raw);
}

WireToken WireReader::next() {
    if (packed_kind_ != Kind::Broken) return next_packed();
    const WireToken token = read_token();
    if (token.kind == Kind::Broken) json_ = JsonReader();
    return token;
}

WireToken WireReader::expect(Kind kind) {
    const WireToken token = next();
    is_sound_ &= token.kind == kind;
    return is_sound_ ? token : WireToken{};
}

std::string_view WireReader::begin_message() {
    expect(Kind::Begin);
    return text();
}

uint64_t WireReader::quantity(uint64_t otherwise) {
    const WireToken token = next();
    if (token.kind == Kind::None) return otherwise;
    is_sound_ &= token.kind == Kind::Integer && token.integer >= 0;
    return is_sound_ ? static_cast<uint64_t>(token.integer) : 0;
}

std::vector<std::string> WireReader::texts() {
    std::vector<std::string> all;
    WireToken token = expect(Kind::Begin);
    while (is_sound_ && (token = next()).kind == Kind::Text) all.emplace_back(token.text);
    is_sound_ &= token.kind == Kind::End;
    return all;
}

WireToken WireReader::read_token() {
    const auto [kind, text] = json_.next();
    switch (kind) {
        case JsonKind::Null: return {Kind::None};
        case JsonKind::Boolean: return {.kind = Kind::Boolean, .integer = text == "true" ? 1 : 0};
        case JsonKind::Number: return read_number(text);
        case JsonKind::String:
        case JsonKind::Key: return {.kind = Kind::Text, .text = text.substr(1, text.size() - 2)};
        case JsonKind::BeginArray: return begin(Group::List, false);
        case JsonKind::BeginObject: return json_.rest().starts_with("\"$") ? read_tagged() : begin(Group::Dict, false);
        case JsonKind::End: return end();
        case JsonKind::Broken: break;
    }
    return {};
}

WireToken WireReader::read_tagged() {
    const std::string_view quoted_tag = json_.next().text;
    const std::optional<Group> group = group_of_tag(quoted_tag);
    if (!group) return read_attached(quoted_tag);
    return *group <= Group::Repr && json_.next().kind == JsonKind::BeginArray ? begin(*group, true) : WireToken{};
}

WireToken WireReader::read_attached(std::string_view quoted_tag) {
    const Kind kind = quoted_tag == R"("$text")"     ? Kind::Text
                      : quoted_tag == R"("$bytes")"  ? Kind::Bytes
                      : quoted_tag == R"("$ints")"   ? Kind::Integer
                      : quoted_tag == R"("$floats")" ? Kind::Float
                                                     : Kind::Broken;
    const WireToken size = read_number(json_.next().text);
    if (size.kind != Kind::Integer || static_cast<size_t>(size.integer) > attachments_.size()) return {};
    if (json_.next().kind != JsonKind::End) return {};
    const std::string_view attached = attachments_.substr(0, static_cast<size_t>(size.integer));
    attachments_.remove_prefix(attached.size());
    if (kind != Kind::Integer && kind != Kind::Float) return {.kind = kind, .text = attached};
    packed_ = attached;
    packed_kind_ = kind;
    return {Kind::Begin, Group::List};
}

WireToken WireReader::next_packed() {
    WireToken token{packed_kind_};
    if (packed_.size() < sizeof(token.integer)) {
        packed_kind_ = Kind::Broken;
        return {Kind::End};
    }
    packed_.remove_prefix(packed_.copy(reinterpret_cast<char*>(&token.integer), sizeof(token.integer)));
    token.real = std::bit_cast<double>(token.integer);
    return token;
}

WireToken WireReader::begin(Group group, bool is_tagged) {
    if (depth_ == is_tagged_.size()) return {};
    is_tagged_[depth_++] = is_tagged;
    return {Kind::Begin, group};
}

WireToken WireReader::end() {
    return !is_tagged_[--depth_] || json_.next().kind == JsonKind::End ? WireToken{Kind::End} : WireToken{};
}

}  // namespace fathom
