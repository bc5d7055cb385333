#include "syntax/unparser.h"

#include "syntax/text.h"

namespace fathom::syntax {
namespace {

// How tightly an expression binds. One that binds more loosely than its place demands gets parentheses.
enum Binding : uint8_t {
    kTuple,
    kTest,
    kOr,
    kAnd,
    kNot,
    kCompare,
    kBitOr,
    kBitXor,
    kBitAnd,
    kShift,
    kSum,
    kTerm,
    kFactor,
    kPower,
    kAwait,
    kAtom
};

struct InfixSpelling {
    std::string_view text;
    Binding binding;
};

constexpr InfixSpelling kInfixes[] = {{" + ", kSum},    {" - ", kSum},    {" * ", kTerm},   {" @ ", kTerm},
                                      {" / ", kTerm},   {" // ", kTerm},  {" % ", kTerm},   {" ** ", kPower},
                                      {" << ", kShift}, {" >> ", kShift}, {" & ", kBitAnd}, {" | ", kBitOr},
                                      {" ^ ", kBitXor}};
constexpr std::string_view kPrefixes[] = {"~", "not ", "+", "-"};
constexpr std::string_view kRelations[] = {" == ", " != ", " < ",      " <= ", " > ",
                                           " >= ", " is ", " is not ", " in ", " not in "};

int binding_of(const Expression& node) {
    switch (node.node_tag) {
        case Tag::NamedExpr: return kTuple;
        case Tag::TupleDisplay: return node.as<ListDisplay>().elts.empty() ? kAtom : kTuple;
        case Tag::Lambda:
        case Tag::IfExp: return kTest;
        case Tag::BoolOp: return node.as<BoolOp>().op == Connective::And ? kAnd : kOr;
        case Tag::Compare: return kCompare;
        case Tag::BinOp: return kInfixes[static_cast<size_t>(node.as<BinOp>().op)].binding;
        case Tag::UnaryOp: return node.as<UnaryOp>().op == Prefix::Not ? kNot : kFactor;
        case Tag::Await: return kAwait;
        default: return kAtom;
    }
}

class Unparser {
public:
    explicit Unparser(Arena& arena) : arena_(arena), out_(arena) {}

    std::string_view text() const { return out_.text(); }

    // Writes nothing, not even `before`, if there is no node.
    void write(std::string_view before, const Expression* node, int demanded = kTest) {
        if (node == nullptr) return;
        arena_.budget().guard_stack();
        arena_.budget().poll();
        out_.add(before);
        const int binding = binding_of(*node);
        if (binding < demanded) out_.add('(');
        write_bare(*node, binding);
        if (binding < demanded) out_.add(')');
    }

private:
    // Gives "" the first time, and ", " after that.
    struct Separator {
        std::string_view operator()() { return std::exchange(next, ", "); }
        std::string_view next = {};
    };

    void write_list(std::string_view opening, Expressions elements, std::string_view closing) {
        out_.add(opening);
        Separator separator;
        for (const Expression* element : elements) write(separator(), element);
        out_.add(closing);
    }

    void write_datum(const Datum& datum) {
        arena_.budget().guard_stack();
        switch (datum.kind) {
            case Datum::Kind::None: return out_.add("None");
            case Datum::Kind::True: return out_.add("True");
            case Datum::Kind::False: return out_.add("False");
            case Datum::Kind::Ellipsis: return out_.add("...");
            case Datum::Kind::Integer: return out_.add_integer(datum.integer);
            case Datum::Kind::BigInteger: return out_.add(datum.text);
            case Datum::Kind::Float: return out_.add_float(datum.real);
            case Datum::Kind::Complex: return out_.add_complex(datum.real, datum.imaginary);
            case Datum::Kind::String: return out_.add_quoted_string(datum.text);
            case Datum::Kind::Bytes: return out_.add_quoted_bytes(datum.text);
            case Datum::Kind::Tuple:
            case Datum::Kind::FrozenSet: break;
        }
        const bool is_tuple = datum.kind == Datum::Kind::Tuple;
        out_.add(is_tuple ? "(" : "frozenset({");
        Separator separator;
        for (const Datum* item : datum.items) {
            out_.add(separator());
            write_datum(*item);
        }
        out_.add(!is_tuple ? "})" : datum.items.size() == 1 ? ",)" : ")");
    }

