// printf-style formatting. Bytes are formatted as Latin-1 text, so that one formatter serves all three classes. Each
// conversion becomes a FormatSpec, and is laid out by the code behind format().
#include <algorithm>
#include <climits>

#include "builtins/formatting/format_spec.h"
#include "builtins/formatting/formatting.h"
#include "builtins/numbers/number_format.h"
#include "builtins/text/bytes_methods.h"
#include "builtins/text/memory_view.h"
#include "builtins/text/text.h"
#include "runtime/containers/tuple.h"

namespace fathom {
namespace {

class PercentFormatter {
public:
    PercentFormatter(Vm& vm, Str& format, Value values, bool is_for_bytes)
        : vm_(vm), format_(format), output_(vm), single_(values), is_for_bytes_(is_for_bytes) {
        pending_ = values.is<Tuple>() ? values.as<Tuple>().values() : Values(&single_, 1);
        const bool is_text = values.is<Str>() || (is_for_bytes && (values.is<Bytes>() || values.is<ByteArray>()));
        if (!values.is<Tuple>() && !is_text && vm.type_of(values).special(Special::GetItem)) mapping_ = values;
    }

    Result<Str*> run() {
        while (position_ < format_.size()) {
            const size_t begin = position_;
            while (position_ < format_.size() && format_[position_] != '%') ++position_;
            vm_.poll(1 + (position_ - begin) / 16);
            if (position_ != begin) output_.append(format_, begin, position_);
            if (!accept('%')) break;
            if (accept('%')) {
                output_.append('%');
            } else {
                TRY(format_field());
            }
        }
        if (!pending_.empty() && !mapping_) {
            return vm_.raise(TypeError, "not all arguments converted during {} formatting",
                             is_for_bytes_ ? "bytes" : "string");
        }
        return output_.finish();
    }

private:
    char32_t peek() const { return position_ < format_.size() ? format_[position_] : 0; }
    bool accept(char32_t wanted) {
        if (peek() != wanted) return false;
        ++position_;
        return true;
    }

    Result<Value> next_value() {
        if (pending_.empty()) return vm_.raise(TypeError, "not enough arguments for format string");
        const Value value = pending_.front();
        pending_ = pending_.subspan(1);
        return value;
    }

    // After "%(": the value of the key becomes the only one left.
    Status select_by_key() {
        if (!mapping_) return vm_.raise(TypeError, "format requires a mapping");
        const size_t begin = position_;
        for (size_t depth = 1; depth != 0; ++position_) {
            vm_.poll();
            if (position_ == format_.size()) return vm_.raise(ValueError, "incomplete format key");
            if (peek() == '(') ++depth;
            if (peek() == ')') --depth;
        }
        Str* key = substring(vm_, format_, begin, position_ - 1);
        single_ = TRY(get_item(vm_, mapping_, is_for_bytes_ ? Value(Bytes::create(vm_, key->latin1())) : Value(key)));
        pending_ = Values(&single_, 1);
        return {};
    }

    void read_flags(FormatSpec& spec) {
        for (;; ++position_) {
            vm_.poll();
            switch (peek()) {
                case '-': spec.align = '<'; break;
                case '+': spec.sign = '+'; break;
                case ' ': spec.sign = spec.sign == '+' ? '+' : ' '; break;
                case '#': spec.alternate = true; break;
                case '0': spec.zero = true; break;
                default: return;
            }
        }
    }

    // Digits, or `*` for the next value. Zero if there is neither.
    Result<int64_t> read_amount(std::string_view name, int64_t most) {
        int64_t amount = 0;
        if (accept('*')) {
            const Value value = TRY(next_value());
            if (!is_int(value)) return vm_.raise(TypeError, "* wants int");
            amount = TRY(to_clamped_int64(vm_, value));
            if (amount >= -most - 1 && amount <= most && exact_int(vm_, value).value.is_small_int()) return amount;
            return vm_.raise(OverflowError, "Python int too large to convert to C {}",
                             most == INT_MAX ? "int" : "ssize_t");
        }
        for (; peek() - '0' < 10; ++position_) {
            vm_.poll();
            const int64_t digit = peek() - '0';
            if (amount > (most - digit) / 10) return vm_.raise(ValueError, "{} too big", name);
            amount = amount * 10 + digit;
        }
        return amount;
    }

    Result<FormatSpec> read_spec() {
        FormatSpec spec;
        read_flags(spec);
        const int64_t width = TRY(read_amount("width", INT64_MAX));
        if (width < 0) spec.align = '<';
        spec.width = static_cast<size_t>(width < 0 ? -width : width);
        if (accept('.')) {
            spec.precision = std::max<int64_t>(TRY(read_amount(is_for_bytes_ ? "prec" : "precision", INT_MAX)), 0);
        }
        if (peek() == 'h' || peek() == 'l' || peek() == 'L') ++position_;
        if (position_ == format_.size()) return vm_.raise(ValueError, "incomplete format");
        spec.type = format_[position_++];
        TRY(vm_.check_size(spec.width));
        return spec;
    }

    Status format_field() {
        if (!is_for_bytes_ && !pending_.empty()) {
            const Value value = pending_.front();
            const bool is_plain_text = peek() == 's' && value.is_exactly<Str>();
            if (is_plain_text || ((peek() == 'd' || peek() == 's') && value.is_small_int())) {
                is_plain_text ? output_.append(value.as<Str>()) : output_.append_integer(value.as_small_int());
                pending_ = pending_.subspan(1);
                ++position_;
                return {};
            }
        }
        if (accept('(')) TRY(select_by_key());
        const FormatSpec spec = TRY(read_spec());
        const Value value = TRY(next_value());
        switch (spec.type) {
            case 'd':
            case 'i':
            case 'u':
            case 'o':
            case 'x':
            case 'X': return format_integer(value, spec);
            case 'e':
            case 'E':
            case 'f':
            case 'F':
            case 'g':
            case 'G': return format_real(value, spec);
            case 'c': append_padded(output_, spec, *Str::from_character(vm_, TRY(to_character(value))), 1); return {};
            default: break;
        }
        const Str& text = *TRY(to_text(value, spec.type));
        append_padded(output_, spec, text, std::min(text.size(), static_cast<size_t>(spec.precision)));
        return {};
    }

