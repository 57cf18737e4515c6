#pragma once

#include "host/engine/experiment.hpp"
#include "host/run/run_folder.hpp"

namespace ecotope {

/// True for the config's top-level keys that no result depends on.
inline bool may_change_on_resume(std::string_view key) {
  return key == "stop" || key == "checkpoint";
}

struct Moment {
  double seconds = 0;  ///< spent so far
  bool asked = false;  ///< an outside evaluator has the next batch
};

/// Returns the runs' digests, with which it is sealed.
std::vector<std::string> save_checkpoint(const fs::path& file, Experiment& experiment,
                                         const InputDigests& inputs, Moment moment);

/// Loads into a new experiment, whose config and inputs must be the checkpoint's.
Moment load_checkpoint(const fs::path& file, Experiment& experiment, const InputDigests& inputs);

}  // namespace ecotope