    void write_lambda(const Lambda& lambda) {
        const Parameters& parameters = *lambda.args;
        size_t remaining = parameters.posonlyargs.size() + parameters.args.size();
        out_.add(remaining > 0 ? "lambda " : "lambda");
        Separator separator;
        const auto write_parameter = [&](std::string_view stars, const Parameter* parameter,
                                         const Expression* fallback) {
            out_.add(separator());
            out_.add(stars);
            if (parameter != nullptr) out_.add(parameter->arg->text);
            write("=", fallback);
        };
        const auto write_positional = [&](std::span<Parameter*> group) {
            for (const Parameter* parameter : group) {
                const size_t count = parameters.defaults.size();
                write_parameter("", parameter, remaining <= count ? parameters.defaults[count - remaining] : nullptr);
                --remaining;
            }
        };
        write_positional(parameters.posonlyargs);
        if (!parameters.posonlyargs.empty()) write_parameter("/", nullptr, nullptr);
        write_positional(parameters.args);
        if (parameters.vararg != nullptr || !parameters.kwonlyargs.empty())
            write_parameter("*", parameters.vararg, nullptr);
        for (size_t i = 0; i < parameters.kwonlyargs.size(); ++i) {
            write_parameter("", parameters.kwonlyargs[i], parameters.kw_defaults[i]);
        }
        if (parameters.kwarg != nullptr) write_parameter("**", parameters.kwarg, nullptr);
        write(": ", lambda.body);
    }

    void write_comprehension(std::string_view brackets, const Expression& node) {
        const ComprehensionParts parts = parts_of_comprehension(node);
        const bool unpacks_mapping = node.is(Tag::DictComp) && parts.value == nullptr;
        write(unpacks_mapping ? "{**" : brackets.substr(0, 1), parts.element);
        write(": ", parts.value);
        for (const ForClause* clause : parts.clauses) {
            write(clause->is_async != 0 ? " async for " : " for ", clause->target, kTuple);
            write(" in ", clause->iter, kOr);
            for (const Expression* condition : clause->ifs) write(" if ", condition, kOr);
        }
        out_.add(brackets[1]);
    }

    void write_dict(const DictDisplay& dict) {
        out_.add('{');
        Separator separator;
        for (size_t i = 0; i < dict.keys.size(); ++i) {
            out_.add(separator());
            write("", dict.keys[i]);
            dict.keys[i] != nullptr ? write(": ", dict.values[i]) : write("**", dict.values[i], kBitOr);
        }
        out_.add('}');
    }

    void write_call(const Call& call) {
        write("", call.func, kAtom);
        if (call.args.size() == 1 && call.keywords.empty() && call.args[0]->is(Tag::GeneratorExp)) {
            return write("", call.args[0]);
        }
        write_list("(", call.args, "");
        Separator separator{call.args.empty() ? "" : ", "};
        for (const Keyword* keyword : call.keywords) {
            out_.add(separator());
            if (keyword->arg != nullptr) out_.add(keyword->arg->text);
            write(keyword->arg != nullptr ? "=" : "**", keyword->value);
        }
        out_.add(')');
    }

    template <class Field>
    void write_field(std::string_view expression, const Field& field) {
        out_.add(expression.starts_with('{') ? "{ " : "{");
        out_.add(expression);
        if (field.conversion > 0) {
            out_.add('!');
            out_.add(static_cast<char>(field.conversion));
        }
        if (field.format_spec != nullptr) {
            out_.add(':');
            write_template(*field.format_spec);
        }
        out_.add('}');
    }

    // The inside of an f-string or a t-string.
    void write_template(const Expression& node) {
        arena_.budget().guard_stack();
        if (node.is(Tag::JoinedStr) || node.is(Tag::TemplateStr)) {
            const Expressions values =
                node.is(Tag::JoinedStr) ? node.as<JoinedStr>().values : node.as<TemplateStr>().values;
            for (const Expression* value : values) write_template(*value);
        } else if (const auto* interpolation = node.if_is<Interpolation>()) {
            write_field(interpolation->str->text, *interpolation);
        } else if (const auto* field = node.if_is<FormattedValue>()) {
            Unparser inner(arena_);
            inner.write("", field->value, kOr);
            write_field(inner.text(), *field);
        } else if (const Datum* datum = datum_of(node); datum != nullptr && datum->kind == Datum::Kind::String) {
            for (const char byte : datum->text) {
                if (byte == '{' || byte == '}') out_.add(byte);
                out_.add(byte);
            }
        }
    }

