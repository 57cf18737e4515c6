#include "host/swarms/multi_population.hpp"

#include "host/parts/start.hpp"

namespace ecotope {
namespace {

/// The bounds, or the random start where they are open.
Range box_of(const ProblemInfo& problem, int gene) {
  const Range& bounds = problem.bounds[gene];
  return std::isfinite(bounds.upper - bounds.lower) ? bounds : problem.start[gene];
}

double mean_width(const ProblemInfo& problem) {
  double sum = 0;
  for (int gene = 0; gene < problem.dim(); ++gene)
    sum += box_of(problem, gene).upper - box_of(problem, gene).lower;
  return sum / problem.dim();
}

}  // namespace

double FlockAlgorithm::width_of(const Section& section, const ProblemInfo& problem) {
  if (problem.has_categories() || problem.dim() > 10000)
    section.fail("name", "needs up to 10,000 genes that are real numbers");
  for (int gene = 0; gene < problem.dim() && problem.outside; ++gene) {
    if (box_of(problem, gene) != problem.bounds[gene])
      section.fail("name", "needs both bounds of every gene");
  }
  const double width = mean_width(problem);
  if (width < 1e-15 || width > 1e15)
    section.fail("name", "needs genes whose mean range is 1e-15 to 1e15");
  return width;
}

FlockAlgorithm::FlockAlgorithm(const Context& context, FlockSizes sizes)
    : context_(context),
      first_metric_(
          context.metrics.add({{best_objective_name(context.problem), Metric::Kind::objective},
                               {"populations", Metric::Kind::count}})),
      sizes_(sizes),
      width_(static_cast<float>(mean_width(context.problem))),
      rows_(context.memory, context.runs,
            i64{round_up(sizes.rows, max_lanes)} * (2 + 2 * context.problem.dim())),
      notes_(context.memory, context.runs, i64{2} * sizes.groups * context.problem.dim()),
      workspace_(context.memory, context.runs, sizes.workspace),
      memories_(context.memory, context.problem, context.runs, sizes.rows),
      // One more, which particles in no group point to.
      bests_(context.memory, context.problem, context.runs, sizes.groups + 1),
      retired_(context.memory, context.problem, context.runs, sizes.retired),
      counters_(context.memory, context.runs),
      groups_(context.memory, context.runs, sizes.groups) {
  std::vector<GeneRange> box;
  std::vector<float> stretch;
  for (int gene = 0; gene < context.problem.dim(); ++gene) {
    const Range range = box_of(context.problem, gene);
    box.push_back({static_cast<float>(range.lower), static_cast<float>(range.upper)});
    stretch.push_back(
        box.back().upper > box.back().lower ? width_ / (box.back().upper - box.back().lower) : 0);
  }
  box_ = {context.device, box};
  stretch_ = {context.device, stretch};
}

swarms::Flocks FlockAlgorithm::view(const Batch& batch) const {
  return {batch,
          {box_.data(), stretch_.data(), batch.dim, width_},
          {rows_.data(), round_up(sizes_.rows, max_lanes), 2 + 2 * batch.dim},
          memories_.view(),
          bests_.view(),
          retired_.view(),
          counters_.data(),
          groups_.view(),
          notes_.view(),
          workspace_.view()};
}

void FlockAlgorithm::state(State& state) {
  memories_.state(state, "memories");
  bests_.state(state, "bests");
  retired_.state(state, "retired");
  state("counters", DeviceArray::records<i64>(counters_));
  state("groups", DeviceArray::records<double>(groups_));
  state("rows", DeviceArray::of(rows_));
  state("notes", DeviceArray::of(notes_));
  for (const swarms::Counters& own : counters_.download())
    state.require(own.particles >= 0 && own.particles <= own.rows && own.rows <= sizes_.rows,
                  "a count of particles is out of range");
}

}  // namespace ecotope
