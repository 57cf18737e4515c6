#pragma once

#include "host/run/matrices.hpp"

namespace ecotope {

class Job;

/// Any algorithm, by ask and tell. It stops only by the rules that the config gives.
class Optimizer {
 public:
  explicit Optimizer(const Config& config, DeviceOptions device = {});
  static Optimizer load(const fs::path& folder, DeviceOptions device = {});

  /// The runs that go on stand one after another.
  Matrix ask();
  /// The same, with all the digits that ego has.
  DoubleMatrix ask_doubles();
  void tell(const Eigen::Ref<const Eigen::MatrixXd>& objective, const Matrix& measures = {});
  /// Of each row of the last `ask`: its run, and a seed for its evaluation.
  std::vector<int> runs() const;
  std::vector<u32> seeds() const;

  /// The problem has changed. It is called between `tell` and `ask`.
  void notify_change();

  bool finished() const;
  Summary summary() const;
  /// As a run folder, also between ask and tell.
  void save(const fs::path& folder);

 private:
  explicit Optimizer(std::shared_ptr<Job> job) : job_(std::move(job)) {}

  std::shared_ptr<Job> job_;
};

}  // namespace ecotope
