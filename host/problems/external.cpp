#include "host/problems/external.hpp"

#include <cmath>

#include "host/parts/start.hpp"

namespace ecotope {
namespace {

constexpr double max_value = 1e30;

bool is_closed(const Range& range) { return std::isfinite(range.upper - range.lower); }

void declare_genes(const Section& section, const ExternalProblem::Options& options,
                   ProblemInfo& info) {
  const size_t listed = std::max({options.bounds.values.size(), options.start.values.size(),
                                  options.categories.values.size()});
  if (!options.dim && !options.bounds.is_list && listed < 2)
    section.fail("dim", "is missing; it is the number of genes");
  const auto dim = static_cast<int>(options.dim.value_or(listed));
  section.fill("dim", dim);
  if (!options.tree.empty()) {
    if (options.tree.size() != 3 || options.tree[2] == 0)
      section.fail("tree", "needs three counts, of which the last, the leaves, is at least 1");
    return ProblemSetup(info).tree_genes(dim, {options.tree[0], options.tree[1], options.tree[2]});
  }
  const auto bounds = section.expand("bounds", options.bounds, dim);
  const auto categories = section.expand("categories", options.categories, dim);
  const auto starts =
      options.start.values.empty() ? bounds : section.expand("start", options.start, dim);
  for (int gene = 0; gene < dim; ++gene) {
    if (categories[gene] > 0) {
      info.add_categories(1, categories[gene]);
      continue;
    }
    if (!options.start.values.empty() && !is_closed(starts[gene]))
      section.fail("start", "needs both ends");
    info.add(1, bounds[gene],
             start_within(is_closed(starts[gene]) ? starts[gene] : Range{-1, 1}, bounds[gene]), 0);
  }
}

}  // namespace

void ExternalProblem::Options::parameters(Parameters& visit) {
  visit("dim", dim, "Number of genes; by default as many as there are bounds", 1, 1e7);
  visit("bounds", bounds, "[lower, upper] for all genes or for each; null leaves a side open",
        -max_value, max_value);
  visit("start", start,
        "Where random solutions lie; by default the bounds, or [-1, 1] if they are open",
        -max_value, max_value);
  visit("categories", categories,
        "For all genes or for each: 0 if it is real, else it is a whole number below this", 0,
        4096);
  visit("tree", tree,
        "Makes the genes a tree, with so many functions of two arguments, of one, and leaves", 0,
        1000);
  visit("measure_ranges", measure_ranges, "[lower, upper] of each measure", -max_value, max_value);
  visit("opponent_bounds", opponent_bounds,
        "[lower, upper] of each gene of an opponent, for coevolution", -max_value, max_value);
  visit("objectives", objectives, "Number of objectives", 1, 64);
  visit.choice("direction", direction, "Which way the objective is better", "maximize minimize");
}

ProblemInfo ExternalProblem::describe(const Section& section) {
  const auto options = section.read(Options{});
  ProblemInfo info;
  ProblemSetup setup(info);
  info.sign = options.direction == 0 ? 1 : -1;
  info.objective_dim = options.objectives;
  declare_genes(section, options, info);
  for (const Range& range : options.measure_ranges) {
    if (!is_closed(range) || range.lower == range.upper)
      section.fail("measure_ranges", "each needs two ends, the lower below the upper");
    setup.measure(("measure " + std::to_string(info.measure_dim())).c_str(), range.lower,
                  range.upper);
  }
  for (const Range& range : options.opponent_bounds) {
    if (!is_closed(range)) section.fail("opponent_bounds", "each needs two ends");
    setup.opponent_genes(1, range.lower, range.upper);
  }
  return info;
}

void ExternalProblem::require_evaluator() const {
  section_.fail("name",
                "an external problem needs your program to evaluate it, as in ecotope.run(config, "
                "evaluate=f) in Python");
}

}  // namespace ecotope
