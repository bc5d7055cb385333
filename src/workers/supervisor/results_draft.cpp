// See results_draft.h.
#include "workers/supervisor/results_draft.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include <cstdio>
#include <filesystem>
#include <tuple>

#include "machine/descriptors.h"
#include "machine/errors.h"

namespace fathom {

std::string draft_path_of(const std::string& real_path) {
    const std::filesystem::path path(real_path);
    return path.parent_path() / std::string(".").append(path.filename()).append(".fathom-draft");
}

ResultsDraft::ResultsDraft(std::string real_path, int original)
    : real_path_(std::move(real_path)),
      path_(draft_path_of(real_path_)),
      original_(original),
      file_(open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) {
    require(file_.is_open());
    flock(file_.number(), LOCK_EX | LOCK_NB);
}

ResultsDraft::~ResultsDraft() {
    if (file_.is_open()) unlink(path_.c_str());
}

void ResultsDraft::replace(size_t begin, size_t end, std::string_view line) {
    copy_up_to(begin);
    require(write_fully(file_.number(), line));
    offset_ = end;
}

Descriptor ResultsDraft::commit() {
    struct stat facts {};
    require(fstat(original_, &facts) == 0);
    copy_up_to(static_cast<size_t>(facts.st_size));
    // Not every user may set these, nor can every file system.
    std::ignore = fchown(file_.number(), facts.st_uid, facts.st_gid);
    fchmod(file_.number(), facts.st_mode & ACCESSPERMS);
    // Otherwise a loss of power could leave the name on an empty file.
    require(fsync(file_.number()) == 0 && rename(path_.c_str(), real_path_.c_str()) == 0);
    return std::move(file_);
}

void ResultsDraft::copy_up_to(size_t end) {
    while (offset_ < end) {
        auto position = static_cast<off_t>(offset_);
        errno = EIO;  // if the original is cut short meanwhile
        const ssize_t count = sendfile(file_.number(), original_, &position, end - offset_);
        require(count > 0);
        offset_ += static_cast<size_t>(count);
    }
}

void ResultsDraft::require(bool has_succeeded) const {
    if (!has_succeeded) throw OutputError(with_reason("can't replace results in '" + real_path_ + "'"));
}

}  // namespace fathom
