// The Gregorian calendar, extended in both directions. Days are counted from the first of January, 1970.
#pragma once

#include <cstdint>

namespace fathom::civil {

inline constexpr int64_t kSecondsPerDay = 86400;

constexpr int64_t floor_divide(int64_t number, int64_t divisor) {
    return number / divisor - (number % divisor < 0 ? 1 : 0);
}
constexpr int64_t floor_modulo(int64_t number, int64_t divisor) { return (number % divisor + divisor) % divisor; }

// The first day of a month. Months count from zero, and may run over into other years.
constexpr int64_t days_until(int64_t year, int64_t month) {
    constexpr int kDaysBefore[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    const auto leap_days = [](int64_t last) {
        return floor_divide(last, 4) - floor_divide(last, 100) + floor_divide(last, 400);
    };
    if (month < 0 || month >= 12) {
        year += floor_divide(month, 12);
        month = floor_modulo(month, 12);
    }
    return (year - 1970) * 365 + leap_days(month < 2 ? year - 1 : year) - leap_days(1969) + kDaysBefore[month];
}

// As it is written: the month and the day count from one.
struct Day {
    int64_t year;
    int month;
    int day;

    constexpr int64_t number() const { return days_until(year, month - 1) + day - 1; }
};

constexpr Day day_of(int64_t number) {
    // Years that begin in March have their leap day last, and months whose lengths repeat every 153 days.
    constexpr int64_t kDaysIn400Years = 146097;
    const int64_t since_march = number - days_until(0, 2);
    const int64_t era = floor_divide(since_march, kDaysIn400Years);
    const auto in_era = static_cast<uint32_t>(since_march - era * kDaysIn400Years);
    const uint32_t century = (4 * in_era + 3) / kDaysIn400Years;
    const uint32_t in_century = in_era - century * 36524;
    const uint32_t years = (4 * in_century + 3) / 1461;
    const uint32_t in_year = in_century - years * 1461 / 4;
    const uint32_t months = (5 * in_year + 2) / 153;
    return {era * 400 + int64_t{century} * 100 + years + (months >= 10 ? 1 : 0),
            static_cast<int>((months + 2) % 12 + 1), static_cast<int>(in_year - (153 * months + 2) / 5 + 1)};
}

// Monday is zero. 1970 began on a Thursday.
constexpr int weekday_of(int64_t number) { return static_cast<int>(floor_modulo(number + 3, 7)); }

// The Monday of ISO 8601's first week, which is the one with the fourth of January.
constexpr int64_t first_week_of(int64_t year) {
    const int64_t fourth = days_until(year, 0) + 3;
    return fourth - weekday_of(fourth);
}

}  // namespace fathom::civil
