// The report of an uncaught exception: its chain of causes and contexts, each with its traceback, message and notes,
// and the members of groups. A chain may be a million long, so it is walked in a loop; groups nest only so deep.
#include <algorithm>

#include "base/arena.h"
#include "builtins/exceptions/layouts.h"
#include "modules/errors/stack_trace.h"
#include "modules/errors/suggestions.h"
#include "modules/errors/syntax_report.h"
#include "modules/io/standard_streams.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/lacks.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/host.h"
#include "runtime/numbers/numbers.h"
#include "runtime/text/bytes.h"

namespace fathom {
namespace {

constexpr size_t kMostMembers = 15;
constexpr int64_t kDeepestGroup = 10;

// An exception as the report shows it. One that has been seen before is shown without its cause or context.
struct Entry {
    ExceptionObject* exception;
    int64_t depth;     // how many groups hold it
    size_t older = 0;  // the entry that led to it, or zero
    bool is_caused = false;
    size_t first_member = 0;
};

class ExceptionPrinter {
public:
    ExceptionPrinter(Vm& vm, Value file)
        : vm_(vm), arena_(vm), entries_(arena_), writer_(vm, file), lines_(vm), seen_(Dict::create(vm)) {}

    Status print(ExceptionObject& exception) {
        TRY(gather(exception));
        print_chain(0);
        return writer_.deliver();
    }

private:
    Value identity_key(Value exception) { return make_unsigned_int(vm_, place_of(vm_, exception)); }

    Result<bool> is_new(ExceptionObject* exception) {
        return exception != nullptr && !TRY(seen_->get(vm_, identity_key(exception)));
    }

    // The order is CPython's, and decides where an exception that is linked twice is shown.
    Status gather(ExceptionObject& last) {
        ArenaVector<size_t> waiting(arena_);
        const auto add = [&](ExceptionObject& exception, int64_t depth) {
            waiting.push_back(entries_.size());
            entries_.push_back({&exception, depth});
            return seen_->set(vm_, identity_key(&exception), &exception);
        };
        TRY(add(last, 0));
        for (; !waiting.empty(); vm_.poll()) {
            const size_t index = waiting.back();
            waiting.pop_back();
            ExceptionObject& exception = *entries_[index].exception;
            const int64_t depth = entries_[index].depth;
            const bool is_caused = entries_[index].is_caused = TRY(is_new(exception.cause));
            if (is_caused || (!exception.suppresses_context && TRY(is_new(exception.context)))) {
                entries_[index].older = entries_.size();
                TRY(add(is_caused ? *exception.cause : *exception.context, depth));
            }
            const Tuple* members = members_of(exception);
            if (members == nullptr || depth >= kDeepestGroup) continue;
            entries_[index].first_member = entries_.size();
            for (const Value member : members->values().first(std::min(members->size(), kMostMembers))) {
                TRY(add(member.as<ExceptionObject>(), depth + 1));
            }
        }
        return {};
    }

    const Tuple* members_of(ExceptionObject& exception) {
        const ExceptionGroupObject* group = as_exception_group(vm_, &exception);
        return group != nullptr ? group->exceptions.get() : nullptr;
    }

    // The exception, after whatever led to it.
    void print_chain(size_t last) {
        vm_.guard_stack();
        ArenaVector<size_t> chain(1, last, arena_);
        for (; entries_[chain.back()].older != 0; vm_.poll()) chain.push_back(entries_[chain.back()].older);
        for (; !chain.empty(); chain.pop_back()) {
            vm_.poll();
            const Entry& entry = entries_[chain.back()];
            if (entry.older != 0) write_transition(entry.is_caused);
            const Tuple* members = members_of(*entry.exception);
            members != nullptr ? print_group(entry, members->size()) : print_one(*entry.exception, false);
        }
    }

    void write_transition(bool is_cause) {
        writer_.write_line("\n");
        writer_.write_line(is_cause ? "The above exception was the direct cause of the following exception:\n"
                                    : "During handling of the above exception, another exception occurred:\n");
        writer_.write_line("\n");
    }

