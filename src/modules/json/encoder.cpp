// Writes JSON text into one string. Each container, and each call of `default`, takes one recursion level.
#include <cmath>

#include <algorithm>
#include "base/digits.h"
#include "modules/json/json.h"
#include "modules/support/digits.h"
#include "modules/support/notes.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/frozen_dict.h"
#include "runtime/containers/list.h"
#include "runtime/numbers/float_repr.h"
#include "runtime/text/lanes.h"
#include "runtime/text/str_builder.h"

namespace fathom::json {
namespace {

void append_escape(StrBuilder& output, char32_t character) {
    constexpr std::string_view kShortened = "\"\\\b\f\n\r\t";
    constexpr std::string_view kLetters = "\"\\bfnrt";
    if (const size_t index = character < 0x80 ? kShortened.find(static_cast<char>(character)) : SIZE_MAX;
        index < kLetters.size()) {
        const char escape[] = {'\\', kLetters[index]};
        return output.append({escape, sizeof escape});
    }
    char escape[6] = {'\\', 'u'};
    write_hex_number(escape + 2, character, 4);
    output.append({escape, sizeof escape});
}

void append_quoted(Vm& vm, StrBuilder& output, const Str& text, bool is_ascii_only) {
    vm.poll(text.size() / 8);
    output.append('"');
    text.visit([&]<class Unit>(std::span<const Unit> units) {
        const auto needs_escape = [largest = static_cast<Unit>(is_ascii_only ? '~' : -1)](auto some) {
            return (some < ' ') | (some > largest) | (some == '"') | (some == '\\');
        };
        for (size_t begin = 0; begin < units.size(); ++begin) {
            const size_t end = lanes::find(units, begin, needs_escape);
            output.append(text, begin, end);
            if (end == units.size()) break;
            vm.poll();
            if (const char32_t character = units[end]; character <= 0xFFFF) {
                append_escape(output, character);
            } else {
                append_escape(output, 0xD800 + ((character - 0x10000) >> 10));
                append_escape(output, 0xDC00 + (character & 0x3FF));
            }
            begin = end;
        }
    });
    output.append('"');
}

template <bool IsAsciiOnly>
Str* quote(Vm& vm, Str& text) {
    StrBuilder output(vm);
    append_quoted(vm, output, text, IsAsciiOnly);
    return output.finish();
}

struct Encoder : Object {
    Slot markers;  // a dict, or None if cycles are not looked for
    Slot fallback;
    Slot quote;
    Slot indent;  // for one level: a str, or None
    Field<Str> key_separator;
    Field<Str> item_separator;
    bool sorts_keys;
    bool skips_keys;
    bool allows_nan;

    void trace(Tracer& trace) const { trace(markers, fallback, quote, indent, key_separator, item_separator); }
};

class Writer {
public:
    Writer(Vm& vm, Encoder& encoder, size_t level) : vm_(vm), encoder_(encoder), level_(level), output_(vm) {
        const NativeFunction* native = encoder.quote.try_as<NativeFunction>();
        is_ascii_only_ = native != nullptr && native->definition == &kQuoteFunctions[1];
        has_own_quote_ = is_ascii_only_ || (native != nullptr && native->definition == &kQuoteFunctions[0]);
    }

    Status write(Value value) {
        vm_.poll();
        if (value.is<Str>()) return write_string(value.as<Str>());
        if (is_scalar(value)) return write_scalar(output_, value);

        RecursionLevel level(vm_);
        TRY(level.enter(" while encoding a JSON object"));
        TRY(open(value));
        if (value.is<List>() || value.is<Tuple>()) {
            TRY(write_array(value));
        } else if (Dict* members = entries_of_any_dict(value)) {
            TRY(write_object(value, *members));
        } else {
            if (write(TRY(call(vm_, encoder_.fallback, value))).raised()) return note_serializing(vm_, value, "object");
        }
        return close(value);
    }

    Str* finish() { return output_.finish(); }

private:
    // To find a cycle, the outermost open values are simply compared. Only those below them go into the dict.
    static constexpr size_t kComparedDepth = 16;

