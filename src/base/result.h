// How native code reports failure. The error itself waits elsewhere (on the Vm, or in the parser's diagnostics), so a
// result carries only the fact, and fits in a register. A Python exception is never a C++ exception.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace fathom {

// Returned by whatever records an error. It converts to every Result.
struct [[nodiscard]] Raised {};

inline constexpr uint64_t kRaisedWord = ~uint64_t{3};

// True for one-word types that never encode as kRaisedWord.
template <class T>
inline constexpr bool kHasSpareWord = std::is_pointer_v<T>;

// The general form, for types that use all their bits. It travels in two registers.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : value_(value), raised_(false) {}
    Result(Raised) : none_(), raised_(true) {}
    bool raised() const { return raised_; }
    T value() const { return value_; }

private:
    static_assert(std::is_trivially_destructible_v<T>);
    union {
        T value_;
        Raised none_;
    };
    bool raised_;
};

template <class T>
requires kHasSpareWord<T>
class [[nodiscard]] Result<T> {
public:
    template <class From>
    requires std::is_convertible_v<From, T> Result(From value)
        : word_(std::bit_cast<uint64_t>(static_cast<T>(value))) {}
    Result(Raised) : word_(kRaisedWord) {}
    // Result<Derived*> widens to Result<Base*> and to Result<Value>.
    template <class From>
    requires std::is_convertible_v<From*, T> Result(Result<From*> other)
        : Result(other.raised() ? Result(Raised{}) : Result(other.value())) {}
    bool raised() const { return word_ == kRaisedWord; }
    T value() const { return std::bit_cast<T>(word_); }

private:
    uint64_t word_;
};

template <>
class [[nodiscard]] Result<bool> {
public:
    Result(bool value) : state_(value ? 1 : 0) {}
    Result(Raised) : state_(-1) {}
    bool raised() const { return state_ < 0; }
    bool value() const { return state_ != 0; }

private:
    int state_;
};

// `return {};` is success.
template <>
class [[nodiscard]] Result<void> {
public:
    Result() = default;
    Result(Raised) : raised_(true) {}
    bool raised() const { return raised_; }
    void value() const {}

private:
    bool raised_ = false;
};

using Status = Result<void>;

}  // namespace fathom

// Evaluates to the result's value, or returns the failure to the caller.
#define TRY(...)                                          \
    ({                                                    \
        auto tried_result = (__VA_ARGS__);                \
        if (__builtin_expect(tried_result.raised(), 0)) { \
            return ::fathom::Raised{};                    \
        }                                                 \
        tried_result.value();                             \
    })
