// See installation.h.
#include "workers/cpython/installation.h"

#include <poll.h>

#include <cstdlib>
#include <sstream>

#include "machine/errors.h"
#include "workers/processes.h"

namespace fathom {
namespace {

constexpr int kOldestMinorVersion = 10;
constexpr std::string_view kMark = "\nfathom-inspection\n";

// Any Python can run it, so that an old one is told from a program that is none.
constexpr const char* kQuestions = R"(import sys
sys.path[:] = [path for path in sys.path if path]
import os
try:
    import ctypes
except ImportError:
    ctypes = None
name = sys.implementation.name if hasattr(sys, "implementation") else "cpython"
facts = [name, str(sys.version_info[0]), str(sys.version_info[1]), "ctypes" if ctypes else "", sys.executable]
facts += [sys.prefix, getattr(sys, "base_prefix", "")] + [os.path.abspath(path) for path in sys.path]
os.write(1, b"\nfathom-inspection\n" + getattr(os, "fsencode", str)("\0".join(facts)))
)";
enum Fact : uint8_t { Name, MajorVersion, MinorVersion, Ctypes, Executable, Prefix, BasePrefix, FirstImportPath };

// Debian's packages keep some of their data apart, and choose their BLAS through /etc/alternatives.
constexpr const char* kSystemFiles[] = {
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/etc/ld.so.cache",
    "/etc/alternatives",
    "/usr/share/zoneinfo",
    "/usr/share/fonts",
    "/usr/share/matplotlib",
    "/etc/matplotlibrc",
};
constexpr const char* kFilesOfPrefix[] = {"/lib", "/lib64", "/pyvenv.cfg", "/share/zoneinfo"};

std::string read_answer(const Descriptor& pipe) {
    constexpr int kMostMilliseconds = 30'000;
    constexpr size_t kLongest = size_t{1} << 20;
    std::string answer;
    for (pollfd wait{pipe.number(), POLLIN, 0}; answer.size() < kLongest && poll(&wait, 1, kMostMilliseconds) != 0;) {
        char block[4096];
        const ssize_t count = read(pipe.number(), block, sizeof(block));
        if (count == 0) break;
        if (count > 0) answer.append(block, static_cast<size_t>(count));
    }
    return answer;
}

std::vector<std::string> ask(const std::string& command) {
    auto [ours, theirs] = make_pipe();
    const pid_t process = spawn({.command = command,
                                 .arguments = {command, "-E", "-c", kQuestions},
                                 .inherits_environment = true,
                                 .output = theirs.number()});
    if (process == 0) throw UsageError(with_reason("--python needs a Python, and can't run '" + command + "'"));
    theirs.close();
    const std::string answer = read_answer(ours);
    end_process(process);

    std::vector<std::string> facts;
    const size_t start = answer.find(kMark);
    std::istringstream stream(start == std::string::npos ? "" : answer.substr(start + kMark.size()));
    for (std::string fact; std::getline(stream, fact, '\0');) facts.push_back(fact);
    return facts;
}

}  // namespace

Installation inspect_python(const std::string& command) {
    const std::vector<std::string> facts = ask(command);
    const auto refuse = [&](const std::string& need, const std::string& truth) {
        throw UsageError("--python needs " + need + ", and '" + command + "' " + truth);
    };
    if (facts.size() <= FirstImportPath || !facts[Executable].starts_with('/')) refuse("a Python", "is not one");
    Installation installation{facts[Executable],
                              std::atoi(facts[MinorVersion].c_str()),
                              {facts.begin() + FirstImportPath, facts.end()},
                              {std::begin(kSystemFiles), std::end(kSystemFiles)}};
    if (facts[Name] != "cpython" || facts[MajorVersion] != "3" || installation.minor_version < kOldestMinorVersion) {
        refuse("CPython 3.10 or later", "is " + facts[Name] + " " + facts[MajorVersion] + "." + facts[MinorVersion]);
    }
    if (facts[Ctypes].empty()) refuse("a CPython with ctypes", "was built without it");

    std::vector<std::string>& files = installation.files;
    files.push_back(installation.executable);
    files.insert(files.end(), installation.import_paths.begin(), installation.import_paths.end());
    for (const char* name : kFilesOfPrefix) files.insert(files.end(), {facts[Prefix] + name, facts[BasePrefix] + name});
    return installation;
}

}  // namespace fathom
