#include "profiles/recursion_report.h"

#include <algorithm>
#include <optional>

#include "profiles/recursion_snapshot.h"
#include "runtime/code/code.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str_builder.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

// Fewer calls than this are not what a limit is blamed on.
constexpr size_t kFewestRepeats = 20;
// Names are the program's to choose, and the report must stay short.
constexpr size_t kLongestName = 80;

// An argument that moves steadily: an int, or the length of a container.
struct Trend {
    size_t index;
    bool is_length;
    int64_t first;
    int64_t last;
    int64_t step;

    bool approaches_zero() const { return (last > 0 && step < 0) || (last < 0 && step > 0); }
    bool has_passed_zero() const {
        return (first >= 0 && last < 0 && step < 0) || (first <= 0 && last > 0 && step > 0 && first != 0);
    }
};

class Report {
public:
    Report(Vm& vm, const RecursionSnapshot& snapshot, bool is_at_recursion_limit)
        : vm_(vm), snapshot_(snapshot), is_at_recursion_limit_(is_at_recursion_limit), text_(vm) {}

    Str* write() {
        add("Recursion report:");
        if (snapshot_.cycle_length == 0 || snapshot_.native_levels > kFewestRepeats * snapshot_.repeats) {
            describe_without_cycle();
        } else {
            describe_cycle();
            describe_arguments();
            describe_handler();
            add("\n  Likely cause: ");
            describe_cause();
        }
        return text_.finish();
    }

private:
    template <class... Pieces>
    void add(std::string_view format, const Pieces&... pieces) {
        text_.append(*format_text(vm_, format, pieces...));
    }

    Str& shortened(Str& name) const { return *substring(vm_, name, 0, std::min(name.size(), kLongestName)); }
    Code& function() const { return *snapshot_.cycle[0].code; }
    Str& function_name() const { return shortened(*function().qualified_name); }
    Str& parameter_name(size_t index) const { return shortened((*function().local_names)[index].as<Str>()); }

    void add_site(const CodeSite& site) {
        add("{} (line {}", shortened(*site.code->qualified_name), position_at(vm_, *site.code, site.offset).line);
        if (site.code->source->is_embedded || site.code->source != function().source)
            add(" of {}", shortened(*site.code->source->filename));
        add(")");
    }

    // repr() of an immediate or an exact string is Fathom's own code, and cannot fail.
    void add_value(const Glimpse& glimpse) {
        if (glimpse.type == nullptr) return add("<deleted>");
        if (glimpse.immediate) return add("{}", repr(vm_, glimpse.immediate).value());
        if (glimpse.type == &vm_.type<Str>()) {
            const size_t shown = std::min(glimpse.size, Glimpse::kMostCharacters);
            add("{}", repr(vm_, Str::from_units(vm_, std::span(glimpse.characters, shown))).value());
            if (shown < glimpse.size) add("... ({} characters)", glimpse.size);
        } else if (glimpse.has_size) {
            add("<{} of {}>", shortened(*glimpse.type->name), glimpse.size);
        } else {
            add("<{}>", shortened(*glimpse.type->name));
        }
    }

    void add_call(const CallSample& sample) {
        add("{}(", function_name());
        for (size_t index = 0; index < sample.count; ++index) {
            add("{}{}=", index != 0 ? ", " : "", parameter_name(index));
            add_value(sample.arguments[index]);
        }
        add(")");
    }

    void describe_without_cycle() {
        add("\n  No function is calling itself deeply: the depth is {} in Python and {} inside built-in operations.",
            snapshot_.frame_count, snapshot_.native_levels);
        add(snapshot_.native_levels > snapshot_.frame_count
                ? "\n  Likely cause: the data contains itself, or is nested too deeply for the limit."
                : "\n  Likely cause: the limit is too low for this chain of calls.");
    }

    void describe_cycle() {
        add("\n  Cycle: ");
        for (const CodeSite& site :
             std::span(snapshot_.cycle, std::min(snapshot_.cycle_length, RecursionSnapshot::kLongestCycle))) {
            add_site(site);
            add(" -> ");
        }
        if (snapshot_.cycle_length > RecursionSnapshot::kLongestCycle) {
            add("{} more -> ", snapshot_.cycle_length - RecursionSnapshot::kLongestCycle);
        }
        add("{}, repeated {}{} times.", function_name(), snapshot_.is_count_estimated ? "about " : "",
            snapshot_.repeats);
    }

