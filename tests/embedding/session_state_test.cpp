// Copies of a session, its pauses and its files.
#include <system_error>

#include "session_fixture.h"

namespace {

using namespace fathom;

Value approve(const List& /*arguments*/, const Dict& /*keywords*/) { throw Pause{}; }

TEST_P(SessionTest, ForksAreIndependent) {
    Session session = open();
    session.run("numbers = (n for n in range(9)); next(numbers)\nfile = open('notes', 'w+'); file.write('a')");
    Session copy = session.fork();
    const char* const advance = "file.write(letter); file.seek(0); next(numbers), file.read()";
    EXPECT_EQ(copy.run(advance, {{"letter", "b"}}).value, Value(Tuple{{1, "ab"}}));
    EXPECT_EQ(session.run(advance, {{"letter", "c"}}).value, Value(Tuple{{1, "ac"}}));
}

TEST_P(SessionTest, LoadingCallsNoHostFunction) {
    int calls = 0;
    const SessionOptions options{.functions = {{"count", [&](const List&, const Dict&) { return ++calls; }}}};
    Session session = open(options);
    session.run("import time; seen = [count(), count(), time.time()]");
    EXPECT_EQ(session.run("n = 0\nwhile True: n += 1", {}, {.steps = 100'000}).status, Status::StepLimit);
    Session loaded = load(session.dump(), options);
    EXPECT_EQ(calls, 2);
    EXPECT_EQ(loaded.run("seen, n").value, session.run("seen, n").value);
    EXPECT_EQ(loaded.run("count()").value, 3);
}

TEST_P(SessionTest, BadDumpsAreRefused) {
    Session session = open({.dump_limit = 10'000});
    session.run("x = 1");
    std::string dump = session.dump();
    EXPECT_THROW(load(dump.substr(0, dump.size() - 1)), DumpError);
    dump[dump.size() / 2] ^= 1;
    EXPECT_THROW(load(dump), DumpError);
    session.run("", {{"x", std::string(20'000, 'x')}});
    EXPECT_THROW(session.dump(), DumpError);
    EXPECT_EQ(session.run("len(x)").value, 20'000);
}

TEST_P(SessionTest, PausedRunsAreResumedForkedAndLoaded) {
    const SessionOptions options{.functions = {{"approve", approve}}};
    Session session = open(options);
    const Result paused = session.run("'answer: ' + approve(5, why='lunch')");
    ASSERT_EQ(paused.status, Status::Paused);
    const Call call = paused.call.value_or(Call{});
    EXPECT_EQ(Value(Tuple{{call.name, call.arguments, call.keywords}}),
              Value(Tuple{{"approve", List{5}, Dict{{"why", "lunch"}}}}));
    EXPECT_THROW(session.run("1"), Error);
    Session loaded = load(session.dump(), options);
    EXPECT_EQ(loaded.call().value_or(Call{}).name, "approve");
    EXPECT_EQ(loaded.resume("later").value, "answer: later");
    EXPECT_EQ(exception_of(session.fork().resume(HostError("PermissionError", "no"))), "PermissionError: no");
    EXPECT_EQ(session.resume("yes").value, "answer: yes");
    EXPECT_THROW(session.resume(), Error);
}

TEST_P(SessionTest, FilesGoInAndOut) {
    Session session = open();
    session.write_file("/mnt/data/in.txt", "abc");
    session.run("with open('/mnt/data/out.txt', 'w') as file: file.write(open('/mnt/data/in.txt').read().upper())");
    EXPECT_EQ(session.read_file("/mnt/data/out.txt"), "ABC");
    EXPECT_EQ(session.list_files(), (std::vector<std::string>{"/mnt/data/in.txt", "/mnt/data/out.txt"}));
    EXPECT_THROW(session.read_file("/mnt/data/none"), std::system_error);
}

TEST_P(SessionTest, OutputIsStreamedAndValuesAreShown) {
    Session session = open();
    std::string heard;
    const auto listen = [&](Stream stream, const std::string& text) {
        heard += stream == Stream::Error ? "[" + text + "]" : text;
    };
    const Result result = session.run("import sys; print(end='a'); sys.stderr.write('b'); print(end='c'); 'd'", {},
                                      {.on_output = listen});
    EXPECT_EQ(heard, "a[b]c");
    EXPECT_EQ(result.display, "'d'");
}

TEST_P(SessionTest, DatesAndRecordsCross) {
    Session session = open();
    const Value date = Compound{Compound::Kind::Date, {2024, 2, 29}};
    EXPECT_EQ(session.run("day.replace(year=2028)", {{"day", date}}).value,
              Value(Compound{Compound::Kind::Date, {2028, 2, 29}}));
    EXPECT_EQ(session.run("import collections; collections.namedtuple('Point', 'x y')(1, 2)").value,
              Value(Record{"Point", {{"x", 1}, {"y", 2}}, true}));
}

}  // namespace
