#include "sandbox/profiled_run.h"

#include <climits>

#include "profiles/simulation/simulation.h"
#include "profiles/story/story.h"

namespace fathom {

bool is_profile_name(const std::string& name) { return profiles::find_profile(name) != nullptr; }

std::string list_profile_names() {
    std::string text;
    for (const profiles::Profile* profile : profiles::all_profiles()) {
        if (!text.empty()) text += profile == profiles::all_profiles().back() ? " or " : ", ";
        text += profile->name;
    }
    return text;
}

void ProfiledRun::start(Vm& vm, const Job& job) {
    const profiles::Profile* profile = profiles::find_profile(job.profile);
    if (profile == nullptr) return;
    if (!profile->has_default_limit && job.recursion_limit == Job().recursion_limit) vm.set_recursion_limit(INT_MAX);
    record_ = std::make_shared<profiles::Record>(*profile);
    simulation_ =
        &profiles::Simulation::attach(vm, *record_, job.form == Job::Form::Module ? std::string_view() : job.filename);
}

void ProfiledRun::note_uncaught_exception() {
    if (simulation_ != nullptr) simulation_->note_uncaught_exception();
}

void ProfiledRun::stop(Vm& vm) {
    profiles::Simulation::detach(vm);
    simulation_ = nullptr;
}

void ProfiledRun::amend(RunResult& result) const {
    if (record_ == nullptr) return;
    const profiles::Record& record = *record_;
    RunResult::Prediction prediction;
    prediction.profile = record.profile->name;
    prediction.is_uncertain = record.is_uncertain();
    prediction.is_from_model = record.profile->is_model;
    if (record.crash && result.verdict != Verdict::Interrupted && result.verdict != Verdict::InternalError) {
        prediction.crash = record.crash->kind == profiles::Crash::Kind::Abort ? "abort" : "stack_overflow";
        prediction.line = record.crash->moment.line;
        prediction.cause = profiles::cause_of_crash(record);
        result.verdict = Verdict::WouldCrash;
        result.exit_code = kExitWouldCrash;
        result.exception.reset();
        result.detail.clear();
    }
    result.prediction = prediction;
    result.max_depth = record.peak_depth;
    const std::string detail = profiles::describe_prediction(record);
    if (!detail.empty()) result.detail += result.detail.empty() ? detail : "\n" + detail;
}

}  // namespace fathom
