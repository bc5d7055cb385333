// The tests of a job, as read from its line.
#pragma once

#include "judging/batch_job.h"

namespace fathom {

// `fields` are the job's, whose checker has been read. Throws BadRecord.
void read_tests(Fields& fields, BatchJob& job);

}  // namespace fathom
