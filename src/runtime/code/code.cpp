// Making a Code from its stored unit, linking it, and finding positions in it.
#include "runtime/code/code.h"

#include <algorithm>
#include <cstring>

#include "runtime/binding/module.h"
#include "runtime/code/builtins_lookup.h"
#include "runtime/code/linked_code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/execution/depth_observer.h"
#include "runtime/execution/timeline.h"
#include "runtime/internals.h"
#include "runtime/numbers/numbers.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

// Text that could be a name or a key is interned, so that comparing it is usually comparing addresses.
Str* load_string(Vm& vm, std::string_view text) {
    constexpr size_t kLongestInterned = 64;
    return text.size() <= kLongestInterned ? &intern(vm, text) : Str::from_utf8(vm, text);
}

Result<Value> load_big_integer(Vm& vm, std::string_view text) {
    // The compiler has applied the limit on digits that held when it ran.
    return parse_integer(vm, text, 0, DigitLimit::Waived);
}

Result<Value> load_constant(Vm& vm, const Constant& constant, SlotArray& earlier) {
    switch (constant.kind) {
        case ConstantKind::None: return Value::none();
        case ConstantKind::True: return Value::boolean(true);
        case ConstantKind::False: return Value::boolean(false);
        case ConstantKind::Ellipsis: return Value::ellipsis();
        case ConstantKind::Integer: return make_int(vm, constant.integer);
        case ConstantKind::BigInteger: return load_big_integer(vm, constant.text);
        case ConstantKind::Float: return make_float(vm, constant.real);
        case ConstantKind::Complex: return make_complex(vm, constant.real, constant.imaginary);
        case ConstantKind::String: return load_string(vm, constant.text);
        case ConstantKind::Bytes: return Bytes::create(vm, constant.text);
        case ConstantKind::Tuple:
        case ConstantKind::FrozenSet: break;
    }
    Tuple* items = Tuple::allocate(vm, constant.items.size());
    for (size_t index = 0; index < items->size(); ++index) items->slots()[index] = earlier[constant.items[index]];
    if (constant.kind == ConstantKind::Tuple) return items;
    Set* set = Set::create_frozen(vm);
    TRY(set->update(vm, items));
    return set;
}

template <class Item, class NameOf>
Tuple* load_names(Vm& vm, std::span<const Item> items, const NameOf& name_of) {
    Tuple* names = Tuple::allocate(vm, items.size());
    for (size_t index = 0; index < items.size(); ++index) names->slots()[index] = &intern(vm, name_of(items[index]));
    return names;
}

// How many Charge instructions come before each instruction: one under a depth observer, or else none.
uint32_t charges_in(Vm& vm, const Code& code) {
    return (code.entry != nullptr ? code.entry->op == Op::Charge : vm.internals().depth_observer != nullptr) ? 1 : 0;
}

// Where each instruction begins once caches and charges have been put in, with one more entry for the end.
ArenaVector<uint32_t> linked_offsets(Arena& arena, std::span<const Instruction> instructions, uint32_t charges) {
    ArenaVector<uint32_t> offsets(instructions.size() + 1, 0, arena);
    for (size_t index = 0; index < instructions.size(); ++index) {
        offsets[index + 1] =
            offsets[index] + charges + (info_of(instructions[index].op).caching == Caching::Cached ? 2 : 1);
    }
    return offsets;
}

void link_operands(Vm& vm, Instruction& instruction, uint32_t offset, const uint32_t* offsets, SlotArray& constants) {
    int32_t* const operands[] = {&instruction.a, &instruction.b, &instruction.c};
    for (size_t index = 0; index < 3; ++index) {
        int32_t& operand = *operands[index];
        switch (info_of(instruction.op).operands[index]) {
            case Operand::Read:
            case Operand::Write: operand *= int32_t{sizeof(Value)}; break;
            case Operand::Integer: operand = static_cast<int32_t>(Value::small_int(operand).word()); break;
            case Operand::Target:
                operand = static_cast<int32_t>(offsets[operand] - offset) * int32_t{sizeof(Instruction)};
                break;
            case Operand::Constant:
                *reinterpret_cast<Value*>(&instruction.b) = constants[static_cast<size_t>(operand)];
                break;
            case Operand::Name: {
                Slot& name = constants[static_cast<size_t>(operand)];
                name = &intern(vm, name.as<Str>());
                break;
            }
            default: break;
        }
    }
}

