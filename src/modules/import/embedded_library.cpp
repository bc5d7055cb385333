// See embedded_library.h. The build passes the archive's path as FATHOM_LIBRARY_ARCHIVE.
#include "modules/import/embedded_library.h"

#include <algorithm>

#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

asm(".pushsection .rodata\n"
    ".balign 16\n"
    "fathom_archive_begin:\n"
    ".incbin \"" FATHOM_LIBRARY_ARCHIVE
    "\"\n"
    "fathom_archive_end:\n"
    ".globl fathom_archive_begin, fathom_archive_end\n"
    ".hidden fathom_archive_begin, fathom_archive_end\n"
    ".popsection\n");

extern "C" const char fathom_archive_begin[];
extern "C" const char fathom_archive_end[];

namespace fathom {
namespace {

std::string_view replace_all(Vm& vm, std::string_view text, char from, char to) {
    Bytes* copy = Bytes::allocate(vm, text.size());
    std::replace_copy(text.begin(), text.end(), reinterpret_cast<char*>(copy->data()), from, to);
    return copy->view();
}

}  // namespace

Archive embedded_library() {
    const size_t size = std::bit_cast<uintptr_t>(+fathom_archive_end) - std::bit_cast<uintptr_t>(+fathom_archive_begin);
    return Archive({fathom_archive_begin, size});
}

Str* embedded_filename(Vm& vm, const ArchivedModule& module) {
    return format_text(vm, "{}/{}{}.py", kEmbeddedFolder, replace_all(vm, module.name, '.', '/'),
                       module.is_package ? "/__init__" : "");
}

Code* embedded_code(Vm& vm, const ArchivedModule& module) {
    auto* source = vm.make<Source>();
    source->filename = embedded_filename(vm, module);
    source->image = module.image.data();
    source->text = module.source.data();
    source->text_size = module.source.size();
    source->is_embedded = true;
    source->is_internal = module.is_internal;
    source->party = module.name.starts_with("_fathom_trial") ? Party::Referee : Party::Library;
    return Code::create(vm, *source, StoredUnit::root_of(module.image));
}

std::optional<ArchivedModule> find_embedded_path(Vm& vm, std::string_view path) {
    if (!path.starts_with(kEmbeddedFolder) || !path.substr(kEmbeddedFolder.size()).starts_with('/')) return {};
    path.remove_prefix(kEmbeddedFolder.size() + 1);
    for (const std::string_view suffix : {"/__init__.py", ".py"}) {
        if (path.ends_with(suffix)) path.remove_suffix(suffix.size());
    }
    return embedded_library().find(replace_all(vm, path, '/', '.'));
}

}  // namespace fathom
