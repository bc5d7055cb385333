#include "interpreter/frame_variables.h"

#include "interpreter/generator.h"
#include "runtime/code/outline.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom {

Value FrameVariables::own_namespace() const {
    const Value* registers = frame_.registers();
    return registers != nullptr && (frame_.code->flags & kOptimized) == 0 ? registers[0] : Value();
}

// A class body's free variables are not its own.
size_t FrameVariables::count() const {
    const Code& code = *frame_.code;
    return code.local_count + ((code.flags & kOptimized) != 0 ? code.free_count : 0);
}

Str& FrameVariables::name_of(size_t variable) const {
    const Code& code = *frame_.code;
    return (variable < code.local_count ? (*code.local_names)[variable]
                                        : (*code.free_names)[variable - code.local_count])
        .as<Str>();
}

bool FrameVariables::is_hidden(size_t variable) const {
    return variable < frame_.code->local_count && frame_.code->local_kinds()[variable] >= LocalKind::Hidden;
}

Cell* FrameVariables::cell_of(size_t variable) const {
    const Code& code = *frame_.code;
    if (variable >= code.local_count) return &(*frame_.closure)[variable - code.local_count].as<Cell>();
    const LocalKind kind = code.local_kinds()[variable];
    const Value local = frame_.registers()[variable];
    return local && (kind == LocalKind::Cell || kind == LocalKind::HiddenCell) ? local.try_as<Cell>() : nullptr;
}

Value FrameVariables::get(size_t variable) const {
    if (frame_.registers() == nullptr) return {};
    if ((frame_.code->flags & kOptimized) == 0 && (variable == 0 || !is_hidden(variable))) return {};
    const Cell* cell = cell_of(variable);
    const Value value = cell != nullptr ? Value(cell->value) : frame_.registers()[variable];
    if (!value || !is_hidden(variable)) return value;
    // An exception leaves the variables of a comprehension as they were.
    const Outline outline(vm_, *frame_.code);
    return outline[frame_.place(vm_)].is_in_comprehension ? value : Value();
}

void FrameVariables::set(size_t variable, Value value) const {
    if (frame_.registers() == nullptr) return;
    if (Cell* cell = cell_of(variable)) {
        cell->value = value;
    } else if (frame_.generator == nullptr && frame_.frame == nullptr) {
        (*frame_.last_locals)[variable] = value;
    } else {
        discard_compiled_code(vm_, *frame_.code);
        frame_.registers()[variable] = value;
        if (frame_.generator != nullptr) record_store(frame_.generator.get());
    }
}

bool FrameVariables::has_comprehension_variables() const {
    for (size_t variable = 0; variable < frame_.code->local_count; ++variable) {
        vm_.poll();
        if (is_hidden(variable) && get(variable)) return true;
    }
    return false;
}

Status FrameVariables::copy_to(Dict& dict) const {
    for (size_t variable = 0; variable < count(); ++variable) {
        vm_.poll();
        const Value value = get(variable);
        // The variable of a comprehension comes before a free one of the same name, and shadows it.
        if (value && (variable < frame_.code->local_count || !dict.get(name_of(variable)))) {
            dict.set(vm_, name_of(variable), value);
        }
    }
    return frame_.extra_locals != nullptr ? dict.update(vm_, frame_.extra_locals) : Status();
}

Result<Value> FrameVariables::snapshot() const {
    const Value names = own_namespace();
    if (names && !has_comprehension_variables()) return names;
    Dict* copy = Dict::create(vm_);
    if (names) TRY(copy->update_from_mapping(vm_, names));
    TRY(copy_to(*copy));
    return copy;
}

Result<size_t> FrameVariables::find(Value key, bool is_for_reading) const {
    const Hash hash = TRY(hash_of(vm_, key));
    size_t found = kMissing;
    for (size_t variable = 0; variable < count(); ++variable) {
        vm_.poll();
        Str& name = name_of(variable);
        if (TRY(hash_of(vm_, &name)) != hash || !TRY(same_or_equal(vm_, &name, key))) continue;
        const bool is_bound = static_cast<bool>(get(variable));
        if (is_hidden(variable) && is_bound) found = variable;
        const bool is_own = !is_hidden(variable) && (frame_.code->flags & kOptimized) != 0;
        if (is_own && found == kMissing && (is_bound || !is_for_reading)) found = variable;
    }
    return found;
}

Result<Value> current_locals(Vm& vm) {
    if (Dict* substitute = substitute_for_frame(vm)) return substitute;
    const Value object = frame_object_at(vm, 0);
    return object ? FrameVariables(vm, object.as<FrameObject>()).snapshot() : object;
}

}  // namespace fathom
