// A copy of a file of results in which some lines are replaced. It takes the file's place in one step, or not at all.
#pragma once

#include <string>
#include <string_view>

#include "machine/descriptor.h"

namespace fathom {

// Where the draft of this file lies: beside it, and hidden. Only the holder of the file's lock may use the name.
std::string draft_path_of(const std::string& real_path);

// All of it throws OutputError.
class ResultsDraft {
public:
    // `original` is open for reading, and must stay so.
    ResultsDraft(std::string real_path, int original);
    ResultsDraft(const ResultsDraft&) = delete;
    ResultsDraft& operator=(const ResultsDraft&) = delete;
    ~ResultsDraft();

    // The offsets are the original's, and rise from call to call.
    void replace(size_t begin, size_t end, std::string_view line);
    // Returns the new file, which is locked, and open at its end.
    Descriptor commit();

private:
    void copy_up_to(size_t end);
    void require(bool has_succeeded) const;

    const std::string real_path_;
    const std::string path_;
    const int original_;
    Descriptor file_;
    size_t offset_ = 0;  // in the original
};

}  // namespace fathom
