#include "runtime/types/attribute_storage.h"

#include <algorithm>

#include "runtime/code/function.h"
#include "runtime/code/linked_code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/internals.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

constexpr size_t kMostInlineAttributes = 30;
// Past these, a program is using an object as a dict, and shapes would only multiply.
constexpr size_t kMostShapedAttributes = 96;
constexpr size_t kMostTransitions = 64;

Slot* end_of_cell(Vm& vm, Object& object) { return &slot_at(object, vm.heap.cell_size(&object)); }

Shape* allocate_shape(Vm& vm) { return vm.make_with_header<Shape>(static_cast<uint64_t>(Kind::Shape), sizeof(Shape)); }

uint64_t header_for(const Shape& shape, uint64_t kind_and_flags) {
    return Value(&shape).word() << Object::kShapeShift | static_cast<uint16_t>(kind_and_flags);
}

Shape* derive_shape(Vm& vm, Shape& parent, Str& name) {
    Shape* shape = allocate_shape(vm);
    *shape = parent;
    shape->stamp = 0;
    shape->next_stamped = nullptr;
    shape->transitions = Value();
    shape->parent = &parent;
    shape->name = &name;
    shape->instance_header = header_for(*shape, parent.instance_header);
    ++shape->attribute_count;
    // Later instances get the room that this one lacks.
    Type& type = *parent.type;
    if (!type.is_native && !type.has(kVariableSize) && shape->attribute_count > type.instance_shape->inline_capacity &&
        shape->attribute_count <= kMostInlineAttributes) {
        type.instance_shape = create_root_shape(vm, type, shape->attribute_count);
    }
    return shape;
}

Slot& shaped_attribute(Vm& vm, Object& object, const Lookup& place) {
    if (place.access == Lookup::Access::Inline) return slot_at(object, place.position);
    return overflow_word(vm, object).as<SlotArray>()[place.position];
}

void add_shaped_attribute(Vm& vm, Object& object, const Shape& shape, Value value) {
    Lookup place{};
    locate_attribute(shape, shape.attribute_count - 1, place);
    if (place.access == Lookup::Access::Overflow) {
        Slot& word = overflow_word(vm, object);
        if (!word || word.as<SlotArray>().size == place.position) {
            SlotArray* larger = SlotArray::create(vm, 2 * size_t{place.position} + 2);
            if (word) copy_slots(larger->slots(), word.as<SlotArray>().slots(), place.position);
            word = larger;
        }
    }
    shaped_attribute(vm, object, place) = value;
    object.set_shape(shape);
}

}  // namespace

Slot& member_slot(Vm& vm, Object& object, size_t offset) {
    const Type& type = object.type();
    if (!type.has(kVariableSize)) return slot_at(object, offset);
    return *(end_of_cell(vm, object) - 2 - (offset - type.native->size) / sizeof(Slot));
}

Slot& overflow_word(Vm& vm, Object& object) {
    const size_t offset = object.shape()->attributes_offset;
    return offset != 0 ? slot_at(object, offset) : end_of_cell(vm, object)[-1];
}

Shape* create_root_shape(Vm& vm, Type& type, size_t inline_capacity) {
    const ClassSpec& native = *type.native;
    Shape* shape = allocate_shape(vm);
    shape->type = &type;
    shape->native = &native;
    shape->trace_native = native.trace;
    shape->slots_offset = native.size;
    shape->size = type.has(kVariableSize) ? native.size : type.layout_size;
    if (type.has(kHasDict) && !type.has(kVariableSize)) {
        shape->attributes_offset = shape->size;
        const size_t end = round_up(shape->size + (1 + inline_capacity) * sizeof(Slot), Heap::kCellAlignment);
        shape->inline_capacity = static_cast<uint32_t>((end - shape->size) / sizeof(Slot) - 1);
        shape->size = static_cast<uint32_t>(end);
    }
    const bool is_derived = !type.is_native || &native != core_class(native.kind);
    shape->instance_header =
        header_for(*shape, static_cast<uint64_t>(native.kind) | (is_derived ? Object::kDerivedBit : 0));
    return shape;
}

Shape& dictionary_shape(Vm& vm, Type& type) {
    if (type.dictionary_shape == nullptr) {
        Shape* shape = create_root_shape(vm, type, 0);
        shape->is_dictionary = true;
        type.dictionary_shape = shape;
    }
    return *type.dictionary_shape;
}

Shape* shape_with(Vm& vm, Shape& shape, Str& name) {
    if (shape.attribute_count == kMostShapedAttributes) return nullptr;
    if (!shape.transitions) {
        Shape* child = derive_shape(vm, shape, name);
        shape.transitions = child;
        return child;
    }
    if (shape.transitions.as_object()->kind() == Kind::Shape) {
        auto& only_child = shape.transitions.as<Shape>();
        if (only_child.name == &name) return &only_child;
        Dict* table = Dict::create(vm);
        table->set(vm, *only_child.name, &only_child);
        shape.transitions = table;
    }
    auto& table = shape.transitions.as<Dict>();
    if (const Value known = table.get(name)) return &known.as<Shape>();
    if (table.size() == kMostTransitions) return nullptr;
    Shape* child = derive_shape(vm, shape, name);
    table.set(vm, name, child);
    return child;
}

