// A code object as programs and tracers see it: a row of places. There is one for each instruction, one for each
// waypoint, and one wherever a frame starts or resumes. `f_lasti` is twice the number of a place.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/code/code.h"

namespace fathom {

struct Place {
    enum class Kind : uint8_t { Start, Resumption, Waypoint, Instruction, Implicit };

    SourceRange range;
    uint32_t offset;  // of its instruction, or of one next to it
    // The first waypoint on each way out, or zero.
    uint32_t on_fall;
    uint32_t on_jump;
    Kind kind;
    bool is_in_comprehension;
};

class Outline {
public:
    // The code must be linked. Its outline lives as long as it does.
    Outline(Vm& vm, Code& code);

    std::span<const Place> places() const { return {places_, header_->place_count}; }
    const Place& operator[](uint32_t place) const { return places_[place]; }
    // The place of the instruction at an offset from Code::entry.
    uint32_t place_at(uint32_t offset) const { return offset < header_->offset_count ? place_numbers_[offset] : 0; }
    // The offset at which the body starts, after the making of cells and of the generator.
    uint32_t start() const { return header_->start; }
    // The place that a branch leads to.
    uint32_t destination(const Code& code, uint32_t branch, bool jumps) const;

private:
    struct Header {
        uint32_t place_count;
        uint32_t offset_count;
        uint32_t start;
    };
    class Builder;

    const Header* header_;
    const uint32_t* place_numbers_;
    const Place* places_;
};

// Whether the instruction may either jump or go on.
constexpr bool is_branch(Op op) {
    return info_of(op).operands[2] == Operand::Target && op != Op::Jump && op != Op::Loop;
}

}  // namespace fathom
