// The instructions, in full. The dispatch loop has fast paths for the commonest cases of some, and comes here for
// everything else. opcodes.h says what each does.
#pragma once

#include "bytecode/operators.h"
#include "interpreter/step.h"

// The instructions that the loop always leaves to their handler.
// clang-format off
#define FATHOM_OUT_OF_LINE_INSTRUCTIONS(X)                                                                             \
    X(MakeCell, make_cell) X(DeleteCell, delete_cell) X(DeleteFree, delete_free) X(DeleteGlobal, delete_global)        \
    X(DeleteName, delete_name) X(LoadNameOrFree, load_name_or_free) X(SetupAnnotations, setup_annotations)             \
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
#define FATHOM_AS_DECLARATION(op, handler) Next handler(Vm& vm, Step step);
FATHOM_OUT_OF_LINE_INSTRUCTIONS(FATHOM_AS_DECLARATION)
#undef FATHOM_AS_DECLARATION
// NOLINTEND(readability-redundant-declaration)

Next raise_unbound_local(Vm& vm, Step step);
Next raise_unbound_cell(Vm& vm, Step step);
Next raise_unbound_free(Vm& vm, Step step);
Next load_global(Vm& vm, Step step);
Next store_global(Vm& vm, Step step);
Next load_name(Vm& vm, Step step);
Next store_name(Vm& vm, Step step);
Next logical_not(Vm& vm, Step step);
Next jump_truth(Vm& vm, Step step);
Next apply_binary(Vm& vm, Step step, BinaryOperator operation, Value left, Value right);
// Compare, and the comparisons that branch
Next compare(Vm& vm, Step step, Comparison comparison, Value left, Value right);
Next get_property(Vm& vm, Step step);
Next get_super_method(Vm& vm, Step step);
Next jump_in(Vm& vm, Step step);
Next get_item(Vm& vm, Step step, Value container, Value key);
Next set_item(Vm& vm, Step step);
Next build_tuple(Vm& vm, Step step);
Next list_append(Vm& vm, Step step);
Next unpack(Vm& vm, Step step);
Next unpack_pair(Vm& vm, Step step);
Next get_iterator(Vm& vm, Step step);
Next for_next(Vm& vm, Step step);
Next end_loop_on_stop(Vm& vm, Step step);
Next for_next_in_generator(Vm& vm, Step step);
Next get_awaitable(Vm& vm, Step step);
Next yield(Vm& vm, Step step);
Next call(Vm& vm, Step step);  // Call and CallMethod

// A special method that ran in the loop has returned `result`.
Next resume_binary_operation(Vm& vm, Step step, Value result);
Next resume_comparison(Vm& vm, Step step, Value result);

}  // namespace fathom::handlers
