// Code goes from cold, through hot, to compiled.
//
// The interpreter pays nothing for cold code: the ends of slices sample it. Hot code counts its visits at each place
// where compiled code could start. A place that is visited often has the interpreter observed for a while, and is then
// compiled. Observing and compiling each have an allowance, which grows with the program's steps.
#include "jit/tier.h"

#include <unistd.h>

#include "interpreter/frames.h"
#include "interpreter/generator.h"
#include "jit/translation/translator.h"
#include "runtime/hooks.h"

namespace fathom {
namespace jit {
namespace {

constexpr uint64_t kColdSlices = 6;  // a small job pays nothing
constexpr int kWarmthOfSample = 128;
constexpr int kWarmthOfHotCode = 255;

// Compiling an instruction costs as much as interpreting it a thousand times or two.
constexpr int kVisitsBeforeCompiling = 500;
constexpr int kVisitsBeforeRecompiling = 64;
constexpr int kFewestHits = 12;
constexpr int kAmpleHits = 300;
constexpr int kObservedAtATime = 3000;

// Going in and out costs about as much as these.
constexpr uint32_t kFewestInstructions = 14;
constexpr uint64_t kFewestSteps = 6;
constexpr uint16_t kHopeless = 2000;

constexpr uint64_t kFirstObservations = 30'000;
constexpr uint64_t kObservationsPerSlice = 64;
constexpr uint64_t kFirstNodes = 3000;
constexpr uint64_t kNodesPerSlice = 32;
constexpr uint64_t kNodesForWarming = 100;

// Counts a visit to a place that has no code. The answer to most is no.
bool is_worth_considering(const Vm& vm, Site& site) {
    site.visits += site.visits != UINT16_MAX ? 1 : 0;
    return !site.is_refused &&
           (site.visits >= kVisitsBeforeCompiling || site.compilations != 0 || vm.jit_options.is_eager);
}

}  // namespace

void write_fully(int descriptor, std::string_view text) {
    for (ssize_t count = 0; count >= 0 && !text.empty(); text.remove_prefix(std::max<ssize_t>(count, 0))) {
        count = write(descriptor, text.data(), text.size());
    }
}

Tier::Tier(Vm& vm) : vm_(vm), is_usable_(space_.claim() && backend::install_stubs(vm, space_, stubs_)) {}

// None of this is charged, so it must stay small beside the limit.
bool Tier::has_room() const {
    return is_usable_ && space_.used_bytes() < std::max(vm_.limits().memory / 32, size_t{1} << 20);
}

void Tier::warm(Code& code, int amount) {
    code.warmth = static_cast<uint8_t>(std::min(code.warmth + amount, kWarmthOfHotCode));
    if (code.warmth == kWarmthOfHotCode && profile_of(code) != nullptr)
        code.is_hot = vm_.internals().slice_count >= code.profile->end_of_rest;
}

// Hot code costs the interpreter something until it is compiled, so thousands of functions must not get hot at once.
void Tier::warm_by_calls(Code& code) {
    code.warmth = 0;
    if (!can_afford_to_compile()) return;
    compiled_node_count_ += kNodesForWarming;
    warm(code, kWarmthOfHotCode);
}

bool Tier::can_afford_to_compile() const {
    return compiled_node_count_ < kFirstNodes + vm_.internals().slice_count * kNodesPerSlice;
}

Profile* Tier::profile_of(Code& code) {
    if (code.profile != nullptr || code.register_count >= kMostRegisters || !has_room()) return code.profile;
    auto* sites = static_cast<Site*>(space_.allocate_data(code.instruction_count * sizeof(Site)));
    if (sites == nullptr) return nullptr;
    const Quiet quiet(vm_);
    code.profile = profiles_.emplace_back(new Profile{&code, {sites, code.instruction_count}, {}, false, true}).get();
    return code.profile;
}

const void* const* Tier::entry_of(Site& site) const {
    if (!site.is_compiled) site.entry = stubs_.interpret;
    return &site.entry;
}

const void* const* Tier::await_entry(Site& site) const {
    if (site.compilations == 0) site.visits = std::max<uint16_t>(site.visits, kVisitsBeforeCompiling - kFewestHits);
    return entry_of(site);
}

const void* const* Tier::entry_for_calls(Code& code) {
    return profile_of(code) != nullptr ? entry_of(code.profile->sites[0]) : nullptr;
}

void Tier::start_observing(int instruction_count) {
    vm_.guard_stack();
    instructions_to_observe_ = std::max(instructions_to_observe_, instruction_count);
    if (is_usable_ && !std::exchange(vm_.is_observing, true)) choose_labels(vm_);
}

void Tier::observe(const Frame& frame, const Instruction& instruction) {
    Profile* const profile = vm_.is_counting() ? profile_of(*frame.code) : nullptr;
    if (profile != nullptr) jit::observe(vm_, *profile, frame, instruction);
    if (vm_.jit_options.is_eager) {
        frame.code->is_hot |= profile != nullptr;
        return;
    }
    ++observed_count_;
    if (--instructions_to_observe_ > 0) return;
    vm_.guard_stack();
    vm_.is_observing = false;
    choose_labels(vm_);
}

// True if the place has code now.
[[gnu::noinline]] bool Tier::consider(Profile& profile, Site& site) {
    if (vm_.jit_options.is_eager ? site.hits != 0 && site.visits > site.compilations * site.compilations / 4
                                 : is_ripe(profile, site)) {
        compile(profile, profile.code->entry + (&site - profile.sites.data()));
    }
    return site.is_compiled;
}

bool Tier::is_ripe(Profile& profile, const Site& site) {
    const uint64_t slices = vm_.internals().slice_count;
    const int wanted_visits = site.compilations == 0 ? kVisitsBeforeCompiling
                                                     : kVisitsBeforeRecompiling << std::min(site.compilations / 2, 9);
    if (site.visits < wanted_visits || (vm_.is_observing && site.hits < kAmpleHits)) return false;
    const bool is_known = site.hits >= kFewestHits;
    const bool can_afford =
        is_known ? can_afford_to_compile() : observed_count_ < kFirstObservations + slices * kObservationsPerSlice;
    if (!can_afford) cool(profile);
    if (can_afford && !is_known) start_observing(kObservedAtATime);
    return can_afford && is_known;
}

// Spares the interpreter asking, for now.
void Tier::cool(Profile& profile) {
    if (profile.unit_count != 0) return;
    profile.code->is_hot = false;
    profile.code->warmth = 0;
}

void Tier::compile(Profile& profile, Instruction* start) {
    Site& site = profile.site_of(*start);
    site.is_refused = !has_room() || site.compilations == UINT8_MAX;
    if (site.is_refused) return cool(profile);
    const Quiet quiet(vm_);
    const Budget::Uncounted uncounted(vm_);
    const JitOptions& options = vm_.jit_options;
    Unit& unit = units_.emplace_back();
    unit.profile = &profile;
    unit.site = &site;
    unit.is_trusted = static_cast<bool*>(space_.allocate_data(sizeof(bool)));
    Graph graph(vm_);
    translate(vm_, profile, start, graph, unit);
    if (options.dumps_graphs) report("translated " + describe_place(profile, site) + "\n" + describe(graph));
    optimize(graph);
    if (options.dumps_graphs) report("optimised\n" + describe(graph));
    allocate_registers(graph, backend::register_file());
    if (options.dumps_graphs) report("allocated\n" + describe(graph));
    if (options.dumps_code || options.dumps_exits) {
        report("compiled " + describe_place(profile, site) + ", " + std::to_string(graph.node_count) + " nodes\n");
    }
    compiled_node_count_ += graph.node_count;
    const void* const entry = unit.is_trusted != nullptr ? backend::emit(vm_, graph, unit, space_, stubs_) : nullptr;
    ++site.compilations;
    site.is_refused = entry == nullptr;
    if (site.is_refused) return units_.pop_back();
    site.entry = entry;
    site.is_compiled = true;
    ++profile.unit_count;
    if (options.perf_map < 0) return;
    char range[40];
    std::snprintf(range, sizeof(range), "%zx %zx ", std::bit_cast<size_t>(entry),
                  static_cast<size_t>(space_.next_code() - static_cast<const char*>(entry)));
    write_fully(options.perf_map, range + describe_place(profile, site) + "\n");
}

bool Tier::refuel() {
    if (!is_safepoint_idle(vm_) || !vm_.refuel_ahead(kFuelMargin)) return false;
    ++vm_.internals().slice_count;
    // This slice will not be sampled, and the caller may be where it went.
    if (Code* caller = vm_.execution.frame[-1].code; caller != nullptr && !caller->is_hot)
        warm(*caller, kWarmthOfSample / 2);
    return true;
}

// Does what the innermost frame's continuation says, with what its code has returned or yielded.
[[gnu::always_inline]] inline Instruction* Tier::pass_on(Value value) {
    Execution& execution = vm_.execution;
    const Value continuation = execution.frame->continuation;
    if (!continuation) {
        Frame& caller = *--execution.frame;
        return InstructionView{caller, caller.instruction}.write(value).instruction;
    }
    if (continuation != kReturnToNative) {
        return (continuation.is_object() ? suspend_generator(vm_, value) : return_from_frame(vm_, value)).instruction;
    }
    --execution.frame;
    vm_.internals().leaving_with = value;
    return Next(&kLeaveInstruction).instruction;
}

[[gnu::always_inline]] inline Instruction* Tier::enter(Site& site) {
    must_interpret = false;
    const Value value = stubs_.enter(vm_, site.entry);
    if (value) {
        Instruction* const reached = pass_on(value);
        must_interpret = false;
        return reached;
    }
    if (!std::exchange(is_at_safepoint, false) || !vm_.spend(0))
        return next != nullptr ? next : vm_.execution.frame->instruction;
    Instruction* const reached = reach_safepoint(vm_).instruction;
    must_interpret = true;
    return reached;
}

Instruction* Tier::find_handler_if_raised(Instruction* reached) {
    if (reached != &kUnwindInstruction || vm_.is_tracing || vm_.is_watching) return reached;
    reached = unwind(vm_, true).instruction;
    // It may have run other code.
    must_interpret = false;
    return reached;
}

// Null if it is not worth asking for code there.
[[gnu::always_inline]] inline Site* Tier::find_site(Instruction* start) {
    Code& code = *vm_.execution.frame->code;
    if (!code.is_hot) [[unlikely]] {
        if (++code.warmth == kWarmthOfHotCode) warm_by_calls(code);
        if (!code.is_hot) return nullptr;
    }
    Site& site = code.profile->site_of(*original_of(start));
    if (site.futility == kHopeless) [[unlikely]] {
        if (++code.profile->hopeless_visits == kHopeless) rest(*code.profile);
        return nullptr;
    }
    return (site.is_compiled || is_worth_considering(vm_, site)) ? &site : nullptr;
}

[[gnu::always_inline]] inline Instruction* Tier::run_from(Site* site, Instruction* start, const Frame* floor) {
    for (; site != nullptr && may_run(); site = find_site(start)) {
        Frame& frame = *vm_.execution.frame;
        Profile& profile = *frame.code->profile;
        if (!site->is_compiled && !consider(profile, *site)) break;
        frame.instruction = original_of(start);
        const int64_t fuel = vm_.fuel();
        start = enter(*site);
        if (must_interpret && static_cast<uint64_t>(fuel - vm_.fuel()) < kFewestSteps) [[unlikely]] {
            note_futile_entry(profile, *site);
        } else {
            profile.hopeless_visits = 0;
            if (site->futility != 0 && site->futility != kHopeless) --site->futility;
        }
        start = find_handler_if_raised(start);
        if (must_interpret || is_pseudo(*start) || vm_.execution.frame <= floor) return start;
    }
    must_interpret = true;
    return start;
}

Instruction* Tier::run(Instruction* start, const Frame* floor) { return run_from(find_site(start), start, floor); }

[[gnu::noinline]] Instruction* Tier::take_over(Site& site, Instruction* start) {
    const char* const outer_base = std::exchange(stack_base, static_cast<const char*>(__builtin_frame_address(0)));
    Instruction* const reached = run_from(&site, start, nullptr);
    stack_base = outer_base;
    return reached;
}

inline Instruction* Tier::offer(Instruction* start) {
    Site* const site = find_site(start);
    return site != nullptr ? take_over(*site, start) : start;
}

void Tier::note_futile_entry(Profile& profile, Site& site) {
    if (vm_.jit_options.is_eager || site.futility == kHopeless || ++site.futility != kHopeless) return;
    if (vm_.jit_options.dumps_exits) report("gave up " + describe_place(profile, site) + "\n");
}

// The interpreter stops asking, for a share of the time that the program has run: other parts of the code may yet come.
void Tier::rest(Profile& profile) {
    const uint64_t slices = vm_.internals().slice_count;
    profile.end_of_rest = slices + slices / 4;
    profile.hopeless_visits = 0;
    profile.code->is_hot = false;
}

void Tier::report(const std::string& text) const { write_fully(STDERR_FILENO, text); }

std::string Tier::describe_place(const Profile& profile, const Site& site) const {
    const auto offset = static_cast<uint32_t>(&site - profile.sites.data());
    Code& code = *profile.code;
    return std::string(to_utf8(vm_, *code.qualified_name)) + ":" + std::to_string(position_at(vm_, code, offset).line) +
           " @" + std::to_string(offset) + " " + std::string(info_of(code.entry[offset].op).name);
}

}  // namespace jit

void sample_running_code(Vm& vm) {
    const JitOptions& options = vm.jit_options;
    VmInternals& internals = vm.internals();
    if (!options.is_enabled || internals.depth_observer != nullptr) return;
    // A run's first step ends a slice too.
    if (!options.is_eager && (vm.steps() < Budget::kStepsPerSlice / 2 || ++internals.slice_count < jit::kColdSlices))
        return;
    if (internals.tier == nullptr) {
        const jit::Quiet quiet(vm);
        internals.tier = std::make_unique<jit::Tier>(vm);
    }
    jit::tier_of(vm).warm(*vm.execution.frame->code, jit::kWarmthOfSample);
    if (options.is_eager) jit::tier_of(vm).start_observing(0);
}

void warm_called_code(Vm& vm, Code& code) {
    code.warmth = 0;
    if (vm.internals().tier != nullptr && code.instruction_count >= jit::kFewestInstructions)
        jit::tier_of(vm).warm_by_calls(code);
}

void observe_instruction(Vm& vm, const Frame& frame, const Instruction& instruction) {
    jit::tier_of(vm).observe(frame, instruction);
}

Instruction* run_compiled_code(Vm& vm, Instruction* start) { return jit::tier_of(vm).offer(start); }

}  // namespace fathom
