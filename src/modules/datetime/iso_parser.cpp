// fromisoformat(): the calendar and week dates of ISO 8601, and its times, each with separators or without.
#include "modules/datetime/datetime.h"

namespace fathom::datetime {
namespace {

class IsoParser {
public:
    IsoParser(Vm& vm, Str& text) : vm_(vm), text_(text) {}

    // Only the form is checked here. Ranges are left to the constructors.
    bool parse(IsoForm form) {
        if (form == IsoForm::Time) {
            accept('T');
            return parse_zoned_time();
        }
        // A week may lack its day, and any character may come before the time, so both readings are tried.
        for (const bool has_weekday : {true, false}) {
            position_ = 0;
            if (!parse_day(has_weekday)) continue;
            if (is_at_end()) return true;
            ++position_;
            if (form == IsoForm::DateTime && parse_zoned_time()) return true;
        }
        return false;
    }

    Result<IsoFields> finish() {
        if (is_week_date_) {
            const Result<civil::Day> day = day_of_week_date(vm_, year_, month_or_week_, day_);
            if (day.raised()) return vm_.catch_pending(ValueError) ? raise_invalid() : Raised{};
            fields_.day = day.value();
        } else {
            fields_.day = {year_, month_or_week_, day_};
        }
        if (offset_sign_ != 0) {
            TRY(check_time(vm_, offset_));
            fields_.zone = TRY(make_fixed_zone(vm_, offset_sign_ * offset_.total(), {}));
        }
        if (fields_.time.hour != 24) return fields_;
        // The midnight that ends the day.
        TRY(check_day(vm_, fields_.day));
        if (fields_.time.total() != kDay)
            return vm_.raise(ValueError, "minute, second, and microsecond must be 0 when hour is 24");
        return IsoFields{civil::day_of(fields_.day.number() + 1), {}, fields_.zone};
    }

    Raised raise_invalid() { return vm_.raise(ValueError, "Invalid isoformat string: {}", TRY(repr(vm_, &text_))); }

private:
    bool is_at_end() const { return position_ == text_.size(); }
    bool is_digit_at(size_t index) const { return index < text_.size() && text_[index] >= '0' && text_[index] <= '9'; }

    bool accept(char32_t character) {
        if (position_ >= text_.size() || text_[position_] != character) return false;
        ++position_;
        return true;
    }

    bool parse_number(int size, int& number) {
        for (number = 0; size > 0 && is_digit_at(position_); --size) {
            number = number * 10 + static_cast<int>(text_[position_++] - '0');
        }
        return size == 0;
    }

    bool parse_day(bool has_weekday) {
        if (!parse_number(4, year_)) return false;
        const bool has_dashes = accept('-');
        is_week_date_ = accept('W');
        if (!parse_number(2, month_or_week_)) return false;
        day_ = 1;
        if (is_week_date_ && !has_weekday) return true;
        if (accept('-') != has_dashes || !parse_number(is_week_date_ ? 1 : 2, day_)) return false;
        return !(is_week_date_ && has_dashes && is_digit_at(position_));  // then that dash came before an hour
    }

    bool parse_time(TimeOfDay& time) {
        time = {};
        if (!parse_number(2, time.hour)) return false;
        const bool has_colons = position_ < text_.size() && text_[position_] == ':';
        for (int* field : {&time.minute, &time.second}) {
            if (has_colons ? !accept(':') : !is_digit_at(position_)) return true;
            if (!parse_number(2, *field)) return false;
        }
        if (!accept('.') && !accept(',')) return true;
        if (!is_digit_at(position_)) return false;
        for (int unit = kSecond / 10; is_digit_at(position_); unit /= 10) {
            vm_.poll();
            time.microsecond += unit * static_cast<int>(text_[position_++] - '0');
        }
        return true;
    }

    bool parse_zoned_time() {
        offset_ = {};
        offset_sign_ = 0;
        if (!parse_time(fields_.time)) return false;
        if (is_at_end()) return true;
        offset_sign_ = accept('-') ? -1 : 1;
        if (offset_sign_ > 0 && accept('Z')) return is_at_end();
        return (offset_sign_ < 0 || accept('+')) && parse_time(offset_) && is_at_end();
    }

    Vm& vm_;
    Str& text_;
    size_t position_ = 0;
    IsoFields fields_;
    TimeOfDay offset_;
    int offset_sign_ = 0;  // zero if there is no offset
    int year_ = 1;
    int month_or_week_ = 1;
    int day_ = 1;
    bool is_week_date_ = false;
};

}  // namespace

Result<IsoFields> parse_iso(Vm& vm, Str& text, IsoForm form) {
    IsoParser parser(vm, text);
    if (!parser.parse(form)) return parser.raise_invalid();
    return parser.finish();
}

}  // namespace fathom::datetime
