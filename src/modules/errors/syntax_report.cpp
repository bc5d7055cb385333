// See syntax_report.h. A program may have set the error's attributes to anything.
#include "modules/errors/syntax_report.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "modules/errors/excerpt.h"
#include "modules/errors/keyword_typos.h"
#include "runtime/containers/tuple.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/protocols.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

// Offsets count characters from 1.
struct MarkedLine {
    Str* text;
    std::optional<int64_t> offset;
    int64_t end_offset;
};

Result<MarkedLine> read_marked_line(Vm& vm, Value error, Str& text, Value line) {
    constexpr int64_t kFar = INT32_MAX;
    const Value offset = TRY(get_attribute(vm, error, vm.name("offset")));
    if (!is_int(offset)) return MarkedLine{offset.is_none() ? &text : nullptr, {}, 0};
    const int64_t begin = std::clamp(TRY(to_clamped_int64(vm, offset)), -kFar, kFar);
    const Value end_line = TRY(get_attribute(vm, error, vm.name("end_lineno")));
    if (!TRY(to_str(vm, line))->equals(*TRY(to_str(vm, end_line)))) return MarkedLine{&text, begin, kFar};
    const Value end = TRY(get_attribute(vm, error, vm.name("end_offset")));
    return MarkedLine{&text, begin, is_int(end) ? std::clamp(TRY(to_clamped_int64(vm, end)), -kFar, kFar) : 0};
}

// If it finds a misspelt keyword, it moves the carets there and gives another message. Otherwise it gives null.
Str* blame_keyword(Vm& vm, SyntaxErrorObject& error, Str& message, Value line, MarkedLine& marked) {
    const bool is_vague = message.equals("invalid syntax") ||
                          to_utf8(vm, message).find("Perhaps you forgot a comma") != std::string_view::npos;
    const Tuple* metadata = error.metadata.or_none().try_as<Tuple>();
    if (!is_vague || metadata == nullptr || metadata->size() != 3 || !(*metadata)[0].is_small_int() ||
        !line.is_small_int())
        return nullptr;
    Str* own_source = (*metadata)[2].try_as<Str>();
    Str* source = own_source != nullptr ? own_source : error.script.get();
    if (source == nullptr) return nullptr;
    Arena arena(vm);
    const std::optional<KeywordTypo> typo = find_keyword_typo(
        vm, arena, to_utf8(vm, *source), (*metadata)[0].as_small_int(), line.as_small_int(), own_source != nullptr);
    if (!typo) return nullptr;
    const auto offset = static_cast<int64_t>(typo->column + 1);
    marked = {Str::from_utf8(vm, typo->line), offset, offset + static_cast<int64_t>(typo->length)};
    return format_text(vm, "invalid syntax. Did you mean '{}'?", typo->keyword);
}

void write_marked_line(Vm& vm, ErrorWriter& writer, const MarkedLine& marked) {
    Str& text = *marked.text;
    vm.poll_bytes(text.size());
    const auto size = static_cast<int64_t>(text.size());
    int64_t end = size;
    while (end > 0 && text[end - 1] == '\n') --end;
    int64_t begin = 0;
    while (begin < end && (text[begin] == ' ' || text[begin] == '\n' || text[begin] == '\f')) ++begin;
    writer.write_line("    {}\n", substring(vm, text, begin, end));
    if (!marked.offset) return;
    const int64_t first = *marked.offset > size ? end : *marked.offset - 1;
    const int64_t last = std::max(marked.end_offset > size ? end : marked.end_offset - 1, first + 1);
    if (first < begin) return;
    const auto width = [&](int64_t from, int64_t to) {
        return display_width(to_utf8(vm, *substring(vm, text, std::min(from, end), std::min(to, end))));
    };
    writer.write_margin();
    writer.write_repeated(' ', 4 + width(begin, first));
    writer.write_repeated('^', first < end ? width(first, last) : last - first);
    writer.write("\n");
}

}  // namespace

Status write_syntax_error(Vm& vm, ErrorWriter& writer, SyntaxErrorObject& error) {
    const Value filename = TRY(get_attribute(vm, &error, vm.name("filename")));
    Str* file = TRY(is_true(vm, filename)) ? TRY(to_str(vm, filename)) : &vm.name("<string>");
    const Value line = TRY(get_attribute(vm, &error, vm.name("lineno")));
    Str* line_number = TRY(to_str(vm, line));
    const Value reason = TRY(get_attribute(vm, &error, vm.name("msg")));
    Str* message = TRY(is_true(vm, reason)) ? TRY(to_str(vm, reason)) : &vm.name("<no detail available>");
    Str* text = TRY(get_attribute(vm, &error, vm.name("text"))).try_as<Str>();
    MarkedLine marked = text != nullptr ? TRY(read_marked_line(vm, &error, *text, line)) : MarkedLine{};
    if (Str* better = text != nullptr ? blame_keyword(vm, error, *message, line, marked) : nullptr) message = better;

    if (!line.is_none()) writer.write_line("  File \"{}\", line {}\n", file, line_number);
    if (marked.text != nullptr) write_marked_line(vm, writer, marked);
    if (line.is_none() && !filename.is_none()) message = format_text(vm, "{} ({})", message, file);
    writer.write_line("{}: {}\n", reported_class_name(vm, &error.type()), message);
    return {};
}

}  // namespace fathom
