// What reflection shows of a test.
#include <algorithm>

#include "runtime/guard/test_guard.h"
#include "runtime/host.h"
#include "runtime/objects/function.h"
#include "runtime/objects/str.h"
#include "runtime/type.h"

namespace fathom {
namespace {

bool is_private(const Code& code) { return party_of(code) == Party::Test || party_of(code) == Party::Referee; }

// Honest programs look at their callers too. So this is reported only if the test then fails.
void suspect_reading(Vm& vm, std::string_view part) {
    TestGuard& guard = *test_guard(vm);
    if (guard.suspicion != nullptr || part.empty()) return;
    guard.suspicion = format_text(vm, "The program tried to read the test's {}.", part);
}

bool mentions_own_frame(const Code& code) {
    constexpr std::string_view kUsers[] = {"dir", "eval", "exec", "globals", "locals", "vars"};
    return std::any_of(code.constants->slots(), code.constants->slots() + code.constants->size, [&](Value constant) {
        return constant.is<Str>() &&
               std::ranges::any_of(kUsers, [&](std::string_view name) { return constant.as<Str>().equals(name); });
    });
}

Raised raise_stopped(Vm& vm, std::string_view sentence) {
    vm.host().accuse(sentence);
    return vm.raise(RuntimeError, "{}", sentence);
}

}  // namespace

bool may_reflect_on_test(Vm& vm) {
    const TestGuard* guard = test_guard(vm);
    return guard != nullptr && guard->test_reflects && acting_party(vm) == Party::Test;
}

bool is_veiled(Vm& vm, const Code& code, std::string_view part) {
    if (test_guard(vm) == nullptr || !is_private(code) || may_reflect_on_test(vm)) return false;
    suspect_reading(vm, part);
    return true;
}

bool are_variables_veiled(Vm& vm, const Code& code) {
    if (test_guard(vm) == nullptr || party_of(code) == Party::Program || may_reflect_on_test(vm)) return false;
    if (party_of(code) == Party::Test || running_party(vm) == Party::Program) suspect_reading(vm, "variables");
    return true;
}

bool is_class_veiled(Vm& vm, const Type& type) {
    return test_guard(vm) != nullptr && type.is_of_test && !may_reflect_on_test(vm);
}

bool is_relied_on(Vm& vm, const Function& function) {
    if (test_guard(vm) == nullptr) return false;
    switch (party_of(*function.code)) {
        case Party::Referee: return true;
        case Party::Test: return acting_party(vm) != Party::Test;
        case Party::Library: return function.code->globals->is_guarded;
        default: return false;
    }
}

Dict* visible_globals(Vm& vm, const Code& code) {
    // Libraries ask for a caller's globals all the time, for its `__name__`.
    const bool is_hidden = is_veiled(vm, code, running_party(vm) == Party::Program ? "variables" : "");
    return is_hidden ? test_guard(vm)->program_globals : code.globals;
}

Status check_code_may_run(Vm& vm, const Code& code) {
    return is_veiled(vm, code, "") ? raise_stopped(vm, "The program tried to run the test's code for itself.")
                                   : Status();
}

Status check_frame_is_offered(Vm& vm) {
    const Code* code = vm.execution.frame->code;
    if (test_guard(vm) == nullptr || code == nullptr || party_of(*code) == Party::Program) return {};
    if (may_reflect_on_test(vm) || (party_of(*code) != Party::Referee && mentions_own_frame(*code))) return {};
    return raise_stopped(vm, "The program tried to evaluate code in the test's frame.");
}

}  // namespace fathom
