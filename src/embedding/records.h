// Between the library's structs and the JSON and options of a batch, where all checking is done.
#pragma once

#include "fathom/session.h"
#include "workers/supervisor/supervisor.h"

namespace fathom::v1 {

std::string to_json(const Job& job);
// As read_session_job() takes it.
std::string to_json(const SessionOptions& options);
// Throws Error.
BatchOptions to_batch_options(const Environment& environment);

Result parse_result(std::string_view json);
std::optional<Status> find_status(std::string_view name);

}  // namespace fathom::v1
