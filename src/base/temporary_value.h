// Gives a variable a value until the scope ends, or until a stop drops the stack.
#pragma once

#include <type_traits>

#include "base/budget.h"

namespace fathom {

// The variable may lie in a heap object, which this keeps alive.
template <class Variable>
class TemporaryValue {
public:
    TemporaryValue(Budget& budget, Variable& variable, std::type_identity_t<Variable> value)
        : restore_{variable, variable}, repair_(budget, restore_) {
        variable = value;
    }
    TemporaryValue(const TemporaryValue&) = delete;
    TemporaryValue& operator=(const TemporaryValue&) = delete;
    ~TemporaryValue() { restore_(); }

private:
    struct Restore {
        Variable& variable;
        Variable saved;

        void operator()() const { variable = saved; }
    };

    Restore restore_;
    Budget::Repair repair_;
};

}  // namespace fathom
