// `for` loops. fast::start_loop() describes their two registers.
#include "interpreter/instructions/handlers.h"
#include "jit/services.h"
#include "jit/tier.h"
#include "jit/translation/translator.h"
#include "runtime/containers/slice.h"
#include "runtime/types/type.h"

namespace fathom::jit {
namespace {

constexpr Kinds kWalkedByIndex[] = {kList, kTuple, kStr, kBytes};
constexpr Kinds kAnyWalkedByIndex = kList | kTuple | kStr | kBytes;

// And so runs no Python code.
bool reads_only_its_container(const Shape& shape) {
    constexpr std::string_view kNames[] = {"dict_keyiterator", "dict_valueiterator", "dict_itemiterator",
                                           "set_iterator"};
    return std::ranges::count(kNames, shape.native->name) != 0;
}

}  // namespace

void Translator::require_modest(Node* number) {
    constexpr int64_t kLargest = Value::kLargestSmallInt / 2;
    require({Condition::Below, offset_by(untag(number), kLargest), word(2 * kLargest)}, Reason::Value);
}

// As handlers::call() does for `for x in range(...)`.
void Translator::start_counting_loop(const Call& call) {
    Node* const stop = require_kind(call.arguments.back().node, kInt);
    Node* const start = call.size() == 2 ? require_kind(call[0].node, kInt) : constant(Value::small_int(0));
    require_modest(stop);
    require_modest(start);
    set(absolute(instruction_->a), stop);
    set(absolute(instruction_->a, 1), start);
    count_steps(1);
    go_to(instruction_ + 2);
}

// `range(start, stop, -1)`
void Translator::make_countdown(const Call& call) {
    Node* const start = require_kind(call[0].node, kInt);
    Node* const stop = require_kind(call[1].node, kInt);
    Node* const length =
        select({Condition::Greater, start, stop}, on_ints(BinaryOperator::Subtract, start, stop), tag(word(0)));
    Node* const range = allocate(Range::kClass);
    initialize({range, FATHOM_OFFSET(Range, start)}, start);
    initialize({range, FATHOM_OFFSET(Range, stop)}, stop);
    initialize({range, FATHOM_OFFSET(Range, step)}, call[2].node);
    initialize({range, FATHOM_OFFSET(Range, length)}, length);
    finish_call(range);
}

// As handlers::make_iterator().
void Translator::make_iterator() {
    const Input source = operand(1);
    Cases cases;
    for (const Kinds kind : kWalkedByIndex)
        cases.add(source.may_be(kind), [&, kind] { finish(require_kind(source.node, kind)); });
    cases.cover(source.kinds,
                kAnyWalkedByIndex | add_iterator_cases(cases, source, [this](Node* iterator) { finish(iterator); }));
    choose(cases);
}

void Translator::end_loop() {
    const Input source = operand(0);
    if (is_within(kinds_of(source.node), ~(kPlainGenerator | kOtherObject))) return next();
    Cases cases;
    cases.add(source.may_be(kInt), [&] { require_kind(source.node, kInt), next(); });
    cases.add(source.may_be(kObject & ~kPlainGenerator), [&] {
        Node* const layout = load({require_kind(source.node, kObject), 0, nullptr, Storage::Uint8}, {});
        require({Condition::NotEqual, layout, word(static_cast<int64_t>(Kind::Generator))}, Reason::Kind);
        next();
    });
    cases.cover(source.kinds, ~kPlainGenerator);
    choose(cases);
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
    const auto start_with = [=, this](Node* iterator) { start(iterator, constant(Value::none())); };
    const Kinds others = is_iterator ? kOtherObject : add_iterator_cases(cases, source, start_with);
    cases.cover(source.kinds, kAnyWalkedByIndex | kRange | kPlainGenerator | others);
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

// Adding to it now would keep both the old and the new in registers for the whole turn.
void Translator::move_cursor(Node* cursor, Node* stride, Kinds kinds) {
    Node* const sum = make(Do::Sum, {cursor, stride});
    sum->kinds = kinds;
    set(absolute(instruction_->b, 1), sum);
}

void Translator::next_in_sequence(Kinds kind, Node* source, Node* cursor) {
    Node* const index = untag(cursor);
    const Truth has_item{Condition::Below, index, length_of(source, kind)};
    end_loop_if(!has_item);
    Node* const item = item_of(source, kind, index, require(has_item, Reason::Value));
    move_cursor(cursor, word(2), kNatural);
    begin_turn(item);
}

void Translator::next_in_range(Node* source, Node* cursor) {
    Node* const stride = offset_by(load({source, FATHOM_OFFSET(Range, step)}, {}), -1);
    // Complementing both sides turns the comparison round.
    Node* const sign = pure(Do::ShiftRight, {stride, word(63)});
    Node* const stop = load({source, FATHOM_OFFSET(Range, stop)}, {});
    end_loop_if({Condition::NotLess, pure(Do::Xor, {cursor, sign}), pure(Do::Xor, {stop, sign})});
    move_cursor(cursor, stride, kInt);
    begin_turn(cursor);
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

void Translator::pass_milestone() {
    const Address count = in_vm(&vm_.milestones_left);
    Node* const left = fetch(count);
    require({Condition::Greater, left, word(0)}, Reason::Poll);
    store(count, offset_by(left, -1));
    next();
}

void Translator::for_next() {
    if (original_of(instruction_) != instruction_) return go_to(original_of(instruction_));
    const Input source = operand(1);
    Node* const cursor = boxed(read(instruction_->b, 1));
    if (source.is(kPlainGenerator)) return next_from_generator(source.node);
    Cases cases;
    cases.add(source.may_be(kInt), [&] {
        end_loop_if({Condition::NotLess, cursor, require_kind(source.node, kInt)});
        move_cursor(cursor, word(2), kInt);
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
    // Each iterator has left its form, if it has one, and otherwise its shape.
    for (const Value seen : source.may_be(kOtherObject) ? Values(site().seen) : Values()) {
        if (!seen || !seen.is_small_int()) continue;
        const IteratorForm form(seen);
        cases.add(true, [&, form] { require_kind(cursor, kNone), next_from_form(source.node, form); });
    }
    for (Shape* shape : source.may_be(kOtherObject) ? shapes_seen(cases) : std::vector<Shape*>()) {
        const bool is_native = shape->type->next != nullptr && site().kinds[2] == kNone &&
                               Object{shape->instance_header}.kind() != Kind::Generator;
        cases.add(is_native, [&, shape] { require_kind(cursor, kNone), next_from_native(source.node, *shape); });
        cases.is_complete &= is_native;
    }
    cases.cover(source.kinds, kInt | kAnyWalkedByIndex | kRange | kOtherObject);
    choose(cases);
}

}  // namespace fathom::jit
