// A user's table of trials.
#pragma once

#include "host/gp/advisor.hpp"

namespace ecotope {

struct TrialTable {
  Timeline timeline;
  std::vector<std::string> input_names;  ///< as the table writes them
  std::string objective_name;
};

/// When the next trial runs; by default with the table's latest. At most one may be given.
struct NextTrial {
  std::optional<i64> epoch;
  std::string time;  ///< a number, or an ISO date
};

TrialTable load_trials(const fs::path& path, const ProblemInfo& problem, const NextTrial& next);

}  // namespace ecotope
