#include "compiler/constant_pool.h"

#include <algorithm>
#include <bit>
#include <memory>

namespace fathom::compiler {

using namespace syntax;

namespace {

static_assert(static_cast<int>(Datum::Kind::FrozenSet) == static_cast<int>(ConstantKind::FrozenSet));

uint64_t bits_of(double number) { return std::bit_cast<uint64_t>(number); }

uint64_t hash_of(const Constant& constant) {
    if (!constant.text.empty()) return hash_text(constant.text);
    uint64_t hash = mix_hash(static_cast<uint64_t>(constant.kind) << 56, constant.integer);
    hash = mix_hash(mix_hash(hash, bits_of(constant.real)), bits_of(constant.imaginary));
    for (const uint32_t item : constant.items) hash = mix_hash(hash, item);
    return hash;
}

bool are_identical(const Constant& left, const Constant& right) {
    return left.kind == right.kind && left.integer == right.integer && bits_of(left.real) == bits_of(right.real) &&
           bits_of(left.imaginary) == bits_of(right.imaginary) && left.text == right.text &&
           std::equal(left.items.begin(), left.items.end(), right.items.begin(), right.items.end());
}

}  // namespace

int32_t ConstantPool::add(const Constant& constant) {
    arena_.budget().poll(1 + constant.text.size() / 64);
    const uint64_t hash = hash_of(constant);
    const uint32_t found =
        index_.find(hash, [&](uint32_t index) { return are_identical(constants_[index], constant); });
    return found != IndexTable::kMissing ? static_cast<int32_t>(found) : append(constant, hash);
}

int32_t ConstantPool::add_name(Identifier name) {
    // A tree that a program built may have an empty name.
    if (name->text.empty()) return add_string({});
    arena_.budget().poll(1 + name->text.size() / 64);
    const uint32_t found = index_.find(name->hash, [&](uint32_t index) {
        return constants_[index].kind == ConstantKind::String && is_same_text(constants_[index].text, name->text);
    });
    if (found != IndexTable::kMissing) return static_cast<int32_t>(found);
    return append({.kind = ConstantKind::String, .text = name->text}, name->hash);
}

int32_t ConstantPool::append(const Constant& constant, uint64_t hash) {
    constexpr size_t kUsualCount = 15;
    if (constants_.empty()) constants_.reserve(kUsualCount);
    index_.add(hash, constants_.size());
    constants_.push_back(constant);
    return static_cast<int32_t>(constants_.size() - 1);
}

int32_t ConstantPool::add(const Datum& datum) {
    arena_.budget().guard_stack();
    ArenaVector<uint32_t> items(arena_);
    items.reserve(datum.items.size());
    for (const Datum* item : datum.items) items.push_back(add(*item));
    return add(
        Constant{static_cast<ConstantKind>(datum.kind), datum.integer, datum.real, datum.imaginary, datum.text, items});
}

int32_t ConstantPool::add_names(std::span<const Identifier> names) {
    ArenaVector<uint32_t> items(arena_);
    for (const Identifier name : names) items.push_back(add_name(name));
    return add(Constant{.kind = ConstantKind::Tuple, .items = items});
}

std::span<const Constant> ConstantPool::finish() const {
    Constant* first = ArenaAllocator<Constant>(arena_).allocate(constants_.size());
    return {first, std::uninitialized_copy(constants_.begin(), constants_.end(), first)};
}

}  // namespace fathom::compiler
