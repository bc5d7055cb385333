// See precompiled.h.
#include "modules/import/precompiled.h"

#include "bytecode/archive.h"
#include "runtime/binding/binding.h"
#include "runtime/code/compile.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

struct PrecompiledFiles : Object {
    static const ClassSpec kClass;

    const char* archive;
    size_t size;
};
constinit const ClassSpec PrecompiledFiles::kClass = describe_class<PrecompiledFiles>("PrecompiledFiles");

}  // namespace

void use_precompiled_files(Vm& vm, std::string_view archive) {
    auto& files = vm.state<PrecompiledFiles>();
    files.archive = archive.data();
    files.size = archive.size();
}

Result<Code*> find_or_compile_file(Vm& vm, std::string_view bytes, Str& filename) {
    const auto& files = vm.state<PrecompiledFiles>();
    if (files.size == 0) return compile_file(vm, bytes, filename);
    const std::optional<ArchivedModule> file = Archive({files.archive, files.size}).find(to_utf8(vm, filename));
    vm.poll_bytes(bytes.size());
    if (!file || file->source != bytes) return compile_file(vm, bytes, filename);
    auto* source = vm.make<Source>();
    source->filename = &filename;
    source->image = file->image.data();
    source->text = file->source.data();
    source->text_size = file->source.size();
    return Code::create(vm, *source, StoredUnit::root_of(file->image));
}

}  // namespace fathom
