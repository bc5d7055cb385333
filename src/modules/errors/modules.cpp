// The native helpers of the library's reports: `_suggestions`, and `_fathom_sources` for `linecache`.
#include "modules/errors/kept_sources.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/code/code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/errors/spelling.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

Result<Value> generate_suggestions(Vm& vm, Value candidates, Str& name) {
    if (!candidates.is_exactly<List>()) return vm.raise(TypeError, "candidates must be a list");
    for (const Value candidate : candidates.as<List>().values()) {
        vm.poll();
        if (!candidate.is<Str>()) return vm.raise(TypeError, "all elements in 'candidates' must be strings");
    }
    return Value(nearest_name(vm, name, candidates.as<List>().values())).or_none();
}

Str* kept_text(Vm& vm, Code& code) {
    const Source& source = *code.source;
    const bool is_shown = source.text != nullptr && source.party == Party::Program;
    return is_shown ? Str::from_utf8(vm, {source.text, source.text_size}) : vm.empty_str;
}

struct KeptSources : Object {
    static const ClassSpec kClass;

    Field<Dict> texts;  // by file name, the oldest first

    void trace(Tracer& trace) const { trace(texts); }
};
constinit const ClassSpec KeptSources::kClass = describe_class<KeptSources>("KeptSources");

Dict* kept_sources(Vm& vm) {
    auto& kept = vm.state<KeptSources>();
    if (kept.texts == nullptr) kept.texts = Dict::create(vm);
    return kept.texts;
}

constexpr Definition kSuggestions[] = {function<"_generate_suggestions(candidates, item, /)", generate_suggestions>()};
constexpr Definition kSources[] = {function<"kept_text(code, /)", kept_text>(),
                                   function<"kept_sources()", kept_sources>()};

}  // namespace

void remember_source(Vm& vm, Str& filename, Str& text) {
    constexpr size_t kMostSources = 1000;
    Dict& texts = *kept_sources(vm);
    if (size_t position = 0; texts.size() >= kMostSources) texts.remove_entry(vm, *texts.next(position));
    texts.set(vm, filename, &text);
}

Status initialize_suggestions(Vm& vm, Module& module) {
    module.add_functions(vm, kSuggestions);
    return {};
}

Status initialize_sources(Vm& vm, Module& module) {
    module.add_functions(vm, kSources);
    return {};
}

}  // namespace fathom
