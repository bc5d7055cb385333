// The `zlib` module. zlib cannot poll, so each call into it gets only a piece of the input, and room for a piece of the
// output.
#include <zlib.h>

#include <algorithm>

#include "modules/support/checksums.h"
#include "modules/support/module_error.h"
#include "modules/support/stream_memory.h"
#include "runtime/binding/module.h"
#include "runtime/containers/list.h"
#include "runtime/text/bytes_builder.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

using ZlibError = ModuleError<"zlib", "error">;

constexpr int kDefaultMemoryLevel = 8;
constexpr int kDefaultBufferSize = 16 << 10;

// Both a Compress and a Decompress object.
struct Stream : Object {
    z_stream state;
    Vm* vm;
    Field<List> blocks;
    Field<Bytes> dictionary;
    Field<Bytes> unused;  // what came after the end of the compressed data
    Field<Bytes> tail;    // input for which there was no room
    bool is_at_end;

    void trace(Tracer& trace) const { trace(blocks, dictionary, unused, tail); }

    // After this, zlib answers every call with Z_STREAM_ERROR.
    void close() {
        state.state = nullptr;
        release_stream_blocks(*vm, *blocks);
    }
    bool is_closed() const { return state.state == nullptr; }
};

void* allocate_block(void* owner, uInt count, uInt size) {
    auto& stream = *static_cast<Stream*>(owner);
    return allocate_stream_block(*stream.vm, *stream.blocks, size_t{count} * size);
}

Stream* create_stream(Vm& vm, Type& type) {
    auto* stream = vm.make<Stream>(type);
    stream->vm = &vm;
    stream->blocks = List::create(vm);
    stream->unused = Bytes::create(vm, {});
    stream->tail = stream->unused;
    stream->state.zalloc = allocate_block;
    stream->state.zfree = [](void* /*owner*/, void* /*block*/) {};
    stream->state.opaque = stream;
    return stream;
}

Raised raise_stream_error(Vm& vm, const Stream& stream, int code, std::string_view activity) {
    const char* reason = stream.state.msg;
    if (reason == nullptr && code == Z_BUF_ERROR) reason = "incomplete or truncated stream";
    if (reason == nullptr && code == Z_STREAM_ERROR) reason = "inconsistent stream state";
    if (reason == nullptr && code == Z_DATA_ERROR) reason = "invalid input data";
    if (reason == nullptr) return ZlibError::raise(vm, "Error {} while {}", code, activity);
    return ZlibError::raise(vm, "Error {} while {}: {}", code, activity, reason);
}

// zlib refuses any option that is out of range, so one beyond an int may as well be the nearest.
int option(int64_t number) { return static_cast<int>(std::clamp<int64_t>(number, INT16_MIN, INT16_MAX)); }

// Feeds `input` to deflate or inflate until it is used up, the stream ends or fails, or `limit` bytes have come out.
// It leaves the rest of the input there, and returns zlib's last code.
int pump(Vm& vm, Stream& stream, int (*process)(z_stream*, int), std::string_view& input, int last_mode,
         BytesBuilder& output, size_t limit = SIZE_MAX) {
    z_stream& state = stream.state;
    state.opaque = &stream;
    while (true) {
        const size_t offered = std::min(input.size(), kPieceSize);
        const size_t room = std::min({kPieceSize, limit - output.size(), 1024 + 2 * (offered + output.size())});
        vm.poll(1 + (offered + room) / 16);
        state.next_out = output.extend(room);
        state.avail_out = static_cast<uInt>(room);
        state.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
        state.avail_in = static_cast<uInt>(offered);
        int code = process(&state, offered == input.size() ? last_mode : Z_NO_FLUSH);
        input.remove_prefix(offered - state.avail_in);
        output.truncate(output.size() - state.avail_out);
        if (code == Z_NEED_DICT && stream.dictionary != nullptr) {
            code =
                inflateSetDictionary(&state, stream.dictionary->data(), static_cast<uInt>(stream.dictionary->size()));
            if (code == Z_OK) continue;
        }
        const bool is_drained = input.empty() && state.avail_out != 0;
        if ((code != Z_OK && code != Z_BUF_ERROR) || is_drained || output.size() == limit) return code;
    }
}

Result<Stream*> stream_copy(Vm& vm, Stream& self);
Result<Stream*> stream_deep_copy(Vm& vm, Stream& self, Value /*memo*/) { return stream_copy(vm, self); }

constexpr Definition kCopying[] = {
    method<"copy(self, /)", stream_copy>(),
    method<"__copy__(self, /)", stream_copy>(),
    method<"__deepcopy__(self, memo, /)", stream_deep_copy>(),
};

Result<Bytes*> copy_dictionary(Vm& vm, Value given) {
    const Buffer buffer = TRY(buffer_of(vm, given));
    if (buffer.size > UINT32_MAX) return vm.raise(OverflowError, "zdict length does not fit in an unsigned int");
    return Bytes::create(vm, buffer.view());
}

