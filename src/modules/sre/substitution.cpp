// Pattern.sub(), subn() and Match.expand(). The library parses a template; expanding it for each match is done here.
#include "modules/sre/objects.h"
#include "runtime/containers/list.h"
#include "runtime/hooks.h"
#include "runtime/numbers/numbers.h"
#include "runtime/text/bytes_builder.h"
#include "runtime/text/str_builder.h"

namespace fathom::regex {
namespace {

// Each kind of output takes spans of the subject, and texts, which it refuses if they are of the wrong type.
class TextOutput {
public:
    static constexpr std::string_view kExpected = "str instance";

    TextOutput(Vm& vm, Value subject, const Request& /*request*/) : builder_(vm), subject_(subject.as<Str>()) {}

    void append(Span span) {
        builder_.append(subject_, static_cast<size_t>(span.begin), static_cast<size_t>(span.end));
    }
    Result<bool> append(Vm& /*vm*/, Value text) {
        if (text.is<Str>()) builder_.append(text.as<Str>());
        return text.is<Str>();
    }
    Value finish() { return builder_.finish(); }

private:
    StrBuilder builder_;
    const Str& subject_;
};

// If a callback resizes the subject, the search goes on over the bytes that it had at first.
class BytesOutput {
public:
    static constexpr std::string_view kExpected = "a bytes-like object";

    BytesOutput(Vm& vm, Value /*subject*/, const Request& request)
        : builder_(vm), subject_(static_cast<const char*>(request.text)) {}

