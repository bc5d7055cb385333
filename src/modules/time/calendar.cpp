// struct_time and its conversions. The C library's own would consult the machine's time zone, so it is used only to
// spell single fields. https://docs.python.org/3.15/library/time.html
#include "modules/time/calendar.h"

#include <cerrno>
#include <climits>
#include <cmath>
#include <ctime>

#include "builtins/types/struct_sequence.h"
#include "modules/support/civil_calendar.h"
#include "modules/support/host_calls.h"
#include "runtime/binding/binding.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/text/str_builder.h"

namespace fathom {
namespace {

constexpr std::string_view kFields[] = {"tm_year", "tm_mon",  "tm_mday",  "tm_hour", "tm_min",   "tm_sec",
                                        "tm_wday", "tm_yday", "tm_isdst", "tm_zone", "tm_gmtoff"};
constexpr size_t kVisibleFields = 9;
constinit const StructSequenceSpec kStructTime = describe_struct_sequence("time.struct_time", kFields, kVisibleFields);

using namespace civil;  // NOLINT(google-build-using-namespace)

constexpr int64_t kFirstYear = 1900;  // of `struct tm`

int64_t to_seconds(const tm& time) {
    const int64_t days = days_until(time.tm_year + kFirstYear, time.tm_mon) + time.tm_mday - 1;
    return ((days * 24 + time.tm_hour) * 60 + time.tm_min) * 60 + time.tm_sec;
}

Result<tm> from_seconds(Vm& vm, int64_t seconds) {
    const int64_t days = floor_divide(seconds, kSecondsPerDay);
    const auto [year, month, day] = day_of(days);
    if (year - kFirstYear > INT_MAX || year - kFirstYear < INT_MIN) return raise_os_error(vm, EOVERFLOW);
    tm time{};
    time.tm_year = static_cast<int>(year - kFirstYear);
    time.tm_mon = month - 1;
    time.tm_mday = day;
    time.tm_yday = static_cast<int>(days - days_until(year, 0));
    time.tm_wday = (weekday_of(days) + 1) % 7;
    const auto in_day = static_cast<int>(floor_modulo(seconds, kSecondsPerDay));
    time.tm_hour = in_day / 3600;
    time.tm_min = in_day / 60 % 60;
    time.tm_sec = in_day % 60;
    return time;
}

Result<int64_t> whole_seconds(Vm& vm, Value timestamp) {
    if (timestamp.is_absent_or_none()) return vm.host().now(Clock::Real) / 1'000'000'000;
    if (is_float(timestamp)) {
        const double number = std::floor(float_value(timestamp));
        if (std::isnan(number)) return vm.raise(ValueError, "Invalid value NaN (not a number)");
        if (std::fabs(number) < 0x1p63) return static_cast<int64_t>(number);
    } else if (const int64_t seconds = TRY(to_clamped_int64(vm, timestamp));
               seconds != INT64_MAX && seconds != INT64_MIN) {
        return seconds;
    }
    return vm.raise(OverflowError, "timestamp out of range for platform time_t");
}

// The local zone is UTC until tzset() has been called. The rules of any other are in
// lib/internal/_fathom_local_zone.py.
struct LocalZone : Object {
    static const ClassSpec kClass;

    Slot rules;

