// The quoted-printable encoding of RFC 2045, and its variant for headers, in which an underscore is a space.
#include "modules/binascii/binascii.h"
#include "modules/support/digits.h"
#include "runtime/text/bytes_builder.h"

namespace fathom::binascii {
namespace {

constexpr size_t kLongestLine = 76;

bool is_blank(char character) { return character == ' ' || character == '\t'; }
bool is_line_end(char character) { return character == '\r' || character == '\n'; }

class Encoder {
public:
    Encoder(Vm& vm, std::string_view input, bool quotes_tabs, bool is_text, bool is_header)
        : vm_(vm), output_(vm), quotes_tabs_(quotes_tabs), is_text_(is_text), is_header_(is_header) {
        // Every line ends as the first one does.
        const size_t first = input.find('\n');
        line_end_ = first != std::string_view::npos && first > 0 && input[first - 1] == '\r' ? "\r\n" : "\n";
    }

    Bytes* encode(std::string_view rest) {
        for (; !rest.empty(); rest.remove_prefix(1)) {
            vm_.poll();
            if (must_quote(rest)) {
                make_room(3);
                append_quoted(rest[0]);
                column_ += 3;
            } else if (is_text_ && (rest[0] == '\n' || rest.starts_with("\r\n"))) {
                if (rest[0] == '\r') rest.remove_prefix(1);
                end_line();
            } else {
                if (rest.size() > 1 && rest[1] != '\n') make_room(1);
                output_.append(static_cast<uint8_t>(is_header_ && rest[0] == ' ' ? '_' : rest[0]));
                ++column_;
            }
        }
        return output_.finish();
    }

private:
    bool must_quote(std::string_view rest) const {
        const char character = rest[0];
        if (is_blank(character)) return quotes_tabs_ || rest.size() == 1;
        if (is_line_end(character)) return !is_text_;
        // A dot alone on its line would end a mail.
        if (character == '.') return column_ == 0 && (rest.size() == 1 || is_line_end(rest[1]) || rest[1] == '\0');
        const auto byte = static_cast<uint8_t>(character);
        return byte < ' ' || byte > '~' || byte == '=' || (byte == '_' && is_header_);
    }

    void append_quoted(char character) {
        const char quoted[] = {'=', kUpperHexDigits[character >> 4 & 15], kUpperHexDigits[character & 15]};
        output_.append({quoted, sizeof(quoted)});
    }

    void make_room(size_t width) {
        if (column_ + width < kLongestLine) return;
        output_.append('=');
        output_.append(line_end_);
        column_ = 0;
    }

    void end_line() {
        if (output_.size() != 0 && is_blank(output_.view().back())) {
            const char blank = output_.view().back();
            output_.truncate(output_.size() - 1);
            append_quoted(blank);
        }
        output_.append(line_end_);
        column_ = 0;
    }

    Vm& vm_;
    BytesBuilder output_;
    std::string_view line_end_;
    size_t column_ = 0;
    bool quotes_tabs_;
    bool is_text_;
    bool is_header_;
};

}  // namespace

Result<Bytes*> encode_quoted_printable(Vm& vm, Value data, bool quotes_tabs, bool is_text, bool is_header) {
    const std::string_view input = TRY(buffer_of(vm, data)).view();
    return Encoder(vm, input, quotes_tabs, is_text, is_header).encode(input);
}

Result<Bytes*> decode_quoted_printable(Vm& vm, Value data, bool is_header) {
    BytesBuilder output(vm);
    for (std::string_view rest = TRY(ascii_of(vm, data)); !rest.empty() && rest != "=";) {
        vm.poll();
        const auto digit = [rest](size_t index) {
            return index < rest.size() ? hex_digit_value(static_cast<uint8_t>(rest[index])) : -1;
        };
        size_t taken = 1;
        if (rest[0] != '=' && !is_header) {
            taken = std::min(rest.find('='), rest.size());
            vm.poll_bytes(taken);
            output.append(rest.substr(0, taken));
        } else if (rest[0] != '=') {
            output.append(static_cast<uint8_t>(rest[0] == '_' ? ' ' : rest[0]));
        } else if (is_line_end(rest[1])) {
            taken = std::min(rest.find('\n'), rest.size() - 1) + 1;
        } else if (digit(1) >= 0 && digit(2) >= 0) {
            output.append(static_cast<uint32_t>(digit(1) * 16 + digit(2)));
            taken = 3;
        } else {
            output.append('=');
            taken = rest[1] == '=' ? 2 : 1;
        }
        rest.remove_prefix(taken);
    }
    return output.finish();
}

}  // namespace fathom::binascii
