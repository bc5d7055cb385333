// What a session's run prints: kept for its result, cut to the limit, and passed on as it comes if the caller asks.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sandbox/files/file_tree.h"
#include "sessions/wire_format.h"

namespace fathom {

// The start and the end of a text of any length.
class Clipping {
public:
    void clear(size_t capacity);
    void append(std::string_view bytes);
    size_t size() const { return size_; }
    // At most `room` bytes, which is at most the capacity. What is left out is said in its place.
    std::string take(size_t room);

private:
    std::string start_;
    std::string rest_;  // its latest part
    size_t capacity_ = 0;
    size_t size_ = 0;
};

class SessionOutput {
public:
    enum class Use : uint8_t { Keep, Stream, Drop };

    explicit SessionOutput(Budget& budget) : budget_(budget) {}

    std::shared_ptr<OpenFile> open(int stream);
    void begin_run(uint64_t limit, bool cuts, Use use);
    void change_use(Use use, uint64_t limit);
    // What goes to standard error from now on is the report of an uncaught exception, and has room of its own.
    void begin_report();
    // Of all the run's standard output.
    uint32_t checksum() const { return checksum_; }

    bool has_news() const { return !news_.empty(); }
    bool has_due_news(uint64_t now) const;
    // Null, or a list of streams and texts in turn.
    void write_news(WireWriter& writer, bool is_last = false);
    // Both streams, and whether anything was cut. Then it starts afresh.
    void write_kept(WireWriter& writer);

private:
    class File;

    void write(int stream, std::string_view bytes);
    void add_news(int stream, std::string_view bytes);
    void clear_kept();

    Budget& budget_;
    uint64_t limit_ = 0;
    uint64_t written_ = 0;
    uint32_t checksum_ = 0;
    Use use_ = Use::Drop;
    bool cuts_ = false;
    std::optional<size_t> room_for_report_;
    Clipping output_;
    Clipping error_;
    Clipping report_;
    std::vector<std::pair<int, std::string>> news_;
    size_t news_size_ = 0;
    uint64_t next_news_ = 0;  // on the monotonic clock
};

}  // namespace fathom