    void trace(Tracer& trace) const { trace(rules); }
};
constinit const ClassSpec LocalZone::kClass = describe_class<LocalZone>("LocalZone");

Status reset_zone(Vm& vm) {
    const Value rules = TRY(call_method(vm, TRY(import_module(vm, "_fathom_local_zone")), vm.name("reset")));
    vm.state<LocalZone>().rules = rules.is_none() ? Value() : rules;
    return {};
}

Result<int64_t> local_to_seconds(Vm& vm, const tm& time) {
    const int64_t reading = to_seconds(time);
    const Value rules = vm.state<LocalZone>().rules;
    if (!rules) return reading;
    const Value offset = TRY(
        call_method(vm, rules, vm.name("offset_of_reading"), make_int(vm, reading), Value::small_int(time.tm_isdst)));
    return reading - TRY(to_c_int(vm, offset));
}

Tuple* to_struct_time(Vm& vm, const ZonedTime& zoned) {
    const tm& time = zoned.time;
    const auto number = [](int64_t field) { return Value::small_int(field); };
    const Value fields[] = {number(time.tm_year + kFirstYear),
                            number(time.tm_mon + 1),
                            number(time.tm_mday),
                            number(time.tm_hour),
                            number(time.tm_min),
                            number(time.tm_sec),
                            number((time.tm_wday + 6) % 7),
                            number(time.tm_yday + 1),
                            number(time.tm_isdst),
                            zoned.zone,
                            number(time.tm_gmtoff)};
    return make_struct_sequence(vm, kStructTime, fields);
}

Result<Tuple*> universal_fields(Vm& vm, Value timestamp) {
    return to_struct_time(vm, {TRY(from_seconds(vm, TRY(whole_seconds(vm, timestamp)))), &vm.name("GMT")});
}

Result<Tuple*> local_fields(Vm& vm, Value timestamp) { return to_struct_time(vm, TRY(local_time(vm, timestamp))); }

Result<tm> from_tuple(Vm& vm, Value argument, std::string_view function) {
    if (!argument.is<Tuple>()) return vm.raise(TypeError, "Tuple or struct_time argument required");
    const Tuple& items = argument.as<Tuple>();
    if (items.size() != kVisibleFields) return vm.raise(TypeError, "{}(): illegal time tuple argument", function);
    int64_t fields[kVisibleFields];
    for (size_t index = 0; index < kVisibleFields; ++index) {
        fields[index] = TRY(to_clamped_int64(vm, items[index]));
        if (fields[index] > INT_MAX) return vm.raise(OverflowError, "signed integer is greater than maximum");
        if (fields[index] < INT_MIN) return vm.raise(OverflowError, "signed integer is less than minimum");
    }
    if (fields[0] - kFirstYear < INT_MIN) return vm.raise(OverflowError, "year out of range");
    const auto field = [&](size_t index, int64_t origin = 0) { return static_cast<int>(fields[index] - origin); };
    tm time{};
    time.tm_year = field(0, kFirstYear);
    time.tm_mon = field(1, 1);
    time.tm_mday = field(2);
    time.tm_hour = field(3);
    time.tm_min = field(4);
    time.tm_sec = field(5);
    time.tm_wday = field(6, -1) % 7;
    time.tm_yday = field(7, 1);
    time.tm_isdst = field(8);
    if (&items.type() == &vm.type(kStructTime)) {
        const Value offset = struct_sequence_field(items, kVisibleFields + 1);
        if (!offset.is_none()) time.tm_gmtoff = TRY(to_c_int(vm, offset));
    }
    return time;
}

// The present if there is no argument. A zero month or day is taken as the first.
Result<tm> checked_time(Vm& vm, Value argument, std::string_view function) {
    if (!argument) return TRY(local_time(vm, argument)).time;
    tm time = TRY(from_tuple(vm, argument, function));
    if (time.tm_mon == -1) time.tm_mon = 0;
    if (time.tm_mday == 0) time.tm_mday = 1;
    if (time.tm_yday == -1) time.tm_yday = 0;
    const struct {
        int number;
        int largest;
        const char* name;
    } ranges[] = {{time.tm_mon, 11, "month"},        {time.tm_mday, 31, "day of month"},
                  {time.tm_hour, 23, "hour"},        {time.tm_min, 59, "minute"},
                  {time.tm_sec, 61, "seconds"},      {time.tm_wday, 6, "day of week"},
                  {time.tm_yday, 365, "day of year"}};
    for (const auto& [number, largest, name] : ranges) {
        if (number < 0 || number > largest) return vm.raise(ValueError, "{} out of range", name);
    }
    return time;
}

// A directive is a percent sign, flags, a width, a modifier, and a letter.
size_t end_of_directive(const Str& format, size_t begin, size_t most) {
    const auto continues = [](char32_t character) {
        return character < 0x80 &&
               std::string_view("_-^#0123456789EO").find(static_cast<char>(character)) != std::string_view::npos;
    };
    size_t end = begin + 1;
    while (end < format.size() && end - begin + 1 < most && continues(format[end])) ++end;
    return end < format.size() && format[end] != 0 && format[end] < 0x80 ? end + 1 : end;
}

Result<Str*> spell_time(Vm& vm, Str& format, tm time, Value zone) {
    time.tm_zone = "UTC";
    StrBuilder text(vm);
    for (size_t index = 0; index < format.size();) {
        vm.poll();
        if (format[index] != '%') {
            text.append(format[index++]);
            continue;
        }
        char directive[16] = {};
        const size_t begin = index;
        index = end_of_directive(format, begin, sizeof(directive) - 1);
        for (size_t at = begin; at < index; ++at) directive[at - begin] = static_cast<char>(format[at]);
        const char32_t letter = format[index - 1];
        if (letter == 's') {
            text.append_integer(TRY(local_to_seconds(vm, time)));
        } else if (letter == 'Z' && zone.is<Str>()) {
            text.append(zone.as<Str>());
        } else if (letter != 'Z' || time.tm_isdst >= 0) {
            char field[256];
            text.append(std::string_view(field, strftime(field, sizeof(field), directive, &time)));
        }
    }
    return text.finish();
}

Result<Str*> format_time(Vm& vm, Str& format, Value argument) {
    if (!argument) argument = TRY(local_fields(vm, argument));
    const tm time = TRY(checked_time(vm, argument, "strftime"));
    const bool has_zone = &vm.type_of(argument) == &vm.type(kStructTime);
    Value zone = has_zone ? struct_sequence_field(argument.as<Tuple>(), kVisibleFields) : Value::none();
    if (zone.is_none() && time.tm_isdst >= 0 && vm.state<LocalZone>().rules) {
        const Value names = TRY(get_attribute(vm, TRY(import_module(vm, "time")), vm.name("tzname")));
        zone = TRY(get_item(vm, names, Value::small_int(time.tm_isdst != 0 ? 1 : 0)));
    }
    return spell_time(vm, format, time, zone);
}

Result<Str*> spell_briefly(Vm& vm, tm time) {
    Str* start = TRY(spell_time(vm, vm.name("%a %b %e %H:%M:%S"), time, Value::none()));
    return format_text(vm, "{} {}", start, time.tm_year + kFirstYear);
}

Result<Str*> spell_tuple(Vm& vm, Value argument) {
    return spell_briefly(vm, TRY(checked_time(vm, argument, "asctime")));
}
Result<Str*> spell_timestamp(Vm& vm, Value seconds) { return spell_briefly(vm, TRY(local_time(vm, seconds)).time); }

Result<double> to_timestamp(Vm& vm, Value argument) {
    return static_cast<double>(TRY(local_to_seconds(vm, TRY(from_tuple(vm, argument, "mktime")))));
}

Result<Value> parse_time(Vm& vm, Values arguments) {
    const Value parser = TRY(get_attribute(vm, TRY(import_module(vm, "_strptime")), vm.name("_strptime_time")));
    return call_with(vm, parser, arguments);
}

constexpr Definition kFunctions[] = {
    function<"gmtime(seconds=?, /)", universal_fields>(),
    function<"localtime(seconds=?, /)", local_fields>(),
    function<"mktime(tuple, /)", to_timestamp>(),
    function<"strftime(format, tuple=?, /)", format_time>(),
    function<"asctime(tuple=?, /)", spell_tuple>(),
    function<"ctime(seconds=?, /)", spell_timestamp>(),
    function<"tzset()", reset_zone>(),
    function<"strptime(*args)", parse_time>(),
};

}  // namespace

Result<ZonedTime> local_time(Vm& vm, Value timestamp) {
    const int64_t seconds = TRY(whole_seconds(vm, timestamp));
    const tm universal = TRY(from_seconds(vm, seconds));
    const Value rules = vm.state<LocalZone>().rules;
    if (!rules) return ZonedTime{universal, &vm.name("UTC")};
    const Value facts = TRY(call_method(vm, rules, vm.name("describe"), make_int(vm, seconds)));
    const auto fact = [&](int index) { return get_item(vm, facts, Value::small_int(index)); };
    const int offset = TRY(to_c_int(vm, TRY(fact(0))));
    tm time = TRY(from_seconds(vm, seconds + offset));
    time.tm_gmtoff = offset;
    time.tm_isdst = TRY(to_c_int(vm, TRY(fact(1))));
    return ZonedTime{time, TRY(fact(2))};
}

void add_calendar_functions(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add_class(vm, kStructTime);
    module.add(vm, "_STRUCT_TM_ITEMS", Value::small_int(std::size(kFields)));
    for (const std::string_view name : {"timezone", "altzone", "daylight"}) module.add(vm, name, Value::small_int(0));
    module.add(vm, "tzname", Tuple::of(vm, &vm.name("UTC"), &vm.name("UTC")));
}

}  // namespace fathom
