// Device memory. Parts declare their buffers first, so that a run that cannot fit is refused before
// any of them is allocated.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/device.hpp"

namespace ecotope {

class Allocation {
 public:
  Allocation(Device& device, double bytes) : device_(device), bytes_(bytes) {}
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  Device& device() const { return device_; }
  /// A double, because a refused size may be past any integer.
  double bytes() const { return bytes_; }
  void allocate();
  /// It then starts as copies of these bytes, not as zeros.
  void fill_with(std::span<const std::byte> pattern) {
    pattern_.assign(pattern.begin(), pattern.end());
  }
  void* data() const;

 private:
  Device& device_;
  double bytes_;
  void* data_ = nullptr;
  std::vector<std::byte> pattern_;
};

class Memory {
 public:
  explicit Memory(Device& device) : device_(device) {}

  Device& device() const { return device_; }
  std::shared_ptr<Allocation> declare(double bytes);
  /// Allocates all that was declared since the last call, or throws InputError with both sizes.
  void commit();

 private:
  Device& device_;
  std::vector<std::weak_ptr<Allocation>> pending_;
};

/// An array of [runs][per_run] values on the device.
template <class T>
class Buffer {
 public:
  Buffer() = default;

  /// Zeroed, and usable after Memory::commit.
  Buffer(Memory& memory, int runs, i64 per_run = 1)
      : allocation_(memory.declare(1.0 * sizeof(T) * runs * static_cast<double>(per_run))),
        runs_(runs),
        per_run_(per_run) {}

  static Buffer filled(Memory& memory, int runs, i64 per_run, T value) {
    Buffer buffer(memory, runs, per_run);
    buffer.allocation_->fill_with(std::as_bytes(std::span(&value, 1)));
    return buffer;
  }

  /// A read-only table that all runs share, usable at once.
  Buffer(Device& device, const std::vector<T>& values)
      : allocation_(std::make_shared<Allocation>(device, sizeof(T) * values.size())),
        runs_(1),
        per_run_(std::ssize(values)) {
    allocation_->allocate();
    upload(values);
  }

  T* data() const { return allocation_ ? static_cast<T*>(allocation_->data()) : nullptr; }
  /// The buffer of a single run serves every run.
  PerRun<T> view() const { return {data(), runs_ == 1 ? 0 : per_run_}; }
  int runs() const { return runs_; }
  i64 per_run() const { return per_run_; }

  /// To the buffer's start.
  void upload(std::span<const T> values) const {
    if (!values.empty()) allocation_->device().upload(data(), values.data(), values.size_bytes());
  }

  /// The first `count` values of each run.
  void copy_runs_from(const Buffer& other, i64 count) const {
    allocation_->device().copy_rows(data(), sizeof(T) * per_run_, other.data(),
                                    sizeof(T) * other.per_run_, sizeof(T) * count, runs_);
  }

  std::vector<T> download() const { return download(runs_ * per_run_); }
  std::vector<T> download(i64 count) const {
    std::vector<T> values(count);
    if (count > 0) allocation_->device().download(values.data(), data(), sizeof(T) * count);
    return values;
  }

 private:
  std::shared_ptr<Allocation> allocation_;
  int runs_ = 0;
  i64 per_run_ = 0;
};

}  // namespace ecotope
