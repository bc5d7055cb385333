// See jit_words.h.
#include "cli/jit_words.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <string_view>

namespace fathom {
namespace {

uint32_t parse_exit_seed(std::string_view text) {
    uint32_t seed = 0;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, seed).ptr != end || seed == 0) {
        throw UsageError("--jit needs a seed from 1 to 4294967295 after exits=, not '" + std::string(text) + "'");
    }
    return seed;
}

void read_word(std::string_view word, Command& command) {
    constexpr std::string_view kExits = "exits=";
    JitOptions& options = command.job.jit;
    // A worker has no standard error, and its children have no files of their own.
    const auto set_for_single_run = [&](bool& flag) {
        if (command.action == Command::Action::Batch || command.action == Command::Action::Evaluate ||
            command.action == Command::Action::ServePool) {
            throw UsageError("--jit " + std::string(word) + " is only for a single run");
        }
        flag = true;
    };
    if (word == "eager") {
        options.is_eager = true;
    } else if (word.starts_with(kExits)) {
        options.exit_seed = parse_exit_seed(word.substr(kExits.size()));
    } else if (word == "dump-graphs") {
        set_for_single_run(options.dumps_graphs);
    } else if (word == "dump-code") {
        set_for_single_run(options.dumps_code);
    } else if (word == "dump-exits") {
        set_for_single_run(options.dumps_exits);
    } else if (word == "perf-map") {
        set_for_single_run(command.wants_perf_map);
    } else {
        throw UsageError("--jit needs eager, exits=SEED, dump-graphs, dump-code, dump-exits or perf-map, not '" +
                         std::string(word) + "'");
    }
}

}  // namespace

void read_jit_words(const std::string& words, Command& command) {
    for (size_t begin = 0; begin <= words.size();) {
        const size_t end = std::min(words.find(',', begin), words.size());
        read_word(std::string_view(words).substr(begin, end - begin), command);
        begin = end + 1;
    }
}

Descriptor open_perf_map() {
    const std::string path = "/tmp/perf-" + std::to_string(getpid()) + ".map";
    // Anyone can foresee the name, so a link that lies there must not be followed.
    unlink(path.c_str());
    Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0600));
    if (!file.is_open()) throw UsageError(with_reason("can't write '" + path + "'"));
    return file;
}

}  // namespace fathom
