// The classes of the `_ast` module, made on first use from the table of the syntax tree.
#pragma once

#include "runtime/object.h"
#include "syntax/reflection.h"

namespace fathom {

// `ast.AST`. A node's fields are ordinary attributes.
struct AstNode : Object {
    static const ClassSpec kClass;
};

// The flags of compile(), beside those of future statements.
enum CompileFlags : uint32_t {
    kKeepBlocksOpen = 0x200,
    kOnlyTree = 0x400,
    kTypeComments = 0x1000,
    kAllowTopLevelAwait = 0x2000,
    kDetectIncompleteInput = 0x4000,
    kOptimizedTree = 0x8000 | kOnlyTree,
};

// The attributes that say where a node is, in the order of syntax::Range.
inline constexpr std::string_view kPlaceAttributes[] = {"lineno", "col_offset", "end_lineno", "end_col_offset"};
inline constexpr int32_t syntax::Range::*kPlaceMembers[] = {&syntax::Range::line, &syntax::Range::column,
                                                            &syntax::Range::end_line, &syntax::Range::end_column};

struct NodeClasses : Object {
    static const ClassSpec kClass;
    static constexpr size_t kTypeCount = static_cast<size_t>(syntax::FieldType::Identifier);

    Field<List> all;  // null until they have all been made
    Field<Type> by_tag[syntax::kTagCount];
    Field<Tuple> field_names[syntax::kTagCount];
    Field<Tuple> place_names;
    Field<Type> abstract[kTypeCount];        // null for a type with just one kind of node
    Field<List> member_classes[kTypeCount];  // of each enumerated type
    Field<List> members[kTypeCount];         // the one instance of each that the parser uses

    void trace(Tracer& trace) const;

    bool is_abstract(Vm& vm, const Type& type) const;

    static Result<NodeClasses*> of(Vm& vm);
};

}  // namespace fathom
