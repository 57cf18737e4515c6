#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "host/stopwatch.hpp"

namespace ecotope {

/// The median of as many repeats as fit in about a second.
inline double median_seconds(const std::function<void()>& work) {
  std::vector<double> times;
  for (double total = 0; total < 1 && times.size() < 200; total += times.back()) {
    const Stopwatch watch;
    work();
    times.push_back(watch.seconds());
  }
  std::ranges::sort(times);
  return times[(times.size() - 1) / 2];
}

}  // namespace ecotope
