// The Host of one run: the process's standard streams, the granted folders and a private /tmp, and nothing else.
//
// A limit drops the stack without unwinding. So here and in files/, whatever owns memory or a descriptor is a member,
// or else lives only between two calls that may poll or charge.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/host.h"
#include "sandbox/files/file_system.h"
#include "sandbox/files/standard_files.h"
#include "sandbox/job.h"
#include "sandbox/run_result.h"
#include "sandbox/trial.h"

namespace fathom {

class SandboxHost final : public Host {
public:
    // Call it before the run. The job and the budget must last until finish().
    void start(const Job& job, Budget& budget);
    // The same, with the standard streams and the working folder in memory.
    void start(const Job& job, Budget& budget, const Trial& trial, TrialOutput& output);
    // Call it after the run: delivers all that was written, and closes everything. It fails if something was lost that
    // the program has not been told about.
    int finish();
    // Set if the program ended the run through exit().
    std::optional<int> exit_code() const { return exit_code_; }

    // Moves to the result what the program lacked, and what it is accused of.
    void take_findings(RunResult& result);
    bool has_accused() const { return !suspect_.empty(); }
    // Whether the run could not be taken back once it has begun, so that its needs must be read from its source.
    bool must_foresee() const;
    // Ends the run if any were.
    void hand_over_foreseen();
    bool is_handing_over() const { return !needs_.empty(); }

    // For a session, which goes on after a run.
    std::optional<int> take_exit_code() { return std::exchange(exit_code_, std::nullopt); }
    // The bytes must stay until they are replaced.
    void replace_input(std::string_view bytes, TrialOutput& output);
    void replace_output(std::shared_ptr<OpenFile> output, std::shared_ptr<OpenFile> error);
    // Writes out what files hold back.
    void deliver();
    FileSystem& files() const { return *files_; }
    // Before start(). The tape gets what it records from the next two.
    void attach(HostTape& tape) { tape_ = &tape; }
    int64_t read_live_clock(Clock clock) const;
    void fill_with_live_entropy(std::span<uint8_t> bytes) const;

    int open(std::string_view path, int flags, uint32_t mode, Purpose purpose) override;
    int close(int descriptor) override;
    int duplicate(int descriptor, int target) override;
    int64_t read(int descriptor, std::span<uint8_t> bytes) override;
    int write(int descriptor, std::string_view bytes) override;
    int flush(int descriptor) override;
    int64_t seek(int descriptor, int64_t offset, int whence) override;
    int truncate(int descriptor, int64_t size) override;
    int describe(int descriptor, FileStatus& status) override;
    bool is_terminal(int descriptor) override;

    int make_channel(bool is_two_way, std::span<int, 2> descriptors) override;
    bool is_channel(int descriptor) override;
    int stop_sending(int descriptor) override;
    int readiness(int descriptor) override;
    int exchange_blocking(int descriptor, std::optional<bool> is_blocking) override;

    int stat(std::string_view path, bool follow_links, FileStatus& status, Purpose purpose) override;
    int access(std::string_view path, int mode) override;
    int list_folder(std::string_view path, TextVisitor visit, Purpose purpose) override;
    int make_folder(std::string_view path, uint32_t mode) override;
    int remove(std::string_view path, bool is_folder) override;
    int rename(std::string_view from, std::string_view to) override;
    int read_link(std::string_view path, TextVisitor visit) override;
    int change_mode(std::string_view path, uint32_t mode) override;
    int change_times(std::string_view path, int64_t accessed, int64_t modified) override;
    std::string_view working_folder() override { return files_->working_folder(); }
    int change_folder(std::string_view path) override;

    void for_each_variable(TextVisitor visit) override;
    int64_t now(Clock clock) override { return tape_ != nullptr ? tape_->read_clock(clock) : read_live_clock(clock); }
    void fill_with_entropy(std::span<uint8_t> bytes) override;
    std::optional<uint64_t> random_seed() override { return job_->seed; }
    void note_lack(const Lack& lack) override;
    void foresee_need(std::string_view need) override;
    void accuse(std::string_view sentence) override;
    [[noreturn]] void exit(int code) override;

private:
    OpenFile* file_at(int descriptor) const;
    int free_descriptor();
    // Writes out what files hold back, before anything that could tell.
    void settle();
    int locate(std::string_view path, bool follow_links, Purpose purpose, Location& location);
    int refuse_writing(const Location& location) const;
    void note_change(const Location& location);
    int locate_to_change(std::string_view path, bool follow_links, Location& location);

    const Job* job_ = nullptr;
    Budget* budget_ = nullptr;
    HostTape* tape_ = nullptr;
    std::unique_ptr<OutputQueue> output_;
    std::unique_ptr<FileSystem> files_;
    std::shared_ptr<OpenFile> input_;  // of a trial
    std::vector<std::shared_ptr<OpenFile>> descriptors_;
    std::vector<std::string> names_;  // of the folder that is being listed
    std::optional<int> exit_code_;
    bool has_unsettled_writes_ = false;
    bool has_changed_grant_ = false;
    std::string unsupported_;
    std::string missing_module_;
    std::string suspect_;
    std::vector<std::string> needs_;
};

}  // namespace fathom
