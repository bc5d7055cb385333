// Parses `struct` formats, and converts each kind of item.
#include "modules/struct/format.h"

#include <algorithm>

#include "base/scratch.h"
#include "modules/support/machine_numbers.h"
#include "runtime/numbers/conversions.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom::structs {
namespace {

using Form = NumberLayout::Form;

// `count` items of one code. For the codes of strings, one item of `count` bytes.
struct Run {
    char code;
    NumberLayout layout;
    size_t offset;
    size_t count;

    bool is_string() const { return code == 's' || code == 'p'; }
};

// Its size is zero for a character that is no code.
NumberLayout layout_of(char code, bool is_native) {
    const auto integer = [code](int size) {
        return NumberLayout{code >= 'a' ? Form::Signed : Form::Unsigned, static_cast<uint8_t>(size)};
    };
    // clang-format off
    switch (code) {
        case 'x': case 'c': case 's': case 'p': case '?': case 'b': case 'B': return integer(1);
        case 'h': case 'H': return integer(2);
        case 'i': case 'I': return integer(4);
        case 'l': case 'L': return integer(is_native ? 8 : 4);
        case 'q': case 'Q': return integer(8);
        case 'n': case 'N': case 'P': return integer(is_native ? 8 : 0);
        case 'e': return {Form::Float, 2};
        case 'f': return {Form::Float, 4};
        case 'd': return {Form::Float, 8};
        case 'F': return {Form::Complex, 8};
        case 'D': return {Form::Complex, 16};
        default: return integer(0);
    }
    // clang-format on
}

bool is_digit(char character) { return character >= '0' && character <= '9'; }

Status parse(Vm& vm, std::string_view text, Format& format, ScratchVector<Run>& runs) {
    const bool has_prefix = !text.empty() && std::string_view("@=<>!").find(text[0]) != std::string_view::npos;
    const char order = has_prefix ? text[0] : '@';
    for (size_t position = has_prefix ? 1 : 0; position < text.size(); ++position) {
        vm.poll();
        if (text[position] == ' ' || (text[position] >= '\t' && text[position] <= '\r')) continue;
        size_t count = is_digit(text[position]) ? 0 : 1;
        for (; position < text.size() && is_digit(text[position]); ++position) {
            vm.poll();
            count = saturating_add(saturating_multiply(count, 10), static_cast<size_t>(text[position] - '0'));
        }
        if (count > INT64_MAX) return StructError::raise(vm, "total struct size too long");
        if (position == text.size()) return StructError::raise(vm, "repeat count given without format specifier");

        char code = text[position];
        if (const std::string_view pair = text.substr(position, 2); pair == "Zf" || pair == "Zd") {
            code = text[++position] == 'f' ? 'F' : 'D';
        }
        Run run{code, layout_of(code, order == '@'), format.size, count};
        if (run.layout.size == 0) return StructError::raise(vm, "bad char in struct format");
        run.layout.is_big_endian = order == '>' || order == '!';
        if (order == '@') run.offset = round_up(run.offset, run.layout.part().size);
        format.size = saturating_add(run.offset, saturating_multiply(count, run.layout.size));
        if (format.size > INT64_MAX) return StructError::raise(vm, "total struct size too long");
        if (run.code == 'x' || (count == 0 && !run.is_string())) continue;
        format.item_count += run.is_string() ? 1 : count;
        runs.push_back(run);
    }
    return {};
}

Raised raise_out_of_range(Vm& vm, const Run& run) {
    if (run.code == 'P') return StructError::raise(vm, "int too large to convert");
    return StructError::raise(vm, "'{}' format requires {} <= number <= {}", run.code,
                              static_cast<int64_t>(run.layout.least()), static_cast<uint64_t>(run.layout.most()));
}

Status pack_integer(Vm& vm, const Run& run, uint8_t* target, Value item) {
    if (!item.is_small_int() && !has_index(vm, item)) {
        return StructError::raise(vm, "required argument is not an integer");
    }
    const __int128 number = widen(TRY(integer_argument(vm, item)));
    const bool is_signed_pointer = run.code == 'P' && number < 0 && number >= INT64_MIN;
    if (!run.layout.holds(number) && !is_signed_pointer) return raise_out_of_range(vm, run);
    run.layout.store_bits(target, static_cast<uint64_t>(number));
    return {};
}

Status pack_float(Vm& vm, const Run& run, uint8_t* target, Value item) {
    const Result<double> number = to_double(vm, item);
    if (number.raised()) {
        vm.take_pending();
        return StructError::raise(vm, "required argument is not a float");
    }
    if (run.layout.store_double(target, number.value())) return {};
    if (is_int(item)) return StructError::raise(vm, "int too large to convert");
    return vm.raise(OverflowError, "float too large to pack with {} format", run.code);
}

Status pack_complex(Vm& vm, const Run& run, uint8_t* target, Value item) {
    const Result<ComplexNumber> number = to_complex(vm, item);
    if (number.raised()) {
        vm.take_pending();
        return StructError::raise(vm, "required argument is not a complex");
    }
    run.layout.store_complex(target, number.value().real, number.value().imaginary);
    return {};
}

Status pack_string(Vm& vm, const Run& run, uint8_t* target, Value item) {
    if (!item.is<Bytes>() && !item.is<ByteArray>()) {
        return StructError::raise(vm, "argument for '{}' must be a bytes object", run.code);
    }
    if (run.count == 0) return {};
    const size_t prefix = run.code == 'p' ? 1 : 0;
    const std::string_view bytes = TRY(buffer_of(vm, item)).view().substr(0, run.count - prefix);
    if (!bytes.empty()) std::memmove(target + prefix, bytes.data(), bytes.size());
    if (prefix != 0) *target = static_cast<uint8_t>(std::min<size_t>(bytes.size(), UINT8_MAX));
    return {};
}

Status pack_item(Vm& vm, const Run& run, uint8_t* target, Value item) {
    if (run.is_string()) return pack_string(vm, run, target, item);
    if (run.code == '?') {
        *target = TRY(is_true(vm, item)) ? 1 : 0;
    } else if (run.code != 'c') {
        if (run.layout.is_integer()) return pack_integer(vm, run, target, item);
        return run.layout.form == Form::Float ? pack_float(vm, run, target, item) : pack_complex(vm, run, target, item);
    } else if (item.is<Bytes>() && item.as<Bytes>().size() == 1) {
        *target = *item.as<Bytes>().data();
    } else {
        return StructError::raise(vm, "char format requires a bytes object of length 1");
    }
    return {};
}

Value unpack_item(Vm& vm, const Run& run, const uint8_t* source) {
    const auto* bytes = reinterpret_cast<const char*>(source);
    switch (run.code) {
        case '?': return Value::boolean(*source != 0);
        case 'c': return Bytes::create(vm, {bytes, 1});
        case 's': return Bytes::create(vm, {bytes, run.count});
        case 'p':
            if (run.count == 0) return Bytes::create(vm, {});
            return Bytes::create(vm, {bytes + 1, std::min<size_t>(*source, run.count - 1)});
        default: return run.layout.load(vm, source);
    }
}

std::span<const Run> runs_of(const Format& format) {
    return {format.runs->data<Run>(), format.runs->size / sizeof(Run)};
}

}  // namespace

