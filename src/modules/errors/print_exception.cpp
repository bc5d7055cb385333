// The report of an uncaught exception: its chain of causes and contexts, each with its traceback, message and notes,
// and the members of groups. A chain may be a million long, so it is walked in a loop; groups nest only so deep.
#include <algorithm>

#include "builtins/exceptions/layouts.h"
#include "modules/errors/stack_trace.h"
#include "modules/errors/suggestions.h"
#include "modules/io/standard_streams.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/lacks.h"
#include "runtime/hooks.h"
#include "runtime/numbers/numbers.h"

namespace fathom {
namespace {

constexpr size_t kMostMembers = 15;
constexpr int64_t kDeepestGroup = 10;

// The place of a syntax error. Offsets count from 1, and are zero or less if unknown.
struct SyntaxPlace {
    Value message;
    Str* filename;
    Str* text;
    int64_t line;
    int64_t offset;
    int64_t end_line;
    int64_t end_offset;
};

// Any exception with `print_file_and_line` is shown as a syntax error, if its attributes make sense.
Result<SyntaxPlace> read_syntax_place(Vm& vm, Value error) {
    const auto read_number = [&](Str& name, int64_t fallback) -> Result<int64_t> {
        const Value number = TRY(find_attribute(vm, error, name));
        return number.is_absent_or_none() ? Result<int64_t>(fallback) : to_clamped_int64(vm, number);
    };
    SyntaxPlace place{};
    place.message = TRY(get_attribute(vm, error, vm.name("msg")));
    const Value filename = TRY(get_attribute(vm, error, vm.name("filename")));
    place.filename = filename.is_none() ? &vm.name("<string>") : TRY(to_str(vm, filename));
    place.line = TRY(to_int64(vm, TRY(get_attribute(vm, error, vm.name("lineno")))));
    place.offset = TRY(read_number(vm.name("offset"), 0));
    const bool has_end = &vm.type_of(error) == &vm.type(SyntaxError);
    place.end_line = has_end ? TRY(read_number(vm.name("end_lineno"), place.line)) : place.line;
    place.end_offset = has_end ? TRY(read_number(vm.name("end_offset"), 0)) : 0;
    place.text = TRY(get_attribute(vm, error, vm.name("text"))).try_as<Str>();
    return place;
}

void write_syntax_text(Vm& vm, ErrorWriter& writer, const SyntaxPlace& place) {
    Str& text = *place.text;
    const auto size = static_cast<int64_t>(text.size());
    vm.poll_bytes(text.size());
    const int64_t end_offset = place.end_line > place.line ? size : std::min(place.end_offset, size + 1);
    const int64_t end = size > 0 && text[size - 1] == '\n' ? size - 1 : size;
    int64_t begin = 0;
    while (begin < end && (text[begin] == ' ' || text[begin] == '\t' || text[begin] == '\f')) ++begin;
    const int64_t caret = std::clamp<int64_t>(place.offset, 0, end + 1) - 1;
    // Of several lines, the text is shown from the one with the caret.
    for (int64_t index = begin; index < caret; ++index) {
        if (text[index] == '\n') begin = index + 1;
    }
    writer.write_line("    {}\n", substring(vm, text, begin, end));
    if (caret < begin) return;
    writer.write_margin();
    writer.write_repeated(' ', 4 + caret - begin);
    writer.write_repeated('^', end_offset > place.offset ? end_offset - place.offset : 1);
    writer.write("\n");
}

class ExceptionPrinter {
public:
    ExceptionPrinter(Vm& vm, Value file) : vm_(vm), writer_(vm, file), lines_(vm), seen_(Set::create(vm)) {}

    // The exception, after whatever led to it.
    Status print_chain(ExceptionObject& last) {
        vm_.guard_stack();
        // Each exception, the newest first, followed by whether the next is its cause.
        List* chain = List::create(vm_);
        for (ExceptionObject* link = &last; link != nullptr;) {
            vm_.poll();
            TRY(seen_->add(vm_, identity_key(link)));
            const bool has_cause = link->cause != nullptr;
            chain->append(vm_, link);
            chain->append(vm_, Value::boolean(has_cause));
            link = has_cause ? link->cause : link->suppresses_context ? nullptr : link->context.get();
            if (link != nullptr && TRY(seen_->contains(vm_, identity_key(link)))) break;
        }
        const bool needed_closing = needs_closing_;
        for (bool is_first = true; !chain->empty(); is_first = false) {
            const bool has_cause = chain->pop().as_bool();
            auto& exception = chain->pop().as<ExceptionObject>();
            if (!is_first) write_transition(has_cause);
            needs_closing_ = needed_closing;
            ExceptionGroupObject* group = as_exception_group(vm_, &exception);
            TRY(group != nullptr && group->exceptions != nullptr ? print_group(*group) : print_one(exception, false));
        }
        return writer_.deliver();
    }

private:
    Value identity_key(Value exception) { return make_unsigned_int(vm_, identity_of(vm_, exception)); }

