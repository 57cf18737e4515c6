#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cfenv>
#include <cstring>
#include <numeric>
#include <unordered_map>

#include "kernels/core/team.hpp"
#include "kernels/cpu/radix_sort.hpp"
#include "kernels/cpu/system.hpp"
#include "kernels/cpu/thread_pool.hpp"
#include "kernels/cpu/work.hpp"
#include "kernels/device.hpp"

namespace ecotope {
namespace {

/// A launch or bulk operation, as `units` pieces of work for each run.
struct Task {
  int runs;
  int units;
  std::function<void(int run, int begin, int end)> body;
  const void* kind = nullptr;  ///< tasks of one kind go at about one pace
};

/// Another library in the process may have switched subnormals off.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;

#ifdef __x86_64__
  // Far quicker than fesetenv, which also sets up the x87 unit.
  DefaultFloatingPoint() { __builtin_ia32_ldmxcsr(0x1f80); }
  ~DefaultFloatingPoint() { __builtin_ia32_ldmxcsr(saved_); }

 private:
  unsigned saved_ = __builtin_ia32_stmxcsr();
#else
  DefaultFloatingPoint() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
#endif
};

void share_out(ThreadPool& pool, const Task& task, ThreadPool::Pace& pace) {
  pool.for_each(
      long{task.runs} * task.units,
      [&task](long begin, long end) {
        for (long run = begin / task.units; run * task.units < end; ++run) {
          const long first = run * task.units;
          task.body(static_cast<int>(run), static_cast<int>(std::max(begin - first, 0L)),
                    static_cast<int>(std::min<long>(end - first, task.units)));
        }
      },
      pace);
}

class CpuRecording final : public Recording {
 public:
  CpuRecording(ThreadPool& pool, std::vector<Task> tasks)
      : pool_(pool), tasks_(std::move(tasks)), paces_(tasks_.size()) {}

  void replay(int times) override {
    if (tasks_.empty()) return;
    const DefaultFloatingPoint mode;
    const int runs = tasks_.front().runs;
    if (runs % pool_.size() == 0 || runs >= 4 * pool_.size()) {
      // A thread keeps to one run, whose archive stays in its cache, and waits for nobody.
      pool_.for_each(runs, [&](long begin, long end) {
        for (long run = begin; run < end; ++run) replay_run(static_cast<int>(run), times);
      });
    } else {
      for (int time = 0; time < times; ++time) {
        for (size_t i = 0; i < tasks_.size(); ++i) share_out(pool_, tasks_[i], paces_[i]);
      }
    }
  }

 private:
  void replay_run(int run, int times) const {
    for (int time = 0; time < times; ++time) {
      for (const Task& task : tasks_) task.body(run, 0, task.units);
    }
  }

  ThreadPool& pool_;
  std::vector<Task> tasks_;
  std::vector<ThreadPool::Pace> paces_;
};

class CpuDevice final : public Device {
 public:
  CpuDevice(int threads, Backend backend) : pool_(threads), backend_(backend) {}

  Backend backend() const override { return backend_; }
  int concurrency() const override { return pool_.size() * max_lanes; }
  int team_grain() const override { return 1024; }

  std::string description() const override {
    constexpr const char* names[] = {"scalar", "AVX2", "AVX-512"};
    return fmt::format("{} thread{}, {}", pool_.size(), pool_.size() == 1 ? "" : "s",
                       names[static_cast<int>(backend_)]);
  }

  bool shares_host_memory() const override { return true; }
  size_t free_bytes() const override { return usable_memory(); }

#ifdef __SANITIZE_ADDRESS__
  // It guards only the heap.
  void* allocate(size_t bytes) override { return std::calloc(bytes, 1); }
  void release(void* memory, size_t /*bytes*/) noexcept override { std::free(memory); }
#else
  /// Fresh pages are zero, and cost nothing until an archive grows into them.
  void* allocate(size_t bytes) override {
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
  }

  void release(void* memory, size_t bytes) noexcept override { munmap(memory, bytes); }
#endif

