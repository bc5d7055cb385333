// The allocator against a model: cells are zeroed, never overlap, and survive exactly while they are marked.
#include "heap/heap.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <random>
#include <vector>

#include "heap/cards.h"

namespace fathom {
namespace {

struct Allocation {
    unsigned char* bytes;
    size_t size;
    unsigned char fill;

    bool holds(unsigned char byte) const {
        return std::count(bytes, bytes + size, byte) == static_cast<ptrdiff_t>(size);
    }
};

class Model final : public Heap::Owner {
public:
    explicit Model(size_t memory) : budget({.memory = memory}), heap(budget, *this) {}

    void collect(Collection collection) override {
        heap.begin_collection(collection);
        for (const Allocation& each : live) {
            // As for a pointer on a native stack, which may be to the last byte.
            EXPECT_EQ(heap.find_cell(reinterpret_cast<uintptr_t>(each.bytes + each.size - 1)), each.bytes);
            heap.mark(each.bytes);
        }
        heap.end_collection(0);
    }

    Budget budget;
    Heap heap;
    std::vector<Allocation> live;
};

TEST(Heap, KeepsWhatIsMarkedAndReusesTheRest) {
    Model model(size_t{16} << 20);
    std::mt19937 random(1);
    const auto churn = [&] {
        model.heap.initialize();
        for (int round = 0; round < 20'000; ++round) {
            const size_t size = 1 + random() % (size_t{16} << random() % 13);
            const Allocation made{static_cast<unsigned char*>(model.heap.allocate(size)), size,
                                  static_cast<unsigned char>(round | 1)};
            ASSERT_TRUE(made.holds(0));
            ASSERT_GE(model.heap.cell_size(made.bytes), size);
            std::memset(made.bytes, made.fill, size);
            model.live.push_back(made);
            if (model.live.size() <= 100) continue;
            Allocation& dropped = model.live[random() % model.live.size()];
            ASSERT_TRUE(dropped.holds(dropped.fill));
            dropped = model.live.back();
            model.live.pop_back();
        }
    };
    EXPECT_EQ(model.budget.run(churn), Stop::None);
    EXPECT_GT(model.heap.collection_count(), 2U);
}

TEST(Heap, ReportsTheOldCellsThatWereStoredTo) {
    Model model(size_t{64} << 20);
    std::mt19937 random(2);
    const auto store_and_look = [&] {
        model.heap.initialize();
        for (int count = 0; count < 300; ++count) {
            const size_t size = 8 + random() % (size_t{16} << random() % 14);
            model.live.push_back({static_cast<unsigned char*>(model.heap.allocate(size)), size, 0});
        }
        for (int round = 0; round < 200; ++round) {
            model.collect(Collection::Young);
            const Allocation& target = model.live[random() % model.live.size()];
            const auto* address = reinterpret_cast<const char*>(target.bytes + random() % target.size);
            record_store(address);
            bool is_found = false;
            size_t visits = 0;
            model.heap.for_each_changed_cell([&](void* cell, std::span<const uintptr_t> part) {
                is_found |= cell == target.bytes && (part.empty() || card_of(part.data()) == card_of(address));
                ++visits;
            });
            ASSERT_TRUE(is_found);
            ASSERT_LE(visits, kCardSize / Heap::kCellAlignment + 1);
        }
    };
    EXPECT_EQ(model.budget.run(store_and_look), Stop::None);
}

TEST(Heap, IgnoresStoresToStacks) {
    Model model(size_t{64} << 20);
    const auto store_and_look = [&] {
        model.heap.initialize();
        model.live.push_back({static_cast<unsigned char*>(model.heap.allocate(64)), 64, 0});
        model.collect(Collection::Young);
        const auto low_bits = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(model.live[0].bytes));
        // A stack, as if its low bits were those of the cell.
        record_store(std::bit_cast<const void*>((reinterpret_cast<uintptr_t>(&low_bits) >> 32 << 32) + low_bits));
        size_t visits = 0;
        model.heap.for_each_changed_cell([&](void* /*cell*/, std::span<const uintptr_t> /*part*/) { ++visits; });
        EXPECT_EQ(visits, 0U);
    };
    EXPECT_EQ(model.budget.run(store_and_look), Stop::None);
}

TEST(Heap, EnlargesCellsThatFillMostOfTheLimit) {
    Model model(size_t{32} << 20);
    std::mt19937 random(3);
    const auto grow = [&] {
        model.heap.initialize();
        for (unsigned char fill = 1; fill <= 3; ++fill) {
            model.live.push_back({static_cast<unsigned char*>(model.heap.allocate(200'000)), 200'000, fill});
            std::memset(model.live.back().bytes, fill, 200'000);
        }
        while (model.live[0].size + model.live[1].size + model.live[2].size < size_t{28} << 20) {
            Allocation& cell = model.live[random() % 3];
            const size_t size = cell.size + random() % (cell.size / 8);
            void* larger = model.heap.enlarge(cell.bytes, size);
            if (larger == nullptr) larger = std::memcpy(model.heap.allocate(size), cell.bytes, cell.size);
            cell.bytes = static_cast<unsigned char*>(larger);
            ASSERT_TRUE(cell.holds(cell.fill));
            ASSERT_TRUE((Allocation{cell.bytes + cell.size, size - cell.size, 0}.holds(0)));
            cell.size = size;
            std::memset(cell.bytes, cell.fill, size);
        }
        const size_t used = model.budget.memory_used();
        model.live.clear();
        model.collect(Collection::Full);
        EXPECT_GT(used, size_t{28} << 20);
        EXPECT_LT(model.budget.memory_used(), size_t{1} << 20);
    };
    EXPECT_EQ(model.budget.run(grow), Stop::None);
}

TEST(Heap, EndsTheRunWhenNothingCanBeFreed) {
    Model model(size_t{4} << 20);
    const auto hoard = [&] {
        model.heap.initialize();
        for (;;) model.live.push_back({static_cast<unsigned char*>(model.heap.allocate(4000)), 4000, 0});
    };
    EXPECT_EQ(model.budget.run(hoard), Stop::Memory);
    EXPECT_GT(model.live.size(), 900U);
}

}  // namespace
}  // namespace fathom
