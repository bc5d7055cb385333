// See line_reader.h. zlib's own gzread() will not do: on a pipe, it waits until its buffer is full.
#include "records/line_reader.h"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>

#include "machine/errors.h"

namespace fathom {
namespace {

constexpr size_t kBlockSize = size_t{64} << 10;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

LineReader::LineReader(const std::string& path, size_t longest_line)
    : path_(path),
      longest_line_(longest_line),
      file_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (!file_.is_open()) throw UsageError(with_reason("can't open '" + path + "'"));
}

LineReader::~LineReader() {
    if (is_compressed_) inflateEnd(&stream_);
}

std::optional<Line> LineReader::next() {
    while (std::optional<Line> line = next_of_any()) {
        // Files that were joined have a mark at each joint.
        if (line->text.starts_with(kByteOrderMark)) line->text.erase(0, kByteOrderMark.size());
        if (line->text.ends_with('\r')) line->text.pop_back();
        if (!line->is_too_long && line->text.find_first_not_of(" \t\r") == std::string::npos) continue;
        line->is_first = !std::exchange(has_given_line_, true);
        return line;
    }
    return std::nullopt;
}

std::optional<Line> LineReader::next_of_any() {
    Line line{.text = {}, .number = ++line_count_, .is_terminated = false};
    while (!line.is_terminated && (position_ < text_.size() || refill())) {
        const size_t end = std::min(text_.find('\n', position_), text_.size());
        const size_t room = longest_line_ - line.text.size();
        line.is_too_long = line.is_too_long || end - position_ > room;
        line.text.append(text_, position_, std::min(end - position_, room));
        line.is_terminated = end < text_.size();
        const size_t next = end + (line.is_terminated ? 1 : 0);
        offset_ += next - std::exchange(position_, next);
    }
    line.end_offset = offset_;
    if (!line.is_terminated && line.text.empty()) return std::nullopt;
    return line;
}

bool LineReader::refill() {
    text_.clear();
    position_ = 0;
    if (!std::exchange(has_started_, true)) detect_format();
    if (!text_.empty()) return true;
    return is_compressed_ ? inflate_more() : read_more(text_);
}

bool LineReader::read_more(std::string& bytes) {
    char block[kBlockSize];
    while (!has_ended_) {
        const ssize_t count = read(file_.number(), block, sizeof(block));
        if (count > 0) {
            bytes.append(block, static_cast<size_t>(count));
            return true;
        }
        has_ended_ = count == 0;
        if (has_ended_ || errno == EINTR) continue;
        if (errno != EAGAIN) throw UsageError(with_reason("can't read '" + path_ + "'"));
        pollfd request{file_.number(), POLLIN, 0};
        poll(&request, 1, -1);
    }
    return false;
}

void LineReader::detect_format() {
    while (text_.size() < 2 && read_more(text_)) {
    }
    if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF") || text_.substr(0, 2).find('\0') < 2) {
        throw UsageError("'" + path_ + "' is UTF-16 or UTF-32; save it as UTF-8");
    }
    if (!text_.starts_with("\x1F\x8B")) return;
    constexpr int kGzipWindow = MAX_WBITS + 16;
    if (inflateInit2(&stream_, kGzipWindow) != Z_OK) throw std::bad_alloc();
    is_compressed_ = true;
    compressed_ = std::exchange(text_, {});
}

bool LineReader::inflate_more() {
    while (text_.empty()) {
        text_.resize(kBlockSize);
        stream_.next_in = reinterpret_cast<Bytef*>(compressed_.data());
        stream_.avail_in = static_cast<uInt>(compressed_.size());
        stream_.next_out = reinterpret_cast<Bytef*>(text_.data());
        stream_.avail_out = kBlockSize;
        const int status = inflate(&stream_, Z_SYNC_FLUSH);
        text_.resize(kBlockSize - stream_.avail_out);
        compressed_.erase(0, compressed_.size() - stream_.avail_in);
        if (status == Z_OK || status == Z_STREAM_END) {
            is_inside_member_ = status == Z_OK;
            if (!is_inside_member_) inflateReset(&stream_);
        } else if (status != Z_BUF_ERROR || !read_more(compressed_)) {
            if (status == Z_BUF_ERROR && !is_inside_member_) return false;
            throw UsageError("'" + path_ + "' is damaged or cut short in line " + std::to_string(line_count_));
        }
    }
    return true;
}

}  // namespace fathom
