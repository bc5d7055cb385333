// The `zlib` module.
#include <zlib.h>

#include <algorithm>

#include "modules/compression/stream.h"
#include "modules/support/checksums.h"
#include "modules/support/module_error.h"
#include "runtime/binding/module.h"
#include "runtime/text/bytes_builder.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

using compression::Transfer;
using ZlibError = ModuleError<"zlib", "error">;

constexpr int kDefaultMemoryLevel = 8;
constexpr int kDefaultBufferSize = 16 << 10;

struct Stream : compression::Stream {
    z_stream state;
    Field<Bytes> dictionary;

    void trace(Tracer& trace) const {
        compression::Stream::trace(trace);
        trace(dictionary);
    }

    // After this, zlib answers every call with Z_STREAM_ERROR.
    void close() {
        state.state = nullptr;
        release_blocks();
    }
    bool is_closed() const { return state.state == nullptr; }
};

Stream* create_stream(Vm& vm, Type& type) {
    auto* stream = Stream::create<Stream>(vm, type);
    stream->state.zalloc = [](void* owner, uInt count, uInt size) {
        return static_cast<Stream*>(owner)->allocate_block(size_t{count} * size);
    };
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

// One call of deflate or inflate, which returns zlib's code.
int advance(Stream& stream, int (*process)(z_stream*, int), Transfer& transfer, int last_mode) {
    z_stream& state = stream.state;
    state.opaque = &stream;
    const int code = transfer.advance(stream, state, [&] {
        return process(&state, state.avail_in == transfer.input.size() ? last_mode : Z_NO_FLUSH);
    });
    if (code != Z_NEED_DICT || stream.dictionary == nullptr) return code;
    transfer.is_drained = false;
    return inflateSetDictionary(&state, stream.dictionary->data(), static_cast<uInt>(stream.dictionary->size()));
}

// Goes on until the input is used up, the stream ends or fails, or the output is full.
int pump(Stream& stream, int (*process)(z_stream*, int), Transfer& transfer, int last_mode) {
    while (true) {
        const int code = advance(stream, process, transfer, last_mode);
        if ((code != Z_OK && code != Z_BUF_ERROR) || transfer.is_drained || transfer.is_full()) return code;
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
    Transfer transfer(vm, input);
    const int code = pump(self, deflate, transfer, mode);
    if (code == Z_STREAM_ERROR) return raise_stream_error(vm, self, code, activity);
    if (code == Z_STREAM_END) self.close();
    return transfer.output.finish();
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
int inflate_input(Vm& vm, Stream& self, Transfer& transfer) {
    const int code = pump(self, inflate, transfer, Z_SYNC_FLUSH);
    if (code == Z_STREAM_END) {
        BytesBuilder unused(vm);
        unused.append(self.unused->view());
        unused.append(transfer.input);
        self.unused = unused.finish();
        self.is_at_end = true;
        transfer.input = {};
    }
    self.tail = Bytes::create(vm, transfer.input);
    return code;
}

Result<bool> has_ended(Vm& vm, const Stream& self, int code) {
    if (code == Z_OK || code == Z_BUF_ERROR || code == Z_STREAM_END) return code == Z_STREAM_END;
    return raise_stream_error(vm, self, code, "decompressing data");
}

Result<Bytes*> decompressor_decompress(Vm& vm, Stream& self, Value data, int64_t limit) {
    const Buffer input = TRY(buffer_of(vm, data));
    if (limit < 0) return vm.raise(ValueError, "max_length cannot be negative");
    Transfer transfer(vm, input.view(), limit == 0 ? SIZE_MAX : static_cast<size_t>(limit));
    TRY(has_ended(vm, self, inflate_input(vm, self, transfer)));
    return transfer.output.finish();
}

Result<Bytes*> decompressor_flush(Vm& vm, Stream& self, int64_t buffer_size) {
    if (buffer_size <= 0) return vm.raise(ValueError, "length must be greater than zero");
    Transfer transfer(vm, self.tail->view());
    if (inflate_input(vm, self, transfer) == Z_STREAM_END) self.close();
    return transfer.output.finish();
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

Result<Stream*> start_decompressor(Vm& vm, Type& type, int64_t window_bits, Value dictionary) {
    if (dictionary && !has_buffer(dictionary))
        return vm.raise(TypeError, "zdict argument must support the buffer protocol");
    Stream* stream = create_stream(vm, type);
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

Result<Stream*> make_decompressor(Vm& vm, int64_t window_bits, Value dictionary) {
    return start_decompressor(vm, vm.type(kDecompressorClass), window_bits, dictionary);
}

Result<bool> inflate_piece(Vm& vm, Stream& self, Transfer& transfer) {
    return has_ended(vm, self, advance(self, inflate, transfer, Z_SYNC_FLUSH));
}

constexpr Definition kConstructor[] = {constructor<"__new__(cls, /, wbits=15, zdict=b'')", start_decompressor>()};
constexpr auto kBuffered =
    join_definitions(kConstructor, compression::Decompressor<Stream, inflate_piece>::kDefinitions);
constinit const ClassSpec kBufferedClass = describe_class<Stream>("zlib._ZlibDecompressor", kBuffered);

Result<Bytes*> decompress_whole(Vm& vm, Value data, int64_t window_bits, int64_t buffer_size) {
    Transfer transfer(vm, TRY(buffer_of(vm, data)).view());
    if (buffer_size < 0) return vm.raise(ValueError, "bufsize must be non-negative");
    Stream& stream = *create_stream(vm, vm.type(kDecompressorClass));
    int code = inflateInit2(&stream.state, option(window_bits));
    if (code != Z_OK) return raise_stream_error(vm, stream, code, "preparing to decompress data");
    code = pump(stream, inflate, transfer, Z_FINISH);
    if (code != Z_STREAM_END) return raise_stream_error(vm, stream, code, "decompressing data");
    stream.close();
    return transfer.output.finish();
}

Result<Stream*> stream_copy(Vm& vm, Stream& self) {
    if (self.is_closed()) return vm.raise(ValueError, "Inconsistent stream state");
    Stream* copy = create_stream(vm, self.type());
    // zlib allocates the copy through the original. advance() points each stream back at its own object.
    self.state.opaque = copy;
    (&self.type() == &vm.type(kCompressorClass) ? deflateCopy : inflateCopy)(&copy->state, &self.state);
    copy->dictionary = self.dictionary;
    copy->unused = self.unused;
    copy->tail = self.tail;
    copy->is_at_end = self.is_at_end;
    return copy;
}

// The checksum of two pieces of data, from that of each and the length of the second.
template <auto Combine>
Result<uint32_t> combine(Vm& vm, Integer first, Integer second, int64_t length) {
    if (length < 0) return vm.raise(ValueError, "len2 must be non-negative");
    return static_cast<uint32_t>(Combine(TRY(low_word(vm, first)), TRY(low_word(vm, second)), length));
}

constexpr Definition kFunctions[] = {
    function<"adler32_combine(adler1, adler2, len2, /)", combine<adler32_combine>>(),
    function<"crc32_combine(crc1, crc2, len2, /)", combine<crc32_combine>>(),
    function<"adler32(data, value=1, /)", checksum<adler32_z>>(),
    function<"crc32(data, value=0, /)", checksum<crc32_z>>(),
    function<"compress(data, /, level=-1, wbits=15)", compress_whole>(),
    function<"decompress(data, /, wbits=15, bufsize=16384)", decompress_whole>(),
    function<"compressobj(level=-1, method=8, wbits=15, memLevel=8, strategy=0, zdict=?)", make_compressor>(),
    function<"decompressobj(wbits=15, zdict=b'')", make_decompressor>(),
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
    module.add_class(vm, kBufferedClass);
    return {};
}

}  // namespace fathom
