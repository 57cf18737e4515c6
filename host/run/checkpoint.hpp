#pragma once

#include "host/engine/experiment.hpp"
#include "host/run/run_folder.hpp"

namespace ecotope {

/// True for the config's top-level keys that no result depends on.
inline bool may_change_on_resume(std::string_view key) {
  return key == "stop" || key == "checkpoint";
}

void save_checkpoint(const fs::path& file, Experiment& experiment, const InputDigests& inputs,
                     double seconds);

/// Loads into a new experiment, whose config and inputs must be the checkpoint's. Returns the
/// seconds spent so far.
double load_checkpoint(const fs::path& file, Experiment& experiment, const InputDigests& inputs);

}  // namespace ecotope
