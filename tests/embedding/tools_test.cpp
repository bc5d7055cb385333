// Host functions as an agent's tools.
#include <barrier>

#include "session_fixture.h"

namespace {

using namespace fathom;

// Calls that did not run together would wait for ever.
TEST_P(SessionTest, ToolsRunTogether) {
    std::barrier meeting(4);
    const auto meet = [&](const List& arguments, const Dict&) {
        meeting.arrive_and_wait();
        return arguments.at(0);
    };
    Session session = open({.functions = {{"meet", meet}}, .tools = {{"web.meet", {meet, true}}}});
    EXPECT_EQ(session.run("import asyncio; await asyncio.gather(*map(web.meet, range(4)))").value,
              Value(List{0, 1, 2, 3}));
    session.run("from concurrent.futures import ThreadPoolExecutor");
    EXPECT_EQ(session.run("list(ThreadPoolExecutor(4).map(meet, range(4)))").value, Value(List{0, 1, 2, 3}));
}

TEST_P(SessionTest, ToolsDescribeThemselves) {
    Session session = open();
    const auto search = [](const List&, const Dict&) -> Value { throw HostError("Refused", "busy", {{"code", 429}}); };
    session.add_tool("search", {.function = search,
                                .docstring = "Finds pages.",
                                .parameters = {{{.name = "query"}, {.name = "count", .default_value = 5}}}});
    EXPECT_EQ(session.run("import inspect; search.__doc__, str(inspect.signature(search))").value,
              Value(Tuple{{"Finds pages.", "(query, count=5)"}}));
    EXPECT_EQ(session.run("try: search('a')\nexcept Refused as error: code = error.code\ncode").value, 429);
}

TEST_P(SessionTest, StopUnwinds) {
    Session session = open({.functions = {{"finish", [](const List&, const Dict&) -> Value { throw Stop{7}; }}}});
    const Result result = session.run("try: finish()\nexcept BaseException: print('caught')\nfinally: print('left')");
    EXPECT_EQ(result.value, 7);
    EXPECT_EQ(result.output, "left\n");
}

TEST_P(SessionTest, PollingEnds) {
    Session session = open({.functions = {{"poll", [](const List&, const Dict&) { return false; }}}});
    EXPECT_EQ(session.run("while not poll(): pass").status, Status::CallLimit);
    EXPECT_EQ(session.run("while True: pass", {}, {.wall_seconds = 0.05}).status, Status::TimeLimit);
}

}  // namespace
