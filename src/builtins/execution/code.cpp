// The class `code`. It describes a function, but shows no bytecode, and a program cannot make one.
#include "runtime/code/code.h"

#include <algorithm>

#include "runtime/binding/binding.h"
#include "runtime/code/linked_code.h"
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
    if ((self.flags & kOptimized) != 0)
        constants.append(vm, header.has_docstring ? Str::from_utf8(vm, header.docstring) : Value::none());
    TRY(operands_of_kind(vm, self, Operand::Constant, constants));
    for (size_t index = 0; index < self.children->size; ++index) constants.append(vm, &self.child(vm, index));
    return to_tuple(vm, &constants);
}

Str* get_filename(Vm& /*vm*/, Code& self) { return self.source->filename; }

size_t get_stack_size(Vm& /*vm*/, Code& self) { return self.register_count - self.local_count; }

Result<Value> get_bytecode(Vm& vm, Code& /*self*/) {
    return mark_lack(vm, kAnyCPython,
                     vm.raise(AttributeError,
                              "code objects have no CPython bytecode in Fathom; `fathom --disassemble` shows its own"));
}

// One entry for each offset, which is half of `tb_lasti`.
Result<Value> code_positions(Vm& vm, Code& self) {
    TRY(self.link(vm));
    List& positions = *List::create(vm);
    for (uint32_t offset = 0; offset < self.instruction_count; ++offset) {
        vm.poll();
        const SourceRange range = position_at(vm, self, offset);
        positions.append(vm, Tuple::of(vm, Value::small_int(range.line), Value::small_int(range.end_line),
                                       Value::small_int(range.column), Value::small_int(range.end_column)));
    }
    return get_iterator(vm, &positions);
}

Result<Value> code_lines(Vm& vm, Code& self) {
    TRY(self.link(vm));
    List& lines = *List::create(vm);
    for (uint32_t begin = 0, end = 0; begin < self.instruction_count; begin = end) {
        const uint32_t line = position_at(vm, self, begin).line;
        while (end < self.instruction_count && position_at(vm, self, end).line == line) ++end;
        vm.poll(end - begin);
        lines.append(vm, Tuple::of(vm, Value::small_int(2 * begin), Value::small_int(2 * end), Value::small_int(line)));
    }
    return get_iterator(vm, &lines);
}

Result<Code*> code_replace(Vm& vm, Code& self, Str* name, Str* qualified_name, Str* filename, Value first_line,
                           Value flags, Keywords others) {
    if (!others.empty()) {
        return mark_lack(
            vm, kAnyCPython,
            vm.raise(NotImplementedError, "code.replace() cannot change {} in Fathom", others.names[0].as<Str>()));
    }
    Code* copy = copy_code(vm, self);
    if (name != nullptr) copy->name = name;
    if (qualified_name != nullptr) copy->qualified_name = qualified_name;
    if (first_line) copy->first_line = static_cast<uint32_t>(TRY(to_int64(vm, first_line)));
    if (flags) copy->flags = static_cast<uint32_t>(TRY(to_int64(vm, flags)));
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
