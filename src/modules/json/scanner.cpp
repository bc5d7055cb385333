// Reads JSON text. Each array and object takes one recursion level, as in CPython.
#include <algorithm>

#include "base/unicode_properties.h"
#include "modules/json/json.h"
#include "modules/support/digits.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/text/lanes.h"
#include "runtime/text/str_builder.h"

namespace fathom::json {
namespace {

struct Scanner : Object {
    Slot object_hook;
    Slot pairs_hook;
    Slot array_hook;
    Slot parse_float;
    Slot parse_int;
    Slot parse_constant;
    bool is_strict;

    void trace(Tracer& trace) const {
        trace(object_hook, pairs_hook, array_hook, parse_float, parse_int, parse_constant);
    }
};

// Keys repeat, within a document and from one to the next. One that is found here needs no allocation and no hashing.
struct KeyCache : Object {
    static const ClassSpec kClass;
    static constexpr int kBits = 9;
    static constexpr size_t kLongestKey = 64;

    Slot keys[size_t{1} << kBits];

    void trace(Tracer& trace) const { trace.visit_all(keys, std::size(keys)); }
};
constinit const ClassSpec KeyCache::kClass = describe_class<KeyCache>("key_cache");

Raised raise_decode_error(Vm& vm, Str& document, std::string_view message, size_t position) {
    const Value error_class =
        TRY(get_attribute(vm, TRY(import_module(vm, "json.decoder")), vm.name("JSONDecodeError")));
    const Value error = TRY(call(vm, error_class, Str::from_ascii(vm, message), &document, Value::small_int(position)));
    if (!error.is<ExceptionObject>()) return vm.raise(TypeError, "exceptions must derive from BaseException");
    return vm.raise(error.as<ExceptionObject>());
}

template <class Unit>
class StringReader {
public:
    StringReader(Vm& vm, Str& document, size_t position, bool is_strict)
        : vm_(vm),
          document_(document),
          text_(document.units<Unit>()),
          size_(document.size()),
          position_(position),
          is_strict_(is_strict) {}

    size_t position() const { return position_; }

    // From just after the opening quote.
    Result<Str*> read_string() {
        const size_t begin = position_;
        skip_plain_characters();
        return take('"') ? substring(vm_, document_, begin, position_ - 1) : read_escaped_string(begin);
    }

protected:
    // Zero at the end.
    char32_t peek(size_t ahead = 0) const { return position_ + ahead < size_ ? text_[position_ + ahead] : 0; }
    bool take(char wanted) {
        if (peek() != static_cast<char32_t>(wanted)) return false;
        ++position_;
        return true;
    }
    Raised fail(std::string_view message, size_t position) const {
        return raise_decode_error(vm_, document_, message, position);
    }

    template <class Test>
    void skip_while(Test test) {
        size_t stop = position_;
        while (stop < size_ && test(text_[stop])) ++stop;
        vm_.poll((stop - position_) / 16);
        position_ = stop;
    }
    void skip_plain_characters() {
        const size_t stop = lanes::find(std::span(text_, size_), position_,
                                        [](auto some) { return (some < ' ') | (some == '"') | (some == '\\'); });
        vm_.poll((stop - position_) / 16);
        position_ = stop;
    }

    // Goes on with a string that began at `begin`, and has been plain so far.
    [[gnu::noinline]] Result<Str*> read_escaped_string(size_t begin) {
        StrBuilder builder(vm_);
        for (size_t plain = begin;; plain = position_, skip_plain_characters()) {
            vm_.poll();
            builder.append(document_, plain, position_);
            if (take('"')) return builder.finish();
            const bool is_escape = take('\\');
            if (position_ == size_) return fail("Unterminated string starting at", begin - 1);
            if (!is_escape && is_strict_) return fail("Invalid control character at", position_);
            builder.append(is_escape ? TRY(read_escape()) : char32_t{text_[position_++]});
        }
    }

    Vm& vm_;
    Str& document_;
    const Unit* text_;
    size_t size_;
    size_t position_;

private:
    Result<char32_t> read_escape() {
        switch (const char32_t letter = text_[position_++]) {
            case '"':
            case '\\':
            case '/': return letter;
            case 'b': return U'\b';
            case 'f': return U'\f';
            case 'n': return U'\n';
            case 'r': return U'\r';
            case 't': return U'\t';
            case 'u': break;
            default: return fail("Invalid \\escape", position_ - 2);
        }
        const char32_t first = TRY(read_code_unit());
        if (!unicode::is_high_surrogate(first) || position_ + 6 > size_ || peek() != '\\' || peek(1) != 'u')
            return first;
        position_ += 2;
        const char32_t second = TRY(read_code_unit());
        if (unicode::is_low_surrogate(second)) return 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00);
        position_ -= 6;
        return first;
    }

