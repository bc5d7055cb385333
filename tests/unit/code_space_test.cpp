// The space for machine code: what each page allows, and that a refusal spares the code that is there already.
#include "base/code_space.h"

#include <gtest/gtest.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include "base/function_ref.h"
#include "base/sanitizers.h"
#include "machine/resource_limits.h"

namespace fathom {
namespace {

constexpr size_t kMebibyte = size_t{1} << 20;

// As in /proc, such as "r-xp". Empty where nothing is mapped.
std::string protection_of(const void* pointer) {
    const auto address = std::bit_cast<uintptr_t>(pointer);
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
        const uintptr_t begin = std::stoull(line, nullptr, 16);
        const uintptr_t end = std::stoull(line.substr(line.find('-') + 1), nullptr, 16);
        if (begin <= address && address < end) return line.substr(line.find(' ') + 1, 4);
    }
    return "";
}

size_t bytes_in_status(const std::string& field) {
    std::ifstream status("/proc/self/status");
    std::string line;
    while (std::getline(status, line) && !line.starts_with(field)) continue;
    return std::stoull(line.substr(field.size())) << 10;
}

// Null if it is refused.
const char* install_filled(CodeSpace& space, size_t size, uint8_t byte) {
    const char* const place = space.next_code();
    return space.install(std::vector<uint8_t>(size, byte)) ? place : nullptr;
}

bool is_code(const char* place, size_t size, char byte) {
    return place != nullptr && protection_of(place) == "r-xp" && protection_of(place + size - 1) == "r-xp" &&
           std::all_of(place, place + size, [&](char each) { return each == byte; });
}

// For what changes the process for good.
bool holds_in_child(FunctionRef<bool()> condition) {
    const pid_t child = fork();
    if (child == 0) _exit(condition() ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
}

bool forbid_new_code() {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    const scmp_arg_cmp is_executable{2, SCMP_CMP_MASKED_EQ, PROT_EXEC, PROT_EXEC};
    return seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EACCES), SCMP_SYS(mprotect), 1, &is_executable) == 0 &&
           seccomp_load(filter) == 0;
}

class CodeSpaceTest : public testing::Test {
protected:
    void SetUp() override { ASSERT_TRUE(space_.claim()); }

    CodeSpace space_;
};

TEST_F(CodeSpaceTest, PacksPiecesIntoPagesThatCannotBeWritten) {
    const char* const first = install_filled(space_, 33, 1);
    const char* const second = install_filled(space_, CodeSpace::kLargestPiece, 2);
    EXPECT_EQ(std::bit_cast<uintptr_t>(first) % CodeSpace::kCodeSize, 0);
    EXPECT_EQ(second - first, 64);
    EXPECT_TRUE(is_code(first, 33, 1) && is_code(second, CodeSpace::kLargestPiece, 2));
    EXPECT_EQ(install_filled(space_, CodeSpace::kLargestPiece + 1, 3), nullptr);
    EXPECT_EQ(space_.used_bytes(), 64 + CodeSpace::kLargestPiece);
}

#ifdef __x86_64__
TEST_F(CodeSpaceTest, RunsWhatItHolds) {
    std::vector<int (*)()> functions;
    for (uint8_t number = 0; number < 200; ++number) {
        const uint8_t returns_number[] = {0xB8, number, 0, 0, 0, 0xC3};
        ASSERT_NE(install_filled(space_, 1000, 0), nullptr);  // the sanitizers read what precedes a function
        functions.push_back(std::bit_cast<int (*)()>(space_.next_code()));
        ASSERT_TRUE(space_.install(returns_number));
    }
    for (size_t index = 0; index < functions.size(); ++index) EXPECT_EQ(functions[index](), index);
}
#endif

TEST_F(CodeSpaceTest, KeepsDataBeyondAGap) {
    const char* const code = space_.next_code();
    char* const first = static_cast<char*>(space_.allocate_data(1));
    char* const rest = static_cast<char*>(space_.allocate_data(CodeSpace::kDataSize - 16));
    EXPECT_EQ(first - code, CodeSpace::kCodeSize + CodeSpace::kGapSize);
    EXPECT_EQ(rest - first, 16);
    EXPECT_EQ(protection_of(first + CodeSpace::kDataSize - 1), "rw-p");
    EXPECT_EQ(protection_of(first - 1), "---p");
    EXPECT_EQ(space_.allocate_data(1), nullptr);
    EXPECT_EQ(space_.allocate_data(SIZE_MAX), nullptr);
}

