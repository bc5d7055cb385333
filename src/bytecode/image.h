// The stored form of a tree of units: compact, free of pointers, and readable one unit at a time, so that importing a
// module decodes only the functions that run. Images come from Fathom's own compiler alone, and are trusted.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/arena.h"
#include "bytecode/unit.h"

namespace fathom {

// The bytes live in the arena.
std::string_view write_image(Arena& arena, const Unit& root);

// One unit of an image. Text in what it returns points into the image; arrays live in the arena.
class StoredUnit {
public:
    static StoredUnit root_of(std::string_view image);
    StoredUnit(const char* image, uint32_t offset) : image_(image), offset_(offset) {}

    uint32_t offset() const { return offset_; }
    UnitHeader header() const;
    UnitBody body(Arena& arena) const;
    UnitPositions positions(Arena& arena) const;
    UnitRoutes routes(Arena& arena) const;
    uint32_t child_count() const;
    StoredUnit child(uint32_t index) const;  // in constant time

private:
    const char* image_;
    uint32_t offset_;
};

}  // namespace fathom
