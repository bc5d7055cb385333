#include "syntax/validation.h"

#include <algorithm>
#include <optional>

#include "syntax/reflection.h"
#include "syntax/text.h"

namespace fathom::syntax {
namespace {

std::optional<Context> context_of(const Node& node) {
    switch (node.node_tag) {
        case Tag::Name: return node.as<Name>().ctx;
        case Tag::Attribute: return node.as<Attribute>().ctx;
        case Tag::Subscript: return node.as<Subscript>().ctx;
        case Tag::Starred: return node.as<Starred>().ctx;
        case Tag::ListDisplay:
        case Tag::TupleDisplay: return node.as<ListDisplay>().ctx;
        default: return {};
    }
}

// The context that a node demands of the expressions in one of its fields.
Context context_within(const Node& node, std::string_view field) {
    if (node.is(Tag::Delete)) return Context::Del;
    if (node.is(Tag::TypeAlias) && field == "name") return Context::Store;
    if (field == "target" || field == "targets" || field == "optional_vars") return Context::Store;
    const bool passes_it_on = node.is(Tag::Starred) || node.is(Tag::ListDisplay) || node.is(Tag::TupleDisplay);
    return passes_it_on ? context_of(node).value_or(Context::Load) : Context::Load;
}

bool must_not_be_empty(const Node& node, std::string_view field) {
    if (field == "body") return node_info(node.node_tag).type != FieldType::Root;
    return field == "targets" || field == "items" || field == "cases" || field == "names";
}

bool has_kind_among(const Expression& node, Datum::Kind first, Datum::Kind last) {
    return node.is(Tag::Literal) && datum_of(node)->kind >= first && datum_of(node)->kind <= last;
}

bool is_signed_number(const Expression& node, Datum::Kind last) {
    const auto* negation = node.if_is<UnaryOp>();
    return has_kind_among(negation != nullptr && (negation->op == Prefix::USub || negation->op == Prefix::UAdd)
                              ? *negation->operand
                              : node,
                          Datum::Kind::Integer, last);
}

class Validator {
public:
    explicit Validator(Arena& arena) : arena_(arena) {}

    Flaw flaw() const { return flaw_; }

    void visit(const Node& node, Context context) {
        arena_.budget().guard_stack();
        const NodeInfo& info = node_info(node.node_tag);
        if (type_info(info.type).has_range) check_range(node.range);
        if (info.type == FieldType::Expression) check_context(node, context);
        check_statement(node);
        check_expression(node);
        check_pattern(node);
        // A comprehension's clauses come last in the node, but run first.
        const bool is_comprehension = !info.fields.empty() && info.fields.back().type == FieldType::ForClause;
        for (size_t place = 0; place < info.fields.size(); ++place) {
            const FieldInfo& field = info.fields[is_comprehension ? info.fields.size() - 1 - place : place];
            const FieldView elements(const_cast<Node&>(node), field);
            if (elements.size() == 0 && must_not_be_empty(node, field.name))
                fail({"empty ", field.name, " on ", info.name});
            for (size_t i = 0; field.type == FieldType::Identifier && i < elements.size(); ++i) {
                arena_.budget().poll();
                if (const auto name = elements.get<Identifier>(i)) check_name(name);
            }
            for (size_t i = 0; is_node_type(field.type) && i < elements.size() && flaw_.message.empty(); ++i) {
                arena_.budget().poll();
                const Node* child = elements.get<Node*>(i);
                if (child == nullptr) continue;
                require(!child->is(Tag::MatchStar) || node.is(Tag::MatchSequence), "can't use MatchStar here");
                visit(*child, context_within(node, field.name));
            }
        }
        if (const auto* parameters = node.if_is<Parameters>()) check_parameters(*parameters);
    }

private:
    void fail(std::initializer_list<std::string_view> parts, bool is_type_error = false) {
        if (flaw_.message.empty()) flaw_ = {join(arena_, parts), is_type_error};
    }

    void require(bool condition, std::string_view message, bool is_type_error = false) {
        if (!condition) fail({message}, is_type_error);
    }

