// The locks on a database, and the index of its write-ahead log.
#include <algorithm>
#include <cstring>

#include "modules/sqlite/engine/engine.h"

namespace fathom::sqlite {
namespace {

template <class Test>
bool any_other(const File& file, const Test& test) {
    const std::vector<File*>& users = file.node->users;
    return std::any_of(users.begin(), users.end(), [&](const File* each) { return each != &file && test(*each); });
}

bool another_has(const File& file, int level) {
    return any_other(file, [level](const File& other) { return other.lock >= level; });
}

// After the run, nobody will let go, so SQLite must not try again.
int refuse() { return Call::current()->has_run_ended() ? SQLITE_IOERR_LOCK : SQLITE_BUSY; }

}  // namespace

int lock_file(sqlite3_file* given, int level) {
    File& file = *static_cast<File*>(given);
    if (file.lock >= level) return SQLITE_OK;
    if (another_has(file, level == SQLITE_LOCK_SHARED ? SQLITE_LOCK_PENDING : SQLITE_LOCK_RESERVED)) return refuse();
    const bool must_wait = level == SQLITE_LOCK_EXCLUSIVE && another_has(file, SQLITE_LOCK_SHARED);
    file.lock = must_wait ? SQLITE_LOCK_PENDING : level;
    return must_wait ? refuse() : SQLITE_OK;
}

int unlock_file(sqlite3_file* given, int level) {
    File& file = *static_cast<File*>(given);
    file.lock = std::min(file.lock, level);
    return SQLITE_OK;
}

int check_reserved_lock(sqlite3_file* given, int* is_reserved) {
    const File& file = *static_cast<File*>(given);
    *is_reserved = file.lock >= SQLITE_LOCK_RESERVED || another_has(file, SQLITE_LOCK_RESERVED) ? 1 : 0;
    return SQLITE_OK;
}

int map_index(sqlite3_file* given, int number, int size, int may_extend, volatile void** region) {
    File& file = *static_cast<File*>(given);
    std::vector<void*>& regions = file.node->index_regions;
    file.uses_index = true;
    *region = nullptr;
    while (std::ssize(regions) <= number) {
        if (may_extend == 0) return SQLITE_OK;
        void* added = sqlite3_malloc(size);
        if (added == nullptr) return SQLITE_IOERR_NOMEM;
        regions.push_back(std::memset(added, 0, static_cast<size_t>(size)));
    }
    *region = regions[static_cast<size_t>(number)];
    return SQLITE_OK;
}

int lock_index(sqlite3_file* given, int first, int count, int flags) {
    File& file = *static_cast<File*>(given);
    const unsigned slots = ((1U << count) - 1) << first;
    if ((flags & SQLITE_SHM_UNLOCK) != 0) {
        file.shared_slots &= ~slots;
        file.exclusive_slots &= ~slots;
        return SQLITE_OK;
    }
    const bool is_exclusive = (flags & SQLITE_SHM_EXCLUSIVE) != 0;
    const auto conflicts = [&](const File& other) {
        return ((other.exclusive_slots | (is_exclusive ? other.shared_slots : 0)) & slots) != 0;
    };
    if (any_other(file, conflicts)) return refuse();
    (is_exclusive ? file.exclusive_slots : file.shared_slots) |= slots;
    return SQLITE_OK;
}

int unmap_index(sqlite3_file* given, int /*deletes*/) {
    File& file = *static_cast<File*>(given);
    file.uses_index = false;
    file.shared_slots = file.exclusive_slots = 0;
    if (any_other(file, [](const File& other) { return other.uses_index; })) return SQLITE_OK;
    for (void* region : file.node->index_regions) sqlite3_free(region);
    file.node->index_regions.clear();
    return SQLITE_OK;
}

}  // namespace fathom::sqlite
