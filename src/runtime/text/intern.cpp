// The table of interned strings, which does not keep them alive. They are old at once, so only a full collection
// has to prune it.
#include "runtime/internals.h"
#include "runtime/text/str.h"
#include "runtime/text/units.h"

namespace fathom {
namespace {

template <class Text>
Str* find_interned(Vm& vm, uintptr_t hash, const Text& text) {
    const auto is_equal = [&](const Object& other) { return static_cast<const Str&>(other).equals(text); };
    const auto* found = vm.internals().sealed_interned.find(hash, is_equal);
    if (found == nullptr) found = vm.internals().interned.find(hash, is_equal);
    return found != nullptr ? static_cast<Str*>(found->object) : nullptr;
}

}  // namespace

Str& intern_slowly(Vm& vm, Str& text) {
    if (Str* found = find_interned(vm, counted_hash(vm, text), text)) return *found;
    Str& exact = *exact_str(vm, text);
    vm.internals().interned.insert(vm, exact.hash(), exact);
    exact.is_interned = true;
    vm.heap.promote(&exact);
    return exact;
}

Str& intern(Vm& vm, std::string_view utf8) {
    // Most names are ASCII and known already, and need no string made to find that out.
    Str* found = find_interned(vm, hash_bytes(utf8.data(), utf8.size()), utf8);
    return found != nullptr ? *found : intern(vm, *Str::from_utf8(vm, utf8));
}

}  // namespace fathom
