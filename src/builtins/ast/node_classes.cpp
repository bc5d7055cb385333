#include "builtins/ast/node_classes.h"

#include <algorithm>

#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/internals.h"
#include "runtime/text/str.h"
#include "runtime/types/hierarchy.h"
#include "syntax/text.h"

namespace fathom {
namespace {

using syntax::FieldInfo;
using syntax::FieldType;
using syntax::NodeInfo;
using syntax::Quantity;

class ClassMaker {
public:
    ClassMaker(Vm& vm, NodeClasses& classes) : vm_(vm), arena_(vm), classes_(classes), all_(*List::create(vm)) {}

    Status run() {
        classes_.place_names = intern_all(std::size(kPlaceAttributes), [](size_t i) { return kPlaceAttributes[i]; });
        for (size_t i = 0; i < NodeClasses::kTypeCount; ++i) {
            const auto type = static_cast<FieldType>(i);
            TRY(is_node_type(type) ? make_node_type(type) : make_enumerated_type(type));
        }
        TRY(declare_field_types());
        classes_.all = &all_;
        return {};
    }

private:
    Tuple* intern_all(size_t count, FunctionRef<std::string_view(size_t)> name_at) {
        Tuple* names = Tuple::allocate(vm_, count);
        for (size_t i = 0; i < count; ++i) names->slots()[i] = &intern(vm_, name_at(i));
        return names;
    }

    Dict& begin_class(Tuple* fields, std::string_view summary) {
        Dict& names = *Dict::create(vm_);
        names.set(vm_, vm_.name("_fields"), fields);
        names.set(vm_, vm_.name("__match_args__"), fields);
        names.set(vm_, vm_.name("__module__"), &vm_.name("ast"));
        names.set(vm_, vm_.name("__doc__"), Str::from_ascii(vm_, summary));
        return names;
    }

    Result<Type*> end_class(std::string_view name, Type& base, Dict& names) {
        Type* type = TRY(create_class(vm_, base.type(), intern(vm_, name), *Tuple::of(vm_, &base), names, {}));
        all_.append(vm_, type);
        return type;
    }

    void add_attributes(Dict& names, FieldType type) {
        const bool has_range = type_info(type).has_range;
        names.set(vm_, vm_.name("_attributes"), has_range ? classes_.place_names.get() : vm_.empty_tuple);
        if (!has_range || type == FieldType::Pattern) return;
        for (const Value name : classes_.place_names->values().last(2)) names.set(vm_, name.as<Str>(), Value::none());
    }

    // "BinOp(expr left, operator op, expr right)"
    std::string_view summarize(const NodeInfo& node) {
        syntax::TextWriter text(arena_);
        text.add(node.name);
        std::string_view separator = "(";
        for (const FieldInfo& field : node.fields) {
            text.add(std::exchange(separator, ", "));
            text.add(type_info(field.type).name);
            if (field.quantity == Quantity::Sparse) text.add('?');
            text.add(field.is_list() ? "* " : field.quantity == Quantity::Optional ? "? " : " ");
            text.add(field.name);
        }
        if (!node.fields.empty()) text.add(')');
        return text.text();
    }

    Result<Type*> make_abstract_class(FieldType type, std::string_view summary) {
        Dict& names = begin_class(vm_.empty_tuple, syntax::join(arena_, {type_info(type).name, " = ", summary}));
        add_attributes(names, type);
        Type* made = TRY(end_class(type_info(type).name, vm_.type<AstNode>(), names));
        classes_.abstract[static_cast<size_t>(type)] = made;
        return made;
    }

    Status make_node_class(syntax::Tag tag, Type* base) {
        const NodeInfo& node = node_info(tag);
        Tuple* fields = intern_all(node.fields.size(), [&](size_t i) { return node.fields[i].name; });
        Dict& names = begin_class(fields, summarize(node));
        if (base == nullptr) add_attributes(names, node.type);
        for (size_t i = 0; i < fields->size(); ++i) {
            if (node.fields[i].quantity == Quantity::Optional) names.set(vm_, (*fields)[i].as<Str>(), Value::none());
        }
        classes_.field_names[static_cast<size_t>(tag)] = fields;
        classes_.by_tag[static_cast<size_t>(tag)] =
            TRY(end_class(node.name, base != nullptr ? *base : vm_.type<AstNode>(), names));
        return {};
    }

