// What the parts of the `_pickle` module share: the opcodes, the errors, and the way to the library's tables.
#pragma once

#include <cstdint>
#include <string_view>

#include "builtins/text/memory_view.h"
#include "modules/pickle/memo.h"
#include "modules/support/machine_numbers.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/text/str.h"

namespace fathom::pickle {

inline constexpr int64_t kHighestProtocol = 5;
inline constexpr int64_t kDefaultProtocol = 5;

// The library's `pickletools` describes each.
// clang-format off
enum class Opcode : uint8_t {
    Mark = '(', Stop = '.', Pop = '0', PopMark = '1', Duplicate = '2',
    None = 'N', TextInt = 'I', TextLong = 'L', Int1 = 'K', Int2 = 'M', Int4 = 'J', TextFloat = 'F', Float = 'G',
    TextString = 'S', String1 = 'U', String4 = 'T', TextUnicode = 'V', Unicode4 = 'X', Bytes1 = 'C', Bytes4 = 'B',
    EmptyList = ']', List = 'l', Append = 'a', Appends = 'e', EmptyTuple = ')', Tuple = 't',
    EmptyDict = '}', Dict = 'd', SetItem = 's', SetItems = 'u',
    TextGet = 'g', Get1 = 'h', Get4 = 'j', TextPut = 'p', Put1 = 'q', Put4 = 'r',
    Global = 'c', Reduce = 'R', Build = 'b', Instance = 'i', Object = 'o', TextPersistent = 'P', Persistent = 'Q',
    Protocol = 0x80, NewObject, Extension1, Extension2, Extension4, Tuple1, Tuple2, Tuple3, True, False, Long1, Long4,
    Unicode1, Unicode8, Bytes8, EmptySet, AddItems, FrozenSet, NewObjectWithKeywords, StackGlobal, Memoize, Frame,
    ByteArray8, NextBuffer, ReadOnlyBuffer,
};
// clang-format on

inline constexpr NumberLayout kFloatLayout{NumberLayout::Form::Float, 8, true};

// The module's state.
struct Tables : Object {
    static const ClassSpec kClass;

    Field<Type> base_error;
    Field<Type> pickling_error;
    Field<Type> unpickling_error;
    // From `copyreg`
    Field<Dict> reducers;
    Field<Dict> extension_codes;
    Field<Dict> extension_names;
    Field<Dict> extension_cache;

    void trace(Tracer& trace) const {
        trace(base_error, pickling_error, unpickling_error, reducers, extension_codes, extension_names,
              extension_cache);
    }
};

Result<Value> import_attribute(Vm& vm, std::string_view module, Literal name);

// Gives the exception that has just been raised its `__context__`, which may be null.
inline Raised with_context(Vm& vm, ExceptionObject* earlier, Raised raised) {
    if (earlier != nullptr) vm.pending()->context = earlier;
    return raised;
}

// Where a class or a function can be imported from.
struct GlobalName {
    Value module;
    Value name;
};
// Between the names of Python 2 and those of Python 3.
Result<GlobalName> translate_name(Vm& vm, GlobalName global, bool to_python2);

Result<List*> split_dotted_name(Vm& vm, Value name);
// What the names lead to. Raises AttributeError if one is missing.
Result<Value> follow_path(Vm& vm, Value root, const List& path);
Result<Value> import_by_name(Vm& vm, Value name);

// What a Pickler and an Unpickler both have.
struct Codec : Object {
    Slot persistence_hook;  // what was assigned to `persistent_id` or `persistent_load`
    bool fixes_imports;
    bool is_running;

    void trace(Tracer& trace) const { trace(persistence_hook); }
};

struct Pickler : Codec {
    static const ClassSpec kClass;

    PicklerMemo memo;
    Slot write;  // empty for dumps()
    Slot dispatch_table;
    Slot buffer_callback;
    int64_t protocol;
    int64_t is_fast;

    void trace(Tracer& trace) const {
        Codec::trace(trace);
        memo.trace(trace);
        trace(write, dispatch_table, buffer_callback);
    }
};

struct Unpickler : Codec {
    static const ClassSpec kClass;

    // The objects at the first indexes, and then at any others. Both are null before `__init__`.
    Field<List> dense_memo;
    Field<Dict> memo;
    Slot read;  // empty for loads()
    Slot read_line;
    Slot peek;
    Slot buffers;  // an iterator
    Field<Str> encoding;
    Field<Str> errors;
    int64_t protocol;

    void trace(Tracer& trace) const {
        Codec::trace(trace);
        trace(dense_memo, memo, read, read_line, peek, buffers, encoding, errors);
    }
};

struct PickleBuffer : ViewForwarder {
    static const ClassSpec kClass;
};

// The `persistent_id` or `persistent_load` to call, or empty if it is the one that does nothing.
Result<Value> find_persistence_hook(Vm& vm, Codec& codec, Literal name);
Raised raise_no_persistent_load(Vm& vm);

// The pickle as bytes, or None if the pickler has a file.
Result<Value> dump(Vm& vm, Pickler& pickler, Value value);
// `data` is empty if the unpickler has a file.
Result<Value> load(Vm& vm, Unpickler& unpickler, std::string_view data);

}  // namespace fathom::pickle
