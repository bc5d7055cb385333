// What the files that define the exception classes' methods share.
#pragma once

#include "builtins/exceptions/layouts.h"

namespace fathom {

// BaseException.__new__, __init__, __str__, __repr__ and __reduce__.
ExceptionObject* allocate_exception(Vm& vm, Type& type, Values arguments, Keywords keywords);
Status initialize_exception(Vm& vm, ExceptionObject& self, Values arguments, Keywords keywords);
Result<Str*> exception_to_str(Vm& vm, ExceptionObject& self);
Result<Str*> exception_repr(Vm& vm, ExceptionObject& self);
Tuple* reduce_exception(Vm& vm, ExceptionObject& self, Tuple& arguments, Dict* state);

// Each adds its methods to the class that it is named for.
void finish_base_exception(Vm& vm, Type& type);
void finish_stop_iteration(Vm& vm, Type& type);
void finish_system_exit(Vm& vm, Type& type);
void finish_key_error(Vm& vm, Type& type);
void finish_name_error(Vm& vm, Type& type);
void finish_attribute_error(Vm& vm, Type& type);
void finish_import_error(Vm& vm, Type& type);
void finish_syntax_error(Vm& vm, Type& type);
void finish_os_error(Vm& vm, Type& type);
void finish_unicode_encode_error(Vm& vm, Type& type);
void finish_unicode_decode_error(Vm& vm, Type& type);
void finish_unicode_translate_error(Vm& vm, Type& type);
void finish_exception_group(Vm& vm, Type& type);

}  // namespace fathom
