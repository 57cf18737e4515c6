#include "host/run/device_trial.hpp"

#include <fmt/format.h>

#include "host/engine/experiment.hpp"
#include "host/stopwatch.hpp"

namespace ecotope {
namespace {

constexpr i64 small_rows = 1 << 15;
constexpr double trial_seconds = 0.02;

/// Of the last of some ever longer chunks, which is past the start.
double seconds_per_generation(Experiment& experiment) {
  experiment.advance(1);
  double seconds = 0;
  const Stopwatch trial;
  for (int generations = 1;
       generations <= 64 && trial.seconds() < trial_seconds && !experiment.finished();
       generations *= 2) {
    const Stopwatch chunk;
    experiment.advance(generations);
    seconds = chunk.seconds() / generations;
  }
  return seconds;
}

}  // namespace

std::string reason_for_cpu(const Config& config, Device& gpu, Device& cpu) {
  Experiment on_gpu(config, gpu);
  const Extent batch = on_gpu.batch().extent;
  if (i64{batch.runs} * batch.count > small_rows) return "";
  if (on_gpu.problem().outside) return "the batches are small, and go to your program";
  const double gpu_seconds = seconds_per_generation(on_gpu);
  // Work that keeps a GPU this busy could take minutes to try on the CPU.
  if (gpu_seconds > trial_seconds || gpu_seconds == 0) return "";
  Experiment on_cpu(config, cpu);
  const double cpu_seconds = seconds_per_generation(on_cpu);
  if (cpu_seconds >= gpu_seconds) return "";
  return fmt::format("a generation takes {:.0f} µs, and {:.0f} on the GPU", 1e6 * cpu_seconds,
                     1e6 * gpu_seconds);
}

}  // namespace ecotope