    void check_range(const Range& range) {
        const auto pair = [&](int32_t first, int32_t second) {
            return join(arena_, {"(", decimal(arena_, first), ", ", decimal(arena_, second), ")"});
        };
        if (range.line > range.end_line)
            fail({"AST node line range ", pair(range.line, range.end_line), " is not valid"});
        if ((range.line < 0 && range.end_line != range.line) ||
            (range.column < 0 && range.column != range.end_column)) {
            fail({"AST node column range ", pair(range.column, range.end_column), " for line range ",
                  pair(range.line, range.end_line), " is not valid"});
        }
        if (range.line == range.end_line && range.column > range.end_column) {
            fail({"line ", decimal(arena_, range.line), ", column ", decimal(arena_, range.column), "-",
                  decimal(arena_, range.end_column), " is not a valid range"});
        }
    }

    void check_context(const Node& node, Context demanded) {
        const auto name_of = [](Context context) {
            return context == Context::Load ? "Load" : context == Context::Store ? "Store" : "Del";
        };
        const std::optional<Context> actual = context_of(node);
        if (!actual && demanded != Context::Load) {
            fail({"expression which can't be assigned to in ", name_of(demanded), " context"});
        } else if (actual && *actual != demanded) {
            fail({"expression must have ", name_of(demanded), " context but has ", name_of(*actual), " instead"});
        }
    }

    void check_name(Identifier name) {
        if (name->text != "None" && name->text != "True" && name->text != "False") return;
        fail({"identifier field can't represent '", name->text, "' constant"});
    }

    void check_target(const Expression& target, std::string_view message) {
        check_context(target, Context::Store);
        require(is_single_target(target), message, true);
    }

    void check_try(const Try& statement) {
        const std::string_view name = node_info(statement.node_tag).name;
        if (statement.body.empty() || !statement.handlers.empty()) return;
        if (statement.finalbody.empty()) fail({name, " has neither except handlers nor finalbody"});
        if (!statement.orelse.empty()) fail({name, " has orelse but no except handlers"});
    }

    void check_parameters(const Parameters& parameters) {
        require(parameters.defaults.size() <= parameters.posonlyargs.size() + parameters.args.size(),
                "more positional defaults than args on arguments");
        require(parameters.kw_defaults.size() == parameters.kwonlyargs.size(),
                "length of kwonlyargs is not the same as kw_defaults on arguments");
    }

    void check_statement(const Node& node) {
        switch (node.node_tag) {
            case Tag::AugAssign:
                return check_target(*node.as<AugAssign>().target, "invalid target for augmented assignment");
            case Tag::AnnAssign:
                require(node.as<AnnAssign>().simple == 0 || node.as<AnnAssign>().target->is(Tag::Name),
                        "AnnAssign with simple non-Name target", true);
                return check_target(*node.as<AnnAssign>().target, "invalid target for annotated assignment");
            case Tag::TypeAlias:
                return require(node.as<TypeAlias>().name->is(Tag::Name), "TypeAlias with non-Name name", true);
            case Tag::Raise:
                return require(node.as<Raise>().exc != nullptr || node.as<Raise>().cause == nullptr,
                               "Raise with cause but no exception");
            case Tag::Try:
            case Tag::TryStar: return check_try(node.as<Try>());
            case Tag::ImportFrom: return require(node.as<ImportFrom>().level >= 0, "Negative ImportFrom level");
            default: return;
        }
    }

    template <class Field>
    void check_field(const Field& field) {
        const int32_t conversion = field.conversion;
        require(conversion == -1 || conversion == 's' || conversion == 'r' || conversion == 'a',
                "unrecognized conversion character");
        if (field.format_spec == nullptr || is_evidently_string(*field.format_spec)) return;
        fail({node_info(field.node_tag).name, " format_spec must be a string"}, true);
    }

    void check_template(const TemplateStr& node) {
        for (const Expression* value : node.values) {
            require(value->is(Tag::Interpolation) || has_kind_among(*value, Datum::Kind::String, Datum::Kind::String),
                    "TemplateStr values must be strings or Interpolation nodes", true);
        }
    }

