#include "host/problems/external.hpp"

#include <cmath>
#include <set>

#include "host/parts/start.hpp"

namespace ecotope {
namespace {

constexpr double max_value = 1e30;

bool is_closed(const Range& range) { return std::isfinite(range.upper - range.lower); }

void declare_genes(const Section& section, const ExternalProblem::Options& options,
                   ProblemInfo& info) {
  const size_t listed = std::max({options.bounds.values.size(), options.start.values.size(),
                                  options.categories.values.size(), options.names.size()});
  if (!options.dim && !options.bounds.is_list && options.names.empty() && listed < 2)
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

void declare_columns(const Section& section, const ExternalProblem::Options& options,
                     ProblemInfo& info) {
  if (!options.names.empty() && std::ssize(options.names) != info.dim())
    section.fail("names", "needs one for each gene");
  std::set<std::string> distinct{options.objective, ""};
  distinct.insert(options.names.begin(), options.names.end());
  if (distinct.size() != options.names.size() + 2)
    section.fail("names", "they and the objective's must differ, and not be empty");
  info.gene_names = options.names;
  info.objective_name = options.objective;

  const auto logs = section.expand("log", options.log, info.dim());
  const auto steps = section.expand("step", options.step, info.dim());
  if (std::ranges::count(logs, true) == 0 && std::ranges::max(steps) == 0) return;
  for (int d = 0; d < info.dim(); ++d) {
    if (logs[d] && info.bounds[d].lower < 1e-100) section.fail("log", "needs bounds above 0");
    info.scales.push_back({logs[d], steps[d]});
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
  visit("changing", changing,
        "Your program will announce changes; algorithms made for them take that for granted");
  visit("names", names,
        "Of the inputs' columns, for suggest; by default solution_0, solution_1, ...");
  visit("objective", objective, "The name of the objective's column");
  visit("log", log, "For ego, for all inputs or for each: search on a logarithmic scale");
  visit(
      "step", step,
      "For ego, for all inputs or for each: values are the lower bound plus whole steps; 0 for any",
      0, max_value);
}

ProblemInfo ExternalProblem::describe(const Section& section) {
  const auto options = section.read(Options{});
  ProblemInfo info;
  ProblemSetup setup(info);
  info.sign = options.direction == 0 ? 1 : -1;
  info.objective_dim = options.objectives;
  info.outside = true;
  info.changing = options.changing;
  declare_genes(section, options, info);
  declare_columns(section, options, info);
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
