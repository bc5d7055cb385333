#include "runtime/guard/lacks.h"

#include "runtime/binding/binding.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/guard/parties.h"
#include "runtime/text/str.h"

namespace fathom {

struct MarkedLack : Object {
    static const ClassSpec kClass;

    Field<ExceptionObject> error;
    Field<Str> sentence;
    Field<Str> need;
    Field<Str> module;
    bool needs_newer_python;

    void trace(Tracer& trace) const { trace(error, sentence, need, module); }
};
constinit const ClassSpec MarkedLack::kClass = describe_class<MarkedLack>("MarkedLack");

namespace {

void tell_host(Vm& vm) {
    MarkedLack& marked = *std::exchange(vm.internals().marked_lack, nullptr);
    marked.error = nullptr;
    vm.host().note_lack({to_utf8(vm, *marked.sentence), to_utf8(vm, *marked.need), to_utf8(vm, *marked.module),
                         marked.needs_newer_python});
}

bool follows_from(Vm& vm, const ExceptionObject& error, const MarkedLack& marked) {
    constexpr int kFarthest = 8;
    const ExceptionObject* link = &error;
    for (int count = 0; count < kFarthest && link != nullptr; ++count, link = link->context) {
        if (link == marked.error) return true;
    }
    // A package may note that a module is missing, and complain only when that is needed.
    const Traceback* entry = error.traceback;
    return !marked.module->empty() && error.type().is_subtype_of(vm.type(ImportError)) && entry != nullptr &&
           party_of(*entry->code) == Party::Library && !entry->code->source->is_embedded;
}

}  // namespace

void mark_lack(Vm& vm, const Lack& lack, ExceptionObject& error) {
    const Budget::Uncounted uncounted(vm);
    auto& marked = vm.state<MarkedLack>();
    marked.sentence = Str::from_utf8(vm, lack.sentence);
    marked.need = Str::from_utf8(vm, lack.need);
    marked.module = Str::from_utf8(vm, lack.module);
    marked.needs_newer_python = lack.needs_newer_python;
    marked.error = &error;
    vm.internals().marked_lack = &marked;
}

void mark_lack(Vm& vm, std::string_view need, ExceptionObject& error) {
    const Tuple& arguments = *error.arguments;
    Str* message = arguments.size() != 0 ? arguments[arguments.size() - 1].try_as<Str>() : nullptr;
    if (message == nullptr) return;
    mark_lack(vm, Lack{to_utf8(vm, *format_text(vm, "Not supported: {}.", message)), need}, error);
}

Raised mark_lack(Vm& vm, const Lack& lack, Raised raised) {
    mark_lack(vm, lack, *vm.pending());
    return raised;
}

Raised mark_lack(Vm& vm, std::string_view need, Raised raised) {
    mark_lack(vm, need, *vm.pending());
    return raised;
}

void note_lack_behind(Vm& vm, const ExceptionObject& error) {
    if (follows_from(vm, error, *vm.internals().marked_lack)) tell_host(vm);
}

void note_lack_behind(Vm& vm, const Traceback& traceback) {
    if (vm.internals().marked_lack->error->traceback == &traceback) tell_host(vm);
}

}  // namespace fathom
