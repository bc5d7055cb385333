// The statements that dispatch.cpp is written in. They use its variables and labels.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): these make labels and statements

#define A register_at(registers, instruction->a)
#define B register_at(registers, instruction->b)
#define C register_at(registers, instruction->c)
#define ATTRIBUTE_CACHE cache_of<AttributeCache>(instruction)
#define GLOBAL_CACHE cache_of<GlobalCache>(instruction)

#define GO_TO(next)                                         \
    do {                                                    \
        instruction = (next);                               \
        goto* labels[static_cast<size_t>(instruction->op)]; \
    } while (false)
#define NEXT() GO_TO(instruction + 1)
#define NEXT_PAST_CACHE() GO_TO(instruction + 2)

// Two jumps, so that the processor predicts the condition rather than wait for it.
#define JUMP_IF(condition)                            \
    do {                                              \
        if (condition) GO_TO(target_of(instruction)); \
        NEXT();                                       \
    } while (false)

#define COUNT_STEP_AND(go, next)                              \
    do {                                                      \
        instruction = (next);                                 \
        if (__builtin_expect(vm.spend(1), 0)) goto safepoint; \
        go(instruction);                                      \
    } while (false)
#define COUNT_STEP_AND_GO_TO(next) COUNT_STEP_AND(GO_TO, next)

// For the places where compiled code can take over: the start of a function or a turn, and the end of a call.
#define ARRIVE_AT(next)                                                       \
    do {                                                                      \
        instruction = (next);                                                 \
        if (__builtin_expect(frame->code->is_hot, 0)) goto offer_to_compiler; \
        GO_TO(instruction);                                                   \
    } while (false)
#define COUNT_STEP_AND_ARRIVE_AT(next) COUNT_STEP_AND(ARRIVE_AT, next)

// For code outside the loop, which may have pushed or popped frames.
#define CONTINUE_WITH(expression)               \
    do {                                        \
        frame->instruction = instruction;       \
        instruction = (expression).instruction; \
        frame = vm.execution.frame;             \
        registers = frame->registers;           \
        GO_TO(instruction);                     \
    } while (false)
#define HANDLE(handler) CONTINUE_WITH(handlers::handler(vm, {*frame, instruction}))

#define WRITE_OR_HANDLE(expression, next, handler)                                             \
    do {                                                                                       \
        if (const Value found = (expression); __builtin_expect(static_cast<bool>(found), 1)) { \
            A = found;                                                                         \
            next();                                                                            \
        }                                                                                      \
        HANDLE(handler);                                                                       \
    } while (false)

#define WRITE_IF(condition)            \
    do {                               \
        if (Value result; condition) { \
            A = result;                \
            NEXT();                    \
        }                              \
    } while (false)

#define BINARY(label, operation, left, right)                                      \
    label:                                                                         \
    WRITE_IF(fast::both_ints<BinaryOperator::operation>(left, right, result));     \
    WRITE_IF(fast::both_floats<BinaryOperator::operation>(left, right, result));   \
    WRITE_IF(fast::mixed_numbers<BinaryOperator::operation>(left, right, result)); \
    CONTINUE_WITH(handlers::apply_binary(vm, {*frame, instruction}, BinaryOperator::operation, left, right));
