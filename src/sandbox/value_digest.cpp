#include "sandbox/value_digest.h"

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include <cmath>
#include <utility>

#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/numbers/numbers.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

constexpr size_t kLargeSize = 4096;
constexpr int kDeepest = 50;

// A small int is its own word, which none of these can be.
enum Tag : uint64_t { kNone = 2, kFloat = 4, kBigInt = 6, kStr = 8, kList = 10, kTuple = 12 };

class Digester {
public:
    explicit Digester(Vm& vm) : vm_(vm) {}

    // False for a value that has no digest.
    bool add(Value value, int depth) {
        vm_.guard_stack();
        if (value.is_bool()) value = Value::small_int(value.as_bool() ? 1 : 0);
        if (is_exact_float(value)) return add_float(float_value(value));
        if (value.is_exactly<List>()) return add_items(kList, value.as<List>().values(), depth);
        if (value.is_exactly<Tuple>()) return add_items(kTuple, value.as<Tuple>().values(), depth);
        if (value.is_small_int()) {
            add_integer(value.as_small_int());
        } else if (value.is_none()) {
            add_word(kNone);
        } else if (value.is_exactly<Str>()) {
            add_bytes(kStr, value.as<Str>().width, value.as<Str>().data, value.as<Str>().byte_size());
        } else if (value.is_exactly<BigInt>()) {
            const BigInt& number = value.as<BigInt>();
            add_bytes(kBigInt, number.is_negative() ? 1 : 0, number.limbs(), number.size() * sizeof(uint64_t));
        } else {
            return false;
        }
        return true;
    }

    Str* finish() {
        if (size_ + count_ * sizeof(uint64_t) < kLargeSize) return nullptr;
        flush();
        const XXH128_hash_t hash = XXH3_128bits_digest(&state_);
        return format_text(vm_, "{x}-{x}", hash.high64, hash.low64);
    }

private:
    bool add_items(Tag tag, Values items, int depth) {
        if (depth == kDeepest) return false;
        add_word(tag);
        add_word(items.size());
        vm_.poll(1 + items.size() / 8);
        for (const Value item : items) {
            if (item.is_small_int()) {
                add_integer(item.as_small_int());
            } else if (!add(item, depth + 1)) {
                return false;
            }
        }
        return true;
    }

    bool add_float(double number) {
        if (std::isnan(number)) return false;
        if (std::abs(number) < 0x1p61 && number == std::trunc(number)) {
            add_integer(static_cast<int64_t>(number));
        } else {
            add_word(kFloat);
            add_word(std::bit_cast<uint64_t>(number));
        }
        return true;
    }

    void add_integer(int64_t number) { add_word(static_cast<uint64_t>(number) << 1 | 1); }

    void add_word(uint64_t word) {
        if (count_ == std::size(words_)) flush();
        words_[count_++] = word;
    }

    void add_bytes(Tag tag, uint64_t form, const void* bytes, size_t size) {
        for (const uint64_t word : {uint64_t{tag}, form, uint64_t{size}}) add_word(word);
        flush();
        vm_.poll_bytes(size);
        update(bytes, size);
    }

    void flush() { update(words_, std::exchange(count_, 0) * sizeof(uint64_t)); }

    void update(const void* bytes, size_t size) {
        if (size_ == 0) XXH3_128bits_reset(&state_);
        XXH3_128bits_update(&state_, bytes, size);
        size_ += size;
    }

    Vm& vm_;
    size_t size_ = 0;
    size_t count_ = 0;
    uint64_t words_[256] = {};
    XXH3_state_t state_{};
};

}  // namespace

Str* digest_if_large(Vm& vm, Value value) {
    if (!value.is_object()) return nullptr;
    Digester digester(vm);
    return digester.add(value, 0) ? digester.finish() : nullptr;
}

}  // namespace fathom
