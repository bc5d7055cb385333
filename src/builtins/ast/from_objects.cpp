// A syntax tree from objects of the `ast` module, which a program may have built or changed in any way.
#include "builtins/ast/conversion.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"
#include "syntax/text.h"
#include "syntax/validation.h"

namespace fathom {
namespace {

using syntax::Datum;
using syntax::FieldInfo;
using syntax::FieldType;
using syntax::Quantity;
using syntax::Tag;

class Importer {
public:
    Importer(Vm& vm, Arena& arena, NodeClasses& classes, syntax::IdentifierTable& identifiers)
        : vm_(vm), arena_(arena), classes_(classes), identifiers_(identifiers) {}

    Result<syntax::Node*> read_node(Value object, FieldType type) {
        const Tag tag = TRY(kind_of(object, type));
        const syntax::NodeInfo& info = node_info(tag);
        RecursionLevel level(vm_);
        TRY(level.enter(" while traversing an AST node"));
        syntax::Node* node = make_blank_node(arena_, tag);
        if (type_info(type).has_range) TRY(read_range(object, type, node->range));
        for (size_t i = 0; i < info.fields.size(); ++i) {
            const FieldInfo& field = info.fields[i];
            const Value value =
                TRY(find_attribute(vm_, object, (*classes_.field_names[static_cast<size_t>(tag)])[i].as<Str>()));
            if (field.quantity == Quantity::Optional && value.is_absent_or_none()) continue;
            if (!value && field.is_list()) continue;
            if (!value) return raise_missing(field.name, info.name);
            TRY(field.is_list() ? read_list(value, *node, field) : read_single(value, *node, field));
        }
        return node;
    }

private:
    Raised raise_missing(std::string_view field, std::string_view owner) {
        return vm_.raise(TypeError, "required field \"{}\" missing from {}", field, owner);
    }

    Raised raise_unexpected(Value object, FieldType type) {
        return vm_.raise(TypeError, "expected some sort of {}, but got {}", type_info(type).name,
                         TRY(repr(vm_, object)));
    }

    // Any object with the right attributes will do for a type that has just one kind of node.
    Result<Tag> kind_of(Value object, FieldType type) {
        for (size_t i = 0; i < syntax::kTagCount; ++i) {
            const syntax::NodeInfo& info = node_info(static_cast<Tag>(i));
            if (info.type != type) continue;
            if (info.name == type_info(type).name || vm_.type_of(object).is_subtype_of(*classes_.by_tag[i]))
                return static_cast<Tag>(i);
        }
        return raise_unexpected(object, type);
    }

    Result<int32_t> read_integer(Value value) {
        if (!is_int(value)) return vm_.raise(ValueError, "invalid integer value: {}", TRY(repr(vm_, value)));
        const int64_t number = TRY(to_clamped_int64(vm_, value));
        if (number != static_cast<int32_t>(number))
            return vm_.raise(OverflowError, "Python int too large to convert to C int");
        return static_cast<int32_t>(number);
    }

    // An end that is not given is the start.
    Status read_range(Value object, FieldType type, syntax::Range& range) {
        constexpr size_t kRequired = 2;
        for (size_t i = 0; i < std::size(kPlaceMembers); ++i) {
            const Value value = TRY(find_attribute(vm_, object, (*classes_.place_names)[i].as<Str>()));
            if (i >= kRequired && value.is_absent_or_none() && type != FieldType::Pattern) {
                range.*kPlaceMembers[i] = range.*kPlaceMembers[i - kRequired];
            } else if (!value) {
                return raise_missing(kPlaceAttributes[i], type_info(type).name);
            } else {
                range.*kPlaceMembers[i] = TRY(read_integer(value));
            }
        }
        return {};
    }

    Status read_single(Value value, syntax::Node& node, const FieldInfo& field) {
        if (value.is_none() &&
            (is_node_type(field.type) || field.type == FieldType::Identifier || field.type == FieldType::Text)) {
            return vm_.raise(ValueError, "field '{}' is required for {}", field.name, node_info(node.node_tag).name);
        }
        return read_element(value, field.type, syntax::FieldView(node, field), 0);
    }

    Status read_list(Value value, syntax::Node& node, const FieldInfo& field) {
        if (!value.is<List>()) {
            return vm_.raise(TypeError, "{} field \"{}\" must be a list, not a {}", node_info(node.node_tag).name,
                             field.name, vm_.type_of(value).name);
        }
        // A copy, because reading an attribute can run code that changes the list.
        const Tuple& items = *Tuple::create(vm_, value.as<List>().values());
        const syntax::FieldView elements = syntax::FieldView::allocate(arena_, node, field, items.size());
        for (size_t i = 0; i < items.size(); ++i) {
            const bool is_hole =
                items[i].is_none() && (field.type == FieldType::Statement || field.type == FieldType::Expression);
            if (!is_hole) {
                TRY(read_element(items[i], field.type, elements, i));
            } else if (field.quantity != Quantity::Sparse) {
                return vm_.raise(ValueError, "None disallowed in {} list",
                                 field.type == FieldType::Statement ? "statement" : "expression");
            }
        }
        return {};
    }

