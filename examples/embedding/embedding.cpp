// Fathom in a C++ program: a script of one's own in this process, and strangers' programs in jailed ones.
#include <fathom/fathom.h>

#include <iostream>

namespace {

void run_script() {
    const std::map<std::string, double> prices = {{"tea", 3.5}, {"scone", 2.25}};
    fathom::Interpreter python;
    python.add_function("price", [&](const fathom::List& arguments, const fathom::Dict& /*keywords*/) {
        const auto& item = arguments.at(0).as<std::string>();
        if (prices.count(item) == 0) throw fathom::HostError("KeyError", item);
        return prices.at(item);
    });
    python.run("def total(order): return sum(price(item) * count for item, count in order.items())");
    const fathom::Result bill = python.run("total(order)", {{"order", fathom::Dict{{"tea", 2}, {"scone", 4}}}});
    std::cout << "total: " << bill.value.as<double>() << "\n";
    const fathom::Result failure = python.run("total({'cake': 1})");
    std::cout << failure.exception->type << ": " << failure.exception->message << "\n";
}

void judge_submissions() {
    std::vector<fathom::Job> jobs;
    for (const char* code : {"print(int(input()) * 2)", "print(input() * 2)", "while True: pass"}) {
        fathom::Job& job = jobs.emplace_back();
        job.code = code;
        job.input = "21";
        job.expected_stdout = "42";
        job.limits.seconds = 0.1;
    }
    fathom::Pool pool;
    for (const fathom::Result& result : pool.map(jobs)) {
        std::cout << to_string(result.status) << ": " << (*result.passed ? "passed" : "failed") << "\n";
    }
}

}  // namespace

int main() {
    try {
        run_script();
        judge_submissions();
    } catch (const std::exception& error) {
        std::cerr << error.what() << "\n";
        return 1;
    }
}