    Result<char32_t> read_code_unit() {
        char32_t unit = 0;
        for (size_t index = 0; index < 4; ++index) {
            const int digit = hex_digit_value(peek(index));
            if (digit < 0) return fail("Invalid \\uXXXX escape", position_ - 1);
            unit = unit * 16 + static_cast<char32_t>(digit);
        }
        position_ += 4;
        return unit;
    }

    bool is_strict_;
};

template <class Unit>
class ValueReader : public StringReader<Unit> {
    using Base = StringReader<Unit>;
    using Base::document_, Base::fail, Base::peek, Base::position_, Base::take, Base::text_, Base::vm_;

public:
    ValueReader(Vm& vm, Scanner& scanner, Str& document, size_t position)
        : Base(vm, document, position, scanner.is_strict),
          scanner_(scanner),
          cache_(vm.state<KeyCache>()),
          has_plain_ints_(scanner.parse_int == &vm.type<BigInt>()),
          has_plain_floats_(scanner.parse_float == &vm.type<BoxedFloat>()) {}

    Result<Value> read_value() {
        vm_.poll();
        if (take('"')) return this->read_string();
        if (take('{')) return read_object();
        if (take('[')) return read_array();
        if (is_digit(peek()) || (peek() == '-' && is_digit(peek(1)))) return read_number();
        if (take_word("null")) return Value::none();
        if (take_word("true")) return Value::boolean(true);
        if (take_word("false")) return Value::boolean(false);
        const size_t begin = position_;
        if (take_word("NaN") || take_word("Infinity") || take_word("-Infinity")) {
            return call(vm_, scanner_.parse_constant, substring(vm_, document_, begin, position_));
        }
        return vm_.raise_with(StopIteration, Value::small_int(position_));
    }

private:
    static bool is_digit(char32_t character) { return character - '0' < 10; }

    bool take_word(std::string_view word) {
        for (size_t index = 0; index < word.size(); ++index) {
            if (peek(index) != static_cast<char32_t>(word[index])) return false;
        }
        position_ += word.size();
        return true;
    }

    void skip_space() {
        if (peek() > ' ') return;
        this->skip_while([](Unit character) {
            return character == ' ' || character == '\n' || character == '\t' || character == '\r';
        });
    }

    // What follows an item: true for the closing bracket, and false for a comma.
    Result<bool> read_separator(char bracket) {
        skip_space();
        if (take(bracket)) return true;
        if (!take(',')) return fail("Expecting ',' delimiter", position_);
        const size_t comma = position_ - 1;
        skip_space();
        if (!take(bracket)) return false;
        return fail(bracket == ']' ? "Illegal trailing comma before end of array"
                                   : "Illegal trailing comma before end of object",
                    comma);
    }

    Result<Value> read_array() {
        RecursionLevel level(vm_);
        TRY(level.enter(" while decoding a JSON array from a unicode string"));
        List* items = List::create(vm_);
        skip_space();
        for (bool is_closed = take(']'); !is_closed; is_closed = TRY(read_separator(']'))) {
            items->append(vm_, TRY(read_value()));
        }
        return scanner_.array_hook.is_none() ? Value(items) : call(vm_, scanner_.array_hook, items);
    }

    Result<Value> read_object() {
        RecursionLevel level(vm_);
        TRY(level.enter(" while decoding a JSON object from a unicode string"));
        List* pairs = scanner_.pairs_hook.is_none() ? nullptr : List::create(vm_);
        Dict* members = pairs == nullptr ? Dict::create(vm_) : nullptr;
        skip_space();
        for (bool is_closed = take('}'); !is_closed; is_closed = TRY(read_separator('}'))) {
            if (!take('"')) return fail("Expecting property name enclosed in double quotes", position_);
            Str& key = *TRY(read_key());
            skip_space();
            if (!take(':')) return fail("Expecting ':' delimiter", position_);
            skip_space();
            const Value value = TRY(read_value());
            if (pairs != nullptr) {
                pairs->append(vm_, Tuple::of(vm_, &key, value));
            } else {
                members->set(vm_, key, value);
            }
        }
        if (pairs != nullptr) return call(vm_, scanner_.pairs_hook, pairs);
        return scanner_.object_hook.is_none() ? Value(members) : call(vm_, scanner_.object_hook, members);
    }

    Result<Str*> read_key() {
        const size_t begin = position_;
        this->skip_plain_characters();
        const std::span<const Unit> key(text_ + begin, position_ - begin);
        if (!take('"')) return this->read_escaped_string(begin);
        if (key.size() > KeyCache::kLongestKey) return Str::from_units(vm_, key);

        uint32_t hash = 0;
        for (const Unit character : key) hash = hash * 33 + character;
        Slot& cached = cache_.keys[hash * 0x9E3779B1U >> (32 - KeyCache::kBits)];
        const auto is_key = [key](auto known) {
            return std::equal(key.begin(), key.end(), known.begin(), known.end());
        };
        if (!cached || !cached.as<Str>().visit(is_key)) cached = Str::from_units(vm_, key);
        return &cached.as<Str>();
    }

