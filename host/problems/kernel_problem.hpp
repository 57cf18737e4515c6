#pragma once

#include "host/engine/problem.hpp"
#include "host/problems/loader.hpp"
#include "kernels/evaluation.hpp"

namespace ecotope {

/// The problem that a header defines: one in problems/, or a user's.
template <class Definition>
class KernelProblem final : public Problem {
 public:
  static constexpr const char* name = Definition::name;
  static constexpr const char* help = Definition::help;

  struct Options {
    Definition definition;
    int direction = minimized<Definition>() ? 1 : 0;

    void parameters(Parameters& visit) {
      if constexpr (requires { definition.parameters(visit); }) definition.parameters(visit);
      visit.choice("direction", direction, "Which way the objective is better",
                   "maximize minimize");
    }
  };

  KernelProblem(const Section& section, Device& device, ProblemCode code)
      : device_(device), code_(code), loader_(info_, section, device) {
    const auto options = section.read(Options{});
    definition_ = options.definition;
    info_.sign = options.direction == 0 ? 1 : -1;
    definition_.setup(loader_);
    info_.knows_optimum = info_.period > 0 && info_.sign == (minimized<Definition>() ? -1 : 1) &&
                          requires(const float* parts) {
      definition_.optimum(parts);
    };
    loader_.check(can_change<Definition>);
  }

  KernelProblem(const Section& section, Device& device)
      : KernelProblem(section, device,
                      {{entry_for<Evaluate<Definition>>(device.backend())},
                       {entry_for<ChangeLandscape<Definition>>(device.backend())}}) {}

  const ProblemInfo& info() const override { return info_; }

  void evaluate(const BatchBuffer& batch, int sample, RowShare rows, Tiled<float> frames) override {
    if (info_.period > 0 && sample == 0) {
      launch(device_, code_.change,
             ChangeLandscape<Definition>{definition_, batch.runs.data(), batch.landscapes()},
             {batch.extent.runs, 1});
    }
    const EvaluationData data{batch.view(), batch.scratch.view(), frames,    info_.sign,
                              sample,       batch.landscapes(),   rows.begin};
    launch(device_, code_.evaluate, Evaluate<Definition>{definition_, data},
           {batch.extent.runs, rows.end - rows.begin, info_.team_scratch});
  }

 private:
  Device& device_;
  ProblemCode code_;
  Definition definition_;
  ProblemInfo info_;
  ProblemLoader loader_;
};

}  // namespace ecotope
