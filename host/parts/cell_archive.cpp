#include "host/parts/cell_archive.hpp"

#include <fmt/format.h>

namespace ecotope {

CellArchive::CellArchive(const Context& context, ArchiveSetting setting, int cells,
                         const CellOptions& options)
    : device_(context.device),
      extent_{context.runs, setting.batch_size},
      cells_(context.memory, context.runs, setting.batch_size) {
  const double sign = context.problem.sign;
  const double offset = options.qd_score_offset.value_or(0) * sign;
  const double floor = options.threshold_min ? *options.threshold_min * sign : -no_limit;
  const bool anneals = setting.alone ? options.learning_rate && options.threshold_min
                                     : options.learning_rate.value_or(1) < 1;
  stores_.emplace_back(
      context, setting.batch_size, cells,
      CellStore::Rules{offset, floor, anneals ? options.learning_rate : std::nullopt,
                       setting.alone || !anneals});
  if (anneals && !setting.alone)
    stores_.emplace_back(context, setting.batch_size, cells, CellStore::Rules{offset});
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

void CellArchive::reserve(Memory& memory, int rows) {
  extent_.count = rows;
  cells_ = {memory, extent_.runs, rows};
  for (CellStore& store : stores_) store.reserve(memory, rows);
}

const Buffer<int>& CellArchive::find_cells(const Batch& batch, int rows) {
  if (rows > 0) locate(batch, {extent_.runs, rows}, cells_.view());
  return cells_;
}

void CellArchive::add(const Batch& batch, int rows, PerRun<int> won_slots) {
  find_cells(batch, rows);
  for (const CellStore& store : stores_) store.add(batch, rows, cells_.view(), won_slots);
}

void CellArchive::state(State& state) {
  stores_.back().state(state, "archive");
  if (stores_.size() > 1) stores_.front().state(state, "annealed");
}

}  // namespace ecotope
