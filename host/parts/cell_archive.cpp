#include "host/parts/cell_archive.hpp"

#include <fmt/format.h>

namespace ecotope {

CellArchive::CellArchive(const Context& context, int batch_size, int cells,
                         const CellOptions& options)
    : device_(context.device),
      extent_{context.runs, batch_size},
      cells_(context.memory, context.runs, batch_size) {
  const double sign = context.problem.sign;
  const double offset = options.qd_score_offset.value_or(0) * sign;
  const double floor = options.threshold_min ? *options.threshold_min * sign : -no_limit;
  stores_.emplace_back(context, batch_size, cells,
                       CellStore::Rules{offset, floor, options.learning_rate});
  if (options.learning_rate < 1)
    stores_.emplace_back(context, batch_size, cells, CellStore::Rules{offset});
}

void CellArchive::require_one_for_each_measure(const Section& section, const char* key, size_t size,
                                               const ProblemInfo& problem) {
  if (size == problem.measure_ranges.size()) return;
  section.fail(key, fmt::format("has {} entries, but the problem has {} measures", size,
                                problem.measure_dim()));
}

void CellArchive::check_ranges(const Section& section, const std::vector<Range>& ranges,
                               const ProblemInfo& problem) {
  require_one_for_each_measure(section, "ranges", ranges.size(), problem);
  for (const Range& range : ranges) {
    if (!std::isnormal(range.upper - range.lower))
      section.fail("ranges", "each needs two finite ends, the lower below the upper");
  }
}

void CellArchive::add(const Batch& batch) {
  locate(batch, extent_, cells_.view());
  for (const CellStore& store : stores_) store.add(batch, cells_.view());
}

void CellArchive::state(State& state) {
  stores_.back().state(state, "archive");
  if (stores_.size() > 1) stores_.front().state(state, "annealed");
}

}  // namespace ecotope
