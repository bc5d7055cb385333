// The `_json` module: the scanner and the encoder that the library's `json` package prefers to its own.
#include "runtime/binding/module.h"

#include "modules/json/json.h"
#include "runtime/binding/binding.h"

namespace fathom {

Status initialize_json(Vm& vm, Module& module) {
    static constexpr Definition kFunctions[] = {
        function<"scanstring(pystr, end, strict=True, /)", json::scan_string>(),
    };
    module.add_functions(vm, kFunctions);
    module.add_functions(vm, json::kQuoteFunctions);
    module.add(vm, "make_scanner", &vm.type(json::kScannerClass));
    module.add(vm, "make_encoder", &vm.type(json::kEncoderClass));
    return {};
}

}  // namespace fathom
