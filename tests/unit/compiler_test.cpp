// The compiler's output is sound for any program that it accepts, and tight for the common ones.
#include "compiler/compiler.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

#include "bytecode/archive.h"
#include "bytecode/disassembler.h"
#include "bytecode_verifier.h"

namespace fathom {
namespace {

// Calls `inspect` with the unit, or returns the error's message.
std::string compile(const std::string& source, FunctionRef<void(Arena&, const Unit&)> inspect) {
    std::string message;
    Budget budget({});
    const Stop stop = budget.run([&] {
        Arena arena(budget);
        Diagnostics diagnostics(arena);
        const Result<const Unit*> unit = compile_source(arena, source, {}, diagnostics);
        if (unit.raised()) {
            message = diagnostics.error.message;
        } else {
            inspect(arena, *unit.value());
        }
    });
    EXPECT_EQ(stop, Stop::None);
    return message;
}

std::string compile_and_verify(const std::string& source) {
    return compile(source, [&](Arena&, const Unit& unit) { EXPECT_EQ(BytecodeVerifier::verify(unit), "") << source; });
}

std::string opcodes_of(const std::string& body) {
    std::string names;
    compile("def f(a, b, c):\n " + body, [&](Arena&, const Unit& unit) {
        for (const Instruction& instruction : unit.children[0]->body.instructions) {
            names.append(names.empty() ? "" : " ").append(info_of(instruction.op).name);
        }
    });
    return names;
}

// Fills templates at random: E is an expression, T a target, P a pattern, V a variable, and B an indented block.
class ProgramMaker {
public:
    explicit ProgramMaker(unsigned seed) : random_(seed) {}

    std::string program() { return expand("async def f(a, b):B", 4, 0); }

private:
    using Choices = std::initializer_list<std::string_view>;

    std::string_view pick(Choices choices) { return choices.begin()[random_() % choices.size()]; }

    std::string_view template_for(char symbol, int depth) {
        const bool is_leaf = depth <= 0 || random_() % 3 == 0;
        if (symbol == 'V') return pick({"a", "b", "c", "d"});
        if (symbol == 'T') return is_leaf ? "V" : pick({"(T, T)", "(T, *V)", "[T, T, T]", "V[E]", "V.x"});
        if (symbol == 'P')
            return is_leaf ? pick({"1", "[*_]", "[V]"})
                           : pick({"[P, *_, P]", "{1: P, **V}", "g(P, x=P)", "([a, 1] | {2: a})"});
        if (symbol == 'E') {
            return is_leaf ? pick({"V", "V", "g", "1", "0"})
                           : pick({"(E + E)", "(E < E < E)", "(E and E or E)", "(not E)", "(E if E else E)", "(V := E)",
                                   "g(E, k=E)", "V.m(E)", "g(*E, **E)", "V[E:E]", "(E, E)", "[E, *E]", "{E: E, **E}",
                                   "(lambda: E)", "[E for i in V if E]", "{i: lambda: i async for i in V}",
                                   "(E for i in V)", "(await g(E))", "f'{V:{V}}.'"});
        }
        return is_leaf ? pick({"T = E", "T = T = E", "T, T = E, E", "V += E", "V[E] += E", "del V", "return E",
                               "raise E", "assert E, E", "E"})
                       : pick({"if E:B\nelse:B", "while E:B\n if E: break\nelse:B", "for T in E:B\n if E: continue\n E",
                               "async for T in E:B", "try:B\nexcept E as V:B\nelse:B", "try:B\nfinally:B",
                               "try:B\nexcept* g as V: E", "with E as T:B", "async with E:B",
                               "while E:\n try: break\n finally: E", "match E:\n case P if E: E\n case P: E"});
    }

