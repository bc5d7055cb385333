// The ends and the items of a deque, as modules/collections/deque.h has them.
#include "jit/translation/translator.h"
#include "modules/collections/deque.h"
#include "runtime/binding/definition.h"

namespace fathom::jit {
namespace {

constexpr Memory kRing{Memory::kDeques, 1};
constexpr Memory kHead{Memory::kDeques, 2};
constexpr Memory kLength{Memory::kDeques, 3};
constexpr Memory kVersion{Memory::kDeques, 4};
constexpr Memory kItems{Memory::kDeques, 5};

}  // namespace

bool is_deque(const Shape& shape) { return shape.native == &Deque::kClass && shape.type->is_native; }

Node* Translator::length_of_deque(Node* deque) { return load({deque, FATHOM_OFFSET(Deque, length)}, kLength); }

// `check` says that there is a ring.
Node* Translator::capacity_of_deque(Node* deque, Node* check) {
    return load({load({deque, FATHOM_OFFSET(Deque, ring)}, kRing), FATHOM_OFFSET(SlotArray, size)}, kRing, check);
}

Address Translator::slot_of_deque(Node* deque, Node* index, Node* check) {
    Node* const size = capacity_of_deque(deque, check);
    Node* position = pure(Do::WrappingAdd, {load({deque, FATHOM_OFFSET(Deque, head)}, kHead), index});
    if (!index->is_constant(0))
        position = select({Condition::Below, position, size}, position, pure(Do::WrappingSubtract, {position, size}));
    return {load({deque, FATHOM_OFFSET(Deque, ring)}, kRing), sizeof(SlotArray), position};
}

Node* Translator::item_of_deque(Node* deque, const Input& key) {
    Node* check = nullptr;
    Node* const index = require_index(key, length_of_deque(deque), check);
    return load_value(slot_of_deque(deque, index, check), kItems, kBound, check);
}

void Translator::resize_deque(Node* deque, int growth) {
    const Address version{deque, FATHOM_OFFSET(Deque, version)};
    store(version, offset_by(load(version, kVersion), 1), kVersion);
    store({deque, FATHOM_OFFSET(Deque, length)}, offset_by(length_of_deque(deque), growth), kLength);
}

void Translator::append_to_deque(Node* deque, Node* item, bool is_at_front, Label& if_full) {
    Node* const is_bounded = load({deque, FATHOM_OFFSET(Deque, is_bounded), nullptr, Storage::Uint8}, {Memory::kRest});
    branch({Condition::NotEqual, is_bounded, word(0)}, if_full);
    const Truth has_ring{Condition::NotEqual, load({deque, FATHOM_OFFSET(Deque, ring)}, kRing), word(0)};
    branch(!has_ring, if_full);
    Node* const check = require(has_ring, Reason::Value);
    Node* const capacity = capacity_of_deque(deque, check);
    branch({Condition::Equal, length_of_deque(deque), capacity}, if_full);
    const Address slot = slot_of_deque(deque, is_at_front ? offset_by(capacity, -1) : length_of_deque(deque), check);
    store_value(slot, item, kItems);
    if (is_at_front) store({deque, FATHOM_OFFSET(Deque, head)}, slot.index, kHead);
    resize_deque(deque, 1);
}

Node* Translator::pop_from_deque(Node* deque, bool is_at_front) {
    Node* const length = length_of_deque(deque);
    Node* const check = require({Condition::NotEqual, length, word(0)}, Reason::Value);
    // The interpreter gives back what is mostly unused.
    Node* const most = offset_by(pure(Do::WrappingMultiply, {length, word(Deque::kSparestShare)}), Deque::kFreeSlots);
    require({Condition::NotGreater, capacity_of_deque(deque, check), most}, Reason::Collection);
    const Address slot = slot_of_deque(deque, is_at_front ? word(0) : offset_by(length, -1), check);
    Node* const item = load_value(slot, kItems, kBound, check);
    store(slot, word(0), kItems);
    if (is_at_front) store({deque, FATHOM_OFFSET(Deque, head)}, slot_of_deque(deque, word(1), check).index, kHead);
    resize_deque(deque, -1);
    return item;
}

std::function<void()> Translator::plan_deque_method(NativeFunction& function, const Call& call) {
    const std::string_view name = function.definition->name();
    const bool adds = name == "append" || name == "appendleft";
    Shape& shape = *function.owner->instance_shape;
    if (!(adds || name == "pop" || name == "popleft") || call.size() != (adds ? 2 : 1)) return nullptr;
    return [=, this, &function, &shape] {
        Node* const deque = require_header(call[0].node, shape);
        if (!adds) return finish_call(pop_from_deque(deque, name == "popleft"));
        Node* const item = boxed(call[1].node);
        Label is_full;
        append_to_deque(deque, item, name == "appendleft", is_full);
        finish_call(constant(Value::none()));
        bind_cold(is_full);
        call_leaf(function, {deque, item}, kNone, {Memory::kDeques});
    };
}

}  // namespace fathom::jit
