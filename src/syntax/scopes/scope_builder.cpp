#include "syntax/scopes/scope_builder.h"

#include "syntax/children.h"
#include "syntax/parser/parser.h"
#include "syntax/text.h"

namespace fathom::syntax {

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
    name = identifiers_.mangle(scope_->class_name, name);
    if (Symbol* known = scope.find(name)) return *known;
    scope.symbol_index.add(name->hash, scope.symbols.size());
    return *scope.symbols.emplace_back(arena_.make<Symbol>(name, &scope));
}

Symbol& ScopeBuilder::assign(Identifier name) {
    Symbol& symbol = symbol_in(*scope_, name);
    symbol.is_assigned = true;
    return symbol;
}

void ScopeBuilder::within(Scope::Kind kind, const Node& node, FunctionRef<void()> visit_inside) {
    arena_.budget().guard_stack();
    auto* inner = arena_.make<Scope>(arena_, kind, node, scope_);
    const bool was_in_annotation = is_in_annotation_;
    is_in_annotation_ |= kind == Scope::Kind::Annotation;
    if (!is_in_annotation_) table_.add(inner);
    if (inner->host != inner) inner->host->inlined.push_back(inner);
    const Position position = std::exchange(position_, {position_.is_in_iterable, false});
    scope_ = inner;
    visit_inside();
    scope_ = inner->parent;
    position_ = position;
    is_in_annotation_ = was_in_annotation;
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
        case Tag::AsyncFunctionDef:
            visit_function(*node, *node->as<FunctionDef>().args, &node->as<FunctionDef>());
            assign(node->as<FunctionDef>().name);
            return;
        case Tag::Lambda: return visit_function(*node, *node->as<Lambda>().args, nullptr);
        case Tag::ClassDef: {
            const auto& definition = node->as<ClassDef>();
            visit_all(definition.decorator_list);
            visit_all(definition.bases);
            visit_all(definition.keywords);
            within(Scope::Kind::Class, *node, [&] { visit_all(definition.body); });
            assign(definition.name);
            return;
        }
        case Tag::Assign: visit(node->as<Assign>().value); return visit_all(node->as<Assign>().targets);
        case Tag::For:
        case Tag::AsyncFor: {
            const auto& loop = node->as<For>();
            if (node->is(Tag::AsyncFor)) note_await();
            visit(loop.iter);
            visit(loop.target);
            visit_all(loop.body);
            return visit_all(loop.orelse);
        }
        case Tag::AnnAssign: return visit_annotated_assignment(node->as<AnnAssign>());
        case Tag::Global:
        case Tag::Nonlocal: return visit_declaration(node->as<Global>());
        case Tag::Alias: return visit_alias(node->as<Alias>());
        case Tag::NamedExpr: return visit_named_expression(node->as<NamedExpr>());
        case Tag::ListComp:
        case Tag::SetComp:
        case Tag::DictComp:
        case Tag::GeneratorExp: return visit_comprehension(node->as<Expression>());
        case Tag::Await:
        case Tag::Yield:
        case Tag::YieldFrom: visit_suspension(node->as<Expression>()); break;
        case Tag::AsyncWith: note_await(); break;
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

void ScopeBuilder::visit_name(const Name& name) {
    Symbol& symbol = symbol_in(*scope_, name.id);
    if (name.ctx == Context::Load) {
        symbol.is_read = true;
        if (name.id->text == "super" && !scope_->has_namespace()) {
            symbol_in(*scope_, identifiers_.intern("__class__")).is_read = true;
        }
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

// `definition` is null for a lambda.
void ScopeBuilder::visit_function(const Node& node, const Parameters& parameters, const FunctionDef* definition) {
    const auto for_each_parameter = [&](FunctionRef<void(const Parameter&)> act) {
        for (const auto& group : {parameters.posonlyargs, parameters.args, parameters.kwonlyargs}) {
            for (const Parameter* parameter : group) act(*parameter);
        }
        if (parameters.vararg != nullptr) act(*parameters.vararg);
        if (parameters.kwarg != nullptr) act(*parameters.kwarg);
    };
    visit_all(parameters.defaults);
    visit_all(parameters.kw_defaults);
    if (definition != nullptr) {
        for_each_parameter([&](const Parameter& parameter) { visit_annotation(parameter.annotation); });
        visit_annotation(definition->returns);
        visit_all(definition->decorator_list);
    }
    within(Scope::Kind::Function, node, [&] {
        scope_->is_coroutine = node.is(Tag::AsyncFunctionDef);
        for_each_parameter([&](const Parameter& parameter) {
            arena_.budget().poll();
            if (std::exchange(symbol_in(*scope_, parameter.arg).is_parameter, true)) {
                fail(parameter.range, {"duplicate argument '", parameter.arg->text, "' in function definition"});
            }
        });
        definition != nullptr ? visit_all(definition->body) : visit(node.as<Lambda>().body);
    });
}

void ScopeBuilder::visit_annotation(const Expression* annotation) {
    if (annotation == nullptr || !postpones_annotations_) return visit(annotation);
    within(Scope::Kind::Annotation, *annotation, [&] { visit(annotation); });
}

void ScopeBuilder::visit_annotated_assignment(const AnnAssign& statement) {
    scope_->has_annotations = true;
    visit(statement.value);
    if (const auto* name = statement.target->if_is<Name>()) {
        Symbol& symbol = symbol_in(*scope_, name->id);
        if ((symbol.is_global || symbol.is_nonlocal) && scope_ != module_ && statement.simple != 0) {
            fail(statement.range,
                 {"annotated name '", name->id->text, "' can't be ", symbol.is_global ? "global" : "nonlocal"});
        }
        symbol.is_annotated |= statement.simple != 0;
        symbol.is_assigned |= statement.simple != 0 || statement.value != nullptr;
    } else {
        visit(statement.target);
    }
    visit_annotation(statement.annotation);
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
        if (is_generator) symbol_in(*scope_, identifiers_.intern(kGeneratorParameter)).is_parameter = true;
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
    if (is_awaited) note_await();
}

// A function says that it is a coroutine. A comprehension or a module becomes one by awaiting.
void ScopeBuilder::note_await() { scope_->is_coroutine |= scope_->is_comprehension() || scope_ == module_; }

void ScopeBuilder::reject_in_annotation(const Expression& node) {
    if (scope_->kind != Scope::Kind::Annotation) return;
    fail(node.range, {"'", describe(node), "' can not be used within an annotation"});
}

// In a comprehension, the target belongs to the scope around all the comprehensions.
void ScopeBuilder::visit_named_expression(const NamedExpr& node) {
    reject_in_annotation(node);
    if (position_.is_in_iterable) {
        fail(node.range, {"assignment expression cannot be used in a comprehension iterable expression"});
    }
    visit(node.value);
    const auto& target = node.target->as<Name>();
    Scope* owner = scope_;
    for (; owner->is_comprehension(); owner = owner->parent) {
        const Symbol* symbol = owner->find(identifiers_.mangle(scope_->class_name, target.id));
        if (symbol != nullptr && symbol->is_loop_variable && symbol->is_assigned) {
            fail(target.range,
                 {"assignment expression cannot rebind comprehension iteration variable '", target.id->text, "'"});
        }
    }
    Symbol& variable = symbol_in(*owner, target.id);
    variable.is_assigned_in_expression = true;
    if (owner != scope_) {
        if (owner->kind == Scope::Kind::Class) {
            fail(target.range, {"assignment expression within a comprehension cannot be used in a class body"});
        }
        (owner == module_ ? variable.is_global : variable.is_assigned) = true;
        Symbol& inner = symbol_in(*scope_, target.id);
        (variable.is_global ? inner.is_global : inner.is_nonlocal) = true;
        inner.declaration = target.range;
    }
    visit_name(target);
}

void ScopeBuilder::visit_suspension(const Expression& node) {
    reject_in_annotation(node);
    if (node.is(Tag::Await)) return note_await();
    scope_->is_generator = true;
    if (scope_->is_comprehension()) fail(node.range, {"'yield' inside ", describe(scope_->node->as<Expression>())});
}

}  // namespace fathom::syntax
