// The class `code`. It describes a function, but shows no bytecode, and a program cannot make one.
#include "runtime/code/code.h"

#include <algorithm>
#include <utility>

#include "runtime/binding/binding.h"
#include "runtime/code/linked_code.h"
#include "runtime/code/outline.h"
#include "runtime/containers/dict.h"
#include "runtime/guard/lacks.h"
#include "runtime/guard/test_guard.h"
#include "runtime/protocols/iteration.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

template <bool WantsCells>
Result<Tuple*> local_names(Vm& vm, Code& self) {
    TRY(self.link(vm));
    List& names = *List::create(vm);
    for (size_t index = 0; index < self.local_count; ++index) {
        const LocalKind kind = self.local_kinds()[index];
        const bool is_parameter = (self.flags & kOptimized) != 0 && index < parameter_count(self);
        if (WantsCells ? kind == LocalKind::Cell : kind == LocalKind::Plain || is_parameter)
            names.append(vm, (*self.local_names)[index]);
    }
    if (WantsCells) TRY(sort_list(vm, names, {}, false));
    return Tuple::create(vm, names.values());
}

Result<size_t> get_local_count(Vm& vm, Code& self) { return TRY(local_names<false>(vm, self))->size(); }

Result<Tuple*> get_free_names(Vm& vm, Code& self) {
    TRY(self.link(vm));
    return self.free_names.get();
}

// The constants that instructions use as this kind of operand, each once, in order.
Result<List*> operands_of_kind(Vm& vm, Code& self, Operand kind, List& found) {
    TRY(self.link(vm));
    for (Instruction* each = self.entry; each != self.entry + self.instruction_count; each = following(each)) {
        const int32_t operands[] = {each->a, each->b, each->c};
        for (size_t index = 0; index < 3; ++index) {
            const Operand actual = info_of(each->op).operands[index];
            if (actual != kind && (kind != Operand::Constant || actual != Operand::Integer)) continue;
            const Value value = actual == Operand::Name      ? &name_operand(self, operands[index])
                                : actual == Operand::Integer ? integer_operand(operands[index])
                                                             : constant_operand(each);
            vm.poll_bytes(found.values().size_bytes());
            if (std::ranges::find(found.values(), value) == found.values().end()) found.append(vm, value);
        }
    }
    return &found;
}

Result<Tuple*> get_names(Vm& vm, Code& self) {
    if (is_veiled(vm, self, "code")) return vm.empty_tuple;
    return to_tuple(vm, TRY(operands_of_kind(vm, self, Operand::Name, *List::create(vm))));
}

Result<Tuple*> get_constants(Vm& vm, Code& self) {
    if (is_veiled(vm, self, "constants")) return vm.empty_tuple;
    List& constants = *List::create(vm);
    const UnitHeader header = self.unit().header();
    if (header.has_docstring) constants.append(vm, &intern(vm, header.docstring));
    TRY(operands_of_kind(vm, self, Operand::Constant, constants));
    for (size_t index = 0; index < self.children->size; ++index) constants.append(vm, &self.child(vm, index));
    return to_tuple(vm, &constants);
}

Str* get_filename(Vm& /*vm*/, Code& self) { return self.source->filename; }

size_t get_stack_size(Vm& /*vm*/, Code& self) { return self.register_count - self.local_count; }

// Tracers look at `co_code` to tell a start from a resumption, and a yield from a return. So while one is installed,
// it has an instruction of CPython's for each place, which says that much.
Result<Bytes*> get_bytecode(Vm& vm, Code& self) {
    if (!vm.is_tracing) {
        return mark_lack(
            vm, kAnyCPython,
            vm.raise(AttributeError,
                     "code objects have no CPython bytecode in Fathom; `fathom --disassemble` shows its own"));
    }
    constexpr uint8_t kResume = 128;
    constexpr uint8_t kNothing = 25;
    TRY(self.link(vm));
    const std::span places = Outline(vm, self).places();
    Bytes* bytes = Bytes::allocate(vm, 2 * places.size());
    vm.poll(places.size() / 8);
    for (size_t index = 0; index < places.size(); ++index) {
        const bool resumes = places[index].kind == Place::Kind::Resumption;
        bytes->data()[2 * index] = resumes || index == 0 ? kResume : kNothing;
        bytes->data()[2 * index + 1] = resumes ? 1 : 0;
    }
    return bytes;
}

