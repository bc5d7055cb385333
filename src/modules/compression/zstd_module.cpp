// The `_zstd` module: dictionaries, options and the headers of frames.
#include "modules/compression/zstd_module.h"

#include <algorithm>

#include "modules/support/host_calls.h"
#include "modules/support/pickling.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/lacks.h"
#include "runtime/text/str.h"

namespace fathom {
namespace compression {
namespace {

// ---- Dictionaries

enum DictionaryForm : uint8_t { kDigested, kUndigested, kPrefix };

struct Dictionary : Object {
    static const ClassSpec kClass;

    Field<Bytes> content;
    uint32_t id;

    void trace(Tracer& trace) const { trace(content); }
};

Result<Dictionary*> make_dictionary(Vm& vm, Type& type, Value content, bool is_raw) {
    const Buffer given = TRY(buffer_of(vm, content));
    if (given.size < 8)
        return vm.raise(ValueError, "Zstandard dictionary content too short (must have at least eight bytes)");
    auto* dictionary = vm.make<Dictionary>(type);
    dictionary->content = Bytes::create(vm, given.view());
    dictionary->id = ZSTD_getDictID_fromDict(given.data, given.size);
    if (dictionary->id == 0 && !is_raw) return vm.raise(ValueError, "invalid Zstandard dictionary");
    return dictionary;
}

size_t measure_dictionary(Vm& /*vm*/, Dictionary& self) { return self.content->size(); }
Str* describe_dictionary(Vm& vm, Dictionary& self) {
    return format_text(vm, "<ZstdDict dict_id={} dict_size={}>", self.id, self.content->size());
}

template <DictionaryForm Form>
Tuple* in_form(Vm& vm, Dictionary& self) {
    return Tuple::of(vm, &self, Value::small_int(int{Form}));
}

constexpr Definition kDictionaryDefinitions[] = {
    constructor<"__new__(cls, dict_content, /, *, is_raw=False)", make_dictionary>(),
    method<"__len__(self, /)", measure_dictionary>(),
    method<"__repr__(self, /)", describe_dictionary>(),
    method<"__reduce__(self, /)", refuse_pickling>(),
    member<"dict_content", &Dictionary::content>(),
    member<"dict_id", &Dictionary::id>(),
    property<"as_digested_dict", in_form<kDigested>>(),
    property<"as_undigested_dict", in_form<kUndigested>>(),
    property<"as_prefix", in_form<kPrefix>>(),
};
constinit const ClassSpec Dictionary::kClass =
    describe_class<Dictionary>("compression.zstd.ZstdDict", kDictionaryDefinitions);

Status refuse_training(Vm& vm, Values /*arguments*/) {
    constexpr std::string_view kSentence =
        "Fathom cannot train a Zstandard dictionary, as no limit would reach into that.";
    return mark_lack(vm, Lack{kSentence, "import _zstd"}, vm.raise(NotImplementedError, kSentence));
}

// ---- Options

struct Option {
    std::string_view constant;
    std::string_view name;
    int key;
};

#define FATHOM_OPTION(constant, name) \
    { #constant, name, constant }
// clang-format off
constexpr Option kCompressorOptions[] = {
    FATHOM_OPTION(ZSTD_c_compressionLevel, "compression_level"), FATHOM_OPTION(ZSTD_c_windowLog, "window_log"),
    FATHOM_OPTION(ZSTD_c_hashLog, "hash_log"), FATHOM_OPTION(ZSTD_c_chainLog, "chain_log"),
    FATHOM_OPTION(ZSTD_c_searchLog, "search_log"), FATHOM_OPTION(ZSTD_c_minMatch, "min_match"),
    FATHOM_OPTION(ZSTD_c_targetLength, "target_length"), FATHOM_OPTION(ZSTD_c_strategy, "strategy"),
    FATHOM_OPTION(ZSTD_c_enableLongDistanceMatching, "enable_long_distance_matching"),
    FATHOM_OPTION(ZSTD_c_ldmHashLog, "ldm_hash_log"), FATHOM_OPTION(ZSTD_c_ldmMinMatch, "ldm_min_match"),
    FATHOM_OPTION(ZSTD_c_ldmBucketSizeLog, "ldm_bucket_size_log"),
    FATHOM_OPTION(ZSTD_c_ldmHashRateLog, "ldm_hash_rate_log"),
    FATHOM_OPTION(ZSTD_c_contentSizeFlag, "content_size_flag"), FATHOM_OPTION(ZSTD_c_checksumFlag, "checksum_flag"),
    FATHOM_OPTION(ZSTD_c_dictIDFlag, "dict_id_flag"), FATHOM_OPTION(ZSTD_c_nbWorkers, "nb_workers"),
    FATHOM_OPTION(ZSTD_c_jobSize, "job_size"), FATHOM_OPTION(ZSTD_c_overlapLog, "overlap_log"),
};
// clang-format on
constexpr Option kDecompressorOptions[] = {FATHOM_OPTION(ZSTD_d_windowLogMax, "window_log_max")};
#undef FATHOM_OPTION

// Null for the library's experimental ones too, some of which would make it trust the addresses of buffers.
const Option* find_option(int64_t key, bool is_for_compressor) {
    const auto options = is_for_compressor ? std::span<const Option>(kCompressorOptions) : kDecompressorOptions;
    const auto found = std::ranges::find(options, key, &Option::key);
    return found != options.end() ? &*found : nullptr;
}

ZSTD_bounds bounds_of(const Option& option, bool is_for_compressor) {
    if (!is_for_compressor) return ZSTD_dParam_getBounds(static_cast<ZSTD_dParameter>(option.key));
    // It may start no threads.
    return option.key == ZSTD_c_nbWorkers ? ZSTD_bounds{}
                                          : ZSTD_cParam_getBounds(static_cast<ZSTD_cParameter>(option.key));
}

std::string_view direction(bool is_for_compressor) { return is_for_compressor ? "compression" : "decompression"; }

Result<Tuple*> get_bounds(Vm& vm, int64_t key, bool is_for_compressor) {
    const Option* option = find_option(key, is_for_compressor);
    if (option == nullptr)
        return ZstdError::raise(vm, "Unable to get zstd {} parameter bounds: Unsupported parameter",
                                direction(is_for_compressor));
    const ZSTD_bounds bounds = bounds_of(*option, is_for_compressor);
    return Tuple::of(vm, Value::small_int(bounds.lowerBound), Value::small_int(bounds.upperBound));
}

// The library's enumerations of the options.
struct OptionTypes : Object {
    static const ClassSpec kClass;

    Field<Type> of_compressor;
    Field<Type> of_decompressor;

    void trace(Tracer& trace) const { trace(of_compressor, of_decompressor); }
};
constinit const ClassSpec OptionTypes::kClass = describe_class<OptionTypes>("zstd_option_types");

void set_option_types(Vm& vm, Type& of_compressor, Type& of_decompressor) {
    vm.state<OptionTypes>().of_compressor = &of_compressor;
    vm.state<OptionTypes>().of_decompressor = &of_decompressor;
}

Status apply_option(Vm& vm, Value name, Value setting, bool is_for_compressor, FunctionRef<size_t(int, int)> set) {
    const auto& types = vm.state<OptionTypes>();
    if (&vm.type_of(name) == (is_for_compressor ? types.of_decompressor : types.of_compressor).get()) {
        return vm.raise(TypeError, "{} options dictionary key must not be a {}Parameter attribute",
                        direction(is_for_compressor), is_for_compressor ? "Decompression" : "Compression");
    }
    const int key = TRY(to_c_int(vm, name));
    const int value = TRY(to_c_int(vm, setting));
    const Option* option = find_option(key, is_for_compressor);
    if (option == nullptr)
        return vm.raise(ValueError, "invalid {} parameter 'unknown parameter (key {})'", direction(is_for_compressor),
                        key);
    if (is_for_compressor && key == ZSTD_c_compressionLevel) TRY(read_level(vm, Value::small_int(value)));
    if ((key != ZSTD_c_nbWorkers || value == 0) && ZSTD_isError(set(key, value)) == 0) return {};
    const ZSTD_bounds bounds = bounds_of(*option, is_for_compressor);
    return vm.raise(ValueError, "{} parameter '{}' received an illegal value {}; the valid range is [{}, {}]",
                    direction(is_for_compressor), option->name, value, bounds.lowerBound, bounds.upperBound);
}

// ---- Frames

Result<size_t> measure_frame(Vm& vm, Value data) {
    const Buffer frame = TRY(buffer_of(vm, data));
    const size_t size = [&] {
        const Budget::InLibrary in_library(vm, true);
        return ZSTD_findFrameCompressedSize(frame.data, frame.size);
    }();
    vm.poll_bytes(std::min(size, frame.size));
    if (ZSTD_isError(size) == 0) return size;
    return ZstdError::raise(
        vm,
        "Error when finding the compressed size of a Zstandard frame. Ensure the frame_buffer argument "
        "starts from the beginning of a frame, and its length is not less than this complete frame. "
        "Zstd error message: {}.",
        ZSTD_getErrorName(size));
}

Result<Tuple*> describe_frame(Vm& vm, Value data) {
    const Buffer frame = TRY(buffer_of(vm, data));
    const uint64_t size = ZSTD_getFrameContentSize(frame.data, frame.size);
    if (size == ZSTD_CONTENTSIZE_ERROR) {
        return ZstdError::raise(
            vm,
            "Error when getting information from the header of a Zstandard frame. Ensure the frame_buffer "
            "argument starts from the beginning of a frame, and its length is not less than the frame "
            "header (6~18 bytes).");
    }
    return Tuple::of(vm, size == ZSTD_CONTENTSIZE_UNKNOWN ? Value::none() : make_unsigned_int(vm, size),
                     Value::small_int(ZSTD_getDictID_fromFrame(frame.data, frame.size)));
}

constexpr Definition kFunctions[] = {
    function<"finalize_dict(*args)", refuse_training>(),
    function<"train_dict(*args)", refuse_training>(),
    function<"get_frame_info(frame_buffer)", describe_frame>(),
    function<"get_frame_size(frame_buffer)", measure_frame>(),
    function<"get_param_bounds(parameter, is_compress)", get_bounds>(),
    function<"set_parameter_types(c_parameter_type, d_parameter_type)", set_option_types>(),
};

}  // namespace

Result<size_t> check_zstd(Vm& vm, size_t result, std::string_view activity) {
    if (ZSTD_isError(result) == 0) return result;
    return ZstdError::raise(vm, "Unable to {}: {}", activity, ZSTD_getErrorName(result));
}

Result<DictionaryUse> read_dictionary(Vm& vm, Value given) {
    if (given.is<Dictionary>()) return DictionaryUse{given.as<Dictionary>().content, false};
    if (const Tuple* pair = given.try_as<Tuple>();
        pair != nullptr && pair->size() == 2 && (*pair)[0].is<Dictionary>() && is_int((*pair)[1])) {
        const int form = TRY(to_c_int(vm, (*pair)[1]));
        if (form >= kDigested && form <= kPrefix)
            return DictionaryUse{(*pair)[0].as<Dictionary>().content, form == kPrefix};
    }
    return vm.raise(TypeError, "zstd_dict argument should be a ZstdDict object.");
}

Status apply_options(Vm& vm, Value options, bool is_for_compressor, FunctionRef<size_t(int, int)> set) {
    if (options.is_none()) return {};
    if (!options.is<Dict>()) {
        return vm.raise(TypeError, "Zstd{}() argument 'options' must be dict, not {}",
                        is_for_compressor ? "Compressor" : "Decompressor", vm.type_of(options));
    }
    for (size_t position = 0; const DictEntry* entry = options.as<Dict>().next(position);) {
        vm.poll();
        TRY(apply_option(vm, entry->key, entry->value, is_for_compressor, set));
    }
    return {};
}

Result<int> read_level(Vm& vm, Value level) {
    if (!is_int(level)) return vm.raise(TypeError, "invalid type for level, expected int");
    const int64_t number = TRY(to_clamped_int64(vm, level));
    if (number >= ZSTD_minCLevel() && number <= ZSTD_maxCLevel()) return static_cast<int>(number);
    const Str* shown = number == static_cast<int>(number) ? format_text(vm, " {}", number) : vm.empty_str;
    return vm.raise(ValueError, "illegal compression level{}; the valid range is [{}, {}]", shown, ZSTD_minCLevel(),
                    ZSTD_maxCLevel());
}

}  // namespace compression

Status initialize_zstd(Vm& vm, Module& module) {
    using namespace compression;
    module.add_functions(vm, kFunctions);
    module.add_class(vm, Dictionary::kClass);
    add_zstd_streams(vm, module);
    module.add(vm, "ZstdError", TRY(ZstdError::get(vm)));
    module.add(vm, "zstd_version", Str::from_ascii(vm, ZSTD_versionString()));
    module.add(vm, "zstd_version_number", Value::small_int(ZSTD_versionNumber()));
    module.add(vm, "ZSTD_CLEVEL_DEFAULT", Value::small_int(ZSTD_CLEVEL_DEFAULT));
    module.add(vm, "ZSTD_DStreamOutSize", Value::small_int(ZSTD_DStreamOutSize()));
    for (const Option& option : kCompressorOptions) module.add(vm, option.constant, Value::small_int(option.key));
    for (const Option& option : kDecompressorOptions) module.add(vm, option.constant, Value::small_int(option.key));
    int strategy = ZSTD_fast;
    for (const std::string_view name :
         {"fast", "dfast", "greedy", "lazy", "lazy2", "btlazy2", "btopt", "btultra", "btultra2"}) {
        module.add(vm, format_text(vm, "ZSTD_{}", name)->latin1(), Value::small_int(strategy++));
    }
    return {};
}

}  // namespace fathom
