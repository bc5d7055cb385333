// Pickles classes and functions by name, and all other objects through `__reduce_ex__` and its like.
#include "modules/pickle/writer.h"
#include "runtime/code/function.h"
#include "runtime/types/type.h"

namespace fathom::pickle {
namespace {

Result<Value> find_module_name(Vm& vm, Value value, const List& path) {
    const Value declared = TRY(find_attribute(vm, value, vm.name("__module__")));
    if (!declared.is_absent_or_none()) return declared;
    const Dict& modules = *vm.modules->copy(vm);
    for (size_t position = 0; const DictEntry* entry = modules.next(position);) {
        if (entry->value.is_none() || (entry->key.is<Str>() && entry->key.as<Str>().equals("__main__"))) continue;
        if (TRY(follow_path(vm, entry->value, path)).found == value) return Value(entry->key);
    }
    return Value(&vm.name("__main__"));
}

bool is_iterator(Vm& vm, Value value) { return static_cast<bool>(vm.type_of(value).special(Special::Next)); }

}  // namespace

Status Writer::save_object(Value value) {
    Value reduction = reducer_override_ ? TRY(call(vm_, reducer_override_, value)) : Value::not_implemented();
    if (reduction.is_not_implemented()) {
        for (const Value singleton : {Value::none(), Value::ellipsis(), Value::not_implemented()}) {
            if (value == &vm_.type_of(singleton)) return save_call(&vm_.type<Type>(), Tuple::of(vm_, singleton), value);
        }
        reduction = TRY(find_reduction(value));
    }
    if (!reduction || reduction.is<Str>()) return save_global(value, reduction);
    if (!reduction.is<Tuple>()) return fail("__reduce__ must return a string or tuple");
    return save_reduction(reduction.as<Tuple>(), value);
}

// Empty for what goes by its own name.
Result<Value> Writer::find_reduction(Value value) {
    Type& type = vm_.type_of(value);
    if (&type == &vm_.type<Type>() || value.is<Function>()) return Value();
    const Result<Value> reducer =
        pickler_.dispatch_table ? get_item(vm_, pickler_.dispatch_table, &type) : tables_.reducers->get(vm_, &type);
    if (reducer.raised() && !vm_.catch_pending(KeyError)) return Raised{};
    if (!reducer.raised() && reducer.value()) return call(vm_, reducer.value(), value);
    if (value.is<Type>()) return Value();
    if (const Value reduce = TRY(find_attribute(vm_, value, vm_.name("__reduce_ex__")))) {
        return call(vm_, reduce, Value::small_int(protocol_));
    }
    if (const Value reduce = TRY(find_attribute(vm_, value, vm_.name("__reduce__")))) return call(vm_, reduce);
    return fail("can't pickle '{}' object: {}", type, TRY(repr(vm_, value)));
}

Status Writer::save_call(Value callable, Tuple* arguments, Value owner) {
    return save_reduction(*Tuple::of(vm_, callable, arguments), owner);
}

Status Writer::save_reduction(Tuple& reduction, Value owner) {
    vm_.guard_stack();
    if (reduction.size() < 2 || reduction.size() > 6) {
        return fail("tuple returned by __reduce__ must contain 2 through 6 elements");
    }
    const auto part = [&reduction](size_t index) {
        return index < reduction.size() && !reduction[index].is_none() ? reduction[index] : Value();
    };
    const Value state = part(2);
    const Value items = part(3);
    const Value pairs = part(4);
    const Value state_setter = part(5);
    if (!is_callable(vm_, reduction[0])) return fail("first item of the tuple returned by __reduce__ must be callable");
    if (!reduction[1].is<Tuple>()) return fail("second item of the tuple returned by __reduce__ must be a tuple");
    constexpr std::string_view kWrongPart = "{} element of the tuple returned by __reduce__ must be {}, not {}";
    if (items && !is_iterator(vm_, items)) return fail(kWrongPart, "fourth", "an iterator", vm_.type_of(items));
    if (pairs && !is_iterator(vm_, pairs)) return fail(kWrongPart, "fifth", "an iterator", vm_.type_of(pairs));
    if (state_setter && !is_callable(vm_, state_setter)) {
        return fail(kWrongPart, "sixth", "a function", vm_.type_of(state_setter));
    }

    TRY(save_construction(reduction[0], reduction[1].as<Tuple>(), owner));
    if (const Value entry = owner ? pickler_.memo.find(owner) : Value()) {
        // Its arguments led back to it, so it has been made already.
        output_.put(Opcode::Pop);
        put_memo_reference(entry);
    } else if (owner) {
        TRY(memoize(owner));
    }
    if (items) TRY(save_iterated(items, false));
    if (pairs) TRY(save_iterated(pairs, true));
    if (state && state_setter) {
        for (const Value operand : {state_setter, owner, state}) TRY(save(operand));
        for (const Opcode opcode : {Opcode::Tuple2, Opcode::Reduce, Opcode::Pop}) output_.put(opcode);
    } else if (state) {
        TRY(save(state));
        output_.put(Opcode::Build);
    }
    return {};
}

Status Writer::save_construction(Value callable, Tuple& arguments, Value owner) {
    const Value name = protocol_ >= 2 ? TRY(find_attribute(vm_, callable, vm_.name("__name__"))) : Value();
    if (const Str* text = name.or_none().try_as<Str>()) {
        if (text->equals("__newobj__")) return save_new_object(arguments, owner);
        if (text->equals("__newobj_ex__")) return save_new_object_with_keywords(arguments);
    }
    TRY(save(callable));
    TRY(save(&arguments));
    output_.put(Opcode::Reduce);
    return {};
}

Status Writer::save_new_object(Tuple& arguments, Value owner) {
    if (arguments.empty()) return fail("__newobj__ arglist is empty");
    if (!arguments[0].is<Type>()) return fail("args[0] from __newobj__ args is not a type");
    if (owner) {
        const Value claimed = TRY(find_attribute(vm_, owner, vm_.name("__class__")));
        if (arguments[0] != (claimed ? claimed : &vm_.type_of(owner))) {
            return fail("args[0] from __newobj__ args has the wrong class");
        }
    }
    TRY(save(arguments[0]));
    TRY(save(Tuple::create(vm_, arguments.values().subspan(1))));
    output_.put(Opcode::NewObject);
    return {};
}

Status Writer::save_new_object_with_keywords(Tuple& arguments) {
    if (arguments.size() != 3) {
        return fail("length of the NEWOBJ_EX argument tuple must be exactly 3, not {}", arguments.size());
    }
    constexpr std::string_view kWrongItem = "{} item from NEWOBJ_EX argument tuple must be a {}, not {}";
    if (!arguments[0].is<Type>()) return fail(kWrongItem, "first", "class", vm_.type_of(arguments[0]));
    if (!arguments[1].is<Tuple>()) return fail(kWrongItem, "second", "tuple", vm_.type_of(arguments[1]));
    if (!arguments[2].is<Dict>()) return fail(kWrongItem, "third", "dict", vm_.type_of(arguments[2]));
    if (protocol_ >= 4) {
        for (const Value argument : arguments) TRY(save(argument));
        output_.put(Opcode::NewObjectWithKeywords);
        return {};
    }
    // Older protocols cannot pass keywords, but a partial can.
    List& bound = *List::create(vm_, arguments[1].as<Tuple>().values());
    bound.insert(vm_, 0, arguments[0]);
    bound.insert(vm_, 0, TRY(get_attribute(vm_, arguments[0], vm_.name("__new__"))));
    const Value partial = TRY(import_attribute(vm_, "functools", "partial"));
    TRY(save(TRY(call_with(vm_, partial, Tuple::create(vm_, bound.values())->values(), &arguments[2].as<Dict>()))));
    TRY(save(vm_.empty_tuple));
    output_.put(Opcode::Reduce);
    return {};
}

// It looks one item ahead, because a batch of one has an opcode of its own.
Status Writer::save_iterated(Value iterator, bool are_pairs) {
    const auto save_item = [&](Value item) -> Status {
        if (!are_pairs) return save(item);
        if (!item.is<Tuple>() || item.as<Tuple>().size() != 2) {
            return vm_.raise(TypeError, "dict items iterator must return 2-tuples");
        }
        TRY(save(item.as<Tuple>()[0]));
        return save(item.as<Tuple>()[1]);
    };
    while (const Value first = TRY(next_item(vm_, iterator))) {
        Value item = protocol_ != 0 ? TRY(next_item(vm_, iterator)) : Value();
        if (!item) {
            TRY(save_item(first));
            output_.put(are_pairs ? Opcode::SetItem : Opcode::Append);
            if (protocol_ != 0) break;
            continue;
        }
        output_.put(Opcode::Mark);
        TRY(save_item(first));
        size_t count = 1;
        for (; item; item = ++count < kBatchSize ? TRY(next_item(vm_, iterator)) : Value()) TRY(save_item(item));
        output_.put(are_pairs ? Opcode::SetItems : Opcode::Appends);
        if (count < kBatchSize) break;
    }
    return {};
}

Status Writer::save_global(Value value, Value name) {
    if (!name) name = TRY(find_attribute(vm_, value, vm_.name("__qualname__")));
    if (!name) name = TRY(get_attribute(vm_, value, vm_.name("__name__")));
    const List& path = *TRY(split_dotted_name(vm_, name));
    if (is_local_name(path)) return vm_.raise(AttributeError, "Can't pickle local object {}", TRY(repr(vm_, name)));
    const Value module_name = TRY(find_module_name(vm_, value, path));
    const Result<Value> module = import_by_name(vm_, module_name);
    if (module.raised()) {
        vm_.take_pending();
        return fail("Can't pickle {}: import of module {} failed", TRY(repr(vm_, value)), TRY(repr(vm_, module_name)));
    }
    const Result<Located> located = follow_path(vm_, module.value(), path);
    if (located.raised()) vm_.take_pending();
    if (located.raised() || !located.value().found) {
        return fail("Can't pickle {}: attribute lookup {} on {} failed", TRY(repr(vm_, value)), name.as<Str>(),
                    module_name.as<Str>());
    }
    if (located.value().found != value) {
        return fail("Can't pickle {}: it's not the same object as {}.{}", TRY(repr(vm_, value)), module_name.as<Str>(),
                    name.as<Str>());
    }
    if (protocol_ >= 2 && TRY(save_extension(value, {module_name, name}))) return {};

    const Value parent = located.value().parent;
    const Value last_name = path.size() == 1 ? name : path[path.size() - 1];
    if (protocol_ >= 4) {
        TRY(save(module_name));
        TRY(save(parent == module.value() ? last_name : name));
        output_.put(Opcode::StackGlobal);
    } else if (parent != module.value()) {
        TRY(save_call(TRY(import_attribute(vm_, "builtins", "getattr")), Tuple::of(vm_, parent, last_name), {}));
    } else {
        TRY(save_global_lines({module_name, last_name}));
    }
    return memoize(value);
}

Result<bool> Writer::save_extension(Value value, GlobalName global) {
    const Value registered = TRY(tables_.extension_codes->get(vm_, Tuple::of(vm_, global.module, global.name)));
    if (!registered) return false;
    const int64_t code = TRY(to_int64(vm_, registered));
    if (code <= 0 || code > INT32_MAX) {
        return fail("Can't pickle {}: extension code {} is out of range", TRY(repr(vm_, value)), code);
    }
    const int scale = code <= UINT8_MAX ? 0 : code <= UINT16_MAX ? 1 : 2;
    output_.put(static_cast<Opcode>(static_cast<int>(Opcode::Extension1) + scale), static_cast<uint64_t>(code),
                static_cast<uint8_t>(1 << scale));
    return true;
}

Status Writer::save_global_lines(GlobalName global) {
    if (protocol_ < 3 && pickler_.fixes_imports) global = TRY(translate_name(vm_, global, true));
    output_.put(Opcode::Global);
    for (const auto& [noun, identifier] : {std::pair{"module", global.module}, std::pair{"global", global.name}}) {
        Str& text = *TRY(to_str(vm_, identifier));
        const Result<Bytes*> line = encode_text(vm_, text, protocol_ == 3 ? nullptr : &vm_.name("ascii"), nullptr);
        if (line.raised()) {
            vm_.take_pending();
            return fail("can't pickle {} identifier '{}' using pickle protocol {}", noun, text, protocol_);
        }
        output_.put_line(line.value()->view());
    }
    return {};
}

}  // namespace fathom::pickle
