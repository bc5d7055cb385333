#include "sessions/session_output.h"

#include <sys/stat.h>

#include <algorithm>
#include <bit>

#include "base/clock.h"

namespace fathom {
namespace {

constexpr size_t kLeastRoomForReport = size_t{64} << 10;
constexpr uint64_t kNanosecondsBetweenNews = 10'000'000;
constexpr size_t kMostWaitingNews = size_t{256} << 10;
constexpr size_t kWeightOfPiece = 64;

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

// Without a last character that lacks some of its bytes.
std::string_view whole_characters(std::string_view text) {
    for (size_t count = 1; count <= std::min<size_t>(text.size(), 3); ++count) {
        const char byte = text[text.size() - count];
        if (continues_character(byte)) continue;
        return static_cast<size_t>(std::countl_one(static_cast<uint8_t>(byte))) > count
                   ? text.substr(0, text.size() - count)
                   : text;
    }
    return text;
}

}  // namespace

void Clipping::clear(size_t capacity) {
    start_ = rest_ = std::string();
    capacity_ = capacity;
    size_ = 0;
}

void Clipping::append(std::string_view bytes) {
    size_ += bytes.size();
    const std::string_view first = bytes.substr(0, capacity_ - start_.size());
    start_ += first;
    bytes.remove_prefix(std::max(first.size(), bytes.size() - std::min(bytes.size(), capacity_)));
    rest_ += bytes;
    if (rest_.size() > capacity_) rest_.erase(0, rest_.size() - capacity_ / 2);
}

std::string Clipping::take(size_t room) {
    if (size_ <= room) return std::move(start_);
    const auto describe_gap = [](size_t size) { return "\n[... " + std::to_string(size) + " bytes cut ...]\n"; };
    const size_t room_for_gap = describe_gap(size_).size();
    const bool shows_gap = room >= 2 * room_for_gap;
    if (shows_gap) room -= room_for_gap;
    const std::string_view start = whole_characters(std::string_view(start_).substr(0, room - room / 2));
    const size_t from_rest = std::min(room / 2, rest_.size());
    std::string end = start_.substr(start_.size() - (room / 2 - from_rest)) + rest_.substr(rest_.size() - from_rest);
    end.erase(end.begin(), std::ranges::find_if_not(end, continues_character));
    return std::string(start) + (shows_gap ? describe_gap(size_ - start.size() - end.size()) : "") + end;
}

class SessionOutput::File final : public OpenFile {
public:
    File(SessionOutput& output, int stream) : output_(output), stream_(stream) {}

    int write(std::string_view bytes) override {
        output_.write(stream_, bytes);
        return 0;
    }

    int describe(FileStatus& status) override {
        status = {.mode = S_IFIFO | 0600};
        return 0;
    }

private:
    SessionOutput& output_;
    int stream_;
};

std::shared_ptr<OpenFile> SessionOutput::open(int stream) { return std::make_shared<File>(*this, stream); }

void SessionOutput::begin_run(uint64_t limit, bool cuts, Use use) {
    written_ = checksum_ = 0;
    cuts_ = cuts;
    news_.clear();
    news_size_ = next_news_ = 0;
    room_for_report_.reset();
    change_use(use, limit);
}

void SessionOutput::change_use(Use use, uint64_t limit) {
    use_ = use;
    limit_ = limit;
    clear_kept();
}

void SessionOutput::clear_kept() {
    output_.clear(limit_);
    error_.clear(limit_);
    report_.clear(room_for_report_.value_or(0));
}

void SessionOutput::begin_report() {
    room_for_report_ = std::max(limit_ - std::min(limit_, written_), kLeastRoomForReport);
    report_.clear(*room_for_report_);
}

void SessionOutput::write(int stream, std::string_view bytes) {
    if (stream == kStandardError && room_for_report_) return use_ != Use::Drop ? report_.append(bytes) : void();
    const std::string_view admitted = bytes.substr(0, limit_ - std::min(limit_, written_));
    const std::string_view kept = cuts_ ? bytes : admitted;
    written_ += admitted.size();
    if (stream == kStandardOutput) checksum_ = checksum_of(kept, checksum_);
    if (use_ != Use::Drop) (stream == kStandardOutput ? output_ : error_).append(kept);
    add_news(stream, admitted);
    if (kept.size() != bytes.size()) budget_.stop(Stop::Output);
}

void SessionOutput::add_news(int stream, std::string_view bytes) {
    if (use_ != Use::Stream || bytes.empty()) return;
    if (news_.empty() || news_.back().first != stream) {
        news_.emplace_back(stream, "");
        news_size_ += kWeightOfPiece;
    }
    news_.back().second += bytes;
    news_size_ += bytes.size();
}

bool SessionOutput::has_due_news(uint64_t now) const {
    return has_news() && (now >= next_news_ || news_size_ > kMostWaitingNews);
}

void SessionOutput::write_news(WireWriter& writer, bool is_last) {
    if (!has_news()) return writer.none();
    auto [stream, text] = std::move(news_.back());
    const size_t size = is_last ? text.size() : whole_characters(text).size();
    news_.back().second = text.substr(0, size);
    writer.begin(Group::List);
    for (const auto& [each_stream, each_text] : news_) {
        if (each_text.empty()) continue;
        writer.integer(each_stream);
        writer.lossy_text(each_text);
    }
    writer.end(Group::List);
    news_.clear();
    news_size_ = 0;
    next_news_ = read_clock(CLOCK_MONOTONIC) + kNanosecondsBetweenNews;
    add_news(stream, std::string_view(text).substr(size));
}

// Each stream has half of the room, and what the other leaves.
void SessionOutput::write_kept(WireWriter& writer) {
    const size_t room_for_error =
        std::min(error_.size(), std::max(limit_ / 2, limit_ - std::min(limit_, output_.size())));
    const size_t room_for_report = room_for_report_.value_or(0);
    const bool is_cut = output_.size() + error_.size() > limit_ || report_.size() > room_for_report;
    const std::string report = report_.take(room_for_report);
    add_news(kStandardError, report);
    writer.lossy_text(output_.take(limit_ - room_for_error));
    writer.lossy_text(error_.take(room_for_error) + report);
    writer.boolean(is_cut);
    clear_kept();
}

}  // namespace fathom
