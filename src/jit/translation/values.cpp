// What is known of Values, and their forms: boxed, unboxed, or not made at all.
#include <algorithm>

#include "jit/services.h"
#include "jit/translation/composer.h"
#include "runtime/containers/tuple.h"
#include "runtime/internals.h"
#include "runtime/protocols/quick_compare.h"
#include "runtime/types/type.h"

namespace fathom::jit {
namespace {

constexpr size_t kMostFacts = 96;

}  // namespace

Kinds Composer::kinds_of(const Node* node) const {
    const auto fact = std::ranges::find(state_.facts, node, &State::Fact::node);
    return node->kinds & (fact != state_.facts.end() ? fact->kinds : kAnyKind);
}

void Composer::learn(Node* node, Kinds kinds) {
    if (is_within(node->kinds, kinds) || node->is_constant()) return;
    if (const auto fact = std::ranges::find(state_.facts, node, &State::Fact::node); fact != state_.facts.end()) {
        fact->kinds &= kinds;
        return;
    }
    if (state_.facts.size() == kMostFacts) state_.facts.erase(state_.facts.begin());
    state_.facts.push_back({node, kinds});
}

Node* Composer::require_kind(Node* node, Kinds kinds, Reason reason) {
    if ((kinds_of(node) & kinds) == 0) {
        fail(reason);
        return word(0);
    }
    node = boxed(node);
    const Kinds known = kinds_of(node);
    if (is_within(known, kinds)) return node;
    if (is_within(kinds, kInt)) {
        if (!is_within(known, kInt)) require({Condition::SomeBits, node, word(1)}, reason);
        if (kinds == kNatural) require({Condition::NotLess, node, word(0)}, reason);
    } else if (kinds == kBool) {
        require({Condition::Equal, pure(Do::Or, {node, word(8)}), constant(Value::boolean(true))}, reason);
    } else if (kinds == kNone) {
        require({Condition::Equal, node, constant(Value::none())}, reason);
    } else {
        if (!is_within(known, kObject | kUnbound)) require({Condition::NoBits, node, word(7)}, reason);
        if (kinds == kPlainGenerator) {
            guard(make(Do::HasHeader, {node},
                       static_cast<int64_t>(vm_.type<Generator>().instance_shape->instance_header)),
                  reason);
        } else if (kinds != kObject) {
            const Kind kind = std::ranges::find(kObjectKinds, kinds, &ObjectKind::kinds)->kind;
            guard(make(Do::HasKind, {node}, static_cast<int64_t>(kind)), reason);
        }
    }
    // A boxed float is an object too.
    if (kinds != kObject) learn(node, kinds);
    return node;
}

Node* Composer::require_layout(Node* node, Kind kind) {
    node = require_kind(node, kObject);
    Node* const check = make(Do::HasKind, {node}, static_cast<int64_t>(kind));
    check->storage = Storage::Uint8;
    guard(check, Reason::Kind);
    return node;
}

void Composer::assume_stamp(const Object& holder, const uint32_t& stamp) {
    refer_to(&holder);
    unit_.stamps.push_back({&stamp, stamp});
}

Node* Composer::require_shape(Node* node, Shape& shape) {
    assume_stamp(shape, shape.stamp);
    return require_header(node, shape);
}

Node* Composer::require_header(Node* node, const Shape& shape) {
    refer_to(&shape);
    const Object example{shape.instance_header};
    const Kinds kinds = kind_of(&example);
    // These classes have one shape each.
    if (is_within(kinds, kWithPlainLength | kByteArray)) return require_kind(node, kinds);
    node = require_kind(node, kObject);
    if (const Value known = value_of(node); known && known.is_object() && known.as_object()->shape() != &shape) {
        fail(Reason::Kind);
    }
    Node* check = make(Do::HasHeader, {node}, static_cast<int64_t>(shape.instance_header));
    check->memory = {Memory::kHeaders, shape.instance_header};
    guard(check, Reason::Kind);
    learn(node, kinds);
    return node;
}

void Composer::note_shape(Node* object, const Shape& shape) {
    refer_to(&shape);
    Node* check = make(Do::HasHeader, {object}, static_cast<int64_t>(shape.instance_header));
    check->memory = {Memory::kHeaders, shape.instance_header};
    remember(check, check);
}

Node* Composer::boxed(Node* node) {
    if (node->form == Form::Word) return node;
    if (node->form == Form::Virtual) return make_real(*node);
    if (node->is(Do::Unbox) && node->immediate == 0) return node->inputs[0];
    if (node->is_constant()) {
        if (const Value value = Value::immediate_float(std::bit_cast<double>(node->immediate))) return constant(value);
    }
    Node* box = make(Do::Box, {node});
    box->kinds = kFloat;
    return guard(box, Reason::NotANumber);
}

Node* Composer::unboxed(Node* node, Kinds expected, Reason reason) {
    if (node->form == Form::Float) return node;
    if (node->is(Do::Box)) return node->inputs[0];
    const Kinds possible = kinds_of(node) & expected & kNumber;
    if (possible == 0) {
        fail(reason);
        return real(0);
    }
    if (double number = 0; value_of(node) && read_double(value_of(node), number)) return real(number);
    node = boxed(node);
    if (is_within(possible, kInt)) {
        constexpr int64_t kLargestExact = int64_t{1} << 53;
        Node* const number = untag(require_kind(node, kInt, reason));
        require({Condition::Below, offset_by(number, kLargestExact), word(2 * kLargestExact)}, Reason::Value);
        return pure(Do::IntToFloat, {number});
    }
    Node* const number = guard(make(Do::Unbox, {node}, possible == kFloat ? 0 : 1), reason);
    learn(node, possible == kFloat ? kFloat : kNumber);
    return number;
}

// A NaN that went into a phi and stayed elsewhere too would come out as two objects.
Node* Composer::float_for_phi(Node* node, Reason reason) {
    const auto holds_it = [&](const Register& each) {
        const bool is_virtual = each.value != nullptr && each.value->form == Form::Virtual;
        return each.value == node || (is_virtual && std::ranges::count(each.value->inputs, node) != 0);
    };
    if (node->form == Form::Float && !node->is_constant() && std::ranges::count_if(state_.registers, holds_it) > 1) {
        require({Condition::FloatEqual, node, node}, Reason::NotANumber);
    }
    return unboxed(node, kFloat, reason);
}

Node* Composer::allocate(size_t bytes, uint64_t header) {
    Node* object = guard(make(Do::Allocate, {}, static_cast<int64_t>(bytes)), Reason::Collection);
    const Object example{header};
    object->kinds = kind_of(&example);
    store({object}, word(static_cast<int64_t>(header)));
    return object;
}

Node* Composer::allocate(const ClassSpec& spec) {
    const Shape& shape = *vm_.type(spec).instance_shape;
    Node* const object = allocate(shape.size, shape.instance_header);
    note_shape(object, shape);
    return object;
}

void Composer::initialize(Address field, Node* value, Memory memory) {
    if (!value->is_constant(0)) store(field, value);
    Node* const reading = make_access(Do::Load, nullptr, field);
    reading->memory = memory;
    remember(reading, value);
}

Node* Composer::virtual_value(Do op, std::span<Node* const> parts, Kinds kinds) {
    Node* node = make(op, parts);
    node->kinds = kinds;
    for (Node*& part : node->inputs) {
        if (part->form != Form::Virtual) continue;
        Node* const unmade = part;
        std::ranges::replace(node->inputs, unmade, boxed(unmade));
    }
    return node;
}

Node* Composer::require_room(Node* result) {
    require({Condition::NotEqual, result, word(0)}, Reason::Collection);
    return result;
}

// The object takes the place of the virtual value from here on, so that there is only ever one.
Node* Composer::make_real(Node& node) {
    vm_.guard_stack();
    if (Node* known = find_result(*make(Do::Box, {&node}))) return known;
    Node* object = nullptr;
    if (node.is(Do::Sum)) {
        object = pure(Do::WrappingAdd, {node.inputs[0], node.inputs[1]});
        object = object->is_constant() ? constant(Value::from_word(static_cast<uint64_t>(object->immediate))) : object;
        learn(object, node.kinds);
    } else if (node.is(Do::Product)) {
        object = require_room(
            call_service(services::make_product, {vm_node_, node.inputs[0], node.inputs[1], node.inputs[2]}, {}));
        object->kinds = node.kinds;
    } else {
        std::vector<Node*> items;
        for (Node* item : node.inputs) items.push_back(boxed(item));
        object = allocate(sizeof(Tuple) + Tuple::bytes_for(items.size()), vm_.core_header(Kind::Tuple));
        initialize({object, FATHOM_OFFSET(Tuple, length)}, word(std::ssize(items)));
        for (int index = 0; Node * item : items) initialize({object, sizeof(Tuple), word(index++)}, item);
    }
    remember(make(Do::Box, {&node}), object);
    for (Register& each : state_.registers) {
        if (each.value == &node) each.value = object;
    }
    snapshot_ = nullptr;
    return object;
}

}  // namespace fathom::jit