    void append(Span span) { builder_.append({subject_ + span.begin, static_cast<size_t>(span.end - span.begin)}); }
    Result<bool> append(Vm& vm, Value text) {
        if (!has_buffer(text)) return false;
        builder_.append(TRY(buffer_of(vm, text)).view());
        return true;
    }
    Value finish() { return builder_.finish(); }

private:
    BytesBuilder builder_;
    const char* subject_;
};

// What takes the place of each match: the results of `callback`, or else `parts`, which are texts and group numbers.
struct Replacement {
    Value callback;
    Tuple* parts;
};

Result<bool> is_plain_text(Vm& vm, Value replacement) {
    if (const Str* text = replacement.try_as<Str>()) {
        return find_substring(vm, *text, *Str::from_character(vm, '\\'), 0, text->size()) < 0;
    }
    if (!has_buffer(replacement)) return false;
    const std::string_view bytes = TRY(buffer_of(vm, replacement)).view();
    vm.poll_bytes(bytes.size());
    return bytes.find('\\') == std::string_view::npos;
}

// re._subx() returns a function whose default argument is the parsed template: a list of (index, group), and a list of
// texts with None at each such index. Null if `expander` is anything else.
Result<Tuple*> extract_parts(Vm& vm, const Pattern& pattern, Value expander) {
    const Value defaults = TRY(find_attribute(vm, expander, vm.name("__defaults__"))).or_none();
    const auto as_tuple = [](Value value, size_t size) {
        return value.is<Tuple>() && value.as<Tuple>().size() == size ? &value.as<Tuple>() : nullptr;
    };
    const Tuple* parsed = as_tuple(defaults, 1) != nullptr ? as_tuple(defaults.as<Tuple>()[0], 2) : nullptr;
    if (parsed == nullptr || !(*parsed)[0].is<List>() || !(*parsed)[1].is<List>()) return nullptr;

    Tuple* parts = Tuple::create(vm, (*parsed)[1].as<List>().values());
    for (const Value reference : (*parsed)[0].as<List>().values()) {
        vm.poll();
        const Tuple* pair = as_tuple(reference, 2);
        if (pair == nullptr || !(*pair)[0].is_small_int()) return nullptr;
        const auto index = static_cast<size_t>((*pair)[0].as_small_int());
        if (index >= parts->size()) return nullptr;
        parts->slots()[index] = (*pair)[1];
    }
    for (const Value part : *parts) {
        if (part.is_small_int() && static_cast<size_t>(part.as_small_int()) > pattern.group_count) return nullptr;
    }
    return parts;
}

Result<Replacement> prepare(Vm& vm, Pattern& pattern, Value replacement) {
    if (replacement == pattern.last_template) return Replacement{{}, pattern.last_template_parts};
    if (is_callable(vm, replacement)) return Replacement{replacement, nullptr};
    Value expander = replacement;
    if (!TRY(is_plain_text(vm, replacement))) {
        const Value parse = TRY(get_attribute(vm, TRY(import_module(vm, "re")), vm.name("_subx")));
        expander = TRY(call(vm, parse, &pattern, replacement));
    }
    if (expander.is_small_int()) return Replacement{expander, nullptr};
    Tuple* parts = is_callable(vm, expander) ? TRY(extract_parts(vm, pattern, expander)) : Tuple::of(vm, expander);
    if (parts == nullptr) return Replacement{expander, nullptr};
    if (replacement.is_exactly<Str>() || replacement.is_exactly<Bytes>()) {
        pattern.last_template = replacement;
        pattern.last_template_parts = parts;
    }
    return Replacement{{}, parts};
}

template <class Output>
Result<Value> replace_matches(Vm& vm, Search& search, Value subject, Replacement replacement, int64_t limit,
                              int64_t& count) {
    Output output(vm, subject, search.request());
    size_t pieces = 0;  // for the message, which is that of a join
    const auto append_text = [&](Value text) -> Status {
        if (TRY(output.append(vm, text))) return {};
        return vm.raise(TypeError, "sequence item {}: expected {}, {} found", pieces, Output::kExpected,
                        vm.type_of(text));
    };
    int64_t position = 0;
    for (; (limit == 0 || count < limit) && search.find_next(); ++count, ++pieces) {
        const Span gap{std::exchange(position, search.span(0).end), search.span(0).begin};
        output.append(gap);
        pieces += gap.begin != gap.end ? 1 : 0;
        if (replacement.callback) {
            const Value text = TRY(call(vm, replacement.callback, search.make_match()));
            if (!text.is_none()) TRY(append_text(text));
            continue;
        }
        vm.poll(replacement.parts->size());
        for (const Value part : *replacement.parts) {
            if (!part.is_small_int()) {
                TRY(append_text(part));
            } else if (const Span span = search.span(static_cast<size_t>(part.as_small_int())); span.is_set()) {
                output.append(span);
            }
        }
    }
    const Span rest{position, search.request().end};
    if (count == 0) return slice_subject(vm, subject, rest);
    output.append(rest);
    return output.finish();
}

Result<Value> replace(Vm& vm, Pattern& pattern, Value given, Value subject, int64_t limit, int64_t& count) {
    const Replacement replacement = TRY(prepare(vm, pattern, given));
    Search search(vm, pattern, subject, TRY(make_request(vm, pattern, subject, 0, INT64_MAX)));
    if (subject.is<Str>()) return replace_matches<TextOutput>(vm, search, subject, replacement, limit, count);
    return replace_matches<BytesOutput>(vm, search, subject, replacement, limit, count);
}

}  // namespace

Result<Value> expand_template(Vm& vm, Match& match, Value replacement) {
    const bool is_text = replacement.is_exactly<Str>() && match.subject.is<Str>();
    const Tuple* parts = is_text ? TRY(prepare(vm, *match.pattern, replacement)).parts : nullptr;
    if (parts == nullptr) {
        const Value expand = TRY(get_attribute(vm, TRY(import_module(vm, "re")), vm.name("_expand")));
        return call(vm, expand, match.pattern, &match, replacement);
    }
    TextOutput output(vm, match.subject, {});
    vm.poll(parts->size());
    for (const Value part : *parts) {
        if (!part.is_small_int()) {
            TRY(output.append(vm, part));
        } else if (const Span span = match.spans()[part.as_small_int()]; span.is_set()) {
            output.append(span);
        }
    }
    return output.finish();
}

Result<Value> substitute(Vm& vm, Pattern& pattern, Value replacement, Value subject, int64_t limit) {
    int64_t count = 0;
    return replace(vm, pattern, replacement, subject, limit, count);
}

Result<Value> substitute_and_count(Vm& vm, Pattern& pattern, Value replacement, Value subject, int64_t limit) {
    int64_t count = 0;
    const Value result = TRY(replace(vm, pattern, replacement, subject, limit, count));
    return Value(Tuple::of(vm, result, Value::small_int(count)));
}

}  // namespace fathom::regex
