// The objects of the `_asyncio` module: futures and tasks. The event loop is the library's.
// https://docs.python.org/3.15/library/asyncio-future.html
#pragma once

#include "modules/contextvars.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/errors/exception.h"
#include "runtime/text/str.h"

namespace fathom::asyncio {

struct Future : Object {
    static const ClassSpec kClass;

    enum class Stage : uint8_t { Pending, Cancelled, Finished };

    Slot loop;                   // empty until `__init__` has run
    Slot outcome;                // the result, or the exception; of a cancelled future, perhaps the error that ended it
    Field<Traceback> traceback;  // which the exception had when it was set
    Slot cancel_message;
    Slot source_traceback;
    // Most futures have one callback. Later ones lie in the list, each followed by its context.
    Slot first_callback;
    Slot first_context;
    Field<List> later_callbacks;
    // For the call graph: the one future that waits for this one, or a set of them.
    Slot waiters;
    Stage stage;
    bool has_failed;
    bool is_unseen;    // nobody has asked for its exception
    bool is_blocking;  // it has been yielded by an `await`, and no task has taken it yet

    bool is_done() const { return stage != Stage::Pending; }
    void trace(Tracer& trace) const {
        trace(loop, outcome, traceback, cancel_message, source_traceback, first_callback, first_context,
              later_callbacks, waiters);
    }
};

struct Task : Future {
    static const ClassSpec kClass;

    Slot coroutine;
    Slot context;
    Slot name;  // a string, or the number of a task that has not been asked for its name
    Slot awaited;
    int64_t cancel_requests;
    bool must_cancel;
    bool complains_if_dropped;

    void trace(Tracer& trace) const {
        Future::trace(trace);
        trace(coroutine, context, name, awaited);
    }
};

struct State : Object {
    static const ClassSpec kClass;

    Field<List> tasks;  // weak references to all that may not be done
    size_t tasks_after_pruning;
    int64_t task_count;
    Field<Tuple> context_keyword;

    void trace(Tracer& trace) const { trace(tasks, context_keyword); }
};

// ---- module.cpp

// A name in a module of the library's `asyncio`.
Result<Value> from_library(Vm& vm, std::string_view module, Literal name);
Result<Value> current_loop(Vm& vm);
Status register_task(Vm& vm, Value task);
Status enter_task(Vm& vm, Value loop, Value task);
Status leave_task(Vm& vm, Value loop, Value task);
// Returns the task that was running, or None.
Result<Value> swap_current_task(Vm& vm, Value loop, Value task);

// ---- future.cpp

Status initialize_future(Vm& vm, Future& self, Value loop);
Status require_loop(Vm& vm, const Future& self);
// loop.call_soon(callback, argument, context=context). The argument may be empty.
Status call_soon(Vm& vm, Value loop, Value callback, Value argument, Value context);
Status add_callback(Vm& vm, Future& self, Value callback, Value context);
// These two do nothing unless both are native futures.
Status add_waiter(Vm& vm, Value future, Value waiter);
Status discard_waiter(Vm& vm, Value future, Value waiter);
Result<Value> get_result(Vm& vm, Future& self);
Status set_result(Vm& vm, Future& self, Value result);
Status set_exception(Vm& vm, Future& self, Value exception);
Result<bool> cancel_future(Vm& vm, Future& self, Value message);
Result<Value> loop_of(Vm& vm, Value future);
Result<Value> make_cancelled_error(Vm& vm, Future& self);
Raised raise_invalid_state(Vm& vm, Str& message);
// Tells the loop's exception handler, for `__del__`. The report gets the future under the given key.
Status report_to_loop(Vm& vm, Future& self, Dict& report, Str& key);
Status finalize_future(Vm& vm, Future& self);

}  // namespace fathom::asyncio
