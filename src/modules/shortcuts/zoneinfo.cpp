// Shortcuts for `zoneinfo.ZoneInfo`, at the moments that its table of transitions covers.
#include "modules/datetime/datetime.h"
#include "modules/shortcuts/shortcut.h"
#include "runtime/containers/list.h"

namespace fathom::shortcuts {
namespace {

using datetime::DateTime;
using datetime::Delta;

// The slots of the library's record of a period between two transitions.
enum Part : uint8_t { kOffset, kSaving, kName };
enum Place : uint8_t { kPeriods, kLocalTransitions, kTransitions };
constexpr size_t kZoneClass = 4;

// Null unless the arguments are a plain zone and a plain datetime.
DateTime* moment_in(Vm& vm, const Shortcut& self, const Arguments& arguments) {
    const Values given = arguments.positional();
    const bool is_usual = given.size() == 2 && &vm.type_of(given[0]) == (*self.data)[kZoneClass] &&
                          &vm.type_of(given[1]) == &vm.type<DateTime>();
    return is_usual ? &given[1].as<DateTime>() : nullptr;
}

int64_t seconds_of(const DateTime& moment) { return (moment.reading() - moment.time.microsecond) / datetime::kSecond; }

Values items_of(Value table) {
    if (table && table.is_exactly<List>()) return table.as<List>().values();
    return table && table.is_exactly<Tuple>() ? table.as<Tuple>().values() : Values();
}

// How many of the transitions have happened by then. Zero also if all have, or they are not as the library made them.
size_t count_passed(Values moments, int64_t seconds) {
    size_t low = 0;
    for (size_t high = moments.size(); low < high;) {
        const size_t middle = (low + high) / 2;
        if (!moments[middle].is_small_int()) return 0;
        if (moments[middle].as_small_int() <= seconds) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < moments.size() ? low : 0;
}

// A part of the period that follows so many transitions, or empty.
Value part_after(Vm& vm, Shortcut& self, Value zone, size_t passed, Part part) {
    const List* periods = self.own<List>(vm, kPeriods, zone, "_ttinfos");
    if (periods == nullptr || passed - 1 >= periods->size() || !self.is_subject((*periods)[passed - 1])) return {};
    return self.slot((*periods)[passed - 1], part);
}

template <Part Which>
Result<Value> describe(Vm& vm, Shortcut& self, const Arguments& arguments) {
    const DateTime* moment = moment_in(vm, self, arguments);
    if (moment == nullptr) return Value();
    const Value zone = arguments.values[0];
    const List* by_fold = self.own<List>(vm, kLocalTransitions, zone, "_trans_local");
    if (by_fold == nullptr || static_cast<size_t>(moment->time.fold) >= by_fold->size()) return Value();
    return part_after(vm, self, zone, count_passed(items_of((*by_fold)[moment->time.fold]), seconds_of(*moment)),
                      Which);
}

Result<Value> from_utc(Vm& vm, Shortcut& self, const Arguments& arguments) {
    DateTime* moment = moment_in(vm, self, arguments);
    if (moment == nullptr || moment->zone != arguments.values[0]) return Value();
    const Values transitions = items_of(self.own(vm, kTransitions, moment->zone, "_trans_utc"));
    const size_t passed = count_passed(transitions, seconds_of(*moment));
    if (passed < 2) return Value();
    const Value before = part_after(vm, self, moment->zone, passed - 1, kOffset);
    const Value offset = part_after(vm, self, moment->zone, passed, kOffset);
    if (!before || !offset || !before.is<Delta>() || !offset.is<Delta>()) return Value();
    // For a while after the clocks go back, they show what they have shown before.
    const __int128 elapsed = __int128{seconds_of(*moment)} - transitions[passed - 1].as_small_int();
    if (elapsed * datetime::kSecond < before.as<Delta>().total() - offset.as<Delta>().total()) return Value();
    return datetime::shifted(vm, *moment, offset.as<Delta>().total());
}

// The data are the class of the periods, its three slots, and ZoneInfo.
constexpr Recipe kRecipes[] = {
    {"ZoneInfo.utcoffset", describe<kOffset>, "tsss."},
    {"ZoneInfo.dst", describe<kSaving>, "tsss."},
    {"ZoneInfo.tzname", describe<kName>, "tsss."},
    {"ZoneInfo.fromutc", from_utc, "tsss."},
};

}  // namespace

std::span<const Recipe> zoneinfo_recipes() { return kRecipes; }

}  // namespace fathom::shortcuts
