// See excerpt.h. Code keeps only the extent of each instruction, so the text is parsed again to find the heart of the
// expression, which gets `^` among the `~` of its operands. Columns are offsets in UTF-8 until the carets are drawn.
#include "modules/errors/excerpt.h"

#include <unictype.h>
#include <uniwidth.h>

#include <algorithm>
#include <compare>
#include <optional>

#include "base/utf8_sequences.h"
#include "syntax/parser/parser.h"
#include "syntax/text.h"

namespace fathom {
namespace {

using namespace syntax;  // NOLINT(google-build-using-namespace): most names here are the tree's

constexpr std::string_view kBlanks = " \t\f";
constexpr std::string_view kIndent = "    ";

size_t indentation_of(std::string_view line) { return std::min(line.find_first_not_of(kBlanks), line.size()); }

struct Place {
    size_t line;
    size_t column;

    auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr): it misreads the comparison with 0
};

struct Extent {
    Place begin;
    Place end;
};

class Excerpt {
public:
    Excerpt(Arena& arena, std::span<std::string_view> lines, const SourceRange& range)
        : arena_(arena), lines_(lines), out_(arena) {
        const size_t margin = dedent(lines);
        const auto place = [&](size_t line, size_t column) {
            column = std::min(column - std::min(column, margin), lines[line].size());
            while (column < lines[line].size() && !utf8::starts_character(lines[line][column])) ++column;
            return Place{line, column};
        };
        whole_ = {place(0, range.column), place(lines.size() - 1, range.end_column)};
        whole_.end = std::max(whole_.begin, whole_.end);
    }

    std::string_view draw() {
        heart_ = find_heart();
        const bool has_carets = deserves_carets();
        for (size_t line = 0; line < lines_.size(); ++line) {
            size_t next = line;
            for (; !is_significant(next); ++next) arena_.budget().poll();
            if (next - line > 1) {
                out_.add(join(arena_,
                              {kIndent, "...<", decimal(arena_, static_cast<int64_t>(next - line)), " lines>...\n"}));
                line = next;
            }
            out_.add(join(arena_, {kIndent, lines_[line], "\n"}));
            if (has_carets) draw_carets(line);
        }
        return out_.text();
    }

private:
    std::string_view text_of(const Extent& extent) {
        TextWriter text(arena_);
        for (size_t line = extent.begin.line; line <= extent.end.line; ++line) {
            arena_.budget().poll();
            const std::string_view part =
                line == extent.end.line ? lines_[line].substr(0, extent.end.column) : lines_[line];
            text.add(line == extent.begin.line ? part.substr(extent.begin.column) : part);
            if (line != extent.end.line) text.add('\n');
        }
        return text.text();
    }

    const Root* parsed(std::string_view text, CompileMode mode) {
        Diagnostics diagnostics(arena_);
        const Result<Tree> tree = parse(arena_, text, {.mode = mode}, diagnostics);
        return tree.raised() ? nullptr : tree.value().root;
    }

    // The expression is parsed after a line with a parenthesis.
    Place end_of(const Expression& node) const { return place_of(node.range.end_line, node.range.end_column); }
    Place place_of(int32_t parsed_line, int32_t column) const {
        const auto line = static_cast<size_t>(std::max(parsed_line - 2, 0));
        return {line, column + (line == 0 ? whole_.begin.column : 0)};
    }

    // An operand's range leaves out the parentheses around it.
    Place first_after(const Expression& operand) const {
        for (Place place = end_of(operand); place.line < lines_.size(); place = {place.line + 1, 0}) {
            arena_.budget().poll();
            const std::string_view line = lines_[place.line];
            place.column = line.find_first_not_of(" \t\f)", place.column);
            if (place.column != std::string_view::npos && line[place.column] != '#' && line[place.column] != '\\')
                return place;
        }
        return whole_.end;
    }

    // The operator of a binary operation, or the brackets of a subscript or a call.
    std::optional<Extent> find_heart() {
        const Root* root = parsed(join(arena_, {"(\n", text_of(whole_), "\n)"}), CompileMode::Eval);
        if (root == nullptr) return {};
        const Expression& node = *root->as<ExpressionRoot>().body;
        if (const auto* subscript = node.if_is<Subscript>())
            return Extent{first_after(*subscript->value), end_of(node)};
        if (const auto* call = node.if_is<Call>()) return Extent{first_after(*call->func), end_of(node)};
        const auto* operation = node.if_is<BinOp>();
        if (operation == nullptr) return {};
        // CPython also marks a parenthesis that touches the operator.
        const Place sign = first_after(*operation->left);
        const std::string_view rest = lines_[sign.line].substr(std::min(sign.column + 1, lines_[sign.line].size()));
        const Range& right = operation->right->range;
        const bool is_long =
            rest.find_first_of("*/<>(") == 0 && Place{sign.line, sign.column + 1} < place_of(right.line, right.column);
        return Extent{sign, {sign.line, sign.column + (is_long ? 2 : 1)}};
    }

