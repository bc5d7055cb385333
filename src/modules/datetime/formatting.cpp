// Days, times and offsets as text.
#include <algorithm>
#include <cstdlib>

#include "modules/datetime/datetime.h"
#include "runtime/hooks.h"

namespace fathom::datetime {

void append_padded(StrBuilder& text, int64_t number, size_t width) {
    for (int64_t rest = number; rest >= 10 && width > 1; rest /= 10) --width;
    text.append_repeated('0', width - 1);
    text.append_integer(number);
}

void append_day(StrBuilder& text, civil::Day day) {
    append_padded(text, day.year, 4);
    for (const int field : {day.month, day.day}) {
        text.append('-');
        append_padded(text, field, 2);
    }
}

Status append_time(Vm& vm, StrBuilder& text, TimeOfDay time, const Str& precision) {
    constexpr std::string_view kPrecisions[] = {"hours", "minutes", "seconds", "milliseconds", "microseconds"};
    auto level =
        std::ranges::find_if(kPrecisions, [&](std::string_view name) { return precision.equals(name); }) - kPrecisions;
    if (precision.equals("auto")) level = time.microsecond != 0 ? 4 : 2;
    if (level == std::ssize(kPrecisions)) return vm.raise(ValueError, "Unknown timespec value");
    const int fields[] = {time.hour, time.minute, time.second};
    for (int index = 0; index < 3 && index <= level; ++index) {
        if (index != 0) text.append(':');
        append_padded(text, fields[index], 2);
    }
    if (level < 3) return {};
    text.append('.');
    append_padded(text, level == 3 ? time.microsecond / 1000 : time.microsecond, level == 3 ? 3 : 6);
    return {};
}

void append_offset(StrBuilder& text, Offset offset, std::string_view separator) {
    if (!offset.is_known) return;
    const TimeOfDay time = TimeOfDay::of(std::abs(offset.amount));
    const auto append = [&](std::string_view before, int field, size_t width) {
        text.append(before);
        append_padded(text, field, width);
    };
    append(offset.amount < 0 ? "-" : "+", time.hour, 2);
    append(separator, time.minute, 2);
    if (offset.amount % kMinute != 0) append(separator, time.second, 2);
    if (time.microsecond != 0) append(".", time.microsecond, 6);
}

Result<Str*> spell_time_arguments(Vm& vm, TimeOfDay time, Value zone, bool has_fold_first) {
    Str* text = format_text(vm, "{}, {}", time.hour, time.minute);
    if (time.second != 0 || time.microsecond != 0) text = format_text(vm, "{}, {}", text, time.second);
    if (time.microsecond != 0) text = format_text(vm, "{}, {}", text, time.microsecond);
    const Str* fold = time.fold != 0 ? &vm.name(", fold=1") : vm.empty_str;
    const Str* zoned = zone ? format_text(vm, ", tzinfo={}", TRY(repr(vm, zone))) : vm.empty_str;
    return format_text(vm, "{}{}{}", text, has_fold_first ? fold : zoned, has_fold_first ? zoned : fold);
}

Str* spell_like_ctime(Vm& vm, civil::Day day, TimeOfDay time) {
    constexpr std::string_view kWeekdays = "Mon Tue Wed Thu Fri Sat Sun ";
    constexpr std::string_view kMonths = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec ";
    StrBuilder text(vm);
    text.append(kWeekdays.substr(4 * static_cast<size_t>(civil::weekday_of(day.number())), 4));
    text.append(kMonths.substr(4 * static_cast<size_t>(day.month - 1), 4));
    if (day.day < 10) text.append(' ');
    text.append_integer(day.day);
    text.append(' ');
    static_cast<void>(append_time(vm, text, time, vm.name("seconds")));
    text.append(' ');
    append_padded(text, day.year, 4);
    return text.finish();
}

// The C library does not pad the years before 1000. False if the directive is no such year.
static Result<bool> append_early_year(Vm& vm, StrBuilder& text, char32_t letter, Value fields) {
    if (letter != 'Y' && letter != 'G' && letter != 'F' && letter != 'C') return false;
    int64_t year = TRY(to_int64(vm, TRY(get_item(vm, fields, Value::small_int(0)))));
    if (year < 0 || year >= 1000) return false;
    if (letter == 'G') {
        const Value digits =
            TRY(call_method(vm, TRY(import_module(vm, "time")), vm.name("strftime"), &vm.name("%G"), fields));
        year = TRY(to_int64(vm, TRY(call(vm, &vm.type<BigInt>(), digits))));
    }
    append_padded(text, letter == 'C' ? year / 100 : year, letter == 'C' ? 2 : 4);
    if (letter == 'F') text.append("-%m-%d");
    return true;
}

// Fills in the directives that time.strftime() cannot know, and leaves it the rest.
Result<Value> format_fields(Vm& vm, Str& format, Value fields, int microsecond, Value zone, Value subject) {
    StrBuilder text(vm);
    for (size_t index = 0; index < format.size(); ++index) {
        vm.poll();
        if (format[index] != '%' || index + 1 == format.size()) {
            text.append(format[index]);
            continue;
        }
        const char32_t letter = format[++index];
        if (letter == 'f') {
            append_padded(text, microsecond, 6);
        } else if (letter == 'z') {
            append_offset(text, TRY(offset_in(vm, zone, subject)), "");
        } else if (letter == ':' && index + 1 < format.size() && format[index + 1] == 'z') {
            ++index;
            append_offset(text, TRY(offset_in(vm, zone, subject)), ":");
        } else if (letter == 'Z') {
            Value name = TRY(name_in(vm, zone, subject));
            if (name.is_none()) continue;
            name = TRY(call_method(vm, name, vm.name("replace"), &vm.name("%"), &vm.name("%%")));
            if (!name.is<Str>()) return vm.raise(TypeError, "tzname.replace() did not return a string");
            text.append(name.as<Str>());
        } else if (!TRY(append_early_year(vm, text, letter, fields))) {
            text.append('%');
            text.append(letter);
        }
    }
    return call_method(vm, TRY(import_module(vm, "time")), vm.name("strftime"), text.finish(), fields);
}

Result<Value> format_with_spec(Vm& vm, Value self, Str& spec) {
    return spec.empty() ? Result<Value>(to_str(vm, self)) : call_method(vm, self, vm.name("strftime"), &spec);
}

Result<Value> call_isoformat(Vm& vm, Value self) { return call_method(vm, self, vm.name("isoformat")); }

}  // namespace fathom::datetime
