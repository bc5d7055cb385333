#include "modules/io/newlines.h"

#include <algorithm>

#include "runtime/containers/tuple.h"
#include "runtime/text/lanes.h"
#include "runtime/text/str_builder.h"

namespace fathom::io {
namespace {

// In the order of Newline, after Translated.
constexpr std::string_view kSpellings[] = {"", "\n", "\r", "\r\n"};
// In the order of the bits of `endings_seen`.
constexpr std::string_view kEndings[] = {"\r", "\n", "\r\n"};
constexpr uint8_t kSeenReturn = 1;
constexpr uint8_t kSeenLineFeed = 2;
constexpr uint8_t kSeenBoth = 4;

std::string_view spelling_of(Newline newline) { return kSpellings[static_cast<size_t>(newline) - 1]; }

// The size if there is none.
size_t find_return_or_line_feed(Units text, size_t begin) {
    return text.visit([begin](auto units) {
        return lanes::find(units, begin, [](auto some) { return (some == '\r') | (some == '\n'); });
    });
}

// https://docs.python.org/3.15/library/io.html#io.IncrementalNewlineDecoder
struct NewlineDecoder : Object {
    Slot decoder;  // empty before `__init__`; None if the input is text already
    NewlineReader reader;

    void trace(Tracer& trace) const { trace(decoder); }
};

void decoder_init(Vm& /*vm*/, NewlineDecoder& self, Value decoder, bool translates, Value /*errors*/) {
    self.decoder = decoder;
    self.reader = {translates, false, 0};
}

// Whether there is a decoder of bytes underneath.
Result<bool> has_decoder(Vm& vm, const NewlineDecoder& self) {
    if (!self.decoder) return vm.raise(ValueError, "IncrementalNewlineDecoder.__init__() not called");
    return !self.decoder.is_none();
}

Result<Str*> decoder_decode(Vm& vm, NewlineDecoder& self, Value input, bool is_final) {
    if (TRY(has_decoder(vm, self))) {
        input = TRY(call_method(vm, self.decoder, vm.name("decode"), input, Value::boolean(is_final)));
    }
    if (!input.is<Str>()) {
        return vm.raise(TypeError, "decoder should return a string result, not '{}'", vm.type_of(input));
    }
    return self.reader.read(vm, input.as<Str>(), is_final);
}

Result<Tuple*> decoder_getstate(Vm& vm, NewlineDecoder& self) {
    Value state = Tuple::of(vm, Bytes::create(vm, {}), Value::small_int(0));
    if (TRY(has_decoder(vm, self))) state = TRY(call_method(vm, self.decoder, vm.name("getstate")));
    if (!state.is<Tuple>() || state.as<Tuple>().size() != 2) return vm.raise(TypeError, "illegal decoder state");
    const auto flags = static_cast<uint64_t>(TRY(to_int64(vm, state.as<Tuple>()[1])));
    return Tuple::of(vm, state.as<Tuple>()[0], make_unsigned_int(vm, flags << 1 | (self.reader.holds_return ? 1 : 0)));
}

Status decoder_setstate(Vm& vm, NewlineDecoder& self, Value state) {
    TRY(has_decoder(vm, self));
    if (!state.is<Tuple>()) return vm.raise(TypeError, "state argument must be a tuple");
    if (state.as<Tuple>().size() != 2) return vm.raise(TypeError, "setstate(): illegal state argument");
    const auto flags = static_cast<uint64_t>(TRY(to_int64(vm, state.as<Tuple>()[1])));
    self.reader.holds_return = (flags & 1) != 0;
    if (self.decoder.is_none()) return {};
    const Value inner_state = Tuple::of(vm, state.as<Tuple>()[0], make_unsigned_int(vm, flags >> 1));
    return discard(call_method(vm, self.decoder, vm.name("setstate"), inner_state));
}

Status decoder_reset(Vm& vm, NewlineDecoder& self) {
    self.reader = {self.reader.translates, false, 0};
    return TRY(has_decoder(vm, self)) ? discard(call_method(vm, self.decoder, vm.name("reset"))) : Status();
}

Result<Value> decoder_newlines(Vm& vm, NewlineDecoder& self) {
    TRY(has_decoder(vm, self));
    return self.reader.describe_endings(vm);
}

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, /, decoder, translate, errors='strict')", decoder_init>(),
    method<"decode(self, /, input, final=False)", decoder_decode>(),
    method<"getstate(self, /)", decoder_getstate>(),
    method<"setstate(self, state, /)", decoder_setstate>(),
    method<"reset(self, /)", decoder_reset>(),
    property<"newlines", decoder_newlines>(),
};

}  // namespace

