#include "profiles/recursion_snapshot.h"

#include <algorithm>

#include "runtime/binding/binding.h"
#include "runtime/code/linked_code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/text/bytes.h"

namespace fathom {
namespace {

// How many of the innermost frames show what the cycle is, and how many are counted exactly.
constexpr size_t kWindow = 256;
constexpr size_t kMostCounted = 2'000'000;
constexpr size_t kLongestFingerprinted = 64;

uint64_t mix(uint64_t state, uint64_t word) { return (state ^ word ^ state >> 29) * 0x9E3779B97F4A7C15; }

uint64_t scalar_fingerprint(Value value) {
    if (!value || !value.is_object()) return value.word();
    if (value.is<Str>() && value.as<Str>().size() <= kLongestFingerprinted) return value.as<Str>().hash();
    if (value.is<BoxedFloat>()) return std::bit_cast<uint64_t>(float_value(value));
    if (!value.is<BigInt>()) return value.word();
    const auto& number = value.as<BigInt>();
    return mix(static_cast<uint64_t>(number.signed_size),
               hash_bytes(number.limbs(), std::min(number.size(), kLongestFingerprinted) * sizeof(uint64_t)));
}

// A call makes a new tuple for *args and a new dict for **kwargs, and a slice makes a new list.
uint64_t fingerprint(Value value) {
    uint64_t state = 0;
    if (value && value.is_exactly<Dict>() && value.as<Dict>().size() <= kLongestFingerprinted) {
        for (size_t position = 0; const DictEntry* entry = value.as<Dict>().next(position);) {
            state = mix(mix(state, scalar_fingerprint(entry->key)), scalar_fingerprint(entry->value));
        }
        return state;
    }
    if (!value || (!value.is<Tuple>() && !value.is<List>())) return scalar_fingerprint(value);
    const Values items = value.is<Tuple>() ? value.as<Tuple>().values() : value.as<List>().values();
    if (items.size() > kLongestFingerprinted) return value.word();
    for (const Value item : items) state = mix(state + 1, scalar_fingerprint(item));
    return state;
}

Value argument_of(const Frame& frame, size_t index) {
    const Value local = frame.registers[index];
    const bool is_cell = frame.code->local_kinds()[index] == LocalKind::Cell && local && local.is<Cell>();
    return is_cell ? Value(local.as<Cell>().value) : local;
}

uint64_t fingerprint_arguments(const Frame& frame) {
    uint64_t state = 0;
    for (size_t index = 0; index < parameter_count(*frame.code); ++index)
        state = mix(state + 1, fingerprint(argument_of(frame, index)));
    return state;
}

void take_glimpse(Vm& vm, Value value, Glimpse& glimpse) {
    glimpse.immediate = value && !value.is_object() ? value : Value();
    glimpse.type = value ? &vm.type_of(value) : nullptr;
    glimpse.fingerprint = fingerprint(value);
    glimpse.has_size = true;
    switch (value && value.is_object() ? value.as_object()->kind() : Kind::Unfinished) {
        case Kind::List: glimpse.size = value.as<List>().size(); return;
        case Kind::Tuple: glimpse.size = value.as<Tuple>().size(); return;
        case Kind::Dict: glimpse.size = value.as<Dict>().size(); return;
        case Kind::Set: glimpse.size = value.as<Set>().size(); return;
        case Kind::Bytes: glimpse.size = value.as<Bytes>().size(); return;
        case Kind::Str: break;
        default: glimpse.has_size = false; return;
    }
    const auto& text = value.as<Str>();
    glimpse.size = text.size();
    for (size_t index = 0; index < std::min(text.size(), Glimpse::kMostCharacters); ++index)
        glimpse.characters[index] = text[index];
}

void take_sample(Vm& vm, const Frame& frame, CallSample& sample) {
    sample.count = std::min(parameter_count(*frame.code), CallSample::kMostArguments);
    for (size_t index = 0; index < sample.count; ++index)
        take_glimpse(vm, argument_of(frame, index), sample.arguments[index]);
}

// Code that eval() compiles again and again, or runs with new globals, is still one function.
bool run_same_code(const Frame& left, const Frame& right) {
    return left.code == right.code ||
           (left.code->source == right.code->source && left.code->unit_offset == right.code->unit_offset);
}

// The innermost frame of the function that says most about the recursion, or null if none recurs.
const Frame* find_recurring(std::span<const Frame> window) {
    constexpr size_t kCandidates = 32;
    const Frame* best = nullptr;
    size_t best_score = 0;
    for (size_t index = window.size(); index-- > window.size() - std::min(window.size(), kCandidates);) {
        const Frame& candidate = window[index];
        const auto count = static_cast<size_t>(
            std::ranges::count_if(window, [&](const Frame& each) { return run_same_code(each, candidate); }));
        // The program's own function beats the library's, and a named one beats a wrapper that takes anything.
        const Code& code = *candidate.code;
        const size_t score = count * (code.source->is_embedded ? 1 : 8) *
                             (code.positional_count != 0 && !code.name->equals("<genexpr>") ? 3 : 1);
        if (count > 1 && score > best_score) {
            best = &candidate;
            best_score = score;
        }
        if (count == window.size()) break;
    }
    return best;
}

void describe_cycle(Vm& vm, std::span<const Frame> frames, const Frame& last, RecursionSnapshot& snapshot) {
    constexpr size_t kLongestPeriod = 64;
    const std::span counted = frames.last(std::min(frames.size(), kMostCounted));
    const uint64_t last_arguments = fingerprint_arguments(last);
    const Frame* previous = nullptr;
    size_t repeats = 1;
    for (const Frame* frame = &last; frame-- != counted.data();) {
        if (!run_same_code(*frame, last)) continue;
        if (previous == nullptr) previous = frame;
        if (snapshot.argument_period == 0 && repeats <= kLongestPeriod &&
            fingerprint_arguments(*frame) == last_arguments) {
            snapshot.argument_period = repeats;
        }
        ++repeats;
    }
    snapshot.is_count_estimated = counted.size() < frames.size();
    snapshot.repeats = static_cast<size_t>(static_cast<double>(repeats) * static_cast<double>(frames.size()) /
                                           static_cast<double>(counted.size()));
    snapshot.cycle_length = static_cast<size_t>(&last - previous);
    for (size_t index = 0; index < std::min(snapshot.cycle_length, RecursionSnapshot::kLongestCycle); ++index) {
        snapshot.cycle[index].code = previous[index].code;
        snapshot.cycle[index].offset = static_cast<uint32_t>(previous[index].instruction - previous[index].code->entry);
    }
    take_sample(vm, *std::ranges::find_if(frames, [&](const Frame& each) { return run_same_code(each, last); }),
                snapshot.first);
    take_sample(vm, *previous, snapshot.previous);
    take_sample(vm, last, snapshot.last);
}

std::span<const Frame> running_frames(const Vm& vm) { return {vm.execution.sentinel + 1, vm.execution.frame + 1}; }

void take_snapshot(Vm& vm, RecursionSnapshot& snapshot) {
    const std::span<const Frame> frames = running_frames(vm);
    snapshot.frame_count = frames.size();
    snapshot.depth = vm.depth();
    snapshot.native_levels = vm.execution.native_levels + vm.execution.library_levels;
    snapshot.cycle_length = snapshot.repeats = snapshot.argument_period = 0;
    if (const Frame* last = find_recurring(frames.last(std::min(frames.size(), kWindow))))
        describe_cycle(vm, frames, *last, snapshot);
}

// The outermost entry of the last error's traceback is where it was caught. That handler is to blame if it is still
// running, or if its function is part of the recursion.
void note_handler(Vm& vm, RecursionSnapshot& snapshot) {
    const Traceback* caught = snapshot.error != nullptr ? snapshot.error->traceback.get() : nullptr;
    if (caught == nullptr) return;
    Code& code = *caught->code;
    const Handler* handler =
        caught->offset < code.instruction_count ? find_handler(code, code.entry + caught->offset) : nullptr;
    const std::span<const Frame> frames = running_frames(vm);
    const auto is_its_frame = [&](const Frame& each) { return each.code == &code; };
    if (handler == nullptr || (vm.execution.handled != snapshot.error &&
                               (!std::ranges::any_of(frames.last(std::min(frames.size(), kWindow)), is_its_frame) ||
                                (code.flags & kOptimized) == 0))) {
        snapshot.handler.code = nullptr;
        snapshot.catch_count = 0;
        return;
    }
    snapshot.handler.code = &code;
    snapshot.handler.offset = handler->target;
    ++snapshot.catch_count;
}

}  // namespace

constinit const ClassSpec RecursionSnapshot::kClass = describe_class<RecursionSnapshot>("recursion_snapshot");

void RecursionSnapshot::trace(Tracer& trace) const {
    trace(error, handler.code);
    for (const CodeSite& site : cycle) trace(site.code);
    for (const CallSample* sample : {&first, &previous, &last}) {
        for (const Glimpse& glimpse : sample->arguments) trace(glimpse.type);
    }
}

void prepare_recursion_snapshot(Vm& vm) { vm.internals().recursion_snapshot = &vm.state<RecursionSnapshot>(); }

void note_recursion_error(Vm& vm, ExceptionObject& error) {
    auto& snapshot = vm.state<RecursionSnapshot>();
    note_handler(vm, snapshot);
    snapshot.error = &error;
    // A handler that keeps trying must not pay for the whole stack each time.
    if (snapshot.catch_count > 1 && vm.steps() < snapshot.next_refresh) return;
    take_snapshot(vm, snapshot);
    snapshot.next_refresh = vm.steps() + 4 * snapshot.frame_count;
}

void note_stopped_recursion(Vm& vm) {
    take_snapshot(vm, static_cast<RecursionSnapshot&>(*vm.internals().recursion_snapshot));
}

}  // namespace fathom
