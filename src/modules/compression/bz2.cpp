// The `_bz2` module. The longest call into the library sorts one block.
#include <bzlib.h>

#include "modules/compression/stream.h"
#include "runtime/binding/module.h"

namespace fathom {
namespace compression {
namespace {

// Both a compressor and a decompressor.
struct Bzip2Stream : Stream {
    bz_stream state;
};

Bzip2Stream* create_stream(Vm& vm, Type& type) {
    auto* stream = Stream::create<Bzip2Stream>(vm, type);
    stream->state.bzalloc = [](void* owner, int count, int size) {
        return static_cast<Bzip2Stream*>(owner)->allocate_block(static_cast<size_t>(count) * static_cast<size_t>(size));
    };
    stream->state.bzfree = [](void* /*owner*/, void* /*block*/) {};
    stream->state.opaque = stream;
    return stream;
}

Result<Bzip2Stream*> make_compressor(Vm& vm, Type& type, int64_t level) {
    if (level < 1 || level > 9) return vm.raise(ValueError, "compresslevel must be between 1 and 9");
    Bzip2Stream* stream = create_stream(vm, type);
    BZ2_bzCompressInit(&stream->state, static_cast<int>(level), 0, 0);
    return stream;
}

// Goes on until the input is used up, or with BZ_FINISH, until the stream ends.
Result<Bytes*> compress_input(Vm& vm, Bzip2Stream& self, std::string_view input, int action) {
    Transfer transfer(vm, input);
    while (action == BZ_FINISH ? !self.is_at_end : !transfer.input.empty()) {
        vm.check_time();
        const int code = transfer.advance(self, self.state, [&] { return BZ2_bzCompress(&self.state, action); });
        if (code < 0) return vm.raise(RuntimeError, "Internal error - Invalid sequence of commands sent to libbzip2");
        if (code == BZ_STREAM_END) self.end();
    }
    return transfer.output.finish();
}

Result<Bytes*> compress(Vm& vm, Bzip2Stream& self, Value data) {
    const Buffer input = TRY(buffer_of(vm, data));
    if (self.is_at_end) return vm.raise(ValueError, "Compressor has been flushed");
    return compress_input(vm, self, input.view(), BZ_RUN);
}

Result<Bytes*> flush(Vm& vm, Bzip2Stream& self) {
    if (self.is_at_end) return vm.raise(ValueError, "Repeated call to flush()");
    return compress_input(vm, self, {}, BZ_FINISH);
}

constexpr Definition kCompressing[] = {
    constructor<"__new__(cls, compresslevel=9, /)", make_compressor>(),
    method<"compress(self, data, /)", compress>(),
    method<"flush(self, /)", flush>(),
    method<"__reduce__(self, /)", refuse_pickling>(),
};
constinit const ClassSpec kCompressorClass = describe_class<Bzip2Stream>("_bz2.BZ2Compressor", kCompressing);

Bzip2Stream* make_decompressor(Vm& vm, Type& type) {
    Bzip2Stream* stream = create_stream(vm, type);
    BZ2_bzDecompressInit(&stream->state, 0, 0);
    return stream;
}

Result<bool> decompress_piece(Vm& vm, Bzip2Stream& self, Transfer& transfer) {
    vm.check_time();
    const int code = transfer.advance(self, self.state, [&] { return BZ2_bzDecompress(&self.state); });
    if (code >= 0) return code == BZ_STREAM_END;
    // The library is not safe to call after it has failed.
    self.is_broken = true;
    self.needs_input = false;
    return vm.raise(OSError, "Invalid data stream");
}

constexpr Definition kConstructor[] = {constructor<"__new__(cls, /)", make_decompressor>()};
constexpr auto kDecompressing =
    join_definitions(kConstructor, Decompressor<Bzip2Stream, decompress_piece>::kDefinitions);
constinit const ClassSpec kDecompressorClass = describe_class<Bzip2Stream>("_bz2.BZ2Decompressor", kDecompressing);

}  // namespace
}  // namespace compression

Status initialize_bz2(Vm& vm, Module& module) {
    module.add_class(vm, compression::kCompressorClass);
    module.add_class(vm, compression::kDecompressorClass);
    return {};
}

}  // namespace fathom