  void upload(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  void download(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }

  void copy_rows(void* to, size_t to_stride, const void* from, size_t from_stride, size_t bytes,
                 int rows) override {
    pool_.for_each(rows, [=](long begin, long end) {
      for (long row = begin; row < end; ++row) {
        std::memcpy(static_cast<char*>(to) + row * to_stride,
                    static_cast<const char*>(from) + row * from_stride, bytes);
      }
    });
  }

  void execute(const Launch& launch) override {
    const auto entry = reinterpret_cast<CpuEntry>(const_cast<void*>(launch.code.entry));
    const int unit = launch.shape == Shape::lanes ? max_lanes : 1;
    const int count = launch.extent.count;
    std::vector<std::byte> kernel(launch.kernel.begin(), launch.kernel.end());
    submit({launch.extent.runs, divide_up(count, unit),
            [entry, unit, count, kernel = std::move(kernel)](int run, int begin, int end) {
              alignas(64) std::byte scratch[max_team_scratch];
              entry(kernel.data(), {run, begin * unit, std::min(end * unit, count), scratch});
            },
            launch.code.entry});
  }

  size_t workspace_bytes(Extent extent) override { return sizeof(SortBuckets) * extent.runs; }

  void execute(const ExclusiveScan& scan, Extent extent, void* /*workspace*/) override {
    for_each_run(extent, [scan, extent](int /*run*/, i64 first) {
      std::exclusive_scan(scan.in + first, scan.in + first + extent.count, scan.out + first, 0);
    });
  }

  void execute(const SortByKey& sort, Extent extent, void* workspace) override {
    const KeyValues in{sort.keys, sort.values}, out{sort.sorted_keys, sort.sorted_values};
    auto* splits = static_cast<SortBuckets*>(workspace);
    for_each_run(extent, [=](int run, i64 first) {
      splits[run].count =
          split_into_buckets(in + first, out + first, sort.counts[run], splits[run].ends);
    });
    const int shares = std::clamp(extent.count / 512, 1, 64);
    submit({extent.runs, shares, [=](int run, int begin, int end) {
              const SortBuckets& split = splits[run];
              const i64 first = i64{run} * extent.count;
              const int from = split.count * begin / shares, to = split.count * end / shares;
              if (from < to) sort_buckets_of(out + first, in + first, split.ends, from, to);
            }});
  }

  void execute(const Compaction& compaction, Extent extent, void* /*workspace*/) override {
    for_each_run(extent, [compaction, extent](int run, i64 first) {
      int selected = 0;
      for (int i = 0; i < extent.count; ++i) {
        if (compaction.flags[first + i] != 0) compaction.indices[first + selected++] = i;
      }
      compaction.selected[run] = selected;
    });
  }

  std::unique_ptr<Recording> record(const std::function<void()>& launches) override {
    std::vector<Task> tasks;
    recorded_ = &tasks;
    try {
      launches();
    } catch (...) {
      recorded_ = nullptr;
      throw;
    }
    recorded_ = nullptr;
    return std::make_unique<CpuRecording>(pool_, std::move(tasks));
  }

 private:
  struct SortBuckets {
    int count;
    int ends[sort_buckets];
  };

  template <class Body>
  void for_each_run(Extent extent, Body body) {
    submit({extent.runs, 1, [body, extent](int run, int /*begin*/, int /*end*/) {
              body(run, i64{run} * extent.count);
            }});
  }

  void submit(Task task) {
    if (recorded_ != nullptr) return recorded_->push_back(std::move(task));
    const DefaultFloatingPoint mode;
    ThreadPool::Pace unknown;
    ThreadPool::Pace& pace = task.kind == nullptr ? unknown : paces_[task.kind];
    // Outside a chunk, the helpers may be asleep.
    pace.shortest_shared = 25e-6;
    share_out(pool_, task, pace);
  }

  ThreadPool pool_;
  Backend backend_;
  std::unordered_map<const void*, ThreadPool::Pace> paces_;
  std::vector<Task>* recorded_ = nullptr;
};

}  // namespace

std::vector<Backend> cpu_backends() {
  std::vector<Backend> backends{Backend::scalar};
#ifdef ECOTOPE_WITH_X86
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    backends.push_back(Backend::avx2);
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) {
      backends.push_back(Backend::avx512);
    }
  }
#endif
  return backends;
}

std::unique_ptr<Device> make_cpu_device(int threads, Backend backend) {
  return std::make_unique<CpuDevice>(threads > 0 ? threads : usable_cores(), backend);
}

}  // namespace ecotope
