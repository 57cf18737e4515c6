#pragma once

#include "host/engine/memory.hpp"
#include "host/engine/problem_info.hpp"
#include "kernels/progress.hpp"

namespace ecotope {

struct Metric {
  /// An objective is shown with the user's sign. Of a loss, less is better.
  enum class Kind { count, real, objective, loss };

  std::string name;
  Kind kind;

  /// From the core's sign to the user's, or back.
  double flip(double value, const ProblemInfo& problem) const {
    return kind == Kind::objective ? value * problem.sign : value;
  }
};

inline constexpr const char* diversity_left_name = "diversity_left";
inline constexpr const char* finished_name = "finished";

inline std::string best_objective_name(const ProblemInfo& problem) {
  return problem.sign > 0 ? "obj_max" : "obj_min";
}

/// Each run's current metrics on the device, and their history on the host.
class Metrics {
 public:
  /// The log holds a row for each generation of a chunk.
  static constexpr int max_chunk = 256;

  /// Returns the first one's column. All are added before `allocate`.
  int add(const std::vector<Metric>& columns);
  void allocate(Memory& memory, int runs);

  const std::vector<Metric>& columns() const { return columns_; }
  int width() const { return static_cast<int>(columns_.size()); }
  PerRun<double> current_from(int column) const { return {current_.data() + column, width()}; }
  CloseGeneration closing(Run* runs, StopRules rules, LogSchedule schedule) const;

  /// Brings what the last chunk logged to the host.
  void drain();

  std::span<const double> current(int run) const {
    return std::span(latest_).subspan(static_cast<size_t>(run) * width(), width());
  }
  /// Row after row. It lacks the current row, unless that was on the schedule.
  const std::vector<double>& history(int run) const { return history_[run]; }
  void restore(std::vector<double> current, std::vector<std::vector<double>> history);

 private:
  std::vector<Metric> columns_{{"evaluations", Metric::Kind::count},
                               {"generation", Metric::Kind::count},
                               {"invalid", Metric::Kind::count}};
  Buffer<double> current_, log_;
  Buffer<int> logged_;
  std::vector<double> latest_;
  std::vector<std::vector<double>> history_;
};

}  // namespace ecotope
