// Which part of the translator takes each instruction, and what they all share.
#include "interpreter/frames.h"
#include "interpreter/instructions/handlers.h"
#include "jit/services.h"
#include "jit/translation/translator.h"
#include "runtime/containers/dict.h"
#include "runtime/types/lookup.h"
#include "runtime/types/type.h"

namespace fathom::jit {
namespace {

using services::run_handler;

HandlerFunction handler_of(Op op) {
    // These rewrite themselves, and a handler trusts the cache to be of its own form.
    if (uses_attribute(op)) return run_handler<run_instruction>;
    if (is_binary(op)) return run_handler<services::binary>;
    if (is_comparing_jump(op) || op == Op::Compare) return run_handler<services::compare>;
    switch (op) {
#define FATHOM_AS_CASE(name, handler) \
    case Op::name: return run_handler<handlers::handler>;
        // NOLINTNEXTLINE(bugprone-branch-clone): some handlers serve several instructions
        FATHOM_OUT_OF_LINE_INSTRUCTIONS(FATHOM_AS_CASE)
#undef FATHOM_AS_CASE
        case Op::GetItem:
        case Op::GetItemInteger: return run_handler<services::get_item>;
        case Op::SetItem: return run_handler<services::set_item>;
        case Op::JumpIn: return run_handler<handlers::jump_in>;
        default: return run_handler<run_instruction>;
    }
}

}  // namespace

void Translator::translate_instruction() {
    const Instruction& instruction = *instruction_;
    const Op op = instruction.op;
    if (is_binary(op)) return binary(binary_operator_of(op));
    if (is_comparing_jump(op)) return compare(comparison_of_jump(op), 0);
    if (uses_attribute(op)) return access_attribute();
    switch (op) {
        case Op::Move: return finish(read(instruction.b));
        case Op::MoveTwo:
            set(absolute(instruction.a), read(instruction.b));
            set(absolute(instruction.a, 1), read(instruction.c));
            return next();
        case Op::LoadConstant: return finish(constant(constant_operand(instruction_)));
        case Op::Clear: return instruction.flag == 0 ? finish(constant(Value())) : run_in_interpreter();
        case Op::CheckBound: return choose({{[&] { require_bound(read(instruction.a)), next(); }}});
        case Op::MakeCell: return make_cell();
        case Op::LoadCell: return load_cell(read(instruction.b));
        case Op::StoreCell: return store_cell(read(instruction.a));
        case Op::LoadFree: return load_cell(free_cell(instruction.b));
        case Op::StoreFree: return store_cell(free_cell(instruction.a));
        case Op::LoadClosure: return finish(free_cell(instruction.b));
        case Op::LoadGlobal:
        case Op::LoadName: return access_global(false, op == Op::LoadName);
        case Op::StoreGlobal:
        case Op::StoreName: return access_global(true, op == Op::StoreName);
        case Op::Negate:
        case Op::Invert: return unary();
        case Op::Not: return test_truth(1);
        case Op::JumpTruth: return test_truth(0);
        case Op::Compare: return compare(static_cast<Comparison>(instruction.flag), 1);
        case Op::Is: return test_identity(read(instruction.b), read(instruction.c));
        case Op::JumpIs: return test_identity(read(instruction.a), read(instruction.b));
        case Op::JumpNone: return test_identity(read(instruction.a), constant(Value::none()));
        case Op::In: return test_membership(1);
        case Op::JumpIn: return test_membership(0);
        case Op::Jump: return go_to(target_of(instruction_));
        case Op::Loop: count_steps(1); return go_to(target_of(instruction_));
        case Op::CountSteps: count_steps(instruction.a); return next();
        case Op::Milestone: return pass_milestone();
        case Op::GetSuperMethod: return get_super_method();
        case Op::GetItem:
        case Op::GetItemInteger: return get_item();
        case Op::SetItem: return set_item();
        case Op::BuildTuple:
        case Op::BuildPair: return build_tuple();
        case Op::BuildDict: return instruction.c == 0 ? finish(allocate(Dict::kClass)) : run_in_interpreter();
        case Op::DeleteItem: return delete_item();
        case Op::MakeFunction: return make_function();
        case Op::BuildSlice: return build_slice();
        case Op::BuildList: return build_list();
        case Op::ListAppend: append_to_list(read(instruction.a), read(instruction.b)); return next();
        case Op::SetAdd: return choose({{[&] { add_to_set(read(instruction.a), read(instruction.b), nullptr); }}});
        case Op::DictInsert:
            return choose({{[&] { store_in_dict(read(instruction.a), read(instruction.b), read(instruction.c)); }}});
        case Op::Unpack: {
            std::vector<int> targets;
            for_each_register_written(instruction,
                                      [&](int index) { targets.push_back(activation_->first_register + index); });
            return unpack(instruction.b, targets);
        }
        case Op::UnpackPair: return unpack(instruction.c, std::array{absolute(instruction.a), absolute(instruction.b)});
        case Op::MakeIterator: return make_iterator();
        case Op::EndLoop: return end_loop();
        case Op::GetIterator: return get_iterator();
        case Op::ForNext: return for_next();
        case Op::Call:
        case Op::CallKeywords:
        case Op::CallMethod: return call();
        case Op::Return: return return_value(read(instruction.a));
        case Op::ReturnConstant: return return_value(constant(constant_operand(instruction_)));
        case Op::EnterHandler: return enter_handler();
        case Op::LeaveHandler: return leave_handler();
        case Op::JumpUnlessCaught: return test_clause();
        case Op::MakeGenerator: return make_generator();
        case Op::Yield:
            return instruction.flag == 0 ? yield() : run_in_interpreter(services::run_handler<handlers::yield>);
        default: return run_in_interpreter();
    }
}

// An inlined function may have been seen with other arguments.
Input Translator::expect(Node* node, Kinds seen) const {
    const Kinds known = kinds_of(node);
    return {node, (known & seen) != 0 ? known & seen : known};
}

Input Translator::operand(size_t place) {
    const int32_t operands[] = {instruction_->a, instruction_->b, instruction_->c};
    const bool is_literal = info_of(instruction_->op).operands[place] == Operand::Integer;
    return expect(is_literal ? constant(integer_operand(operands[place])) : read(operands[place]), site().kinds[place]);
}

void Translator::finish(Node* result) {
    set(absolute(instruction_->a), result);
    next();
}

void Translator::finish_after_service(Node* result, int steps) {
    if (!is_reachable()) return;
    Instruction* const present = instruction_;
    if (result != nullptr) set(absolute(present->a), result);
    count_steps(steps);
    move_to(following(present));
    poll(steps != 0 ? Ending::AtSafepoint : Ending::Resume);
    instruction_ = present;
    next();
}

void Translator::choose(const Cases& cases) {
    const bool has_slow_path = !cases.is_complete || site().needs_slow_path();
    for (const auto& compose : cases.list) {
        const bool is_last = &compose == &cases.list.back();
        Label failed;
        otherwise_ = is_last && !has_slow_path ? nullptr : &failed;
        compose();
        otherwise_ = nullptr;
        is_last ? bind_cold(failed) : bind(failed);
        if (!is_reachable()) return;
    }
    run_in_interpreter();
}

void Translator::run_in_interpreter(HandlerFunction handler) {
    publish_frames();
    go_on_from(call_service(handler != nullptr ? handler : handler_of(instruction_->op),
                            {vm_node_, address_of(instruction_)}, {Memory::kEverything}));
}

// `reached` is what the runtime says comes after the present instruction, which it has run in the published frames.
void Translator::go_on_from(Node* reached) {
    Instruction& instruction = *instruction_;
    const Op op = instruction.op;
    if (op == Op::Return || op == Op::ReturnConstant || op == Op::MakeGenerator)
        return finish_with(make(Do::Return, {word(0)}));
    if (!falls_through(op)) return catch_or_leave(services::catch_up);
    const auto forget_written = [&](const Instruction& done) {
        for_each_register_written(done, [&](int index) { forget_register(activation_->first_register + index); });
    };
    forget_written(instruction);
    if (op >= Op::Call && op <= Op::CallSpread) forget_registers_from(absolute(instruction.b));
    std::vector<Instruction*> successors{following(&instruction)};
    if (has_target(op)) successors.push_back(target_of(&instruction));
    // These two may do the work of the next instruction as well.
    if (op == Op::ForNext && instruction.flag != 0) {
        forget_written(*target_of(&instruction));
        successors.push_back(target_of(&instruction) + 1);
    }
    if ((op == Op::Call || op == Op::CallMethod) && successors[0]->op == Op::GetIterator) {
        forget_written(*successors[0]);
        successors.push_back(successors[0] + 1);
    }
    const Exit onward{.exists = true};
    if (successors.size() == 1)
        require_or_catch({Condition::Equal, reached, address_of(successors[0])}, services::catch_up, onward);
    Label others;
    for (Instruction* successor : successors) {
        if (successors.size() != 1) branch({Condition::NotEqual, reached, address_of(successor)}, others);
        retract_frames(onward);
        go_to(successor);
        successor == successors.back() ? bind_cold(others) : bind(others);
    }
    catch_or_leave(services::catch_up);
}

void Translator::conclude(Truth truth) {
    const Op op = instruction_->op;
    const bool is_negated = op == Op::Not || (op != Op::Compare && instruction_->flag == 0);
    if (is_negated) truth = !truth;
    if (!has_target(op)) return finish(as_bool(truth));
    Label taken;
    branch(truth, taken);
    next();
    bind(taken);
    go_to(target_of(instruction_));
}

void Translator::conclude(bool truth) { conclude({Condition::Equal, word(0), word(truth ? 0 : 1)}); }

void Translator::conclude(Label& yes, Label& no) {
    otherwise_ = nullptr;
    bind(no);
    conclude(false);
    bind(yes);
    conclude(true);
}

std::vector<Shape*> Translator::shapes_seen(Cases& cases) const {
    std::vector<Shape*> shapes;
    cases.is_complete &= !site().has_seen_more;
    for (const Value seen : site().seen) {
        if (!seen || !seen.is_object() || seen.as_object()->kind() != Kind::Shape) continue;
        auto& shape = seen.as<Shape>();
        // This gives it a stamp, unless they have run out.
        look_up(vm_, shape, name_of(vm_, Special::Init)).stamp != 0 ? shapes.push_back(&shape)
                                                                    : cases.cover(kAnyKind, 0);
    }
    return shapes;
}

}  // namespace fathom::jit
