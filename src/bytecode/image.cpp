// An image is the offset of its root unit, and then texts and units. Children come before their parent.
//
// A unit is three words (the offsets of its body and its positions, and how many children it has), a word for each
// child, and then its header, body, positions and routes. All else is variable-length integers. A text is an offset and
// a length, so one that repeats is stored once.
#include "bytecode/image.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "syntax/index_table.h"

namespace fathom {
namespace {

enum UnitWord : uint32_t { kBodyWord, kPositionsWord, kChildCountWord, kFirstChildWord };
constexpr size_t kWordSize = sizeof(uint32_t);

// Each transfer() is written once, and serves both the writer and the reader.

template <class Stream, class Header>
void transfer_header(Stream& stream, Header& header) {
    stream.text(header.name);
    stream.text(header.qualified_name);
    stream.number(header.has_docstring);
    if (header.has_docstring) stream.text(header.docstring);
    stream.numbers(header.flags, header.first_line, header.positional_count, header.positional_only_count,
                   header.keyword_only_count, header.local_count, header.register_count, header.free_count);
}

template <class Stream, class Stored>
void transfer_constant(Stream& stream, Stored& constant) {
    stream.number(constant.kind);
    switch (constant.kind) {
        case ConstantKind::Integer: return stream.signed_number(constant.integer);
        case ConstantKind::Complex: stream.real(constant.imaginary); [[fallthrough]];
        case ConstantKind::Float: return stream.real(constant.real);
        case ConstantKind::BigInteger:
        case ConstantKind::String:
        case ConstantKind::Bytes: return stream.text(constant.text);
        case ConstantKind::Tuple:
        case ConstantKind::FrozenSet: return stream.array(constant.items, [&](auto& item) { stream.number(item); });
        default: return;
    }
}

template <class Stream, class Body>
void transfer_body(Stream& stream, Body& body) {
    stream.array(body.locals, [&](auto& local) {
        stream.text(local.name);
        stream.number(local.kind);
    });
    stream.array(body.free_names, [&](auto& name) { stream.text(name); });
    stream.array(body.constants, [&](auto& constant) { transfer_constant(stream, constant); });
    stream.array(body.instructions, [&](auto& instruction) {
        stream.numbers(instruction.op, instruction.flag, instruction.live);
        const auto& operands = info_of(instruction.op).operands;
        if (operands[0] != Operand::Unused) stream.signed_number(instruction.a);
        if (operands[1] != Operand::Unused) stream.signed_number(instruction.b);
        if (operands[2] != Operand::Unused) stream.signed_number(instruction.c);
    });
    stream.array(body.handlers, [&](auto& handler) {
        stream.numbers(handler.begin, handler.end, handler.target, handler.exception_register);
    });
}

template <class Stream, class Positions>
void transfer_positions(Stream& stream, Positions& positions) {
    uint32_t line = 0;
    const auto transfer_range = [&](auto& range) {
        stream.difference(range.line, line);
        line = range.line;
        stream.difference(range.end_line, line);
        stream.numbers(range.column, range.end_column);
    };
    stream.array(positions.ranges, transfer_range);
    stream.array(positions.comprehensions,
                 [&](auto& comprehension) { stream.numbers(comprehension.begin, comprehension.end); });
}

template <class Stream, class Routes>
void transfer_routes(Stream& stream, Routes& routes) {
    stream.number(routes.first_waypoint);
    stream.array(routes.waypoints, [&](auto& waypoint) {
        auto& range = waypoint.range;
        stream.numbers(range.line, range.column, range.end_column, waypoint.position, waypoint.next);
        stream.difference(range.end_line, range.line);
    });
    stream.array(routes.passages, [&](auto& passage) {
        stream.numbers(passage.position, passage.on_fall, passage.on_jump, passage.is_implicit);
    });
}

// Bytes in scratch memory. A writer asks for room, fills some of it, and says where it stopped.
class Output {
public:
    explicit Output(Budget& budget) : budget_(budget) { move_to_larger(0); }
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    ~Output() { budget_.release_scratch(begin_); }

