// Compiled code lasts while its guesses mostly hold, its assumptions are true, and all that it refers to is alive.
// Discarded code stays where it is, since frames may still return into it. They leave at once.
#include <algorithm>

#include "interpreter/instructions/handlers.h"
#include "jit/tier.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"

namespace fathom {
namespace jit {
namespace {

constexpr int kObservedAfterFailure = 400;

// Recompiling costs as much as some hundreds of exits, but the first few say what the rest will.
uint32_t failures_to_bear(const ExitRecord& record) {
    // The stacks are deepened a level at a time, by the interpreter.
    constexpr uint32_t kDeepenings = 200;
    const uint32_t usual = uint32_t{4} << std::min(record.unit->site->compilations / 2, 16);
    return record.reason == Reason::Depth ? std::max(usual, kDeepenings) : usual;
}

}  // namespace

void Tier::note_exit(ExitRecord& record) {
    ++record.count;
    if (record.unit->is_discarded) return;
    if (vm_.jit_options.dumps_exits && (record.count & (record.count - 1)) == 0 &&
        std::countr_zero(record.count) % 2 == 0 && (is_failure(record.reason) || record.count > UINT8_MAX)) {
        report("exit " + std::to_string(record.count) + " for " + name_of(record.reason) + " at " +
               describe_place(*record.profile, *record.site) + "\n");
    }
    if (!is_failure(record.reason)) return;
    if (record.reason != Reason::Depth) start_observing(kObservedAfterFailure);
    if (record.count < (vm_.jit_options.is_eager ? 1 : failures_to_bear(record))) return;
    Site& site = *record.site;
    site.failures |= 1 << static_cast<int>(record.reason);
    if (record.reason == Reason::Kind && site.kind_failures != UINT8_MAX) ++site.kind_failures;
    record.profile->has_met_nans |= record.reason == Reason::NotANumber;
    discard(*record.unit);
}

void Tier::discard(Unit& unit) {
    if (std::exchange(unit.is_discarded, true)) return;
    *unit.is_trusted = false;
    unit.site->entry = stubs_.interpret;
    unit.site->is_compiled = false;
    unit.site->visits = 0;
    --unit.profile->unit_count;
    unit.objects = {};
    unit.globals = {};
    unit.stamps = {};
}

bool Tier::renew_trust(Unit& unit) {
    if (unit.is_discarded || vm_.is_tracing) return false;
    const Quiet quiet(vm_);
    const auto is_in_place = [&](const Unit::GlobalAssumption& each) {
        return each.entry == (each.is_stored ? handlers::entry_to_store(*each.code, *each.name)
                                             : handlers::entry_to_load(vm_, *each.code, *each.name));
    };
    const auto is_current = [](const Unit::StampAssumption& each) { return *each.place == each.stamp; };
    if (!std::ranges::all_of(unit.globals, is_in_place) || !std::ranges::all_of(unit.stamps, is_current) ||
        (unit.assumes_no_test && test_guard(vm_) != nullptr)) {
        if (vm_.jit_options.dumps_exits) report("outdated " + describe_place(*unit.profile, *unit.site) + "\n");
        discard(unit);
        return false;
    }
    *unit.is_trusted = vm_.has_trusted_code = true;
    trusted_.push_back(&unit);
    return true;
}

void Tier::withdraw_trust() {
    for (const Unit* unit : trusted_) *unit->is_trusted = false;
    trusted_.clear();
    vm_.has_trusted_code = false;
}

void Tier::discard_users_of(const Code& code) {
    vm_.put_off_cut();
    for (Unit& unit : units_) {
        if (std::ranges::find(unit.objects, &code) != unit.objects.end()) discard(unit);
    }
}

void Tier::forget_dead(bool is_full_collection) {
    const auto is_dead = [&](const Object* object) { return !vm_.heap.is_marked(object); };
    vm_.put_off_cut();
    for (size_t index = is_full_collection ? 0 : old_unit_count_; index < units_.size(); ++index) {
        if (std::ranges::any_of(units_[index].objects, is_dead)) discard(units_[index]);
    }
    old_unit_count_ = units_.size();
    std::erase_if(profiles_, [&](std::unique_ptr<Profile>& profile) {
        if (!std::exchange(profile->has_young_references, false) && !is_full_collection) return false;
        if (is_dead(profile->code)) {
            profile->flow.reset();
            dead_profiles_.push_back(std::move(profile));
            return true;
        }
        for (Site& site : profile->sites) {
            std::ranges::replace_if(
                site.seen, [&](Value seen) { return seen && seen.is_object() && is_dead(seen.as_object()); }, Value());
        }
        return false;
    });
}

// A session may outlive any amount of code, so it starts afresh when its room is used up.
void Tier::tidy() {
    if (!is_usable_ || has_room()) return;
    withdraw_trust();
    for (const std::unique_ptr<Profile>& profile : profiles_) {
        profile->code->profile = nullptr;
        profile->code->is_hot = false;
        profile->code->warmth = 0;
    }
    profiles_.clear();
    dead_profiles_.clear();
    units_.clear();
    old_unit_count_ = 0;
    space_.clear();
    is_usable_ = backend::install_stubs(vm_, space_, stubs_);
}

}  // namespace jit

void withdraw_trust(Vm& vm) { jit::tier_of(vm).withdraw_trust(); }

void discard_compiled_code(Vm& vm, const Code& code) {
    if (code.profile != nullptr) jit::tier_of(vm).discard_users_of(code);
}

void forget_dead_code(Vm& vm, bool is_full_collection) {
    if (vm.internals().tier != nullptr) jit::tier_of(vm).forget_dead(is_full_collection);
}

void tidy_compiled_code(Vm& vm) {
    if (vm.internals().tier != nullptr && !vm.has_spoiled_heap()) jit::tier_of(vm).tidy();
}

}  // namespace fathom
