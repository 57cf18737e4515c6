#include "host/run/run.hpp"

#include <fmt/format.h>

#include "host/cluster/cluster_job.hpp"
#include "host/run/device_trial.hpp"
#include "host/run/job.hpp"
#include "host/run/loop.hpp"

namespace ecotope {

const char* version() { return ECOTOPE_VERSION; }

DeviceOptions DeviceOptions::named(const std::string& name, int threads) {
  if (threads < 0 || threads > 1024) throw InputError("threads must be 1 to 1024");
  if (name == "auto") return {DeviceChoice::automatic, threads};
  if (name == "cpu") return {DeviceChoice::cpu, threads};
  if (name == "cuda") return {DeviceChoice::cuda, threads};
  throw InputError("the device must be auto, cpu or cuda");
}

OpenedDevice open_device(DeviceOptions options, const Config* config) {
  std::string reason = "as asked";
  if (options.choice != DeviceChoice::cpu) {
    reason = cuda_obstacle();
    if (options.choice == DeviceChoice::cuda && !reason.empty()) {
      throw InputError("the device cuda is not available: " + reason);
    }
  }
  auto device = reason.empty() ? make_cuda_device(options.gpu) : make_cpu_device(options.threads);
  if (reason.empty() && options.choice == DeviceChoice::automatic && config != nullptr) {
    auto cpu = make_cpu_device(options.threads);
    reason = reason_for_cpu(*config, *device, *cpu);
    if (!reason.empty()) device = std::move(cpu);
  }
  if (reason.empty())
    reason = options.choice == DeviceChoice::cuda ? "as asked" : "a GPU was found";
  std::string explanation =
      fmt::format("{} ({}): {}", device->kind(), device->description(), reason);
  return {std::move(device), std::move(explanation)};
}

Summary run(const Config& config, const RunOptions& options) {
  const auto folder = [&] {
    return options.out.empty() ? RunFolder::create_numbered("runs" / config.source().stem())
                               : RunFolder::create(options.out);
  };
  if (options.cluster != nullptr)
    return run_on_cluster(*options.cluster, config, options, folder, false);
  return Job(config, options.device).drive(options, folder);
}

Summary resume(const fs::path& path, const std::vector<std::string>& changes,
               const RunOptions& options) {
  if (options.cluster != nullptr)
    return run_on_cluster(
        *options.cluster, changed_config(path, changes), options,
        [&] { return RunFolder::open(path); }, true);
  return Job(path, changes, options.device).drive(options);
}

}  // namespace ecotope
