// The layouts of the `_datetime` module, and what its classes share. https://docs.python.org/3.15/library/datetime.html
#pragma once

#include <cstdint>

#include "modules/support/civil_calendar.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/text/str_builder.h"

namespace fathom::datetime {

// Moments and offsets are counted in microseconds. A moment counts from 1970, on whatever clock it was read.
inline constexpr int64_t kSecond = 1'000'000;
inline constexpr int64_t kMinute = 60 * kSecond;
inline constexpr int64_t kHour = 60 * kMinute;
inline constexpr int64_t kDay = 24 * kHour;

inline constexpr civil::Day kFirstDay = {1, 1, 1};
inline constexpr civil::Day kLastDay = {9999, 12, 31};
inline constexpr int64_t kMostDays = 999'999'999;  // of a timedelta

// ---- timedelta

struct Delta : Object {
    static const ClassSpec kClass;

    int64_t days;
    int64_t rest;  // less than a day, and not negative

    __int128 total() const { return static_cast<__int128>(days) * kDay + rest; }
};

Result<Delta*> make_delta(Vm& vm, __int128 total);

// ---- tzinfo and timezone

struct Zone : Object {
    static const ClassSpec kClass;
};

struct FixedZone : Zone {
    static const ClassSpec kClass;

    Field<Delta> offset;
    Slot name;

    void trace(Tracer& trace) const { trace(offset, name); }
};

// A zone's answer, which may be None.
struct Offset {
    int64_t amount = 0;
    bool is_known = false;

    bool operator==(const Offset&) const = default;
};

FixedZone& utc(Vm& vm);
// `name` may be empty.
Result<Value> make_fixed_zone(Vm& vm, int64_t offset, Value name);
// A `tzinfo` argument. Everywhere here, no zone is the empty Value.
Result<Value> zone_argument(Vm& vm, Value zone);
// Calls utcoffset() or dst(), and checks that the answer is None or a timedelta of less than a day.
Result<Value> ask_zone(Vm& vm, Value zone, Literal method, Value moment);
Result<Offset> offset_in(Vm& vm, Value zone, Value moment, Literal method = "utcoffset");
Result<Value> name_in(Vm& vm, Value zone, Value moment);

// ---- date, time and datetime

struct TimeOfDay {
    int hour = 0;
    int minute = 0;
    int second = 0;
    int microsecond = 0;
    int fold = 0;

    int64_t total() const { return hour * kHour + minute * kMinute + second * kSecond + microsecond; }
    static TimeOfDay of(int64_t total) {
        const auto part = [&](int64_t unit, int64_t count) { return static_cast<int>(total / unit % count); };
        return {part(kHour, 24), part(kMinute, 60), part(kSecond, 60), part(1, kSecond)};
    }
};

struct Date : Object {
    static const ClassSpec kClass;

    civil::Day day;
};

struct Time : Object {
    static const ClassSpec kClass;

    TimeOfDay time;
    Slot zone;

    Value zone_subject() { return Value::none(); }  // what its zone is asked about
    void trace(Tracer& trace) const { trace(zone); }
};

struct DateTime : Date {
    static const ClassSpec kClass;

    TimeOfDay time;
    Slot zone;