TEST_F(CodeSpaceTest, FillsUpAndStartsAgain) {
    const char* const begin = space_.next_code();
    for (int round = 0; round < 2; ++round) {
        char* const data = static_cast<char*>(space_.allocate_data(1));
        EXPECT_EQ(std::exchange(*data, 1), 0);
        for (size_t size = 100'001; size != 0; size /= 7) {
            while (install_filled(space_, size, 1) != nullptr) continue;
        }
        EXPECT_EQ(space_.next_code() - begin, CodeSpace::kCodeSize - Region::kGranule);
        space_.clear();
        EXPECT_TRUE(space_.used_bytes() == 0 && space_.next_code() == begin);
        EXPECT_TRUE(protection_of(begin) == "---p" && protection_of(data) == "---p");
    }
}

TEST_F(CodeSpaceTest, IsNotSharedWithAChild) {
    const char* const place = install_filled(space_, 32, 1);
    EXPECT_TRUE(holds_in_child([&] { return is_code(install_filled(space_, 32, 2), 32, 2); }));
    EXPECT_EQ(place[32], 0);
}

TEST_F(CodeSpaceTest, LendsTheRangeOfTheProcessToOneAtATime) {
    EXPECT_TRUE(holds_in_child([] {
        const char* const range = CodeSpace::set_aside();
        const auto gets_range = [&](CodeSpace& space) { return space.claim() && install_filled(space, 1, 1) == range; };
        if (CodeSpace passing; !gets_range(passing)) return false;
        CodeSpace holder;
        CodeSpace other;
        CodeSpace heir;
        if (CodeSpace::set_aside() != range || !gets_range(holder) || gets_range(other)) return false;
        CodeSpace::take_back();
        return gets_range(heir) && install_filled(holder, 1, 1) == nullptr;
    }));
}

TEST_F(CodeSpaceTest, SparesEarlierCodeWhenAPolicyRefuses) {
    const char* const earlier = install_filled(space_, 32, 1);
    EXPECT_TRUE(holds_in_child([&] {
        CodeSpace empty;
        return forbid_new_code() && install_filled(space_, 32, 2) == nullptr && is_code(earlier, 32, 1) &&
               empty.claim() && install_filled(empty, 32, 2) == nullptr && protection_of(empty.next_code()) == "---p";
    }));
}

// AddressSanitizer cannot run under these limits.
#ifndef FATHOM_ASAN
TEST_F(CodeSpaceTest, SparesEarlierCodeAtTheLimitOnData) {
    const char* const earlier = install_filled(space_, 32, 1);
    const std::vector<uint8_t> piece(CodeSpace::kLargestPiece);
    // Each amount lets one more granule through.
    for (size_t room = 0; room < CodeSpace::kLargestPiece + 4 * Region::kGranule; room += Region::kGranule) {
        EXPECT_TRUE(holds_in_child([&] {
            lower_limit(RLIMIT_DATA, bytes_in_status("VmData:") + room);
            const bool is_installed = space_.install(piece);
            return is_code(earlier, 32, 1) && space_.next_code() == earlier + 32 + (is_installed ? piece.size() : 0);
        })) << room;
    }
}

TEST_F(CodeSpaceTest, TakesOnlyWhatItUsesOfALimitOnAddresses) {
    EXPECT_TRUE(holds_in_child([] {
        lower_limit(RLIMIT_AS, bytes_in_status("VmSize:") + 4 * kMebibyte);
        CodeSpace space;
        if (!space.claim()) return false;
        for (int round = 0; round < 8; ++round) {
            const char* const first = install_filled(space, 32, 1);
            const char* const second = install_filled(space, 100'000, 2);
            if (space.allocate_data(kMebibyte) == nullptr || space.allocate_data(8 * kMebibyte) != nullptr)
                return false;
            if (!is_code(first, 32, 1) || !is_code(second, 100'000, 2)) return false;
            space.clear();
        }
        return true;
    }));
}
#endif

}  // namespace
}  // namespace fathom
