// The wrapper behind functools.lru_cache and functools.cache.

#include <algorithm>

#include "modules/functools/functools.h"
#include "modules/functools/result_table.h"
#include "runtime/binding/binding.h"
#include "runtime/protocols/calls.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

constexpr ClassSpec kSeparatorClass = describe_class<Object>("functools._lru_list_elem");

struct Cache : Object {
    Slot function;
    Slot info_class;
    ResultTable results;
    size_t hits;
    size_t misses;
    bool is_typed;

    void trace(Tracer& trace) const {
        trace(function, info_class);
        results.trace(trace);
    }
};

template <class Call>
[[gnu::always_inline]] inline Result<Value> recall(Vm& vm, Cache& self, Values key, const Call& call_function) {
    if (self.results.limit == 0) {
        ++self.misses;
        return call_function();
    }
    const uint32_t hash = TRY(ResultTable::hash_key(vm, key));
    if (const Value known = TRY(self.results.use(vm, key, hash))) {
        ++self.hits;
        return known;
    }
    ++self.misses;
    const Value result = TRY(call_function());
    TRY(self.results.remember(vm, key, hash, result));
    return result;
}

// With keywords or types, the key is more than the arguments.
[[gnu::noinline]] Result<Value> call_with_long_key(Vm& vm, Cache& self, Values arguments, Keywords keywords) {
    const size_t most_parts = 2 * arguments.size() + 3 * keywords.size() + 1;
    vm.poll(most_parts / 8);
    const ArgumentBuffer parts(vm, most_parts);
    Slot* end = std::copy(arguments.begin(), arguments.end(), parts.data());
    // A separator that no program passes.
    *end++ = &vm.type(kSeparatorClass);
    for (size_t index = 0; index < keywords.size(); ++index) {
        *end++ = keywords.names[index];
        *end++ = keywords.values[index];
        if (self.is_typed) *end++ = &vm.type_of(keywords.values[index]);
    }
    for (size_t index = 0; self.is_typed && index < arguments.size(); ++index) {
        *end++ = &vm.type_of(arguments[index]);
    }
    const Values key(static_cast<const Value*>(parts.data()), static_cast<size_t>(end - parts.data()));
    return recall(vm, self, key, [&] { return call_with(vm, self.function, arguments, keywords); });
}

Result<Value> cache_call(Vm& vm, Cache& self, Values arguments, Keywords keywords) {
    if (self.is_typed || !keywords.empty()) return call_with_long_key(vm, self, arguments, keywords);
    return recall(vm, self, arguments, [&] { return call_with(vm, self.function, arguments); });
}

Result<Cache*> cache_new(Vm& vm, Type& type, Value function, Value limit, bool is_typed, Value info_class) {
    if (!is_callable(vm, function)) return vm.raise(TypeError, "the first argument must be callable");
    if (!limit.is_none() && !has_index(vm, limit)) return vm.raise(TypeError, "maxsize should be integer or None");
    auto* self = vm.make<Cache>(type);
    self->function = function;
    self->info_class = info_class;
    self->is_typed = is_typed;
    self->results.limit =
        limit.is_none() ? ResultTable::kUnlimited : static_cast<size_t>(std::max<int64_t>(TRY(to_int64(vm, limit)), 0));
    return self;
}

Result<Value> cache_info(Vm& vm, Cache& self) {
    const Value limit =
        self.results.limit == ResultTable::kUnlimited ? Value::none() : make_unsigned_int(vm, self.results.limit);
    return call(vm, self.info_class, Value::small_int(self.hits), Value::small_int(self.misses), limit,
                Value::small_int(self.results.size()));
}

void cache_clear(Vm& /*vm*/, Cache& self) {
    self.results.clear();
    self.hits = self.misses = 0;
}

Result<Value> cache_reduce(Vm& vm, Value self) { return get_attribute(vm, self, vm.name("__qualname__")); }
Value cache_deep_copy(Vm& /*vm*/, Value self, Value /*memo*/) { return self; }

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, user_function, maxsize, typed, cache_info_type)", cache_new>(),
    method<"__call__(self, /, *args, **kwargs)", cache_call>(),
    method<"__get__(self, instance, owner=None, /)", bind_as_method>(),
    method<"__reduce__(self, /)", cache_reduce>(),
    method<"__copy__(self, /)", binder::return_self>(),
    method<"__deepcopy__(self, memo, /)", cache_deep_copy>(),
    method<"cache_info(self, /)", cache_info>(),
    method<"cache_clear(self, /)", cache_clear>(),
};

}  // namespace

constinit const ClassSpec kCacheWrapperClass =
    describe_class<Cache>("functools._lru_cache_wrapper", kDefinitions, kHasDict | kWeakReferable);

}  // namespace fathom
