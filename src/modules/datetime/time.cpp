// The class `time`.
#include "modules/datetime/datetime.h"

namespace fathom::datetime {
namespace {

// A subclass is called, so that its own constructor has a say.
Result<Value> construct(Vm& vm, Type& type, TimeOfDay time, Value zone) {
    if (type.is_native) return TRY(make_time(vm, type, time, zone));
    const auto number = [](int field) { return Value::small_int(field); };
    const Value values[] = {number(time.hour),        number(time.minute), number(time.second),
                            number(time.microsecond), zone.or_none(),      number(time.fold)};
    Tuple* keywords = time.fold != 0 ? Tuple::of(vm, &vm.name("fold")) : nullptr;
    return call_with(vm, &type, Arguments{values, std::size(values) - 1, keywords});
}

Result<Time*> time_new(Vm& vm, Type& type, Value hour, Value minute, Value second, Value microsecond, Value zone,
                       Value fold) {
    TimeOfDay time;
    if (!second && TRY(unpack_state(vm, hour, nullptr, &time))) {
        if (!minute.is_absent_or_none() && !minute.is<Zone>()) return vm.raise(TypeError, "bad tzinfo state arg");
        Time* restored = TRY(make_time(vm, type, {}, minute));
        restored->time = time;
        return restored;
    }
    return make_time(vm, type, TRY(read_time(vm, time, hour, minute, second, microsecond, fold)), zone);
}

Result<Value> time_replace(Vm& vm, Time& self, Value hour, Value minute, Value second, Value microsecond, Value zone,
                           Value fold) {
    const TimeOfDay time = TRY(read_time(vm, self.time, hour, minute, second, microsecond, fold));
    return construct(vm, self.type(), time, zone ? zone : Value(self.zone));
}

Result<Value> from_iso(Vm& vm, Type& type, Str& text) {
    const auto [day, time, zone] = TRY(parse_iso(vm, text, IsoForm::Time));
    return construct(vm, type, time, zone);
}

template <Comparison Which>
Result<Value> time_compare(Vm& vm, Time& self, Value value) {
    Time* other = value.try_as<Time>();
    if (other == nullptr) return Value::not_implemented();
    int64_t difference = self.time.total() - other->time.total();
    if (self.zone != other->zone) {
        const Offset own = TRY(offset_of(vm, self));
        const Offset others = TRY(offset_of(vm, *other));
        if (own.is_known != others.is_known) {
            if (is_equality(Which)) return Value::boolean(Which == Comparison::NotEqual);
            return vm.raise(TypeError, "can't compare offset-naive and offset-aware times");
        }
        difference -= own.amount - others.amount;
    }
    return Value::boolean(holds(Which, difference, int64_t{0}));
}

Result<Hash> time_hash(Vm& vm, Time& self) {
    return hash_of(vm, Tuple::of(vm, Value::small_int(self.time.total() - TRY(offset_of(vm, self)).amount)));
}

Result<Str*> to_iso(Vm& vm, Time& self, Str& precision) {
    StrBuilder text(vm);
    TRY(append_time(vm, text, self.time, precision));
    append_offset(text, TRY(offset_of(vm, self)), ":");
    return text.finish();
}

Result<Value> format_time(Vm& vm, Time& self, Str& format) {
    const Value fields = TRY(make_time_tuple(vm, {1900, 1, 1}, self.time, -1));
    return format_fields(vm, format, fields, self.time.microsecond, self.zone, Value::none());
}

Result<Str*> time_repr(Vm& vm, Time& self) {
    return format_text(vm, "{}({})", self.type(), TRY(spell_time_arguments(vm, self.time, self.zone, false)));
}

constexpr Definition kOwn[] = {
    constructor<"__new__(cls, hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)", time_new>(),
    class_method<"fromisoformat(cls, string, /)", from_iso>(),
    class_method<"strptime(cls, string, format, /)", parse_with_format<"_strptime_datetime_time">>(),
    method<"__replace__(self, /, hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)", time_replace>(),
    method<"replace(self, /, hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)", time_replace>(),
    FATHOM_COMPARISON_METHODS(time_compare),
    method<"__hash__(self, /)", time_hash>(),
    method<"isoformat(self, /, timespec='auto')", to_iso>(),
    method<"strftime(self, /, format)", format_time>(),
    method<"__format__(self, format_spec, /)", format_with_spec>(),
    method<"__str__(self, /)", call_isoformat>(),
    method<"__repr__(self, /)", time_repr>(),
};
constexpr auto kDefinitions = join_definitions(kOwn, ZonedMethods<Time>::kDefinitions);

}  // namespace

constinit const ClassSpec Time::kClass = describe_class<Time>("datetime.time", kDefinitions, kSubclassable);

Result<Time*> make_time(Vm& vm, Type& type, TimeOfDay time, Value zone) {
    TRY(check_time(vm, time));
    zone = TRY(zone_argument(vm, zone));
    auto* made = vm.make<Time>(type);
    made->time = time;
    made->zone = zone;
    return made;
}

}  // namespace fathom::datetime
