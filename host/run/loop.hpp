#pragma once

#include "host/run/checkpoint.hpp"
#include "host/run/run.hpp"

namespace ecotope {

struct LoopSteps {
  std::function<void(int generations)> advance;
  std::function<void()> save;  ///< null for no checkpoints
  std::function<bool(const Progress&)> on_progress;
  /// Null, or makes each value the greatest that any rank has.
  std::function<void(std::span<double>)> agree;
};

/// Advances chunk by chunk, adding to `seconds`, until the runs end or it is told to stop.
void loop(const Experiment& experiment, double& seconds, const LoopSteps& steps);

/// Writes all of a run folder's files. The summary names `worker` as the device.
Summary save_folder(const RunFolder& folder, Experiment& experiment, Moment moment,
                    const Device& worker);
/// Nothing if the run was killed before its first checkpoint, and starts again.
std::optional<Moment> load_any_checkpoint(const RunFolder& folder, Experiment& experiment);
/// A run folder's config, with the changes that `resume` allows.
Config changed_config(const fs::path& folder, const std::vector<std::string>& changes);

}  // namespace ecotope
