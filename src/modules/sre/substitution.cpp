// Pattern.sub(), subn() and Match.expand(). The library parses a template; expanding it for each match is done here.
#include <algorithm>
#include "modules/sre/objects.h"
#include "runtime/binding/binding.h"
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

// A parsed replacement.
struct Template : Object {
    static const ClassSpec kClass;

    Field<Tuple> parts;  // a text, which may be empty, and then group numbers and texts that are not
    size_t highest_group;

    void trace(Tracer& trace) const { trace(parts); }
};
constinit const ClassSpec Template::kClass = describe_class<Template>("_sre.SRE_Template");

// The library's cache of templates needs a key that can be hashed.
Result<Value> as_plain_key(Vm& vm, Value replacement) {
    if (replacement.is<Str>()) return Value(exact_str(vm, replacement.as<Str>()));
    if (replacement.is_exactly<Bytes>() || !has_buffer(replacement)) return replacement;
    return Value(Bytes::create(vm, TRY(buffer_of(vm, replacement)).view()));
}

Result<Tuple*> parse_template(Vm& vm, Pattern& pattern, Value replacement) {
    const Value compile = TRY(get_attribute(vm, TRY(import_module(vm, "re")), vm.name("_compile_template")));
    const Value parsed = TRY(call(vm, compile, &pattern, TRY(as_plain_key(vm, replacement))));
    if (!parsed.is<Template>()) {
        return vm.raise(RuntimeError, "the result of compiling a replacement string is {}", vm.type_of(parsed));
    }
    if (parsed.as<Template>().highest_group > pattern.group_count) return vm.raise(IndexError, "no such group");
    return parsed.as<Template>().parts.get();
}

Result<Tuple*> parts_of(Vm& vm, Pattern& pattern, Value replacement) {
    if (replacement == pattern.last_template) return pattern.last_template_parts.get();
    Tuple* parts = TRY(is_plain_text(vm, replacement)) ? Tuple::of(vm, TRY(as_plain_key(vm, replacement)))
                                                       : TRY(parse_template(vm, pattern, replacement));
    if (replacement.is_exactly<Str>() || replacement.is_exactly<Bytes>()) {
        pattern.last_template = replacement;
        pattern.last_template_parts = parts;
    }
    return parts;
}

Result<Replacement> prepare(Vm& vm, Pattern& pattern, Value replacement) {
    if (replacement != pattern.last_template && is_callable(vm, replacement)) return Replacement{replacement, nullptr};
    return Replacement{{}, TRY(parts_of(vm, pattern, replacement))};
}

// For bytes, and for a template and a subject that do not go together.
Result<Value> expand_by_joining(Vm& vm, Match& match, const Tuple& parts) {
    List* pieces = List::create(vm);
    for (const Value part : parts) {
        vm.poll();
        if (!part.is_small_int()) {
            pieces->append(vm, part);
        } else if (const Span span = match.spans()[part.as_small_int()]; span.is_set()) {
            pieces->append(vm, TRY(slice_subject(vm, match.subject, span)));
        }
    }
    return call_method(vm, TRY(slice_subject(vm, parts[0], {0, 0})), vm.name("join"), pieces);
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
    for (; (limit == 0 || count < limit) && TRY(search.find_next()); ++count, ++pieces) {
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

Result<Value> make_template(Vm& vm, Value /*pattern*/, List& items) {
    if (items.size() % 2 == 0) return vm.raise(TypeError, "invalid template");
    auto* parsed = vm.make<Template>();
    List* parts = List::create(vm);
    for (size_t index = 0; index < items.size(); ++index) {
        vm.poll();
        const Value item = items[index];
        if (index % 2 == 0) {
            if (!item.is<Str>() && !item.is<Bytes>()) return vm.raise(TypeError, "invalid template");
            if (index == 0 || (item.is<Str>() ? item.as<Str>().size() : item.as<Bytes>().size()) != 0)
                parts->append(vm, item);
            continue;
        }
        if (!is_int(item)) return vm.raise(TypeError, "an integer is required");
        const Value group = exact_int(vm, item).value;
        if (!group.is_small_int() || group.as_small_int() < 0) return vm.raise(TypeError, "invalid template");
        parsed->highest_group = std::max(parsed->highest_group, static_cast<size_t>(group.as_small_int()));
        parts->append(vm, group);
    }
    parsed->parts = Tuple::create(vm, parts->values());
    return Value(parsed);
}

Result<Value> expand_template(Vm& vm, Match& match, Value replacement) {
    const Tuple* parts = TRY(parts_of(vm, *match.pattern, replacement));
    if (!replacement.is<Str>() || !match.subject.is<Str>()) return expand_by_joining(vm, match, *parts);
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
