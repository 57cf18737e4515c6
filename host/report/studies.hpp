#pragma once

#include "host/config/json.hpp"

namespace ecotope {

/// The folders' runs, grouped by config, each seed once. A group has a label, its runs' summaries,
/// and the median and quartiles of each metric over the evaluations.
Json studies_of(const std::vector<fs::path>& folders);

}  // namespace ecotope