// ---- Compression

Result<Bytes*> deflate_input(Vm& vm, Stream& self, std::string_view input, int mode, std::string_view activity) {
    BytesBuilder output(vm);
    const int code = pump(vm, self, deflate, input, mode, output);
    if (code == Z_STREAM_ERROR) return raise_stream_error(vm, self, code, activity);
    if (code == Z_STREAM_END) self.close();
    return output.finish();
}

Result<Bytes*> compressor_compress(Vm& vm, Stream& self, Value data) {
    return deflate_input(vm, self, TRY(buffer_of(vm, data)).view(), Z_NO_FLUSH, "compressing data");
}

Result<Bytes*> compressor_flush(Vm& vm, Stream& self, int64_t mode) {
    return mode == Z_NO_FLUSH ? Bytes::create(vm, {}) : deflate_input(vm, self, {}, option(mode), "flushing");
}

constexpr Definition kCompressing[] = {
    method<"compress(self, data, /)", compressor_compress>(),
    method<"flush(self, mode=4, /)", compressor_flush>(),
};
constexpr auto kCompressorDefinitions = join_definitions(kCompressing, kCopying);
constinit const ClassSpec kCompressorClass = describe_class<Stream>("zlib.Compress", kCompressorDefinitions);

Result<Stream*> make_compressor(Vm& vm, int64_t level, int64_t method, int64_t window_bits, int64_t memory_level,
                                int64_t strategy, Value given_dictionary) {
    Stream* stream = create_stream(vm, vm.type(kCompressorClass));
    if (deflateInit2(&stream->state, option(level), option(method), option(window_bits), option(memory_level),
                     option(strategy)) != Z_OK) {
        return vm.raise(ValueError, "Invalid initialization option");
    }
    if (!given_dictionary) return stream;
    const Bytes& dictionary = *TRY(copy_dictionary(vm, given_dictionary));
    if (deflateSetDictionary(&stream->state, dictionary.data(), static_cast<uInt>(dictionary.size())) != Z_OK) {
        return vm.raise(ValueError, "Invalid dictionary");
    }
    return stream;
}

Result<Bytes*> compress_whole(Vm& vm, Value data, int64_t level, int64_t window_bits) {
    const Buffer input = TRY(buffer_of(vm, data));
    const Result<Stream*> stream =
        make_compressor(vm, level, Z_DEFLATED, window_bits, kDefaultMemoryLevel, Z_DEFAULT_STRATEGY, {});
    if (!stream.raised()) return deflate_input(vm, *stream.value(), input.view(), Z_FINISH, "compressing data");
    vm.take_pending();
    return ZlibError::raise(vm, "Bad compression level");
}

// ---- Decompression

// Keeps what input is left over, and returns zlib's last code.
int inflate_input(Vm& vm, Stream& self, std::string_view input, BytesBuilder& output, size_t limit) {
    const int code = pump(vm, self, inflate, input, Z_SYNC_FLUSH, output, limit);
    if (code == Z_STREAM_END) {
        BytesBuilder unused(vm);
        unused.append(self.unused->view());
        unused.append(input);
        self.unused = unused.finish();
        self.is_at_end = true;
        input = {};
    }
    self.tail = Bytes::create(vm, input);
    return code;
}

Result<Bytes*> decompressor_decompress(Vm& vm, Stream& self, Value data, int64_t limit) {
    const Buffer input = TRY(buffer_of(vm, data));
    if (limit < 0) return vm.raise(ValueError, "max_length must be non-negative");
    BytesBuilder output(vm);
    const int code = inflate_input(vm, self, input.view(), output, limit == 0 ? SIZE_MAX : static_cast<size_t>(limit));
    if (code == Z_OK || code == Z_BUF_ERROR || code == Z_STREAM_END) return output.finish();
    return raise_stream_error(vm, self, code, "decompressing data");
}

Result<Bytes*> decompressor_flush(Vm& vm, Stream& self, int64_t buffer_size) {
    if (buffer_size <= 0) return vm.raise(ValueError, "length must be greater than zero");
    BytesBuilder output(vm);
    if (inflate_input(vm, self, self.tail->view(), output, SIZE_MAX) == Z_STREAM_END) self.close();
    return output.finish();
}

constexpr Definition kDecompressing[] = {
    method<"decompress(self, data, /, max_length=0)", decompressor_decompress>(),
    method<"flush(self, length=16384, /)", decompressor_flush>(),
    member<"unused_data", &Stream::unused>(),
    member<"unconsumed_tail", &Stream::tail>(),
    member<"eof", &Stream::is_at_end>(),
};
constexpr auto kDecompressorDefinitions = join_definitions(kDecompressing, kCopying);
constinit const ClassSpec kDecompressorClass = describe_class<Stream>("zlib.Decompress", kDecompressorDefinitions);