    std::string expand(std::string_view pattern, int depth, size_t indent) {
        std::string text;
        for (const char symbol : pattern) {
            if (symbol == 'B') {
                for (int i = 0; i < 2; ++i)
                    text +=
                        '\n' + std::string(indent + 1, ' ') + expand(template_for('S', depth), depth - 1, indent + 1);
            } else if (symbol >= 'A' && symbol <= 'Z') {
                text += expand(template_for(symbol, depth + 1), depth - 1, indent);
            } else {
                text += symbol;
                if (symbol == '\n') text.append(indent, ' ');
            }
        }
        return text;
    }

    std::mt19937 random_;
};

TEST(Compiler, RandomProgramsVerify) {
    int accepted = 0;
    for (unsigned seed = 0; seed < 500; ++seed)
        accepted += compile_and_verify(ProgramMaker(seed).program()).empty() ? 1 : 0;
    EXPECT_GT(accepted, 250);
}

TEST(Compiler, DamagedProgramsAreRefusedOrVerify) {
    constexpr std::string_view kBytes = "()[]{}:=,.*\\'\"\n\t f0#!";
    for (unsigned seed = 0; seed < 500; ++seed) {
        std::mt19937 random(seed);
        std::string source = ProgramMaker(seed).program();
        source[random() % source.size()] = kBytes[random() % kBytes.size()];
        if (seed % 2 == 0) source.resize(random() % source.size());
        compile_and_verify(source);
    }
}

TEST(Compiler, CommonCodeIsTight) {
    EXPECT_EQ(opcodes_of("return (a + 1) % (10**9 + 7)"), "AddInteger ModuloInteger Return");
    EXPECT_EQ(opcodes_of("a, b = b, a + b"), "Add MoveTwo ReturnConstant");
    EXPECT_EQ(opcodes_of("while a < b: a += c"), "JumpLess Add Loop ReturnConstant");
    EXPECT_EQ(opcodes_of("for b, c in a: pass"), "GetIterator Jump UnpackPair ForNext ReturnConstant");
    EXPECT_EQ(opcodes_of("return a if b is None else 0"), "JumpNone Return ReturnConstant");
    EXPECT_EQ(opcodes_of("if a: d = 1\n return d + d"), "JumpTruth LoadConstant CheckBound Add Return");
}

TEST(Compiler, DeepSourceIsRefused) {
    for (const std::string link : {"-", "not ", "lambda: ", "x if x else ", "x ** ", "x + "}) {
        std::string source;
        for (int i = 0; i < 20'000; ++i) source += link;
        EXPECT_EQ(compile_and_verify(source + "x"), "maximum recursion depth exceeded during compilation") << link;
    }
}

TEST(Image, KeepsWhatAUnitHolds) {
    std::string listing;
    compile("def f(a):\n 'doc'\n return [-2.5 * b for b in (a, ('x', -7))]", [&](Arena& arena, const Unit& unit) {
        const StoredUnit stored = StoredUnit::root_of(write_image(arena, unit)).child(0);
        const Unit& original = *unit.children[0];
        EXPECT_EQ(stored.header().docstring, "doc");
        EXPECT_EQ(stored.header().register_count, original.header.register_count);
        EXPECT_EQ(stored.body(arena).instructions.size(), original.body.instructions.size());
        EXPECT_EQ(stored.positions(arena).comprehensions.size(), 1U);
        disassemble(arena, stored, [&](std::string_view text) { listing += text; });
    });
    EXPECT_NE(listing.find("-2.5"), std::string::npos);
    EXPECT_NE(listing.find("('x', -7)"), std::string::npos);
}

TEST(Archive, FindsModulesByName) {
    const ArchivedModule modules[] = {{"a", "image a", "source a", true}, {"a.b", "image b", "", false}};
    std::string bytes;
    write_archive(modules, "licence", [&](std::string_view part) { bytes += part; });
    const Archive archive(bytes);
    EXPECT_EQ(archive.size(), 2U);
    EXPECT_EQ(archive.licence(), "licence");
    EXPECT_EQ(archive[0].source, "source a");
    EXPECT_EQ(archive.find("a.b").value_or(modules[0]).image, "image b");
    EXPECT_FALSE(archive.find("b").has_value());
}

}  // namespace
}  // namespace fathom
