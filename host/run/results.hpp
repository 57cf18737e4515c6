#pragma once

#include "host/engine/experiment.hpp"
#include "host/run/run.hpp"

namespace ecotope {

/// Writes archive.npz, metrics.csv and, last, summary.json, all with the user's sign.
Summary write_results(const fs::path& folder, Experiment& experiment, double seconds);

}  // namespace ecotope
