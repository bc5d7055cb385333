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

[[gnu::always_inline]] FATHOM_UNSANITIZED inline void Marker::trace(Object& object) {
    read_references(vm, object, *this);
}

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

void Marker::begin(Collection collection) {
    vm.heap.begin_collection(collection);
    marks = vm.heap.marks();
    if (collection == Collection::Young) trace_changed_objects();
}

// Most long arrays hold only ints, and those are passed several at a time.
FATHOM_UNSANITIZED void Marker::mark_long_array(const Value* values, size_t count) {
    constexpr size_t kGroup = 4;
    const Value* const end = values + count;
    const auto starts_with_ints = [&] {
        return end - values >= ptrdiff_t{kGroup} &&
               Value::from_word(values[0].word() & values[1].word() & values[2].word() & values[3].word())
                   .is_small_int();
    };
    while (values != end && starts_with_ints()) values += kGroup;
    const Value* last = end;
    if (end - values > ptrdiff_t{kPiece} && arrays != arrays_begin) *--arrays = Values(last = values + kPiece, end);
    for (; values != last; ++values) mark(*values);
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
    constexpr size_t kQueueSize = 32;
    constexpr size_t kObjectsPerClockCheck = size_t{1} << 16;
    Object* queue[kQueueSize];
    size_t head = 0;
    size_t tail = 0;
    for (;;) {
        while (objects != objects_begin && tail - head < kQueueSize) {
            // Half of all small objects reach into a second line.
            __builtin_prefetch(*--objects);
            __builtin_prefetch(reinterpret_cast<char*>(*objects) + 5 * sizeof(Value));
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

namespace {

// One store to a long array must not cost its length. `visit_part` gets words of one that may be anything.
template <class VisitWhole, class VisitPart>
FATHOM_UNSANITIZED void visit_changes(Vm& vm, const VisitWhole& visit_whole, const VisitPart& visit_part) {
    const Object* last_visited = nullptr;
    vm.heap.for_each_changed_cell([&](void* cell, std::span<const uintptr_t> part) FATHOM_UNSANITIZED {
        auto& object = *static_cast<Object*>(cell);
        if (part.empty()) return visit_whole(&object);
        const Kind kind = object.kind();
        if (kind == Kind::SlotArray || kind == Kind::Tuple || kind == Kind::DictTable || kind == Kind::SetTable) {
            visit_part(object, part);
        } else if (std::exchange(last_visited, &object) != &object) {
            visit_whole(&object);
        }
    });
}

template <class VisitWord>
FATHOM_UNSANITIZED void visit_words(Vm& vm, const Object& array, std::span<const uintptr_t> part,
                                    const VisitWord& visit_word) {
    if (array.kind() == Kind::Tuple) visit_word(reinterpret_cast<uintptr_t>(array.shape()));
    for (const uintptr_t *word = part.data(), *end = word + part.size(); word != end; ++word) {
        if (vm.heap.may_be_unmarked_cell(*word)) visit_word(*word);
    }
}

}  // namespace

FATHOM_UNSANITIZED void for_each_changed_object(Vm& vm, FunctionRef<void(Object*)> visit_whole,
                                                FunctionRef<void(uintptr_t)> visit_word) {
    visit_changes(vm, visit_whole,
                  [&](Object& array, std::span<const uintptr_t> part) { visit_words(vm, array, part, visit_word); });
}

// Small objects wait in the worklist. Traced at once, they would mark young ones, which would then be taken for old.
FATHOM_UNSANITIZED void Marker::trace_changed_objects() {
    const auto mark_part = [&](Object& array, std::span<const uintptr_t> part) FATHOM_UNSANITIZED {
        if (array.kind() != Kind::SlotArray)
            return visit_words(vm, array, part, [&](uintptr_t word) { mark_conservatively(&word, &word + 1); });
        const auto& whole = static_cast<SlotArray&>(array);
        const auto* const first = reinterpret_cast<const Value*>(part.data());
        const Value* const begin = std::max<const Value*>(first, whole.slots());
        const Value* const end = std::min<const Value*>(first + part.size(), whole.slots() + whole.size);
        if (begin < end) mark_all(begin, static_cast<size_t>(end - begin));
    };
    visit_changes(
        vm, [&](Object* object) { push(object); }, mark_part);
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
