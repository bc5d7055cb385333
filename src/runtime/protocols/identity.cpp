// id() and default hashes. They come from addresses, except under a Timeline: there objects are numbered as they are
// asked about, since no other build would put them in the same places.
#include "runtime/code/code.h"
#include "runtime/internals.h"
#include "runtime/protocols/protocols.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

// Each is counted apart, so that what the library asks for itself changes none of the program's numbers.
enum Series : uint8_t { kOfProgram, kOfLibrary, kOfImports };

// Identities look like addresses, for the programs that parse a repr.
constexpr uint64_t kHeapStart = uint64_t{0x7f} << 40;
constexpr uint64_t kSeriesSize = uint64_t{1} << 40;

bool is_numbered(Vm& vm, Value value) {
    return vm.internals().timeline != nullptr && value.is_object() && !vm.heap.is_sealed(value.as_object());
}

Series series_of(Vm& vm, Value value) {
    const bool could_be_preloaded = value.is<NativeFunction>() || value.as_object()->kind() == Kind::Module ||
                                    is_library_function(value) || (value.is<Type>() && !value.as<Type>().is_of_session);
    if (could_be_preloaded || !vm.is_counting()) return kOfImports;
    const Code* const code = vm.execution.frame->code;
    return code == nullptr || code->source->has_milestones ? kOfProgram : kOfLibrary;
}

}  // namespace

uint64_t place_of(Vm& vm, Value value) {
    return value.is_object() ? kHeapStart + vm.heap.offset_of(value.as_object()) : value.word();
}

uint64_t known_identity_of(Vm& vm, Value value) {
    if (!is_numbered(vm, value)) return place_of(vm, value);
    const AddressTable::Entry* const entry = vm.internals().identities.find(value.as_object());
    return entry != nullptr ? reinterpret_cast<uintptr_t>(entry->object) : 0;
}

uint64_t identity_of(Vm& vm, Value value) {
    if (const uint64_t known = known_identity_of(vm, value); known != 0 || !value.is_object()) return known;
    VmInternals& internals = vm.internals();
    const Series series = series_of(vm, value);
    const uint64_t identity =
        kHeapStart - (series + 1U) * kSeriesSize + ++internals.identity_counts[series] * Heap::kCellAlignment;
    const Budget::Lenient lenient(vm);  // callers count on nothing being collected
    internals.identities.insert(vm, value.word(), *std::bit_cast<Object*>(identity));
    return identity;
}

Hash identity_hash(Vm& vm, Value value) { return hash_of_identity(identity_of(vm, value)); }

}  // namespace fathom
