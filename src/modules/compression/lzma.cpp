// The `_lzma` module.
#include <lzma.h>

#include <utility>

#include "modules/compression/lzma_filters.h"
#include "modules/compression/stream.h"

namespace fathom {
namespace compression {
namespace {

enum Format : uint8_t { kAutomatic, kXz, kAlone, kRaw };
constexpr int kUnknownCheck = LZMA_CHECK_ID_MAX + 1;

// Both a compressor and a decompressor.
struct LzmaStream : Stream {
    lzma_stream state;
    lzma_allocator allocator;
    int check;
};

LzmaStream* create_stream(Vm& vm, Type& type) {
    auto* stream = Stream::create<LzmaStream>(vm, type);
    const auto allocate = [](void* owner, size_t count, size_t size) {
        return allocate_for_library(owner, saturating_multiply(count, size));
    };
    stream->allocator = {allocate, free_for_library, static_cast<Stream*>(stream)};
    stream->state.allocator = &stream->allocator;
    return stream;
}

// With some options the encoder searches long for each byte, so it gets small pieces, and may be cut.
lzma_ret advance(Vm& vm, LzmaStream& self, Transfer& transfer, lzma_action action, size_t most) {
    const auto process = [&] {
        const Budget::InLibrary in_library(vm, true);
        return lzma_code(&self.state, action);
    };
    const lzma_ret code = transfer.advance(self, self.state, process, most);
    // It only says that two calls in a row had nothing to do.
    return code == LZMA_BUF_ERROR && (transfer.is_drained || transfer.is_full()) ? LZMA_OK : code;
}

// ---- Compression

Result<lzma_ret> start_encoder(Vm& vm, lzma_stream& state, int64_t format, int64_t check, uint32_t preset,
                               Value filters) {
    if (format < kXz || format > kRaw) return vm.raise(ValueError, "Invalid container format: {}", format);
    if (format == kRaw && filters.is_none()) return vm.raise(ValueError, "Must specify filters for FORMAT_RAW");
    FilterChain chain;
    TRY(filters.is_none() ? chain.add_preset(vm, format == kXz ? LZMA_FILTER_LZMA2 : LZMA_FILTER_LZMA1, preset)
                          : chain.add_all(vm, filters));
    const bool is_single = chain.size() == 1 && chain.filters()->id == LZMA_FILTER_LZMA1;
    if (format == kAlone && !is_single) {
        return vm.raise(ValueError, "Invalid filter chain for FORMAT_ALONE - must be a single LZMA1 filter");
    }
    if (format == kXz && (check < 0 || check > LZMA_CHECK_ID_MAX)) return LZMA_PROG_ERROR;
    // It clears tables as large as the dictionary.
    const Budget::InLibrary in_library(vm, true);
    if (format == kXz) return lzma_stream_encoder(&state, chain.filters(), static_cast<lzma_check>(check));
    if (format == kRaw) return lzma_raw_encoder(&state, chain.filters());
    return lzma_alone_encoder(&state, static_cast<const lzma_options_lzma*>(chain.filters()->options));
}

Result<LzmaStream*> make_compressor(Vm& vm, Type& type, int64_t format, int64_t check, Value preset, Value filters) {
    if (format != kXz && check != -1 && check != LZMA_CHECK_NONE) {
        return LzmaError::raise(vm, "Integrity checks are only supported by FORMAT_XZ");
    }
    if (!preset.is_none() && !filters.is_none())
        return vm.raise(ValueError, "Cannot specify both preset and filter chain");
    const uint32_t level = preset.is_none() ? LZMA_PRESET_DEFAULT : TRY(to_unsigned<uint32_t>(vm, preset));
    LzmaStream* stream = create_stream(vm, type);
    if (check == -1) check = LZMA_CHECK_CRC64;
    TRY(check_lzma(vm, TRY(start_encoder(vm, stream->state, format, check, level, filters))));
    return stream;
}

// Goes on until the input is used up, or with LZMA_FINISH, until the stream ends.
Result<Bytes*> compress_input(Vm& vm, LzmaStream& self, std::string_view input, lzma_action action) {
    TRY(check_sound(vm, self));
    Transfer transfer(vm, input);
    while (action == LZMA_FINISH ? !self.is_at_end : !transfer.input.empty()) {
        const lzma_ret code = advance(vm, self, transfer, action, kPieceSize / 8);
        TRY(check_lzma(vm, code));
        if (code == LZMA_STREAM_END) self.end();
    }
    return transfer.output.finish();
}

Result<Bytes*> compress(Vm& vm, LzmaStream& self, Value data) {
    const Buffer input = TRY(buffer_of(vm, data));
    if (self.is_at_end) return vm.raise(ValueError, "Compressor has been flushed");
    return compress_input(vm, self, input.view(), LZMA_RUN);
}

Result<Bytes*> flush(Vm& vm, LzmaStream& self) {
    if (self.is_at_end) return vm.raise(ValueError, "Repeated call to flush()");
    return compress_input(vm, self, {}, LZMA_FINISH);
}

constexpr Definition kCompressing[] = {
    constructor<"__new__(cls, /, format=1, check=-1, preset=None, filters=None)", make_compressor>(),
    method<"compress(self, data, /)", compress>(),
    method<"flush(self, /)", flush>(),
    method<"__reduce__(self, /)", refuse_pickling>(),
};
constinit const ClassSpec kCompressorClass = describe_class<LzmaStream>("_lzma.LZMACompressor", kCompressing);

// ---- Decompression

Result<lzma_ret> start_decoder(Vm& vm, lzma_stream& state, int64_t format, uint64_t memory, Value filters) {
    constexpr uint32_t kFlags = LZMA_TELL_ANY_CHECK | LZMA_TELL_NO_CHECK;
    if (format == kAutomatic) return lzma_auto_decoder(&state, memory, kFlags);
    if (format == kXz) return lzma_stream_decoder(&state, memory, kFlags);
    if (format == kAlone) return lzma_alone_decoder(&state, memory);
    if (format != kRaw) return vm.raise(ValueError, "Invalid container format: {}", format);
    FilterChain chain;
    TRY(chain.add_all(vm, filters));
    return lzma_raw_decoder(&state, chain.filters());
}

Result<LzmaStream*> make_decompressor(Vm& vm, Type& type, int64_t format, Value memory_limit, Value filters) {
    if (format == kRaw && !memory_limit.is_none())
        return vm.raise(ValueError, "Cannot specify memory limit with FORMAT_RAW");
    const uint64_t memory = memory_limit.is_none() ? UINT64_MAX : TRY(to_unsigned<uint64_t>(vm, memory_limit));
    if (format == kRaw && filters.is_none()) return vm.raise(ValueError, "Must specify filters for FORMAT_RAW");
    if (format != kRaw && !filters.is_none())
        return vm.raise(ValueError, "Cannot specify filters except with FORMAT_RAW");
    LzmaStream* stream = create_stream(vm, type);
    stream->check = format == kAlone || format == kRaw ? static_cast<int>(LZMA_CHECK_NONE) : kUnknownCheck;
    TRY(check_lzma(vm, TRY(start_decoder(vm, stream->state, format, memory, filters))));
    return stream;
}

Result<bool> decompress_piece(Vm& vm, LzmaStream& self, Transfer& transfer) {
    const lzma_ret code = advance(vm, self, transfer, LZMA_RUN, kPieceSize);
    TRY(check_lzma(vm, code));
    if (code == LZMA_GET_CHECK || code == LZMA_NO_CHECK) self.check = lzma_get_check(&self.state);
    return code == LZMA_STREAM_END;
}

constexpr Definition kOwn[] = {
    constructor<"__new__(cls, /, format=0, memlimit=None, filters=None)", make_decompressor>(),
    member<"check", &LzmaStream::check>(),
};
constexpr auto kDecompressing = join_definitions(kOwn, Decompressor<LzmaStream, decompress_piece>::kDefinitions);
constinit const ClassSpec kDecompressorClass = describe_class<LzmaStream>("_lzma.LZMADecompressor", kDecompressing);

bool is_check_supported(Vm& /*vm*/, int64_t check) {
    return check >= 0 && check <= LZMA_CHECK_ID_MAX && lzma_check_is_supported(static_cast<lzma_check>(check)) != 0;
}

constexpr Definition kFunctions[] = {function<"is_check_supported(check_id, /)", is_check_supported>()};

#define FATHOM_CONSTANT(name) \
    { #name, LZMA_##name }
// clang-format off
constexpr std::pair<std::string_view, uint64_t> kConstants[] = {
    {"FORMAT_AUTO", kAutomatic}, {"FORMAT_XZ", kXz}, {"FORMAT_ALONE", kAlone}, {"FORMAT_RAW", kRaw},
    {"CHECK_UNKNOWN", kUnknownCheck}, FATHOM_CONSTANT(CHECK_NONE), FATHOM_CONSTANT(CHECK_CRC32),
    FATHOM_CONSTANT(CHECK_CRC64), FATHOM_CONSTANT(CHECK_SHA256), FATHOM_CONSTANT(CHECK_ID_MAX),
    FATHOM_CONSTANT(FILTER_LZMA1), FATHOM_CONSTANT(FILTER_LZMA2), FATHOM_CONSTANT(FILTER_DELTA),
    FATHOM_CONSTANT(FILTER_X86), FATHOM_CONSTANT(FILTER_IA64), FATHOM_CONSTANT(FILTER_ARM),
    FATHOM_CONSTANT(FILTER_ARMTHUMB), FATHOM_CONSTANT(FILTER_SPARC), FATHOM_CONSTANT(FILTER_POWERPC),
    FATHOM_CONSTANT(MF_HC3), FATHOM_CONSTANT(MF_HC4), FATHOM_CONSTANT(MF_BT2), FATHOM_CONSTANT(MF_BT3),
    FATHOM_CONSTANT(MF_BT4), FATHOM_CONSTANT(MODE_FAST), FATHOM_CONSTANT(MODE_NORMAL),
    FATHOM_CONSTANT(PRESET_DEFAULT), FATHOM_CONSTANT(PRESET_EXTREME),
};
// clang-format on
#undef FATHOM_CONSTANT

}  // namespace
}  // namespace compression

Status initialize_lzma(Vm& vm, Module& module) {
    using namespace compression;
    for (const auto& [name, number] : kConstants) module.add(vm, name, make_unsigned_int(vm, number));
    module.add_functions(vm, kFunctions);
    add_filter_functions(vm, module);
    module.add(vm, "LZMAError", TRY(LzmaError::get(vm)));
    module.add_class(vm, kCompressorClass);
    module.add_class(vm, kDecompressorClass);
    return {};
}

}  // namespace fathom
