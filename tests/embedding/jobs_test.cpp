// Jobs in a Pool and in an Interpreter, and what an Interpreter promises its host.
#include <fathom/fathom.h>
#include <gtest/gtest.h>
#include <pthread.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <thread>

namespace {

using namespace fathom;

Job endless_job() { return {.code = "while True: pass", .limits = {.seconds = kNoLimit}}; }

void check_jobs(const std::function<Result(const Job&)>& run) {
    const Result printed = run({.code = "print(float(input()), name)",
                                .input = "1",
                                .expected_stdout = "1 A",
                                .compare = {.ignore_case = true, .abs_tol = 0},
                                .id = "first"});
    EXPECT_TRUE(printed.ok() && printed.passed == true && printed.output == "1.0 a\n" && printed.id == "first");

    const Result tested = run({.code = "def f(x): return [x, 2**70, {'a': 0.5}]",
                               .tests = {{.call = "f", .args = "[null]", .expected_literal = "[None, 2, {}]"},
                                         {.code = "assert f(1)"},
                                         {.code = "import numpy"}}});
    ASSERT_EQ(tested.tests.size(), 3);
    EXPECT_TRUE(tested.tests_passed == 1 && tested.tests_total == 3 && tested.missing_module == "numpy");
    EXPECT_EQ(tested.tests[0].value, Value(List{None{}, BigInteger{"400000000000000000"}, Dict{{"a", 0.5}}}));
    EXPECT_EQ(tested.tests[2].exception->type, "ModuleNotFoundError");

    const Result copied =
        run({.code = "import shutil; shutil.copy('a', 'b')", .files = {{"a", "\xff"}}, .fetch_files = {"b", "c"}});
    EXPECT_EQ(copied.files, (Files{{"b", "\xff"}}));
    EXPECT_EQ(run({.code = "while True: pass", .limits = {.steps = 100}}).status, Status::StepLimit);
    EXPECT_EQ(run({.code = "def f():\n try: f()\n except RecursionError: f()\nf()", .profile = "cpython3.9"}).crash,
              "abort");
    EXPECT_EQ(run({.code = "", .profile = "other"}).status, Status::InvalidJob);
    EXPECT_THROW(run({.code = "", .tests = {{.call = "f", .args = "[1"}}}), Error);
}

Environment with_name() { return {.prelude = "import os; name = os.environ['NAME']", .variables = {{"NAME", "a"}}}; }

std::vector<pid_t> children_of(const std::string& process) {
    std::vector<pid_t> children;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        std::string facts;
        std::getline(std::ifstream(entry.path() / "stat"), facts);
        std::istringstream fields(facts.substr(facts.rfind(')') + 1));
        std::string state;
        std::string parent;
        if (fields >> state >> parent && parent == process) children.push_back(std::stoi(facts));
    }
    return children;
}

TEST(Pool, RunsTheWaitingJobsAfterItsWorkerIsKilled) {
    Pool pool({.workers = 1});
    Task running = pool.submit(endless_job());
    Task waiting = pool.submit({.code = "print(1)"});
    const std::vector<pid_t> workers = children_of(std::to_string(getpid()));
    ASSERT_EQ(workers.size(), 1);
    // The second child is for the next job.
    while (children_of(std::to_string(workers[0])).size() < 2) std::this_thread::yield();
    EXPECT_EQ(running.result.wait_for(std::chrono::milliseconds(100)), std::future_status::timeout);
    kill(workers[0], SIGKILL);
    EXPECT_EQ(running.result.get().status, Status::InternalError);
    EXPECT_EQ(waiting.result.get().output, "1\n");
}

TEST(Pool, RunsJobs) {
    Pool pool({.environment = with_name()});
    check_jobs([&](const Job& job) { return pool.run(job); });
    EXPECT_NE(pool.run_json(R"json({"code": "print(1)"})json").find(R"("stdout":"1\n")"), std::string::npos);
}

TEST(Pool, RefusesWrongOptions) {
    EXPECT_THROW(Pool({.environment = {.allow_read = {"/nowhere"}}}), Error);
    EXPECT_THROW(Pool({.preload = {"numpy"}}), Error);
    EXPECT_THROW(Pool({.command = "/nowhere"}), Error);
}

TEST(Pool, MapsLazilyAndInOrder) {
    Pool pool({.workers = 1});
    int given = 0;
    int taken = 0;
    const auto next_job = [&] { return ++given <= 40 ? Job{.code = "", .id = std::to_string(given)} : endless_job(); };
    const auto take_result = [&](const Result& result) {
        EXPECT_EQ(result.id, std::to_string(++taken));
        if (taken == 40) throw std::length_error("enough");
    };
    EXPECT_THROW(pool.map(next_job, take_result), std::length_error);
    EXPECT_LT(given, 50);
    EXPECT_EQ(pool.map({{"print(1)"}, {"print(2)"}}).at(1).output, "2\n");
}

TEST(Pool, CancellingAndDestroyingStopJobs) {
    std::optional<Pool> pool(PoolOptions{.workers = 1});
    Task first = pool->submit(endless_job());
    Task second = pool->submit(endless_job());
    first.cancel();
    EXPECT_THROW(first.result.get(), Cancelled);
    Session session = pool->session();
    pool.reset();
    EXPECT_THROW(second.result.get(), Cancelled);
    second.cancel();
    EXPECT_EQ(session.run("import time; time.sleep(5)").status, Status::InternalError);
    EXPECT_THROW(session.run(""), SessionEnded);
}

