#pragma once

#include <map>

#include "tests/support/fixtures.hpp"

namespace ecotope {

struct Candidate {
  double objective;
  std::vector<float> measures;
  float tag = 0;  ///< its genes are tag, tag + 1, ...
  std::vector<double> other_objectives;

  bool valid() const { return std::isfinite(objective) && std::ranges::none_of(measures, is_nan); }
};

/// One run's batch, filled by hand, and the context for a part that is to take it.
class Feeder {
 public:
  static constexpr int dim = 6;

  /// The measures range from 0 to 1.
  Feeder(Device& device, int measure_dim, int capacity, int objectives = 1);

  Context context() { return {memory_.device(), memory_, metrics_, problem_, 1}; }
  /// After the part is made.
  void commit();
  Batch fill(const std::vector<Candidate>& candidates) const;

  i64 invalid() const { return batch_.runs.download()[0].invalid; }
  double metric(const std::string& name);

 private:
  Memory memory_;
  Metrics metrics_;
  ProblemInfo problem_;
  BatchBuffer batch_;
};

/// The arrays of a part's state by name, as doubles.
class Snapshot final : public State {
 public:
  explicit Snapshot(Device& device) : device_(device) {}

  void operator()(const std::string& name, const DeviceArray& array) override;
  const std::vector<double>& operator[](const std::string& name) const { return arrays_.at(name); }

 private:
  Device& device_;
  std::map<std::string, std::vector<double>> arrays_;
};

}  // namespace ecotope
