// Shortcuts for `copy`: built-in containers, plain instances, and objects that reduce to a call and a `__setstate__`.
//
// The memo is the library's own dict, so native and Python code can take turns within one copy. Each object takes as
// many levels of recursion as the library's functions would.
#include "modules/shortcuts/shortcut.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/protocols/attributes.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom::shortcuts {
namespace {

// The data: the module's copiers by class, copyreg's reducers by class, and the module's `_reconstruct` and
// `_atomic_types`.
constexpr std::string_view kData = "dd..";

bool is_atom(Value value) {
    return !value.is_object() || value.is_exactly<Str>() || value.is_exactly<Bytes>() || is_exact_int(value) ||
           is_exact_float(value) || value.is_exactly<Function>() || value.is<Type>();
}

Result<bool> is_atomic_class(Vm& vm, const Shortcut& self, Type& type) {
    return type.is_native ? contains(vm, (*self.data)[3], &type) : false;
}

Result<bool> has_registered_copier(Vm& vm, const Shortcut& self, Type& type) {
    return TRY((*self.data)[0].as<Dict>().get(vm, &type)) || TRY((*self.data)[1].as<Dict>().get(vm, &type));
}

// Whether an instance is nothing but its attributes, and has no say in how it is copied.
bool is_plain(Vm& vm, Type& type) {
    if (type.native != &Instance::kClass || !type.has(kHasDict) || type.layout_size != type.native->size ||
        type.is_abstract || !has_default(vm, type, Special::New) || !has_default(vm, type, Special::GetAttribute) ||
        type.special(Special::GetMissingAttribute)) {
        return false;
    }
    for (Str* name :
         {&vm.name("__reduce_ex__"), &vm.name("__reduce__"), &vm.name("__getstate__"), &vm.name("__setstate__"),
          &vm.name("__getnewargs__"), &vm.name("__getnewargs_ex__"), &vm.name("__copy__"), &vm.name("__deepcopy__")}) {
        if (find_in_type(vm, type, *name) != find_in_type(vm, *vm.internals().object_type, *name)) return false;
    }
    return true;
}

size_t count_attributes(Vm& vm, Object& object) {
    return object.shape()->is_dictionary ? attribute_dict(vm, object)->size() : object.shape()->attribute_count;
}

// The names and values of an object's own attributes, in turn. Null if a name may have a special meaning.
Tuple* own_attributes(Vm& vm, Object& object) {
    const Shape& shape = *object.shape();
    const Dict* dict = shape.is_dictionary ? attribute_dict(vm, object) : nullptr;
    Tuple* parts = Tuple::allocate(vm, 2 * count_attributes(vm, object));
    if (dict != nullptr) {
        Slot* next = parts->slots();
        for (size_t position = 0; const DictEntry* entry = dict->next(position);) {
            vm.poll();
            *next++ = entry->key;
            *next++ = entry->value;
        }
    }
    for (const Shape* link = &shape; dict == nullptr && link->parent != nullptr; link = link->parent) {
        const size_t index = link->attribute_count - 1;
        Lookup place{};
        locate_attribute(shape, link->attribute_count - 1, place);
        parts->slots()[2 * index] = link->name;
        parts->slots()[2 * index + 1] = own_attribute(vm, object, *link->name, place);
    }
    for (size_t index = 0; index < parts->size(); index += 2) {
        const Str* name = (*parts)[index].try_as<Str>();
        if (name == nullptr || !name->is_interned || (name->width == 1 && name->latin1().starts_with("__")))
            return nullptr;
    }
    return parts;
}

// As a store into `__dict__`, but without making one.
void store_attributes(Vm& vm, Object& object, const Tuple& parts) {
    for (size_t index = 0; index < parts.size(); index += 2) {
        vm.poll();
        auto& name = parts[index].as<Str>();
        const Lookup lookup = look_up(vm, *object.shape(), name);
        if (lookup.class_comes_first()) {
            attribute_dict(vm, object)->set(vm, name, parts[index + 1]);
        } else {
            set_own_attribute(vm, object, name, lookup, parts[index + 1]);
        }
    }
}

class DeepCopier {
public:
    DeepCopier(Vm& vm, Shortcut& shortcut, Dict& memo) : vm_(vm), shortcut_(shortcut), memo_(memo) {}

