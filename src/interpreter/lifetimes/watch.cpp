#include "interpreter/lifetimes/watch.h"

#include <algorithm>
#include <utility>

#include "base/temporary_value.h"
#include "interpreter/frame_object.h"
#include "interpreter/frames.h"
#include "interpreter/generator.h"
#include "interpreter/lifetimes/finalizers.h"
#include "interpreter/lifetimes/mortals.h"
#include "runtime/collector/references.h"
#include "runtime/collector/weak.h"
#include "runtime/containers/list.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"

namespace fathom {
namespace {

// Work is counted in words read, of which a millisecond has some 200,000.
struct Account {
    int64_t allowance;  // for a run
    int64_t grant;      // for one watch
};
// By Occasion. Those that come only once for each place in the source can afford more.
constexpr Account kAccounts[kOccasionCount] = {
    {8'000'000, 300'000}, {100'000'000, 30'000}, {3'000'000, 20'000}, {30'000'000, 30'000}, {-20'000, 20'000}};
// These are prices, so that where a watch ends follows from the bytecode alone.
constexpr int64_t kWorkPerInstruction = 10;
constexpr int64_t kWorkPerWitness = 3;
constexpr int64_t kWorkPerDeath = 1000;
constexpr size_t kWorkPerYoungCollection = 4000;
constexpr size_t kStackOfPause = kStackOfInstruction / 16;

void begin_watch(Vm& vm) {
    vm.is_watching = true;
    vm.end_slice();
}

// An account may be overdrawn once.
bool can_afford(Vm& vm, size_t occasion) {
    const Lifetimes& lifetimes = vm.internals().lifetimes;
    const auto earned = static_cast<int64_t>(vm.steps() / Lifetimes::kStepsPerWordEarned);
    return lifetimes.attention >= kAccounts[occasion].grant ||
           lifetimes.spent[occasion] < kAccounts[occasion].allowance + earned;
}

// Tops up the attention.
bool draw_on(Vm& vm, Occasion occasion) {
    Lifetimes& lifetimes = vm.internals().lifetimes;
    const auto index = static_cast<size_t>(occasion);
    const bool is_affordable = can_afford(vm, index);
    const bool is_allowed =
        vm.internals().timeline != nullptr ? (lifetimes.allowed_occasions >> index & 1) != 0 : is_affordable;
    if (!is_allowed) return false;
    if (!is_affordable) vm.end_slice();
    if (const int64_t grant = kAccounts[index].grant; lifetimes.attention < grant) {
        lifetimes.spent[index] += grant - std::exchange(lifetimes.attention, grant);
        lifetimes.payer = occasion;
    }
    return true;
}

// Under a Timeline, a chore ends the watch instead.
bool is_attention_spent(Vm& vm) {
    if (vm.internals().lifetimes.attention >= 0) return false;
    if (vm.internals().timeline != nullptr) vm.end_slice();
    return vm.internals().timeline == nullptr;
}

void end_watch(Vm& vm) {
    Lifetimes& lifetimes = vm.internals().lifetimes;
    vm.is_watching = false;
    if (lifetimes.attention < 0)
        lifetimes.spent[static_cast<size_t>(lifetimes.payer)] -= std::exchange(lifetimes.attention, 0);
}

void count_search(Vm& vm, size_t work) {
    Lifetimes& lifetimes = vm.internals().lifetimes;
    lifetimes.searched += work;
    if (!lifetimes.are_searches_free(vm.steps())) lifetimes.attention -= static_cast<int64_t>(work);
}

// For when the mortals are too many, or the heap too large, to follow them one by one.
[[gnu::noinline]] void collect_instead(Vm& vm) {
    vm.internals().lifetimes.attention -= static_cast<int64_t>(vm.heap.live_bytes() / sizeof(Value) + vm.depth());
    vm.is_watching = false;
    collect_and_finalize(vm);
    vm.is_watching = true;
}

[[gnu::noinline]] bool complete_table(Vm& vm) {
    const VmInternals& internals = vm.internals();
    count_search(vm, (internals.finalizables.count + internals.weak_references.entries().size()) / 2);
    if (gather_mortals(vm)) return true;
    collect_instead(vm);
    return gather_mortals(vm);
}

void make_room_for_dying(Vm& vm, List*& dying, size_t count) {
    const TemporaryValue preparing(vm, vm.internals().lifetimes.keeps_weak_references, true);
    if (dying == nullptr) dying = List::create(vm);
    dying->reserve(vm, dying->size() + count);
}

// Adds to `dying`, which it makes if need be. False if the watch cannot go on.
[[gnu::noinline]] bool look(Vm& vm, const void* stack_from, bool checks_links, List*& dying) {
    Lifetimes& lifetimes = vm.internals().lifetimes;
    if (lifetimes.is_incomplete && !complete_table(vm)) return false;
    Inquest inquest(vm, stack_from);
    const size_t lost_count = inquest.count_lost(checks_links);
    bool is_settled = true;
    if (lost_count != 0) {
        make_room_for_dying(vm, dying, lost_count);
        is_settled = inquest.find_lost(*dying);
        set_cycles_aside(vm);
    }
    lifetimes.attention -= std::ssize(mortals_of(vm)) * (checks_links ? kWorkPerWitness : 1);
    count_search(vm, inquest.work());
    if (!is_settled) {
        collect_instead(vm);
    } else if (inquest.wants_collection()) {
        count_search(vm, kWorkPerYoungCollection);
        vm.collect(Collection::Young);
    }
    return is_settled;
}

// As in CPython, weak references outlast the finalizer, and are cleared only if that has not revived their object.
[[gnu::noinline]] void finalize_last(Vm& vm, List& dying) {
    Object& object = *dying[dying.size() - 1].as_object();
    if (vm.is_watching) vm.internals().lifetimes.attention -= kWorkPerDeath;
    if (!run_finalizer_once(vm, object)) {
        run_weak_callbacks(vm, object);
    } else if (first_weak_reference(vm, object) != nullptr) {
        note_mortal(vm, object, Interest::Program, false);
    }
    dying.pop();
}

[[gnu::noinline]] void settle_from(Vm& vm, const void* stack_from, bool checks_links) {
    const Lifetimes& lifetimes = vm.internals().lifetimes;
    List* dying = nullptr;
    for (;; checks_links = true) {
        if (vm.is_watching && (!look(vm, stack_from, checks_links, dying) || is_attention_spent(vm))) end_watch(vm);
        if (dying == nullptr || dying->empty()) break;
        vm.poll();
        start_watch(vm, Occasion::Change);
        wipe_stack<kStackOfInstruction>();
        finalize_last(vm, *dying);
    }
    if (!lifetimes.may_have_mortals()) end_watch(vm);
}

[[gnu::noinline]] void settle_from_here(Vm& vm, bool checks_links) {
    settle_from(vm, __builtin_frame_address(0), checks_links);
    asm volatile("");  // a tail call would put the frames of the look in the stretch that is scanned
}

// Finalizes the mortals that have died.
[[gnu::noinline]] void settle(Vm& vm, bool checks_links) {
    __builtin_unwind_init();  // spills the registers in which callers may hold their only reference
    if (can_run_finalizers(vm)) settle_from_here(vm, checks_links);
    asm volatile("");
}

bool is_call(Op op) { return op == Op::Call || op == Op::CallMethod || op == Op::CallKeywords; }

// Whether the only native code at work is a function that the running instruction has called with plain values.
// Then the native stack adds nothing to the frames but stale words.
bool is_in_outermost_loop(Vm& vm) {
    constexpr size_t kDeepest = 200;
    const Execution& execution = vm.execution;
    if (vm.internals().thread->next != vm.internals().thread || vm.depth() > kDeepest) return false;
    for (const Frame* frame = execution.frame; frame > execution.sentinel + 1; --frame) {
        const Value continuation = frame->continuation;
        if (continuation == kReturnToNative || generator_of(*frame) != nullptr || existing_frame_object(*frame))
            return false;
    }
    const Frame& top = *execution.frame;
    if (top.code == nullptr || !is_call(top.instruction->op)) return false;
    const Value callee = register_at(top.registers, top.instruction->b);
    if (!callee.is<NativeFunction>()) return false;
    const std::span arguments = live_registers(top).subspan(static_cast<size_t>(top.instruction->b) / sizeof(Value));
    return std::ranges::none_of(arguments, [&](uintptr_t word) {
        const Value argument = Value::from_word(word);
        return argument && argument != callee && argument.is_object() && !is_leaf(*argument.as_object()) &&
               !argument.is<Tuple>();
    });
}

// Whether the instruction, as it is mostly used, neither changes an object nor runs Python code from native code.
bool touches_only_registers(Op op) {
    const auto is_between = [op](Op first, Op last) { return op >= first && op <= last; };
    return is_between(Op::Move, Op::LoadCell) || is_between(Op::Add, Op::JumpTruth) || op == Op::LoadGlobal ||
           op == Op::LoadName || op == Op::LoadFree || op == Op::GetItem || op == Op::GetItemInteger ||
           op == Op::GetAttributeInline || op == Op::GetMethodOfClass || op == Op::Charge;
}

[[gnu::noinline]] void finish_postponed_call(Vm& vm) {
    const PostponedCall call = std::exchange(vm.internals().lifetimes.postponed, {});
    const Frame& frame = *vm.execution.frame;
    const Value result = Value::small_int(call.function(vm, call.argument));
    if (&frame == call.frame && frame.instruction == call.instruction + 1)
        register_at(frame.registers, call.instruction->a) = result;
}

// Since CPython's collector would have run by now.
[[gnu::noinline]] void collect_cycles_if_many(Vm& vm) {
    constexpr size_t kMostWaiting = 2000;
    Lifetimes& lifetimes = vm.internals().lifetimes;
    if (lifetimes.in_cycles->size() < kMostWaiting || lifetimes.is_cycle_collection_disabled) return;
    lifetimes.in_cycles = nullptr;
    collect_and_finalize(vm);
}

[[gnu::noinline]] Result<Value> go_on(Vm& vm, bool& has_changed_objects) {
    Lifetimes& lifetimes = vm.internals().lifetimes;
    if (lifetimes.postponed.function != nullptr) finish_postponed_call(vm);
    if (vm.is_watching) {
        lifetimes.attention -= kWorkPerInstruction;
        if (vm.internals().has_due_finalizers() && can_run_finalizers(vm)) run_pending_finalizers(vm);
        settle(vm, has_changed_objects);
        if (lifetimes.in_cycles != nullptr && can_run_finalizers(vm)) collect_cycles_if_many(vm);
        if (is_attention_spent(vm)) end_watch(vm);
    }
    Instruction* const next = vm.execution.frame->instruction;
    has_changed_objects = !vm.is_watching || !touches_only_registers(next->op);
    if (has_changed_objects) wipe_stack<kStackOfInstruction>();
    return dispatch(vm, next);
}

}  // namespace

bool start_watch(Vm& vm, Occasion occasion) {
    if (!vm.internals().lifetimes.may_have_mortals() || !vm.is_counting()) return false;
    if (!draw_on(vm, occasion) || vm.is_watching) return false;
    begin_watch(vm);
    return true;
}

void note_mortal(Vm& vm, Object& object, Interest interest, bool has_finalizer) {
    Lifetimes& lifetimes = vm.internals().lifetimes;
    if (!std::exchange(lifetimes.has_had_mortals, true)) vm.note_change_of_globals();  // for `print`
    if (!lifetimes.may_have_mortals()) vm.end_slice();  // compiled code may have passed the end of this one
    lifetimes.has_file_holders |= interest == Interest::Files;
    // A new file may be one that a dropped object has yet to finish, which is always worth one look.
    const bool is_urgent = interest == Interest::Files && !lifetimes.is_crowded;
    if (vm.is_counting() && (draw_on(vm, Occasion::Change) || is_urgent) && !vm.is_watching) begin_watch(vm);
    const bool is_listed = (vm.is_watching || interest == Interest::Files) && !lifetimes.is_incomplete &&
                           add_mortal(vm, object, has_finalizer);
    if (!is_listed) lifetimes.is_incomplete = true;
}

Result<Value> continue_between_loops(Vm& vm) {
    Result<Value> result = Value();
    bool has_changed_objects = true;
    while (!result.raised() && !result.value()) {
        result = go_on(vm, has_changed_objects);
        const bool is_brief = vm.is_watching && vm.internals().lifetimes.postponed.function == nullptr;
        is_brief ? wipe_stack<kStackOfPause>() : wipe_stack<kStackOfInstruction>();
    }
    // The loop that called this one may have been started before the watch was.
    if (vm.is_watching) vm.end_slice();
    return result;
}

void finalize_before_effect(Vm& vm) {
    Lifetimes& lifetimes = vm.internals().lifetimes;
    if (!lifetimes.may_have_mortals() || !can_run_finalizers(vm)) return;
    if (vm.is_watching) return;
    const bool is_paid_for = start_watch(vm, Occasion::Effect);
    if (!is_paid_for) {
        // Whatever it costs, a file must be whole when it is read.
        if (!lifetimes.has_file_holders || lifetimes.is_crowded) return;
        lifetimes.attention = kAccounts[0].grant;
        begin_watch(vm);
    }
    run_pending_finalizers(vm);
    is_in_outermost_loop(vm) ? settle_from(vm, nullptr, true) : settle(vm, true);
    if (is_paid_for) return;
    lifetimes.attention = 0;
    end_watch(vm);
}

void finalize_before_deadlock(Vm& vm) {
    Lifetimes& lifetimes = vm.internals().lifetimes;
    lifetimes.in_cycles = nullptr;
    collect_and_finalize(vm);
    if (!lifetimes.may_have_mortals() || !can_run_finalizers(vm)) return;
    // The run is about to end, so what only a native stack holds may as well be taken for dead.
    begin_watch(vm);
    lifetimes.attention = std::max(lifetimes.attention, kAccounts[0].allowance);
    settle_from(vm, nullptr, true);
}

Chores due_chores_of_watch(Vm& vm) {
    const Lifetimes& lifetimes = vm.internals().lifetimes;
    if (!lifetimes.may_have_mortals()) return 0;
    Chores affordable = 0;
    for (size_t occasion = 0; occasion < kOccasionCount; ++occasion)
        affordable |= can_afford(vm, occasion) ? 1 << occasion : 0;
    Chores due = affordable != lifetimes.allowed_occasions ? kAllowOccasions | affordable << kOccasionShift : 0;
    if (vm.is_watching) return lifetimes.attention < 0 ? due | kEndWatch : due;
    return can_afford(vm, static_cast<size_t>(Occasion::Routine)) ? due | kWatchRoutinely : due;
}

void do_chores_of_watch(Vm& vm, Chores chores) {
    if ((chores & kAllowOccasions) != 0)
        vm.internals().lifetimes.allowed_occasions = static_cast<uint8_t>(chores >> kOccasionShift);
    if ((chores & kEndWatch) != 0) end_watch(vm);
    if ((chores & kWatchRoutinely) != 0) start_watch(vm, Occasion::Routine);
}

bool is_watch_far_overdrawn(Vm& vm) {
    constexpr int64_t kMostOverdraft = 1'000'000;
    return vm.is_watching && vm.internals().lifetimes.attention < -kMostOverdraft;
}

bool finish_between_loops(Vm& vm, Value callee, size_t (*function)(Vm&, size_t), size_t argument) {
    const Frame& frame = *vm.execution.frame;
    if (frame.code == nullptr || !is_call(frame.instruction->op)) return false;
    if (register_at(frame.registers, frame.instruction->b) != callee) return false;
    vm.internals().lifetimes.postponed = {function, argument, &frame, frame.instruction};
    vm.end_slice();
    return true;
}

}  // namespace fathom
