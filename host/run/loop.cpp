#include "host/run/loop.hpp"

#include <algorithm>

#include "host/files/names.hpp"
#include "host/report/report.hpp"
#include "host/run/results.hpp"
#include "host/stopwatch.hpp"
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

}  // namespace

void loop(const Experiment& experiment, double& seconds, const LoopSteps& steps) {
  const Stopwatch whole;
  const double time_limit = experiment.stop().seconds.value_or(no_limit), seconds_before = seconds;
  double saved_at = seconds;
  // A run's first generation is always made, so that there is a result to write.
  int generations = experiment.runs()[0].generation == 0 ? 1 : 0;
  while (true) {
    const Stopwatch chunk;
    steps.advance(generations);
    const double per_generation = chunk.seconds() / std::max(generations, 1);
    const double elapsed = generations > 0 ? seconds_before + whole.seconds() : seconds;
    const bool wanted = !steps.on_progress || steps.on_progress(progress_of(experiment, elapsed));
    double shared[] = {elapsed, per_generation, wanted ? 0.0 : 1.0,
                       experiment.finished() ? 0.0 : 1.0};
    if (steps.agree) steps.agree(shared);
    const auto [now, pace, interrupted, unfinished] = shared;
    seconds = now;
    if (interrupted > 0 || unfinished == 0 || now >= time_limit) return;
    if (steps.save && generations > 0 && now - saved_at >= experiment.checkpoint_seconds()) {
      const Stopwatch saving;
      steps.save();
      double took = saving.seconds();
      if (steps.agree) steps.agree({&took, 1});
      saved_at = now + took;
    }
    const double most = std::clamp(4 * generations, 1, Metrics::max_chunk);
    generations =
        static_cast<int>(std::clamp(std::min(chunk_seconds, time_limit - now) / pace, 1.0, most));
  }
}

/// The checkpoint goes first: all the rest can be made again from it.
Summary save_folder(const RunFolder& folder, Experiment& experiment, Moment moment,
                    const Device& worker) {
  const std::vector<std::string> digests = save_checkpoint(
      folder.path() / file_names::checkpoint, experiment, folder.input_digests(), moment);
  Summary summary = summarize(folder.path(), experiment, digests, moment.seconds, worker);
  write_results(folder.path(), experiment, summary);
  write_report({folder.path()});
  return summary;
}

std::optional<Moment> load_any_checkpoint(const RunFolder& folder, Experiment& experiment) {
  const fs::path file = folder.path() / file_names::checkpoint;
  if (!fs::exists(file) && !fs::exists(folder.path() / file_names::archive)) return std::nullopt;
  return load_checkpoint(file, experiment, folder.input_digests());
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

}  // namespace ecotope
