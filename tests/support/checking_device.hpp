#pragma once

#include "kernels/device.hpp"

namespace ecotope {

/// A CPU device that is as strict as a GPU:
/// - items, teams and team loops run in shuffled order, over poisoned scratch;
/// - host code that touches its memory crashes, and so does a write just past a buffer;
/// - a kernel that holds a host pointer, or passes one of CUDA's limits, throws;
/// - a recording keeps its kernels by value, and refuses copies and allocations.
std::unique_ptr<Device> make_checking_device();

}  // namespace ecotope
