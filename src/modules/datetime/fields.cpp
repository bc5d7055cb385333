// The fields of days and times: reading them from arguments, timestamps and pickles, and checking their ranges.
#include <cmath>

#include "modules/datetime/datetime.h"
#include "modules/support/host_calls.h"
#include "runtime/hooks.h"
#include "runtime/text/bytes.h"

namespace fathom::datetime {
namespace {

constexpr size_t kDayBytes = 4;
constexpr size_t kTimeBytes = 6;
constexpr int kFoldBit = 0x80;  // in the month, or else in the hour

template <class Number>
Status read_field(Vm& vm, Value argument, Number& field) {
    if (!argument) return {};
    field = TRY(to_c_int(vm, argument));
    return {};
}

size_t state_size(const civil::Day* day, const TimeOfDay* time) {
    return (day != nullptr ? kDayBytes : 0) + (time != nullptr ? kTimeBytes : 0);
}

}  // namespace

Result<civil::Day> read_day(Vm& vm, civil::Day day, Value year, Value month, Value day_of_month) {
    TRY(read_field(vm, year, day.year));
    TRY(read_field(vm, month, day.month));
    TRY(read_field(vm, day_of_month, day.day));
    return day;
}

Result<TimeOfDay> read_time(Vm& vm, TimeOfDay time, Value hour, Value minute, Value second, Value microsecond,
                            Value fold) {
    TRY(read_field(vm, hour, time.hour));
    TRY(read_field(vm, minute, time.minute));
    TRY(read_field(vm, second, time.second));
    TRY(read_field(vm, microsecond, time.microsecond));
    TRY(read_field(vm, fold, time.fold));
    return time;
}

Status require_day(Vm& vm, std::string_view caller, Value year, Value month, Value day_of_month) {
    if (year && month && day_of_month) return {};
    return vm.raise(TypeError, "{}() missing required argument {}", caller,
                    !year    ? "'year' (pos 1)"
                    : !month ? "'month' (pos 2)"
                             : "'day' (pos 3)");
}

Status check_day(Vm& vm, civil::Day day) {
    if (day.year < kFirstDay.year || day.year > kLastDay.year)
        return vm.raise(ValueError, "year must be in 1..9999, not {}", day.year);
    if (day.month < 1 || day.month > 12) return vm.raise(ValueError, "month must be in 1..12, not {}", day.month);
    if (day.day < 1 || (day.day > 28 && day.number() >= civil::days_until(day.year, day.month))) {
        return vm.raise(ValueError, "day {} must be in range 1..{} for month {} in year {}", day.day,
                        civil::days_until(day.year, day.month) - civil::days_until(day.year, day.month - 1), day.month,
                        day.year);
    }
    return {};
}

Status check_time(Vm& vm, TimeOfDay time) {
    const auto check = [&](int number, int largest, const char* name) {
        return number >= 0 && number <= largest
                   ? Status()
                   : vm.raise(ValueError, "{} must be in 0..{}, not {}", name, largest, number);
    };
    TRY(check(time.hour, 23, "hour"));
    TRY(check(time.minute, 59, "minute"));
    TRY(check(time.second, 59, "second"));
    TRY(check(time.microsecond, kSecond - 1, "microsecond"));
    return time.fold == 0 || time.fold == 1 ? Status()
                                            : vm.raise(ValueError, "fold must be either 0 or 1, not {}", time.fold);
}

Result<civil::Day> day_in_range(Vm& vm, __int128 number) {
    if (number < kFirstDay.number() || number > kLastDay.number())
        return vm.raise(OverflowError, "date value out of range");
    return civil::day_of(static_cast<int64_t>(number));
}

Result<civil::Day> day_of_week_date(Vm& vm, int year, int week, int weekday) {
    TRY(check_day(vm, {year, 1, 1}));
    const int64_t monday = civil::first_week_of(year) + (int64_t{week} - 1) * 7;
    if (week < 1 || monday >= civil::first_week_of(year + 1)) return vm.raise(ValueError, "Invalid week: {}", week);
    if (weekday < 1 || weekday > 7) return vm.raise(ValueError, "Invalid weekday: {} (range is [1, 7])", weekday);
    return civil::day_of(monday + weekday - 1);
}

Value pack_state(Vm& vm, const civil::Day* day, const TimeOfDay* time, int64_t protocol) {
    Bytes* state = Bytes::allocate(vm, state_size(day, time));
    uint8_t* next = state->data();
    const auto put = [&](int64_t number, int size = 1) {
        while (size-- > 0) *next++ = static_cast<uint8_t>(number >> 8 * size);
    };
    if (day != nullptr) {
        put(day->year, 2);
        put(day->month);
        put(day->day);
    }
    if (time != nullptr) {
        for (const int field : {time->hour, time->minute, time->second}) put(field);
        put(time->microsecond, 3);
        if (time->fold != 0 && protocol > 3) state->data()[day != nullptr ? 2 : 0] |= kFoldBit;
    }
    return state;
}

Result<bool> unpack_state(Vm& vm, Value state, civil::Day* day, TimeOfDay* time) {
    // A pickle from Python 2 holds a string in place of bytes.
    const Str* text = state.or_none().try_as<Str>();
    if (text == nullptr && !state.or_none().is<Bytes>()) return false;
    if ((text != nullptr ? text->size() : state.as<Bytes>().size()) != state_size(day, time)) return false;
    const auto at = [&](size_t index) {
        return text != nullptr ? static_cast<int>((*text)[index]) : state.as<Bytes>().data()[index];
    };
    const int marked = at(day != nullptr ? 2 : 0);
    const int telling = time != nullptr ? marked & ~kFoldBit : marked;
    if (day != nullptr ? telling < 1 || telling > 12 : telling > 23) return false;
    if (text != nullptr && text->width != 1) {
        return vm.raise(ValueError,
                        "Failed to encode latin1 string when unpickling a {} object. "
                        "pickle.load(data, encoding='latin1') is assumed.",
                        day == nullptr    ? "time"
                        : time == nullptr ? "date"
                                          : "datetime");
    }
    if (day != nullptr) *day = {at(0) << 8 | at(1), telling, at(3)};
    if (time == nullptr) return true;
    const size_t first = state_size(day, nullptr);
    *time = {day != nullptr ? at(first) : telling, at(first + 1), at(first + 2),
             at(first + 3) << 16 | at(first + 4) << 8 | at(first + 5), marked != telling ? 1 : 0};
    return true;
}

Result<Value> make_time_tuple(Vm& vm, civil::Day day, TimeOfDay time, int is_summer) {
    const auto number = [](int64_t field) { return Value::small_int(field); };
    Tuple* fields = Tuple::of(vm, number(day.year), number(day.month), number(day.day), number(time.hour),
                              number(time.minute), number(time.second), number(civil::weekday_of(day.number())),
                              number(day.number() - civil::days_until(day.year, 0) + 1), number(is_summer));
    return call_method(vm, TRY(import_module(vm, "time")), vm.name("struct_time"), fields);
}

Result<Timestamp> read_timestamp(Vm& vm, Value timestamp, bool rounds_down) {
    Timestamp result{INT64_MAX, 0};
    const bool is_whole = !is_float(timestamp) && has_index(vm, timestamp);
    const double real = is_whole ? 0 : TRY(to_double(vm, timestamp));
    if (is_whole) {
        result.seconds = TRY(to_clamped_int64(vm, timestamp));
    } else if (std::isnan(real)) {
        return vm.raise(ValueError, "Invalid value NaN (not a number)");
    } else if (std::fabs(real) < 0x1p63) {
        double whole = 0;
        const double fraction = std::modf(real, &whole) * kSecond;
        const auto rest = static_cast<int64_t>(rounds_down ? std::floor(fraction) : std::nearbyint(fraction));
        result = {static_cast<int64_t>(whole) + civil::floor_divide(rest, kSecond),
                  static_cast<int>(civil::floor_modulo(rest, kSecond))};
    }
    if (result.seconds != INT64_MAX && result.seconds != INT64_MIN) return result;
    return vm.raise(OverflowError, "timestamp out of range for platform time_t");
}

}  // namespace fathom::datetime
