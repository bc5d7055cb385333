// The `_bz2` module. As with zlib, each call into the library gets only a piece of the input, and room for a piece of
// the output. The longest call sorts one block.
#include <bzlib.h>

#include <algorithm>

#include "modules/support/pieces.h"
#include "modules/support/stream_memory.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/list.h"
#include "runtime/text/bytes_builder.h"

namespace fathom {
namespace {

// Both a compressor and a decompressor.
struct Stream : Object {
    bz_stream state;
    Vm* vm;
    Field<List> blocks;
    Field<Bytes> unused;  // what came after the end of the compressed data
    Field<Bytes> tail;    // from `tail_begin` on, input for which there was no room
    size_t tail_begin;
    bool is_at_end;
    bool is_broken;
    bool needs_input;

    void trace(Tracer& trace) const { trace(blocks, unused, tail); }

    void end() {
        is_at_end = true;
        release_stream_blocks(*vm, *blocks);
    }
};

void* allocate_block(void* owner, int count, int size) {
    auto& stream = *static_cast<Stream*>(owner);
    return allocate_stream_block(*stream.vm, *stream.blocks, static_cast<size_t>(count) * static_cast<size_t>(size));
}

Stream* create_stream(Vm& vm, Type& type) {
    auto* stream = vm.make<Stream>(type);
    stream->vm = &vm;
    stream->blocks = List::create(vm);
    stream->unused = Bytes::create(vm, {});
    stream->tail = stream->unused;
    stream->needs_input = true;
    stream->state.bzalloc = allocate_block;
    stream->state.bzfree = [](void* /*owner*/, void* /*block*/) {};
    stream->state.opaque = stream;
    return stream;
}

// One call of `process`, on the start of `input`, which it shortens. Returns the library's code.
int advance(Vm& vm, Stream& stream, FunctionRef<int()> process, std::string_view& input, BytesBuilder& output,
            size_t limit = SIZE_MAX) {
    bz_stream& state = stream.state;
    const size_t offered = std::min(input.size(), kPieceSize);
    const size_t room = std::min({kPieceSize, limit - output.size(), 1024 + 2 * (offered + output.size())});
    vm.check_time();
    state.next_out = reinterpret_cast<char*>(output.extend(room));
    state.avail_out = static_cast<unsigned>(room);
    state.next_in = const_cast<char*>(input.data());
    state.avail_in = static_cast<unsigned>(offered);
    // It stays so if the call fails, or if the memory limit is reached within it.
    stream.is_broken = true;
    const int code = process();
    stream.is_broken = code < 0;
    input.remove_prefix(offered - state.avail_in);
    output.truncate(output.size() - state.avail_out);
    vm.poll(1 + (offered - state.avail_in) + (room - state.avail_out));
    return code;
}

Status refuse_pickling(Vm& vm, Stream& self) { return vm.raise(TypeError, "cannot pickle '{}' object", self.type()); }

// ---- Compression

Result<Stream*> make_compressor(Vm& vm, Type& type, int64_t level) {
    if (level < 1 || level > 9) return vm.raise(ValueError, "compresslevel must be between 1 and 9");
    Stream* stream = create_stream(vm, type);
    BZ2_bzCompressInit(&stream->state, static_cast<int>(level), 0, 0);
    return stream;
}

// Goes on until the input is used up, or with BZ_FINISH, until the stream ends.
Result<Bytes*> compress_input(Vm& vm, Stream& self, std::string_view input, int action) {
    BytesBuilder output(vm);
    const auto process = [&] { return BZ2_bzCompress(&self.state, action); };
    while (action == BZ_FINISH ? !self.is_at_end : !input.empty()) {
        const int code = advance(vm, self, process, input, output);
        if (code < 0) return vm.raise(RuntimeError, "Internal error - Invalid sequence of commands sent to libbzip2");
        if (code == BZ_STREAM_END) self.end();
    }
    return output.finish();
}

Result<Bytes*> compress(Vm& vm, Stream& self, Value data) {
    const Buffer input = TRY(buffer_of(vm, data));
    if (self.is_at_end) return vm.raise(ValueError, "Compressor has been flushed");
    return compress_input(vm, self, input.view(), BZ_RUN);
}

Result<Bytes*> flush(Vm& vm, Stream& self) {
    if (self.is_at_end) return vm.raise(ValueError, "Repeated call to flush()");
    return compress_input(vm, self, {}, BZ_FINISH);
}

constexpr Definition kCompressing[] = {
    constructor<"__new__(cls, compresslevel=9, /)", make_compressor>(),
    method<"compress(self, data, /)", compress>(),
    method<"flush(self, /)", flush>(),
    method<"__reduce__(self, /)", refuse_pickling>(),
};
constinit const ClassSpec kCompressorClass = describe_class<Stream>("_bz2.BZ2Compressor", kCompressing);

// ---- Decompression

Stream* make_decompressor(Vm& vm, Type& type) {
    Stream* stream = create_stream(vm, type);
    BZ2_bzDecompressInit(&stream->state, 0, 0);
    return stream;
}

void add_to_tail(Vm& vm, Stream& self, std::string_view input) {
    if (input.empty()) return;
    BytesBuilder joined(vm);
    joined.append(self.tail->view().substr(self.tail_begin));
    joined.append(input);
    self.tail = joined.finish();
    self.tail_begin = 0;
}

Result<Bytes*> decompress(Vm& vm, Stream& self, Value data, int64_t most) {
    const Buffer given = TRY(buffer_of(vm, data));
    if (self.is_at_end) return vm.raise(EOFError, "End of stream already reached");
    add_to_tail(vm, self, given.view());
    std::string_view input = self.tail->view().substr(self.tail_begin);
    const size_t limit = most < 0 ? SIZE_MAX : static_cast<size_t>(most);
    BytesBuilder output(vm);
    const auto process = [&] { return BZ2_bzDecompress(&self.state); };
    int code = self.is_broken ? BZ_DATA_ERROR : BZ_OK;
    while (code == BZ_OK) {
        code = advance(vm, self, process, input, output, limit);
        self.needs_input = input.empty() && self.state.avail_out != 0 && code == BZ_OK;
        if (self.needs_input || output.size() == limit) break;
    }
    if (code < 0) return vm.raise(OSError, "Invalid data stream");
    self.tail_begin = self.tail->size() - input.size();
    if (code == BZ_STREAM_END) {
        self.end();
        self.unused = Bytes::create(vm, input);
    }
    return output.finish();
}

constexpr Definition kDecompressing[] = {
    constructor<"__new__(cls, /)", make_decompressor>(),
    method<"decompress(self, /, data, max_length=-1)", decompress>(),
    method<"__reduce__(self, /)", refuse_pickling>(),
    member<"unused_data", &Stream::unused>(),
    member<"needs_input", &Stream::needs_input>(),
    member<"eof", &Stream::is_at_end>(),
};
constinit const ClassSpec kDecompressorClass = describe_class<Stream>("_bz2.BZ2Decompressor", kDecompressing);

}  // namespace

Status initialize_bz2(Vm& vm, Module& module) {
    module.add(vm, "BZ2Compressor", &vm.type(kCompressorClass));
    module.add(vm, "BZ2Decompressor", &vm.type(kDecompressorClass));
    return {};
}

}  // namespace fathom
