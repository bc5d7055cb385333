#include "jit/services.h"

#include <cmath>

#include "interpreter/fast_paths.h"
#include "interpreter/frames.h"
#include "interpreter/generator_switch.h"
#include "interpreter/instructions/handlers.h"
#include "jit/exits.h"
#include "jit/tier.h"
#include "modules/array/array.h"
#include "modules/collections/collections.h"
#include "modules/collections/deque.h"
#include "runtime/binding/definition.h"
#include "runtime/containers/dict_order.h"
#include "runtime/containers/set.h"
#include "runtime/errors/exception.h"
#include "runtime/numbers/integers.h"
#include "runtime/protocols/attributes.h"

namespace fathom::jit::services {
namespace {

// The growth of a larger container is left to the interpreter, which can collect first, and can be stopped.
constexpr size_t kLongestQuietGrowth = 8192;

Raised fail() { return {}; }

int64_t word_for(Answer answer) { return answer == Answer::Unknown ? kCannotTell : answer == Answer::Yes ? 1 : 0; }

}  // namespace

Instruction* follow_handler(Vm& vm, const Frame* frame, Instruction* next) {
    Tier& tier = tier_of(vm);
    tier.next = next;
    tier.must_interpret = false;
    return vm.execution.frame == frame ? next : catch_up(vm, frame);
}

Next return_from_function(Vm& vm, InstructionView current) {
    return return_from_frame(
        vm, current.instruction->op == Op::Return ? current.a() : constant_operand(current.instruction));
}

Next make_generator(Vm& vm, InstructionView current) {
    const Next next = return_from_frame(vm, create_generator(vm, current.frame));
    return vm.pauses() && !is_pseudo(*next.instruction) ? pause_at(vm, next.instruction) : next;
}

Next next_from_generator(Vm& vm, InstructionView current) {
    return current.b().is<Generator>() ? handlers::for_next_in_generator(vm, current) : run_instruction(vm, current);
}

const void* resume_generator(Vm& vm, Generator& outermost) {
    Execution& execution = vm.execution;
    Value* const registers = free_registers(execution);
    if (outermost.state > Generator::State::Suspended ||
        !has_room_for_frame(execution, execution.frame, *outermost.code, registers))
        return nullptr;
    vm.poll();
    Instruction* const start = original_of(push_generators(vm, &outermost, registers, Value::none(), false, nullptr));
    execution.frame->instruction = start;
    const Code& code = *execution.frame->code;
    const Site* const site = code.is_hot ? &code.profile->site_of(*start) : nullptr;
    return site != nullptr && site->is_compiled ? site->entry : tier_of(vm).entry_that_leaves();
}

void suspend_generator(Vm& vm, const Generator& outermost) {
    for (const Generator* each = nullptr; each != &outermost;) each = &pop_generator(vm.execution);
}

Instruction* catch_up(Vm& vm, const Frame* frame) {
    Tier& tier = tier_of(vm);
    if (tier.must_interpret || tier.is_at_safepoint) return nullptr;
    tier.next = tier.next != nullptr ? tier.find_handler_if_raised(tier.next) : vm.execution.frame->instruction;
    if (vm.execution.frame > frame && !is_pseudo(*tier.next)) tier.next = tier.run(tier.next, frame);
    return vm.execution.frame == frame && !tier.must_interpret ? tier.next : nullptr;
}

Instruction* catch_raised(Vm& vm, const Frame* frame) {
    Tier& tier = tier_of(vm);
    tier.next = Next(Raised{}).instruction;
    tier.must_interpret = false;
    return catch_up(vm, frame);
}

Result<Value> next_pair(Vm& vm, Object& iterator) {
    // Other loops may run meanwhile.
    Value second;
    const Result<Value> first = iterator.type().next_pair(vm, iterator, second);
    tier_of(vm).second_item = second;
    return first;
}

// The dispatch loop has nothing to add for objects.
Next binary(Vm& vm, InstructionView current) {
    const Value left = current.operand(1);
    const Value right = current.operand(2);
    if (!left.is_object() && !right.is_object()) return run_instruction(vm, current);
    return handlers::apply_binary(vm, current, binary_operator_of(current.instruction->op), left, right);
}

Next compare(Vm& vm, InstructionView current) {
    const bool jumps = current.instruction->op != Op::Compare;
    const Value left = current.operand(jumps ? 0 : 1);
    if (!left.is_object() || left.is<Str>()) return run_instruction(vm, current);
    const Comparison comparison =
        jumps ? comparison_of_jump(current.instruction->op) : static_cast<Comparison>(current.instruction->flag);
    return handlers::compare(vm, current, comparison, left, current.operand(jumps ? 1 : 2));
}

Next get_item(Vm& vm, InstructionView current) {
    const Value key = current.operand(2);
    const Value item = fast::get_item(vm, current.b(), key);
    return item ? current.write(item) : handlers::get_item(vm, current, current.b(), key);
}

Next set_item(Vm& vm, InstructionView current) {
    return fast::set_item(current.b(), current.c(), current.a()) ? current.next() : handlers::set_item(vm, current);
}

Result<Value> call_method_of_two(Vm& vm, NativeFunction& method, Value self, Value other) {
    const Value arguments[] = {self, other};
    return method.definition->entry(vm, method, arguments, 2, nullptr);
}

uint64_t offer(Vm& vm, const Generator& generator, Value item) { return generator.offer(vm, item) ? 1 : 0; }

uint64_t catch_stop(Vm& vm) { return vm.catch_pending(StopIteration) ? 1 : 0; }

uint64_t make_room_on_stack(Vm& vm) {
    // Past this, the return addresses are dropped, and the frames go on from their entries as they are returned to.
    constexpr size_t kMostCached = size_t{512} << 10;
    if (static_cast<size_t>(tier_of(vm).stack_base - static_cast<const char*>(__builtin_frame_address(0))) >
        kMostCached)
        return 0;
    vm.guard_stack();
    return 1;
}

void exhaust(Vm& vm, Object& iterator) {
    const Quiet quiet(vm);
    const Type& type = iterator.type();
    Value second;
    static_cast<void>(type.next_pair != nullptr ? type.next_pair(vm, iterator, second) : type.next(vm, iterator));
}

uint64_t refuel(Vm& vm) { return tier_of(vm).refuel() ? 1 : 0; }

uint64_t renew_trust(Vm& vm, Unit& unit) { return tier_of(vm).renew_trust(unit) ? 1 : 0; }

void* allocate(Vm& vm, size_t bytes) {
    if (!can_allocate_quietly(vm)) return nullptr;
    const Quiet quiet(vm);
    return vm.heap.allocate(bytes);
}

Value box_float(Vm& vm, uint64_t bits) {
    if (!can_allocate_quietly(vm)) return {};
    const Quiet quiet(vm);
    return make_float(vm, std::bit_cast<double>(bits));
}

Value make_product(Vm& vm, Value left, Value right, Value addend) {
    if (!can_allocate_quietly(vm)) return {};
    const Quiet quiet(vm);
    return product_of(vm, left, right, addend);
}

uint64_t make_room_in_list(Vm& vm, List& list) {
    if (list.size() > kLongestQuietGrowth || !can_allocate_quietly(vm)) return 0;
    const Quiet quiet(vm);
    list.reserve(vm, list.size() + 1);
    return 1;
}

uint64_t insert_entry(Vm& vm, Dict& dict, Value key, Value value) {
    if (dict.has_spare_entry()) {
        dict.insert_new(vm, key, plain_hash(vm, key), value);
        return 1;
    }
    if ((dict.table != nullptr && dict.table->used > kLongestQuietGrowth) || !can_allocate_quietly(vm)) return 0;
    const Quiet quiet(vm);
    dict.insert_new(vm, key, plain_hash(vm, key), value);
    return 1;
}

int64_t insert_default(Vm& vm, Dict& dict, Value key) {
    if (!can_allocate_quietly(vm)) return 0;
    const Quiet quiet(vm);
    const Value value = usual_default(vm, dict);
    if (!value || dict.is_watched || dict.is_guarded) return kCannotTell;
    return insert_entry(vm, dict, key, value) != 0
               ? std::bit_cast<int64_t>(dict.table->entries() + dict.table->used - 1)
               : 0;
}

uint64_t add_to_set(Vm& vm, Set& set, Value key) {
    if (!set.has_spare_entry() && (set.capacity() > kLongestQuietGrowth || !can_allocate_quietly(vm))) return 0;
    const Quiet quiet(vm);
    return set.add(vm, key, plain_hash(vm, key)).raised() ? 0 : 1;
}

uint64_t remove_entry(Vm& vm, Dict& dict, DictEntry& entry) {
    if (has_large_gaps(dict, dict.size() - 1)) return 0;
    dict.remove_entry(vm, entry);
    return 1;
}

Result<Value> on_wide_ints(Vm& vm, BinaryOperator operation, Value left, Value right) {
    if (!can_allocate_quietly(vm)) return Value();
    const Quiet quiet(vm);
    const Value result =
        is_exact_int(left) && is_exact_int(right) ? wide_integer_operation(vm, operation, {left}, {right}) : Value();
    return result ? Result<Value>(result) : fail();
}

Result<Value> call_leaf(Vm& vm, NativeFunction& function, Value first, Value second, Value third, Value fourth) {
    const bool is_long_deque = first.is<Deque>() && first.as<Deque>().size() == first.as<Deque>().capacity() &&
                               first.as<Deque>().size() > kLongestQuietGrowth;
    if (is_long_deque || !can_allocate_quietly(vm)) return Value();
    const Quiet quiet(vm);
    const Value arguments[] = {first, second, third, fourth};
    const uint64_t steps = vm.steps();
    const Result<Value> result = function.definition->entry(vm, function, arguments,
                                                            fourth   ? 4
                                                            : third  ? 3
                                                            : second ? 2
                                                                     : 1,
                                                            nullptr);
    if (!result.raised()) return result;
    vm.take_pending();
    vm.fuel() += static_cast<int64_t>(vm.steps() - steps);
    return result;
}

int64_t plain_hash(Vm& vm, Value key) {
    if (!key.is_object()) return hash_of(vm, key).value();
    if (!key.is<Instance>() || !has_default(vm, key.as_object()->type(), Special::Hash)) return effortless_hash(key);
    const uint64_t identity = known_identity_of(vm, key);
    return identity != 0 ? hash_of_identity(identity) : -1;
}

int64_t search_sequence(Value container, Value wanted) { return word_for(fast::search_sequence(container, wanted)); }

int64_t compare_quickly(Comparison comparison, Value left, Value right) {
    return word_for(fathom::compare_quickly(comparison, left, right));
}

int64_t is_instance(Vm& vm, Value object, Value base) {
    const Type& type = vm.type_of(object);
    if (base == &type) return 1;
    if (!base.is_exactly<Type>()) return kCannotTell;
    return type.has_ancestor(base.as<Type>()) ? 1 : shows_its_class(vm, type) ? 0 : kCannotTell;
}

int64_t is_caught(Vm& vm, const Object& exception, Value clause) {
    if (clause == &exception.type()) return 1;
    return !is_exception_class(vm, clause) ? kCannotTell : exception.type().is_subtype_of(clause.as<Type>()) ? 1 : 0;
}

int64_t length_of(Value container) {
    if (const size_t* length = plain_length(container)) return static_cast<int64_t>(*length);
    if (!container.is_object() || !container.as_object()->type().is_native) return kCannotTell;
    const ClassSpec* const native = container.as_object()->shape()->native;
    if (native == &Deque::kClass) return std::ssize(container.as<Deque>());
    return native == &arrays::Array::kClass ? std::ssize(container.as<arrays::Array>()) : kCannotTell;
}

uint64_t are_equal_strs(const Str& left, const Str& right) { return left.equals(right) ? 1 : 0; }

Value power_of_ints(Value base, Value exponent) {
    Value result;
    return fast::on_ints<BinaryOperator::Power>(base, exponent, result) ? result : Value();
}

double power(double base, double exponent) {
    return exponent == 2 && !fast::is_square_near_tie(base) && std::isnormal(base * base) ? base * base
                                                                                          : std::pow(base, exponent);
}

}  // namespace fathom::jit::services
