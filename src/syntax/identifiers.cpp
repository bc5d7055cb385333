#include "syntax/identifiers.h"

#include <uninorm.h>

#include <cstdlib>

#include "syntax/text.h"

namespace fathom::syntax {

Identifier IdentifierTable::intern(std::string_view text) {
    const uint64_t hash = hash_text(text);
    const uint32_t found = index_.find(hash, [&](uint32_t index) { return spellings_[index]->text == text; });
    if (found != IndexTable::kMissing) return spellings_[found];
    index_.add(hash, spellings_.size());
    return spellings_.emplace_back(arena_.make<Spelling>(text, hash));
}

Identifier IdentifierTable::intern_normalized(std::string_view text) {
    if (is_ascii(text)) return intern(text);
    // The worst expansion under NFKC. With this much room the library never allocates its result.
    constexpr size_t kGreatestExpansion = 11;
    arena_.budget().poll(text.size());
    size_t size = saturating_multiply(text.size(), kGreatestExpansion);
    auto* room = static_cast<uint8_t*>(arena_.allocate(size));
    if (u8_normalize(UNINORM_NFKC, reinterpret_cast<const uint8_t*>(text.data()), text.size(), room, &size) != room) {
        arena_.budget().stop(Stop::Memory);
    }
    return intern({reinterpret_cast<const char*>(room), size});
}

Identifier IdentifierTable::mangle(Identifier owner, Identifier name) {
    const std::string_view text = name->text;
    if (owner == nullptr || !text.starts_with("__") || text.ends_with("__")) return name;
    const size_t start = owner->text.find_first_not_of('_');
    if (start == std::string_view::npos || text.find('.') != std::string_view::npos) return name;
    return intern(join(arena_, {"_", owner->text.substr(start), text}));
}

}  // namespace fathom::syntax
