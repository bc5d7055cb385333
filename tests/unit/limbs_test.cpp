// However the work is cut into pieces, the result is what one call into GMP gives.
#include "runtime/numbers/limbs.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace fathom {
namespace {

using Number = std::vector<Limb>;

constexpr size_t kTinyPiece = 8;
constexpr int kTrials = 2000;

class LimbsTest : public testing::Test {
protected:
    // Runs of zeros and ones, which make carries travel far and estimates miss.
    Number random_number(size_t size) {
        Number number(size);
        uint64_t form = 0;
        for (Limb& limb : number) {
            if (random_() % 16 == 0) form = random_() % 3;
            limb = form == 0 ? UINT64_MAX : form == 1 ? 0 : random_();
        }
        number.back() = std::max<Limb>(number.back() >> random_() % kLimbBits, 1);
        return number;
    }

    template <class Check>
    void for_random_pairs(const Check& check) {
        const Stop stop = budget_.run([&] {
            const size_t memory_before = budget_.memory_used();
            for (int trial = 0; trial < kTrials && !HasFailure(); ++trial) {
                const Number longer = random_number(1 + random_() % 300);
                check(longer, random_number(1 + random_() % longer.size()));
            }
            EXPECT_EQ(budget_.memory_used(), memory_before);
        });
        EXPECT_EQ(stop, Stop::None);
    }

    static Number product_of(const Number& longer, const Number& shorter) {
        Number product(longer.size() + shorter.size());
        mpn_mul(product.data(), longer.data(), gmp_size(longer.size()), shorter.data(), gmp_size(shorter.size()));
        return product;
    }

    void check_division(const Number& dividend, const Number& divisor) {
        Number quotient(dividend.size() - divisor.size() + 1, 1);
        Number remainder(divisor.size(), 1);
        Number expected_quotient = quotient;
        Number expected_remainder = remainder;
        mpn_tdiv_qr(expected_quotient.data(), expected_remainder.data(), 0, dividend.data(), gmp_size(dividend.size()),
                    divisor.data(), gmp_size(divisor.size()));
        arithmetic_.divide(quotient.data(), remainder.data(), dividend, divisor);
        EXPECT_EQ(quotient, expected_quotient);
        EXPECT_EQ(remainder, expected_remainder);
    }

    std::mt19937_64 random_{1};
    Budget budget_{Limits{}};
    LimbArithmetic arithmetic_{budget_, kTinyPiece};
};

TEST_F(LimbsTest, CarriesCrossPieces) {
    for_random_pairs([&](const Number& longer, const Number& shorter) {
        Number result(longer.size());
        Number expected(longer.size());
        const mp_size_t size = gmp_size(longer.size());
        EXPECT_EQ(arithmetic_.add(result.data(), longer, shorter),
                  mpn_add(expected.data(), longer.data(), size, shorter.data(), gmp_size(shorter.size())));
        EXPECT_EQ(result, expected);
        EXPECT_EQ(arithmetic_.subtract(result.data(), longer, shorter),
                  mpn_sub(expected.data(), longer.data(), size, shorter.data(), gmp_size(shorter.size())));
        EXPECT_EQ(result, expected);
    });
}

TEST_F(LimbsTest, ShiftsCrossPieces) {
    for_random_pairs([&](const Number& number, const Number& /*unused*/) {
        Number result(number.size());
        Number expected(number.size());
        const auto bits = static_cast<unsigned>(1 + random_() % (kLimbBits - 1));
        EXPECT_EQ(arithmetic_.shift_left(result.data(), number, bits),
                  mpn_lshift(expected.data(), number.data(), gmp_size(number.size()), bits));
        EXPECT_EQ(result, expected);
        arithmetic_.shift_right(result.data(), number, bits);
        mpn_rshift(expected.data(), number.data(), gmp_size(number.size()), bits);
        EXPECT_EQ(result, expected);
    });
}

TEST_F(LimbsTest, ProductsAndSquaresMatch) {
    for_random_pairs([&](const Number& longer, const Number& shorter) {
        for (const Number* other : {&shorter, &longer}) {
            Number product(longer.size() + other->size(), 1);
            arithmetic_.multiply(product.data(), *other, longer);
            EXPECT_EQ(product, product_of(longer, *other));
        }
    });
}

TEST_F(LimbsTest, QuotientsMatch) {
    for_random_pairs([&](const Number& longer, const Number& shorter) {
        check_division(longer, shorter);
        EXPECT_EQ(arithmetic_.remainder(longer, shorter.back()),
                  mpn_mod_1(longer.data(), gmp_size(longer.size()), shorter.back()));
    });
}

TEST_F(LimbsTest, QuotientsMatchAtAndJustBelowAMultiple) {
    for_random_pairs([&](const Number& longer, const Number& shorter) {
        Number multiple = product_of(longer, shorter);
        check_division(multiple, longer);
        mpn_sub_1(multiple.data(), multiple.data(), gmp_size(multiple.size()), 1);
        check_division(multiple, longer);
        check_division(multiple, shorter);
    });
}

TEST_F(LimbsTest, ALimitStopsAProductPartWay) {
    const Number factor = random_number(20000);
    Number product(2 * factor.size());
    budget_.set_limits({.steps = 10000});
    EXPECT_EQ(budget_.run([&] { arithmetic_.multiply(product.data(), factor, factor); }), Stop::Steps);
    EXPECT_LT(budget_.steps(), 20000U);
    EXPECT_EQ(budget_.memory_used(), 0U);
}

}  // namespace
}  // namespace fathom
