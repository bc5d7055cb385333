// The classes `tzinfo` and `timezone`, the questions that other classes put to a zone, and the local zone.
#include <cstdlib>

#include "modules/datetime/datetime.h"
#include "modules/time/calendar.h"

namespace fathom::datetime {
namespace {

bool is_within_a_day(const Delta& offset) { return offset.total() > -kDay && offset.total() < kDay; }

Raised raise_too_far(Vm& vm, Value offset) {
    return vm.raise(ValueError,
                    "offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24), not {}",
                    TRY(repr(vm, offset)));
}

Result<DateTime*> moment_to_convert(Vm& vm, Zone& zone, Value moment, std::string_view wanted) {
    if (!moment.is<DateTime>()) return vm.raise(TypeError, "fromutc: argument must be {}", wanted);
    if (moment.as<DateTime>().zone != &zone) return vm.raise(ValueError, "fromutc: dt.tzinfo is not self");
    return &moment.as<DateTime>();
}

// ---- tzinfo

template <FixedText Name>
Status left_to_subclass(Vm& vm, Zone& /*self*/, Value /*moment*/) {
    return vm.raise(NotImplementedError, "a tzinfo subclass must implement {}()", Name.view());
}

// Goes to standard time, and asks there whether summer time is in force.
Result<Value> zone_from_utc(Vm& vm, Zone& self, Value argument) {
    DateTime& moment = *TRY(moment_to_convert(vm, self, argument, "a datetime"));
    const Offset offset = TRY(offset_in(vm, &self, &moment));
    if (!offset.is_known) return vm.raise(ValueError, "fromutc: non-None utcoffset() result required");
    const Offset saving = TRY(offset_in(vm, &self, &moment, "dst"));
    if (!saving.is_known) return vm.raise(ValueError, "fromutc: non-None dst() result required");
    const Value standard = TRY(shifted(vm, moment, offset.amount - saving.amount));
    const Offset actual = TRY(offset_in(vm, &self, standard, "dst"));
    if (!actual.is_known || !standard.is<DateTime>()) {
        return vm.raise(ValueError, "fromutc: tz.dst() gave inconsistent results; cannot convert");
    }
    return actual.amount == 0 ? Result<Value>(standard) : shifted(vm, standard.as<DateTime>(), actual.amount);
}

Result<Tuple*> zone_reduce(Vm& vm, Zone& self) {
    const Value get_arguments = TRY(find_attribute(vm, &self, vm.name("__getinitargs__")));
    const Value arguments = get_arguments ? TRY(call(vm, get_arguments)) : Value(vm.empty_tuple);
    return Tuple::of(vm, &self.type(), arguments, TRY(call_method(vm, &self, vm.name("__getstate__"))));
}

constexpr Definition kZoneDefinitions[] = {
    blank_constructor(),
    method<"utcoffset(self, dt, /)", left_to_subclass<"utcoffset">>(),
    method<"dst(self, dt, /)", left_to_subclass<"dst">>(),
    method<"tzname(self, dt, /)", left_to_subclass<"tzname">>(),
    method<"fromutc(self, dt, /)", zone_from_utc>(),
    method<"__reduce__(self, /)", zone_reduce>(),
};

// ---- timezone

Result<Value> fixed_new(Vm& vm, Type& /*type*/, Delta& offset, Value name) {
    if (name && !name.is<Str>())
        return vm.raise(TypeError, "timezone() argument 'name' must be str, not {}", vm.type_of(name));
    if (!name && offset.total() == 0) return &utc(vm);
    if (!is_within_a_day(offset)) return raise_too_far(vm, &offset);
    auto* zone = vm.make<FixedZone>();
    zone->offset = &offset;
    zone->name = name;
    return zone;
}

Status check_moment(Vm& vm, Value moment, std::string_view method) {
    if (moment.is_none() || moment.is<DateTime>()) return {};
    return vm.raise(TypeError, "{}(dt) argument must be a datetime instance or None, not {}", method,
                    vm.type_of(moment));
}

Result<Value> fixed_offset(Vm& vm, FixedZone& self, Value moment) {
    TRY(check_moment(vm, moment, "utcoffset"));
    return self.offset.get();
}

Status fixed_saving(Vm& vm, FixedZone& /*self*/, Value moment) { return check_moment(vm, moment, "dst"); }

Value fixed_str(Vm& vm, FixedZone& self) {
    if (self.name) return self.name;
    const auto amount = static_cast<int64_t>(self.offset->total());
    StrBuilder text(vm);
    text.append("UTC");
    append_offset(text, {amount, amount != 0}, ":");
    return text.finish();
}

Result<Value> fixed_name(Vm& vm, FixedZone& self, Value moment) {
    TRY(check_moment(vm, moment, "tzname"));
    return fixed_str(vm, self);
}

Result<Value> fixed_from_utc(Vm& vm, FixedZone& self, Value moment) {
    return shifted(vm, *TRY(moment_to_convert(vm, self, moment, "a datetime")), self.offset->total());
}

Result<Str*> fixed_repr(Vm& vm, FixedZone& self) {
    if (&self == &utc(vm)) return format_text(vm, "{}.utc", self.type());
    const Str* offset = TRY(repr(vm, self.offset));
    if (!self.name) return format_text(vm, "{}({})", self.type(), offset);
    return format_text(vm, "{}({}, {})", self.type(), offset, TRY(repr(vm, self.name)));
}

template <bool IsEqual>
Value fixed_compare(Vm& /*vm*/, FixedZone& self, Value other) {
    if (!other.is<FixedZone>()) return Value::not_implemented();
    return Value::boolean((self.offset->total() == other.as<FixedZone>().offset->total()) == IsEqual);
}

Result<Hash> fixed_hash(Vm& vm, FixedZone& self) { return hash_of(vm, self.offset); }

Tuple* fixed_arguments(Vm& vm, FixedZone& self) {
    return self.name ? Tuple::of(vm, self.offset, self.name) : Tuple::of(vm, self.offset);
}

constexpr Definition kFixedDefinitions[] = {
    constructor<"__new__(cls, offset, name=?)", fixed_new>(),
    method<"utcoffset(self, dt, /)", fixed_offset>(),
    method<"dst(self, dt, /)", fixed_saving>(),
    method<"tzname(self, dt, /)", fixed_name>(),
    method<"fromutc(self, dt, /)", fixed_from_utc>(),
    method<"__eq__(self, value, /)", fixed_compare<true>>(),
    method<"__ne__(self, value, /)", fixed_compare<false>>(),
    method<"__hash__(self, /)", fixed_hash>(),
    method<"__repr__(self, /)", fixed_repr>(),
    method<"__str__(self, /)", fixed_str>(),
    method<"__getinitargs__(self, /)", fixed_arguments>(),
};

}  // namespace

constinit const ClassSpec Zone::kClass = describe_class<Zone>("datetime.tzinfo", kZoneDefinitions, kSubclassable);
constinit const ClassSpec FixedZone::kClass =
    describe_class<FixedZone>("datetime.timezone", kFixedDefinitions, 0, {.base = &Zone::kClass});

FixedZone& utc(Vm& vm) {
    auto& zone = vm.state<FixedZone>();
    if (zone.offset == nullptr) zone.offset = vm.make<Delta>();
    return zone;
}

Result<Value> make_fixed_zone(Vm& vm, int64_t offset, Value name) {
    return fixed_new(vm, vm.type<FixedZone>(), *TRY(make_delta(vm, offset)), name);
}

Result<Value> zone_argument(Vm& vm, Value zone) {
    if (zone.is_absent_or_none()) return Value();
    if (zone.is<Zone>()) return zone;
    return vm.raise(TypeError, "tzinfo argument must be None or of a tzinfo subclass, not type '{}'", vm.type_of(zone));
}

Result<Value> ask_zone(Vm& vm, Value zone, Literal method, Value moment) {
    const Value answer = zone ? TRY(call_method(vm, zone, vm.name(method), moment)) : Value::none();
    if (answer.is_none() || (answer.is<Delta>() && is_within_a_day(answer.as<Delta>()))) return answer;
    if (!answer.is<Delta>()) {
        return vm.raise(TypeError, "tzinfo.{}() must return None or timedelta, not '{}'", method.text,
                        vm.type_of(answer));
    }
    return raise_too_far(vm, answer);
}

Result<Offset> offset_in(Vm& vm, Value zone, Value moment, Literal method) {
    const Value answer = TRY(ask_zone(vm, zone, method, moment));
    return answer.is_none() ? Offset{} : Offset{static_cast<int64_t>(answer.as<Delta>().total()), true};
}

Result<Value> name_in(Vm& vm, Value zone, Value moment) {
    const Value name = zone ? TRY(call_method(vm, zone, vm.name("tzname"), moment)) : Value::none();
    if (name.is_none() || name.is<Str>()) return name;
    return vm.raise(TypeError, "tzinfo.tzname() must return None or a string, not '{}'", vm.type_of(name));
}

Result<int64_t> local_offset(Vm& vm, int64_t seconds) {
    return int64_t{TRY(local_time(vm, make_int(vm, seconds))).time.tm_gmtoff};
}

// Where the clock is set back or forward, two offsets fit or neither does. The fold then chooses, as in PEP 495.
Result<int64_t> moment_of_local(Vm& vm, int64_t reading, int fold) {
    const int64_t earlier = TRY(local_offset(vm, reading - civil::kSecondsPerDay));
    const int64_t later = TRY(local_offset(vm, reading + civil::kSecondsPerDay));
    if (earlier == later) return reading - earlier;
    const bool earlier_fits = TRY(local_offset(vm, reading - earlier)) == earlier;
    const bool later_fits = TRY(local_offset(vm, reading - later)) == later;
    return reading - ((earlier_fits == later_fits ? fold != 0 : later_fits) ? later : earlier);
}

Result<Value> local_zone(Vm& vm, int64_t seconds) {
    const ZonedTime local = TRY(local_time(vm, make_int(vm, seconds)));
    return make_fixed_zone(vm, local.time.tm_gmtoff * kSecond, local.zone);
}

}  // namespace fathom::datetime
