#include "host/outside/archives.hpp"

#include <utility>

#include "kernels/standalone.hpp"
#include "kernels/voronoi.hpp"

namespace ecotope {
namespace {

void gather_rows(Device& device, const DeviceArray& field, const int* slots, int rows, void* out) {
  const Tiling tiling = row_tiling(device);
  launch(
      device,
      GatherRows{reinterpret_cast<const u32*>(field.data), static_cast<i64>(field.row_stride / 4),
                 field.width * static_cast<int>(field.dtype.bytes / 4), slots, rows,
                 static_cast<u32*>(out), tiling},
      {1, tiling.tiles(rows)});
}

}  // namespace

OutsideArchive::OutsideArchive(Device& device, ProblemInfo problem)
    : memory_(device),
      problem_(std::move(problem)),
      run_(memory_, 1),
      solution_gate_(device),
      objective_gate_(device),
      measures_gate_(device) {}

Batch OutsideArchive::take(const InputArray& objective, const InputArray& measures) {
  rows_ = measures.require_columns("measures", problem_.measure_dim());
  if (objective.given()) objective.require_shape("objective", rows_, 1);
  if (rows_ > capacity_ || capacity_ == 0) {
    const int capacity = std::max({rows_, capacity_ + capacity_ / 2, 64});
    capacity_ = 0;  // until there turns out to be room
    objectives_ = {memory_, 1, capacity, 1};
    measures_ = {memory_, 1, capacity, problem_.measure_dim()};
    won_slots_ = {memory_, 1, capacity};
    reserve(capacity);
    memory_.commit();
    capacity_ = capacity;
  }
  const Run run{.live = rows_};
  run_.upload(std::span(&run, 1));
  const Batch batch{run_.data(), {}, objectives_.view(), measures_.view()};
  launch(device(),
         ImportScores{batch, objective_gate_.read(objective), measures_gate_.read(measures),
                      problem_.sign},
         {1, rows_});
  return batch;
}

int OutsideArchive::add(const InputArray& solution, const InputArray& objective,
                        const InputArray& measures) {
  if (solution.given())
    measures.require_shape("measures", solution.require_columns("solution", problem_.dim()),
                           problem_.measure_dim());
  const Strided genes = solution_gate_.read(solution);
  const Batch batch = take(objective, measures);
  if (rows_ == 0) return 0;
  insert(batch);
  const Tiling tiling = heavy_tiling(device());
  launch(device(),
         ImportWinners{genes, rows_, problem_.dim(), won_slots_.data(), elites().view(), tiling},
         {1, solution.given() ? tiling.tiles(rows_) : 0, tiling.rows * 4});
  device().synchronize();
  return rows_;
}

ArchiveSummary OutsideArchive::summary() const {
  const ArchiveTotals sums = totals().download()[0];
  return {elites().counts()[0], sums.objective_sum.value() * problem_.sign,
          sums.best_key == 0 ? std::nan("") : from_ordered_key(sums.best_key) * problem_.sign,
          run_.download()[0].invalid};
}

DeviceArray OutsideArchive::field(std::string_view name) const {
  if (name == "solution") return elites().solution();
  if (name == "measures") return elites().measures();
  return name == "index" ? elites().index() : elites().objective();
}

void OutsideArchive::gather(const DeviceArray& field, std::span<const int> slots, OutputArray out) {
  if (std::ranges::any_of(slots, [&](int slot) { return slot < 0 || slot >= field.rows[0]; }))
    throw std::out_of_range("there is no such elite");
  const Strided given =
      measures_gate_.read({{slots.data(), Element::int32, 1}, {std::ssize(slots)}});
  solution_gate_.write(out, slots.size() * field.width * field.dtype.bytes, [&](void* to) {
    gather_rows(device(), field, static_cast<const int*>(given.data),
                static_cast<int>(slots.size()), to);
  });
}

OutsideCells::OutsideCells(Device& device, ProblemInfo problem, const Section& archive)
    : OutsideArchive(device, std::move(problem)),
      archive_(choose(archive_parts(), archive, "grid").make(archive, context(), {1, true})),
      slots_gate_(device) {
  metrics_.allocate(memory_, 1);
  memory_.commit();
}

void OutsideCells::insert(const Batch& batch) {
  archive_->prepare();
  archive_->add(batch, rows(), won_slots().view());
}

std::pair<std::vector<int>, std::vector<int>> OutsideCells::locate(const InputArray& measures) {
  const Batch batch = take({}, measures);
  archive_->prepare();
  const Buffer<int>& cells = archive_->find_cells(batch, rows());
  std::vector<int> slots(rows());
  slots_gate_.write({slots.data()}, sizeof(int) * rows(), [&](void* out) {
    gather_rows(device(), DeviceArray::of(store().slots()), cells.data(), rows(), out);
  });
  for (int& slot : slots) --slot;
  return {cells.download(rows()), std::move(slots)};
}

DeviceArray OutsideCells::field(std::string_view name) const {
  const bool own = name == "threshold" && store().thresholds().runs() > 0;
  return own ? DeviceArray::of(store().thresholds(), elites().counts())
             : OutsideArchive::field(name);
}

void OutsideCells::state(State& state) {
  if (!state.loading()) archive_->prepare();
  archive_->state(state);
}

std::optional<DeviceArray> OutsideCells::centroids() {
  archive_->prepare();
  return archive_->centroids();
}

OutsideNovelty::OutsideNovelty(Device& device, ProblemInfo problem, int k, double threshold)
    : OutsideArchive(device, std::move(problem)),
      threshold_(static_cast<float>(threshold)),
      archive_(context(), false, {.k = k, .children = 1, .queries = 1}),
      totals_(memory_, 1),
      query_count_(memory_, 1) {
  if (k < 1 || k > max_neighbours)
    throw InputError("k_neighbors must be 1 to " + std::to_string(max_neighbours));
  memory_.commit();
}

void OutsideNovelty::reserve(int rows) {
  archive_.resize_batches(rows, rows);
  nearest_ = {memory_, 1, rows};
  novelty_ = {memory_, 1, rows};
  status_ = {memory_, 1, rows};
}

void OutsideNovelty::search(const Batch& batch, bool with_nearest) {
  archive_.prepare(1);
  const PerRun<int> archived{elites().view().count, 1};
  const PointSet queries = archive_.points(archived, query_count_.view());
  launch(device(), MeasuresAsQueries{batch, queries}, {1, std::max(rows(), 1)});
  const Neighbours neighbours = archive_.search(archive_.points({}, archived),
                                                {.points = queries, .with_indices = with_nearest});
  launch(device(), ListNovelty{neighbours, threshold_, novelty_.data(), nearest_.data()},
         {1, rows()});
}

void OutsideNovelty::insert(const Batch& batch) {
  search(batch, false);
  launch(device(),
         AdmitNovel{batch, novelty_.data(), threshold_, elites().view(), archive_.points({}, {}),
                    totals_.data(), status_.data(), won_slots().data()},
         {1, 1});
}

int OutsideNovelty::measure_novelty(const InputArray& measures) {
  search(take({}, measures), false);
  return rows();
}

std::pair<std::vector<int>, std::vector<int>> OutsideNovelty::locate(const InputArray& measures) {
  search(take({}, measures), true);
  const std::vector<int> nearest = nearest_.download(rows());
  return {nearest, nearest};
}

void OutsideNovelty::state(State& state) {
  archive_.state(state);
  if (!state.loading()) return;
  launch(device(), IndexElites{elites().view(), {}, totals_.data()}, {1, elites().counts()[0]});
}

}  // namespace ecotope
