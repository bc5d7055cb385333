// The modules `_codecs_cn` and its like, and their codecs as objects. lib/stand_ins/_multibytecodec.py builds the
// incremental and stream forms on the private methods, which take the state as bytes and give the new one.
#include "runtime/binding/module.h"

#include <algorithm>

#include "modules/cjk/codec.h"
#include "runtime/binding/binding.h"
#include "runtime/codecs/error_handlers.h"
#include "runtime/containers/tuple.h"

namespace fathom {
namespace cjk {
namespace {

struct CodecObject : Object {
    static const ClassSpec kClass;

    const Codec* codec;
};

std::string_view reason_for(Step step) {
    return step.outcome == Step::Outcome::Illegal ? "illegal multibyte sequence" : "incomplete multibyte sequence";
}

// These two return how much of the input they have used.

Result<size_t> encode_into(Vm& vm, const Codec& codec, State& state, Str& text, Str* handler, bool is_final,
                           BytesBuilder& output) {
    CodecErrors errors(vm, codec.name, handler, IndexError);
    size_t position = 0;
    while (position < text.size()) {
        vm.poll();
        const char32_t next = position + 1 < text.size() ? text[position + 1] : is_final ? kEndOfText : kNotYetKnown;
        const Step step = codec.encode(codec, state, text[position], next, output);
        if (step.outcome == Step::Outcome::Incomplete) break;
        if (step.outcome == Step::Outcome::Converted) {
            position += step.size;
            continue;
        }
        const Repair repair = TRY(errors.repair(text, position, position + step.size, reason_for(step)));
        if (Str* replacement = repair.replacement.try_as<Str>()) {
            RecursionLevel level(vm);
            TRY(level.enter(" while encoding a replacement"));
            TRY(encode_into(vm, codec, state, *replacement, handler, true, output));
        } else {
            output.append(repair.replacement.as<Bytes>().view());
        }
        position = repair.resume;
    }
    return position;
}

Result<size_t> decode_into(Vm& vm, const Codec& codec, State& state, std::string_view bytes, Str* handler,
                           bool is_final, StrBuilder& output) {
    CodecErrors errors(vm, codec.name, handler, IndexError);
    size_t position = 0;
    while (position < bytes.size()) {
        vm.poll();
        const Input rest(reinterpret_cast<const uint8_t*>(bytes.data()) + position, bytes.size() - position);
        const Step step = codec.decode(codec, state, rest, output);
        const bool is_incomplete = step.outcome == Step::Outcome::Incomplete;
        if (is_incomplete && !is_final) break;
        if (step.outcome == Step::Outcome::Converted) {
            position += step.size;
            continue;
        }
        const Repair repair =
            TRY(errors.repair(bytes, position, is_incomplete ? bytes.size() : position + step.size, reason_for(step)));
        output.append(repair.replacement.as<Str>());
        position = repair.resume;
    }
    return position;
}

Result<Str*> as_text(Vm& vm, Value input) { return input.is<Str>() ? &input.as<Str>() : to_str(vm, input); }

Result<Tuple*> encode(Vm& vm, CodecObject& self, Value input, Str* errors) {
    Str& text = *TRY(as_text(vm, input));
    State state = self.codec->first_encoder_state;
    BytesBuilder output(vm);
    TRY(encode_into(vm, *self.codec, state, text, errors, true, output));
    if (self.codec->reset_encoder != nullptr) self.codec->reset_encoder(state, output);
    return Tuple::of(vm, output.finish(), Value::small_int(text.size()));
}

Result<Tuple*> decode(Vm& vm, CodecObject& self, Value input, Str* errors) {
    const Buffer bytes = TRY(buffer_of(vm, input));
    State state = self.codec->first_decoder_state;
    StrBuilder output(vm);
    TRY(decode_into(vm, *self.codec, state, bytes.view(), errors, true, output));
    return Tuple::of(vm, output.finish(), Value::small_int(bytes.size));
}

// ---- A piece at a time

State to_state(const Bytes& bytes) {
    State state = {};
    std::copy_n(bytes.data(), std::min(bytes.size(), state.size()), state.begin());
    return state;
}

Bytes* from_state(Vm& vm, const State& state) {
    return Bytes::create(vm, {reinterpret_cast<const char*>(state.data()), state.size()});
}

// The output, the text that is left, and the state.
Result<Tuple*> encode_piece(Vm& vm, CodecObject& self, Str& text, Str& errors, Bytes& given, bool is_final) {
    State state = to_state(given);
    BytesBuilder output(vm);
    const size_t used = TRY(encode_into(vm, *self.codec, state, text, &errors, is_final, output));
    if (is_final && self.codec->reset_encoder != nullptr) self.codec->reset_encoder(state, output);
    return Tuple::of(vm, output.finish(), substring(vm, text, used, text.size()), from_state(vm, state));
}

Result<Tuple*> decode_piece(Vm& vm, CodecObject& self, Bytes& bytes, Str& errors, Bytes& given, bool is_final) {
    State state = to_state(given);
    StrBuilder output(vm);
    const size_t used = TRY(decode_into(vm, *self.codec, state, bytes.view(), &errors, is_final, output));
    return Tuple::of(vm, output.finish(), Bytes::create(vm, bytes.view().substr(std::min(used, bytes.size()))),
                     from_state(vm, state));
}

Bytes* reset_decoder(Vm& vm, CodecObject& self, Bytes& given) {
    State state = to_state(given);
    if (self.codec->reset_decoder != nullptr) self.codec->reset_decoder(state);
    return from_state(vm, state);
}

template <State Codec::*Which>
Bytes* first_state(Vm& vm, CodecObject& self) {
    return from_state(vm, self.codec->*Which);
}

Str* name_of_codec(Vm& vm, CodecObject& self) { return Str::from_ascii(vm, self.codec->name); }

constexpr Definition kDefinitions[] = {
    method<"encode(self, /, input, errors=None)", encode>(),
    method<"decode(self, /, input, errors=None)", decode>(),
    method<"_encode_piece(self, text, errors, state, final, /)", encode_piece>(),
    method<"_decode_piece(self, data, errors, state, final, /)", decode_piece>(),
    method<"_reset_decoder(self, state, /)", reset_decoder>(),
    property<"_first_encoder_state", first_state<&Codec::first_encoder_state>>(),
    property<"_first_decoder_state", first_state<&Codec::first_decoder_state>>(),
    property<"_name", name_of_codec>(),
};
constinit const ClassSpec CodecObject::kClass =
    describe_class<CodecObject>("_multibytecodec.MultibyteCodec", kDefinitions);

template <FixedText Region>
Result<CodecObject*> find_codec(Vm& vm, Value name) {
    if (!name.is<Str>()) return vm.raise(TypeError, "encoding name must be a string.");
    for (const std::span<const Codec> codecs : {stateless_codecs(), shifting_codecs()}) {
        for (const Codec& codec : codecs) {
            if (codec.region != Region.view() || !name.as<Str>().equals(codec.name)) continue;
            auto* found = vm.make<CodecObject>();
            found->codec = &codec;
            return found;
        }
    }
    return vm.raise(LookupError, "no such codec is supported.");
}

template <FixedText Region>
Status initialize_region(Vm& vm, Module& module) {
    static constexpr Definition kFunctions[] = {function<"getcodec(encoding, /)", find_codec<Region>>()};
    module.add_functions(vm, kFunctions);
    return {};
}

}  // namespace
}  // namespace cjk

Status initialize_chinese_codecs(Vm& vm, Module& module) { return cjk::initialize_region<"cn">(vm, module); }
Status initialize_hong_kong_codecs(Vm& vm, Module& module) { return cjk::initialize_region<"hk">(vm, module); }
Status initialize_iso2022_codecs(Vm& vm, Module& module) { return cjk::initialize_region<"iso2022">(vm, module); }
Status initialize_japanese_codecs(Vm& vm, Module& module) { return cjk::initialize_region<"jp">(vm, module); }
Status initialize_korean_codecs(Vm& vm, Module& module) { return cjk::initialize_region<"kr">(vm, module); }
Status initialize_taiwanese_codecs(Vm& vm, Module& module) { return cjk::initialize_region<"tw">(vm, module); }

}  // namespace fathom
