#pragma once

#include "host/engine/algorithm.hpp"
#include "host/engine/settings.hpp"
#include "host/files/names.hpp"
#include "kernels/start.hpp"

namespace ecotope {

/// The part of `start` within `bounds`. If they do not meet, as wide a range at the nearer bound.
Range start_within(Range start, Range bounds);

/// Where random solutions lie: the problem's start, within `bounds`.
Buffer<GeneRange> start_ranges(const Context& context, const std::vector<Range>& bounds);

class RandomSolutions {
 public:
  RandomSolutions(const Context& context, const std::vector<Range>& bounds)
      : device_(context.device),
        runs_(context.runs),
        tree_(context.problem.tree),
        ranges_(start_ranges(context, bounds)) {}

  void draw(const Batch& batch, RowShare rows, const StartPlan& start, When when) const;

 private:
  Device& device_;
  int runs_;
  std::optional<TreeGrammar> tree_;
  Buffer<GeneRange> ranges_;
};

/// The first batches of a run: given solutions, then random ones.
class Start {
 public:
  struct Options {
    std::optional<i64> initial_random;
    InputFile initial_solutions{.in_folder = file_names::archive};

    void parameters(Parameters& visit) {
      visit("initial_random", initial_random,
            "Random solutions to start from; one batch or population, or none given "
            "initial_solutions or an x0",
            0, max_evaluations);
      visit("initial_solutions", initial_solutions,
            "A run folder, .npy or CSV of solutions to start from, evaluated afresh");
    }
  };

  /// `default_random` holds if the options say nothing. All solutions are kept within `bounds`.
  Start(const Section& section, const Options& options, const Context& context, int batch_size,
        int default_random, const std::vector<Range>& bounds);

  /// True if `ask` has changed: it launches nothing once every run has had a batch after its start.
  bool prepare(std::span<const Run> runs);
  void ask(const Batch& batch) const;
  StartPlan plan() const { return {.total = total_}; }

 private:
  Device& device_;
  Extent extent_;
  std::vector<float> unsent_;
  i64 given_count_ = 0;
  i64 total_ = 0;
  Buffer<float> given_;
  RandomSolutions random_;
  bool needed_ = true;
};

}  // namespace ecotope
