#include "syntax/scopes/scope_builder.h"

#include "syntax/children.h"
#include "syntax/parser/parser.h"
#include "syntax/text.h"

namespace fathom::syntax {
namespace {

// For a scope in which a comprehension may not bind a name. Otherwise it is empty.
std::string_view describe_closed_scope(const Scope& scope) {
    switch (scope.kind) {
        case Scope::Kind::Class: return "in a class body";
        case Scope::Kind::TypeParameters: return "within the definition of a generic";
        case Scope::Kind::LazyValue:
            return scope.description == "a type alias" ? "in a type alias" : "in a TypeVar bound";
        default: return {};
    }
}

}  // namespace

Status ScopeBuilder::build(const Root& root) {
    within(Scope::Kind::Module, root, [&] {
        module_ = scope_;
        visit(&root);
    });
    return has_failed_ ? Status(Raised{}) : Status();
}

void ScopeBuilder::fail(const Range& range, std::initializer_list<std::string_view> parts) {
    if (!std::exchange(has_failed_, true)) diagnostics_.error = diagnostic_at(range, join(arena_, parts));
}

Symbol& ScopeBuilder::symbol_in(Scope& scope, Identifier name) {
    name = scope_->mangle(identifiers_, name);
    if (Symbol* known = scope.find(name)) return *known;
    scope.symbol_index.add(name->hash, scope.symbols.size());
    return *scope.symbols.emplace_back(arena_.make<Symbol>(name, &scope));
}

Symbol& ScopeBuilder::assign(Identifier name) {
    Symbol& symbol = symbol_in(*scope_, name);
    symbol.is_assigned = true;
    return symbol;
}

Scope& ScopeBuilder::open(Scope::Kind kind, const Node& node) {
    auto* inner = arena_.make<Scope>(arena_, kind, node, scope_);
    if (!is_unevaluated_) table_.add(inner);
    if (inner->host != inner) inner->host->inlined.push_back(inner);
    return *inner;
}

void ScopeBuilder::within(Scope& inner, FunctionRef<void()> visit_inside) {
    arena_.budget().guard_stack();
    const Position position = std::exchange(position_, {.is_in_iterable = position_.is_in_iterable});
    scope_ = &inner;
    visit_inside();
    scope_ = inner.parent;
    position_ = position;
}

// Values are visited before their targets, so that variables are numbered in the order that `locals()` shows.
void ScopeBuilder::visit(const Node* node) {
    if (node == nullptr) return;
    arena_.budget().guard_stack();
    arena_.budget().poll();
    const auto assign_if_named = [&](Identifier name) { return name != nullptr ? &assign(name) : nullptr; };
    switch (node->node_tag) {
        case Tag::Literal: return;
        case Tag::Name: return visit_name(node->as<Name>());
        case Tag::FunctionDef:
        case Tag::AsyncFunctionDef: return visit_function(node->as<FunctionDef>());
        case Tag::Lambda:
            visit_defaults(*node->as<Lambda>().args);
            return within(Scope::Kind::Function, *node, [&] {
                declare_parameters(*node->as<Lambda>().args);
                visit(node->as<Lambda>().body);
            });
        case Tag::ClassDef: return visit_class(node->as<ClassDef>());
        case Tag::TypeAlias: return visit_type_alias(node->as<TypeAlias>());
        case Tag::Assign: visit(node->as<Assign>().value); return visit_all(node->as<Assign>().targets);
        case Tag::For:
        case Tag::AsyncFor:
        case Tag::While:
        case Tag::If:
        case Tag::With:
        case Tag::AsyncWith:
        case Tag::Match:
        case Tag::Try:
        case Tag::TryStar: return visit_compound(node->as<Statement>());
        case Tag::AnnAssign: return visit_annotated_assignment(node->as<AnnAssign>());
        case Tag::Global:
        case Tag::Nonlocal: return visit_declaration(node->as<Global>());
        case Tag::ImportFrom:
            // Code generation has a better word for a star that is lazy.
            if (node->as<ImportFrom>().is_lazy != 0 && node->as<ImportFrom>().names[0]->name->text == "*") return;
            return for_each_child(arena_.budget(), *node, [this](const Node& alias) { visit(&alias); });
        case Tag::Alias: return visit_alias(node->as<Alias>());
        case Tag::NamedExpr: return visit_named_expression(node->as<NamedExpr>());
        case Tag::ListComp:
        case Tag::SetComp:
        case Tag::DictComp:
        case Tag::GeneratorExp: return visit_comprehension(node->as<Expression>());
        case Tag::Await:
        case Tag::Yield:
        case Tag::YieldFrom: visit_suspension(node->as<Expression>()); break;
        case Tag::ExceptHandler:
            if (Symbol* symbol = assign_if_named(node->as<ExceptHandler>().name)) symbol->is_deleted = true;
            break;
        case Tag::MatchStar: assign_if_named(node->as<MatchStar>().name); break;
        case Tag::MatchAs: assign_if_named(node->as<MatchAs>().name); break;
        case Tag::MatchMapping: assign_if_named(node->as<MatchMapping>().rest); break;
        default: break;
    }
    for_each_child(arena_.budget(), *node, [&](const Node& child) { visit(&child); });
}

void ScopeBuilder::visit_compound(const Statement& statement) {
    const bool was_conditional = std::exchange(position_.is_conditional, true);
    if (statement.is(Tag::AsyncFor) || statement.is(Tag::AsyncWith)) note_await();
    if (statement.is(Tag::For) || statement.is(Tag::AsyncFor)) {
        const auto& loop = statement.as<For>();
        visit(loop.iter);
        visit(loop.target);
        visit_all(loop.body);
        visit_all(loop.orelse);
    } else {
        for_each_child(arena_.budget(), statement, [&](const Node& child) { visit(&child); });
    }
    position_.is_conditional = was_conditional;
}

void ScopeBuilder::visit_name(const Name& name) {
    Symbol& symbol = symbol_in(*scope_, name.id);
    if (name.ctx == Context::Load) {
        symbol.is_read = true;
        if (name.id->text == "super" && !scope_->has_namespace()) implicit("__class__").is_read = true;
        if (scope_->visible_class != nullptr) implicit(kClassDictVariable).is_read = true;
    } else {
        symbol.is_assigned = true;
        symbol.is_deleted |= name.ctx == Context::Del;
    }
    if (position_.is_in_target) {
        if (symbol.is_global || symbol.is_nonlocal) {
            fail(name.range,
                 {"comprehension inner loop cannot rebind assignment expression target '", name.id->text, "'"});
        }
        symbol.is_loop_variable = true;
    }
}

void ScopeBuilder::visit_defaults(const Parameters& parameters) {
    visit_all(parameters.defaults);
    visit_all(parameters.kw_defaults);
}

// In the order of their registers.
void ScopeBuilder::declare_parameters(const Parameters& parameters) {
    const auto declare = [&](const Parameter& parameter) {
        arena_.budget().poll();
        if (std::exchange(symbol_in(*scope_, parameter.arg).is_parameter, true)) {
            fail(parameter.range, {"duplicate parameter '", parameter.arg->text, "' in function definition"});
        }
    };
    for (const auto& group : {parameters.posonlyargs, parameters.args, parameters.kwonlyargs}) {
        for (const Parameter* parameter : group) declare(*parameter);
    }
    if (parameters.vararg != nullptr) declare(*parameters.vararg);
    if (parameters.kwarg != nullptr) declare(*parameters.kwarg);
}

void ScopeBuilder::visit_function(const FunctionDef& definition) {
    visit_defaults(*definition.args);
    visit_all(definition.decorator_list);
    within_generic(definition, [&] {
        Scope* annotations = visit_signature(definition);
        within(Scope::Kind::Function, definition, [&] {
            scope_->annotations = annotations;
            scope_->is_coroutine = definition.is(Tag::AsyncFunctionDef);
            declare_parameters(*definition.args);
            visit_all(definition.body);
        });
    });
    assign(definition.name);
}

void ScopeBuilder::visit_class(const ClassDef& definition) {
    visit_all(definition.decorator_list);
    within_generic(definition, [&] {
        visit_all(definition.bases);
        visit_all(definition.keywords);
        within(Scope::Kind::Class, definition, [&] {
            if (!definition.type_params.empty()) {
                implicit(kTypeParametersVariable).is_read = true;
                implicit("__type_params__").is_assigned = true;
            }
            visit_all(definition.body);
        });
    });
    assign(definition.name);
}

void ScopeBuilder::visit_declaration(const Global& statement) {
    const bool is_global = statement.is(Tag::Global);
    const std::string_view word = is_global ? "global" : "nonlocal";
    for (const Identifier name : statement.names) {
        arena_.budget().poll();
        Symbol& symbol = symbol_in(*scope_, name);
        if (symbol.is_parameter) fail(statement.range, {"name '", name->text, "' is parameter and ", word});
        if (symbol.is_read) fail(statement.range, {"name '", name->text, "' is used prior to ", word, " declaration"});
        if (symbol.is_annotated) fail(statement.range, {"annotated name '", name->text, "' can't be ", word});
        if (symbol.is_assigned) {
            fail(statement.range, {"name '", name->text, "' is assigned to before ", word, " declaration"});
        }
        if (!symbol.is_global && !symbol.is_nonlocal) symbol.declaration = statement.range;
        (is_global ? symbol.is_global : symbol.is_nonlocal) = true;
        // The module's own code then uses the global too, even if it has a separate namespace.
        if (is_global) symbol_in(*module_, name).is_global = true;
    }
}

void ScopeBuilder::visit_alias(const Alias& alias) {
    const std::string_view name = (alias.asname != nullptr ? alias.asname : alias.name)->text;
    if (alias.name->text != "*") {
        symbol_in(*scope_, identifiers_.intern(name.substr(0, name.find('.')))).is_imported = true;
    } else if (scope_ != module_) {
        fail(alias.range, {"import * only allowed at module level"});
    }
}

void ScopeBuilder::visit_iterable(const Expression& iterable) {
    const bool was_in_iterable = std::exchange(position_.is_in_iterable, true);
    visit(&iterable);
    position_.is_in_iterable = was_in_iterable;
}

void ScopeBuilder::visit_comprehension(const Expression& node) {
    const ComprehensionParts parts = parts_of_comprehension(node);
    const bool is_generator = node.is(Tag::GeneratorExp);
    bool is_awaited = false;
    visit_iterable(*parts.clauses[0]->iter);
    within(is_generator ? Scope::Kind::Generator : Scope::Kind::Comprehension, node, [&] {
        scope_->is_generator = is_generator;
        if (is_generator) implicit(kGeneratorParameter).is_parameter = true;
        for (const ForClause* clause : parts.clauses) {
            position_.is_in_target = true;
            visit(clause->target);
            position_.is_in_target = false;
            if (clause != parts.clauses[0]) visit_iterable(*clause->iter);
            visit_all(clause->ifs);
            scope_->is_coroutine |= clause->is_async != 0;
        }
        visit(parts.value);
        visit(parts.element);
        is_awaited = scope_->is_coroutine && !is_generator;
    });
    if (!is_awaited) return;
    const bool can_await = scope_->is_comprehension() || scope_->is_coroutine || scope_ == module_;
    if (!can_await) fail(node.range, {"asynchronous comprehension outside of an asynchronous function"});
    note_await();
}

// A function says that it is a coroutine. A comprehension or a module becomes one by awaiting.
void ScopeBuilder::note_await() { scope_->is_coroutine |= scope_->is_comprehension() || scope_ == module_; }

// In a comprehension, the target belongs to the scope around all the comprehensions.
void ScopeBuilder::visit_named_expression(const NamedExpr& node) {
    reject_in_annotation_scope(node);
    if (position_.is_in_iterable) {
        fail(node.range, {"assignment expression cannot be used in a comprehension iterable expression"});
    }
    visit(node.value);
    const auto& target = node.target->as<Name>();
    Scope* owner = scope_;
    for (; owner->is_comprehension() || owner->kind == Scope::Kind::Annotations; owner = owner->parent) {
        const Symbol* symbol = owner->find(scope_->mangle(identifiers_, target.id));
        if (symbol != nullptr && symbol->is_loop_variable && symbol->is_assigned) {
            fail(target.range,
                 {"assignment expression cannot rebind comprehension iteration variable '", target.id->text, "'"});
        }
    }
    Symbol& variable = symbol_in(*owner, target.id);
    variable.is_assigned_in_expression = true;
    if (owner != scope_) {
        if (const std::string_view place = describe_closed_scope(*owner); !place.empty()) {
            fail(target.range, {"assignment expression within a comprehension cannot be used ", place});
        }
        (owner == module_ ? variable.is_global : variable.is_assigned) = true;
        Symbol& inner = symbol_in(*scope_, target.id);
        (variable.is_global ? inner.is_global : inner.is_nonlocal) = true;
        inner.declaration = target.range;
    }
    visit_name(target);
}

void ScopeBuilder::visit_suspension(const Expression& node) {
    reject_in_annotation_scope(node);
    if (node.is(Tag::Await)) return note_await();
    scope_->is_generator = true;
    if (scope_->is_comprehension()) fail(node.range, {"'yield' inside ", describe(scope_->node->as<Expression>())});
}

}  // namespace fathom::syntax
