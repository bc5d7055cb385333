// For the few algorithms that GMP offers only on its own integer type. That type's memory comes from malloc, so it may
// live only while nothing can end the run.
#pragma once

#include "runtime/numbers/magnitude.h"

namespace fathom {

// The magnitude of an int, as an operand. It copies nothing.
class GmpOperand {
public:
    explicit GmpOperand(Integer number) : magnitude_(number) {
        mpz_roinit_n(view_, magnitude_.limbs().data(), gmp_size(magnitude_.size()));
    }
    operator mpz_srcptr() const { return view_; }

private:
    Magnitude magnitude_;
    mpz_t view_;
};

// Runs `compute(mpz_ptr)`, which calls nothing but GMP, and leaves a result of at most `capacity` limbs.
template <class Compute>
Integer compute_with_gmp(Vm& vm, size_t capacity, const Compute& compute) {
    const IntegerBuilder result(vm, capacity);
    mpz_t number;
    mpz_init(number);
    compute(number);
    const size_t size = mpz_size(number);
    std::copy_n(mpz_limbs_read(number), size, result.data());
    mpz_clear(number);
    return result.finish_first(size);
}

}  // namespace fathom
