#include "runtime/text/exports.h"

#include "runtime/binding/binding.h"

namespace fathom {

constinit const ClassSpec Loan::kClass = describe_class<Loan>("managedbuffer");

bool Exports::are_alive(Vm& vm) {
    if (is_held) return true;
    if (loan == nullptr) return false;
    const auto* lent = static_cast<const Loan*>(loan->referent);
    if (lent != nullptr && lent->view_count != 0 && is_surely_reachable(vm, *loan)) return true;
    loan = nullptr;
    return false;
}

Status Exports::check_slowly(Vm& vm, std::string_view complaint) {
    return are_alive(vm) ? vm.raise(BufferError, "{}", complaint) : Status();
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
