#include "modules/compression/lzma_filters.h"

#include <initializer_list>

#include "runtime/containers/dict.h"
#include "runtime/numbers/integers.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom::compression {
namespace {

struct Option {
    std::string_view name;
    uint32_t* place;
};

bool is_lzma(lzma_vli id) { return id == LZMA_FILTER_LZMA1 || id == LZMA_FILTER_LZMA2; }
bool converts_branches(lzma_vli id) { return id >= LZMA_FILTER_X86 && id <= LZMA_FILTER_SPARC; }

// Empty if there is none.
Result<Value> find_entry(Vm& vm, Value description, Literal name) {
    const Result<Value> entry = get_item(vm, description, &vm.name(name));
    return entry.raised() && vm.catch_pending(KeyError) ? Value() : entry;
}

// The description may have nothing else but its id.
Status read_options(Vm& vm, Value description, std::string_view kind, std::initializer_list<Option> options) {
    Dict* entries = description.try_as<Dict>();
    size_t known_count = 1;
    for (const Option& option : options) {
        const Value given = entries != nullptr ? entries->get(intern(vm, option.name)) : Value();
        if (!given) continue;
        const Result<uint32_t> number = to_unsigned<uint32_t>(vm, given);
        if (number.raised()) {
            vm.take_pending();
        } else {
            *option.place = number.value();
            ++known_count;
        }
    }
    if (entries != nullptr && entries->size() == known_count) return {};
    return vm.raise(ValueError, "Invalid filter specifier for {} filter", kind);
}

Status read_lzma_options(Vm& vm, Value description, lzma_options_lzma& options) {
    const Value given = TRY(find_entry(vm, description, "preset"));
    uint32_t preset = given ? TRY(to_unsigned<uint32_t>(vm, given)) : LZMA_PRESET_DEFAULT;
    if (lzma_lzma_preset(&options, preset) != 0) return LzmaError::raise(vm, "Invalid compression preset: {}", preset);
    uint32_t mode = options.mode;
    uint32_t finder = options.mf;
    TRY(read_options(vm, description, "LZMA",
                     {{"preset", &preset},
                      {"dict_size", &options.dict_size},
                      {"lc", &options.lc},
                      {"lp", &options.lp},
                      {"pb", &options.pb},
                      {"mode", &mode},
                      {"nice_len", &options.nice_len},
                      {"mf", &finder},
                      {"depth", &options.depth}}));
    // The library refuses zero, like any other number that it has no name for.
    options.mode = static_cast<lzma_mode>(mode <= LZMA_MODE_NORMAL ? mode : 0);
    options.mf = static_cast<lzma_match_finder>(finder <= LZMA_MF_BT4 ? finder : 0);
    return {};
}

Result<Bytes*> encode_properties(Vm& vm, Value description) {
    FilterChain chain;
    TRY(chain.add(vm, description));
    uint32_t size = 0;
    TRY(check_lzma(vm, lzma_properties_size(&size, chain.filters())));
    Bytes* encoded = Bytes::allocate(vm, size);
    TRY(check_lzma(vm, lzma_properties_encode(chain.filters(), encoded->data())));
    return encoded;
}

Result<Dict*> decode_properties(Vm& vm, Value id, Value data) {
    lzma_filter filter{TRY(to_unsigned<lzma_vli>(vm, id)), nullptr};
    const Buffer encoded = TRY(buffer_of(vm, data));
    const lzma_allocator allocator{[](void* owner, size_t count, size_t size) -> void* {
                                       return ByteBuffer::create(*static_cast<Vm*>(owner), count * size)->data();
                                   },
                                   [](void* /*owner*/, void* /*block*/) {}, &vm};
    TRY(check_lzma(vm, lzma_properties_decode(&filter, &allocator, encoded.data, encoded.size)));
    Dict* description = Dict::create(vm);
    const auto add = [&](Literal name, uint64_t number) {
        description->set(vm, vm.name(name), make_unsigned_int(vm, number));
    };
    add("id", filter.id);
    if (is_lzma(filter.id)) {
        const auto& options = *static_cast<const lzma_options_lzma*>(filter.options);
        if (filter.id == LZMA_FILTER_LZMA1) {
            add("lc", options.lc);
            add("lp", options.lp);
            add("pb", options.pb);
        }
        add("dict_size", options.dict_size);
    } else if (filter.id == LZMA_FILTER_DELTA) {
        add("dist", static_cast<const lzma_options_delta*>(filter.options)->dist);
    } else if (!converts_branches(filter.id)) {
        return vm.raise(ValueError, "Invalid filter ID: {}", filter.id);
    } else if (filter.options != nullptr) {
        add("start_offset", static_cast<const lzma_options_bcj*>(filter.options)->start_offset);
    }
    return description;
}

constexpr Definition kFunctions[] = {
    function<"_encode_filter_properties(filter, /)", encode_properties>(),
    function<"_decode_filter_properties(filter_id, encoded_props, /)", decode_properties>(),
};

}  // namespace

