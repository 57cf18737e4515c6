#include "kernels/cpu/system.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace ecotope {
namespace {

namespace fs = std::filesystem;

/// The number after the word `key`, or at the start of the file for no key.
std::optional<size_t> read_number(const fs::path& path, const std::string& key = {}) {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  size_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// This process's control group (version 2) and its ancestors.
std::vector<fs::path> control_groups() {
  std::vector<fs::path> groups{"/sys/fs/cgroup"};
  std::ifstream file("/proc/self/cgroup");
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with("0::/")) continue;
    for (const fs::path& name : fs::path(line.substr(4))) groups.push_back(groups.back() / name);
  }
  return groups;
}

size_t left_of(size_t limit, size_t used) { return limit - std::min(limit, used); }

}  // namespace

int usable_cores() {
  cpu_set_t allowed;
  long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                   ? CPU_COUNT(&allowed)
                   : static_cast<long>(std::thread::hardware_concurrency());
  for (const fs::path& group : control_groups()) {
    long quota = 0, period = 0;
    if (std::ifstream(group / "cpu.max") >> quota >> period) {
      cores = std::min(cores, (quota + period - 1) / period);
    }
  }
  return static_cast<int>(std::max(cores, 1L));
}

size_t usable_memory() {
  size_t usable = std::numeric_limits<size_t>::max();
  if (const auto kilobytes = read_number("/proc/meminfo", "MemAvailable:")) {
    usable = *kilobytes * 1024;
  }
  for (const fs::path& group : control_groups()) {
    if (const auto limit = read_number(group / "memory.max")) {
      const size_t used = read_number(group / "memory.stat", "anon").value_or(0);
      usable = std::min(usable, left_of(*limit, used));
    }
  }
  for (const auto& [resource, key] : {std::pair(RLIMIT_AS, "VmSize:"), {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    const size_t used = read_number("/proc/self/status", key).value_or(0) * 1024;
    usable = std::min(usable, left_of(limit.rlim_cur, used));
  }
  return usable;
}

}  // namespace ecotope
