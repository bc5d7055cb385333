// The `_random` module: the generator under `random.Random`, with CPython's sequence for every seed.
#include <algorithm>

#include "modules/random/random.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/tuple.h"
#include "runtime/host.h"
#include "runtime/numbers/integers.h"
#include "runtime/numbers/magnitude.h"
#include "runtime/types/inheritance.h"

namespace fathom {
namespace {

constexpr size_t kWordBits = 32;
constexpr size_t kWordCount = MersenneTwister::kWordCount;

struct RandomState : Object {
    static const ClassSpec kClass;

    // How many generators have started from the host's seed.
    uint64_t host_seeds_taken;
};

void seed_from_integer(Vm& vm, Random& self, Integer number) {
    const Magnitude magnitude(number);
    const size_t key_size = std::max<size_t>((integers::bit_length(number) + kWordBits - 1) / kWordBits, 1);
    self.twister.seed(vm, key_size,
                      [&](size_t index) { return static_cast<uint32_t>(magnitude.bits_at(index * kWordBits)); });
}

// With a seed from the host, the first generator is as after seed(that). Later ones differ from it and from each other,
// as unseeded generators should, but are the same in every run.
void seed_from_host(Vm& vm, Random& self) {
    Limb key[4] = {};
    if (const std::optional<uint64_t> seed = vm.host().random_seed()) {
        key[0] = *seed;
        key[1] = vm.state<RandomState>().host_seeds_taken++;
    } else {
        vm.host().fill_with_entropy({reinterpret_cast<uint8_t*>(key), sizeof key});
    }
    seed_from_integer(vm, self, IntegerBuilder::from_limbs(vm, key));
}

Status random_seed(Vm& vm, Random& self, Value seed) {
    if (seed.is_none()) {
        seed_from_host(vm, self);
    } else if (is_int(seed)) {
        seed_from_integer(vm, self, exact_int(vm, seed));
    } else {
        seed_from_integer(vm, self, {make_unsigned_int(vm, TRY(hash_of(vm, seed)))});
    }
    return {};
}

Status random_initialize(Vm& vm, Random& self, Values positional, Keywords keywords) {
    if (!keywords.empty() && inherits(self.type(), vm.type<Random>(), Special::Init)) {
        return vm.raise(TypeError, "Random() takes no keyword arguments");
    }
    if (positional.size() > 1)
        return vm.raise(TypeError, "Random expected at most 1 argument, got {}", positional.size());
    return random_seed(vm, self, positional.empty() ? Value::none() : positional[0]);
}

// 53 bits: the top 27 of one word, and the top 26 of the next.
double random_fraction(Vm& /*vm*/, Random& self) { return self.take_fraction(); }

Result<Value> random_bits(Vm& vm, Random& self, Integer requested) {
    if (integers::is_negative(requested)) return vm.raise(ValueError, "Cannot convert negative int");
    const Magnitude magnitude(requested);
    if (magnitude.size() > 1) return vm.raise(OverflowError, "Python int too large for C uint64_t");
    const size_t count = magnitude[0];
    if (count <= kLimbBits) return make_unsigned_int(vm, self.take_bits(count));
    TRY(vm.check_size(count / 8));
    const IntegerBuilder result(vm, (count + kLimbBits - 1) / kLimbBits);
    for (size_t done = 0; done < count; done += kLimbBits) {
        vm.poll();
        result[done / kLimbBits] = self.take_bits(std::min(count - done, kLimbBits));
    }
    return result.finish().value;
}

Tuple* random_get_state(Vm& vm, Random& self) {
    vm.poll_bytes(kWordCount * sizeof(Value));
    Tuple* state = Tuple::allocate(vm, kWordCount + 1);
    for (size_t index = 0; index < kWordCount; ++index)
        state->slots()[index] = Value::small_int(self.twister.words[index]);
    state->slots()[kWordCount] = Value::small_int(self.twister.position);
    return state;
}

Result<uint32_t> to_state_word(Vm& vm, Value item) {
    if (!is_int(item)) return vm.raise(TypeError, "an integer is required");
    const Magnitude magnitude(exact_int(vm, item));
    if (magnitude.is_negative()) return vm.raise(OverflowError, "can't convert negative value to unsigned int");
    if (magnitude.size() > 1) return vm.raise(OverflowError, "Python int too large to convert to C unsigned long");
    return static_cast<uint32_t>(magnitude[0]);
}

Status random_set_state(Vm& vm, Random& self, Value argument) {
    const Tuple* state = argument.try_as<Tuple>();
    if (state == nullptr) return vm.raise(TypeError, "state vector must be a tuple");
    if (state->size() != kWordCount + 1) return vm.raise(ValueError, "state vector is the wrong size");
    vm.poll(kWordCount);
    MersenneTwister twister{};
    for (size_t index = 0; index < kWordCount; ++index) twister.words[index] = TRY(to_state_word(vm, (*state)[index]));
    const auto position = static_cast<uint64_t>(TRY(to_int64(vm, (*state)[kWordCount])));
    if (position > kWordCount) return vm.raise(ValueError, "invalid state");
    twister.position = static_cast<uint32_t>(position);
    self.twister = twister;
    return {};
}

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, /, *args, **kwargs)", random_initialize>(),
    method<"getrandbits(self, k, /)", random_bits>(),
    method<"getstate(self, /)", random_get_state>(),
    method<"random(self, /)", random_fraction>(),
    method<"seed(self, n=None, /)", random_seed>(),
    method<"setstate(self, state, /)", random_set_state>(),
};

constinit const ClassSpec RandomState::kClass = describe_class<RandomState>("_random.State");

}  // namespace

constinit const ClassSpec Random::kClass = describe_class<Random>("_random.Random", kDefinitions, kSubclassable);

Status initialize_random(Vm& vm, Module& module) {
    module.add_class(vm, Random::kClass);
    return {};
}

}  // namespace fathom
