// See compiled_packages.h.
#include "workers/compiled_packages.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "bytecode/archive.h"
#include "bytecode/image.h"
#include "compiler/compiler.h"
#include "workers/child/protocol.h"

namespace fathom {
namespace {

namespace files = std::filesystem;

// These bound the wait for the first result, whatever folder is named.
constexpr size_t kMostSource = size_t{64} << 20;
constexpr size_t kMostEntries = 200'000;
constexpr Limits kCompilerLimits = {.nanoseconds = 20'000'000'000, .memory = size_t{1} << 30};

struct File {
    std::string source;
    std::string image = {};  // empty unless it compiled without a complaint
};

using Files = std::map<std::string, File>;

// Packages' own tests are often half of their source, and jobs do not import them.
bool is_worth_entering(const std::string& folder) { return folder != "tests" && folder.find('.') == std::string::npos; }

// Links are not followed: they could put in a worker's memory what lies outside the grants.
void read_sources(const std::string& folder, Files& found, size_t& room) {
    std::error_code error;
    files::recursive_directory_iterator entry(folder, files::directory_options::skip_permission_denied, error);
    for (size_t seen = 0; !error && entry != end(entry) && seen < kMostEntries; entry.increment(error), ++seen) {
        const files::path& path = entry->path();
        if (!is_worth_entering(path.filename())) entry.disable_recursion_pending();
        std::error_code ignored;
        if (path.extension() != ".py" || !is_regular_file(entry->symlink_status(ignored))) continue;
        const size_t size = entry->file_size(ignored);
        if (size > room) continue;
        room -= size;
        std::string source(size, '\0');
        if (std::ifstream(path, std::ios::binary).read(source.data(), std::ssize(source))) {
            found[path] = {std::move(source)};
        }
    }
}

// Errors, warnings and other encodings are left for the job that imports the file.
Status compile(Budget& budget, File& file) {
    Arena arena(budget);
    Diagnostics diagnostics(arena);
    const SourceText source = TRY(decode_source(arena, file.source, "package", diagnostics));
    if (!source.encoding.empty() || source.text != file.source || file.source.find('\0') != std::string::npos)
        return {};
    const Unit* unit = TRY(compile_source(arena, source.text, {}, diagnostics));
    if (diagnostics.warnings.empty()) file.image = write_image(arena, *unit);
    return {};
}

int seal_in_memory(std::span<const ArchivedModule> modules) {
    const int descriptor = memfd_create("fathom-packages", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (descriptor < 0) return -1;
    bool is_written = true;
    write_archive(modules, "",
                  [&](std::string_view bytes) { is_written = is_written && write_fully(descriptor, bytes); });
    if (is_written && fcntl(descriptor, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK) == 0)
        return descriptor;
    close(descriptor);
    return -1;
}

}  // namespace

int compile_packages(const std::vector<std::string>& folders) {
    Files found;
    size_t room = kMostSource;
    for (const std::string& folder : folders) read_sources(folder, found, room);
    if (found.empty()) return -1;
    Budget budget(kCompilerLimits);
    budget.run([&] {
        for (auto& [path, file] : found) static_cast<void>(compile(budget, file));
    });
    std::vector<ArchivedModule> modules;
    for (const auto& [path, file] : found) {
        if (!file.image.empty()) modules.push_back({path, file.image, file.source, false});
    }
    return seal_in_memory(modules);
}

}  // namespace fathom
