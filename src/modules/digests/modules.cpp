// The modules behind `hashlib`: _md5, _sha1, _sha2, _sha3 and _blake2. Their classes share one layout.
#include <nettle/nettle-meta.h>
#include <nettle/sha3.h>

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "modules/digests/blake2.h"
#include "modules/digests/shake.h"
#include "modules/support/digits.h"
#include "modules/support/pieces.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/hooks.h"
#include "runtime/numbers/integers.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom {
namespace digests {
namespace {

using UpdateFunction = void(void* state, size_t size, const uint8_t* bytes);
using FinishFunction = void(void* state, size_t size, uint8_t* digest);

// Copying it copies the digest in progress.
struct Engine {
    const char* name;
    UpdateFunction* update;
    FinishFunction* finish;
    size_t digest_size;  // zero if the caller chooses
    size_t block_size;
    alignas(uint64_t) uint8_t state[std::max(sizeof(sha3_224_ctx), sizeof(Blake2b))];  // the largest of all
};

struct Digest : Object {
    Engine engine;
};

Status digest_update(Vm& vm, Digest& self, Value data) {
    if (data.is<Str>()) return vm.raise(TypeError, "Strings must be encoded before hashing");
    if (!has_buffer(data)) return vm.raise(TypeError, "object supporting the buffer API required");
    const Buffer buffer = TRY(buffer_of(vm, data));
    in_pieces(vm, buffer.size,
              [&](size_t begin, size_t size) { self.engine.update(self.engine.state, size, buffer.data + begin); });
    return {};
}

// A constructor's data, which also go by their former name.
Result<Digest*> add_first_data(Vm& vm, Digest& digest, Value data, Value string) {
    if (string.is_absent_or_none()) string = Value();
    if (data && string) {
        return vm.raise(
            TypeError,
            "'data' and 'string' are mutually exclusive and support for 'string' keyword parameter is slated "
            "for removal in a future version.");
    }
    if (string) {
        constexpr std::string_view kAdvice =
            "the 'string' keyword parameter is deprecated since Python 3.15 and slated for removal in Python 3.19; use "
            "the "
            "'data' keyword parameter or pass the data to hash as a positional argument instead";
        TRY(warn(vm, DeprecationWarning, *Str::from_ascii(vm, kAdvice)));
    }
    if (data || string) TRY(digest_update(vm, digest, data ? data : string));
    return &digest;
}

Bytes* finish(Vm& vm, Engine engine, size_t length) {
    Bytes* digest = Bytes::allocate(vm, length);
    in_pieces(vm, length,
              [&](size_t begin, size_t size) { engine.finish(engine.state, size, digest->data() + begin); });
    return digest;
}

Str* to_hex(Vm& vm, const Bytes& digest) {
    Str* text = Str::allocate(vm, 2 * digest.size(), 'f');
    write_hex(vm, digest.view(), text->units<char>());
    return text;
}

Bytes* digest_bytes(Vm& vm, Digest& self) { return finish(vm, self.engine, self.engine.digest_size); }
Str* digest_text(Vm& vm, Digest& self) { return to_hex(vm, *digest_bytes(vm, self)); }

Result<Bytes*> shake_bytes(Vm& vm, Digest& self, int64_t length) {
    if (length < 0) return vm.raise(ValueError, "length cannot be negative");
    if (length >= 1 << 29) return vm.raise(OverflowError, "digest length is too large");
    return finish(vm, self.engine, static_cast<size_t>(length));
}
Result<Str*> shake_text(Vm& vm, Digest& self, int64_t length) {
    return to_hex(vm, *TRY(shake_bytes(vm, self, length)));
}

Digest* digest_copy(Vm& vm, Digest& self) {
    auto* copy = vm.make<Digest>(self.type());
    copy->engine = self.engine;
    return copy;
}

Str* digest_name(Vm& vm, Digest& self) { return Str::from_ascii(vm, self.engine.name); }
size_t digest_size(Vm& /*vm*/, Digest& self) { return self.engine.digest_size; }
size_t digest_block_size(Vm& /*vm*/, Digest& self) { return self.engine.block_size; }

constexpr Definition kCommon[] = {
    method<"update(self, data, /)", digest_update>(),
    method<"copy(self, /)", digest_copy>(),
    property<"name", digest_name>(),
    property<"digest_size", digest_size>(),
    property<"block_size", digest_block_size>(),
};
constexpr Definition kFixedLength[] = {
    method<"digest(self, /)", digest_bytes>(),
    method<"hexdigest(self, /)", digest_text>(),
};
constexpr Definition kChosenLength[] = {
    method<"digest(self, /, length)", shake_bytes>(),
    method<"hexdigest(self, /, length)", shake_text>(),
};

// ---- Nettle's digests

template <const nettle_hash& Hash>
Result<Digest*> nettle_new(Vm& vm, Type& type, Value data, bool /*is_for_security*/, Value string) {
    auto* digest = vm.make<Digest>(type);
    if (Hash.context_size > sizeof(Engine::state)) vm.internal_error("a digest's state is larger than expected");
    digest->engine = {Hash.name, Hash.update, Hash.digest, Hash.digest_size, Hash.block_size, {}};
    Hash.init(digest->engine.state);
    return add_first_data(vm, *digest, data, string);
}

// The older modules have a function for each digest, beside a class that cannot be called.
constexpr auto kPlainDefinitions = join_definitions(kCommon, kFixedLength);
template <FixedText Name>
constexpr ClassSpec kPlainClass = describe_class<Digest>(Name.view(), kPlainDefinitions);

template <FixedText Name, const nettle_hash& Hash>
Result<Digest*> plain_new(Vm& vm, Value data, bool is_for_security, Value string) {
    return nettle_new<Hash>(vm, vm.type(kPlainClass<Name>), data, is_for_security, string);
}

template <FixedText Signature, FixedText Name, const nettle_hash& Hash>
void add_plain(Vm& vm, Module& module, std::string_view class_attribute) {
    static constexpr Definition kFunctions[] = {function<Signature, plain_new<Name, Hash>>()};
    module.add_functions(vm, kFunctions);
    module.add(vm, class_attribute, &vm.type(kPlainClass<Name>));
}

template <class State>
State& start_engine(Digest& digest, const char* name, size_t size, size_t block_size) {
    static_assert(sizeof(State) <= sizeof(Engine::state));
    digest.engine = {name,
                     [](void* state, size_t count, const uint8_t* bytes) {
                         static_cast<State*>(state)->update({bytes, count});
                     },
                     [](void* state, size_t count, uint8_t* bytes) {
                         static_cast<State*>(state)->finish({bytes, count});
                     },
                     size,
                     block_size,
                     {}};
    return *reinterpret_cast<State*>(digest.engine.state);
}

// ---- SHA-3

constexpr size_t kSpongeBits = 1600;

template <size_t Strength>
Result<Digest*> shake_new(Vm& vm, Type& type, Value data, bool /*is_for_security*/, Value string) {
    constexpr size_t kRate = (kSpongeBits - 2 * Strength) / 8;
    auto* digest = vm.make<Digest>(type);
    start_engine<Shake>(*digest, Strength == 128 ? "shake_128" : "shake_256", 0, kRate).start(kRate);
    return add_first_data(vm, *digest, data, string);
}

size_t sponge_rate(Vm& /*vm*/, Digest& self) { return self.engine.block_size * 8; }
size_t sponge_capacity(Vm& vm, Digest& self) { return kSpongeBits - sponge_rate(vm, self); }
Bytes* sponge_suffix(Vm& vm, Digest& self) { return Bytes::create(vm, self.engine.digest_size == 0 ? "\x1F" : "\x06"); }

template <FixedText Name, auto New, const auto& Outputs>
void add_sponge(Vm& vm, Module& module) {
    static constexpr Definition kOwn[] = {
        constructor<"__new__(cls, /, data=b'', *, usedforsecurity=True, string=None)", New>(),
        property<"_rate_bits", sponge_rate>(),
        property<"_capacity_bits", sponge_capacity>(),
        property<"_suffix", sponge_suffix>(),
    };
    static constexpr auto kDefinitions = join_definitions(kCommon, Outputs, kOwn);
    static constexpr ClassSpec kSpec = describe_class<Digest>(Name.view(), kDefinitions);
    module.add_class(vm, kSpec);
}

// ---- BLAKE2

// The keyword arguments of a constructor, read one by one into the parameter block, whose fields are in this order.
class ParameterBlock {
public:
    ParameterBlock(Vm& vm, Keywords keywords) : vm_(vm), keywords_(keywords) {}

