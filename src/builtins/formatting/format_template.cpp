// Reads the templates of str.format().
#include "builtins/formatting/format_template.h"

#include "base/unicode_properties.h"
#include "runtime/numbers/numbers.h"

namespace fathom {
namespace {

// Takes characters off `rest` up to the first for which `stops` holds, and returns them.
template <class Predicate>
Extent take_until(Vm& vm, const Str& text, Extent& rest, Predicate stops) {
    const size_t begin = rest.begin;
    while (!rest.empty() && !stops(text[rest.begin])) ++rest.begin;
    vm.poll(1 + (rest.begin - begin) / 8);
    return {begin, rest.begin};
}

// Reads up to and including the closing brace.
Status read_spec(Vm& vm, const Str& text, Extent& rest, TemplateChunk& chunk) {
    size_t depth = 1;
    chunk.spec = take_until(vm, text, rest, [&](char32_t character) {
        if (character == '{') {
            chunk.spec_has_fields = true;
            ++depth;
        }
        return character == '}' && --depth == 0;
    });
    if (rest.empty()) return vm.raise(ValueError, "unmatched '{' in format spec");
    ++rest.begin;
    return {};
}

// Reads what follows an opening brace.
Status read_field(Vm& vm, const Str& text, Extent& rest, TemplateChunk& chunk) {
    bool is_in_brackets = false;
    chunk.has_field = true;
    chunk.name = take_until(vm, text, rest, [&](char32_t character) {
        is_in_brackets = is_in_brackets ? character != ']' : character == '[';
        return !is_in_brackets && (character == '}' || character == ':' || character == '!' || character == '{');
    });
    if (rest.empty()) return vm.raise(ValueError, "expected '}' before end of string");
    char32_t delimiter = text[rest.begin++];
    if (delimiter == '{') return vm.raise(ValueError, "unexpected '{' in field name");
    if (delimiter == '!') {
        if (rest.empty()) return vm.raise(ValueError, "end of string while looking for conversion specifier");
        chunk.conversion = text[rest.begin++];
        delimiter = rest.empty() ? U':' : text[rest.begin++];
        if (delimiter != '}' && delimiter != ':')
            return vm.raise(ValueError, "expected ':' after conversion specifier");
    }
    return delimiter == ':' ? read_spec(vm, text, rest, chunk) : Status();
}

Extent take_name(Vm& vm, const Str& text, Extent& rest) {
    return take_until(vm, text, rest, [](char32_t character) { return character == '.' || character == '['; });
}

Result<PathStep> key_step(Vm& vm, const Str& text, Extent name) {
    int64_t index = name.empty() ? -1 : 0;
    for (size_t position = name.begin; position < name.end; ++position) {
        const int digit = unicode::decimal_value(text[position]);
        if (digit < 0) return PathStep{false, -1, name};
        if (__builtin_mul_overflow(index, 10, &index) || __builtin_add_overflow(index, digit, &index)) {
            return vm.raise(ValueError, "Too many decimal digits in format string");
        }
    }
    return PathStep{false, index, name};
}

}  // namespace

Status read_template_chunk(Vm& vm, const Str& text, Extent& rest, TemplateChunk& chunk) {
    chunk.literal = take_until(vm, text, rest, [](char32_t character) { return character == '{' || character == '}'; });
    if (rest.empty()) return {};
    const char32_t brace = text[rest.begin++];
    if (!rest.empty() && text[rest.begin] == brace) {
        chunk.literal.end = rest.begin++;
        return {};
    }
    if (brace == '}' || rest.empty()) return vm.raise(ValueError, "Single '{}' encountered in format string", brace);
    return read_field(vm, text, rest, chunk);
}

Result<PathStep> read_path_start(Vm& vm, const Str& text, Extent& rest) {
    return key_step(vm, text, take_name(vm, text, rest));
}

Result<PathStep> read_path_step(Vm& vm, const Str& text, Extent& rest) {
    const char32_t opener = text[rest.begin++];
    if (opener != '.' && opener != '[') {
        return vm.raise(ValueError, "Only '.' or '[' may follow ']' in format field specifier");
    }
    const Extent name = opener == '.' ? take_name(vm, text, rest)
                                      : take_until(vm, text, rest, [](char32_t character) { return character == ']'; });
    if (opener == '[') {
        if (rest.empty()) return vm.raise(ValueError, "Missing ']' in format string");
        ++rest.begin;
    }
    if (name.empty()) return vm.raise(ValueError, "Empty attribute in format string");
    return opener == '.' ? PathStep{true, -1, name} : key_step(vm, text, name);
}

Value path_key(Vm& vm, Str& text, const PathStep& step) {
    return step.index >= 0 ? make_int(vm, step.index) : substring(vm, text, step.name.begin, step.name.end);
}

}  // namespace fathom
