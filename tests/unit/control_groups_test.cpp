// The limits of control groups, in made-up hierarchies.
#include "machine/control_groups.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

namespace fathom {
namespace {

class ControlGroupsTest : public testing::Test {
protected:
    void SetUp() override { ASSERT_NE(mkdtemp(root_.data()), nullptr); }
    void TearDown() override { std::filesystem::remove_all(root_); }

    void write(const char* name, const char* text) const {
        const std::filesystem::path path = root_ + name;
        std::filesystem::create_directories(path.parent_path());
        std::ofstream(path) << text << "\n";
    }

    std::string root_ = testing::TempDir() + "/fathom-XXXXXX";
};

TEST_F(ControlGroupsTest, TakesTheLeastOfNestedGroups) {
    write("/pod/cpu.max", "250000 100000");
    write("/pod/memory.max", "max");
    write("/pod/pids.max", "100");
    write("/pod/job/cpu.max", "max 100000");
    write("/pod/job/memory.max", "4096");
    write("/pod/job/pids.max", "200");
    write("/other/cpu.max", "1000 100000");
    const ControlGroups groups("0::/pod/job\n", root_);
    EXPECT_EQ(groups.cores(), 3);
    EXPECT_EQ(groups.memory(), 4096);
    EXPECT_EQ(groups.tasks(), 100);
}

TEST_F(ControlGroupsTest, PrefersTheFirstVersionWhereItHasTheController) {
    write("/cpu/a/cpu.cfs_quota_us", "200000");
    write("/cpu/a/cpu.cfs_period_us", "50000");
    write("/cpu/a/b/cpu.cfs_quota_us", "-1");
    write("/cpu/a/b/cpu.cfs_period_us", "100000");
    write("/memory/c/memory.limit_in_bytes", "8192");
    write("/cpu.max", "1 1");
    const ControlGroups groups("0::/\n5:cpuset:/d\n4:memory:/c\n3:cpuacct,cpu:/a/b\n", root_);
    EXPECT_EQ(groups.cores(), 4);
    EXPECT_EQ(groups.memory(), 8192);
}

TEST_F(ControlGroupsTest, FindsItsGroupInAContainerThatSeesOnlyItsOwn) {
    write("/memory/memory.limit_in_bytes", "8192");
    write("/memory/inner/memory.limit_in_bytes", "4096");
    EXPECT_EQ(ControlGroups("4:memory:/docker/abc\n", root_).memory(), 8192);
    EXPECT_EQ(ControlGroups("4:memory:/docker/abc/inner\n", root_).memory(), 4096);
}

TEST_F(ControlGroupsTest, HasNoLimitsWithoutFilesThatMakeSense) {
    write("/cpu.max", "5 0");
    for (const char* membership : {"", "nonsense", "0::/gone\n", "0::no slash"}) {
        const ControlGroups groups(membership, root_);
        EXPECT_EQ(std::min({groups.cores(), groups.memory(), groups.tasks()}), SIZE_MAX) << membership;
    }
}

}  // namespace
}  // namespace fathom
