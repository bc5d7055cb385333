// An adaptive merge sort: natural runs, lengthened by binary insertion, merged with galloping in the order of Munro and
// Wild's powersort. No bound on a position rests on the comparisons being consistent.

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/sorting/ordering.h"
#include "runtime/sorting/sorting.h"

namespace fathom::sorting {
namespace {

// Galloping pays while it moves this many entries at a time.
constexpr size_t kGallopStreak = 7;

// Deals the entries out to a power of two of runs, of 32 to 64 each, whose sizes differ by one at most.
class RunSizes {
public:
    explicit RunSizes(size_t count) : count_(count) {
        while (count / runs_ >= 64) runs_ *= 2;
    }

    size_t next() {
        const size_t total = count_ + carried_;
        carried_ = total % runs_;
        return total / runs_;
    }

private:
    size_t count_;
    size_t runs_ = 1;
    size_t carried_ = 0;
};

// The first position in [low, high) where `belongs_before` fails.
template <class Predicate>
size_t bisect(Entries run, size_t low, size_t high, const Predicate& belongs_before) {
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (belongs_before(run[middle])) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// How many entries at the front of the run satisfy `belongs_before`, or how many at its back do not.
template <bool FromFront, class Predicate>
size_t gallop(Entries run, const Predicate& belongs_before) {
    const size_t size = run.size();
    size_t passed = 0;
    size_t probe = 0;
    while (probe < size && belongs_before(run[FromFront ? probe : size - 1 - probe]) == FromFront) {
        passed = probe + 1;
        probe = probe * 2 + 1;
    }
    probe = std::min(probe, size);
    if (FromFront) return bisect(run, passed, probe, belongs_before);
    return size - bisect(run, size - probe, size - passed, belongs_before);
}

class MergeSort {
public:
    MergeSort(Vm& vm, Entries entries, Values keys) : vm_(vm), entries_(entries), keys_(keys) {}

    Status sort() {
        RunSizes shortest(entries_.size());
        for (size_t begin = 0; begin < entries_.size() && !has_raised_;) {
            const Entries rest = entries_.subspan(begin);
            const size_t natural = take_natural_run(rest);
            const size_t size = std::max(natural, std::min(shortest.next(), rest.size()));
            vm_.poll(size);
            insert_each(rest.first(size), natural);
            push_run(begin, size);
            begin += size;
        }
        while (run_count_ > 1 && !has_raised_) {
            const size_t last = run_count_ - 1;
            merge_with_next(last > 1 && runs_[last - 2].size < runs_[last].size ? last - 2 : last - 1);
        }
        return has_raised_ ? Status(Raised{}) : Status();
    }

private:
    struct Run {
        size_t begin;
        size_t size;
        int depth;  // in the merge tree, of the boundary with the next run
    };

    bool is_less(const Entry& left, const Entry& right) {
        if (left.rank != right.rank || keys_.empty()) return left.rank < right.rank;
        return is_key_less(left.position, right.position);
    }

    // Once a comparison has raised, the step in progress runs to its end without making more.
    bool is_key_less(size_t left, size_t right) {
        if (has_raised_) return false;
        vm_.poll();
        const Result<bool> result = precedes(vm_, keys_[left], keys_[right]);
        has_raised_ = result.raised();
        return !has_raised_ && result.value();
    }

    size_t end_of_ascent(Entries rest, size_t end) {
        while (end < rest.size() && !is_less(rest[end], rest[end - 1])) ++end;
        return end;
    }

    // The length of the run at the front. One that descends is turned around, and each stretch of equal entries in it
    // is turned twice, so that they keep their order.
    size_t take_natural_run(Entries rest) {
        size_t end = end_of_ascent(rest, 1);
        if (end == rest.size() || (end > 1 && is_less(rest[0], rest[end - 1]))) return end;

        const auto turn = [&](size_t from, size_t to) {
            if (!has_raised_) std::reverse(rest.data() + from, rest.data() + to);
        };
        turn(0, end);
        size_t first_equal = end;
        for (++end; end < rest.size(); ++end) {
            if (is_less(rest[end], rest[end - 1])) {
                turn(std::exchange(first_equal, end), end);
            } else if (is_less(rest[end - 1], rest[end])) {
                break;
            }
        }
        turn(first_equal, end);
        turn(0, end);
        return end_of_ascent(rest, end);
    }

    void insert_each(Entries run, size_t sorted) {
        for (; sorted < run.size(); ++sorted) {
            const Entry entry = run[sorted];
            size_t place = sorted;
            if (keys_.empty()) {
                // Nobody sees these comparisons, and a scan mispredicts less than a bisection.
                for (; place > 0 && entry.rank < run[place - 1].rank; --place) run[place] = run[place - 1];
            } else {
                place = bisect(run, 0, sorted, [&](const Entry& other) { return !is_less(entry, other); });
                if (has_raised_) return;
                std::copy_backward(run.data() + place, run.data() + sorted, run.data() + sorted + 1);
            }
            run[place] = entry;
        }
    }

    // The first binary digit in which the two runs' midpoints differ, as fractions of the whole.
    int boundary_depth(const Run& left, size_t right_size) const {
        const size_t whole = entries_.size();
        size_t first = 2 * left.begin + left.size;
        size_t second = first + left.size + right_size;
        int depth = 1;
        for (; (first >= whole) == (second >= whole); ++depth) {
            first = first % whole * 2;
            second = second % whole * 2;
        }
        return depth;
    }

    void push_run(size_t begin, size_t size) {
        if (run_count_ > 0) {
            const int depth = boundary_depth(runs_[run_count_ - 1], size);
            while (run_count_ > 1 && runs_[run_count_ - 2].depth > depth) merge_with_next(run_count_ - 2);
            runs_[run_count_ - 1].depth = depth;
        }
        runs_[run_count_++] = {begin, size, 0};
    }

    template <bool FromFront>
    size_t gallop_left_run(Entries left, Entry pivot) {
        return gallop<FromFront>(left, [&](const Entry& entry) { return !is_less(pivot, entry); });
    }
    template <bool FromFront>
    size_t gallop_right_run(Entries right, Entry pivot) {
        return gallop<FromFront>(right, [&](const Entry& entry) { return is_less(entry, pivot); });
    }

    void merge_with_next(size_t index) {
        Entries left = entries_.subspan(runs_[index].begin, runs_[index].size);
        Entries right = entries_.subspan(runs_[index + 1].begin, runs_[index + 1].size);
        runs_[index].size += right.size();
        if (index + 2 < run_count_) runs_[index + 1] = runs_[index + 2];
        --run_count_;
        vm_.poll(left.size() + right.size());

        // The two ends may be in place already.
        left = left.subspan(gallop_left_run<true>(left, right.front()));
        if (left.empty()) return;
        right = right.first(right.size() - gallop_right_run<false>(right, left.back()));
        if (right.empty() || has_raised_) return;
        if (left.size() <= right.size()) {
            merge<true>(left, right);
        } else {
            merge<false>(left, right);
        }
    }

    Entries set_aside(Entries run) {
        if (spare_.size() < run.size()) {
            spare_ = allocate_entries(vm_, std::max(run.size(), std::min(run.size() * 4, entries_.size() / 2)));
        }
        std::copy(run.begin(), run.end(), spare_.begin());
        return spare_.first(run.size());
    }

    // The shorter run is set aside, and the gap is filled from that end. The other run supplies the first entry, and
    // the one set aside the last.
    template <bool FromFront>
    void merge(Entries left, Entries right) {
        Entry* target = FromFront ? left.data() : right.data() + right.size();
        Entries& aside = FromFront ? left : right;
        Entries& staying = FromFront ? right : left;
        aside = set_aside(aside);

        const auto head = [](Entries run) { return FromFront ? run.front() : run.back(); };
        // Says whether there is more to decide.
        const auto take = [&](Entries& run, size_t count) {
            if (!FromFront) target -= count;
            std::memmove(target, (FromFront ? run : run.last(count)).data(), count * sizeof(Entry));
            if (FromFront) target += count;
            run = FromFront ? run.subspan(count) : run.first(run.size() - count);
            return !staying.empty() && aside.size() > 1;
        };
        const auto take_singly = [&] {
            for (size_t aside_streak = 0, staying_streak = 0; aside_streak + staying_streak < gallop_threshold_;) {
                const bool is_staying_next = is_less(head(right), head(left));
                if (!(is_staying_next ? take(staying, 1) : take(aside, 1))) return false;
                aside_streak = is_staying_next ? 0 : aside_streak + 1;
                staying_streak = is_staying_next ? staying_streak + 1 : 0;
            }
            return true;
        };
        const auto take_in_gallops = [&] {
            for (;;) {
                const size_t from_left = gallop_left_run<FromFront>(left, head(right));
                if (!take(left, from_left) || !take(right, 1)) return false;
                const size_t from_right = gallop_right_run<FromFront>(right, head(left));
                if (!take(right, from_right) || !take(left, 1)) return false;
                if (std::max(from_left, from_right) < kGallopStreak) break;
                if (gallop_threshold_ > 1) --gallop_threshold_;
            }
            ++gallop_threshold_;
            return true;
        };

        for (bool has_more = take(staying, 1); has_more;) has_more = take_singly() && take_in_gallops();
        take(staying, staying.size());
        take(aside, aside.size());
    }

    Vm& vm_;
    Entries entries_;
    Values keys_;
    Entries spare_;
    size_t gallop_threshold_ = kGallopStreak;
    size_t run_count_ = 0;
    bool has_raised_ = false;
    Run runs_[66];  // their depths increase, and none exceeds the bits of a size
};

}  // namespace

Status merge_sort(Vm& vm, Entries entries, Values keys) { return MergeSort(vm, entries, keys).sort(); }

}  // namespace fathom::sorting