    Value take(std::string_view name) {
        for (size_t index = 0; index < keywords_.size(); ++index) {
            if (!keywords_.names[index].as<Str>().equals(name)) continue;
            ++taken_;
            return keywords_.values[index];
        }
        return {};
    }
    bool has_others() const { return taken_ != keywords_.size(); }

    Result<std::string_view> take_bytes(std::string_view name, std::string_view noun, size_t most) {
        const Value given = take(name);
        const std::string_view bytes = given ? TRY(buffer_of(vm_, given)).view() : std::string_view();
        if (bytes.size() > most) return vm_.raise(ValueError, "maximum {} length is {} bytes", noun, most);
        return bytes;
    }

    Status add_text(std::string_view name, size_t size) {
        const std::string_view text = TRY(take_bytes(name, name, size));
        std::copy(text.begin(), text.end(), bytes + position);
        position += size;
        return {};
    }

    // `unit` ends the message about the range.
    Status add_byte(std::string_view name, int64_t fallback, int64_t least, int64_t most, std::string_view unit = {}) {
        const Value given = take(name);
        const int64_t number = given ? TRY(to_int64(vm_, given)) : fallback;
        if (number < least || number > most) {
            return vm_.raise(ValueError, "{} must be between {} and {}{}", name, least, most, unit);
        }
        bytes[position++] = static_cast<uint8_t>(number);
        return {};
    }

