// str.format() and str.format_map(): finds the value of each field, and has it formatted.
#include "builtins/formatting/format_spec.h"
#include "builtins/formatting/format_template.h"
#include "builtins/formatting/formatting.h"
#include "builtins/numbers/number_format.h"
#include "runtime/containers/dict.h"
#include "runtime/protocols/protocols.h"

namespace fathom {
namespace {

// With more keywords than this, a dict finds one faster than a scan.
constexpr size_t kMostScannedKeywords = 8;

// The built-in types write straight into the output.
Status append_formatted(Vm& vm, StrBuilder& output, Value value, Str& spec) {
    if (value.is_small_int() && spec.empty()) {
        output.append_integer(value.as_small_int());
        return {};
    }
    if (value.is_exactly<Str>() && !spec.empty()) {
        return append_formatted_str(vm, output, value.as<Str>(), TRY(parse_format_spec(vm, spec, vm.type_of(value))));
    }
    if (value.is_small_int() || (is_exact_float(value) && !spec.empty())) {
        const FormatSpec parsed = TRY(parse_format_spec(vm, spec, vm.type_of(value)));
        return value.is_small_int() ? append_formatted_integer(vm, output, Integer{value}, parsed)
                                    : append_formatted_double(vm, output, float_value(value), parsed);
    }
    output.append(value.is_exactly<Str>() ? value.as<Str>() : *TRY(format_value(vm, value, spec)));
    return {};
}

Result<Value> convert(Vm& vm, Value value, char32_t conversion) {
    switch (conversion) {
        case 0: return value;
        case 'r': return repr(vm, value);
        case 's': return to_str(vm, value);
        case 'a': return ascii_repr(vm, value);
        default: break;
    }
    if (conversion > ' ' && conversion < 0x7F)
        return vm.raise(ValueError, "Unknown conversion specifier {}", conversion);
    return vm.raise(ValueError, "Unknown conversion specifier \\x{x}", uint32_t{conversion});
}

class BraceFormatter {
public:
    // For format_map(), `positional` is null. Names are looked up in `mapping`, or if that is empty, in `keywords`.
    BraceFormatter(Vm& vm, Str& text, const Values* positional, Keywords keywords, Value mapping)
        : vm_(vm), text_(text), positional_(positional), keywords_(keywords), mapping_(mapping) {}

    Result<Str*> expand(Extent rest, int depth = 0) {
        vm_.guard_stack();
        if (depth == 2) return vm_.raise(ValueError, "Max string recursion exceeded");
        StrBuilder output(vm_);
        while (!rest.empty()) {
            TemplateChunk chunk;
            TRY(read_template_chunk(vm_, text_, rest, chunk));
            if (!chunk.literal.empty()) output.append(text_, chunk.literal.begin, chunk.literal.end);
            if (!chunk.has_field) continue;
            const Value value = TRY(convert(vm_, TRY(evaluate(chunk.name)), chunk.conversion));
            Str* spec = chunk.spec.empty()      ? vm_.empty_str
                        : chunk.spec_has_fields ? TRY(expand(chunk.spec, depth + 1))
                                                : substring(vm_, text_, chunk.spec.begin, chunk.spec.end);
            TRY(append_formatted(vm_, output, value, *spec));
        }
        return output.finish();
    }

private:
    Result<Value> evaluate(Extent path) {
        if (path.empty()) return by_position(-1);
        const PathStep start = TRY(read_path_start(vm_, text_, path));
        Value value = TRY(start.index >= 0 || start.name.empty() ? by_position(start.index)
                                                                 : by_name(path_key(vm_, text_, start).as<Str>()));
        while (!path.empty()) {
            const PathStep step = TRY(read_path_step(vm_, text_, path));
            const Value key = path_key(vm_, text_, step);
            value = TRY(step.is_attribute ? get_attribute(vm_, value, intern(vm_, key.as<Str>()))
                                          : get_item(vm_, value, key));
        }
        return value;
    }

    // A negative index asks for the next one.
    Result<Value> by_position(int64_t index) {
        if (index < 0 && is_numbered_by_hand_) {
            return vm_.raise(ValueError, "cannot switch from manual field specification to automatic field numbering");
        }
        if (index >= 0 && next_index_ != 0) {
            return vm_.raise(ValueError, "cannot switch from automatic field numbering to manual field specification");
        }
        is_numbered_by_hand_ = index >= 0;
        const size_t position = index >= 0 ? static_cast<size_t>(index) : next_index_++;
        if (positional_ == nullptr) return vm_.raise(ValueError, "Format string contains positional fields");
        if (position < positional_->size()) return (*positional_)[position];
        return vm_.raise(IndexError, "Replacement index {} out of range for positional args tuple", position);
    }

    Result<Value> by_name(Str& name) {
        if (mapping_) return get_item(vm_, mapping_, &name);
        for (size_t index = 0; index < keywords_.size(); ++index) {
            if (keywords_.names[index].as<Str>().equals(name)) return keywords_.values[index];
        }
        return vm_.raise_with(KeyError, &name);
    }

    Vm& vm_;
    Str& text_;
    const Values* positional_;
    Keywords keywords_;
    Value mapping_;
    size_t next_index_ = 0;
    bool is_numbered_by_hand_ = false;
};

}  // namespace

Result<Str*> str_format(Vm& vm, Str& self, Values positional, Keywords keywords) {
    const Value mapping = keywords.size() > kMostScannedKeywords ? keywords_to_dict(vm, keywords) : nullptr;
    return BraceFormatter(vm, self, &positional, keywords, mapping).expand({0, self.size()});
}

Result<Str*> str_format_map(Vm& vm, Str& self, Value mapping) {
    return BraceFormatter(vm, self, nullptr, {}, mapping).expand({0, self.size()});
}

}  // namespace fathom
