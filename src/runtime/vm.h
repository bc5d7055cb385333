// One interpreter: its budget, its heap, and everything that its program can reach. There is no other mutable state.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>

#include "base/budget.h"
#include "heap/heap.h"
#include "runtime/errors/exception_ids.h"
#include "runtime/errors/message.h"
#include "runtime/execution/frame.h"
#include "runtime/execution/jit_options.h"
#include "runtime/hooks.h"
#include "runtime/object.h"

namespace fathom {

class Host;
struct ExceptionObject;
struct Module;
struct VmInternals;

// A string literal, known by its address.
struct Literal {
    template <size_t Size>
    consteval Literal(const char (&characters)[Size]) : text(characters) {}
    const char* text;
};

// Where the program was when a limit stopped it.
struct StopSite {
    Code* code = nullptr;  // the innermost frame outside the embedded library, if there is one
    uint32_t offset = 0;   // for position_at()
    size_t depth = 0;
};

class Vm final : public Budget, private Heap::Owner {
public:
    Vm(Host& host, const Limits& limits);
    ~Vm() override;

    // Creates the built-in types and the `builtins` and `sys` modules. Call it once, first thing inside run().
    Status initialize();

    Host& host() const {
        put_off_cut();
        return host_;
    }

    // ---- Allocation. Any of these may collect. None fails: a run that is out of memory ends.

    // Raises MemoryError if one request is larger than the whole budget. Call it for sizes that the program chooses.
    Status check_size(size_t bytes) { return bytes <= limits().memory ? Status() : raise_memory_error(); }

    // An object of exactly the class T::kClass, with `trailing_bytes` after the struct.
    template <class T>
    T* make(size_t trailing_bytes = 0) {
        if constexpr (std::is_same_v<typename T::KindOwner, T>) {
            return make_with_header<T>(core_header(T::kKind), sizeof(T) + trailing_bytes);
        } else {
            return make<T>(type<T>(), trailing_bytes);
        }
    }
    // An instance of `type`, which has the layout T and may be a subclass, as in `__new__`.
    template <class T>
    T* make(Type& type, size_t trailing_bytes = 0) {
        Object* object = allocate_instance(type, trailing_bytes);
        return construct<T>(object, object->header);
    }
    template <class T>
    T* make_with_header(uint64_t header, size_t bytes) {
        return construct<T>(heap.allocate(bytes), header);
    }
    uint64_t core_header(Kind kind) const { return core_headers_[static_cast<size_t>(kind)]; }

    // A full collection. Finalizers that it finds run at the interpreter's next poll.
    void collect();
    // It may leave the objects whose death the program could notice to a later watch.
    void collect(Collection collection) override;

    // ---- Types and names

    Type& type_of(Value value) const {
        if (value.is_object()) return value.as_object()->type();
        return *immediate_shapes_[value.word() % kImmediateShapeCount]->type;
    }
    Shape& shape_of(Value value) const {
        return *(value.is_object() ? value.as_object()->shape()
                                   : immediate_shapes_[value.word() % kImmediateShapeCount]);
    }
    Type& type(const ClassSpec& spec) {
        const Constant& entry = constant_entry(key_of(&spec));
        return entry.key == key_of(&spec) ? *reinterpret_cast<Type*>(entry.object) : find_type(spec);
    }
    template <class T>
    Type& type() {
        return type(T::kClass);
    }
    Type& type(ExceptionId id) const { return *exception_types_[id]; }

    // The interned string for a literal: vm.name("write").
    Str& name(Literal literal) {
        const Constant& entry = constant_entry(key_of(literal.text));
        return entry.key == key_of(literal.text) ? *reinterpret_cast<Str*>(entry.object) : find_name(literal.text);
    }

    // This interpreter's only T, zeroed at first: where a native module keeps its state.
    template <class T>
    T& state() {
        const void* key = &T::kClass.base;
        Object* found = find_constant(key);
        return static_cast<T&>(found != nullptr ? *found : add_constant(key, *make<T>()));
    }

    // ---- Exceptions. One is pending from a raise until it is caught or taken; a Result says that there is one.

    // raise(TypeError, "expected str, not {}", type_of(value))
    template <class... Pieces>
    [[gnu::cold]] Raised raise(ExceptionId id, std::string_view format, const Pieces&... pieces) {
        return raise_formatted(type(id), format, {Piece(pieces)...});
    }
    template <class... Pieces>
    [[gnu::cold]] Raised raise(Type& type, std::string_view format, const Pieces&... pieces) {
        return raise_formatted(type, format, {Piece(pieces)...});
    }
    Raised raise(ExceptionId id);                       // with no arguments
    Raised raise_with(ExceptionId id, Value argument);  // KeyError(key), StopIteration(value)
    Raised raise(ExceptionObject& exception);           // sets its context to the exception being handled
    Raised reraise(ExceptionObject& exception);         // makes it pending again, unchanged
    Raised raise_memory_error();

    ExceptionObject* pending() const { return pending_; }
    bool pending_is(ExceptionId id) const;
    ExceptionObject& take_pending();
    // Discards the pending exception if it matches.
    bool catch_pending(ExceptionId id);

    // ---- Depth

    size_t recursion_limit() const { return recursion_limit_; }
    void set_recursion_limit(size_t limit);
    // What the recursion limit bounds in the running thread: Python frames, and the LibraryLevels that stand for some.
    size_t depth() const {
        return static_cast<size_t>(execution.frame - execution.sentinel) + execution.library_levels;
    }
    size_t depth_with_native_levels() const { return depth() + execution.native_levels; }
    size_t deepest_depth() const { return deepest_depth_; }
    // Between runs only. It takes effect with the next set_recursion_limit().
    void forget_deepest_depth() { deepest_depth_ = 0; }
    const StopSite& stop_site() const { return stop_site_; }
    // Makes room for one more level and for registers up to `registers_end`, or raises RecursionError.
    Status deepen(const Value* registers_end, std::string_view where);
    // For a RecursionLevel past Execution::most_native_levels.
    Status deepen_natively(std::string_view where);

