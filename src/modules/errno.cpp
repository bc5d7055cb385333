// The `errno` module: the C library's own names for its error numbers.
#include <cerrno>
#include <cstring>

#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/text/str.h"

namespace fathom {

Status initialize_errno(Vm& vm, Module& module) {
    Dict* names = Dict::create(vm);
    const auto add = [&](std::string_view name, int number) {
        module.add(vm, name, Value::small_int(number));
        return names->set(vm, Value::small_int(number), &intern(vm, name));
    };
    // Of two names for one number, `errorcode` has the later.
    TRY(add("EWOULDBLOCK", EWOULDBLOCK));
    for (int number = 1; number <= EHWPOISON; ++number) {
        if (const char* name = strerrorname_np(number)) TRY(add(name, number));
    }
    TRY(add("EDEADLOCK", EDEADLOCK));
    TRY(add("ENOTSUP", ENOTSUP));
    module.add(vm, "errorcode", names);
    return {};
}

}  // namespace fathom
