#include "tests/support/checking_device.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstring>
#include <iostream>
#include <utility>

#include "kernels/core/team.hpp"
#include "kernels/cpu/work.hpp"

namespace ecotope {
namespace {

constexpr size_t arena_bytes = size_t{1} << 31;
constexpr size_t guard_bytes = 256;
constexpr size_t max_parameter_bytes = 4096 - 2 * sizeof(int);
constexpr std::byte poison{0xFF};  // NaN, or -1

using Steps = std::vector<std::function<void()>>;

void require(bool condition, const char* fault) {
  if (!condition) throw std::logic_error(fault);
}

bool is_poison(std::span<const std::byte> bytes) {
  return std::ranges::count(bytes, poison) == std::ssize(bytes);
}

struct Replayer final : Recording {
  explicit Replayer(std::function<void(int)> how) : repeat(std::move(how)) {}
  void replay(int times) override { repeat(times); }

  std::function<void(int)> repeat;
};

class CheckingDevice final : public Device {
 public:
  CheckingDevice()
      : arena_(static_cast<std::byte*>(mmap(nullptr, arena_bytes, PROT_NONE,
                                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {}
  CheckingDevice(const CheckingDevice&) = delete;
  CheckingDevice& operator=(const CheckingDevice&) = delete;
  ~CheckingDevice() override { munmap(arena_, arena_bytes); }

  Backend backend() const override { return Backend::scalar; }
  std::string description() const override { return "checking"; }
  // These make small tests take the paths of large launches on a GPU.
  int concurrency() const override { return 1 << 17; }
  int team_grain() const override { return 12; }
  size_t free_bytes() const override { return arena_bytes - used_; }

  void* allocate(size_t bytes) override {
    require(!recorded_, "allocation while recording");
    ++allocations_;
    std::byte* memory = arena_ + used_;
    used_ += round_up(bytes + guard_bytes, guard_bytes);
    require(used_ <= arena_bytes, "out of checked memory");
    with_access([&] { std::fill_n(memory + bytes, guard_bytes, poison); });
    return memory;
  }

  void release(void* memory, size_t bytes) noexcept override {
    with_access([&] {
      auto* first = static_cast<std::byte*>(memory);
      if (!is_poison({first + bytes, guard_bytes})) {
        std::cerr << "a write past the end of a buffer\n";
        std::abort();
      }
      std::fill_n(first, bytes, poison);
    });
    if (--allocations_ == 0) madvise(arena_, std::exchange(used_, 0), MADV_DONTNEED);
  }

  void upload(void* to, const void* from, size_t bytes) override {
    require(owns(to) && !owns(from), "an upload in the wrong direction");
    copy(to, from, bytes);
  }

  void download(void* to, const void* from, size_t bytes) override {
    require(owns(from) && !owns(to), "a download in the wrong direction");
    copy(to, from, bytes);
  }

  void copy_rows(void* to, size_t to_stride, const void* from, size_t from_stride, size_t bytes,
                 int rows) override {
    require(owns(to) && owns(from) && !recorded_, "a copy within the device is out of place");
    with_access([&] { cpu_->copy_rows(to, to_stride, from, from_stride, bytes, rows); });
  }

  void execute(const Launch& launch) override {
    const Extent extent = launch.extent;
    const i64 calls = i64{extent.runs} * extent.count;
    require(extent.runs > 0 && extent.count > 0 && calls <= INT_MAX, "the grid is out of range");
    require(launch.kernel.size() <= max_parameter_bytes, "the kernel is too large");
    require(extent.scratch_bytes <= (launch.shape == Shape::team ? max_team_scratch : 0),
            "too much shared memory");
    require_no_host_pointer(launch.members);
    const auto entry = reinterpret_cast<CpuEntry>(const_cast<void*>(launch.code.entry));
    submit([this, entry, extent, calls,
            kernel = std::vector(launch.kernel.begin(), launch.kernel.end())] {
      std::vector<std::byte> scratch(extent.scratch_bytes + guard_bytes);
      const u32 order = ++launches_;
      for (int call = 0; call < calls; ++call) {
        const int which = shuffled(call, static_cast<int>(calls), order);
        const int i = which % extent.count;
        std::memset(scratch.data(), static_cast<int>(poison), scratch.size());
        entry(kernel.data(), {which / extent.count, i, i + 1, scratch.data(), order});
        if (extent.scratch_bytes == 0) continue;
        require(is_poison(std::span(scratch).last(guard_bytes)), "a write past the team's scratch");
      }
    });
  }

  size_t workspace_bytes(Extent extent) override { return cpu_->workspace_bytes(extent); }
  void execute(const ExclusiveScan& scan, Extent extent, void* workspace) override {
    execute_bulk(scan, extent, workspace);
  }
  void execute(const SortByKey& sort, Extent extent, void* workspace) override {
    execute_bulk(sort, extent, workspace);
  }
  void execute(const Compaction& compaction, Extent extent, void* workspace) override {
    execute_bulk(compaction, extent, workspace);
  }

  std::unique_ptr<Recording> record(const std::function<void()>& launches) override {
    Steps steps;
    recorded_ = &steps;
    try {
      launches();
    } catch (...) {
      recorded_ = nullptr;
      throw;
    }
    recorded_ = nullptr;
    return std::make_unique<Replayer>([this, steps](int times) {
      with_access([&] {
        for (int time = 0; time < times; ++time) {
          for (const auto& step : steps) step();
        }
      });
    });
  }

 private:
  bool owns(const void* address) const { return address >= arena_ && address < arena_ + used_; }

  void with_access(const std::function<void()>& work) const {
    mprotect(arena_, used_, PROT_READ | PROT_WRITE);
    work();
    mprotect(arena_, used_, PROT_NONE);
  }

  void copy(void* to, const void* from, size_t bytes) const {
    require(!recorded_, "a copy while recording");
    with_access([&] { std::memcpy(to, from, bytes); });
  }

  void submit(const std::function<void()>& work) {
    if (!recorded_) return with_access(work);
    recorded_->push_back(work);
  }

  /// A word that is the address of mapped memory outside the arena is taken for a host pointer.
  void require_no_host_pointer(std::span<const std::byte> kernel) const {
    const auto page = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
    for (size_t at = 0; at + sizeof(void*) <= kernel.size(); at += sizeof(void*)) {
      std::byte* word = nullptr;
      std::memcpy(&word, &kernel[at], sizeof word);
      // Linux puts heaps and stacks high. A small lower half is an int beside leftover padding.
      const auto address = reinterpret_cast<uintptr_t>(word);
      if (address < uintptr_t{1} << 46 || static_cast<u32>(address) < 1U << 20) continue;
      unsigned char resident = 0;
      require(owns(word) || mincore(word - address % page, 1, &resident) != 0,
              "a kernel holds a host pointer");
    }
  }

  template <class Operation>
  void execute_bulk(const Operation& operation, Extent extent, void* workspace) {
    require_no_host_pointer(bytes_without_padding(operation));
    require(extent.count == 0 || owns(workspace), "the workspace is not device memory");
    submit([this, operation, extent, workspace] { cpu_->execute(operation, extent, workspace); });
  }

  std::byte* arena_;
  size_t used_ = 0;
  int allocations_ = 0;
  u32 launches_ = 0;
  Steps* recorded_ = nullptr;
  std::unique_ptr<Device> cpu_ = make_cpu_device(1);
};

}  // namespace

std::unique_ptr<Device> make_checking_device() { return std::make_unique<CheckingDevice>(); }

}  // namespace ecotope
