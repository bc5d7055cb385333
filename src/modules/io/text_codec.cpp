#include "modules/io/text_codec.h"

#include "runtime/codecs/transcoding.h"
#include "runtime/containers/tuple.h"

namespace fathom::io {
namespace {

Result<Str*> decode_natively(Vm& vm, TextCodec& self, std::string_view bytes, bool is_final) {
    if (self.native == KnownEncoding::Latin1) return str_from_units(vm, bytes);
    if (self.native == KnownEncoding::Ascii) return decode_ascii(vm, bytes, self.errors);
    BytesBuilder joined(vm);
    if (self.undecoded != nullptr) {
        joined.append(self.undecoded->view());
        joined.append(bytes);
        bytes = joined.view();
    }
    const Decoded decoded = TRY(decode_utf8(vm, bytes, self.errors, is_final));
    self.undecoded = decoded.consumed < bytes.size() ? Bytes::create(vm, bytes.substr(decoded.consumed)) : nullptr;
    return decoded.text;
}

Result<Str*> decode_with_codec(Vm& vm, Value decoder, std::string_view bytes, bool is_final) {
    const Value text =
        TRY(call_method(vm, decoder, vm.name("decode"), Bytes::create(vm, bytes), Value::boolean(is_final)));
    if (!text.is<Str>()) {
        return vm.raise(TypeError, "decoder should return a string result, not '{}'", vm.type_of(text));
    }
    return &text.as<Str>();
}

}  // namespace

constinit const ClassSpec TextCodec::kClass = describe_class<TextCodec>("_io._codec");

Result<TextCodec*> TextCodec::create(Vm& vm, Str& encoding, Str& errors, Newline newline, bool reads, bool writes) {
    auto* self = vm.make<TextCodec>();
    self->encoding = &encoding;
    self->errors = &errors;
    self->newline = newline;
    self->newline_reader.translates = newline == Newline::Translated;
    const KnownEncoding known = recognize_encoding(to_utf8(vm, encoding));
    if (known == KnownEncoding::Utf8 || known == KnownEncoding::Ascii || known == KnownEncoding::Latin1) {
        self->native = known;
        return self;
    }
    Tuple* codec = TRY(lookup_text_codec(vm, encoding, {}));
    if (reads) self->decoder = TRY(call_method(vm, codec, vm.name("incrementaldecoder"), &errors));
    if (writes) self->encoder = TRY(call_method(vm, codec, vm.name("incrementalencoder"), &errors));
    return self;
}

Result<std::string_view> TextCodec::encode(Vm& vm, Str& text) const {
    Str& expanded = newline > Newline::LineFeed ? *expand_newlines(vm, text, newline) : text;
    if (is_native() && expanded.is_ascii) return expanded.latin1();
    switch (native) {
        case KnownEncoding::Utf8: return TRY(encode_utf8(vm, expanded, errors))->view();
        case KnownEncoding::Ascii: return TRY(encode_ascii(vm, expanded, errors))->view();
        case KnownEncoding::Latin1: return TRY(encode_latin1(vm, expanded, errors))->view();
        default: break;
    }
    if (!encoder) return raise_unsupported(vm, "not writable");
    const Value bytes = TRY(call_method(vm, encoder, vm.name("encode"), &expanded));
    if (!bytes.is<Bytes>()) {
        return vm.raise(TypeError, "encoder should return a bytes object, not '{}'", vm.type_of(bytes));
    }
    return bytes.as<Bytes>().view();
}

Status TextCodec::restart_encoder(Vm& vm, bool is_at_start) const {
    if (!encoder) return {};
    return discard(is_at_start ? call_method(vm, encoder, vm.name("reset"))
                               : call_method(vm, encoder, vm.name("setstate"), Value::small_int(0)));
}

Result<Str*> TextCodec::decode(Vm& vm, std::string_view bytes, bool is_final) {
    if (!is_native() && !decoder) return raise_unsupported(vm, "not readable");
    Str* text =
        TRY(decoder ? decode_with_codec(vm, decoder, bytes, is_final) : decode_natively(vm, *this, bytes, is_final));
    return is_universal(newline) ? newline_reader.read(vm, *text, is_final) : text;
}

Result<DecoderState> TextCodec::decoder_state(Vm& vm) const {
    DecoderState state{undecoded, 0};
    if (decoder) {
        const Value pair = TRY(call_method(vm, decoder, vm.name("getstate")));
        if (!pair.is<Tuple>() || pair.as<Tuple>().size() != 2) return vm.raise(TypeError, "illegal decoder state");
        const Value bytes = pair.as<Tuple>()[0];
        if (!bytes.is<Bytes>()) {
            return vm.raise(TypeError, "illegal decoder state: the first item should be a bytes object, not '{}'",
                            vm.type_of(bytes));
        }
        state = {&bytes.as<Bytes>(), static_cast<uint64_t>(TRY(to_int64(vm, pair.as<Tuple>()[1])))};
    }
    state.flags = state.flags << 1 | (newline_reader.holds_return ? 1 : 0);
    return state;
}

Status TextCodec::set_decoder_state(Vm& vm, DecoderState state) {
    newline_reader.holds_return = (state.flags & 1) != 0;
    if (!decoder) {
        undecoded = state.undecoded;
        return {};
    }
    Bytes* bytes = state.undecoded != nullptr ? state.undecoded : Bytes::create(vm, {});
    const Value pair = Tuple::of(vm, bytes, make_unsigned_int(vm, state.flags >> 1));
    return discard(call_method(vm, decoder, vm.name("setstate"), pair));
}

Status TextCodec::reset_decoder(Vm& vm) {
    newline_reader = {newline_reader.translates, false, 0};
    undecoded = nullptr;
    return decoder ? discard(call_method(vm, decoder, vm.name("reset"))) : Status();
}

}  // namespace fathom::io
