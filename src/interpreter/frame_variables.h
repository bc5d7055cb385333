// The variables of a frame by name, for `locals()` and `f_locals`.
// https://peps.python.org/pep-0667/
#pragma once

#include <cstddef>
#include <cstdint>

#include "interpreter/frame_object.h"

namespace fathom {

struct Cell;

// Variables are numbered: the frame's locals, and then its free variables. It holds no pointer to them, so it may be
// used again after Python code has run.
class FrameVariables {
public:
    static constexpr size_t kMissing = UINT32_MAX;

    FrameVariables(Vm& vm, FrameObject& frame) : vm_(vm), frame_(frame) {}

    // The mapping that module-level code or a class body runs in; empty for a function.
    Value own_namespace() const;
    // Whether a variable of an inlined comprehension has a value.
    bool has_comprehension_variables() const;
    // Adds those that have a value, and then the names that were only stored through `f_locals`.
    Status copy_to(Dict& dict) const;
    // What `locals()` returns.
    Result<Value> snapshot() const;

    // The variable that reading the key finds, or that writing it would set; or kMissing.
    Result<size_t> find(Value key, bool is_for_reading) const;
    Value get(size_t variable) const;
    void set(size_t variable, Value value) const;

private:
    size_t count() const;
    Str& name_of(size_t variable) const;
    bool is_hidden(size_t variable) const;
    Cell* cell_of(size_t variable) const;

    Vm& vm_;
    FrameObject& frame_;
};

}  // namespace fathom
