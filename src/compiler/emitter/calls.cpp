// Calls. The callee and its arguments are pushed as one block, which becomes the callee's frame.
#include <algorithm>

#include "compiler/emitter/emitter.h"

namespace fathom::compiler {
namespace {

bool needs_spreading(Expressions arguments, std::span<Keyword*> keywords) {
    constexpr size_t kMostArguments = 128;
    return arguments.size() + keywords.size() > kMostArguments ||
           std::any_of(arguments.begin(), arguments.end(), [](const Node* node) { return node->is(Tag::Starred); }) ||
           std::any_of(keywords.begin(), keywords.end(),
                       [](const Keyword* keyword) { return keyword->arg == nullptr; });
}

// CPython runs such a loop itself, and its tracebacks point at the function's name.
bool consumes_generator(const Call& node) {
    constexpr std::string_view kConsumers[] = {"all", "any", "list", "set", "tuple"};
    return node.args.size() == 1 && node.keywords.empty() && node.args[0]->is(Tag::GeneratorExp) &&
           std::ranges::any_of(kConsumers, [&](std::string_view name) { return is_name(*node.func, name); });
}

std::span<const Identifier> names_of(Arena& arena, std::span<Keyword*> keywords) {
    ArenaVector<Identifier> names(arena);
    names.reserve(keywords.size());
    for (const Keyword* keyword : keywords) names.push_back(keyword->arg);
    return names;
}

}  // namespace

void Emitter::compile_call(const Call& node, Register into) {
    const Register block = top();
    const auto* method = needs_spreading(node.args, node.keywords) ? nullptr : node.func->if_is<Attribute>();
    if (method == nullptr) {
        warn_about_callee(*node.func);
        push(*node.func);
        if (consumes_generator(node)) locate(node.func->range);
    } else {
        if (!push_super_method(*method)) {
            const Register owner = evaluate(*method->value);
            locate(attribute_range(method->range, *method));
            code_.emit(Op::GetMethod, block, owner, name_constant(method->attr));
        }
        code_.set_top(block + 2);
        locate(attribute_range(node.range, *method));
    }
    call(block, method != nullptr, node.args, node.keywords, into);
}

// `super().name` or `super(A, b).name`, without making the super object. False if the callee is anything else.
bool Emitter::push_super_method(const Attribute& callee) {
    const auto* inner = callee.value->if_is<Call>();
    if (inner == nullptr || !is_name(*inner->func, "super") || !inner->keywords.empty()) return false;
    if (inner->args.size() == 2 && !needs_spreading(inner->args, {})) {
        const Register block = push(*inner->func);
        for (const Expression* argument : inner->args) push(*argument);
        locate(attribute_range(callee.range, callee));
        code_.emit(Op::GetSuperMethod, block, 0, name_constant(callee.attr), 1);
        return true;
    }
    if (!inner->args.empty()) return false;
    if (scope_->kind != Scope::Kind::Function || unit_.header.positional_count == 0) return false;
    const Symbol& self = *scope_->symbols[0];
    const Variable type = resolve(compilation_.identifiers.intern("__class__"));
    const Variable function = resolve(inner->func->as<Name>().id);
    if (self.is_deleted || type.access != Variable::Access::Free || function.access != Variable::Access::Global)
        return false;

    const Register block = push(*inner->func);
    locate(inner->range);
    load(type, top());
    load({self.is_captured ? Variable::Access::Cell : Variable::Access::Local, self.slot, self.name}, top());
    locate(attribute_range(callee.range, callee));
    code_.emit(Op::GetSuperMethod, block, 0, name_constant(callee.attr));
    return true;
}

void Emitter::check_keywords(std::span<const Identifier> names, std::span<Keyword*> keywords) {
    for (const Keyword* keyword : keywords) {
        if (keyword->arg != nullptr) check_assignable(keyword->arg);
    }
    if (const std::optional<size_t> repeat = find_repeat(names)) {
        fail(keywords[*repeat]->range, {"keyword argument repeated: ", names[*repeat]->text});
    }
}

void Emitter::call(Register block, bool is_method, Expressions arguments, std::span<Keyword*> keywords, Register into) {
    const std::span<const Identifier> names = names_of(arena_, keywords);
    check_keywords(names, keywords);
    if (needs_spreading(arguments, keywords)) return call_spread(block, arguments, keywords, into);
    for (const Expression* argument : arguments) push(*argument);
    for (const Keyword* keyword : keywords) push(*keyword->value);
    const int32_t count = top() - block - (is_method ? 2 : 1);
    if (keywords.empty()) return produce(block, is_method ? Op::CallMethod : Op::Call, into, block, count);
    push_constant(constants_.add_names(names));
    produce(block, Op::CallKeywords, into, block, count, is_method ? 1 : 0);
}

void Emitter::call_spread(Register block, Expressions arguments, std::span<Keyword*> keywords, Register into) {
    if (top() == block + 1 && arguments.size() == 1 && arguments[0]->is(Tag::Starred)) {
        push(*arguments[0]->as<Starred>().value);
    } else {
        Collection positional{block + 1};
        gather(positional, arguments);
        finish(positional, positional.is_built ? Tag::ListDisplay : Tag::TupleDisplay, block + 1);
    }
    const Register merged = block + 2;
    const bool has_one_mapping = keywords.size() == 1 && keywords[0]->arg == nullptr;
    if (has_one_mapping) push(*keywords[0]->value);
    for (size_t i = has_one_mapping ? 1 : 0; i < keywords.size();) {
        Register part = top();
        if (keywords[i]->arg == nullptr) {
            if (i == 0) push_result(Op::BuildDict, merged);
            part = evaluate(*keywords[i++]->value);
        } else {
            Mapping named{part};
            for (; i < keywords.size() && keywords[i]->arg != nullptr; ++i) {
                gather(named, push_string(keywords[i]->arg->text), *keywords[i]->value);
            }
            build(named);
        }
        if (part != merged) code_.emit(Op::MergeKeywords, merged, part, block);
        code_.set_top(merged + 1);
    }
    produce(block, Op::CallSpread, into, block, 0, keywords.empty() ? 0 : 1);
}

}  // namespace fathom::compiler
