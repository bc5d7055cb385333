// Pickles classes and functions by name, and all other objects through `__reduce_ex__` and its like.
#include <algorithm>
#include "builtins/objects/names.h"
#include "modules/pickle/writer.h"
#include "runtime/code/function.h"
#include "runtime/types/type.h"

namespace fathom::pickle {
namespace {

// Empty if no module but the main one holds the value.
Result<Value> search_modules(Vm& vm, Value value, const List& path) {
    const Dict& modules = *vm.modules->copy(vm);
    for (size_t position = 0; const DictEntry* entry = modules.next(position);) {
        const Str* name = entry->key.try_as<Str>();
        if (entry->value.is_none() || (name != nullptr && (name->equals("__main__") || name->equals("__mp_main__"))))
            continue;
        const Result<Value> found = follow_path(vm, entry->value, path);
        if (found.raised() && !vm.catch_pending(AttributeError)) return Raised{};
        if (!found.raised() && found.value() == value) return Value(entry->key);
    }
    return Value();
}

// A class stores `Outer.__inner` as `_Outer__inner`. False if the path has no such name.
bool mangle_private_names(Vm& vm, List& path) {
    bool has_changed = false;
    for (size_t index = path.size(); index-- > 1;) {
        vm.poll();
        const Value stored = &mangled_name(vm, path[index - 1].as<Str>(), path[index].as<Str>());
        has_changed |= stored != path[index];
        path[index] = stored;
    }
    return has_changed;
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
    const Status saved = reduction.is<Tuple>() ? save_reduction(reduction.as<Tuple>(), value)
                                               : fail("__reduce__ must return a string or tuple, not {}",
                                                      qualified_type_name(vm_, reduction));
    return saved.raised() ? note_serializing(vm_, value, "object") : Status();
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
    return fail("Can't pickle {} object", qualified_type_name(vm_, value));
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
    const auto reject = [this](std::string_view ordinal, std::string_view wanted, Value given) {
        return fail("{} item of the tuple returned by __reduce__ must be {}, not {}", ordinal, wanted,
                    qualified_type_name(vm_, given));
    };
    if (!is_callable(vm_, reduction[0])) return reject("first", "callable", reduction[0]);
    if (!reduction[1].is<Tuple>()) return reject("second", "a tuple", reduction[1]);
    if (items && !is_iterator(vm_, items)) return reject("fourth", "an iterator", items);
    if (pairs && !is_iterator(vm_, pairs)) return reject("fifth", "an iterator", pairs);
    if (state_setter && !is_callable(vm_, state_setter)) return reject("sixth", "callable", state_setter);

    TRY(save_construction(reduction[0], reduction[1].as<Tuple>(), owner));
    if (const Value entry = pickler_.memo.find(owner)) {
        // Its arguments led back to it, so it has been made already.
        output_.put(Opcode::Pop);
        put_memo_reference(entry);
    } else {
        TRY(memoize(owner));
    }
    if (items) TRY(save_iterated(items, false, owner));
    if (pairs) TRY(save_iterated(pairs, true, owner));
    if (state && state_setter) {
        TRY(save_part(state_setter, owner, "state setter"));
        TRY(save(owner));
        TRY(save_part(state, owner, "state"));
        for (const Opcode opcode : {Opcode::Tuple2, Opcode::Reduce, Opcode::Pop}) output_.put(opcode);
    } else if (state) {
        TRY(save_part(state, owner, "state"));
        output_.put(Opcode::Build);
    }
    return {};
}

Status Writer::save_construction(Value callable, Tuple& arguments, Value owner) {
    const Value name = protocol_ >= 2 ? TRY(find_attribute(vm_, callable, vm_.name("__name__"))) : Value();
    if (const Str* text = name.or_none().try_as<Str>()) {
        if (text->equals("__newobj__")) return save_new_object(arguments, owner);
        if (text->equals("__newobj_ex__")) return save_new_object_with_keywords(arguments, owner);
    }
    TRY(save_part(callable, owner, "reconstructor"));
    TRY(save_part(&arguments, owner, "reconstructor arguments"));
    output_.put(Opcode::Reduce);
    return {};
}

Status Writer::save_new_object(Tuple& arguments, Value owner) {
    if (arguments.empty()) return fail("__newobj__ expected at least 1 argument, got 0");
    if (!arguments[0].is<Type>()) {
        return fail("first argument to __newobj__() must be a class, not {}", qualified_type_name(vm_, arguments[0]));
    }
    Value claimed = TRY(find_attribute(vm_, owner, vm_.name("__class__")));
    if (!claimed) claimed = &vm_.type_of(owner);
    if (arguments[0] != claimed) {
        return fail("first argument to __newobj__() must be {}, not {}", TRY(repr(vm_, claimed)),
                    TRY(repr(vm_, arguments[0])));
    }
    TRY(save_part(arguments[0], owner, "class"));
    TRY(save_part(Tuple::create(vm_, arguments.values().subspan(1)), owner, "__new__ arguments"));
    output_.put(Opcode::NewObject);
    return {};
}

Status Writer::save_new_object_with_keywords(Tuple& arguments, Value owner) {
    if (arguments.size() != 3) return fail("__newobj_ex__ expected 3 arguments, got {}", arguments.size());
    const auto reject = [this](std::string_view ordinal, std::string_view wanted, Value given) {
        return fail("{} argument to __newobj_ex__() must be a {}, not {}", ordinal, wanted,
                    qualified_type_name(vm_, given));
    };
    if (!arguments[0].is<Type>()) return reject("first", "class", arguments[0]);
    if (!arguments[1].is<Tuple>()) return reject("second", "tuple", arguments[1]);
    if (!arguments[2].is<Dict>()) return reject("third", "dict", arguments[2]);
    if (protocol_ >= 4) {
        TRY(save_part(arguments[0], owner, "class"));
        for (const Value given : arguments.values().subspan(1)) TRY(save_part(given, owner, "__new__ arguments"));
        output_.put(Opcode::NewObjectWithKeywords);
        return {};
    }
    // Older protocols cannot pass keywords, but a partial can.
    List& bound = *List::create(vm_, arguments[1].as<Tuple>().values());
    bound.insert(vm_, 0, arguments[0]);
    bound.insert(vm_, 0, TRY(get_attribute(vm_, arguments[0], vm_.name("__new__"))));
    const Value partial = TRY(import_attribute(vm_, "functools", "partial"));
    const Value maker =
        TRY(call_with(vm_, partial, Tuple::create(vm_, bound.values())->values(), &arguments[2].as<Dict>()));
    TRY(save_part(maker, owner, "reconstructor"));
    TRY(save(vm_.empty_tuple));
    output_.put(Opcode::Reduce);
    return {};
}

// It looks one item ahead, because a batch of one has an opcode of its own.
Status Writer::save_iterated(Value iterator, bool are_pairs, Value owner) {
    size_t index = 0;
    const auto save_item = [&](Value item) -> Status {
        if (!are_pairs) return save_part(item, owner, "item", Value::small_int(index++));
        if (!item.is<Tuple>() || item.as<Tuple>().size() != 2) {
            return vm_.raise(TypeError, "dict items iterator must return 2-tuples");
        }
        TRY(save(item.as<Tuple>()[0]));
        return save_part(item.as<Tuple>()[1], owner, "item", item.as<Tuple>()[0]);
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
    List& path = *TRY(split_dotted_name(vm_, name));
    if (mangle_private_names(vm_, path)) name = TRY(call_method(vm_, &vm_.name("."), vm_.name("join"), &path));
    const Value module_name = TRY(find_module_name(value, name, path));
    if (protocol_ >= 2 && TRY(save_extension({module_name, name}))) return {};
    if (protocol_ >= 4) {
        TRY(save(module_name));
        TRY(save(name));
        output_.put(Opcode::StackGlobal);
    } else {
        TRY(save_nested_global(module_name, path));
    }
    return memoize(value);
}

// The name of a module in which `path` leads to the value.
Result<Value> Writer::find_module_name(Value value, Value name, const List& path) {
    if (std::ranges::any_of(path.values(), [](Value part) { return part.as<Str>().equals("<locals>"); })) {
        return fail("Can't pickle local object {}", TRY(repr(vm_, value)));
    }
    Value module_name = TRY(find_attribute(vm_, value, vm_.name("__module__")));
    if (module_name.is_absent_or_none()) {
        if (const Value holder = TRY(search_modules(vm_, value, path))) return holder;
        module_name = &vm_.name("__main__");
    }
    const Result<Value> module = import_by_name(vm_, module_name);
    if (module.raised()) {
        if (!vm_.pending_is(ImportError) && !vm_.pending_is(ValueError)) return Raised{};
        ExceptionObject& cause = vm_.take_pending();
        return with_context(vm_, &cause, fail("Can't pickle {}: {}", TRY(repr(vm_, value)), TRY(to_str(vm_, &cause))));
    }
    const Result<Value> found = follow_path(vm_, module.value(), path);
    if (!found.raised() && found.value() == value) return module_name;
    if (found.raised() && !vm_.pending_is(AttributeError)) return Raised{};
    ExceptionObject* cause = found.raised() ? &vm_.take_pending() : nullptr;
    return with_context(vm_, cause,
                        fail("Can't pickle {}: it's not {} as {}.{}", TRY(repr(vm_, value)),
                             cause != nullptr ? "found" : "the same object", module_name.as<Str>(), name.as<Str>()));
}

// The older protocols know no dotted names, so they call getattr() for each part after the first.
Status Writer::save_nested_global(Value module_name, const List& path) {
    for (size_t index = 1; index < path.size(); ++index) {
        TRY(save(TRY(import_attribute(vm_, "builtins", "getattr"))));
        if (protocol_ < 2) output_.put(Opcode::Mark);
    }
    TRY(save_global_lines({module_name, path[0]}));
    for (size_t index = 1; index < path.size(); ++index) {
        TRY(save(path[index]));
        output_.put(protocol_ < 2 ? Opcode::Tuple : Opcode::Tuple2);
        output_.put(Opcode::Reduce);
    }
    return {};
}

Result<bool> Writer::save_extension(GlobalName global) {
    const Value registered = TRY(tables_.extension_codes->get(vm_, Tuple::of(vm_, global.module, global.name)));
    if (!registered) return false;
    const int64_t code = TRY(to_int64(vm_, registered));
    if (code <= 0 || code > INT32_MAX) return vm_.raise(RuntimeError, "extension code {} is out of range", code);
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
            ExceptionObject& cause = vm_.take_pending();
            return with_context(
                vm_, &cause,
                fail("can't pickle {} identifier {} using pickle protocol {}", noun, TRY(repr(vm_, &text)), protocol_));
        }
        output_.put_line(line.value()->view());
    }
    return {};
}

}  // namespace fathom::pickle
