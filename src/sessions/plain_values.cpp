// See plain_values.h.
#include "sessions/plain_values.h"

#include <algorithm>
#include <cstring>

#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/numbers/integers.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"
#include "sessions/display.h"
#include "sessions/helpers.h"

namespace fathom {
namespace {

constexpr int kHexadecimal = 16;

// What a program gets for a value of the caller's that is not plain data.
struct Repr : Object {
    static const ClassSpec kClass;

    Slot type_name;
    Slot text;

    void trace(Tracer& trace) const { trace(type_name, text); }
};

Str* repr_text(Vm& /*vm*/, Repr& self) { return &self.text.as<Str>(); }
Str* describe_repr(Vm& vm, Repr& self) { return format_text(vm, "Repr({})", self.text.as<Str>()); }

constexpr Definition kReprDefinitions[] = {
    method<"__str__(self, /)", repr_text>(),
    method<"__repr__(self, /)", describe_repr>(),
    member<"type_name", &Repr::type_name>(),
    member<"text", &Repr::text>(),
};

constinit const ClassSpec Repr::kClass = describe_class<Repr>("fathom.Repr", kReprDefinitions);

// A `__repr__` may change any container, so each is walked in a way that stays safe.
class Sender {
public:
    Sender(Vm& vm, WireWriter& writer, size_t limit) : vm_(vm), writer_(writer), limit_(limit) {}

    // The receiver must be able to hash a key, even if only its subclass made it hashable here.
    Status write(Value value, bool is_key) {
        vm_.guard_stack();
        vm_.poll();
        if (value.is_small_int()) {
            writer_.integer(value.as_small_int());
        } else if (value.is_none()) {
            writer_.none();
        } else if (value.is_bool()) {
            writer_.boolean(value.as_bool());
        } else if (is_float(value)) {
            writer_.real(float_value(value));
        } else if (value.is<Str>()) {
            TRY(write_text(value.as<Str>()));
        } else if (value.is<BigInt>()) {
            TRY(write_integer(exact_int(vm_, value)));
        } else if (value.is<Bytes>() || value.is<ByteArray>()) {
            const std::string_view bytes = value.is<Bytes>() ? value.as<Bytes>().view() : value.as<ByteArray>().view();
            TRY(admit(bytes.size()));
            writer_.bytes(bytes);
        } else if (value.is_exactly<Tuple>() || (value.is<Set>() && value.as<Set>().is_frozen()) ||
                   (!is_key && (value.is<List>() || value.is<Dict>() || value.is<Set>()))) {
            TRY(write_container(value, is_key));
        } else {
            TRY(write_unusual(value, is_key));
        }
        return admit(0);
    }

    bool is_too_large() const { return is_too_large_; }
    // That of the whole value, if it went as one.
    Str* whole_repr() const { return whole_repr_; }

private:
    Status admit(size_t bytes) {
        if (saturating_add(writer_.weight(), bytes) > limit_) {
            is_too_large_ = true;
            return vm_.raise(ValueError, "a value that is larger than the value limit of {} bytes cannot be sent",
                             limit_);
        }
        vm_.poll_bytes(bytes);
        return {};
    }

    Status write_text(const Str& text) {
        TRY(admit(text.size()));
        writer_.text(to_utf8(vm_, text));
        return {};
    }

    Status write_integer(Integer number) {
        if (int64_t word = 0; integers::to_int64(number, word)) {
            writer_.integer(word);
            return {};
        }
        TRY(admit(integers::bit_length(number) / 4));
        writer_.begin(Group::BigInteger);
        TRY(write_text(*TRY(integer_to_str(vm_, number, kHexadecimal))));
        writer_.end(Group::BigInteger);
        return {};
    }

    Status write_repr(Value value) {
        const Repr* given = value.try_as<Repr>();
        writer_.begin(Group::Repr);
        TRY(write_text(given != nullptr ? given->type_name.as<Str>() : *vm_.type_of(value).name));
        Str& text = given != nullptr ? given->text.as<Str>() : *TRY(repr(vm_, value));
        if (depth_ == 0) whole_repr_ = &text;
        TRY(write_text(text));
        writer_.end(Group::Repr);
        return {};
    }

