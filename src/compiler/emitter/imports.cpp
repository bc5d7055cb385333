// The `import` statements.
#include "compiler/emitter/emitter.h"

namespace fathom::compiler {

// Only an import of a module's own body may be lazy, and not within `try`, whose handlers would miss its error.
Laziness Emitter::laziness_of(bool is_explicit, std::string_view form) {
    std::string_view place;
    if (scope_->kind != Scope::Kind::Module) place = scope_->kind == Scope::Kind::Class ? "classes" : "functions";
    if (is_within_try_) place = "try/except blocks";
    if (place.empty()) return is_explicit ? Laziness::Explicit : Laziness::Possible;
    if (is_explicit) fail({"lazy ", form, " not allowed inside ", place});
    return Laziness::Never;
}

Register Emitter::push_module(int32_t name, int32_t level, int32_t from_list, Laziness laziness) {
    const Register module = push_constant(constants_.add_integer(level));
    push_constant(from_list);
    produce(module, Op::Import, module, module, name, static_cast<uint8_t>(laziness));
    return module;
}

void Emitter::generate_import(const Import& statement) {
    const Laziness laziness = laziness_of(statement.is_lazy != 0, "import");
    for (const Alias* alias : statement.names) {
        const Register module = push_module(name_constant(alias->name), 0, constants_.add_none(), laziness);
        const std::string_view path = alias->name->text;
        size_t dot = path.find('.');
        const Identifier package = compilation_.identifiers.intern(path.substr(0, dot));
        // The import gives the outermost package, but `as` binds the innermost module.
        while (alias->asname != nullptr && dot != std::string_view::npos) {
            const size_t start = dot + 1;
            dot = path.find('.', start);
            code_.emit(Op::ImportFrom, module, module, constants_.add_string(path.substr(start, dot - start)));
        }
        store(alias->asname != nullptr ? alias->asname : package, module);
        code_.set_top(module);
    }
}

void Emitter::generate_import_from(const ImportFrom& statement) {
    const bool is_future = is_future_statement(statement);
    if (is_future && !compilation_.futures.includes(statement)) {
        fail({"from __future__ imports must occur at the beginning of the file"});
    }
    ArenaVector<Identifier> names(arena_);
    for (const Alias* alias : statement.names) names.push_back(alias->name);
    const bool is_star = names[0]->text == "*";
    const Laziness laziness = laziness_of(statement.is_lazy != 0, "from ... import");
    if (is_star && statement.is_lazy != 0) fail({"lazy from ... import * is not allowed"});
    const int32_t name = statement.module != nullptr ? name_constant(statement.module) : constants_.add_string("");
    const Register module = push_module(name, statement.level, constants_.add_names(names),
                                        is_star || is_future ? Laziness::Never : laziness);
    if (is_star) return code_.emit(Op::ImportStar, module);
    for (const Alias* alias : statement.names) {
        store(alias->asname != nullptr ? alias->asname : alias->name,
              push_result(Op::ImportFrom, module, name_constant(alias->name)));
        code_.set_top(module + 1);
    }
}

}  // namespace fathom::compiler
