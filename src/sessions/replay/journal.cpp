#include "sessions/replay/journal.h"

#include <algorithm>

#include "base/limits.h"
#include "sessions/wire_format.h"

namespace fathom {
namespace {

constexpr std::string_view kSignature = "FATHOM SESSION\n";
constexpr uint64_t kVersion = 1;
constexpr size_t kChecksumSize = 4;
constexpr uint64_t kMostProgress = uint64_t{1} << 61;
// Each costs many times its size while it waits to be used.
constexpr size_t kMostPassedEntries = size_t{1} << 20;
constexpr char kEndKey = static_cast<char>(Subject::End);

void put_entry(std::string& bytes, uint64_t advance, std::string_view key, std::string_view body) {
    put_number(bytes, advance);
    for (const std::string_view part : {key, body}) {
        put_number(bytes, part.size());
        bytes += part;
    }
}

std::optional<std::string_view> take_part(std::string_view& bytes) {
    const std::optional<uint64_t> size = take_number(bytes);
    if (!size || *size > bytes.size()) return std::nullopt;
    const std::string_view part = bytes.substr(0, *size);
    bytes.remove_prefix(*size);
    return part;
}

std::string spell_checksum(std::string_view bytes) {
    std::string spelled;
    for (uint32_t rest = checksum_of(bytes); spelled.size() < kChecksumSize; rest >>= 8)
        spelled += static_cast<char>(rest);
    return spelled;
}

}  // namespace

void put_number(std::string& bytes, uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
    bytes += static_cast<char>(number);
}

std::optional<uint64_t> take_number(std::string_view& bytes) {
    uint64_t number = 0;
    for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
        const auto byte = static_cast<uint8_t>(bytes.front());
        bytes.remove_prefix(1);
        number |= uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) return number;
    }
    return std::nullopt;
}

void Journal::Cursor::advance() {
    const uint64_t progress = saturating_add(entry_ ? entry_->progress : 0, take_number(rest_).value_or(0));
    const std::optional<std::string_view> key = take_part(rest_);
    const std::optional<std::string_view> body = take_part(rest_);
    entry_.reset();
    if (key && body && !key->empty() && progress < kMostProgress) entry_ = {progress, *key, *body};
}

void Journal::add(uint64_t progress, std::string_view key, std::string_view body) {
    is_full_ = is_full_ || bytes_.size() + key.size() + body.size() > limit_;
    if (is_full_) return std::string().swap(bytes_);
    put_entry(bytes_, progress - progress_, key, body);
    progress_ = progress;
}

std::string Journal::dump(uint64_t progress, std::string_view ending) const {
    constexpr size_t kRoomForFraming = 64;
    std::string bytes(kSignature);
    bytes.reserve(bytes_.size() + ending.size() + kRoomForFraming);
    put_number(bytes, kVersion);
    bytes += bytes_;
    put_entry(bytes, progress - progress_, {&kEndKey, 1}, ending);
    bytes += spell_checksum(bytes);
    return bytes;
}

std::string Journal::open(std::string_view dump) {
    if (!dump.starts_with(kSignature)) return "it is damaged, or is no dump of a session";
    const std::string_view checked = dump.substr(0, dump.size() - kChecksumSize);
    if (checked.size() <= kSignature.size() || spell_checksum(checked) != dump.substr(checked.size()))
        return "it is damaged or cut short: its checksum is wrong";
    std::string_view rest = checked.substr(kSignature.size());
    if (const uint64_t version = take_number(rest).value_or(0); version != kVersion)
        return "it has version " + std::to_string(version) + " of the format, which needs a later Fathom";
    bytes_ = rest;
    is_full_ = false;
    size_before_end_ = 0;
    Cursor cursor = entries();
    for (; cursor.entry() && !cursor.entry()->is(Subject::End); cursor.advance()) {
        const std::string_view body = cursor.entry()->body;
        size_before_end_ = static_cast<size_t>(body.data() - bytes_.data()) + body.size();
    }
    if (!cursor.entry()) return "it is damaged: its entries are malformed";
    progress_ = cursor.entry()->progress;
    cursor_ = entries();
    return {};
}

void Journal::retire(const Entry& entry, bool is_used) {
    has_missed_ |= !is_used && (entry.is(Subject::Message) || entry.is(Subject::Check));
    if (entry.is(Subject::Clock) || entry.is(Subject::Folder)) latest_[entry.key] = entry.body;
}

std::optional<std::string_view> Journal::take(uint64_t progress, std::string_view key) {
    for (; !passed_.empty() && passed_.front().progress < progress; passed_.pop_front()) retire(passed_.front(), false);
    if (const auto found = std::ranges::find(passed_, key, &Entry::key); found != passed_.end()) {
        const Entry entry = *found;
        passed_.erase(found);
        retire(entry, true);
        return entry.body;
    }
    while (cursor_.entry() && cursor_.entry()->progress <= progress && passed_.size() < kMostPassedEntries) {
        const Entry entry = *cursor_.entry();
        cursor_.advance();
        const bool is_wanted = entry.progress == progress && entry.key == key;
        if (is_wanted || entry.progress < progress) {
            retire(entry, is_wanted);
        } else if (!entry.is(Subject::Event)) {
            passed_.push_back(entry);
        }
        if (is_wanted) return entry.body;
    }
    return std::nullopt;
}

std::optional<std::string_view> Journal::recall(uint64_t progress, std::string_view key) {
    if (const std::optional<std::string_view> body = take(progress, key)) return body;
    const auto found = latest_.find(key);
    return found != latest_.end() ? std::optional(found->second) : std::nullopt;
}

void Journal::close() {
    passed_ = {};
    latest_.clear();
    cursor_ = Cursor();
    bytes_.resize(size_before_end_);
    progress_ = 0;
    for (Cursor cursor = entries(); cursor.entry(); cursor.advance()) progress_ = cursor.entry()->progress;
}

}  // namespace fathom
