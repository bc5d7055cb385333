// The `_sre` module: what the library's `re` package compiles its patterns for.
#include "runtime/binding/module.h"

#include "modules/sre/objects.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/list.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom {
namespace regex {
namespace {

Result<ByteBuffer*> read_code(Vm& vm, const List& numbers) {
    vm.poll(numbers.size());
    ByteBuffer* code = ByteBuffer::create(vm, numbers.size() * sizeof(uint32_t));
    for (size_t index = 0; index < numbers.size(); ++index) {
        if (!is_int(numbers[index])) return vm.raise(TypeError, "an integer is required");
        const Value word = exact_int(vm, numbers[index]).value;
        if (!word.is_small_int() || static_cast<uint64_t>(word.as_small_int()) > UINT32_MAX) {
            return vm.raise(OverflowError, "regular expression code size limit exceeded");
        }
        code->data<uint32_t>()[index] = static_cast<uint32_t>(word.as_small_int());
    }
    return code;
}

Result<Pattern*> compile(Vm& vm, Value source, int64_t flags, List& numbers, int64_t group_count, Dict& group_numbers,
                         Tuple& group_names) {
    if (flags != static_cast<int32_t>(flags))
        return vm.raise(OverflowError, "Python int too large to convert to C int");
    ByteBuffer* code = TRY(read_code(vm, numbers));
    if (!source.is_none() && !source.is<Str>() && !has_buffer(source)) {
        return vm.raise(TypeError, "expected string or bytes-like object, got '{}'", vm.type_of(source));
    }
    auto* pattern = vm.make<Pattern>();
    pattern->source = source;
    pattern->flags = flags;
    pattern->group_count = static_cast<size_t>(group_count);
    pattern->group_numbers = &group_numbers;
    pattern->group_names = &group_names;
    if (pattern->group_count > kMostGroups || !translate(vm, *code, pattern->group_count, pattern->program)) {
        return vm.raise(RuntimeError, "invalid SRE code");
    }
    TRY(vm.check_size(pattern->program.register_count * sizeof(int64_t)));
    return pattern;
}

template <Folding TheFolding>
uint32_t lower_case(Vm& /*vm*/, int64_t character) {
    return to_lower(static_cast<char32_t>(character), TheFolding);
}

template <Folding TheFolding>
bool is_cased(Vm& /*vm*/, int64_t number) {
    const auto character = static_cast<char32_t>(number);
    return to_lower(character, TheFolding) != character || to_upper(character, TheFolding) != character;
}

size_t code_size(Vm& /*vm*/) { return sizeof(uint32_t); }

constexpr Definition kFunctions[] = {
    function<"compile(pattern, flags, code, groups, groupindex, indexgroup)", compile>(),
    function<"template(pattern, template, /)", make_template>(),
    function<"getcodesize()", code_size>(),
    function<"ascii_iscased(character, /)", is_cased<Folding::Ascii>>(),
    function<"unicode_iscased(character, /)", is_cased<Folding::Unicode>>(),
    function<"ascii_tolower(character, /)", lower_case<Folding::Ascii>>(),
    function<"unicode_tolower(character, /)", lower_case<Folding::Unicode>>(),
};

}  // namespace
}  // namespace regex

Status initialize_sre(Vm& vm, Module& module) {
    module.add_functions(vm, regex::kFunctions);
    module.add(vm, "MAGIC", Value::small_int(regex::kMagic));
    module.add(vm, "CODESIZE", Value::small_int(sizeof(uint32_t)));
    module.add(vm, "MAXREPEAT", Value::small_int(regex::kUnbounded));
    module.add(vm, "MAXGROUPS", Value::small_int(regex::kMostGroups));
    return {};
}

}  // namespace fathom
