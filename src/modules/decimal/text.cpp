// Decimals to and from text: the constructor's syntax, str() and format().
#include <algorithm>
#include <charconv>

#include "builtins/formatting/format_spec.h"
#include "builtins/numbers/numerals.h"
#include "modules/decimal/decimal.h"
#include "runtime/numbers/scanning.h"

namespace fathom::decimal {
namespace {

// ---- Parsing

bool take(std::string_view& text, char character) {
    const bool is_there = text.starts_with(character);
    if (is_there) text.remove_prefix(1);
    return is_there;
}

// In either case.
bool take_word(std::string_view& text, std::string_view word) {
    const auto is_same = [](char small, char given) { return small == (given | 0x20); };
    const bool is_there = text.size() >= word.size() && std::equal(word.begin(), word.end(), text.begin(), is_same);
    if (is_there) text.remove_prefix(word.size());
    return is_there;
}

std::string_view take_digits(Vm& vm, std::string_view& text) {
    size_t count = 0;
    for (; count < text.size() && text[count] >= '0' && text[count] <= '9'; ++count) vm.poll();
    const std::string_view digits = text.substr(0, count);
    text.remove_prefix(count);
    return digits;
}

// -1 if there are no digits.
int64_t take_count(Vm& vm, std::string_view& text) {
    constexpr int64_t kBeyondAnyRange = 4 * kLargestSetting;
    const std::string_view digits = take_digits(vm, text);
    if (digits.empty()) return -1;
    int64_t count = kBeyondAnyRange;
    std::from_chars(digits.begin(), digits.end(), count);
    return std::min(count, kBeyondAnyRange);
}

Result<Coefficient> join_digits(Vm& vm, std::string_view whole, std::string_view fraction) {
    if (whole.size() + fraction.size() > kShortDigits) {
        const Str& digits = *format_text(vm, "{}{}", whole, fraction);
        return coefficient_of(vm, {TRY(parse_integer(vm, digits.latin1(), 10, DigitLimit::Waived))});
    }
    Coefficient result;
    for (const std::string_view part : {whole, fraction}) {
        for (const char digit : part) result.bits = result.bits * 10 + static_cast<unsigned>(digit - '0');
    }
    return result;
}

std::string_view without_underscores(Vm& vm, std::string_view text) {
    vm.poll_bytes(text.size());
    if (text.find('_') == std::string_view::npos) return text;
    StrBuilder kept(vm);
    for (const char character : text) {
        vm.poll();
        if (character != '_') kept.append(character);
    }
    return kept.finish()->latin1();
}

// ---- Writing

// The digits of a coefficient. A short one needs no string.
class Digits {
public:
    Digits() = default;
    Digits(const Digits&) = delete;
    Digits& operator=(const Digits&) = delete;

    Result<std::string_view> of(Vm& vm, const Coefficient& number) {
        if (!number.is_one_word()) return TRY(digits_of(vm, number))->latin1();
        return std::string_view(text_, std::to_chars(text_, std::end(text_), static_cast<uint64_t>(number.bits)).ptr);
    }

private:
    char text_[20] = {};
};

// Digits with a point `point` places from their start, which may lie outside them.
class Numeral {
public:
    Numeral(std::string_view digits, int64_t point) : digits_(digits), point_(point) {}

    size_t padding() const { return static_cast<size_t>(point_ < 0 ? -point_ : point_) - before_point(); }
    size_t whole_size() const { return point_ > 0 ? static_cast<size_t>(point_) : 1; }
    size_t fraction_size() const {
        return before_point() == digits_.size() ? 0 : 1 + digits_.size() - before_point() + padding();
    }

    void write_whole(StrBuilder& text) const {
        text.append(digits_.substr(0, before_point()));
        if (whole_size() > before_point()) text.append_repeated('0', whole_size() - before_point());
    }
    // In groups of three, if there is a separator, and after as many zeros as make it `width` long.
    void write_whole(Vm& vm, StrBuilder& text, char separator, size_t width) const {
        const bool is_grouped = separator != 0;
        const size_t count = std::max(whole_size(), is_grouped && width != 0 ? width - (width - 1) / 4 : width);
        for (size_t left = count; left != 0; --left) {
            vm.poll();
            const size_t index = whole_size() - left;  // wraps around in the leading zeros
            text.append(index < before_point() ? digits_[index] : '0');
            if (is_grouped && left % 3 == 1 && left != 1) text.append(separator);
        }
    }
    void write_fraction(StrBuilder& text) const {
        if (before_point() == digits_.size()) return;
        text.append('.');
        if (point_ < 0) text.append_repeated('0', padding());
        text.append(digits_.substr(before_point()));
    }
    // In groups of three.
    void write_fraction(Vm& vm, StrBuilder& text, char separator) const {
        const size_t zeros = point_ < 0 ? padding() : 0;
        for (size_t index = 0; index + 1 < fraction_size(); ++index) {
            vm.poll();
            if (index % 3 == 0) text.append(index == 0 ? '.' : separator);
            text.append(index < zeros ? '0' : digits_[before_point() + index - zeros]);
        }
    }

private:
    size_t before_point() const { return point_ < 0 ? 0 : std::min(static_cast<size_t>(point_), digits_.size()); }