    Result<Value> copy(Value original) { return is_atom(original) ? original : copy_object(original); }

private:
    Value key_of(Value object) { return Value::small_int(identity_of(vm_, object)); }

    Result<Value> copy_object(Value original) {
        vm_.poll();
        if (const Value known = TRY(memo_.get(vm_, key_of(original)))) return known;
        LibraryLevel first(vm_);
        TRY(first.enter());
        LibraryLevel second(vm_);
        TRY(second.enter());
        const Value made = original.is_exactly<List>()    ? TRY(copy_list(original.as<List>()))
                           : original.is_exactly<Dict>()  ? TRY(copy_dict(original.as<Dict>()))
                           : original.is_exactly<Tuple>() ? TRY(copy_tuple(original.as<Tuple>()))
                           : original.is_exactly<Set>()   ? TRY(copy_set(original.as<Set>()))
                                                          : TRY(copy_other(original));
        if (made != original) TRY(keep_alive(original));
        return made;
    }

    Status remember(Value original, Value made) {
        return original == made ? Status() : memo_.set(vm_, key_of(original), made);
    }

    // The memo knows an original only by its identity, which must not pass to another object.
    Status keep_alive(Value original) {
        if (originals_ == nullptr) {
            const Value known = TRY(memo_.get(vm_, key_of(&memo_)));
            originals_ = known && known.is<List>() ? &known.as<List>() : List::create(vm_);
            TRY(memo_.set(vm_, key_of(&memo_), originals_));
        }
        originals_->append(vm_, original);
        return {};
    }

    Result<Value> copy_list(List& original) {
        List* made = List::create(vm_);
        TRY(remember(&original, made));
        if (!original.empty()) made->reserve(vm_, original.size());
        for (size_t index = 0; index < original.size(); ++index) {
            vm_.poll();
            made->append(vm_, TRY(copy(original[index])));
        }
        return made;
    }

    Result<Value> copy_dict(Dict& original) {
        Dict* made = Dict::create(vm_);
        TRY(remember(&original, made));
        const size_t size = original.size();
        if (size != 0) made->reserve(vm_, size);
        for (size_t position = 0; const DictEntry* entry = original.next(position);) {
            vm_.poll();
            const Value key = entry->key;
            const Value value = TRY(copy(entry->value));
            TRY(made->set(vm_, TRY(copy(key)), value));
            if (original.size() != size) return vm_.raise(RuntimeError, "dictionary changed size during iteration");
        }
        return made;
    }

    // The tuple itself, if each item is its own copy.
    Result<Tuple*> copy_items(Tuple& original) {
        Tuple* made = &original;
        for (size_t index = 0; index < original.size(); ++index) {
            vm_.poll();
            const Value item = TRY(copy(original[index]));
            if (item == original[index]) continue;
            if (made == &original) made = Tuple::create(vm_, original.values());
            made->slots()[index] = item;
        }
        return made;
    }

    Result<Value> copy_tuple(Tuple& original) {
        Tuple* made = TRY(copy_items(original));
        if (made == &original) return made;
        // A cycle through one of its items has copied it already.
        if (const Value known = TRY(memo_.get(vm_, key_of(&original)))) return known;
        TRY(remember(&original, made));
        return made;
    }

    Result<Value> copy_set(Set& original) {
        const Tuple& items = *TRY(copy_items(*TRY(to_tuple(vm_, &original))));
        Set* made = Set::create(vm_);
        for (const Value item : items) TRY(made->add(vm_, item));
        TRY(remember(&original, made));
        return made;
    }

    Result<Value> copy_other(Value original) {
        Type& type = vm_.type_of(original);
        if (TRY(is_atomic_class(vm_, shortcut_, type))) return original;
        if (TRY(has_registered_copier(vm_, shortcut_, type))) return call(vm_, shortcut_.function, original, &memo_);
        if (Tuple* attributes = is_plain(vm_, type) ? own_attributes(vm_, *original.as_object()) : nullptr) {
            return copy_plain(original, *attributes);
        }
        const Value method = TRY(find_attribute(vm_, original, vm_.name("__deepcopy__")));
        const Value made = method && !method.is_none() ? TRY(call(vm_, method, &memo_)) : TRY(copy_reduced(original));
        TRY(remember(original, made));
        return made;
    }

