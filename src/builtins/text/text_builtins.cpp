// The built-in functions and classes that deal in text and bytes.
#include "builtins/functions/functions.h"
#include "builtins/text/memory_view.h"
#include "builtins/text/text.h"

namespace fathom {
namespace {

Result<Str*> builtin_chr(Vm& vm, Value number) {
    const int64_t code = number.is_small_int() ? number.as_small_int() : TRY(to_clamped_int64(vm, number));
    if (code >= 0 && code <= unicode::kLargestCodePoint) return Str::from_character(vm, static_cast<char32_t>(code));
    return vm.raise(ValueError, "chr() arg not in range(0x110000)");
}

Result<Value> builtin_ord(Vm& vm, Value character) {
    if (!character.is<Str>() && !character.is<Bytes>() && !character.is<ByteArray>()) {
        return vm.raise(TypeError, "ord() expected string of length 1, but {} found", vm.type_of(character));
    }
    const Text text = Text::of(character);
    if (text.size == 1) return Value::small_int(text[0]);
    return vm.raise(TypeError, "ord() expected a character, but string of length {} found", text.size);
}

constexpr Definition kFunctions[] = {
    function<"ascii(obj, /)", ascii_repr>(),
    function<"chr(i, /)", builtin_chr>(),
    function<"format(value, format_spec='', /)", format_value>(),
    function<"ord(character, /)", builtin_ord>(),
};

}  // namespace

Status add_text_builtins(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    for (const ClassSpec* spec : {&Str::kClass, &Bytes::kClass, &ByteArray::kClass, &MemoryView::kClass}) {
        module.add_class(vm, *spec);
    }
    return {};
}

}  // namespace fathom
