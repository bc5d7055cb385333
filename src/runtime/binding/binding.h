// Binds typed C++ functions to Python. The binder matches keywords, fills defaults, converts each argument and raises
// CPython's TypeError, so that a body holds only the function's own rules.
//
//   Result<List*> str_split(Vm& vm, Str& self, Str* separator, int64_t limit);
//   constexpr Definition kDefinitions[] = {method<"split(self, /, sep=None, maxsplit=-1)", str_split>(), ...};
//   constinit const ClassSpec Str::kClass = describe_class<Str>("str", kDefinitions, kSubclassable);
//
// After the Vm&, the C++ parameters match the signature's one for one:
//   Value      anything; empty if the default is `?`     bool       its truth
//   T&         an instance of the native class T         int64_t    through __index__
//   T*         the same, or null for None or `?`         Integer    through __index__, of any size
//   Values     *args                                     double     through __float__
//   Keywords   **kwargs                                  Type& cls  the class, in `__new__` or a class method
// `self` is checked against the class that holds the method. Specialise Parameter to accept a further type.
//
// A function returns void, Value, T*, bool, an integer, Integer or double, or a Result of one of them. Special methods
// are ordinary definitions: `__len__` returns size_t, `__eq__` a Value that may be NotImplemented, and so on.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "runtime/binding/definition.h"
#include "runtime/binding/signature.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/protocols.h"
#include "runtime/types/type.h"

namespace fathom {

// One call of a native function, while its arguments are matched and converted.
struct NativeCall {
    Vm& vm;
    NativeFunction& callee;
    const Signature& signature;
    const Value* values;
    size_t count;
    Keywords other_keywords;

    // Puts each argument at its parameter's index in `arranged`, which starts out empty.
    bool arrange(Tuple* keyword_names, Value* arranged);

    // The rest pass only what they need, so that on the usual path this struct is never built.
    [[gnu::always_inline]] bool check_receiver(Value receiver) const { return check_receiver(vm, callee, receiver); }
    [[gnu::always_inline]] Value text_default(size_t index) const { return text_default(vm, signature, index); }
    // Raises "f() argument 1 must be str, not int", and returns false.
    [[gnu::always_inline]] bool reject(size_t index, const ClassSpec& expected, bool or_none, Value given) const {
        reject(vm, callee, signature, index, expected, or_none, given);
        return false;
    }

