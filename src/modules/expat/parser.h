// An XML parser of the `pyexpat` module, on Expat.
//
// Expat's memory is in the heap and belongs to the parser, so it is charged, and needs no end. Expat cannot poll, so
// it gets its input in pieces, and what entities may add to a piece is bounded.
#pragma once

// Without this, the header hides the limits on entities.
#define XML_DTD 1
#include <expat.h>

#include "modules/support/module_error.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom::expat {

using ExpatError = ModuleError<"xml.parsers.expat", "ExpatError">;

// Each is an attribute, whose name ends in "Handler".
// clang-format off
#define FATHOM_EXPAT_HANDLERS(X)                                                                                     \
    X(StartElement) X(EndElement) X(CharacterData) X(ProcessingInstruction) X(Comment) X(Default) X(DefaultExpand)   \
    X(StartCdataSection) X(EndCdataSection) X(StartNamespaceDecl) X(EndNamespaceDecl) X(XmlDecl) X(StartDoctypeDecl) \
    X(EndDoctypeDecl) X(ElementDecl) X(AttlistDecl) X(EntityDecl) X(UnparsedEntityDecl) X(NotationDecl)              \
    X(SkippedEntity) X(NotStandalone) X(ExternalEntityRef)
// clang-format on

#define FATHOM_AS_ENUMERATOR(name) k##name,
enum Handler : uint8_t { FATHOM_EXPAT_HANDLERS(FATHOM_AS_ENUMERATOR) kHandlerCount };
#undef FATHOM_AS_ENUMERATOR

struct Parser : Object {
    static const ClassSpec kClass;
    static constexpr size_t kRecentNames = 32;

    XML_Parser engine;
    Vm* vm;
    Field<Parser> root;  // itself, unless it is for an external entity
    // Of a root: all of Expat's memory, how many entities refer to others, and how many bytes have been fed.
    Field<List> blocks;
    size_t referring_entities;
    size_t total_input;
    size_t prolog_size;  // zero until the first element
    bool has_entities;

    // The parser of a parameter entity works on its parent's declarations. Expat corrupts memory if two parsers are in
    // the middle of one, so such a parser lives only for one call of its parent's ExternalEntityRefHandler.
    Field<Parser> borrower;
    bool is_lending;
    bool is_shut_out;
    bool is_finished;
    size_t ancestor_count;

    Slot handlers[kHandlerCount];
    Field<Dict> names;                // the one string for each name; null if they are not shared
    Slot recent_names[kRecentNames];  // so that a name that comes again is not decoded and hashed again
    Field<ByteArray> text;            // character data that has been held back
    size_t text_capacity;
    size_t input;  // how many bytes it has been fed
    bool holds_text;
    bool orders_attributes;
    bool omits_default_attributes;
    bool shows_prefixes;
    bool is_eager;  // the program has turned off Expat's deferral of reparsing
    bool is_running;
    bool was_stopped;  // while it was running, which leaves Expat in no state to go on
    bool has_failed;   // an exception is pending

    void trace(Tracer& trace) const {
        trace(root, blocks, borrower, names, text);
        trace.visit_all(handlers, kHandlerCount);
        trace.visit_all(recent_names, kRecentNames);
    }
};

// ---- memory.cpp

extern const XML_Memory_Handling_Suite kMemory;
// Says who owns what Expat allocates next. Call it before entering Expat, and after running any Python code.
void allocate_for(Parser& parser);

// ---- handlers.cpp

// Makes Expat call the handler, or not, according to whether it is set.
void connect(Parser& parser, Handler which);
// Connects what every parser needs.
void connect_basics(Parser& parser);
Status flush_text(Vm& vm, Parser& parser);

// ---- module.cpp

// Bounds what entities may add to the input so far.
void limit_entities(Parser& root);
// Ends the input of the borrower, if there is one. It raises if that stops in the middle of a declaration.
Status take_back_declarations(Vm& vm, Parser& lender);
Raised raise_parse_error(Vm& vm, Parser& parser, XML_Error code, std::string_view reason);

}  // namespace fathom::expat