// An iterator over what `describe` gives for each place, unless that is empty.
Result<Value> describe_places(Vm& vm, Code& self, FunctionRef<Value(const Outline&, uint32_t place)> describe) {
    TRY(self.link(vm));
    const Outline outline(vm, self);
    List& descriptions = *List::create(vm);
    for (uint32_t place = 0; place < outline.places().size(); ++place) {
        vm.poll();
        if (const Value description = describe(outline, place)) descriptions.append(vm, description);
    }
    return get_iterator(vm, &descriptions);
}

Value offset_of(uint32_t place) { return Value::small_int(2 * int64_t{place}); }

Result<Value> code_positions(Vm& vm, Code& self) {
    return describe_places(vm, self, [&](const Outline& outline, uint32_t place) -> Value {
        const SourceRange range = outline[place].range;
        return Tuple::of(vm, Value::small_int(range.line), Value::small_int(range.end_line),
                         Value::small_int(range.column), Value::small_int(range.end_column));
    });
}

// An instruction that belongs to no line continues the range before it.
Result<Value> code_lines(Vm& vm, Code& self) {
    uint32_t begin = 0;
    return describe_places(vm, self, [&](const Outline& outline, uint32_t place) -> Value {
        const uint32_t end = place + 1;
        const uint32_t line = outline[begin].range.line;
        if (end < outline.places().size() &&
            (outline[end].kind == Place::Kind::Implicit || outline[end].range.line == line))
            return {};
        return Tuple::of(vm, offset_of(std::exchange(begin, end)), offset_of(end), Value::small_int(line));
    });
}

Result<Value> code_branches(Vm& vm, Code& self) {
    return describe_places(vm, self, [&](const Outline& outline, uint32_t place) -> Value {
        const Op op = self.entry[outline[place].offset].op;
        if (outline[place].kind != Place::Kind::Instruction || !is_branch(op)) return {};
        return Tuple::of(vm, offset_of(place), offset_of(outline.destination(self, place, op == Op::ForNext)),
                         offset_of(outline.destination(self, place, op != Op::ForNext)));
    });
}

// For inspect.getclosurevars(): a pair for each name that is loaded, with whether it is a global or an attribute.
Result<List*> code_loaded_names(Vm& vm, Code& self) {
    List* loads = List::create(vm);
    if (is_veiled(vm, self, "code")) return loads;
    TRY(self.link(vm));
    for (Instruction* each = self.entry; each != self.entry + self.instruction_count; each = following(each)) {
        vm.poll();
        const bool is_global = each->op == Op::LoadGlobal;
        const auto& operands = info_of(each->op).operands;
        if (is_global || (operands[0] == Operand::Write && operands[2] == Operand::Name &&
                          info_of(each->op).caching == Caching::Cached)) {
            loads->append(vm,
                          Tuple::of(vm, &name_operand(self, is_global ? each->b : each->c), Value::boolean(is_global)));
        }
    }
    return loads;
}

Status replace_number(Vm& vm, uint32_t& field, Value value, std::string_view name) {
    if (!value) return {};
    const int64_t number = TRY(to_int64(vm, value));
    if (number < 0) return vm.raise(ValueError, "{} must be a positive integer", name);
    if (number > INT32_MAX) return vm.raise(OverflowError, "Python int too large to convert to C int");
    field = static_cast<uint32_t>(number);
    return {};
}

// The instructions depend on the other attributes, so those can only be given the values that they have.
Status check_unchanged(Vm& vm, Code& self, Str& name, Value value) {
    if (!to_utf8(vm, name).starts_with("co_"))
        return vm.raise(TypeError, "replace() got an unexpected keyword argument '{}'", name);
    const Value present = TRY(find_attribute(vm, &self, name));
    if (present && TRY(same_or_equal(vm, present, value))) return {};
    return mark_lack(vm, kAnyCPython, vm.raise(NotImplementedError, "code.replace() cannot change {} in Fathom", name));
}

