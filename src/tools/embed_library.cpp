// A build-time tool: compiles the Python library into the archive that the runtime embeds (bytecode/archive.h).
//
// The manifest names the modules and packages to take from CPython's library, one a line. `-a.b` leaves out a part of
// one. All of Fathom's own library is taken, and wins on a clash. Its package `_amendments` adjusts modules of
// CPython's, and the time zones become one more module.
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "base/digits.h"
#include "bytecode/archive.h"
#include "bytecode/image.h"
#include "compiler/compiler.h"

namespace fathom {
namespace {

namespace files = std::filesystem;

struct Module {
    files::path path;
    std::string source = {};
    std::string image = {};
    bool keeps_assertions = true;
    bool is_generated = false;  // then its source is not embedded
    bool is_internal = false;
};

using Modules = std::map<std::string, Module>;

bool complain(const files::path& path, std::string_view problem, int line = 1) {
    std::fprintf(stderr, "%s:%d: error: %.*s\n", path.c_str(), line, static_cast<int>(problem.size()), problem.data());
    return false;
}

bool read_file(const files::path& path, std::string& content) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) return complain(path, "cannot be read");
    std::ostringstream text;
    text << file.rdbuf();
    content = text.str();
    return true;
}

void add_file(const files::path& root, const files::path& path, Modules& modules) {
    files::path relative = path.lexically_relative(root);
    relative = path.filename() == "__init__.py" ? relative.parent_path() : relative.replace_extension();
    std::string name = relative.generic_string();
    std::replace(name.begin(), name.end(), '/', '.');
    modules[name] = {path};
}

void add_directory(const files::path& root, const files::path& directory, Modules& modules) {
    if (!files::is_directory(directory)) return;
    for (const files::directory_entry& entry : files::recursive_directory_iterator(directory)) {
        if (entry.is_regular_file() && entry.path().extension() == ".py") add_file(root, entry.path(), modules);
    }
}

bool select_modules(const files::path& manifest, const files::path& library, Modules& modules) {
    std::string text;
    if (!read_file(manifest, text)) return false;
    std::istringstream lines(text);
    std::string line;
    for (int number = 1; std::getline(lines, line); ++number) {
        std::string name;
        std::istringstream words(line.substr(0, line.find('#')));
        if (!(words >> name)) continue;
        if (name.starts_with('-')) {
            std::erase_if(modules,
                          [&](const auto& entry) { return (entry.first + '.').starts_with(name.substr(1) + '.'); });
        } else if (files::is_regular_file(library / name / "__init__.py")) {
            add_directory(library, library / name, modules);
        } else if (files::is_regular_file(library / (name + ".py"))) {
            add_file(library, library / (name + ".py"), modules);
            std::string word;
            modules[name].keeps_assertions = !(words >> word) || word != "without-assertions";
        } else {
            return complain(manifest, "the library has no module " + name, number);
        }
    }
    return true;
}

std::string amendment_of(std::string name) {
    std::replace(name.begin(), name.end(), '.', '_');
    return "_amendments." + name;
}

bool read_sources(Modules& modules) {
    for (auto& [name, module] : modules) {
        if (!read_file(module.path, module.source)) return false;
        const std::string amendment = amendment_of(name);
        if (!modules.contains(amendment)) continue;
        module.source += "\nimport " + amendment + " as _amendment; _amendment.amend(globals()); del _amendment\n";
    }
    return true;
}

std::string bytes_literal(std::string_view bytes) {
    std::string literal = "b'";
    char escape[fathom::kLongestEscape];
    for (const unsigned char byte : bytes) literal.append(escape, fathom::write_hexadecimal_escape(escape, byte));
    return literal + "'";
}

