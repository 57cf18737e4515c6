#pragma once

#include <vector>

#include "host/config/config.hpp"

namespace ecotope {

/// Each problem under its first few algorithms, each algorithm on its first few problems, and then
/// awkward settings.
const std::vector<Config>& small_configs();

}  // namespace ecotope
