// Code objects. One is made cheaply from a stored unit, and gets its instructions when it first runs.
//
// Inline caches remember where globals are, so a Code belongs to one dict of globals. Running it with another makes a
// twin, which shares the stored unit.
#pragma once

#include <cstdint>

#include "bytecode/image.h"
#include "bytecode/unit.h"
#include "runtime/code/function.h"
#include "runtime/object.h"

namespace fathom {

struct Bytes;
namespace jit {
struct Profile;
}

// Whose code it is: see runtime/guard/parties.h.
enum class Party : uint8_t {
    Program,
    Generated,  // compiled by a library as it runs, as the methods of a dataclass are
    Library,    // embedded, an installed package, or a prelude
    Test,
    Referee,  // lib/internal/_fathom_trial
};

// What all the code compiled from one text shares.
struct Source : Object {
    static const ClassSpec kClass;

    Field<Str> filename;
    const char* image;
    Field<Bytes> image_owner;  // null for the embedded library
    // The UTF-8 text, for tracebacks, if it came from a file. `text_owner` holds it, unless it is embedded.
    const char* text;
    size_t text_size;
    Slot text_owner;
    bool is_embedded;
    bool is_internal;     // of Fathom's own library, which stands for native code
    bool has_milestones;  // it is a session's own: see runtime/execution/timeline.h
    Party party;

    void trace(Tracer& trace) const { trace(filename, image_owner, text_owner); }
};

struct Code : Object {
    static constexpr Kind kKind = Kind::Code;
    using KindOwner = Code;
    static const ClassSpec kClass;
    static constexpr uint32_t kNoPlainCall = UINT32_MAX;

    Instruction* entry;  // null until linked
    // A call with this many positional arguments needs no binding. kNoPlainCall if there is none, or until linked.
    uint32_t plain_argument_count;
    uint32_t local_count;
    uint32_t register_count;
    uint32_t positional_count;
    uint32_t positional_only_count;
    uint32_t keyword_only_count;
    uint32_t free_count;
    uint32_t flags;  // CodeFlags
    uint32_t first_line;
    uint32_t line_shift;  // modulo 2**32
    uint32_t unit_offset;
    uint32_t instruction_count;  // caches included
    uint32_t handler_count;
    // These three are for src/jit. The interpreter offers it the entries and the loops of hot code.
    bool is_hot;
    uint8_t warmth;
    jit::Profile* profile;
    Field<Dict> globals;  // null until bound
    Field<Dict> builtins;
    Field<Source> source;
    Field<Str> name;
    Field<Str> qualified_name;
    Slot docstring;        // made on demand
    Field<Code> twin;      // the copy that was last bound to other globals
    Field<Code> original;  // what a twin was copied from
    // These are set by link().
    Field<ByteBuffer> linked;  // instructions, handlers, and the kinds of the locals
    Field<Tuple> local_names;
    Field<Tuple> free_names;
    Field<SlotArray> constants;
    Field<SlotArray> children;
    Field<ByteBuffer> positions;  // made on demand
    Field<ByteBuffer> outline;    // the same: see outline.h
    Field<ByteBuffer> interests;  // of the tools of sys.monitoring, in the code that a program sees
    Field<Function> namesake;     // of a twin: the renamed function that its generators are named after

    StoredUnit unit() const { return {source->image, unit_offset}; }
    // Makes the instructions, constants and names, if that has not been done.
    Status link(Vm& vm);
    const Handler* handlers() const { return reinterpret_cast<const Handler*>(entry + instruction_count); }
    const LocalKind* local_kinds() const { return reinterpret_cast<const LocalKind*>(handlers() + handler_count); }
    // The code of the nested unit, after link().
    Code& child(Vm& vm, size_t index);
    // This code, or a twin of it, bound to those globals. If they name no built-ins, it gets `inherited`, or the usual
    // ones.
    Code& bound_to(Vm& vm, Dict& new_globals, Dict* inherited = nullptr);

    void trace(Tracer& trace) const {
        trace(globals, builtins, source, name, qualified_name, docstring, twin, original, linked, local_names,
              free_names, constants, children, positions, outline, interests, namesake);
    }

    static Code* create(Vm& vm, Source& source, const StoredUnit& unit);
};

// A stored range, as it is after `code.replace(co_firstlineno=...)`.
inline SourceRange with_lines_moved(const Code& code, SourceRange range) {
    return {range.line + code.line_shift, range.end_line + code.line_shift, range.column, range.end_column};
}

// Where in the source the instruction at `offset` (from Code::entry) came from.
SourceRange position_at(Vm& vm, Code& code, uint32_t offset);

}  // namespace fathom
