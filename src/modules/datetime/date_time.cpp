// The class `datetime`.
#include <algorithm>

#include "modules/datetime/datetime.h"
#include "runtime/hooks.h"
#include "runtime/host.h"

namespace fathom::datetime {
namespace {

using civil::floor_divide;
using civil::floor_modulo;

// The result of a class method or of arithmetic. A subclass is called, so that its own constructor has a say.
Result<Value> construct(Vm& vm, Type& type, civil::Day day, TimeOfDay time, Value zone) {
    if (type.is_native) return TRY(make_date_time(vm, type, day, time, zone));
    const auto number = [](int64_t field) { return Value::small_int(field); };
    const Value values[] = {number(day.year),         number(day.month),   number(day.day),
                            number(time.hour),        number(time.minute), number(time.second),
                            number(time.microsecond), zone.or_none(),      number(time.fold)};
    Tuple* keywords = time.fold != 0 ? Tuple::of(vm, &vm.name("fold")) : nullptr;
    return call_with(vm, &type, Arguments{values, std::size(values) - 1, keywords});
}

Result<Value> construct_at(Vm& vm, Type& type, __int128 reading, Value zone) {
    // Dividing one word is far quicker, and what does not fit one is out of range either way.
    const auto near = static_cast<int64_t>(std::clamp<__int128>(reading, INT64_MIN / 2, INT64_MAX / 2));
    const int64_t days = civil::floor_divide(near, kDay);
    return construct(vm, type, TRY(day_in_range(vm, days)), TimeOfDay::of(near - days * kDay), zone);
}

Result<DateTime*> date_time_new(Vm& vm, Type& type, Value year, Value month, Value day_of_month, Value hour,
                                Value minute, Value second, Value microsecond, Value zone, Value fold) {
    civil::Day day = kFirstDay;
    TimeOfDay time;
    if (!day_of_month && TRY(unpack_state(vm, year, &day, &time))) {
        if (!month.is_absent_or_none() && !month.is<Zone>()) return vm.raise(TypeError, "bad tzinfo state arg");
        DateTime* restored = TRY(make_date_time(vm, type, kFirstDay, {}, month));
        restored->day = day;
        restored->time = time;
        return restored;
    }
    TRY(require_day(vm, "datetime", year, month, day_of_month));
    day = TRY(read_day(vm, day, year, month, day_of_month));
    return make_date_time(vm, type, day, TRY(read_time(vm, time, hour, minute, second, microsecond, fold)), zone);
}

Result<Value> date_time_replace(Vm& vm, DateTime& self, Value year, Value month, Value day_of_month, Value hour,
                                Value minute, Value second, Value microsecond, Value zone, Value fold) {
    const civil::Day day = TRY(read_day(vm, self.day, year, month, day_of_month));
    const TimeOfDay time = TRY(read_time(vm, self.time, hour, minute, second, microsecond, fold));
    return construct(vm, self.type(), day, time, zone ? zone : Value(self.zone));
}

// ---- Timestamps and zones

// What a clock shows at a moment: the local one, or else one that keeps UTC.
Result<Value> read_clock(Vm& vm, Type& type, Timestamp moment, bool is_local, Value zone) {
    const int64_t reading = moment.seconds + (is_local ? TRY(local_offset(vm, moment.seconds)) : 0);
    const civil::Day day = civil::day_of(floor_divide(reading, civil::kSecondsPerDay));
    TRY(check_day(vm, day));
    TimeOfDay time = TimeOfDay::of(floor_modulo(reading, civil::kSecondsPerDay) * kSecond + moment.microsecond);
    if (is_local && TRY(moment_of_local(vm, reading, 0)) != moment.seconds) time.fold = 1;
    return construct(vm, type, day, time, zone);
}

Result<Value> read_clock_in(Vm& vm, Type& type, Timestamp moment, Value zone) {
    zone = TRY(zone_argument(vm, zone));
    const Value read = TRY(read_clock(vm, type, moment, !zone, zone));
    return zone ? call_method(vm, zone, vm.name("fromutc"), read) : Result<Value>(read);
}

Timestamp present(Vm& vm) {
    const int64_t now = vm.host().now(Clock::Real) / 1000;
    return {floor_divide(now, kSecond), static_cast<int>(floor_modulo(now, kSecond))};
}

Result<Value> now(Vm& vm, Type& type, Value zone) { return read_clock_in(vm, type, present(vm), zone); }

Status warn_of_naive_utc(Vm& vm, std::string_view method, std::string_view replacement) {
    return warn(vm, DeprecationWarning,
                *format_text(vm,
                             "datetime.datetime.{}() is deprecated and scheduled for removal in a future version. Use "
                             "timezone-aware objects to represent datetimes in UTC: datetime.datetime.{}.",
                             method, replacement));
}

Result<Value> utc_now(Vm& vm, Type& type) {
    TRY(warn_of_naive_utc(vm, "utcnow", "now(datetime.UTC)"));
    return read_clock(vm, type, present(vm), false, {});
}

Result<Value> from_timestamp(Vm& vm, Type& type, Value timestamp, Value zone) {
    return read_clock_in(vm, type, TRY(read_timestamp(vm, timestamp, false)), zone);
}

Result<Value> utc_from_timestamp(Vm& vm, Type& type, Value timestamp) {
    TRY(warn_of_naive_utc(vm, "utcfromtimestamp", "fromtimestamp(timestamp, datetime.UTC)"));
    return read_clock(vm, type, TRY(read_timestamp(vm, timestamp, false)), false, {});
}

Result<int64_t> local_seconds(Vm& vm, DateTime& self) {
    return moment_of_local(vm, floor_divide(self.reading(), kSecond), self.time.fold);
}

Raised raise_mixed(Vm& vm, std::string_view verb) {
    return vm.raise(TypeError, "can't {} offset-naive and offset-aware datetimes", verb);
}

Result<Value> to_timestamp(Vm& vm, DateTime& self) {
    if (!self.zone)
        return make_float(vm, static_cast<double>(TRY(local_seconds(vm, self))) + self.time.microsecond / 1e6);
    const Offset offset = TRY(offset_of(vm, self));
    if (!offset.is_known) return raise_mixed(vm, "subtract");
    return integer_operation(vm, BinaryOperator::TrueDivide, {Value::small_int(self.reading() - offset.amount)},
                             {Value::small_int(kSecond)});
}

Result<Value> as_time_zone(Vm& vm, DateTime& self, Value zone) {
    zone = TRY(zone_argument(vm, zone));
    if (zone && zone == self.zone) return &self;
    const Offset offset = TRY(offset_of(vm, self));
    const int64_t moment = offset.is_known ? self.reading() - offset.amount
                                           : TRY(local_seconds(vm, self)) * kSecond + self.time.microsecond;
    if (!zone) zone = TRY(local_zone(vm, floor_divide(moment, kSecond)));
    return call_method(vm, zone, vm.name("fromutc"), TRY(construct_at(vm, self.type(), moment, zone)));
}

// ---- Conversions

Result<Value> combine(Vm& vm, Type& type, Date& date, Time& time, Value zone) {
    return construct(vm, type, date.day, time.time, zone ? zone : Value(time.zone));
}

Result<Value> from_iso(Vm& vm, Type& type, Str& text) {
    const IsoFields fields = TRY(parse_iso(vm, text, IsoForm::DateTime));
    return construct(vm, type, fields.day, fields.time, fields.zone);
}

Result<Date*> to_date(Vm& vm, DateTime& self) { return make_date(vm, vm.type<Date>(), self.day); }
Result<Time*> to_time(Vm& vm, DateTime& self) { return make_time(vm, vm.type<Time>(), self.time, {}); }
Result<Time*> to_zoned_time(Vm& vm, DateTime& self) { return make_time(vm, vm.type<Time>(), self.time, self.zone); }

Result<Value> time_tuple(Vm& vm, DateTime& self) {
    const Offset saving = TRY(offset_in(vm, self.zone, &self, "dst"));
    return make_time_tuple(vm, self.day, self.time, !saving.is_known ? -1 : saving.amount != 0 ? 1 : 0);
}

Result<Value> utc_time_tuple(Vm& vm, DateTime& self) {
    const int64_t moment = self.reading() - TRY(offset_of(vm, self)).amount;
    const civil::Day day = TRY(day_in_range(vm, floor_divide(moment, kDay)));
    return make_time_tuple(vm, day, TimeOfDay::of(floor_modulo(moment, kDay)), 0);
}

Result<Str*> to_iso(Vm& vm, DateTime& self, Value separator, Str& precision) {
    if (!separator.is<Str>()) {
        return vm.raise(TypeError, "isoformat() argument 'sep' must be a unicode character, not {}",
                        vm.type_of(separator));
    }
    if (const size_t size = separator.as<Str>().size(); size != 1) {
        return vm.raise(TypeError, "isoformat(): argument 'sep' must be a unicode character, not a string of length {}",
                        size);
    }
    StrBuilder text(vm);
    append_day(text, self.day);
    text.append(separator.as<Str>());
    TRY(append_time(vm, text, self.time, precision));
    append_offset(text, TRY(offset_of(vm, self)), ":");
    return text.finish();
}

Result<Value> date_time_str(Vm& vm, DateTime& self) {
    return call_method(vm, &self, vm.name("isoformat"), &vm.name(" "));
}
Str* like_ctime(Vm& vm, DateTime& self) { return spell_like_ctime(vm, self.day, self.time); }

Result<Str*> date_time_repr(Vm& vm, DateTime& self) {
    const Str* time = TRY(spell_time_arguments(vm, self.time, self.zone, true));
    return format_text(vm, "{}({}, {}, {}, {})", self.type(), self.day.year, self.day.month, self.day.day, time);
}

// ---- Arithmetic and comparison

// Within one zone the readings count, and between zones the moments. It is unknown if only one has an offset.
Result<Offset> difference_of(Vm& vm, DateTime& left, DateTime& right) {
    const int64_t readings = left.reading() - right.reading();
    if (left.zone == right.zone) return Offset{readings, true};
    const Offset first = TRY(offset_of(vm, left));
    const Offset second = TRY(offset_of(vm, right));
    return Offset{readings - first.amount + second.amount, first.is_known == second.is_known};
}

Result<Offset> offset_with_fold(Vm& vm, DateTime& self, int fold) {
    if (!self.zone || self.time.fold == fold) return offset_of(vm, self);
    TimeOfDay time = self.time;
    time.fold = fold;
    return offset_of(vm, *TRY(make_date_time(vm, self.type(), self.day, time, self.zone)));
}

Result<bool> depends_on_fold(Vm& vm, DateTime& self) {
    const Offset first = TRY(offset_with_fold(vm, self, 0));
    return first != TRY(offset_with_fold(vm, self, 1));
}

Result<Value> date_time_add(Vm& vm, DateTime& self, Value other) {
    return other.is<Delta>() ? shifted(vm, self, other.as<Delta>().total()) : Result<Value>(Value::not_implemented());
}

Result<Value> date_time_subtract(Vm& vm, DateTime& self, Value other) {
    if (other.is<Delta>()) return shifted(vm, self, -other.as<Delta>().total());
    if (!other.is<DateTime>()) return Value::not_implemented();
    const Offset difference = TRY(difference_of(vm, self, other.as<DateTime>()));
    if (!difference.is_known) return raise_mixed(vm, "subtract");
    return TRY(make_delta(vm, difference.amount));
}

Result<Value> compare_with(Vm& vm, Comparison comparison, DateTime& self, Value value) {
    DateTime* other = value.try_as<DateTime>();
    if (other == nullptr) return Value::not_implemented();
    if (other->zone == self.zone) return Value::boolean(holds(comparison, self.rank(), other->rank()));
    const Offset difference = TRY(difference_of(vm, self, *other));
    if (!is_equality(comparison)) {
        if (!difference.is_known) return raise_mixed(vm, "compare");
        return Value::boolean(holds(comparison, difference.amount, int64_t{0}));
    }
    bool is_equal = difference.is_known && difference.amount == 0;
    // PEP 495: a reading whose offset depends on its fold equals nothing in another zone, or hashes could not agree.
    if (is_equal && self.zone != other->zone)
        is_equal = !TRY(depends_on_fold(vm, self)) && !TRY(depends_on_fold(vm, *other));
    return Value::boolean(is_equal == (comparison == Comparison::Equal));
}

template <Comparison Which>
Result<Value> date_time_compare(Vm& vm, DateTime& self, Value other) {
    return compare_with(vm, Which, self, other);
}

Result<Hash> date_time_hash(Vm& vm, DateTime& self) {
    const int64_t moment = self.reading() - TRY(offset_with_fold(vm, self, 0)).amount;
    return Hash{hash_bytes(&moment, sizeof(moment))};
}

constexpr Definition kOwn[] = {
    constructor<"__new__(cls, year=?, month=?, day=?, hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)",
                date_time_new>(),
    method<"replace(self, /, year=?, month=?, day=?, hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)",
           date_time_replace>(),
    method<
        "__replace__(self, /, year=?, month=?, day=?, hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)",
        date_time_replace>(),
    class_method<"now(cls, /, tz=None)", now>(),
    class_method<"utcnow(cls, /)", utc_now>(),
    class_method<"fromtimestamp(cls, /, timestamp, tz=None)", from_timestamp>(),
    class_method<"utcfromtimestamp(cls, timestamp, /)", utc_from_timestamp>(),
    class_method<"combine(cls, /, date, time, tzinfo=?)", combine>(),
    class_method<"fromisoformat(cls, string, /)", from_iso>(),
    class_method<"strptime(cls, string, format, /)", parse_with_format<"_strptime_datetime_datetime">>(),
    method<"timestamp(self, /)", to_timestamp>(),
    method<"astimezone(self, /, tz=None)", as_time_zone>(),
    method<"date(self, /)", to_date>(),
    method<"time(self, /)", to_time>(),
    method<"timetz(self, /)", to_zoned_time>(),
    method<"timetuple(self, /)", time_tuple>(),
    method<"utctimetuple(self, /)", utc_time_tuple>(),
    method<"isoformat(self, /, sep='T', timespec='auto')", to_iso>(),
    method<"ctime(self, /)", like_ctime>(),
    method<"__str__(self, /)", date_time_str>(),
    method<"__repr__(self, /)", date_time_repr>(),
    method<"__add__(self, value, /)", date_time_add>(),
    method<"__radd__(self, value, /)", date_time_add>(),
    method<"__sub__(self, value, /)", date_time_subtract>(),
    FATHOM_COMPARISON_METHODS(date_time_compare),
    method<"__hash__(self, /)", date_time_hash>(),
};
constexpr auto kDefinitions = join_definitions(kOwn, ZonedMethods<DateTime>::kDefinitions);

}  // namespace

constinit const ClassSpec DateTime::kClass =
    describe_class<DateTime>("datetime.datetime", kDefinitions, kSubclassable, {.base = &Date::kClass});

Result<DateTime*> make_date_time(Vm& vm, Type& type, civil::Day day, TimeOfDay time, Value zone) {
    TRY(check_day(vm, day));
    TRY(check_time(vm, time));
    zone = TRY(zone_argument(vm, zone));
    auto* made = vm.make<DateTime>(type);
    made->day = day;
    made->time = time;
    made->zone = zone;
    return made;
}

Result<Value> shifted(Vm& vm, DateTime& self, __int128 amount) {
    return construct_at(vm, self.type(), self.reading() + amount, self.zone);
}

}  // namespace fathom::datetime
