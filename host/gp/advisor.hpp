#pragma once

#include "host/gp/ego.hpp"

namespace ecotope {

struct Observation {
  enum class Outcome { measured, failed, pending };

  std::vector<double> inputs;
  double objective = 0;  ///< with the user's sign
  double time = 0;
  Outcome outcome = Outcome::measured;

  /// As kernels hold it.
  double value(double sign) const {
    return outcome == Outcome::pending  ? no_limit
           : outcome == Outcome::failed ? std::nan("")
                                        : objective * sign;
  }
};

struct Timeline {
  std::vector<Observation> observations;
  double now = 0;  ///< no earlier than any of them that is not pending
  bool in_epochs = true;
};

/// EGO on observations that were made elsewhere. It is fitted afresh, and so needs no state.
class Advisor {
 public:
  enum class Question { next, best };

  struct Belief {
    double mean, deviation;
  };

  Advisor(Device& device, const Section& algorithm, const ProblemInfo& problem, u64 seed,
          Timeline timeline, Question question);

  /// Row-major: the next trials, or the best setting.
  std::vector<double> answer() const { return ego_->exact_solutions()->download(); }
  /// These two are for Question::best, at row-major points, and leave out the measurement noise.
  std::vector<Belief> believe(const std::vector<double>& points);
  /// Functions drawn from the posterior.
  std::vector<std::vector<double>> draw(const std::vector<double>& points, int count);
  const Ego& ego() const { return *ego_; }

 private:
  Memory memory_;
  Metrics metrics_;
  const ProblemInfo& problem_;
  std::unique_ptr<Ego> ego_;
  Buffer<double> points_, solved_;  ///< of the last `believe`
};

}  // namespace ecotope
