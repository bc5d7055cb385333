// The `_datetime` module, and the constants of its classes.
#include "runtime/binding/module.h"
#include "modules/datetime/datetime.h"

namespace fathom {

Status initialize_datetime(Vm& vm, Module& module) {
    using namespace datetime;  // NOLINT(google-build-using-namespace)
    const auto add = [&](const ClassSpec& spec, Value least, Value greatest, Value resolution) {
        module.add_class(vm, spec);
        set_type_attribute(vm, vm.type(spec), vm.name("min"), least);
        set_type_attribute(vm, vm.type(spec), vm.name("max"), greatest);
        set_type_attribute(vm, vm.type(spec), vm.name("resolution"), resolution);
    };
    const auto days = [](int64_t count) { return static_cast<__int128>(count) * kDay; };
    const Value tick = TRY(make_delta(vm, 1));
    const TimeOfDay last_time = TimeOfDay::of(kDay - 1);
    add(Delta::kClass, TRY(make_delta(vm, days(-kMostDays))), TRY(make_delta(vm, days(kMostDays + 1) - 1)), tick);
    add(Date::kClass, TRY(make_date(vm, vm.type<Date>(), kFirstDay)), TRY(make_date(vm, vm.type<Date>(), kLastDay)),
        TRY(make_delta(vm, kDay)));
    add(Time::kClass, TRY(make_time(vm, vm.type<Time>(), {}, {})), TRY(make_time(vm, vm.type<Time>(), last_time, {})),
        tick);
    add(DateTime::kClass, TRY(make_date_time(vm, vm.type<DateTime>(), kFirstDay, {}, {})),
        TRY(make_date_time(vm, vm.type<DateTime>(), kLastDay, last_time, {})), tick);
    add(FixedZone::kClass, TRY(make_fixed_zone(vm, kMinute - kDay, {})), TRY(make_fixed_zone(vm, kDay - kMinute, {})),
        {});
    set_type_attribute(vm, vm.type<FixedZone>(), vm.name("utc"), &utc(vm));
    module.add_class(vm, Zone::kClass);
    module.add(vm, "UTC", &utc(vm));
    module.add(vm, "MINYEAR", Value::small_int(kFirstDay.year));
    module.add(vm, "MAXYEAR", Value::small_int(kLastDay.year));
    return {};
}

}  // namespace fathom
