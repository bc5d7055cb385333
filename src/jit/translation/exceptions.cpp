// `try`. An exception travels through the published frames as it does in the interpreter. If it comes to a handler of
// this unit, the code goes on from there.
#include "jit/services.h"
#include "jit/translation/translator.h"
#include "runtime/errors/exception.h"
#include "runtime/types/type.h"

namespace fathom::jit {

std::optional<Translator::Catcher> Translator::find_catcher() const {
    const Instruction* instruction = instruction_;
    for (Walk* each = walk_; each != nullptr; instruction = each->activation->call, each = each->caller) {
        const Profile& profile = *each->activation->profile;
        const Handler* const handler = find_handler(*profile.code, instruction);
        if (handler == nullptr) continue;
        return profile.sites[handler->target].hits != 0 ? std::optional(Catcher{each, handler}) : std::nullopt;
    }
    return std::nullopt;
}

void Translator::catch_or_leave(CatchingService service) {
    const std::optional catcher = find_catcher();
    if (!catcher || !is_reachable()) return finish_with(make(Do::Return, {word(0)}));
    resume_walk(*catcher->walk, [&] {
        Instruction* const target = code().entry + catcher->handler->target;
        Node* const reached = call_service(service, {vm_node_, frame_at(activation_->depth)}, {Memory::kEverything});
        const Exit onward{.exists = true};
        require({Condition::Equal, reached, address_of(target)}, onward);
        forget_registers_from(activation_->first_register + static_cast<int>(catcher->handler->exception_register));
        retract_frames(onward);
        go_to(target);
    });
}

void Translator::require_or_catch(Truth truth, CatchingService service, const Exit& otherwise) {
    if (!find_catcher()) return require(truth, otherwise);
    Label has_failed;
    Label has_returned;
    branch(!truth, has_failed);
    jump(has_returned);
    bind_cold(has_failed);
    catch_or_leave(service);
    bind(has_returned);
}

void Translator::require_no_exception(Node* result) {
    require_or_catch({Condition::NotEqual, result, word(std::bit_cast<int64_t>(kRaisedWord))}, services::catch_raised,
                     exit_for(Reason::Raised, Ending::Unwind, true));
}

// A generator has more to do: see handlers::enter_handler().
void Translator::enter_handler() {
    if (is_resumable(code())) return run_in_interpreter();
    Node* const previous = fetch(in_vm(&vm_.execution.handled));
    store(in_vm(&vm_.execution.handled), read(instruction_->b));
    finish(previous);
}

void Translator::leave_handler() {
    if (is_resumable(code())) return run_in_interpreter();
    store(in_vm(&vm_.execution.handled), read(instruction_->a));
    next();
}

void Translator::test_clause() {
    constexpr size_t kMostClasses = 3;  // more count a step
    Node* const clause = read(instruction_->b);
    const std::vector classes = clause->is(Do::Tuple) ? items_of_display(clause) : std::vector{clause};
    const auto conclude_clause = [this](Truth is_caught) {
        Label is_refused;
        branch(!is_caught, is_refused);
        next();
        bind(is_refused);
        go_to(target_of(instruction_));
    };
    Cases cases;
    // Mostly each class is a global that has kept its value, and then the exception's shape decides.
    const auto is_known = [this](const Node* each) {
        return present_globals_.contains(each) && is_exception_class(vm_, present_globals_[each]);
    };
    for (Shape* shape : std::ranges::all_of(classes, is_known) ? shapes_seen(cases) : std::vector<Shape*>()) {
        cases.add(classes.size() <= kMostClasses, [&, shape] {
            require_shape(read(instruction_->a), *shape);
            bool is_caught = false;
            for (Node* each : classes) {
                require({Condition::Equal, each, constant(present_globals_[each])}, Reason::Kind);
                is_caught |= shape->type->is_subtype_of(present_globals_[each].as<Type>());
            }
            conclude_clause({Condition::Equal, word(1), word(is_caught ? 1 : 0)});
        });
    }
    cases.is_complete = true;
    cases.add(classes.size() <= kMostClasses && (clause->is(Do::Tuple) || operand(1).is(kOtherObject)), [&] {
        Node* is_caught = word(0);
        for (Node* each : classes) {
            Node* const answer =
                compute(services::is_caught, {vm_node_, read(instruction_->a), boxed(each)}, {Memory::kRest});
            is_caught = pure(Do::Or, {require_answer(answer).left, is_caught});
        }
        conclude_clause({Condition::NotEqual, is_caught, word(0)});
    });
    choose(cases);
}

}  // namespace fathom::jit
