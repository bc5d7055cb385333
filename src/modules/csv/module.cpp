// The `_csv` module, and its dialects.
#include "runtime/binding/module.h"

#include <algorithm>
#include <utility>

#include "modules/csv/dialect.h"
#include "runtime/containers/list.h"

namespace fathom {
namespace csv {
namespace {

Result<char32_t> to_character(Vm& vm, std::string_view name, Value value, char32_t fallback, bool is_optional) {
    if (!value) return fallback;
    if (is_optional && value.is_none()) return kNotSet;
    if (value.is<Str>() && value.as<Str>().size() == 1) return value.as<Str>()[0];
    const Str* given = value.is<Str>() ? format_text(vm, "a string of length {}", value.as<Str>().size())
                                       : qualified_type_name(vm, value);
    return vm.raise(TypeError, "\"{}\" must be a unicode character{}, not {}", name, is_optional ? " or None" : "",
                    given);
}

// Each special character must be told from the others, and from the end of a line.
Status check_characters(Vm& vm, const Dialect& dialect) {
    const std::pair<std::string_view, char32_t> specials[] = {
        {"delimiter", dialect.delimiter}, {"escapechar", dialect.escape}, {"quotechar", dialect.quote}};
    const Str& terminator = *dialect.line_terminator;
    for (const auto& [name, character] : specials) {
        if (character == kNotSet) continue;
        if (character == '\r' || character == '\n' ||
            (character == ' ' && dialect.skips_initial_space && name != "delimiter")) {
            return vm.raise(ValueError, "bad {} value", name);
        }
        if (find_substring(vm, terminator, *Str::from_character(vm, character), 0, terminator.size()) >= 0) {
            return vm.raise(ValueError, "bad {} or lineterminator value", name);
        }
    }
    for (const auto& [first, second] : {std::pair{0, 1}, std::pair{0, 2}, std::pair{1, 2}}) {
        if (specials[first].second == specials[second].second && specials[first].second != kNotSet) {
            return vm.raise(ValueError, "bad {} or {} value", specials[first].first, specials[second].first);
        }
    }
    return {};
}

Result<Dialect*> dialect_new(Vm& vm, Type& type, Value base, Value delimiter, Value doubles_quotes, Value escape,
                             Value line_terminator, Value quote, Value quoting, Value skips_space, Value is_strict) {
    const std::pair<Value*, Literal> options[] = {
        {&delimiter, Literal("delimiter")},
        {&doubles_quotes, Literal("doublequote")},
        {&escape, Literal("escapechar")},
        {&line_terminator, Literal("lineterminator")},
        {&quote, Literal("quotechar")},
        {&quoting, Literal("quoting")},
        {&skips_space, Literal("skipinitialspace")},
        {&is_strict, Literal("strict")},
    };
    if (base) {
        if (base.is<Str>()) base = TRY(find_dialect(vm, base));
        bool is_overridden = false;
        for (const auto& [option, name] : options) {
            is_overridden |= static_cast<bool>(*option);
            if (!*option) *option = TRY(find_attribute(vm, base, vm.name(name)));
        }
        if (base.is<Dialect>() && !is_overridden) return &base.as<Dialect>();
    }

    Dialect checked{};
    checked.delimiter = TRY(to_character(vm, "delimiter", delimiter, ',', false));
    checked.doubles_quotes = !doubles_quotes || TRY(is_true(vm, doubles_quotes));
    checked.escape = TRY(to_character(vm, "escapechar", escape, kNotSet, true));
    if (!line_terminator) line_terminator = &vm.name("\r\n");
    if (!line_terminator.is<Str>())
        return vm.raise(TypeError, "\"lineterminator\" must be a string, not {}",
                        qualified_type_name(vm, line_terminator));
    checked.line_terminator = &line_terminator.as<Str>();
    for (size_t index = 0; index < checked.line_terminator->size(); ++index) {
        vm.poll();
        checked.largest_in_terminator = std::max(checked.largest_in_terminator, (*checked.line_terminator)[index]);
    }
    checked.quote = TRY(to_character(vm, "quotechar", quote, '"', true));
    if (!quoting) quoting = Value::small_int(int{checked.quote == kNotSet ? kQuoteNone : kQuoteMinimal});
    if (!is_exact_int(quoting))
        return vm.raise(TypeError, "\"quoting\" must be an integer, not {}", qualified_type_name(vm, quoting));
    const int64_t style = TRY(to_int64(vm, quoting));
    if (style < kQuoteMinimal || style > kQuoteNotNull) return vm.raise(TypeError, "bad \"quoting\" value");
    if (checked.quote == kNotSet && style != kQuoteNone)
        return vm.raise(TypeError, "quotechar must be set if quoting enabled");
    checked.quoting = static_cast<uint8_t>(style);
    checked.skips_initial_space = TRY(is_true(vm, skips_space.or_none()));
    checked.is_strict = TRY(is_true(vm, is_strict.or_none()));
    TRY(check_characters(vm, checked));

    auto* dialect = vm.make<Dialect>(type);
    checked.header = dialect->header;
    *dialect = checked;
    return dialect;
}

template <char32_t Dialect::*Member>
Value read_character(Vm& vm, Dialect& self) {
    return self.*Member == kNotSet ? Value::none() : Value(Str::from_character(vm, self.*Member));
}

Status refuse_pickling(Vm& vm, Dialect& self, Values /*arguments*/) {
    return vm.raise(TypeError, "cannot pickle '{}' instances", self.type().name);
}

constexpr Definition kDialectDefinitions[] = {
    constructor<"__new__(cls, /, dialect=?, delimiter=?, doublequote=?, escapechar=?, lineterminator=?, quotechar=?, "
                "quoting=?, skipinitialspace=?, strict=?)",
                dialect_new>(),
    method<"__reduce__(self, /, *args)", refuse_pickling>(),
    method<"__reduce_ex__(self, /, *args)", refuse_pickling>(),
    property<"delimiter", read_character<&Dialect::delimiter>>(),
    property<"escapechar", read_character<&Dialect::escape>>(),
    property<"quotechar", read_character<&Dialect::quote>>(),
    member<"lineterminator", &Dialect::line_terminator>(),
    member<"quoting", &Dialect::quoting>(),
    member<"doublequote", &Dialect::doubles_quotes>(),
    member<"skipinitialspace", &Dialect::skips_initial_space>(),
    member<"strict", &Dialect::is_strict>(),
};

Dict& registry(Vm& vm) { return *vm.state<Settings>().dialects; }

Status register_dialect(Vm& vm, Value name, Value base, Keywords overrides) {
    if (!name.is<Str>()) return vm.raise(TypeError, "dialect name must be a string");
    return registry(vm).set(vm, name, TRY(make_dialect(vm, base, overrides)));
}

Status unregister_dialect(Vm& vm, Value name) {
    return TRY(registry(vm).remove(vm, name)) ? Status() : CsvError::raise(vm, "unknown dialect");
}

Result<List*> list_dialects(Vm& vm) { return to_list(vm, &registry(vm)); }

Result<int64_t> field_size_limit(Vm& vm, Value limit) {
    auto& settings = vm.state<Settings>();
    if (limit && !is_exact_int(limit)) return vm.raise(TypeError, "limit must be an integer");
    return limit ? std::exchange(settings.field_limit, TRY(to_int64(vm, limit))) : settings.field_limit;
}

constexpr Definition kFunctions[] = {
    function<"reader(iterable, dialect=?, /, **fmtparams)", make_reader>(),
    function<"writer(fileobj, dialect=?, /, **fmtparams)", make_writer>(),
    function<"register_dialect(name, dialect=?, /, **fmtparams)", register_dialect>(),
    function<"unregister_dialect(name)", unregister_dialect>(),
    function<"get_dialect(name)", find_dialect>(),
    function<"list_dialects()", list_dialects>(),
    function<"field_size_limit(new_limit=?)", field_size_limit>(),
};

}  // namespace

constinit const ClassSpec Dialect::kClass = describe_class<Dialect>("_csv.Dialect", kDialectDefinitions, kSubclassable);
constinit const ClassSpec Settings::kClass = describe_class<Settings>("csv_settings");

Result<Value> find_dialect(Vm& vm, Value name) {
    const Value found = TRY(registry(vm).get(vm, name));
    return found ? Result<Value>(found) : CsvError::raise(vm, "unknown dialect");
}

Result<Dialect*> make_dialect(Vm& vm, Value base, Keywords overrides) {
    return &TRY(call_with(vm, &vm.type<Dialect>(), Values(&base, base ? 1 : 0), overrides)).as<Dialect>();
}

}  // namespace csv

Status initialize_csv(Vm& vm, Module& module) {
    constexpr int64_t kDefaultFieldLimit = 128 << 10;
    auto& settings = vm.state<csv::Settings>();
    settings.dialects = Dict::create(vm);
    settings.field_limit = kDefaultFieldLimit;
    module.add_functions(vm, csv::kFunctions);
    module.add_class(vm, csv::Dialect::kClass);
    module.add(vm, "Reader", &vm.type(csv::kReaderClass));
    module.add(vm, "Writer", &vm.type(csv::kWriterClass));
    module.add(vm, "Error", TRY(csv::CsvError::get(vm)));
    module.add(vm, "_dialects", settings.dialects);
    module.add(vm, "QUOTE_MINIMAL", Value::small_int(int{csv::kQuoteMinimal}));
    module.add(vm, "QUOTE_ALL", Value::small_int(int{csv::kQuoteAll}));
    module.add(vm, "QUOTE_NONNUMERIC", Value::small_int(int{csv::kQuoteNonNumeric}));
    module.add(vm, "QUOTE_NONE", Value::small_int(int{csv::kQuoteNone}));
    module.add(vm, "QUOTE_STRINGS", Value::small_int(int{csv::kQuoteStrings}));
    module.add(vm, "QUOTE_NOTNULL", Value::small_int(int{csv::kQuoteNotNull}));
    return {};
}

}  // namespace fathom
