// See source_lines.h.
#include "modules/errors/source_lines.h"

#include <algorithm>

#include "base/utf8_sequences.h"
#include "modules/errors/excerpt.h"
#include "runtime/binding/module.h"
#include "runtime/code/code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/host.h"
#include "runtime/numbers/numbers.h"
#include "runtime/text/bytes.h"
#include "syntax/text.h"

namespace fathom {
namespace {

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

// A program may give `linecache` the text of what it compiles. This reads the cache, and runs none of its code.
std::string_view find_cached_line(Vm& vm, Str& filename, uint32_t number) {
    const Module* module = vm.modules->get(vm.name("linecache")).or_none().try_as<Module>();
    Dict* cache = module != nullptr ? module->dict().get(vm.name("cache")).or_none().try_as<Dict>() : nullptr;
    const Tuple* entry = cache != nullptr ? cache->get(filename).or_none().try_as<Tuple>() : nullptr;
    const List* lines = entry != nullptr && entry->size() > 2 ? (*entry)[2].try_as<List>() : nullptr;
    if (lines == nullptr || number == 0 || number > lines->size() || !(*lines)[number - 1].is<Str>()) return {};
    return to_utf8(vm, (*lines)[number - 1].as<Str>());
}

}  // namespace

SourceLines::SourceLines(Vm& vm) : vm_(vm), known_(Dict::create(vm)) {}

std::string_view SourceLines::find(Source& source, uint32_t number) {
    Str& key = *format_text(vm_, "{}", place_of(vm_, &source));
    Value known = known_->get(key);
    if (!known) {
        const Value file = Value(source.text == nullptr ? read_named_file(vm_, *source.filename) : nullptr).or_none();
        known = Tuple::of(vm_, file, find_line_starts(vm_, text_of(source, file)), &source);
        known_->set(vm_, key, known);
    }
    const List& starts = known.as<Tuple>()[1].as<List>();
    if (number == 0 || number > starts.size()) return {};
    const std::string_view rest = text_of(source, known.as<Tuple>()[0]).substr(starts[number - 1].as_small_int());
    return rest.substr(0, rest.find_first_of("\r\n"));
}

Str* SourceLines::excerpt(Source& source, const SourceRange& range) {
    Str& key = *format_text(vm_, "{} {} {} {} {}", place_of(vm_, &source), range.line, range.column, range.end_line,
                            range.end_column);
    if (const Value known = known_->get(key)) return &known.as<Str>();
    Arena arena(vm_);
    ArenaVector<std::string_view> lines(arena);
    for (uint64_t number = range.line; number <= std::max(range.line, range.end_line); ++number) {
        std::string_view line = find(source, number);
        if (line.empty() && source.text == nullptr)
            line = syntax::join(arena, {find_cached_line(vm_, *source.filename, number)});
        vm_.poll(1 + line.size() / 64);
        lines.push_back(line.substr(0, line.find_last_not_of(" \t\f\r\n") + 1));
    }
    const bool is_text =
        std::ranges::all_of(lines, [](std::string_view line) { return utf8::valid_size(line) == line.size(); });
    Str* text = is_text ? Str::from_utf8(vm_, draw_excerpt(arena, lines, range)) : vm_.empty_str;
    known_->set(vm_, key, text);
    return text;
}

}  // namespace fathom