Result<Stream*> make_decompressor(Vm& vm, int64_t window_bits, Value dictionary) {
    if (dictionary && !has_buffer(dictionary))
        return vm.raise(TypeError, "zdict argument must support the buffer protocol");
    Stream* stream = create_stream(vm, vm.type(kDecompressorClass));
    if (inflateInit2(&stream->state, option(window_bits)) != Z_OK)
        return vm.raise(ValueError, "Invalid initialization option");
    if (!dictionary) return stream;
    stream->dictionary = TRY(copy_dictionary(vm, dictionary));
    // A raw stream has no header to ask for it.
    if (window_bits < 0) {
        inflateSetDictionary(&stream->state, stream->dictionary->data(), static_cast<uInt>(stream->dictionary->size()));
    }
    return stream;
}

Result<Bytes*> decompress_whole(Vm& vm, Value data, int64_t window_bits, int64_t buffer_size) {
    std::string_view input = TRY(buffer_of(vm, data)).view();
    if (buffer_size < 0) return vm.raise(ValueError, "bufsize must be non-negative");
    Stream& stream = *create_stream(vm, vm.type(kDecompressorClass));
    int code = inflateInit2(&stream.state, option(window_bits));
    if (code != Z_OK) return raise_stream_error(vm, stream, code, "preparing to decompress data");
    BytesBuilder output(vm);
    code = pump(vm, stream, inflate, input, Z_FINISH, output);
    if (code != Z_STREAM_END) return raise_stream_error(vm, stream, code, "decompressing data");
    return output.finish();
}

Result<Stream*> stream_copy(Vm& vm, Stream& self) {
    if (self.is_closed()) return vm.raise(ValueError, "Inconsistent stream state");
    Stream* copy = create_stream(vm, self.type());
    // zlib allocates the copy through the original. pump() points each stream back at its own object.
    self.state.opaque = copy;
    (&self.type() == &vm.type(kCompressorClass) ? deflateCopy : inflateCopy)(&copy->state, &self.state);
    copy->dictionary = self.dictionary;
    copy->unused = self.unused;
    copy->tail = self.tail;
    copy->is_at_end = self.is_at_end;
    return copy;
}

constexpr Definition kFunctions[] = {
    function<"adler32(data, value=1, /)", checksum<adler32_z>>(),
    function<"crc32(data, value=0, /)", checksum<crc32_z>>(),
    function<"compress(data, /, level=-1, wbits=15)", compress_whole>(),
    function<"decompress(data, /, wbits=15, bufsize=16384)", decompress_whole>(),
    function<"compressobj(level=-1, method=8, wbits=15, memLevel=8, strategy=0, zdict=?)", make_compressor>(),
    function<"decompressobj(wbits=15, zdict=?)", make_decompressor>(),
};

}  // namespace

Status initialize_zlib(Vm& vm, Module& module) {
    struct Constant {
        std::string_view name;
        int value;
    };
#define FATHOM_CONSTANT(name) \
    Constant { #name, name }
    // clang-format off
    static constexpr Constant kConstants[] = {
        {"DEFLATED", Z_DEFLATED}, {"DEF_MEM_LEVEL", kDefaultMemoryLevel}, {"DEF_BUF_SIZE", kDefaultBufferSize},
        FATHOM_CONSTANT(MAX_WBITS), FATHOM_CONSTANT(Z_NO_COMPRESSION), FATHOM_CONSTANT(Z_BEST_SPEED),
        FATHOM_CONSTANT(Z_BEST_COMPRESSION), FATHOM_CONSTANT(Z_DEFAULT_COMPRESSION), FATHOM_CONSTANT(Z_FILTERED),
        FATHOM_CONSTANT(Z_HUFFMAN_ONLY), FATHOM_CONSTANT(Z_RLE), FATHOM_CONSTANT(Z_FIXED),
        FATHOM_CONSTANT(Z_DEFAULT_STRATEGY), FATHOM_CONSTANT(Z_NO_FLUSH), FATHOM_CONSTANT(Z_PARTIAL_FLUSH),
        FATHOM_CONSTANT(Z_SYNC_FLUSH), FATHOM_CONSTANT(Z_FULL_FLUSH), FATHOM_CONSTANT(Z_FINISH),
        FATHOM_CONSTANT(Z_BLOCK), FATHOM_CONSTANT(Z_TREES),
    };
    // clang-format on
#undef FATHOM_CONSTANT
    for (const Constant& constant : kConstants) module.add(vm, constant.name, Value::small_int(constant.value));
    module.add_functions(vm, kFunctions);
    module.add(vm, "error", TRY(ZlibError::get(vm)));
    module.add(vm, "ZLIB_VERSION", Str::from_ascii(vm, ZLIB_VERSION));
    module.add(vm, "ZLIB_RUNTIME_VERSION", Str::from_ascii(vm, zlibVersion()));
    module.add(vm, "__version__", &vm.name("1.0"));
    return {};
}

}  // namespace fathom
