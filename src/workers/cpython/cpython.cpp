// See cpython.h.
#include "workers/cpython/cpython.h"

#include <algorithm>

#include "machine/errors.h"
#include "runtime/host.h"
#include "workers/cpython/fork_server.h"

namespace fathom {
namespace {

constexpr int kMinorVersionOfFathom = 15;

// A package is only looked for, which is quick. A standard module may be there without its C half.
constexpr const char* kProbe = R"(import importlib.util, sys
del sys.path[0]
def is_met(need):
    name = need.split()[1].partition(".")[0]
    if name not in sys.stdlib_module_names:
        return importlib.util.find_spec(name) is not None
    exec(need, {})
    return True
answers = ""
for need in sys.stdin.read().split():
    try:
        answers += "y" if is_met(need.replace(",", " ")) else "n"
    except BaseException:
        answers += "n"
print(answers, end="")
)";

Reply probe(const std::vector<std::string>& needs, ForkServer& server) {
    Request request;
    request.job.source = kProbe;
    request.job.limits = {.nanoseconds = 30'000'000'000, .output = size_t{1} << 20};
    for (std::string need : needs) {
        std::ranges::replace(need, ' ', ',');
        request.trial.input.append(need).append("\n");
    }
    return server.run(request);
}

// A program chooses the names in a need, so it must not be able to make code of them.
bool is_import_statement(const std::string& need) {
    const auto is_plain = [](unsigned char byte) {
        return std::isalnum(byte) != 0 || byte == '_' || byte == '.' || byte == ' ';
    };
    return (need.starts_with("import ") || need.starts_with("from ")) && std::ranges::all_of(need, is_plain);
}

// The others would change how the server starts, rather than how the program runs.
std::vector<std::string> options_for(const PythonFlags& flags) {
    std::vector<std::string> options(static_cast<size_t>(flags.optimization), "-O");
    if (flags.is_unbuffered) options.emplace_back("-u");
    for (const std::string& filter : flags.warning_options) options.insert(options.end(), {"-W", filter});
    for (const std::string& option : flags.extra_options) options.insert(options.end(), {"-X", option});
    return options;
}

}  // namespace

CPython::CPython(const std::string& command, WorkerSetup setup, const Surroundings& surroundings)
    : installation_(inspect_python(command)), setup_(std::move(setup)) {
    View& view = launch_.view;
    view.executable = installation_.executable;
    view.working_folder = surroundings.working_folder;
    view.readable = installation_.files;
    if (!surroundings.program_file.empty()) view.readable.push_back(surroundings.program_file);
    add_grants(setup_.common.grants, view);
    launch_.environment = setup_.common.environment;
    launch_.options = options_for(setup_.common.python_flags);
    choose_wall();
    check_preloads();
}

void CPython::choose_wall() {
    std::string reasons;
    for (const Wall wall : {Wall::Namespaces, Wall::Landlock}) {
        launch_.wall = setup_.is_jailed ? wall : Wall::None;
        trial_filter_ = setup_.is_jailed ? make_trial_filter(wall) : "";
        if (setup_.is_jailed && trial_filter_.empty()) throw UsageError("can't make the seccomp filter for --python");
        try {
            ForkServer server(*this, ForkServer::Use::Probes);
            const Reply reply = probe({}, server);
            if (reply.result.verdict == Verdict::Ok) return;
            throw UsageError("--python cannot run a program in the jail: " + to_json(reply.result));
        } catch (const NoJail& refusal) {
            reasons.append(reasons.empty() ? "" : "; ").append(refusal.what());
        }
    }
    throw UsageError("--python needs namespaces or Landlock for its jail, and this kernel gives neither (" + reasons +
                     "). They take Linux 5.12 and 5.13, and gVisor has neither; Fathom's own engine does without");
}

// Fathom's workers pass over a module that they lack, since it may be meant for CPython.
void CPython::check_preloads() const {
    ForkServer server(*this, ForkServer::Use::Probes);
    for (const std::string& name : setup_.preloads) {
        if (!meets_any({"import " + name}, server))
            throw UsageError("--preload needs a module, and there is no '" + name + "'");
    }
}

Handover CPython::offer_handover() const { return {true, installation_.minor_version > kMinorVersionOfFathom}; }

bool CPython::meets_any(const std::vector<std::string>& needs, ForkServer& server) const {
    std::vector<std::string> unknown;
    for (const std::string& need : needs) {
        const std::lock_guard lock(mutex_);
        const auto known = is_need_met_.find(need);
        if (need == kAnyCPython || (known != is_need_met_.end() && known->second)) return true;
        if (known == is_need_met_.end() && is_import_statement(need)) unknown.push_back(need);
    }
    if (unknown.empty()) return false;
    const Reply reply = probe(unknown, server);
    std::string_view answers = reply.output.standard_output;
    // If asking does not work, the run itself will show why.
    if (reply.result.verdict != Verdict::Ok || answers.size() < unknown.size()) return true;
    answers.remove_prefix(answers.size() - unknown.size());

    constexpr size_t kMostRemembered = 10'000;
    const std::lock_guard lock(mutex_);
    if (is_need_met_.size() > kMostRemembered) is_need_met_.clear();
    for (size_t index = 0; index < unknown.size(); ++index) is_need_met_[unknown[index]] = answers[index] == 'y';
    return answers.find('y') != std::string_view::npos;
}

void note_unmet_needs(Handover& handover, const std::vector<std::string>& needs, int round) {
    constexpr int kMostRounds = 8;
    handover.unmet_needs.insert(handover.unmet_needs.end(), needs.begin(), needs.end());
    handover.is_possible = round < kMostRounds;
}

std::string why_cpython_refuses(const Job& job) {
    const char* wish = job.limits.steps != kUnlimited ? "a step limit" : !job.profile.empty() ? "a profile" : nullptr;
    if (wish == nullptr) return {};
    return std::string("the program ") + (job.engine == Engine::CPython ? "is to run on" : "needs") +
           " CPython, and cannot have " + wish + " there";
}

}  // namespace fathom
