// What `contend advise` has to say, as the JSON that it prints or makes its text from.
#pragma once

#include "program/advise/job.hpp"
#include "program/record/result_file.hpp"

namespace contend::bench {

// The profile alone, with `measured` false.
Json profile_answer(const KeyFile& file);

// Adds the rankings and the advice from a whole run of `cases`.
void add_advice(Json& answer, const Job& job, const Profile& profile,
                const std::vector<Case>& cases, const Record& record);

}  // namespace contend::bench