    // The `0` flag counts only for numbers, and yields to `-`.
    static FormatSpec for_number(FormatSpec spec) {
        spec.zero = spec.zero && spec.align != '<';
        if (spec.zero) {
            spec.fill = '0';
            spec.align = '=';
        }
        return spec;
    }

    Result<Integer> to_whole_number(Value value, char32_t type, bool truncates) {
        if (is_int(value)) return exact_int(vm_, value);
        const Type& given = vm_.type_of(value);
        if (given.special(Special::Index) ||
            (truncates && (given.special(Special::Int) || given.special(Special::Float)))) {
            const Result<Value> number = truncates ? call(vm_, &vm_.type<BigInt>(), value) : value;
            const Result<Integer> whole = number.raised() ? Raised{} : to_integer(vm_, number.value());
            if (!whole.raised() || !vm_.catch_pending(TypeError)) return whole;
        }
        return vm_.raise(TypeError, "%{} format: {} is required, not {}", is_for_bytes_ && type == 'i' ? U'd' : type,
                         truncates ? "a real number" : "an integer", given);
    }

    Status format_integer(Value value, const FormatSpec& given) {
        const bool is_decimal = given.type == 'd' || given.type == 'i' || given.type == 'u';
        const Integer number =
            value.is_small_int() ? Integer{value} : TRY(to_whole_number(value, given.type, is_decimal));
        if (given.precision > INT_MAX - 3) return vm_.raise(OverflowError, "precision too large");
        const auto digits = static_cast<size_t>(std::max<int64_t>(given.precision, 0));
        TRY(vm_.check_size(digits));
        FormatSpec spec = for_number(given);
        spec.precision = -1;
        if (is_decimal) spec.type = 'd';
        return append_formatted_integer(vm_, output_, number, spec, digits);
    }

    Status format_real(Value value, const FormatSpec& spec) {
        const Result<double> number = to_double(vm_, value);
        if (!number.raised()) return append_formatted_double(vm_, output_, number.value(), for_number(spec));
        if (!is_for_bytes_) return Raised{};
        vm_.take_pending();
        return vm_.raise(TypeError, "float argument required, not {}", vm_.type_of(value));
    }

    Result<char32_t> to_character(Value value) {
        const bool is_text = is_for_bytes_ ? value.is<Bytes>() || value.is<ByteArray>() : value.is<Str>();
        if (is_text && Text::of(value).size == 1) return Text::of(value)[0];
        if (is_text || !has_index(vm_, value)) {
            return vm_.raise(TypeError, is_for_bytes_ ? "%c requires an integer in range(256) or a single byte"
                                                      : "%c requires int or char");
        }
        const int64_t code = TRY(to_clamped_int64(vm_, value));
        if (code < 0 || code > (is_for_bytes_ ? 0xFF : unicode::kLargestCodePoint)) {
            return vm_.raise(OverflowError, "%c arg not in range({})", is_for_bytes_ ? "256" : "0x110000");
        }
        return static_cast<char32_t>(code);
    }

    Result<Str*> bytes_as_text(Value value) {
        if (const Bytes* bytes = TRY(call_bytes_method(vm_, value))) return str_from_units(vm_, bytes->view());
        if (has_buffer(value)) return str_from_units(vm_, TRY(gather_bytes(vm_, value)));
        return vm_.raise(TypeError, "%b requires a bytes-like object, or an object that implements __bytes__, not '{}'",
                         vm_.type_of(value));
    }

    Result<Str*> to_text(Value value, char32_t type) {
        if (type == 'a' || (type == 'r' && is_for_bytes_)) return ascii_repr(vm_, value);
        if (type == 'r') return repr(vm_, value);
        if (is_for_bytes_ && (type == 's' || type == 'b')) return bytes_as_text(value);
        if (type == 's') return value.is_exactly<Str>() ? &value.as<Str>() : to_str(vm_, value);
        const bool is_shown = is_for_bytes_ || (type >= 0x1F && type <= '~');
        return vm_.raise(ValueError, "unsupported format character '{}' (0x{x}) at index {}", is_shown ? type : U'?',
                         uint32_t{type}, position_ - 1);
    }

    Vm& vm_;
    Str& format_;
    size_t position_ = 0;
    StrBuilder output_;
    Value single_;   // a value that came without a tuple
    Value mapping_;  // empty unless the values could be one
    Values pending_;
    bool is_for_bytes_;
};

}  // namespace

Result<Value> percent_format(Vm& vm, Value format, Value values) {
    if (format.is<Str>()) return PercentFormatter(vm, format.as<Str>(), values, false).run();
    const Str* result = TRY(PercentFormatter(vm, *str_from_units(vm, Text::of(format)), values, true).run());
    if (format.is<Bytes>()) return Bytes::create(vm, result->latin1());
    return ByteArray::create(vm, result->latin1());
}

Result<Value> reflected_percent_format(Vm& vm, Value values, Value format) {
    if (!format.is_object() || format.as_object()->kind() != values.as_object()->kind())
        return Value::not_implemented();
    return percent_format(vm, format, values);
}

}  // namespace fathom