Status check_lzma(Vm& vm, lzma_ret code) {
    switch (code) {
        case LZMA_OK:
        case LZMA_GET_CHECK:
        case LZMA_NO_CHECK:
        case LZMA_STREAM_END: return {};
        case LZMA_MEM_ERROR: return vm.raise_memory_error();
        case LZMA_UNSUPPORTED_CHECK: return LzmaError::raise(vm, "Unsupported integrity check");
        case LZMA_MEMLIMIT_ERROR: return LzmaError::raise(vm, "Memory usage limit exceeded");
        case LZMA_FORMAT_ERROR: return LzmaError::raise(vm, "Input format not supported by decoder");
        case LZMA_OPTIONS_ERROR: return LzmaError::raise(vm, "Invalid or unsupported options");
        case LZMA_DATA_ERROR: return LzmaError::raise(vm, "Corrupt input data");
        case LZMA_BUF_ERROR: return LzmaError::raise(vm, "Insufficient buffer space");
        case LZMA_PROG_ERROR: return LzmaError::raise(vm, "Internal error");
        default: return LzmaError::raise(vm, "Unrecognized error from liblzma: {}", static_cast<int>(code));
    }
}

template <class Number>
Result<Number> to_unsigned(Vm& vm, Value value) {
    const Integer given = TRY(to_integer(vm, value));
    if (integers::is_negative(given)) return vm.raise(ValueError, "Cannot convert negative int");
    Number number = 0;
    if (integers::to_bytes(vm, given, {reinterpret_cast<uint8_t*>(&number), sizeof number}, true, false)) return number;
    return vm.raise(OverflowError, "Python int too large for C uint{}_t", 8 * sizeof number);
}
template Result<uint32_t> to_unsigned(Vm& vm, Value value);
template Result<uint64_t> to_unsigned(Vm& vm, Value value);

Status FilterChain::add_all(Vm& vm, Value descriptions) {
    if (descriptions.is<Dict>()) return vm.raise(TypeError, "{} is not a sequence", vm.type_of(descriptions));
    const size_t count = TRY(length_of(vm, descriptions));
    if (count > LZMA_FILTERS_MAX) {
        return LzmaError::raise(vm, "Too many filters - liblzma supports a maximum of {}", LZMA_FILTERS_MAX);
    }
    for (size_t index = 0; index < count; ++index)
        TRY(add(vm, TRY(get_item(vm, descriptions, Value::small_int(index)))));
    return {};
}

Status FilterChain::add(Vm& vm, Value description) {
    if (!vm.type_of(description).special(Special::GetItem)) {
        return vm.raise(TypeError, "Filter specifier must be a dict or dict-like object");
    }
    const Value given_id = TRY(find_entry(vm, description, "id"));
    if (!given_id) return vm.raise(ValueError, "Filter specifier must have an \"id\" entry");
    const lzma_vli id = TRY(to_unsigned<lzma_vli>(vm, given_id));
    Options& options = options_[size_];
    filters_[size_++] = {id, &options};
    if (is_lzma(id)) return read_lzma_options(vm, description, options.lzma);
    if (id == LZMA_FILTER_DELTA) {
        options.delta = {};
        options.delta.dist = 1;
        return read_options(vm, description, "delta", {{"dist", &options.delta.dist}});
    }
    if (!converts_branches(id)) return vm.raise(ValueError, "Invalid filter ID: {}", id);
    options.branches = {};
    return read_options(vm, description, "BCJ", {{"start_offset", &options.branches.start_offset}});
}

Status FilterChain::add_preset(Vm& vm, lzma_vli id, uint32_t preset) {
    Options& options = options_[size_];
    filters_[size_++] = {id, &options};
    if (lzma_lzma_preset(&options.lzma, preset) == 0) return {};
    return id == LZMA_FILTER_LZMA1 ? LzmaError::raise(vm, "Invalid compression preset: {}", preset)
                                   : check_lzma(vm, LZMA_OPTIONS_ERROR);
}

const lzma_filter* FilterChain::filters() {
    filters_[size_].id = LZMA_VLI_UNKNOWN;
    return filters_;
}

void add_filter_functions(Vm& vm, Module& module) { module.add_functions(vm, kFunctions); }

}  // namespace fathom::compression