    // Takes digits, and adds them to `digits`, which wraps if they are many.
    size_t take_digits(uint64_t& digits) {
        const size_t begin = position_;
        this->skip_while([&digits](Unit character) {
            if (is_digit(character)) digits = digits * 10 + (character - '0');
            return is_digit(character);
        });
        return position_ - begin;
    }

    bool take_exponent() {
        const size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
        if ((peek() | 0x20) != 'e' || !is_digit(peek(1 + sign))) return false;
        position_ += 1 + sign;
        this->skip_while(is_digit);
        return true;
    }

    Result<Value> read_number() {
        // Up to this many digits are exact in a double, as is the power of ten, so one division rounds correctly.
        constexpr size_t kExactDigits = 15;
        static constexpr double kPowersOfTen[kExactDigits + 1] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
        const size_t begin = position_;
        const bool is_negative = take('-');
        uint64_t digits = 0;
        const size_t whole_count = take('0') ? 0 : take_digits(digits);
        const size_t fraction_count = is_digit(peek(1)) && take('.') ? take_digits(digits) : 0;
        const bool has_exponent = take_exponent();
        const bool is_float = fraction_count != 0 || has_exponent;
        const bool is_plain = is_float ? has_plain_floats_ : has_plain_ints_;
        if (is_plain && !has_exponent && whole_count + fraction_count <= kExactDigits) {
            if (!is_float) return Value::small_int(is_negative ? -digits : digits);
            const double size = static_cast<double>(digits) / kPowersOfTen[fraction_count];
            return make_float(vm_, is_negative ? -size : size);
        }
        Str* text = substring(vm_, document_, begin, position_);
        if (!is_plain) return call(vm_, is_float ? scanner_.parse_float : scanner_.parse_int, text);
        if (!is_float) return parse_integer(vm_, text->latin1(), 10);
        double number = 0;
        parse_double(text->latin1(), number);
        return make_float(vm_, number);
    }

    Scanner& scanner_;
    KeyCache& cache_;
    bool has_plain_ints_;
    bool has_plain_floats_;
};

Result<Scanner*> scanner_new(Vm& vm, Type& type, Value context) {
    auto* scanner = vm.make<Scanner>(type);
    scanner->is_strict = TRY(is_true(vm, TRY(get_attribute(vm, context, vm.name("strict")))));
    scanner->object_hook = TRY(get_attribute(vm, context, vm.name("object_hook")));
    scanner->pairs_hook = TRY(get_attribute(vm, context, vm.name("object_pairs_hook")));
    scanner->array_hook = TRY(get_attribute(vm, context, vm.name("array_hook")));
    scanner->parse_float = TRY(get_attribute(vm, context, vm.name("parse_float")));
    scanner->parse_int = TRY(get_attribute(vm, context, vm.name("parse_int")));
    scanner->parse_constant = TRY(get_attribute(vm, context, vm.name("parse_constant")));
    return scanner;
}

Result<Tuple*> scanner_call(Vm& vm, Scanner& self, Value document, int64_t begin) {
    if (!document.is<Str>())
        return vm.raise(TypeError, "first argument must be a string, not {}", vm.type_of(document));
    Str& text = document.as<Str>();
    if (begin < 0) return vm.raise(ValueError, "idx cannot be negative");
    if (static_cast<size_t>(begin) >= text.size()) return vm.raise_with(StopIteration, make_int(vm, begin));
    return text.visit([&]<class Unit>(std::span<const Unit>) -> Result<Tuple*> {
        ValueReader<Unit> reader(vm, self, text, static_cast<size_t>(begin));
        const Value value = TRY(reader.read_value());
        return Tuple::of(vm, value, Value::small_int(reader.position()));
    });
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, context)", scanner_new>(),
    method<"__call__(self, /, string, idx)", scanner_call>(),
    member<"strict", &Scanner::is_strict>(),
    member<"object_hook", &Scanner::object_hook>(),
    member<"object_pairs_hook", &Scanner::pairs_hook>(),
    member<"array_hook", &Scanner::array_hook>(),
    member<"parse_float", &Scanner::parse_float>(),
    member<"parse_int", &Scanner::parse_int>(),
    member<"parse_constant", &Scanner::parse_constant>(),
};

}  // namespace

constinit const ClassSpec kScannerClass = describe_class<Scanner>("_json.Scanner", kDefinitions);

Result<Tuple*> scan_string(Vm& vm, Str& text, int64_t begin, bool is_strict) {
    if (static_cast<size_t>(begin) > text.size()) return vm.raise(ValueError, "end is out of bounds");
    return text.visit([&]<class Unit>(std::span<const Unit>) -> Result<Tuple*> {
        StringReader<Unit> reader(vm, text, static_cast<size_t>(begin), is_strict);
        Str* string = TRY(reader.read_string());
        return Tuple::of(vm, string, Value::small_int(reader.position()));
    });
}

}  // namespace fathom::json
