// Attributes and methods. The code checks an object's shape, and assumes that its class stays as it is.
#include "runtime/protocols/attributes.h"

#include "bytecode/register_use.h"
#include "interpreter/continuation.h"
#include "interpreter/fast_paths.h"
#include "jit/translation/translator.h"
#include "runtime/types/descriptor.h"

namespace fathom::jit {
namespace {

using Access = Lookup::Access;

const Property* plain_property(const Lookup& lookup) {
    const Value held = lookup.class_value();
    const bool is_plain =
        lookup.access == Access::DataDescriptor && held.is<Property>() && held.as_object()->type().is_native;
    return is_plain ? &held.as<Property>() : nullptr;
}

bool is_field(const Shape& shape, const Lookup& lookup) {
    return lookup.is_inline() || (lookup.access == Access::Overflow && shape.attributes_offset != 0);
}

Memory memory_of(const Lookup& lookup) { return {Memory::kFields, lookup.position + uint64_t{1}}; }

}  // namespace

void Translator::access_attribute() {
    const Input object = operand(1);
    const bool is_stored = info_of(instruction_->op).operands[0] == Operand::Read;
    const bool is_method = register_use(*instruction_).written[0] == 2;
    Cases cases;
    for (Shape* shape : shapes_seen(cases)) {
        const bool is_int = shape == &vm_.shape_of(Value::small_int(0));
        const bool is_usable =
            is_int ? object.is(kInt) && is_method : object.is(kObject | kNone) && shape != &vm_.shape_of(Value::none());
        const std::function compose = !is_usable  ? nullptr
                                      : is_stored ? plan_writing(object.node, *shape)
                                                  : plan_reading(object.node, *shape, is_method);
        cases.is_complete &= compose != nullptr;
        cases.add(compose != nullptr, [=, this] {
            is_int ? require_kind(object.node, kInt) : require_shape(object.node, *shape);
            compose();
        });
    }
    for (const Value seen : site().seen) {
        if (!seen || !seen.is<Type>()) continue;
        const std::function compose = is_stored ? nullptr : plan_on_class(object.node, seen.as<Type>(), is_method);
        cases.is_complete &= compose != nullptr;
        cases.add(compose != nullptr, compose);
    }
    choose(cases);
}

Address Translator::field_of(Node* object, const Shape& shape, const Lookup& lookup) {
    if (lookup.is_inline()) return {object, lookup.position};
    return {load({object, shape.attributes_offset}, {Memory::kRest}), sizeof(SlotArray), word(lookup.position)};
}

// Gives the table, if the attribute is where the interpreter last found it.
Node* Translator::entry_in_dict(Node* object, const Shape& shape, Node*& check) {
    const AttributeCache& cache = cache_of<AttributeCache>(instruction_);
    Node* const dict = load({object, shape.attributes_offset}, {Memory::kRest});
    Node* const table = load({dict, FATHOM_OFFSET(Dict, table)}, {Memory::kKeys});
    require({Condition::NotEqual, table, word(0)}, Reason::Value);
    Node* const used = load({table, FATHOM_OFFSET(DictTable, used), nullptr, Storage::Uint32}, {Memory::kKeys});
    check = require({Condition::Below, word(cache.position), used}, Reason::Value);
    Node* const entry = offset_by(table, static_cast<int64_t>(sizeof(DictTable) + cache.position * sizeof(DictEntry)));
    Node* const key = load({entry, FATHOM_OFFSET(DictEntry, key)}, {Memory::kKeys}, check);
    check = require({Condition::Equal, key, constant(&name_operand(code(), instruction_->c))}, Reason::Value);
    return entry;
}

Node* Translator::load_class_entry(const void* entry) {
    return load_value({address_of(entry)}, {Memory::kRest}, kBound);
}

void Translator::finish_method(Node* function, Node* self) {
    set(absolute(instruction_->a, 1), self);
    finish(function);
}

std::function<void()> Translator::plan_reading(Node* object, Shape& shape, bool is_method) {
    if (!has_default(vm_, *shape.type, Special::GetAttribute)) return nullptr;
    const Lookup lookup = look_up(vm_, shape, name_operand(code(), instruction_->c));
    const auto give = [=, this](Node* value) { is_method ? finish_method(value, constant(Value())) : finish(value); };
    if (is_field(shape, lookup)) {
        return
            [=, this, &shape] { give(require_bound(load(field_of(boxed(object), shape, lookup), memory_of(lookup)))); };
    }
    if (!shape.is_dictionary && lookup.access == Access::Method && is_method) {
        return [=, this] { finish_method(constant(lookup.class_value()), boxed(object)); };
    }
    if (!shape.is_dictionary && lookup.access == Access::ClassValue) {
        return [=, this] { give(load_class_entry(lookup.class_entry)); };
    }
    if (const Property* property = plain_property(lookup); property != nullptr && !is_method) {
        const std::function compose = plan_method(property->getter, {{object, kObject}}, kReturnPastCache);
        if (compose == nullptr || shape.type->special(Special::GetMissingAttribute)) return nullptr;
        return [=, this] {
            Node* const getter = load({constant(property), FATHOM_OFFSET(Property, getter)}, {Memory::kRest});
            require({Condition::Equal, getter, constant(property->getter)}, Reason::Kind);
            compose();
        };
    }
    // For the rest, what the interpreter has worked out.
    const AttributeCache cache = cache_of<AttributeCache>(instruction_);
    if (cache.stamp != shape.stamp) return nullptr;
    switch (instruction_->op) {
        case Op::GetAttributeOfClass: return [=, this] { give(load_class_entry(cache.pointer)); };
        case Op::GetMethodViaClass:
            return [=, this, &shape] {
                finish_method(load_class_entry(cache.pointer),
                              constant(instruction_->flag != 0 ? Value(shape.type) : Value()));
            };
        case Op::GetTupleField:
            return [=, this] {
                Node* const check =
                    require({Condition::Below, word(cache.position), length_of(object, kTuple)}, Reason::Value);
                give(item_of(object, kTuple, word(cache.position), check));
            };
        case Op::GetAttributeFromDict:
        case Op::GetMethodFromDict:
            return [=, this, &shape] {
                Node* check = nullptr;
                Node* const entry = entry_in_dict(object, shape, check);
                give(value_of_entry(entry, check));
            };
        default: return nullptr;
    }
}

std::function<void()> Translator::plan_writing(Node* object, Shape& shape) {
    if (!has_default(vm_, *shape.type, Special::SetAttribute)) return nullptr;
    Str& name = name_operand(code(), instruction_->c);
    Lookup lookup = look_up(vm_, shape, name);
    Shape* larger = nullptr;
    if (!is_field(shape, lookup)) {
        const bool has_room =
            lookup.access >= Access::Method && !shape.is_dictionary && shape.attribute_count < shape.inline_capacity;
        larger = has_room ? shape_with(vm_, shape, name) : nullptr;
        if (larger == nullptr) return nullptr;
        locate_attribute(*larger, shape.attribute_count, lookup);
    }
    return [=, this, &shape] {
        store_value(field_of(object, shape, lookup), boxed(read(instruction_->a)), memory_of(lookup));
        if (larger != nullptr) {
            // No barrier: the old shape keeps the new one alive.
            store({object}, word(static_cast<int64_t>(larger->instance_header)),
                  {Memory::kHeaders, shape.instance_header});
            note_shape(object, *larger);
        }
        next();
    };
}

std::function<void()> Translator::plan_on_class(Node* object, Type& type, bool is_method) {
    const AttributeCache cache = cache_of<AttributeCache>(instruction_);
    const Op op = instruction_->op;
    if ((op != Op::GetAttributeOfType && op != Op::GetMethodOfType) || !fast::is_cached_type(&type, cache))
        return nullptr;
    return [=, this, &type] {
        require({Condition::Equal, boxed(object), constant(&type)}, Reason::Kind);
        require_shape(constant(&type), *type.shape());
        assume_stamp(type, type.stamp);
        Node* const value = load_class_entry(cache.pointer);
        is_method ? finish_method(value, constant(instruction_->flag != 0 ? Value(&type) : Value())) : finish(value);
    };
}

void Translator::get_super_method() {
    const AttributeCache cache = cache_of<AttributeCache>(instruction_);
    Cases cases;
    for (Shape* shape : shapes_seen(cases)) {
        // The class in which the method is written is the one that has the stamp.
        const Values ancestors = shape->type->mro->values();
        const auto start =
            std::ranges::find(ancestors, cache.position, [](Value each) { return each.as<Type>().stamp; });
        const Value held = start != ancestors.end() && shape->native == &Instance::kClass
                               ? find_after(*shape->type, start->as<Type>(), name_operand(code(), instruction_->c))
                               : Value();
        const bool is_plain = cache.stamp != 0 && held && is_plain_method(held);
        cases.is_complete &= is_plain;
        cases.add(is_plain, [=, this] {
            require({Condition::Equal, boxed(read(instruction_->a)), constant(vm_.internals().super_type)},
                    Reason::Kind);
            require({Condition::Equal, boxed(read(instruction_->a, 1)), constant(*start)}, Reason::Kind);
            finish_method(constant(held), require_shape(read(instruction_->a, 2), *shape));
        });
    }
    choose(cases);
}

}  // namespace fathom::jit
