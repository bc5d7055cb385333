#include "runtime/execution/interruption.h"

#include "runtime/hooks.h"
#include "runtime/internals.h"

namespace fathom {

bool Interruption::should_stop() {
    if (!has_raised_ && vm_.internals().signals.needs_attention()) has_raised_ = interrupt_native_work(vm_).raised();
    return has_raised_;
}

}  // namespace fathom