    Status add_unsigned(std::string_view name, size_t size) {
        const Value given = take(name);
        const Integer number = given ? TRY(to_integer(vm_, given)) : integers::kZero;
        if (integers::is_negative(number)) return vm_.raise(ValueError, "Cannot convert negative int");
        if (!integers::to_bytes(vm_, number, {bytes + position, size}, true, false)) {
            return vm_.raise(OverflowError, "{} is too large", name);
        }
        position += size;
        return {};
    }

    uint8_t bytes[Blake2b::kDigestSize] = {};
    size_t position = 0;

private:
    Vm& vm_;
    Keywords keywords_;
    size_t taken_ = 0;
};

template <class State>
Result<Digest*> blake2_new(Vm& vm, Type& type, Value data, Keywords keywords) {
    constexpr bool kIsWide = std::is_same_v<State, Blake2b>;
    constexpr const char* kName = kIsWide ? "blake2b" : "blake2s";
    constexpr size_t kSize = State::kDigestSize;
    ParameterBlock block(vm, keywords);
    TRY(block.add_byte("digest_size", kSize, 1, kSize, " bytes"));
    const std::string_view key = TRY(block.take_bytes("key", "key", kSize));
    block.bytes[block.position++] = static_cast<uint8_t>(key.size());
    TRY(block.add_byte("fanout", 1, 0, UINT8_MAX));
    TRY(block.add_byte("depth", 1, 1, UINT8_MAX));
    TRY(block.add_unsigned("leaf_size", 4));
    TRY(block.add_unsigned("node_offset", kIsWide ? 8 : 6));
    TRY(block.add_byte("node_depth", 0, 0, UINT8_MAX));
    TRY(block.add_byte("inner_size", 0, 0, kSize));
    block.position = kSize / 2;
    TRY(block.add_text("salt", kSize / 4));
    TRY(block.add_text("person", kSize / 4));
    const bool is_last_node = TRY(is_true(vm, block.take("last_node").or_none()));
    block.take("usedforsecurity");
    const Value string = block.take("string");
    if (block.has_others()) return vm.raise(TypeError, "invalid keyword argument for {}()", kName);

    auto* digest = vm.make<Digest>(type);
    State& state = start_engine<State>(*digest, kName, block.bytes[0], State::kBlockSize);
    state.start(block.bytes, is_last_node);
    if (!key.empty()) {
        uint8_t padded[State::kBlockSize] = {};
        std::copy(key.begin(), key.end(), padded);
        state.update(padded);
    }
    return add_first_data(vm, *digest, data, string);
}

template <FixedText Name, class State>
void add_blake2(Vm& vm, Module& module, std::string_view prefix) {
    static constexpr Definition kOwn[] = {constructor<"__new__(cls, /, data=b'', **options)", blake2_new<State>>()};
    static constexpr auto kDefinitions = join_definitions(kCommon, kFixedLength, kOwn);
    static constexpr ClassSpec kSpec = describe_class<Digest>(Name.view(), kDefinitions);
    module.add_class(vm, kSpec);
    const auto add_size = [&](std::string_view name, size_t size) {
        set_type_attribute(vm, vm.type(kSpec), intern(vm, name), Value::small_int(size));
        module.add(vm, format_text(vm, "{}_{}", prefix, name)->latin1(), Value::small_int(size));
    };
    add_size("SALT_SIZE", State::kDigestSize / 4);
    add_size("PERSON_SIZE", State::kDigestSize / 4);
    add_size("MAX_KEY_SIZE", State::kDigestSize);
    add_size("MAX_DIGEST_SIZE", State::kDigestSize);
}

}  // namespace
}  // namespace digests

