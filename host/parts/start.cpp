#include "host/parts/start.hpp"

#include <algorithm>
#include <utility>

#include "host/engine/solutions.hpp"
#include "kernels/tree_breeding.hpp"

namespace ecotope {

Range start_within(Range start, Range bounds) {
  const double width = start.upper - start.lower;
  if (start.upper <= bounds.lower) start = {bounds.lower, bounds.lower + width};
  if (start.lower >= bounds.upper) start = {bounds.upper - width, bounds.upper};
  return {std::max(start.lower, bounds.lower), std::min(start.upper, bounds.upper)};
}

Buffer<GeneRange> start_ranges(const Context& context, const std::vector<Range>& bounds) {
  const ProblemInfo& problem = context.problem;
  std::vector<GeneRange> ranges(problem.dim());
  for (int gene = 0; gene < problem.dim(); ++gene) {
    const Range range = start_within(problem.start[gene], bounds[gene]);
    ranges[gene] = {static_cast<float>(range.lower), static_cast<float>(range.upper),
                    problem.categories[gene] > 0};
  }
  return {context.device, ranges};
}

void RandomSolutions::draw(const Batch& batch, RowShare rows, const StartPlan& start,
                           When when) const {
  if (tree_) {
    launch(device_, DrawTrees{batch, start, when, rows, *tree_}, {runs_, rows.end - rows.begin});
  } else {
    launch(device_, DrawUniform{batch, start, when, rows, ranges_.data()}, {runs_, rows.rows()});
  }
}

Start::Start(const Section& section, const Options& options, const Context& context, int batch_size,
             int default_random, const std::vector<Range>& bounds)
    : device_(context.device), extent_{context.runs, batch_size}, random_(context, bounds) {
  const int dim = context.problem.dim();
  if (!options.initial_solutions.path.empty()) {
    unsent_ = load_solutions(options.initial_solutions.path, context.problem);
    for (size_t i = 0; i < unsent_.size(); ++i) {
      const Range& range = bounds[i % dim];
      unsent_[i] = static_cast<float>(std::clamp<double>(unsent_[i], range.lower, range.upper));
    }
    given_count_ = std::ssize(unsent_) / dim;
    given_ = {context.memory, 1, std::ssize(unsent_)};
  }
  const i64 random = options.initial_random.value_or(given_count_ > 0 ? 0 : default_random);
  section.fill("initial_random", random);
  total_ = given_count_ + random;
}

bool Start::prepare(std::span<const Run> runs) {
  const bool needed = std::ranges::any_of(
      runs, [&](const Run& run) { return run.active() && run.candidates() <= total_; });
  const std::vector<float> solutions = std::exchange(unsent_, {});
  if (needed) {
    given_.upload(solutions);
  } else {
    given_ = {};
  }
  return std::exchange(needed_, needed) != needed;
}

void Start::ask(const Batch& batch) const {
  if (!needed_) return;
  const StartPlan plan{given_.data(), given_count_, total_};
  launch(device_, SizeBatch{batch.runs, plan, extent_.count}, {extent_.runs, 1});
  random_.draw(batch, {0, extent_.count}, plan, When::in_start);
  if (given_count_ > 0) launch(device_, CopyGiven{batch, plan}, extent_);
}

}  // namespace ecotope
