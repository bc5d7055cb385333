// What keeps an object from being resized while its bytes are viewed. Memory safety never depends on it.
//
// A resizable exporter has a member `Exports exports`, traces `exports.loan`, points Buffer::exports at it, and calls
//   TRY(self.exports.check(vm));
// before its size changes.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/collector/weak.h"
#include "runtime/object.h"

namespace fathom {

// Each view holds one until it is released. So a loan that has died shows that all of its views have.
struct Loan : Object {
    static const ClassSpec kClass;

    size_t view_count;  // of those not released, dead ones included
};

struct Exports {
    static constexpr std::string_view kComplaint = "Existing exports of data: object cannot be re-sized";

    Field<WeakReference> loan;
    bool is_held;  // by a native call that is under way: set it with a TemporaryValue

    // Raises BufferError if a view is alive. It may collect, but runs no Python code.
    Status check(Vm& vm, std::string_view complaint = kComplaint) {
        if (loan == nullptr && !is_held) [[likely]] {
            return {};
        }
        return check_slowly(vm, complaint);
    }
    // Whether check() would raise.
    bool are_alive(Vm& vm);
    // The loan for a new view to join.
    Loan& lend(Vm& vm);

private:
    [[gnu::cold]] Status check_slowly(Vm& vm, std::string_view complaint);
};

}  // namespace fathom
