// A file's contents in a job or a result: a string if they are UTF-8, and otherwise {"base64": ...}.
#pragma once

#include "records/json.h"

namespace fathom {

std::string describe_contents(const std::string& bytes);
// Of a string or an object. `place` names it in messages. Throws BadRecord.
std::string read_contents(Json contents, const std::string& place);

}  // namespace fathom