    void check_expression(const Node& node) {
        switch (node.node_tag) {
            case Tag::BoolOp: return require(node.as<BoolOp>().values.size() >= 2, "BoolOp with less than 2 values");
            case Tag::NamedExpr:
                return require(node.as<NamedExpr>().target->is(Tag::Name), "NamedExpr target must be a Name", true);
            case Tag::DictDisplay:
                return require(node.as<DictDisplay>().keys.size() == node.as<DictDisplay>().values.size(),
                               "Dict doesn't have the same number of keys as values");
            case Tag::ListComp:
            case Tag::SetComp:
            case Tag::DictComp:
            case Tag::GeneratorExp:
                return require(!parts_of_comprehension(node.as<Expression>()).clauses.empty(),
                               "comprehension with no generators");
            case Tag::Compare:
                require(!node.as<Compare>().comparators.empty(), "Compare with no comparators");
                return require(node.as<Compare>().comparators.size() == node.as<Compare>().ops.size(),
                               "Compare has a different number of comparators and operands");
            case Tag::FormattedValue: return check_field(node.as<FormattedValue>());
            case Tag::Interpolation: return check_field(node.as<Interpolation>());
            case Tag::TemplateStr: return check_template(node.as<TemplateStr>());
            default: return;
        }
    }

    void check_capture(Identifier name) {
        if (name == nullptr) return;
        require(name->text != "_", "can't capture name '_' in patterns");
    }

    void check_pattern_value(const Expression& value) {
        if (value.is(Tag::Literal)) {
            return require(has_kind_among(value, Datum::Kind::Integer, Datum::Kind::Bytes),
                           "unexpected constant inside of a literal pattern");
        }
        const auto* sum = value.if_is<BinOp>();
        const bool is_complex = sum != nullptr && (sum->op == Infix::Add || sum->op == Infix::Sub) &&
                                is_signed_number(*sum->left, Datum::Kind::Float) &&
                                has_kind_among(*sum->right, Datum::Kind::Complex, Datum::Kind::Complex);
        require(is_complex || is_signed_number(value, Datum::Kind::Complex) || value.is(Tag::Attribute) ||
                    value.is(Tag::JoinedStr) || value.is(Tag::TemplateStr),
                "patterns may only match literals and attribute lookups");
    }

    void check_class_pattern(const MatchClass& pattern) {
        require(pattern.kwd_attrs.size() == pattern.kwd_patterns.size(),
                "MatchClass doesn't have the same number of keyword attributes as patterns");
        const Expression* path = pattern.cls;
        while (path->is(Tag::Attribute)) path = path->as<Attribute>().value;
        require(path->is(Tag::Name), "MatchClass cls field can only contain Name or Attribute nodes.");
    }

    void check_pattern(const Node& node) {
        switch (node.node_tag) {
            case Tag::MatchValue: return check_pattern_value(*node.as<MatchValue>().value);
            case Tag::MatchSingleton:
                return require(node.as<MatchSingleton>().value->kind <= Datum::Kind::False,
                               "MatchSingleton can only contain None, True and False");
            case Tag::MatchMapping: {
                const auto& mapping = node.as<MatchMapping>();
                require(mapping.keys.size() == mapping.patterns.size(),
                        "MatchMapping doesn't have the same number of keys as patterns");
                for (const Expression* key : mapping.keys) {
                    if (!has_kind_among(*key, Datum::Kind::None, Datum::Kind::False)) check_pattern_value(*key);
                }
                return check_capture(mapping.rest);
            }
            case Tag::MatchClass: return check_class_pattern(node.as<MatchClass>());
            case Tag::MatchStar: return check_capture(node.as<MatchStar>().name);
            case Tag::MatchAs:
                require(node.as<MatchAs>().pattern == nullptr || node.as<MatchAs>().name != nullptr,
                        "MatchAs must specify a target name if a pattern is given");
                return check_capture(node.as<MatchAs>().name);
            case Tag::MatchOr:
                return require(node.as<MatchOr>().patterns.size() >= 2, "MatchOr requires at least 2 patterns");
            default: return;
        }
    }

    Arena& arena_;
    Flaw flaw_;
};

}  // namespace

Flaw find_flaw(Arena& arena, const Node& root) {
    Validator validator(arena);
    validator.visit(root, Context::Load);
    return validator.flaw();
}

}  // namespace fathom::syntax
