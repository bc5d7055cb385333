// sqlite3.Row
#include <algorithm>

#include "base/unicode_properties.h"
#include "modules/sqlite/connection.h"
#include "runtime/containers/slice.h"

namespace fathom::sqlite {
namespace {

struct Row : Object {
    Field<Tuple> description;
    Field<Tuple> values;

    void trace(Tracer& trace) const { trace(description, values); }

    Str& name(size_t column) const { return (*description)[column].as<Tuple>()[0].as<Str>(); }
};

Row* make_row(Vm& vm, Type& type, Cursor& cursor, Tuple& values) {
    auto* row = vm.make<Row>(type);
    row->description = cursor.description != nullptr ? cursor.description.get() : vm.empty_tuple;
    row->values = &values;
    return row;
}

// Case counts only beyond ASCII.
bool is_same_name(Vm& vm, const Str& left, const Str& right) {
    if (left.size() != right.size()) return false;
    vm.poll(left.size() / 8);
    if (!left.is_ascii || !right.is_ascii) return left.equals(right);
    const auto lower = [](char letter) {
        return unicode::map_ascii_case(static_cast<uint8_t>(letter), unicode::Case::Lower);
    };
    return std::ranges::equal(left.latin1(), right.latin1(), {}, lower, lower);
}

Result<Value> subscript(Vm& vm, Row& self, Value key) {
    if (has_index(vm, key) || key.is<Slice>()) return get_item(vm, self.values.get(), key);
    if (!key.is<Str>()) return vm.raise(IndexError, "Index must be int or string");
    for (size_t column = 0; column < self.description->size(); ++column) {
        vm.poll();
        if (is_same_name(vm, key.as<Str>(), self.name(column)))
            return get_item(vm, self.values.get(), Value::small_int(column));
    }
    return vm.raise(IndexError, "No item with key {}", TRY(repr(vm, key)));
}

List* list_names(Vm& vm, Row& self) {
    List* names = List::create(vm);
    vm.poll(self.description->size());
    for (size_t column = 0; column < self.description->size(); ++column) names->append(vm, &self.name(column));
    return names;
}

size_t count_values(Vm& /*vm*/, Row& self) { return self.values->size(); }
Result<Value> iterate_values(Vm& vm, Row& self) { return get_iterator(vm, self.values.get()); }

Result<int64_t> hash_row(Vm& vm, Row& self) {
    const int64_t of_names = TRY(hash_of(vm, self.description.get()));
    return of_names ^ TRY(hash_of(vm, self.values.get()));
}

template <Comparison Which>
Result<Value> compare_rows(Vm& vm, Row& self, Value other) {
    if (!vm.type_of(other).is_subtype_of(vm.type(kRowClass))) return Value::not_implemented();
    const auto& right = static_cast<const Row&>(*other.as_object());
    if (!TRY(same_or_equal(vm, self.description.get(), right.description.get())))
        return Value::boolean(Which == Comparison::NotEqual);
    return compare(vm, Which, self.values.get(), right.values.get());
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, cursor, data, /)", make_row>(),
    method<"__eq__(self, value, /)", compare_rows<Comparison::Equal>>(),
    method<"__ne__(self, value, /)", compare_rows<Comparison::NotEqual>>(),
    method<"__getitem__(self, key, /)", subscript>(),
    method<"__hash__(self, /)", hash_row>(),
    method<"__iter__(self, /)", iterate_values>(),
    method<"__len__(self, /)", count_values>(),
    method<"keys(self, /)", list_names>(),
};

}  // namespace

constinit const ClassSpec kRowClass = describe_class<Row>("sqlite3.Row", kDefinitions, kSubclassable);

}  // namespace fathom::sqlite
