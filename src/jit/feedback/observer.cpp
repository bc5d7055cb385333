// Takes notes on an instruction that is about to run.
#include <algorithm>

#include "jit/feedback/iterator_form.h"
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

}  // namespace

const char* name_of(Reason reason) {
    constexpr const char* kNames[] = {"kind",  "value", "guess",    "sign",      "hoisting",   "loop kinds",
                                      "depth", "width", "nan",      "unreached", "collection", "poll",
                                      "doubt", "stack", "transfer", "raised",    "test"};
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
    const bool is_last = op == Op::In || op == Op::UnpackPair;
    const Value receiver = values[is_last ? 2 : has_target(op) && op != Op::ForNext && op != Op::JumpIn ? 0 : 1];
    if (kind_of(receiver) != kOtherObject) return;
    const Object& object = *receiver.as_object();
    // Once a form has failed, the iterator may need its own code too.
    const Value form = op == Op::ForNext ? IteratorForm::describe(object) : Value();
    if (form) remember(profile, site, form);
    if (!form || site.has_failed(Reason::Value)) remember(profile, site, object.shape());
    if (object.shape()->native == &arrays::Array::kClass &&
        (op == Op::GetItem || op == Op::GetItemInteger || op == Op::SetItem))
        remember(profile, site, Value::small_int(receiver.as<arrays::Array>().code));
}

}  // namespace fathom::jit
