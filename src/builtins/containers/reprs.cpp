#include "builtins/containers/reprs.h"

#include "builtins/formatting/quoting.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/numbers/float_repr.h"

namespace fathom {
namespace {

Status append_contents(Vm& vm, StrBuilder& text, const List& list) { return append_reprs(vm, text, list); }

Status append_contents(Vm& vm, StrBuilder& text, const Tuple& tuple) {
    TRY(append_reprs(vm, text, tuple));
    if (tuple.size() == 1) text.append(',');
    return {};
}

Status append_contents(Vm& vm, StrBuilder& text, const Dict& dict) {
    const char* separator = "";
    for (size_t position = 0; const DictEntry* next = dict.next(position); separator = ", ") {
        const DictEntry entry = *next;
        text.append(separator);
        TRY(append_repr(vm, text, entry.key));
        text.append(": ");
        TRY(append_repr(vm, text, entry.value));
    }
    return {};
}

template <class Container>
Status append_bracketed(Vm& vm, StrBuilder& text, Container& container, char opening, char closing) {
    text.append(opening);
    if (!container.empty()) {
        const ReprGuard guard(vm, container);
        if (guard.is_reentered()) {
            text.append("...");
        } else {
            TRY(append_contents(vm, text, container));
        }
    }
    text.append(closing);
    return {};
}

template <class Container>
Status append_nested(Vm& vm, StrBuilder& text, Container& container) {
    RecursionLevel level(vm);
    TRY(level.enter(" while getting the repr of an object"));
    return append_container(vm, text, container);
}

}  // namespace

Status append_container(Vm& vm, StrBuilder& text, List& list) { return append_bracketed(vm, text, list, '[', ']'); }
Status append_container(Vm& vm, StrBuilder& text, Tuple& tuple) { return append_bracketed(vm, text, tuple, '(', ')'); }
Status append_container(Vm& vm, StrBuilder& text, Dict& dict) { return append_bracketed(vm, text, dict, '{', '}'); }

Status append_repr(Vm& vm, StrBuilder& text, Value value) {
    vm.poll();
    if (value.is_exactly<List>()) return append_nested(vm, text, value.as<List>());
    if (value.is_exactly<Tuple>()) return append_nested(vm, text, value.as<Tuple>());
    if (value.is_exactly<Dict>()) return append_nested(vm, text, value.as<Dict>());
    if (value.is_small_int()) {
        text.append_integer(value.as_small_int());
    } else if (value.is_immediate_float()) {
        append_float_repr(text, value.as_immediate_float());
    } else if (value.is_exactly<Str>()) {
        RecursionLevel level(vm);
        TRY(level.enter(" while getting the repr of an object"));
        append_str_literal(vm, text, value.as<Str>());
    } else {
        text.append(*TRY(repr(vm, value)));
    }
    return {};
}

Status append_keyword_reprs(Vm& vm, StrBuilder& text, const Dict& keywords) {
    for (size_t position = 0; const DictEntry* next = keywords.next(position);) {
        const DictEntry entry = *next;
        text.append(", ");
        text.append(*TRY(to_str(vm, entry.key)));
        text.append('=');
        TRY(append_repr(vm, text, entry.value));
    }
    return {};
}

}  // namespace fathom
