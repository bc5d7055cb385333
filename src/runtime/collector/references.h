// What an object refers to. The marker and the searches of interpreter/lifetimes all read objects through this.
#pragma once

#include <cstddef>
#include <span>

#include "base/function_ref.h"
#include "runtime/collector/marker.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/text/str.h"
#include "runtime/types/attribute_storage.h"
#include "runtime/types/type.h"

namespace fathom {

// A reader has mark(Value) and mark_all(), and a Tracer can be made from it.
template <class Reader>
[[gnu::always_inline]] FATHOM_UNSANITIZED inline void read_references(Vm& vm, Object& object, Reader& reader) {
    switch (object.kind()) {
        case Kind::Unfinished:
        case Kind::ByteBuffer: return;
        case Kind::SlotArray: {
            const auto& array = static_cast<SlotArray&>(object);
            return reader.mark_all(array.slots(), array.size);
        }
        case Kind::DictTable: {
            auto& table = static_cast<DictTable&>(object);
            for (const DictEntry& entry : std::span(table.entries(), table.used)) {
                reader.mark(entry.key);
                reader.mark(entry.value);
            }
            return;
        }
        case Kind::SetTable: {
            auto& table = static_cast<SetTable&>(object);
            for (const SetEntry& entry : std::span(table.data<SetEntry>(), table.size / sizeof(SetEntry))) {
                reader.mark(entry.key);
            }
            return;
        }
        case Kind::Shape: {
            const auto& shape = static_cast<Shape&>(object);
            Tracer tracer(reader);
            return tracer(shape.type, shape.parent, shape.name, shape.transitions, shape.next_stamped);
        }
        default: break;
    }
    // The classes of these are roots, and keep their shapes alive.
    if (Value(&object).is_exactly<Tuple>()) {
        return reader.mark_all(static_cast<Tuple&>(object).begin(), static_cast<Tuple&>(object).size());
    }
    if (Value(&object).is_exactly<List>()) return reader.mark(static_cast<List&>(object).storage.get());
    if (Value(&object).is_exactly<Str>() && !static_cast<Str&>(object).is_view) return;
    const Shape& shape = *object.shape();
    reader.mark(&shape);
    if (shape.trace_native != nullptr) {
        Tracer tracer(reader);
        shape.trace_native(object, tracer);
    }
    const auto* words = reinterpret_cast<const Value*>(&object);
    for (size_t index = shape.slots_offset / sizeof(Value); index < shape.size / sizeof(Value); ++index) {
        reader.mark(words[index]);
    }
    if (!object.is_derived()) return;
    if (const size_t count = tail_word_count(*shape.type)) {
        reader.mark_all(words + vm.heap.cell_size(&object) / sizeof(Value) - count, count);
    }
}

// A reader that marks nothing, and passes each object on.
struct Listener {
    FunctionRef<void(Object&)> hear;
    size_t word_count = 0;  // of those that it has read

    FATHOM_UNSANITIZED void mark(Value value) {
        ++word_count;
        if (value && value.is_object()) hear(*value.as_object());
    }
    FATHOM_UNSANITIZED void mark_all(const Value* values, size_t count) {
        for (const Value value : Values(values, count)) mark(value);
    }
    void read(Vm& vm, Object& object);
};

// Whether the object is of a kind that holds only text or numbers.
inline bool is_leaf(const Object& object) {
    const Kind kind = object.kind();
    return kind == Kind::Unfinished || kind == Kind::ByteBuffer ||
           (!object.is_derived() &&
            (kind == Kind::Str || kind == Kind::Bytes || kind == Kind::BigInt || kind == Kind::Float));
}

}  // namespace fathom
