// The part of a run that a recursion profile plays. If the job names none, every call does nothing.
#pragma once

#include <memory>
#include <string>

#include "sandbox/job.h"
#include "sandbox/run_result.h"

namespace fathom {

class Vm;

namespace profiles {
class Simulation;
struct Record;
}  // namespace profiles

bool is_profile_name(const std::string& name);
// "cpython3.9, ... or clr64"
std::string list_profile_names();

class ProfiledRun {
public:
    // Inside the run, just before the program.
    void start(Vm& vm, const Job& job);
    void note_uncaught_exception();
    // After the run, before the Vm is used again.
    void stop(Vm& vm);
    // Adds the prediction. A crash replaces whatever else ended the run.
    void amend(RunResult& result) const;

    const std::shared_ptr<profiles::Record>& record() const { return record_; }

private:
    std::shared_ptr<profiles::Record> record_;
    profiles::Simulation* simulation_ = nullptr;
};

}  // namespace fathom
