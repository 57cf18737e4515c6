#include "host/parts/cvt_archive.hpp"

#include "host/files/rows.hpp"
#include "host/neighbours/k_means.hpp"
#include "kernels/voronoi.hpp"

namespace ecotope {

CvtArchive::Plan CvtArchive::read(const Section& section, const ProblemInfo& problem) {
  Plan plan{read_cell_options(section, problem, Options{})};
  Options& options = plan.options;
  if (!options.file.path.empty()) {
    plan.given = load_rows(options.file.path, {"centroids", "measures", problem.measure_dim()});
    options.cells = static_cast<int>(plan.given.size() / problem.measure_dim());
    return plan;
  }
  for (const Range& range : options.ranges) {
    if (std::max(-range.lower, range.upper) > 1e15) section.fail("ranges", "must lie within ±1e15");
  }
  options.samples =
      options.samples.value_or(std::clamp<i64>(10LL * options.cells, 100'000, max_points));
  section.fill("samples", *options.samples);
  if (*options.samples < options.cells)
    section.fail("samples", "must be at least as many as the centroids");
  return plan;
}

CvtArchive::CvtArchive(const Section& section, const Context& context, ArchiveSetting setting)
    : CvtArchive(read(section, context.problem), context, setting) {}

CvtArchive::CvtArchive(Plan plan, const Context& context, ArchiveSetting setting)
    : CellArchive(context, setting, plan.options.cells, plan.options),
      options_(plan.options),
      dim_(context.problem.measure_dim()),
      placed_(!plan.given.empty()),
      query_count_(context.memory, context.runs),
      centroids_(placed_ ? PointTable(device(), plan.given, dim_)
                         : PointTable(context.memory, options_.cells, dim_)) {
  declare_search(context.memory, setting.batch_size);
}

void CvtArchive::declare_search(Memory& memory, int rows) {
  const int runs = query_count_.runs();
  queries_ = {memory, runs, i64{rows} * round_up(dim_, 4)};
  search_ =
      std::make_unique<NeighbourSearch>(memory, NeighbourSearch::Sizes{.runs = runs,
                                                                       .dim = dim_,
                                                                       .k = 1,
                                                                       .queries = rows,
                                                                       .settled = options_.cells,
                                                                       .shared_points = true});
  indexed_ = false;
}

void CvtArchive::reserve(Memory& memory, int rows) {
  CellArchive::reserve(memory, rows);
  declare_search(memory, rows);
}

void CvtArchive::prepare() {
  if (!placed_) {
    place_by_k_means(device(), centroids_, options_.ranges,
                     static_cast<int>(options_.samples.value_or(0)), options_.seed);
  }
  if (!indexed_) search_->settle(centroids_.view());
  placed_ = indexed_ = true;
}

void CvtArchive::state(State& state) {
  CellArchive::state(state);
  placed_ |= state.loading();
  state.shared("archive/centroids", centroids_.array());
  if (!state.loading()) return;
  centroids_.array().download(device(), [&](int /*run*/, std::span<std::byte> bytes) {
    for (const float x : values_in<float>(bytes))
      state.require(as_coordinate(x) == x, "a centroid is not finite");
  });
}

void CvtArchive::locate(const Batch& batch, Extent extent, PerRun<int> cells) {
  const PointSet queries{queries_.view(), dim_, {}, query_count_.view()};
  launch(device(), MeasuresAsQueries{batch, queries}, extent);
  launch(device(), ListNeighbours{search_->search(centroids_.view(), {queries}), cells}, extent);
}

}  // namespace ecotope
