// The methods of re.Match.
#include "modules/sre/objects.h"
#include "runtime/binding/binding.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom::regex {
namespace {

// The span of a group, given by number or by name.
Result<Span> find_span(Vm& vm, Match& self, Value group) {
    const Pattern& pattern = *self.pattern;
    int64_t number = kUnset;
    if (group.is_small_int()) {
        number = group.as_small_int();
    } else if (!group.is_exactly<Str>() && has_index(vm, group)) {
        number = TRY(to_clamped_int64(vm, group));
    } else if (!pattern.group_numbers->empty()) {
        const Value found = TRY(pattern.group_numbers->get(vm, group));
        if (found.is_small_int()) number = found.as_small_int();
    }
    if (static_cast<size_t>(number) > pattern.group_count) return vm.raise(IndexError, "no such group");
    return self.spans()[number];
}

Result<Value> text_of(Vm& vm, Match& self, Span span, Value fallback) {
    return span.is_set() ? slice_subject(vm, self.subject, span) : fallback;
}

Result<Value> match_item(Vm& vm, Match& self, Value group) {
    return text_of(vm, self, TRY(find_span(vm, self, group)), Value::none());
}

// A tuple of `count` items, each made from its index.
Result<Value> collect(Vm& vm, size_t count, FunctionRef<Result<Value>(size_t)> make_item) {
    vm.poll(count);
    Tuple* items = Tuple::allocate(vm, count);
    for (size_t index = 0; index < count; ++index) items->slots()[index] = TRY(make_item(index));
    return Value(items);
}

Result<Value> match_group(Vm& vm, Match& self, Values groups) {
    if (groups.size() <= 1) return match_item(vm, self, groups.empty() ? Value::small_int(0) : groups[0]);
    return collect(vm, groups.size(), [&](size_t index) { return match_item(vm, self, groups[index]); });
}

Result<Value> match_groups(Vm& vm, Match& self, Value fallback) {
    return collect(vm, self.pattern->group_count,
                   [&](size_t index) { return text_of(vm, self, self.spans()[index + 1], fallback); });
}

Result<Dict*> match_group_dict(Vm& vm, Match& self, Value fallback) {
    Dict* groups = Dict::create(vm);
    for (size_t position = 0; const DictEntry* entry = self.pattern->group_numbers->next(position);) {
        vm.poll();
        const Value name = entry->key;
        TRY(groups->set(vm, name, TRY(text_of(vm, self, TRY(find_span(vm, self, name)), fallback))));
    }
    return groups;
}

Value span_to_tuple(Vm& vm, Span span) {
    return Tuple::of(vm, Value::small_int(span.begin), Value::small_int(span.end));
}

Result<int64_t> match_start(Vm& vm, Match& self, Value group) { return TRY(find_span(vm, self, group)).begin; }
Result<int64_t> match_end(Vm& vm, Match& self, Value group) { return TRY(find_span(vm, self, group)).end; }
Result<Value> match_span(Vm& vm, Match& self, Value group) {
    return span_to_tuple(vm, TRY(find_span(vm, self, group)));
}

Result<Value> match_all_spans(Vm& vm, Match& self) {
    return collect(vm, self.pattern->group_count + 1,
                   [&](size_t index) { return span_to_tuple(vm, self.spans()[index]); });
}

Value match_last_index(Vm& /*vm*/, Match& self) {
    return self.last_group != kUnset ? Value::small_int(self.last_group) : Value::none();
}

Value match_last_group(Vm& /*vm*/, Match& self) {
    const Tuple& names = *self.pattern->group_names;
    const auto index = static_cast<size_t>(self.last_group);
    return index < names.size() ? names[index] : Value::none();
}

Result<Str*> match_repr(Vm& vm, Match& self) {
    constexpr size_t kLongestText = 50;
    const Span span = self.spans()[0];
    Str* text = TRY(repr(vm, TRY(text_of(vm, self, span, Value::none()))));
    if (text->size() > kLongestText) text = substring(vm, *text, 0, kLongestText);
    return format_text(vm, "<re.Match object; span=({}, {}), match={}>", span.begin, span.end, text);
}

Value match_deep_copy(Vm& /*vm*/, Value self, Value /*memo*/) { return self; }

constexpr Definition kDefinitions[] = {
    method<"group(self, /, *groups)", match_group>(),
    method<"groups(self, /, default=None)", match_groups>(),
    method<"groupdict(self, /, default=None)", match_group_dict>(),
    method<"start(self, group=0, /)", match_start>(),
    method<"end(self, group=0, /)", match_end>(),
    method<"span(self, group=0, /)", match_span>(),
    method<"expand(self, /, template)", expand_template>(),
    method<"__getitem__(self, key, /)", match_item>(),
    method<"__repr__(self, /)", match_repr>(),
    method<"__copy__(self, /)", binder::return_self>(),
    method<"__deepcopy__(self, memo, /)", match_deep_copy>(),
    generic_alias_method(),
    property<"lastindex", match_last_index>(),
    property<"lastgroup", match_last_group>(),
    property<"regs", match_all_spans>(),
    member<"re", &Match::pattern>(),
    member<"string", &Match::subject>(),
    member<"pos", &Match::start>(),
    member<"endpos", &Match::end>(),
};

}  // namespace

constinit const ClassSpec Match::kClass = describe_class<Match>("re.Match", kDefinitions, kVariableSize | kNotSequence);

}  // namespace fathom::regex
