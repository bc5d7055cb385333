#include "interpreter/lifetimes/search.h"

#include <algorithm>
#include <bit>

#include "base/fiber.h"
#include "runtime/binding/module.h"
#include "runtime/code/code.h"
#include "runtime/code/function.h"
#include "runtime/collector/references.h"
#include "runtime/internals.h"

namespace fathom {
namespace {

const ObjectNote& origin_of(const ObjectNote& entry) { return *std::bit_cast<const ObjectNote*>(entry.note); }

FATHOM_UNSANITIZED const uintptr_t* find_word(std::span<const uintptr_t> words, const Object& object) {
    for (const uintptr_t& word : words) {
        if (word == reinterpret_cast<uintptr_t>(&object)) return &word;
    }
    return nullptr;
}

}  // namespace

Search::Search(Vm& vm, Reach reach, std::span<ObjectNote> sought, std::span<ObjectNote> room)
    : vm_(vm), reach_(reach), sought_(sought), queue_(room), missing_count_(sought.size()) {
    vm.heap.prepare_visits();
    for (ObjectNote& each : sought) each.note = 0;
}

Search::~Search() {
    for (const ObjectNote& entry : queue_.first(count_)) {
        if (entry.object != nullptr) vm_.heap.forget_visit(entry.object);
    }
}

void Search::start_root(const void* address, RootKind kind) {
    has_overflowed_ = has_overflowed_ || count_ == queue_.size();
    if (has_overflowed_) return;
    origin_ = &(queue_[count_++] = {nullptr, reinterpret_cast<uintptr_t>(address) | kind});
}

FATHOM_UNSANITIZED bool Search::is_within_reach(const Object& object) const {
    if (reach_ != Reach::Near) return reach_ == Reach::All || !vm_.heap.is_marked(&object);
    switch (object.kind()) {
        case Kind::Shape:
        case Kind::Module:
        case Kind::NativeFunction: return false;
        case Kind::Type: return !static_cast<const Type&>(object).is_native;
        case Kind::Function: return !is_library_function(&object);
        case Kind::Code: return origin_->object == nullptr && !static_cast<const Code&>(object).source->is_embedded;
        default: return &object != vm_.builtins;
    }
}

FATHOM_UNSANITIZED void Search::add(Object& object) {
    if (is_leaf(object) || !is_within_reach(object)) return;
    has_overflowed_ = has_overflowed_ || count_ == queue_.size();
    if (has_overflowed_ || !vm_.heap.visit(&object)) return;
    ObjectNote& entry = queue_[count_++] = {&object, reinterpret_cast<uintptr_t>(origin_)};
    if (&object < sought_.front().object || &object > sought_.back().object || dead_from_ != SIZE_MAX) return;
    ObjectNote* const found = find_note(sought_, object);
    if (found == nullptr) return;
    found->note = reinterpret_cast<uintptr_t>(&entry);
    --missing_count_;
}

void Search::add_word(uintptr_t word) {
    if (void* cell = vm_.heap.find_cell(word)) add(*static_cast<Object*>(cell));
}

FATHOM_UNSANITIZED void Search::add_frames(const Execution& execution, bool is_running) {
    for (const Frame* frame = execution.frame; frame != execution.sentinel && missing_count_ != 0; --frame) {
        if (is_running) start_root(frame, kFrame);
        const std::span registers = live_registers(*frame);
        for (const uintptr_t word : registers) {
            if (word % Heap::kCellAlignment == 0) add_word(word);
        }
        add_word(reinterpret_cast<uintptr_t>(frame->closure));
        if (frame->continuation && frame->continuation.is_object()) add(*frame->continuation.as_object());
        add(*frame->code);
        work_ += registers.size() + sizeof(Frame) / sizeof(Value);
    }
}

// Native stacks come last, so that a stale word there is no witness for what has a better one.
FATHOM_UNSANITIZED void Search::add_other_roots(const void* stack_from) {
    const auto hear = [&](Object& object) { add(object); };
    Listener listener{hear};
    Tracer trace(listener);
    start_root(&vm_.execution.handled, kWord);
    listener.mark(vm_.execution.handled);
    start_root(nullptr, kFixed);
    VmInternals::trace_roots(vm_, trace, reach_ == Reach::Young ? Collection::Young : Collection::Full);
    const ThreadState* running = vm_.internals().thread;
    running->trace(trace);
    for (const ThreadState* thread = running->next; thread != running; thread = thread->next) {
        thread->trace(trace);
        listener.mark(thread->execution.handled);
        add_frames(thread->execution, false);
    }
    work_ += listener.word_count;
    drain(SIZE_MAX);
    if (stack_from == nullptr || missing_count_ == 0) return;
    vm_.for_each_fiber([&](const Fiber& fiber) FATHOM_UNSANITIZED {
        const bool is_running = &fiber == &vm_.fiber();
        const auto* word = static_cast<const uintptr_t*>(is_running ? stack_from : fiber.suspended_at());
        for (; word < static_cast<const void*>(fiber.top()); ++word) {
            auto* object = static_cast<Object*>(vm_.heap.find_cell(*word));
            if (object == nullptr || vm_.heap.is_visited(object)) continue;
            start_root(is_running ? word : nullptr, is_running ? kNativeWord : kFixed);
            add(*object);
        }
    });
}

FATHOM_UNSANITIZED void Search::add_changed_objects() {
    const auto hear = [&](Object& object) { add(object); };
    Listener listener{hear};
    start_root(nullptr, kFixed);
    for_each_changed_object(
        vm_, [&](Object* object) { listener.read(vm_, *object); }, [&](uintptr_t word) { add_word(word); });
    work_ += listener.word_count + vm_.heap.live_bytes() / Heap::kBlockSize;
}

FATHOM_UNSANITIZED void Search::drain(size_t most_work) {
    const auto hear = [&](Object& object) { add(object); };
    for (; next_ != count_ && missing_count_ != 0 && work_ < most_work && !has_overflowed_; ++next_) {
        origin_ = &queue_[next_];
        Object* const object = origin_->object;
        if (object == nullptr) continue;
        if (reach_ == Reach::Near && object->kind() == Kind::Code) {
            if (Dict* globals = static_cast<Code*>(object)->globals) add(*globals);
            continue;
        }
        // One long array would pass the bound by far.
        if (most_work != SIZE_MAX && vm_.heap.cell_size(object) / sizeof(Value) > 4 * most_work) return;
        Listener listener{hear};
        listener.read(vm_, *object);
        work_ += listener.word_count + 1;
    }
}

void Search::run(const void* stack_from, Object& extra_root, size_t most_work) {
    add_frames(vm_.execution, true);
    start_root(nullptr, kFixed);
    add(extra_root);
    if (reach_ == Reach::Young) add_changed_objects();
    if (reach_ != Reach::Near) add_other_roots(stack_from);
    drain(most_work);
}

const uintptr_t* Search::address_within(const Object& holder, const Object& held) {
    const std::span words(reinterpret_cast<const uintptr_t*>(&holder), vm_.heap.cell_size(&holder) / sizeof(Value));
    const uintptr_t* address = find_word(words, held);
    constexpr size_t kWordsPerUnit = 8;
    work_ += (address != nullptr ? static_cast<size_t>(address - words.data()) : words.size()) / kWordsPerUnit;
    return address;
}

FATHOM_UNSANITIZED void Search::describe_root(const ObjectNote& root, Witness& witness) {
    const auto* address = std::bit_cast<const uintptr_t*>(root.note & ~kKindMask);
    witness.is_on_native_stack = (root.note & kKindMask) == kNativeWord;
    if ((root.note & kKindMask) == kFrame) {
        witness.frame = reinterpret_cast<const Frame*>(address);
        const uintptr_t* in_register = find_word(live_registers(*witness.frame), *witness.first);
        address =
            in_register != nullptr ? in_register : find_word({address, sizeof(Frame) / sizeof(Value)}, *witness.first);
        // A temporary that a call has destroyed pointed into the object by chance.
        if (address == nullptr) witness.first = nullptr;
    }
    witness.root = address;
    if (address != nullptr) witness.root_word = *address;
}

Witness Search::witness_of(const ObjectNote& found) {
    Witness witness{};
    size_t length = 0;
    const ObjectNote* entry = &origin_of(found);
    for (; origin_of(*entry).object != nullptr; entry = &origin_of(*entry)) ++length;
    witness.first = entry->object;
    describe_root(origin_of(*entry), witness);
    witness.link_count = static_cast<uint8_t>(std::min(length, Witness::kMostLinks));
    witness.is_partial = length > Witness::kMostLinks;
    work_ += length;
    size_t place = witness.link_count;
    for (entry = &origin_of(found); length-- != 0; entry = &origin_of(*entry)) {
        if (place == Witness::kOuterLinks && length >= place) continue;
        Object& holder = *origin_of(*entry).object;
        witness.links[--place] = {&holder, address_within(holder, *entry->object), entry->object};
    }
    return witness;
}

void Search::add_dead(Object& object) {
    dead_from_ = std::min(dead_from_, count_);
    add(object);
    drain(SIZE_MAX);
}

std::span<ObjectNote> Search::take_dead(size_t& count) {
    count = count_ - dead_from_;
    if (has_overflowed_ || count > queue_.size() - count_) return {};
    for (; count_ != dead_from_; --count_) vm_.heap.forget_visit(queue_[count_ - 1].object);
    return queue_.subspan(dead_from_);
}

}  // namespace fathom