    // Whether the dispatch loop returns after each instruction: see interpreter/lifetimes/watch.h.
    bool pauses() const { return is_watching && is_counting(); }

    // A name has been added to or removed from a dict that serves as globals, or has come to mean something else.
    void note_change_of_globals() {
        ++globals_epoch;
        doubt_compiled_code();
    }
    // Makes compiled code check what it assumes before it goes on: see jit/unit.h.
    void doubt_compiled_code() {
        if (has_trusted_code) withdraw_trust(*this);
    }

    VmInternals& internals() const { return *internals_; }

    Execution execution;
    uint64_t globals_epoch = 1;           // for caches
    int64_t milestones_left = INT64_MAX;  // until the Timeline wants to hear of one
    bool is_watching = false;
    bool is_observing = false;  // the interpreter reports each instruction to src/jit
    bool has_trusted_code = false;
    Heap heap;

    Dict* builtins = nullptr;  // the dict of the `builtins` module
    Module* sys = nullptr;
    Dict* modules = nullptr;  // sys.modules
    Tuple* empty_tuple = nullptr;
    Str* empty_str = nullptr;
    Str* latin1_characters[256] = {};  // filled on demand by Str::from_character()
    size_t max_int_digits = 4300;      // zero: no limit
    bool is_tracing = false;           // see interpreter/tracing/follower.h
    size_t coroutine_origin_depth = 0;
    JitOptions jit_options;

private:
    static constexpr size_t kImmediateShapeCount = 64;

    // Types, names and states, keyed by the address of their constant description.
    struct Constant {
        uintptr_t key;
        Object* object;
    };

    // Relative, so that the same keys collide wherever the kernel has put the program, and every run takes the same
    // paths.
    static uintptr_t key_of(const void* description) {
        static constexpr char kOrigin = 0;
        return reinterpret_cast<uintptr_t>(description) - reinterpret_cast<uintptr_t>(&kOrigin);
    }

    template <class T>
    static T* construct(void* memory, uint64_t header) {
        static_assert(std::is_trivially_destructible_v<T>, "heap objects have no destructors");
        T* object = new (memory) T;
        object->header = header;
        return object;
    }

    Constant& constant_entry(uintptr_t key) const { return constants_[key * 0x9E3779B97F4A7C15 >> constants_shift_]; }
    Object* find_constant(const void* key) const;
    Object& add_constant(const void* key, Object& object);
    Type& find_type(const ClassSpec& spec);
    Str& find_name(const char* text);
    Object* allocate_instance(Type& type, size_t trailing_bytes);
    Raised raise_formatted(Type& type, std::string_view format, std::initializer_list<Piece> pieces);

    void reclaim() override;
    void before_entry() override { heap.enter(); }
    void after_exit() override { heap.leave(); }
    void before_stop(Stop reason) override;
    void after_run() override;

    ExceptionObject* pending_ = nullptr;
    uint64_t core_headers_[kKindCount] = {};
    Shape* immediate_shapes_[kImmediateShapeCount] = {};
    Type* exception_types_[kExceptionCount] = {};
    Constant* constants_ = nullptr;
    int constants_shift_ = 0;
    size_t recursion_limit_ = 1000;
    size_t deepest_depth_ = 0;
    StopSite stop_site_;
    Host& host_;
    VmInternals* internals_;

    friend struct VmInternals;

public:
    // Where the dispatch loop goes for each opcode.
    const void* labels[256] = {};
};

// One level of native recursion, taken where CPython checks its C stack. It guards the stack too. Such levels do not
// count toward the recursion limit, but have as many again and kNativeAllowance more, which is about what CPython's
// stack holds.
//   RecursionLevel level(vm);
//   TRY(level.enter(" while encoding a JSON object"));
class RecursionLevel {
public:
    static constexpr size_t kNativeAllowance = 64'000;

    explicit RecursionLevel(Vm& vm) : vm_(vm) {}
    RecursionLevel(const RecursionLevel&) = delete;
    RecursionLevel& operator=(const RecursionLevel&) = delete;
    ~RecursionLevel() {
        if (entered_) --vm_.execution.native_levels;
    }

    Status enter(std::string_view where) {
        vm_.guard_stack();
        Execution& execution = vm_.execution;
        if (execution.native_levels >= execution.most_native_levels) [[unlikely]] {
            TRY(vm_.deepen_natively(where));
        }
        ++execution.native_levels;
        entered_ = true;
        return {};
    }

private:
    Vm& vm_;
    bool entered_ = false;
};

// One level toward the recursion limit, taken by native code where CPython's library has a Python frame.
class LibraryLevel {
public:
    explicit LibraryLevel(Vm& vm) : vm_(vm) {}
    LibraryLevel(const LibraryLevel&) = delete;
    LibraryLevel& operator=(const LibraryLevel&) = delete;
    ~LibraryLevel() {
        if (!entered_) return;
        --vm_.execution.library_levels;
        ++vm_.execution.last_frame;
    }

    Status enter() {
        vm_.guard_stack();
        Execution& execution = vm_.execution;
        if (execution.frame >= execution.last_frame) [[unlikely]] {
            TRY(vm_.deepen(nullptr, ""));
        }
        ++execution.library_levels;
        --execution.last_frame;
        entered_ = true;
        return {};
    }

private:
    Vm& vm_;
    bool entered_ = false;
};

}  // namespace fathom
