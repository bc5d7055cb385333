// Translating a callee in its caller's graph: all of it, or only its ways of returning early.
#include "interpreter/continuation.h"
#include "jit/services.h"
#include "jit/tier.h"
#include "jit/translation/translator.h"
#include "runtime/types/type.h"

namespace fathom::jit {
namespace {

// In instructions, with their caches.
constexpr size_t kLargestInlined = 100;
constexpr size_t kLargestInlinedRecursion = 40;
constexpr size_t kMostInlined = 800;
constexpr int kDeepestInlining = 4;
constexpr size_t kLargestPart = 48;
constexpr size_t kLargestHelper = 12;

bool is_return(Op op) { return op == Op::Return || op == Op::ReturnConstant; }

// Whether it runs about once for each call, and calls nothing but built-ins and tiny functions.
bool is_brief(const Profile& profile, const Instruction& instruction) {
    const Site& site = profile.site_of(instruction);
    const auto is_slight = [&](Value seen) {
        if (seen && seen.is<Code>()) return seen != profile.code && seen.as<Code>().instruction_count <= kLargestHelper;
        return !seen || seen.is<NativeFunction>() || (seen.is<Type>() && seen.as<Type>().is_native);
    };
    const bool is_call = instruction.op >= Op::Call && instruction.op <= Op::CallSpread;
    // The instruction before may do the work of these.
    if (instruction.op == Op::GetIterator || instruction.op == Op::UnpackPair) return true;
    return site.hits != 0 && site.hits <= 5 * profile.sites[0].hits / 2 &&
           (!is_call || std::ranges::all_of(site.seen, is_slight));
}

}  // namespace

bool Translator::should_inline(const Code& callee) const {
    const Profile* profile = callee.profile;
    if (profile == nullptr || profile->sites[0].hits == 0 || site().has_failed(Reason::Depth)) return false;
    if (activation_->depth >= kDeepestInlining) return false;
    // Only what comes before its first suspension runs now.
    if (is_resumable(callee)) return makes_plain_generator(callee);
    int recursions = 0;
    for (const Activation* each = activation_; each != nullptr; each = each->caller)
        recursions += each->profile == profile ? 1 : 0;
    return recursions <= 1 &&
           callee.instruction_count <= (recursions == 0 ? kLargestInlined : kLargestInlinedRecursion) &&
           inlined_size_ + callee.instruction_count <= kMostInlined;
}

// Such as the base case of a recursion, a result that has been remembered, or a loop that ends in its first turn.
std::vector<bool> Translator::plan_partial_inlining(const Code& callee) const {
    Profile* const profile = callee.profile;
    if (profile == nullptr || is_resumable(callee) || site().has_failed(Reason::Depth)) return {};
    if (activation_->depth > kDeepestInlining || inlined_size_ + kLargestPart > kMostInlined) return {};
    const Flow& flow = profile->find_flow();
    const uint32_t end = std::min<uint32_t>(flow.size(), 2 * kLargestPart);
    std::vector<bool> leads_out(callee.instruction_count);
    for (uint32_t rank = end; rank-- > 0;) {
        const uint32_t offset = flow.offset_at(rank);
        if (!is_brief(*profile, callee.entry[offset])) continue;
        leads_out[offset] = is_return(callee.entry[offset].op);
        for_each_successor(callee, offset,
                           [&](uint32_t next) { leads_out[offset] = leads_out[offset] || leads_out[next]; });
    }
    std::vector<bool> part(callee.instruction_count);
    part[0] = leads_out[0];
    size_t size = 0;
    int returns = 0;
    for (uint32_t rank = 0; rank < end; ++rank) {
        const uint32_t offset = flow.offset_at(rank);
        if (!part[offset]) continue;
        ++size;
        if (is_return(callee.entry[offset].op)) returns += profile->sites[offset].hits;
        for_each_successor(callee, offset, [&](uint32_t next) {
            part[next] = part[next] || (leads_out[next] && flow.rank_of(next) > rank);
        });
    }
    return size != 0 && size <= kLargestPart && 4 * returns >= profile->sites[0].hits ? part : std::vector<bool>();
}

void Translator::inline_call(Code& callee, Node* closure, const Call& call, Node* continuation,
                             std::vector<bool> part) {
    require_frame_room(callee, call.first, Reason::Depth);
    if (!is_reachable()) return;
    inlined_size_ += !part.empty()          ? static_cast<size_t>(std::ranges::count(part, true)) + callee.local_count
                     : is_resumable(callee) ? callee.local_count
                                            : callee.instruction_count;
    pass_arguments(callee, call);
    forget_registers_from(call.first + static_cast<int>(callee.local_count));
    Instruction* const present = instruction_;
    Label* const otherwise = std::exchange(otherwise_, nullptr);
    refer_to(&callee);
    walk(*graph_.arena.make<Activation>(activation_, callee.profile, present, call.first, activation_->depth + 1,
                                        closure, continuation),
         callee.entry, std::move(part));
    instruction_ = present;
    otherwise_ = otherwise;
}

// The inlined frame becomes a real one, and goes on in the unit that starts at the present instruction.
void Translator::call_rest_of_function() {
    publish_frames();
    Node* const result = enter_compiled({}, tier_of(vm_).await_entry(site()));
    resume_walk(*walk_->caller, [&] {
        require_or_catch({Condition::NotEqual, result, word(0)}, services::catch_up, Exit{.exists = true});
    });
    store(in_vm(&vm_.execution.frame), frame_at(activation_->depth - 1));
    return_to_caller(result, true);
}

// continuation.h says what each kind of call does with the result.
void Translator::return_to_caller(Node* value, bool are_frames_published) {
    const Activation& callee = *activation_;
    const Value continuation = value_of(callee.continuation);
    const bool is_initializer = !callee.continuation->is_constant();
    if (is_initializer) require_kind(value, kNone, Reason::Value);
    if (continuation == kFinishComparison) value = require_kind(value, kBool, Reason::Value);
    if (continuation == kFinishBinaryOperation && (kinds_of(value) & kOtherImmediate) != 0) {
        require({Condition::NotEqual, value, constant(Value::not_implemented())}, Reason::Value);
    }
    forget_registers_from(callee.first_register);
    resume_walk(*walk_->caller, [&] {
        if (are_frames_published) {
            set(absolute(instruction_->a), value);
            go_on_published(following(instruction_), Ending::Resume);
        } else if (continuation == kFinishComparison) {
            conclude({Condition::Equal, value, constant(Value::boolean(true))});
        } else if (continuation == kDiscardResult) {
            next();
        } else {
            finish(is_initializer ? callee.continuation : value);
        }
    });
}

void Translator::resume_walk(Walk& outer, FunctionRef<void()> compose) {
    vm_.guard_stack();
    Instruction* const present = instruction_;
    Walk* const own = std::exchange(walk_, &outer);
    for (; activation_ != outer.activation; activation_ = activation_->caller) instruction_ = activation_->call;
    compose();
    walk_ = own;
    activation_ = own->activation;
    instruction_ = present;
}

}  // namespace fathom::jit
