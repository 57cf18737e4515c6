// problem.json: what readers of a run folder need to know of its problem, without building it.
#pragma once

#include "host/engine/problem_info.hpp"

namespace ecotope {

void save_description(const fs::path& folder, const ProblemInfo& problem);
/// Its genes are only counted.
ProblemInfo load_description(const fs::path& folder);

}  // namespace ecotope
