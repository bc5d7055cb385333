// The CPython that --python names, with the jail that this machine can give it. Threads may share it.
#pragma once

#include <map>
#include <mutex>

#include "workers/child/protocol.h"
#include "workers/cpython/installation.h"
#include "workers/cpython/launcher.h"

namespace fathom {

class ForkServer;

class CPython {
public:
    // What only a single run has.
    struct Surroundings {
        std::string working_folder;
        std::string program_file;
    };

    // Runs a trial in the jail, to be sure of both. Throws UsageError.
    CPython(const std::string& command, WorkerSetup setup, const Surroundings& surroundings = {});

    const Installation& installation() const { return installation_; }
    const WorkerSetup& setup() const { return setup_; }
    const Launch& launch() const { return launch_; }
    const std::string& trial_filter() const { return trial_filter_; }
    // For a run on Fathom that this could take over.
    Handover offer_handover() const;

    // Whether it has any of the things that Fathom lacked. It asks `server` about those that it does not remember.
    bool meets_any(const std::vector<std::string>& needs, ForkServer& server) const;

private:
    void choose_wall();
    void check_preloads() const;

    Installation installation_;
    WorkerSetup setup_;
    Launch launch_;
    std::string trial_filter_;

    mutable std::mutex mutex_;
    mutable std::map<std::string, bool> is_need_met_;
};

// For a run on Fathom that is to start again, since CPython has none of its needs either. Rounds count from one.
void note_unmet_needs(Handover& handover, const std::vector<std::string>& needs, int round);
// Why CPython cannot run it, or else nothing.
std::string why_cpython_refuses(const Job& job);

}  // namespace fathom
