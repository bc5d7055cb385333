// The uncommon paths of calling a native function: keywords, wrong counts and wrong types, with CPython's messages.
#include "runtime/binding/binding.h"

#include <algorithm>

#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/numbers/integers.h"
#include "runtime/protocols/complaints.h"
#include "runtime/text/str.h"
#include "runtime/types/descriptor.h"
#include "runtime/types/inheritance.h"
#include "runtime/types/lookup.h"

namespace fathom {
namespace {

using Form = Signature::Form;

const char* plural(size_t count) { return count == 1 ? "" : "s"; }

// How CPython's messages name a native function and count its arguments, which leaves out the receiver.
class Wording {
public:
    Wording(Vm& vm, const NativeFunction& callee, const Signature& signature)
        : vm_(vm), callee_(callee), signature_(signature) {
        const Role role = callee.definition->role;
        skipped_ = role == Role::Function || role == Role::StaticMethod ? 0 : 1;
        is_constructor_ = role == Role::Constructor || signature.name() == "__init__";
    }

    size_t skipped() const { return skipped_; }
    bool is_special() const { return callee_.shape()->native == &kWrapperDescriptorClass && !is_constructor_; }
    Str* name() const { return is_constructor_ ? callee_.owner->name.get() : Str::from_ascii(vm_, signature_.name()); }

    Str* qualified_name() const {
        if (is_constructor_) return name();
        if (callee_.owner != nullptr) return format_text(vm_, "{}.{}", callee_.owner->qualified_name, name());
        const Value module = callee_.module ? callee_.module.as<Module>().dict().get(vm_.name("__name__")) : Value();
        if (!module || !module.is<Str>() || module.as<Str>().equals("builtins")) return name();
        return format_text(vm_, "{}.{}", module.as<Str>(), name());
    }

    bool takes_keywords() const { return signature_.takes_any_keywords || has_keyword_parameters(); }

    bool has_keyword_parameters() const {
        const size_t named =
            signature_.count - (signature_.is_variadic ? 1 : 0) - (signature_.takes_any_keywords ? 1 : 0);
        return named > std::max<size_t>(signature_.positional_only_count, skipped_) ||
               callee_.definition->is_worded_for_keywords;
    }

    Raised raise_unexpected(Str& keyword) const {
        List& known = *List::create(vm_);
        for (size_t index = std::max<size_t>(signature_.positional_only_count, skipped_); index < signature_.count;
             ++index) {
            if (signature_.parameters[index].form == Form::Variadic) continue;
            known.append(vm_, Str::from_ascii(vm_, signature_.name_of(index)));
        }
        return raise_unexpected_keyword(vm_, *name(), keyword, known.values());
    }