// The compiler stores equal constants once, so a zone's other names cost nothing.
bool add_time_zones(const files::path& folder, Modules& modules) {
    std::map<std::string, std::string> zones;
    for (const files::directory_entry& entry : files::recursive_directory_iterator(folder)) {
        const std::string key = entry.path().lexically_relative(folder).generic_string();
        // What begins with a small letter is no zone: tables, variants of the whole set, and the machine's own choice.
        if (!entry.is_regular_file() || key[0] < 'A' || key[0] > 'Z') continue;
        if (!read_file(entry.path(), zones[key])) return false;
    }
    std::string source = "ZONES = {\n";
    for (const auto& [key, data] : zones) {
        if (data.starts_with("TZif")) source += "'" + key + "': " + bytes_literal(data) + ",\n";
    }
    modules["_fathom_zones"] = {.path = folder, .source = source + "}\n", .is_generated = true};
    return true;
}

Status compile_module(Arena& arena, Module& module, Diagnostics& diagnostics) {
    const SourceText source = TRY(decode_source(arena, module.source, "", diagnostics));
    const bool is_ascii =
        std::none_of(source.text.begin(), source.text.end(), [](char byte) { return (byte & 0x80) != 0; });
    if (!source.encoding.empty() && !is_ascii) return diagnostics.fail({.message = "an embedded module must be UTF-8"});
    module.image = write_image(
        arena, *TRY(compile_source(arena, source.text, {.optimize = module.keeps_assertions ? 0 : 1}, diagnostics)));
    return {};
}

bool compile_modules(Modules& modules) {
    Budget budget({});
    bool is_sound = true;
    const Stop stop = budget.run([&] {
        for (auto& [name, module] : modules) {
            Arena arena(budget);
            Diagnostics diagnostics(arena);
            if (compile_module(arena, module, diagnostics).raised()) {
                is_sound = complain(module.path, diagnostics.error.message, diagnostics.error.line);
            }
        }
    });
    return stop == Stop::None ? is_sound : complain("embed_library", "the compiler was stopped by a limit");
}

bool write_output(const files::path& path, const Modules& modules, std::string_view licence) {
    std::vector<ArchivedModule> entries;
    for (const auto& [name, module] : modules) {
        const std::string_view source = module.is_generated ? std::string_view("") : module.source;
        entries.push_back({name, module.image, source, module.path.filename() == "__init__.py", module.is_internal});
    }
    std::ofstream file(path, std::ios::binary);
    write_archive(entries, licence, [&](std::string_view bytes) { file << bytes; });
    return file.flush().good() || complain(path, "cannot be written");
}

std::string escaped_for_make(const files::path& path) {
    std::string text;
    for (const char byte : path.string()) {
        if (byte == ' ' || byte == '#') text += '\\';
        if (byte == '$') text += '$';
        text += byte;
    }
    return text;
}

bool write_dependencies(const files::path& path, const files::path& output, const Modules& modules) {
    std::ofstream file(path);
    file << escaped_for_make(output) << ':';
    for (const auto& [name, module] : modules) file << " \\\n  " << escaped_for_make(files::absolute(module.path));
    return (file << '\n').flush().good() || complain(path, "cannot be written");
}

}  // namespace
}  // namespace fathom

int main(int count, char** arguments) {
    using namespace fathom;
    enum Argument {
        kOutput = 1,
        kDependencies,
        kManifest,
        kLicence,
        kCPythonLibrary,
        kFathomLibrary,
        kTimeZones,
        kArgumentCount
    };
    if (count != kArgumentCount) {
        std::fputs(
            "usage: embed_library OUTPUT DEPFILE MANIFEST LICENCE_FILE CPYTHON_LIB_DIR FATHOM_LIB_DIR ZONES_DIR\n",
            stderr);
        return 2;
    }
    Modules modules;
    std::string licence;
    if (!select_modules(arguments[kManifest], arguments[kCPythonLibrary], modules)) return 1;
    Modules own;
    for (const files::path& part : files::directory_iterator(arguments[kFathomLibrary])) add_directory(part, part, own);
    for (const auto& [name, module] : own) modules[name] = {.path = module.path, .is_internal = true};
    const bool is_done = read_file(arguments[kLicence], licence) && read_sources(modules) &&
                         add_time_zones(arguments[kTimeZones], modules) && compile_modules(modules) &&
                         write_output(arguments[kOutput], modules, licence) &&
                         write_dependencies(arguments[kDependencies], arguments[kOutput], modules);
    return is_done ? 0 : 1;
}
