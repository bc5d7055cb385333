// Interned names. Two identifiers of one table are equal just when their pointers are.
#pragma once

#include <string_view>

#include "base/arena.h"
#include "syntax/index_table.h"

namespace fathom::syntax {

struct Spelling {
    std::string_view text;
    uint64_t hash;
    bool is_ascii;
    bool is_private;  // `__name`, which a class mangles
};

using Identifier = const Spelling*;

class IdentifierTable {
public:
    explicit IdentifierTable(Arena& arena) : arena_(arena), index_(arena), spellings_(arena) {}

    // `text` must live as long as the arena.
    Identifier intern(std::string_view text);
    // For a name as the source spells it: non-ASCII names are compared in the normal form NFKC.
    Identifier intern_normalized(std::string_view text);
    // `__name` inside `class Owner` is `_Owner__name`. `owner` is null outside classes.
    Identifier mangle(Identifier owner, Identifier name) {
        return name->is_private && owner != nullptr ? mangle_private(owner, name) : name;
    }

private:
    Identifier mangle_private(Identifier owner, Identifier name);

    Arena& arena_;
    IndexTable index_;
    ArenaVector<Identifier> spellings_;
};

}  // namespace fathom::syntax
