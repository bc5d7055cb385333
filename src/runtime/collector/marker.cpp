#include "runtime/collector/marker.h"

#include <algorithm>
#include <utility>

#include "base/sanitizers.h"
#include "runtime/code/code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/internals.h"
#include "runtime/text/str.h"
#include "runtime/types/attribute_storage.h"
#include "runtime/types/type.h"

namespace fathom {

void Tracer::visit(Value value) { marker_.mark(value); }

void Tracer::visit_all(const Value* values, size_t count) { marker_.mark_all(values, count); }

FATHOM_UNSANITIZED inline void Marker::trace(Object& object) {
    switch (object.kind()) {
        case Kind::Unfinished:
        case Kind::ByteBuffer: return;
        case Kind::SlotArray: {
            const auto& array = static_cast<SlotArray&>(object);
            return mark_all(array.slots(), array.size);
        }
        case Kind::DictTable: {
            auto& table = static_cast<DictTable&>(object);
            for (const DictEntry& entry : std::span(table.entries(), table.used)) {
                mark(entry.key);
                mark(entry.value);
            }
            return;
        }
        case Kind::SetTable: {
            auto& table = static_cast<SetTable&>(object);
            for (const SetEntry& entry : std::span(table.data<SetEntry>(), table.size / sizeof(SetEntry))) {
                mark(entry.key);
            }
            return;
        }
        case Kind::Shape: {
            const auto& shape = static_cast<Shape&>(object);
            Tracer tracer(*this);
            return tracer(shape.type, shape.parent, shape.name, shape.transitions, shape.next_stamped);
        }
        default: break;
    }
    // The classes of these are roots, and keep their shapes alive.
    if (Value(&object).is_exactly<Tuple>()) {
        return mark_all(static_cast<Tuple&>(object).begin(), static_cast<Tuple&>(object).size());
    }
    if (Value(&object).is_exactly<List>()) return mark(static_cast<List&>(object).storage.get());
    if (Value(&object).is_exactly<Str>() && !static_cast<Str&>(object).is_view) return;
    const Shape& shape = *object.shape();
    mark(&shape);
    if (shape.trace_native != nullptr) {
        Tracer tracer(*this);
        shape.trace_native(object, tracer);
    }
    const auto* words = reinterpret_cast<const Value*>(&object);
    for (size_t index = shape.slots_offset / sizeof(Value); index < shape.size / sizeof(Value); ++index) {
        mark(words[index]);
    }
    if (!object.is_derived()) return;
    if (const size_t count = tail_word_count(*shape.type)) {
        mark_all(words + vm.heap.cell_size(&object) / sizeof(Value) - count, count);
    }
}

Marker::Marker(Vm& owner) : vm(owner) {
    Region& region = vm.internals().mark_stack;
    // An object takes 16 bytes or more, so a worklist of this size overflows at most eight times.
    if (region.size() == 0 && !region.reserve(vm.limits().memory / 16, 2 * Region::kGranule))
        vm.stop_for_refused_memory();
    if (vm.internals().mark_stack_size == 0) {
        if (!region.commit(region.begin(), 2 * Region::kGranule)) vm.stop_for_refused_memory();
        vm.internals().mark_stack_size = 2 * Region::kGranule;
    }
    // Side by side, so that a small collection touches one page.
    arrays_begin = reinterpret_cast<Values*>(region.begin());
    arrays = arrays_end = reinterpret_cast<Values*>(region.begin() + Region::kGranule - Region::kSmallestPage / 4);
    objects = objects_begin = reinterpret_cast<Object**>(arrays_end);
    objects_end = reinterpret_cast<Object**>(region.begin() + vm.internals().mark_stack_size);
}

Marker::~Marker() {
    constexpr size_t kKept = size_t{1} << 20;
    const size_t size = vm.internals().mark_stack_size;
    if (size > kKept && traced_count * sizeof(Value) > kKept)
        Region::discard(vm.internals().mark_stack.begin() + kKept, size - kKept);
}

void Marker::push_past_end(const Object* object) {
    Region& region = vm.internals().mark_stack;
    size_t& size = vm.internals().mark_stack_size;
    const size_t growth = std::min(size, region.size() - size);
    has_overflowed = has_overflowed || growth == 0 || !region.commit(region.begin() + size, growth);
    if (has_overflowed) return;
    size += growth;
    objects_end = reinterpret_cast<Object**>(region.begin() + size);
    *objects++ = const_cast<Object*>(object);
}

// What did not fit in the worklist is marked, so tracing all that is marked reaches it.
void Marker::finish() {
    drain();
    while (std::exchange(has_overflowed, false)) {
        vm.heap.for_each_marked_cell([&](void* cell) {
            *objects++ = static_cast<Object*>(cell);
            drain();
        });
    }
}

FATHOM_UNSANITIZED void Marker::drain() {
    // Objects wait in a short queue while the processor fetches them.
    constexpr size_t kQueueSize = 8;
    constexpr size_t kObjectsPerClockCheck = size_t{1} << 16;
    Object* queue[kQueueSize];
    size_t head = 0;
    size_t tail = 0;
    for (;;) {
        while (objects != objects_begin && tail - head < kQueueSize) {
            __builtin_prefetch(*--objects);
            queue[tail++ % kQueueSize] = *objects;
        }
        if (head != tail) {
            trace(*queue[head++ % kQueueSize]);
        } else if (arrays != arrays_end) {
            const Values rest = *arrays++;
            mark_all(rest.data(), rest.size());
        } else {
            return;
        }
        if (++traced_count % kObjectsPerClockCheck == 0 && vm.internals().is_marking) vm.check_time();
    }
}

// Where a young collection finds the young objects that only old ones refer to.
FATHOM_UNSANITIZED void Marker::trace_changed_objects() {
    const Object* last_traced = nullptr;
    vm.heap.for_each_changed_cell([&](void* cell, std::span<const uintptr_t> part) FATHOM_UNSANITIZED {
        auto& object = *static_cast<Object*>(cell);
        const Kind kind = object.kind();
        const bool is_array =
            kind == Kind::SlotArray || kind == Kind::Tuple || kind == Kind::DictTable || kind == Kind::SetTable;
        if (part.empty() || !is_array) {
            if (std::exchange(last_traced, &object) != &object) trace(object);
            return;
        }
        // One store to a long array must not cost its length. Not every word of it is a Value, nor in use.
        if (kind == Kind::Tuple) mark(object.shape());
        for (const uintptr_t *word = part.data(), *end = word + part.size(); word != end; ++word) {
            if (vm.heap.may_be_unmarked_cell(*word)) mark_conservatively(word, word + 1);
        }
    });
    finish();
#ifdef FATHOM_ASAN
    vm.heap.for_each_marked_cell([&](void* cell) {
        trace(*static_cast<Object*>(cell));
        for (; arrays != arrays_end; ++arrays) std::ranges::for_each(*arrays, [&](Value value) { mark(value); });
        if (objects != objects_begin) vm.internal_error("a reference was stored without the write barrier");
    });
#endif
}

void Marker::mark_frames(const Execution& execution) {
    mark(execution.handled);
    for (const Frame* frame = execution.frame; frame != execution.sentinel; --frame) {
        const Code& code = *frame->code;
        mark(&code);
        mark(frame->closure);
        mark(frame->continuation);
        mark_all(frame->registers, code.local_count);
        // A call destroys its arguments, so the last temporaries may no longer be what the compiler thinks.
        const Value* temporaries = frame->registers + code.local_count;
        mark_conservatively(temporaries, temporaries + frame->instruction->live);
        if (objects - objects_begin > static_cast<ptrdiff_t>(kPiece)) drain();
    }
}

}  // namespace fathom
