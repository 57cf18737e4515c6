// What a noisy run's archive is really worth (Flageat and Cully 2023): each elite is evaluated many
// times, and goes by its means into an empty archive.
#pragma once

#include "host/run/matrices.hpp"

namespace ecotope {

/// JSON with each run's corrected metrics, given the means for every row of its archive.npz.
std::string corrected_metrics(const fs::path& folder, const Scores& means);
/// With the run's own problem, and random numbers that the run never drew.
std::string reevaluate(const fs::path& folder, int samples, DeviceOptions device = {});

}  // namespace ecotope
