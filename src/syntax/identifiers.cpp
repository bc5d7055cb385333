#include "syntax/identifiers.h"

#include <uninorm.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdlib>

#include "syntax/text.h"

namespace fathom::syntax {

uint64_t hash_text(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

Identifier IdentifierTable::intern(std::string_view text) {
    const uint64_t hash = hash_text(text);
    const uint32_t found = index_.find(hash, [&](uint32_t index) { return spellings_[index]->text == text; });
    if (found != IndexTable::kMissing) return spellings_[found];
    index_.add(hash, spellings_.size());
    const bool is_private = text.starts_with("__") && !text.ends_with("__") && text.find('.') == std::string_view::npos;
    return spellings_.emplace_back(arena_.make<Spelling>(text, hash, is_ascii(text), is_private));
}

Identifier IdentifierTable::intern_normalized(std::string_view text) {
    if (const Identifier name = intern(text); name->is_ascii) return name;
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

Identifier IdentifierTable::mangle_private(Identifier owner, Identifier name) {
    const size_t start = owner->text.find_first_not_of('_');
    if (start == std::string_view::npos) return name;
    return intern(join(arena_, {"_", owner->text.substr(start), name->text}));
}

}  // namespace fathom::syntax