constinit const ClassSpec kNewlineDecoderClass =
    describe_class<NewlineDecoder>("_io.IncrementalNewlineDecoder", kDefinitions, kSubclassable);

bool parse_newline(const Str* text, Newline& newline) {
    for (const Newline candidate : {Newline::Untranslated, Newline::LineFeed, Newline::CarriageReturn, Newline::Both}) {
        newline = candidate;
        if (text != nullptr && text->equals(spelling_of(candidate))) return true;
    }
    newline = Newline::Translated;
    return text == nullptr;
}

Value newline_argument(Vm& vm, Newline newline) {
    return newline == Newline::Translated ? Value::none() : Str::from_ascii(vm, spelling_of(newline));
}

size_t find_any_line_end(Units text, Newline newline) {
    const bool return_can_end = newline != Newline::Translated && newline != Newline::LineFeed;
    for (size_t index = 0; (index = find_return_or_line_feed(text, index)) < text.size; ++index) {
        const char32_t character = text[index];
        if (character == '\n' && newline <= Newline::LineFeed) return index + 1;
        if (character != '\r' || !return_can_end) continue;
        if (newline != Newline::CarriageReturn && index + 1 < text.size && text[index + 1] == '\n') return index + 2;
        if (newline != Newline::Both) return index + 1;
    }
    return 0;
}

bool contains_character(Units text, char character) {
    if (text.width == 1) return text.bytes().find(character) != std::string_view::npos;
    const auto wanted = static_cast<uint8_t>(character);
    return text.visit(
        [wanted](auto units) { return lanes::any_of(units, [wanted](auto some) { return some == wanted; }); });
}

Str* expand_newlines(Vm& vm, Str& text, Newline newline) {
    if (newline <= Newline::LineFeed || !contains_character(text, '\n')) return &text;
    StrBuilder result(vm);
    size_t done = 0;
    while (const size_t length = find_line_end(Units(text).part(done, text.size()), Newline::LineFeed)) {
        vm.poll();
        result.append(text, done, done + length - 1);
        result.append(spelling_of(newline));
        done += length;
    }
    result.append(text, done, text.size());
    return result.finish();
}

Str* NewlineReader::read(Vm& vm, Str& piece, bool is_final) {
    vm.poll_bytes(piece.byte_size());
    if (piece.empty() && !is_final) return &piece;
    if (!holds_return && !contains_character(piece, '\r')) [[likely]] {
        if ((endings_seen & kSeenLineFeed) == 0 && contains_character(piece, '\n')) endings_seen |= kSeenLineFeed;
        return &piece;
    }
    StrBuilder result(vm);
    const auto end_line = [&](uint8_t ending, std::string_view spelling) {
        endings_seen |= ending;
        holds_return = false;
        result.append(translates ? "\n" : spelling);
    };
    for (size_t index = 0; index < piece.size(); ++index) {
        vm.poll();
        const char32_t character = piece[index];
        if (character == '\n') {
            holds_return ? end_line(kSeenBoth, "\r\n") : end_line(kSeenLineFeed, "\n");
            continue;
        }
        if (holds_return) end_line(kSeenReturn, "\r");
        holds_return = character == '\r';
        if (holds_return) continue;
        const size_t end = find_return_or_line_feed(piece, index);
        result.append(piece, index, end);
        index = end - 1;
    }
    if (holds_return && is_final) end_line(kSeenReturn, "\r");
    return result.finish();
}

Value NewlineReader::describe_endings(Vm& vm) const {
    Value endings[std::size(kEndings)];
    size_t count = 0;
    for (size_t bit = 0; bit < std::size(kEndings); ++bit) {
        if ((endings_seen >> bit & 1) != 0) endings[count++] = Str::from_ascii(vm, kEndings[bit]);
    }
    return count <= 1 ? endings[0].or_none() : Tuple::create(vm, Values(endings, count));
}

}  // namespace fathom::io