    // Records may link to each other in any way. Those that cannot be sent whole go as a repr, as other objects do.
    Status write_unusual(Value value, bool is_key) {
        const Value parts = TRY(call(vm_, TRY(find_helper(vm_, "values", "take_apart")), value));
        if (!parts.is_exactly<Tuple>()) return value.is<Tuple>() ? write_container(value, is_key) : write_repr(value);
        const WireWriter::Mark mark = writer_.mark();
        const size_t depth = depth_;
        const bool was_in_object = std::exchange(is_in_object_, true);
        const Status status = write_object(value, parts.as<Tuple>(), is_key);
        is_in_object_ = was_in_object;
        if (!status.raised() || was_in_object || !std::exchange(is_too_deep_, false)) return status;
        vm_.take_pending();
        writer_.rewind(mark);
        depth_ = depth;
        return write_repr(value);
    }

    Status write_object(Value value, const Tuple& parts, bool is_key) {
        if (depth_ == kDeepestPlainValue) return refuse_depth();
        path_[depth_++] = value;
        TRY(write_tuple(Group::Object, parts, is_key));
        --depth_;
        return {};
    }

    Status write_container(Value value, bool is_key) {
        if (depth_ == kDeepestPlainValue) return refuse_depth();
        path_[depth_++] = value;
        TRY(value.is<List>()    ? write_list(value.as<List>())
            : value.is<Dict>()  ? write_dict(value.as<Dict>())
            : value.is<Tuple>() ? write_tuple(Group::Tuple, value.as<Tuple>(), is_key)
                                : write_set(value.as<Set>()));
        --depth_;
        return {};
    }

    // A cycle is looked for only now, so that other values pay nothing for it.
    Raised refuse_depth() {
        is_too_deep_ = true;
        const auto is_repeated = [&](Value value) { return std::ranges::count(path_, value) > 1; };
        if (std::ranges::any_of(path_, is_repeated)) {
            return vm_.raise(ValueError, "a cyclic value, which contains itself, cannot be sent");
        }
        return vm_.raise(ValueError, "a value that is nested more than {} deep cannot be sent", kDeepestPlainValue);
    }

    Status write_list(const List& list) {
        constexpr size_t kShortestPacked = 16;
        if (list.size() >= kShortestPacked) {
            vm_.poll_bytes(list.values().size_bytes());
            const auto is_small_int = [](Value item) { return item.is_small_int(); };
            if (std::ranges::all_of(list.values(), is_small_int)) return write_numbers(list.values(), false);
            if (std::ranges::all_of(list.values(), is_float)) return write_numbers(list.values(), true);
        }
        writer_.begin(Group::List);
        for (size_t index = 0; index < list.size(); ++index) TRY(write(list[index], false));
        writer_.end(Group::List);
        return {};
    }

    Status write_numbers(Values items, bool are_floats) {
        TRY(admit(items.size_bytes()));
        char* target = writer_.numbers(items.size(), are_floats);
        for (const Value item : items) {
            const int64_t word = are_floats ? std::bit_cast<int64_t>(float_value(item)) : item.as_small_int();
            std::memcpy(target, &word, sizeof(word));
            target += sizeof(word);
        }
        return {};
    }

    Status write_tuple(Group group, const Tuple& tuple, bool is_key) {
        writer_.begin(group);
        for (const Value item : tuple) TRY(write(item, is_key));
        writer_.end(group);
        return {};
    }

    Status write_set(const Set& set) {
        const Group group = set.is_frozen() ? Group::FrozenSet : Group::Set;
        vm_.poll(set.capacity() / 4);
        writer_.begin(group);
        for (size_t position = 0; const Value key = set.next(position);) TRY(write(key, true));
        writer_.end(group);
        return {};
    }

    static bool suits_record(Value key) {
        return key.is<Str>() && key.as<Str>().is_ascii && is_record_key(key.as<Str>().latin1());
    }

    Status write_dict(const Dict& dict) {
        Group group = Group::Record;
        vm_.poll(dict.size());
        for (size_t position = 0; const DictEntry* entry = dict.next(position);) {
            if (!suits_record(entry->key)) group = Group::Dict;
        }
        writer_.begin(group);
        for (size_t position = 0; const DictEntry* entry = dict.next(position);) {
            const Value key = entry->key;
            const Value item = entry->value;
            if (group == Group::Dict) {
                TRY(write(key, true));
            } else if (suits_record(key)) {
                writer_.key(key.as<Str>().latin1());
            } else {
                return vm_.raise(RuntimeError, "dictionary keys changed during iteration");
            }
            TRY(write(item, false));
        }
        writer_.end(group);
        return {};
    }

