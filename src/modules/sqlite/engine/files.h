// SQLite's file system, on the Host. The Host has no locks and no shared memory, so both are kept here, and hold only
// among the connections of one interpreter.
#pragma once

#include <private_sqlite3.h>

#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "runtime/host.h"

namespace fathom::sqlite {

struct File;

// What all the connections to one file share.
struct Node {
    using Identity = std::pair<uint64_t, uint64_t>;

    Identity identity;
    std::vector<File*> users;
    std::vector<void*> index_regions;  // of a write-ahead log
};

struct File : sqlite3_file {
    int descriptor;
    Node* node;
    uint64_t opener;  // the number of its Handle
    int lock;
    // One bit for each lock on the index.
    unsigned shared_slots;
    unsigned exclusive_slots;
    bool uses_index;
    bool is_temporary;
};

class Files {
public:
    using Name = std::array<char, 33>;

    explicit Files(const Name& name);
    Files(const Files&) = delete;
    Files& operator=(const Files&) = delete;
    ~Files();

    // Of this interpreter's own file system. SQLite shares a cache only within one.
    const char* name() const { return name_.data(); }
    void add(File& file, Node::Identity identity);
    void remove(File& file);
    // Closes the files of a connection that is lost. Its journal stays, for the next to roll back.
    void abandon(Host& host, uint64_t opener);

private:
    Name name_;
    sqlite3_vfs file_system_;
    std::map<Node::Identity, Node> nodes_;
};

sqlite3_vfs describe_file_system(const char* name);

// ---- locks.cpp

int lock_file(sqlite3_file* file, int level);
int unlock_file(sqlite3_file* file, int level);
int check_reserved_lock(sqlite3_file* file, int* is_reserved);
int map_index(sqlite3_file* file, int number, int size, int may_extend, volatile void** region);
int lock_index(sqlite3_file* file, int first, int count, int flags);
int unmap_index(sqlite3_file* file, int deletes);

}  // namespace fathom::sqlite
