// See file_contents.h.
#include "records/file_contents.h"

#include <nettle/base64.h>

#include "records/fields.h"

namespace fathom {

std::string describe_contents(const std::string& bytes) {
    if (is_utf8(bytes)) return quote(bytes);
    std::string text(BASE64_ENCODE_RAW_LENGTH(bytes.size()), '\0');
    base64_encode_raw(text.data(), bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data()));
    JsonObject encoded;
    encoded.add_string("base64", text);
    return encoded.finish();
}

std::string read_contents(Json contents, const std::string& place) {
    if (contents.kind() == Json::Kind::String) return contents.string();
    Fields fields(contents, place);
    const std::string text = fields.required_string("base64");
    fields.refuse_unread_keys("only base64");
    std::string bytes(BASE64_DECODE_LENGTH(text.size()), '\0');
    size_t size = bytes.size();
    base64_decode_ctx decoder{};
    base64_decode_init(&decoder);
    if (base64_decode_update(&decoder, &size, reinterpret_cast<uint8_t*>(bytes.data()), text.size(), text.data()) ==
            0 ||
        base64_decode_final(&decoder) == 0) {
        fields.refuse("base64", "is not base64");
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace fathom
