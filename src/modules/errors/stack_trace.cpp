// See stack_trace.h. One stored entry stands for its repeats too.
#include "modules/errors/stack_trace.h"

#include <algorithm>

#include "modules/sys/sys.h"
#include "runtime/code/code.h"
#include "runtime/numbers/numbers.h"

namespace fathom {
namespace {

// Further lines that are the same as these are only counted.
constexpr size_t kShownRepeats = 3;

SourceRange range_of(Vm& vm, const Traceback& entry) {
    if (entry.line != 0) return {.line = static_cast<uint32_t>(entry.line)};
    return position_at(vm, *entry.code, entry.offset);
}

// Negative if there is none.
int64_t traceback_limit(Vm& vm) {
    const Value limit = sys_attribute(vm, "tracebacklimit");
    return limit && is_int(limit) ? std::max<int64_t>(to_clamped_int64(vm, exact_int(vm, limit).value).value(), 0) : -1;
}

class FrameWriter {
public:
    FrameWriter(ErrorWriter& writer, SourceLines& lines) : writer_(writer), lines_(lines) {}

    void write(Source& source, Str& name, const SourceRange& range) {
        if (run_ == 0 || range.line != line_ || !name.equals(*name_) || !source.filename->equals(*filename_)) {
            end_run();
            filename_ = source.filename;
            name_ = &name;
            line_ = range.line;
        }
        if (++run_ > kShownRepeats) return;
        writer_.write_line("  File \"{}\", line {}, in {}\n", filename_, static_cast<int32_t>(line_), name);
        writer_.write_lines(*lines_.excerpt(source, range));
        writer_.deliver_if_long();
    }

    void end_run() {
        if (run_ > kShownRepeats) {
            const size_t hidden = run_ - kShownRepeats;
            writer_.write_line("  [Previous line repeated {} more time{}]\n", hidden, hidden > 1 ? "s" : "");
        }
        run_ = 0;
    }

private:
    ErrorWriter& writer_;
    SourceLines& lines_;
    Str* filename_ = nullptr;
    Str* name_ = nullptr;
    uint32_t line_ = 0;
    size_t run_ = 0;
};

}  // namespace

void write_stack_trace(Vm& vm, ErrorWriter& writer, SourceLines& lines, const Traceback* traceback, bool is_group) {
    const int64_t limit = traceback_limit(vm);
    if (traceback == nullptr || limit == 0) return;
    writer.write_margin(is_group && writer.depth == 1 ? '+' : '|');
    writer.write("{}Traceback (most recent call last):\n", is_group ? "Exception Group " : "");

    size_t total = 0;
    for (const Traceback* entry = traceback; entry != nullptr; entry = entry->next) {
        vm.poll();
        total += size_t{entry->repeats} + 1;
    }
    // As in CPython, a limit beyond the number of frames counts from their other end.
    const auto most = static_cast<size_t>(limit);
    size_t to_skip = most <= total ? total - most : total - std::min(total, most - total);
    FrameWriter frames(writer, lines);
    for (const Traceback* entry = traceback; entry != nullptr; entry = entry->next) {
        size_t turn = std::min(to_skip, size_t{entry->repeats} + 1);
        to_skip -= turn;
        for (vm.poll(); turn <= entry->repeats; ++turn) {
            vm.poll();
            frames.write(*entry->code->source, *entry->code->name, range_of(vm, *entry));
        }
    }
    frames.end_run();
}

uint32_t innermost_program_line(Vm& vm, const Traceback* traceback) {
    const Traceback* innermost = nullptr;
    for (; traceback != nullptr; traceback = traceback->next) {
        vm.poll();
        if (!traceback->code->source->is_embedded) innermost = traceback;
    }
    return innermost != nullptr ? range_of(vm, *innermost).line : 0;
}

}  // namespace fathom
