#include "bytecode/disassembler.h"

#include "syntax/text.h"

namespace fathom {
namespace {

// Each line is: source line, index, opcode with its flag, operands. Temporaries are t0, t1 and so on.
class Listing {
public:
    Listing(Arena& arena, const StoredUnit& unit) : arena_(arena), unit_(unit), body_(unit.body(arena)), out_(arena) {}

    std::string_view text() {
        const UnitHeader header = unit_.header();
        add(header.qualified_name, " (line ", header.first_line);
        add(", ", "", header.local_count);
        add(" locals, ", "", header.register_count);
        out_.add(" registers):\n");
        const std::span<const SourceRange> ranges = unit_.positions(arena_).ranges;
        for (size_t i = 0; i < ranges.size(); ++i) {
            arena_.budget().poll();
            const bool starts_line = i == 0 || ranges[i].line != ranges[i - 1].line;
            add_right_aligned(starts_line ? syntax::decimal(arena_, ranges[i].line) : "");
            add_right_aligned(syntax::decimal(arena_, static_cast<int64_t>(i)));
            add_instruction(body_.instructions[i]);
        }
        for (const Handler& handler : body_.handlers) {
            add("  exceptions in ", "", handler.begin);
            add("..", "", handler.end - 1);
            add(" go to ", "@", handler.target);
            out_.add(" in ");
            add_register(handler.exception_register);
            out_.add('\n');
        }
        return out_.text();
    }

private:
    void add(std::string_view first, std::string_view second, int64_t number) {
        out_.add(first);
        out_.add(second);
        out_.add_integer(number);
    }

    void pad_to(size_t size) {
        while (out_.size() < size) out_.add(' ');
    }

    void add_right_aligned(std::string_view text) {
        constexpr size_t kWidth = 6;
        if (text.size() < kWidth) pad_to(out_.size() + kWidth - text.size());
        out_.add(text);
    }

    void add_register(size_t place) {
        if (place < body_.locals.size()) return out_.add(body_.locals[place].name);
        add("t", "", static_cast<int64_t>(place - body_.locals.size()));
    }

    void add_constant(const Constant& constant) {
        arena_.budget().guard_stack();
        switch (constant.kind) {
            case ConstantKind::None: return out_.add("None");
            case ConstantKind::True: return out_.add("True");
            case ConstantKind::False: return out_.add("False");
            case ConstantKind::Ellipsis: return out_.add("...");
            case ConstantKind::Integer: return out_.add_integer(constant.integer);
            case ConstantKind::BigInteger: return out_.add(constant.text);
            case ConstantKind::Float: return out_.add_float(constant.real);
            case ConstantKind::Complex: return out_.add_complex(constant.real, constant.imaginary);
            case ConstantKind::String: return out_.add_quoted_string(constant.text);
            case ConstantKind::Bytes: return out_.add_quoted_bytes(constant.text);
            case ConstantKind::Tuple:
            case ConstantKind::FrozenSet: break;
        }
        const bool is_tuple = constant.kind == ConstantKind::Tuple;
        out_.add(is_tuple ? '(' : '{');
        std::string_view separator;
        for (const uint32_t item : constant.items) {
            out_.add(std::exchange(separator, ", "));
            add_constant(body_.constants[item]);
        }
        out_.add(!is_tuple ? "}" : constant.items.size() == 1 ? ",)" : ")");
    }

    void add_operand(Operand kind, int32_t value) {
        switch (kind) {
            case Operand::Read:
            case Operand::Write: return add_register(value);
            case Operand::Constant:
            case Operand::Name: return add_constant(body_.constants[value]);
            case Operand::Free: return out_.add(body_.free_names[value]);
            case Operand::Child: return out_.add(unit_.child(value).header().qualified_name);
            default: return add(kind == Operand::Target ? "@" : "", "", value);
        }
    }

    void add_instruction(const Instruction& instruction) {
        constexpr size_t kOperandColumn = 28;
        const OpInfo& info = info_of(instruction.op);
        const size_t start = out_.size();
        out_.add("  ");
        out_.add(info.name);
        if (instruction.flag != 0) add("/", "", instruction.flag);
        std::string_view separator;
        const int32_t values[] = {instruction.a, instruction.b, instruction.c};
        for (size_t i = 0; i < info.operands.size(); ++i) {
            if (info.operands[i] == Operand::Unused) continue;
            pad_to(start + kOperandColumn);
            out_.add(std::exchange(separator, ", "));
            add_operand(info.operands[i], values[i]);
        }
        out_.add('\n');
    }

    Arena& arena_;
    const StoredUnit& unit_;
    UnitBody body_;
    syntax::TextWriter out_;
};

}  // namespace

void disassemble(Arena& arena, const StoredUnit& unit, FunctionRef<void(std::string_view)> write) {
    arena.budget().guard_stack();
    write(Listing(arena, unit).text());
    for (uint32_t i = 0; i < unit.child_count(); ++i) {
        write("\n");
        disassemble(arena, unit.child(i), write);
    }
}

}  // namespace fathom
