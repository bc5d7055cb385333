// An explanation as a web page. Whatever the program wrote or is named goes through escaped(), and the page forbids
// scripts and loading besides.
#include <algorithm>
#include <map>

#include "profiles/explain/explanation.h"
#include "profiles/explain/plot.h"
#include "profiles/story/story.h"

namespace fathom::explain {
namespace {

constexpr const char* kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2330; --faint: #5f6b7c; --rule: #d9dee6; --tint: #f4f6f9;
        --depth: #2563c9; --raise: #b45d00; --catch: #11795b; --death: #c62032; --stack: #8145c4; }
@media (prefers-color-scheme: dark) {
  :root { --paper: #14181f; --ink: #e3e8f0; --faint: #98a4b5; --rule: #323b49; --tint: #1c222c;
          --depth: #6ea3ff; --raise: #f0a040; --catch: #4cc9a0; --death: #ff6b78; --stack: #bd93f0; }
}
body { margin: 0 auto; padding: 24px; max-width: 1400px; background: var(--paper); color: var(--ink);
       font: 15px/1.45 system-ui, sans-serif; }
h1 { font-size: 22px; margin: 0 0 12px; overflow-wrap: anywhere; }
h2 { font-size: 16px; margin: 0 0 4px; }
a { color: inherit; }
table { border-collapse: collapse; width: 100%; }
.summary :is(th, td) { text-align: left; padding: 4px 16px 4px 0; border-bottom: 1px solid var(--rule); }
.summary td:nth-child(n+4) { overflow-wrap: anywhere; }
.summary :is(th, td):nth-child(3) { text-align: right; font-variant-numeric: tabular-nums; }
main { display: grid; grid-template-columns: minmax(0, 5fr) minmax(0, 6fr); gap: 28px; margin-top: 24px; }
aside { position: sticky; top: 12px; align-self: start; max-height: calc(100vh - 24px); overflow: auto; }
@media (max-width: 900px) { main { display: block; } aside { position: static; max-height: none; margin-bottom: 24px; } }
.source { font: 13px/1.5 ui-monospace, monospace; background: var(--tint); tab-size: 4; }
.source th { color: var(--faint); font-weight: normal; text-align: right; vertical-align: top; padding: 0 10px; width: 1%; }
.source td { white-space: pre-wrap; overflow-wrap: anywhere; }
.source tr:target { outline: 2px solid var(--depth); }
.source div { font: 12px/1.4 system-ui, sans-serif; border-left: 2px solid; padding-left: 6px; margin: 1px 0 1px 2em; }
section { margin-bottom: 20px; }
section ul { margin: 4px 0; padding-left: 20px; }
.legend { margin: 0 0 12px; font-size: 13px; } .legend span { margin-right: 14px; white-space: nowrap; }
.raise { color: var(--raise); } .catch { color: var(--catch); } .death { color: var(--death); }
.depth { color: var(--depth); } .stack { color: var(--stack); } .limit, .axis { color: var(--faint); }
svg { width: 100%; display: block; } svg text { font-size: 12px; fill: var(--faint); } svg .end { text-anchor: end; }
svg text.stack, svg .raise, svg .catch { fill: currentColor; }
svg polyline, svg .limit, svg .death { fill: none; stroke: currentColor; }
svg .depth { fill: currentColor; fill-opacity: .25; stroke: currentColor; stroke-width: 1.5; stroke-linejoin: round; }
svg .limit { stroke-dasharray: 5 4; } svg .death { stroke-width: 3; }
svg polyline.stack { stroke-width: 3; stroke-dasharray: 2 6; }
</style>
)";

constexpr const char* kLegend =
    "<p class='legend'><span class='depth'>&#9473; depth</span><span class='limit'>&#9476; recursion limit</span>"
    "<span class='stack'>&#9477; native stack</span><span class='raise'>&#9650; raise</span>"
    "<span class='catch'>&#9660; catch</span><span class='death'>&#10005; the process dies</span></p>\n";

std::string escaped(std::string_view text) {
    std::string safe;
    for (const char character : text) {
        switch (character) {
            case '&': safe += "&amp;"; break;
            case '<': safe += "&lt;"; break;
            case '>': safe += "&gt;"; break;
            case '"': safe += "&quot;"; break;
            case '\'': safe += "&#39;"; break;
            default:
                safe += character == '\t' || character == '\n' || static_cast<unsigned char>(character) >= ' '
                            ? character
                            : '?';
        }
    }
    return safe;
}

// For Fathom's own sentences, in which backquotes come in pairs.
std::string with_code_marked(std::string_view sentence) {
    std::string text;
    bool is_code = false;
    for (const char character : escaped(sentence)) {
        if (character == '`') {
            text += (is_code = !is_code) ? "<code>" : "</code>";
        } else {
            text += character;
        }
    }
    return text;
}

std::string outcome_of(const Fate& fate) {
    const Verdict verdict = fate.result.verdict;
    const char* style = verdict == Verdict::WouldCrash ? "death" : verdict == Verdict::Ok ? "catch" : "raise";
    return std::string("<span class='") + style + "'>" + escaped(fate.outcome) + "</span>";
}

std::string summary(const Explanation& explanation) {
    std::string text = "<table class='summary'><tr><th>Runtime<th>Outcome<th>Depth<th>Last output<th>Why\n";
    for (const Fate& fate : explanation.fates) {
        text +=
            "<tr><td>" + (fate.record != nullptr ? "<a href='#" + fate.name + "'>" + fate.title + "</a>" : fate.title);
        text += "<td>" + outcome_of(fate) + "<td>" + profiles::format_count(fate.result.max_depth);
        text += "<td><code>" + escaped(fate.last_output) + "</code><td>";
        text += (fate.story.empty() ? escaped(fate.reason) : with_code_marked(fate.reason)) + "\n";
    }
    return text + "</table>\n";
}

enum Note : uint8_t { kLimitHit, kRaise, kCatch, kDeath };
// By line and kind, the profiles that it holds for.
using Notes = std::map<uint32_t, std::map<Note, std::vector<std::string>>>;

Notes collect_notes(const Explanation& explanation) {
    Notes notes;
    for (const Fate& fate : explanation.fates) {
        if (fate.record == nullptr) continue;
        const auto note = [&](uint32_t line, Note kind) {
            std::vector<std::string>& names = notes[line][kind];
            if (names.empty() || names.back() != fate.name) names.push_back(fate.name);
        };
        for (const profiles::Timeline::Slice& slice : fate.record->timeline.slices()) {
            note(slice.raised.line, kRaise);
            note(slice.caught.line, kCatch);
        }
        if (const auto& overflow = fate.record->first_overflow) note(overflow->raised.line, kLimitHit);
        if (const auto& crash = fate.record->crash) note(crash->moment.line, kDeath);
    }
    return notes;
}

std::string annotated_source(const Explanation& explanation) {
    constexpr const char* kOpenings[] = {
        "<div class='limit'>limit first hit on ", "<div class='raise'>&#9650; raises on ",
        "<div class='catch'>&#9660; catches on ", "<div class='death'>&#10005; dies on "};
    Notes notes = collect_notes(explanation);
    std::string text = "<table class='source'>\n";
    std::string_view rest = explanation.source;
    for (uint32_t line = 1; !rest.empty(); ++line) {
        const size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
        text += "<tr id='line-" + std::to_string(line) + "'><th>" + std::to_string(line) + "<td>" +
                escaped(rest.substr(0, end));
        for (const auto& [kind, names] : notes[line]) {
            text += kOpenings[kind];
            for (const std::string& name : names) text += name + (&name == &names.back() ? "</div>" : ", ");
        }
        text += "</td></tr>\n";
        rest.remove_prefix(end);
        rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<size_t>(rest.size(), 1));
    }
    return text + "</table>\n";
}

std::string section(const Fate& fate) {
    std::string text = "<section id='" + fate.name + "'><h2>" + fate.title + ": " + outcome_of(fate) + "</h2>\n" +
                       plot_depth(*fate.record) + "\n<ul>";
    for (const std::string& sentence : fate.story) text += "<li>" + with_code_marked(sentence) + "\n";
    return text + "</ul></section>\n";
}

}  // namespace

std::string to_html(const Explanation& explanation) {
    const std::string name = escaped(explanation.filename.substr(explanation.filename.rfind('/') + 1));
    std::string text = kHead + ("<title>" + name + ": fathom explain</title>\n<h1>How <code>" + name +
                                "</code> ends on each runtime</h1>\n");
    if (explanation.fates.empty()) return text + "<pre>" + escaped(explanation.compile_error) + "</pre>\n</html>\n";
    text += summary(explanation) + "<main><aside>" + annotated_source(explanation) + "</aside><div>" + kLegend;
    for (const Fate& fate : explanation.fates) {
        if (fate.record != nullptr) text += section(fate);
    }
    return text + "</div></main>\n</html>\n";
}

}  // namespace fathom::explain
