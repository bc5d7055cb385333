// Pickles the built-in types. Saving an item may run Python code, so containers are read afresh on every turn.
#include "modules/pickle/writer.h"

#include "base/digits.h"
#include "modules/support/digits.h"
#include "runtime/containers/set.h"
#include "runtime/numbers/integers.h"
#include "runtime/types/type.h"

namespace fathom::pickle {
namespace {

std::string_view decimal(Vm& vm, int64_t number) { return format_text(vm, "{}", number)->latin1(); }

}  // namespace

Result<Value> dump(Vm& vm, Pickler& pickler, Value value) { return Writer(vm, pickler).dump(value); }

Result<Value> Writer::dump(Value value) {
    persistent_id_ = TRY(find_persistence_hook(vm_, pickler_, "persistent_id"));
    reducer_override_ = TRY(find_attribute(vm_, &pickler_, vm_.name("reducer_override")));
    if (pickler_.is_fast != 0) open_containers_ = Dict::create(vm_);
    if (protocol_ >= 2) output_.put(Opcode::Protocol, static_cast<uint64_t>(protocol_), 1);
    if (protocol_ >= 4) output_.start_framing();
    TRY(save(value));
    output_.put(Opcode::Stop);
    return output_.finish();
}

Status Writer::save(Value value) {
    vm_.poll();
    TRY(output_.end_frame_if_full());
    if (persistent_id_) {
        const Value identifier = TRY(call(vm_, persistent_id_, value));
        if (!identifier.is_none()) return save_persistent(identifier);
    }
    return save_by_type(value);
}

Status Writer::save_persistent(Value identifier) {
    if (protocol_ != 0) {
        TRY(save_by_type(identifier));
        output_.put(Opcode::Persistent);
        return {};
    }
    const Str& text = *TRY(to_str(vm_, identifier));
    if (!text.is_ascii) return fail("persistent IDs in protocol 0 must be ASCII strings");
    output_.put(Opcode::TextPersistent);
    output_.put_line(text.latin1());
    return {};
}

Status Writer::save_by_type(Value value) {
    if (is_exact_int(value)) return save_int({value});
    if (value.is_none()) {
        output_.put(Opcode::None);
    } else if (value.is_bool()) {
        save_bool(value.as_bool());
    } else if (is_exact_float(value)) {
        save_float(float_value(value));
    } else if (const Value entry = pickler_.memo.find(value)) {
        put_memo_reference(entry);
    } else if (value.is_exactly<Str>()) {
        return save_str(value.as<Str>());
    } else {
        return value.is_exactly<Bytes>() ? save_bytes(value, value.as<Bytes>().view()) : save_nested(value);
    }
    return {};
}

Status Writer::save_nested(Value value) {
    RecursionLevel level(vm_);
    TRY(level.enter(kWhilePickling));
    if (value.is_exactly<Dict>()) return save_dict(value.as<Dict>());
    if (value.is_exactly<List>()) return save_list(value.as<List>());
    if (value.is_exactly<Tuple>()) return save_tuple(value.as<Tuple>());
    if (value.is_exactly<ByteArray>()) return save_byte_array(value, value.as<ByteArray>().view());
    if (value.is<PickleBuffer>()) return save_buffer(value.as<PickleBuffer>());

    Type& type = vm_.type_of(value);
    if (&type != &vm_.type<Set>() && &type != &vm_.type(kFrozenSetClass)) return save_object(value);
    if (protocol_ < 4) return save_call(&type, Tuple::of(vm_, TRY(to_list(vm_, value))), value);
    return &type == &vm_.type<Set>() ? save_set(value) : save_frozen_set(value);
}

// ---- The memo

void Writer::put_memo_reference(Value entry) {
    const int64_t index = entry.as_small_int();
    if (protocol_ == 0) {
        output_.put(Opcode::TextGet);
        output_.put_line(decimal(vm_, index));
    } else {
        output_.put(index < 256 ? Opcode::Get1 : Opcode::Get4, static_cast<uint64_t>(index), index < 256 ? 1 : 4);
    }
}

Status Writer::memoize(Value value) {
    if (pickler_.is_fast != 0) return {};
    const size_t index = pickler_.memo.count;
    pickler_.memo.set(vm_, value, Value::small_int(index));
    if (protocol_ >= 4) {
        output_.put(Opcode::Memoize);
    } else if (protocol_ != 0) {
        output_.put(index < 256 ? Opcode::Put1 : Opcode::Put4, index, index < 256 ? 1 : 4);
    } else {
        output_.put(Opcode::TextPut);
        output_.put_line(decimal(vm_, static_cast<int64_t>(index)));
    }
    return {};
}

// ---- Numbers

void Writer::save_bool(bool truth) {
    if (protocol_ >= 2) {
        output_.put(truth ? Opcode::True : Opcode::False);
    } else {
        output_.put(Opcode::TextInt);
        output_.put_line(truth ? "01" : "00");
    }
}

Status Writer::save_int(Integer number) {
    const __int128 wide = widen(number);
    const bool is_short = wide == static_cast<int32_t>(wide);
    if (is_short && protocol_ != 0) {
        const auto bits = static_cast<uint32_t>(wide);
        const Opcode opcode = bits <= UINT8_MAX ? Opcode::Int1 : bits <= UINT16_MAX ? Opcode::Int2 : Opcode::Int4;
        output_.put(opcode, bits, opcode == Opcode::Int1 ? 1 : opcode == Opcode::Int2 ? 2 : 4);
    } else if (protocol_ >= 2) {
        const size_t size = integers::bit_length(wide < 0 ? integers::invert(vm_, number) : number) / 8 + 1;
        if (size > INT32_MAX) return vm_.raise(OverflowError, "int too large to pickle");
        output_.put(size < 256 ? Opcode::Long1 : Opcode::Long4, size, size < 256 ? 1 : 4);
        integers::to_bytes(vm_, number, {output_.extend(size), size}, true, true);
    } else {
        const Str* digits = TRY(integer_to_str(vm_, number));
        output_.put(is_short ? Opcode::TextInt : Opcode::TextLong);
        output_.put_line((is_short ? digits : format_text(vm_, "{}L", digits))->latin1());
    }
    return {};
}

void Writer::save_float(double number) {
    output_.put(protocol_ != 0 ? Opcode::Float : Opcode::TextFloat);
    if (protocol_ != 0) {
        kFloatLayout.store_bits(output_.extend(sizeof(double)), std::bit_cast<uint64_t>(number));
    } else {
        output_.put_line(double_to_str(vm_, number)->latin1());
    }
}

// ---- Text and bytes

Status Writer::save_str(Str& text) {
    if (protocol_ != 0) {
        const std::string_view encoded = to_utf8(vm_, text);
        if (encoded.size() > UINT32_MAX && protocol_ < 4) {
            return vm_.raise(OverflowError,
                             "serializing a string larger than 4 GiB requires pickle protocol 4 or higher");
        }
        TRY(encoded.size() <= UINT8_MAX && protocol_ >= 4 ? output_.put_counted(Opcode::Unicode1, 1, encoded)
            : encoded.size() <= UINT32_MAX                ? output_.put_counted(Opcode::Unicode4, 4, encoded)
                                                          : output_.put_counted(Opcode::Unicode8, 8, encoded));
        return memoize(&text);
    }
    // As "raw-unicode-escape", but nothing may end the line, or the file.
    constexpr std::u32string_view kEscaped(U"\\\n\r\x1A\0", 5);
    output_.put(Opcode::TextUnicode);
    for (size_t index = 0; index < text.size(); ++index) {
        vm_.poll();
        const char32_t character = text[index];
        if (character <= 0xFF && kEscaped.find(character) == std::u32string_view::npos) {
            *output_.extend(1) = static_cast<uint8_t>(character);
            continue;
        }
        const size_t digits = character > 0xFFFF ? 8 : 4;
        uint8_t* escape = output_.extend(2 + digits);
        *escape++ = '\\';
        *escape++ = digits == 8 ? 'U' : 'u';
        write_hex_number(reinterpret_cast<char*>(escape), character, digits);
    }
    output_.put_line({});
    return memoize(&text);
}

Status Writer::save_bytes(Value owner, std::string_view bytes) {
    if (protocol_ < 3) {
        if (bytes.empty()) return save_call(&vm_.type<Bytes>(), vm_.empty_tuple, owner);
        Str* text = Str::from_units(vm_, {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
        const Value encode = TRY(import_attribute(vm_, "codecs", "encode"));
        return save_call(encode, Tuple::of(vm_, text, &vm_.name("latin1")), owner);
    }
    if (bytes.size() > UINT32_MAX && protocol_ < 4) {
        return vm_.raise(OverflowError,
                         "serializing a bytes object larger than 4 GiB requires pickle protocol 4 or higher");
    }
    TRY(bytes.size() <= UINT8_MAX    ? output_.put_counted(Opcode::Bytes1, 1, bytes)
        : bytes.size() <= UINT32_MAX ? output_.put_counted(Opcode::Bytes4, 4, bytes)
                                     : output_.put_counted(Opcode::Bytes8, 8, bytes));
    return memoize(owner);
}

Status Writer::save_byte_array(Value owner, std::string_view bytes) {
    if (protocol_ < 5) {
        Tuple* arguments = bytes.empty() ? vm_.empty_tuple : Tuple::of(vm_, Bytes::create(vm_, bytes));
        return save_call(&vm_.type<ByteArray>(), arguments, owner);
    }
    TRY(output_.put_counted(Opcode::ByteArray8, 8, bytes));
    return memoize(owner);
}

Status Writer::save_buffer(PickleBuffer& buffer) {
    if (protocol_ < 5) return fail("PickleBuffer can only be pickled with protocol >= 5");
    if (!TRY(MemoryView::of(vm_, &buffer))->is_c_contiguous()) {
        return fail("PickleBuffer can not be pickled when pointing to a non-contiguous buffer");
    }
    const Buffer contents = TRY(buffer_of(vm_, &buffer));
    if (!pickler_.buffer_callback || TRY(is_true(vm_, TRY(call(vm_, pickler_.buffer_callback, &buffer))))) {
        return contents.is_writable ? save_byte_array(&buffer, contents.view()) : save_bytes(&buffer, contents.view());
    }
    output_.put(Opcode::NextBuffer);
    if (!contents.is_writable) output_.put(Opcode::ReadOnlyBuffer);
    return {};
}

// ---- Containers

// A tuple that turns out to contain itself has been pickled from within, so its items are dropped for that copy.
Status Writer::save_tuple(Tuple& tuple) {
    if (tuple.empty() && protocol_ != 0) {
        output_.put(Opcode::EmptyTuple);
        return {};
    }
    const bool is_marked = protocol_ < 2 || tuple.size() > 3;
    if (is_marked) output_.put(Opcode::Mark);
    for (size_t index = 0; index < tuple.size(); ++index)
        TRY(save_part(tuple[index], &tuple, "item", Value::small_int(index)));
    if (const Value entry = pickler_.memo.find(&tuple)) {
        if (is_marked && protocol_ != 0) {
            output_.put(Opcode::PopMark);
        } else {
            for (size_t count = tuple.size() + (is_marked ? 1 : 0); count != 0; --count) output_.put(Opcode::Pop);
        }
        put_memo_reference(entry);
        return {};
    }
    output_.put(is_marked ? Opcode::Tuple
                          : static_cast<Opcode>(static_cast<size_t>(Opcode::Tuple1) + tuple.size() - 1));
    return tuple.empty() ? Status() : memoize(&tuple);
}

Status Writer::save_contents(Value container, FunctionRef<Status()> save_all) {
    const bool is_dict = container.is<Dict>();
    if (protocol_ == 0) {
        output_.put(Opcode::Mark);
        output_.put(is_dict ? Opcode::Dict : Opcode::List);
    } else {
        output_.put(is_dict ? Opcode::EmptyDict : Opcode::EmptyList);
    }
    TRY(memoize(container));
    if (is_dict ? container.as<Dict>().empty() : container.as<List>().empty()) return {};

    const Value identity = make_unsigned_int(vm_, identity_of(vm_, container));
    if (open_containers_ != nullptr) {
        if (TRY(open_containers_->get(vm_, identity))) {
            return vm_.raise(ValueError, "fast mode: can't pickle cyclic objects including object type {} at 0x{x}",
                             vm_.type_of(container), identity_of(vm_, container));
        }
        TRY(open_containers_->set(vm_, identity, container));
    }
    if (protocol_ == 0) {
        const Value items = is_dict ? TRY(call_method(vm_, container, vm_.name("items"))) : container;
        TRY(save_iterated(TRY(get_iterator(vm_, items)), is_dict, container));
    } else {
        RecursionLevel level(vm_);
        TRY(level.enter(kWhilePickling));
        TRY(save_all());
    }
    if (open_containers_ != nullptr) TRY(open_containers_->remove(vm_, identity));
    return {};
}

Status Writer::save_list(List& list) {
    return save_contents(&list, [this, &list]() -> Status {
        for (size_t index = 0; index < list.size();) {
            const bool is_single = list.size() - index == 1;
            if (!is_single) output_.put(Opcode::Mark);
            const size_t end = index + (is_single ? 1 : kBatchSize);
            for (; index < end && index < list.size(); ++index) {
                TRY(save_part(list[index], &list, "item", Value::small_int(index)));
            }
            output_.put(is_single ? Opcode::Append : Opcode::Appends);
        }
        return {};
    });
}

Status Writer::save_dict(Dict& dict) {
    return save_contents(&dict, [this, &dict]() -> Status {
        const size_t size = dict.size();
        size_t position = 0;
        for (size_t begin = 0; begin < size; begin += kBatchSize) {
            const bool is_single = size - begin == 1;
            if (!is_single) output_.put(Opcode::Mark);
            for (size_t count = 0; count < std::min(size - begin, kBatchSize); ++count) {
                const DictEntry* entry = dict.next(position);
                if (entry == nullptr) break;
                const DictEntry item = *entry;
                TRY(save(item.key));
                TRY(save_part(item.value, &dict, "item", item.key));
            }
            output_.put(is_single ? Opcode::SetItem : Opcode::SetItems);
            if (dict.size() != size) return vm_.raise(RuntimeError, "dictionary changed size during iteration");
        }
        return {};
    });
}

Status Writer::save_set(Value set) {
    output_.put(Opcode::EmptySet);
    TRY(memoize(set));
    const size_t size = set.as<Set>().size();
    size_t position = 0;
    for (size_t begin = 0; begin < size; begin += kBatchSize) {
        output_.put(Opcode::Mark);
        for (size_t count = 0; count < kBatchSize; ++count) {
            const Value key = set.as<Set>().next(position);
            if (!key) break;
            TRY(save_part(key, set, "element"));
        }
        output_.put(Opcode::AddItems);
        if (set.as<Set>().size() != size) return vm_.raise(RuntimeError, "set changed size during iteration");
    }
    return {};
}

Status Writer::save_frozen_set(Value set) {
    output_.put(Opcode::Mark);
    for (size_t position = 0; const Value key = set.as<Set>().next(position);) TRY(save_part(key, set, "element"));
    if (const Value entry = pickler_.memo.find(set)) {
        output_.put(Opcode::PopMark);
        put_memo_reference(entry);
        return {};
    }
    output_.put(Opcode::FrozenSet);
    return memoize(set);
}

}  // namespace fathom::pickle
