// The parts of `match` that are not ordinary comparisons and unpacking.
#include "interpreter/instructions/handlers.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom::handlers {
namespace {

// The attributes that `count` positional patterns stand for. None stands for the subject itself.
Result<List*> positional_attributes(Vm& vm, Type& type, size_t count) {
    if (count == 0) return List::create(vm);
    const Value declared = TRY(find_attribute(vm, &type, vm.name("__match_args__")));
    if (declared && !declared.is_exactly<Tuple>()) {
        return vm.raise(TypeError, "{}.__match_args__ must be a tuple (got {})", type, vm.type_of(declared));
    }
    const Value itself = Value::none();
    const Values names = declared ? declared.as<Tuple>().values() : Values(&itself, type.has(kMatchesSelf) ? 1 : 0);
    if (count > names.size()) {
        return vm.raise(TypeError, "{}() accepts {} positional sub-pattern{} ({} given)", type, names.size(),
                        names.size() == 1 ? "" : "s", count);
    }
    for (const Value name : declared ? names.first(count) : Values()) {
        if (!name.is_exactly<Str>())
            return vm.raise(TypeError, "__match_args__ elements must be strings (got {})", vm.type_of(name));
    }
    return List::create(vm, names.first(count));
}

}  // namespace

Next get_length(Vm& vm, InstructionView current) {
    return current.write(make_unsigned_int(vm, TRY(length_of(vm, current.b()))));
}

Next jump_unless_sequence(Vm& vm, InstructionView current) {
    return current.jump_if(!vm.type_of(current.a()).has(kMatchesSequence));
}

Next jump_unless_mapping(Vm& vm, InstructionView current) {
    return current.jump_if(!vm.type_of(current.a()).has(kMatchesMapping));
}

Next match_keys(Vm& vm, InstructionView current) {
    Set& seen = *Set::create(vm);
    List& values = *List::create(vm);
    const Value missing = vm.make<Instance>();
    for (const Value key : current.c().as<Tuple>()) {
        if (TRY(seen.contains(vm, key)))
            return vm.raise(ValueError, "mapping pattern checks duplicate key ({})", TRY(repr(vm, key)));
        TRY(seen.add(vm, key));
        // get(), unlike a subscript, does not add keys to a defaultdict.
        const Value value = TRY(call_method(vm, current.b(), vm.name("get"), key, missing));
        if (value == missing) return current.write(Value::none());
        values.append(vm, value);
    }
    return current.write(Tuple::create(vm, values.values()));
}

Next match_class(Vm& vm, InstructionView current) {
    const Value subject = current.b();
    if (!current.from_b()[1].is<Type>()) return vm.raise(TypeError, "class pattern must refer to a class");
    auto& type = current.from_b()[1].as<Type>();
    if (!TRY(is_instance(vm, subject, &type))) return current.write(Value::none());
    List& names = *TRY(positional_attributes(vm, type, current.count()));
    TRY(names.extend(vm, current.from_b()[2]));
    List& values = *List::create(vm);
    for (size_t index = 0; index < names.size(); ++index) {
        Value value = subject;
        if (!names[index].is_none()) {
            Str& name = intern(vm, names[index].as<Str>());
            names[index] = &name;
            for (const Value earlier : names.values().first(index)) {
                if (earlier == &name)
                    return vm.raise(TypeError, "{}() got multiple sub-patterns for attribute '{}'", type, name);
            }
            value = TRY(find_attribute(vm, subject, name));
        }
        if (!value) return current.write(Value::none());
        values.append(vm, value);
    }
    return current.write(Tuple::create(vm, values.values()));
}

}  // namespace fathom::handlers
