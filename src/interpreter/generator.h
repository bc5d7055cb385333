// Generators, coroutines and asynchronous generators: one layout and one way to run, with three Python classes.
//
// A running generator has an ordinary frame on the stack. Suspending it copies the registers that hold a value into the
// object. `for` and `yield from` resume one without leaving the dispatch loop. One that only passes values on to
// another gets a frame too, but its registers stay in the object until it has something to do.
#pragma once

#include <cstdint>

#include "interpreter/instruction_view.h"

namespace fathom {

struct FrameObject;

extern const ClassSpec kCoroutineClass;
extern const ClassSpec kAsyncGeneratorClass;

struct Generator : Object {
    static constexpr Kind kKind = Kind::Generator;
    using KindOwner = Generator;
    static const ClassSpec kClass;

    using Taker = FunctionRef<bool(Value)>;
    enum class Flavor : uint8_t { Generator, Coroutine, AsyncGenerator };
    enum class State : uint8_t { Created, Suspended, Running, Finished };

    Field<Code> code;
    Field<Tuple> closure;
    Instruction* instruction;  // where it is suspended: MakeGenerator, Yield or Delegate
    Frame* frame;              // while it has one
    // While it runs: who may take its items without its being suspended, or null. See Iteration::next_refused().
    const Taker* taker;
    int64_t* total;  // if the taker would only add ints to this; for compiled code
    Slot sent;       // for the Delegate instruction to pass on; empty is None
    // While it is suspended, the exception that it is handling itself, if any. While it runs, its caller's, or empty
    // for None.
    Slot handled;
    Field<FrameObject> frame_object;
    Field<Str> name;
    Field<Str> qualified_name;
    // Of an asynchronous generator: see sys.set_asyncgen_hooks(). A coroutine keeps its `cr_origin` here.
    Slot finalizer;
    uint32_t saved_count;  // of the registers that are in the object
    State state;
    bool has_native_caller;
    bool is_handling;  // an exception of its own
    Flavor flavor : 2;
    bool has_sole_owner : 1;  // see lifetimes/sole_generators.h
    // Of an asynchronous generator.
    bool yielded_item : 1;  // rather than something that it is awaiting
    bool has_called_hooks : 1;
    bool is_closed : 1;
    bool is_being_awaited : 1;

    Slot* registers() { return reinterpret_cast<Slot*>(this + 1); }
    // What it is delegating to, or empty.
    Value delegate();
    bool is_new_coroutine() const { return state == State::Created && flavor == Flavor::Coroutine; }
    std::string_view noun() const;
    void finish();
    // Finishes it, because a stop has dropped the stack that was running it.
    void abandon();
    bool offer(Vm& vm, Value item) const {
        if (taker == nullptr) return false;
        vm.poll();
        return (*taker)(item);
    }

    void trace(Tracer& trace) const;
};

inline Generator* generator_of(const Frame& frame) {
    return frame.continuation ? frame.continuation.try_as<Generator>() : nullptr;
}

// ---- For native callers. Each gives what the generator yielded, or if it is now Finished, what it returned.

Result<Value> send_to_generator(Vm& vm, Generator& generator, Value value);
Result<Value> throw_into_generator(Vm& vm, Generator& generator, ExceptionObject& exception);
// Gives what it returned, if it did so now, and otherwise None.
Result<Value> close_generator(Vm& vm, Generator& generator);
// Raises StopIteration(value).
Raised raise_return_value(Vm& vm, Value value);
// StopIteration(value), even for None. It only carries the value, so it has no context.
Raised raise_stop_with(Vm& vm, Value value);
// What `await value` delegates to.
Result<Value> get_awaitable(Vm& vm, Value value);

// ---- For the interpreter

// For a frame that stands at MakeGenerator.
Generator* create_generator(Vm& vm, const Frame& frame);
// The parts of Delegate. The second gives what the delegate yielded, or with `has_returned` set, what it returned.
Value take_sent_value(const Frame& frame);
Result<Value> send_to_delegate(Vm& vm, Value delegate, Value sent, bool& has_returned);
Next suspend_generator(Vm& vm, Value item);
Next return_from_generator(Vm& vm, Generator& generator, Value result);
// Pops the frame of a generator that an exception is leaving, and returns the exception that its caller sees.
ExceptionObject& fail_generator(Vm& vm, Generator& generator, ExceptionObject& exception);

}  // namespace fathom
