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
        : vm_(vm), format_(format), output_(vm), values_(values), single_(values), is_for_bytes_(is_for_bytes) {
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
            field_start_ = position_;
            if (!accept('%')) break;
            if (accept('%')) {
                output_.append('%');
            } else {
                TRY(format_field());
            }
        }
        if (!pending_.empty() && !mapping_) {
            return vm_.raise(TypeError, "not all arguments converted during {} formatting (required {}, got {})",
                             is_for_bytes_ ? "bytes" : "string", taken_count(), given_count());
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

    size_t given_count() const { return values_.is<Tuple>() ? values_.as<Tuple>().size() : 1; }
    size_t taken_count() const { return given_count() - pending_.size(); }

    // These two blame the value that was taken last, and the field that is being read.
    template <class... Pieces>
    Raised blame_value(ExceptionId kind, std::string_view format, const Pieces&... pieces) const {
        const Str* which = key_                  ? format_text(vm_, " {}", TRY(repr(vm_, key_)))
                           : values_.is<Tuple>() ? format_text(vm_, " {}", taken_count())
                                                 : vm_.empty_str;
        return vm_.raise(kind, "format argument{}: {}", which, format_text(vm_, format, pieces...));
    }
    Raised blame_field(Piece complaint) const {
        return vm_.raise(ValueError, "{} at position {}", complaint, field_start_);
    }

    Raised blame_type(char32_t code, std::string_view wanted, Value value) const {
        return blame_value(TypeError, "%{} requires {}, not {}", code, wanted, qualified_type_name(vm_, value));
    }

    Raised raise_too_few() const {
        return vm_.raise(TypeError, "not enough arguments for format string (got {})", given_count());
    }

    Raised raise_unsupported(char32_t code) const {
        if (code < 0x80 && unicode::has(code, unicode::kAlpha))
            return blame_field(format_text(vm_, "unsupported format %{}", code));
        const std::string_view padding = std::string_view("000").substr(code > 0xFFF  ? 3
                                                                        : code > 0xFF ? 2
                                                                        : code > 0xF  ? 1
                                                                                      : 0);
        Str* number = format_text(vm_, "U+{}{x}", padding, uint32_t{code});
        number = &TRY(call_method(vm_, number, vm_.name("upper"))).as<Str>();
        const Str* shown = number;
        if (code >= ' ' && code < 0x7F) {
            shown = format_text(vm_, code == '\'' ? "\"{}\"" : "'{}'", code);
        } else if (is_for_bytes_) {
            shown = format_text(vm_, "with code 0x{}{x}", code > 0xF ? "" : "0", uint32_t{code});
        } else if (unicode::has(code, unicode::kPrintable)) {
            shown = format_text(vm_, "'{}' ({})", code, number);
        }
        return vm_.raise(ValueError, "stray % at position {} or unexpected format character {} at position {}",
                         field_start_, shown, position_ - 1);
    }

    Result<Value> next_value() {
        if (pending_.empty()) return raise_too_few();
        const Value value = pending_.front();
        pending_ = pending_.subspan(1);
        return value;
    }

    // After "%(": the value of the key becomes the only one left.
    Status select_by_key() {
        if (!mapping_)
            return vm_.raise(TypeError, "format requires a mapping, not {}", qualified_type_name(vm_, values_));
        const size_t begin = position_;
        for (size_t depth = 1; depth != 0; ++position_) {
            vm_.poll();
            if (position_ == format_.size()) return blame_field("stray % or incomplete format key");
            if (peek() == '(') ++depth;
            if (peek() == ')') --depth;
        }
        Str* key = substring(vm_, format_, begin, position_ - 1);
        key_ = is_for_bytes_ ? Value(Bytes::create(vm_, key->latin1())) : Value(key);
        single_ = TRY(get_item(vm_, mapping_, key_));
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
            if (key_) return blame_field("* cannot be used with a parenthesised mapping key");
            if (!values_.is<Tuple>()) return raise_too_few();
            const Value value = TRY(next_value());
            if (!is_int(value))
                return blame_value(TypeError, "* requires int, not {}", qualified_type_name(vm_, value));
            amount = TRY(to_clamped_int64(vm_, value));
            if (amount >= -most - 1 && amount <= most && exact_int(vm_, value).value.is_small_int()) return amount;
            return blame_value(OverflowError, "too big for {}", name);
        }
        for (; peek() - '0' < 10; ++position_) {
            vm_.poll();
            const int64_t digit = peek() - '0';
            if (amount > (most - digit) / 10) return blame_field(format_text(vm_, "{} too big", name));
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
            spec.precision = std::max<int64_t>(TRY(read_amount("precision", INT_MAX)), 0);
        }
        if (peek() == 'h' || peek() == 'l' || peek() == 'L') ++position_;
        if (position_ == format_.size()) return blame_field("stray %");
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
        if (accept('(')) {
            TRY(select_by_key());
        } else if (key_) {
            return blame_field("format requires a parenthesised mapping key");
        }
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
        return blame_type(type, truncates ? "a real number" : "an integer", value);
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
        return vm_.catch_pending(TypeError) ? blame_type(spec.type, "a real number", value) : Raised{};
    }

    Result<char32_t> to_character(Value value) {
        const char* wanted =
            is_for_bytes_ ? "an integer in range(256) or a single byte" : "an integer or a unicode character";
        if (is_for_bytes_ ? value.is<Bytes>() || value.is<ByteArray>() : value.is<Str>()) {
            const Text text = Text::of(value);
            if (text.size == 1) return text[0];
            return blame_value(TypeError, "%c requires {}, not a {} of length {}", wanted,
                               text.is_str()       ? "string"
                               : value.is<Bytes>() ? "bytes object"
                                                   : "bytearray object",
                               text.size);
        }
        if (!has_index(vm_, value)) return blame_type('c', wanted, value);
        const Result<int64_t> converted = to_clamped_int64(vm_, value);
        if (converted.raised() && !is_for_bytes_ && vm_.catch_pending(TypeError)) return blame_type('c', wanted, value);
        const int64_t code = TRY(converted);
        if (code < 0 || code > (is_for_bytes_ ? 0xFF : unicode::kLargestCodePoint)) {
            return blame_value(OverflowError, "%c argument not in range({})", is_for_bytes_ ? "256" : "0x110000");
        }
        return static_cast<char32_t>(code);
    }

    Result<Str*> bytes_as_text(Value value) {
        if (const Bytes* bytes = TRY(call_bytes_method(vm_, value))) return str_from_units(vm_, bytes->view());
        if (has_buffer(value)) return str_from_units(vm_, TRY(gather_bytes(vm_, value)));
        return blame_type('b', "a bytes-like object, or an object that implements __bytes__", value);
    }

    Result<Str*> to_text(Value value, char32_t type) {
        if (type == 'a' || (type == 'r' && is_for_bytes_)) return ascii_repr(vm_, value);
        if (type == 'r') return repr(vm_, value);
        if (is_for_bytes_ && (type == 's' || type == 'b')) return bytes_as_text(value);
        if (type == 's') return value.is_exactly<Str>() ? &value.as<Str>() : to_str(vm_, value);
        return raise_unsupported(type);
    }

    Vm& vm_;
    Str& format_;
    size_t position_ = 0;
    StrBuilder output_;
    size_t field_start_ = 0;
    Value values_;
    Value key_;      // the latest in parentheses; empty if there has been none
    Value single_;   // a value that came without a tuple
    Value mapping_;  // empty unless the values could be one
    Values pending_;
    bool is_for_bytes_;
};

}  // namespace

Result<Value> percent_format(Vm& vm, Value format, Value values) {
    if (format.is<Str>()) return PercentFormatter(vm, format.as<Str>(), values, false).run();
    const Str* result = TRY(without_resizing(vm, *format.as_object(), [&] {
        return PercentFormatter(vm, *str_from_units(vm, Text::of(format)), values, true).run();
    }));
    if (format.is<Bytes>()) return Bytes::create(vm, result->latin1());
    return ByteArray::create(vm, result->latin1());
}

Result<Value> reflected_percent_format(Vm& vm, Value values, Value format) {
    if (!format.is_object() || format.as_object()->kind() != values.as_object()->kind())
        return Value::not_implemented();
    return percent_format(vm, format, values);
}

}  // namespace fathom
