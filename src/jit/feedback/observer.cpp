// Takes notes on an instruction that is about to run.
#include <algorithm>

#include "builtins/iterators/iterators.h"
#include "jit/feedback/profile.h"
#include "modules/array/array.h"
#include "runtime/types/type.h"

namespace fathom::jit {
namespace {

void remember(Profile& profile, Site& site, Value value) {
    if (std::ranges::find(site.seen, value) != site.seen.end()) return;
    const auto free = std::ranges::find(site.seen, Value());
    if (free == site.seen.end()) {
        site.has_seen_more = true;
        return;
    }
    *free = value;
    profile.has_young_references = true;
}

// Functions are known by their code, since closures come and go.
Value identity_of_callee(Vm& vm, Value callee) {
    if (kind_of(callee) == kBoundMethod) callee = callee.as<BoundMethod>().function;
    if (callee.is<Function>()) return callee.as<Function>().code;
    return callee.is<NativeFunction>() || callee.is<Type>() ? callee : &vm.shape_of(callee);
}

// What the translator looks into: the type of an array's items, and the iterators under enumerate() and zip().
void remember_insides(Profile& profile, Site& site, const Object& object) {
    const ClassSpec* const native = object.shape()->native;
    if (native == &arrays::Array::kClass)
        remember(profile, site, Value::small_int(static_cast<const arrays::Array&>(object).code));
    const auto remember_shape = [&](Value inner) {
        if (inner && inner.is_object()) remember(profile, site, inner.as_object()->shape());
    };
    if (native == &kEnumerateClass) remember_shape(static_cast<const Enumerate&>(object).iterator);
    if (native == &kZipClass && static_cast<const Zip&>(object).iterators->size() <= Site::kMostSeen) {
        std::ranges::for_each(*static_cast<const Zip&>(object).iterators, remember_shape);
    }
}

}  // namespace

const char* name_of(Reason reason) {
    constexpr const char* kNames[] = {"kind",  "value",    "guess", "sign",    "hoisting",   "loop kinds", "depth",
                                      "width", "nan",      "unreached", "collection", "poll",       "doubt",
                                      "stack", "transfer", "raised",    "test"};
    return kNames[static_cast<size_t>(reason)];
}

std::array<int, 4> observed_registers(const Instruction& instruction) {
    const int b = index_of_register(instruction.b);
    switch (instruction.op) {
        case Op::Call:
        case Op::CallKeywords:
        case Op::CallMethod: {
            const int count = instruction.c + (is_method_call(instruction) ? 1 : 0);
            return {count > 0 ? b + 1 : -1, count > 1 ? b + 2 : -1, count > 2 ? b + 3 : -1, b};
        }
        case Op::ForNext: return {-1, b, b + 1, -1};
        // Their runs may be empty, and what follows the stack's top is not a value.
        case Op::BuildTuple:
        case Op::BuildList:
        case Op::BuildSet:
        case Op::BuildDict:
        case Op::BuildString:
        case Op::Construct:
        case Op::MakeFunction:
        case Op::RaiseAssertion: return {-1, -1, -1, -1};
        default: break;
    }
    const auto& operands = info_of(instruction.op).operands;
    return {operands[0] == Operand::Read ? index_of_register(instruction.a) : -1, operands[1] == Operand::Read ? b : -1,
            operands[2] == Operand::Read ? index_of_register(instruction.c) : -1, -1};
}

void observe(Vm& vm, Profile& profile, const Frame& frame, const Instruction& instruction) {
    Site& site = profile.site_of(instruction);
    if (site.hits != UINT16_MAX) ++site.hits;
    if (const Instruction* original = original_of(const_cast<Instruction*>(&instruction)); original != &instruction) {
        vm.guard_stack();
        return observe(vm, profile, frame, *original);
    }
    const std::array registers = observed_registers(instruction);
    std::array<Value, 4> values;
    for (size_t index = 0; index < registers.size(); ++index) {
        if (registers[index] < 0) continue;
        values[index] = frame.registers[registers[index]];
        site.kinds[index] |= kind_of(values[index]);
    }
    const Op op = instruction.op;
    if (op >= Op::Call && op <= Op::CallKeywords) return remember(profile, site, identity_of_callee(vm, values[3]));
    if (op == Op::GetSuperMethod) {
        return remember(profile, site, &vm.shape_of(frame.registers[index_of_register(instruction.a) + 2]));
    }
    if (uses_attribute(op)) {
        return remember(profile, site, values[1].is<Type>() ? values[1] : &vm.shape_of(values[1]));
    }
    if ((op == Op::Modulo || op == Op::FloorDivide) && values[2].is_small_int() && !values[1].is_object()) {
        return remember(profile, site, values[2]);
    }
    // The object that has the special method, if it is of no usual kind.
    const Value receiver = values[op == Op::In ? 2 : has_target(op) && op != Op::ForNext && op != Op::JumpIn ? 0 : 1];
    if (kind_of(receiver) != kOtherObject) return;
    remember(profile, site, receiver.as_object()->shape());
    if (op == Op::ForNext || op == Op::GetItem || op == Op::GetItemInteger || op == Op::SetItem) {
        remember_insides(profile, site, *receiver.as_object());
    }
}

}  // namespace fathom::jit