    char* data() const { return begin_; }
    size_t size() const { return static_cast<size_t>(cursor_ - begin_); }
    char* room_for(size_t bytes) {
        if (bytes > static_cast<size_t>(end_ - cursor_)) [[unlikely]]
            move_to_larger(bytes);
        return cursor_;
    }
    void end_at(char* place) { cursor_ = place; }
    // Starts afresh, with some bytes that will be filled in later.
    void reset(size_t bytes) {
        end_at(begin_);
        end_at(room_for(bytes) + bytes);
    }

private:
    [[gnu::noinline]] void move_to_larger(size_t extra) {
        constexpr size_t kLeastRoom = 960;
        const size_t capacity = size() + std::max({size(), extra, kLeastRoom});
        char* larger = static_cast<char*>(budget_.allocate_scratch(capacity));
        cursor_ = std::copy(begin_, cursor_, larger);
        end_ = larger + capacity;
        if (char* old = std::exchange(begin_, larger)) budget_.release_scratch(old);
    }

    Budget& budget_;
    char* begin_ = nullptr;
    char* cursor_ = nullptr;
    char* end_ = nullptr;
};

class Writer {
public:
    explicit Writer(Arena& arena)
        : arena_(arena), image_(arena.budget()), unit_(arena.budget()), texts_(arena), text_index_(arena) {}

    std::string_view write(const Unit& root) {
        image_.reset(kWordSize);
        const uint32_t offset = write_unit(root);
        std::memcpy(image_.data(), &offset, kWordSize);
        return {static_cast<char*>(std::memcpy(arena_.allocate(image_.size()), image_.data(), image_.size())),
                image_.size()};
    }

    template <class Number>
    void number(Number value) {
        numbers(value);
    }
    template <class... Numbers>
    [[gnu::always_inline]] void numbers(Numbers... values) {
        constexpr size_t kLongestNumber = 10;
        char* place = unit_.room_for(kLongestNumber * sizeof...(values));
        ((place = encode(place, static_cast<uint64_t>(values))), ...);
        unit_.end_at(place);
    }
    [[gnu::always_inline]] void signed_number(int64_t value) {
        numbers((static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63));
    }
    void difference(uint32_t value, uint32_t base) { signed_number(int64_t{value} - base); }
    // Round numbers end in zero bits, which this way take no room.
    void real(double value) { number(__builtin_bswap64(std::bit_cast<uint64_t>(value))); }

    void text(std::string_view value) {
        arena_.budget().poll_bytes(value.size());
        const uint64_t hash = syntax::hash_text(value);
        uint32_t index =
            text_index_.find(hash, [&](uint32_t place) { return syntax::is_same_text(texts_[place].text, value); });
        if (index == syntax::IndexTable::kMissing) {
            index = static_cast<uint32_t>(texts_.size());
            text_index_.add(hash, index);
            texts_.push_back({value, append(value)});
        }
        numbers(texts_[index].offset, value.size());
    }

    template <class Element, class Transfer>
    void array(std::span<const Element> elements, const Transfer& transfer) {
        number(elements.size());
        for (const Element& element : elements) {
            arena_.budget().poll();
            transfer(element);
        }
    }

private:
    struct StoredText {
        std::string_view text;
        uint32_t offset;
    };

    static char* encode(char* place, uint64_t bits) {
        for (; bits >= 0x80; bits >>= 7) *place++ = static_cast<char>(bits | 0x80);
        *place = static_cast<char>(bits);
        return place + 1;
    }

    uint32_t append(std::string_view bytes) {
        const size_t offset = image_.size();
        if (offset + bytes.size() > UINT32_MAX) arena_.budget().stop(Stop::Memory);
        image_.end_at(std::copy(bytes.begin(), bytes.end(), image_.room_for(bytes.size())));
        return static_cast<uint32_t>(offset);
    }

