#include "host/parts/cell_archive.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ecotope {
namespace {

std::vector<Metric> archive_metrics(const ProblemInfo& problem) {
  using Kind = Metric::Kind;
  return {{best_objective_name(problem), Kind::objective},
          {"obj_mean", Kind::objective},
          {"num_elites", Kind::count},
          {"coverage", Kind::real},
          {"qd_score", Kind::objective}};
}

/// One tile takes one launch, and several take five, so a short batch stays whole.
int rows_per_tile(const Device& device, int batch_size) {
  return batch_size <= 2 * device.team_grain() ? batch_size : device.team_grain();
}

}  // namespace

CellArchive::CellArchive(const Context& context, int batch_size, int cells,
                         const CellOptions& options)
    : device_(context.device),
      metrics_(context.metrics),
      first_metric_(metrics_.add(archive_metrics(context.problem))),
      qd_score_offset_(options.qd_score_offset.value_or(0) * context.problem.sign),
      runs_(context.runs),
      batch_size_(batch_size),
      cell_count_(cells),
      tile_rows_(rows_per_tile(device_, batch_size)),
      tile_count_(divide_up(batch_size, tile_rows_)),
      elites_(context.memory, context.problem, runs_, cells),
      totals_(context.memory, runs_),
      slots_(context.memory, runs_, cells),
      bids_(context.memory, runs_, cells),
      cells_(context.memory, runs_, batch_size),
      status_(context.memory, runs_, batch_size),
      value_(context.memory, runs_, batch_size),
      contenders_(context.memory, runs_, batch_size),
      moves_(context.memory, runs_, batch_size),
      tiles_(context.memory, runs_, tile_count_),
      created_(context.memory, runs_, tile_count_),
      created_before_(context.memory, runs_, tile_count_),
      workspace_(context.memory, 1,
                 static_cast<i64>(device_.workspace_bytes({runs_, tile_count_}))) {}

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
  locate(batch, {runs_, batch_size_}, cells_.view());
  const Insertion insertion{.batch = batch,
                            .elites = elites_.view(),
                            .totals = totals_.data(),
                            .metrics = metrics_.current_from(first_metric_),
                            .qd_score_offset = qd_score_offset_,
                            .cell_count = cell_count_,
                            .tile_rows = tile_rows_,
                            .tile_count = tile_count_,
                            .slots = slots_.view(),
                            .bids = bids_.view(),
                            .cells = cells_.view(),
                            .status = status_.view(),
                            .value = value_.view(),
                            .contenders = contenders_.view(),
                            .moves = moves_.view(),
                            .tiles = tiles_.view(),
                            .created = created_.view(),
                            .created_before = created_before_.view()};
  using Step = InsertionStep;
  const Extent tiles{runs_, tile_count_};
  if (tile_count_ == 1) return launch(device_, Insert<Step::all>{insertion}, tiles);
  launch(device_, Insert<Step::bid>{insertion}, tiles);
  launch(device_, Insert<Step::claim>{insertion}, tiles);
  device_.execute(ExclusiveScan{created_.data(), created_before_.data()}, tiles, workspace_.data());
  launch(device_, Insert<Step::commit>{insertion}, tiles);
  launch(device_, Insert<Step::close>{insertion}, {runs_, 1});
}

void CellArchive::state(State& state) {
  elites_.state(state, "archive");
  if (!state.loading()) return;
  elites_.index().download(device_, [&](int /*run*/, std::span<std::byte> bytes) {
    const auto [least, most] = std::ranges::minmax(values_in<int>(bytes));
    state.require(least >= 0 && most < cell_count_, "an elite lies outside the archive");
  });
  launch(device_, IndexElites{elites_.view(), slots_.view(), totals_.data()},
         {runs_, std::ranges::max(elites_.counts())});
}

}  // namespace ecotope
