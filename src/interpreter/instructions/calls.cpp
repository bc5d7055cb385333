// Calls of every kind, and making functions.
#include "runtime/protocols/calls.h"

#include "interpreter/fast_calls.h"
#include "interpreter/frames.h"
#include "interpreter/instructions/handlers.h"
#include "runtime/binding/definition.h"
#include "runtime/containers/dict.h"
#include "runtime/protocols/attributes.h"
#include "runtime/protocols/iteration.h"
#include "runtime/text/str.h"

namespace fathom::handlers {
namespace {

Next enter(Vm& vm, Function& function, const Arguments& arguments, Value* registers, Value continuation = {}) {
    TRY(enter_function(vm, function, arguments, registers, continuation));
    return vm.execution.frame->instruction;
}

// A native call is a step, and may have asked for the end of the slice.
Next finish_native_call(Vm& vm, InstructionView current, Value result) {
    current.a() = result;
    return count_step(vm, current, current.instruction + 1);
}

// `for x in range(...)` needs no object, if the loop's registers can hold its ends: see fast::start_loop().
bool start_counting_loop(InstructionView current, Values arguments) {
    if (!is_looped_over(*current.instruction) || arguments.empty() || arguments.size() > 2 ||
        !fast::is_modest(arguments.front()) || !fast::is_modest(arguments.back())) {
        return false;
    }
    const Value start = arguments.size() == 2 ? arguments.front() : Value::small_int(0);
    current.a() = arguments.back();
    current.from_a()[1] = start;
    return true;
}

// A class whose `__new__` only allocates has its `__init__` run in the loop, if that is written in Python.
Next call_class(Vm& vm, InstructionView current, Value* block, const Arguments& with_class) {
    auto& type = block[0].as<Type>();
    if (Function* initializer = fast::plain_initializer(vm, type)) {
        block[0] = vm.make<Instance>(type);
        TRY(enter_function(vm, *initializer, with_class, block, block[0]));
        Instruction* const entry = vm.execution.frame->instruction;
        if (vm.is_watching) return pause_at(vm, entry);
        // As in the fast path, so that safepoints do not depend on the free lists.
        return vm.spend(0) ? reach_safepoint(vm) : entry;
    }
    const Value initializer = type.special(Special::Init);
    const Value constructor = type.special(Special::New);
    if (initializer && initializer.is<Function>() && !type.is_abstract &&
        constructor == vm.type(BaseException).special(Special::New)) {
        block[0] = TRY(call_with(vm, constructor, with_class));
        return enter(vm, initializer.as<Function>(), with_class, block, block[0]);
    }
    return finish_native_call(vm, current,
                              TRY(instantiate(vm, block, with_class.positional_count, with_class.keyword_names)));
}

[[gnu::always_inline]] inline Next call_native_class(Vm& vm, InstructionView current, Value* block,
                                                     const Arguments& with_class) {
    auto& type = block[0].as<Type>();
    const size_t count = with_class.positional_count;
    if (type.direct_entry != nullptr) {
        return finish_native_call(vm, current,
                                  TRY(call_directly(vm, type, {block + 1, count - 1, with_class.keyword_names})));
    }
    if (with_class.keyword_names == nullptr) {
        if (&type == vm.internals().type_type && count == 2)
            return finish_native_call(vm, current, &vm.type_of(block[1]));
        if (type.native == &Range::kClass && start_counting_loop(current, {block + 1, count - 1})) {
            return count_step(vm, current, current.instruction + 2);
        }
    }
    const Value constructor = type.special(Special::New);
    if (!constructor || !constructor.is<NativeFunction>() || !has_default(vm, type, Special::Init) ||
        type.special(Special::Finalize)) {
        return finish_native_call(vm, current, TRY(instantiate(vm, block, count, with_class.keyword_names)));
    }
    auto& function = constructor.as<NativeFunction>();
    const Value made = TRY(function.definition->entry(vm, function, block, count, with_class.keyword_names));
    if (has_default(vm, vm.type_of(made), Special::Init)) return finish_native_call(vm, current, made);
    return finish_native_call(vm, current, TRY(initialize_instance(vm, made, block, count, with_class.keyword_names)));
}

// `block` is the callee and then its arguments. The callee's register is free to take a first argument.
[[gnu::always_inline]] inline Next call_block(Vm& vm, InstructionView current, Value* block, size_t count,
                                              Tuple* keyword_names) {
    const Value callee = block[0];
    const Arguments arguments{block + 1, count, keyword_names};
    const Arguments with_first{block, count + 1, keyword_names};
    if (callee.is_exactly<Type>() && callee.as<Type>().is_native)
        return call_native_class(vm, current, block, with_first);
    if (callee.is<Function>()) return enter(vm, callee.as<Function>(), arguments, block + 1);
    if (const BoundMethod* method = callee.try_as<BoundMethod>()) {
        const Value function = method->function;
        block[0] = method->self;
        if (function.is<Function>()) return enter(vm, function.as<Function>(), with_first, block);
        return finish_native_call(vm, current, TRY(call_with(vm, function, with_first)));
    }
    const Type& type = vm.type_of(callee);
    if (callee.is<Type>() && has_type_default(vm, type, Special::Call))
        return call_class(vm, current, block, with_first);
    const Value method = callee.is<NativeFunction>() ? Value() : type.special(Special::Call);
    if (method && method.is<Function>()) return enter(vm, method.as<Function>(), with_first, block);
    if (method && is_plain_method(method))
        return finish_native_call(vm, current, TRY(call_unbound_with(vm, method, with_first)));
    return finish_native_call(vm, current, TRY(call_with(vm, callee, arguments)));
}

// After GetMethod, the second register holds a first argument, or nothing.
[[gnu::always_inline]] inline Next call_from(Vm& vm, InstructionView current, bool is_method, size_t count,
                                             Tuple* keyword_names) {
    Value* block = current.from_b();
    if (is_method && block[1]) {
        ++count;
    } else if (is_method) {
        block[1] = block[0];
        ++block;
    }
    return call_block(vm, current, block, count, keyword_names);
}

Raised raise_repeated_keyword(Vm& vm, Value callee, Value keyword) {
    const Str* name = TRY(describe_callee(vm, callee));
    return vm.raise(TypeError, "{} got multiple values for keyword argument '{}'", name, TRY(to_str(vm, keyword)));
}

// A mapping that is not a dict may list a key twice.
Status read_keywords(Vm& vm, Value mapping, Value callee, Dict& keywords) {
    if (mapping.is<Dict>()) return keywords.update_from_mapping(vm, mapping);
    const List& keys = *TRY(keys_of_mapping(vm, mapping));
    for (size_t index = 0; index < keys.size(); ++index) {
        vm.poll();
        const Value key = keys[index];
        if (TRY(keywords.get(vm, key))) return raise_repeated_keyword(vm, callee, key);
        TRY(keywords.set(vm, key, TRY(get_item(vm, mapping, key))));
    }
    return {};
}

// What `**mapping` stands for, as an exact dict, which may be the mapping itself.
Result<Dict*> to_keywords(Vm& vm, Value mapping, Value callee) {
    if (mapping.is_exactly<Dict>()) return &mapping.as<Dict>();
    Dict* keywords = Dict::create(vm);
    if (!read_keywords(vm, mapping, callee, *keywords).raised()) return keywords;
    if (!vm.catch_pending(AttributeError)) return Raised{};
    return vm.raise(TypeError, "Value after ** must be a mapping, not {}", qualified_type_name(vm, mapping));
}

}  // namespace

Next call(Vm& vm, InstructionView current) {
    return call_from(vm, current, current.instruction->op == Op::CallMethod, current.count(), nullptr);
}

Next call_keywords(Vm& vm, InstructionView current) {
    auto& names = current.from_b()[current.count() + (current.flag() ? 2 : 1)].as<Tuple>();
    for (size_t index = 0; index < names.size(); ++index) {
        if (!names[index].as<Str>().is_interned) names.slots()[index] = &intern(vm, names[index].as<Str>());
    }
    return call_from(vm, current, current.flag(), current.count() - names.size(), &names);
}

Next call_spread(Vm& vm, InstructionView current) {
    Value* block = current.from_b();
    const Value callee = block[0];
    Dict* keywords = current.flag() ? TRY(to_keywords(vm, block[2], callee)) : nullptr;
    if (!block[1].is_exactly<Tuple>()) {
        // Iterating may run code that changes the mapping.
        if (keywords != nullptr && !block[1].is_exactly<List>()) keywords = keywords->copy(vm);
        if (!is_iterable(vm, block[1])) {
            return vm.raise(TypeError, "Value after * must be an iterable, not {}", vm.type_of(block[1]));
        }
        block[1] = TRY(to_tuple(vm, block[1]));
    }
    const Values positional = block[1].as<Tuple>().values();
    vm.poll_bytes(positional.size_bytes());
    const Arguments arguments = TRY(flatten_arguments(vm, positional, keywords));
    if (callee.is<Function>()) return enter(vm, callee.as<Function>(), arguments, block + 1);
    return finish_native_call(vm, current, TRY(call_with(vm, callee, arguments)));
}

Next merge_keywords(Vm& vm, InstructionView current) {
    auto& merged = current.a().as<Dict>();
    const Dict* added = TRY(to_keywords(vm, current.b(), current.c()));
    for (size_t position = 0; const DictEntry* found = added->next(position);) {
        vm.poll();
        const DictEntry entry = *found;
        const Hash hash = added->hash_of(*found);
        if (TRY(merged.find(vm, entry.key, hash)) != nullptr) return raise_repeated_keyword(vm, current.c(), entry.key);
        merged.insert_new(vm, entry.key, hash, entry.value);
    }
    return current.next();
}

Next make_function(Vm& vm, InstructionView current) {
    Code& code = current.code().child(vm, static_cast<size_t>(current.instruction->b));
    Function* function = Function::create(vm, code);
    const Value* part = &current.c();
    const uint8_t parts = current.instruction->flag;
    if ((parts & kHasDefaults) != 0) function->defaults = &part++->as<Tuple>();
    if ((parts & kHasKeywordDefaults) != 0) function->keyword_defaults = &part++->as<Dict>();
    if ((parts & kHasAnnotations) != 0) function->annotations = *part++;
    if (code.free_count != 0) function->closure = Tuple::create(vm, {part, code.free_count});
    return current.write(function);
}

}  // namespace fathom::handlers
