#include "runtime/guard/code_names.h"

#include "base/arena.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

constexpr size_t kLongestText = 200;

class UnitReader {
public:
    UnitReader(Vm& vm, CodeNames& names, const StoredUnit& unit, bool is_root)
        : vm_(vm), names_(names), arena_(vm), body_(unit.body(arena_)), is_root_(is_root) {}

    Status read() {
        for (const Instruction& instruction : body_.instructions) {
            vm_.poll();
            TRY(read(instruction));
        }
        return {};
    }

private:
    const Constant& constant(int32_t index) const { return body_.constants[static_cast<size_t>(index)]; }
    Str& name(int32_t index) const { return intern(vm_, constant(index).text); }

    Status read(const Instruction& instruction) {
        switch (instruction.op) {
            case Op::LoadName:
                if (class_names_ != nullptr && TRY(class_names_->contains(vm_, &name(instruction.b)))) return {};
                [[fallthrough]];
            case Op::LoadMemberOrGlobal:
            case Op::LoadGlobal: return names_.loaded->add(vm_, &name(instruction.b));
            case Op::StoreName:
                if (is_root_) return names_.bound->add(vm_, &name(instruction.b));
                if (class_names_ == nullptr) class_names_ = Set::create(vm_);
                return class_names_->add(vm_, &name(instruction.b));
            case Op::StoreGlobal: return names_.bound->add(vm_, &name(instruction.b));
            case Op::ImportStar: return names_.bound->add(vm_, &vm_.name("*"));
            case Op::SetAttribute:
            case Op::DeleteAttribute: return names_.assigned->add(vm_, &name(instruction.c));
            case Op::ImportFrom:
                TRY(names_.members->add(vm_, format_text(vm_, "{}.{}", latest_module_, name(instruction.c))));
                [[fallthrough]];
            case Op::GetAttribute:
            case Op::GetMethod: return names_.attributes->add(vm_, &name(instruction.c));
            case Op::Import:
                latest_module_ = constant(instruction.c).text;
                return latest_module_.empty() ? Status() : names_.modules->add(vm_, &name(instruction.c));
            case Op::LoadConstant:
            case Op::ReturnConstant: return read_texts(constant(instruction.b));
            default: return {};
        }
    }

    // A short tuple may hold the names of keyword arguments.
    Status read_texts(const Constant& value) {
        TRY(read_text(value));
        if (value.items.size() > kLongestText) return {};
        for (const uint32_t item : value.items) TRY(read_text(body_.constants[item]));
        return {};
    }

    Status read_text(const Constant& value) {
        if (value.kind != ConstantKind::String || value.text.size() > kLongestText) return {};
        return names_.texts->add(vm_, Str::from_utf8(vm_, value.text));
    }

    Vm& vm_;
    CodeNames& names_;
    Arena arena_;
    const UnitBody body_;
    const bool is_root_;
    Set* class_names_ = nullptr;
    std::string_view latest_module_;
};

Status add_unit(Vm& vm, CodeNames& names, const StoredUnit& unit, bool is_root) {
    vm.guard_stack();
    TRY(UnitReader(vm, names, unit, is_root).read());
    for (uint32_t index = 0; index < unit.child_count(); ++index) TRY(add_unit(vm, names, unit.child(index), false));
    return {};
}

}  // namespace

CodeNames::CodeNames(Vm& vm)
    : loaded(Set::create(vm)),
      bound(Set::create(vm)),
      attributes(Set::create(vm)),
      assigned(Set::create(vm)),
      modules(Set::create(vm)),
      members(Set::create(vm)),
      texts(Set::create(vm)) {}

Status CodeNames::add(Vm& vm, const Code& code) { return add_unit(vm, *this, code.unit(), true); }

}  // namespace fathom
