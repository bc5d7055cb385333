// One call of dump(). It emits the opcodes that CPython's pickler does, and takes recursion levels where that does.
#pragma once

#include "base/function_ref.h"
#include "modules/pickle/output.h"
#include "modules/support/notes.h"

namespace fathom::pickle {

class Writer {
public:
    Writer(Vm& vm, Pickler& pickler)
        : vm_(vm),
          pickler_(pickler),
          tables_(vm.state<Tables>()),
          protocol_(pickler.protocol),
          output_(vm, pickler.write) {}

    Result<Value> dump(Value value);

private:
    template <class... Pieces>
    Raised fail(std::string_view format, const Pieces&... pieces) {
        return vm_.raise(*tables_.pickling_error, format, pieces...);
    }

    // ---- writer.cpp: the built-in types

    Status save(Value value);
    // A part of `owner`, which the notes of an error will name. `key` may be empty.
    Status save_part(Value value, Value owner, std::string_view part, Value key = {}) {
        return save(value).raised() ? note_serializing(vm_, owner, part, key) : Status();
    }
    Status save_by_type(Value value);
    Status save_nested(Value value);
    Status save_persistent(Value identifier);

    void put_memo_reference(Value entry);
    Status memoize(Value value);

    void save_bool(bool truth);
    Status save_int(Integer number);
    void save_float(double number);
    Status save_str(Str& text);
    Status save_bytes(Value owner, std::string_view bytes);
    Status save_byte_array(Value owner, std::string_view bytes);
    Status save_buffer(PickleBuffer& buffer);
    Status save_tuple(Tuple& tuple);
    Status save_list(List& list);
    Status save_dict(Dict& dict);
    Status save_set(Value set);
    Status save_frozen_set(Value set);
    Status save_contents(Value container, FunctionRef<Status()> save_all);

    // ---- reduction.cpp: everything else

    Status save_object(Value value);
    Result<Value> find_reduction(Value value);
    // `owner` is what is being saved.
    Status save_call(Value callable, Tuple* arguments, Value owner);
    Status save_reduction(Tuple& reduction, Value owner);
    Status save_construction(Value callable, Tuple& arguments, Value owner);
    Status save_new_object(Tuple& arguments, Value owner);
    Status save_new_object_with_keywords(Tuple& arguments, Value owner);
    Status save_iterated(Value iterator, bool are_pairs, Value owner);
    // `name` may be empty.
    Status save_global(Value value, Value name);
    Result<Value> find_module_name(Value value, Value name, const List& path);
    Result<bool> save_extension(GlobalName global);
    Status save_nested_global(Value module_name, const List& path);
    Status save_global_lines(GlobalName global);

    Vm& vm_;
    Pickler& pickler_;
    Tables& tables_;
    int64_t protocol_;
    Value reducer_override_;
    Value persistent_id_;
    Dict* open_containers_ = nullptr;  // by identity, in fast mode, where no memo ends a cycle
    Output output_;
};

inline constexpr size_t kBatchSize = 1000;
inline constexpr std::string_view kWhilePickling = " while pickling an object";

}  // namespace fathom::pickle
