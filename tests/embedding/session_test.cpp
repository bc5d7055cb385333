// Sessions and host functions, in this process and in a jailed one.
#include <ctime>
#include <thread>

#include "session_fixture.h"

namespace {

using namespace fathom;

Value echo(const List& arguments, const Dict& keywords) { return Tuple{{arguments, keywords}}; }

INSTANTIATE_TEST_SUITE_P(Both, SessionTest, testing::Bool(),
                         [](const auto& jailed) { return jailed.param ? "Jailed" : "InProcess"; });

TEST_P(SessionTest, StateLasts) {
    Session session = open({.files = {{"tool.py", "n = 7"}}, .prelude = "import tool"});
    EXPECT_EQ(session.run("x = y + tool.n; print(input())", {{"y", 1}}, {.input = "hi"}).output, "hi\n");
    EXPECT_EQ(exception_of(session.run("1 / 0")), "ZeroDivisionError: division by zero");
    EXPECT_EQ(session.run("x * 2").value, 16);
}

TEST_P(SessionTest, ValuesCross) {
    Session session = open();
    const Value value = List{None{},
                             true,
                             -5,
                             UINT64_MAX,
                             0.5,
                             "é\"",
                             Bytes{{"\0\xff", 2}},
                             Tuple{{1}},
                             Set{{2}},
                             Set{{3}, true},
                             Dict{{Tuple{}, List{}}},
                             Repr{"A", "<a>"},
                             BigInteger{"-100000000000000000"}};
    EXPECT_EQ(session.run("x", {{"x", value}}).value, value);
    EXPECT_EQ(session.run("repr(x)").value,
              "[None, True, -5, 18446744073709551615, 0.5, 'é\"', b'\\x00\\xff', (1,), {2}, frozenset({3}), {(): []}, "
              "Repr(<a>), -295147905179352825856]");
    EXPECT_EQ(session.run("{'a': [7] * 20, 'b': [0.5] * 20}").value,
              Value(Dict{{"a", List(20, 7)}, {"b", List(20, 0.5)}}));
    const std::string large(3'000'000, 'x');
    EXPECT_TRUE(session.run("x + x", {{"x", large}}).value == large + large);
    EXPECT_EQ(exception_of(session.run("", {{"x", Set{{List{}}}}})),
              "TypeError: cannot use 'list' as a set element (unhashable type: 'list')");
}

TEST_P(SessionTest, ValuesThatCannotCross) {
    Session session = open({.value_limit = 100'000});
    Value deep = List{};
    for (int level = 0; level < 100; ++level) deep = List(1, deep);
    EXPECT_THROW(session.run("", {{"x", deep}}), Error);
    EXPECT_THROW(session.run("", {{"x", std::string(100'001, 'x')}}), Error);
    EXPECT_EQ(session.run("x = []; x.append(x); x").exception->type, "ValueError");
    EXPECT_EQ(session.run("len(x)").value, 1);
}

TEST_P(SessionTest, HostFunctions) {
    Session session = open({.functions = {{"echo", echo}}, .call_limit = 2});
    EXPECT_EQ(session.run("echo(1, k='v')").value, Value(Tuple{{List{1}, Dict{{"k", "v"}}}}));
    EXPECT_EQ(session.run("while True: echo()").status, Status::CallLimit);

    session.add_function("fail", [&](const List& arguments, const Dict& /*keywords*/) -> Value {
        const auto& type = arguments.at(0).as<std::string>();
        if (type == "stop") throw Stop{42};
        if (type == "again") return session.run("1").value;
        if (type == "foreign") throw 7;
        throw HostError(type, "no");
    });
    EXPECT_EQ(exception_of(session.run("fail('OSError')")), "OSError: no");
    EXPECT_EQ(exception_of(session.run("fail('Custom')")), "Custom: no");
    EXPECT_EQ(session.run("fail()").exception->type, "IndexError");
    EXPECT_EQ(session.run("fail(1)").exception->type, "TypeError");
    EXPECT_EQ(session.run("fail('again')").exception->type, "RuntimeError");
    EXPECT_THROW(session.run("x = 1; fail('foreign'); x = 2"), int);
    const Result stopped = session.run("try: fail('stop')\nfinally: x = 3");
    EXPECT_TRUE(stopped.ok() && stopped.stopped && stopped.value == 42);
    EXPECT_EQ(session.run("x").value, 3);
}

TEST_P(SessionTest, HostTimeIsNotCounted) {
    const auto burn = [](const List& /*arguments*/, const Dict& /*keywords*/) {
        for (const std::clock_t end = std::clock() + CLOCKS_PER_SEC / 10; std::clock() < end;) {
        }
        return None{};
    };
    Session session = open({.functions = {{"burn", burn}}, .limits = {.seconds = 0.05}});
    EXPECT_EQ(session.run("burn()\nfor i in range(50000): pass").status, Status::Ok);
}

TEST_P(SessionTest, Limits) {
    Session session = open({.limits = {.memory = 40 << 20, .output = 3}, .truncate_output = true});
    EXPECT_EQ(session.run("n = 0\nwhile True: n += 1", {}, {.steps = 1000}).status, Status::StepLimit);
    EXPECT_EQ(session.run("while n: pass", {}, {.seconds = 0.02}).status, Status::TimeLimit);
    const Result cut = session.run("print('abcdef')");
    EXPECT_TRUE(cut.ok() && cut.truncated && cut.output == "ab\n");
    EXPECT_EQ(session.run("x = []\nwhile True: x.append([0] * 99)").status, Status::MemoryLimit);
    EXPECT_TRUE(session.ended());
    EXPECT_THROW(session.run("1"), SessionEnded);
    EXPECT_THROW(open({.limits = {.seconds = -1}}), Error);
}

TEST_P(SessionTest, Interrupt) {
    Session session = open({.limits = {.seconds = kNoLimit}});
    std::thread interrupter;
    session.add_function("soon", [&](const List& /*arguments*/, const Dict& /*keywords*/) {
        interrupter = std::thread([&] { session.interrupt(); });
        return None{};
    });
    EXPECT_EQ(session.run("x = 1; soon()\nwhile True: pass").status, Status::Interrupted);
    interrupter.join();
    session.interrupt();
    EXPECT_EQ(session.run("x").value, 1);
}

}  // namespace
