// The instructions, in full. The dispatch loop has fast paths for the commonest cases of some, and comes here for
// everything else. opcodes.h says what each does.
#pragma once

#include "bytecode/operators.h"
#include "interpreter/instruction_view.h"

// The instructions that the loop always leaves to their handler.
// clang-format off
#define FATHOM_OUT_OF_LINE_INSTRUCTIONS(X)                                                                             \
    X(MakeCell, make_cell) X(DeleteCell, delete_cell) X(DeleteFree, delete_free) X(DeleteGlobal, delete_global)        \
    X(DeleteName, delete_name) X(LoadNameOrFree, load_name_or_free) X(SetupAnnotations, setup_annotations)             \
    X(LoadMemberOrGlobal, load_member_or_global) X(LoadMemberOrFree, load_member_or_free) X(CheckFormat, check_format) \
    X(MarkAnnotation, mark_annotation) X(Construct, construct)                                                         \
    X(MatrixMultiply, matrix_multiply) X(Positive, unary) X(Invert, unary) X(In, in)                                   \
    X(GetAttribute, get_attribute) X(SetAttribute, set_attribute) X(DeleteAttribute, delete_attribute)                 \
    X(GetMethod, get_method) X(GetNativeProperty, get_native_property)                                                 \
    X(DeleteItem, delete_item) X(GetSlice, get_slice) X(BuildSlice, build_slice) X(BuildList, build_list)              \
    X(BuildSet, build_set) X(BuildDict, build_dict) X(BuildString, build_string) X(FormatValue, format_value)          \
    X(FormatWithSpec, format_value) X(ListExtend, list_extend) X(ListToTuple, list_to_tuple) X(SetAdd, set_add)        \
    X(SetUpdate, set_update) X(DictInsert, dict_insert) X(DictUpdate, dict_update) X(MergeKeywords, merge_keywords)    \
    X(UnpackStarred, unpack_starred) X(MakeIterator, make_iterator) X(CallKeywords, call_keywords)                     \
    X(CallSpread, call_spread) X(MakeFunction, make_function) X(LoadBuildClass, load_build_class)                      \
    X(GetYieldFrom, get_yield_from)                                                                                    \
    X(Delegate, delegate) X(GetAsyncIterator, get_async_iterator) X(GetAsyncNext, get_async_next)                      \
    X(EndAsyncFor, end_async_for) X(Raise, raise) X(RaiseFrom, raise) X(RaiseCurrent, raise_current)                   \
    X(RaiseAssertion, raise_assertion) X(Reraise, reraise) X(EnterHandler, enter_handler)                              \
    X(LeaveHandler, leave_handler) X(LeaveAndReraise, leave_and_reraise) X(JumpUnlessCaught, jump_unless_caught)       \
    X(SplitGroup, split_group) X(MergeGroups, merge_groups) X(EnterContext, enter_context)                             \
    X(ExitContext, exit_context) X(Import, import_module) X(ImportFrom, import_from) X(ImportStar, import_star)        \
    X(PrintExpression, print_expression) X(GetLength, get_length) X(JumpUnlessSequence, jump_unless_sequence)          \
    X(JumpUnlessMapping, jump_unless_mapping) X(MatchKeys, match_keys) X(MatchClass, match_class)                      \
    X(Charge, charge)
// clang-format on

namespace fathom::handlers {

// NOLINTBEGIN(readability-redundant-declaration): some serve several instructions
#define FATHOM_AS_DECLARATION(op, handler) Next handler(Vm& vm, InstructionView current);
FATHOM_OUT_OF_LINE_INSTRUCTIONS(FATHOM_AS_DECLARATION)
#undef FATHOM_AS_DECLARATION
// NOLINTEND(readability-redundant-declaration)

Next raise_unbound_local(Vm& vm, InstructionView current);
Next raise_unbound_cell(Vm& vm, InstructionView current);
Next raise_unbound_free(Vm& vm, InstructionView current);
Next load_global(Vm& vm, InstructionView current);
Next store_global(Vm& vm, InstructionView current);
Next load_name(Vm& vm, InstructionView current);
Next store_name(Vm& vm, InstructionView current);
Next logical_not(Vm& vm, InstructionView current);
Next jump_truth(Vm& vm, InstructionView current);
Next apply_binary(Vm& vm, InstructionView current, BinaryOperator operation, Value left, Value right);
// Compare, and the comparisons that branch
Next compare(Vm& vm, InstructionView current, Comparison comparison, Value left, Value right);
Next get_property(Vm& vm, InstructionView current);
Next get_super_method(Vm& vm, InstructionView current);
Next jump_in(Vm& vm, InstructionView current);
Next get_item(Vm& vm, InstructionView current, Value container, Value key);
Next set_item(Vm& vm, InstructionView current);
Next build_tuple(Vm& vm, InstructionView current);
Next list_append(Vm& vm, InstructionView current);
Next unpack(Vm& vm, InstructionView current);
Next unpack_pair(Vm& vm, InstructionView current);
Next get_iterator(Vm& vm, InstructionView current);
Next for_next(Vm& vm, InstructionView current);
Next end_loop(Vm& vm, InstructionView current);
Next end_loop_on_stop(Vm& vm, InstructionView current);
Next for_next_in_generator(Vm& vm, InstructionView current);
Next get_awaitable(Vm& vm, InstructionView current);
Next yield(Vm& vm, InstructionView current);
Next call(Vm& vm, InstructionView current);  // Call and CallMethod

// The entry that LoadGlobal or StoreGlobal may use until Vm::note_change_of_globals(), or null. These change nothing.
Slot* entry_to_load(Vm& vm, const Code& code, Str& name);
Slot* entry_to_store(const Code& code, Str& name);

// A special method that ran in the loop has returned `result`.
Next resume_binary_operation(Vm& vm, InstructionView current, Value result);
Next resume_comparison(Vm& vm, InstructionView current, Value result);

}  // namespace fathom::handlers
