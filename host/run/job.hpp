#pragma once

#include "host/outside/exchange.hpp"
#include "host/run/run.hpp"
#include "host/run/run_folder.hpp"
#include "host/stopwatch.hpp"

namespace ecotope {

/// An experiment with its device, its clock and, if it has one, its run folder.
class Job {
 public:
  Job(const Config& config, DeviceOptions device, Budget budget = Budget::by_default);
  /// From a run folder. `changes` are as for `resume`.
  Job(const fs::path& path, const std::vector<std::string>& changes, DeviceOptions device,
      Budget budget = Budget::by_default);

  /// Runs to the end or until told to stop, saving on the way if `folder` is given or was opened.
  Summary drive(const RunOptions& options, const std::function<RunFolder()>& folder = {});
  /// Into a new folder, or one that it was last saved to or opened from. It keeps no lock on it.
  void save_to(const fs::path& path);
  void unlock() { folder_.reset(); }
  Summary summary();

  /// These two count their time towards stop.seconds.
  void ask();
  void tell(const InputArray& objective, const InputArray& measures);
  bool finished() const;

  Experiment& experiment() { return experiment_; }
  Exchange& exchange() { return exchange_; }
  const std::shared_ptr<Device>& device() const { return opened_.device; }

 private:
  Job(RunFolder folder, const std::vector<std::string>& changes, DeviceOptions device,
      Budget budget);

  void advance(int generations, const RunOptions& options);
  Summary save();

  std::optional<RunFolder> folder_;
  fs::path own_folder_;
  OpenedDevice opened_;
  Experiment experiment_;
  Exchange exchange_;
  double seconds_ = 0;
  bool stored_ = false;  ///< the folder's config.json is this one's
  Stopwatch since_asked_;
};

}  // namespace ecotope
