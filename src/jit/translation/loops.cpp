// `for` loops. fast::start_loop() describes their two registers.
#include "builtins/iterators/iterators.h"
#include "interpreter/instructions/handlers.h"
#include "jit/services.h"
#include "jit/tier.h"
#include "jit/translation/translator.h"
#include "runtime/containers/iterators.h"
#include "runtime/containers/slice.h"

namespace fathom::jit {
namespace {

constexpr Kinds kWalkedByIndex[] = {kList, kTuple, kStr, kBytes};
constexpr Kinds kAnyWalkedByIndex = kList | kTuple | kStr | kBytes;

using ListWalk = SequenceWalk<List>;

Kinds kind_walked_by(const Shape& shape) {
    if (shape.native == &kAsciiIteratorClass) return kStr;
    return shape.native == &kListIteratorClass ? kList : shape.native == &kTupleIteratorClass ? kTuple : 0;
}

// And so runs no Python code.
bool reads_only_its_container(const Shape& shape) {
    constexpr std::string_view kNames[] = {"dict_keyiterator", "dict_valueiterator", "dict_itemiterator",
                                           "set_iterator",     "range_iterator",     "list_reverseiterator",
                                           "list_iterator",    "bytearray_iterator"};
    return std::ranges::count(kNames, shape.native->name) != 0;
}

}  // namespace

void Translator::require_modest(Node* number) {
    constexpr int64_t kLargest = Value::kLargestSmallInt / 2;
    require({Condition::Below, offset_by(untag(number), kLargest), word(2 * kLargest)}, Reason::Value);
}

void Translator::get_iterator() {
    const Input source = operand(1);
    const auto start = [&](Node* first, Node* second) {
        set(absolute(instruction_->a, 1), second);
        finish(first);
    };
    Cases cases;
    for (const Kinds kind : kWalkedByIndex) {
        cases.add(source.may_be(kind),
                  [&, kind] { start(require_kind(source.node, kind), constant(Value::small_int(0))); });
    }
    cases.add(source.may_be(kRange), [&] {
        Node* const range = require_kind(source.node, kRange);
        const auto part = [&](int64_t offset) {
            Node* const number = require_kind(load({range, offset}, {}), kInt, Reason::Value);
            require_modest(number);
            return number;
        };
        Node* const first = part(FATHOM_OFFSET(Range, start));
        Node* const stop = part(FATHOM_OFFSET(Range, stop));
        start(select({Condition::Equal, part(FATHOM_OFFSET(Range, step)), constant(Value::small_int(1))}, stop, range),
              first);
    });
    cases.add(source.may_be(kPlainGenerator),
              [&] { start(require_kind(source.node, kPlainGenerator), constant(Value::none())); });
    const bool is_iterator = (instruction_->flag & kIsIteratorAlready) != 0;
    for (Shape* shape : is_iterator ? shapes_seen(cases) : std::vector<Shape*>()) {
        cases.add(true, [&, shape] { start(require_shape(source.node, *shape), constant(Value::none())); });
    }
    cases.cover(source.kinds, kAnyWalkedByIndex | kRange | kPlainGenerator | (is_iterator ? kOtherObject : 0));
    choose(cases);
}

void Translator::end_loop_if(Truth truth) {
    Label goes_on;
    branch(!truth, goes_on);
    next();
    bind(goes_on);
}

// With `second`, the item is a pair that is only unpacked.
void Translator::begin_turn(Node* item, Node* second) {
    Instruction* const body = target_of(instruction_);
    set(absolute(second != nullptr ? body->a : instruction_->a), item);
    if (second != nullptr) set(absolute(body->b), second);
    count_steps(1);
    go_to(second != nullptr ? body + 1 : body);
}

void Translator::next_in_sequence(Kinds kind, Node* source, Node* cursor) {
    Node* const index = untag(cursor);
    const Truth has_item{Condition::Below, index, length_of(source, kind)};
    end_loop_if(!has_item);
    Node* const item = item_of(source, kind, index, require(has_item, Reason::Value));
    set(absolute(instruction_->b, 1), as_int(offset_by(cursor, 2), kNatural));
    begin_turn(item);
}

void Translator::next_in_range(Node* source, Node* cursor) {
    Node* const stride = offset_by(load({source, FATHOM_OFFSET(Range, step)}, {}), -1);
    // Complementing both sides turns the comparison round.
    Node* const sign = pure(Do::ShiftRight, {stride, word(63)});
    Node* const stop = load({source, FATHOM_OFFSET(Range, stop)}, {});
    end_loop_if({Condition::NotLess, pure(Do::Xor, {cursor, sign}), pure(Do::Xor, {stop, sign})});
    set(absolute(instruction_->b, 1), as_int(pure(Do::WrappingAdd, {cursor, stride}), kInt));
    begin_turn(cursor);
}

Translator::Peek Translator::peek(Node* iterator, Shape& shape, Label& if_exhausted) {
    const Kinds kind = kind_walked_by(shape);
    iterator = require_shape(iterator, shape);
    Node* const sequence = load({iterator, FATHOM_OFFSET(ListWalk, sequence)}, {Memory::kPositions, 1});
    require({Condition::NotEqual, sequence, word(0)}, Reason::Value);
    Node* const position = load({iterator, FATHOM_OFFSET(ListWalk, position)}, {Memory::kPositions, 2});
    const Truth has_item{Condition::Below, position, length_of(sequence, kind)};
    branch(!has_item, if_exhausted);
    return {iterator, position, item_of(sequence, kind, position, require(has_item, Reason::Value))};
}

// enumerate() or zip() of lists, tuples or ASCII text, whose iterators follow it among the shapes.
bool Translator::add_adapter_case(Cases& cases, Node* iterator, std::span<Shape* const> shapes) {
    if (shapes.size() < 2 || shapes.size() > 3 || !shapes[0]->type->is_native) return false;
    if (kind_walked_by(*shapes[1]) == 0 || kind_walked_by(*shapes.back()) == 0) return false;
    const auto advance = [this](const Peek& peeked) {
        store({peeked.iterator, FATHOM_OFFSET(ListWalk, position)}, offset_by(peeked.position, 1),
              {Memory::kPositions, 2});
        count_steps(1);
    };
    const auto exhaust = [this](Node* walk) {
        store({walk, FATHOM_OFFSET(ListWalk, sequence)}, word(0), {Memory::kPositions, 1});
        count_steps(1);
        next();
    };
    // Making the pair may leave the code, so it comes before any change.
    const auto deliver = [this](Node* first, Node* second, FunctionRef<void()> commit) {
        Node* const pair =
            instruction_->flag != 0 ? nullptr : virtual_value(Do::Tuple, std::array{first, second}, kTuple);
        commit();
        pair != nullptr ? begin_turn(pair) : begin_turn(first, second);
    };
    Shape& outer = *shapes[0];
    Shape& inner = *shapes[1];
    Shape& last = *shapes.back();
    if (outer.native == &kEnumerateClass && &inner != &last) return false;
    cases.add(outer.native == &kEnumerateClass, [=, this, &outer, &inner] {
        Node* const self = require_shape(iterator, outer);
        const Address counter{self, FATHOM_OFFSET(Enumerate, count)};
        Node* const count = require_kind(load(counter, {Memory::kPositions, 3}), kInt, Reason::Value);
        Node* const following_count = checked(Do::Add, count, word(2));
        Label is_exhausted;
        const Peek peeked = peek(load({self, FATHOM_OFFSET(Enumerate, iterator)}, {}), inner, is_exhausted);
        deliver(count, peeked.item, [&] { advance(peeked), store(counter, following_count, {Memory::kPositions, 3}); });
        bind(is_exhausted);
        exhaust(peeked.iterator);
    });
    cases.add(outer.native == &kZipClass, [=, this, &outer, &inner, &last] {
        Node* const self = require_shape(iterator, outer);
        require({Condition::Equal,
                 load({self, FATHOM_OFFSET(Zip, is_strict), nullptr, Storage::Uint8}, {Memory::kRest}), word(0)},
                Reason::Value);
        Node* const walks = load({self, FATHOM_OFFSET(Zip, iterators)}, {});
        Node* const check = require({Condition::Equal, length_of(walks, kTuple), word(2)}, Reason::Value);
        Node* const left = item_of(walks, kTuple, word(0), check);
        Node* const right = item_of(walks, kTuple, word(1), check);
        require({Condition::NotEqual, left, right}, Reason::Value);
        Label is_exhausted[2];
        const Peek first = peek(left, inner, is_exhausted[0]);
        const Peek second = peek(right, last, is_exhausted[1]);
        deliver(first.item, second.item, [&] { advance(first), advance(second); });
        bind(is_exhausted[0]);
        exhaust(first.iterator);
        bind(is_exhausted[1]);
        advance(first);
        exhaust(second.iterator);
    });
    return outer.native == &kEnumerateClass || outer.native == &kZipClass;
}

void Translator::next_from_native(Node* iterator, Shape& shape) {
    iterator = require_shape(iterator, shape);
    Instruction* const present = instruction_;
    const Type& type = *shape.type;
    const bool gives_pairs = present->flag != 0 && type.next_pair != nullptr;
    const Address second_place{address_of(&tier_of(vm_).second_item)};
    const Memory changed{reads_only_its_container(shape) ? Memory::kPositions : Memory::kEverything};
    publish_frames();
    Node* item = gives_pairs ? call_service(services::next_pair, {vm_node_, iterator}, changed)
                             : call_service(type.next, {vm_node_, iterator}, changed);
    Label has_raised;
    Label has_ended;
    Label is_whole;
    otherwise_ = nullptr;
    branch({Condition::Equal, item, word(std::bit_cast<int64_t>(kRaisedWord))}, has_raised);
    branch({Condition::Equal, item, word(0)}, has_ended);
    learn(item, kBound);
    count_steps(1);
    if (gives_pairs) {
        Node* const second = fetch(second_place);
        branch({Condition::Equal, second, word(0)}, is_whole);
        set(absolute(target_of(present)->a), item);
        set(absolute(target_of(present)->b), second);
        go_on_published(target_of(present) + 1, Ending::AtSafepoint);
        bind_cold(is_whole);
    }
    set(absolute(present->a), item);
    go_on_published(target_of(present), Ending::AtSafepoint);
    bind_cold(has_raised);
    require({Condition::NotEqual, call_service(services::catch_stop, {vm_node_}, {}), word(0)},
            exit_for(Reason::Raised, Ending::Unwind, true));
    jump(has_ended);
    bind(has_ended);
    go_on_published(following(present), Ending::Resume);
}

void Translator::for_next() {
    if (original_of(instruction_) != instruction_) return go_to(original_of(instruction_));
    const Input source = operand(1);
    Node* const cursor = read(instruction_->b, 1);
    if (source.is(kPlainGenerator)) return next_from_generator(source.node);
    Cases cases;
    cases.add(source.may_be(kInt), [&] {
        end_loop_if({Condition::NotLess, cursor, require_kind(source.node, kInt)});
        set(absolute(instruction_->b, 1), as_int(offset_by(cursor, 2), kInt));
        begin_turn(as_int(cursor, kInt));
    });
    for (const Kinds kind : kWalkedByIndex) {
        cases.add(source.may_be(kind), [&, kind] {
            Node* const sequence = require_kind(source.node, kind);
            next_in_sequence(kind, sequence, require_kind(cursor, kInt));
        });
    }
    cases.add(source.may_be(kRange), [&] {
        Node* const range = require_kind(source.node, kRange);
        next_in_range(range, require_kind(cursor, kInt));
    });
    const std::vector shapes = source.may_be(kOtherObject) ? shapes_seen(cases) : std::vector<Shape*>();
    if (site().kind_failures != 0 || site().needs_slow_path() || !add_adapter_case(cases, source.node, shapes)) {
        // The others may be those that it draws on.
        const bool is_native = !shapes.empty() && shapes[0]->type->next != nullptr && site().kinds[2] == kNone &&
                               Object{shapes[0]->instance_header}.kind() != Kind::Generator;
        cases.add(is_native, [&] { require_kind(cursor, kNone), next_from_native(source.node, *shapes[0]); });
        cases.is_complete &= is_native || shapes.empty();
    }
    cases.cover(source.kinds, kInt | kAnyWalkedByIndex | kRange | kOtherObject);
    choose(cases);
}

}  // namespace fathom::jit