TEST(Pool, OutlivesTheThreadsThatUseIt) {
    std::optional<Pool> pool;
    std::optional<Session> session;
    std::thread([&] { session = pool.emplace().session(); }).join();
    EXPECT_EQ(session->run("1").value, 1);
    EXPECT_TRUE(pool->run({""}).ok());
}

TEST(Interpreter, RunsJobs) {
    const Interpreter interpreter({}, with_name());
    check_jobs([&](const Job& job) { return interpreter.run_job(job); });
}

TEST(Interpreter, IsIndependentOfOthers) {
    std::vector<std::thread> threads(4);
    for (size_t number = 0; number < threads.size(); ++number) {
        threads[number] = std::thread([number] {
            Interpreter interpreter;
            interpreter.run("import json; json.mark = mark; kept = []", {{"mark", number}});
            for (int turn = 0; turn < 5; ++turn) {
                const char* code = "kept += [[mark] for _ in range(50000)]; {json.mark, *map(sum, kept)}";
                EXPECT_EQ(interpreter.run(code).value, Value(Set{{number}}));
            }
        });
    }
    for (std::thread& thread : threads) thread.join();
}

TEST(Interpreter, CanMoveBetweenThreadsAndCallAnother) {
    Interpreter outer;
    Interpreter inner;
    const char* churn = "for n in range(200000): kept[n % 999] = [n]\n";
    inner.run("kept = [[0]] * 999");
    outer.run("kept = [[0]] * 999");
    outer.add_function("ask", [&](const List& arguments, const Dict& /*keywords*/) {
        return inner.run(std::string(churn) + "x + 1", {{"x", arguments.at(0)}}).value;
    });
    const std::string code = std::string("x = ask(1)\n") + churn + "ask(x), sum(map(sum, kept))";
    std::thread([&] { EXPECT_EQ(outer.run(code).value, Value(Tuple{{3, 199'300'500}})); }).join();
    EXPECT_EQ(outer.run("x").value, 2);
}

TEST(Interpreter, RunsOnASmallStack) {
    const auto body = [](void* /*argument*/) -> void* {
        Interpreter interpreter({.limits = {.recursion = kNoLimit}});
        interpreter.add_function("same",
                                 [](const List& arguments, const Dict& /*keywords*/) { return arguments.at(0); });
        EXPECT_EQ(interpreter.run("def f(n): return n and sum(map(f, [n - 1])) + 1\nf(100000)").value, 100'000);
        const Result deep = interpreter.run("x = []\nfor _ in range(99): x = {1: x}\nsame(x)");
        EXPECT_EQ(interpreter.run("x == y", {{"y", deep.value}}).value, true);
        const Job job{.code = "def f(n): return {n: f(n - 1)} if n else 0", .tests = {{.call = "f", .args = "[99]"}}};
        EXPECT_EQ(interpreter.run_job(job).passed, true);
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, size_t{64} << 10);
    pthread_t thread{};
    ASSERT_EQ(pthread_create(&thread, &attributes, body, nullptr), 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
}

TEST(Interpreter, LeavesSignalsAlone) {
    const auto handlers = [] {
        std::vector<sighandler_t> all;
        for (int number = 1; number < NSIG; ++number) {
            struct sigaction action {};
            sigaction(number, nullptr, &action);
            all.push_back(action.sa_handler);
        }
        return all;
    };
    const std::vector<sighandler_t> before = handlers();
    Interpreter interpreter;
    EXPECT_EQ(interpreter.run("while True: pass", {}, {.seconds = 0.01}).status, Status::TimeLimit);
    EXPECT_EQ(interpreter.run("import os; os._exit(3)").exit_code, 3);
    Pool().session().run("");
    EXPECT_EQ(handlers(), before);
}

TEST(Environment, ChangesNoResultWithoutJit) {
    const Job job{.code = "print(sum(i * i for i in range(50000)))"};
    const auto outcome = [](const Result& result) { return std::pair(result.output, result.steps); };
    EXPECT_EQ(outcome(Pool({.workers = 1, .environment = {.jit = false}}).run(job)),
              outcome(Pool({.workers = 1}).run(job)));
    EXPECT_EQ(outcome(Interpreter({}, {.jit = false}).run_job(job)), outcome(Interpreter().run_job(job)));
}

TEST(Pool, HasSessionsOnCPython) {
    Pool pool({.workers = 1, .python = "/usr/bin/python3"});
    const auto twice = [](const List& arguments, const Dict&) { return 2 * arguments.at(0).as<int64_t>(); };
    Session session = pool.session({.functions = {{"twice", twice}}, .engine = Engine::CPython});
    EXPECT_EQ(session.run("import syslog; x = twice(21)").engine, Engine::CPython);
    EXPECT_EQ(session.run("x").value, 42);
    EXPECT_THROW(session.fork(), Error);
    EXPECT_THROW(session.dump(), Error);
    EXPECT_EQ(session.run("import os; os._exit(3)").exit_code, 3);
    EXPECT_TRUE(session.ended());
    EXPECT_THROW(Interpreter({.engine = Engine::CPython}), Error);
}

TEST(Pool, TurnsToCPython) {
    Pool pool({.workers = 1, .python = "/usr/bin/python3"});
    EXPECT_EQ(pool.run({.code = "pass"}).engine, Engine::Fathom);
    const Result result = pool.run({.code = "import syslog"});
    EXPECT_TRUE(result.ok() && result.engine == Engine::CPython);
    EXPECT_THROW(Pool({.python = "./absent"}), Error);
    EXPECT_THROW(Pool({.engine = Engine::CPython}), Error);
}

}  // namespace