    void describe_arguments() {
        add("\n  Arguments: ");
        if (snapshot_.last.count == 0) return add("none.");
        if (snapshot_.argument_period == 1) {
            add("not changing: ");
            add_call(snapshot_.last);
            return add(".");
        }
        add(snapshot_.argument_period == 0 ? "changing: " : "repeating: ");
        add_call(snapshot_.first);
        add(", ..., ");
        add_call(snapshot_.previous);
        add(", ");
        add_call(snapshot_.last);
        add(".");
    }

    void describe_handler() {
        if (snapshot_.catch_count == 0) return;
        add("\n  Handler: ");
        add_site(snapshot_.handler);
        add(" caught RecursionError and recursed again, {} time{}.", snapshot_.catch_count,
            snapshot_.catch_count == 1 ? "" : "s");
    }

    std::optional<Trend> trend_of(size_t index) const {
        int64_t numbers[3];
        const CallSample* const samples[] = {&snapshot_.first, &snapshot_.previous, &snapshot_.last};
        const bool is_length = snapshot_.last.arguments[index].has_size;
        for (size_t which = 0; which < 3; ++which) {
            const Glimpse& glimpse = samples[which]->arguments[index];
            if (is_length ? !glimpse.has_size : !glimpse.immediate.is_small_int()) return {};
            numbers[which] = is_length ? static_cast<int64_t>(glimpse.size) : glimpse.immediate.as_small_int();
        }
        const int64_t step = numbers[2] - numbers[1];
        if (step == 0 || (step < 0) != (numbers[2] < numbers[0])) return {};
        return Trend{index, is_length, numbers[0], numbers[2], step};
    }

    template <class Accept>
    std::optional<Trend> find_trend(const Accept& accept) const {
        for (size_t index = 0; index < snapshot_.last.count; ++index) {
            const std::optional<Trend> trend = trend_of(index);
            if (trend && accept(*trend)) return trend;
        }
        return {};
    }

    void add_subject(const Trend& trend) {
        add(trend.is_length ? "the length of {}" : "{}", parameter_name(trend.index));
    }

    void describe_cause() {
        if (snapshot_.catch_count != 0)
            return add("the handler keeps the recursion going. Let RecursionError pass, or stop retrying.");
        if (snapshot_.last.count == 0 || snapshot_.argument_period == 1) {
            return add("a base case is missing, unless something other than the arguments changes with each call.");
        }
        if (snapshot_.argument_period != 0) {
            return add("the same arguments come back every {} calls, so a base case or a record of visits is missing.",
                       snapshot_.argument_period);
        }
        if (const auto trend = find_trend([](const Trend& each) { return each.has_passed_zero(); })) {
            add_subject(*trend);
            return add(" has gone past 0 and keeps going, so a base case is missing or was stepped over.");
        }
        if (const auto trend = find_trend([](const Trend& each) { return each.approaches_zero(); })) {
            add_subject(*trend);
            add(" is moving toward 0, about {} calls away, so ", -(trend->last / trend->step));
            return add_too_deep();
        }
        if (const auto trend = find_trend([](const Trend& /*each*/) { return true; })) {
            add_subject(*trend);
            add(" keeps {}. If a base case lies further on, ", trend->step > 0 ? "growing" : "falling");
        } else {
            add("each call has new arguments. If the data really is this deep, ");
        }
        add_too_deep();
    }

    void add_too_deep() {
        if (!is_at_recursion_limit_) return add("the recursion may be sound, and cost more than this run allows.");
        add("the recursion limit of {} is just too low: see sys.setrecursionlimit().", snapshot_.depth);
    }

    Vm& vm_;
    const RecursionSnapshot& snapshot_;
    bool is_at_recursion_limit_;
    StrBuilder text_;
};

Str* write_report(Vm& vm, bool is_at_recursion_limit) {
    // Showing a value takes a level, whatever limit the program has left behind.
    const size_t limit = vm.recursion_limit();
    vm.set_recursion_limit(SIZE_MAX);
    const Budget::Uncounted uncounted(vm);
    Str* text = Report(vm, vm.state<RecursionSnapshot>(), is_at_recursion_limit).write();
    vm.set_recursion_limit(limit);
    return text;
}

}  // namespace

Str* report_recursion_error(Vm& vm, const ExceptionObject& exception) {
    return vm.state<RecursionSnapshot>().error == &exception ? write_report(vm, true) : nullptr;
}

Str* report_stopped_recursion(Vm& vm) {
    const auto& snapshot = vm.state<RecursionSnapshot>();
    constexpr size_t kFewestNativeLevels = 1000;
    return snapshot.repeats >= kFewestRepeats || snapshot.native_levels >= kFewestNativeLevels ? write_report(vm, false)
                                                                                               : nullptr;
}

}  // namespace fathom
