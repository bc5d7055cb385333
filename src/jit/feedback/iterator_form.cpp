#include "jit/feedback/iterator_form.h"

#include <algorithm>

#include "builtins/iterators/iterators.h"
#include "runtime/containers/iterators.h"

namespace fathom::jit {
namespace {

constexpr const ClassSpec* kClasses[] = {&kListIteratorClass,
                                         &kTupleIteratorClass,
                                         &kAsciiIteratorClass,
                                         &kByteArrayIteratorClass,
                                         &kRangeIteratorClass,
                                         &kReverseListIteratorClass,
                                         &kDictIteratorClasses[0],
                                         &kDictIteratorClasses[1],
                                         &kDictIteratorClasses[2],
                                         &kEnumerateClass,
                                         &kZipClass,
                                         &kZipClass,
                                         &kZipClass};

}  // namespace

const ClassSpec& class_of(IteratorKind kind) { return *kClasses[static_cast<size_t>(kind) - 1]; }

bool is_known_iterator(const Shape& shape) {
    return shape.type->is_native && std::ranges::count(kClasses, shape.native) != 0;
}

Value IteratorForm::describe(const Object& iterator) {
    constexpr size_t kMostZipped = 4;
    Value pending[kMostIterators * kMostZipped] = {&iterator};
    size_t pending_count = 1;
    int64_t digits = 0;
    for (int count = 0; pending_count != 0; ++count) {
        const Value each = pending[--pending_count];
        if (count == kMostIterators || !each || !each.is_object() || !is_known_iterator(*each.as_object()->shape()))
            return {};
        const ClassSpec* const native = each.as_object()->shape()->native;
        int64_t digit = std::ranges::find(kClasses, native) - kClasses + 1;
        if (native == &kEnumerateClass) pending[pending_count++] = each.as<Enumerate>().iterator;
        if (native == &kZipClass) {
            const Tuple& inner = *each.as<Zip>().iterators;
            if (inner.size() < 2 || inner.size() > kMostZipped || each.as<Zip>().is_strict) return {};
            digit += std::ssize(inner) - 2;
            for (size_t index = inner.size(); index-- > 0;) pending[pending_count++] = inner[index];
        }
        digits |= digit << count * kBits;
    }
    return Value::small_int(digits);
}

}  // namespace fathom::jit