    static bool check_receiver(Vm& vm, NativeFunction& callee, Value receiver);
    static Value text_default(Vm& vm, const Signature& signature, size_t index);
    [[gnu::cold]] static void reject(Vm& vm, NativeFunction& callee, const Signature& signature, size_t index,
                                     const ClassSpec& expected, bool or_none, Value given);
};

// convert() turns an argument into one word, in place, or raises and returns false. get() turns that word into a T.
template <class T>
struct Parameter;

template <>
struct Parameter<Value> {
    static bool convert(const NativeCall& /*call*/, size_t /*index*/, Value& /*word*/) { return true; }
    static Value get(const NativeCall& /*call*/, Value word) { return word; }
};

template <class T>
struct Parameter<T&> {
    static bool convert(const NativeCall& call, size_t index, Value& word) {
        return word.is<std::remove_const_t<T>>() || call.reject(index, T::kClass, false, word);
    }
    static T& get(const NativeCall& /*call*/, Value word) { return word.as<T>(); }
};

template <class T>
struct Parameter<T*> {
    static bool convert(const NativeCall& call, size_t index, Value& word) {
        return word.is_absent_or_none() || word.is<T>() || call.reject(index, T::kClass, true, word);
    }
    static T* get(const NativeCall& /*call*/, Value word) { return word.is_absent_or_none() ? nullptr : &word.as<T>(); }
};

// For a parameter that a function `Result<T> (Vm&, Value)` converts, where T has the size of a word.
template <class T, auto Convert>
struct ConvertedParameter {
    static bool convert(const NativeCall& call, size_t /*index*/, Value& word) {
        const Result<T> converted = Convert(call.vm, word);
        if (converted.raised()) return false;
        word = std::bit_cast<Value>(converted.value());
        return true;
    }
    static T get(const NativeCall& /*call*/, Value word) { return std::bit_cast<T>(word); }
};

Result<int64_t> int64_argument_slowly(Vm& vm, Value value);
inline Result<int64_t> int64_argument(Vm& vm, Value value) {
    return value.is_small_int() ? Result<int64_t>(value.as_small_int()) : int64_argument_slowly(vm, value);
}
inline Result<Integer> integer_argument(Vm& vm, Value value) {
    return value.is_small_int() ? Result<Integer>(Integer{value}) : to_integer(vm, value);
}

template <>
struct Parameter<int64_t> : ConvertedParameter<int64_t, int64_argument> {};
template <>
struct Parameter<Integer> : ConvertedParameter<Integer, integer_argument> {};
template <>
struct Parameter<double> : ConvertedParameter<double, to_double> {};

template <>
struct Parameter<bool> {
    static bool convert(const NativeCall& call, size_t /*index*/, Value& word) {
        const Result<bool> truth = is_true(call.vm, word);
        word = Value::boolean(truth.value());
        return !truth.raised();
    }
    static bool get(const NativeCall& /*call*/, Value word) { return word.as_bool(); }
};

template <>
struct Parameter<Values> : Parameter<Value> {
    static Values get(const NativeCall& call, Value /*word*/) {
        const size_t named = call.signature.positional_count;
        return call.count > named ? Values(call.values + named, call.count - named) : Values();
    }
};

template <>
struct Parameter<Keywords> : Parameter<Value> {
    static Keywords get(const NativeCall& call, Value /*word*/) { return call.other_keywords; }
};

template <class T>
Result<Value> to_python(Vm& vm, const T& result) {
    if constexpr (requires { result.raised(); }) {
        if constexpr (std::is_convertible_v<T, Result<Value>>) {
            return result;
        } else if constexpr (std::is_same_v<T, Status>) {
            return result.raised() ? Result<Value>(Raised{}) : Value::none();
        } else {
            return result.raised() ? Result<Value>(Raised{}) : to_python(vm, result.value());
        }
    } else if constexpr (std::is_same_v<T, bool>) {
        return Value::boolean(result);
    } else if constexpr (std::is_unsigned_v<T>) {
        return make_unsigned_int(vm, result);
    } else if constexpr (std::is_integral_v<T>) {
        return make_int(vm, result);
    } else if constexpr (std::is_same_v<T, double>) {
        return make_float(vm, result);
    } else if constexpr (std::is_same_v<T, Integer>) {
        return result.value;
    } else {
        return result;
    }
}

namespace binder {

template <FixedText Text>
inline constexpr StoredSignature<sizeof Text.characters> kStored{parse_signature(Text.characters).signature, Text};

// The receiver has been checked against the class, so it needs no conversion that could fail.
template <class T>
T get_receiver(const NativeCall& call, Value word) {
    if constexpr (std::is_same_v<T, Integer>) {
        return word.is_small_int() ? Integer{word} : exact_int(call.vm, word);
    } else if constexpr (std::is_same_v<T, double>) {
        return float_value(word);
    } else {
        return Parameter<T>::get(call, word);
    }
}

template <class T, bool IsReceiver>
[[gnu::always_inline]] inline T get(const NativeCall& call, Value word) {
    if constexpr (IsReceiver) {
        return get_receiver<T>(call, word);
    } else {
        return Parameter<T>::get(call, word);
    }
}

template <class T, Role TheRole, size_t Index, Signature::Form TheForm, uint64_t Default>
[[gnu::always_inline]] inline bool convert(const NativeCall& call, Value& word) {
    if constexpr (Index == 0 && TheRole == Role::Method) {
        return &call.vm.type_of(word) == call.callee.owner || call.check_receiver(word);
    } else if constexpr (Index == 0 && (TheRole == Role::ClassMethod || TheRole == Role::Constructor)) {
        return word == call.callee.owner.value() || call.check_receiver(word);
    } else {
        if (TheForm == Signature::Form::TextDefault && !word) word = call.text_default(Index);
        if (Default != 0 && !word) word = Value::from_word(Default);
        return Parameter<T>::convert(call, Index, word);
    }
}

template <FixedText Text, Role TheRole, auto Body, class Indexes, class Pointer = decltype(Body)>
struct Entry;

template <FixedText Text, Role TheRole, auto Body, size_t... Index, class Return, class... Types>
struct Entry<Text, TheRole, Body, std::index_sequence<Index...>, Return (*)(Vm&, Types...)> {
    static_assert(sizeof...(Index) == sizeof...(Types), "the signature and the function differ in their parameters");
    static constexpr ParsedSignature kParsed = parse_signature(Text.characters);
    static constexpr bool kHasReceiver = TheRole != Role::Function && TheRole != Role::StaticMethod;

