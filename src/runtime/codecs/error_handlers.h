// What a codec does about text or bytes that it cannot convert: the `errors` argument.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/digits.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str_builder.h"

namespace fathom {

struct ExceptionObject;

inline constexpr char32_t kReplacementCharacter = 0xFFFD;

Result<Value> lookup_error_handler(Vm& vm, Str& name);
void register_error_handler(Vm& vm, Str& name, Value handler);
// Whether there was one.
Result<bool> unregister_error_handler(Vm& vm, Str& name);

// What to put in place of the input at fault, and where to go on.
struct Repair {
    Value replacement;  // a Str; or Bytes, when encoding
    size_t resume;
};

// The errors of one conversion. The standard handlers run without an exception object. All others share one, so that
// the input is not copied for each error.
class CodecErrors {
public:
    // Null errors are "strict". `overflow` is raised if a handler gives a position that no index can hold.
    CodecErrors(Vm& vm, std::string_view encoding, Str* errors, ExceptionId overflow = OverflowError)
        : vm_(vm), encoding_(encoding), errors_(errors), overflow_(overflow) {}

    Result<Repair> repair(Str& text, size_t begin, size_t end, std::string_view reason);
    // A handler may substitute other input.
    Result<Repair> repair(std::string_view& input, size_t begin, size_t end, std::string_view reason);
    // Raises UnicodeEncodeError, whatever the handler.
    Raised raise(Str& text, size_t begin, size_t end, std::string_view reason);

private:
    Status describe(ExceptionId kind, Value input, size_t begin, size_t end, std::string_view reason);
    Result<Tuple*> call_handler(bool is_encoding);

    Vm& vm_;
    std::string_view encoding_;
    Str* errors_;
    ExceptionId overflow_;
    ExceptionObject* exception_ = nullptr;
};

}  // namespace fathom
