// Subscripts, and making and unpacking sequences.
#include "interpreter/continuation.h"
#include "jit/services.h"
#include "jit/translation/translator.h"
#include "modules/array/array.h"
#include "modules/collections/collections.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/slice.h"
#include "runtime/containers/tuple.h"
#include "runtime/types/inheritance.h"

namespace fathom::jit {
namespace {

constexpr Kinds kSequences[] = {kList, kTuple, kStr, kByteArray, kBytes};
constexpr Kinds kAnySequence = kList | kTuple | kStr | kByteArray | kBytes;
constexpr size_t kLongestDisplay = 7;  // a longer one counts steps

bool is_array(const Shape& shape) { return shape.native == &arrays::Array::kClass && shape.type->is_native; }

struct ArrayItem {
    char code;
    Storage storage;
    int64_t least;
    int64_t most;
};
constexpr ArrayItem kArrayItems[] = {{'b', Storage::Int8, INT8_MIN, INT8_MAX},
                                     {'B', Storage::Uint8, 0, UINT8_MAX},
                                     {'h', Storage::Int16, INT16_MIN, INT16_MAX},
                                     {'H', Storage::Uint16, 0, UINT16_MAX},
                                     {'i', Storage::Int32, INT32_MIN, INT32_MAX},
                                     {'I', Storage::Uint32, 0, UINT32_MAX},
                                     {'l', Storage::Word, INT64_MIN, INT64_MAX},
                                     {'L', Storage::Word, 0, INT64_MAX},
                                     {'q', Storage::Word, INT64_MIN, INT64_MAX},
                                     {'Q', Storage::Word, 0, INT64_MAX},
                                     {'d', Storage::Double, 0, 0}};

}  // namespace

Node* Translator::length_of(Node* sequence, Kinds kind) {
    const bool is_fixed = is_within(kind, kStr | kTuple | kBytes);
    if (const Value known = value_of(sequence); known && is_fixed)
        return word(static_cast<int64_t>(*plain_length(known)));
    static_assert(FATHOM_OFFSET(ByteArray, length) == FATHOM_OFFSET(List, length));
    const Memory::Area area = is_fixed             ? Memory::kConstant
                              : kind == kList      ? Memory::kSizes
                              : kind == kByteArray ? Memory::kRest
                                                   : Memory::kKeys;
    return load({sequence, FATHOM_OFFSET(List, length)}, {area});
}

Node* Translator::require_index(const Input& index, Node* length, Node*& check) {
    Node* position = untag(require_kind(index.node, kInt));
    if (index.may_be(kNegative)) {
        const bool is_negative = is_within(kinds_of(index.node), kNegative);
        Node* const wrap = is_negative ? length : pure(Do::And, {length, pure(Do::ShiftRight, {position, word(63)})});
        position = pure(Do::WrappingAdd, {wrap, position});
    }
    check = require({Condition::Below, position, length}, Reason::Value);
    return position;
}

// Gives the code point.
Node* Translator::character_at(Node* text, Node* index, Node* check) {
    require({Condition::Equal, load({text, FATHOM_OFFSET(Str, width), nullptr, Storage::Uint8}, {}), word(1)},
            Reason::Value);
    return load({load({text, FATHOM_OFFSET(Str, data)}, {Memory::kRest}), 0, index, Storage::Uint8}, {}, check);
}

Node* Translator::code_point_of(const Node* text) {
    if (const Value known = value_of(text); known && known.is_exactly<Str>() && known.as<Str>().size() == 1)
        return word(known.as<Str>()[0]);
    return characters_.contains(text) ? characters_[text] : nullptr;
}

Node* Translator::character(Node* code_point, Node* check) {
    Address table = in_vm(vm_.latin1_characters);
    table.index = code_point;
    Node* const text = load(table, {Memory::kRest}, check);
    // The interpreter makes one that is missing.
    require({Condition::NotEqual, text, word(0)}, Reason::Collection);
    learn(text, kStr);
    characters_[text] = code_point;
    return text;
}

Node* Translator::item_of(Node* sequence, Kinds kind, Node* index, Node* check) {
    switch (kind) {
        case kList:
            return load_value({load({sequence, FATHOM_OFFSET(List, items)}, {Memory::kSizes}), 0, index},
                              {Memory::kItems}, kBound, check);
        case kTuple: return load_value({sequence, sizeof(Tuple), index}, {}, kBound, check);
        case kStr: return character(character_at(sequence, index, check), nullptr);
        case kBytes: return tag(load({sequence, sizeof(Bytes), index, Storage::Uint8}, {}, check), kNatural);
        default: {
            Node* const bytes = load({sequence, FATHOM_OFFSET(ByteArray, bytes)}, {Memory::kRest});
            return tag(load({bytes, 0, index, Storage::Uint8}, {Memory::kRawItems}, check), kNatural);
        }
    }
}

void Translator::add_array_cases(Cases& cases, Shape& shape, const Input& array, const Input& key,
                                 const Input* stored) {
    size_t count = 0;
    for (const ArrayItem& item : kArrayItems) {
        if (std::ranges::count(site().seen, Value::small_int(item.code)) == 0) continue;
        const bool is_float = item.storage == Storage::Double;
        if (is_float ? !may_unbox() : stored != nullptr && !stored->is(kInt)) continue;
        ++count;
        cases.add(true, [=, this, &shape] {
            Node* const object = require_shape(array.node, shape);
            Node* const letter =
                load({object, FATHOM_OFFSET(arrays::Array, code), nullptr, Storage::Uint8}, {Memory::kRest});
            require({Condition::Equal, letter, word(item.code)}, Reason::Kind);
            Node* const bytes = load({object, FATHOM_OFFSET(arrays::Array, bytes)}, {Memory::kRest});
            Node* const shift = word(std::countr_zero(static_cast<unsigned>(size_of(item.storage))));
            Node* check = nullptr;
            Node* const index = require_index(key, pure(Do::ShiftRight, {length_of(bytes, kByteArray), shift}), check);
            const Address address{load({bytes, FATHOM_OFFSET(ByteArray, bytes)}, {Memory::kRest}), 0, index,
                                  item.storage};
            const bool is_word = item.storage == Storage::Word;
            if (stored == nullptr) {
                Node* const raw = load(address, {Memory::kRawItems}, check);
                if (is_word && item.least == 0) require({Condition::NotLess, raw, word(0)}, Reason::Value);
                if (is_word) return finish(as_int(offset_by(checked(Do::Add, raw, raw), 1), kInt));
                return finish(is_float ? raw : tag(raw, item.least == 0 ? kNatural : kInt));
            }
            Node* const raw = is_float ? unboxed(stored->node, stored->kinds) : untag(require_kind(stored->node, kInt));
            if (is_word && item.least == 0) require({Condition::NotLess, raw, word(0)}, Reason::Value);
            if (!is_word && !is_float) {
                require({Condition::Below, offset_by(raw, -item.least), word(item.most - item.least + 1)},
                        Reason::Value);
            }
            store(address, raw, {Memory::kRawItems});
            next();
        });
    }
    cases.is_complete &=
        key.is(kInt) && count == static_cast<size_t>(std::ranges::count_if(site().seen, &Value::is_small_int));
}

void Translator::get_item() {
    const Input container = operand(1);
    const Input key = operand(2);
    if (const Value index = value_of(key.node);
        container.node->is(Do::Tuple) && index.is_small_int() &&
        static_cast<size_t>(index.as_small_int()) < container.node->inputs.size()) {
        return finish(container.node->inputs[index.as_small_int()]);
    }
    Cases cases;
    if (is_one_sequence(container.kinds) && plain_slices_.contains(key.node)) {
        cases.add(true, [&] { call_sequence_method(Special::GetItem, container, key.node); });
        return choose(cases);
    }
    for (const Kinds kind : kSequences) {
        cases.add(container.may_be(kind) && key.may_be(kInt), [&, kind] {
            Node* const sequence = require_kind(container.node, kind);
            Node* check = nullptr;
            Node* const index = require_index(key, length_of(sequence, kind), check);
            finish(item_of(sequence, kind, index, check));
        });
    }
    if (container.may_be(kAnySequence)) cases.cover(key.kinds, kInt);
    cases.add(container.may_be(kDict), [&] { get_from_dict(require_kind(container.node, kDict), key.node); });
    for (Shape* shape : container.may_be(kOtherObject) ? shapes_seen(cases) : std::vector<Shape*>()) {
        if (is_array(*shape)) {
            add_array_cases(cases, *shape, container, key, nullptr);
        } else if (is_deque(*shape) && key.is(kInt)) {
            cases.add(true, [&, shape] { finish(item_of_deque(require_shape(container.node, *shape), key)); });
        } else if (shape->native == &kDefaultDictClass && shape->type->is_native) {
            cases.add(true, [&, shape] { get_from_default_dict(require_shape(container.node, *shape), key.node); });
        } else if (acts_as_dict(*shape, Special::GetItem)) {
            cases.add(true, [&, shape] { get_from_dict(require_shape(container.node, *shape), key.node); });
        } else {
            add_method_case(cases, *shape, shape->type->special(Special::GetItem), {container, key}, Value());
        }
    }
    cases.cover(container.kinds, kAnySequence | kDict | kOtherObject);
    choose(cases);
}

void Translator::set_item() {
    const Input value = operand(0);
    const Input container = operand(1);
    const Input key = operand(2);
    Cases cases;
    cases.add(container.may_be(kList) && key.may_be(kInt), [&] {
        Node* const list = require_kind(container.node, kList);
        Node* check = nullptr;
        Node* const index = require_index(key, length_of(list, kList), check);
        store_value({load({list, FATHOM_OFFSET(List, items)}, {Memory::kSizes}), 0, index}, boxed(value.node),
                    {Memory::kItems});
        next();
    });
    cases.add(container.may_be(kByteArray) && key.may_be(kInt), [&] {
        Node* const array = require_kind(container.node, kByteArray);
        Node* check = nullptr;
        Node* const index = require_index(key, length_of(array, kByteArray), check);
        Node* const byte = untag(require_int(value));
        require({Condition::Below, byte, word(UINT8_MAX + 1)}, Reason::Value);
        store({load({array, FATHOM_OFFSET(ByteArray, bytes)}, {Memory::kRest}), 0, index, Storage::Uint8}, byte,
              {Memory::kRawItems});
        next();
    });
    if (container.may_be(kList | kByteArray)) cases.cover(key.kinds, kInt);
    cases.add(container.may_be(kDict),
              [&] { store_in_dict(require_kind(container.node, kDict), key.node, value.node); });
    for (Shape* shape : container.may_be(kOtherObject) ? shapes_seen(cases) : std::vector<Shape*>()) {
        if (is_array(*shape)) {
            add_array_cases(cases, *shape, container, key, &value);
        } else if (acts_as_dict(*shape, Special::SetItem)) {
            cases.add(true, [&, shape] { store_in_dict(require_shape(container.node, *shape), key.node, value.node); });
        } else {
            add_method_case(cases, *shape, shape->type->special(Special::SetItem), {container, key, value},
                            kDiscardResult);
        }
    }
    cases.cover(container.kinds, kList | kByteArray | kDict | kOtherObject);
    choose(cases);
}

void Translator::build_tuple() {
    std::vector<Node*> items;
    for_each_register_read(*instruction_,
                           [&](int index) { items.push_back(get(activation_->first_register + index)); });
    if (items.empty() || items.size() > 2 * kLongestDisplay) return run_in_interpreter();
    finish(virtual_value(Do::Tuple, items, kTuple));
}

void Translator::build_list() {
    if (static_cast<size_t>(instruction_->c) > kLongestDisplay) return run_in_interpreter();
    std::vector<Node*> items(instruction_->c);
    for (int index = 0; index < instruction_->c; ++index) items[index] = boxed(read(instruction_->b, index));
    Node* const list = allocate(sizeof(List), vm_.core_header(Kind::List));
    if (!items.empty()) {
        const size_t capacity = round_up(items.size(), 2);
        Node* const storage = allocate(sizeof(SlotArray) + capacity * sizeof(Value), vm_.core_header(Kind::SlotArray));
        store({storage, FATHOM_OFFSET(SlotArray, size)}, word(static_cast<int64_t>(capacity)));
        for (int index = 0; Node * item : items) store({storage, sizeof(SlotArray), word(index++)}, item);
        store({list, FATHOM_OFFSET(List, storage)}, storage);
        store({list, FATHOM_OFFSET(List, items)}, offset_by(storage, sizeof(SlotArray)));
        store({list, FATHOM_OFFSET(List, length)}, word(std::ssize(items)));
    }
    finish(list);
}

void Translator::build_slice() {
    const std::array bounds{boxed(read(instruction_->b)), boxed(read(instruction_->b, 1)),
                            boxed(read(instruction_->b, 2))};
    Node* const slice = allocate(Slice::kClass);
    for (int index = 0; Node * bound : bounds) store({slice, FATHOM_OFFSET(Slice, start), word(index++)}, bound);
    if (std::ranges::all_of(bounds, [&](const Node* each) { return is_within(kinds_of(each), kInt | kNone); }))
        plain_slices_.insert(slice);
    finish(slice);
}

void Translator::unpack(int32_t source, std::span<const int> targets) {
    const Input sequence = operand(source == instruction_->b && instruction_->op == Op::Unpack ? 1 : 2);
    const auto assign = [&](std::span<Node* const> items) {
        for (size_t index = 0; index < items.size(); ++index) set(targets[index], items[index]);
        next();
    };
    if (sequence.node->is(Do::Tuple) && sequence.node->inputs.size() == targets.size())
        return assign(sequence.node->inputs);
    const auto take_items = [&](Node* object, Kinds kind, int steps) {
        Node* const check =
            require({Condition::Equal, length_of(object, kind), word(std::ssize(targets))}, Reason::Value);
        std::vector<Node*> items(targets.size());
        for (int index = 0; index < std::ssize(targets); ++index)
            items[index] = item_of(object, kind, word(index), check);
        count_steps(steps);
        assign(items);
    };
    Cases cases;
    for (const Kinds kind : {kTuple, kList}) {
        cases.add(sequence.may_be(kind), [&, kind] { take_items(require_kind(sequence.node, kind), kind, 0); });
    }
    // Such as a named tuple, which takes a step for each item and one for the end.
    for (Shape* shape : sequence.may_be(kOtherObject) ? shapes_seen(cases) : std::vector<Shape*>()) {
        const bool is_tuple = Object{shape->instance_header}.kind() == Kind::Tuple &&
                              inherits(*shape->type, vm_.type<Tuple>(), Special::Iter) &&
                              targets.size() <= kLongestDisplay;
        cases.add(is_tuple, [&, shape] {
            take_items(require_shape(sequence.node, *shape), kTuple, static_cast<int>(targets.size()) + 1);
        });
        cases.is_complete &= is_tuple;
    }
    cases.cover(sequence.kinds, kTuple | kList | kOtherObject);
    choose(cases);
}

Node* Translator::pop_from_list(Node* list) {
    Node* const length = length_of(list, kList);
    Node* const check = require({Condition::NotEqual, length, word(0)}, Reason::Value);
    Node* const storage = load({list, FATHOM_OFFSET(List, storage)}, {Memory::kSizes});
    Node* const capacity = load({storage, FATHOM_OFFSET(SlotArray, size)}, {Memory::kSizes}, check);
    // The interpreter gives back what is mostly unused.
    Node* const most = offset_by(pure(Do::WrappingMultiply, {length, word(List::kSparestShare)}), List::kFreeSlots);
    require({Condition::NotGreater, capacity, most}, Reason::Collection);
    Node* const last = offset_by(length, -1);
    Node* const item = item_of(list, kList, last, check);
    store({load({list, FATHOM_OFFSET(List, items)}, {Memory::kSizes}), 0, last}, word(0), {Memory::kItems});
    store({list, FATHOM_OFFSET(List, length)}, last, {Memory::kSizes});
    return item;
}

void Translator::append_to_list(Node* list, Node* item) {
    item = boxed(item);
    Label* const otherwise = std::exchange(otherwise_, nullptr);
    Label is_full;
    Label has_room;
    Node* const length = length_of(list, kList);
    const auto items = [&] { return load({list, FATHOM_OFFSET(List, items)}, {Memory::kSizes}); };
    Node* const storage = load({list, FATHOM_OFFSET(List, storage)}, {Memory::kSizes});
    branch({Condition::Equal, storage, word(0)}, is_full);
    Node* const spare =
        pure(Do::WrappingSubtract, {load({storage, FATHOM_OFFSET(SlotArray, size)}, {Memory::kSizes}), length});
    Node* const last_start =
        pure(Do::WrappingAdd, {offset_by(storage, sizeof(SlotArray)), pure(Do::ShiftLeft, {spare, word(3)})});
    branch({Condition::Equal, items(), last_start}, is_full);
    jump(has_room);
    bind_cold(is_full);
    require_room(call_service(services::make_room_in_list, {vm_node_, list}, {Memory::kSizes}));
    jump(has_room);
    bind(has_room);
    store_value({items(), 0, length}, item, {Memory::kItems});
    store({list, FATHOM_OFFSET(List, length)}, offset_by(length, 1), {Memory::kSizes});
    otherwise_ = otherwise;
}

}  // namespace fathom::jit
