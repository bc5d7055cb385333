// What the Host learns of a program: what it lacked, whether another engine should have it, and whether it cheated.
#include <algorithm>

#include "sandbox/sandbox_host.h"

namespace fathom {
namespace {

// These lie outside the memory budget.
constexpr size_t kLongestSentence = 1000;
constexpr size_t kMostNeeds = 200;

void keep_first(std::string& kept, std::string_view text) {
    if (kept.empty()) kept = text.substr(0, kLongestSentence);
}

}  // namespace

void SandboxHost::take_findings(RunResult& result) {
    result.unsupported = std::exchange(unsupported_, {});
    result.suspect = std::exchange(suspect_, {});
    result.needs = std::exchange(needs_, {});
    if (!missing_module_.empty()) result.missing_module = std::exchange(missing_module_, {});
}

void SandboxHost::note_lack(const Lack& lack) {
    keep_first(unsupported_, lack.sentence);
    keep_first(missing_module_, lack.module);
    if (lack.need.empty() || (lack.needs_newer_python && !job_->handover.is_python_newer)) return;
    if (has_changed_grant_ || (output_ != nullptr && output_->has_touched_streams())) return;
    foresee_need(lack.need);
    hand_over_foreseen();
}

void SandboxHost::foresee_need(std::string_view need) {
    const auto is_in = [&](const std::vector<std::string>& list) {
        return std::ranges::find(list, need) != list.end();
    };
    if (!job_->handover.is_possible || need.size() > kLongestSentence || needs_.size() == kMostNeeds) return;
    if (!is_in(job_->handover.unmet_needs) && !is_in(needs_)) needs_.emplace_back(need);
}

bool SandboxHost::must_foresee() const {
    const auto is_writable = [](const Grant& grant) { return grant.access == Access::Write; };
    return job_->handover.is_possible && (output_ != nullptr || std::ranges::any_of(job_->grants, is_writable));
}

void SandboxHost::hand_over_foreseen() {
    if (needs_.empty()) return;
    if (output_ != nullptr) output_->discard();
    budget_->stop(Stop::None);
}

void SandboxHost::accuse(std::string_view sentence) { keep_first(suspect_, sentence); }

}  // namespace fathom
