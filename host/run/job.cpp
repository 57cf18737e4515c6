#include "host/run/job.hpp"

#include <algorithm>
#include <utility>

#include "host/files/names.hpp"
#include "host/report/report.hpp"
#include "host/run/checkpoint.hpp"
#include "host/run/results.hpp"
#include "host/text.hpp"

namespace ecotope {
namespace {

/// Short enough to answer a signal at once, and long enough to hide the host's work.
constexpr double chunk_seconds = 0.05;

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

Config changed_config(const fs::path& folder, const std::vector<std::string>& changes) {
  Config config = Config::load(folder / file_names::config);
  for (const std::string& change : changes) {
    if (!may_change_on_resume(change.substr(0, change.find_first_of(".="))))
      throw InputError("--set " + excerpt(change), "resume can change only stop and checkpoint");
    config.set(change);
  }
  return config;
}

}  // namespace

Job::Job(const Config& config, DeviceOptions device, Budget budget)
    : opened_(open_device(device, &config)),
      experiment_(config, *opened_.device, budget),
      exchange_(experiment_) {}

Job::Job(const fs::path& path, const std::vector<std::string>& changes, DeviceOptions device,
         Budget budget)
    : Job(RunFolder::open(path), changes, device, budget) {}

Job::Job(RunFolder folder, const std::vector<std::string>& changes, DeviceOptions device,
         Budget budget)
    : Job(changed_config(folder.path(), changes), device, budget) {
  const fs::path& path = folder_.emplace(std::move(folder)).path();
  own_folder_ = fs::canonical(path);
  stored_ = changes.empty();
  folder_->hash_inputs(experiment_.config());
  // With neither file, the run was killed before its first checkpoint, and starts again.
  if (!fs::exists(path / file_names::checkpoint) && !fs::exists(path / file_names::archive)) return;
  const Moment moment =
      load_checkpoint(path / file_names::checkpoint, experiment_, folder_->input_digests());
  seconds_ = moment.seconds;
  if (moment.asked && !experiment_.finished()) exchange_.ask();
}

Summary Job::drive(const RunOptions& options, const std::function<RunFolder()>& folder) {
  if (!options.evaluate) experiment_.require_evaluator();
  if (folder) folder_.emplace(folder());
  exchange_.withdraw();
  if (!experiment_.finished()) experiment_.prepare();
  if (options.on_message) {
    options.on_message("device: " + opened_.explanation);
    if (folder_) options.on_message("folder: " + folder_->path().string());
  }
  if (options.on_start) options.on_start();
  if (folder_ && !std::exchange(stored_, true)) folder_->store(experiment_.config());
  loop(options);
  return save();
}

void Job::advance(int generations, const RunOptions& options) {
  try {
    if (!options.evaluate) return experiment_.advance(generations);
    for (; generations > 0 && !experiment_.finished(); --generations) {
      exchange_.ask();
      options.evaluate(exchange_);
    }
  } catch (const InputError& error) {
    // An archive could not grow, or the evaluator failed. The generations so far are whole.
    if (!folder_) throw;
    save();
    throw InputError(folder_->path(),
                     std::string("the run is saved, but cannot go on: ") + error.what());
  } catch (...) {
    if (options.evaluate) save();
    throw;
  }
}

void Job::loop(const RunOptions& options) {
  const Stopwatch loop;
  const double time_limit = experiment_.stop().seconds.value_or(no_limit),
               seconds_before = seconds_;
  Stopwatch since_saved;
  int generations = 1;
  // A run's first generation is always made, so that there is a result to write.
  bool more = !finished() || experiment_.runs()[0].generation == 0;
  while (more) {
    const Stopwatch chunk;
    advance(generations, options);
    const double per_generation = chunk.seconds() / generations;
    seconds_ = seconds_before + loop.seconds();
    more = (!options.on_progress || options.on_progress(progress_of(experiment_, seconds_))) &&
           !finished();
    if (more && folder_ && since_saved.seconds() >= experiment_.checkpoint_seconds()) {
      save();
      since_saved = {};
    }
    const double affordable = std::min(chunk_seconds, time_limit - seconds_) / per_generation;
    const double most = std::min(4 * generations, Metrics::max_chunk);
    generations = static_cast<int>(std::clamp(affordable, 1.0, most));
  }
}

/// The checkpoint goes first: all the rest can be made again from it.
Summary Job::save() {
  if (!folder_) return summary();
  save_checkpoint(folder_->path() / file_names::checkpoint, experiment_, folder_->input_digests(),
                  {seconds_, exchange_.asked()});
  Summary written = write_results(folder_->path(), experiment_, seconds_);
  write_report(folder_->path());
  return written;
}

void Job::save_to(const fs::path& path) {
  std::error_code absent;
  const bool own =
      fs::equivalent(path, own_folder_, absent) && fs::exists(path / file_names::config);
  // A cvt must have its centroids.
  if (!exchange_.asked() && experiment_.runs()[0].generation == 0) experiment_.prepare();
  RunFolder& folder = folder_.emplace(own ? RunFolder::open(path) : RunFolder::create(path));
  const std::shared_ptr<void> unlocks(nullptr, [this](void* /*unused*/) { unlock(); });
  own ? folder.hash_inputs(experiment_.config()) : folder.store(experiment_.config());
  own_folder_ = fs::canonical(path);
  save();
}

Summary Job::summary() { return summarize(own_folder_, experiment_, seconds_); }

void Job::ask() {
  const Stopwatch now;
  exchange_.ask();
  since_asked_ = now;
}

void Job::tell(const InputArray& objective, const InputArray& measures) {
  exchange_.tell(objective, measures);
  seconds_ += since_asked_.seconds();
}

bool Job::finished() const {
  return experiment_.finished() || seconds_ >= experiment_.stop().seconds.value_or(no_limit);
}

}  // namespace ecotope
