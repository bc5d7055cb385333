// What reflection shows of a test.
#include <algorithm>

#include "base/arena.h"
#include "runtime/code/function.h"
#include "runtime/code/linked_code.h"
#include "runtime/guard/code_names.h"
#include "runtime/guard/test_guard.h"
#include "runtime/host.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

bool is_private(const Code& code) { return party_of(code) == Party::Test || party_of(code) == Party::Referee; }

// Honest programs look at their callers too. So this is reported only if the test then fails.
void suspect_reading(Vm& vm, std::string_view part) {
    TestGuard* guard = test_guard(vm);
    if (guard == nullptr || guard->suspicion != nullptr || part.empty()) return;
    guard->suspicion = format_text(vm, "The program tried to read the test's {}.", part);
}

bool mentions_own_frame(const Code& code) {
    constexpr std::string_view kUsers[] = {"dir", "eval", "exec", "globals", "locals", "vars"};
    return std::any_of(code.constants->slots(), code.constants->slots() + code.constants->size, [&](Value constant) {
        return constant.is<Str>() &&
               std::ranges::any_of(kUsers, [&](std::string_view name) { return constant.as<Str>().equals(name); });
    });
}

// A referee that only makes calls has no guard, and must be hidden all the same.
Dict* harmless_globals(Vm& vm) {
    return test_guard(vm) != nullptr ? test_guard(vm)->program_globals.get() : Dict::create(vm);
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
    if (party_of(code) == Party::Referee) return true;
    if (test_guard(vm) == nullptr || party_of(code) == Party::Program || may_reflect_on_test(vm)) return false;
    if (party_of(code) == Party::Test || running_party(vm) == Party::Program) suspect_reading(vm, "variables");
    return true;
}

bool is_subclass_veiled(Vm& vm, const Type& base, const Type& subclass) {
    if (!subclass.is_of_test || may_reflect_on_test(vm)) return false;
    // The program may keep track of what derives from its own classes.
    const Value module = base.is_native ? Value() : base.dict->get(vm.name("__module__"));
    return !module || module != harmless_globals(vm)->get(vm.name("__name__"));
}

// Or else a method could tell from its caller that it is being asked about a decoy.
bool is_frame_skipped(Vm& vm, const Code& code) {
    return party_of(code) == Party::Referee && test_guard(vm) != nullptr;
}

bool may_trace_running_frame(Vm& vm) {
    constexpr ptrdiff_t kFarthestFrame = 500;
    const Frame* top = vm.execution.frame;
    for (const Frame* frame = top; frame->code != nullptr && top - frame < kFarthestFrame; --frame) {
        if (is_never_traced(*frame->code)) return false;
        if (party_of(*frame->code) == Party::Program) return true;
    }
    return test_guard(vm) == nullptr;
}

bool is_relied_on(Vm& vm, const Function& function) {
    const Code& code = *function.code;
    if (party_of(code) == Party::Referee) return true;
    if (test_guard(vm) == nullptr) return false;
    if (party_of(code) == Party::Test) return acting_party(vm) != Party::Test;
    if (party_of(code) != Party::Library || !code.globals->is_guarded) return false;
    if (running_party(vm) == Party::Referee && code.globals == test_guard(vm)->test_globals) return false;
    // A library may make a function as it runs, and then finish it.
    return running_party(vm) != Party::Library ||
           to_utf8(vm, *code.qualified_name).find("<locals>") == std::string_view::npos;
}

Dict* visible_globals(Vm& vm, const Code& code) {
    if (party_of(code) == Party::Referee) return harmless_globals(vm);
    const TestGuard* guard = test_guard(vm);
    if (guard == nullptr || may_reflect_on_test(vm)) return code.globals;
    // Code that is not the test's may have its globals too: a prelude's helper, or a method of a dataclass.
    if (party_of(code) != Party::Test && code.globals != guard->test_globals.get()) return code.globals;
    // Libraries ask for a caller's globals all the time, for its `__name__`.
    if (running_party(vm) == Party::Program) suspect_reading(vm, "variables");
    return harmless_globals(vm);
}

bool is_veiled_annotation(Vm& vm, const Code& code) {
    if (party_of(code) != Party::Test || !is_veiled(vm, code, "")) return false;
    Arena arena(vm);
    const UnitBody body = code.unit().body(arena);
    vm.poll(body.instructions.size() / 8);
    return std::ranges::find(body.instructions, Op::CheckFormat, &Instruction::op) != body.instructions.end();
}

Result<Dict*> globals_of_annotation(Vm& vm, const Code& code) {
    CodeNames names(vm);
    TRY(names.add(vm, code));
    Dict* globals = Dict::create(vm);
    for (size_t position = 0; const Value each = names.loaded->next(position);) {
        vm.poll();
        Str& name = each.as<Str>();
        if (const Value value = home_of_global(vm, *code.globals, name).get(name)) globals->set(vm, name, value);
    }
    return globals;
}

Code& disown_annotation(Vm& vm, Code& code) {
    auto* source = vm.make<Source>();
    source->filename = code.source->filename;
    source->image = code.source->image;
    source->image_owner = code.source->image_owner;
    source->party = Party::Generated;
    Code& copy = *copy_code(vm, code);
    copy.source = source;
    return copy;
}

Status check_code_may_run(Vm& vm, const Code& code) {
    if (!is_veiled(vm, code, "")) return {};
    constexpr std::string_view kSentence = "The program tried to run the test's code for itself.";
    vm.host().accuse(kSentence);
    return vm.raise(RuntimeError, "{}", kSentence);
}

Dict* substitute_for_frame(Vm& vm) {
    const Code* code = vm.execution.frame->code;
    if (code == nullptr || party_of(*code) == Party::Program) return nullptr;
    if (party_of(*code) != Party::Referee && (test_guard(vm) == nullptr || mentions_own_frame(*code))) return nullptr;
    if (party_of(*code) == Party::Test) suspect_reading(vm, "variables");
    return harmless_globals(vm);
}

}  // namespace fathom
