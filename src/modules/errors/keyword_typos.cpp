// See keyword_typos.h. The bounds and the order of the tries are CPython's, so that the same keyword is suggested.
#include "modules/errors/keyword_typos.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/utf8_sequences.h"
#include "modules/errors/excerpt.h"
#include "runtime/errors/spelling.h"
#include "runtime/text/str.h"
#include "syntax/parser/parser.h"
#include "syntax/text.h"
#include "syntax/tokenizer/tokenizer.h"

namespace fathom {
namespace {

constexpr size_t kLongestCode = 1024;
constexpr size_t kMostWords = 10;
constexpr size_t kMostTries = 3;  // for each word

#define FATHOM_AS_TEXT(name, text) text,
constexpr std::string_view kKeywords[] = {FATHOM_KEYWORDS(FATHOM_AS_TEXT)};
#undef FATHOM_AS_TEXT

// As `difflib` counts them: the longest common run, and likewise on either side of it.
size_t count_matching(Budget& budget, std::string_view left, std::string_view right) {
    budget.guard_stack();
    budget.poll(left.size() * right.size());
    size_t longest = 0;
    size_t left_start = 0;
    size_t right_start = 0;
    for (size_t i = 0; i < left.size(); ++i) {
        for (size_t j = 0; j < right.size(); ++j) {
            const auto size =
                static_cast<size_t>(std::ranges::mismatch(left.substr(i), right.substr(j)).in1 - &left[i]);
            if (size > longest) longest = size, left_start = i, right_start = j;
        }
    }
    if (longest == 0) return 0;
    return longest + count_matching(budget, left.substr(0, left_start), right.substr(0, right_start)) +
           count_matching(budget, left.substr(left_start + longest), right.substr(right_start + longest));
}

ArenaVector<std::string_view> likely_keywords(Vm& vm, Arena& arena, std::string_view word) {
    NearestName nearest(vm, *Str::from_utf8(vm, word));
    ArenaVector<std::pair<double, std::string_view>> similar(arena);
    for (const std::string_view keyword : kKeywords) {
        nearest.consider(keyword);
        const double likeness = 2.0 * static_cast<double>(count_matching(vm, keyword, word)) /
                                static_cast<double>(keyword.size() + utf8::count_characters(word));
        if (likeness >= 0.5) similar.emplace_back(likeness, keyword);
    }
    std::ranges::sort(similar, std::greater());
    ArenaVector<std::string_view> tries(arena);
    if (nearest.result() != nullptr) tries.push_back(syntax::join(arena, {nearest.result()->latin1()}));
    for (size_t i = 0; i < similar.size() && tries.size() < kMostTries; ++i) tries.push_back(similar[i].second);
    return tries;
}

// Whether the code is valid, or could become so with more lines.
bool makes_sense(Arena& arena, std::string_view code) {
    Diagnostics diagnostics(arena);
    return !syntax::parse(arena, code, {}, diagnostics).raised() || diagnostics.error.is_incomplete_input;
}

std::string_view cut_out(Arena& arena, std::string_view source, int64_t first_line, int64_t last_line) {
    ArenaVector<std::string_view> lines(arena);
    for (int64_t number = 1; number <= last_line && !source.empty(); ++number) {
        const std::string_view line = source.substr(0, source.find('\n'));
        arena.budget().poll(1 + line.size() / 64);
        source.remove_prefix(std::min(line.size() + 1, source.size()));
        if (number >= first_line) lines.push_back(line);
    }
    dedent(lines);
    syntax::TextWriter code(arena);
    for (const std::string_view line : lines) code.add(syntax::join(arena, {line, "\n"}));
    return code.text();
}

}  // namespace

std::optional<KeywordTypo> find_keyword_typo(Vm& vm, Arena& arena, std::string_view source, int64_t first_line,
                                             int64_t last_line, bool tries_all_lines) {
    const syntax::Script script = {cut_out(arena, source, first_line, last_line)};
    const std::string_view code = script.text;
    if (utf8::count_characters(code) > kLongestCode + 1 || makes_sense(arena, code)) return {};
    syntax::TokenList list(vm);
    list.is_lenient = true;
    Diagnostics unused(arena);
    syntax::tokenize(arena, script, {}, unused, list);
    size_t word_count = 0;
    for (const syntax::Token& token : list.tokens) {
        if (token.kind != syntax::TokenKind::Name) continue;
        if (!tries_all_lines && token.range.line != last_line - std::max<int64_t>(first_line, 1) + 1) continue;
        if (++word_count > kMostWords) break;
        const std::string_view word = code.substr(token.offset, token.length);
        for (const std::string_view keyword : likely_keywords(vm, arena, word)) {
            if (!makes_sense(arena, syntax::join(arena, {code.substr(0, token.offset), keyword,
                                                         code.substr(token.offset + token.length)})))
                continue;
            const std::string_view line = script.line(token.range.line);
            return KeywordTypo{keyword, line, utf8::count_characters(line.substr(0, token.range.column)),
                               utf8::count_characters(word)};
        }
    }
    return {};
}

}  // namespace fathom