// An instruction that has met floats tries them first from then on, until it meets anything else.
#define BINARY_WITH_FLOAT_FORM(operation)                                                     \
    operation##Floats : WRITE_IF(fast::both_floats<BinaryOperator::operation>(B, C, result)); \
    instruction->op = Op::operation;                                                          \
    goto operation##Others;                                                                   \
    operation:                                                                                \
    WRITE_IF(fast::both_ints<BinaryOperator::operation>(B, C, result));                       \
    if (fast::are_immediate_floats(B, C)) {                                                   \
        instruction->op = Op::operation##Floats;                                              \
        goto operation##Floats;                                                               \
    }                                                                                         \
    BINARY(operation##Others, operation, B, C)
#define BINARY_WITH_LITERAL(operation) BINARY(operation##Integer, operation, B, literal(instruction->c))

#define COMPARE(comparison, left, right, use)                                                     \
    do {                                                                                          \
        if (__builtin_expect(fast::are_small_ints(left, right), 1))                               \
            use(holds(comparison, fast::signed_word(left), fast::signed_word(right)));            \
        if (fast::are_immediate_floats(left, right))                                              \
            use(holds(comparison, (left).as_immediate_float(), (right).as_immediate_float()));    \
        if (bool truth = false; fast::compare_others(comparison, left, right, truth)) use(truth); \
        CONTINUE_WITH(handlers::compare(vm, {*frame, instruction}, comparison, left, right));     \
    } while (false)
#define JUMP_ON(truth) JUMP_IF((truth) == instruction->flag)
#define WRITE_TRUTH(truth)         \
    do {                           \
        A = Value::boolean(truth); \
        NEXT();                    \
    } while (false)

#define BRANCH(label, comparison, right) \
    label:                               \
    COMPARE(Comparison::comparison, A, right, JUMP_ON);
#define BRANCHES(comparison)                \
    BRANCH(Jump##comparison, comparison, B) \
    BRANCH(Jump##comparison##Integer, comparison, literal(instruction->b))

// Gives `use` the Slot that the instruction's OffsetCache finds in B. It goes on if `use` does, or there is none.
#define WITH_INLINE_ATTRIBUTE(use)                                          \
    do {                                                                    \
        const Value object = B;                                             \
        if (__builtin_expect(!object.is_object(), 0)) break;                \
        const OffsetCache& cache = cache_of<OffsetCache>(instruction);      \
        const uint32_t stamp = object.as_object()->shape()->stamp;          \
        if (__builtin_expect(stamp == cache.recent.stamp, 1)) {             \
            use(slot_at(*object.as_object(), cache.recent.position));       \
        } else if (stamp == cache.older.stamp) {                            \
            use(slot_at(*object.as_object(), cache.older.position));        \
        } else if (fast::refresh_offset(vm, object, *frame, instruction)) { \
            use(slot_at(*object.as_object(), cache.recent.position));       \
        }                                                                   \
    } while (false)
#define READ_ATTRIBUTE(slot)                                                         \
    if (const Value found = (slot); __builtin_expect(static_cast<bool>(found), 1)) { \
        A = found;                                                                   \
        NEXT_PAST_CACHE();                                                           \
    }
#define WRITE_ATTRIBUTE(slot) \
    (slot) = A;               \
    NEXT_PAST_CACHE()
#define READ_CALLEE(slot) \
    if (const Value found = (slot)) WRITE_METHOD(found, Value())

#define WRITE_METHOD(function, self) \
    do {                             \
        Value* const pair = &A;      \
        pair[1] = (self);            \
        pair[0] = (function);        \
        NEXT_PAST_CACHE();           \
    } while (false)

#define GET_ITEM(key)                                                                                        \
    do {                                                                                                     \
        if (const Value found = fast::get_item(vm, B, key); __builtin_expect(static_cast<bool>(found), 1)) { \
            A = found;                                                                                       \
            NEXT();                                                                                          \
        }                                                                                                    \
        if (const DictEntry* entry = fast::dict_entry(B, key)) {                                             \
            A = entry->value;                                                                                \
            NEXT();                                                                                          \
        }                                                                                                    \
        CONTINUE_WITH(handlers::get_item(vm, {*frame, instruction}, B, key));                                \
    } while (false)

#define ENTER(pushed)                                 \
    do {                                              \
        frame = (pushed);                             \
        registers = frame->registers;                 \
        COUNT_STEP_AND_ARRIVE_AT(frame->instruction); \
    } while (false)

#define CALL(first_argument, argument_count, shortcut)                                                              \
    do {                                                                                                            \
        const Value callee = B;                                                                                     \
        Value* const arguments = (first_argument);                                                                  \
        const uint32_t count = (argument_count);                                                                    \
        frame->instruction = instruction;                                                                           \
        if (__builtin_expect(callee.is<Function>(), 1)) {                                                           \
            Code& code = *callee.as<Function>().code;                                                               \
            if (__builtin_expect(                                                                                   \
                    code.plain_argument_count == count && has_room_for_frame(vm.execution, frame, code, arguments), \
                    1)) {                                                                                           \
                Instruction* const entry = code.entry;                                                              \
                registers = arguments;                                                                              \
                frame = push_frame(vm, frame, code, callee.as<Function>().closure, registers, count, Value());      \
                COUNT_STEP_AND_ARRIVE_AT(entry);                                                                    \
            }                                                                                                       \
        } else if (callee.is<NativeFunction>()) {                                                                   \
            auto& function = callee.as<NativeFunction>();                                                           \
            if (const Value known = fast::shortcut(vm, function, arguments, count)) {                               \
                A = known;                                                                                          \
                COUNT_STEP_AND_GO_TO(instruction + 1);                                                              \
            }                                                                                                       \
            const Result<Value> result = function.entry(vm, function, arguments, count, nullptr);                   \
            if (__builtin_expect(result.raised(), 0)) goto Unwind;                                                  \
            A = result.value();                                                                                     \
            COUNT_STEP_AND_GO_TO(instruction + 1);                                                                  \
        }                                                                                                           \
        if (Frame* pushed = fast::enter(vm, frame, callee, arguments, count)) ENTER(pushed);                        \
        HANDLE(call);                                                                                               \
    } while (false)

#define POP_FRAME()                       \
    do {                                  \
        vm.execution.frame = --frame;     \
        registers = frame->registers;     \
        instruction = frame->instruction; \
    } while (false)

#define RETURN()                                                                                \
    do {                                                                                        \
        if (__builtin_expect(static_cast<bool>(frame->continuation), 0)) goto return_specially; \
        POP_FRAME();                                                                            \
        A = returned;                                                                           \
        ARRIVE_AT(instruction + 1);                                                             \
    } while (false)

#define AS_LABEL(name, ...) &&name,
#define AS_PAUSE(...) &&pause,
#define AS_STOP(...) &&stop,
#define AS_HANDLER_CALL(name, handler) \
    name:                              \
    HANDLE(handler);

// NOLINTEND(bugprone-macro-parentheses)
