// The header of every heap object, and how a C++ struct becomes a Python class.
//
// A native object is a struct that derives from Object, and has:
//   static const ClassSpec kClass;        its Python class (see binding.h)
//   void trace(Tracer& trace) const;      which reports every Slot and Field; a missed one is a use after free
// Objects start out zeroed, never move, and have no destructors. C++ code may hold plain pointers to them, or into
// them, in its locals: native stacks are scanned conservatively.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/value.h"

namespace fathom {

class Vm;
struct ClassSpec;
struct Definition;
struct Dict;
struct List;
struct Listener;
struct Marker;
struct NativeFunction;
struct Shape;
struct Str;
struct Tuple;
struct Type;

// The layouts that the interpreter and the collector recognise without a load. All others are Native.
enum class Kind : uint8_t {
    Unfinished,  // allocated, and still all zeros
    Native,
    Instance,
    Type,
    // In these six, the length follows the header: see plain_length().
    Str,
    Tuple,
    List,
    Dict,
    Set,  // frozenset too
    Bytes,
    BigInt,
    Float,
    ByteArray,
    Range,
    Slice,
    Cell,
    Code,
    Function,
    NativeFunction,
    BoundMethod,
    Generator,  // coroutines and asynchronous generators too
    Module,
    Exception,
    Traceback,
    Frame,
    // These have no Python class, and never reach a program.
    Shape,
    SlotArray,
    ByteBuffer,
    SetTable,
    DictTable,
};
inline constexpr size_t kKindCount = static_cast<size_t>(Kind::DictTable) + 1;

struct Object {
    static constexpr Kind kKind = Kind::Native;
    static constexpr uint64_t kDerivedBit = 0x100;
    static constexpr int kShapeShift = 16;

    // The shape's address, whether the class is a subclass of the kind's own class, and the kind.
    uint64_t header;

    Kind kind() const { return static_cast<Kind>(header); }
    bool is_derived() const { return (header & kDerivedBit) != 0; }
    Shape* shape() const { return std::bit_cast<Shape*>(header >> kShapeShift); }
    Type& type() const;
    void set_shape(const Shape& shape);

    // Declares a struct as the owner of a Kind. Structs that derive from it share the kind, and are told by class.
    using KindOwner = void;
};

// trace(first, second, ...) takes the Slots and Fields of the object itself, empty ones too.
class Tracer {
public:
    explicit Tracer(Marker& marker) : marker_(&marker) {}
    explicit Tracer(Listener& listener) : listener_(&listener) {}

    template <class... References>
    void operator()(const References&... references) {
        (visit_member(references), ...);
    }
    void visit_all(const Value* values, size_t count);
    // For references outside the heap, which need no barrier.
    template <class... References>
    void visit_roots(const References&... references) {
        (visit(references), ...);
    }

private:
    void visit(Value value);
    void visit_member(const Slot& slot) { visit(slot); }
    template <class T>
    void visit_member(const Field<T>& field) {
        visit(field.value());
    }

    // One of these.
    Marker* marker_ = nullptr;
    Listener* listener_ = nullptr;
};

using TraceFunction = void (*)(const Object&, Tracer&);

enum ClassFlags : uint16_t {
    kSubclassable = 1 << 0,
    kHasDict = 1 << 1,  // instances take any attribute; the runtime provides the storage and `__dict__`
    kWeakReferable = 1 << 2,
    kVariableSize = 1 << 3,     // data follows the struct
    kMatchesSequence = 1 << 4,  // for `match`
    kMatchesMapping = 1 << 5,
    kMatchesSelf = 1 << 6,   // `case int(x)` binds the subject itself
    kUnhashable = 1 << 7,    // `__hash__` is None; implied by defining `__eq__` without `__hash__`
    kMutableClass = 1 << 8,  // a program may set attributes of the class
    kNotSequence = 1 << 9,   // its `__getitem__` does not make it iterable
};

struct Buffer;

// `values` holds `count` positional arguments, then one for each of `keyword_names`, which may be null.
using NativeEntry = Result<Value> (*)(Vm&, NativeFunction&, const Value* values, size_t count, Tuple* keyword_names);

// The constant description of a native class. Each Vm makes a Type from it on first use.
struct ClassSpec {
    std::string_view name;  // "list", "collections.deque"
    const ClassSpec* base;  // null: object
    const Definition* definitions;
    uint32_t definition_count;
    uint32_t size;
    uint16_t flags;
    Kind kind;
    TraceFunction trace;
    // Set for classes that expose their bytes (see text/bytes.h).
    Result<Buffer> (*buffer)(Vm&, Object&) = nullptr;
    // Adds what definitions cannot express, such as class constants.
    void (*finish)(Vm&, Type&) = nullptr;
    NativeEntry direct_entry = nullptr;  // see Type::direct_entry
};

// What objects with the same class and the same attributes, added in the same order, have in common.
struct Shape : Object {
    static constexpr Kind kKind = Kind::Shape;

