// Making and advancing the built-in iterators that have a form, such as that of `enumerate(zip(first, second))`.
#include "builtins/iterators/iterators.h"

#include "jit/services.h"
#include "jit/translation/translator.h"
#include "runtime/containers/iterators.h"

namespace fathom::jit {
namespace {

using ListWalk = SequenceWalk<List>;

constexpr Memory kSource{Memory::kPositions, 1};
constexpr Memory kPosition{Memory::kPositions, 2};
constexpr Memory kCount{Memory::kPositions, 3};

IteratorKind part_shown_by(const Shape& view) {
    return view.native == &kDictKeysClass     ? IteratorKind::Keys
           : view.native == &kDictValuesClass ? IteratorKind::Values
                                              : IteratorKind::Items;
}

bool is_view(const Shape& shape) {
    return shape.type->is_native &&
           (shape.native == &kDictKeysClass || shape.native == &kDictValuesClass || shape.native == &kDictItemsClass);
}

}  // namespace

// Built-in classes never change, so nothing need be assumed.
Node* Translator::require_iterator(Node* iterator, IteratorKind kind) {
    return require_header(iterator, *vm_.type(class_of(kind)).instance_shape);
}

Node* Translator::make_walk(const Input& sequence) {
    Node* const source = require_kind(sequence.node, sequence.kinds);
    if (sequence.is(kStr)) {
        require(
            {Condition::NotEqual, load({source, FATHOM_OFFSET(Str, is_ascii), nullptr, Storage::Uint8}, {}), word(0)},
            Reason::Value);
    }
    Node* const walk = allocate(sequence.is(kList)    ? kListIteratorClass
                                : sequence.is(kTuple) ? kTupleIteratorClass
                                                      : kAsciiIteratorClass);
    initialize({walk, FATHOM_OFFSET(ListWalk, sequence)}, source, kSource);
    return walk;
}

Node* Translator::make_dict_iterator(Node* dict, IteratorKind kind) {
    Node* const iterator = allocate(class_of(kind));
    initialize({iterator, FATHOM_OFFSET(DictIterator, dict)}, dict, kSource);
    store({iterator, FATHOM_OFFSET(DictIterator, expected_size)}, length_of(dict, kDict));
    store({iterator, FATHOM_OFFSET(DictIterator, remaining)}, length_of(dict, kDict));
    return iterator;
}

Kinds Translator::add_iterator_cases(Cases& cases, const Input& source, const std::function<void(Node*)>& use) {
    cases.add(source.may_be(kDict),
              [=, this] { use(make_dict_iterator(require_kind(source.node, kDict), IteratorKind::Keys)); });
    for (Shape* shape : source.may_be(kOtherObject) ? shapes_seen(cases) : std::vector<Shape*>()) {
        cases.add(is_known_iterator(*shape), [=, this] { use(require_header(source.node, *shape)); });
        cases.add(is_view(*shape), [=, this] {
            Node* const dict = load({require_header(source.node, *shape), FATHOM_OFFSET(DictView, dict)}, {});
            use(make_dict_iterator(dict, part_shown_by(*shape)));
        });
        cases.is_complete &= is_known_iterator(*shape) || is_view(*shape);
    }
    return kDict | kOtherObject;
}

// A call of enumerate(), zip() or reversed() on sequences.
std::function<void()> Translator::plan_adapter(Type& type, const Call& call) {
    const auto is_sequence = [](const Input& each) { return is_one_sequence(each.kinds); };
    if (type.native == &kEnumerateClass && is_sequence(call[0]) &&
        (call.size() == 1 || (call.size() == 2 && call[1].is(kInt)))) {
        return [=, this] {
            Node* const start = call.size() == 2 ? require_kind(call[1].node, kInt) : tag(word(0));
            Node* const walk = make_walk(call[0]);
            Node* const adapter = allocate(kEnumerateClass);
            initialize({adapter, FATHOM_OFFSET(Enumerate, iterator)}, walk);
            initialize({adapter, FATHOM_OFFSET(Enumerate, count)}, start, kCount);
            finish_call(adapter);
        };
    }
    if (type.native == &kZipClass && std::ranges::all_of(call.arguments, is_sequence)) {
        return [=, this] {
            std::vector<Node*> walks;
            for (const Input& each : call.arguments) walks.push_back(make_walk(each));
            Node* const iterators = boxed(virtual_value(Do::Tuple, walks, kTuple));
            Node* const adapter = allocate(kZipClass);
            initialize({adapter, FATHOM_OFFSET(Zip, iterators)}, iterators);
            finish_call(adapter, static_cast<int>(walks.size()));
        };
    }
    if (type.native != &kReversedClass || call.size() != 1 || !call[0].is(kList)) return nullptr;
    return [=, this] {
        Node* const list = require_kind(call[0].node, kList);
        Node* const walk = allocate(kReverseListIteratorClass);
        initialize({walk, FATHOM_OFFSET(ReverseListWalk, list)}, list, kSource);
        initialize({walk, FATHOM_OFFSET(ReverseListWalk, end)}, length_of(list, kList), kPosition);
        finish_call(walk);
    };
}

// Gives the position before.
Node* Translator::advance(Turn& turn, Address position, Memory memory, int64_t stride) {
    Node* const before = load(position, memory);
    turn.changes.push_back({position, offset_by(before, stride), memory});
    return before;
}

// Gives the check.
Node* Translator::require_item(Turn& turn, Truth has_item) {
    branch(!has_item, turn.if_exhausted);
    return require(has_item, Reason::Value);
}

std::vector<Node*> Translator::peek_in_dict(Turn& turn, Node* iterator, IteratorKind kind) {
    Node* const dict = load({iterator, FATHOM_OFFSET(DictIterator, dict)}, kSource);
    require({Condition::NotEqual, dict, word(0)}, Reason::Value);
    require({Condition::Equal, length_of(dict, kDict),
             load({iterator, FATHOM_OFFSET(DictIterator, expected_size)}, kSource)},
            Reason::Value);
    Node* const table = load({dict, FATHOM_OFFSET(Dict, table)}, {Memory::kKeys});
    Node* const has_table = require_item(turn, {Condition::NotEqual, table, word(0)});
    Node* const used =
        load({table, FATHOM_OFFSET(DictTable, used), nullptr, Storage::Uint32}, {Memory::kKeys}, has_table);
    Node* const position = advance(turn, {iterator, FATHOM_OFFSET(DictIterator, position)}, kPosition, 1);
    Node* const check = require_item(turn, {Condition::Below, position, used});
    require(
        {Condition::NotEqual, advance(turn, {iterator, FATHOM_OFFSET(DictIterator, remaining)}, kCount, -1), word(0)},
        Reason::Value);
    Node* const offset = pure(Do::WrappingMultiply, {position, word(sizeof(DictEntry))});
    Node* const entry = offset_by(pure(Do::WrappingAdd, {table, offset}), sizeof(DictTable));
    // The runtime skips the gaps.
    Node* const key = require_bound(load({entry, FATHOM_OFFSET(DictEntry, key)}, {Memory::kKeys}, check));
    if (kind == IteratorKind::Keys) return {key};
    Node* const value = value_of_entry(entry, check);
    return kind == IteratorKind::Values ? std::vector{value} : std::vector{key, value};
}

std::vector<Node*> Translator::peek(Turn& turn, Node* iterator) {
    using enum IteratorKind;
    vm_.guard_stack();
    const IteratorKind kind = turn.rest.take();
    iterator = require_iterator(iterator, kind);
    for (Node* other : turn.iterators) require({Condition::NotEqual, iterator, other}, Reason::Value);
    turn.iterators.push_back(iterator);
    if (kind >= Keys && kind <= Items) return peek_in_dict(turn, iterator, kind);
    if (kind == Range) {
        const auto part = [&](int64_t offset) { return load({iterator, offset}, {Memory::kRest}); };
        Node* const position = advance(turn, {iterator, FATHOM_OFFSET(RangeWalk, position)}, kPosition, 1);
        require_item(turn, {Condition::Less, position, part(FATHOM_OFFSET(RangeWalk, length))});
        Node* const distance = pure(Do::WrappingMultiply, {position, part(FATHOM_OFFSET(RangeWalk, step))});
        return {tag(pure(Do::WrappingAdd, {distance, part(FATHOM_OFFSET(RangeWalk, start))}))};
    }
    if (kind == Enumerate) {
        const Address counter{iterator, FATHOM_OFFSET(fathom::Enumerate, count)};
        Node* const count = require_kind(load(counter, kCount), kInt, Reason::Value);
        turn.changes.push_back({counter, checked(Do::Add, count, word(2)), kCount});
        return {count, peek_whole(turn, load({iterator, FATHOM_OFFSET(fathom::Enumerate, iterator)}, {}))};
    }
    if (kind >= ZipOfTwo) {
        Node* const is_strict =
            load({iterator, FATHOM_OFFSET(Zip, is_strict), nullptr, Storage::Uint8}, {Memory::kRest});
        require({Condition::Equal, is_strict, word(0)}, Reason::Value);
        std::vector<Node*> items(2 + static_cast<size_t>(kind) - static_cast<size_t>(ZipOfTwo));
        Node* const inner = load({iterator, FATHOM_OFFSET(Zip, iterators)}, {});
        Node* const check =
            require({Condition::Equal, length_of(inner, kTuple), word(std::ssize(items))}, Reason::Kind);
        for (int index = 0; Node * &item : items) item = peek_whole(turn, item_of(inner, kTuple, word(index++), check));
        return items;
    }
    static_assert(FATHOM_OFFSET(ListWalk, sequence) == FATHOM_OFFSET(ReverseListWalk, list));
    static_assert(FATHOM_OFFSET(ListWalk, position) == FATHOM_OFFSET(ReverseListWalk, end));
    const Kinds kinds = kind == Tuple ? kTuple : kind == Ascii ? kStr : kind == ByteArray ? kByteArray : kList;
    Node* const sequence = load({iterator, FATHOM_OFFSET(ListWalk, sequence)}, kSource);
    require({Condition::NotEqual, sequence, word(0)}, Reason::Value);
    Node* const position =
        advance(turn, {iterator, FATHOM_OFFSET(ListWalk, position)}, kPosition, kind == ReversedList ? -1 : 1);
    Node* const index = kind == ReversedList ? offset_by(position, -1) : position;
    return {item_of(sequence, kinds, index, require_item(turn, {Condition::Below, index, length_of(sequence, kinds)}))};
}

Node* Translator::peek_whole(Turn& turn, Node* iterator) {
    const std::vector items = peek(turn, iterator);
    return items.size() == 1 ? items[0] : virtual_value(Do::Tuple, items, kTuple);
}

void Translator::next_from_form(Node* iterator, IteratorForm form) {
    Turn turn{form};
    std::vector items = peek(turn, iterator);
    // Making a tuple may leave the code, so it comes before any change.
    if (items.size() > (instruction_->flag != 0 ? 2 : 1)) items = {virtual_value(Do::Tuple, items, kTuple)};
    for (const Turn::Change& change : turn.changes) store(change.address, change.value, change.memory);
    // Drawing on another iterator is a step.
    count_steps(static_cast<int>(turn.iterators.size()) - 1);
    begin_turn(items[0], items.size() == 2 ? items[1] : nullptr);
    bind(turn.if_exhausted);
    call_service(services::exhaust, {vm_node_, turn.iterators[0]}, {Memory::kPositions});
    allow_for_steps(IteratorForm::kMostIterators);
    next();
}

}  // namespace fathom::jit
