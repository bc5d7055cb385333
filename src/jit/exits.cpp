#include "jit/exits.h"

#include <algorithm>

#include "interpreter/instruction_view.h"
#include "jit/tier.h"
#include "runtime/containers/tuple.h"
#include "runtime/numbers/integers.h"

namespace fathom::jit {
namespace {

class Recorder {
public:
    explicit Recorder(CodeSpace& space) : space_(space) {}

    const ResumePoint* record(const Snapshot& snapshot) {
        std::vector<ResumePoint::Assignment> assignments;
        for (size_t index = 0; index < snapshot.targets.size(); ++index) {
            assignments.push_back({snapshot.targets[index], recipe_for(*snapshot.values[index])});
        }
        std::vector<ResumePoint::InlinedFrame> frames;
        const Activation* each = snapshot.activation;
        for (size_t index = assignments.size(); index < snapshot.values.size(); index += 2, each = each->caller) {
            frames.push_back({each->profile->code, each->call, static_cast<uint16_t>(each->first_register),
                              recipe_for(*snapshot.values[index]), recipe_for(*snapshot.values[index + 1])});
        }
        std::ranges::reverse(frames);
        const ResumePoint point{keep(recipes_),
                                keep(frames),
                                keep(assignments),
                                snapshot.instruction,
                                static_cast<uint16_t>(snapshot.steps),
                                static_cast<uint16_t>(snapshot.are_frames_pushed ? snapshot.activation->depth : 0),
                                snapshot.ending};
        const std::span kept = keep(std::vector{point});
        return has_room_ ? kept.data() : nullptr;
    }

private:
    template <class Item>
    std::span<Item> keep(const std::vector<Item>& items) {
        auto* place = items.empty() ? nullptr : static_cast<Item*>(space_.allocate_data(items.size() * sizeof(Item)));
        has_room_ &= items.empty() || place != nullptr;
        return place != nullptr ? std::span(place, std::ranges::copy(items, place).out) : std::span<Item>();
    }

    // One for each node, so that a value that is made has one identity.
    uint16_t recipe_for(const Node& node) {
        if (const auto known = std::ranges::find(nodes_, &node); known != nodes_.end()) {
            return static_cast<uint16_t>(known - nodes_.begin());
        }
        if (node.form != Form::Virtual) return add_plain(node);
        std::vector<uint16_t> parts;
        for (const Node* part : node.inputs) {
            const auto known = std::ranges::find(nodes_, part);
            parts.push_back(known != nodes_.end() ? static_cast<uint16_t>(known - nodes_.begin()) : add_plain(*part));
        }
        using enum Recipe::Make;
        const Recipe::Make make = node.is(Do::Tuple)     ? Tuple
                                  : node.is(Do::Product) ? Product
                                  : node.is(Do::Sum)     ? Sum
                                                         : Object;
        Recipe recipe{make, {}, static_cast<uint16_t>(parts.size()), {}};
        recipe.parts = keep(parts).data();
        return add(node, recipe);
    }

    uint16_t add_plain(const Node& node) {
        const Recipe::Make make = node.form == Form::Float ? Recipe::Make::Float : Recipe::Make::Word;
        return add(node, {make, node.location, 0, {static_cast<uint64_t>(node.immediate)}});
    }

    uint16_t add(const Node& node, const Recipe& recipe) {
        nodes_.push_back(&node);
        recipes_.push_back(recipe);
        return static_cast<uint16_t>(recipes_.size() - 1);
    }

    CodeSpace& space_;
    std::vector<const Node*> nodes_;
    std::vector<Recipe> recipes_;
    bool has_room_ = true;
};

uint64_t word_for(const Recipe& recipe, const MachineState& machine, const uint64_t* slots) {
    switch (recipe.location.where) {
        case Location::Where::Register: return machine.registers[recipe.location.index];
        case Location::Where::FloatRegister: return machine.float_registers[recipe.location.index];
        case Location::Where::Slot: return slots[recipe.location.index];
        default: return recipe.word;
    }
}

Value follow(Vm& vm, const Recipe& recipe, const std::vector<Value>& made, uint64_t word) {
    const auto part = [&](size_t index) { return made[recipe.parts[index]]; };
    switch (recipe.make) {
        case Recipe::Make::Word: return Value::from_word(word);
        case Recipe::Make::Float: return make_float(vm, std::bit_cast<double>(word));
        case Recipe::Make::Product: return product_of(vm, part(0), part(1), part(2));
        case Recipe::Make::Sum: return Value::from_word(part(0).word() + part(1).word());
        case Recipe::Make::Object: {
            auto* const words = static_cast<Value*>(vm.heap.allocate(recipe.part_count * sizeof(Value)));
            for (size_t index = 0; index < recipe.part_count; ++index) words[index] = part(index);
            return Value::from_word(std::bit_cast<uint64_t>(words));
        }
        case Recipe::Make::Tuple: break;
    }
    Tuple* tuple = Tuple::allocate(vm, recipe.part_count);
    for (size_t index = 0; index < tuple->size(); ++index) tuple->slots()[index].initialize(part(index));
    return tuple;
}

}  // namespace

Value product_of(Vm& vm, Value left, Value right, Value addend) {
    return integers::from(vm, __int128{left.as_small_int()} * right.as_small_int() + addend.as_small_int()).value;
}

ExitRecord* record_exit(CodeSpace& space, Unit& unit, const Exit& exit) {
    const ResumePoint*& point = exit.snapshot->point;
    if (point == nullptr) point = Recorder(space).record(*exit.snapshot);
    void* const place = point != nullptr ? space.allocate_data(sizeof(ExitRecord)) : nullptr;
    return place != nullptr ? new (place) ExitRecord{&unit, point, exit.profile, exit.site, 0, exit.reason} : nullptr;
}

void take_exit(Vm& vm, ExitRecord& record, const MachineState& machine, const uint64_t* slots) {
    Tier& tier = tier_of(vm);
    const ResumePoint& point = *record.point;
    {
        const Quiet quiet(vm);
        std::vector<Value>& made = tier.made_values;
        made.clear();
        for (const Recipe& recipe : point.recipes)
            made.push_back(follow(vm, recipe, made, word_for(recipe, machine, slots)));
        Frame* frame = vm.execution.frame;
        Value* const registers = (frame - point.pushed_count)->registers;
        for (const auto [target, recipe] : point.assignments) registers[target] = made[recipe];
        for (const ResumePoint::InlinedFrame& inlined : point.frames) {
            frame->instruction = inlined.call;
            *++frame = {inlined.code, std::bit_cast<Tuple*>(made[inlined.closure].word()),
                        registers + inlined.first_register, nullptr, made[inlined.continuation]};
        }
        frame->instruction = point.instruction;
        vm.execution.frame = frame;
        vm.fuel() -= point.steps;
        tier.note_exit(record);
    }
    if (record.reason == Reason::Collection) vm.heap.collect_if_due();
    tier.next = point.ending == Ending::Unwind ? Next(Raised{}).instruction : point.instruction;
    tier.is_at_safepoint = point.ending == Ending::AtSafepoint;
    tier.must_interpret = record.reason != Reason::Transfer && record.reason != Reason::Raised;
}

}  // namespace fathom::jit
