#include "runtime/collector/remains.h"

#include <algorithm>

#include "runtime/collector/references.h"
#include "runtime/internals.h"

namespace fathom {
namespace {

// A helper that native code attaches to an object, to hear of its death.
bool is_death_notice(const Object& object) {
    if (object.kind() != Kind::Native) return false;
    const Type& type = object.type();
    return type.is_native && type.special(Special::Finalize) && !type.has(kWeakReferable);
}

// Some references close cycles that CPython does not have.
bool would_be_counted(const Object& holder, const Object& held) {
    switch (holder.kind()) {
        case Kind::Shape: return held.kind() == Kind::Type;
        case Kind::Code: return held.kind() != Kind::Code;
        case Kind::Frame: return held.kind() != Kind::Generator;
        default: return !is_death_notice(holder);
    }
}

}  // namespace

ObjectNote* find_note(std::span<ObjectNote> notes, const Object& object) {
    if (notes.empty() || &object < notes.front().object || &object > notes.back().object) return nullptr;
    // Without a branch on the comparison, which would be unpredictable.
    ObjectNote* first = notes.data();
    for (size_t count = notes.size(); count > 1; count -= count / 2) {
        first += first[count / 2].object <= &object ? count / 2 : 0;
    }
    return first->object == &object ? first : nullptr;
}

Workspace::Workspace(Vm& vm) {
    constexpr size_t kMostBytes = size_t{32} << 20;
    prepare_mark_stack(vm);
    Region& region = vm.internals().mark_stack;
    size_t& size = vm.internals().mark_stack_size;
    const size_t wanted = std::min(kMostBytes, region.size());
    if (size < wanted && region.commit(region.begin() + size, wanted - size)) size = wanted;
    notes_ = {reinterpret_cast<ObjectNote*>(region.begin()), std::min(size, wanted) / sizeof(ObjectNote)};
}

void Workspace::release(size_t used_count) const {
    constexpr size_t kKept = size_t{1} << 20;
    if (std::min(used_count, notes_.size()) * sizeof(ObjectNote) <= kKept) return;
    Region::discard(reinterpret_cast<char*>(notes_.data()) + kKept, notes_.size_bytes() - kKept);
}

Remains::Remains(Vm& vm, std::span<ObjectNote> room, size_t count)
    : vm_(vm), objects_(room.first(count)), stack_(room.subspan(count)) {
    if (!std::ranges::is_sorted(objects_, {}, &ObjectNote::object))
        std::ranges::sort(objects_, {}, &ObjectNote::object);
    for (ObjectNote& each : objects_) each.note = 0;
    for (const ObjectNote& each : objects_) for_each_owned(*each.object, [](ObjectNote& held) { ++held.note; });
}

void Remains::for_each_owned(Object& object, FunctionRef<void(ObjectNote&)> visit) {
    const auto hear = [&](Object& held) {
        if (is_leaf(held) || !would_be_counted(object, held)) return;
        if (ObjectNote* found = find_note(objects_, held)) visit(*found);
    };
    Listener listener{hear};
    listener.read(vm_, object);
    work_ += listener.word_count;
}

// The stack has the references that are yet to be dropped, each with the direction in which its holder is emptied.
void Remains::release(const Object& object, bool was_in_list, FunctionRef<bool(Object&)> on_death) {
    ObjectNote* const first = find_note(objects_, object);
    if (first == nullptr || first->note != 0 || stack_.empty()) return;
    first->note = 1;
    stack_[0] = {first->object, was_in_list};
    for (size_t size = 1; size != 0;) {
        const ObjectNote dropped = stack_[--size];
        uintptr_t& count = find_note(objects_, *dropped.object)->note;
        if (--count != 0) continue;
        count = kFreed;
        if (!on_death(*dropped.object)) continue;
        const Kind kind = dropped.object->kind();
        const bool is_backward = kind == Kind::SlotArray ? dropped.note != 0 : is_emptied_backward(kind);
        const size_t base = size;
        for_each_owned(*dropped.object, [&](ObjectNote& held) {
            if (size < stack_.size()) stack_[size++] = {held.object, is_backward};
        });
        const std::span added = stack_.subspan(base, size - base);
        // An instance refers to its later attributes first.
        if (kind == Kind::Instance && !added.empty() && added[0].object->kind() == Kind::SlotArray)
            std::rotate(added.begin(), added.begin() + 1, added.end());
        if (!is_backward) std::ranges::reverse(added);
    }
}

void Remains::release_all(FunctionRef<bool(Object&)> on_death) {
    for (const ObjectNote& each : objects_) {
        if (each.note == 0) release(*each.object, false, on_death);
    }
}

bool Remains::has_left(const Object& object) const {
    const ObjectNote* found = find_note(objects_, object);
    return found != nullptr && found->note != kFreed;
}

size_t Remains::count_containers() const {
    return static_cast<size_t>(std::ranges::count_if(objects_, [](const ObjectNote& each) {
        return each.note != kFreed && each.object->kind() < Kind::Shape && is_container(each.object) &&
               !is_death_notice(*each.object);
    }));
}

bool is_container(Value value) {
    if (!value.is_object()) return false;
    const Type& type = value.as_object()->type();
    switch (value.as_object()->kind()) {
        case Kind::Type: return !value.as<Type>().is_native;
        case Kind::Instance:
        case Kind::Str:
        case Kind::BigInt:
        case Kind::Float:
        case Kind::Bytes:
        case Kind::ByteArray:
        case Kind::Range:
        case Kind::Code: return !type.is_native;
        default: return !type.is_native || type.native->trace != nullptr || type.has(kHasDict);
    }
}

// No limit can stop it, and its result is only an estimate, so it reads no more than takes a few hundredths of a
// second.
void tally_cycles(Vm& vm) {
    constexpr size_t kMostObjects = size_t{1} << 17;
    constexpr size_t kMostBytes = size_t{4} << 20;
    // Reading so many uses as much of the allowance as an object does.
    constexpr size_t kBytesPerObject = 256;
    Lifetimes& lifetimes = vm.internals().lifetimes;
    const Workspace workspace(vm);
    const std::span<ObjectNote> room = workspace.notes();
    const size_t most = std::min({room.size() / 2, lifetimes.tally_allowance, kMostObjects});
    size_t met_count = 0;
    size_t count = 0;
    size_t bytes = 0;
    vm.heap.for_each_unmarked_cell([&](void* cell) FATHOM_UNSANITIZED {
        if (is_leaf(*static_cast<Object*>(cell))) return true;
        if (const size_t size = vm.heap.cell_size(cell); size <= kMostBytes - bytes) {
            room[count++].object = static_cast<Object*>(cell);
            bytes += size;
        }
        return ++met_count < most;
    });
    Remains remains(vm, room, count);
    remains.release_all([](Object&) { return true; });
    const size_t found = remains.count_containers();
    lifetimes.cyclic_count += found;
    const size_t cost = std::max(met_count, bytes / kBytesPerObject);
    // CPython too takes time over a program that makes many cycles.
    if (found < cost / 8) lifetimes.tally_allowance -= std::min(cost, lifetimes.tally_allowance);
    workspace.release(count + remains.work());
}

}  // namespace fathom