    uint32_t write_unit(const Unit& unit) {
        arena_.budget().guard_stack();
        ArenaVector<uint32_t> words(kFirstChildWord, arena_);
        words[kChildCountWord] = static_cast<uint32_t>(unit.children.size());
        for (const Unit* child : unit.children) words.push_back(write_unit(*child));
        // The unit is gathered aside, because its texts go into the image meanwhile.
        unit_.reset(words.size() * kWordSize);
        transfer_header(*this, unit.header);
        words[kBodyWord] = static_cast<uint32_t>(unit_.size());
        transfer_body(*this, unit.body);
        words[kPositionsWord] = static_cast<uint32_t>(unit_.size());
        transfer_positions(*this, unit.positions);
        transfer_routes(*this, unit.routes);
        std::memcpy(unit_.data(), words.data(), words.size() * kWordSize);
        return append({unit_.data(), unit_.size()});
    }

    Arena& arena_;
    Output image_;
    Output unit_;
    ArenaVector<StoredText> texts_;
    syntax::IndexTable text_index_;
};

class Reader {
public:
    // Only arrays need the arena.
    Reader(const char* image, size_t offset, Arena* arena) : image_(image), cursor_(image + offset), arena_(arena) {}

    template <class Number>
    void number(Number& value) {
        value = static_cast<Number>(next());
    }
    template <class... Numbers>
    void numbers(Numbers&... values) {
        (number(values), ...);
    }
    template <class Number>
    void signed_number(Number& value) {
        value = static_cast<Number>(next_signed());
    }
    void difference(uint32_t& value, uint32_t base) { value = static_cast<uint32_t>(base + next_signed()); }
    void real(double& value) { value = std::bit_cast<double>(__builtin_bswap64(next())); }

    void text(std::string_view& value) {
        const char* begin = image_ + next();
        value = {begin, next()};
    }

    template <class Element, class Transfer>
    void array(std::span<const Element>& elements, const Transfer& transfer) {
        const size_t count = next();
        Element* first = ArenaAllocator<Element>(*arena_).allocate(count);
        for (size_t i = 0; i < count; ++i) transfer(*new (first + i) Element{});
        elements = {first, count};
    }

private:
    [[gnu::always_inline]] uint64_t next() {
        uint64_t bits = static_cast<uint8_t>(*cursor_++);
        if (bits < 0x80) return bits;
        bits &= 0x7F;
        for (int shift = 7;; shift += 7) {
            const auto byte = static_cast<uint8_t>(*cursor_++);
            bits |= uint64_t{byte & 0x7FU} << shift;
            if (byte < 0x80) return bits;
        }
    }

    int64_t next_signed() {
        const uint64_t bits = next();
        return static_cast<int64_t>((bits >> 1) ^ (0 - (bits & 1)));
    }

    const char* image_;
    const char* cursor_;
    Arena* arena_;
};

uint32_t word_at(const char* words, size_t index) {
    uint32_t word = 0;
    std::memcpy(&word, words + index * kWordSize, kWordSize);
    return word;
}

}  // namespace

std::string_view write_image(Arena& arena, const Unit& root) { return Writer(arena).write(root); }

StoredUnit StoredUnit::root_of(std::string_view image) { return {image.data(), word_at(image.data(), 0)}; }

uint32_t StoredUnit::child_count() const { return word_at(image_ + offset_, kChildCountWord); }

StoredUnit StoredUnit::child(uint32_t index) const {
    return {image_, word_at(image_ + offset_, kFirstChildWord + index)};
}

UnitHeader StoredUnit::header() const {
    Reader reader(image_, offset_ + (kFirstChildWord + child_count()) * kWordSize, nullptr);
    UnitHeader header;
    transfer_header(reader, header);
    return header;
}

UnitBody StoredUnit::body(Arena& arena) const {
    Reader reader(image_, offset_ + word_at(image_ + offset_, kBodyWord), &arena);
    UnitBody body;
    transfer_body(reader, body);
    return body;
}

UnitPositions StoredUnit::positions(Arena& arena) const {
    Reader reader(image_, offset_ + word_at(image_ + offset_, kPositionsWord), &arena);
    UnitPositions positions;
    transfer_positions(reader, positions);
    return positions;
}

UnitRoutes StoredUnit::routes(Arena& arena) const {
    Reader reader(image_, offset_ + word_at(image_ + offset_, kPositionsWord), &arena);
    UnitPositions skipped;
    transfer_positions(reader, skipped);
    UnitRoutes routes;
    transfer_routes(reader, routes);
    return routes;
}

}  // namespace fathom