// Whether the item of a ForNext goes straight into an UnpackPair, by way of a temporary.
bool is_only_unpacked(const Instruction& loop, const Instruction& body, uint32_t local_count) {
    return body.op == Op::UnpackPair && body.c == loop.a && static_cast<uint32_t>(loop.a) >= local_count;
}

// Code::positions holds a range for each offset.
std::span<const SourceRange> load_positions(Vm& vm, Code& code) {
    if (code.positions == nullptr) {
        Arena arena(vm);
        const ArenaVector<uint32_t> offsets =
            linked_offsets(arena, code.unit().body(arena).instructions, charges_in(vm, code));
        const UnitPositions stored = code.unit().positions(arena);
        ByteBuffer* buffer = ByteBuffer::create(vm, offsets.back() * sizeof(SourceRange));
        auto* ranges = buffer->data<SourceRange>();
        for (size_t index = 0; index < stored.ranges.size(); ++index) {
            std::fill(ranges + offsets[index], ranges + offsets[index + 1],
                      with_lines_moved(code, stored.ranges[index]));
        }
        code.positions = buffer;
    }
    return {code.positions->data<SourceRange>(), code.positions->size / sizeof(SourceRange)};
}

// A twin differs from its original only in where its globals are.
void link_like(Vm& vm, Code& twin, const Code& original) {
    twin.constants = original.constants;
    twin.local_names = original.local_names;
    twin.free_names = original.free_names;
    twin.children = SlotArray::create(vm, original.children->size);
    twin.linked = ByteBuffer::create(vm, original.linked->size);
    std::memcpy(twin.linked->data(), original.linked->data(), original.linked->size);
    twin.instruction_count = original.instruction_count;
    twin.handler_count = original.handler_count;
    twin.plain_argument_count = original.plain_argument_count;
    twin.entry = twin.linked->data<Instruction>();
    for (Instruction* each = twin.entry; each != twin.entry + twin.instruction_count; each = following(each)) {
        const Op op = each->op;
        if (op == Op::LoadGlobal || op == Op::StoreGlobal || op == Op::LoadName || op == Op::StoreName) {
            cache_of<GlobalCache>(each) = {};
        }
    }
}

}  // namespace

Code* Code::create(Vm& vm, Source& source, const StoredUnit& unit) {
    const UnitHeader header = unit.header();
    auto* code = vm.make<Code>();
    code->plain_argument_count = kNoPlainCall;
    code->local_count = header.local_count;
    code->register_count = header.register_count;
    code->positional_count = header.positional_count;
    code->positional_only_count = header.positional_only_count;
    code->keyword_only_count = header.keyword_only_count;
    code->free_count = header.free_count;
    code->flags = header.flags;
    code->first_line = header.first_line;
    code->unit_offset = unit.offset();
    code->source = &source;
    code->name = &intern(vm, header.name);
    code->qualified_name =
        header.qualified_name == header.name ? code->name.get() : Str::from_utf8(vm, header.qualified_name);
    return code;
}

Status Code::link(Vm& vm) {
    if (entry != nullptr) return {};
    if (original != nullptr && original->entry != nullptr && original->flags == flags &&
        vm.internals().depth_observer == nullptr) {
        link_like(vm, *this, *original);
        return {};
    }
    const Budget::Uncounted uncounted(vm);
    Arena arena(vm);
    const UnitBody body = unit().body(arena);
    const uint32_t charges = charges_in(vm, *this);
    const ArenaVector<uint32_t> offsets = linked_offsets(arena, body.instructions, charges);
    if (offsets.back() > INT32_MAX / sizeof(Instruction) || register_count > INT32_MAX / sizeof(Value)) {
        return vm.raise_memory_error();
    }
    constants = SlotArray::create(vm, body.constants.size());
    for (size_t index = 0; index < body.constants.size(); ++index) {
        vm.poll();
        (*constants)[index] = TRY(load_constant(vm, body.constants[index], *constants));
    }
    local_names = load_names(vm, body.locals, [](const Local& local) { return local.name; });
    free_names = load_names(vm, body.free_names, [](std::string_view text) { return text; });
    children = SlotArray::create(vm, unit().child_count());

    linked =
        ByteBuffer::create(vm, offsets.back() * sizeof(Instruction) + body.handlers.size_bytes() + body.locals.size());
    auto* instructions = linked->data<Instruction>();
    for (size_t index = 0; index < body.instructions.size(); ++index) {
        const uint32_t offset = offsets[index] + charges;
        if (charges != 0) instructions[offsets[index]] = {Op::Charge, 0, body.instructions[index].live, 0, 0, 0};
        instructions[offset] = body.instructions[index];
        if (Instruction& loop = instructions[offset]; loop.op == Op::ForNext && charges == 0) {
            loop.flag = is_only_unpacked(loop, body.instructions[static_cast<size_t>(loop.c)], local_count) ? 1 : 0;
        }
        link_operands(vm, instructions[offset], offset, offsets.data(), *constants);
    }
    auto* handler = reinterpret_cast<Handler*>(instructions + offsets.back());
    for (const Handler& stored : body.handlers) {
        *handler++ = {offsets[stored.begin], offsets[stored.end], offsets[stored.target], stored.exception_register};
    }
    std::ranges::transform(body.locals, reinterpret_cast<LocalKind*>(handler), &Local::kind);

    instruction_count = offsets.back();
    handler_count = static_cast<uint32_t>(body.handlers.size());
    const bool is_plain =
        keyword_only_count == 0 && (flags & (kVariadic | kVariadicKeywords | kOptimized)) == kOptimized;
    if (is_plain) plain_argument_count = positional_count;
    vm.internals().most_registers = std::max<size_t>(vm.internals().most_registers, register_count);
    entry = instructions;
    if (charges != 0) vm.internals().depth_observer->annotate(*this);
    // A replay looks for places where it cannot allocate.
    if (source->has_milestones && vm.internals().timeline->is_replaying) load_positions(vm, *this);
    return {};
}

