// The class `date`.
#include "builtins/types/struct_sequence.h"
#include "modules/datetime/datetime.h"
#include "modules/support/host_calls.h"
#include "runtime/hooks.h"

namespace fathom::datetime {
namespace {

constexpr int64_t kOrdinalOfEpoch = 1 - kFirstDay.number();

// The result of a class method or of arithmetic. A subclass is called, so that its own constructor has a say.
Result<Value> construct(Vm& vm, Type& type, civil::Day day) {
    if (&type == &vm.type<Date>()) return TRY(make_date(vm, type, day));
    return call(vm, &type, make_int(vm, day.year), Value::small_int(day.month), Value::small_int(day.day));
}

Result<Date*> date_new(Vm& vm, Type& type, Value year, Value month, Value day_of_month) {
    if (civil::Day day = kFirstDay; !month && !day_of_month && TRY(unpack_state(vm, year, &day, nullptr))) {
        auto* restored = vm.make<Date>(type);
        restored->day = day;
        return restored;
    }
    TRY(require_day(vm, "date", year, month, day_of_month));
    return make_date(vm, type, TRY(read_day(vm, kFirstDay, year, month, day_of_month)));
}

Result<Value> today(Vm& vm, Type& type) {
    const Value now = TRY(call_method(vm, TRY(import_module(vm, "time")), vm.name("time")));
    return call_method(vm, &type, vm.name("fromtimestamp"), now);
}

Result<Value> from_timestamp(Vm& vm, Type& type, Value timestamp) {
    const int64_t seconds = TRY(read_timestamp(vm, timestamp, true)).seconds;
    const int64_t reading = seconds + TRY(local_offset(vm, seconds));
    return construct(vm, type, civil::day_of(civil::floor_divide(reading, civil::kSecondsPerDay)));
}

Result<Value> from_ordinal(Vm& vm, Type& type, Value argument) {
    const int ordinal = TRY(to_c_int(vm, argument));
    if (ordinal < 1) return vm.raise(ValueError, "ordinal must be >= 1");
    return construct(vm, type, civil::day_of(ordinal - kOrdinalOfEpoch));
}

Result<Value> from_iso(Vm& vm, Type& type, Str& text) {
    return construct(vm, type, TRY(parse_iso(vm, text, IsoForm::Date)).day);
}

Result<Value> from_week_date(Vm& vm, Type& type, Value year, Value week, Value weekday) {
    const civil::Day given = TRY(read_day(vm, kFirstDay, year, week, weekday));
    return construct(vm, type, TRY(day_of_week_date(vm, static_cast<int>(given.year), given.month, given.day)));
}

Result<Value> date_replace(Vm& vm, Date& self, Value year, Value month, Value day) {
    return construct(vm, self.type(), TRY(read_day(vm, self.day, year, month, day)));
}

Result<Value> add_days(Vm& vm, Date& self, int64_t days) {
    if (const int64_t day = self.day.day + days; day >= 1 && day <= 28) {
        return construct(vm, self.type(), {self.day.year, self.day.month, static_cast<int>(day)});
    }
    return construct(vm, self.type(), TRY(day_in_range(vm, self.day.number() + days)));
}

Result<Value> date_add(Vm& vm, Date& self, Value other) {
    if (!other.is<Delta>() || Value(&self).is<DateTime>()) return Value::not_implemented();
    return add_days(vm, self, other.as<Delta>().days);
}

Result<Value> date_subtract(Vm& vm, Date& self, Value other) {
    if (other.is<DateTime>() || Value(&self).is<DateTime>()) return Value::not_implemented();
    if (other.is<Delta>()) return add_days(vm, self, -other.as<Delta>().days);
    if (!other.is<Date>()) return Value::not_implemented();
    return TRY(make_delta(vm, static_cast<__int128>(self.day.number() - other.as<Date>().day.number()) * kDay));
}

// Ordered as the days are, and cheaper than their numbers.
int64_t key_of(const Date& date) { return (date.day.year * 16 + date.day.month) * 32 + date.day.day; }

template <Comparison Which>
Value date_compare(Vm& /*vm*/, Date& self, Value other) {
    if (!other.is<Date>() || other.is<DateTime>() || Value(&self).is<DateTime>()) return Value::not_implemented();
    return Value::boolean(holds(Which, key_of(self), key_of(other.as<Date>())));
}

Hash date_hash(Vm& /*vm*/, Date& self) { return key_of(self); }
int64_t get_year(Vm& /*vm*/, Date& self) { return self.day.year; }
int get_month(Vm& /*vm*/, Date& self) { return self.day.month; }
int get_day(Vm& /*vm*/, Date& self) { return self.day.day; }
int64_t to_ordinal(Vm& /*vm*/, Date& self) { return self.day.number() + kOrdinalOfEpoch; }

template <int Monday>
int weekday(Vm& /*vm*/, Date& self) {
    return civil::weekday_of(self.day.number()) + Monday;
}

constexpr std::string_view kWeekDateFields[] = {"year", "week", "weekday"};
constinit const StructSequenceSpec kWeekDate = describe_struct_sequence("datetime.IsoCalendarDate", kWeekDateFields);

Tuple* to_week_date(Vm& vm, Date& self) {
    const int64_t number = self.day.number();
    int64_t year = self.day.year + 1;
    while (civil::first_week_of(year) > number) --year;
    const int64_t days = number - civil::first_week_of(year);
    const Value fields[] = {Value::small_int(year), Value::small_int(days / 7 + 1), Value::small_int(days % 7 + 1)};
    return make_struct_sequence(vm, kWeekDate, fields);
}

// Its class has no public name, so it is pickled as a plain tuple.
Tuple* reduce_week_date(Vm& vm, Tuple& self) {
    return Tuple::of(vm, &vm.type<Tuple>(), Tuple::of(vm, Tuple::create(vm, self.values())));
}

constexpr Definition kWeekDateDefinitions[] = {method<"__reduce__(self, /)", reduce_week_date>()};

Result<Value> time_tuple(Vm& vm, Date& self) { return make_time_tuple(vm, self.day, {}, -1); }
Str* like_ctime(Vm& vm, Date& self) { return spell_like_ctime(vm, self.day, {}); }

Result<Value> format_date(Vm& vm, Date& self, Str& format) {
    const Value fields = TRY(call_method(vm, &self, vm.name("timetuple")));
    const DateTime* moment = Value(&self).try_as<DateTime>();
    if (moment == nullptr) return format_fields(vm, format, fields, 0, {}, {});
    return format_fields(vm, format, fields, moment->time.microsecond, moment->zone, &self);
}

Str* to_iso(Vm& vm, Date& self) {
    StrBuilder text(vm);
    append_day(text, self.day);
    return text.finish();
}

Str* date_repr(Vm& vm, Date& self) {
    return format_text(vm, "{}({}, {}, {})", self.type(), self.day.year, self.day.month, self.day.day);
}

Tuple* date_reduce(Vm& vm, Date& self) {
    return Tuple::of(vm, &self.type(), Tuple::of(vm, pack_state(vm, &self.day, nullptr, 0)));
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, year=?, month=?, day=?)", date_new>(),
    class_method<"today(cls, /)", today>(),
    class_method<"fromtimestamp(cls, timestamp, /)", from_timestamp>(),
    class_method<"fromordinal(cls, ordinal, /)", from_ordinal>(),
    class_method<"fromisoformat(cls, string, /)", from_iso>(),
    class_method<"fromisocalendar(cls, year, week, day)", from_week_date>(),
    class_method<"strptime(cls, string, format, /)", parse_with_format<"_strptime_datetime_date">>(),
    method<"__replace__(self, /, year=?, month=?, day=?)", date_replace>(),
    method<"replace(self, /, year=?, month=?, day=?)", date_replace>(),
    method<"__add__(self, value, /)", date_add>(),
    method<"__radd__(self, value, /)", date_add>(),
    method<"__sub__(self, value, /)", date_subtract>(),
    FATHOM_COMPARISON_METHODS(date_compare),
    method<"__hash__(self, /)", date_hash>(),
    method<"toordinal(self, /)", to_ordinal>(),
    method<"weekday(self, /)", weekday<0>>(),
    method<"isoweekday(self, /)", weekday<1>>(),
    method<"isocalendar(self, /)", to_week_date>(),
    method<"timetuple(self, /)", time_tuple>(),
    method<"ctime(self, /)", like_ctime>(),
    method<"strftime(self, /, format)", format_date>(),
    method<"isoformat(self, /)", to_iso>(),
    method<"__format__(self, format_spec, /)", format_with_spec>(),
    method<"__str__(self, /)", call_isoformat>(),
    method<"__repr__(self, /)", date_repr>(),
    method<"__reduce__(self, /)", date_reduce>(),
    property<"year", get_year>(),
    property<"month", get_month>(),
    property<"day", get_day>(),
};

void finish_class(Vm& vm, Type& /*type*/) { add_definitions(vm, vm.type(kWeekDate), kWeekDateDefinitions); }

}  // namespace

constinit const ClassSpec Date::kClass =
    describe_class<Date>("datetime.date", kDefinitions, kSubclassable, {.finish = finish_class});

Result<Date*> make_date(Vm& vm, Type& type, civil::Day day) {
    TRY(check_day(vm, day));
    auto* date = vm.make<Date>(type);
    date->day = day;
    return date;
}

}  // namespace fathom::datetime
