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
      first_metric_(has_thresholds() ? 0 : metrics_.add(archive_metrics(context.problem))),
      runs_(context.runs),
      batch_size_(batch_size),
      cell_count_(cells),
      tile_rows_(rows_per_tile(device_, batch_size)),
      tile_count_(divide_up(batch_size, tile_rows_)),
      elites_(context.memory, context.problem, runs_, cells),
      totals_(context.memory, runs_),
      slots_(context.memory, runs_, cells),
      bids_(context.memory, runs_, cells),
      status_(context.memory, runs_, batch_size),
      value_(context.memory, runs_, batch_size),
      contenders_(context.memory, runs_, batch_size),
      moves_(context.memory, runs_, batch_size),
      tiles_(context.memory, runs_, tile_count_),
      created_(context.memory, runs_, tile_count_),
      created_before_(context.memory, runs_, tile_count_),
      workspace_(context.memory, 1,
                 static_cast<i64>(device_.workspace_bytes({runs_, tile_count_}))) {
  if (!has_thresholds()) return;
  thresholds_ = {context.memory, runs_, cells};
  sorted_count_ = {context.memory, runs_};
  by_cell_ = {context.memory, runs_, batch_size};
}

void CellStore::add(const Batch& batch, PerRun<int> cells) const {
  const Insertion insertion{
      .batch = batch,
      .elites = elites_.view(),
      .totals = totals_.data(),
      .metrics = has_thresholds() ? PerRun<double>{} : metrics_.current_from(first_metric_),
      .qd_score_offset = rules_.qd_score_offset,
      .floor = rules_.floor,
      .thresholds = thresholds_.view(),
      .cell_count = cell_count_,
      .tile_rows = tile_rows_,
      .tile_count = tile_count_,
      .slots = slots_.view(),
      .bids = bids_.view(),
      .cells = cells,
      .status = status_.view(),
      .value = value_.view(),
      .contenders = contenders_.view(),
      .moves = moves_.view(),
      .tiles = tiles_.view(),
      .created = created_.view(),
      .created_before = created_before_.view()};
  insert(insertion);
  if (!has_thresholds()) return;
  const Extent rows{runs_, batch_size_};
  launch(device_,
         KeyByCell{insertion, by_cell_.keys.view(), by_cell_.values.view(), sorted_count_.data()},
         rows);
  by_cell_.sort(sorted_count_.data(),
                static_cast<int>(std::bit_width(static_cast<u32>(cell_count_))));
  launch(device_,
         RaiseThresholds{insertion, by_cell_.sorted_keys.view(), by_cell_.sorted_values.view(),
                         rules_.learning_rate},
         rows);
}

void CellStore::insert(const Insertion& insertion) const {
  using Step = InsertionStep;
  const Extent tiles{runs_, tile_count_};
  if (tile_count_ == 1) return launch(device_, Insert<Step::all>{insertion}, tiles);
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
