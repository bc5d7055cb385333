#include "runtime/collector/marker.h"

#include <algorithm>
#include <utility>

#include "base/sanitizers.h"
#include "runtime/code/code.h"
#include "runtime/collector/references.h"
#include "runtime/internals.h"

namespace fathom {

void Tracer::visit(Value value) { marker_ != nullptr ? marker_->mark(value) : listener_->mark(value); }

void Tracer::visit_all(const Value* values, size_t count) {
    marker_ != nullptr ? marker_->mark_all(values, count) : listener_->mark_all(values, count);
}

FATHOM_UNSANITIZED inline void Marker::trace(Object& object) { read_references(vm, object, *this); }

FATHOM_UNSANITIZED void Listener::read(Vm& vm, Object& object) { read_references(vm, object, *this); }

void prepare_mark_stack(Vm& vm) {
    Region& region = vm.internals().mark_stack;
    // An object takes 16 bytes or more, so a worklist of this size overflows at most eight times.
    if (region.size() == 0 && !region.reserve(vm.limits().memory / 16, 2 * Region::kGranule))
        vm.stop_for_refused_memory();
    if (vm.internals().mark_stack_size == 0) {
        if (!region.commit(region.begin(), 2 * Region::kGranule)) vm.stop_for_refused_memory();
        vm.internals().mark_stack_size = 2 * Region::kGranule;
    }
}

Marker::Marker(Vm& owner) : vm(owner) {
    prepare_mark_stack(vm);
    const Region& region = vm.internals().mark_stack;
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

FATHOM_UNSANITIZED void for_each_changed_object(Vm& vm, FunctionRef<void(Object*)> visit_whole,
                                                FunctionRef<void(uintptr_t)> visit_word) {
    const Object* last_visited = nullptr;
    vm.heap.for_each_changed_cell([&](void* cell, std::span<const uintptr_t> part) FATHOM_UNSANITIZED {
        auto& object = *static_cast<Object*>(cell);
        const Kind kind = object.kind();
        const bool is_array =
            kind == Kind::SlotArray || kind == Kind::Tuple || kind == Kind::DictTable || kind == Kind::SetTable;
        if (part.empty() || !is_array) {
            if (std::exchange(last_visited, &object) != &object) visit_whole(&object);
            return;
        }
        // One store to a long array must not cost its length. Not every word of it is a Value, nor in use.
        if (kind == Kind::Tuple) visit_word(reinterpret_cast<uintptr_t>(object.shape()));
        for (const uintptr_t *word = part.data(), *end = word + part.size(); word != end; ++word) {
            if (vm.heap.may_be_unmarked_cell(*word)) visit_word(*word);
        }
    });
}

FATHOM_UNSANITIZED void Marker::trace_changed_objects() {
    for_each_changed_object(
        vm, [&](Object* object) { trace(*object); }, [&](uintptr_t word) { mark_conservatively(&word, &word + 1); });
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
