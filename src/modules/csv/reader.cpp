// csv.reader: turns lines into records. A quoted or escaped line break carries a field on into the next line.
#include "modules/csv/dialect.h"
#include "runtime/containers/list.h"
#include "runtime/text/str_builder.h"

namespace fathom::csv {
namespace {

struct Reader : Object {
    Field<Dialect> dialect;
    Slot lines;
    size_t line_count;

    void trace(Tracer& trace) const { trace(dialect, lines); }
};

// Reads one record.
class RecordParser {
public:
    RecordParser(Vm& vm, Reader& reader)
        : vm_(vm),
          reader_(reader),
          dialect_(*reader.dialect),
          settings_(vm.state<Settings>()),
          quote_(dialect_.quoting == kQuoteNone ? kNotSet : dialect_.quote),
          fields_(*List::create(vm)) {}

    // Empty at the end of the input.
    Result<Value> parse() {
        if (!TRY(fetch_line())) return Value();
        bool has_more = !is_record_end(peek());
        while (has_more) has_more = TRY(parse_field());
        for (; peek() != kLineEnd; ++position_) {
            vm_.poll();
            if (is_record_end(peek())) continue;
            return CsvError::raise(
                vm_, "new-line character seen in unquoted field - do you need to open the file with newline=''?");
        }
        return Value(&fields_);
    }

private:
    static constexpr char32_t kLineEnd = kNotSet - 1;

    static bool is_record_end(char32_t character) {
        return character == '\n' || character == '\r' || character == kLineEnd;
    }
    char32_t peek() const { return position_ < line_->size() ? (*line_)[position_] : kLineEnd; }
    bool take(char32_t wanted) {
        if (peek() != wanted) return false;
        ++position_;
        return true;
    }

    Result<bool> fetch_line() {
        const size_t lines_read = reader_.line_count;
        const Value line = TRY(next_item(vm_, reader_.lines));
        if (!line) return false;
        if (reader_.line_count != lines_read) return CsvError::raise(vm_, "iterator has already advanced the reader");
        if (!line.is<Str>()) {
            return CsvError::raise(vm_,
                                   "iterator should return strings, not {} (the file should be opened in text mode)",
                                   vm_.type_of(line));
        }
        ++reader_.line_count;
        line_ = &line.as<Str>();
        position_ = 0;
        return true;
    }

    // For a field that goes on. False if the input has ended.
    Result<bool> fetch_continuation() {
        if (TRY(fetch_line())) return true;
        return dialect_.is_strict ? Result<bool>(CsvError::raise(vm_, "unexpected end of data")) : false;
    }

    Status append(StrBuilder& field, char32_t character) {
        vm_.poll();
        if (static_cast<int64_t>(field.size()) >= settings_.field_limit) {
            return CsvError::raise(vm_, "field larger than field limit ({})", settings_.field_limit);
        }
        field.append(character);
        return {};
    }

    // After an escape character, for which the end of a line is a newline. False if the input has ended.
    Result<bool> parse_escaped(StrBuilder& field) {
        const char32_t character = peek();
        TRY(append(field, character == kLineEnd ? '\n' : character));
        if (character == kLineEnd) return fetch_continuation();
        ++position_;
        return true;
    }

    // Up to the closing quote. False if the input has ended.
    Result<bool> parse_quoted(StrBuilder& field) {
        while (true) {
            if (peek() == kLineEnd) {
                if (!TRY(fetch_continuation())) return false;
            } else if (take(dialect_.escape)) {
                if (!TRY(parse_escaped(field))) return false;
            } else if (take(quote_) && (!dialect_.doubles_quotes || peek() != quote_)) {
                break;
            } else {
                TRY(append(field, (*line_)[position_++]));
            }
        }
        if (!dialect_.doubles_quotes || peek() == dialect_.delimiter || is_record_end(peek())) return true;
        if (dialect_.is_strict) return CsvError::raise(vm_, "'{}' expected after '{}'", dialect_.delimiter, quote_);
        TRY(append(field, (*line_)[position_++]));
        return true;
    }

    Status parse_unquoted(StrBuilder& field) {
        for (bool is_continued = false;;) {
            if (is_continued && peek() == kLineEnd) {
                if (!TRY(fetch_continuation())) return {};
            } else if (!is_record_end(peek()) && take(dialect_.escape)) {
                is_continued = peek() == '\n' || peek() == '\r';
                if (!TRY(parse_escaped(field))) return {};
            } else if (is_record_end(peek()) || peek() == dialect_.delimiter) {
                return {};
            } else {
                TRY(append(field, (*line_)[position_++]));
            }
        }
    }

    // Whether another field follows.
    Result<bool> parse_field() {
        vm_.poll();
        while (dialect_.skips_initial_space && take(' ')) vm_.poll();
        StrBuilder field(vm_);
        const bool is_quoted = take(quote_);
        if (!is_quoted || TRY(parse_quoted(field))) TRY(parse_unquoted(field));
        Str* text = field.finish();
        if (!is_quoted && text->empty() && dialect_.has_nulls()) {
            fields_.append(vm_, Value::none());
        } else {
            const bool has_numbers = dialect_.quoting == kQuoteNonNumeric || dialect_.quoting == kQuoteStrings;
            const bool is_number = has_numbers && !is_quoted && !text->empty();
            fields_.append(vm_, is_number ? TRY(call(vm_, &vm_.type<BoxedFloat>(), text)) : text);
        }
        return !is_record_end(peek()) && take(dialect_.delimiter);
    }

    Vm& vm_;
    Reader& reader_;
    const Dialect& dialect_;
    const Settings& settings_;
    char32_t quote_;
    List& fields_;
    const Str* line_ = nullptr;
    size_t position_ = 0;
};

Result<Value> reader_next(Vm& vm, Reader& self) { return RecordParser(vm, self).parse(); }

constexpr Definition kDefinitions[] = {
    iter_self_method(),
    next_method<reader_next>(),
    member<"dialect", &Reader::dialect>(),
    member<"line_num", &Reader::line_count>(),
};

}  // namespace

constinit const ClassSpec kReaderClass = describe_class<Reader>("_csv.reader", kDefinitions);

Result<Value> make_reader(Vm& vm, Value lines, Value dialect, Keywords overrides) {
    auto* reader = vm.make<Reader>(vm.type(kReaderClass));
    reader->lines = TRY(get_iterator(vm, lines));
    reader->dialect = TRY(make_dialect(vm, dialect, overrides));
    return Value(reader);
}

}  // namespace fathom::csv
