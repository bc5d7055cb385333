// The methods of re.Pattern, but for substitution and scanning.
#include <algorithm>

#include "modules/sre/objects.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/list.h"
#include "runtime/text/str_builder.h"

namespace fathom::regex {
namespace {

template <Mode TheMode>
Result<Value> pattern_find(Vm& vm, Pattern& self, Value subject, int64_t start, int64_t end) {
    Search search(vm, self, subject, TRY(make_request(vm, self, subject, start, end)));
    return TRY(search.find_next(TheMode)) ? Value(search.make_match()) : Value::none();
}

Result<List*> pattern_find_all(Vm& vm, Pattern& self, Value subject, int64_t start, int64_t end) {
    Search search(vm, self, subject, TRY(make_request(vm, self, subject, start, end)));
    const auto text_of = [&](size_t group) {
        return slice_subject(vm, subject, search.span(group).is_set() ? search.span(group) : Span{0, 0});
    };
    List* found = List::create(vm);
    while (TRY(search.find_next())) {
        if (self.group_count <= 1) {
            found->append(vm, TRY(text_of(self.group_count)));
            continue;
        }
        Tuple* groups = Tuple::allocate(vm, self.group_count);
        for (size_t index = 0; index < self.group_count; ++index) groups->slots()[index] = TRY(text_of(index + 1));
        found->append(vm, groups);
    }
    return found;
}

Result<List*> pattern_split(Vm& vm, Pattern& self, Value subject, int64_t limit) {
    Search search(vm, self, subject, TRY(make_request(vm, self, subject, 0, INT64_MAX)));
    List* parts = List::create(vm);
    int64_t position = 0;
    for (int64_t count = 0; (limit == 0 || count < limit) && TRY(search.find_next()); ++count) {
        parts->append(vm, TRY(slice_subject(vm, subject, {position, search.span(0).begin})));
        for (size_t group = 1; group <= self.group_count; ++group) {
            const Span span = search.span(group);
            parts->append(vm, span.is_set() ? TRY(slice_subject(vm, subject, span)) : Value::none());
        }
        position = search.span(0).end;
    }
    parts->append(vm, TRY(slice_subject(vm, subject, {position, search.request().end})));
    return parts;
}

Result<Str*> pattern_repr(Vm& vm, Pattern& self) {
    constexpr size_t kLongestSource = 200;
    constexpr std::string_view kFlagNames[] = {"",        "IGNORECASE", "LOCALE", "MULTILINE", "DOTALL",
                                               "UNICODE", "VERBOSE",    "DEBUG",  "ASCII"};
    constexpr uint32_t kLocale = 4;
    constexpr uint32_t kUnicode = 32;
    constexpr uint32_t kAscii = 256;

    auto flags = static_cast<uint32_t>(self.flags);
    if (self.source.is<Str>() && (flags & (kLocale | kUnicode | kAscii)) == kUnicode) flags -= kUnicode;
    const Str& source = *TRY(repr(vm, self.source));
    StrBuilder text(vm);
    text.append("re.compile(");
    text.append(source, 0, std::min(source.size(), kLongestSource));
    std::string_view separator = ", ";
    for (size_t bit = 1; bit < std::size(kFlagNames); ++bit) {
        if ((flags >> bit & 1) == 0) continue;
        flags -= 1U << bit;
        text.append(*format_text(vm, "{}re.{}", std::exchange(separator, "|"), kFlagNames[bit]));
    }
    if (flags != 0) text.append(*format_text(vm, "{}0x{x}", separator, flags));
    text.append(')');
    return text.finish();
}

std::string_view code_of(const Pattern& pattern) {
    return {pattern.program.code->data<char>(), pattern.program.code->size};
}

Result<Hash> pattern_hash(Vm& vm, Pattern& self) {
    const Value parts[] = {self.source, Value::small_int(self.flags)};
    return hash_items(vm, parts);
}

template <bool WantsEqual>
Result<Value> pattern_compare(Vm& vm, Pattern& self, Value value) {
    const Pattern* other = value.try_as<Pattern>();
    if (other == nullptr) return Value::not_implemented();
    vm.poll_bytes(code_of(self).size());
    const bool is_equal = self.flags == other->flags && self.source.is<Str>() == other->source.is<Str>() &&
                          code_of(self) == code_of(*other) && TRY(same_or_equal(vm, self.source, other->source));
    return Value::boolean(is_equal == WantsEqual);
}

Value pattern_group_index(Vm& vm, Pattern& self) {
    return self.group_numbers->empty() ? Value(Dict::create(vm)) : make_mapping_proxy(vm, self.group_numbers);
}

Value pattern_deep_copy(Vm& /*vm*/, Value self, Value /*memo*/) { return self; }

// The default of `endpos` is the largest small integer, which is past the end of any subject.
#define FATHOM_SEARCH_SIGNATURE(name) name "(self, /, string, pos=0, endpos=4611686018427387903)"
constexpr Definition kDefinitions[] = {
    method<FATHOM_SEARCH_SIGNATURE("prefixmatch"), pattern_find<Mode::Prefix>>(),
    method<FATHOM_SEARCH_SIGNATURE("match"), pattern_find<Mode::Prefix>>(),
    method<FATHOM_SEARCH_SIGNATURE("fullmatch"), pattern_find<Mode::Whole>>(),
    method<FATHOM_SEARCH_SIGNATURE("search"), pattern_find<Mode::Search>>(),
    method<FATHOM_SEARCH_SIGNATURE("findall"), pattern_find_all>(),
    method<FATHOM_SEARCH_SIGNATURE("finditer"), make_match_iterator>(),
    method<FATHOM_SEARCH_SIGNATURE("scanner"), make_scanner>(),
    method<"split(self, /, string, maxsplit=0)", pattern_split>(),
    method<"sub(self, /, repl, string, count=0)", substitute>(),
    method<"subn(self, /, repl, string, count=0)", substitute_and_count>(),
    method<"__repr__(self, /)", pattern_repr>(),
    method<"__hash__(self, /)", pattern_hash>(),
    method<"__eq__(self, value, /)", pattern_compare<true>>(),
    method<"__ne__(self, value, /)", pattern_compare<false>>(),
    method<"__copy__(self, /)", binder::return_self>(),
    method<"__deepcopy__(self, memo, /)", pattern_deep_copy>(),
    generic_alias_method(),
    property<"groupindex", pattern_group_index>(),
    member<"pattern", &Pattern::source>(),
    member<"flags", &Pattern::flags>(),
    member<"groups", &Pattern::group_count>(),
};
#undef FATHOM_SEARCH_SIGNATURE

}  // namespace

constinit const ClassSpec Pattern::kClass = describe_class<Pattern>("re.Pattern", kDefinitions, kWeakReferable);

}  // namespace fathom::regex
