#pragma once

#include "host/config/part.hpp"
#include "host/engine/buffers.hpp"
#include "kernels/evaluation.hpp"

namespace ecotope {

class Problem {
 public:
  virtual ~Problem() = default;

  virtual const ProblemInfo& info() const = 0;
  /// Writes the objectives and measures of the batch's live rows, and the frames if there are any.
  virtual void evaluate(const BatchBuffer& batch, Tiled<float> frames) = 0;
};

/// The problem that a header in problems/ defines.
template <class Definition>
class KernelProblem final : public Problem {
 public:
  static constexpr const char* name = Definition::name;
  static constexpr const char* help = Definition::help;

  struct Options {
    Definition definition;
    int direction = 0;

    void parameters(Parameters& visit) {
      definition.parameters(visit);
      visit.choice("direction", direction, "Which way the objective is better",
                   "maximize minimize");
    }
  };

  KernelProblem(const Section& section, Device& device) : device_(device) {
    const auto options = section.read(Options{});
    definition_ = options.definition;
    info_.sign = options.direction == 0 ? 1 : -1;
    ProblemSetup setup(info_);
    definition_.setup(setup);
  }

  const ProblemInfo& info() const override { return info_; }

  void evaluate(const BatchBuffer& batch, Tiled<float> frames) override {
    const EvaluationData data{batch.view(), batch.scratch.view(), frames, info_.sign};
    launch(device_, Evaluate<Definition>{definition_, data}, batch.extent);
  }

 private:
  Device& device_;
  Definition definition_;
  ProblemInfo info_;
};

using ProblemPart = Part<Problem, Device&>;
const std::vector<ProblemPart>& problem_parts();

}  // namespace ecotope