    void write_bare(const Expression& node, int binding) {
        switch (node.node_tag) {
            case Tag::Name: return out_.add(node.as<Name>().id->text);
            case Tag::Literal:
                if (node.as<Literal>().kind != nullptr) out_.add(node.as<Literal>().kind->text);
                return write_datum(*datum_of(node));
            case Tag::BoolOp: {
                std::string_view word;
                for (const Expression* value : node.as<BoolOp>().values) {
                    write(std::exchange(word, binding == kAnd ? " and " : " or "), value, binding + 1);
                }
                return;
            }
            case Tag::NamedExpr:
                write("", node.as<NamedExpr>().target, kAtom);
                return write(" := ", node.as<NamedExpr>().value, kAtom);
            case Tag::BinOp: {
                const auto& operation = node.as<BinOp>();
                const bool leans_right = operation.op == Infix::Pow;
                write("", operation.left, leans_right ? binding + 1 : binding);
                return write(kInfixes[static_cast<size_t>(operation.op)].text, operation.right,
                             leans_right ? binding : binding + 1);
            }
            case Tag::UnaryOp:
                return write(kPrefixes[static_cast<size_t>(node.as<UnaryOp>().op)], node.as<UnaryOp>().operand,
                             binding);
            case Tag::Lambda: return write_lambda(node.as<Lambda>());
            case Tag::IfExp:
                write("", node.as<IfExp>().body, kOr);
                write(" if ", node.as<IfExp>().test, kOr);
                return write(" else ", node.as<IfExp>().orelse);
            case Tag::DictDisplay: return write_dict(node.as<DictDisplay>());
            case Tag::SetDisplay: return write_list("{", node.as<SetDisplay>().elts, "}");
            case Tag::ListDisplay: return write_list("[", node.as<ListDisplay>().elts, "]");
            case Tag::TupleDisplay: {
                const Expressions elements = node.as<ListDisplay>().elts;
                return write_list("", elements, elements.empty() ? "()" : elements.size() == 1 ? "," : "");
            }
            case Tag::ListComp: return write_comprehension("[]", node);
            case Tag::SetComp:
            case Tag::DictComp: return write_comprehension("{}", node);
            case Tag::GeneratorExp: return write_comprehension("()", node);
            case Tag::Await: return write("await ", node.as<Await>().value, kAtom);
            case Tag::Yield:
                out_.add("(yield");
                write(" ", node.as<Yield>().value);
                return out_.add(')');
            case Tag::YieldFrom: write("(yield from ", node.as<YieldFrom>().value); return out_.add(')');
            case Tag::Compare: {
                const auto& chain = node.as<Compare>();
                write("", chain.left, kBitOr);
                for (size_t i = 0; i < chain.ops.size(); ++i) {
                    write(kRelations[static_cast<size_t>(chain.ops[i])], chain.comparators[i], kBitOr);
                }
                return;
            }
            case Tag::Call: return write_call(node.as<Call>());
            case Tag::FormattedValue:
            case Tag::Interpolation: return write_template(node);
            case Tag::JoinedStr:
            case Tag::TemplateStr: {
                Unparser body(arena_);
                body.write_template(node);
                out_.add(node.is(Tag::JoinedStr) ? 'f' : 't');
                return out_.add_quoted_string(body.text());
            }
            case Tag::Attribute: {
                const auto& attribute = node.as<Attribute>();
                const Datum* datum = datum_of(*attribute.value);
                write("", attribute.value, kAtom);
                out_.add(datum != nullptr && datum->kind == Datum::Kind::Integer ? " ." : ".");
                return out_.add(attribute.attr->text);
            }
            case Tag::Subscript:
                write("", node.as<Subscript>().value, kAtom);
                write("[", node.as<Subscript>().slice, kTuple);
                return out_.add(']');
            case Tag::Starred: return write("*", node.as<Starred>().value, kBitOr);
            default:
                write("", node.as<SliceBounds>().lower);
                out_.add(':');
                write("", node.as<SliceBounds>().upper);
                return write(":", node.as<SliceBounds>().step);
        }
    }

    Arena& arena_;
    TextWriter out_;
};

}  // namespace

std::string_view unparse(Arena& arena, const Expression& expression) {
    Unparser unparser(arena);
    unparser.write("", &expression);
    return unparser.text();
}

}  // namespace fathom::syntax
