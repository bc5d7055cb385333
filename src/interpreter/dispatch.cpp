// The dispatch loop: the commonest cases of the commonest instructions. Everything else is a handler's job.
//
// When you edit this file, keep three things true:
//  1. Frame::instruction is stored before anything that can raise, allocate slowly, poll or call.
//  2. A fast path decides nothing that its handler would decide differently, and changes nothing before it commits.
//  3. Steps are counted the same way on the fast path and in the handler.
#include <utility>

#include "interpreter/fast_calls.h"
#include "interpreter/fast_paths.h"
#include "interpreter/frames.h"
#include "interpreter/generator_switch.h"
#include "interpreter/instructions/handlers.h"
#include "interpreter/milestones.h"
#include "interpreter/tracing/follower.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/types/descriptor.h"
// Last, since its names are short.
#include "interpreter/dispatch_macros.h"

namespace fathom {
namespace {

// The compiler cannot know that the operand is tagged already.
FATHOM_INLINE Value literal(int32_t operand) {
    if ((operand & 1) == 0) __builtin_unreachable();
    return integer_operand(operand);
}

FATHOM_INLINE Slot& free_variable(const Frame& frame, int32_t index) {
    return (*frame.closure)[static_cast<uint32_t>(index)].as<Cell>().value;
}

}  // namespace

// NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity)
Result<Value> dispatch(Vm& vm, Instruction* start, bool is_single) {
    static const void* const kLabels[] = {FATHOM_OPCODES(AS_LABEL)};
    if (start == nullptr) [[unlikely]] {
        for (size_t op = 0; op < std::size(kLabels); ++op) {
            const bool is_diverted = (vm.is_tracing || vm.is_observing) && op < static_cast<size_t>(Op::Unwind);
            vm.labels[op] = !is_diverted ? kLabels[op] : vm.is_tracing ? &&follow : &&observe;
        }
        return Value();
    }
    // During a close watch, every instruction after the first leads here.
    static const void* const kPauses[] = {FATHOM_OPCODES(AS_PAUSE)};
    static const void* const kStops[] = {FATHOM_OPCODES(AS_STOP)};
    const void* const* labels = is_single ? kStops : vm.pauses() ? kPauses : vm.labels;
    asm("" : "+r"(labels));  // keeps it in a register, rather than computed again for each instruction
    Frame* frame = vm.execution.frame;
    Value* registers = frame->registers;
    Instruction* instruction = start;
    Value returned;
    if (is_single) goto* kLabels[static_cast<size_t>(instruction->op)];
    goto* vm.labels[static_cast<size_t>(instruction->op)];

    // clang-format off
    FATHOM_OUT_OF_LINE_INSTRUCTIONS(AS_HANDLER_CALL)

    // ---- Variables

Move:
    A = B;
    NEXT();
MoveTwo:
    A = B;
    (&A)[1] = C;
    NEXT();
LoadConstant:
    A = constant_operand(instruction);
    NEXT();
Clear:
    A = Value();
    if (instruction->flag == 0) NEXT();
    CONTINUE_WITH(continue_after_delete(vm, {*frame, instruction}));
CheckBound:
    if (A) [[likely]] NEXT();
    HANDLE(raise_unbound_local);
LoadCell:
    WRITE_OR_HANDLE(B.as<Cell>().value, NEXT, raise_unbound_cell);
StoreCell:
    A.as<Cell>().value = B;
    NEXT();
LoadFree:
    WRITE_OR_HANDLE(free_variable(*frame, instruction->b), NEXT, raise_unbound_free);
StoreFree:
    free_variable(*frame, instruction->a) = B;
    NEXT();
LoadClosure:
    A = (*frame->closure)[static_cast<uint32_t>(instruction->b)];
    NEXT();
LoadGlobal:
    if (GLOBAL_CACHE.epoch != vm.globals_epoch) [[unlikely]] HANDLE(load_global);
    A = *GLOBAL_CACHE.entry;
    NEXT_PAST_CACHE();
StoreGlobal:
    if (GLOBAL_CACHE.epoch != vm.globals_epoch) [[unlikely]] HANDLE(store_global);
    *GLOBAL_CACHE.entry = A;
    NEXT_PAST_CACHE();
LoadName:
    if (GLOBAL_CACHE.epoch != vm.globals_epoch || registers[0] != frame->code->globals) [[unlikely]] HANDLE(load_name);
    A = *GLOBAL_CACHE.entry;
    NEXT_PAST_CACHE();
StoreName:
    if (GLOBAL_CACHE.epoch != vm.globals_epoch || registers[0] != frame->code->globals) [[unlikely]] HANDLE(store_name);
    *GLOBAL_CACHE.entry = A;
    NEXT_PAST_CACHE();

    // ---- Operators

    BINARY_WITH_FLOAT_FORM(Add)
    BINARY_WITH_FLOAT_FORM(Subtract)
    BINARY_WITH_FLOAT_FORM(Multiply)
    BINARY(TrueDivide, TrueDivide, B, C)
    BINARY(FloorDivide, FloorDivide, B, C)
    BINARY(Modulo, Modulo, B, C)
    BINARY(Power, Power, B, C)
    BINARY(ShiftLeft, ShiftLeft, B, C)
    BINARY(ShiftRight, ShiftRight, B, C)
    BINARY(BitAnd, BitAnd, B, C)
    BINARY(BitOr, BitOr, B, C)
    BINARY(BitXor, BitXor, B, C)
    BINARY_WITH_LITERAL(Add)
    BINARY_WITH_LITERAL(Subtract)
    BINARY_WITH_LITERAL(Multiply)
    BINARY_WITH_LITERAL(FloorDivide)
    BINARY_WITH_LITERAL(Modulo)
    BINARY_WITH_LITERAL(ShiftRight)
    BINARY_WITH_LITERAL(BitAnd)
    BINARY(IntegerMultiply, Multiply, literal(instruction->b), C)
Negate:
    WRITE_IF(fast::both_ints<BinaryOperator::Multiply>(B, Value::small_int(-1), result));
    WRITE_IF(fast::mixed_numbers<BinaryOperator::Multiply>(B, Value::small_int(-1), result));
    HANDLE(unary);
Not:
    if (bool truth = false; fast::truth(B, truth)) WRITE_TRUTH(!truth);
    HANDLE(logical_not);
Compare:
    COMPARE(static_cast<Comparison>(instruction->flag), B, C, WRITE_TRUTH);
Is:
    WRITE_TRUTH((B == C) == instruction->flag);

    // ---- Branches and loops

Jump:
    GO_TO(target_of(instruction));
Loop:
    COUNT_STEP_AND_ARRIVE_AT(target_of(instruction));
CountSteps:
    // Not a safepoint: as in CPython, threads must not switch in the middle of `total += 1`.
    frame->instruction = instruction;
    vm.poll(static_cast<size_t>(instruction->a));
    NEXT();
Milestone:
    if (__builtin_expect(--vm.milestones_left >= 0, 1)) NEXT();
    CONTINUE_WITH(reach_milestone(vm, {*frame, instruction}));
    BRANCHES(Less)
    BRANCHES(LessEqual)
    BRANCHES(Equal)
    BRANCHES(NotEqual)
    BRANCHES(Greater)
    BRANCHES(GreaterEqual)
JumpIs:
    JUMP_ON(A == B);
JumpNone:
    JUMP_ON(A.is_none());
JumpTruth:
    if (bool truth = false; fast::truth(A, truth)) [[likely]] JUMP_ON(truth);
    HANDLE(jump_truth);
GetIterator:
    if (!fast::start_loop(B, &A)) HANDLE(get_iterator);
    NEXT();
EndLoop:
    if (!A.is<Generator>()) NEXT();
    HANDLE(end_loop);
ForNext:
    if (frame->code->is_hot && labels == vm.labels && !vm.is_tracing) [[unlikely]] goto offer_to_compiler;
for_next: {
    // fast::start_loop() describes the two registers.
    Value* const state = &B;
    const Value source = state[0];
    const Value cursor = state[1];
    if (source.is_small_int()) {
        if (fast::signed_word(cursor) >= fast::signed_word(source)) NEXT();
        state[1] = Value::from_word(cursor.word() + 2);
        A = cursor;
        COUNT_STEP_AND_GO_TO(target_of(instruction));
    }
    if (!cursor.is_small_int()) goto next_from_iterator;
    const auto index = static_cast<size_t>(cursor.as_small_int());
    const Kind kind = source.as_object()->kind();
    if (kind == Kind::List) {
        if (index >= source.as<List>().size()) NEXT();
        state[1] = Value::from_word(cursor.word() + 2);
        A = source.as<List>()[index];
        COUNT_STEP_AND_GO_TO(target_of(instruction));
    }
    if (kind == Kind::Tuple) {
        if (index >= source.as<Tuple>().size()) NEXT();
        state[1] = Value::from_word(cursor.word() + 2);
        A = source.as<Tuple>()[index];
        COUNT_STEP_AND_GO_TO(target_of(instruction));
    }
    if (kind == Kind::Bytes) {
        if (index >= source.as<Bytes>().size()) NEXT();
        state[1] = Value::from_word(cursor.word() + 2);
        A = Value::small_int(source.as<Bytes>().data()[index]);
        COUNT_STEP_AND_GO_TO(target_of(instruction));
    }
    if (kind == Kind::Str) {
        if (index == source.as<Str>().size()) NEXT();
        const Value character = fast::get_character(vm, source.as<Str>(), index);
        if (!character) HANDLE(for_next);
        state[1] = Value::from_word(cursor.word() + 2);
        A = character;
        COUNT_STEP_AND_GO_TO(target_of(instruction));
    }
    const int64_t stride = fast::signed_word(source.as<Range>().step) - 1;
    const int64_t end = fast::signed_word(source.as<Range>().stop);
    if (stride > 0 ? fast::signed_word(cursor) >= end : fast::signed_word(cursor) <= end) NEXT();
    state[1] = fast::from_signed_word(fast::signed_word(cursor) + stride);
    A = cursor;
    COUNT_STEP_AND_GO_TO(target_of(instruction));
}
next_from_iterator: {
    Object& iterator = *B.as_object();
    frame->instruction = instruction;
    if (iterator.kind() == Kind::Generator) {
        auto& generator = static_cast<Generator&>(iterator);
        Value* const above = registers + frame->code->register_count;
        if (generator.state != Generator::State::Suspended || generator.instruction->op != Op::Yield ||
            !has_room_for_frame(vm.execution, frame, *generator.code, above)) {
            HANDLE(for_next_in_generator);
        }
        vm.poll();
        registers = above;
        instruction = generator.instruction;
        restore_registers(generator, registers);
        frame = start_running(vm.execution, frame, generator, registers, false, nullptr);
        A = Value::none();
        NEXT();
    }
    const Type& type = iterator.type();
    if (type.next == nullptr) HANDLE(for_next);
    // The linker sets the flag if the item is only unpacked, and then an iterator of pairs need not make a tuple.
    Value second;
    const Result<Value> item = instruction->flag != 0 && type.next_pair != nullptr ? type.next_pair(vm, iterator, second)
                                                                                  : type.next(vm, iterator);
    if (item.raised()) [[unlikely]] HANDLE(end_loop_on_stop);
    if (!item.value()) NEXT();
    if (!second) {
        A = item.value();
        COUNT_STEP_AND_GO_TO(target_of(instruction));
    }
    instruction = target_of(instruction);
    A = item.value();
    B = second;
    COUNT_STEP_AND_GO_TO(instruction + 1);
}

    // ---- Attributes

GetAttributeInline:
    WITH_INLINE_ATTRIBUTE(READ_ATTRIBUTE);
    HANDLE(get_attribute);
GetAttributeOverflow:
    if (!fast::has_stamp(B, ATTRIBUTE_CACHE)) [[unlikely]] HANDLE(get_attribute);
    A = fast::overflow_attribute(B, ATTRIBUTE_CACHE);
    NEXT_PAST_CACHE();
GetAttributeFromDict:
    if (const Slot* found = fast::attribute_in_dict(B, ATTRIBUTE_CACHE)) [[likely]] {
        A = *found;
        NEXT_PAST_CACHE();
    }
    HANDLE(get_attribute);
GetAttributeOfClass:
    if (!fast::has_stamp(B, ATTRIBUTE_CACHE)) [[unlikely]] HANDLE(get_attribute);
    A = *static_cast<const Slot*>(ATTRIBUTE_CACHE.pointer);
    NEXT_PAST_CACHE();
GetAttributeOfType:
    if (!fast::is_cached_type(B, ATTRIBUTE_CACHE)) [[unlikely]] HANDLE(get_attribute);
    A = *static_cast<const Slot*>(ATTRIBUTE_CACHE.pointer);
    NEXT_PAST_CACHE();
GetProperty:
    frame->instruction = instruction;
    if (Frame* pushed = fast::enter_getter(vm, frame, B, ATTRIBUTE_CACHE)) ENTER(pushed);
    HANDLE(get_property);
GetTupleField:
    if (!fast::has_stamp(B, ATTRIBUTE_CACHE) || ATTRIBUTE_CACHE.position >= B.as<Tuple>().size()) [[unlikely]] {
        HANDLE(get_attribute);
    }
    A = B.as<Tuple>()[ATTRIBUTE_CACHE.position];
    NEXT_PAST_CACHE();
SetAttributeInline:
    WITH_INLINE_ATTRIBUTE(WRITE_ATTRIBUTE);
    HANDLE(set_attribute);
SetAttributeOverflow:
    if (!fast::has_stamp(B, ATTRIBUTE_CACHE)) [[unlikely]] HANDLE(set_attribute);
    fast::overflow_attribute(B, ATTRIBUTE_CACHE) = A;
    NEXT_PAST_CACHE();
SetAttributeInDict:
    if (Slot* found = fast::attribute_in_dict(B, ATTRIBUTE_CACHE); found != nullptr && !fast::dict_of(B).is_guarded) [[likely]] {
        *found = A;
        NEXT_PAST_CACHE();
    }
    HANDLE(set_attribute);
AddAttributeInline: {
    const Value object = B;
    if (!fast::has_stamp(object, ATTRIBUTE_CACHE)) [[unlikely]] HANDLE(set_attribute);
    slot_at(*object.as_object(), ATTRIBUTE_CACHE.position) = A;
    // No barrier: the old shape keeps the new one alive.
    object.as_object()->header = static_cast<const Shape*>(ATTRIBUTE_CACHE.pointer)->instance_header;
    NEXT_PAST_CACHE();
}
GetMethodOfClass: {
    const Value object = B;
    const MethodCache& cache = cache_of<MethodCache>(instruction);
    const uint32_t stamp = vm.shape_of(object).stamp;
    if (stamp != cache.stamp && stamp != cache.other_stamp && !fast::refresh_method(vm, object, *frame, instruction)) {
        HANDLE(get_method);
    }
    WRITE_METHOD(cache.function, object);
}
GetMethodPastDict:
    if (fast::has_stamp(B, ATTRIBUTE_CACHE) && fast::dict_of(B).find(name_operand(*frame->code, instruction->c)) == nullptr) {
        WRITE_METHOD(static_cast<const Object*>(ATTRIBUTE_CACHE.pointer), B);
    }
    HANDLE(get_method);
GetMethodInline:
    WITH_INLINE_ATTRIBUTE(READ_CALLEE);
    HANDLE(get_method);
GetMethodViaClass:
    if (!fast::has_stamp(B, ATTRIBUTE_CACHE)) [[unlikely]] HANDLE(get_method);
    WRITE_METHOD(*static_cast<const Slot*>(ATTRIBUTE_CACHE.pointer), instruction->flag != 0 ? &B.as_object()->type() : nullptr);
GetMethodOfType:
    if (!fast::is_cached_type(B, ATTRIBUTE_CACHE)) [[unlikely]] HANDLE(get_method);
    WRITE_METHOD(*static_cast<const Slot*>(ATTRIBUTE_CACHE.pointer), instruction->flag != 0 ? B : Value());
GetMethodFromDict:
    if (const Slot* found = fast::attribute_in_dict(B, ATTRIBUTE_CACHE)) [[likely]] WRITE_METHOD(*found, Value());
    HANDLE(get_method);
GetSuperMethod: {
    Value* const parts = &A;
    if (ATTRIBUTE_CACHE.stamp == 0 || !fast::has_stamp(parts[2], ATTRIBUTE_CACHE) || !parts[1].is<Type>() ||
        parts[1].as<Type>().stamp != ATTRIBUTE_CACHE.position || parts[0] != vm.internals().super_type) [[unlikely]] {
        HANDLE(get_super_method);
    }
    parts[0] = static_cast<const Object*>(ATTRIBUTE_CACHE.pointer);
    parts[1] = parts[2];
    NEXT_PAST_CACHE();
}

    // ---- Containers

GetItem:
    GET_ITEM(C);
GetItemInteger:
    GET_ITEM(literal(instruction->c));
SetItem:
    if (fast::set_item(B, C, A)) [[likely]] NEXT();
    if (DictEntry* entry = fast::dict_entry(B, C); entry != nullptr && !B.as<Dict>().is_guarded) {
        entry->value = A;
        NEXT();
    }
    HANDLE(set_item);
JumpIn:
    if (B.is_exactly<Dict>()) {
        if (const Dict::Guess guess = B.as<Dict>().find_quickly(A); guess.is_certain) JUMP_ON(guess.entry != nullptr);
    }
    HANDLE(jump_in);
BuildTuple: {
    const auto size = static_cast<size_t>(instruction->c);
    Tuple* tuple = fast::allocate_tuple(vm, size);
    if (tuple == nullptr) [[unlikely]] HANDLE(build_tuple);
    move_values<Value>(tuple->slots(), &B, size);
    A = tuple;
    NEXT();
}
BuildPair: {
    Tuple* tuple = fast::allocate_tuple(vm, 2);
    if (tuple == nullptr) [[unlikely]] HANDLE(build_tuple);
    tuple->slots()[0].initialize(B);
    tuple->slots()[1].initialize(C);
    A = tuple;
    NEXT();
}
ListAppend:
    if (!fast::append(A, B)) [[unlikely]] HANDLE(list_append);
    NEXT();
Unpack: {
    const Value* items = fast::exactly(B, static_cast<size_t>(instruction->c));
    if (items == nullptr) [[unlikely]] HANDLE(unpack);
    move_values(&A, items, static_cast<size_t>(instruction->c));
    NEXT();
}
UnpackPair: {
    const Value* items = fast::exactly(C, 2);
    if (items == nullptr) [[unlikely]] HANDLE(unpack_pair);
    A = items[0];
    B = items[1];
    NEXT();
}

    // ---- Calls

Call:
    CALL(&B + 1, static_cast<uint32_t>(instruction->c), try_length);
CallMethod:
    if ((&B)[1]) [[likely]] CALL(&B + 1, static_cast<uint32_t>(instruction->c) + 1, try_append);
    CALL(&B + 2, static_cast<uint32_t>(instruction->c), try_length);
Return:
    returned = A;
    RETURN();
ReturnConstant:
    returned = constant_operand(instruction);
    RETURN();
MakeGenerator:
    frame->instruction = instruction;
    returned = create_generator(vm, *frame);
    if (vm.pauses()) labels = kPauses;
    RETURN();
GetAwaitable:
    if (!B.is<Generator>() || !B.as<Generator>().is_new_coroutine()) HANDLE(get_awaitable);
    A = B;
    NEXT();
return_specially:
    if (frame->continuation == kReturnToNative) {
        vm.execution.frame = frame - 1;
        return returned;
    }
    if (frame->continuation == kReturnPastCache) {
        POP_FRAME();
        A = returned;
        NEXT_PAST_CACHE();
    }
    if (frame->continuation.is<Generator>()) {
        CONTINUE_WITH(return_from_generator(vm, frame->continuation.as<Generator>(), returned));
    }
    if (frame->continuation.is<Instance>() && returned.is_none()) {
        returned = frame->continuation;
    } else if (frame->continuation != kFinishBinaryOperation || returned.is_not_implemented()) {
        CONTINUE_WITH(return_from_frame(vm, returned));
    }
    POP_FRAME();
    A = returned;
    ARRIVE_AT(instruction + 1);
Yield: {
    auto& generator = frame->continuation.as<Generator>();
    if (generator.taker != nullptr) {
        frame->instruction = instruction;
        if (!generator.offer(vm, B)) HANDLE(yield);
        A = Value::none();
        NEXT();
    }
    if (instruction->flag != 0 || (!generator.has_native_caller && frame[-1].instruction->op != Op::ForNext)) HANDLE(yield);
    returned = B;
    save_registers(generator, instruction, registers);
    stop_running(vm.execution, generator);
    POP_FRAME();
    if (generator.has_native_caller) return returned;
    A = returned;
    GO_TO(target_of(instruction));
}

    // ---- Leaving the straight path

Unwind:
    if (labels == kStops) return Value::from_word(std::bit_cast<uintptr_t>(&kUnwindInstruction));
    instruction = frame->instruction;
    if (vm.pauses()) labels = kPauses;
    CONTINUE_WITH(unwind(vm, true));
Leave:
    return vm.internals().leaving_with;
pause:
    if (instruction->op == Op::Unwind) goto Unwind;
    if (instruction->op == Op::Leave) goto Leave;
    frame->instruction = instruction;
    return Value();
stop:
    return Value::from_word(std::bit_cast<uintptr_t>(instruction));
offer_to_compiler:
    if (labels != vm.labels) GO_TO(instruction);
    frame->instruction = instruction;
    instruction = run_compiled_code(vm, instruction);
    frame = vm.execution.frame;
    registers = frame->registers;
    if (instruction->op != Op::ForNext || vm.is_tracing) GO_TO(instruction);
    // It must not be offered again before it has run.
    if (vm.is_observing) observe_instruction(vm, *frame, *instruction);
    goto for_next;
observe:
    frame->instruction = instruction;
    if (instruction->op != Op::ForNext || !frame->code->is_hot) observe_instruction(vm, *frame, *instruction);
    goto* kLabels[static_cast<size_t>(instruction->op)];
follow:
    if (!vm.internals().thread->is_reporting) {
        if (const Next other = follow_instruction(vm, {*frame, instruction}); other.instruction != nullptr) {
            frame = vm.execution.frame;
            registers = frame->registers;
            GO_TO(other.instruction);
        }
    }
    goto* kLabels[static_cast<size_t>(instruction->op)];
safepoint:
    CONTINUE_WITH(reach_safepoint(vm));
    // clang-format on
}

Next run_instruction(Vm& vm, InstructionView current) {
    return std::bit_cast<Instruction*>(dispatch(vm, current.instruction, true).value().word());
}

void choose_labels(Vm& vm) { static_cast<void>(dispatch(vm, nullptr)); }

}  // namespace fathom