    Status open(Value value) {
        if (encoder_.markers.is_none()) return {};
        bool is_open = false;
        for (size_t index = 0; index < depth_ && index < kComparedDepth; ++index) is_open |= outermost_[index] == value;
        if (depth_ < kComparedDepth) {
            outermost_[depth_] = value;
        } else {
            Dict& markers = encoder_.markers.as<Dict>();
            is_open |= static_cast<bool>(TRY(markers.get(vm_, marker_of(value))));
            TRY(markers.set(vm_, marker_of(value), value));
        }
        ++depth_;
        return is_open ? vm_.raise(ValueError, "Circular reference detected") : Status();
    }

    Status close(Value value) {
        if (encoder_.markers.is_none() || --depth_ < kComparedDepth) return {};
        TRY(encoder_.markers.as<Dict>().remove(vm_, marker_of(value)));
        return {};
    }

    Value marker_of(Value value) const { return make_unsigned_int(vm_, place_of(vm_, value)); }

    static bool is_scalar(Value value) { return is_int(value) || is_float(value) || value.is_none(); }

    Status write_scalar(StrBuilder& output, Value value) {
        if (value.is_small_int()) {
            output.append_integer(value.as_small_int());
        } else if (value.is_none() || value.is_bool()) {
            output.append(value.is_none() ? "null" : value.as_bool() ? "true" : "false");
        } else if (is_int(value)) {
            output.append(*TRY(integer_to_str(vm_, exact_int(vm_, value))));
        } else if (const double number = float_value(value); std::isfinite(number)) {
            append_float_repr(output, number);
        } else if (encoder_.allows_nan) {
            output.append(std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
        } else {
            return vm_.raise(ValueError, "Out of range float values are not JSON compliant: {}", TRY(repr(vm_, value)));
        }
        return {};
    }

    Status write_string(Str& text) {
        if (has_own_quote_) {
            append_quoted(vm_, output_, text, is_ascii_only_);
            return {};
        }
        const Value quoted = TRY(call(vm_, encoder_.quote, &text));
        if (!quoted.is<Str>())
            return vm_.raise(TypeError, "encoder() must return a string, not {}", vm_.type_of(quoted));
        output_.append(quoted.as<Str>());
        return {};
    }

    void break_line() {
        const Str* indent = encoder_.indent.try_as<Str>();
        if (indent == nullptr) return;
        vm_.poll(level_ / 8);
        output_.append('\n');
        for (size_t level = 0; level < level_; ++level) output_.append(*indent);
    }

    void separate_items() {
        output_.append(*encoder_.item_separator);
        break_line();
    }

    Status write_array(Value container) {
        const Value array = container.as_object()->is_derived() ? TRY(to_list(vm_, container)) : container;
        const auto items = [array] {
            return array.is<List>() ? array.as<List>().values() : array.as<Tuple>().values();
        };
        output_.append('[');
        if (!items().empty()) {
            ++level_;
            break_line();
            for (size_t index = 0; index < items().size(); ++index) {
                if (index != 0) separate_items();
                if (write(items()[index]).raised())
                    return note_serializing(vm_, container, "item", Value::small_int(index));
            }
            --level_;
            break_line();
        }
        output_.append(']');
        return {};
    }

    Status write_object(Value object, Dict& members) {
        output_.append('{');
        const size_t opened_at = output_.size();
        ++level_;
        if (!members.empty()) TRY(write_members(object, members, opened_at));
        --level_;
        if (output_.size() != opened_at) break_line();
        output_.append('}');
        return {};
    }

    Status write_members(Value object, Dict& members, size_t opened_at) {
        if (object.as_object()->is_derived()) return write_by_items(object, opened_at);
        if (encoder_.sorts_keys) return write_by_sorted_keys(object, members, opened_at);
        for (size_t position = 0; const DictEntry* entry = members.next(position);) {
            TRY(write_member(object, entry->key, entry->value, opened_at));
        }
        return {};
    }

    // Keys differ, so sorting them gives the order that sorting the items would.
    Status write_by_sorted_keys(Value object, Dict& members, size_t opened_at) {
        List& keys = *List::allocate(vm_, members.size());
        size_t count = 0;
        for (size_t position = 0; const DictEntry* entry = members.next(position);) keys[count++] = entry->key;
        TRY(sort_list(vm_, keys, {}, false));
        for (size_t index = 0; index < keys.size(); ++index) {
            const Value key = keys[index];
            if (const Value value = TRY(members.get(vm_, key))) TRY(write_member(object, key, value, opened_at));
        }
        return {};
    }

    Status write_by_items(Value object, size_t opened_at) {
        List& items = *TRY(to_list(vm_, TRY(call_method(vm_, object, vm_.name("items")))));
        if (encoder_.sorts_keys) TRY(sort_list(vm_, items, {}, false));
        for (size_t index = 0; index < items.size(); ++index) {
            const Tuple* pair = items[index].try_as<Tuple>();
            if (pair == nullptr || pair->size() != 2) return vm_.raise(ValueError, "items must return 2-tuples");
            TRY(write_member(object, (*pair)[0], (*pair)[1], opened_at));
        }
        return {};
    }

    // Kept apart, so that its builder is not on the stack at every level.
    [[gnu::noinline]] Result<Str*> scalar_to_key(Value key) {
        StrBuilder text(vm_);
        TRY(write_scalar(text, key));
        return text.finish();
    }

    Status write_member(Value object, Value key, Value value, size_t opened_at) {
        if (!key.is<Str>() && !is_scalar(key)) {
            vm_.poll();
            if (encoder_.skips_keys) return {};
            return vm_.raise(TypeError, "keys must be str, int, float, bool or None, not {}", vm_.type_of(key).name);
        }
        if (output_.size() != opened_at) output_.append(*encoder_.item_separator);
        break_line();
        TRY(write_string(key.is<Str>() ? key.as<Str>() : *TRY(scalar_to_key(key))));
        output_.append(*encoder_.key_separator);
        return write(value).raised() ? note_serializing(vm_, object, "item", key) : Status();
    }

    Vm& vm_;
    Encoder& encoder_;
    bool has_own_quote_;
    bool is_ascii_only_;
    size_t depth_ = 0;  // of the values that are watched for cycles
    size_t level_;      // of indentation
    Value outermost_[kComparedDepth];
    StrBuilder output_;
};

Result<Encoder*> encoder_new(Vm& vm, Type& type, Value markers, Value fallback, Value quote, Value indent,
                             Str& key_separator, Str& item_separator, bool sorts_keys, bool skips_keys,
                             bool allows_nan) {
    if (!markers.is_none() && !markers.is<Dict>()) {
        return vm.raise(TypeError, "make_encoder() argument 1 must be dict or None, not {}", vm.type_of(markers));
    }
    auto* encoder = vm.make<Encoder>(type);
    encoder->markers = markers;
    encoder->fallback = fallback;
    encoder->quote = quote;
    encoder->indent = indent;
    encoder->key_separator = &key_separator;
    encoder->item_separator = &item_separator;
    encoder->sorts_keys = sorts_keys;
    encoder->skips_keys = skips_keys;
    encoder->allows_nan = allows_nan;
    return encoder;
}

// The chunks, of which there is always one.
Result<Tuple*> encoder_call(Vm& vm, Encoder& self, Value value, int64_t level) {
    if (!self.indent.is_none() && !self.indent.is<Str>()) {
        return vm.raise(TypeError, "can only concatenate str (not \"{}\") to str", vm.type_of(self.indent));
    }
    Writer writer(vm, self, static_cast<size_t>(std::max<int64_t>(level, 0)));
    TRY(writer.write(value));
    return Tuple::of(vm, writer.finish());
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, markers, default, encoder, indent, key_separator, item_separator, sort_keys, "
                "skipkeys, allow_nan)",
                encoder_new>(),
    method<"__call__(self, /, obj, _current_indent_level)", encoder_call>(),
    member<"markers", &Encoder::markers>(),
    member<"default", &Encoder::fallback>(),
    member<"encoder", &Encoder::quote>(),
    member<"indent", &Encoder::indent>(),
    member<"key_separator", &Encoder::key_separator>(),
    member<"item_separator", &Encoder::item_separator>(),
    member<"sort_keys", &Encoder::sorts_keys>(),
    member<"skipkeys", &Encoder::skips_keys>(),
};

}  // namespace

constinit const ClassSpec kEncoderClass = describe_class<Encoder>("_json.Encoder", kDefinitions);

constinit const Definition kQuoteFunctions[2] = {
    function<"encode_basestring(pystr, /)", quote<false>>(),
    function<"encode_basestring_ascii(pystr, /)", quote<true>>(),
};

}  // namespace fathom::json