    Result<uint8_t> read_member(Value value, FieldType type) {
        const List& classes = *classes_.member_classes[static_cast<size_t>(type)];
        for (size_t i = 0; i < classes.size(); ++i) {
            if (vm_.type_of(value).is_subtype_of(classes[i].as<Type>())) return static_cast<uint8_t>(i);
        }
        return raise_unexpected(value, type);
    }

    Status read_element(Value value, FieldType type, const syntax::FieldView& elements, size_t index) {
        vm_.poll();
        if (is_node_type(type)) {
            elements.set(index, TRY(read_node(value, type)));
        } else if (is_enumerated_type(type)) {
            elements.set(index, TRY(read_member(value, type)));
        } else if (type == FieldType::Integer) {
            elements.set(index, TRY(read_integer(value)));
        } else if (type == FieldType::Datum) {
            elements.set(index, TRY(read_datum(value)));
        } else if (value.is_exactly<Str>()) {
            elements.set(index, identifiers_.intern(copy_text(value.as<Str>())));
        } else {
            return vm_.raise(TypeError, "AST {} must be of type str", type_info(type).name);
        }
        return {};
    }

    std::string_view copy_text(const Str& text) { return syntax::join(arena_, {to_utf8(vm_, text)}); }

    Result<Datum> read_collection(Value value, Datum::Kind kind) {
        RecursionLevel level(vm_);
        TRY(level.enter(" during compilation"));
        ArenaVector<const Datum*> items(arena_);
        for (const Value item : TRY(to_tuple(vm_, value))->values()) {
            vm_.poll();
            items.push_back(TRY(read_datum(item)));
        }
        return Datum{.kind = kind, .items = items};
    }

    Result<Datum> describe_value(Value value) {
        using enum Datum::Kind;
        if (value.is_none()) return Datum{None};
        if (value.is_bool()) return Datum{value.as_bool() ? True : False};
        if (value == Value::ellipsis()) return Datum{Ellipsis};
        if (value.is_small_int()) return Datum{Integer, value.as_small_int()};
        if (is_exact_float(value)) return Datum{.kind = Float, .real = float_value(value)};
        if (value.is_exactly<Str>()) return Datum{.kind = String, .text = copy_text(value.as<Str>())};
        if (value.is_exactly<fathom::Bytes>())
            return Datum{.kind = Bytes, .text = syntax::join(arena_, {value.as<fathom::Bytes>().view()})};
        if (value.is_exactly<fathom::Tuple>()) return read_collection(value, Tuple);
        if (is_exact_int(value)) {
            const std::string_view digits = TRY(integer_to_str(vm_, fathom::Integer{value}, 16))->latin1();
            const bool is_negative = digits.starts_with('-');
            return Datum{
                .kind = BigInteger,
                .text = syntax::join(arena_, {is_negative ? "-0x" : "0x", digits.substr(is_negative ? 1 : 0)})};
        }
        const Type& type = vm_.type_of(value);
        if (&type == &vm_.type(kFrozenSetClass)) return read_collection(value, FrozenSet);
        if (&type != &vm_.type<fathom::Complex>())
            return vm_.raise(TypeError, "got an invalid type in Constant: {}", type.name);
        return Datum{.kind = Complex,
                     .real = value.as<fathom::Complex>().real,
                     .imaginary = value.as<fathom::Complex>().imaginary};
    }

    Result<const Datum*> read_datum(Value value) { return arena_.make<Datum>(TRY(describe_value(value))); }

    Vm& vm_;
    Arena& arena_;
    NodeClasses& classes_;
    syntax::IdentifierTable& identifiers_;
};

}  // namespace

Result<syntax::Tree> tree_from_objects(Vm& vm, Arena& arena, Value root, const CompileOptions& options) {
    NodeClasses& classes = *TRY(NodeClasses::of(vm));
    const Tag tag = options.is_function_type            ? Tag::FunctionTypeRoot
                    : options.mode == CompileMode::Exec ? Tag::ModuleRoot
                    : options.mode == CompileMode::Eval ? Tag::ExpressionRoot
                                                        : Tag::InteractiveRoot;
    if (!vm.type_of(root).is_subtype_of(*classes.by_tag[static_cast<size_t>(tag)])) {
        return vm.raise(TypeError, "expected {} node, got {}", node_info(tag).name, vm.type_of(root).name);
    }
    auto* identifiers = arena.make<syntax::IdentifierTable>(arena);
    syntax::Node* node = TRY(Importer(vm, arena, classes, *identifiers).read_node(root, FieldType::Root));
    if (node->is(Tag::FunctionTypeRoot) && !options.is_function_type)
        return vm.raise(TypeError, "a FunctionType node cannot be compiled");
    const syntax::Flaw flaw = syntax::find_flaw(arena, *node);
    if (!flaw.message.empty()) return vm.raise(flaw.is_type_error ? TypeError : ValueError, "{}", flaw.message);
    return syntax::Tree{&node->as<syntax::Root>(), identifiers};
}

}  // namespace fathom
