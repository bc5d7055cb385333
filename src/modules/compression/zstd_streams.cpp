// Zstandard's compressor and decompressor.
#include "modules/compression/stream.h"
#include "modules/compression/zstd_module.h"
#include "runtime/numbers/integers.h"
#include "runtime/text/str.h"

namespace fathom::compression {
namespace {

// Both a compressor and a decompressor.
struct ZstdStream : Stream {
    ZSTD_CCtx* compressor;
    ZSTD_DCtx* decompressor;
    Field<Bytes> dictionary;  // the library may only point at it
    int64_t last_mode;
    bool has_pledge;

    void trace(Tracer& trace) const {
        Stream::trace(trace);
        trace(dictionary);
    }

    ZSTD_customMem allocator() { return {allocate_for_library, free_for_library, static_cast<Stream*>(this)}; }
};

// One call of `process`, which takes the library's two buffers.
template <class Process>
size_t advance(ZstdStream& self, Transfer& transfer, const Process& process) {
    struct {
        const char* next_in;
        size_t avail_in;
        char* next_out;
        size_t avail_out;
    } state = {};
    return transfer.advance(self, state, [&] {
        ZSTD_inBuffer input{state.next_in, state.avail_in, 0};
        ZSTD_outBuffer output{state.next_out, state.avail_out, 0};
        const Budget::InLibrary in_library(*self.vm, true);
        const size_t result = process(output, input);
        state.avail_in -= input.pos;
        state.avail_out -= output.pos;
        return result;
    });
}

template <class Context, class Load>
Status load_dictionary(Vm& vm, ZstdStream& self, Value given, Context* context, Load* as_prefix, Load* as_dictionary,
                       std::string_view activity) {
    if (given.is_none()) return {};
    const auto [content, is_prefix] = TRY(read_dictionary(vm, given));
    self.dictionary = content;
    TRY(check_zstd(vm, (is_prefix ? as_prefix : as_dictionary)(context, content->data(), content->size()), activity));
    return {};
}

// ---- Compression

Result<ZstdStream*> make_compressor(Vm& vm, Type& type, Value level, Value options, Value dictionary) {
    if (!level.is_none() && !options.is_none())
        return vm.raise(TypeError, "Only one of level or options should be used.");
    auto& self = *Stream::create<ZstdStream>(vm, type);
    self.last_mode = ZSTD_e_end;
    self.compressor = ZSTD_createCCtx_advanced(self.allocator());
    if (self.compressor == nullptr) return vm.raise_memory_error();
    const auto set = [&](int key, int value) {
        return ZSTD_CCtx_setParameter(self.compressor, static_cast<ZSTD_cParameter>(key), value);
    };
    if (!level.is_none()) set(ZSTD_c_compressionLevel, TRY(read_level(vm, level)));
    TRY(apply_options(vm, options, true, set));
    TRY(load_dictionary(vm, self, dictionary, self.compressor, ZSTD_CCtx_refPrefix, ZSTD_CCtx_loadDictionary,
                        "load Zstandard dictionary or prefix for compression"));
    return &self;
}

Result<Bytes*> compress_input(Vm& vm, ZstdStream& self, std::string_view data, ZSTD_EndDirective mode) {
    TRY(check_sound(vm, self));
    // It would note the size by itself, were it given the whole frame at once.
    if (self.last_mode == ZSTD_e_end && mode == ZSTD_e_end && !self.has_pledge)
        ZSTD_CCtx_setPledgedSrcSize(self.compressor, data.size());
    self.has_pledge = false;
    self.last_mode = ZSTD_e_continue;
    Transfer transfer(vm, data);
    size_t unwritten = 0;
    do {
        unwritten = advance(self, transfer, [&](ZSTD_outBuffer& output, ZSTD_inBuffer& input) {
            return ZSTD_compressStream2(self.compressor, &output, &input,
                                        input.size == transfer.input.size() ? mode : ZSTD_e_continue);
        });
        if (ZSTD_isError(unwritten) != 0) {
            self.last_mode = ZSTD_e_end;
            ZSTD_CCtx_reset(self.compressor, ZSTD_reset_session_only);
        }
        TRY(check_zstd(vm, unwritten, "compress Zstandard data"));
    } while (!transfer.input.empty() || (mode != ZSTD_e_continue && unwritten != 0));
    self.last_mode = mode;
    return transfer.output.finish();
}

Result<Bytes*> compress(Vm& vm, ZstdStream& self, Value data, int64_t mode) {
    const Buffer input = TRY(buffer_of(vm, data));
    if (mode < ZSTD_e_continue || mode > ZSTD_e_end) {
        return vm.raise(ValueError,
                        "mode argument wrong value, it should be one of ZstdCompressor.CONTINUE, "
                        "ZstdCompressor.FLUSH_BLOCK, ZstdCompressor.FLUSH_FRAME.");
    }
    return compress_input(vm, self, input.view(), static_cast<ZSTD_EndDirective>(mode));
}

Result<Bytes*> flush(Vm& vm, ZstdStream& self, int64_t mode) {
    if (mode == ZSTD_e_flush || mode == ZSTD_e_end)
        return compress_input(vm, self, {}, static_cast<ZSTD_EndDirective>(mode));
    return vm.raise(
        ValueError,
        "mode argument wrong value, it should be ZstdCompressor.FLUSH_FRAME or ZstdCompressor.FLUSH_BLOCK.");
}

Status pledge_size(Vm& vm, ZstdStream& self, Value given) {
    unsigned long long size = ZSTD_CONTENTSIZE_UNKNOWN;
    if (!given.is_none()) {
        if (!is_int(given)) return vm.raise(TypeError, "an integer is required");
        const bool fits =
            integers::to_bytes(vm, exact_int(vm, given), {reinterpret_cast<uint8_t*>(&size), sizeof size}, true, false);
        if (!fits || size >= ZSTD_CONTENTSIZE_ERROR) {
            return vm.raise(ValueError, "size argument should be a positive int less than {}", ZSTD_CONTENTSIZE_ERROR);
        }
    }
    if (self.last_mode != ZSTD_e_end)
        return vm.raise(ValueError, "set_pledged_input_size() method must be called when last_mode == FLUSH_FRAME");
    TRY(check_sound(vm, self));
    TRY(check_zstd(vm, ZSTD_CCtx_setPledgedSrcSize(self.compressor, size), "set pledged uncompressed content size"));
    self.has_pledge = true;
    return {};
}

void add_modes(Vm& vm, Type& type) {
    set_type_attribute(vm, type, vm.name("CONTINUE"), Value::small_int(int{ZSTD_e_continue}));
    set_type_attribute(vm, type, vm.name("FLUSH_BLOCK"), Value::small_int(int{ZSTD_e_flush}));
    set_type_attribute(vm, type, vm.name("FLUSH_FRAME"), Value::small_int(int{ZSTD_e_end}));
}

constexpr Definition kCompressing[] = {
    constructor<"__new__(cls, /, level=None, options=None, zstd_dict=None)", make_compressor>(),
    method<"compress(self, /, data, mode=0)", compress>(),
    method<"flush(self, /, mode=2)", flush>(),
    method<"set_pledged_input_size(self, size, /)", pledge_size>(),
    method<"__reduce__(self, /)", refuse_pickling>(),
    member<"last_mode", &ZstdStream::last_mode>(),
};
constinit const ClassSpec kCompressorClass =
    describe_class<ZstdStream>("compression.zstd.ZstdCompressor", kCompressing, 0, {.finish = add_modes});

// ---- Decompression

Result<ZstdStream*> make_decompressor(Vm& vm, Type& type, Value dictionary, Value options) {
    auto& self = *Stream::create<ZstdStream>(vm, type);
    self.decompressor = ZSTD_createDCtx_advanced(self.allocator());
    if (self.decompressor == nullptr) return vm.raise_memory_error();
    TRY(load_dictionary(vm, self, dictionary, self.decompressor, ZSTD_DCtx_refPrefix, ZSTD_DCtx_loadDictionary,
                        "load Zstandard dictionary or prefix for decompression"));
    TRY(apply_options(vm, options, false, [&](int key, int value) {
        return ZSTD_DCtx_setParameter(self.decompressor, static_cast<ZSTD_dParameter>(key), value);
    }));
    return &self;
}

Result<bool> decompress_piece(Vm& vm, ZstdStream& self, Transfer& transfer) {
    const size_t result = advance(self, transfer, [&](ZSTD_outBuffer& output, ZSTD_inBuffer& input) {
        return ZSTD_decompressStream(self.decompressor, &output, &input);
    });
    if (ZSTD_isError(result) != 0) ZSTD_DCtx_reset(self.decompressor, ZSTD_reset_session_only);
    return TRY(check_zstd(vm, result, "decompress Zstandard data")) == 0;
}

constexpr Definition kConstructor[] = {
    constructor<"__new__(cls, /, zstd_dict=None, options=None)", make_decompressor>()};
constexpr auto kDecompressing =
    join_definitions(kConstructor, Decompressor<ZstdStream, decompress_piece>::kDefinitions);
constinit const ClassSpec kDecompressorClass =
    describe_class<ZstdStream>("compression.zstd.ZstdDecompressor", kDecompressing);

}  // namespace

void add_zstd_streams(Vm& vm, Module& module) {
    module.add_class(vm, kCompressorClass);
    module.add_class(vm, kDecompressorClass);
}

}  // namespace fathom::compression
