// The `_fathom_digits` module: int() and str() without the limit on digits, for the coefficients of `_pydecimal`.
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

Result<Value> unlimited_int(Vm& vm, Value value) {
    if (value.is_exactly<Str>() && value.as<Str>().is_ascii) {
        if (const Value number = TRY(parse_integer(vm, value.as<Str>().latin1(), 10, DigitLimit::Waived)))
            return number;
    }
    return call(vm, &vm.type_of(Value::small_int(0)), value);
}

Result<Value> unlimited_str(Vm& vm, Value value) {
    if (is_exact_int(value)) return TRY(integer_to_str(vm, {value}, 10, DigitLimit::Waived));
    return call(vm, &vm.type<Str>(), value);
}

constexpr Definition kFunctions[] = {
    function<"unlimited_int(value, /)", unlimited_int>(),
    function<"unlimited_str(value, /)", unlimited_str>(),
};

}  // namespace

Status initialize_long_digits(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    return {};
}

}  // namespace fathom
