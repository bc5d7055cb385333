// Cells, closures and globals.
#include "interpreter/instructions/handlers.h"
#include "jit/translation/translator.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"

namespace fathom::jit {

Node* Translator::require_bound(Node* value) {
    if ((kinds_of(value) & kUnbound) != 0) require({Condition::NotEqual, value, word(0)}, Reason::Value);
    learn(value, kBound);
    return value;
}

Node* Translator::free_cell(int32_t index) {
    return load_value({activation_->closure, sizeof(Tuple), word(index)}, {}, kOtherObject);
}

void Translator::load_cell(Node* cell) {
    choose({{[&] { finish(require_bound(load({cell, FATHOM_OFFSET(Cell, value)}, {Memory::kCells}))); }}});
}

void Translator::store_cell(Node* cell) {
    store_value({cell, FATHOM_OFFSET(Cell, value)}, boxed(read(instruction_->b)), {Memory::kCells});
    next();
}

void Translator::make_cell() {
    Node* const value = boxed(read(instruction_->a));
    Node* const cell = allocate(sizeof(Cell), vm_.core_header(Kind::Cell));
    store({cell, FATHOM_OFFSET(Cell, value)}, value);
    finish(cell);
}

// As handlers::make_function(), for one with neither defaults nor annotations.
void Translator::make_function() {
    constexpr uint32_t kMostCells = 12;
    Code& inner = activation_->profile->code->child(vm_, static_cast<size_t>(instruction_->b));
    Str& name = vm_.name("__name__");
    Slot* const entry = code().globals->get(name) ? handlers::entry_to_load(vm_, code(), name) : nullptr;
    if (instruction_->flag != 0 || entry == nullptr || inner.globals != code().globals || inner.free_count > kMostCells)
        return run_in_interpreter();
    std::vector<Node*> cells(inner.free_count);
    for (int index = 0; Node * &cell : cells) cell = read(instruction_->c, index++);
    Node* const closure = cells.empty() ? word(0) : boxed(virtual_value(Do::Tuple, cells, kTuple));
    Node* const module = load_value({address_of(entry)}, assume_global(name, *entry, false), kBound);
    Node* const function = allocate(Function::kClass);
    initialize({function, FATHOM_OFFSET(Function, code)}, constant(&inner), {Memory::kRest});
    initialize({function, FATHOM_OFFSET(Function, closure)}, closure);
    initialize({function, FATHOM_OFFSET(Function, module)}, module);
    finish(function);
}

Memory Translator::assume_global(Str& name, Slot& entry, bool is_stored) {
    const Unit::GlobalAssumption assumption{&code(), &name, &entry, is_stored};
    if (std::ranges::find(unit_.globals, assumption) == unit_.globals.end()) unit_.globals.push_back(assumption);
    return {Memory::kValues, std::bit_cast<uint64_t>(&entry)};
}

// A global is its dict's entry. The unit assumes only where that lies, so a new value costs it nothing.
void Translator::access_global(bool is_stored, bool is_in_namespace) {
    Str& name = name_operand(code(), instruction_->b);
    Slot* const entry = is_stored ? handlers::entry_to_store(code(), name) : handlers::entry_to_load(vm_, code(), name);
    // Only the interpreter fills the cache, and only for code that runs in its globals.
    if (entry == nullptr || cache_of<GlobalCache>(instruction_).epoch == 0) return run_in_interpreter();
    const Memory memory = assume_global(name, *entry, is_stored);
    choose({{[&] {
        if (is_in_namespace) require({Condition::Equal, read(0), constant(code().globals)}, Reason::Kind);
        if (!is_stored) {
            Node* const value = load_value({address_of(entry)}, memory, kBound);
            present_globals_[value] = *entry;
            return finish(value);
        }
        store_value({address_of(entry)}, boxed(read(instruction_->a)), memory);
        next();
    }}});
}

}  // namespace fathom::jit
