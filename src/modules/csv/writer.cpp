// csv.writer: turns records into lines.
#include "modules/csv/dialect.h"
#include "runtime/protocols/iteration.h"
#include "runtime/text/str_builder.h"

namespace fathom::csv {
namespace {

struct Writer : Object {
    Field<Dialect> dialect;
    Slot write;

    void trace(Tracer& trace) const { trace(dialect, write); }
};

// How a character of a field is kept from being read as syntax.
enum class Protection : uint8_t { None, Quotes, Escape };

[[gnu::always_inline]] inline Protection protection_of(Vm& vm, const Dialect& dialect, char32_t character) {
    bool is_special = character == dialect.delimiter || character == dialect.quote || character == dialect.escape ||
                      character == '\n' || character == '\r';
    if (character <= dialect.largest_in_terminator) {
        const Str& terminator = *dialect.line_terminator;
        vm.poll(terminator.size() / 4);
        for (size_t index = 0; index < terminator.size(); ++index) is_special |= terminator[index] == character;
    }
    if (!is_special) return Protection::None;
    const bool needs_escape = character == dialect.quote ? !dialect.doubles_quotes : character == dialect.escape;
    return needs_escape || dialect.quoting == kQuoteNone ? Protection::Escape : Protection::Quotes;
}

Status append_field(Vm& vm, StrBuilder& line, const Dialect& dialect, const Str& field, bool is_quoted) {
    vm.poll(field.size() / 4);
    bool is_plain = true;
    for (size_t index = 0; index < field.size(); ++index) {
        const Protection protection = protection_of(vm, dialect, field[index]);
        is_plain &= protection == Protection::None;
        is_quoted |= protection == Protection::Quotes;
    }
    if (is_quoted) line.append(dialect.quote);
    if (is_plain) line.append(field);
    for (size_t index = 0; !is_plain && index < field.size(); ++index) {
        const char32_t character = field[index];
        if (protection_of(vm, dialect, character) == Protection::Escape) {
            if (dialect.escape == kNotSet) return CsvError::raise(vm, "need to escape, but no escapechar set");
            line.append(dialect.escape);
        } else if (character == dialect.quote) {
            line.append(character);
        }
        line.append(character);
    }
    if (is_quoted) line.append(dialect.quote);
    return {};
}

bool is_number(Vm& vm, Value value) {
    const Type& type = vm.type_of(value);
    return type.special(Special::Index) || type.special(Special::Int) || type.special(Special::Float) ||
           value.is<Complex>();
}

bool wants_quotes(Vm& vm, const Dialect& dialect, Value field) {
    switch (dialect.quoting) {
        case kQuoteNonNumeric: return !is_number(vm, field);
        case kQuoteStrings: return field.is<Str>();
        case kQuoteNotNull: return !field.is_none();
        default: return dialect.quoting == kQuoteAll;
    }
}

Result<Value> write_row(Vm& vm, Writer& self, Value row) {
    const Dialect& dialect = *self.dialect;
    if (!is_iterable(vm, row)) return CsvError::raise(vm, "iterable expected, not {}", vm.type_of(row));
    StrBuilder line(vm);
    size_t count = 0;
    bool can_quote = false;  // the latest field
    Iteration fields = TRY(iterate(vm, row));
    while (const Value field = TRY(fields.next(vm))) {
        if (count++ != 0) line.append(dialect.delimiter);
        const Str* text = field.is_none() ? vm.empty_str : field.is<Str>() ? &field.as<Str>() : TRY(to_str(vm, field));
        can_quote = dialect.quoting != kQuoteNone && !(field.is_none() && dialect.has_nulls());
        const bool would_vanish = text->empty() && dialect.delimiter == ' ' && dialect.skips_initial_space;
        if (would_vanish && !can_quote) {
            return CsvError::raise(vm,
                                   "empty field must be quoted if delimiter is a space and skipinitialspace is true");
        }
        const bool is_quoted = would_vanish || wants_quotes(vm, dialect, field);
        TRY(append_field(vm, line, dialect, *text, is_quoted));
    }
    // A blank line would read as a record with no fields.
    if (count != 0 && line.size() == 0) {
        if (!can_quote) return CsvError::raise(vm, "single empty field record must be quoted");
        line.append_repeated(dialect.quote, 2);
    }
    line.append(*dialect.line_terminator);
    return call(vm, self.write, line.finish());
}

Status write_rows(Vm& vm, Writer& self, Value iterable) {
    Iteration rows = TRY(iterate(vm, iterable));
    while (const Value row = TRY(rows.next(vm))) TRY(write_row(vm, self, row));
    return {};
}

constexpr Definition kDefinitions[] = {
    method<"writerow(self, row, /)", write_row>(),
    method<"writerows(self, rows, /)", write_rows>(),
    member<"dialect", &Writer::dialect>(),
};

}  // namespace

constinit const ClassSpec kWriterClass = describe_class<Writer>("_csv.writer", kDefinitions);

Result<Value> make_writer(Vm& vm, Value file, Value dialect, Keywords overrides) {
    const Value write = TRY(find_attribute(vm, file, vm.name("write")));
    if (!write || !is_callable(vm, write)) return vm.raise(TypeError, "argument 1 must have a \"write\" method");
    auto* writer = vm.make<Writer>(vm.type(kWriterClass));
    writer->write = write;
    writer->dialect = TRY(make_dialect(vm, dialect, overrides));
    return Value(writer);
}

}  // namespace fathom::csv