    void print_group(const Entry& group, size_t member_count) {
        if (group.depth >= kDeepestGroup) return writer_.write_line("... (max_group_depth is {})\n", kDeepestGroup);
        const int64_t outer_depth = writer_.depth;
        const int64_t depth = writer_.depth = std::max<int64_t>(outer_depth, 1);
        print_one(*group.exception, true);
        const size_t section_count = std::min(member_count, kMostMembers + 1);
        writer_.depth = depth + 1;
        for (size_t index = 0; index < section_count; ++index) {
            // A group that ends with a group shares its closing line.
            needs_closing_ = index + 1 == section_count;
            writer_.write_repeated(' ', 2 * depth);
            writer_.write("{}+---------------- {} ----------------\n", index == 0 ? "+-" : "  ",
                          index < kMostMembers ? Piece(index + 1) : Piece("..."));
            if (index < kMostMembers) {
                print_chain(group.first_member + index);
            } else {
                const size_t hidden = member_count - index;
                writer_.write_line("and {} more exception{}\n", hidden, hidden > 1 ? "s" : "");
            }
        }
        if (needs_closing_) {
            writer_.write_repeated(' ', 2 * writer_.depth);
            writer_.write("+------------------------------------\n");
        }
        needs_closing_ = false;
        writer_.depth = outer_depth;
    }

    void print_one(ExceptionObject& exception, bool is_group) {
        write_stack_trace(vm_, writer_, lines_, exception.traceback, is_group);
        if (!is_exception(vm_, &exception, SyntaxError) ||
            !succeeds(write_syntax_error(vm_, writer_, static_cast<SyntaxErrorObject&>(exception)))) {
            Str* text = text_or(vm_, to_str(vm_, &exception), "<exception str() failed>");
            if (Str* advice = or_nothing(advise(vm_, exception))) text = format_text(vm_, "{}{}", text, advice);
            writer_.write_line("{}{}{}\n", reported_class_name(vm_, &exception.type()), text->empty() ? "" : ": ",
                               text);
        }
        succeeds(write_notes(exception));
        writer_.deliver_if_long();
    }

    Status write_notes(ExceptionObject& exception) {
        const Result<Value> found = find_attribute(vm_, &exception, vm_.name("__notes__"));
        if (found.raised()) {
            Str* failure = text_or(vm_, repr(vm_, &vm_.take_pending()), "<__notes__ repr() failed>");
            writer_.write_line("Ignored error getting __notes__: {}\n", failure);
            return {};
        }
        const Value notes = found.value();
        if (notes.is_absent_or_none()) return {};
        if (notes.is<Dict>() || notes.is<Str>() || notes.is<Bytes>() || !vm_.type_of(notes).special(Special::GetItem)) {
            writer_.write_line("{}\n", text_or(vm_, repr(vm_, notes), "<__notes__ repr() failed>"));
            return {};
        }
        for (const Value note : *TRY(to_tuple(vm_, notes))) {
            vm_.poll();
            writer_.write_line("{}\n", text_or(vm_, to_str(vm_, note), "<note str() failed>"));
        }
        return {};
    }

    // A report goes on without the parts that fail.
    bool succeeds(Status status) {
        if (status.raised()) vm_.take_pending();
        return !status.raised();
    }

    template <class T>
    T or_nothing(Result<T> result) {
        if (!result.raised()) return result.value();
        vm_.take_pending();
        return T{};
    }

    Vm& vm_;
    Arena arena_;
    ArenaVector<Entry> entries_;
    ErrorWriter writer_;
    SourceLines lines_;
    Dict* seen_;  // by identity. It keeps the entries' exceptions alive.
    bool needs_closing_ = false;
};

bool may_want_colour(Vm& vm) {
    bool is_asked_for = false;
    vm.host().for_each_variable([&](std::string_view variable) {
        is_asked_for |= variable.starts_with("FORCE_COLOR=") || variable == "PYTHON_COLORS=1";
    });
    return is_asked_for || vm.host().is_terminal(2);
}

// Colour is for people, who can wait for the library. It would drop what Fathom says about a module that it lacks.
Result<bool> print_in_colour(Vm& vm, Value exception, Value file) {
    if (test_guard(vm) != nullptr || has_marked_lack(vm) || !may_want_colour(vm)) return false;
    Dict* keywords = Dict::create(vm);
    keywords->set(vm, vm.name("file"), file);
    const Value decide = TRY(get_attribute(vm, TRY(import_module(vm, "_colorize")), vm.name("can_colorize")));
    if (!TRY(is_true(vm, TRY(call_with(vm, decide, {}, keywords))))) return false;
    TRY(call_method(vm, TRY(import_module(vm, "traceback")), vm.name("_print_exception_bltin"), exception, file));
    return true;
}

Status print_and_flush(Vm& vm, Value exception, Value file) {
    if (exception.is<ExceptionObject>()) {
        if (has_marked_lack(vm)) note_lack_behind(vm, exception.as<ExceptionObject>());
        const Result<bool> is_done = print_in_colour(vm, exception, file);
        if (is_done.raised()) vm.take_pending();
        if (is_done.raised() || !is_done.value())
            TRY(ExceptionPrinter(vm, file).print(exception.as<ExceptionObject>()));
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
