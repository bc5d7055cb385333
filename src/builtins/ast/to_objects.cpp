// A syntax tree as objects of the `ast` module.
#include "builtins/ast/conversion.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

using syntax::Datum;
using syntax::FieldType;

class Exporter {
public:
    Exporter(Vm& vm, NodeClasses& classes, size_t max_depth) : vm_(vm), classes_(classes), levels_left_(max_depth) {}

    Result<Value> convert(syntax::Node& node) {
        vm_.guard_stack();
        if (levels_left_ == 0)
            return vm_.raise(RecursionError, "maximum recursion depth exceeded during ast construction");
        --levels_left_;
        const auto tag = static_cast<size_t>(node.node_tag);
        const syntax::NodeInfo& info = node_info(node.node_tag);
        const Value object = vm_.make<AstNode>(*classes_.by_tag[tag]);
        for (size_t i = 0; i < info.fields.size(); ++i) {
            TRY(set_attribute(vm_, object, (*classes_.field_names[tag])[i].as<Str>(),
                              TRY(convert(node, info.fields[i]))));
        }
        for (size_t i = 0; type_info(info.type).has_range && i < std::size(kPlaceMembers); ++i) {
            TRY(set_attribute(vm_, object, (*classes_.place_names)[i].as<Str>(),
                              Value::small_int(node.range.*kPlaceMembers[i])));
        }
        ++levels_left_;
        return object;
    }

private:
    Result<Value> convert(syntax::Node& node, const syntax::FieldInfo& field) {
        const syntax::FieldView elements(node, field);
        if (!field.is_list()) return convert(field.type, elements, 0);
        List* list = List::create(vm_);
        for (size_t i = 0; i < elements.size(); ++i) list->append(vm_, TRY(convert(field.type, elements, i)));
        return list;
    }

    Result<Value> convert(FieldType type, const syntax::FieldView& elements, size_t index) {
        vm_.poll();
        if (is_node_type(type)) {
            auto* child = elements.get<syntax::Node*>(index);
            return child != nullptr ? convert(*child) : Value::none();
        }
        if (is_enumerated_type(type))
            return Value((*classes_.members[static_cast<size_t>(type)])[elements.get<uint8_t>(index)]);
        if (type == FieldType::Integer) return Value::small_int(elements.get<int32_t>(index));
        if (type == FieldType::Datum) return convert(*elements.get<const Datum*>(index));
        const auto name = elements.get<syntax::Identifier>(index);
        return name != nullptr ? Value(&intern(vm_, name->text)) : Value::none();
    }

    Result<Value> convert_collection(const Datum& datum) {
        vm_.guard_stack();
        List* items = List::create(vm_);
        for (const Datum* item : datum.items) items->append(vm_, TRY(convert(*item)));
        if (datum.kind == Datum::Kind::Tuple) return Tuple::create(vm_, items->values());
        return call(vm_, &vm_.type(kFrozenSetClass), items);
    }

    Result<Value> convert(const Datum& datum) {
        vm_.poll();
        switch (datum.kind) {
            case Datum::Kind::True: return Value::boolean(true);
            case Datum::Kind::False: return Value::boolean(false);
            case Datum::Kind::Ellipsis: return Value::ellipsis();
            case Datum::Kind::Integer: return make_int(vm_, datum.integer);
            case Datum::Kind::BigInteger: return parse_integer(vm_, datum.text, 0);
            case Datum::Kind::Float: return make_float(vm_, datum.real);
            case Datum::Kind::Complex: return make_complex(vm_, datum.real, datum.imaginary);
            case Datum::Kind::String: return Str::from_utf8(vm_, datum.text);
            case Datum::Kind::Bytes: return Bytes::create(vm_, datum.text);
            case Datum::Kind::None: return Value::none();
            default: return convert_collection(datum);
        }
    }

    Vm& vm_;
    NodeClasses& classes_;
    size_t levels_left_;
};

}  // namespace

Result<Value> tree_to_objects(Vm& vm, const syntax::Tree& tree, size_t max_depth) {
    return Exporter(vm, *TRY(NodeClasses::of(vm)), max_depth).convert(*tree.root);
}

}  // namespace fathom
