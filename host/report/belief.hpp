#pragma once

#include "host/config/json.hpp"
#include "host/engine/problem_info.hpp"
#include "host/run/stored_archive.hpp"

namespace ecotope {

/// What the first run of an ego of one input believes at its end: the observations of its last
/// epochs, the posterior's mean and deviation, and functions drawn from it. Null for any other run.
Json belief_of(const Config& config, const ProblemInfo& problem, StoredArchive& archive);

}  // namespace ecotope
