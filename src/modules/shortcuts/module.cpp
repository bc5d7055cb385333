// The `_fathom_shortcuts` module, which makes shortcuts for the library's amendments.
#include "runtime/binding/module.h"

#include "modules/shortcuts/shortcut.h"
#include "runtime/containers/dict.h"
#include "runtime/internals.h"
#include "runtime/protocols/attributes.h"
#include "runtime/text/str.h"

namespace fathom {
namespace shortcuts {
namespace {

Result<Value> enter(Vm& vm, NativeFunction& callee, const Value* values, size_t count, Tuple* keyword_names) {
    auto& self = static_cast<Shortcut&>(callee);
    const Arguments arguments{values, count, keyword_names};
    // A recursion profile must see the frames that its runtime has.
    if ((keyword_names == nullptr || self.takes_keywords) && vm.internals().depth_observer == nullptr) {
        if (const Value result = TRY(self.quick(vm, self, arguments))) return result;
    }
    return call_with(vm, self.function, arguments);
}

constexpr Definition kDefinition{.text = "shortcut(*args, **kwargs)",
                                 .entry = enter,
                                 .stepping = nullptr,
                                 .name_size = sizeof "shortcut" - 1,
                                 .role = Role::StaticMethod};

Result<Value> call_shortcut(Vm& vm, Shortcut& self, Values positional, Keywords keywords) {
    return call_with(vm, &self, positional, keywords);
}

Value bind(Vm& vm, Shortcut& self, Value instance, Value /*owner*/) {
    return instance.is_none() ? Value(&self) : BoundMethod::create(vm, &self, instance);
}

Result<Value> get_from_function(Vm& vm, Shortcut& self, Str& name) {
    const bool is_own = name.equals("__call__") || name.equals("__get__") || name.equals("__reduce_ex__");
    return is_own ? default_get_attribute(vm, &self, intern(vm, name))
                  : get_attribute(vm, self.function, intern(vm, name));
}

Status set_on_function(Vm& vm, Shortcut& self, Str& name, Value value) {
    return set_attribute(vm, self.function, intern(vm, name), value);
}

Result<Str*> describe(Vm& vm, Shortcut& self) { return repr(vm, self.function); }

Result<Value> reduce(Vm& vm, Shortcut& self, Value /*protocol*/) {
    return get_attribute(vm, self.function, vm.name("__qualname__"));
}

constexpr Definition kDefinitions[] = {
    method<"__call__(self, /, *args, **kwargs)", call_shortcut>(),
    method<"__get__(self, instance, owner=None, /)", bind>(),
    method<"__getattribute__(self, name, /)", get_from_function>(),
    method<"__setattr__(self, name, value, /)", set_on_function>(),
    method<"__delattr__(self, name, value=?, /)", set_on_function>(),
    method<"__repr__(self, /)", describe>(),
    method<"__reduce_ex__(self, protocol, /)", reduce>(),
};

const Recipe* find_recipe(const Str& name) {
    for (const auto& recipes : {asyncio_recipes(), copy_recipes(), element_tree_recipes(), enum_recipes(),
                                fraction_recipes(), random_recipes(), zoneinfo_recipes()}) {
        for (const Recipe& recipe : recipes) {
            if (name.equals(recipe.name)) return &recipe;
        }
    }
    return nullptr;
}

// Any program can reach this module, so nothing about the data is taken on trust.
bool accept_data(Vm& vm, Shortcut& shortcut, std::string_view kinds, Values data) {
    if (data.size() != kinds.size()) return false;
    for (size_t index = 0; index < data.size(); ++index) {
        const Value item = data[index];
        if (kinds[index] == 'd' && !item.is_exactly<Dict>()) return false;
        if (kinds[index] == 't') {
            if (!item.is<Type>() || item.as<Type>().native != &Instance::kClass) return false;
            shortcut.subject = &item.as<Type>();
        } else if (kinds[index] == 's') {
            if (!item.is<Str>()) return false;
            const Lookup lookup = look_up(vm, *shortcut.subject->instance_shape, intern(vm, item.as<Str>()));
            if (lookup.access != Lookup::Access::Member) return false;
            shortcut.slot_offsets[index - 1] = lookup.position;
        }
    }
    shortcut.data = Tuple::create(vm, data);
    return true;
}

Result<Value> make_shortcut(Vm& vm, Str& name, Value function, Values data) {
    const Recipe* recipe = find_recipe(name);
    auto* shortcut = vm.make<Shortcut>();
    shortcut->entry = enter;
    shortcut->definition = &kDefinition;
    shortcut->binds_self = true;
    shortcut->function = function;
    if (recipe == nullptr || !accept_data(vm, *shortcut, recipe->data, data)) {
        return vm.raise(ValueError, "there is no shortcut for {} with this data", name);
    }
    shortcut->quick = recipe->quick;
    shortcut->takes_keywords = recipe->takes_keywords;
    shortcut->owner = vm.internals().object_type;
    return vm.internals().depth_observer == nullptr ? shortcut : function;
}

constexpr Definition kFunctions[] = {function<"shortcut(name, function, /, *data)", make_shortcut>()};

}  // namespace

Value Shortcut::find_own(Vm& vm, size_t place, Value object, Literal name) {
    if (!object || !object.is_object()) return {};
    Object& owner = *object.as_object();
    const Lookup lookup = look_up(vm, *owner.shape(), vm.name(name));
    if (lookup.access == Lookup::Access::Inline && has_default(vm, owner.type(), Special::SetAttribute)) {
        places[place] = {lookup.stamp, lookup.position};
    }
    return own_attribute(vm, owner, vm.name(name), lookup);
}

constinit const ClassSpec Shortcut::kClass = describe_class<Shortcut>("function", kDefinitions, kWeakReferable);

}  // namespace shortcuts

Status initialize_shortcuts(Vm& vm, Module& module) {
    module.add_functions(vm, shortcuts::kFunctions);
    return {};
}

}  // namespace fathom
