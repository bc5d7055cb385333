// Cells and globals.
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

// A global is its dict's entry. The unit assumes only where that lies, so a new value costs it nothing.
void Translator::access_global(bool is_stored, bool is_in_namespace) {
    Str& name = name_operand(code(), instruction_->b);
    Slot* const entry = is_stored ? handlers::entry_to_store(code(), name) : handlers::entry_to_load(vm_, code(), name);
    // Only the interpreter fills the cache, and only for code that runs in its globals.
    if (entry == nullptr || cache_of<GlobalCache>(instruction_).epoch == 0) return run_in_interpreter();
    const Unit::GlobalAssumption assumption{&code(), &name, entry, is_stored};
    if (std::ranges::find(unit_.globals, assumption) == unit_.globals.end()) unit_.globals.push_back(assumption);
    const Memory memory{Memory::kValues, std::bit_cast<uint64_t>(entry)};
    choose({{[&] {
        if (is_in_namespace) require({Condition::Equal, read(0), constant(code().globals)}, Reason::Kind);
        if (!is_stored) return finish(load_value({address_of(entry)}, memory, kBound));
        store_value({address_of(entry)}, boxed(read(instruction_->a)), memory);
        next();
    }}});
}

}  // namespace fathom::jit
