// Lengths of time, as arguments.
#pragma once

#include <cmath>
#include <cstdint>

#include "runtime/numbers/numbers.h"
#include "runtime/vm.h"

namespace fathom {

// From any real number of seconds, rounded away from zero, so that no wait is too short.
inline Result<int64_t> to_duration(Vm& vm, Value seconds) {
    const double number =
        has_index(vm, seconds) ? static_cast<double>(TRY(to_clamped_int64(vm, seconds))) : TRY(to_double(vm, seconds));
    if (std::isnan(number)) return vm.raise(ValueError, "Invalid value NaN (not a number)");
    const double nanoseconds = std::ceil(std::fabs(number) * 1e9);
    if (nanoseconds >= 0x1p63) return vm.raise(OverflowError, "timestamp out of range for C PyTime_t");
    return static_cast<int64_t>(std::copysign(nanoseconds, number));
}

}  // namespace fathom
