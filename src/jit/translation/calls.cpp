// Calls, and returns.
#include "interpreter/fast_calls.h"
#include "interpreter/instructions/handlers.h"
#include "jit/services.h"
#include "jit/tier.h"
#include "jit/translation/translator.h"

namespace fathom::jit {
namespace {

constexpr Input kSomeValue{nullptr, kBound};

// The register before the arguments is free to take one more.
Call with_self(Call call, Input self) {
    call.arguments.insert(call.arguments.begin(), self);
    --call.first;
    return call;
}

}  // namespace

bool Call::arrange_for(const Code& code) {
    constexpr size_t kMostParameters = 7;  // looking for a keyword among more counts steps
    if (code.plain_argument_count == Code::kNoPlainCall || size() > code.plain_argument_count) return false;
    if (!keywords.empty() && code.plain_argument_count > kMostParameters) return false;
    const std::vector<Input> named(arguments.end() - std::ssize(keywords), arguments.end());
    arguments.resize(size() - named.size());
    arguments.resize(code.plain_argument_count);
    const Values parameters = code.local_names->values().first(size());
    for (size_t index = 0; index < named.size(); ++index) {
        const auto found =
            std::find(parameters.begin() + code.positional_only_count, parameters.end(), keywords[index]);
        if (found == parameters.end() || arguments[found - parameters.begin()].kinds != 0) return false;
        arguments[found - parameters.begin()] = named[index];
    }
    keywords = {};
    return true;
}

void Translator::call() {
    const int block = absolute(instruction_->b);
    const Input callee = expect(get(block), site().kinds[3]);
    Cases cases;
    const auto add_cases = [&](int first, int count) {
        Call call{first, {}};
        if (instruction_->op == Op::CallKeywords) {
            const Value names = value_of(get(first + count));
            if (!names) return cases.cover(kAnyKind, 0);
            call.keywords = names.as<Tuple>().values();
        }
        for (int index = first; index < first + count; ++index) {
            const auto place = static_cast<size_t>(index - block - 1);
            call.arguments.push_back(expect(get(index), place < 3 ? site().kinds[place] : kBound));
        }
        const Value known = value_of(callee.node);
        if (known && (known.is<Function>() || known.is<NativeFunction>() || known.is<Type>())) {
            return add_callee_case(cases, known.is<Function>() ? Value(known.as<Function>().code) : known, callee,
                                   call);
        }
        cases.is_complete &= !site().has_seen_more;
        for (const Value seen : site().seen) {
            if (seen) add_callee_case(cases, seen, callee, call);
        }
    };
    if (!is_method_call(*instruction_)) {
        add_cases(block + 1, instruction_->c);
        return choose(cases);
    }
    const Input self = expect(get(block + 1), site().kinds[0]);
    const bool has_self = !self.is(kUnbound);
    add_cases(block + (has_self ? 1 : 2), instruction_->c + (has_self ? 1 : 0));
    if (has_self) cases.cover(self.kinds, kBound);
    for (auto& compose : cases.list) {
        compose = [=, this] {
            has_self ? require_bound(self.node) : require({Condition::Equal, boxed(self.node), word(0)}, Reason::Value);
            compose();
        };
    }
    choose(cases);
}

void Translator::add_callee_case(Cases& cases, Value identity, const Input& callee, const Call& call) {
    if (identity.is<Type>() && !identity.as<Type>().is_native) {
        return add_constructor_case(cases, identity.as<Type>(), callee.node, call);
    }
    if (identity.as_object()->kind() == Kind::Shape)
        return add_callable_object_case(cases, identity.as<Shape>(), callee, call);
    const bool is_bound = callee.is(kBoundMethod);
    // Gives the function, and puts a bound method's object among the arguments.
    const auto unwrap = [=, this](Call& whole) {
        if (!is_bound) return boxed(callee.node);
        Node* const method = require_kind(callee.node, kBoundMethod);
        whole = with_self(whole, {load_value({method, FATHOM_OFFSET(BoundMethod, self)}, {}, kBound), kBound});
        return load_value({method, FATHOM_OFFSET(BoundMethod, function)}, {}, kBound);
    };
    if (!is_bound) cases.cover(callee.kinds, ~kBoundMethod);
    if (identity.is<Code>() && Call(is_bound ? with_self(call, kSomeValue) : call).arrange_for(identity.as<Code>())) {
        auto& target = identity.as<Code>();
        const bool is_whole = should_inline(target);
        const std::vector part = is_whole ? std::vector<bool>() : plan_partial_inlining(target);
        const bool is_inlined = is_whole || !part.empty();
        if (is_resumable(target) && !makes_plain_generator(target)) return cases.cover(kAnyKind, 0);
        // The stacks must be able to grow.
        cases.is_complete &= is_inlined;
        return cases.add(true, [=, this, &target] {
            Call whole = call;
            Node* const closure = require_function(unwrap(whole), target, whole);
            is_inlined ? inline_call(target, closure, whole, word(0), part) : call_compiled(target, closure, whole);
        });
    }
    const bool is_native =
        call.keywords.empty() && (identity.is<NativeFunction>() || (identity.is<Type>() && !is_bound));
    cases.is_complete &= is_native;
    cases.add(is_native, [=, this] {
        Call whole = call;
        require({Condition::Equal, unwrap(whole), constant(identity)}, Reason::Kind);
        const std::function expand = plan_native(identity, whole);
        if (expand != nullptr) return expand();
        otherwise_ = nullptr;
        const Type* const type = identity.try_as<Type>();
        if (type == nullptr) return call_native(identity.as<NativeFunction>(), whole);
        if (type->direct_entry == nullptr) return run_in_interpreter(services::run_handler<handlers::call>);
        call_native(type->special(Special::New).as<NativeFunction>(), whole, type->direct_entry);
    });
}

// Such as a function under lru_cache.
void Translator::add_callable_object_case(Cases& cases, Shape& shape, const Input& callee, const Call& call) {
    const Value method = shape.type->special(Special::Call);
    NativeFunction* const native = method ? method.try_as<NativeFunction>() : nullptr;
    const bool applies = native != nullptr && native->binds_self && call.keywords.empty() && callee.is(kOtherObject) &&
                         Object{shape.instance_header}.kind() == Kind::Native &&
                         look_up(vm_, shape, name_of(vm_, Special::Call)).stamp != 0;
    cases.is_complete &= applies;
    cases.add(applies, [=, this, &shape] {
        call_native(*native, with_self(call, {require_shape(callee.node, shape), kOtherObject}));
    });
}

void Translator::add_constructor_case(Cases& cases, Type& type, Node* callee, const Call& call) {
    const bool is_plain = has_type_default(vm_, type.type(), Special::Call) && type.has_instances &&
                          !type.special(Special::Finalize) && type.instance_shape->size <= Heap::kLargestQuickSize;
    Function* const initializer = is_plain ? fast::plain_initializer(vm_, type) : nullptr;
    const bool is_inlined = initializer != nullptr && !is_resumable(*initializer->code) &&
                            with_self(call, kSomeValue).arrange_for(*initializer->code) &&
                            should_inline(*initializer->code) &&
                            look_up_in_mro(vm_, type, name_of(vm_, Special::Init)).stamp != 0 &&
                            look_up(vm_, *type.shape(), name_of(vm_, Special::Call)).stamp != 0;
    cases.is_complete &= is_inlined;
    cases.add(is_inlined, [=, this, &type] {
        require({Condition::Equal, boxed(callee), constant(&type)}, Reason::Kind);
        require_shape(constant(&type), *type.shape());
        assume_stamp(type, type.stamp);
        Call whole = with_self(call, kSomeValue);
        Node* const closure = require_function(constant(initializer), *initializer->code, whole);
        require_frame_room(*initializer->code, whole.first, Reason::Depth);
        const Shape& shape = *type.instance_shape;
        Node* const instance = allocate(shape.size, shape.instance_header);
        note_shape(instance, shape);
        whole.arguments[0] = {instance, kOtherObject};
        inline_call(*initializer->code, closure, whole, instance);
    });
}

// Adds the defaults to the call, and gives the closure.
Node* Translator::require_function(Node* callee, Code& callee_code, Call& call) {
    Node* const function = require_kind(callee, kFunction);
    Node* const its_code = load({function, FATHOM_OFFSET(Function, code)}, {Memory::kRest});
    Node* const is_expected = require({Condition::Equal, its_code, constant(&callee_code)}, Reason::Kind);
    call.arrange_for(callee_code);
    if (const int64_t missing = call.arguments.end() - std::ranges::find(call.arguments, 0, &Input::kinds);
        missing != 0) {
        Node* const defaults = load({function, FATHOM_OFFSET(Function, defaults)}, {Memory::kRest});
        require({Condition::NotEqual, defaults, word(0)}, Reason::Value);
        Node* const count = length_of(defaults, kTuple);
        Node* const check = require({Condition::NotLess, count, word(missing)}, Reason::Value);
        for (int64_t index = -missing; index < 0; ++index) {
            Input& argument = call.arguments.end()[index];
            if (argument.kinds == 0) argument = {item_of(defaults, kTuple, offset_by(count, index), check), kBound};
        }
    }
    return callee_code.free_count != 0 ? load({function, FATHOM_OFFSET(Function, closure)}, {}, is_expected) : word(0);
}

void Translator::require_frame_room(const Code& callee, int first, Reason reason) {
    Node* const caller = frame_at(activation_->depth);
    require({Condition::Below, caller, load(in_vm(&vm_.execution.last_frame), {Memory::kRest})}, reason);
    Node* const end = offset_by(registers_, home_of(first + static_cast<int>(callee.register_count)).offset);
    require({Condition::NotBelow, load(in_vm(&vm_.execution.registers_end), {Memory::kRest}), end}, reason);
}

void Translator::pass_arguments(const Code& callee, const Call& call) {
    for (int index = 0; index < static_cast<int>(callee.local_count); ++index) {
        set(call.first + index, index < std::ssize(call.arguments) ? call[index].node : constant(Value()));
    }
    count_steps(1);
}

void Translator::call_compiled(Code& callee, Node* closure, const Call& call) {
    const void* const* const entry = tier_of(vm_).entry_for_calls(callee);
    if (entry == nullptr) return fail(Reason::Value);
    require_frame_room(callee, call.first, Reason::Value);
    send_all_home();
    pass_arguments(callee, call);
    publish_frames();
    const int depth = activation_->depth;
    store(in_frame(depth + 1, FATHOM_OFFSET(Frame, code)), constant(&callee));
    store(in_frame(depth + 1, FATHOM_OFFSET(Frame, closure)), closure);
    store(in_frame(depth + 1, FATHOM_OFFSET(Frame, registers)), offset_by(registers_, home_of(call.first).offset));
    store(in_frame(depth + 1, FATHOM_OFFSET(Frame, instruction)), address_of(callee.entry));
    store(in_frame(depth + 1, FATHOM_OFFSET(Frame, continuation)), word(0));
    store(in_vm(&vm_.execution.frame), frame_at(depth + 1));
    Node* const result = enter_compiled({}, entry);
    require_or_catch({Condition::NotEqual, result, word(0)}, services::catch_up, Exit{.exists = true});
    store(in_vm(&vm_.execution.frame), frame_at(depth));
    finish_published_call(result, Ending::Resume);
}

Node* Translator::enter_compiled(Inputs target, const void* const* entry) {
    Node* const result = append(make(Do::CallCompiled, target, std::bit_cast<int64_t>(entry)));
    result->memory = {Memory::kEverything};
    result->kinds = kBound;
    forget_results(result->memory);
    return result;
}

void Translator::call_native(NativeFunction& function, const Call& call, NativeEntry entry) {
    send_all_home();
    if (call.size() != 0) set(call.first, call[0].node);
    publish_frames();
    Node* const arguments = offset_by(registers_, home_of(call.first).offset);
    Node* const result = call_service(
        entry != nullptr ? entry : function.entry,
        {vm_node_, constant(&function), arguments, word(std::ssize(call.arguments)), word(0)}, {Memory::kEverything});
    result->kinds = kBound;
    require_no_exception(result);
    count_steps(1);
    finish_published_call(result, Ending::AtSafepoint);
}

void Translator::go_on_published(Instruction* target, Ending ending) {
    if (!is_reachable()) return;
    Instruction* const present = instruction_;
    move_to(target);
    retract_frames(exit_for(Reason::Doubt, ending, true));
    instruction_ = present;
    go_to(target);
}

void Translator::finish_published_call(Node* result, Ending ending) {
    forget_registers_from(absolute(instruction_->b));
    set(absolute(instruction_->a), result);
    go_on_published(following(instruction_), ending);
}

void Translator::return_value(Node* value) {
    if (activation_->depth != 0) return return_to_caller(value);
    if (!is_resumable(code())) {
        value = boxed(value);
        settle_steps();
        // Only an object may need the frame's variables. Tier::pass_on() does what a constant says.
        Node* const continuation = fetch(in_frame(0, FATHOM_OFFSET(Frame, continuation)));
        Label is_special;
        branch({Condition::NotEqual, continuation, word(0)}, is_special);
        finish_with(make(Do::Return, {value}));
        bind_cold(is_special);
        branch({Condition::NoBits, continuation, word(1)}, is_special);
        finish_with(make(Do::Return, {value}));
        bind_cold(is_special);
    }
    run_in_interpreter(services::run_handler<services::return_from_function>);
}

}  // namespace fathom::jit
