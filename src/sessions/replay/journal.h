// All that a session has learnt from outside, in order of its progress. A dump is a journal: docs/dumps.md has the
// format.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace fathom {

// The first byte of an entry's key.
enum class Subject : char {
    Message = 'm',  // from the caller
    Check = 'c',    // a checksum of what the session sent
    Event = 'e',    // chores, or a stop
    Clock = 't',
    Entropy = 'r',
    Folder = 'f',  // what a granted folder answered
    End = 'z',
};

// Seven bits to a byte, the low ones first.
void put_number(std::string& bytes, uint64_t number);
// Nothing, if the bytes end too soon.
std::optional<uint64_t> take_number(std::string_view& bytes);

class Journal {
public:
    struct Entry {
        uint64_t progress = 0;
        std::string_view key;
        std::string_view body;

        bool is(Subject subject) const { return key[0] == static_cast<char>(subject); }
    };

    // Walks the entries of a journal that is being replayed.
    class Cursor {
    public:
        explicit Cursor(std::string_view bytes = {}) : rest_(bytes) { advance(); }

        const std::optional<Entry>& entry() const { return entry_; }
        void advance();

    private:
        std::string_view rest_;
        std::optional<Entry> entry_;
    };

    explicit Journal(size_t limit) : limit_(limit) {}

    // Once it has passed its limit, it keeps nothing.
    void add(uint64_t progress, std::string_view key, std::string_view body);
    bool is_full() const { return is_full_; }
    size_t limit() const { return limit_; }
    // With a last entry, which the journal does not keep.
    std::string dump(uint64_t progress, std::string_view ending) const;

    // Replaces what it holds. Returns why it cannot, or else nothing.
    std::string open(std::string_view dump);
    Cursor entries() const { return Cursor(bytes_); }
    uint64_t last_progress() const { return progress_; }
    // The first unused entry that has this key and this progress. Another build may ask in another order, or less
    // often.
    std::optional<std::string_view> take(uint64_t progress, std::string_view key);
    // The same, or else the latest before it.
    std::optional<std::string_view> recall(uint64_t progress, std::string_view key);
    // Whether the replay has gone past a message or a check without taking it.
    bool has_missed() const { return has_missed_; }
    // Ends the replay, and makes it ready for more.
    void close();

private:
    void retire(const Entry& entry, bool is_used);

    std::string bytes_;
    uint64_t progress_ = 0;  // of the last entry
    size_t limit_;
    bool is_full_ = false;

    Cursor cursor_;
    size_t size_before_end_ = 0;
    std::deque<Entry> passed_;  // at the present progress, and not yet used
    std::map<std::string_view, std::string_view> latest_;
    bool has_missed_ = false;
};

}  // namespace fathom
