// Reading, writing and deleting names.
#include "compiler/emitter/emitter.h"

namespace fathom::compiler {

Emitter::Variable Emitter::resolve(Identifier name) {
    using enum Variable::Access;
    name = mangled(name);
    const Symbol* symbol = scope_->find(name);
    const Symbol* definition = symbol != nullptr ? symbol->definition : nullptr;
    const bool is_member_first = scope_->visible_class != nullptr && symbol != nullptr && !symbol->is_global &&
                                 name->text != kClassDictVariable && name->text != kConditionsVariable;
    if (definition == nullptr) {
        if (is_member_first) return {MemberOrGlobal, 0, name};
        // A comprehension sees the namespace of a module, but not that of a class.
        const bool sees_namespace = scope_->has_namespace() || unit_scope_.kind == Scope::Kind::Module;
        const bool is_global = !sees_namespace || (symbol != nullptr && symbol->is_global);
        return {is_global ? Global : Namespace, 0, name};
    }
    if (definition == symbol && scope_->has_namespace()) return {Namespace, 0, name};
    if (definition->scope->host != &unit_scope_) {
        return {is_member_first ? MemberOrFree : Free, static_cast<int32_t>(unit_scope_.free_index(*definition)), name,
                definition};
    }
    return {definition->is_captured ? Cell : Local, definition->slot, name, definition};
}

// The register of a name that lives in one, and can be written there directly.
std::optional<Register> Emitter::local_of(const Expression& node) {
    return node.is(Tag::Name) ? local_of(node.as<Name>().id) : std::nullopt;
}

std::optional<Register> Emitter::local_of(Identifier name) {
    const Variable variable = resolve(name);
    if (variable.access != Variable::Access::Local || name->text == "__debug__") return {};
    return variable.index;
}

Register Emitter::read_local(Register local) {
    code_.visit_line();
    if (!code_.is_surely_bound(local)) code_.emit(Op::CheckBound, local);
    return local;
}

void Emitter::load(const Variable& variable, Register into) {
    const auto name = [&] { return constants_.add_name(variable.name); };
    const auto class_dict = [&] { return resolve(identifier(kClassDictVariable)).index; };
    switch (variable.access) {
        case Variable::Access::Local: return produce_copy(top(), into, read_local(variable.index));
        case Variable::Access::Cell: return produce(top(), Op::LoadCell, into, variable.index);
        case Variable::Access::Global: return produce(top(), Op::LoadGlobal, into, name());
        case Variable::Access::Namespace: return produce(top(), Op::LoadName, into, name());
        case Variable::Access::MemberOrGlobal:
            return produce(top(), Op::LoadMemberOrGlobal, into, name(), class_dict());
        case Variable::Access::MemberOrFree:
            return produce(top(), Op::LoadMemberOrFree, into, variable.index, class_dict());
        case Variable::Access::Free:
            if (scope_->has_namespace()) return produce(top(), Op::LoadNameOrFree, into, name(), variable.index);
            return produce(top(), Op::LoadFree, into, variable.index);
    }
}

void Emitter::check_assignable(Identifier name, std::string_view verb) {
    if (name->text == "__debug__") fail({"cannot ", verb, " __debug__"});
}

void Emitter::store(Identifier name, Register value) {
    check_assignable(name);
    const Variable variable = resolve(name);
    switch (variable.access) {
        case Variable::Access::Local: return code_.move(variable.index, value);
        case Variable::Access::Cell: return code_.emit(Op::StoreCell, variable.index, value);
        case Variable::Access::Free: return code_.emit(Op::StoreFree, variable.index, value);
        case Variable::Access::Global: return code_.emit(Op::StoreGlobal, value, name_constant(name));
        default: return code_.emit(Op::StoreName, value, name_constant(name));
    }
}

void Emitter::erase(Identifier name) {
    check_assignable(name, "delete");
    const Variable variable = resolve(name);
    switch (variable.access) {
        case Variable::Access::Local: return code_.emit(Op::Clear, read_local(variable.index), 0, 0, 1);
        case Variable::Access::Cell: return code_.emit(Op::DeleteCell, variable.index);
        case Variable::Access::Free: return code_.emit(Op::DeleteFree, variable.index);
        case Variable::Access::Global: return code_.emit(Op::DeleteGlobal, 0, name_constant(name));
        default: return code_.emit(Op::DeleteName, 0, name_constant(name));
    }
}

// Like erase(), but the name need not be bound.
void Emitter::unbind(Identifier name) {
    if (const std::optional<Register> local = local_of(name)) return code_.emit(Op::Clear, *local);
    const Register none = push_none();
    store(name, none);
    code_.set_top(none);
    erase(name);
}

void Emitter::push_cell(const Symbol& variable) {
    if (variable.scope->host == &unit_scope_) {
        push_copy(variable.slot);
    } else {
        push_result(Op::LoadClosure, static_cast<int32_t>(unit_scope_.free_index(variable)));
    }
}

}  // namespace fathom::compiler
