// The attributes of `sys` that describe the interpreter and the machine.
#include <cfloat>
#include <climits>

#include "builtins/types/simple_namespace.h"
#include "builtins/types/struct_sequence.h"
#include "modules/import/embedded_library.h"
#include "modules/sys/sys.h"
#include "runtime/numbers/numbers.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

// The version of the language, and the release whose library was embedded.
constexpr int kMajor = 3;
constexpr int kMinor = 15;
constexpr int kMicro = FATHOM_PYTHON_MICRO;
constexpr int kHexVersion = kMajor << 24 | kMinor << 16 | kMicro << 8 | 0xF0;

constexpr std::string_view kVersionFields[] = {"major", "minor", "micro", "releaselevel", "serial"};
constexpr std::string_view kFloatFields[] = {"max", "max_exp",  "max_10_exp", "min",   "min_exp", "min_10_exp",
                                             "dig", "mant_dig", "epsilon",    "radix", "rounds"};
constexpr std::string_view kIntFields[] = {"bits_per_digit", "sizeof_digit", "default_max_str_digits",
                                           "str_digits_check_threshold"};
constexpr std::string_view kHashFields[] = {"width",     "modulus",   "inf",       "nan",   "imag",
                                            "algorithm", "hash_bits", "seed_bits", "cutoff"};
constexpr std::string_view kThreadFields[] = {"name", "lock", "version"};

constinit const StructSequenceSpec kVersion =
    describe_struct_sequence("sys.version_info", kVersionFields, SIZE_MAX, false);
constinit const StructSequenceSpec kFloatInfo = describe_struct_sequence("sys.float_info", kFloatFields);
constinit const StructSequenceSpec kIntInfo = describe_struct_sequence("sys.int_info", kIntFields);
constinit const StructSequenceSpec kHashInfo = describe_struct_sequence("sys.hash_info", kHashFields);
constinit const StructSequenceSpec kThreadInfo = describe_struct_sequence("sys.thread_info", kThreadFields);

Value to_value(Vm& /*vm*/, Value value) { return value; }
Value to_value(Vm& /*vm*/, int number) { return Value::small_int(number); }
Value to_value(Vm& vm, double number) { return make_float(vm, number); }
Value to_value(Vm& vm, const char* text) { return Str::from_ascii(vm, text); }

template <class... Fields>
Tuple* make_record(Vm& vm, const StructSequenceSpec& spec, const Fields&... fields) {
    const Value values[] = {to_value(vm, fields)...};
    return make_struct_sequence(vm, spec, values);
}

void add_version(Vm& vm, Module& sys) {
    Tuple* version = make_record(vm, kVersion, kMajor, kMinor, kMicro, "final", 0);
    // The `platform` module parses this text.
    sys.add(vm, "version", format_text(vm, "{}.{}.{} (fathom) [C++]", kMajor, kMinor, kMicro));
    sys.add(vm, "version_info", version);
    sys.add(vm, "hexversion", Value::small_int(kHexVersion));
    sys.add(vm, "_git", Tuple::of(vm, &vm.name("Fathom"), vm.empty_str, vm.empty_str));
    sys.add(vm, "api_version", Value::small_int(1013));
    Object& implementation = *make_simple_namespace(vm);
    Dict& details = *attribute_dict(vm, implementation);
    details.set(vm, vm.name("name"), &vm.name("fathom"));
    details.set(vm, vm.name("cache_tag"), &vm.name("fathom-315"));
    details.set(vm, vm.name("version"), version);
    details.set(vm, vm.name("hexversion"), Value::small_int(kHexVersion));
    details.set(vm, vm.name("supports_isolated_interpreters"), Value::boolean(false));
    sys.add(vm, "implementation", &implementation);
}

void add_number_facts(Vm& vm, Module& sys) {
    sys.add(vm, "maxsize", make_int(vm, INT64_MAX));
    sys.add(vm, "maxunicode", Value::small_int(0x10FFFF));
    sys.add(vm, "float_info",
            make_record(vm, kFloatInfo, DBL_MAX, DBL_MAX_EXP, DBL_MAX_10_EXP, DBL_MIN, DBL_MIN_EXP, DBL_MIN_10_EXP,
                        DBL_DIG, DBL_MANT_DIG, DBL_EPSILON, FLT_RADIX, 1));
    // The digits are those that int.__sizeof__() counts in.
    sys.add(vm, "int_info", make_record(vm, kIntInfo, 30, 4, 4300, 640));
    sys.add(vm, "hash_info",
            make_record(vm, kHashInfo, 64, Value::small_int(kHashModulus), 314159, 0, 1000003, "xxh3", 32, 0, 0));
}

constexpr std::string_view kByteOrder = std::endian::native == std::endian::little ? "little" : "big";

struct TextFact {
    std::string_view name;
    std::string_view text;
};

constexpr TextFact kTextFacts[] = {
    {"platform", "linux"},
    {"byteorder", kByteOrder},
    {"float_repr_style", "short"},
    {"copyright", "Copyright (c) the authors of Fathom.\nIts library is Copyright (c) Python Software Foundation."},
    {"prefix", kEmbeddedFolder},
    {"exec_prefix", kEmbeddedFolder},
    {"base_prefix", kEmbeddedFolder},
    {"base_exec_prefix", kEmbeddedFolder},
    {"_stdlib_dir", kEmbeddedFolder},
    {"platlibdir", "lib"},
    {"abiflags", ""},
    {"executable", ""},
    {"_base_executable", ""},
    {"_framework", ""},
};

}  // namespace

Value make_abi_info(Vm& vm) {
    Object& info = *make_simple_namespace(vm);
    Dict& details = *attribute_dict(vm, info);
    details.set(vm, vm.name("pointer_bits"), Value::small_int(sizeof(void*) * CHAR_BIT));
    details.set(vm, vm.name("free_threaded"), Value::boolean(false));
    details.set(vm, vm.name("debug"), Value::boolean(false));
    details.set(vm, vm.name("byteorder"), Str::from_ascii(vm, kByteOrder));
    return &info;
}

void add_sys_facts(Vm& vm, Module& sys) {
    add_version(vm, sys);
    add_number_facts(vm, sys);
    for (const auto& [name, text] : kTextFacts) sys.add(vm, name, Str::from_ascii(vm, text));
    sys.add(vm, "thread_info", make_record(vm, kThreadInfo, Value::none(), Value::none(), Value::none()));
    sys.add(vm, "dont_write_bytecode", Value::boolean(true));
    for (const std::string_view name : {"pycache_prefix", "_home"}) sys.add(vm, name, Value::none());
}

}  // namespace fathom