#define FATHOM_PARAMETERS "(data=b'', *, usedforsecurity=True, string=None)"

Status initialize_md5(Vm& vm, Module& module) {
    digests::add_plain<"md5" FATHOM_PARAMETERS, "_md5.md5", nettle_md5>(vm, module, "MD5Type");
    return {};
}

Status initialize_sha1(Vm& vm, Module& module) {
    digests::add_plain<"sha1" FATHOM_PARAMETERS, "_sha1.sha1", nettle_sha1>(vm, module, "SHA1Type");
    return {};
}

Status initialize_sha2(Vm& vm, Module& module) {
    using digests::add_plain;
    add_plain<"sha224" FATHOM_PARAMETERS, "_sha2.SHA224Type", nettle_sha224>(vm, module, "SHA224Type");
    add_plain<"sha256" FATHOM_PARAMETERS, "_sha2.SHA256Type", nettle_sha256>(vm, module, "SHA256Type");
    add_plain<"sha384" FATHOM_PARAMETERS, "_sha2.SHA384Type", nettle_sha384>(vm, module, "SHA384Type");
    add_plain<"sha512" FATHOM_PARAMETERS, "_sha2.SHA512Type", nettle_sha512>(vm, module, "SHA512Type");
    return {};
}

#undef FATHOM_PARAMETERS

Status initialize_sha3(Vm& vm, Module& module) {
    using namespace digests;
    add_sponge<"_sha3.sha3_224", nettle_new<nettle_sha3_224>, kFixedLength>(vm, module);
    add_sponge<"_sha3.sha3_256", nettle_new<nettle_sha3_256>, kFixedLength>(vm, module);
    add_sponge<"_sha3.sha3_384", nettle_new<nettle_sha3_384>, kFixedLength>(vm, module);
    add_sponge<"_sha3.sha3_512", nettle_new<nettle_sha3_512>, kFixedLength>(vm, module);
    add_sponge<"_sha3.shake_128", shake_new<128>, kChosenLength>(vm, module);
    add_sponge<"_sha3.shake_256", shake_new<256>, kChosenLength>(vm, module);
    return {};
}

Status initialize_blake2(Vm& vm, Module& module) {
    digests::add_blake2<"_blake2.blake2b", digests::Blake2b>(vm, module, "BLAKE2B");
    digests::add_blake2<"_blake2.blake2s", digests::Blake2s>(vm, module, "BLAKE2S");
    return {};
}

}  // namespace fathom
