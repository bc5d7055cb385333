// Modules that are loaded before a program starts, and that it cannot see until it imports them.
//
// A preloaded module waits outside sys.modules. When import would load it, it takes its place instead, along with all
// that its body imported. So sys.modules, the step count and the state of `random` are as if it had been loaded then.
#pragma once

#include <span>
#include <string_view>

#include "runtime/containers/list.h"

namespace fathom {

// Call it once. Skips a module that fails to import.
void preload_modules(Vm& vm, std::span<const std::string_view> names);
// Hides again whatever has been imported since the start of preload_modules().
void hide_preloaded_modules(Vm& vm);
// Puts the module in sys.modules, and returns it. Empty if no such module is waiting.
Result<Value> reveal_preloaded_module(Vm& vm, Str& name);
// Seeds `random` afresh, if it is in sys.modules.
Status reseed_random(Vm& vm);

// While modules are being preloaded, these record what each one's body imports.
void note_import(Vm& vm, Str& name);
class ImportRecording {
public:
    ImportRecording(Vm& vm, Str& name);
    ImportRecording(const ImportRecording&) = delete;
    ImportRecording& operator=(const ImportRecording&) = delete;
    ~ImportRecording();

private:
    Vm& vm_;
    List* outer_;
};

}  // namespace fathom
