// The `fathom` command.
#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "base/ticker.h"
#include "cli/about.h"
#include "cli/command_line.h"
#include "cli/explain_command.h"
#include "cli/single_run.h"
#include "judging/batch.h"
#include "modules/import/embedded_library.h"
#include "pools/pool_server.h"
#include "workers/child/worker.h"
#include "workers/cpython/launcher.h"

namespace fathom {
namespace {

// Otherwise the next file to be opened would become a standard stream.
void fill_closed_standard_streams() {
    for (int descriptor = 0; descriptor <= STDERR_FILENO; ++descriptor) {
        if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDWR);
    }
}

// Each compilation takes some scratch memory and frees it. Were that given back to the kernel, the next would spend a
// third of its time on having the pages supplied again.
void keep_freed_memory() {
    constexpr int kLargestKeptBlock = 4 << 20;
    mallopt(M_MMAP_THRESHOLD, kLargestKeptBlock);
    mallopt(M_TRIM_THRESHOLD, 2 * kLargestKeptBlock);
}

void print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

int obey(Command command) {
    switch (command.action) {
        case Command::Action::Run: return run_program(command);
        case Command::Action::Batch: run_batch(command.batch); break;
        case Command::Action::Evaluate: print(evaluate(command.batch, command.evaluation)); break;
        case Command::Action::ServePool: serve_pool(command.batch); break;
        case Command::Action::ShowHelp: print(command.help); break;
        case Command::Action::ShowVersion: print(kVersion); break;
        case Command::Action::ShowPythonVersion: print(kPythonVersion); break;
        case Command::Action::ShowLicences:
            print(kLicences);
            print(embedded_library().licence());
            break;
    }
    return 0;
}

}  // namespace
}  // namespace fathom

int main(int count, char** arguments) {
    using namespace fathom;
    keep_freed_memory();
    if (count == 2 && arguments[1] == kLauncherArgument) return launch_cpython();
    SignalTicker::prepare();
    if (count == 2 && arguments[1] == kWorkerArgument) return serve_as_worker();
    fill_closed_standard_streams();
    try {
        if (count > 1 && std::strcmp(arguments[1], "explain") == 0)
            return run_explain_command({arguments + 2, arguments + count});
        return obey(parse_command_line({arguments + std::min(count, 1), arguments + count}));
    } catch (const UsageError& error) {
        announce(error.what());
        return kExitBadCommandLine;
    } catch (const std::exception& error) {
        announce(error.what());
        return kExitInternalError;
    }
}
