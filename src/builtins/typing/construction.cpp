// The objects that only syntax makes: see Construction in bytecode/opcodes.h.
#include "builtins/types/template_string.h"
#include "builtins/typing/typing.h"
#include "runtime/code/function.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/protocols/protocols.h"
#include "runtime/types/type.h"

namespace fathom {

Result<Value> construct_for_syntax(Vm& vm, Construction construction, Values parts) {
    switch (construction) {
        case Construction::TypeAlias: return make_type_alias(vm, parts);
        case Construction::GenericBase: {
            Tuple* subscript = TRY(as_subscript(vm, parts[0].as<Tuple>()));
            Type* generic = TRY(generic_class(vm));
            return call(vm, TRY(from_typing(vm, "_GenericAlias")), generic, subscript);
        }
        case Construction::GenericFunction:
            parts[1].as<Function>().hints(vm).type_parameters = &parts[0].as<Tuple>();
            return parts[1];
        case Construction::Interpolation: return make_interpolation(vm, parts[0], parts[1], parts[2], parts[3]);
        case Construction::Template: return make_template(vm, parts[0].as<Tuple>().values());
        default: return make_type_parameter(vm, construction, parts);
    }
}

}  // namespace fathom