Result<Code*> code_replace(Vm& vm, Code& self, Str* name, Str* qualified_name, Str* filename, Value first_line,
                           Value flags, Keywords others) {
    for (size_t index = 0; index < others.names.size(); ++index) {
        TRY(check_unchanged(vm, self, others.names[index].as<Str>(), others.values[index]));
    }
    Code* copy = copy_code(vm, self);
    if (name != nullptr) copy->name = name;
    if (qualified_name != nullptr) copy->qualified_name = qualified_name;
    TRY(replace_number(vm, copy->first_line, first_line, "co_firstlineno"));
    TRY(replace_number(vm, copy->flags, flags, "co_flags"));
    copy->line_shift += copy->first_line - self.first_line;
    // The instructions depend on the rest.
    constexpr uint32_t kStructural =
        kOptimized | kVariadic | kVariadicKeywords | kGenerator | kCoroutine | kAsyncGenerator;
    if (((copy->flags ^ self.flags) & kStructural) != 0) {
        return mark_lack(vm, kAnyCPython,
                         vm.raise(NotImplementedError, "code.replace() cannot change these co_flags in Fathom"));
    }
    if (filename != nullptr) {
        auto* source = vm.make<Source>();
        *source = *self.source;
        source->filename = filename;
        copy->source = source;
    }
    return copy;
}

bool have_same_unit(const Code& left, const Code& right) {
    const Source& first = *left.source;
    const Source& second = *right.source;
    return left.unit_offset == right.unit_offset &&
           (first.image == second.image || (first.image_owner != nullptr && second.image_owner != nullptr &&
                                            first.image_owner->view() == second.image_owner->view()));
}

template <bool IsEqual>
Value code_compare(Vm& /*vm*/, Code& self, Value other) {
    if (!other.is<Code>()) return Value::not_implemented();
    const auto& theirs = other.as<Code>();
    return Value::boolean((have_same_unit(self, theirs) && self.name->equals(*theirs.name) &&
                           self.flags == theirs.flags && self.first_line == theirs.first_line) == IsEqual);
}

size_t code_hash(Vm& /*vm*/, Code& self) {
    return self.name->hash() ^ size_t { self.unit_offset } << 8;
}

Str* code_repr(Vm& vm, Code& self) {
    return format_text(vm, "<code object {} at 0x{x}, file \"{}\", line {}>", self.name, identity_of(vm, &self),
                       self.source->filename, self.first_line);
}

constexpr Definition kDefinitions[] = {
    method<"__repr__(self, /)", code_repr>(),
    method<"__eq__(self, value, /)", code_compare<true>>(),
    method<"__ne__(self, value, /)", code_compare<false>>(),
    method<"__hash__(self, /)", code_hash>(),
    method<"co_positions(self, /)", code_positions>(),
    method<"co_lines(self, /)", code_lines>(),
    method<"co_branches(self, /)", code_branches>(),
    method<"_loaded_names(self, /)", code_loaded_names>(),
    method<"__replace__(self, /, *, co_name=?, co_qualname=?, co_filename=?, co_firstlineno=?, co_flags=?, **others)",
           code_replace>(),
    method<"replace(self, /, *, co_name=?, co_qualname=?, co_filename=?, co_firstlineno=?, co_flags=?, **others)",
           code_replace>(),
    member<"co_name", &Code::name>(),
    member<"co_qualname", &Code::qualified_name>(),
    member<"co_argcount", &Code::positional_count>(),
    member<"co_posonlyargcount", &Code::positional_only_count>(),
    member<"co_kwonlyargcount", &Code::keyword_only_count>(),
    member<"co_flags", &Code::flags>(),
    member<"co_firstlineno", &Code::first_line>(),
    property<"co_filename", get_filename>(),
    property<"co_varnames", local_names<false>>(),
    property<"co_cellvars", local_names<true>>(),
    property<"co_freevars", get_free_names>(),
    property<"co_nlocals", get_local_count>(),
    property<"co_names", get_names>(),
    property<"co_consts", get_constants>(),
    property<"co_stacksize", get_stack_size>(),
    property<"co_code", get_bytecode>(),
};

}  // namespace

constinit const ClassSpec Code::kClass = describe_class<Code>("code", kDefinitions, kWeakReferable);
constinit const ClassSpec Source::kClass = describe_class<Source>("source");

}  // namespace fathom
