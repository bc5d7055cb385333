#include "runtime/code/outline.h"

#include <algorithm>

#include "base/arena.h"
#include "runtime/code/linked_code.h"
#include "runtime/vm.h"

namespace fathom {

// Code::outline holds the header, the number of a place for each offset, and the places.
class Outline::Builder {
public:
    Builder(Vm& vm, Code& code)
        : vm_(vm), code_(code), arena_(vm), places_(arena_), numbers_(arena_), waypoint_places_(1, 0, arena_) {}

    ByteBuffer* build() {
        const UnitRoutes routes = code_.unit().routes(arena_);
        const uint32_t line = code_.name->equals("<module>") ? 0 : code_.first_line;
        places_.push_back({{line, std::max(line, 1U), 0, 0}, 0, routes.first_waypoint, 0, Place::Kind::Start, false});
        add_instructions(routes);
        for (Place& place : places_) {
            place.on_fall = waypoint_places_[place.on_fall];
            place.on_jump = waypoint_places_[place.on_jump];
        }
        ByteBuffer* buffer = ByteBuffer::create(
            vm_, sizeof(Header) + numbers_.size() * sizeof(uint32_t) + places_.size() * sizeof(Place));
        auto* header = buffer->data<Header>();
        *header = {static_cast<uint32_t>(places_.size()), code_.instruction_count, start_};
        uint32_t* end_of_numbers = std::ranges::copy(numbers_, reinterpret_cast<uint32_t*>(header + 1)).out;
        std::ranges::copy(places_, reinterpret_cast<Place*>(end_of_numbers));
        return buffer;
    }

private:
    void add_instructions(UnitRoutes routes) {
        const UnitPositions positions = code_.unit().positions(arena_);
        std::span comprehensions = positions.comprehensions;
        Instruction* instruction = code_.entry;
        for (uint32_t position = 0; position < positions.ranges.size(); ++position) {
            vm_.poll();
            const bool is_at_start = instruction == code_.entry + start_;
            if (instruction->op == Op::Charge) ++instruction;
            const auto offset = static_cast<uint32_t>(instruction - code_.entry);
            while (!comprehensions.empty() && comprehensions[0].end <= position)
                comprehensions = comprehensions.subspan(1);
            const bool is_inside = !comprehensions.empty() && comprehensions[0].begin <= position;
            add_waypoints(routes.waypoints, position, offset, is_inside);
            Passage passage = {};
            if (!routes.passages.empty() && routes.passages[0].position == position) {
                passage = routes.passages[0];
                routes.passages = routes.passages.subspan(1);
            }
            const bool is_implicit = passage.is_implicit || is_bookkeeping(*instruction);
            Place place{moved(positions.ranges[position]),
                        offset,
                        passage.on_fall,
                        passage.on_jump,
                        is_implicit ? Place::Kind::Implicit : Place::Kind::Instruction,
                        is_inside};
            const Op op = instruction->op;
            instruction = following(instruction);
            numbers_.resize(static_cast<size_t>(instruction - code_.entry), static_cast<uint32_t>(places_.size()));
            places_.push_back(place);
            if (op == Op::MakeGenerator || (op == Op::MakeCell && is_at_start))
                start_ = static_cast<uint32_t>(numbers_.size());
            place.kind = Place::Kind::Resumption;
            if (op == Op::Yield || op == Op::Delegate) places_.push_back(place);
        }
        // These lie before a return that the layout has moved up.
        add_waypoints(routes.waypoints, UINT32_MAX, places_.back().offset, false);
    }

    void add_waypoints(std::span<const Waypoint>& rest, uint32_t position, uint32_t offset, bool is_inside) {
        for (; !rest.empty() && rest[0].position <= position; rest = rest.subspan(1)) {
            vm_.poll();
            waypoint_places_.push_back(static_cast<uint32_t>(places_.size()));
            places_.push_back({moved(rest[0].range), offset, rest[0].next, 0, Place::Kind::Waypoint, is_inside});
        }
    }

    SourceRange moved(SourceRange range) const { return with_lines_moved(code_, range); }

    Vm& vm_;
    Code& code_;
    Arena arena_;
    ArenaVector<Place> places_;
    ArenaVector<uint32_t> numbers_;
    ArenaVector<uint32_t> waypoint_places_;
    uint32_t start_ = 0;
};

Outline::Outline(Vm& vm, Code& code) {
    if (code.outline == nullptr) code.outline = Builder(vm, code).build();
    header_ = code.outline->data<Header>();
    place_numbers_ = reinterpret_cast<const uint32_t*>(header_ + 1);
    places_ = reinterpret_cast<const Place*>(place_numbers_ + header_->offset_count);
}

uint32_t Outline::destination(const Code& code, uint32_t branch, bool jumps) const {
    const Place& place = places_[branch];
    if (const uint32_t waypoint = jumps ? place.on_jump : place.on_fall) return waypoint;
    Instruction* next = jumps ? target_of(code.entry + place.offset) : following(code.entry + place.offset);
    while (next->op == Op::Charge || next->op == Op::CountSteps || next->op == Op::Milestone || next->op == Op::Jump) {
        next = next->op == Op::Jump ? target_of(next) : next + 1;
    }
    return place_at(static_cast<uint32_t>(next - code.entry));
}

}  // namespace fathom
