// What passes between the supervisor and a CPython's trial. lib/internal/_fathom_cpython/channel.py is the other end.
//
// A message is a list of texts. Each of the child's begins with a random token, so that a program which writes to all
// its descriptors forges nothing. One that digs the token out can say what it likes, so all is bounded.
#pragma once

#include "workers/child/protocol.h"

namespace fathom {

using ChildMessage = std::vector<std::string>;

// About the memory that it takes.
size_t weight_of(const ChildMessage& message);
// Zero if it is none.
uint64_t number_in(const std::string& digits);

class ChildMessages {
public:
    explicit ChildMessages(size_t longest);

    // All that the child must know: see `Order` in channel.py.
    std::string describe(const Request& request, bool is_single) const;
    void add(std::string_view bytes) { unread_ += bytes; }
    // The next whole message, whose first text is its kind. What is no message is passed over.
    std::optional<ChildMessage> take();
    bool is_overlong() const { return unread_.size() > longest_; }

private:
    const size_t longest_;
    std::string token_;
    std::string unread_;
};

// For the import of a single run, whose own folder is not in the jail: the source of a .py file there, or an empty
// text for a folder. The list is empty if it is neither.
std::vector<std::string> look_for_module(const std::vector<Grant>& grants, const std::string& path);

}  // namespace fathom
