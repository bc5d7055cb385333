// Whole databases: backups, and images as bytes.
#include <algorithm>
#include <utility>

#include "base/temporary_value.h"
#include "modules/sqlite/connection.h"
#include "runtime/hooks.h"

namespace fathom::sqlite {
namespace {

// While it lives, the source cannot be closed, and the target cannot be used at all.
class Backup {
public:
    Backup(Vm& vm, Database& source, Database& target)
        : vm_(vm),
          source_(source),
          target_(target),
          sealed_(vm, target.is_sealed, true),
          ending_{*this},
          repair_(vm, ending_) {
        ++source.backup_count;
    }
    Backup(const Backup&) = delete;
    Backup& operator=(const Backup&) = delete;
    ~Backup() { ending_(); }

    Status start(const char* schema) {
        TRY(source_.attempt(vm_, [&] {
            state_ = sqlite3_backup_init(target_.connection(), "main", source_.connection(), schema);
            return SQLITE_OK;
        }));
        return state_ != nullptr ? Status()
                                 : raise_failure(vm_, target_.connection(), sqlite3_errcode(target_.connection()));
    }

    // Copies so many pages, or all, and returns SQLite's code.
    Result<int> advance(int64_t pages) {
        constexpr int64_t kPagesPerPoll = 64;
        int code = SQLITE_OK;
        for (int64_t left = pages > 0 ? pages : INT64_MAX; left > 0 && code == SQLITE_OK; left -= kPagesPerPoll) {
            vm_.poll(kPagesPerPoll * 64);
            code = TRY(source_.attempt(
                vm_, [&] { return sqlite3_backup_step(state_, static_cast<int>(std::min(left, kPagesPerPoll))); }));
        }
        return code;
    }

    Status report(Value progress, int code) const {
        TRY(call(vm_, progress, Value::small_int(code), Value::small_int(sqlite3_backup_remaining(state_)),
                 Value::small_int(sqlite3_backup_pagecount(state_))));
        return {};
    }

    Status finish() {
        const int code =
            TRY(source_.attempt(vm_, [&] { return sqlite3_backup_finish(std::exchange(state_, nullptr)); }));
        return code == SQLITE_OK ? Status() : raise_failure(vm_, target_.connection(), code);
    }

private:
    // After an exception or a stop.
    struct Ending {
        Backup& self;

        void operator()() const {
            --self.source_.backup_count;
            if (self.state_ == nullptr) return;
            if (self.source_.handle->is_lost) {
                self.target_.handle->is_lost = true;
                return;
            }
            const Budget::Lenient lenient(self.vm_);
            self.source_.engine->call(*self.source_.handle, nullptr,
                                      [&] { return sqlite3_backup_finish(self.state_); });
        }
    };

    Vm& vm_;
    Database& source_;
    Database& target_;
    sqlite3_backup* state_ = nullptr;
    TemporaryValue<bool> sealed_;
    Ending ending_;
    Budget::Repair repair_;
};

// SQLite would pull the pages from under whatever is reading them.
bool is_being_read(const Database& database) {
    return database.handle->call_count != 0 || database.backup_count != 0 || !database.in_use->empty() ||
           !database.handle->blobs.empty() || sqlite3_txn_state(database.connection(), nullptr) != SQLITE_TXN_NONE;
}

}  // namespace

Status back_up(Vm& vm, Connection& self, Connection& other, int64_t pages, Value progress, Str& name, double pause) {
    const char* schema = TRY(terminated(vm, name));
    Database& source = *TRY(self.usable(vm));
    if (other.database == nullptr) return refuse(vm, "Base Connection.__init__ not called.");
    Database& target = *other.database;
    if (&target == &source) return vm.raise(ValueError, "target cannot be the same connection instance");
    if (!progress.is_none() && !is_callable(vm, progress))
        return vm.raise(TypeError, "progress argument must be a callable");
    TRY(target.await_turn(vm));
    if (target.handle->call_count != 0 || target.backup_count != 0) return raise_failure(vm, nullptr, SQLITE_BUSY);
    Backup backup(vm, source, target);
    TRY(backup.start(schema));
    while (true) {
        const int code = TRY(backup.advance(pages));
        if (!progress.is_none()) TRY(backup.report(progress, code));
        if (code == SQLITE_BUSY || code == SQLITE_LOCKED) {
            release_dropped(vm);
            sleep_thread(vm, pause > 0 ? static_cast<uint64_t>(std::min(pause, 1e6) * 1e9) : 0);
        } else if (code != SQLITE_OK) {
            return backup.finish();
        }
    }
}

Result<Bytes*> serialize(Vm& vm, Connection& self, Str& name) {
    const char* schema = TRY(terminated(vm, name));
    Database& database = *TRY(self.usable(vm));
    Bytes* image = nullptr;
    TRY(database.attempt(vm, [&] {
        sqlite3_int64 size = 0;
        unsigned char* bytes = sqlite3_serialize(database.connection(), schema, &size, 0);
        if (bytes == nullptr) return SQLITE_ERROR;
        Call::current()->outside([&] {
            image = Bytes::create(vm, {reinterpret_cast<const char*>(bytes), static_cast<size_t>(size)});
        });
        sqlite3_free(bytes);
        return SQLITE_OK;
    }));
    if (image == nullptr) return vm.raise(class_of(vm, Fault::Operational), "unable to serialize '{}'", name);
    return image;
}

Status deserialize(Vm& vm, Connection& self, Value data, Str& name) {
    const Buffer image = TRY(buffer_of(vm, data));
    const char* schema = TRY(terminated(vm, name));
    Database& database = *TRY(self.usable(vm));
    if (is_being_read(database)) release_dropped(vm);
    TRY(database.shrink_cache(vm, 0));
    TRY(database.await_turn(vm));
    if (is_being_read(database)) return raise_failure(vm, nullptr, SQLITE_BUSY);
    TRY(database.perform(vm, [&] {
        auto* copy = static_cast<uint8_t*>(sqlite3_malloc64(image.size + 1));
        if (copy == nullptr) return SQLITE_NOMEM;
        std::copy_n(image.data, image.size, copy);
        Call::current()->may_open_memory_image = true;
        const auto size = static_cast<sqlite3_int64>(image.size);
        return sqlite3_deserialize(database.connection(), schema, copy, size, size,
                                   SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE);
    }));
    return {};
}

}  // namespace fathom::sqlite