    // A type such as `arguments`, whose only kind of node has the type's own name, needs no abstract class.
    Status make_node_type(FieldType type) {
        const std::string_view name = type_info(type).name;
        ArenaVector<syntax::Tag> tags(arena_);
        syntax::TextWriter summary(arena_);
        for (size_t i = 0; i < syntax::kTagCount; ++i) {
            const auto tag = static_cast<syntax::Tag>(i);
            if (node_info(tag).type != type) continue;
            if (!tags.empty()) {
                summary.add('\n');
                for (size_t column = 0; column < name.size(); ++column) summary.add(' ');
                summary.add(" | ");
            }
            summary.add(summarize(node_info(tag)));
            tags.push_back(tag);
        }
        Type* base = node_info(tags[0]).name == name ? nullptr : TRY(make_abstract_class(type, summary.text()));
        for (const syntax::Tag tag : tags) TRY(make_node_class(tag, base));
        return {};
    }

    Status make_enumerated_type(FieldType type) {
        ArenaVector<std::string_view> names(arena_);
        syntax::TextWriter summary(arena_);
        for (std::string_view rest = type_info(type).members; !rest.empty();) {
            names.push_back(rest.substr(0, rest.find(',')));
            rest.remove_prefix(std::min(names.back().size() + 2, rest.size()));
            summary.add(names.back());
            if (!rest.empty()) summary.add(" | ");
        }
        Type& base = *TRY(make_abstract_class(type, summary.text()));
        List* member_classes = classes_.member_classes[static_cast<size_t>(type)] = List::create(vm_);
        List* members = classes_.members[static_cast<size_t>(type)] = List::create(vm_);
        for (const std::string_view name : names) {
            Type* member = TRY(end_class(name, base, begin_class(vm_.empty_tuple, name)));
            TRY(annotate(*member, *Dict::create(vm_)));
            member_classes->append(vm_, member);
            members->append(vm_, vm_.make<AstNode>(*member));
        }
        return {};
    }

    Status annotate(Type& type, Dict& field_types) {
        TRY(set_attribute(vm_, &type, vm_.name("_field_types"), &field_types));
        return set_attribute(vm_, &type, vm_.name("__annotations__"), &field_types);
    }

    Type& class_of(FieldType type) {
        if (type == FieldType::Datum) return *vm_.internals().object_type;
        if (type == FieldType::Integer) return vm_.type_of(Value::small_int(0));
        if (type >= FieldType::Identifier) return vm_.type<Str>();
        if (Type* abstract = classes_.abstract[static_cast<size_t>(type)]) return *abstract;
        size_t tag = 0;
        while (node_info(static_cast<syntax::Tag>(tag)).type != type) ++tag;
        return *classes_.by_tag[tag];
    }

    Status declare_field_types() {
        for (size_t tag = 0; tag < syntax::kTagCount; ++tag) {
            Dict& types = *Dict::create(vm_);
            for (const FieldInfo& field : node_info(static_cast<syntax::Tag>(tag)).fields) {
                Value type = &class_of(field.type);
                if (field.is_list()) type = TRY(get_item(vm_, &vm_.type<List>(), type));
                if (field.quantity == Quantity::Optional)
                    type = TRY(binary_operation(vm_, BinaryOperator::BitOr, type, Value::none()));
                types.set(vm_, intern(vm_, field.name), type);
            }
            TRY(annotate(*classes_.by_tag[tag], types));
        }
        return {};
    }

    Vm& vm_;
    Arena arena_;
    NodeClasses& classes_;
    List& all_;
};

}  // namespace

constinit const ClassSpec NodeClasses::kClass = describe_class<NodeClasses>("_ast.state");

void NodeClasses::trace(Tracer& trace) const {
    trace(all, place_names);
    for (size_t i = 0; i < syntax::kTagCount; ++i) trace(by_tag[i], field_names[i]);
    for (size_t i = 0; i < kTypeCount; ++i) trace(abstract[i], member_classes[i], members[i]);
}

bool NodeClasses::is_abstract(Vm& vm, const Type& type) const {
    return &type == &vm.type<AstNode>() ||
           std::ranges::any_of(abstract, [&](const Field<Type>& each) { return each.get() == &type; });
}

Result<NodeClasses*> NodeClasses::of(Vm& vm) {
    auto& classes = vm.state<NodeClasses>();
    if (classes.all == nullptr) TRY(ClassMaker(vm, classes).run());
    return &classes;
}

}  // namespace fathom
