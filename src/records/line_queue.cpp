// See line_queue.h.
#include "records/line_queue.h"

#include <fcntl.h>

#include "machine/descriptors.h"
#include "machine/errors.h"

namespace fathom {

void LineQueue::push(Line line, const std::string& scratch_path) {
    if (!texts_.is_open()) {
        texts_ = Descriptor(open(scratch_path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
        if (texts_.is_open()) unlink(scratch_path.c_str());
    }
    if (!texts_.is_open() || !write_fully(texts_.number(), line.text)) {
        throw UsageError(with_reason("can't keep the jobs to run again in '" + scratch_path + "'"));
    }
    const size_t size = line.text.size();
    std::string().swap(line.text);
    lines_.emplace_back(std::move(line), size);
}

std::optional<Line> LineQueue::pop() {
    if (lines_.empty()) return std::nullopt;
    auto [line, size] = std::move(lines_.front());
    lines_.pop_front();
    line.text.resize(size);
    for (size_t done = 0; done < size;) {
        const ssize_t count = pread(texts_.number(), &line.text[done], size - done, static_cast<off_t>(offset_));
        if (count <= 0) throw UsageError(with_reason("can't read the jobs to run again"));
        done += static_cast<size_t>(count);
        offset_ += static_cast<size_t>(count);
    }
    return std::move(line);
}

}  // namespace fathom
