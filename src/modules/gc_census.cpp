// See gc_census.h.
#include "modules/gc_census.h"

#include <algorithm>

#include "interpreter/generator.h"
#include "runtime/code/function.h"
#include "runtime/collector/references.h"
#include "runtime/collector/remains.h"
#include "runtime/guard/lacks.h"
#include "runtime/guard/test_guard.h"
#include "runtime/internals.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/protocols.h"

namespace fathom {
namespace {

using Visitor = FunctionRef<void(Value)>;

bool is_starting_point(const Object& object) {
    const Kind kind = object.kind();
    return kind == Kind::Instance || kind == Kind::Module || kind == Kind::Generator || kind == Kind::Type;
}

void visit_items(Value object, Visitor visit) {
    if (object.is<List>()) std::ranges::for_each(object.as<List>().values(), visit);
    if (object.is<Tuple>()) std::ranges::for_each(object.as<Tuple>().values(), visit);
    size_t position = 0;
    while (const Value key = object.is<Set>() ? object.as<Set>().next(position) : Value()) visit(key);
    while (const DictEntry* entry = object.is<Dict>() ? object.as<Dict>().next(position) : nullptr) {
        visit(entry->key);
        visit(entry->value);
    }
}

// Its attributes lie in the object, in an array, or in its `__dict__`.
void visit_attributes(Vm& vm, Object& object, Visitor visit) {
    if (object.kind() == Kind::Type) return visit_items(static_cast<Type&>(object).dict.get(), visit);
    const Shape& shape = *object.shape();
    const auto* words = reinterpret_cast<const Value*>(&object);
    for (size_t index = shape.slots_offset / sizeof(Value); index < shape.size / sizeof(Value); ++index) {
        const Value word = words[index];
        if (!word || !word.is_object() || word.as_object()->kind() != Kind::SlotArray) {
            visit(word);
            continue;
        }
        auto& array = static_cast<SlotArray&>(*word.as_object());
        vm.poll_bytes(array.size);
        std::for_each_n(array.slots(), array.size, visit);
    }
}

// The visitor may be given the empty Value.
void visit_referents(Vm& vm, Value object, Visitor visit) {
    visit_items(object, visit);
    visit_attributes(vm, *object.as_object(), visit);
    if (const Cell* cell = object.try_as<Cell>()) visit(cell->value);
    if (const BoundMethod* method = object.try_as<BoundMethod>()) visit(method->self);
    if (auto* generator = object.try_as<Generator>();
        generator != nullptr && generator->state != Generator::State::Finished) {
        const bool is_on_stack = generator->saved_count == 0 && generator->frame != nullptr;
        const Value* variables = is_on_stack ? generator->frame->registers : generator->registers();
        const size_t count = generator->code->local_count;
        std::for_each_n(variables, is_on_stack ? count : std::min<size_t>(count, generator->saved_count), visit);
    }
}

class Census {
public:
    explicit Census(Vm& vm) : vm_(vm), found_(List::create(vm)), seen_(Set::create(vm)) {}

    // It runs no Python code.
    List* take() {
        const auto add_referent = [this](Value value) { add(value); };
        const List& starting_points = list_starting_points();
        // A class's dict may change only through the class.
        for (const Value each : starting_points.values()) {
            if (each.is<Type>() && each.as<Type>().dict != nullptr) is_new(each.as<Type>().dict.get());
        }
        for (const Value each : starting_points.values()) {
            if (!each.is<Type>() || (!each.as<Type>().is_native && each.as<Type>().dict != nullptr)) add(each);
        }
        for (const Frame* frame = vm_.execution.frame; frame != vm_.execution.sentinel; --frame) {
            if (generator_of(*frame) == nullptr && (frame->code->flags & kOptimized) != 0) {
                std::for_each_n(frame->registers, frame->code->local_count, add_referent);
            }
        }
        for (size_t index = 0; index < found_->size(); ++index) visit_referents(vm_, (*found_)[index], add_referent);
        return found_;
    }

private:
    List& list_starting_points() {
        vm_.collect();
        size_t count = 0;
        vm_.heap.for_each_marked_cell(
            [&](void* cell) { count += is_starting_point(*static_cast<Object*>(cell)) ? 1 : 0; });
        vm_.poll_bytes(vm_.heap.live_bytes());
        List& points = *List::create(vm_);
        points.reserve(vm_, count);
        vm_.heap.for_each_marked_cell([&](void* cell) {
            auto* object = static_cast<Object*>(cell);
            if (is_starting_point(*object) && points.has_spare_slot()) points.items[points.length++] = object;
        });
        return points;
    }

    bool is_new(Value object) {
        vm_.poll();
        const size_t before = seen_->size();
        return !seen_->add(vm_, Value::small_int(place_of(vm_, object))).raised() && seen_->size() != before;
    }

    void add(Value value) {
        vm_.poll();
        if (!value || !value.is_object() || value.as_object()->kind() >= Kind::Shape) return;
        if (is_container(value) && is_new(value)) found_->append(vm_, value);
    }

    Vm& vm_;
    List* found_;
    Set* seen_;  // of identities
};

Result<List*> take_census(Vm& vm) {
    if (test_guard(vm) == nullptr) return Census(vm).take();
    return mark_lack(vm, kAnyCPython,
                     vm.raise(NotImplementedError, "Fathom cannot list the objects in its heap under a test"));
}

}  // namespace

// There are no generations to tell apart, so all count as the oldest.
Result<List*> list_objects(Vm& vm, Value generation) {
    constexpr int64_t kOldest = 2;
    const int64_t number = generation.is_none() ? kOldest : TRY(to_int64(vm, generation));
    if (number < 0) return vm.raise(ValueError, "generation parameter cannot be negative");
    if (number > kOldest) {
        return vm.raise(ValueError, "generation parameter must be less than the number of available generations (3)");
    }
    return number == kOldest ? take_census(vm) : List::create(vm);
}

Result<List*> list_referrers(Vm& vm, Values objects) {
    List* referrers = List::create(vm);
    const List& candidates = *TRY(take_census(vm));
    for (const Value candidate : candidates.values()) {
        bool refers = false;
        visit_referents(vm, candidate, [&](Value referent) {
            vm.poll(objects.size());
            refers = refers || std::ranges::find(objects, referent) != objects.end();
        });
        if (refers) referrers->append(vm, candidate);
    }
    return referrers;
}

}  // namespace fathom