    void write_transition(bool is_cause) {
        writer_.write_line("\n");
        writer_.write_line(is_cause ? "The above exception was the direct cause of the following exception:\n"
                                    : "During handling of the above exception, another exception occurred:\n");
        writer_.write_line("\n");
    }

    Status print_group(ExceptionGroupObject& group) {
        if (writer_.depth > kDeepestGroup) {
            writer_.write_line("... (max_group_depth is {})\n", kDeepestGroup);
            return {};
        }
        const int64_t outer_depth = writer_.depth;
        const int64_t depth = writer_.depth = std::max<int64_t>(outer_depth, 1);
        TRY(print_one(group, true));
        const Tuple& members = *group.exceptions;
        const size_t section_count = std::min(members.size(), kMostMembers + 1);
        writer_.depth = depth + 1;
        for (size_t index = 0; index < section_count; ++index) {
            // A group that ends with a group shares its closing line.
            needs_closing_ = index + 1 == section_count;
            writer_.write_repeated(' ', 2 * depth);
            writer_.write("{}+---------------- {} ----------------\n", index == 0 ? "+-" : "  ",
                          index < kMostMembers ? Piece(index + 1) : Piece("..."));
            if (index < kMostMembers) {
                TRY(print_chain(members[index].as<ExceptionObject>()));
            } else {
                const size_t hidden = members.size() - index;
                writer_.write_line("and {} more exception{}\n", hidden, hidden > 1 ? "s" : "");
            }
        }
        if (needs_closing_) {
            writer_.write_repeated(' ', 2 * writer_.depth);
            writer_.write("+------------------------------------\n");
        }
        needs_closing_ = false;
        writer_.depth = outer_depth;
        return {};
    }

    Status print_one(ExceptionObject& exception, bool is_group) {
        write_stack_trace(vm_, writer_, lines_, exception.traceback, is_group);
        const Value message = write_syntax_place(exception);
        writer_.write_line("{}", reported_class_name(vm_, &exception.type()));
        Str* text = message.is_none() ? vm_.empty_str : text_or(vm_, to_str(vm_, message), "<exception str() failed>");
        if (!text->empty()) writer_.write(": {}", text);
        Str* suggestion = or_nothing(suggest_name(vm_, exception));
        if (suggestion != nullptr) writer_.write(". Did you mean: '{}'?", suggestion);
        writer_.write("\n");
        if (write_notes(exception).raised()) vm_.take_pending();
        return writer_.deliver_if_long();
    }

    // Returns what stands for the exception's message.
    Value write_syntax_place(ExceptionObject& exception) {
        if (!or_nothing(find_attribute(vm_, &exception, vm_.name("print_file_and_line")))) return &exception;
        const SyntaxPlace place = or_nothing(read_syntax_place(vm_, &exception));
        if (!place.message) return &exception;
        writer_.write_line("  File \"{}\", line {}\n", place.filename, place.line);
        if (place.text != nullptr) write_syntax_text(vm_, writer_, place);
        return place.message;
    }

    Status write_notes(ExceptionObject& exception) {
        const Value notes = TRY(find_attribute(vm_, &exception, vm_.name("__notes__")));
        if (notes.is_absent_or_none()) return {};
        if (notes.is<Dict>() || !vm_.type_of(notes).special(Special::GetItem)) {
            writer_.write_line("{}", text_or(vm_, repr(vm_, notes), "<__notes__ repr() failed>"));
            return {};
        }
        for (const Value note : *TRY(to_tuple(vm_, notes))) {
            Str& text = *text_or(vm_, to_str(vm_, note), "<note str() failed>");
            vm_.poll(1 + text.size() / 16);
            for (size_t begin = 0, end = 0; begin < text.size(); begin = end) {
                while (end < text.size() && text[end++] != '\n') continue;
                writer_.write_line("{}", substring(vm_, text, begin, end));
            }
            writer_.write("\n");
        }
        return {};
    }

    // A report goes on without the parts that fail.
    template <class T>
    T or_nothing(Result<T> result) {
        if (!result.raised()) return result.value();
        vm_.take_pending();
        return T{};
    }

    Vm& vm_;
    ErrorWriter writer_;
    SourceLines lines_;
    Set* seen_;
    bool needs_closing_ = false;
};

Status print_and_flush(Vm& vm, Value exception, Value file) {
    if (exception.is<ExceptionObject>()) {
        if (has_marked_lack(vm)) note_lack_behind(vm, exception.as<ExceptionObject>());
        TRY(ExceptionPrinter(vm, file).print_chain(exception.as<ExceptionObject>()));
    } else {
        constexpr std::string_view kFormat = "TypeError: print_exception(): Exception expected for value, {} found\n";
        TRY(write_text(vm, file, *format_text(vm, kFormat, vm.type_of(exception))));
    }
    return flush_file(vm, file);
}

}  // namespace

void print_exception(Vm& vm, Value exception, Value file) {
    if (!file.is_absent_or_none() && print_and_flush(vm, exception, file).raised()) vm.take_pending();
}

}  // namespace fathom
