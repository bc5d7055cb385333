// An explanation for a terminal: a table, and then the story of each failure.
#include <algorithm>
#include <array>

#include "base/utf8_sequences.h"
#include "profiles/explain/explanation.h"
#include "profiles/story/story.h"

namespace fathom::explain {
namespace {

using Row = std::array<std::string, 5>;
constexpr size_t kDepthColumn = 2;

std::string shortened(std::string_view text, size_t most) {
    std::string shown = printable(text);
    if (shown.size() <= most) return shown;
    size_t end = most - 3;
    while (end != 0 && !utf8::starts_character(shown[end])) --end;
    return shown.substr(0, end) + "...";
}

std::string format_table(const std::vector<Row>& rows) {
    std::array<size_t, std::tuple_size_v<Row>> widths = {};
    for (const Row& row : rows) {
        for (size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], utf8::count_characters(row[column]));
    }
    std::string text;
    for (const Row& row : rows) {
        for (size_t column = 0; column + 1 < row.size(); ++column) {
            const std::string padding(widths[column] - utf8::count_characters(row[column]), ' ');
            text += column == kDepthColumn ? padding + row[column] : row[column] + padding;
            text += "  ";
        }
        text += row.back() + "\n";
    }
    return text;
}

std::string wrapped(std::string_view sentence) {
    constexpr size_t kWidth = 96;
    std::string text;
    for (std::string_view indent = "  - "; !sentence.empty(); indent = "    ") {
        const size_t end = sentence.size() <= kWidth ? sentence.size() : std::min(sentence.rfind(' ', kWidth), kWidth);
        text.append(indent).append(sentence.substr(0, end)).append("\n");
        sentence.remove_prefix(std::min(end + 1, sentence.size()));
    }
    return text;
}

}  // namespace

std::string printable(std::string_view text) {
    std::string shown;
    while (!text.empty()) {
        const auto [character, size, flaw] = utf8::read_sequence(text, utf8::Surrogates::Allowed);
        const bool is_control =
            flaw == utf8::Flaw::None && (character < ' ' || (character >= 0x7F && character < 0xA0));
        shown += is_control ? "?" : text.substr(0, size);
        text.remove_prefix(size);
    }
    return shown;
}

std::string to_text(const Explanation& explanation) {
    const std::vector<Fate>& fates = explanation.fates;
    std::vector<Row> rows = {{"runtime", "outcome", "depth", "last output", "why"}};
    for (const Fate& fate : fates) {
        rows.push_back({fate.name, shortened(fate.outcome, 32), profiles::format_count(fate.result.max_depth),
                        shortened(fate.last_output, 20), shortened(fate.reason, 100)});
    }
    std::string text = format_table(rows);
    // Runtimes with the same story share a heading.
    for (auto fate = fates.begin(); fate != fates.end(); ++fate) {
        const auto agrees = [&](const Fate& other) { return other.story == fate->story; };
        if (fate->story.empty() || std::any_of(fates.begin(), fate, agrees)) continue;
        text += "\n" + fate->title;
        for (auto other = fate + 1; other != fates.end(); ++other) {
            if (agrees(*other)) text += "; " + other->title;
        }
        text += "\n";
        for (const std::string& sentence : fate->story) text += wrapped(sentence);
    }
    return text;
}

}  // namespace fathom::explain
