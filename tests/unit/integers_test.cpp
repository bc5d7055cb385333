// The algorithms that take over from GMP for very large ints agree with it, at sizes just past where they start.
#include "runtime/numbers/integers.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

#include "runtime/numbers/gmp_integer.h"
#include "runtime/text/str.h"
#include "sandbox/sandbox_host.h"

namespace fathom::integers {
namespace {

class IntegersTest : public testing::Test {
protected:
    template <class Body>
    void run(const Body& body) {
        host_.start(job_, vm_);
        const Stop stop = vm_.run([&] {
            ASSERT_FALSE(vm_.initialize().raised());
            body();
        });
        EXPECT_EQ(stop, Stop::None);
        host_.finish();
    }

    // Odd, and of exactly this many limbs.
    Integer random_integer(size_t size) {
        const IntegerBuilder number(vm_, size);
        for (size_t index = 0; index < size; ++index) number[index] = random_() | 1;
        return number.finish();
    }

    template <class Compute>
    bool matches_gmp(Integer result, size_t capacity, const Compute& compute) {
        return compare_integers(result, compute_with_gmp(vm_, capacity, compute)) == 0;
    }

    std::mt19937_64 random_{1};
    Job job_;
    SandboxHost host_;
    Vm vm_{host_, job_.limits};
};

TEST_F(IntegersTest, GreatestCommonDivisors) {
    run([&] {
        for (const size_t shared_size : {1, 500, 3100}) {
            const Integer shared = random_integer(shared_size);
            const Integer left = multiply(vm_, shared, random_integer(3100));
            const Integer right = multiply(vm_, shared, random_integer(1 + random_() % 3100));
            EXPECT_TRUE(matches_gmp(greatest_common_divisor(vm_, left, negate(vm_, right)), Magnitude(left).size(),
                                    [&](mpz_ptr result) { mpz_gcd(result, GmpOperand(left), GmpOperand(right)); }));
        }
    });
}

TEST_F(IntegersTest, ModularInverses) {
    run([&] {
        const Integer modulus = shift_left(vm_, kOne, 3100 * kLimbBits);
        const Integer number = random_integer(3100);
        const Integer inverse = modular_inverse(vm_, number, modulus);
        EXPECT_EQ(modulo(vm_, multiply(vm_, number, inverse), modulus).value, kOne.value);
        EXPECT_FALSE(modular_inverse(vm_, subtract(vm_, number, kOne), modulus).value);
    });
}

TEST_F(IntegersTest, ModularPowers) {
    run([&] {
        for (const auto& [modulus_size, exponent_size] : {std::pair<size_t, size_t>{600, 1}, {100, 32}}) {
            const Integer modulus = random_integer(modulus_size);
            const Integer base = random_integer(modulus_size + 1);
            const Integer exponent = random_integer(exponent_size);
            EXPECT_TRUE(
                matches_gmp(modular_power(vm_, base, exponent, modulus).value(), modulus_size, [&](mpz_ptr result) {
                    mpz_powm(result, GmpOperand(base), GmpOperand(exponent), GmpOperand(modulus));
                }));
        }
    });
}

TEST_F(IntegersTest, SquareRootsAtAndJustBelowASquare) {
    run([&] {
        const Integer root = random_integer(LimbArithmetic::kPiece + 5);
        const Integer square = multiply(vm_, root, root);
        EXPECT_EQ(compare_integers(square_root(vm_, square), root), 0);
        EXPECT_EQ(compare_integers(square_root(vm_, subtract(vm_, square, kOne)), subtract(vm_, root, kOne)), 0);
    });
}

TEST_F(IntegersTest, DigitsInEachDirection) {
    run([&] {
        vm_.max_int_digits = 0;
        const Integer sparse = power(vm_, {Value::small_int(10)}, uint64_t{300'000});
        for (const Integer number : {random_integer(15'000), sparse, subtract(vm_, sparse, kOne)}) {
            for (const int base : {8, 10}) {
                std::string expected(Magnitude(number).size() * kLimbBits, '\0');
                const std::string_view text = integer_to_str(vm_, number, base).value()->latin1();
                EXPECT_TRUE(text == mpz_get_str(expected.data(), base, GmpOperand(number)));
                EXPECT_EQ(compare_integers({parse_integer(vm_, text, base).value()}, number), 0);
            }
        }
    });
}

}  // namespace
}  // namespace fathom::integers
