// Runs a config into a run folder. Bad input throws InputError.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/config/config.hpp"
#include "kernels/device.hpp"

namespace ecotope {

class Cluster;
class Exchange;

const char* version();

enum class DeviceChoice { automatic, cpu, cuda };

struct DeviceOptions {
  DeviceChoice choice = DeviceChoice::automatic;
  int threads = 0;  ///< 0 is all that the process may use
  int gpu = -1;     ///< which one, counting round; -1 for CUDA's current one

  /// "auto", "cpu" or "cuda".
  static DeviceOptions named(const std::string& name, int threads);
};

struct OpenedDevice {
  std::shared_ptr<Device> device;
  std::string explanation;  ///< which device it is, and why
};

/// With a `config`, automatic takes the device that is quicker for it, and otherwise any GPU.
OpenedDevice open_device(DeviceOptions options, const Config* config = nullptr);

struct Progress {
  i64 evaluations = 0;  ///< of all runs
  double seconds = 0;
  std::optional<double> fraction;         ///< of the budget of evaluations or time
  std::map<std::string, double> metrics;  ///< means over the runs
};

struct RunOptions {
  /// For `run`: an empty or new folder. By default, runs/NAME after the config's file.
  fs::path out;
  DeviceOptions device;
  std::function<void(const std::string&)> on_message;
  /// Called once set-up, which may be long and has nothing to lose, is over.
  std::function<void()> on_start;
  /// Called about 20 times a second; false ends the loop, with a checkpoint.
  std::function<bool(const Progress&)> on_progress;
  /// In place of the problem: reads the batch that was asked for, and tells its scores.
  std::function<void(Exchange&)> evaluate;
  /// From join_cluster. Every rank makes the same call, and only rank 0 gets the summary.
  Cluster* cluster = nullptr;
};

struct RunSummary {
  u64 seed = 0;
  i64 evaluations = 0;
  std::string digest;
  std::string stopped_by;  ///< the key of the stop rule; empty if unfinished
  std::optional<i64>
      solved_at;  ///< evaluations to meet the target, or without one the problem's goal
  bool premature_convergence = false;  ///< it converged without getting there
  std::map<std::string, double> metrics;
  std::string formula;  ///< of the best solution, in symbolic regression
};

struct Summary {
  fs::path folder;
  std::string device;
  i64 evaluations = 0;
  double seconds = 0;
  std::vector<RunSummary> runs;
  std::string json;  ///< as in summary.json
};

Summary run(const Config& config, const RunOptions& options = {});

/// `changes` are assignments, as for Config::set, to keys under `stop` and `checkpoint`.
Summary resume(const fs::path& path, const std::vector<std::string>& changes = {},
               const RunOptions& options = {});

}  // namespace ecotope
