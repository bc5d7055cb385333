#include "sessions/display.h"

#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str_builder.h"

namespace fathom {
namespace {

constexpr std::string_view kEllipsis = "...";

// Zero for anything but a built-in container, or an instance of a subclass of one.
size_t count_items(Value value) {
    if (value.is<List>()) return value.as<List>().size();
    if (value.is<Tuple>()) return value.as<Tuple>().size();
    if (value.is<Dict>()) return value.as<Dict>().size();
    return value.is<Set>() ? value.as<Set>().size() : 0;
}

// A `__repr__` may change any container, so each is walked in a way that stays safe.
class Display {
public:
    explicit Display(Vm& vm) : vm_(vm), text_(vm) {}

    Status write(Value value) {
        vm_.guard_stack();
        vm_.poll();
        if (is_full()) return {};
        const size_t count = count_items(value);
        if (count == 0) return write_repr(shortened(value));
        const Type& type = vm_.type_of(value);
        const bool is_plain = !value.as_object()->is_derived() || (value.is<Set>() && type.is_native);
        // The class's own repr would read all of it.
        if (!is_plain && count <= kLongestDisplay) return write_repr(value);
        const bool is_named = !is_plain || (value.is<Set>() && value.as<Set>().is_frozen());
        if (is_named) text_.append(*type.name), text_.append('(');
        TRY(write_container(value));
        if (is_named) text_.append(')');
        return {};
    }

    Str* finish() { return cut_for_display(vm_, *text_.finish()); }

private:
    struct Level {
        Value container;
        const Level* outer;
    };

    bool is_full() const { return text_.size() > kLongestDisplay; }

    Value shortened(Value value) {
        if (value.is_exactly<Str>() && value.as<Str>().size() > kLongestDisplay)
            return substring(vm_, value.as<Str>(), 0, kLongestDisplay);
        if (value.is_exactly<Bytes>() && value.as<Bytes>().size() > kLongestDisplay)
            return Bytes::create(vm_, value.as<Bytes>().view().substr(0, kLongestDisplay));
        return value;
    }

    Status write_repr(Value value) {
        Result<Str*> shown = repr(vm_, value);
        if (shown.raised() && !vm_.pending_is(Exception)) return Raised{};
        if (shown.raised())
            shown = format_text(vm_, "<{} whose repr raised {}>", vm_.type_of(value), vm_.take_pending().type());
        text_.append(*shown.value(), 0, std::min(shown.value()->size(), kLongestDisplay + 1));
        return {};
    }

    Status write_container(Value value) {
        const std::string_view brackets = value.is<List>() ? "[]" : value.is<Tuple>() ? "()" : "{}";
        const Level* same = level_;
        while (same != nullptr && same->container != value) same = same->outer;
        const Level level{value, level_};
        level_ = &level;
        text_.append(brackets[0]);
        if (same != nullptr) text_.append(kEllipsis);
        const Status status = same == nullptr ? write_items(value) : Status();
        if (same == nullptr && value.is<Tuple>() && value.as<Tuple>().size() == 1) text_.append(',');
        text_.append(brackets[1]);
        level_ = level.outer;
        return status;
    }

    Status write_items(Value value) {
        for (size_t position = 0, count = 0; !is_full(); ++count) {
            Value key;
            Value item;
            if (value.is<Set>()) {
                item = value.as<Set>().next(position);
            } else if (!value.is<Dict>()) {
                const Values items = value.is<List>() ? value.as<List>().values() : value.as<Tuple>().values();
                if (count < items.size()) item = items[count];
            } else if (const DictEntry* entry = value.as<Dict>().next(position)) {
                key = entry->key;
                item = entry->value;
            }
            if (!item) break;
            if (count != 0) text_.append(", ");
            if (key) TRY(write(key));
            if (key) text_.append(": ");
            TRY(write(item));
        }
        return {};
    }

    Vm& vm_;
    StrBuilder text_;
    const Level* level_ = nullptr;
};

}  // namespace

Str* cut_for_display(Vm& vm, Str& text) {
    if (text.size() <= kLongestDisplay) return &text;
    return format_text(vm, "{}{}", *substring(vm, text, 0, kLongestDisplay - kEllipsis.size()), kEllipsis);
}

Result<Str*> display_of(Vm& vm, Value value) {
    Display display(vm);
    TRY(display.write(value));
    return display.finish();
}

}  // namespace fathom
