#include "host/run/job.hpp"

#include <utility>

#include "host/files/names.hpp"
#include "host/run/loop.hpp"
#include "host/run/results.hpp"

namespace ecotope {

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
  const Moment moment = load_any_checkpoint(*folder_, experiment_).value_or(Moment{});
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
  loop(experiment_, seconds_,
       {.advance = [&](int generations) { advance(generations, options); },
        .save = folder_ ? std::function<void()>([this] { save(); }) : nullptr,
        .on_progress = options.on_progress});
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

Summary Job::save() {
  return folder_ ? save_folder(*folder_, experiment_, {seconds_, exchange_.asked()}, *device())
                 : summary();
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

Summary Job::summary() {
  return summarize(own_folder_, experiment_, experiment_.digests(), seconds_, *device());
}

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
