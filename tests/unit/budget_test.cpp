// Limits end a run from any depth, and give back what it held.
#include "base/budget.h"

#include <gtest/gtest.h>

#include "base/ticker.h"

#include "base/arena.h"
#include "base/scratch.h"

namespace fathom {
namespace {

constexpr size_t kMebibyte = size_t{1} << 20;

[[gnu::noinline]] size_t descend(Budget& budget, size_t depth) {
    budget.guard_stack();
    const volatile size_t kept = depth;
    return depth == 0 ? 0 : descend(budget, depth - 1) + (kept != 0 ? 1 : 0);
}

TEST(Budget, DepthIsOnlyMemory) {
    Budget budget({.memory = 1024 * kMebibyte});
    size_t reached = 0;
    EXPECT_EQ(budget.run([&] { reached = descend(budget, 1'000'000); }), Stop::None);
    EXPECT_EQ(reached, 1'000'000U);
    EXPECT_EQ(budget.memory_used(), 0U);
}

TEST(Budget, EndlessRecursionMeetsTheMemoryLimit) {
    Budget budget({.memory = 16 * kMebibyte});
    EXPECT_EQ(budget.run([&] { descend(budget, SIZE_MAX); }), Stop::Memory);
    EXPECT_LE(budget.peak_memory(), 16 * kMebibyte);
    EXPECT_EQ(budget.memory_used(), 0U);
}

TEST(Budget, AStopTakesScratchMemoryBack) {
    Budget budget({.steps = 100'000});
    const auto hoard = [&] {
        Arena arena(budget);
        ScratchVector<int> numbers(budget);
        for (;; budget.poll()) numbers.push_back(*arena.make<int>(1));
    };
    EXPECT_EQ(budget.run(hoard), Stop::Steps);
    EXPECT_EQ(budget.memory_used(), 0U);
}

TEST(Budget, TheStepLimitIsExact) {
    Budget budget({.steps = 100});
    EXPECT_EQ(budget.run([&] { budget.poll(100); }), Stop::None);
    EXPECT_EQ(budget.run([&] { budget.poll(101); }), Stop::Steps);
}

TEST(Budget, UncountedStepsAreForgivenEvenWhenNested) {
    Budget budget({.steps = 100});
    const auto work = [&] {
        budget.poll(7);
        const Budget::Uncounted outer(budget);
        budget.poll(50'000);
        const Budget::Uncounted inner(budget);
        budget.poll(50'000);
    };
    EXPECT_EQ(budget.run(work), Stop::None);
    EXPECT_EQ(budget.steps(), 7U);
}

TEST(Budget, AStopWaitsForAShortUndividedChangeOnly) {
    Budget budget({.steps = 100});
    for (const int length : {3, 1000}) {
        int done = 0;
        const auto work = [&] {
            {
                const Budget::Undivided undivided(budget);
                for (; done < length; ++done) budget.poll(50'000);
            }
            done = -1;
        };
        EXPECT_EQ(budget.run(work), Stop::Steps);
        EXPECT_TRUE(length == 3 ? done == 3 : done > 0 && done < 100) << done;
    }
}

TEST(Budget, ARepairRunsOnlyIfItsStackIsDropped) {
    Budget budget({});
    int repairs = 0;
    const auto count = [&] { ++repairs; };
    const auto work = [&] {
        const Budget::Repair dropped(budget, count);
        { const Budget::Repair unneeded(budget, count); }
        budget.suspend();
        budget.stop(Stop::Time);
    };
    EXPECT_EQ(budget.run(work), Stop::None);
    EXPECT_TRUE(budget.is_suspended() && repairs == 0);
    EXPECT_EQ(budget.resume(), Stop::Time);
    EXPECT_TRUE(!budget.is_suspended() && repairs == 1);
}

TEST(Budget, ATickerStopsWorkThatCountsNothing) {
    Budget budget({.nanoseconds = 1'000'000});
    ThreadTicker ticker;
    const ThreadTicker::Watch watch(ticker, budget);
    const auto spin = [&] {
        for (;;) budget.poll(0);
    };
    EXPECT_EQ(budget.run(spin), Stop::Time);
    EXPECT_EQ(budget.steps(), 0U);
}

TEST(Budget, CodeThatNeverPollsIsCut) {
    SignalTicker::prepare();
    for (const bool is_library : {true, false}) {
        Budget budget({.nanoseconds = 1'000'000});
        using enum SignalTicker::Cutting;
        const SignalTicker ticker(budget, is_library ? InLibraries : Anywhere);
        const auto spin = [&] {
            const Budget::InLibrary in_library(budget, is_library);
            for (;;) asm volatile("");
        };
        EXPECT_EQ(budget.run(spin), Stop::Time);
        EXPECT_EQ(budget.has_spoiled_heap(), !is_library);
    }
}

TEST(Budget, AnInterruptStopsALoop) {
    Budget budget({});
    const auto spin = [&] {
        budget.interrupt();
        for (;;) budget.poll();
    };
    EXPECT_EQ(budget.run(spin), Stop::Interrupt);
}

}  // namespace
}  // namespace fathom
