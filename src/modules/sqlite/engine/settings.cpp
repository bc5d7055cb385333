// The settings that SQLite has only for the whole process: its allocator, its mutexes and its list of file systems.
// They keep nothing of any interpreter's, and find the one that they work for through Call::current().
#include <pthread.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <mutex>

#include "base/digits.h"
#include "modules/sqlite/engine/engine.h"

namespace fathom::sqlite {
namespace {

// ---- Memory

struct alignas(16) BlockHeader {
    Engine* engine;  // null if nobody was charged
    size_t size;

    size_t cost() const { return size + 2 * sizeof(BlockHeader); }
    size_t small_bytes() const { return size < 512 ? cost() : 0; }
};

BlockHeader* header_of(void* memory) { return static_cast<BlockHeader*>(memory) - 1; }

void refund(const BlockHeader& header) {
    if (header.engine == nullptr) return;
    header.engine->vm.refund_for_malloc(header.cost());
    header.engine->small_bytes -= header.small_bytes();
}

void* reallocate(void* memory, int size) {
    Call* call = Call::current();
    const BlockHeader header{call != nullptr ? &call->engine : nullptr, static_cast<size_t>(size)};
    if (call != nullptr) {
        if (!call->charge(header.cost())) return nullptr;
        call->engine.small_bytes += header.small_bytes();
    }
    const BlockHeader former = memory != nullptr ? *header_of(memory) : BlockHeader{};
    auto* block = static_cast<BlockHeader*>(
        std::realloc(memory != nullptr ? header_of(memory) : nullptr, sizeof header + header.size));
    refund(block != nullptr ? former : header);
    if (block == nullptr) return nullptr;
    *block = header;
    return block + 1;
}

void release(void* memory) {
    refund(*header_of(memory));
    std::free(header_of(memory));
}

constexpr sqlite3_mem_methods kMemory = {
    .xMalloc = [](int size) { return reallocate(nullptr, size); },
    .xFree = release,
    .xRealloc = reallocate,
    .xSize = [](void* memory) { return static_cast<int>(header_of(memory)->size); },
    .xRoundup = [](int size) { return (size + 7) & ~7; },
    .xInit = [](void* /*data*/) { return SQLITE_OK; },
    .xShutdown = [](void* /*data*/) {},
    .pAppData = nullptr,
};

// ---- Mutexes. The static ones guard what interpreters share. Of the others, only shared caches have any.

constinit std::array<std::mutex, 16> mutexes;
constinit sqlite3_vfs default_files = {};
constinit sqlite3_vfs* memory_images = nullptr;
constinit char secret_name[33] = {};

bool is_for_cache(sqlite3_mutex* mutex) { return reinterpret_cast<std::mutex*>(mutex) == mutexes.data(); }

void enter(sqlite3_mutex* given) {
    Call* call = Call::current();
    if (is_for_cache(given)) {
        if (call == nullptr) return;
        call->handle.shares_cache = true;
        if (call->engine.cache_hold_count++ == 0) call->engine.cache_holder = &call->handle;
        return;
    }
    if (call != nullptr) call->engine.vm.put_off_cut();
    auto* mutex = reinterpret_cast<std::mutex*>(given);
    mutex->lock();
    // File systems are looked up under this one. That of deserialize() is otherwise hidden, as a way to share a
    // database with the whole process.
    if (mutex == &mutexes[SQLITE_MUTEX_STATIC_MAIN] && memory_images != nullptr) {
        memory_images->zName = call != nullptr && call->may_open_memory_image ? "memdb" : secret_name;
    }
}

void leave(sqlite3_mutex* given) {
    if (!is_for_cache(given)) return reinterpret_cast<std::mutex*>(given)->unlock();
    Call* call = Call::current();
    if (call != nullptr && --call->engine.cache_hold_count == 0) call->engine.cache_holder = nullptr;
}

constexpr sqlite3_mutex_methods kMutexes = {
    .xMutexInit = [] { return SQLITE_OK; },
    .xMutexEnd = [] { return SQLITE_OK; },
    .xMutexAlloc =
        [](int kind) { return reinterpret_cast<sqlite3_mutex*>(&mutexes[kind <= SQLITE_MUTEX_RECURSIVE ? 0 : kind]); },
    .xMutexFree = [](sqlite3_mutex* /*mutex*/) {},
    .xMutexEnter = enter,
    .xMutexTry =
        [](sqlite3_mutex* mutex) {
            enter(mutex);
            return SQLITE_OK;
        },
    .xMutexLeave = leave,
    .xMutexHeld = nullptr,
    .xMutexNotheld = nullptr,
};

bool configure_once(std::string_view name) {
    name.copy(secret_name, sizeof secret_name - 1);
    if (sqlite3_config(SQLITE_CONFIG_MULTITHREAD) != SQLITE_OK ||
        sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0) != SQLITE_OK ||
        sqlite3_config(SQLITE_CONFIG_MALLOC, &kMemory) != SQLITE_OK ||
        sqlite3_config(SQLITE_CONFIG_MUTEX, &kMutexes) != SQLITE_OK || sqlite3_initialize() != SQLITE_OK) {
        return false;
    }
    sqlite3_vfs* const images = sqlite3_vfs_find("memdb");
    while (sqlite3_vfs* own = sqlite3_vfs_find(nullptr)) sqlite3_vfs_unregister(own);
    default_files = describe_file_system(secret_name);
    sqlite3_vfs_register(&default_files, 1);
    if (images == nullptr) return false;
    images->pAppData = &default_files;
    sqlite3_vfs_register(images, 0);
    memory_images = images;
    return true;
}

}  // namespace

void make_secret_name(Host& host, std::span<char> name) {
    host.fill_with_entropy({reinterpret_cast<uint8_t*>(name.data()), name.size()});
    for (char& character : name) character = kUpperHexDigits[character & 15];
    name.back() = '\0';
}

bool configure(Host& host) {
    char name[sizeof secret_name];
    make_secret_name(host, name);
    static const bool kIsConfigured = configure_once(name);
    return kIsConfigured;
}

// ---- What our copy of SQLite calls in place of the C library: see cmake/PrivateSqlite.cmake.

extern "C" {

void* fathom_sqlite_dlopen(const char* /*path*/, int /*flags*/) { return nullptr; }
void* fathom_sqlite_dlsym(void* /*library*/, const char* /*name*/) { return nullptr; }
int fathom_sqlite_dlclose(void* /*library*/) { return -1; }
char* fathom_sqlite_dlerror() { return nullptr; }

// The sorter then does the work itself.
int fathom_sqlite_pthread_create(pthread_t* /*thread*/, const pthread_attr_t* /*attributes*/,
                                 void* (* /*start*/)(void*), void* /*argument*/) {
    return EAGAIN;
}

tm* fathom_sqlite_localtime_r(const time_t* seconds, tm* fields) {
    return find_local_time(*Call::current(), *seconds, *fields) ? fields : nullptr;
}
}

}  // namespace fathom::sqlite
