#pragma once

#include <ostream>

#include "host/gp/trial_table.hpp"
#include "host/run/run.hpp"

namespace ecotope {

struct Suggestion {
  std::vector<std::string> columns;
  std::vector<double> values;  ///< row-major
  bool finished = false;       ///< no more trials are needed, and this is the best one

  void print(std::ostream& out) const;
};

/// The next trials for a table of earlier ones, or the best setting with its predicted value and
/// 95% interval.
Suggestion suggest(const Config& config, const fs::path& table, Advisor::Question question,
                   const NextTrial& next = {}, DeviceOptions device = {});
/// The same, for trials in memory.
Suggestion suggest(const Config& config, Timeline trials, Advisor::Question question,
                   DeviceOptions device = {});

}  // namespace ecotope
