// Named tuples for native modules, such as sys.version_info and os.stat_result.
//
//   constexpr std::string_view kFields[] = {"tm_year", ..., "tm_isdst", "tm_zone", "tm_gmtoff"};
//   constinit const StructSequenceSpec kStructTime = describe_struct_sequence("time.struct_time", kFields, 9);
//   module.add_class(vm, kStructTime);
//   Tuple* result = make_struct_sequence(vm, kStructTime, values);
//
// The first fields are the tuple's items. The rest are hidden: only their names reach them. An item may have the empty
// name, as the whole seconds of os.stat_result have; a repr then borrows the name of the next unused hidden field.
#pragma once

#include <span>
#include <string_view>

#include "runtime/containers/tuple.h"

namespace fathom {

struct StructSequenceSpec : ClassSpec {
    std::span<const std::string_view> fields;
    size_t visible_count;
    bool is_constructible;  // by a program
};

void trace_struct_sequence(const Object& object, Tracer& trace);
void finish_struct_sequence(Vm& vm, Type& type);

constexpr StructSequenceSpec describe_struct_sequence(std::string_view name, std::span<const std::string_view> fields,
                                                      size_t visible_count = SIZE_MAX, bool is_constructible = true) {
    return {{name, &Tuple::kClass, nullptr, 0, sizeof(Tuple), kVariableSize | kMutableClass, Kind::Tuple,
             trace_struct_sequence, nullptr, finish_struct_sequence},
            fields,
            visible_count < fields.size() ? visible_count : fields.size(),
            is_constructible};
}

// Fields that `values` is too short for are None.
Tuple* make_struct_sequence(Vm& vm, const StructSequenceSpec& spec, Values values);
// Any field of an instance, hidden or not.
inline Value struct_sequence_field(const Tuple& sequence, size_t index) { return sequence.begin()[index]; }

}  // namespace fathom
