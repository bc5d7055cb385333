// Displays, f-strings, unpacking and `for` loops.
#include <algorithm>

#include "interpreter/fast_paths.h"
#include "interpreter/frames.h"
#include "interpreter/generator.h"
#include "interpreter/instructions/handlers.h"
#include "runtime/calls.h"
#include "runtime/iteration.h"
#include "runtime/objects/dict.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/set.h"
#include "runtime/objects/slice.h"
#include "runtime/objects/str.h"
#include "runtime/type.h"

namespace fathom::handlers {
namespace {

Values items_at_b(Step step) { return {step.from_b(), step.count()}; }

Result<Value> convert_for_format(Vm& vm, Value value, uint8_t conversion) {
    if (conversion == 0) return value;
    return conversion == 's' ? to_str(vm, value) : conversion == 'r' ? repr(vm, value) : ascii_repr(vm, value);
}

}  // namespace

Next build_tuple(Vm& vm, Step step) {
    if (step.instruction->op == Op::BuildPair) return step.write(Tuple::of(vm, step.b(), step.c()));
    return step.write(Tuple::create(vm, items_at_b(step)));
}

Next build_list(Vm& vm, Step step) {
    return step.write(step.count() == 0 ? List::create(vm) : List::create(vm, items_at_b(step)));
}

Next build_set(Vm& vm, Step step) {
    Set* set = Set::create(vm);
    for (const Value item : items_at_b(step)) TRY(set->add(vm, item));
    return step.write(set);
}

Next build_dict(Vm& vm, Step step) {
    Dict* dict = Dict::create(vm);
    dict->reserve(vm, step.count());
    for (size_t index = 0; index < step.count(); ++index)
        TRY(dict->set(vm, step.from_b()[2 * index], step.from_b()[2 * index + 1]));
    return step.write(dict);
}

Next build_slice(Vm& vm, Step step) {
    return step.write(Slice::create(vm, step.b(), step.from_b()[1], step.from_b()[2]));
}

Next build_string(Vm& vm, Step step) { return step.write(TRY(concatenate(vm, items_at_b(step)))); }

Next format_value(Vm& vm, Step step) {
    const Value value = TRY(convert_for_format(vm, step.b(), step.instruction->flag));
    Str& spec = step.instruction->op == Op::FormatWithSpec ? step.c().as<Str>() : *vm.empty_str;
    return step.write(TRY(fathom::format_value(vm, value, spec)));
}

Next list_append(Vm& vm, Step step) {
    step.a().as<List>().append(vm, step.b());
    return step.next();
}

Next list_extend(Vm& vm, Step step) {
    if (!is_iterable(vm, step.b()))
        return vm.raise(TypeError, "Value after * must be an iterable, not {}", vm.type_of(step.b()));
    TRY(step.a().as<List>().extend(vm, step.b()));
    return step.next();
}

Next list_to_tuple(Vm& vm, Step step) { return step.write(TRY(to_tuple(vm, step.b()))); }

Next set_add(Vm& vm, Step step) {
    TRY(step.a().as<Set>().add(vm, step.b()));
    return step.next();
}

Next set_update(Vm& vm, Step step) {
    TRY(step.a().as<Set>().update(vm, step.b()));
    return step.next();
}

Next dict_insert(Vm& vm, Step step) {
    TRY(step.a().as<Dict>().set(vm, step.b(), step.c()));
    return step.next();
}

Next dict_update(Vm& vm, Step step) {
    if (!step.a().as<Dict>().update_from_mapping(vm, step.b()).raised()) return step.next();
    if (!vm.pending_is(AttributeError)) return Raised{};
    return vm.raise(TypeError, "'{}' object is not a mapping", vm.type_of(step.b()));
}

Next unpack(Vm& vm, Step step) {
    const ArgumentBuffer items(vm, step.count());
    TRY(fathom::unpack(vm, step.b(), {items.data(), step.count()}));
    std::copy_n(items.data(), step.count(), step.from_a());
    return step.next();
}

Next unpack_pair(Vm& vm, Step step) {
    Slot items[2];
    TRY(fathom::unpack(vm, step.c(), items));
    step.a() = items[0];
    step.b() = items[1];
    return step.next();
}

Next unpack_starred(Vm& vm, Step step) {
    const auto before = static_cast<size_t>(step.instruction->b);
    const size_t after = step.count();
    if (!is_iterable(vm, step.a()))
        return vm.raise(TypeError, "cannot unpack non-iterable {} object", vm.type_of(step.a()));
    const Values items = TRY(to_list(vm, step.a()))->values();
    if (items.size() < before + after) {
        return vm.raise(ValueError, "not enough values to unpack (expected at least {}, got {})", before + after,
                        items.size());
    }
    List* middle = List::create(vm, items.subspan(before, items.size() - before - after));
    Value* target = std::ranges::copy(items.first(before), step.from_a()).out;
    *target++ = middle;
    std::ranges::copy(items.last(after), target);
    return step.next();
}

// Nothing can tell when a built-in sequence's iterator is made, and the loop is faster without one.
Next make_iterator(Vm& vm, Step step) {
    Value state[2];
    return step.write(fast::start_loop(step.b(), state) ? step.b() : TRY(fathom::get_iterator(vm, step.b())));
}

// For what fast::start_loop() leaves.
Next get_iterator(Vm& vm, Step step) {
    Value source = step.b();
    const bool is_generator = source.is<Generator>() && source.as<Generator>().flavor == Generator::Flavor::Generator;
    // A generator expression is given an iterator, unless the program has made a function of its code.
    const bool is_iterator_already = step.flag() && source.is_object();
    if (!is_iterator_already && iterates_like_base(vm, source)) {
        step.from_a()[1] = Value::small_int(0);
        return step.write(source);
    }
    if (!is_generator && !is_iterator_already) source = TRY(fathom::get_iterator(vm, source));
    step.from_a()[1] = Value::none();
    return step.write(source);
}

// For a string's rarer characters, and for iterators that are not native, or are generators that cannot run.
Next for_next(Vm& vm, Step step) {
    const Value source = step.b();
    Value& cursor = step.from_b()[1];
    if (cursor.is_small_int()) {
        const auto index = static_cast<size_t>(cursor.as_small_int());
        step.a() = Str::from_character(vm, source.as<Str>()[index]);
        cursor = Value::small_int(index + 1);
    } else if (const Value item = TRY(next_item(vm, source))) {
        step.a() = item;
    } else {
        return step.next();
    }
    return count_step(vm, step, target_of(step.instruction));
}

Next end_loop_on_stop(Vm& vm, Step step) { return vm.catch_pending(StopIteration) ? step.next() : Raised{}; }

}  // namespace fathom::handlers
