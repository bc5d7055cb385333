// See launcher.h.
#include "workers/cpython/launcher.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "jail/jail.h"
#include "machine/resource_limits.h"
#include "modules/import/embedded_library.h"
#include "workers/child/protocol.h"
#include "workers/processes.h"

namespace fathom {
namespace {

using Texts = std::vector<std::string>;

constexpr int kSupervisor = STDIN_FILENO;

// The cores are for other jobs, and there is no screen.
constexpr const char* kUsualVariables[] = {
    "OMP_NUM_THREADS=1",        "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1", "NUMEXPR_NUM_THREADS=1",
    "JOBLIB_MULTIPROCESSING=0", "MPLBACKEND=Agg",         "PYTHONHASHSEED=0",  "TZ=UTC",
};

bool receive(Launch& launch) {
    Texts settings;
    View& view = launch.view;
    for (Texts* texts : {&settings, &view.readable, &view.writable, &launch.environment, &launch.options}) {
        if (!decode(receive_message(kSupervisor).value_or(""), *texts)) return false;
    }
    launch.wall = static_cast<Wall>(settings[0][0]);
    view.executable = settings[1];
    view.working_folder = settings[2];
    view.scratch_folder = settings[3];
    view.data_folder = settings[4];
    return true;
}

Texts make_environment(const Launch& launch) {
    const std::string& scratch = launch.view.scratch_folder;
    Texts wanted(std::begin(kUsualVariables), std::end(kUsualVariables));
    wanted.insert(wanted.end(), {"HOME=" + scratch, "TMPDIR=" + scratch});
    wanted.insert(wanted.end(), launch.environment.begin(), launch.environment.end());
    Texts environment;
    for (const std::string& variable : wanted) {
        const std::string name = variable.substr(0, variable.find('=') + 1);
        std::erase_if(environment, [&](const std::string& earlier) { return earlier.starts_with(name); });
        environment.push_back(variable);
    }
    return environment;
}

// Programs raise the recursion limit, and expect the stack to follow. What they use of it counts as memory.
void enlarge_stack() {
    constexpr rlim_t kStackSize = rlim_t{1} << 30;
    set_soft_limit(RLIMIT_STACK, kStackSize);
}

}  // namespace

void add_grants(const std::vector<Grant>& grants, View& view) {
    for (const Grant& grant : grants) {
        if (grant.access == Access::Import) continue;
        (grant.access == Access::Write ? view.writable : view.readable)
            .push_back(std::filesystem::absolute(grant.folder));
    }
}

std::string encode(const Launch& launch) {
    const View& view = launch.view;
    const Texts settings = {
        {static_cast<char>(launch.wall)}, view.executable, view.working_folder, view.scratch_folder, view.data_folder};
    return encode(settings) + encode(view.readable) + encode(view.writable) + encode(launch.environment) +
           encode(launch.options);
}

int launch_cpython() {
    forget_inheritance();
    Launch launch;
    const std::optional<ArchivedModule> loader = embedded_library().find("_fathom_cpython");
    if (!loader || !receive(launch)) return kExitInternalError;
    enlarge_stack();
    const std::string refusal = enter_cpython_jail(launch.wall, launch.view);
    if (!write_fully(kSupervisor, encode(refusal)) || !refusal.empty()) return kExitInternalError;

    const View& view = launch.view;
    const int scratch = open(view.scratch_folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    Texts arguments = {view.executable, "-B", "-s", "-X", "utf8"};
    arguments.insert(arguments.end(), launch.options.begin(), launch.options.end());
    arguments.insert(arguments.end(), {"-c", std::string(loader->source)});
    Texts environment = make_environment(launch);
    if (scratch >= 0 && send_descriptor(kSupervisor, scratch) &&
        chdir((view.working_folder.empty() ? view.scratch_folder : view.working_folder).c_str()) == 0) {
        execve(view.executable.c_str(), to_pointers(arguments).data(), to_pointers(environment).data());
    }
    std::perror(view.executable.c_str());
    return kExitInternalError;
}

}  // namespace fathom
