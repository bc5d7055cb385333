#include "runtime/guard/parties.h"

#include "runtime/binding/binding.h"
#include "runtime/containers/list.h"
#include "runtime/guard/test_guard.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

// A library may recurse without bound, and each level may ask.
constexpr ptrdiff_t kFarthestFrame = 500;

struct PackageFolders : Object {
    static const ClassSpec kClass;

    Field<List> folders;

    void trace(Tracer& trace) const { trace(folders); }
};
constinit const ClassSpec PackageFolders::kClass = describe_class<PackageFolders>("PackageFolders");

}  // namespace

Party running_party(Vm& vm) {
    const Code* code = vm.execution.frame->code;
    return code != nullptr ? party_of(*code) : Party::Program;
}

Party acting_party(Vm& vm, const Frame* from) {
    const Frame* top = from != nullptr ? from : vm.execution.frame;
    for (const Frame* frame = top; frame->code != nullptr && top - frame < kFarthestFrame; --frame) {
        const Party party = party_of(*frame->code);
        if (party != Party::Library) return party == Party::Generated ? Party::Program : party;
    }
    return Party::Program;
}

bool is_test_asking(Vm& vm) {
    const Frame* top = vm.execution.frame;
    for (const Frame* frame = top; frame->code != nullptr; --frame) {
        const Party party = party_of(*frame->code);
        if (party != Party::Library && party != Party::Generated) return party == Party::Test;
        if (top - frame == kFarthestFrame) return true;
    }
    return false;
}

void set_package_folders(Vm& vm, std::span<const std::string_view> folders) {
    if (folders.empty()) return;
    List& list = *List::create(vm);
    for (const std::string_view folder : folders) list.append(vm, format_text(vm, "{}/", folder));
    vm.state<PackageFolders>().folders = &list;
}

Party party_of_file(Vm& vm, Str& filename) {
    const List* folders = vm.state<PackageFolders>().folders;
    if (folders == nullptr) return Party::Program;
    const std::string_view path = to_utf8(vm, filename);
    if (path.find("/../") != std::string_view::npos) return Party::Program;
    for (const Value folder : folders->values()) {
        if (path.starts_with(to_utf8(vm, folder.as<Str>()))) return Party::Library;
    }
    return Party::Program;
}

Party party_of_new_code(Vm& vm, Str& filename) {
    switch (running_party(vm)) {
        case Party::Test: return may_reflect_on_test(vm) ? Party::Test : Party::Program;
        case Party::Library:
            if (may_reflect_on_test(vm) && !filename.empty() && filename[0] == '<') return Party::Test;
            return !filename.empty() && filename[0] == '<' ? Party::Generated : party_of_file(vm, filename);
        default: return Party::Program;
    }
}

}  // namespace fathom