void locate_attribute(const Shape& shape, uint32_t index, Lookup& lookup) {
    const bool is_inline = index < shape.inline_capacity;
    lookup.access = is_inline ? Lookup::Access::Inline : Lookup::Access::Overflow;
    lookup.position =
        is_inline ? shape.attributes_offset + (1 + index) * uint32_t{sizeof(Slot)} : index - shape.inline_capacity;
}

void prepare_for_instances(Vm& vm, Type& type) {
    if (type.has(kHasDict) && !type.has(kVariableSize)) {
        Dict& names = *Dict::create(vm);
        for (const Value ancestor : *type.mro) {
            for (Str* method_name : {&name_of(vm, Special::Init), &vm.name("__post_init__")}) {
                const Value method = ancestor.as<Type>().dict->get(*method_name);
                if (method && method.is<Function>()) collect_stored_attributes(vm, *method.as<Function>().code, names);
            }
        }
        const size_t wanted = std::min(names.size(), kMostInlineAttributes);
        if (wanted > type.instance_shape->inline_capacity) type.instance_shape = create_root_shape(vm, type, wanted);
    }
    type.has_instances = true;
}

Object* Vm::allocate_instance(Type& type, size_t trailing_bytes) {
    if (!type.has_instances) [[unlikely]] {
        prepare_for_instances(*this, type);
    }
    const Shape& shape = *type.instance_shape;
    size_t bytes = shape.size;
    if (type.has(kVariableSize) || trailing_bytes != 0) {
        bytes += round_up(trailing_bytes, sizeof(Slot)) + tail_word_count(type) * sizeof(Slot);
    }
    auto* object = static_cast<Object*>(heap.allocate(bytes));
    object->header = shape.instance_header;
    if (type.special(Special::Finalize)) [[unlikely]] {
        watch_instance(*this, *object);
    }
    return object;
}

Value own_attribute(Vm& vm, Object& object, Str& name, const Lookup& lookup) {
    if (lookup.access == Lookup::Access::Inline || lookup.access == Lookup::Access::Overflow) {
        return shaped_attribute(vm, object, lookup);
    }
    return object.shape()->is_dictionary ? overflow_word(vm, object).as<Dict>().get(name) : Value();
}

void set_own_attribute(Vm& vm, Object& object, Str& name, const Lookup& lookup, Value value) {
    if (lookup.access == Lookup::Access::Inline || lookup.access == Lookup::Access::Overflow) {
        shaped_attribute(vm, object, lookup) = value;
    } else if (const Shape* larger = object.shape()->is_dictionary ? nullptr : shape_with(vm, *object.shape(), name)) {
        add_shaped_attribute(vm, object, *larger, value);
    } else {
        attribute_dict(vm, object)->set(vm, name, value);
    }
}

void replace_attribute_dict(Vm& vm, Object& object, Dict& dict) {
    const Shape& dictionary = dictionary_shape(vm, object.type());
    Slot* words = &overflow_word(vm, object);
    std::fill_n(words + 1, object.shape()->inline_capacity, Value());
    words[0] = &dict;
    object.set_shape(dictionary);
}

void for_each_own_attribute(Vm& vm, Object& object, FunctionRef<void(Value name, Value value)> visit) {
    const Shape& shape = *object.shape();
    if (shape.is_dictionary) {
        const Dict& dict = overflow_word(vm, object).as<Dict>();
        for (size_t position = 0; const DictEntry* entry = dict.next(position);) visit(entry->key, entry->value);
        return;
    }
    for (const Shape* link = &shape; link->parent != nullptr; link = link->parent) {
        Lookup place{};
        locate_attribute(shape, link->attribute_count - 1, place);
        visit(link->name.value(), shaped_attribute(vm, object, place));
    }
}

Dict* attribute_dict(Vm& vm, Object& object) {
    const Shape& shape = *object.shape();
    if (shape.is_dictionary) return &overflow_word(vm, object).as<Dict>();
    if (!shape.type->has(kHasDict)) return nullptr;
    Str* names[kMostShapedAttributes];
    for (const Shape* link = &shape; link->parent != nullptr; link = link->parent) {
        names[link->attribute_count - 1] = link->name;
    }
    Dict* dict = Dict::create(vm);
    for (uint32_t index = 0; index < shape.attribute_count; ++index) {
        Lookup place{};
        locate_attribute(shape, index, place);
        dict->set(vm, *names[index], shaped_attribute(vm, object, place));
    }
    replace_attribute_dict(vm, object, *dict);
    return dict;
}

}  // namespace fathom
