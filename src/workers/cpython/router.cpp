// See router.h.
#include "workers/cpython/router.h"

namespace fathom {

void find_cpython(BatchOptions& options) {
    Job& common = options.setup.common;
    if (options.python.empty()) {
        if (common.engine == Engine::CPython) throw UsageError("--engine cpython needs --python");
        return;
    }
    options.cpython = std::make_shared<CPython>(options.python, options.setup);
    common.handover = options.cpython->offer_handover();
}

Router::Router(const BatchOptions& options, int cancellation)
    : cpython_(options.cpython.get()), fathom_(options.setup, cancellation) {
    if (cpython_ != nullptr) servers_.emplace(*cpython_, cancellation);
}

Reply Router::run(const Request& request) {
    if (!servers_) {
        if (request.job.engine == Engine::CPython) throw BadRecord("the engine cpython needs --python");
        return fathom_.run(request);
    }
    if (request.job.engine == Engine::CPython) return servers_->for_jobs.run(request);
    Request attempt = request;
    Handover& handover = attempt.job.handover;
    handover = request.job.engine == Engine::Any ? cpython_->offer_handover() : Handover{};
    for (int round = 1;; ++round) {
        Reply reply = fathom_.run(attempt);
        const std::vector<std::string>& needs = reply.result.needs;
        if (needs.empty() || !handover.is_possible) return reply;
        if (cpython_->meets_any(needs, servers_->for_probes)) return servers_->for_jobs.run(request);
        note_unmet_needs(handover, needs, round);
    }
}

}  // namespace fathom