    std::string_view digits_;
    int64_t point_;
};

// Where str() and the `g` format put the point.
int64_t natural_point(std::string_view digits, int64_t exponent) {
    const int64_t point = static_cast<int64_t>(digits.size()) + exponent;
    return exponent <= 0 && point > -6 ? point : 1;
}

void write_exponent(StrBuilder& text, int64_t exponent, bool is_capital) {
    text.append(is_capital ? 'E' : 'e');
    if (exponent >= 0) text.append('+');
    text.append_integer(exponent);
}

Status write_unsigned(Vm& vm, StrBuilder& text, const Decimal& self, bool has_capitals) {
    const Coefficient coefficient = self.number().coefficient;
    Digits buffer;
    const std::string_view digits = TRY(buffer.of(vm, coefficient));
    if (!self.is_finite()) {
        text.append(self.form == Form::Infinite ? "Infinity" : self.form == Form::QuietNan ? "NaN" : "sNaN");
        if (!coefficient.is_zero()) text.append(digits);
        return {};
    }
    const int64_t point = natural_point(digits, self.exponent);
    const Numeral numeral(digits, point);
    numeral.write_whole(text);
    numeral.write_fraction(text);
    const int64_t exponent = self.exponent + static_cast<int64_t>(digits.size()) - point;
    if (exponent != 0) write_exponent(text, exponent, has_capitals);
    return {};
}

// ---- format()

struct Specification : FormatSpec {
    char fraction_separator = 0;
};

// The grammar is narrower than that of a float: there is no alignment together with zero padding.
Result<Specification> parse_specification(Vm& vm, Str& given) {
    const auto is_one_of = [](char32_t character, std::string_view choices) {
        return character < 0x80 && choices.find(static_cast<char>(character)) != std::string_view::npos;
    };
    Specification spec;
    const bool has_fill = given.size() > 1 && is_one_of(given[1], "<>=^");
    if (has_fill) spec.fill = given[0];
    const Str& rest = has_fill ? *substring(vm, given, 1, given.size()) : given;
    std::string_view text = rest.is_ascii ? rest.latin1() : "?";
    const auto take_one_of = [&](std::string_view choices) {
        const char first = text.empty() ? '\0' : text[0];
        return is_one_of(first, choices) && take(text, first) ? first : '\0';
    };
    const char align = take_one_of("<>=^");
    if (align != 0) spec.align = align;
    spec.sign = take_one_of("+- ");
    spec.z = take(text, 'z');
    spec.alternate = take(text, '#');
    spec.zero = take(text, '0');
    const int64_t width = take_count(vm, text);
    spec.width = static_cast<size_t>(std::max<int64_t>(width, 0));
    spec.grouping = take_one_of(",_");
    const bool has_point = take(text, '.');
    if (has_point) {
        spec.precision = take_count(vm, text);
        spec.fraction_separator = take_one_of(",_");
    }
    spec.type = static_cast<char32_t>(take_one_of(spec.grouping != 0 ? "eEfFgG%" : "eEfFgG%nN"));
    if ((has_point && spec.precision < 0 && spec.fraction_separator == 0) || !text.empty() ||
        (spec.zero && align != 0) || std::max(width, spec.precision) > kLargestSetting) {
        return vm.raise(ValueError, "invalid format string");
    }
    if (spec.type == 'N') {
        TRY(warn(vm, DeprecationWarning,
                 vm.name("Format specifier 'N' is deprecated and slated for removal in Python 3.18")));
    }
    TRY(vm.check_size(spec.width));
    return spec;
}

// Rounds the number as the specification asks, and appends the zeros that its precision shows.
Status prepare(Vm& vm, Number& number, char notation, int64_t precision, Rounding rounding) {
    const bool is_zero = number.coefficient.is_zero();
    if (precision >= 0 && notation == 'g') {
        shorten(vm, number, std::max<int64_t>(precision, 1), rounding);
    } else if (precision >= 0) {
        if (notation == 'e') shorten(vm, number, precision + 1, rounding);
        const int64_t exponent = (notation == 'e' ? adjusted_exponent(vm, number) : 0) - precision;
        if (!is_zero && exponent < number.exponent) TRY(vm.check_size(static_cast<size_t>(number.exponent - exponent)));
        if (!is_zero || notation == 'f') rescale(vm, number, exponent, rounding);
    } else if (is_zero && notation == 'f') {
        number.exponent = std::min<int64_t>(number.exponent, 0);
    }
    return {};
}

// All but the sign, of which there are `sign_size` characters.
Status write_formatted(Vm& vm, StrBuilder& text, const Number& number, const Specification& spec, char notation,
                       size_t sign_size) {
    Digits buffer;
    const std::string_view digits = TRY(buffer.of(vm, number.coefficient));
    const int64_t end = static_cast<int64_t>(digits.size()) + number.exponent;
    int64_t point = notation == 'f' ? end : notation == 'g' ? natural_point(digits, number.exponent) : 1;
    if (notation == 'e' && number.coefficient.is_zero() && spec.precision > 0) point -= spec.precision;
    const Numeral numeral(digits, point);
    TRY(vm.check_size(numeral.padding()));

    StrBuilder tail(vm);
    if (spec.fraction_separator != 0) {
        numeral.write_fraction(vm, tail, spec.fraction_separator);
    } else {
        numeral.write_fraction(tail);
    }
    if (spec.alternate && tail.size() == 0) tail.append('.');
    if (notation == 'e' || point != end) write_exponent(tail, end - point, spec.type < 'a');
    if (spec.type == '%') tail.append('%');
    const size_t others = sign_size + tail.size();
    numeral.write_whole(vm, text, spec.grouping, spec.zero && spec.width > others ? spec.width - others : 0);
    if (tail.size() != 0) text.append(*tail.finish());
    return {};
}

}  // namespace

Result<Decimal*> parse_decimal(Vm& vm, const Str& given, bool is_strict) {
    std::string_view text = numeral_to_ascii(vm, given);
    if (!is_strict) text = without_underscores(vm, without_spaces(vm, text));
    Number number;
    number.is_negative = take_sign(text);
    Form form = Form::Finite;
    std::string_view whole = take_digits(vm, text);
    const bool has_point = take(text, '.');
    const std::string_view fraction = take_digits(vm, text);
    if (!whole.empty() || !fraction.empty()) {
        if (take_word(text, "e")) {
            const bool is_down = take_sign(text);
            const int64_t count = take_count(vm, text);
            if (count < 0) return nullptr;
            number.exponent = is_down ? -count : count;
        }
        number.exponent -= static_cast<int64_t>(fraction.size());
    } else if (!has_point && (take_word(text, "infinity") || take_word(text, "inf"))) {
        form = Form::Infinite;
    } else {
        form = take_word(text, "s") ? Form::SignallingNan : Form::QuietNan;
        if (has_point || !take_word(text, "nan")) return nullptr;
        whole = take_digits(vm, text);
    }
    if (!text.empty()) return nullptr;
    number.coefficient = TRY(join_digits(vm, whole, fraction));
    return make_decimal(vm, number, form);
}

Result<Str*> digits_of(Vm& vm, const Coefficient& coefficient) {
    return integer_to_str(vm, as_integer(vm, coefficient), 10, DigitLimit::Waived);
}

Result<Str*> to_scientific(Vm& vm, const Decimal& self, bool has_capitals) {
    StrBuilder text(vm);
    if (self.is_negative) text.append('-');
    TRY(write_unsigned(vm, text, self, has_capitals));
    return text.finish();
}

Result<Str*> format_decimal(Vm& vm, Decimal& self, Value specification, Value conventions) {
    if (!specification.is<Str>())
        return vm.raise(TypeError, "__format__() argument 1 must be str, not {}", vm.type_of(specification));
    if (conventions) {
        return to_str(
            vm, TRY(call_support(vm, "format_in_locale", &self, specification, conventions, TRY(current_context(vm)))));
    }
    const Context::Settings& settings = TRY(current_context(vm))->settings;
    if (specification.as<Str>().empty()) return to_scientific(vm, self, settings.has_capitals);
    Specification spec = TRY(parse_specification(vm, specification.as<Str>()));
    if (spec.type == 0) spec.type = settings.has_capitals ? 'G' : 'g';
    const auto letter = static_cast<char>(spec.type | 0x20);
    const char notation = letter == '%' ? 'f' : letter == 'n' ? 'g' : letter;

    Number number = self.number();
    if (self.is_finite()) {
        if (spec.type == '%') number.exponent += 2;
        TRY(prepare(vm, number, notation, spec.precision, settings.rules.rounding));
        if (spec.z && number.coefficient.is_zero()) number.is_negative = false;
    }
    const char sign = number.is_negative ? '-' : spec.sign == '-' ? '\0' : spec.sign;
    const size_t sign_size = sign != 0 ? 1 : 0;
    StrBuilder body(vm);
    if (self.is_finite()) {
        TRY(write_formatted(vm, body, number, spec, notation, sign_size));
    } else {
        TRY(write_unsigned(vm, body, self, true));
        if (spec.type == '%') body.append('%');
    }
    const Padding padding = padding_for(spec, sign_size + body.size());
    if (sign == 0 && padding.before + padding.after == 0) return body.finish();

    StrBuilder text(vm);
    if (sign != 0 && spec.align == '=') text.append(sign);
    if (padding.before != 0) text.append_repeated(spec.fill, padding.before);
    if (sign != 0 && spec.align != '=') text.append(sign);
    text.append(*body.finish());
    if (padding.after != 0) text.append_repeated(spec.fill, padding.after);
    return text.finish();
}

}  // namespace fathom::decimal
