// The process's standard streams, and /dev/null.
#pragma once

#include <optional>

#include "sandbox/files/file_tree.h"

namespace fathom {

// What the program has printed and the process has not yet written. Standard output and standard error share it, so
// they keep their order. It lies outside the heap, and so outlasts whatever ends the run.
class OutputQueue {
public:
    // The buffer stays untouched, so that only the pages in use cost anything.
    OutputQueue(Budget& budget, bool is_unbuffered) : budget_(budget), is_unbuffered_(is_unbuffered) {}

    // Counts the bytes against the output limit.
    int write(int descriptor, std::string_view bytes);
    // Keeps any error for the next write() or flush() of the descriptor.
    void deliver();
    int flush(int descriptor);
    // Delivers the rest, after the run.
    int finish();
    bool is_terminal(int descriptor);
    // Whether anything has been written to the process's streams, or taken from its input.
    bool has_touched_streams() const { return has_touched_streams_; }
    void note_input() { has_touched_streams_ = true; }
    // Forgets what has not been written.
    void discard() { begin_ = end_ = 0; }

private:
    static constexpr size_t kCapacity = size_t{64} << 10;

    Budget& budget_;
    bool is_unbuffered_;
    size_t begin_ = 0;
    size_t end_ = 0;
    int descriptor_ = kStandardOutput;
    int errors_[3] = {};
    std::optional<bool> terminals_[3];
    bool is_running_ = true;
    bool has_touched_streams_ = false;
    bool is_blocked_ = false;  // still set if the run was interrupted while nobody read its output
    char bytes_[kCapacity];
};

std::shared_ptr<OpenFile> make_standard_input(Budget& budget, OutputQueue& output);
std::shared_ptr<OpenFile> make_standard_output(OutputQueue& output, int descriptor);
std::shared_ptr<OpenFile> make_null_file();

}  // namespace fathom
