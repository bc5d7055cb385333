#include "sandbox/trial_engine.h"

#include "modules/import/absences.h"
#include "runtime/binding/binding.h"
#include "runtime/code/compile.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/code_names.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"
#include "sandbox/value_digest.h"

namespace fathom {
namespace {

// ---- Results

void record(Vm& vm, TrialEngine& self, Str& text) {
    const std::string_view bytes = to_utf8(vm, text);
    if (vm.admit_output(bytes.size()) < bytes.size()) vm.stop(Stop::Output);
    if (vm.steps() > vm.limits().steps) vm.stop(Stop::Steps);
    TrialOutput& output = *self.output;
    const uint64_t spent = vm.cpu_nanoseconds() + vm.nanoseconds_asleep();
    if (spent > vm.limits().nanoseconds) vm.stop(Stop::Time);
    output.calls.push_back(
        {std::string(bytes), output.standard_output.size(), output.standard_error.size(), vm.steps(), spent});
    if (output.calls.size() >= self.trial->call_count) return;

    self.recorded_size += bytes.size();
    const size_t written = self.recorded_size + output.standard_output.size() + output.standard_error.size();
    const Limits& each = self.job->limits;
    output.is_full = written > each.output;
    if (output.is_full) self.host->exit(0);
    vm.set_limits({std::min(saturating_add(spent, each.nanoseconds), self.trial->total_nanoseconds),
                   saturating_add(vm.steps(), each.steps), each.memory, saturating_add(written, each.output)});
}

void report(Vm& vm, TrialEngine& self, Str& text) { self.output->report = to_utf8(vm, text).substr(0, kLongestReport); }
void accuse(Vm& vm, TrialEngine& self, Str& sentence) { self.host->accuse(to_utf8(vm, sentence)); }
bool has_accused(Vm& /*vm*/, TrialEngine& self) { return self.host->has_accused(); }
Value digest(Vm& vm, TrialEngine& /*self*/, Value value) { return Value(digest_if_large(vm, value)).or_none(); }

// ---- Code

Tuple* as_tuple(Vm& vm, const CodeNames& names) {
    return Tuple::of(vm, names.loaded, names.bound, names.attributes, names.assigned, names.modules, names.members,
                     names.texts);
}

Result<Tuple*> read_program(Vm& vm, TrialEngine& self) {
    CodeNames names(vm);
    if (self.prelude != nullptr) TRY(names.add(vm, *self.prelude));
    TRY(names.add(vm, *self.program));
    return as_tuple(vm, names);
}

Result<Tuple*> compile_test(Vm& vm, TrialEngine& self, Str& text, Str& filename) {
    Code& code = *TRY(compile_file(vm, to_utf8(vm, text), filename));
    code.source->party = Party::Test;
    code.source->text = nullptr;
    if (self.test_source == nullptr) self.test_source = code.source.get();
    if (self.host->must_foresee()) TRY(foresee_needs(vm, code));
    CodeNames names(vm);
    TRY(names.add(vm, code));
    return Tuple::of(vm, &code, as_tuple(vm, names));
}

Status execute(Vm& vm, TrialEngine& /*self*/, Code& code, Dict& globals) {
    TRY(run_code(vm, code, globals, &globals));
    return {};
}

Str* name_of_party(Vm& vm, Party party) {
    switch (party) {
        case Party::Program: return &vm.name("program");
        case Party::Test: return &vm.name("test");
        case Party::Referee: return &vm.name("referee");
        default: return &vm.name("library");
    }
}

Str* author_of(Vm& vm, TrialEngine& /*self*/, Code& code) { return name_of_party(vm, party_of(code)); }

Str* caller(Vm& vm, TrialEngine& /*self*/) {
    const Frame* frame = vm.execution.frame;
    while (frame->code != nullptr && party_of(*frame->code) == Party::Referee) --frame;
    return name_of_party(vm, acting_party(vm, frame));
}

// ---- The guard

void guard(Vm& vm, TrialEngine& self, List& reliances, Value absent) {
    auto& state = vm.state<TestGuard>();
    state.reliances = Dict::create(vm);
    state.changes = List::create(vm);
    state.absent = absent;
    state.program_globals = self.globals.get();
    vm.internals().test_guard = &state;
    vm.doubt_compiled_code();
    for (const Value each : reliances.values()) {
        vm.poll();
        const Tuple& parts = each.as<Tuple>();
        guard_namespace(vm, parts[0], parts[1].as<Dict>(), parts[2].as<Str>());
    }
}

bool may_have_changed(Vm& vm, TrialEngine& /*self*/) { return test_guard(vm)->was_changed; }

Dict* start_test(Vm& vm, TrialEngine& /*self*/, Dict& own, Dict& borrowed, Set& shared, Set& withheld, Set& patched,
                 bool reflects, Value wildcard, Value examine) {
    TestGuard& state = *test_guard(vm);
    state.borrowed = &borrowed;
    state.shared = &shared;
    state.withheld = &withheld;
    state.patched_by_test = &patched;
    state.test_reflects = reflects;
    state.wildcard = wildcard.is_none() ? Value() : wildcard;
    state.examine = examine;
    state.test_globals = &own;
    own.is_guarded = true;
    return &own;
}

uint64_t effort(Vm& vm, TrialEngine& /*self*/) { return vm.steps(); }

Result<Value> attempt(Vm& vm, TrialEngine& /*self*/, Value question, Value subject, double effort) {
    constexpr uint64_t kStepsForADecoy = 20'000;
    uint64_t& end = test_guard(vm)->end_of_attempt;
    const uint64_t earlier = std::exchange(end, vm.steps() + static_cast<uint64_t>(effort) + kStepsForADecoy);
    const Result<Value> answer = call(vm, question, subject);
    end = earlier;
    return answer;
}

void check(Vm& /*vm*/, TrialEngine& /*self*/) {}  // the barrier has seen every change

Value suspicion(Vm& vm, TrialEngine& /*self*/) { return test_guard(vm)->suspicion.value().or_none(); }

constexpr Definition kDefinitions[] = {
    method<"record(self, text, /)", record>(),
    method<"report(self, text, /)", report>(),
    method<"accuse(self, sentence, /)", accuse>(),
    method<"has_accused(self, /)", has_accused>(),
    method<"digest(self, value, /)", digest>(),
    method<"read_program(self, /)", read_program>(),
    method<"compile_test(self, source, filename, /)", compile_test>(),
    method<"execute(self, code, names, /)", execute>(),
    method<"author_of(self, code, /)", author_of>(),
    method<"caller(self, /)", caller>(),
    method<"guard(self, reliances, absent, /)", guard>(),
    method<"may_have_changed(self, /)", may_have_changed>(),
    method<"start_test(self, own, borrowed, shared, withheld, patched, reflects, wildcard, examine, /)", start_test>(),
    method<"effort(self, /)", effort>(),
    method<"attempt(self, question, subject, effort, /)", attempt>(),
    method<"check(self, /)", check>(),
    method<"suspicion(self, /)", suspicion>(),
};

}  // namespace

constinit const ClassSpec TrialEngine::kClass = describe_class<TrialEngine>("TrialEngine", kDefinitions);

void TrialEngine::show_test_source() const {
    if (test_source != nullptr) test_source->text = test_source->text_owner.as<Bytes>().view().data();
}

}  // namespace fathom
