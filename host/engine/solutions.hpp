#pragma once

#include <span>

#include "host/engine/problem_info.hpp"

namespace ecotope {

/// Refuses a gene that is not finite, or that is none of its categories. `source` is for messages.
void check_solutions(std::span<const float> genes, const ProblemInfo& problem,
                     const fs::path& source);

/// Row-major, from any of the files that load_rows takes.
std::vector<float> load_solutions(const fs::path& path, const ProblemInfo& problem);

}  // namespace ecotope
