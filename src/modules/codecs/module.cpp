// The `_codecs` module: the registry, and each native codec as a function that also says how much input it used.
#include "runtime/binding/module.h"

#include "builtins/text/text.h"
#include "modules/codecs/codecs.h"
#include "runtime/codecs/registry.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"

namespace fathom {
namespace {

Tuple* with_count(Vm& vm, Value output, size_t consumed) { return Tuple::of(vm, output, Value::small_int(consumed)); }

Result<std::string_view> bytes_of(Vm& vm, Value data) { return TRY(buffer_of(vm, data)).view(); }

// Some functions take a str for its UTF-8.
Result<std::string_view> bytes_or_utf8_of(Vm& vm, Value data) {
    return data.is<Str>() ? TRY(encode_utf8(vm, data.as<Str>(), nullptr))->view() : bytes_of(vm, data);
}

template <CodecDirection Direction>
Result<Value> convert(Vm& vm, Value input, OptionalStr encoding, OptionalStr errors) {
    Str& name = encoding.text != nullptr ? *encoding.text : vm.name("utf-8");
    return apply_codec(vm, *TRY(lookup_codec(vm, name)), Direction, input, name, errors.text);
}

Status register_error(Vm& vm, Str& name, Value handler) {
    if (!is_callable(vm, handler)) return vm.raise(TypeError, "handler must be callable");
    register_error_handler(vm, name, handler);
    return {};
}

Result<Str*> normalize(Vm& vm, Str& encoding) {
    const std::string_view name = TRY(encode_utf8(vm, encoding, nullptr))->view();
    vm.poll(name.size());
    return Str::from_ascii(vm, normalize_encoding(name, ByteBuffer::create(vm, name.size())->data<char>(), false));
}

template <auto Encode>
Result<Tuple*> encode(Vm& vm, Str& text, Str* errors) {
    return with_count(vm, TRY(Encode(vm, text, errors)), text.size());
}

template <auto Decode, auto Read = bytes_of>
Result<Tuple*> decode(Vm& vm, Value data, Str* errors, bool is_final) {
    const Decoded decoded = TRY(Decode(vm, TRY(Read(vm, data)), errors, is_final));
    return with_count(vm, decoded.text, decoded.consumed);
}

Result<Tuple*> ascii_decode(Vm& vm, Value data, Str* errors) {
    const std::string_view bytes = TRY(bytes_of(vm, data));
    return with_count(vm, TRY(decode_ascii(vm, bytes, errors)), bytes.size());
}

Result<Tuple*> charmap_encode(Vm& vm, Str& text, Str* errors, Value mapping) {
    return with_count(vm, TRY(encode_by_map(vm, text, errors, mapping)), text.size());
}

Result<Tuple*> charmap_decode(Vm& vm, Value data, Str* errors, Value mapping) {
    const std::string_view bytes = TRY(bytes_of(vm, data));
    return with_count(vm, TRY(decode_by_map(vm, bytes, errors, mapping)), bytes.size());
}

Result<Tuple*> latin1_decode(Vm& vm, Value data, Str* errors) {
    return charmap_decode(vm, data, errors, Value::none());
}

Tuple* escape_encode(Vm& vm, Bytes& data, Str* /*errors*/) {
    return with_count(vm, encode_byte_escapes(vm, data.view()), data.size());
}

Result<Tuple*> escape_decode(Vm& vm, Value data, Str* errors) {
    const std::string_view bytes = TRY(bytes_or_utf8_of(vm, data));
    return with_count(vm, TRY(decode_byte_escapes(vm, bytes, errors)), bytes.size());
}

Result<Tuple*> buffer_encode(Vm& vm, Value data, Str* /*errors*/) {
    Bytes* bytes =
        data.is<Str>() ? TRY(encode_utf8(vm, data.as<Str>(), nullptr)) : Bytes::create(vm, TRY(bytes_of(vm, data)));
    return with_count(vm, bytes, bytes->size());
}

// ---- UTF-16 and UTF-32

ByteOrder to_byte_order(int64_t sign) {
    return sign < 0 ? ByteOrder::Little : sign > 0 ? ByteOrder::Big : ByteOrder::Marked;
}

template <size_t UnitSize>
Result<Tuple*> encode_in_order(Vm& vm, Str& text, Str* errors, int64_t order) {
    return with_count(vm, TRY(encode_wide(vm, text, errors, UnitSize, to_byte_order(order))), text.size());
}

template <size_t UnitSize, ByteOrder Order>
Result<Tuple*> wide_encode(Vm& vm, Str& text, Str* errors) {
    return encode_in_order<UnitSize>(vm, text, errors, static_cast<int64_t>(Order));
}

template <size_t UnitSize, ByteOrder Order>
Result<Tuple*> wide_decode(Vm& vm, Value data, Str* errors, bool is_final) {
    ByteOrder order = Order;
    const Decoded decoded = TRY(decode_wide(vm, TRY(bytes_of(vm, data)), errors, is_final, UnitSize, order));
    return with_count(vm, decoded.text, decoded.consumed);
}

template <size_t UnitSize>
Result<Tuple*> decode_and_tell_order(Vm& vm, Value data, Str* errors, int64_t given_order, bool is_final) {
    ByteOrder order = to_byte_order(given_order);
    const Decoded decoded = TRY(decode_wide(vm, TRY(bytes_of(vm, data)), errors, is_final, UnitSize, order));
    return Tuple::of(vm, decoded.text, Value::small_int(decoded.consumed), Value::small_int(static_cast<int>(order)));
}

constexpr Definition kFunctions[] = {
    function<"register(search_function, /)", register_codec_search>(),
    function<"unregister(search_function, /)", unregister_codec_search>(),
    function<"lookup(encoding, /)", lookup_codec>(),
    function<"encode(obj, encoding=?, errors=?)", convert<CodecDirection::Encode>>(),
    function<"decode(obj, encoding=?, errors=?)", convert<CodecDirection::Decode>>(),
    function<"register_error(errors, handler, /)", register_error>(),
    function<"lookup_error(name, /)", lookup_error_handler>(),
    function<"_unregister_error(errors, /)", unregister_error_handler>(),
    function<"_normalize_encoding(encoding)", normalize>(),

    function<"ascii_encode(str, errors=None, /)", encode<encode_ascii>>(),
    function<"ascii_decode(data, errors=None, /)", ascii_decode>(),
    function<"latin_1_encode(str, errors=None, /)", encode<encode_latin1>>(),
    function<"latin_1_decode(data, errors=None, /)", latin1_decode>(),
    function<"charmap_encode(str, errors=None, mapping=None, /)", charmap_encode>(),
    function<"charmap_decode(data, errors=None, mapping=None, /)", charmap_decode>(),
    function<"charmap_build(map, /)", invert_decoding_table>(),
    function<"readbuffer_encode(data, errors=None, /)", buffer_encode>(),

    function<"utf_7_encode(str, errors=None, /)", encode<encode_utf7>>(),
    function<"utf_7_decode(data, errors=None, final=False, /)", decode<decode_utf7>>(),
    function<"utf_8_encode(str, errors=None, /)", encode<encode_utf8>>(),
    function<"utf_8_decode(data, errors=None, final=False, /)", decode<decode_utf8>>(),

    function<"utf_16_encode(str, errors=None, byteorder=0, /)", encode_in_order<2>>(),
    function<"utf_16_le_encode(str, errors=None, /)", wide_encode<2, ByteOrder::Little>>(),
    function<"utf_16_be_encode(str, errors=None, /)", wide_encode<2, ByteOrder::Big>>(),
    function<"utf_16_decode(data, errors=None, final=False, /)", wide_decode<2, ByteOrder::Marked>>(),
    function<"utf_16_le_decode(data, errors=None, final=False, /)", wide_decode<2, ByteOrder::Little>>(),
    function<"utf_16_be_decode(data, errors=None, final=False, /)", wide_decode<2, ByteOrder::Big>>(),
    function<"utf_16_ex_decode(data, errors=None, byteorder=0, final=False, /)", decode_and_tell_order<2>>(),

    function<"utf_32_encode(str, errors=None, byteorder=0, /)", encode_in_order<4>>(),
    function<"utf_32_le_encode(str, errors=None, /)", wide_encode<4, ByteOrder::Little>>(),
    function<"utf_32_be_encode(str, errors=None, /)", wide_encode<4, ByteOrder::Big>>(),
    function<"utf_32_decode(data, errors=None, final=False, /)", wide_decode<4, ByteOrder::Marked>>(),
    function<"utf_32_le_decode(data, errors=None, final=False, /)", wide_decode<4, ByteOrder::Little>>(),
    function<"utf_32_be_decode(data, errors=None, final=False, /)", wide_decode<4, ByteOrder::Big>>(),
    function<"utf_32_ex_decode(data, errors=None, byteorder=0, final=False, /)", decode_and_tell_order<4>>(),

    function<"escape_encode(data, errors=None, /)", escape_encode>(),
    function<"escape_decode(data, errors=None, /)", escape_decode>(),
    function<"unicode_escape_encode(str, errors=None, /)", encode<encode_unicode_escapes>>(),
    function<"unicode_escape_decode(data, errors=None, final=True, /)",
             decode<decode_unicode_escapes, bytes_or_utf8_of>>(),
    function<"raw_unicode_escape_encode(str, errors=None, /)", encode<encode_raw_escapes>>(),
    function<"raw_unicode_escape_decode(data, errors=None, final=True, /)",
             decode<decode_raw_escapes, bytes_or_utf8_of>>(),
};

}  // namespace

Status initialize_codecs(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    return {};
}

}  // namespace fathom
