#pragma once

#include "host/engine/algorithm.hpp"
#include "host/engine/evaluator.hpp"
#include "host/engine/sampler.hpp"

namespace ecotope {

class Tracker;
class Watcher;

/// Whether a config with no stop rule gets StopSettings::default_evaluations.
enum class Budget { by_default, as_given };

/// All runs of one config on one device: the ask, evaluate, tell loop. It touches no run folder.
class Experiment {
 public:
  Experiment(const Config& config, Device& device, Budget budget = Budget::by_default);
  Experiment(const Experiment&) = delete;
  Experiment& operator=(const Experiment&) = delete;
  ~Experiment();

  /// Does the set-up that the first `advance` would, such as placing centroids.
  void prepare();
  /// How the generations are split among calls changes no result.
  void advance(int generations);
  /// One generation in two halves, for an outside evaluator. `evaluate(sample)` launches whatever
  /// writes the batch's scores.
  void ask();
  void tell(const std::function<void(int)>& evaluate);
  void evaluate(int sample, RowShare rows) { problem_->evaluate(batch_, sample, rows, {}); }
  /// Tells the algorithm and the metrics that an outside problem has changed.
  void announce_change();
  /// True when every run has met one of the device's stop rules.
  bool finished() const;

  /// Saves or loads all that later generations depend on. To load, restore the metrics first.
  void state(State& state);
  std::vector<std::string> digests();

  Device& device() const { return device_; }
  const Section& config() const { return config_; }
  const StopSettings& stop() const { return stop_; }
  double checkpoint_seconds() const { return checkpoint_.seconds; }
  const ProblemInfo& problem() const { return info_; }
  const Buffer<double>* exact_solutions() const { return algorithm_->exact_solutions(); }
  Evaluator evaluator() const { return {problem_, device_, root_.seed}; }
  void require_evaluator() const { problem_->require_evaluator(); }
  const BatchBuffer& batch() const { return batch_; }
  SearchResult result() const { return algorithm_->result(); }
  const std::vector<Run>& runs() const { return runs_; }
  Metrics& metrics() { return metrics_; }
  const Metrics& metrics() const { return metrics_; }

 private:
  Context context() { return {device_, memory_, metrics_, info_, root_.runs, change_.notice()}; }
  std::unique_ptr<Watcher> make_watcher();
  StopRules stop_rules() const;
  void open_generation();
  void close_generation(const std::function<void(int)>& evaluate);
  void catch_up();

  Device& device_;
  Section config_;
  RootSettings root_;
  StopSettings stop_;
  CheckpointSettings checkpoint_;
  LogSchedule schedule_;
  Memory memory_;
  Metrics metrics_;
  std::shared_ptr<Problem> problem_;
  NoiseSettings noise_;
  ChangeSettings change_;
  ProblemInfo info_;
  std::unique_ptr<Algorithm> algorithm_;
  std::unique_ptr<Tracker> tracker_;
  std::unique_ptr<Watcher> watcher_;
  StopRules rules_;
  BatchBuffer batch_;
  Sampler sampler_;
  std::vector<Run> runs_;
  std::unique_ptr<Recording> recording_;
};

}  // namespace ecotope
