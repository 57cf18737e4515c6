#pragma once

#include "host/engine/problem.hpp"
#include "host/engine/settings.hpp"

namespace ecotope {

/// Row-major results, with the user's sign.
struct Evaluations {
  std::vector<double> objective;
  std::vector<float> measures;
  std::vector<std::vector<float>> frames;  ///< what each recorded, if asked for
  std::vector<std::string> formulas;       ///< with the frames, if the problem has them
};

/// Evaluates given solutions with a config's problem, outside any search.
class Evaluator {
 public:
  Evaluator(const Config& config, Device& device);
  Evaluator(std::shared_ptr<Problem> problem, Device& device, u64 seed)
      : device_(device), problem_(std::move(problem)), seed_(seed) {}

  const ProblemInfo& problem() const { return problem_->info(); }
  Evaluations operator()(std::span<const float> solutions, bool record = false) const;

 private:
  Device& device_;
  std::shared_ptr<Problem> problem_;
  u64 seed_;
  int samples_ = 1;
  NoiseSettings noise_;
};

}  // namespace ecotope
