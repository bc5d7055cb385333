// Expressions in general, and the operators.
#include <algorithm>

#include "compiler/emitter/emitter.h"

namespace fathom::compiler {
namespace {

Op opcode_of(Infix infix) { return static_cast<Op>(static_cast<int>(Op::Add) + static_cast<int>(infix)); }

Op opcode_of(Prefix prefix) {
    constexpr Op kOpcodes[] = {Op::Invert, Op::Not, Op::Positive, Op::Negate};
    return kOpcodes[static_cast<size_t>(prefix)];
}

std::optional<Op> literal_form_of(Infix infix, int32_t operand) {
    switch (infix) {
        case Infix::Add: return Op::AddInteger;
        case Infix::Sub: return Op::SubtractInteger;
        case Infix::Mult: return Op::MultiplyInteger;
        case Infix::BitAnd: return Op::BitAndInteger;
        case Infix::FloorDiv: return operand > 0 ? std::optional(Op::FloorDivideInteger) : std::nullopt;
        case Infix::Mod: return operand > 0 ? std::optional(Op::ModuloInteger) : std::nullopt;
        case Infix::RShift: return operand >= 0 && operand < 63 ? std::optional(Op::ShiftRightInteger) : std::nullopt;
        default: return {};
    }
}

}  // namespace

std::optional<int32_t> Emitter::small_integer(const Expression& node) {
    constexpr int64_t kLimit = int64_t{1} << 30;
    const Datum* datum = datum_of(node);
    if (datum == nullptr || datum->kind != Datum::Kind::Integer || datum->integer >= kLimit ||
        datum->integer <= -kLimit)
        return {};
    return static_cast<int32_t>(datum->integer);
}

// In a chain of calls that spans lines, an error belongs to the line with the attribute's name.
Range Emitter::attribute_range(const Range& whole, const Attribute& attribute) {
    const Range& place = attribute.range;
    if (whole.line == place.end_line) return whole;
    const int32_t column = std::max(place.end_column, 0) - static_cast<int32_t>(attribute.attr->text.size());
    return Range{place.end_line, column}.through(whole);
}

Register Emitter::push(const Expression& node) {
    compile(node, top());
    return top() - 1;
}

Register Emitter::evaluate(const Expression& node) {
    if (const std::optional<Register> local = local_of(node)) {
        const Located located(*this, node.range);
        return read_local(*local);
    }
    if (const auto* named = node.if_is<NamedExpr>()) {
        if (const std::optional<Register> local = local_of(*named->target)) {
            compile(*named->value, *local);
            return *local;
        }
    }
    return push(node);
}

// Only an assignment expression can change a local while another expression is being evaluated.
Register Emitter::hold(const Expression& node, const Expression* later) {
    if (later != nullptr && (later->is(Tag::Name) || later->is(Tag::Literal))) return evaluate(node);
    if (!node.is(Tag::Name)) return push(node);
    const Symbol* definition = resolve(node.as<Name>().id).definition;
    return definition != nullptr && definition->is_assigned_in_expression ? push(node) : evaluate(node);
}

void Emitter::compile(const Expression& node, Register into) {
    arena_.budget().guard_stack();
    const Located located(*this, node.range);
    switch (node.node_tag) {
        case Tag::Name: return load(resolve(node.as<Name>().id), into);
        case Tag::Literal: return produce(top(), Op::LoadConstant, into, constants_.add(*datum_of(node)));
        case Tag::BinOp: return compile_binary(node.as<BinOp>(), into);
        case Tag::BoolOp: return compile_connective(node.as<BoolOp>(), into);
        case Tag::IfExp: return choose(node.as<IfExp>(), [&](const Expression& value) { compile(value, into); });
        case Tag::Compare: return compile_chain(node.as<Compare>(), into);
        case Tag::Call: return compile_call(node.as<Call>(), into);
        case Tag::Subscript: return compile_subscript(node.as<Subscript>(), into);
        case Tag::ListDisplay:
        case Tag::TupleDisplay: return compile_sequence(node.as<ListDisplay>().elts, node.node_tag, into);
        case Tag::SetDisplay: return compile_sequence(node.as<SetDisplay>().elts, node.node_tag, into);
        case Tag::DictDisplay: return compile_dict(node.as<DictDisplay>(), into);
        case Tag::ListComp:
        case Tag::SetComp:
        case Tag::DictComp: return compile_comprehension(node, into);
        case Tag::GeneratorExp: return compile_generator_expression(node, into);
        case Tag::FormattedValue: return compile_formatted(node.as<FormattedValue>(), into);
        case Tag::JoinedStr: return compile_joined(node.as<JoinedStr>(), into);
        case Tag::Await:
        case Tag::Yield:
        case Tag::YieldFrom: return compile_suspension(node, into);
        default: return compile_operation(node, into);
    }
}

// The kinds of expression that take only a few lines each.
void Emitter::compile_operation(const Expression& node, Register into) {
    const Register mark = top();
    switch (node.node_tag) {
        case Tag::UnaryOp:
            return produce(mark, opcode_of(node.as<UnaryOp>().op), into, evaluate(*node.as<UnaryOp>().operand));
        case Tag::Attribute: {
            const auto& attribute = node.as<Attribute>();
            const Register owner = evaluate(*attribute.value);
            locate(attribute_range(node.range, attribute));
            return produce(mark, Op::GetAttribute, into, owner, name_constant(attribute.attr));
        }
        case Tag::NamedExpr: {
            const auto& named = node.as<NamedExpr>();
            if (local_of(*named.target)) return produce_copy(mark, into, evaluate(node));
            const Register value = evaluate(*named.value);
            assign(*named.target, value);
            return produce_copy(mark, into, value);
        }
        case Tag::Lambda:
            return make_function(mark, compilation_.scopes.of(node), push_defaults(*node.as<Lambda>().args), into);
        case Tag::Interpolation: return compile_interpolation(node.as<Interpolation>(), into);
        case Tag::TemplateStr:
            compile_sequence(node.as<TemplateStr>().values, Tag::TupleDisplay, mark);
            return construct(mark, Construction::Template, into);
        case Tag::SliceBounds: {
            const auto& bounds = node.as<SliceBounds>();
            for (const Expression* bound : {bounds.lower, bounds.upper, bounds.step}) push_or_none(bound);
            return produce(mark, Op::BuildSlice, into, mark);
        }
        default: fail({"can't use starred expression here"}); return produce_copy(mark, into, mark);
    }
}

void Emitter::apply_infix(Register mark, Infix infix, Register into, Register left, const Expression& right,
                          bool in_place) {
    const uint8_t flag = in_place ? 1 : 0;
    if (const std::optional<int32_t> literal = small_integer(right)) {
        visit_line(right.range);
        if (const std::optional<Op> op = literal_form_of(infix, *literal))
            return produce(mark, *op, into, left, *literal, flag);
    }
    produce(mark, opcode_of(infix), into, left, evaluate(right), flag);
}

void Emitter::compile_binary(const BinOp& node, Register into) {
    const Register mark = top();
    if (const std::optional<int32_t> literal = small_integer(*node.left); literal && node.op == Infix::Mult) {
        return produce(mark, Op::IntegerMultiply, into, *literal, evaluate(*node.right));
    }
    apply_infix(mark, node.op, into, hold(*node.left, node.right), *node.right, false);
}

void Emitter::compile_subscript(const Subscript& node, Register into) {
    warn_about_subscript(node);
    const Register mark = top();
    const Register container = hold(*node.value, node.slice);
    if (const std::optional<int32_t> index = small_integer(*node.slice)) {
        return produce(mark, Op::GetItemInteger, into, container, *index);
    }
    const auto* bounds = node.slice->if_is<SliceBounds>();
    if (bounds == nullptr || bounds->step != nullptr)
        return produce(mark, Op::GetItem, into, container, evaluate(*node.slice));
    const Register lower = push_or_none(bounds->lower);
    push_or_none(bounds->upper);
    produce(mark, Op::GetSlice, into, container, lower);
}

void Emitter::compile_formatted(const FormattedValue& node, Register into) {
    const Register mark = top();
    const auto conversion = static_cast<uint8_t>(std::max(node.conversion, 0));
    if (node.format_spec == nullptr) return produce(mark, Op::FormatValue, into, evaluate(*node.value), 0, conversion);
    const Register value = hold(*node.value);
    produce(mark, Op::FormatWithSpec, into, value, evaluate(*node.format_spec), conversion);
}

void Emitter::compile_joined(const JoinedStr& node, Register into) {
    const Register mark = top();
    if (node.values.empty()) return produce(mark, Op::LoadConstant, into, constants_.add_string(""));
    const auto is_text = [](const Expression* value) { return is_evidently_string(*value); };
    if (node.values.size() <= kMostPushed && std::all_of(node.values.begin(), node.values.end(), is_text)) {
        if (node.values.size() == 1) return compile(*node.values[0], into);
        for (const Expression* value : node.values) push(*value);
        return produce(mark, Op::BuildString, into, mark, top() - mark);
    }
    code_.emit(Op::GetMethod, mark, push_string(""), constants_.add_string("join"));
    code_.set_top(mark + 2);
    compile_sequence(node.values, Tag::ListDisplay, top());
    produce(mark, Op::CallMethod, into, mark, 1);
}

void Emitter::construct(Register mark, Construction construction, Register into) {
    produce(mark, Op::Construct, into, mark, top() - mark, static_cast<uint8_t>(construction));
}

void Emitter::compile_interpolation(const Interpolation& node, Register into) {
    const Register mark = push(*node.value);
    push_constant(constants_.add(*node.str));
    const int32_t conversion = node.conversion;
    conversion == -1 ? push_none() : push_string(conversion == 's' ? "s" : conversion == 'r' ? "r" : "a");
    node.format_spec != nullptr ? push(*node.format_spec) : push_string("");
    construct(mark, Construction::Interpolation, into);
}

bool Emitter::can_await() const {
    if (scope_->kind == Scope::Kind::Module) return compilation_.options.allow_top_level_await;
    return scope_->is_comprehension() || (scope_->kind == Scope::Kind::Function && scope_->is_coroutine);
}

void Emitter::await(Register mark, Register into, Register awaited, AwaitSite site) {
    produce(mark, Op::GetAwaitable, mark, awaited, 0, static_cast<uint8_t>(site));
    produce(mark, Op::Delegate, into, mark);
}

void Emitter::compile_suspension(const Expression& node, Register into) {
    const Register mark = top();
    if (const auto* awaiting = node.if_is<Await>()) {
        if (!can_await()) fail({"'await' outside ", scope_->has_namespace() ? "function" : "async function"});
        return await(mark, into, evaluate(*awaiting->value), AwaitSite::Await);
    }
    if (scope_->has_namespace()) fail({node.is(Tag::Yield) ? "'yield'" : "'yield from'", " outside function"});
    if (const auto* delegation = node.if_is<YieldFrom>()) {
        if (scope_->is_coroutine) fail({"'yield from' inside async function"});
        produce(mark, Op::GetYieldFrom, mark, evaluate(*delegation->value));
        return produce(mark, Op::Delegate, into, mark);
    }
    const Expression* value = node.as<Yield>().value;
    produce(mark, Op::Yield, into, value != nullptr ? evaluate(*value) : push_none(), 0, scope_->is_coroutine ? 1 : 0);
}

}  // namespace fathom::compiler
