#include "interpreter/lifetimes/mortals.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "runtime/collector/references.h"
#include "runtime/collector/weak.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"

namespace fathom {
namespace {

using State = Mortal::State;

constexpr size_t kMostMortals = 2 * kMostGatheredMortals;

// It may collect, and so empty the table.
void reserve_mortals(Vm& vm, size_t count) {
    Lifetimes& lifetimes = vm.internals().lifetimes;
    if (lifetimes.mortals != nullptr && lifetimes.mortals->size >= count * sizeof(Mortal)) return;
    ByteBuffer* larger = ByteBuffer::create(vm, std::min(2 * count + 2, kMostMortals) * sizeof(Mortal));
    if (lifetimes.mortal_bytes != 0) std::memcpy(larger->data(), lifetimes.mortals->data(), lifetimes.mortal_bytes);
    lifetimes.mortals = larger;
}

// There must be room.
void enter_mortal(Vm& vm, Object& object, bool has_finalizer) {
    const std::span mortals = mortals_of(vm);
    const bool may_be_listed = !has_finalizer || first_weak_reference(vm, object) != nullptr;
    for (size_t index = may_be_listed ? mortals.size() : 0; index-- > 0;) {
        if (mortals[index].object != &object) continue;
        (has_finalizer ? mortals[index].has_finalizer : mortals[index].is_referent) = true;
        return;
    }
    Lifetimes& lifetimes = vm.internals().lifetimes;
    lifetimes.mortals->data<Mortal>()[mortals.size()] = {&object, has_finalizer, !has_finalizer, State::Lost, {}};
    lifetimes.mortal_bytes += sizeof(Mortal);
}

void remove_gone(Vm& vm) {
    const std::span mortals = mortals_of(vm);
    const auto is_gone = [](const Mortal& mortal) { return mortal.state == State::Gone; };
    const auto gone_count =
        static_cast<size_t>(mortals.end() - std::remove_if(mortals.begin(), mortals.end(), is_gone));
    vm.internals().lifetimes.mortal_bytes -= gone_count * sizeof(Mortal);
}

// Notes the mortals in a state, in order of address, each with its own address in the table.
std::span<ObjectNote> list_mortals(Vm& vm, State state, std::span<ObjectNote> room) {
    size_t count = 0;
    for (Mortal& mortal : mortals_of(vm)) {
        if (mortal.state == state) room[count++] = {mortal.object, reinterpret_cast<uintptr_t>(&mortal)};
    }
    std::ranges::sort(room.first(count), {}, &ObjectNote::object);
    return room.first(count);
}

// Notes what was dropped at each break, in the order in which CPython lets go of it. A note is odd if that is backward.
std::span<ObjectNote> list_dropped(Vm& vm, const void* stack_from, std::span<ObjectNote> room) {
    size_t count = 0;
    for (const Mortal& mortal : mortals_of(vm)) {
        if (mortal.state != State::Lost) continue;
        const Witness::Break found = mortal.witness.find_break(vm, stack_from);
        if (found.dropped == nullptr) continue;
        const auto place = reinterpret_cast<uintptr_t>(found.address);
        room[count++] = {found.dropped, found.is_emptied_backward ? ~place : place};
    }
    std::ranges::sort(room.first(count), {}, &ObjectNote::note);
    return room.first(count);
}

// A weak reference that has died before its object calls nothing. It is no older than that, so the search that has
// missed the one would have visited the other.
void silence_dead_references(Vm& vm, const Mortal& referent, const Remains& remains) {
    const std::span later = referent.witness.registers_dropped_later(vm);
    for (WeakReference* each = first_weak_reference(vm, *referent.object); each != nullptr; each = each->next) {
        const bool outlives =
            vm.heap.is_visited(each) || remains.has_left(*each) || std::ranges::count(later, Value(each).word()) != 0;
        if (!outlives) each->callback = Value();
    }
}

// Only of a young object is it cheap to prove that it is dead. An old one that such a mortal held can wait for the look
// that follows its finalizer. False if any other old one is lost.
bool put_off_old(Vm& vm) {
    const std::span mortals = mortals_of(vm);
    const auto is_young_and_lost = [&](const Mortal& mortal) {
        return mortal.state == State::Lost && mortal.has_finalizer && !vm.heap.is_marked(mortal.object);
    };
    const auto young = std::ranges::find_if(mortals, is_young_and_lost);
    for (Mortal& mortal : mortals) {
        if (mortal.state != State::Lost || !vm.heap.is_marked(mortal.object)) continue;
        if (young == mortals.end() ||
            std::ranges::count(mortal.witness.path(), young->object, &Witness::Link::holder) == 0)
            return false;
        mortal.state = State::PutOff;
    }
    return true;
}

}  // namespace

std::span<Mortal> mortals_of(Vm& vm) {
    const Lifetimes& lifetimes = vm.internals().lifetimes;
    if (lifetimes.mortal_bytes == 0) return {};
    return {lifetimes.mortals->data<Mortal>(), lifetimes.mortal_bytes / sizeof(Mortal)};
}

bool add_mortal(Vm& vm, Object& object, bool has_finalizer) {
    if (mortals_of(vm).size() == kMostMortals) return false;
    reserve_mortals(vm, mortals_of(vm).size() + 1);
    enter_mortal(vm, object, has_finalizer);
    return true;
}

bool gather_mortals(Vm& vm) {
    Lifetimes& lifetimes = vm.internals().lifetimes;
    lifetimes.forget_mortals();
    lifetimes.has_file_holders = false;
    size_t count = 0;
    for_each_mortal(vm, [&](Object&, Interest interest, bool) {
        ++count;
        lifetimes.has_file_holders |= interest == Interest::Files;
    });
    lifetimes.is_crowded = count > kMostGatheredMortals;
    if (lifetimes.is_crowded) return false;
    reserve_mortals(vm, count);
    for_each_mortal(vm, [&](Object& object, Interest, bool has_finalizer) { enter_mortal(vm, object, has_finalizer); });
    lifetimes.is_incomplete = false;
    return true;
}

struct Inquest::Hunt {
    List& dying;
    std::span<ObjectNote> room;
    size_t used_count = 0;
};

size_t Inquest::count_lost(bool checks_links) {
    const uint64_t thread = vm_.internals().thread->identity;
    const bool is_same_thread = std::exchange(vm_.internals().lifetimes.witness_thread, thread) == thread;
    size_t count = 0;
    bool has_gone = false;
    for (Mortal& mortal : mortals_of(vm_)) {
        if (!is_same_thread) mortal.witness = {};
        const bool is_intact =
            mortal.witness.is_root_intact(vm_, stack_from_) && (!checks_links || mortal.witness.are_links_intact());
        const bool is_lost = !is_intact || mortal.state == State::Lost;
        // A file that is lost is sought whatever the budget, so one with nothing left to do must not be.
        const bool is_finished =
            mortal.object->kind() == Kind::Generator
                ? checks_links && is_finished_generator(*mortal.object)
                : is_lost && vm_.internals().lifetimes.has_file_holders && is_finished_file(vm_, *mortal.object);
        if (is_finished && !mortal.is_referent) {
            mortal.state = State::Gone;
            has_gone = true;
        } else if (is_lost) {
            mortal.state = State::Lost;
            ++count;
        }
    }
    if (has_gone) remove_gone(vm_);
    return count;
}

bool Inquest::find_lost(List& dying) {
    constexpr size_t kGlance = 300;
    const Workspace workspace(vm_);
    Hunt hunt{dying, workspace.notes()};
    if (hunt.room.size() < 4 * kMostMortals) return false;
    Finding finding = search(hunt, Search::Reach::Near, kGlance);
    if (finding == Finding::Open && put_off_old(vm_)) finding = search(hunt, Search::Reach::Young, SIZE_MAX);
    for (Mortal& mortal : mortals_of(vm_)) {
        if (mortal.state == State::PutOff) mortal.state = State::Lost;
    }
    if (finding == Finding::Open) finding = search(hunt, Search::Reach::Near, SIZE_MAX);
    if (finding == Finding::Open) finding = search(hunt, Search::Reach::All, SIZE_MAX);
    workspace.release(hunt.used_count);
    return finding == Finding::Settled;
}

Inquest::Finding Inquest::search(Hunt& hunt, Search::Reach reach, size_t most_work) {
    constexpr size_t kMostWorkAmongYoung = 3000;
    constexpr size_t kBytesPerWordAmongYoung = 1024;
    // The first part of the room is for the lists of mortals.
    const std::span sought = list_mortals(vm_, State::Lost, hunt.room);
    if (sought.empty()) return Finding::Settled;
    Search search(vm_, reach, sought, hunt.room.subspan(2 * kMostMortals));
    search.run(stack_from_, hunt.dying, most_work);
    Finding finding = search.missing_count() == 0 ? Finding::Settled : Finding::Open;
    if (reach == Search::Reach::Young) {
        // A collection makes the living mortals old, and to prove one of those dead takes a search of the whole heap.
        wants_collection_ = search.work() > kMostWorkAmongYoung + vm_.heap.live_bytes() / kBytesPerWordAmongYoung;
        finding = Finding::Open;
    } else {
        for (Mortal& mortal : mortals_of(vm_)) {
            const ObjectNote* found = mortal.state == State::Lost ? find_note(sought, *mortal.object) : nullptr;
            if (found == nullptr || found->note == 0) continue;
            mortal.witness = search.witness_of(*found);
            mortal.state = State::Alive;
        }
    }
    // One young object that may be alive is reason enough to look everywhere.
    const bool has_proof = reach == Search::Reach::All || search.missing_count() == sought.size();
    if (finding == Finding::Open && reach != Search::Reach::Near && has_proof)
        finding = search.is_exhausted() && bury(hunt, search) ? Finding::Settled : Finding::TooLarge;
    work_ += search.work() + mortals_of(vm_).size();
    hunt.used_count = std::max(hunt.used_count, search.used_count());
    return finding;
}

// All that are still lost are dead. A finalizer may revive what its object holds, so that waits for the next look.
bool Inquest::bury(Hunt& hunt, Search& search) {
    const std::span dead = list_mortals(vm_, State::Lost, hunt.room);
    const std::span dropped = list_dropped(vm_, stack_from_, hunt.room.subspan(kMostMortals));
    for (const ObjectNote& each : dropped) search.add_dead(*each.object);
    for (const ObjectNote& each : dead) search.add_dead(*each.object);
    size_t count = 0;
    const std::span room = search.take_dead(count);
    if (room.empty()) return false;
    hunt.used_count = std::max(hunt.used_count, search.used_count() + 2 * count);
    Remains remains(vm_, room, count);
    List& dying = hunt.dying;
    const size_t base = dying.size();
    const auto on_death = [&](Object& object) {
        const ObjectNote* found = find_note(dead, object);
        if (found == nullptr) return true;
        auto& mortal = *std::bit_cast<Mortal*>(found->note);
        mortal.state = State::Gone;
        silence_dead_references(vm_, mortal, remains);
        dying.items[dying.length++] = &object;  // into the room that was reserved, since nothing here may collect
        return !mortal.has_finalizer;
    };
    for (const ObjectNote& each : dropped) remains.release(*each.object, each.note % 2 != 0, on_death);
    for (const Mortal& mortal : mortals_of(vm_)) {
        if (mortal.state == State::Lost) remains.release(*mortal.object, false, on_death);
    }
    remains.release_all(on_death);
    std::reverse(dying.items + base, dying.items + dying.size());
    for (Mortal& mortal : mortals_of(vm_)) {
        if (mortal.state == State::Lost && dying.size() == base) mortal.state = State::InCycle;
        if (mortal.state == State::Alive && mortal.witness.is_partial) mortal.state = State::Lost;
    }
    remove_gone(vm_);
    work_ += 2 * remains.work();
    return true;
}

void set_cycles_aside(Vm& vm) {
    constexpr uint64_t kStepsOfWaiting = 100'000;
    Lifetimes& lifetimes = vm.internals().lifetimes;
    for (Mortal& mortal : mortals_of(vm)) {
        if (mortal.state != State::InCycle) continue;
        if (lifetimes.in_cycles == nullptr) {
            lifetimes.in_cycles = List::create(vm);
            lifetimes.end_of_wait = vm.steps() + kStepsOfWaiting;
        }
        lifetimes.in_cycles->append(vm, mortal.object);
        mortal.state = State::Gone;
    }
    remove_gone(vm);
}

}  // namespace fathom
