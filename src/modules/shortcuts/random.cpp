// Shortcuts for `random`: small integers, and choosing and shuffling. They take the same bits from the generator as
// the library's functions, so a seed gives the same results.
#include "modules/random/random.h"

#include <bit>

#include "modules/shortcuts/shortcut.h"
#include "runtime/containers/list.h"
#include "runtime/text/str.h"

namespace fathom::shortcuts {
namespace {

// The first argument, if it is a `Random` whose methods nobody has replaced; or null.
Random* generator_of(Vm& vm, Shortcut& self, const Arguments& arguments) {
    if (arguments.positional_count == 0 || !arguments.values[0].is<Random>()) return nullptr;
    auto& generator = arguments.values[0].as<Random>();
    Shape& shape = *generator.shape();
    if (shape.stamp != 0 && shape.stamp == self.approved_stamp) return &generator;
    if (shape.is_dictionary || &generator.type() != (*self.data)[0]) return nullptr;
    for (Str* name : {&vm.name("random"), &vm.name("getrandbits"), &vm.name("_randbelow")}) {
        const Lookup lookup = look_up(vm, shape, *name);
        if (lookup.access != Lookup::Access::Method || !lookup.class_value().is<NativeFunction>()) return nullptr;
    }
    self.approved_stamp = shape.stamp;
    return &generator;
}

// The bound must be positive.
size_t draw_below(Vm& vm, Random& generator, size_t bound) {
    const auto width = static_cast<size_t>(std::bit_width(bound));
    for (;;) {
        vm.poll();
        if (const uint64_t drawn = generator.take_bits(width); drawn < bound) return drawn;
    }
}

// randrange(stop), randrange(start, stop) and their like: how many bounds it may take, and whether it includes the
// last.
template <size_t LeastBounds, size_t MostBounds, int Extra>
Result<Value> draw_integer(Vm& vm, Shortcut& self, const Arguments& arguments) {
    const Values given = arguments.positional();
    Random* generator = generator_of(vm, self, arguments);
    if (generator == nullptr || given.size() <= LeastBounds || given.size() > MostBounds + 1) return Value();
    if (!given[1].is_small_int() || !given.back().is_small_int()) return Value();
    const int64_t start = given.size() == 3 ? given[1].as_small_int() : 0;
    const int64_t stop = given.back().as_small_int() + Extra;
    if (stop <= start) return Value();
    const size_t offset = draw_below(vm, *generator, static_cast<size_t>(stop) - static_cast<size_t>(start));
    return Value::small_int(start + static_cast<int64_t>(offset));
}

// Zero unless the value is a list, a tuple or a string.
size_t plain_size(Value value) {
    if (value.is_exactly<List>()) return value.as<List>().size();
    return value.is_exactly<Tuple>() ? value.as<Tuple>().size() : value.is_exactly<Str>() ? value.as<Str>().size() : 0;
}

Value plain_item(Vm& vm, Value sequence, size_t index) {
    if (sequence.is<List>()) return sequence.as<List>()[index];
    return sequence.is<Tuple>() ? sequence.as<Tuple>()[index] : Str::from_character(vm, sequence.as<Str>()[index]);
}

Result<Value> choose(Vm& vm, Shortcut& self, const Arguments& arguments) {
    Random* generator = generator_of(vm, self, arguments);
    const size_t size = generator != nullptr && arguments.positional_count == 2 ? plain_size(arguments.values[1]) : 0;
    return size != 0 ? plain_item(vm, arguments.values[1], draw_below(vm, *generator, size)) : Value();
}

// choices(population, k=count)
Result<Value> choose_many(Vm& vm, Shortcut& self, const Arguments& arguments) {
    Random* generator = generator_of(vm, self, arguments);
    const Tuple* keywords = arguments.keyword_names;
    if (generator == nullptr || arguments.positional_count != 2 || keywords == nullptr || keywords->size() != 1 ||
        (*keywords)[0] != &vm.name("k")) {
        return Value();
    }
    const Value population = arguments.values[1];
    const Value count = arguments.values[2];
    const auto size = static_cast<double>(plain_size(population));
    if (size == 0 || !count.is_small_int()) return Value();
    List* chosen = List::create(vm);
    for (int64_t left = count.as_small_int(); left > 0; --left) {
        vm.poll();
        chosen->append(vm, plain_item(vm, population, static_cast<size_t>(generator->take_fraction() * size)));
    }
    return chosen;
}

Result<Value> shuffle(Vm& vm, Shortcut& self, const Arguments& arguments) {
    Random* generator = generator_of(vm, self, arguments);
    if (generator == nullptr || arguments.positional_count != 2 || !arguments.values[1].is_exactly<List>())
        return Value();
    const List& items = arguments.values[1].as<List>();
    for (size_t unsettled = items.size(); unsettled > 1; --unsettled) {
        Slot& drawn = items[draw_below(vm, *generator, unsettled)];
        const Value item = drawn;
        drawn = items[unsettled - 1];
        items[unsettled - 1] = item;
    }
    return Value::none();
}

// The data is the class.
constexpr Recipe kRecipes[] = {
    {"random._randbelow", draw_integer<1, 1, 0>, "."}, {"random.randrange", draw_integer<1, 2, 0>, "."},
    {"random.randint", draw_integer<2, 2, 1>, "."},    {"random.choice", choose, "."},
    {"random.choices", choose_many, ".", true},        {"random.shuffle", shuffle, "."},
};

}  // namespace

std::span<const Recipe> random_recipes() { return kRecipes; }

}  // namespace fathom::shortcuts
