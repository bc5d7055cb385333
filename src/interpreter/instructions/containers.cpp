// Displays, f-strings, unpacking and `for` loops.
#include <algorithm>

#include "interpreter/fast_paths.h"
#include "interpreter/frames.h"
#include "interpreter/generator.h"
#include "interpreter/instructions/handlers.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/set.h"
#include "runtime/containers/slice.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/protocols/calls.h"
#include "runtime/protocols/iteration.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom::handlers {
namespace {

Values items_at_b(InstructionView current) { return {current.from_b(), current.count()}; }

Result<Value> convert_for_format(Vm& vm, Value value, uint8_t conversion) {
    if (conversion == 0) return value;
    return conversion == 's' ? to_str(vm, value) : conversion == 'r' ? repr(vm, value) : ascii_repr(vm, value);
}

}  // namespace

Next build_tuple(Vm& vm, InstructionView current) {
    if (current.instruction->op == Op::BuildPair) return current.write(Tuple::of(vm, current.b(), current.c()));
    return current.write(Tuple::create(vm, items_at_b(current)));
}

Next build_list(Vm& vm, InstructionView current) {
    return current.write(current.count() == 0 ? List::create(vm) : List::create(vm, items_at_b(current)));
}

Next build_set(Vm& vm, InstructionView current) {
    Set* set = Set::create(vm);
    for (const Value item : items_at_b(current)) TRY(set->add(vm, item));
    return current.write(set);
}

Next build_dict(Vm& vm, InstructionView current) {
    Dict* dict = Dict::create(vm);
    dict->reserve(vm, current.count());
    for (size_t index = 0; index < current.count(); ++index)
        TRY(dict->set(vm, current.from_b()[2 * index], current.from_b()[2 * index + 1]));
    return current.write(dict);
}

Next build_slice(Vm& vm, InstructionView current) {
    return current.write(Slice::create(vm, current.b(), current.from_b()[1], current.from_b()[2]));
}

Next build_string(Vm& vm, InstructionView current) { return current.write(TRY(concatenate(vm, items_at_b(current)))); }

Next construct(Vm& vm, InstructionView current) {
    return current.write(
        TRY(construct_for_syntax(vm, static_cast<Construction>(current.instruction->flag), items_at_b(current))));
}

Next format_value(Vm& vm, InstructionView current) {
    const Value value = TRY(convert_for_format(vm, current.b(), current.instruction->flag));
    Str& spec = current.instruction->op == Op::FormatWithSpec ? current.c().as<Str>() : *vm.empty_str;
    return current.write(TRY(fathom::format_value(vm, value, spec)));
}

Next list_append(Vm& vm, InstructionView current) {
    current.a().as<List>().append(vm, current.b());
    return current.next();
}

Next list_extend(Vm& vm, InstructionView current) {
    if (!is_iterable(vm, current.b()))
        return vm.raise(TypeError, "Value after * must be an iterable, not {}", vm.type_of(current.b()));
    TRY(current.a().as<List>().extend(vm, current.b()));
    return current.next();
}

Next list_to_tuple(Vm& vm, InstructionView current) { return current.write(TRY(to_tuple(vm, current.b()))); }

Next set_add(Vm& vm, InstructionView current) {
    TRY(current.a().as<Set>().add(vm, current.b()));
    return current.next();
}

Next set_update(Vm& vm, InstructionView current) {
    TRY(current.a().as<Set>().update(vm, current.b()));
    return current.next();
}

Next dict_insert(Vm& vm, InstructionView current) {
    TRY(current.a().as<Dict>().set(vm, current.b(), current.c()));
    return current.next();
}

Next dict_update(Vm& vm, InstructionView current) {
    if (!current.a().as<Dict>().update_from_mapping(vm, current.b()).raised()) return current.next();
    if (!vm.pending_is(AttributeError)) return Raised{};
    return vm.raise(TypeError, "'{}' object is not a mapping", vm.type_of(current.b()));
}

Next unpack(Vm& vm, InstructionView current) {
    const ArgumentBuffer items(vm, current.count());
    TRY(fathom::unpack(vm, current.b(), {items.data(), current.count()}));
    std::copy_n(items.data(), current.count(), current.from_a());
    return current.next();
}

Next unpack_pair(Vm& vm, InstructionView current) {
    Slot items[2];
    TRY(fathom::unpack(vm, current.c(), items));
    current.a() = items[0];
    current.b() = items[1];
    return current.next();
}

Next unpack_starred(Vm& vm, InstructionView current) {
    const auto before = static_cast<size_t>(current.instruction->b);
    const size_t after = current.count();
    if (!is_iterable(vm, current.a()))
        return vm.raise(TypeError, "cannot unpack non-iterable {} object", vm.type_of(current.a()));
    const Values items = TRY(to_list(vm, current.a()))->values();
    if (items.size() < before + after) {
        return vm.raise(ValueError, "not enough values to unpack (expected at least {}, got {})", before + after,
                        items.size());
    }
    List* middle = List::create(vm, items.subspan(before, items.size() - before - after));
    Value* target = std::ranges::copy(items.first(before), current.from_a()).out;
    *target++ = middle;
    std::ranges::copy(items.last(after), target);
    return current.next();
}

// Nothing can tell when a built-in sequence's iterator is made, and the loop is faster without one.
Next make_iterator(Vm& vm, InstructionView current) {
    Value state[2];
    return current.write(fast::start_loop(current.b(), state) ? current.b()
                                                              : TRY(fathom::get_iterator(vm, current.b())));
}

// For what fast::start_loop() leaves.
Next get_iterator(Vm& vm, InstructionView current) {
    Value source = current.b();
    const bool is_generator = source.is<Generator>() && source.as<Generator>().flavor == Generator::Flavor::Generator;
    // A generator expression is given an iterator, unless the program has made a function of its code.
    const bool is_iterator_already = (current.instruction->flag & kIsIteratorAlready) != 0 && source.is_object();
    if (!is_iterator_already && is_walked_by_index(vm, source)) {
        current.from_a()[1] = Value::small_int(0);
        return current.write(source);
    }
    if (!is_generator && !is_iterator_already) source = TRY(fathom::get_iterator(vm, source));
    current.from_a()[1] = Value::none();
    return current.write(source);
}

// For a string's rarer characters, and for iterators that are not native, or are generators that cannot run.
Next for_next(Vm& vm, InstructionView current) {
    const Value source = current.b();
    Value& cursor = current.from_b()[1];
    if (cursor.is_small_int()) {
        const auto index = static_cast<size_t>(cursor.as_small_int());
        current.a() = Str::from_character(vm, source.as<Str>()[index]);
        cursor = Value::small_int(index + 1);
    } else if (const Value item = TRY(next_item(vm, source))) {
        current.a() = item;
    } else {
        return current.next();
    }
    return count_step(vm, current, target_of(current.instruction));
}

Next end_loop_on_stop(Vm& vm, InstructionView current) {
    return vm.catch_pending(StopIteration) ? current.next() : Raised{};
}

}  // namespace fathom::handlers
