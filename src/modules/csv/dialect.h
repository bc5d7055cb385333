// What the parts of the `_csv` module share: dialects, and the module's state.
#pragma once

#include <cstdint>

#include "modules/support/module_error.h"
#include "runtime/containers/dict.h"
#include "runtime/text/str.h"

namespace fathom::csv {

using CsvError = ModuleError<"_csv", "Error">;

// No character equals it.
inline constexpr char32_t kNotSet = UINT32_MAX;

enum Quoting : uint8_t { kQuoteMinimal, kQuoteAll, kQuoteNonNumeric, kQuoteNone, kQuoteStrings, kQuoteNotNull };

// It never changes.
struct Dialect : Object {
    static const ClassSpec kClass;

    Field<Str> line_terminator;
    char32_t largest_in_terminator;
    char32_t delimiter;
    char32_t quote;
    char32_t escape;
    uint8_t quoting;
    bool doubles_quotes;
    bool skips_initial_space;
    bool is_strict;

    // Whether an empty field without quotes stands for None.
    bool has_nulls() const { return quoting == kQuoteStrings || quoting == kQuoteNotNull; }
    void trace(Tracer& trace) const { trace(line_terminator); }
};

struct Settings : Object {
    static const ClassSpec kClass;

    Field<Dict> dialects;
    int64_t field_limit;

    void trace(Tracer& trace) const { trace(dialects); }
};

Result<Value> find_dialect(Vm& vm, Value name);
// From a name or any object with a dialect's attributes, or from nothing, and keywords that override it.
Result<Dialect*> make_dialect(Vm& vm, Value base, Keywords overrides);

extern const ClassSpec kReaderClass;
extern const ClassSpec kWriterClass;
Result<Value> make_reader(Vm& vm, Value lines, Value dialect, Keywords overrides);
Result<Value> make_writer(Vm& vm, Value file, Value dialect, Keywords overrides);

}  // namespace fathom::csv