Code& Code::child(Vm& vm, size_t index) {
    Slot& known = (*children)[index];
    if (!known) {
        vm.guard_stack();
        Code* made = create(vm, *source, unit().child(static_cast<uint32_t>(index)));
        made->globals = globals.get();
        made->builtins = builtins.get();
        if (original != nullptr && original->entry != nullptr) made->original = &original->child(vm, index);
        known = made;
    }
    return known.as<Code>();
}

Code* copy_code(Vm& vm, Code& code) {
    Code* copy = Code::create(vm, *code.source, code.unit());
    copy->flags = code.flags;
    copy->first_line = code.first_line;
    copy->line_shift = code.line_shift;
    copy->name = code.name;
    copy->qualified_name = code.qualified_name;
    return copy;
}

void name_generators_after(Vm& vm, Function& function) {
    Code& code = *function.code;
    if ((code.flags & (kGenerator | kCoroutine | kAsyncGenerator)) == 0 || code.namesake == &function) return;
    Code* twin = copy_code(vm, code);
    twin->original = visible_code(code);
    twin->globals = code.globals;
    twin->builtins = code.builtins;
    twin->namesake = &function;
    function.code = twin;
}

Code& Code::bound_to(Vm& vm, Dict& new_globals, Dict* inherited) {
    Dict& new_builtins = builtins_for(vm, new_globals, inherited);
    Code& first = original != nullptr ? *original : *this;
    for (Code* known : {this, &first, first.twin.get()}) {
        if (known != nullptr && known->globals == &new_globals && known->builtins == &new_builtins) return *known;
    }
    Code* code = this;
    // Linked code may have children already, which would not get the new globals.
    if (globals != nullptr || entry != nullptr) {
        first.twin = code = copy_code(vm, *this);
        code->original = &first;
    }
    code->globals = &new_globals;
    code->builtins = &new_builtins;
    new_globals.is_watched = new_builtins.is_watched = true;
    return *code;
}

const Handler* find_handler(const Code& code, const Instruction* instruction) {
    const auto offset = static_cast<uint32_t>(instruction - code.entry);
    const std::span handlers(code.handlers(), code.handler_count);
    // Among a few, the processor guesses where the search ends, and need not wait for it.
    constexpr size_t kFew = 16;
    const auto found = handlers.size() <= kFew
                           ? std::ranges::find_if(handlers, [=](const Handler& each) { return each.end > offset; })
                           : std::ranges::upper_bound(handlers, offset, {}, &Handler::end);
    return found != handlers.end() && found->begin <= offset ? &*found : nullptr;
}

void collect_stored_attributes(Vm& vm, Code& code, Dict& names) {
    Arena arena(vm);
    const UnitBody body = code.unit().body(arena);
    for (const Instruction& instruction : body.instructions) {
        if (instruction.op != Op::SetAttribute || instruction.b != 0) continue;
        names.set(vm, intern(vm, body.constants[static_cast<size_t>(instruction.c)].text), Value::none());
    }
}

SourceRange position_at(Vm& vm, Code& code, uint32_t offset) {
    const std::span ranges = load_positions(vm, code);
    return offset < ranges.size() ? ranges[offset] : SourceRange{code.first_line, code.first_line, 0, 0};
}

}  // namespace fathom
