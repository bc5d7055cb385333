// A unit as a whole: its header, its locals, and how each kind of body begins and ends.
#include <algorithm>

#include "compiler/emitter/emitter.h"
#include "syntax/text.h"

namespace fathom::compiler {
namespace {

bool is_function_definition(const Node& node) { return node.is(Tag::FunctionDef) || node.is(Tag::AsyncFunctionDef); }

std::string_view name_of(const Node& node) {
    if (is_function_definition(node)) return node.as<FunctionDef>().name->text;
    if (node.is(Tag::ClassDef)) return node.as<ClassDef>().name->text;
    switch (node.node_tag) {
        case Tag::Lambda: return "<lambda>";
        case Tag::GeneratorExp: return "<genexpr>";
        case Tag::ListComp: return "<listcomp>";
        case Tag::SetComp: return "<setcomp>";
        case Tag::DictComp: return "<dictcomp>";
        default: return "<module>";
    }
}

int32_t first_line_of(const Node& node) {
    Expressions decorators;
    if (is_function_definition(node)) decorators = node.as<FunctionDef>().decorator_list;
    if (node.is(Tag::ClassDef)) decorators = node.as<ClassDef>().decorator_list;
    return std::max(decorators.empty() ? node.range.line : decorators[0]->range.line, 1);
}

void describe_parameters(const Parameters& parameters, UnitHeader& header) {
    header.positional_only_count = parameters.posonlyargs.size();
    header.positional_count = parameters.posonlyargs.size() + parameters.args.size();
    header.keyword_only_count = parameters.kwonlyargs.size();
    if (parameters.vararg != nullptr) header.flags |= kVariadic;
    if (parameters.kwarg != nullptr) header.flags |= kVariadicKeywords;
}

uint32_t function_flags(const Scope& scope) {
    uint32_t flags = kOptimized | kNewLocals;
    for (const Scope* outer = scope.parent; outer != nullptr && (flags & kNested) == 0; outer = outer->parent) {
        if (!outer->has_namespace()) flags |= kNested;
    }
    if (scope.is_generator) return flags | (scope.is_coroutine ? kAsyncGenerator : kGenerator);
    return scope.is_coroutine ? flags | kCoroutine : flags;
}

}  // namespace

std::string_view Emitter::scope_name() const { return name_of(*scope_->node); }

std::string_view Emitter::qualify(const Emitter& parent) const {
    const std::string_view name = unit_.header.name;
    const Scope* outer = unit_scope_.parent;
    if (!name.starts_with('<')) {
        IdentifierTable& identifiers = compilation_.identifiers;
        const Symbol* symbol = outer->find(identifiers.mangle(outer->class_name, identifiers.intern(name)));
        if (symbol != nullptr && symbol->is_global) return name;
    }
    std::string_view path = name;
    for (; outer->kind == Scope::Kind::Comprehension; outer = outer->parent) {
        path = join(arena_, {name_of(*outer->node), ".", path});
    }
    if (outer->kind == Scope::Kind::Module) return path;
    return join(arena_,
                {parent.unit_.header.qualified_name, outer->kind == Scope::Kind::Function ? ".<locals>." : ".", path});
}

void Emitter::describe_unit(const Emitter* parent) {
    const Node& node = *unit_scope_.node;
    UnitHeader& header = unit_.header;
    header.name = name_of(node);
    header.qualified_name = parent != nullptr ? qualify(*parent) : header.name;
    header.first_line = first_line_of(node);
    header.free_count = unit_scope_.free_variables.size();
    header.flags = compilation_.futures.flags;
    if (!unit_scope_.has_namespace()) header.flags |= function_flags(unit_scope_);
    if (parent == nullptr && unit_scope_.is_coroutine && can_await()) header.flags |= kCoroutine;
    if (node.is(Tag::GeneratorExp)) header.positional_count = 1;
    if (node.is(Tag::Lambda)) describe_parameters(*node.as<Lambda>().args, header);
    if (!is_function_definition(node)) return;
    describe_parameters(*node.as<FunctionDef>().args, header);
    const Datum* docstring = docstring_of(node.as<FunctionDef>().body);
    header.has_docstring = docstring != nullptr && compilation_.options.optimize < 2;
    if (header.has_docstring) header.docstring = docstring->text;
}

Register Emitter::add_local(Symbol* symbol, std::string_view name, LocalKind kind) {
    const auto local = static_cast<Register>(locals_.size());
    locals_.push_back({name, kind});
    if (symbol != nullptr) symbol->slot = local;
    if (symbol != nullptr && symbol->is_deleted) code_.declare_deletable(local);
    return local;
}

// Comprehensions that cannot run at the same time share the registers of their variables.
void Emitter::declare_comprehension_variables() {
    IndexTable declared(arena_);
    ArenaVector<std::pair<const Symbol*, size_t>> entries(arena_);
    for (const Scope* scope : unit_scope_.inlined) {
        size_t depth = 0;
        for (const Scope* outer = scope; outer != &unit_scope_; outer = outer->parent) ++depth;
        for (Symbol* symbol : scope->symbols) {
            arena_.budget().poll();
            if (symbol->definition != symbol) continue;
            const uint64_t hash = mix_hash(symbol->name->hash, depth);
            const uint32_t found = declared.find(hash, [&](uint32_t index) {
                const auto [other, other_depth] = entries[index];
                return other->name == symbol->name && other_depth == depth && other->is_captured == symbol->is_captured;
            });
            if (found != IndexTable::kMissing) {
                symbol->slot = entries[found].first->slot;
                continue;
            }
            declared.add(hash, entries.size());
            entries.emplace_back(symbol, depth);
            add_local(symbol, symbol->name->text, symbol->is_captured ? LocalKind::HiddenCell : LocalKind::Hidden);
        }
    }
}

// In the order that `locals()` shows: parameters, plain variables, and cells by name.
void Emitter::declare_locals() {
    Register parameter_count = 0;
    ArenaVector<Symbol*> cells(arena_);
    if (unit_scope_.has_namespace()) {
        parameter_count = 1 + add_local(nullptr, ".namespace", LocalKind::Hidden);
        if (unit_scope_.class_cell != nullptr) cells.push_back(unit_scope_.class_cell);
    } else {
        for (Symbol* symbol : unit_scope_.symbols) {
            arena_.budget().poll();
            if (symbol->definition != symbol) continue;
            if (symbol->is_parameter) ++parameter_count;
            if (symbol->is_captured && !symbol->is_parameter) {
                cells.push_back(symbol);
            } else {
                add_local(symbol, symbol->name->text, symbol->is_captured ? LocalKind::Cell : LocalKind::Plain);
            }
        }
    }
    sort_by_name(arena_.budget(), cells);
    for (Symbol* cell : cells) add_local(cell, cell->name->text, LocalKind::Cell);
    declare_comprehension_variables();
    code_.declare_locals(static_cast<Register>(locals_.size()), parameter_count);
}

const Unit* Emitter::generate() {
    arena_.budget().guard_stack();
    code_.range = {unit_.header.first_line, unit_.header.first_line, 0, 0};
    declare_locals();
    for (size_t local = 0; local < locals_.size(); ++local) {
        if (locals_[local].kind == LocalKind::Cell) code_.emit(Op::MakeCell, static_cast<Register>(local));
    }
    if ((unit_.header.flags & (kGenerator | kCoroutine | kAsyncGenerator)) != 0) code_.emit(Op::MakeGenerator);
    generate_body();
    if (code_.is_reachable()) return_value(nullptr);
    if (code_.has_too_many_temporaries()) fail({"statement is too complex to compile"});
    if (compilation_.has_failed) return &unit_;

    code_.finish(unit_);
    ArenaVector<std::string_view> free_names(arena_);
    for (const Symbol* variable : unit_scope_.free_variables) free_names.push_back(variable->name->text);
    unit_.body.locals = locals_;
    unit_.body.free_names = free_names;
    unit_.body.constants = constants_.finish();
    unit_.children = children_;
    return &unit_;
}

void Emitter::generate_body() {
    const Node& node = *unit_scope_.node;
    switch (node.node_tag) {
        case Tag::FunctionDef:
        case Tag::AsyncFunctionDef: return generate(node.as<FunctionDef>().body);
        case Tag::ClassDef: return generate_class_body(node.as<ClassDef>());
        case Tag::Lambda: locate(node.range); return return_value(node.as<Lambda>().body);
        case Tag::ExpressionRoot: return return_value(node.as<ExpressionRoot>().body);
        case Tag::GeneratorExp: locate(node.range); return generate_generator_body(node.as<Expression>());
        default: return generate_namespace_body(statements_of(node.as<Root>()), node.is(Tag::ModuleRoot));
    }
}

void Emitter::store_attribute(std::string_view name, Register temporary) {
    code_.emit(Op::StoreName, temporary, constants_.add_string(name));
    code_.set_top(temporary);
}

void Emitter::generate_namespace_body(Statements body, bool may_have_docstring) {
    if (unit_scope_.has_annotations) code_.emit(Op::SetupAnnotations);
    const Datum* docstring = may_have_docstring ? docstring_of(body) : nullptr;
    if (docstring != nullptr && compilation_.options.optimize < 2) {
        locate(body[0]->range);
        store_attribute("__doc__", push_string(docstring->text));
    }
    generate(body);
}

void Emitter::generate_class_body(const ClassDef& definition) {
    store_attribute("__module__", push_result(Op::LoadName, constants_.add_string("__name__")));
    store_attribute("__qualname__", push_string(unit_.header.qualified_name));
    generate_namespace_body(definition.body, true);
    if (const Symbol* cell = unit_scope_.class_cell) {
        store_attribute("__classcell__", push_copy(cell->slot));
        code_.emit(Op::Return, cell->slot);
    }
}

}  // namespace fathom::compiler
