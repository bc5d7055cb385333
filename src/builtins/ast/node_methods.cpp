// The methods of `ast.AST`. They go by a class's `_fields` and `_field_types`, which a subclass may set to anything.
#include <algorithm>

#include "builtins/ast/node_classes.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"
#include "runtime/text/str_builder.h"
#include "runtime/types/hierarchy.h"

namespace fathom {
namespace {

// `_fields` or `_attributes`, interned.
Result<List*> declared_names(Vm& vm, AstNode& node, Literal declaration) {
    const Value declared = TRY(get_attribute(vm, &node.type(), vm.name(declaration)));
    List* names = List::create(vm);
    for (const Value name : *TRY(to_tuple(vm, declared))) {
        vm.poll();
        if (!name.is<Str>()) return vm.raise(TypeError, "attribute name must be string, not '{}'", vm.type_of(name));
        names->append(vm, &intern(vm, *exact_str(vm, name.as<Str>())));
    }
    return names;
}

bool is_among(Vm& vm, Values names, const Str& name) {
    vm.poll(names.size());
    return std::ranges::any_of(names, [&](Value each) { return each.as<Str>().equals(name); });
}

Raised raise_missing(Vm& vm, AstNode& self, const List& missing) {
    StrBuilder names(vm);
    for (size_t i = 0; i < missing.size(); ++i) {
        vm.poll();
        names.append(i == 0 ? "" : missing.size() == 2 ? " and " : i + 1 == missing.size() ? ", and " : ", ");
        names.append(*format_text(vm, "'{}'", missing[i].as<Str>()));
    }
    return vm.raise(TypeError, "{}.__init__ missing {} required positional argument{}: {}",
                    qualified_type_name(vm, &self), missing.size(), missing.size() == 1 ? "" : "s", names.finish());
}

// A list starts out empty, and a context as Load. The class itself has None for a field that is optional.
Status fill_defaults(Vm& vm, AstNode& self, Values omitted, Values keywords) {
    const Value types = TRY(find_attribute(vm, &self.type(), vm.name("_field_types")));
    if (!types) return {};
    constexpr auto kContext = static_cast<size_t>(syntax::FieldType::Context);
    const NodeClasses& classes = *TRY(NodeClasses::of(vm));
    List* missing = List::create(vm);
    for (const Value field : omitted) {
        Str& name = field.as<Str>();
        if (is_among(vm, keywords, name)) continue;
        if (!TRY(contains(vm, types, field))) {
            return vm.raise(TypeError, "Field '{}' is missing from {}._field_types", name,
                            qualified_type_name(vm, &self));
        }
        const Value type = TRY(get_item(vm, types, field));
        const std::string_view form = vm.type_of(type).native->name;
        if (form == "types.GenericAlias") {
            TRY(set_attribute(vm, &self, name, List::create(vm)));
        } else if (type == classes.abstract[kContext].value()) {
            TRY(set_attribute(vm, &self, name, (*classes.members[kContext])[0]));
        } else if (form != "typing.Union") {
            missing->append(vm, field);
        }
    }
    return missing->empty() ? Status() : raise_missing(vm, self, *missing);
}

Status initialize_node(Vm& vm, AstNode& self, Values positional, Keywords keywords) {
    if (TRY(NodeClasses::of(vm))->is_abstract(vm, self.type())) {
        TRY(warn(
            vm, DeprecationWarning,
            *format_text(
                vm, "Instantiating abstract AST node class {} is deprecated. This will become an error in Python 3.20",
                qualified_type_name(vm, &self))));
    }
    const Values fields = TRY(declared_names(vm, self, "_fields"))->values();
    if (positional.size() > fields.size()) {
        return vm.raise(TypeError, "{} constructor takes {}{} positional argument{}", self.type().name,
                        fields.empty() ? "" : "at most ", fields.size(), fields.size() == 1 ? "" : "s");
    }
    for (size_t i = 0; i < positional.size(); ++i) TRY(set_attribute(vm, &self, fields[i].as<Str>(), positional[i]));
    List* given = List::create(vm);
    for (size_t i = 0; i < keywords.size(); ++i) {
        Str& keyword = intern(vm, keywords.names[i].as<Str>());
        if (is_among(vm, fields.first(positional.size()), keyword)) {
            return vm.raise(TypeError, "{} got multiple values for argument '{}'", qualified_type_name(vm, &self),
                            keyword);
        }
        if (!is_among(vm, fields, keyword) &&
            !is_among(vm, TRY(declared_names(vm, self, "_attributes"))->values(), keyword)) {
            return vm.raise(TypeError, "{}.__init__ got an unexpected keyword argument {}",
                            qualified_type_name(vm, &self), TRY(repr(vm, &keyword)));
        }
        given->append(vm, &keyword);
        TRY(set_attribute(vm, &self, keyword, keywords.values[i]));
    }
    return fill_defaults(vm, self, fields.subspan(positional.size()), given->values());
}

// The constructor gets None for the fields that it demands, and the state then replaces them.
Result<Value> reduce_node(Vm& vm, AstNode& self) {
    Dict* state = attribute_dict(vm, self);
    List* blanks = List::create(vm);
    for (const Value field : TRY(declared_names(vm, self, "_fields"))->values()) {
        vm.poll();
        if (!state->get(field.as<Str>())) break;
        blanks->append(vm, Value::none());
    }
    return Tuple::of(vm, &self.type(), Tuple::create(vm, blanks->values()), state);
}

Result<Value> replace_fields(Vm& vm, AstNode& self, Values positional, Keywords changes) {
    if (!positional.empty()) return vm.raise(TypeError, "__replace__() takes no positional arguments");
    Dict* keywords = Dict::create(vm);
    for (List* names : {TRY(declared_names(vm, self, "_fields")), TRY(declared_names(vm, self, "_attributes"))}) {
        for (const Value name : names->values()) {
            vm.poll();
            if (const Value value = attribute_dict(vm, self)->get(name.as<Str>()))
                keywords->set(vm, name.as<Str>(), value);
        }
    }
    for (size_t i = 0; i < changes.size(); ++i) keywords->set(vm, changes.names[i].as<Str>(), changes.values[i]);
    return call_with(vm, &self.type(), {}, keywords);
}

Result<Str*> describe_node(Vm& vm, AstNode& node, int levels_left);

Result<Str*> describe_element(Vm& vm, Value value, int levels_left) {
    return value.is<AstNode>() ? describe_node(vm, value.as<AstNode>(), levels_left) : repr(vm, value);
}

// Of a list, only the ends are shown.
Result<Str*> describe_field(Vm& vm, Value value, int levels_left) {
    if (!value.is<List>() && !value.is<Tuple>()) return describe_element(vm, value, levels_left);
    const Tuple& items = *TRY(to_tuple(vm, value));
    if (items.empty()) return repr(vm, value);
    Str* text = TRY(describe_element(vm, items[0], levels_left));
    if (items.size() > 1) {
        text = format_text(vm, "{}, {}{}", text, items.size() > 2 ? "..., " : "",
                           TRY(describe_element(vm, items[items.size() - 1], levels_left)));
    }
    return format_text(vm, value.is<List>() ? "[{}]" : "({})", text);
}

Result<Str*> describe_node(Vm& vm, AstNode& node, int levels_left) {
    vm.guard_stack();
    if (levels_left == 0) return format_text(vm, "{}(...)", node.type());
    StrBuilder fields(vm);
    for (const Value name : TRY(declared_names(vm, node, "_fields"))->values()) {
        vm.poll();
        Str* shown = TRY(describe_field(vm, TRY(get_attribute(vm, &node, name.as<Str>())), levels_left - 1));
        fields.append(*format_text(vm, "{}{}={}", fields.size() == 0 ? "" : ", ", name.as<Str>(), shown));
    }
    return format_text(vm, "{}({})", node.type(), fields.finish());
}

Result<Str*> node_repr(Vm& vm, AstNode& self) {
    constexpr int kShownLevels = 3;
    return describe_node(vm, self, kShownLevels);
}

void finish_node_class(Vm& vm, Type& type) {
    for (Str* name : {&vm.name("_fields"), &vm.name("__match_args__"), &vm.name("_attributes")}) {
        set_type_attribute(vm, type, *name, vm.empty_tuple);
    }
}

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, /, *args, **kwargs)", initialize_node>(),
    method<"__repr__(self, /)", node_repr>(),
    method<"__reduce__(self, /)", reduce_node>(),
    method<"__replace__(self, /, *args, **fields)", replace_fields>(),
};

}  // namespace

constinit const ClassSpec AstNode::kClass = describe_class<AstNode>(
    "ast.AST", kDefinitions, kSubclassable | kHasDict | kMutableClass, {.finish = finish_node_class});

}  // namespace fathom
