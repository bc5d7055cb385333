// tell() and seek() of a text stream.
//
// A position is an integer that packs a byte offset, the decoder's flags at that offset, and a number of characters to
// skip from there. The last two are almost always zero, and the position is then simply the offset.
#include <unistd.h>

#include "modules/io/text_wrapper.h"

namespace fathom::io {
namespace {

struct Position {
    int64_t offset = 0;
    uint64_t flags = 0;
    uint64_t skipped = 0;
};

Result<Value> pack(Vm& vm, Position position) {
    const auto apply = [&](BinaryOperator operation, Value left, Value right) {
        return integer_operation(vm, operation, Integer{left}, Integer{right});
    };
    Value packed = make_unsigned_int(vm, position.skipped);
    for (const uint64_t part : {position.flags, static_cast<uint64_t>(position.offset)}) {
        packed = TRY(apply(BinaryOperator::ShiftLeft, packed, Value::small_int(64)));
        packed = TRY(apply(BinaryOperator::Add, packed, make_unsigned_int(vm, part)));
    }
    return packed;
}

Result<Position> unpack(Vm& vm, Integer packed) {
    if (packed.value.is_small_int()) return Position{packed.value.as_small_int()};
    const BigInt& number = packed.value.as<BigInt>();
    if (number.size() > 3) return vm.raise(OverflowError, "int too big to convert");
    const auto limb = [&](size_t index) { return index < number.size() ? number.limbs()[index] : 0; };
    return Position{static_cast<int64_t>(limb(0)), limb(1), limb(2)};
}

// The position within `bytes` after `used` characters. It leaves the decoder in any state.
Result<Position> locate(Vm& vm, TextCodec& codec, std::string_view bytes, uint64_t start_flags, size_t used) {
    const auto count_characters = [&](size_t size) -> Result<size_t> {
        TRY(codec.set_decoder_state(vm, {nullptr, start_flags}));
        return TRY(codec.decode(vm, bytes.substr(0, size), false))->size();
    };
    // Find the fewest bytes that give that many characters.
    size_t size = bytes.size();
    for (size_t too_few = 0; size - too_few > 1;) {
        const size_t middle = too_few + (size - too_few) / 2;
        (TRY(count_characters(middle)) >= used ? size : too_few) = middle;
    }
    // They may give more, or leave the decoder halfway through a character. Then start a little earlier.
    for (; size > 0; --size) {
        const size_t count = TRY(count_characters(size));
        const DecoderState state = TRY(codec.decoder_state(vm));
        if (count <= used && state.undecoded_size() == 0) {
            return Position{static_cast<int64_t>(size), state.flags, used - count};
        }
    }
    return Position{0, start_flags, used};
}

Result<Position> position_in_chunk(Vm& vm, TextWrapper& self) {
    const std::string_view bytes = self.chunk_bytes->view();
    const size_t used = self.chunk_used;
    const uint64_t flags = self.chunk_flags;
    TextCodec& codec = *self.codec;
    if (used == 0) return Position{0, flags, 0};
    if (codec.is_native() && flags == 0 && self.chunk->is_ascii && self.chunk->latin1() == bytes) {
        return Position{static_cast<int64_t>(used)};
    }
    const DecoderState saved = TRY(codec.decoder_state(vm));
    Position position;
    TRY(run_both(
        vm,
        [&]() -> Status {
            position = TRY(locate(vm, codec, bytes, flags, used));
            return {};
        },
        [&] { return codec.set_decoder_state(vm, saved); }));
    return position;
}

Status check_seekable(Vm& vm, TextWrapper& self) {
    TRY(self.check_open(vm));
    return TRY(self.can_seek(vm)) ? Status() : raise_unsupported(vm, "underlying stream is not seekable");
}

Result<Value> seek_to_end(Vm& vm, TextWrapper& self) {
    TRY(call_method(vm, &self, vm.name("flush")));
    self.forget_chunk();
    TRY(self.codec->reset_decoder(vm));
    const Value end = TRY(self.call_buffer(vm, "seek", Value::small_int(0), Value::small_int(SEEK_END)));
    TRY(self.codec->restart_encoder(vm, !TRY(is_true(vm, end))));
    return end;
}

Status restore(Vm& vm, TextWrapper& self, Position position) {
    TRY(call_method(vm, &self, vm.name("flush")));
    TRY(self.call_buffer(vm, "seek", make_int(vm, position.offset)));
    self.forget_chunk();
    const bool is_at_start = position.offset == 0 && position.flags == 0;
    TRY(is_at_start ? self.codec->reset_decoder(vm) : self.codec->set_decoder_state(vm, {nullptr, position.flags}));
    if (position.skipped != 0 && TRY(self.read(vm, position.skipped))->size() != position.skipped) {
        return vm.raise(OSError, "can't restore logical file position");
    }
    if (self.chunk == nullptr && position.flags != 0) {
        self.chunk_bytes = Bytes::create(vm, {});
        self.chunk = vm.empty_str;
        self.chunk_used = 0;
        self.chunk_flags = position.flags;
    }
    return self.codec->restart_encoder(vm, is_at_start);
}

}  // namespace

Result<Value> text_position(Vm& vm, TextWrapper& self) {
    TRY(check_seekable(vm, self));
    if (self.is_iterating) return vm.raise(OSError, "telling position disabled by next() call");
    TRY(call_method(vm, &self, vm.name("flush")));
    const Value end = TRY(self.call_buffer(vm, "tell"));
    const auto end_offset = static_cast<uint64_t>(TRY(to_int64(vm, end)));
    if (self.chunk_bytes == nullptr) return end;
    const uint64_t start = end_offset - self.chunk_bytes->size();
    Position position = TRY(position_in_chunk(vm, self));
    position.offset = static_cast<int64_t>(start + static_cast<uint64_t>(position.offset));
    return pack(vm, position);
}

Result<Value> seek_text(Vm& vm, TextWrapper& self, Value cookie, int64_t whence) {
    TRY(check_seekable(vm, self));
    if (whence == SEEK_CUR || whence == SEEK_END) {
        if (!TRY(same_or_equal(vm, cookie, Value::small_int(0)))) {
            return raise_unsupported(
                vm, whence == SEEK_CUR ? "can't do nonzero cur-relative seeks" : "can't do nonzero end-relative seeks");
        }
        if (whence == SEEK_END) return seek_to_end(vm, self);
        cookie = TRY(call_method(vm, &self, vm.name("tell")));
    } else if (whence != SEEK_SET) {
        return vm.raise(ValueError, "invalid whence ({}, should be 0, 1 or 2)", whence);
    }
    if (TRY(is_less(vm, cookie, Value::small_int(0)))) {
        return vm.raise(ValueError, "negative seek position {}", TRY(repr(vm, cookie)));
    }
    const Integer packed = TRY(to_integer(vm, TRY(call(vm, &vm.type<BigInt>(), cookie))));
    TRY(restore(vm, self, TRY(unpack(vm, packed))));
    return cookie;
}

}  // namespace fathom::io
