#include "profiles/story/story.h"

#include <charconv>

namespace fathom::profiles {
namespace {

using Story = std::vector<std::string>;

std::string counted(uint64_t count, const char* noun) {
    return format_count(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string at_line(const Moment& moment) {
    return moment.line != 0 ? "at line " + std::to_string(moment.line) : "outside the main program";
}

std::string name_of(const Culprit& culprit) {
    return culprit.name.empty() ? culprit.phrase
                                : std::string(culprit.phrase).append("`").append(culprit.name).append("`");
}

std::string limit_of(const Record& record, const Overflow& overflow) {
    return overflow.is_at_native_limit ? "fixed limit of " + format_count(record.profile->native_limit) + " C units"
                                       : "recursion limit of " + format_count(overflow.raised.limit);
}

void tell_overflow(Story& story, const Record& record, const Overflow& overflow, const char* when) {
    const Moment& raised = overflow.raised;
    story.push_back("The " + limit_of(record, overflow) + " is " + when + " hit " + at_line(raised) + ", " +
                    counted(raised.load.frames, "frame") + " deep, by " +
                    (overflow.is_hidden_call ? "a hidden call: " : "") + name_of(raised.culprit) + ".");
    if (!overflow.caught) {
        story.emplace_back(record.crash ? "That RecursionError is never caught: the process dies first."
                                        : "No `try` catches that RecursionError.");
    } else if (overflow.is_caught_in_place()) {
        story.push_back("That is inside a `try`: the handler " + at_line(*overflow.caught) +
                        " catches the RecursionError, and runs with no room left.");
    } else {
        story.push_back("No `try` in that frame catches the RecursionError. It unwinds to depth " +
                        format_count(overflow.caught->depth) + ", where the handler " + at_line(*overflow.caught) +
                        " does.");
    }
}

void tell_abort(Story& story, const Record& record, const Crash& crash) {
    const std::string grace = std::to_string(kGraceLevels);
    if (crash.was_building_exception) {
        story.push_back("The interpreter is building an exception, and allows itself " + grace +
                        " levels past the limit for that, in which nothing raises.");
    } else {
        story.push_back("From then on the limit raises nothing until the depth falls below " +
                        format_count(record.profile->mark(crash.moment.limit)) + ", and it never does. There are " +
                        grace + " levels of grace instead.");
    }
    story.push_back("They are used up " + at_line(crash.moment) + ", where " + name_of(crash.moment.culprit) +
                    " reaches depth " + format_count(crash.moment.depth) + ": the process aborts.");
    story.emplace_back(
        crash.was_building_exception
            ? "To fix it, bound the recursion in the exception's constructor, or throw an instance instead of a class."
            : "To fix it, let RecursionError pass: catch only the errors that you expect, or catch it far from the "
              "limit.");
}

bool is_due_to_throws(const Record& record, const Crash& crash) {
    return crash.kept_throws * record.profile->stack.kept_per_throw > record.profile->stack.size / 4;
}

void tell_stack_overflow(Story& story, const Record& record, const Crash& crash) {
    const NativeStack& stack = record.profile->stack;
    const Moment& moment = crash.moment;
    const std::string full = "The stack of " + format_bytes(stack.size) + " is full " + at_line(moment);
    if (is_due_to_throws(record, crash)) {
        story.emplace_back(
            "Each handler that does not match throws the exception again, and so does each frame that it leaves. No "
            "stack is given back until a handler finishes.");
        story.push_back(full + ": it holds " + counted(crash.kept_throws, "throw") + " of " +
                        format_bytes(stack.kept_per_throw) + ", and " +
                        counted(moment.load.frames + crash.kept_frames, "frame") + " of " +
                        format_bytes(stack.routes.call) + ".");
        story.emplace_back(
            "To fix it, catch the error nearer to where it is raised, or return a value instead, and do not recurse "
            "inside a handler.");
        return;
    }
    const Load& load = moment.load;
    story.push_back(full + ", in " + name_of(moment.culprit) + ", with " + counted(load.frames, "frame") +
                    (load.hidden_calls != 0 ? " and " + counted(load.hidden_calls, "hidden call") : "") +
                    " in progress.");
    if (moment.culprit.ignores_limit) {
        story.emplace_back("No limit is checked on the way down through such a value.");
        story.emplace_back("To fix it, flatten the value, or give each level an identity of its own to hash.");
    } else if (moment.limit >= INT32_MAX) {
        story.emplace_back("No recursion limit is set, so nothing stops it sooner.");
        story.emplace_back("To fix it, set one with sys.setrecursionlimit(), or turn the recursion into a loop.");
    } else {
        story.push_back("The recursion limit of " + format_count(moment.limit) +
                        " is too high to stop it: the stack gives out at depth " + format_count(moment.depth) + ".");
        story.emplace_back(
            "To fix it, turn the recursion into a loop with a list for its stack, or lower the limit so that it raises "
            "instead.");
    }
}

void tell_uncaught(Story& story, const Overflow& overflow) {
    story.emplace_back(overflow.is_at_native_limit ? "To fix it, recurse through plain calls, which take no C units, "
                                                     "or use a loop. sys.setrecursionlimit() cannot raise this limit."
                                                   : "To fix it, check that the recursion ends. If it does, raise the "
                                                     "limit with sys.setrecursionlimit(), or use a loop.");
}

// Errors at the limit that are caught again and again are what a hang looks like.
bool is_retrying(const Record& record) { return record.overflow_count > 2 * kGraceLevels; }

std::string describe_uncertainty(const Record& record) {
    const NativeStack& stack = record.profile->stack;
    return "This is uncertain: the program asks for " + std::string(record.crash ? "at least " : "") +
           format_bytes(record.peak_stack_bytes) + " of native stack, and between " + format_bytes(stack.surely_fits) +
           " and " + format_bytes(stack.surely_overflows) + " the outcome depends on the build.";
}

constexpr const char* kModelNotice = "This comes from a model of the CLR, not from a measurement.";

}  // namespace

std::string format_count(uint64_t count) {
    std::string text = std::to_string(count);
    for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
    return text;
}

std::string format_bytes(uint64_t bytes) {
    constexpr uint64_t kKibibyte = 1024;
    if (bytes < 10 * kKibibyte) return format_count(bytes) + " bytes";
    if (bytes < kKibibyte * kKibibyte) return format_count(bytes / kKibibyte) + " KiB";
    char digits[32];
    const double mebibytes = static_cast<double>(bytes) / (kKibibyte * kKibibyte);
    std::string text(digits, std::to_chars(digits, std::end(digits), mebibytes, std::chars_format::fixed, 1).ptr);
    if (text.ends_with(".0")) text.resize(text.size() - 2);
    return text + " MiB";
}

std::string cause_of_crash(const Record& record) {
    if (!record.crash) return {};
    const Crash& crash = *record.crash;
    const std::string culprit = name_of(crash.moment.culprit);
    if (crash.kind == Crash::Kind::Abort)
        return culprit + " goes more than " + std::to_string(kGraceLevels) + " levels past the limit";
    const std::string stack = "the stack of " + format_bytes(record.profile->stack.size);
    return is_due_to_throws(record, crash)
               ? "an exception keeps " + counted(crash.kept_throws, "throw") + " on " + stack
               : culprit + " fills " + stack;
}

std::string describe_prediction(const Record& record) {
    std::string text;
    const auto add = [&](const std::string& sentence) { text += text.empty() ? sentence : " " + sentence; };
    if (record.crash) {
        add(std::string(record.profile->title) +
            (record.crash->kind == Crash::Kind::Abort ? " would abort " : " would overflow its stack ") +
            at_line(record.crash->moment) + ": " + cause_of_crash(record) + ".");
    }
    if (record.is_uncertain()) add(describe_uncertainty(record));
    if (record.profile->is_model && record.crash) add(kModelNotice);
    return text;
}

std::string summarize(const Record& record, Ending ending) {
    if (record.crash) return "line " + std::to_string(record.crash->moment.line) + ": " + cause_of_crash(record);
    if (ending == Ending::RecursionError && record.last_overflow) {
        const Overflow& overflow = *record.last_overflow;
        return "line " + std::to_string(overflow.raised.line) + ": " + name_of(overflow.raised.culprit) + " hits the " +
               limit_of(record, overflow);
    }
    if (ending == Ending::Unfinished && is_retrying(record)) return "keeps retrying at the limit";
    if (record.overflow_count != 0)
        return "hits the limit " + (record.overflow_count == 1 ? "once" : counted(record.overflow_count, "time"));
    if (record.peak_stack_bytes > record.profile->stack.size / 4) {
        return "uses " + format_bytes(record.peak_stack_bytes) + " of the stack's " +
               format_bytes(record.profile->stack.size);
    }
    return "stays within its limits";
}

std::vector<std::string> tell_story(const Record& record, Ending ending) {
    Story story;
    const bool hangs = ending == Ending::Unfinished && is_retrying(record);
    const bool fails = record.crash || ending == Ending::RecursionError;
    if (record.first_overflow && record.last_overflow && (fails || hangs)) {
        tell_overflow(story, record, *record.first_overflow, "first");
        if (record.overflow_count > 1 && fails) {
            story.push_back("It is hit " + counted(record.overflow_count, "time") + " in all.");
            tell_overflow(story, record, *record.last_overflow, "last");
        }
    }
    if (record.crash) {
        (record.crash->kind == Crash::Kind::Abort ? tell_abort : tell_stack_overflow)(story, record, *record.crash);
    } else if (hangs) {
        story.emplace_back(
            "Each handler that recurses meets the limit again, so the work can double with every frame that is "
            "unwound.");
        story.emplace_back("To fix it, do not retry in a handler that can catch RecursionError.");
    } else if (fails && record.last_overflow) {
        tell_uncaught(story, *record.last_overflow);
    }
    if (record.is_uncertain()) story.push_back(describe_uncertainty(record));
    if (record.profile->is_model && !story.empty()) story.emplace_back(kModelNotice);
    return story;
}

}  // namespace fathom::profiles
