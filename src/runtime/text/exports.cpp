#include "runtime/text/exports.h"

#include "runtime/binding/binding.h"

namespace fathom {

constinit const ClassSpec Loan::kClass = describe_class<Loan>("managedbuffer");

Status Exports::check_slowly(Vm& vm, const char* complaint) {
    const auto* lent = loan != nullptr ? static_cast<const Loan*>(loan->referent) : nullptr;
    if (hold_count != 0 || (lent != nullptr && lent->view_count != 0 && is_surely_reachable(vm, *lent))) {
        return vm.raise(BufferError, complaint);
    }
    loan = nullptr;
    return {};
}

Loan& Exports::lend(Vm& vm) {
    auto* lent = loan != nullptr ? static_cast<Loan*>(loan->referent) : nullptr;
    if (lent != nullptr) return *lent;
    lent = vm.make<Loan>();
    const Vm::Uncounted not_the_programs(vm);  // a weak reference that the program makes brings early collections
    loan = &shared_weak_reference(vm, *lent);
    return *lent;
}

}  // namespace fathom