    int64_t reading() const { return day.number() * kDay + time.total(); }
    // In the same order as the reading, and quicker to find.
    int64_t rank() const { return ((day.year * 16 + day.month) * 32 + day.day) * kDay + time.total(); }
    Value zone_subject() { return this; }
    void trace(Tracer& trace) const { trace(zone); }
};

// These three check their fields, and run no Python code.
Result<Date*> make_date(Vm& vm, Type& type, civil::Day day);
Result<Time*> make_time(Vm& vm, Type& type, TimeOfDay time, Value zone);
Result<DateTime*> make_date_time(Vm& vm, Type& type, civil::Day day, TimeOfDay time, Value zone);
// self + amount
Result<Value> shifted(Vm& vm, DateTime& self, __int128 amount);

// ---- Fields

// Each argument that is not empty replaces its field.
Result<civil::Day> read_day(Vm& vm, civil::Day day, Value year, Value month, Value day_of_month);
Result<TimeOfDay> read_time(Vm& vm, TimeOfDay time, Value hour, Value minute, Value second, Value microsecond,
                            Value fold);
Status require_day(Vm& vm, std::string_view caller, Value year, Value month, Value day_of_month);
Status check_day(Vm& vm, civil::Day day);
Status check_time(Vm& vm, TimeOfDay time);
// Raises OverflowError outside the years 1 to 9999.
Result<civil::Day> day_in_range(Vm& vm, __int128 number);
Result<civil::Day> day_of_week_date(Vm& vm, int year, int week, int weekday);
// The bytes that pickle keeps of a day, of a time, or of both. `protocol` decides whether the fold is among them.
Value pack_state(Vm& vm, const civil::Day* day, const TimeOfDay* time, int64_t protocol);
// False if the value is not such a state. Only the month, or else the hour, is checked, as in CPython: any other
// field may be as large as its bytes allow.
Result<bool> unpack_state(Vm& vm, Value state, civil::Day* day, TimeOfDay* time);
Result<Value> make_time_tuple(Vm& vm, civil::Day day, TimeOfDay time, int is_summer);

// ---- Timestamps and local time

struct Timestamp {
    int64_t seconds;
    int microsecond;
};

// Rounds down, or else to the nearest microsecond.
Result<Timestamp> read_timestamp(Vm& vm, Value timestamp, bool rounds_down);
// How many seconds the local clock is ahead of UTC at a moment.
Result<int64_t> local_offset(Vm& vm, int64_t seconds);
// The moment at which the local clock shows a reading, both in seconds.
Result<int64_t> moment_of_local(Vm& vm, int64_t reading, int fold);
// The fixed zone that is in force locally at a moment.
Result<Value> local_zone(Vm& vm, int64_t seconds);

// ---- Text

void append_padded(StrBuilder& text, int64_t number, size_t width);
void append_day(StrBuilder& text, civil::Day day);
Status append_time(Vm& vm, StrBuilder& text, TimeOfDay time, const Str& precision);
void append_offset(StrBuilder& text, Offset offset, std::string_view separator);
// The arguments that a repr shows of a time.
Result<Str*> spell_time_arguments(Vm& vm, TimeOfDay time, Value zone, bool has_fold_first);
Str* spell_like_ctime(Vm& vm, civil::Day day, TimeOfDay time);
// strftime(). `subject` is what the zone is asked about.
Result<Value> format_fields(Vm& vm, Str& format, Value fields, int microsecond, Value zone, Value subject);
// strptime(), through one of the functions of `_strptime`.
template <FixedText Function>
Result<Value> parse_with_format(Vm& vm, Type& type, Str& text, Str& format) {
    return call_method(vm, TRY(import_module(vm, "_strptime")), vm.name(Function.characters), &type, &text, &format);
}
// `__format__`
Result<Value> format_with_spec(Vm& vm, Value self, Str& spec);
// `__str__`
Result<Value> call_isoformat(Vm& vm, Value self);

struct IsoFields {
    civil::Day day = kFirstDay;
    TimeOfDay time;
    Value zone;
};
enum class IsoForm : uint8_t { Date, Time, DateTime };
Result<IsoFields> parse_iso(Vm& vm, Str& text, IsoForm form);

// ---- What time and datetime have in common

template <class T>
Result<Offset> offset_of(Vm& vm, T& self) {
    return offset_in(vm, self.zone, self.zone_subject());
}

template <class T>
struct ZonedMethods {
    template <int TimeOfDay::*Field>
    static int field(Vm& /*vm*/, T& self) {
        return self.time.*Field;
    }
    static Value zone(Vm& /*vm*/, T& self) { return self.zone.or_none(); }
    static Result<Value> offset(Vm& vm, T& self) { return ask_zone(vm, self.zone, "utcoffset", self.zone_subject()); }
    static Result<Value> saving(Vm& vm, T& self) { return ask_zone(vm, self.zone, "dst", self.zone_subject()); }
    static Result<Value> name(Vm& vm, T& self) { return name_in(vm, self.zone, self.zone_subject()); }

    static Tuple* reduce(Vm& vm, T& self, int64_t protocol) {
        const civil::Day* day = nullptr;
        if constexpr (std::is_same_v<T, DateTime>) day = &self.day;
        const Value state = pack_state(vm, day, &self.time, protocol);
        return Tuple::of(vm, &self.type(), self.zone ? Tuple::of(vm, state, self.zone) : Tuple::of(vm, state));
    }
    static Tuple* reduce_portably(Vm& vm, T& self) { return reduce(vm, self, 2); }

    static constexpr Definition kDefinitions[] = {
        property<"hour", field<&TimeOfDay::hour>>(),
        property<"minute", field<&TimeOfDay::minute>>(),
        property<"second", field<&TimeOfDay::second>>(),
        property<"microsecond", field<&TimeOfDay::microsecond>>(),
        property<"fold", field<&TimeOfDay::fold>>(),
        property<"tzinfo", zone>(),
        method<"utcoffset(self, /)", offset>(),
        method<"dst(self, /)", saving>(),
        method<"tzname(self, /)", name>(),
        method<"__reduce_ex__(self, protocol, /)", reduce>(),
        method<"__reduce__(self, /)", reduce_portably>(),
    };
};

}  // namespace fathom::datetime
