// Dicts, sets and `in`.
#include "jit/services.h"
#include "jit/translation/translator.h"
#include "runtime/containers/dict.h"
#include "runtime/types/inheritance.h"

namespace fathom::jit {

Node* Translator::find_entry(Node* dict, Node* key) {
    const bool is_pair = key->is(Do::Tuple) && key->inputs.size() == 2;
    Node* const entry =
        is_pair ? compute(services::find_pair, {dict, boxed(key->inputs[0]), boxed(key->inputs[1])}, {Memory::kKeys})
                : compute(services::find_entry, {dict, boxed(key)}, {Memory::kKeys});
    require({Condition::NotEqual, entry, word(services::kCannotTell)}, Reason::Value);
    return entry;
}

Node* Translator::value_of_entry(Node* entry, Node* check) {
    return load_value({entry, FATHOM_OFFSET(DictEntry, value)}, {Memory::kValues}, kBound, check);
}

void Translator::get_from_dict(Node* dict, Node* key) {
    Node* const entry = find_entry(dict, key);
    finish(value_of_entry(entry, require({Condition::NotEqual, entry, word(0)}, Reason::Value)));
}

void Translator::get_from_default_dict(Node* dict, Node* key) {
    Node* const entry = find_entry(dict, key);
    const Truth is_there{Condition::NotEqual, entry, word(0)};
    Label is_missing;
    branch(!is_there, is_missing);
    finish(value_of_entry(entry, require(is_there, Reason::Value)));
    bind(is_missing);
    Node* const value =
        require_room(call_service(services::insert_default, {vm_node_, dict, boxed(key)}, {Memory::kKeys}));
    require({Condition::NotEqual, value, word(std::bit_cast<int64_t>(kRaisedWord))}, Reason::Value);
    learn(value, kBound);
    finish(value);
}

void Translator::store_in_dict(Node* dict, Node* key, Node* value) {
    static_assert(FATHOM_OFFSET(Dict, is_guarded) == FATHOM_OFFSET(Dict, is_watched) + 1);
    Node* const flags = load({dict, FATHOM_OFFSET(Dict, is_watched), nullptr, Storage::Uint16}, {Memory::kRest});
    require({Condition::Equal, flags, word(0)}, Reason::Value);
    value = boxed(value);
    Node* const entry = find_entry(dict, key);
    Label is_missing;
    branch({Condition::Equal, entry, word(0)}, is_missing);
    // Not a namespace, so it cannot hold a global.
    store_value({entry, FATHOM_OFFSET(DictEntry, value)}, value, {Memory::kValues, 1});
    next();
    bind(is_missing);
    require_room(call_service(services::insert_entry, {vm_node_, dict, boxed(key), value}, {Memory::kKeys}));
    next();
}

void Translator::add_to_set(Node* set, Node* key) {
    Node* const outcome =
        require_room(call_service(services::add_to_set, {vm_node_, set, boxed(key)}, {Memory::kKeys}));
    require({Condition::NotEqual, outcome, word(services::kCannotTell)}, Reason::Value);
}

void Translator::finish_after_service(Node* result, int steps) {
    if (!is_reachable()) return;
    Instruction* const present = instruction_;
    if (result != nullptr) set(absolute(present->a), result);
    count_steps(steps);
    move_to(following(present));
    poll(steps != 0 ? Ending::AtSafepoint : Ending::Resume);
    instruction_ = present;
    next();
}

void Translator::test_membership(size_t item_place) {
    const Input item = operand(item_place);
    const Input container = operand(item_place + 1);
    const auto test_dict = [&](Node* dict) { conclude({Condition::NotEqual, find_entry(dict, item.node), word(0)}); };
    const auto test_set = [&](Node* set) {
        const bool is_pair = item.node->is(Do::Tuple) && item.node->inputs.size() == 2;
        Node* const found =
            is_pair ? compute(services::find_pair_in_set,
                              {set, boxed(item.node->inputs[0]), boxed(item.node->inputs[1])}, {Memory::kKeys})
                    : compute(services::find_in_set, {set, boxed(item.node)}, {Memory::kKeys});
        require({Condition::NotEqual, found, word(services::kCannotTell)}, Reason::Value);
        conclude({Condition::NotEqual, found, word(0)});
    };
    Cases cases;
    cases.add(container.may_be(kDict), [&] { test_dict(require_kind(container.node, kDict)); });
    cases.add(container.may_be(kSet), [&] { test_set(require_kind(container.node, kSet)); });
    for (Shape* shape : container.may_be(kOtherObject) ? shapes_seen(cases) : std::vector<Shape*>()) {
        const Kind kind = Object{shape->instance_header}.kind();
        const bool is_dict = kind == Kind::Dict && inherits(*shape->type, vm_.type<Dict>(), Special::Contains);
        const bool is_set = kind == Kind::Set && shape->type->is_native;
        cases.add(is_dict, [&, shape] { test_dict(require_shape(container.node, *shape)); });
        cases.add(is_set, [&, shape] { test_set(require_shape(container.node, *shape)); });
        cases.is_complete &= is_dict || is_set;
    }
    cases.cover(container.kinds, kDict | kSet | kOtherObject);
    choose(cases);
}

}  // namespace fathom::jit
