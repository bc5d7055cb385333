// The broker, asked for what the interpreter would never ask, in folders that the test sets up.
#include <gtest/gtest.h>
#include <sys/socket.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "machine/descriptors.h"
#include "sandbox/broker/file_broker.h"

namespace fathom {
namespace {

using enum FolderRequest::Action;
using namespace std::string_view_literals;

constexpr uint32_t kReadable = 0;
constexpr uint32_t kWritable = 1;
constexpr uint32_t kAbsent = 2;
constexpr int kGone = INT32_MIN;

class BrokerTest : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_NE(mkdtemp(root_.data()), nullptr);
        for (const char* folder : {"/readable", "/writable", "/secret"}) {
            std::filesystem::create_directories(root_ + folder + "/folder");
            std::ofstream(root_ + folder + "/file") << "contents";
        }
        std::filesystem::create_symlink(root_ + "/secret/file", root_ + "/writable/link");
        std::filesystem::create_symlink("../secret", root_ + "/writable/way");
        const std::vector<Grant> grants = {
            {root_ + "/readable", Access::Read}, {root_ + "/writable", Access::Write}, {root_ + "/absent"}};
        ASSERT_EQ(broker_.start(grants, Clients::Children), 0);
        channel_ = broker_.open_channel().value_or(Descriptor());
        protected_files_ = describe_protected_files();
    }
    void TearDown() override {
        EXPECT_EQ(describe_protected_files(), protected_files_);
        std::filesystem::remove_all(root_);
    }

    std::string describe_protected_files() const {
        std::string text;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(root_)) {
            struct stat facts {};
            if (is_within(entry.path().native(), root_ + "/writable") || lstat(entry.path().c_str(), &facts) != 0)
                continue;
            text.append(entry.path()).append(std::to_string(to_nanoseconds(facts.st_ctim)));
        }
        return text;
    }

    int send_packet(const std::string& packet) {
        answer_ = FolderAnswer();
        std::string reply(kLongestBrokerPacket, '\0');
        if (send_with_descriptor(channel_.number(), packet, -1) < 0) return kGone;
        reply.resize(std::max<ssize_t>(receive_with_descriptor(channel_.number(), reply, answer_.file), 0));
        BrokerReceipt receipt;
        return read_answer(reply, receipt, answer_) ? static_cast<int>(receipt.result) : kGone;
    }

    static std::string packet_of(uint32_t grant, const FolderRequest& request) {
        std::string packet;
        write_request(grant, request, packet);
        return packet;
    }

    int ask(uint32_t grant, const FolderRequest& request) { return send_packet(packet_of(grant, request)); }

    std::string root_ = testing::TempDir() + "/fathom-XXXXXX";
    std::string protected_files_;
    FileBroker broker_;
    Descriptor channel_;
    FolderAnswer answer_;
};

TEST_F(BrokerTest, PassesInWhatIsGranted) {
    ASSERT_EQ(ask(kReadable, {Open, "file"}), 0);
    char bytes[16];
    EXPECT_EQ(read(answer_.file.number(), bytes, sizeof(bytes)), 8);
    EXPECT_EQ(write(answer_.file.number(), bytes, 1), -1);
    EXPECT_EQ(ask(kWritable, {Rename, "file", "folder/moved"}), 0);
    EXPECT_EQ(ask(kWritable, {ReadLink, "way"}), 0);
    EXPECT_EQ(answer_.target, "../secret");
}

TEST_F(BrokerTest, LetsNoPathLeave) {
    const std::string absolute = root_ + "/secret/file";
    for (const std::string_view path : {".."sv, "../secret/file"sv, "folder/../../secret/file"sv, "..\0x"sv,
                                        "way/file"sv, "way/"sv, "way/."sv, "/.."sv, std::string_view(absolute)}) {
        for (auto action = Describe; action <= FolderRequest::kLastAction;) {
            EXPECT_LT(ask(kWritable, {action, path, "taken", O_RDWR | O_TRUNC}), 0) << path;
            action = static_cast<FolderRequest::Action>(static_cast<int>(action) + 1);
        }
        EXPECT_LT(ask(kWritable, {Rename, "file", path}), 0) << path;
    }
    EXPECT_LT(ask(kWritable, {RemoveFolder, ""}), 0);
    EXPECT_LT(ask(kWritable, {Rename, "", "folder/root"}), 0);
}

TEST_F(BrokerTest, FollowsNoLastLink) {
    for (const int flags : {O_RDONLY, O_PATH, O_WRONLY | O_CREAT | O_TRUNC}) {
        EXPECT_EQ(ask(kWritable, {Open, "link", "", flags}), -ELOOP);
    }
    ask(kWritable, {ChangeMode, "link"});
    ask(kWritable, {ChangeTimes, "link"});
    ASSERT_EQ(ask(kWritable, {Describe, "link"}), 0);
    EXPECT_TRUE(S_ISLNK(answer_.facts.st_mode));
}

TEST_F(BrokerTest, ChangesNothingThatIsOnlyReadable) {
    for (const int flags : {O_WRONLY, O_RDWR, O_ACCMODE, O_TRUNC, O_CREAT}) {
        EXPECT_EQ(ask(kReadable, {Open, "file", "", flags}), -EACCES);
    }
    for (const auto action : {MakeFolder, RemoveFile, RemoveFolder, Rename, ChangeMode, ChangeTimes}) {
        EXPECT_EQ(ask(kReadable, {action, "file", "new"}), -EACCES);
    }
}

TEST_F(BrokerTest, MakesNoFileThatRunsAsItsOwner) {
    ASSERT_EQ(ask(kWritable, {Open, "new", "", O_WRONLY | O_CREAT, 06700}), 0);
    ASSERT_EQ(ask(kWritable, {ChangeMode, "file", "", 0, 06700}), 0);
    for (const char* name : {"new", "file"}) {
        ASSERT_EQ(ask(kWritable, {Describe, name}), 0);
        EXPECT_EQ(answer_.facts.st_mode & 07777, 0700);
    }
}

TEST_F(BrokerTest, OutlastsNonsense) {
    for (const uint32_t grant : {kAbsent, kAbsent + 1, kNewChannel}) EXPECT_EQ(ask(grant, {Describe, ""}), -EINVAL);
    std::mt19937 random(1);
    for (int round = 0; round < 2000; ++round) {
        std::string packet = packet_of(random() % 2, {Describe, "folder", "way"});
        packet[random() % packet.size()] = static_cast<char>(random() % 2 != 0 ? random() % 9 : random());
        if (round % 4 == 0) packet.resize(1 + random() % (round % 8 == 0 ? packet.size() : 9999), 'a');
        ASSERT_NE(send_packet(packet), kGone);
    }
}

TEST_F(BrokerTest, DoesNotWaitForOneWhoTakesNoAnswers) {
    const Descriptor deaf = broker_.open_channel().value_or(Descriptor());
    const std::string packet = packet_of(kReadable, {Describe, "file"});
    while (send_with_descriptor(deaf.number(), packet, -1) > 0) {
    }
    EXPECT_EQ(ask(kReadable, {Describe, "file"}), 0);
}

}  // namespace
}  // namespace fathom
