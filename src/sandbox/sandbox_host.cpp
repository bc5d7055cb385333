// The table of descriptors, and the checks that stand between a path and the tree that holds it.
#include "sandbox/sandbox_host.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <ctime>

#include "sandbox/files/captured_streams.h"
#include "sandbox/files/channels.h"

namespace fathom {
namespace {

constexpr int kMostDescriptors = 1024;
// About what a system call costs, in steps.
constexpr size_t kStepsPerCall = 32;

}  // namespace

void SandboxHost::start(const Job& job, Budget& budget) {
    job_ = &job;
    budget_ = &budget;
    output_ = std::make_unique<OutputQueue>(budget, job.python_flags.is_unbuffered);
    files_ = std::make_unique<FileSystem>(budget, job, false);
    descriptors_ = {make_standard_input(budget, *output_), make_standard_output(*output_, kStandardOutput),
                    make_standard_output(*output_, kStandardError)};
}

void SandboxHost::start(const Job& job, Budget& budget, const Trial& trial, TrialOutput& output) {
    job_ = &job;
    budget_ = &budget;
    files_ = std::make_unique<FileSystem>(budget, job, trial.has_private_folder, tape_);
    input_ = make_given_input(trial.input, output.has_read_input);
    descriptors_ = {input_, make_captured_output(budget, output.standard_output),
                    make_captured_output(budget, output.standard_error)};
}

void SandboxHost::replace_input(std::string_view bytes, TrialOutput& output) {
    // The program may have made copies of the descriptor, and the old bytes are gone.
    const std::shared_ptr<OpenFile> earlier = std::exchange(input_, make_given_input(bytes, output.has_read_input));
    std::replace(descriptors_.begin(), descriptors_.end(), earlier, input_);
    descriptors_[kStandardInput] = input_;
}

void SandboxHost::replace_output(std::shared_ptr<OpenFile> output, std::shared_ptr<OpenFile> error) {
    descriptors_[kStandardOutput] = std::move(output);
    descriptors_[kStandardError] = std::move(error);
}

int SandboxHost::finish() {
    int result = output_ != nullptr ? output_->finish() : 0;
    for (const std::shared_ptr<OpenFile>& file : descriptors_) {
        if (file != nullptr) result = std::min(result, file->flush());
    }
    descriptors_.clear();
    files_.reset();
    return result;
}

OpenFile* SandboxHost::file_at(int descriptor) const {
    return static_cast<size_t>(descriptor) < descriptors_.size() ? descriptors_[descriptor].get() : nullptr;
}

int SandboxHost::free_descriptor() {
    const auto descriptor = std::find(descriptors_.begin(), descriptors_.end(), nullptr) - descriptors_.begin();
    if (descriptor == kMostDescriptors) return -EMFILE;
    if (descriptor == std::ssize(descriptors_)) descriptors_.emplace_back();
    return static_cast<int>(descriptor);
}

void SandboxHost::settle() {
    budget_->poll(kStepsPerCall);
    deliver();
}

void SandboxHost::deliver() {
    if (!has_unsettled_writes_) return;
    has_unsettled_writes_ = false;
    for (const std::shared_ptr<OpenFile>& file : descriptors_) {
        if (file != nullptr) file->settle();
    }
}

int SandboxHost::locate(std::string_view path, bool follow_links, Purpose purpose, Location& location) {
    settle();
    return files_->resolve(path, follow_links, purpose, location);
}

int SandboxHost::refuse_writing(const Location& location) const {
    return files_->shows_folder_of(location) ? -kWriteRefused : -kWriteUnseen;
}

void SandboxHost::note_change(const Location& location) {
    has_changed_grant_ = has_changed_grant_ || !files_->is_in_memory(location);
}

int SandboxHost::locate_to_change(std::string_view path, bool follow_links, Location& location) {
    if (const int result = locate(path, follow_links, Purpose::Program, location); result < 0) return result;
    if (!location.is_writable) return refuse_writing(location);
    note_change(location);
    return 0;
}

int SandboxHost::open(std::string_view path, int flags, uint32_t mode, Purpose purpose) {
    if (!path.ends_with(".py")) purpose = Purpose::Program;  // whatever is asked of it, import reads only source
    Location location;
    const bool follow_links = (flags & O_NOFOLLOW) == 0 && (flags & (O_CREAT | O_EXCL)) != (O_CREAT | O_EXCL);
    if (const int result = locate(path, follow_links, purpose, location); result < 0) return result;
    if (location.kind == Location::Kind::Standard) return duplicate(location.descriptor, -1);
    const int descriptor = free_descriptor();
    if (descriptor < 0) return descriptor;
    if (location.kind == Location::Kind::Null) {
        descriptors_[descriptor] = make_null_file();
        return descriptor;
    }
    if (location.kind == Location::Kind::Outside && (flags & O_CREAT) == 0 && changes_file(flags)) return -kWriteUnseen;
    if (changes_file(flags) && !location.is_writable) return refuse_writing(location);
    if (location.tree == nullptr) return -kReadRefused;
    if (changes_file(flags)) note_change(location);
    if ((flags & O_CREAT) != 0 && path.ends_with('/')) return -EISDIR;
    const int result = location.tree->open(location.inside(), flags, mode, descriptors_[descriptor]);
    if (result < 0) return result;
    if (purpose == Purpose::Import && !location.is_writable) files_->reveal(location.path.view());
    return descriptor;
}

int SandboxHost::close(int descriptor) {
    if (file_at(descriptor) == nullptr) return -EBADF;
    const int result = flush(descriptor);
    descriptors_[descriptor] = nullptr;
    return result;
}

int SandboxHost::duplicate(int descriptor, int target) {
    if (file_at(descriptor) == nullptr || target >= kMostDescriptors) return -EBADF;
    if (target < 0) target = free_descriptor();
    if (target < 0 || target == descriptor) return target;
    close(target);
    if (target >= std::ssize(descriptors_)) descriptors_.resize(target + 1);
    descriptors_[target] = descriptors_[descriptor];
    return target;
}

int64_t SandboxHost::read(int descriptor, std::span<uint8_t> bytes) {
    OpenFile* file = file_at(descriptor);
    if (file == nullptr) return -EBADF;
    settle();
    const int64_t count = file->read(bytes);
    if (count > 0) budget_->poll_bytes(static_cast<size_t>(count));
    return count;
}

int SandboxHost::write(int descriptor, std::string_view bytes) {
    OpenFile* file = file_at(descriptor);
    if (file == nullptr) return -EBADF;
    budget_->poll_bytes(bytes.size());
    has_unsettled_writes_ = true;
    return file->write(bytes);
}

int SandboxHost::flush(int descriptor) {
    OpenFile* file = file_at(descriptor);
    if (file == nullptr) return -EBADF;
    budget_->poll(kStepsPerCall);
    return file->flush();
}

int64_t SandboxHost::seek(int descriptor, int64_t offset, int whence) {
    OpenFile* file = file_at(descriptor);
    if (file == nullptr) return -EBADF;
    settle();
    return file->seek(offset, whence);
}

int SandboxHost::truncate(int descriptor, int64_t size) {
    OpenFile* file = file_at(descriptor);
    if (file == nullptr) return -EBADF;
    settle();
    return file->truncate(size);
}

int SandboxHost::describe(int descriptor, FileStatus& status) {
    OpenFile* file = file_at(descriptor);
    if (file == nullptr) return -EBADF;
    settle();
    return file->describe(status);
}

bool SandboxHost::is_terminal(int descriptor) {
    OpenFile* file = file_at(descriptor);
    return file != nullptr && file->is_terminal();
}

int SandboxHost::make_channel(bool is_two_way, std::span<int, 2> descriptors) {
    budget_->poll(kStepsPerCall);
    if (std::ssize(descriptors_) - std::ranges::count(descriptors_, nullptr) + 2 > kMostDescriptors) return -EMFILE;
    const ChannelEnds ends = connect_ends(files_->channel_account(), is_two_way);
    for (size_t index = 0; index < ends.size(); ++index) {
        descriptors[index] = free_descriptor();
        descriptors_[descriptors[index]] = ends[index];
    }
    return 0;
}

bool SandboxHost::is_channel(int descriptor) {
    const OpenFile* file = file_at(descriptor);
    return file != nullptr && file->is_channel;
}

int SandboxHost::stop_sending(int descriptor) {
    OpenFile* file = file_at(descriptor);
    return file != nullptr ? file->stop_sending() : -EBADF;
}

int SandboxHost::readiness(int descriptor) {
    const OpenFile* file = file_at(descriptor);
    return file != nullptr ? file->readiness() : POLLNVAL;
}

int SandboxHost::exchange_blocking(int descriptor, std::optional<bool> is_blocking) {
    OpenFile* file = file_at(descriptor);
    if (file == nullptr) return -EBADF;
    return std::exchange(file->is_blocking, is_blocking.value_or(file->is_blocking)) ? 1 : 0;
}

int SandboxHost::stat(std::string_view path, bool follow_links, FileStatus& status, Purpose purpose) {
    Location location;
    if (const int result = locate(path, follow_links, purpose, location); result < 0) return result;
    switch (location.kind) {
        case Location::Kind::Outside: return -ENOENT;
        case Location::Kind::Ancestor: status = {.mode = S_IFDIR | 0111}; return 0;
        case Location::Kind::Null: return make_null_file()->describe(status);
        case Location::Kind::Standard: return describe(location.descriptor, status);
        case Location::Kind::Inside: break;
    }
    if (!location.status) return location.tree->stat(location.inside(), status);
    status = *location.status;
    return 0;
}

int SandboxHost::access(std::string_view path, int mode) {
    FileStatus status;
    if (const int result = stat(path, true, status, Purpose::Program); result < 0) return result;
    // R_OK, W_OK and X_OK are the owner's bits, shifted.
    if ((static_cast<int>(status.mode >> 6) & mode) != mode) return -EACCES;
    if ((mode & W_OK) == 0) return 0;
    Location location;
    if (const int result = locate(path, true, Purpose::Program, location); result < 0) return result;
    return location.tree != nullptr && !location.is_writable ? -kWriteRefused : 0;
}

int SandboxHost::list_folder(std::string_view path, TextVisitor visit, Purpose purpose) {
    Location location;
    if (const int result = locate(path, true, purpose, location); result < 0) return result;
    if (location.tree == nullptr) return -kReadRefused;
    names_.clear();
    if (const int result = location.tree->list(location.inside(), names_); result < 0) return result;
    files_->add_mounted_names(location.path.view(), names_);
    std::sort(names_.begin(), names_.end());
    names_.erase(std::unique(names_.begin(), names_.end()), names_.end());
    for (const std::string& name : names_) {
        budget_->poll(kStepsPerCall);
        visit(name);
    }
    return 0;
}

int SandboxHost::make_folder(std::string_view path, uint32_t mode) {
    if (FileStatus status; stat(path, false, status, Purpose::Program) == 0) return -EEXIST;
    Location location;
    if (const int result = locate_to_change(path, false, location); result < 0) return result;
    return location.tree->make_folder(location.inside(), mode);
}

int SandboxHost::remove(std::string_view path, bool is_folder) {
    Location location;
    if (const int result = locate_to_change(path, false, location); result < 0) {
        // As on Linux, what is missing from a folder that may be read is just missing.
        FileStatus status;
        const bool is_readable = result == -kWriteRefused && location.kind == Location::Kind::Inside;
        return is_readable && stat(path, false, status, Purpose::Program) == -ENOENT ? -ENOENT : result;
    }
    if (location.inside().empty()) return is_folder ? -EBUSY : -EISDIR;
    return location.tree->remove(location.inside(), is_folder);
}

int SandboxHost::rename(std::string_view from, std::string_view to) {
    Location source;
    Location target;
    if (const int result = locate_to_change(from, false, source); result < 0) return result;
    if (const int result = locate_to_change(to, false, target); result < 0) return result;
    if (source.tree != target.tree) return -EXDEV;
    if (source.inside().empty() || target.inside().empty()) return -EBUSY;
    return source.tree->rename(source.inside(), target.inside());
}

int SandboxHost::read_link(std::string_view path, TextVisitor visit) {
    Location location;
    if (const int result = locate(path, false, Purpose::Program, location); result < 0) return result;
    if (location.tree == nullptr) return location.kind == Location::Kind::Outside ? -ENOENT : -EINVAL;
    Path target;
    if (const int result = location.tree->read_link(location.inside(), target); result < 0) return result;
    visit(target.view());
    return 0;
}

int SandboxHost::change_mode(std::string_view path, uint32_t mode) {
    Location location;
    if (const int result = locate_to_change(path, true, location); result < 0) return result;
    return location.tree->change_mode(location.inside(), mode);
}

int SandboxHost::change_times(std::string_view path, int64_t accessed, int64_t modified) {
    Location location;
    if (const int result = locate_to_change(path, true, location); result < 0) return result;
    return location.tree->change_times(location.inside(), accessed, modified);
}

int SandboxHost::change_folder(std::string_view path) {
    Location location;
    if (const int result = locate(path, true, Purpose::Program, location); result < 0) return result;
    // A program may always go back to where it started.
    if (location.path.view() != files_->first_working_folder()) {
        if (location.kind == Location::Kind::Outside) return -kReadRefused;
        FileStatus status;
        if (const int result = stat(path, true, status, Purpose::Program); result < 0) return result;
        if (!status.is_folder()) return -ENOTDIR;
    }
    files_->set_working_folder(location.path.view());
    return 0;
}

void SandboxHost::for_each_variable(TextVisitor visit) {
    for (const std::string& variable : job_->environment) visit(variable);
}

int64_t SandboxHost::read_live_clock(Clock clock) const {
    if (clock == Clock::Processor) return static_cast<int64_t>(budget_->cpu_nanoseconds());
    timespec time{};
    clock_gettime(clock == Clock::Real ? CLOCK_REALTIME : CLOCK_MONOTONIC, &time);
    return to_nanoseconds(time);
}

void SandboxHost::fill_with_entropy(std::span<uint8_t> bytes) {
    budget_->poll(kStepsPerCall + bytes.size() / 8);
    tape_ != nullptr ? tape_->fill_with_entropy(bytes) : fill_with_live_entropy(bytes);
}

void SandboxHost::fill_with_live_entropy(std::span<uint8_t> bytes) const {
    constexpr size_t kLargestRequest = 65536;
    while (!bytes.empty()) {
        const ssize_t count = getrandom(bytes.data(), std::min(bytes.size(), kLargestRequest), 0);
        if (count < 0 && errno != EINTR) budget_->internal_error("the system has no source of entropy");
        bytes = bytes.subspan(static_cast<size_t>(std::max<ssize_t>(count, 0)));
        if (!bytes.empty()) budget_->check_time();
    }
}

void SandboxHost::exit(int code) {
    exit_code_ = code & 0xFF;
    budget_->stop(Stop::None);
}

}  // namespace fathom
