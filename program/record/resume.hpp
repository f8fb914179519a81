// Whether an earlier run may be continued: only by the same build, on the same card.
#pragma once

#include <string>

#include "program/run/supervisor.hpp"

namespace contend::bench {

// A context marked partial, with the digests of the program, the cases and the card.
Json mark_unfinished(Json context, const Plan& plan);

// Why `earlier` cannot go on as the run that `context` and `plan` describe. Empty if it can.
std::string why_not_resume(const Record& earlier, const Json& context, const Plan& plan);

}  // namespace contend::bench
