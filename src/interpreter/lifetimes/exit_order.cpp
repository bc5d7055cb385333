#include "interpreter/lifetimes/exit_order.h"

#include <algorithm>

#include "runtime/binding/module.h"
#include "runtime/collector/references.h"
#include "runtime/collector/remains.h"
#include "runtime/internals.h"

namespace fathom {
namespace {

// Lists objects in the order in which CPython's collector reaches them.
class Walk {
public:
    Walk(Vm& vm, std::span<ObjectNote> room) : vm_(vm), room_(room) {}

    void add(Object& object) {
        if (is_leaf(object) || is_outside_program(object) || count_ == room_.size() || !vm_.heap.visit(&object)) return;
        room_[count_] = {&object, count_};
        ++count_;
    }
    void drain() {
        for (; next_ != count_; ++next_) add_contents(*room_[next_].object);
    }
    // Each note is the object's place in the order.
    std::span<ObjectNote> finish() {
        for (const ObjectNote& each : room_.first(count_)) vm_.heap.forget_visit(each.object);
        return room_.first(count_);
    }

private:
    static constexpr size_t kMostStorage = 8;

    bool is_outside_program(const Object& object) const {
        const Kind kind = object.kind();
        return kind == Kind::Shape || kind == Kind::Code || kind == Kind::Module || &object == vm_.builtins ||
               (kind == Kind::Type && static_cast<const Type&>(object).is_native);
    }

    // An object's storage is no level of its own.
    void add_contents(Object& holder) {
        Object* storage[kMostStorage];
        size_t storage_count = 0;
        const auto hear = [&](Object& held) {
            if (held.kind() <= Kind::Shape || storage_count == kMostStorage) return add(held);
            storage[storage_count++] = &held;
        };
        const auto hear_stored = [&](Object& held) { add(held); };
        const size_t start = count_;
        Listener{hear}.read(vm_, holder);
        for (Object* each : std::span(storage, storage_count)) Listener{hear_stored}.read(vm_, *each);
        if (holder.kind() != Kind::List && holder.kind() != Kind::Tuple) return;
        for (size_t low = start, high = count_; low + 1 < high; ++low, --high)
            std::swap(room_[low].object, room_[high - 1].object);
    }

    Vm& vm_;
    std::span<ObjectNote> room_;
    size_t count_ = 0;
    size_t next_ = 0;
};

}  // namespace

void order_for_exit(Vm& vm, List& objects) {
    constexpr size_t kMostWalked = 20'000;
    const Module* main = vm.modules->get(vm.name("__main__")).or_none().try_as<Module>();
    if (objects.size() < 2 || main == nullptr) return;
    Dict& globals = main->dict();
    const std::span<ObjectNote> room = Workspace(vm).notes();
    if (room.size() < kMostWalked + objects.size()) return;
    vm.heap.prepare_visits();
    Walk walk(vm, room.first(kMostWalked));
    if (List* in_cycles = vm.internals().lifetimes.in_cycles) {
        for (const Value each : std::span(in_cycles->items, in_cycles->size())) walk.add(*each.as_object());
    }
    walk.add(globals);
    walk.drain();
    const std::span met = walk.finish();
    std::ranges::sort(met, {}, &ObjectNote::object);
    const std::span ranked = room.subspan(kMostWalked, objects.size());
    for (size_t index = 0; index < ranked.size(); ++index) {
        Object* const object = objects[index].as_object();
        const ObjectNote* found = find_note(met, *object);
        ranked[index] = {object, found != nullptr ? found->note : kMostWalked + index};
    }
    std::ranges::sort(ranked, {}, &ObjectNote::note);
    for (size_t index = 0; index < ranked.size(); ++index) objects[index] = ranked[index].object;
}

}  // namespace fathom
