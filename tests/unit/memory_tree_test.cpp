// The private /tmp against a real folder: the same random operations must give the same answers.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <random>

#include "sandbox/files/granted_folder.h"

namespace fathom {
namespace {

std::string random_path(std::mt19937& random) {
    // "a-" sorts between "a" and "a/" in plain byte order.
    constexpr const char* kNames[] = {"a", "a-", "b"};
    std::string path = kNames[random() % 3];
    while (random() % 3 == 0) path += std::string("/") + kNames[random() % 3];
    return path;
}

// What the operation shows. Errors are all alike, since several may apply at once.
std::string perform(FileTree& tree, unsigned operation, const std::string& path, const std::string& other) {
    const auto describe = [](int result) { return result < 0 ? "failed" : "done"; };
    switch (operation) {
        case 0: return describe(tree.make_folder(path, 0777));
        case 1: return describe(tree.remove(path, true));
        case 2: return describe(tree.remove(path, false));
        case 3: return describe(tree.rename(path, other));
        case 4: {
            std::vector<std::string> names;
            const int result = tree.list(parent_of(path), names);
            std::sort(names.begin(), names.end());
            return describe(result) + testing::PrintToString(names);
        }
        default: break;
    }
    std::shared_ptr<OpenFile> file;
    if (tree.open(path, O_RDWR | O_CREAT, 0666, file) < 0) return "failed";
    file->seek(static_cast<int64_t>(other.size()), SEEK_SET);
    file->write(other);
    file->flush();
    file->seek(0, SEEK_SET);
    uint8_t contents[256];
    return {contents, contents + file->read(contents)};
}

TEST(MemoryTree, BehavesLikeADisk) {
    std::string folder = testing::TempDir() + "/fathom-XXXXXX";
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    Budget budget({});
    const std::unique_ptr<FileTree> disk = make_disk_tree(budget, DirectFolder::open(folder));
    const std::unique_ptr<FileTree> memory = make_memory_tree(budget);
    std::mt19937 random(1);
    const Stop stop = budget.run([&] {
        for (int round = 0; round < 5000; ++round) {
            const unsigned operation = random() % 6;
            const std::string path = random_path(random);
            const std::string other = random_path(random);
            ASSERT_EQ(perform(*memory, operation, path, other), perform(*disk, operation, path, other))
                << "operation " << operation << " on " << path << " and " << other;
        }
    });
    EXPECT_EQ(stop, Stop::None);
    std::filesystem::remove_all(folder);
}

TEST(MemoryTree, RefundsWhatItCharged) {
    Budget budget({});
    const std::unique_ptr<FileTree> tree = make_memory_tree(budget);
    budget.run([&] {
        const size_t before = budget.memory_used();
        std::shared_ptr<OpenFile> file;
        ASSERT_EQ(tree->make_folder("old", 0777), 0);
        ASSERT_EQ(tree->open("old/file", O_WRONLY | O_CREAT, 0666, file), 0);
        ASSERT_EQ(file->truncate(100'000), 0);
        ASSERT_EQ(tree->rename("old", "longer"), 0);
        ASSERT_EQ(tree->remove("longer/file", false), 0);
        ASSERT_EQ(tree->remove("longer", true), 0);
        EXPECT_GE(budget.memory_used(), before + 100'000);
        file.reset();
        EXPECT_EQ(budget.memory_used(), before);
    });
}

}  // namespace
}  // namespace fathom