    Result<Value> copy_plain(Value original, Tuple& attributes) {
        LibraryLevel third(vm_);
        TRY(third.enter());
        LibraryLevel fourth(vm_);
        TRY(fourth.enter());
        auto* made = vm_.make<Instance>(vm_.type_of(original));
        TRY(remember(original, made));
        for (size_t index = 1; index < attributes.size(); index += 2) {
            attributes.slots()[index] = TRY(copy(attributes[index]));
            if (2 * count_attributes(vm_, *original.as_object()) != attributes.size()) {
                return vm_.raise(RuntimeError, "dictionary changed size during iteration");
            }
        }
        store_attributes(vm_, *made, attributes);
        return made;
    }

    Result<Value> copy_reduced(Value original) {
        const Value reduce = TRY(find_attribute(vm_, original, vm_.name("__reduce_ex__")));
        if (!reduce || reduce.is_none()) return call(vm_, shortcut_.function, original, &memo_);
        const Value recipe = TRY(call(vm_, reduce, Value::small_int(4)));
        if (recipe.is<Str>()) return original;
        const Values parts = TRY(to_tuple(vm_, recipe))->values();
        if (!is_simple(vm_.type_of(original), parts)) {
            List* arguments = List::create(vm_, Tuple::of(vm_, original, &memo_)->values());
            arguments->append_all(vm_, parts);
            return call_with(vm_, (*shortcut_.data)[2], arguments->values());
        }
        const Value made = TRY(call_with(vm_, parts[0], TRY(copy_items(parts[1].as<Tuple>()))->values()));
        if (parts.size() == 2 || parts[2].is_none()) return made;
        TRY(remember(original, made));
        const Value state = TRY(copy(parts[2]));
        if (&vm_.type_of(made) == &vm_.type_of(original)) {
            TRY(call_method(vm_, made, vm_.name("__setstate__"), state));
            return made;
        }
        // Without a memo, the library only puts the state in place.
        const Value maker = TRY(get_attribute(vm_, Tuple::of(vm_, made), vm_.name("__getitem__")));
        return call(vm_, (*shortcut_.data)[2], original, Value::none(), maker, Tuple::of(vm_, Value::small_int(0)),
                    state);
    }

    // A call, with no items to add afterwards, and no state but for a `__setstate__`.
    bool is_simple(Type& type, Values parts) {
        if (parts.size() < 2 || parts.size() > 5 || !parts[1].is_exactly<Tuple>()) return false;
        for (size_t index = 2; index < parts.size(); ++index) {
            if (!parts[index].is_none() && (index > 2 || !find_in_type(vm_, type, vm_.name("__setstate__"))))
                return false;
        }
        return true;
    }

    Vm& vm_;
    Shortcut& shortcut_;
    Dict& memo_;
    List* originals_ = nullptr;
};

Result<Value> deep_copy(Vm& vm, Shortcut& self, const Arguments& arguments) {
    const Values given = arguments.positional();
    if (given.empty() || given.size() > 2) return Value();
    const Value memo = given.size() == 2 ? given[1] : Value::none();
    if (!memo.is_none() && !memo.is_exactly<Dict>()) return Value();
    if (is_atom(given[0])) return given[0];
    return DeepCopier(vm, self, memo.is_none() ? *Dict::create(vm) : memo.as<Dict>()).copy(given[0]);
}

Result<Value> shallow_copy(Vm& vm, Shortcut& self, const Arguments& arguments) {
    if (arguments.positional_count != 1) return Value();
    const Value original = arguments.values[0];
    if (is_atom(original)) return original;
    if (original.is_exactly<List>()) return List::create(vm, original.as<List>().values());
    if (original.is_exactly<Dict>()) return original.as<Dict>().copy(vm);
    Type& type = vm.type_of(original);
    if (TRY(has_registered_copier(vm, self, type)) || !is_plain(vm, type)) return Value();
    const Tuple* attributes = own_attributes(vm, *original.as_object());
    if (attributes == nullptr) return Value();
    auto* made = vm.make<Instance>(type);
    store_attributes(vm, *made, *attributes);
    return made;
}

constexpr Recipe kRecipes[] = {{"copy.deepcopy", deep_copy, kData}, {"copy.copy", shallow_copy, kData}};

}  // namespace

std::span<const Recipe> copy_recipes() { return kRecipes; }

}  // namespace fathom::shortcuts