constinit const ClassSpec Format::kClass = describe_class<Format>("struct_format");

Result<Format*> Format::compile(Vm& vm, Value source) {
    if (!source.is<Str>() && !source.is<Bytes>()) {
        return vm.raise(TypeError, "Struct() argument 1 must be a str or bytes object, not {}",
                        qualified_type_name(vm, source));
    }
    Str* text =
        source.is<Str>()
            ? exact_str(vm, source.as<Str>())
            : Str::from_units(vm, std::span<const uint8_t>(source.as<Bytes>().data(), source.as<Bytes>().size()));
    if (!text->is_ascii) return vm.raise(ValueError, "non-ASCII character in struct format");
    vm.poll_bytes(text->size());
    if (text->latin1().find('\0') != std::string_view::npos) return StructError::raise(vm, "embedded null character");
    auto* format = vm.make<Format>();
    ScratchVector<Run> runs(vm);
    TRY(parse(vm, text->latin1(), *format, runs));
    format->text = text;
    format->runs = ByteBuffer::create(vm, runs.size() * sizeof(Run));
    std::copy(runs.begin(), runs.end(), format->runs->data<Run>());
    return format;
}

Status Format::pack(Vm& vm, uint8_t* target, Values items) const {
    const Value* item = items.data();
    for (const Run& run : runs_of(*this)) {
        for (size_t index = 0; index < (run.is_string() ? 1 : run.count); ++index) {
            vm.poll();
            TRY(pack_item(vm, run, target + run.offset + index * run.layout.size, *item++));
        }
    }
    return {};
}

Tuple* Format::unpack(Vm& vm, const uint8_t* source) const {
    Tuple* items = Tuple::allocate(vm, item_count);
    Slot* item = items->slots();
    for (const Run& run : runs_of(*this)) {
        for (size_t index = 0; index < (run.is_string() ? 1 : run.count); ++index) {
            vm.poll();
            *item++ = unpack_item(vm, run, source + run.offset + index * run.layout.size);
        }
    }
    return items;
}

}  // namespace fathom::structs
