// A unit as a whole: its header, its locals, and how each kind of body begins and ends.
#include <algorithm>

#include "compiler/docstrings.h"
#include "compiler/emitter/emitter.h"
#include "syntax/text.h"

namespace fathom::compiler {
namespace {

bool is_function_definition(const Node& node) { return node.is(Tag::FunctionDef) || node.is(Tag::AsyncFunctionDef); }

std::string_view name_of(const Node& node) {
    if (is_function_definition(node)) return node.as<FunctionDef>().name->text;
    if (node.is(Tag::ClassDef)) return node.as<ClassDef>().name->text;
    if (node.is(Tag::TypeAlias)) return node.as<TypeAlias>().name->as<Name>().id->text;
    switch (node.node_tag) {
        case Tag::Lambda: return "<lambda>";
        case Tag::GeneratorExp: return "<genexpr>";
        default: return "<module>";
    }
}

std::string_view name_of(Arena& arena, const Scope& scope) {
    switch (scope.kind) {
        case Scope::Kind::Annotations: return "__annotate__";
        case Scope::Kind::TypeParameters: return join(arena, {"<generic parameters of ", name_of(*scope.node), ">"});
        case Scope::Kind::LazyValue: return scope.owner_name->text;
        default: return name_of(*scope.node);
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
    if (scope.parent->kind == Scope::Kind::Class && !scope.is_annotation_scope()) flags |= kMethod;
    if (scope.is_generator) return flags | (scope.is_coroutine ? kAsyncGenerator : kGenerator);
    return scope.is_coroutine ? flags | kCoroutine : flags;
}

}  // namespace

// An annotation scope adds nothing to the names of what it defines.
std::string_view Emitter::qualify(std::string_view name) const {
    const Emitter* outer = parent_->unit_scope_.is_annotation_scope() ? parent_->parent_ : parent_;
    const Scope& scope = outer->unit_scope_;
    if (scope.kind == Scope::Kind::Module) return name;
    if (!unit_scope_.is_annotation_scope() && !name.starts_with('<')) {
        IdentifierTable& identifiers = compilation_.identifiers;
        const Symbol* symbol = scope.find(scope.mangle(identifiers, identifiers.intern(name)));
        if (symbol != nullptr && symbol->is_global) return name;
    }
    return join(arena_,
                {outer->unit_.header.qualified_name, scope.kind == Scope::Kind::Function ? ".<locals>." : ".", name});
}

void Emitter::describe_unit() {
    const Node& node = *unit_scope_.node;
    UnitHeader& header = unit_.header;
    header.name = header.qualified_name = name_of(arena_, unit_scope_);
    const bool annotates_function = unit_scope_.kind == Scope::Kind::Annotations && is_function_definition(node);
    if (annotates_function) header.qualified_name = join(arena_, {name_of(node), ".", header.name});
    if (parent_ != nullptr) header.qualified_name = qualify(header.qualified_name);
    header.first_line = annotates_function ? std::max(node.range.line, 1) : first_line_of(node);
    header.free_count = unit_scope_.free_variables.size();
    header.flags = compilation_.futures.flags;
    if (!unit_scope_.has_namespace()) header.flags |= function_flags(unit_scope_);
    if (unit_scope_.is_annotation_scope()) {
        header.positional_count = std::ranges::count_if(unit_scope_.symbols, &Symbol::is_parameter);
        header.positional_only_count = header.positional_count;
        return;
    }
    if (parent_ == nullptr && unit_scope_.is_coroutine && can_await()) header.flags |= kCoroutine;
    if (node.is(Tag::GeneratorExp)) header.positional_count = 1;
    if (node.is(Tag::Lambda)) describe_parameters(*node.as<Lambda>().args, header);
    if (!is_function_definition(node)) return;
    describe_parameters(*node.as<FunctionDef>().args, header);
    const Datum* docstring = docstring_of(node.as<FunctionDef>().body);
    header.has_docstring = docstring != nullptr && compilation_.options.optimize < 2;
    if (!header.has_docstring) return;
    header.docstring = dedent_docstring(arena_, docstring->text);
    header.flags |= kHasDocstring;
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
        for (Symbol* cell : {unit_scope_.class_cell, unit_scope_.class_dict_cell, unit_scope_.conditions_cell}) {
            if (cell != nullptr) cells.push_back(cell);
        }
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
    if (unit_scope_.kind == Scope::Kind::Annotations) locals_[0].name = "format";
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
    if (!unit_scope_.has_namespace() && !unit_scope_.is_annotation_scope()) put_milestone();
    generate_body();
    if (code_.is_reachable()) implicitly([&] { return_value(nullptr); });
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
    if (unit_scope_.kind == Scope::Kind::Annotations) return generate_annotate_body();
    if (unit_scope_.kind == Scope::Kind::TypeParameters) return generate_generic_body();
    if (unit_scope_.kind == Scope::Kind::LazyValue) return generate_lazy_value_body();
    const Node& node = *unit_scope_.node;
    switch (node.node_tag) {
        case Tag::FunctionDef:
        case Tag::AsyncFunctionDef: {
            const Statements body = node.as<FunctionDef>().body;
            return generate(body.subspan(docstring_of(body) != nullptr ? 1 : 0));
        }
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
    implicitly([&] { prepare_annotations(); });
    const Datum* docstring = may_have_docstring ? docstring_of(body) : nullptr;
    if (docstring != nullptr && compilation_.options.optimize < 2) {
        locate(body[0]->range);
        store_attribute("__doc__", push_string(dedent_docstring(arena_, docstring->text)));
    }
    generate(body);
}

void Emitter::note_static_attribute(const Attribute& target) {
    if (!is_name(*target.value, "self")) return;
    Emitter* outer = parent_;
    while (outer != nullptr && outer->unit_scope_.kind != Scope::Kind::Class) outer = outer->parent_;
    if (outer != nullptr) outer->static_attributes_.push_back(target.attr);
}

void Emitter::store_static_attributes() {
    ArenaVector<Identifier>& names = static_attributes_;
    std::sort(names.begin(), names.end(), [&](Identifier left, Identifier right) {
        arena_.budget().poll();
        return left->text < right->text;
    });
    names.erase(std::unique(names.begin(), names.end()), names.end());
    store_attribute("__static_attributes__", push_constant(constants_.add_names(names)));
}

void Emitter::generate_class_body(const ClassDef& definition) {
    store_attribute("__module__", push_result(Op::LoadName, constants_.add_string("__name__")));
    store_attribute("__qualname__", push_string(unit_.header.qualified_name));
    store_attribute("__firstlineno__", push_constant(constants_.add_integer(unit_.header.first_line)));
    if (!definition.type_params.empty()) {
        store_attribute("__type_params__",
                        push_result(Op::LoadFree, resolve(identifier(kTypeParametersVariable)).index));
    }
    constexpr Register kNamespace = 0;
    const Symbol* class_dict = unit_scope_.class_dict_cell;
    if (class_dict != nullptr) code_.emit(Op::StoreCell, class_dict->slot, kNamespace);
    generate_namespace_body(definition.body, true);
    code_.is_implicit = true;
    if (unit_scope_.annotations != nullptr) {
        const Register annotate = top();
        make_function(annotate, *unit_scope_.annotations, 0, annotate);
        store_attribute("__annotate_func__", annotate);
    }
    store_static_attributes();
    if (class_dict != nullptr) store_attribute("__classdictcell__", push_copy(class_dict->slot));
    if (const Symbol* cell = unit_scope_.class_cell) {
        store_attribute("__classcell__", push_copy(cell->slot));
        code_.emit(Op::Return, cell->slot);
    }
}

}  // namespace fathom::compiler