    Vm& vm_;
    WireWriter& writer_;
    size_t limit_;
    size_t depth_ = 0;
    bool is_in_object_ = false;
    bool is_too_deep_ = false;
    bool is_too_large_ = false;
    Str* whole_repr_ = nullptr;
    Value path_[kDeepestPlainValue];
};

// The next value, or empty at the end of a group.
Result<Value> read_plain_value(Vm& vm, WireReader& reader);

Result<Value> read_dict(Vm& vm, WireReader& reader) {
    Dict* dict = Dict::create(vm);
    while (const Value key = TRY(read_plain_value(vm, reader))) {
        TRY(dict->set(vm, key, TRY(read_whole_value(vm, reader))));
    }
    return dict;
}

Result<Value> read_group(Vm& vm, WireReader& reader, Group group) {
    if (group == Group::Dict) return read_dict(vm, reader);
    List& items = *List::create(vm);
    while (const Value item = TRY(read_plain_value(vm, reader))) items.append(vm, item);
    if (group == Group::List) return &items;
    if (group == Group::Tuple) return Tuple::create(vm, items.values());
    if (group == Group::Object) return call_with(vm, TRY(find_helper(vm, "values", "put_together")), items.values());
    const size_t text_count = group == Group::BigInteger ? 1 : 2;
    if ((group == Group::BigInteger || group == Group::Repr) &&
        (items.size() != text_count || !std::ranges::all_of(items.values(), &Value::is<Str>)))
        refuse_message(vm);
    if (group == Group::BigInteger) {
        const Value number = TRY(parse_integer(vm, to_utf8(vm, items[0].as<Str>()), kHexadecimal));
        if (!number) return vm.raise(ValueError, "the caller sent an integer that is not hexadecimal");
        return number;
    }
    if (group == Group::Repr) {
        auto* described = vm.make<Repr>();
        described->type_name = items[0];
        described->text = items[1];
        return described;
    }
    Set* set = group == Group::Set ? Set::create(vm) : Set::create_frozen(vm);
    TRY(set->update(vm, &items));
    return set;
}

Result<Value> read_plain_value(Vm& vm, WireReader& reader) {
    using Kind = WireToken::Kind;
    vm.guard_stack();
    const WireToken token = reader.next();
    vm.poll(1 + token.text.size() / 64);
    switch (token.kind) {
        case Kind::None: return Value::none();
        case Kind::Boolean: return Value::boolean(token.integer != 0);
        case Kind::Integer: return make_int(vm, token.integer);
        case Kind::Float: return make_float(vm, token.real);
        case Kind::Text: return Str::from_utf8(vm, token.text);
        case Kind::Bytes: return Bytes::create(vm, token.text);
        case Kind::Begin: return read_group(vm, reader, token.group);
        case Kind::End: return Value();
        case Kind::Broken: break;
    }
    refuse_message(vm);
}

}  // namespace

Status write_plain_value(Vm& vm, Value value, WireWriter& writer, size_t limit) {
    return Sender(vm, writer, limit).write(value, false);
}

Status write_last_value(Vm& vm, Value value, bool is_displayed, WireWriter& writer, size_t limit, uint32_t& checksum) {
    const WireWriter::Mark mark = writer.mark();
    Sender sender(vm, writer, limit);
    if (sender.write(value, false).raised() && !(sender.is_too_large() && vm.catch_pending(ValueError)))
        return Raised{};
    is_displayed = is_displayed && !value.is_none();
    std::string_view display;
    if (is_displayed || sender.is_too_large()) {
        Str* const whole = sender.whole_repr();
        display = to_utf8(vm, whole != nullptr ? *cut_for_display(vm, *whole) : *TRY(display_of(vm, value)));
    }
    if (sender.is_too_large()) {
        writer.rewind(mark);
        writer.begin(Group::Repr);
        writer.text(to_utf8(vm, *cut_for_display(vm, *vm.type_of(value).name)));
        writer.text(display);
        writer.end(Group::Repr);
    }
    checksum = writer.checksum();
    is_displayed ? writer.text(display) : writer.none();
    return {};
}

void refuse_message(Vm& vm) { vm.internal_error("a session was sent a broken message"); }

Result<Value> read_whole_value(Vm& vm, WireReader& reader) {
    const Value value = TRY(read_plain_value(vm, reader));
    if (!value) refuse_message(vm);
    return value;
}

}  // namespace fathom
