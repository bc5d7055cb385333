// Turning a slice into the positions that it selects.

#include "runtime/containers/slice.h"

#include <algorithm>

#include "runtime/numbers/numbers.h"

namespace fathom {
namespace {

Result<int64_t> unusual_slice_number(Vm& vm, Value value) {
    if (!has_index(vm, value)) {
        return vm.raise(TypeError, "slice indices must be integers or have an __index__ method");
    }
    return to_clamped_int64(vm, value);
}

[[gnu::always_inline]] inline Result<int64_t> slice_number(Vm& vm, Value value, int64_t if_none) {
    if (value.is_small_int()) return value.as_small_int();
    return value.is_absent_or_none() ? if_none : unusual_slice_number(vm, value);
}

}  // namespace

Slice* Slice::create(Vm& vm, Value start, Value stop, Value step) {
    auto* slice = vm.make<Slice>();
    slice->start = start.or_none();
    slice->stop = stop.or_none();
    slice->step = step.or_none();
    return slice;
}

Result<SliceBounds> Slice::unpack(Vm& vm) const {
    // The step must be safe to negate.
    const int64_t stride = std::max(TRY(slice_number(vm, step, 1)), -INT64_MAX);
    if (stride == 0) return vm.raise(ValueError, "slice step cannot be zero");
    const int64_t first = TRY(slice_number(vm, start, stride < 0 ? INT64_MAX : 0));
    const int64_t end = TRY(slice_number(vm, stop, stride < 0 ? INT64_MIN : INT64_MAX));
    return SliceBounds{first, end, stride};
}

Selection SliceBounds::select(size_t length) const {
    const auto size = static_cast<int64_t>(length);
    const int64_t lowest = step < 0 ? -1 : 0;
    const auto place = [&](int64_t bound) {
        return std::clamp(bound < 0 ? bound + size : bound, lowest, size + lowest);
    };
    const int64_t first = place(start);
    const int64_t distance = step < 0 ? first - place(stop) : place(stop) - first;
    if (distance <= 0) return {first, step, 0};
    // The compiler would see that the division gives the same for a stride of 1, and always divide.
    if (step != 1 && step != -1)
        return {first, step, static_cast<size_t>((distance - 1) / (step < 0 ? -step : step) + 1)};
    return {first, step, static_cast<size_t>(distance)};
}

}  // namespace fathom
