// Dicts and sets.
#include "jit/services.h"
#include "jit/translation/translator.h"
#include "runtime/containers/iterators.h"
#include "runtime/containers/probes.h"
#include "runtime/types/inheritance.h"

namespace fathom::jit {
namespace {

// Compiled code calls these. Each gives the address of the entry, zero, or kCannotTell.

template <class Guess>
int64_t word_for(Guess guess) {
    return guess.is_certain ? std::bit_cast<int64_t>(guess.entry) : services::kCannotTell;
}

template <class Table>
[[gnu::noinline]] int64_t find_object(const Table& table, Value key, Vm& vm) {
    const Hash hash = effortless_hash(key);
    return word_for(search_for_key(table, key, hash != -1 ? hash : services::plain_hash(vm, key)));
}

template <class Table>
int64_t find_key(const Table& table, Value key, Vm& vm) {
    return key.is_small_int() ? word_for(search_for_key(table, key, hash_of_modest_int(key)))
                              : find_object(table, key, vm);
}

// For a tuple that has not been made.
template <class Table, class... Items>
[[gnu::flatten]] int64_t find_tuple(const Table& table, Items... each) {
    const Value items[] = {each...};
    return word_for(search_table(table, effortless_hash_of_items(items),
                                 [&](Value present) { return match_items(present, items); }));
}

}  // namespace

template <class Table>
Node* Translator::find_entry(Node* table, Node* key) {
    const size_t count = key->is(Do::Tuple) ? key->inputs.size() : 0;
    const auto item = [&](size_t index) { return boxed(key->inputs[index]); };
    const Memory keys{Memory::kKeys};
    Node* const entry =
        count == 2   ? compute(find_tuple<Table, Value, Value>, {table, item(0), item(1)}, keys)
        : count == 3 ? compute(find_tuple<Table, Value, Value, Value>, {table, item(0), item(1), item(2)}, keys)
        : count == 4
            ? compute(find_tuple<Table, Value, Value, Value, Value>, {table, item(0), item(1), item(2), item(3)}, keys)
            : compute(find_key<Table>, {table, boxed(key), vm_node_}, keys);
    require({Condition::NotEqual, entry, word(services::kCannotTell)}, Reason::Value);
    return entry;
}

Node* Translator::value_of_entry(Node* entry, Node* check) {
    return load_value({entry, FATHOM_OFFSET(DictEntry, value)}, {Memory::kValues}, kBound, check);
}

void Translator::require_plain_dict(Node* dict) {
    static_assert(FATHOM_OFFSET(Dict, is_guarded) == FATHOM_OFFSET(Dict, is_watched) + 1);
    Node* const flags = load({dict, FATHOM_OFFSET(Dict, is_watched), nullptr, Storage::Uint16}, {Memory::kRest});
    require({Condition::Equal, flags, word(0)}, Reason::Value);
}

void Translator::get_from_dict(Node* dict, Node* key) {
    Node* const entry = find_entry<Dict>(dict, key);
    finish(value_of_entry(entry, require({Condition::NotEqual, entry, word(0)}, Reason::Value)));
}

// Goes on where the key is missing.
void Translator::use_value_if_present(Node* dict, Node* key, FunctionRef<void(Node*)> use) {
    Node* const entry = find_entry<Dict>(dict, key);
    const Truth is_there{Condition::NotEqual, entry, word(0)};
    Label is_missing;
    branch(!is_there, is_missing);
    use(value_of_entry(entry, require(is_there, Reason::Value)));
    bind(is_missing);
}

// Both ways meet with an entry, so that a store after this need not search again.
void Translator::get_from_default_dict(Node* dict, Node* key) {
    const int first_temporary = activation_->first_register + static_cast<int>(code().local_count);
    // The dict may have a tuple of its own, if only temporaries hold this one.
    const bool is_named =
        std::ranges::count(
            std::span(state_.registers).first(std::min<size_t>(first_temporary, state_.registers.size())), key,
            &Register::value) != 0;
    if (is_named || !key->is(Do::Tuple)) key = boxed(key);
    Node* const search = find_entry<Dict>(dict, key);
    Label is_missing;
    Label has_entry;
    branch({Condition::Equal, search, word(0)}, is_missing);
    jump_with(search, has_entry);
    bind(is_missing);
    Node* const own_key = key->is(Do::Tuple) ? boxed(virtual_value(Do::Tuple, key->inputs, kTuple)) : key;
    Node* const added =
        require_room(call_service(services::insert_default, {vm_node_, dict, own_key}, {Memory::kKeys}));
    require({Condition::NotEqual, added, word(services::kCannotTell)}, Reason::Value);
    jump_with(added, has_entry);
    Node* const entry = bind_with(has_entry);
    if (!is_reachable()) return;
    remember(search, entry);
    finish(value_of_entry(entry, nullptr));
}

void Translator::insert_entry(Node* dict, Node* key, Node* value) {
    require_room(call_service(services::insert_entry, {vm_node_, dict, boxed(key), boxed(value)}, {Memory::kKeys}));
}

void Translator::store_in_dict(Node* dict, Node* key, Node* value) {
    require_plain_dict(dict);
    value = boxed(value);
    Node* const entry = find_entry<Dict>(dict, key);
    Label is_missing;
    branch({Condition::Equal, entry, word(0)}, is_missing);
    // Not a namespace, so it cannot hold a global.
    store_value({entry, FATHOM_OFFSET(DictEntry, value)}, value, {Memory::kValues, 1});
    next();
    bind(is_missing);
    insert_entry(dict, key, value);
    next();
}

// Gives the value.
Node* Translator::remove_from_dict(Node* dict, Node* key) {
    require_plain_dict(dict);
    Node* const entry = find_entry<Dict>(dict, key);
    Node* const value = value_of_entry(entry, require({Condition::NotEqual, entry, word(0)}, Reason::Value));
    require_room(call_service(services::remove_entry, {vm_node_, dict, entry}, {Memory::kKeys | Memory::kValues, 1}));
    return value;
}

void Translator::delete_item() {
    const Input container = operand(1);
    const auto remove = [this](Node* dict) { remove_from_dict(dict, read(instruction_->c)), next(); };
    Cases cases;
    cases.add(container.may_be(kDict), [&] { remove(require_kind(container.node, kDict)); });
    for (Shape* shape : container.may_be(kOtherObject) ? shapes_seen(cases) : std::vector<Shape*>()) {
        const bool is_dict = acts_as_dict(*shape, Special::DeleteItem);
        cases.add(is_dict, [&, shape] { remove(require_shape(container.node, *shape)); });
        cases.is_complete &= is_dict;
    }
    cases.cover(container.kinds, kDict | kOtherObject);
    choose(cases);
}

void Translator::add_to_set(Node* set, Node* key, Node* result) {
    Label is_missing;
    branch({Condition::Equal, find_entry<Set>(set, key), word(0)}, is_missing);
    result != nullptr ? finish_call(result) : next();
    bind(is_missing);
    require_room(call_service(services::add_to_set, {vm_node_, set, boxed(key)}, {Memory::kKeys}));
    finish_after_service(result, result != nullptr ? 1 : 0);
}

// As Set::remove_entry().
void Translator::remove_from_set(Node* set, Node* key, bool may_be_missing) {
    Node* const entry = find_entry<Set>(set, key);
    const Truth is_there{Condition::NotEqual, entry, word(0)};
    Label is_missing;
    may_be_missing ? branch(!is_there, is_missing) : static_cast<void>(require(is_there, Reason::Value));
    store({set, FATHOM_OFFSET(Set, length)}, offset_by(length_of(set, kSet), -1), {Memory::kKeys});
    store({entry, FATHOM_OFFSET(SetEntry, key)}, word(0));
    store({entry, FATHOM_OFFSET(SetEntry, hash)}, word(SetEntry::kTombstone));
    finish_call(constant(Value::none()));
    bind(is_missing);
    finish_call(constant(Value::none()));
}

bool Translator::acts_as_dict(const Shape& shape, Special special) const {
    return Object{shape.instance_header}.kind() == Kind::Dict && inherits(*shape.type, vm_.type<Dict>(), special);
}

void Translator::add_membership_cases(Cases& cases, const Input& container, Node* item) {
    const auto test_dict = [=, this](Node* dict) {
        conclude({Condition::NotEqual, find_entry<Dict>(dict, item), word(0)});
    };
    const auto test_set = [=, this](Node* set) {
        conclude({Condition::NotEqual, find_entry<Set>(set, item), word(0)});
    };
    cases.add(container.may_be(kDict), [=, this] { test_dict(require_kind(container.node, kDict)); });
    cases.add(container.may_be(kSet), [=, this] { test_set(require_kind(container.node, kSet)); });
    for (Shape* shape : container.may_be(kOtherObject) ? shapes_seen(cases) : std::vector<Shape*>()) {
        const bool is_dict = acts_as_dict(*shape, Special::Contains);
        const bool is_set = Object{shape->instance_header}.kind() == Kind::Set && shape->type->is_native;
        cases.add(is_dict, [=, this] { test_dict(require_shape(container.node, *shape)); });
        cases.add(is_set, [=, this] { test_set(require_shape(container.node, *shape)); });
        cases.is_complete &= is_dict || is_set;
    }
}

std::function<void()> Translator::plan_dict_method(std::string_view name, const Call& call) {
    // The methods of dict treat a subclass's instance as any other.
    const auto self = [=, this] {
        return call[0].is(kDict) ? require_kind(call[0].node, kDict) : require_layout(call[0].node, Kind::Dict);
    };
    const bool has_key = call.size() == 2 || call.size() == 3;
    if ((name == "get" || name == "setdefault") && has_key) {
        return [=, this] {
            Node* const fallback = call.size() == 3 ? call[2].node : constant(Value::none());
            use_value_if_present(self(), call[1].node, [&](Node* value) { finish_call(value); });
            if (name != "get") require_plain_dict(self()), insert_entry(self(), call[1].node, fallback);
            finish_call(fallback);
        };
    }
    if (name == "pop" && has_key) return [=, this] { finish_call(remove_from_dict(self(), call[1].node)); };
    const ClassSpec* const view_class = name == "keys"     ? &kDictKeysClass
                                        : name == "values" ? &kDictValuesClass
                                        : name == "items"  ? &kDictItemsClass
                                                           : nullptr;
    if (view_class == nullptr || call.size() != 1) return nullptr;
    return [=, this] {
        Node* const dict = self();
        Node* const view = allocate(*view_class);
        initialize({view, FATHOM_OFFSET(DictView, dict)}, dict);
        finish_call(view);
    };
}

std::function<void()> Translator::plan_set_method(std::string_view name, const Call& call) {
    if (call.size() != 2 || (name != "add" && name != "remove" && name != "discard")) return nullptr;
    return [=, this] {
        Node* const set = require_kind(call[0].node, kSet);
        name == "add" ? add_to_set(set, call[1].node, constant(Value::none()))
                      : remove_from_set(set, call[1].node, name == "discard");
    };
}

}  // namespace fathom::jit