    static Result<Value> call(Vm& vm, NativeFunction& callee, const Value* values, size_t count, Tuple* keyword_names) {
        constexpr Signature kShape = kParsed.signature;
        [[maybe_unused]] Value words[sizeof...(Index) + 1];
        NativeCall call{vm, callee, kStored<Text>.signature, values, count, {}};
        if (keyword_names == nullptr && count >= kShape.required_count && !kShape.requires_keywords &&
            (kShape.is_variadic || count <= kShape.positional_count)) [[likely]] {
            ((words[Index] = Index < kShape.positional_count && Index < count ? values[Index] : Value()), ...);
        } else {
            Value arranged[sizeof...(Index) + 1];
            NativeCall unusual{vm, callee, kStored<Text>.signature, values, count, {}};
            if (!unusual.arrange(keyword_names, arranged)) return Raised{};
            call.other_keywords = unusual.other_keywords;
            ((words[Index] = arranged[Index]), ...);
        }
        if (!(convert<Types, TheRole, Index, kShape.parameters[Index].form, kParsed.defaults[Index].word()>(
                  call, words[Index]) &&
              ...)) [[unlikely]] {
            return Raised{};
        }
        if constexpr (std::is_void_v<Return>) {
            Body(vm, get<Types, (Index == 0 && kHasReceiver)>(call, words[Index])...);
            return Value::none();
        } else {
            return to_python(vm, Body(vm, get<Types, (Index == 0 && kHasReceiver)>(call, words[Index])...));
        }
    }
};

template <FixedText Text, Role TheRole, auto Body>
inline constexpr NativeEntry kEntry =
    Entry<Text, TheRole, +Body, std::make_index_sequence<kStored<Text>.signature.count>>::call;

template <FixedText Text, Role TheRole, auto Body>
consteval Definition define() {
    return {.text = kStored<Text>.text.characters,
            .entry = kEntry<Text, TheRole, Body>,
            .stepping = nullptr,
            .name_size = kStored<Text>.signature.name_size,
            .role = TheRole};
}

template <class Pointer>
struct Receiver;
template <class Return, class T, class... Rest>
struct Receiver<Return (*)(Vm&, T&, Rest...)> {
    using Type = T;
};
template <class Owner, class Member>
struct Receiver<Member Owner::*> {
    using Type = Owner;
};
template <auto Pointer>
using ReceiverOf = typename Receiver<decltype(Pointer)>::Type;

template <auto Pointer>
Result<Value> read_member(Vm& vm, ReceiverOf<Pointer>& self) {
    return to_python(vm, self.*Pointer).value().or_none();
}

template <auto Pointer>
void write_member(Vm& /*vm*/, ReceiverOf<Pointer>& self, Value value) {
    self.*Pointer = value;
}

// `__next__` as a program calls it: StopIteration in place of the empty Value.
Result<Value> call_next(Vm& vm, NativeFunction& callee, const Value* values, size_t count, Tuple* keyword_names);
Value return_self(Vm& vm, Value self);

template <auto Next, auto NextPair>
inline constexpr NextFunctions kStepping = [] {
    using T = ReceiverOf<Next>;
    NextFunctions functions{[](Vm& vm, Object& self) -> Result<Value> { return Next(vm, static_cast<T&>(self)); },
                            nullptr};
    if constexpr (!std::is_null_pointer_v<decltype(NextPair)>) {
        functions.next_pair = [](Vm& vm, Object& self, Value& second) -> Result<Value> {
            return NextPair(vm, static_cast<T&>(self), second);
        };
    }
    return functions;
}();

}  // namespace binder

template <FixedText Text, auto Body>
consteval Definition function() {
    return binder::define<Text, Role::Function, Body>();
}

template <FixedText Text, auto Body>
consteval Definition method() {
    return binder::define<Text, Role::Method, Body>();
}

template <FixedText Text, auto Body>
consteval Definition class_method() {
    return binder::define<Text, Role::ClassMethod, Body>();
}

template <FixedText Text, auto Body>
consteval Definition static_method() {
    return binder::define<Text, Role::StaticMethod, Body>();
}

// constructor<"__new__(cls, iterable=?, /)", body>(). The body makes its object with vm.make<T>(cls). A native class
// that has no constructor, and whose base is `object`, cannot be instantiated by a program. A subclass may skip
// `__init__`, so every method must be safe on an object that only `__new__` has touched.
template <FixedText Text, auto Body>
consteval Definition constructor() {
    return binder::define<Text, Role::Constructor, Body>();
}

// For a class whose `__init__` does all the work: `__new__` takes any arguments, and makes a zeroed object.
Object* allocate_blank(Vm& vm, Type& type, Values positional, Keywords keywords);
template <class = void>
consteval Definition blank_constructor() {
    return constructor<"__new__(cls, /, *args, **kwargs)", allocate_blank>();
}

// property<"real", get>(), with `get(Vm&, T& self)`, and perhaps `set(Vm&, T& self, Value value)`, which receives the
// empty Value for `del`.
template <FixedText Name, auto Get, auto Set = nullptr>
consteval Definition property() {
    Definition definition{.text = Name.characters,
                          .entry = binder::kEntry<"get(self, /)", Role::Method, Get>,
                          .setter = nullptr,
                          .name_size = Name.view().size()};
    if constexpr (!std::is_null_pointer_v<decltype(Set)>) {
        definition.setter = binder::kEntry<"set(self, value, /)", Role::Method, Set>;
    }
    definition.role = Role::Property;
    return definition;
}

// member<"start", &Slice::start>(): read-only. A Slot or Field that is empty reads as None.
template <FixedText Name, auto Pointer>
consteval Definition member() {
    Definition definition = property<Name, binder::read_member<Pointer>>();
    definition.role = Role::Member;
    return definition;
}

// The same for a Slot that a program may set to anything.
template <FixedText Name, auto Pointer>
consteval Definition mutable_member() {
    Definition definition = property<Name, binder::read_member<Pointer>, binder::write_member<Pointer>>();
    definition.role = Role::Member;
    return definition;
}

// `__next__`, from `Result<Value> next(Vm&, T& self)`, which returns the empty Value at the end. An iterator that
// often yields pairs may also give a `Result<Value> next_pair(Vm&, T& self, Value& second)`: see NextPairFunction.
template <auto Next, auto NextPair = nullptr>
consteval Definition next_method() {
    return {.text = "__next__(self, /)",
            .entry = binder::call_next,
            .stepping = &binder::kStepping<Next, NextPair>,
            .name_size = sizeof "__next__" - 1,
            .role = Role::Method};
}

// An iterator's `__iter__`.
template <class = void>
consteval Definition iter_self_method() {
    return method<"__iter__(self, /)", binder::return_self>();
}

// `__class_getitem__`, for `list[int]`.
Result<Value> subscript_class(Vm& vm, Type& type, Value arguments);
template <class = void>
consteval Definition generic_alias_method() {
    return class_method<"__class_getitem__(cls, item, /)", subscript_class>();
}

// The six comparisons, from one `template <Comparison> Result<Value> body(Vm&, T& self, Value other)`.
#define FATHOM_COMPARISON_METHODS(body)                                  \
    method<"__lt__(self, value, /)", body<Comparison::Less>>(),          \
        method<"__le__(self, value, /)", body<Comparison::LessEqual>>(), \
        method<"__eq__(self, value, /)", body<Comparison::Equal>>(),     \
        method<"__ne__(self, value, /)", body<Comparison::NotEqual>>(),  \
        method<"__gt__(self, value, /)", body<Comparison::Greater>>(),   \
        method<"__ge__(self, value, /)", body<Comparison::GreaterEqual>>()

// Several arrays of definitions as one, for a class whose definitions come from templates.
template <size_t... Sizes>
consteval auto join_definitions(const Definition (&... parts)[Sizes]) {
    std::array<Definition, (Sizes + ...)> joined;
    size_t count = 0;
    for (const std::span<const Definition> part : {std::span<const Definition>(parts)...}) {
        for (const Definition& definition : part) joined[count++] = definition;
    }
    return joined;
}

// Calls the class that owns `constructor`, through `__new__` and `__init__`.
Result<Value> call_class_of(Vm& vm, NativeFunction& constructor, const Value* values, size_t count,
                            Tuple* keyword_names);

// A Type::direct_entry, from a `body(Vm&, Type&, Value...)` that makes the whole object from `Count` arguments.
template <auto Body, size_t Count = 1>
Result<Value> direct_entry(Vm& vm, NativeFunction& constructor, const Value* values, size_t count,
                           Tuple* keyword_names) {
    if (count != Count || keyword_names != nullptr) return call_class_of(vm, constructor, values, count, keyword_names);
    return [&]<size_t... Index>(std::index_sequence<Index...>) {
        return to_python(vm, Body(vm, *constructor.owner, values[Index]...));
    }
    (std::make_index_sequence<Count>());
}

// For `finish`, in a class whose definitions are spread over several files.
void add_definitions(Vm& vm, Type& type, std::span<const Definition> definitions);

struct ClassOptions {
    const ClassSpec* base = nullptr;
    Result<Buffer> (*buffer)(Vm&, Object&) = nullptr;
    void (*finish)(Vm&, Type&) = nullptr;
    NativeEntry direct_entry = nullptr;
};

// A class with the layout T. Several classes may share one layout; vm.make<T>(vm.type(spec)) then picks the class.
// A class inherits every flag but kSubclassable, and the buffer, from its base.
template <class T>
constexpr ClassSpec describe_class(std::string_view name, std::span<const Definition> definitions = {},
                                   unsigned flags = 0, ClassOptions options = {}) {
    TraceFunction trace = nullptr;
    if constexpr (requires(const T& object, Tracer& tracer) { object.trace(tracer); }) {
        trace = [](const Object& object, Tracer& tracer) { static_cast<const T&>(object).trace(tracer); };
    }
    return {name,
            options.base,
            definitions.data(),
            static_cast<uint32_t>(definitions.size()),
            sizeof(T),
            static_cast<uint16_t>(flags),
            T::kKind,
            trace,
            options.buffer,
            options.finish,
            options.direct_entry};
}

}  // namespace fathom
