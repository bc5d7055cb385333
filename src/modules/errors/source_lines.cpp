// See source_lines.h. Columns are offsets in UTF-8 until the carets are drawn.
#include "modules/errors/source_lines.h"

#include <algorithm>

#include "base/utf8_sequences.h"
#include "modules/errors/anchors.h"
#include "runtime/code/code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/host.h"
#include "runtime/numbers/numbers.h"
#include "runtime/text/bytes.h"

namespace fathom {
namespace {

constexpr std::string_view kBlanks = " \t\f";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Code that compile() made keeps no text, but its file name may still be a real one.
Bytes* read_named_file(Vm& vm, Str& filename) {
    const std::string_view path = to_utf8(vm, filename);
    FileStatus status;
    if (path.starts_with('<') || path.find('\0') != std::string_view::npos) return nullptr;
    if (vm.host().stat(path, true, status, Purpose::Program) != 0 || !status.is_regular()) return nullptr;
    int result = 0;
    return read_file(vm, path, Purpose::Program, result);
}

std::string_view text_of(const Source& source, Value file) {
    if (file.is<Bytes>()) return file.as<Bytes>().view();
    // A test's text is taken away, but keeps its size.
    return source.text != nullptr ? std::string_view(source.text, source.text_size) : std::string_view();
}

List* find_line_starts(Vm& vm, std::string_view text) {
    List* starts = List::create(vm);
    starts->append(vm, Value::small_int(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
    vm.poll_bytes(text.size());
    for (size_t index = 0; index + 1 < text.size(); ++index) {
        if (text[index] == '\n' || (text[index] == '\r' && text[index + 1] != '\n')) {
            starts->append(vm, Value::small_int(index + 1));
        }
    }
    return starts;
}

void write_carets(Vm& vm, ErrorWriter& writer, std::string_view line, size_t indent, const SourceRange& range) {
    const bool is_one_line = range.line == range.end_line;
    const size_t begin = std::clamp<size_t>(range.column, indent, line.size());
    const size_t last_column = is_one_line ? range.end_column : line.find_last_not_of(kBlanks) + 1;
    const std::string_view part = line.substr(begin, std::max(last_column, begin) - begin);
    const std::optional<Anchor> anchor = is_one_line ? find_anchor(vm, part) : std::nullopt;
    // Carets under the whole line would say nothing.
    if (part.empty() || (!anchor && part.size() == line.size() - indent)) return;
    const auto [left, right] = anchor.value_or(Anchor{0, part.size()});
    writer.write_margin();
    writer.write_repeated(' ', 4 + utf8::count_characters(line.substr(indent, begin - indent)));
    writer.write_repeated('~', utf8::count_characters(part.substr(0, left)));
    writer.write_repeated('^', utf8::count_characters(part.substr(left, right - left)));
    writer.write_repeated('~', utf8::count_characters(part.substr(right)));
    writer.write("\n");
}

}  // namespace

SourceLines::SourceLines(Vm& vm) : vm_(vm), files_(Dict::create(vm)) {}

std::string_view SourceLines::find(Source& source, uint32_t number) {
    Str& key = *format_text(vm_, "{}", identity_of(vm_, &source));
    Value known = files_->get(key);
    if (!known) {
        const Value file = Value(source.text == nullptr ? read_named_file(vm_, *source.filename) : nullptr).or_none();
        known = Tuple::of(vm_, file, find_line_starts(vm_, text_of(source, file)), &source);
        files_->set(vm_, key, known);
    }
    const List& starts = known.as<Tuple>()[1].as<List>();
    if (number == 0 || number > starts.size()) return {};
    const std::string_view rest = text_of(source, known.as<Tuple>()[0]).substr(starts[number - 1].as_small_int());
    return rest.substr(0, rest.find_first_of("\r\n"));
}

void SourceLines::write(ErrorWriter& writer, Source& source, const SourceRange& range) {
    const std::string_view line = find(source, range.line);
    vm_.poll_bytes(line.size());
    const size_t indent = line.find_first_not_of(kBlanks);
    if (indent == std::string_view::npos) return;
    writer.write_line("    {}\n", line.substr(indent));
    if (range.end_line != 0) write_carets(vm_, writer, line, indent, range);
}

}  // namespace fathom
