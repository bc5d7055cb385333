// One interpreter's compiled code: what to observe, what to compile and when, and what to discard. Every decision
// follows from counts, never from time, so a run repeats exactly. docs/native-code.md gives the whole picture.
#pragma once

#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "base/code_space.h"
#include "jit/backend.h"
#include "jit/unit.h"
#include "runtime/internals.h"

namespace fathom::jit {

// While it lives nothing collects or stops the run, so the frames need not be in order, and `malloc` may be used.
class Quiet {
public:
    explicit Quiet(Vm& vm)
        : lenient_(vm), can_collect_(vm.internals().can_collect), could_collect_(std::exchange(can_collect_, false)) {}
    Quiet(const Quiet&) = delete;
    Quiet& operator=(const Quiet&) = delete;
    ~Quiet() { can_collect_ = could_collect_; }

private:
    Budget::Lenient lenient_;
    bool& can_collect_;
    bool could_collect_;
};

// What compiled code may allocate without a collection having its turn.
inline constexpr size_t kQuietRoom = size_t{2} << 20;
inline bool can_allocate_quietly(const Vm& vm) { return !vm.heap.is_collection_due() && vm.has_room_for(kQuietRoom); }

class Tier final : public Attachment {
public:
    explicit Tier(Vm& vm);

    // ---- Running (tier.cpp)

    // Runs compiled code from `start` for as long as there is some, and the innermost frame is above `floor`.
    Instruction* run(Instruction* start, const Frame* floor);
    // The same for the interpreter, with no floor.
    Instruction* offer(Instruction* start);
    Instruction* find_handler_if_raised(Instruction* reached);
    bool refuel();
    bool may_run() {
        return !vm_.is_tracing && !vm_.is_watching && vm_.is_counting() && (vm_.fuel() >= kFuelMargin || refuel()) &&
               vm_.memory_used() + 2 * kQuietRoom < vm_.limits().memory;
    }
    void warm(Code& code, int amount);
    void warm_by_calls(Code& code);
    void observe(const Frame& frame, const Instruction& instruction);
    void start_observing(int instruction_count);
    // Where compiled code finds the entry, whether or not there is one yet. The third is null if there is no room.
    const void* const* entry_of(Site& site) const;
    // The same, for a place that only compiled code will visit, and which had better have code soon.
    const void* const* await_entry(Site& site) const;
    const void* const* entry_for_calls(Code& code);
    const void* entry_that_leaves() const { return stubs_.interpret; }

    // ---- Trust, and the end of code (trust.cpp)

    void note_exit(ExitRecord& record);
    bool renew_trust(Unit& unit);
    void withdraw_trust();
    void discard_users_of(const Code& code);
    void forget_dead(bool is_full_collection);
    void tidy();

    // How the code that has just left wants the interpreter to go on. Null is the innermost frame's instruction.
    Instruction* next = nullptr;
    bool must_interpret = false;
    bool is_at_safepoint = false;
    const char* stack_base = nullptr;  // where the interpreter last entered compiled code
    // Scratch words, which nothing keeps across a collection.
    Value second_item;
    uint64_t forced_exit_count = 0;
    std::vector<Value> made_values;

private:
    bool has_room() const;
    bool can_afford_to_compile() const;
    Profile* profile_of(Code& code);
    Site* find_site(Instruction* start);
    Instruction* take_over(Site& site, Instruction* start);
    Instruction* run_from(Site* site, Instruction* start, const Frame* floor);
    bool consider(Profile& profile, Site& site);
    bool is_ripe(Profile& profile, const Site& site);
    Instruction* enter(Site& site);
    Instruction* pass_on(Value value);
    void note_futile_entry(Profile& profile, Site& site);
    void rest(Profile& profile);
    static void cool(Profile& profile);
    void compile(Profile& profile, Instruction* start);
    void discard(Unit& unit);
    void report(const std::string& text) const;
    std::string describe_place(const Profile& profile, const Site& site) const;

    Vm& vm_;
    CodeSpace space_;
    Stubs stubs_{&next, &must_interpret};
    bool is_usable_;
    std::vector<std::unique_ptr<Profile>> profiles_;
    std::vector<std::unique_ptr<Profile>> dead_profiles_;  // exits may still name them
    std::deque<Unit> units_;
    std::vector<Unit*> trusted_;
    size_t old_unit_count_ = 0;  // of those that have been through a collection
    int instructions_to_observe_ = 0;
    uint64_t observed_count_ = 0;
    uint64_t compiled_node_count_ = 0;
};

// For the dumps.
void write_fully(int descriptor, std::string_view text);

inline Tier& tier_of(Vm& vm) { return static_cast<Tier&>(*vm.internals().tier); }

}  // namespace fathom::jit
