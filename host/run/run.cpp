#include "host/run/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "host/files/names.hpp"
#include "host/report/report.hpp"
#include "host/run/checkpoint.hpp"
#include "host/run/results.hpp"
#include "host/run/run_folder.hpp"
#include "host/text.hpp"

namespace ecotope {
namespace {

/// Short enough to answer a signal at once, and long enough to hide the host's work.
constexpr double chunk_seconds = 0.05;

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

Progress progress_of(const Experiment& experiment, double seconds) {
  Progress progress{.seconds = seconds};
  const StopSettings& stop = experiment.stop();
  const std::vector<Metric>& columns = experiment.metrics().columns();
  const auto runs = static_cast<double>(experiment.runs().size());
  std::vector<double> sums(columns.size());
  double share_done = 0;
  for (int index = 0; const Run& run : experiment.runs()) {
    progress.evaluations += run.evaluations;
    const auto budget = static_cast<double>(stop.evaluations.value_or(1));
    share_done += run.active() ? static_cast<double>(run.evaluations) / budget : 1;
    std::ranges::transform(sums, experiment.metrics().current(index++), sums.begin(), std::plus());
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    progress.metrics[columns[i].name] = columns[i].flip(sums[i] / runs, experiment.problem());
  }
  if (stop.evaluations) progress.fraction = share_done / runs;
  if (stop.seconds) {
    progress.fraction = std::clamp(seconds / *stop.seconds, progress.fraction.value_or(0), 1.0);
  }
  return progress;
}

/// The checkpoint goes first: all the rest can be made again from it.
Summary save(Experiment& experiment, const RunFolder& folder, double seconds) {
  save_checkpoint(folder.path() / file_names::checkpoint, experiment, folder.input_digests(),
                  seconds);
  Summary summary = write_results(folder.path(), experiment, seconds);
  write_report(folder.path());
  return summary;
}

Summary drive(Experiment& experiment, const RunFolder& folder, double seconds_before,
              const RunOptions& options) {
  const Stopwatch loop;
  const double time_limit = experiment.stop().seconds.value_or(no_limit);
  double seconds = seconds_before;
  Stopwatch since_saved;
  int generations = 1;
  // A run's first generation is always made, so that there is a result to write.
  bool more =
      !experiment.finished() && (seconds < time_limit || experiment.runs()[0].generation == 0);
  while (more) {
    const Stopwatch chunk;
    try {
      experiment.advance(generations);
    } catch (const InputError& error) {
      // An archive could not grow. The generations so far are whole.
      save(experiment, folder, seconds);
      throw InputError(folder.path(),
                       std::string("the run is saved, but cannot go on: ") + error.what());
    }
    const double per_generation = chunk.seconds() / generations;
    seconds = seconds_before + loop.seconds();
    const bool wanted =
        !options.on_progress || options.on_progress(progress_of(experiment, seconds));
    more = wanted && !experiment.finished() && seconds < time_limit;

    if (more && since_saved.seconds() >= experiment.checkpoint_seconds()) {
      save(experiment, folder, seconds);
      since_saved = {};
    }
    const double affordable = std::min(chunk_seconds, time_limit - seconds) / per_generation;
    const double most = std::min(4 * generations, Metrics::max_chunk);
    generations = static_cast<int>(std::clamp(affordable, 1.0, most));
  }
  return save(experiment, folder, seconds);
}

void set_up(Experiment& experiment, const RunOptions& options, const OpenedDevice& opened,
            const RunFolder& folder) {
  if (!experiment.finished()) experiment.prepare();
  if (options.on_message) {
    options.on_message("device: " + opened.explanation);
    options.on_message("folder: " + folder.path().string());
  }
  if (options.on_start) options.on_start();
}

}  // namespace

const char* version() { return ECOTOPE_VERSION; }

OpenedDevice open_device(DeviceOptions options) {
  std::string reason = "as asked";
  if (options.choice != DeviceChoice::cpu) {
    reason = cuda_obstacle();
    if (options.choice == DeviceChoice::cuda && !reason.empty()) {
      throw InputError("the device cuda is not available: " + reason);
    }
  }
  auto device = reason.empty() ? make_cuda_device() : make_cpu_device(options.threads);
  if (reason.empty())
    reason = options.choice == DeviceChoice::cuda ? "as asked" : "a GPU was found";
  std::string explanation =
      fmt::format("{} ({}): {}", device->kind(), device->description(), reason);
  return {std::move(device), std::move(explanation)};
}

Summary run(const Config& config, const RunOptions& options) {
  const OpenedDevice opened = open_device(options.device);
  Experiment experiment(config, *opened.device);
  RunFolder folder = options.out.empty()
                         ? RunFolder::create_numbered("runs" / config.source().stem())
                         : RunFolder::create(options.out);
  set_up(experiment, options, opened, folder);
  folder.store(experiment.config());
  return drive(experiment, folder, 0, options);
}

Summary resume(const fs::path& path, const std::vector<std::string>& changes,
               const RunOptions& options) {
  RunFolder folder = RunFolder::open(path);
  Config config = Config::load(path / file_names::config);
  for (const std::string& change : changes) {
    if (!may_change_on_resume(change.substr(0, change.find_first_of(".=")))) {
      throw InputError("--set " + excerpt(change), "resume can change only stop and checkpoint");
    }
    config.set(change);
  }
  const OpenedDevice opened = open_device(options.device);
  Experiment experiment(config, *opened.device);
  folder.hash_inputs(experiment.config());

  // With neither file, the run was killed before its first checkpoint, and starts again.
  double seconds = 0;
  if (fs::exists(path / file_names::checkpoint) || fs::exists(path / file_names::archive)) {
    seconds = load_checkpoint(path / file_names::checkpoint, experiment, folder.input_digests());
  }
  if (!changes.empty()) folder.store(experiment.config());
  set_up(experiment, options, opened, folder);
  return drive(experiment, folder, seconds, options);
}

}  // namespace ecotope
