#include "problems/list.hpp"

#include "host/engine/problem.hpp"
#include "host/problems/loader.hpp"

namespace ecotope {
namespace {

/// The problem that a header in problems/ defines.
template <class Definition>
class KernelProblem final : public Problem {
 public:
  static constexpr const char* name = Definition::name;
  static constexpr const char* help = Definition::help;

  struct Options {
    Definition definition;
    int direction = requires { Definition::minimized; }
    ? 1 : 0;

    void parameters(Parameters& visit) {
      definition.parameters(visit);
      visit.choice("direction", direction, "Which way the objective is better",
                   "maximize minimize");
    }
  };

  KernelProblem(const Section& section, Device& device)
      : device_(device), loader_(info_, section, device) {
    const auto options = section.read(Options{});
    definition_ = options.definition;
    info_.sign = options.direction == 0 ? 1 : -1;
    definition_.setup(loader_);
  }

  const ProblemInfo& info() const override { return info_; }

  void evaluate(const BatchBuffer& batch, Tiled<float> frames) override {
    const EvaluationData data{batch.view(), batch.scratch.view(), frames, info_.sign};
    launch(device_, Evaluate<Definition>{definition_, data},
           {batch.extent.runs, batch.extent.count, info_.team_scratch});
  }

 private:
  Device& device_;
  Definition definition_;
  ProblemInfo info_;
  ProblemLoader loader_;
};

}  // namespace

const std::vector<ProblemPart>& problem_parts() {
#define ECOTOPE_PROBLEM_PART(Definition) ProblemPart::of<KernelProblem<Definition>>(),
  static const std::vector parts{ECOTOPE_PROBLEMS(ECOTOPE_PROBLEM_PART)};
  return parts;
}

}  // namespace ecotope
