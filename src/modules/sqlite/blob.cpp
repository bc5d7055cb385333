// sqlite3.Blob
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "modules/sqlite/connection.h"
#include "modules/support/host_calls.h"
#include "modules/support/pieces.h"
#include "runtime/containers/slice.h"

namespace fathom::sqlite {
namespace {

struct Blob : Object {
    Field<Connection> connection;
    Field<Database> database;
    sqlite3_blob* opened;  // null once it is closed; it means nothing once the database is
    size_t size;
    size_t position;

    void trace(Tracer& trace) const { trace(connection, database); }
};

Status check_usable(Vm& vm, const Blob& self) {
    TRY(self.database->check_open(vm));
    TRY(self.connection->check_thread(vm));
    return self.opened != nullptr ? Status() : refuse(vm, "Cannot operate on a closed blob.");
}

Status release(Vm& vm, Blob& self) {
    if (self.opened == nullptr || !self.database->is_open()) return {};
    TRY(self.database->attempt(vm, [&] {
        vm.put_off_cut();
        self.database->handle->blobs.erase(self.opened);
        return sqlite3_blob_close(std::exchange(self.opened, nullptr));
    }));
    return {};
}

void finalize(Vm& vm, Blob& self) {
    if (release(vm, self).raised()) vm.take_pending();
}

Status close(Vm& vm, Blob& self) {
    TRY(self.database->check_open(vm));
    TRY(self.connection->check_thread(vm));
    return release(vm, self);
}

// `Move` is sqlite3_blob_read or sqlite3_blob_write.
template <auto Move, class Byte>
Status transfer(Vm& vm, Blob& self, Byte* bytes, size_t size, size_t offset) {
    size_t done = 0;
    do {
        const size_t count = std::min(size - done, 16 * kPieceSize);
        vm.poll_bytes(count);
        TRY(self.database->perform(vm, [&] {
            return Move(self.opened, bytes + done, static_cast<int>(count), static_cast<int>(offset + done));
        }));
        done += count;
    } while (done < size);
    return {};
}

Result<Bytes*> read_at(Vm& vm, Blob& self, size_t offset, size_t size) {
    TRY(vm.check_size(size));
    Bytes* bytes = Bytes::allocate(vm, size);
    TRY(transfer<sqlite3_blob_read>(vm, self, bytes->data(), size, offset));
    return bytes;
}

Status write_at(Vm& vm, Blob& self, size_t offset, std::string_view bytes) {
    if (bytes.size() > self.size - offset) return vm.raise(ValueError, "data longer than blob length");
    return transfer<sqlite3_blob_write>(vm, self, bytes.data(), bytes.size(), offset);
}

Result<Bytes*> read(Vm& vm, Blob& self, int64_t length) {
    TRY(check_usable(vm, self));
    const size_t begin = self.position;
    Bytes* bytes = TRY(read_at(vm, self, begin, std::min(static_cast<size_t>(length), self.size - begin)));
    self.position = begin + bytes->size();
    return bytes;
}

Status write(Vm& vm, Blob& self, Value data) {
    const Buffer given = TRY(buffer_of(vm, data));
    TRY(check_usable(vm, self));
    const size_t begin = self.position;
    TRY(write_at(vm, self, begin, given.view()));
    self.position = begin + given.size;
    return {};
}

Status seek(Vm& vm, Blob& self, Value distance, int64_t origin) {
    int64_t offset = TRY(to_c_int(vm, distance));
    TRY(check_usable(vm, self));
    if (origin < SEEK_SET || origin > SEEK_END)
        return vm.raise(ValueError, "'origin' should be os.SEEK_SET, os.SEEK_CUR, or os.SEEK_END");
    offset += static_cast<int64_t>(origin == SEEK_SET ? 0 : origin == SEEK_CUR ? self.position : self.size);
    if (offset > INT32_MAX) return vm.raise(OverflowError, "seek offset results in overflow");
    if (static_cast<size_t>(offset) > self.size) return vm.raise(ValueError, "offset out of blob range");
    self.position = static_cast<size_t>(offset);
    return {};
}

template <size_t Blob::*Member>
Result<size_t> report(Vm& vm, Blob& self) {
    TRY(check_usable(vm, self));
    return self.*Member;
}

Result<Blob*> enter(Vm& vm, Blob& self) {
    TRY(check_usable(vm, self));
    return &self;
}

Result<bool> leave(Vm& vm, Blob& self, Value /*type*/, Value /*value*/, Value /*traceback*/) {
    TRY(check_usable(vm, self));
    TRY(release(vm, self));
    return false;
}

// ---- Subscripts

Result<Selection> select(Vm& vm, Blob& self, Value key) {
    TRY(check_usable(vm, self));
    if (const Slice* slice = key.try_as<Slice>()) {
        const Selection selection = TRY(slice->unpack(vm)).select(self.size);
        if (selection.step < 0 && selection.count > 1)
            return vm.raise(ValueError, "Blob doesn't support slices with a negative step");
        return selection;
    }
    if (!has_index(vm, key)) return vm.raise(TypeError, "Blob indices must be integers");
    const size_t index = wrap_index(TRY(to_int64(vm, key, IndexError)), self.size);
    if (index >= self.size) return vm.raise(IndexError, "Blob index out of range");
    return Selection{static_cast<int64_t>(index), 1, 1};
}

// From the first that is selected to the last.
Result<Bytes*> read_span(Vm& vm, Blob& self, const Selection& selection) {
    return read_at(vm, self, selection[0], selection[selection.count - 1] - selection[0] + 1);
}

Result<Value> get_part(Vm& vm, Blob& self, Value key) {
    const Selection selection = TRY(select(vm, self, key));
    if (selection.count == 0) return Bytes::create(vm, {});
    Bytes* span = TRY(read_span(vm, self, selection));
    if (!key.is<Slice>()) return Value::small_int(span->data()[0]);
    return get_item(vm, span, Slice::create(vm, Value::none(), Value::none(), make_int(vm, selection.step)));
}

Status set_part(Vm& vm, Blob& self, Value key, Value value) {
    const Selection selection = TRY(select(vm, self, key));
    if (!value) return vm.raise(TypeError, "Blob doesn't support {} deletion", key.is<Slice>() ? "slice" : "item");
    if (!key.is<Slice>()) {
        const int64_t number = TRY(to_clamped_int64(vm, TRY(to_integer(vm, value)).value));
        if (number < 0 || number > UINT8_MAX) return vm.raise(ValueError, "byte must be in range(0, 256)");
        const auto byte = static_cast<char>(number);
        return write_at(vm, self, selection[0], {&byte, 1});
    }
    const Buffer given = TRY(buffer_of(vm, value));
    if (given.size != selection.count) return vm.raise(IndexError, "Blob slice assignment is wrong size");
    if (selection.count == 0) return {};
    if (selection.step == 1) return write_at(vm, self, selection[0], given.view());
    Bytes* span = TRY(read_span(vm, self, selection));
    for (size_t index = 0; index < selection.count; ++index) {
        vm.poll();
        span->data()[selection[index] - selection[0]] = given.data[index];
    }
    return write_at(vm, self, selection[0], span->view());
}

Status delete_part(Vm& vm, Blob& self, Value key) { return set_part(vm, self, key, {}); }
Status refuse_iteration(Vm& vm, Blob& self) { return vm.raise(TypeError, "'{}' object is not iterable", self.type()); }

constexpr Definition kDefinitions[] = {
    method<"__del__(self, /)", finalize>(),
    method<"__enter__(self, /)", enter>(),
    method<"__exit__(self, type, val, tb, /)", leave>(),
    method<"__getitem__(self, key, /)", get_part>(),
    method<"__setitem__(self, key, value, /)", set_part>(),
    method<"__delitem__(self, key, /)", delete_part>(),
    method<"__iter__(self, /)", refuse_iteration>(),
    method<"__len__(self, /)", report<&Blob::size>>(),
    method<"close(self, /)", close>(),
    method<"read(self, length=-1, /)", read>(),
    method<"seek(self, offset, origin=0, /)", seek>(),
    method<"tell(self, /)", report<&Blob::position>>(),
    method<"write(self, data, /)", write>(),
};

}  // namespace

constinit const ClassSpec kBlobClass = describe_class<Blob>("sqlite3.Blob", kDefinitions, kWeakReferable);

Result<Value> open_blob(Vm& vm, Connection& self, Str& table, Str& column, Value row, bool is_read_only, Str& name) {
    const char* table_name = TRY(terminated(vm, table));
    const char* column_name = TRY(terminated(vm, column));
    const char* schema = TRY(terminated(vm, name));
    if (!is_int(row)) return vm.raise(TypeError, "expected 'int'");
    const int64_t row_id = TRY(Datum::from_python(vm, row)).integer;
    Database& database = *TRY(self.usable(vm));
    auto* blob = vm.make<Blob>(vm.type(kBlobClass));
    blob->connection = &self;
    blob->database = &database;
    TRY(database.perform(vm, [&] {
        const int code = sqlite3_blob_open(database.connection(), schema, table_name, column_name, row_id,
                                           is_read_only ? 0 : 1, &blob->opened);
        vm.put_off_cut();
        if (code == SQLITE_OK) database.handle->blobs.insert(blob->opened);
        return code;
    }));
    blob->size = static_cast<size_t>(sqlite3_blob_bytes(blob->opened));
    return blob;
}

}  // namespace fathom::sqlite
