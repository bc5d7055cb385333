// See error_writer.h.
#include "modules/errors/error_writer.h"

#include "modules/io/standard_streams.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str_builder.h"

namespace fathom {

void ErrorWriter::write_margin(char mark) {
    if (depth == 0) return;
    write_repeated(' ', 2 * depth);
    write("{} ", mark);
}

void ErrorWriter::write_lines(Str& text) {
    if (depth == 0) return pieces_->append(vm_, &text);
    for (size_t begin = 0, end = 0; begin < text.size(); begin = end) {
        while (end < text.size() && text[end++] != '\n') continue;
        vm_.poll(1 + (end - begin) / 16);
        write_margin();
        pieces_->append(vm_, substring(vm_, text, begin, end));
    }
}

void ErrorWriter::write_repeated(char character, int64_t count) {
    if (count <= 0) return;
    StrBuilder text(vm_);
    text.append_repeated(static_cast<unsigned char>(character), static_cast<size_t>(count));
    pieces_->append(vm_, text.finish());
}

Status ErrorWriter::deliver() {
    Str* text = TRY(concatenate(vm_, pieces_->values()));
    pieces_->clear();
    return text->empty() ? Status() : write_text(vm_, file_, *text);
}

Str* text_or(Vm& vm, Result<Str*> text, std::string_view fallback) {
    if (!text.raised()) return text.value();
    vm.take_pending();
    return Str::from_ascii(vm, fallback);
}

Str* reported_class_name(Vm& vm, Value type) {
    const auto name_part = [&](Str& attribute) -> Result<Str*> {
        const Value part = TRY(get_attribute(vm, type, attribute));
        return part.is<Str>() ? Result<Str*>(&part.as<Str>()) : vm.raise(TypeError);
    };
    Str* module = text_or(vm, name_part(vm.name("__module__")), "<unknown>");
    Str* name = text_or(vm, name_part(vm.name("__qualname__")), "<unknown>");
    return module->equals("builtins") || module->equals("__main__") ? name : format_text(vm, "{}.{}", module, name);
}

}  // namespace fathom
