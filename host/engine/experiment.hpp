#pragma once

#include "host/engine/algorithm.hpp"
#include "host/engine/evaluator.hpp"
#include "host/engine/settings.hpp"

namespace ecotope {

/// All runs of one config on one device: the ask, evaluate, tell loop. It touches no run folder.
class Experiment {
 public:
  Experiment(const Config& config, Device& device);
  Experiment(const Experiment&) = delete;
  Experiment& operator=(const Experiment&) = delete;

  /// Does the set-up that the first `advance` would, such as placing centroids.
  void prepare();
  /// How the generations are split among calls changes no result.
  void advance(int generations);
  /// True when every run has met one of the device's stop rules.
  bool finished() const;

  /// Saves or loads all that later generations depend on. To load, restore the metrics first.
  void state(State& state);
  std::vector<std::string> digests();

  Device& device() const { return device_; }
  const Section& config() const { return config_; }
  const StopSettings& stop() const { return stop_; }
  double checkpoint_seconds() const { return checkpoint_.seconds; }
  const ProblemInfo& problem() const { return problem_->info(); }
  Evaluator evaluator() const { return {problem_, device_, root_.seed}; }
  SearchResult result() const { return algorithm_->result(); }
  const std::vector<Run>& runs() const { return runs_; }
  Metrics& metrics() { return metrics_; }
  const Metrics& metrics() const { return metrics_; }

 private:
  StopRules stop_rules() const;
  void generation();

  Device& device_;
  Section config_;
  RootSettings root_;
  StopSettings stop_;
  CheckpointSettings checkpoint_;
  LogSchedule schedule_;
  Memory memory_;
  Metrics metrics_;
  std::shared_ptr<Problem> problem_;
  std::unique_ptr<Algorithm> algorithm_;
  StopRules rules_;
  BatchBuffer batch_;
  std::vector<Run> runs_;
  std::unique_ptr<Recording> recording_;
};

}  // namespace ecotope