    // `is_plain` words it as for a function without keywords.
    Raised raise_wrong_count(size_t count, bool is_plain = false) const {
        const size_t given = count - skipped_;
        const size_t least = signature_.required_count - skipped_;
        const size_t most = signature_.positional_count - skipped_;
        const size_t bound = given < least ? least : most;
        const bool is_fixed = least == most && !signature_.is_variadic;
        const char* relation = given < least ? "at least " : "at most ";
        if (has_keyword_parameters() && !is_plain) {
            if (const size_t all = signature_.count - skipped_; given > all && !signature_.takes_any_keywords) {
                return vm_.raise(TypeError, "{}() takes at most {} argument{} ({} given)", name(), all, plural(all),
                                 given);
            }
            if (bound == 0) return vm_.raise(TypeError, "{}() takes no positional arguments", name());
            return vm_.raise(TypeError, "{}() takes {}{} positional argument{} ({} given)", name(),
                             is_fixed ? "exactly " : relation, bound, plural(bound), given);
        }
        if (is_special() && is_fixed && most <= 1) {
            return vm_.raise(TypeError, "expected {} argument{}, got {}", most, plural(most), given);
        }
        if (is_special() && signature_.name().ends_with("pow__")) {
            return vm_.raise(TypeError, "expected 1 or 2 arguments, got {}", given);
        }
        if (is_fixed && most <= 1 && !is_constructor_) {
            return vm_.raise(TypeError, "{}() takes {} ({} given)", qualified_name(),
                             most == 0 ? "no arguments" : "exactly one argument", given);
        }
        return vm_.raise(TypeError, "{} expected {}{} argument{}, got {}", name(), is_fixed ? "" : relation, bound,
                         plural(bound), given);
    }

private:
    Vm& vm_;
    const NativeFunction& callee_;
    const Signature& signature_;
    size_t skipped_;
    bool is_constructor_;
};

size_t find_parameter(const Signature& signature, const Str& name) {
    for (size_t index = signature.positional_only_count; index < signature.count; ++index) {
        const Form form = signature.parameters[index].form;
        if (form != Form::Variadic && form != Form::VariadicKeywords && name.equals(signature.name_of(index)))
            return index;
    }
    return signature.count;
}

Status match_keywords(NativeCall& call, const Wording& wording, const Tuple& names, Value* arranged) {
    Vm& vm = call.vm;
    const Value* values = call.values + call.count;
    size_t unmatched = 0;
    for (size_t position = 0; position < names.size(); ++position) {
        auto& name = names[position].as<Str>();
        const size_t index = find_parameter(call.signature, name);
        if (index == call.signature.count) {
            if (!call.signature.takes_any_keywords) return wording.raise_unexpected(name);
            ++unmatched;
        } else if (arranged[index]) {
            return vm.raise(TypeError, "argument for {}() given by name ('{}') and position ({})", wording.name(), name,
                            index + 1 - wording.skipped());
        } else {
            arranged[index] = values[position];
        }
    }
    if (unmatched == names.size()) {
        call.other_keywords = {names.values(), values};
    } else if (unmatched != 0) {
        Slot* others = SlotArray::create(vm, 2 * unmatched)->slots();
        call.other_keywords = {Values(static_cast<const Value*>(others), unmatched), others + unmatched};
        for (size_t position = 0; position < names.size(); ++position) {
            if (find_parameter(call.signature, names[position].as<Str>()) != call.signature.count) continue;
            others[unmatched] = values[position];
            *others++ = names[position];
        }
    }
    return {};
}

// A `__new__` that has no use for keywords leaves them to a subclass's own `__init__`.
bool leaves_keywords_to_subclass(const NativeCall& call) {
    return call.callee.definition->role == Role::Constructor && call.values[0].is<Type>() &&
           !inherits(call.values[0].as<Type>(), *call.callee.owner, Special::Init);
}

Status arrange_or_raise(NativeCall& call, Tuple* keyword_names, Value* arranged) {
    Vm& vm = call.vm;
    const Signature& signature = call.signature;
    const Wording wording(vm, call.callee, signature);
    if (call.count < wording.skipped()) {
        const Type& owner = *call.callee.owner;
        if (call.callee.definition->role == Role::Constructor) {
            return vm.raise(TypeError, "{}.__new__(): not enough arguments", owner);
        }
        if (call.callee.shape()->native == &kMethodDescriptorClass) {
            return vm.raise(TypeError, "unbound method {}() needs an argument", wording.qualified_name());
        }
        return vm.raise(TypeError, "descriptor '{}' of '{}' object needs an argument", signature.name(), owner);
    }
    if (keyword_names != nullptr && !wording.takes_keywords()) {
        if (!leaves_keywords_to_subclass(call)) {
            if (wording.is_special())
                return vm.raise(TypeError, "wrapper {}() takes no keyword arguments", wording.name());
            return vm.raise(TypeError, "{}() takes no keyword arguments", wording.qualified_name());
        }
        keyword_names = nullptr;
    }
    if (call.count > signature.positional_count && !signature.is_variadic) {
        const bool is_int_or_str = call.values[0] == &vm.type<BigInt>() || call.values[0] == &vm.type<Str>();
        return wording.raise_wrong_count(call.count,
                                         is_int_or_str && keyword_names == nullptr && signature.name() == "__new__");
    }
    std::copy_n(call.values, std::min<size_t>(call.count, signature.positional_count), arranged);
    const Values names = keyword_names != nullptr ? keyword_names->values() : Values();
    if (!signature.is_variadic && !signature.takes_any_keywords && call.count + names.size() > signature.count) {
        const size_t most = signature.count - wording.skipped();
        return vm.raise(TypeError, "{}() takes at most {} {}argument{} ({} given)", wording.name(), most,
                        call.count == wording.skipped() ? "keyword " : "", plural(most),
                        call.count + names.size() - wording.skipped());
    }
    // What is missing is reported before a keyword that does not fit.
    for (size_t index = 0; index < signature.count; ++index) {
        if (arranged[index] || signature.parameters[index].form != Form::Required) continue;
        const auto is_its_name = [&](Value name) { return name.as<Str>().equals(signature.name_of(index)); };
        if (index >= signature.positional_only_count && std::any_of(names.begin(), names.end(), is_its_name)) continue;
        if (index < signature.positional_only_count) return wording.raise_wrong_count(call.count);
        return vm.raise(TypeError, "{}() missing required argument '{}' (pos {})", wording.name(),
                        signature.name_of(index), index + 1 - wording.skipped());
    }
    return keyword_names != nullptr ? match_keywords(call, wording, *keyword_names, arranged) : Status();
}

// A constructor fills its own layout only, so it may make just the classes that add no native part to that.
Status check_constructed_class(Vm& vm, const NativeFunction& callee, Value receiver) {
    const Type& owner = *callee.owner;
    if (!receiver.is<Type>()) {
        return vm.raise(TypeError, "{}.__new__(X): X is not a type object ({})", owner, vm.type_of(receiver));
    }
    const auto& type = receiver.as<Type>();
    if (!type.is_subtype_of(owner)) {
        return vm.raise(TypeError, "{}.__new__({}): {} is not a subtype of {}", owner, type, type, owner);
    }
    if (type.mro->empty()) return vm.raise(TypeError, "cannot create '{}' instances", type);
    if (type.native == owner.native) return {};
    const Type& native = type.is_native ? type : vm.type(*type.native);
    const Value proper = native.special(Special::New);
    if (proper.is<NativeFunction>() && proper.as<NativeFunction>().definition->entry == callee.definition->entry)
        return {};
    return vm.raise(TypeError, "{}.__new__({}) is not safe, use {}.__new__()", owner, type, native);
}

Status check_receiver_or_raise(Vm& vm, const NativeFunction& callee, Value receiver) {
    const Definition& definition = *callee.definition;
    const Type& owner = *callee.owner;
    if (definition.role == Role::Constructor) return check_constructed_class(vm, callee, receiver);
    if (definition.role == Role::ClassMethod) {
        if (!receiver.is<Type>()) {
            return vm.raise(TypeError, "descriptor '{}' for type '{}' needs a type, not a '{}' as arg 2",
                            definition.name(), owner, vm.type_of(receiver));
        }
        if (receiver.as<Type>().is_subtype_of(owner)) return {};
        return vm.raise(TypeError, "descriptor '{}' requires a subtype of '{}' but received '{}'", definition.name(),
                        owner, receiver.as<Type>());
    }
    const Type& type = vm.type_of(receiver);
    if (type.is_subtype_of(owner)) return {};
    if (callee.shape()->native == &kWrapperDescriptorClass) {
        return vm.raise(TypeError, "descriptor '{}' requires a '{}' object but received a '{}'", definition.name(),
                        owner, type);
    }
    return vm.raise(TypeError, "descriptor '{}' for '{}' objects doesn't apply to a '{}' object", definition.name(),
                    owner, type);
}

}  // namespace

bool NativeCall::arrange(Tuple* keyword_names, Value* arranged) {
    if (!arrange_or_raise(*this, keyword_names, arranged).raised()) return true;
    // In `list.append(1)`, the wrong receiver is the better thing to report.
    const ClassSpec* kind = callee.shape()->native;
    if (count != 0 && (kind == &kMethodDescriptorClass || kind == &kWrapperDescriptorClass)) check_receiver(values[0]);
    return false;
}

bool NativeCall::check_receiver(Vm& vm, NativeFunction& callee, Value receiver) {
    return !check_receiver_or_raise(vm, callee, receiver).raised();
}

Value NativeCall::text_default(Vm& vm, const Signature& signature, size_t index) {
    const std::string_view name = signature.name_of(index);
    return &intern(vm, {name.data() + name.size() + 2, signature.parameters[index].default_size});
}

void NativeCall::reject(Vm& vm, NativeFunction& callee, const Signature& signature, size_t index,
                        const ClassSpec& expected, bool or_none, Value given) {
    const Wording wording(vm, callee, signature);
    const Str* which = vm.empty_str;
    if (index >= signature.positional_only_count) {
        which = format_text(vm, " '{}'", signature.name_of(index));
    } else if (signature.count > wording.skipped() + 1) {
        which = format_text(vm, " {}", index + 1 - wording.skipped());
    }
    static_cast<void>(vm.raise(TypeError, "{}() argument{} must be {}{}, not {}", wording.name(), which, expected.name,
                               or_none ? " or None" : "", given.is_none() ? Piece("None") : Piece(vm.type_of(given))));
}

Result<Value> binder::call_next(Vm& vm, NativeFunction& callee, const Value* values, size_t count,
                                Tuple* keyword_names) {
    NativeCall call{vm, callee, kStored<"__next__(self, /)">.signature, values, count, {}};
    Value self[2] = {count == 1 && keyword_names == nullptr ? values[0] : Value()};
    if (!self[0] && !call.arrange(keyword_names, self)) return Raised{};
    if (&vm.type_of(self[0]) != callee.owner && !call.check_receiver(self[0])) return Raised{};
    const Value item = TRY(callee.definition->stepping->next(vm, *self[0].as_object()));
    return item ? Result<Value>(item) : vm.raise(StopIteration);
}

Result<int64_t> int64_argument_slowly(Vm& vm, Value value) {
    int64_t number = 0;
    if (integers::to_int64(TRY(to_integer(vm, value)), number)) return number;
    return vm.raise(OverflowError, "Python int too large to convert to C ssize_t");
}

Value binder::return_self(Vm& /*vm*/, Value self) { return self; }

Object* allocate_blank(Vm& vm, Type& type, Values /*positional*/, Keywords /*keywords*/) {
    return vm.make<Object>(type);
}

Result<Value> subscript_class(Vm& vm, Type& type, Value arguments) { return make_generic_alias(vm, &type, arguments); }

}  // namespace fathom
