#include "host/parts/cell_store.hpp"

#include <algorithm>
#include <bit>

#include "kernels/thresholds.hpp"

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

CellStore::CellStore(const Context& context, int batch_size, int cells, Rules rules)
    : device_(context.device),
      problem_(context.problem),
      metrics_(context.metrics),
      rules_(rules),
      first_metric_(rules.reports ? metrics_.add(archive_metrics(context.problem)) : 0),
      runs_(context.runs),
      cell_count_(cells),
      elites_(context.memory, context.problem, runs_, cells),
      totals_(context.memory, runs_),
      slots_(context.memory, runs_, cells),
      bids_(context.memory, runs_, cells) {
  if (has_thresholds()) {
    thresholds_ = {context.memory, runs_, cells};
    sorted_count_ = {context.memory, runs_};
  }
  reserve(context.memory, batch_size);
}

void CellStore::reserve(Memory& memory, int rows) {
  const int tiles = divide_up(rows, rows_per_tile(device_, rows));
  status_ = {memory, runs_, rows};
  value_ = {memory, runs_, rows};
  contenders_ = {memory, runs_, rows};
  moves_ = {memory, runs_, rows};
  tiles_ = {memory, runs_, tiles};
  created_ = {memory, runs_, tiles};
  created_before_ = {memory, runs_, tiles};
  workspace_ = {memory, 1, static_cast<i64>(device_.workspace_bytes({runs_, tiles}))};
  if (has_thresholds()) by_cell_ = {memory, runs_, rows};
}

void CellStore::add(const Batch& batch, int rows, PerRun<int> cells, PerRun<int> won_slots) const {
  const int tile_rows = rows_per_tile(device_, rows);
  const Insertion insertion{
      .batch = batch,
      .elites = elites_.view(),
      .totals = totals_.data(),
      .metrics = rules_.reports ? metrics_.current_from(first_metric_) : PerRun<double>{},
      .qd_score_offset = rules_.qd_score_offset,
      .floor = rules_.floor,
      .thresholds = thresholds_.view(),
      .cell_count = cell_count_,
      .tile_rows = tile_rows,
      .tile_count = divide_up(rows, tile_rows),
      .slots = slots_.view(),
      .bids = bids_.view(),
      .cells = cells,
      .status = status_.view(),
      .value = value_.view(),
      .won_slots = won_slots,
      .contenders = contenders_.view(),
      .moves = moves_.view(),
      .tiles = tiles_.view(),
      .created = created_.view(),
      .created_before = created_before_.view()};
  insert(insertion);
  if (!has_thresholds()) return;
  const Extent extent{runs_, rows};
  launch(device_,
         KeyByCell{insertion, by_cell_.keys.view(), by_cell_.values.view(), sorted_count_.data()},
         extent);
  by_cell_.sort(sorted_count_.data(),
                static_cast<int>(std::bit_width(static_cast<u32>(cell_count_))));
  launch(device_,
         RaiseThresholds{insertion, by_cell_.sorted_keys.view(), by_cell_.sorted_values.view(),
                         rules_.learning_rate.value_or(1)},
         extent);
}

void CellStore::insert(const Insertion& insertion) const {
  using Step = InsertionStep;
  const Extent tiles{runs_, insertion.tile_count};
  if (tiles.count == 1) return launch(device_, Insert<Step::all>{insertion}, tiles);
  launch(device_, Insert<Step::bid>{insertion}, tiles);
  launch(device_, Insert<Step::claim>{insertion}, tiles);
  device_.execute(ExclusiveScan{created_.data(), created_before_.data()}, tiles, workspace_.data());
  launch(device_, Insert<Step::commit>{insertion}, tiles);
  launch(device_, Insert<Step::close>{insertion}, {runs_, 1});
}

void CellStore::state(State& state, const std::string& name) {
  elites_.state(state, name);
  if (has_thresholds()) state(name + "/threshold", DeviceArray::of(thresholds_, elites_.counts()));
  if (!state.loading()) return;
  require_trees(state, device_, elites_, problem_);
  elites_.index().download(device_, [&](int /*run*/, std::span<std::byte> bytes) {
    const auto [least, most] = std::ranges::minmax(values_in<int>(bytes));
    state.require(least >= 0 && most < cell_count_, "an elite lies outside the archive");
  });
  launch(device_, IndexElites{elites_.view(), slots_.view(), totals_.data()},
         {runs_, std::ranges::max(elites_.counts())});
}

}  // namespace ecotope
