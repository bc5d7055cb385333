// What keeps an object from being resized while its bytes are viewed. Memory safety never depends on it.
//
// A ByteArray checks its own when its size changes. So an exporter that keeps its bytes in one need only point
// Buffer::exports there, and call `TRY(bytes.exports.check(vm))` where it moves bytes before it resizes.
#pragma once

#include <cstddef>

#include "base/budget.h"
#include "runtime/collector/weak.h"
#include "runtime/object.h"

namespace fathom {

// Each view holds one until it is released. So a loan that has died shows that all of its views have.
struct Loan : Object {
    static const ClassSpec kClass;

    size_t view_count;  // of those not released, dead ones included
};

// Counts one more user, until the scope ends or a stop drops the stack.
class Hold {
public:
    Hold(Budget& budget, size_t& count) : let_go_{count}, repair_(budget, let_go_) { ++count; }
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold() { let_go_(); }

private:
    struct LetGo {
        size_t& count;

        void operator()() const { --count; }
    };

    LetGo let_go_;
    Budget::Repair repair_;
};

struct Exports {
    Field<WeakReference> loan;
    size_t hold_count;  // of native calls that are under way: see Hold

    // Raises BufferError if a view is alive. It may collect, but runs no Python code.
    Status check(Vm& vm, const char* complaint = "Existing exports of data: object cannot be re-sized") {
        return loan == nullptr && hold_count == 0 ? Status() : check_slowly(vm, complaint);
    }
    // The loan for a new view to join.
    Loan& lend(Vm& vm);

private:
    [[gnu::cold]] Status check_slowly(Vm& vm, const char* complaint);
};

}  // namespace fathom
