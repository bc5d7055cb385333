#include "runtime/collector/lifetimes.h"

#include <algorithm>
#include <string_view>

#include "runtime/code/code.h"
#include "runtime/code/function.h"
#include "runtime/collector/weak.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

// By how their paths start.
constexpr std::string_view kWeakReferenceModules[] = {"weakref.", "_weakrefset."};
constexpr std::string_view kFileModules[] = {"bz2.",    "compression/", "dbm/",      "gzip.", "lzma.",
                                             "shelve.", "tarfile.",     "tempfile.", "wave.", "zipfile/"};

bool is_among(const Code& code, std::span<const std::string_view> modules) {
    return std::ranges::any_of(modules, [&](std::string_view start) { return is_from_library(code, start); });
}

}  // namespace

bool is_from_library(const Code& code, std::string_view start_of_path) {
    const Source& source = *code.source;
    if (!source.is_embedded || !source.filename->is_ascii) return false;
    const std::string_view path = source.filename->latin1();
    return path.substr(path.find('/') + 1).starts_with(start_of_path);
}

Interest interest_of(const Frame* frame) {
    constexpr int kFarthest = 4;
    for (int count = 0; count < kFarthest && frame->code != nullptr; ++count, --frame) {
        const Source& source = *frame->code->source;
        if (!source.is_embedded) return source.party == Party::Library ? Interest::None : Interest::Program;
        if (!is_among(*frame->code, kWeakReferenceModules))
            return is_among(*frame->code, kFileModules) ? Interest::Files : Interest::None;
    }
    return Interest::None;
}

void watch_for_death(Vm& vm, Object& object, Interest interest) {
    // What the library makes as it loads has nothing to clean up, and would cost steps even where it is only preloaded.
    const Code* code = vm.execution.frame->code;
    if (!vm.is_counting() && code != nullptr && code->source->is_embedded) return;
    using Entry = Finalizables::Entry;
    Finalizables& finalizables = vm.internals().finalizables;
    if (finalizables.storage == nullptr || finalizables.count == finalizables.storage->size / sizeof(Entry)) {
        ByteBuffer* larger = ByteBuffer::create(vm, (2 * finalizables.count + 16) * sizeof(Entry));
        std::ranges::copy(finalizables.entries(), larger->data<Entry>());
        finalizables.storage = larger;
    }
    ++finalizables.added_count;
    finalizables.storage->data<Entry>()[finalizables.count++] = Entry(object, interest);
    if (interest != Interest::None) note_mortal(vm, object, interest, true);
}

void for_each_mortal(Vm& vm, FunctionRef<void(Object&, Interest, bool has_finalizer)> visit) {
    for (const Finalizables::Entry entry : vm.internals().finalizables.entries()) {
        if (entry.interest() == Interest::None || entry.is_due() || is_finished_generator(*entry.object())) continue;
        visit(*entry.object(), entry.interest(), true);
    }
    for (const AddressTable::Entry& entry : vm.internals().weak_references.entries()) {
        const auto* reference = static_cast<const WeakReference*>(entry.object);
        while (reference != nullptr && reference->interest == Interest::None) reference = reference->next;
        if (reference != nullptr) visit(*reference->referent, reference->interest, false);
    }
}

void watch_instance(Vm& vm, Object& instance) {
    const Type& type = instance.type();
    const Value finalizer = type.special(Special::Finalize);
    if (type.is_native) return watch_for_death(vm, instance, Interest::None);
    if (finalizer.is<Function>() && !is_library_function(finalizer))
        return watch_for_death(vm, instance, Interest::Program);
    const bool is_wanted = interest_of(vm.execution.frame) != Interest::None;
    watch_for_death(vm, instance, is_wanted ? Interest::Files : Interest::None);
}

}  // namespace fathom
