// Instructions as they run. Linking rewrites their operands into what the dispatch loop can use directly:
//
//   a register   its offset in bytes              an Integer   the word of its Value
//   a Target     its distance in bytes            a Constant   its Value, across b and c
//
// and puts a cache, the size of an instruction, after each instruction that has one.
#pragma once

#include <cstdint>

#include "bytecode/unit.h"
#include "runtime/code/code.h"
#include "runtime/execution/frame.h"
#include "runtime/text/str.h"

namespace fathom {

struct AttributeCache {
    uint32_t stamp;
    uint32_t position;
    const void* pointer;
};

// For an attribute that lies in the object itself: where it is in the last two shapes.
struct OffsetCache {
    struct Way {
        uint32_t stamp;
        uint32_t position;
    };
    Way recent;
    Way older;
};

// For a function of the class: the last two shapes that had this one.
struct MethodCache {
    uint32_t stamp;
    uint32_t other_stamp;
    const Object* function;
};

struct GlobalCache {
    uint64_t epoch;
    Slot* entry;
};

template <class Cache>
Cache& cache_of(Instruction* instruction) {
    static_assert(sizeof(Cache) == sizeof(Instruction));
    return *reinterpret_cast<Cache*>(instruction + 1);
}

inline Instruction* following(Instruction* instruction) {
    return instruction + (info_of(instruction->op).caching == Caching::Cached ? 2 : 1);
}

inline Instruction* target_of(Instruction* instruction) {
    return reinterpret_cast<Instruction*>(reinterpret_cast<char*>(instruction) + instruction->c);
}

// Whether the call's result goes straight into a `for` loop.
inline bool is_looped_over(const Instruction& call) {
    const Instruction& next = (&call)[1];
    return next.op == Op::GetIterator && next.b == call.a && next.a == next.b;
}

inline Value& register_at(Value* registers, int32_t operand) {
    return *reinterpret_cast<Value*>(reinterpret_cast<char*>(registers) + static_cast<uint32_t>(operand));
}

inline Value integer_operand(int32_t operand) { return Value::from_word(static_cast<uint64_t>(int64_t{operand})); }

inline Value constant_operand(const Instruction* instruction) {
    return *reinterpret_cast<const Value*>(&instruction->b);
}

inline Str& name_operand(const Code& code, int32_t operand) {
    return (*code.constants)[static_cast<size_t>(operand)].as<Str>();
}

// The first register that no frame uses.
inline Value* free_registers(const Execution& execution) {
    const Frame& frame = *execution.frame;
    return frame.registers + (frame.code != nullptr ? frame.code->register_count : 0);
}

inline size_t parameter_count(const Code& code) {
    return size_t{code.positional_count} + code.keyword_only_count + ((code.flags & kVariadic) != 0 ? 1 : 0) +
           ((code.flags & kVariadicKeywords) != 0 ? 1 : 0);
}

// The object that a program sees for this code.
inline Code* visible_code(Code& code) { return code.original != nullptr ? code.original.get() : &code; }

// The handler that covers an instruction, or null. Its `exception_register` is an index, not an offset.
const Handler* find_handler(const Code& code, const Instruction* instruction);
// Adds to `names` the attributes that the code stores on its first argument.
void collect_stored_attributes(Vm& vm, Code& code, Dict& names);
// A Code like this one that has not been bound or linked.
Code* copy_code(Vm& vm, Code& code);
// For a function whose names may not be those of its code. A frame does not know its function, so it gets a twin that
// does.
void name_generators_after(Vm& vm, Function& function);

}  // namespace fathom
