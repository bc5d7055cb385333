// What the compressors and decompressors of all the libraries share.
//
// A library cannot poll, so each call into it gets only a piece of the input, and room for a piece of the output. Its
// memory lies in the heap, and belongs to the stream's object, so it is charged, and a stream needs no end.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "modules/support/pickling.h"
#include "modules/support/pieces.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/list.h"
#include "runtime/text/bytes_builder.h"

namespace fathom::compression {

struct Stream : Object {
    Vm* vm;
    Field<List> blocks;
    Field<Bytes> unused;  // what came after the end of the compressed data
    Field<Bytes> tail;    // from `tail_begin` on, input for which there was no room
    size_t tail_begin;
    bool is_at_end;
    bool is_broken;  // a limit was reached within the library, which may not be called again
    bool needs_input;

    void trace(Tracer& trace) const { trace(blocks, unused, tail); }

    // Unfilled bytes.
    void* allocate_block(size_t size);
    // Offers the blocks, which the library must never touch again, to the next stream. A stream takes up to megabytes
    // however short its input, so many short ones would otherwise do little but cause collections.
    void release_blocks();
    void end() {
        is_at_end = true;
        release_blocks();
    }

    template <class T>
    static T* create(Vm& vm, Type& type) {
        T* stream = vm.make<T>(type);
        stream->vm = &vm;
        stream->blocks = List::create(vm);
        stream->unused = Bytes::create(vm, {});
        stream->tail = stream->unused;
        stream->needs_input = true;
        return stream;
    }
};

// The input that is left, and the output so far.
struct Transfer {
    explicit Transfer(Vm& vm, std::string_view given, size_t most = SIZE_MAX) : input(given), output(vm), limit(most) {}

    std::string_view input;
    BytesBuilder output;
    size_t limit;
    bool is_drained = false;  // the last call took all the input, and left room

    bool is_full() const { return output.size() == limit; }

    // One call of `process`, for a library whose state has zlib's four fields. Returns what that returns.
    template <class State, class Process>
    auto advance(Stream& stream, State& state, const Process& process, size_t most = kPieceSize) {
        const size_t offered = std::min(input.size(), most);
        const size_t room = std::min({kPieceSize, limit - output.size(), 1024 + 2 * (offered + output.size())});
        stream.vm->poll();
        state.next_out = reinterpret_cast<decltype(state.next_out)>(output.extend(room));
        state.avail_out = static_cast<decltype(state.avail_out)>(room);
        state.next_in = reinterpret_cast<decltype(state.next_in)>(const_cast<char*>(input.data()));
        state.avail_in = static_cast<decltype(state.avail_in)>(offered);
        stream.is_broken = true;
        const auto code = process();
        stream.is_broken = false;
        input.remove_prefix(offered - state.avail_in);
        output.truncate(output.size() - state.avail_out);
        is_drained = input.empty() && state.avail_out != 0;
        stream.vm->poll((offered - state.avail_in + room - state.avail_out) / 8);
        return code;
    }
};

// For a library that may be cut, and that can do without what the limit would never allow. `owner` is a Stream.
void* allocate_for_library(void* owner, size_t size);
void free_for_library(void* owner, void* memory);

// Raises if the stream is broken.
Status check_sound(Vm& vm, const Stream& stream);

// The method `decompress` of a decompressor that keeps the input for which there was no room. `step` makes one call
// into the library, and says whether the stream has ended.
Result<Bytes*> decompress_buffered(Vm& vm, Stream& stream, Value data, int64_t most,
                                   FunctionRef<Result<bool>(Transfer&)> step);

// The members of such a decompressor. `Step` is `Result<bool> (Vm&, T&, Transfer&)`.
template <class T, auto Step>
struct Decompressor {
    static Result<Bytes*> decompress(Vm& vm, Value self, Value data, int64_t most) {
        auto& stream = static_cast<T&>(*self.as_object());
        return decompress_buffered(vm, stream, data, most,
                                   [&](Transfer& transfer) { return Step(vm, stream, transfer); });
    }

    static constexpr Definition kDefinitions[] = {
        method<"decompress(self, /, data, max_length=-1)", decompress>(),
        method<"__reduce__(self, /)", refuse_pickling>(),
        member<"unused_data", &Stream::unused>(),
        member<"needs_input", &Stream::needs_input>(),
        member<"eof", &Stream::is_at_end>(),
    };
};

}  // namespace fathom::compression
