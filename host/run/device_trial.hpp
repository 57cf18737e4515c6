#pragma once

#include "host/run/run.hpp"

namespace ecotope {

/// Small work can be quicker on the CPU, as a GPU takes microseconds for each launch. This tries a
/// few generations on both. It gives the reason if the CPU should be taken, and otherwise nothing.
std::string reason_for_cpu(const Config& config, Device& gpu, Device& cpu);

}  // namespace ecotope