    // Carets under a whole statement would say nothing, and nor would they under the call in `x = f()` or `return f()`.
    bool deserves_carets() {
        const Extent all = {{0, 0}, {lines_.size() - 1, lines_.back().size()}};
        if (const Root* root = parsed(text_of(all), CompileMode::Exec)) {
            const Statements body = statements_of(*root);
            if (body.empty() || is_just_the_call(*body[0])) return false;
        }
        return heart_ || whole_.begin.column > indentation_of(lines_[0]) || whole_.end != all.end;
    }

    bool is_just_the_call(const Statement& statement) const {
        const Expression* value = nullptr;
        if (const auto* assignment = statement.if_is<Assign>()) {
            if (assignment->targets.size() == 1 && assignment->targets[0]->is(Tag::Name)) value = assignment->value;
        } else if (const auto* result = statement.if_is<Return>()) {
            const Call* call = result->value != nullptr ? result->value->if_is<Call>() : nullptr;
            if (call != nullptr && call->func->is(Tag::Name)) value = call;
        }
        if (value == nullptr || !value->is(Tag::Call)) return false;
        // CPython compares the tree's bytes with characters here.
        const auto is_at = [&](int32_t line, int32_t column, Place place) {
            return static_cast<size_t>(line) == place.line + 1 &&
                   static_cast<size_t>(column) == utf8::count_characters(lines_[place.line].substr(0, place.column));
        };
        return is_at(value->range.line, value->range.column, whole_.begin) &&
               is_at(value->range.end_line, value->range.end_column, whole_.end);
    }

    bool is_significant(size_t line) const {
        const auto is_near = [line](Place place) { return line + 1 >= place.line && line <= place.line + 1; };
        return line == 0 || line + 1 == lines_.size() || (heart_ && (is_near(heart_->begin) || is_near(heart_->end)));
    }

    Place displayed(Place place) const {
        return place.line < lines_.size() ? Place{place.line, display_width(lines_[place.line].substr(0, place.column))}
                                          : place;
    }

    void draw_carets(size_t line) {
        arena_.budget().poll(1 + lines_[line].size());
        const size_t first = std::max(indentation_of(lines_[line]), line == 0 ? displayed(whole_.begin).column : 0);
        const size_t end = line == whole_.end.line ? displayed(whole_.end).column : display_width(lines_[line]);
        const Extent marked =
            heart_ ? Extent{displayed(heart_->begin), displayed(heart_->end)} : Extent{{0, 0}, {SIZE_MAX, 0}};
        out_.add(kIndent);
        for (Place place = {line, 0}; first < end && place.column < end; ++place.column) {
            out_.add(place.column < first ? ' ' : place >= marked.begin && place < marked.end ? '^' : '~');
        }
        out_.add('\n');
    }

    Arena& arena_;
    std::span<std::string_view> lines_;
    TextWriter out_;
    Extent whole_ = {};
    std::optional<Extent> heart_;
};

}  // namespace

size_t dedent(std::span<std::string_view> lines) {
    std::optional<std::string_view> margin;
    for (const std::string_view line : lines) {
        const std::string_view own = line.substr(0, line.find_first_not_of(" \t"));
        if (own.size() == line.size()) continue;
        margin = margin ? std::string_view(own.begin(), std::ranges::mismatch(own, *margin).in1) : own;
    }
    const size_t size = margin.value_or("").size();
    for (std::string_view& line : lines) line.remove_prefix(indentation_of(line) == line.size() ? line.size() : size);
    return size;
}

size_t display_width(std::string_view text) {
    size_t width = 0;
    while (!text.empty()) {
        const utf8::Sequence next = utf8::read_sequence(text, utf8::Surrogates::Allowed);
        text.remove_prefix(next.size);
        const char32_t point = next.character;
        constexpr char32_t kSoftHyphen = 0xAD;
        if (point > kSoftHyphen && (uc_combining_class(point) != 0 || uc_is_general_category(point, UC_FORMAT)))
            continue;
        width += point > kSoftHyphen && uc_width(point, "UTF-8") == 2 ? 2 : 1;
    }
    return width;
}

std::string_view draw_excerpt(Arena& arena, std::span<std::string_view> lines, const SourceRange& range) {
    if (std::ranges::all_of(lines, &std::string_view::empty)) return {};
    if (range.end_line == 0) return join(arena, {kIndent, lines[0].substr(indentation_of(lines[0])), "\n"});
    return Excerpt(arena, lines, range).draw();
}

}  // namespace fathom
