// The table of interned strings, which does not keep them alive.
#include "runtime/internals.h"
#include "runtime/objects/str.h"
#include "runtime/objects/units.h"

namespace fathom {

Str& intern_slowly(Vm& vm, Str& text) {
    AddressTable& table = vm.internals().interned;
    const auto* found = table.find(counted_hash(vm, text),
                                   [&](const Object& other) { return text.equals(static_cast<const Str&>(other)); });
    if (found != nullptr) return static_cast<Str&>(*found->object);
    Str& exact = *exact_str(vm, text);
    table.insert(vm, exact.hash(), exact);
    exact.is_interned = true;
    return exact;
}

Str& intern(Vm& vm, std::string_view utf8) {
    // Most names are ASCII and known already, and need no string made to find that out.
    const auto* found = vm.internals().interned.find(hash_bytes(utf8.data(), utf8.size()), [&](const Object& other) {
        return static_cast<const Str&>(other).equals(utf8);
    });
    return found != nullptr ? static_cast<Str&>(*found->object) : intern(vm, *Str::from_utf8(vm, utf8));
}

}  // namespace fathom