    Field<Type> type;
    // Identifies this shape together with the present state of its class, for inline caches. Zero until a cache asks.
    uint32_t stamp;
    uint32_t size;               // of an instance, without trailing data
    uint32_t slots_offset;       // where the words that the runtime traces begin: __slots__, then attributes
    uint32_t attributes_offset;  // of the overflow word, which inline attributes follow; or see attribute_storage.h
    uint32_t inline_capacity;
    uint32_t attribute_count;
    uint64_t instance_header;
    const ClassSpec* native;  // the nearest native class
    TraceFunction trace_native;
    Field<Shape> parent;
    Field<Str> name;   // the attribute that this shape adds to its parent
    Slot transitions;  // empty, the only child, or a Dict from name to child
    Field<Shape> next_stamped;
    bool is_dictionary;  // the attributes are in a Dict
};

inline Type& Object::type() const { return *shape()->type; }

inline void Object::set_shape(const Shape& shape) {
    header = shape.instance_header;
    record_store(this);
}

bool has_native_class(const Object& object, const ClassSpec& spec);

template <class T>
bool Value::is() const {
    if (!is_object() || as_object()->kind() != T::kKind) return false;
    if constexpr (std::is_same_v<typename T::KindOwner, T>) {
        return true;
    } else {
        return as_object()->shape()->native == &T::kClass || has_native_class(*as_object(), T::kClass);
    }
}

template <class T>
bool Value::is_exactly() const {
    static_assert(std::is_same_v<typename T::KindOwner, T>, "compare with Vm::type<T>() instead");
    return is_object() && static_cast<uint16_t>(as_object()->header) == static_cast<uint16_t>(T::kKind);
}

// The length of an exact str, tuple, list, dict, set or bytes; or null.
inline const size_t* plain_length(Value value) {
    if (!value.is_object()) return nullptr;
    const auto distance = static_cast<uint16_t>(value.as_object()->header - static_cast<uint16_t>(Kind::Str));
    constexpr int kFarthest = static_cast<int>(Kind::Bytes) - static_cast<int>(Kind::Str);
    return distance <= kFarthest ? reinterpret_cast<const size_t*>(value.as_object() + 1) : nullptr;
}

// A fixed number of values, all of which are traced. Unused ones are empty.
struct SlotArray : Object {
    static constexpr Kind kKind = Kind::SlotArray;
    using KindOwner = SlotArray;

    size_t size;

    Slot* slots() { return reinterpret_cast<Slot*>(this + 1); }
    const Slot* slots() const { return reinterpret_cast<const Slot*>(this + 1); }
    Slot& operator[](size_t index) { return slots()[index]; }

    static SlotArray* create(Vm& vm, size_t size);
    // These two are Heap::size_for_growth() and Heap::enlarge().
    static size_t size_for_growth(Vm& vm, size_t needed, size_t wanted);
    SlotArray* enlarge(Vm& vm, size_t new_size);
};

// A fixed number of raw bytes, zeroed and aligned to 16.
struct ByteBuffer : Object {
    static constexpr Kind kKind = Kind::ByteBuffer;
    using KindOwner = ByteBuffer;

    size_t size;

    template <class Element = uint8_t>
    Element* data() {
        return reinterpret_cast<Element*>(this + 1);
    }

    static ByteBuffer* create(Vm& vm, size_t size);
    // These three are Heap::size_for_growth(), Heap::extend() and Heap::enlarge().
    static size_t size_for_growth(Vm& vm, size_t needed, size_t wanted);
    bool extend(Vm& vm, size_t new_size);
    ByteBuffer* enlarge(Vm& vm, size_t new_size);
};

// The arguments of a call: the positional values, then one value for each keyword name.
struct Arguments {
    const Value* values = nullptr;
    size_t positional_count = 0;
    Tuple* keyword_names = nullptr;  // of exact, interned strings; null if there are none

    Values positional() const { return {values, positional_count}; }
};

// What a native function's **kwargs receives: the keywords that its signature does not name.
struct Keywords {
    Values names;  // each is a Str
    const Value* values = nullptr;

    size_t size() const { return names.size(); }
    bool empty() const { return names.empty(); }
};

}  // namespace fathom
