#pragma once

#include "host/engine/memory.hpp"

namespace ecotope {

/// The buffers of a sort that runs inside a chunk. A kernel fills `keys` and `values`.
class Sorter {
 public:
  Sorter() = default;
  Sorter(Memory& memory, int runs, int capacity)
      : keys(memory, runs, capacity),
        sorted_keys(memory, runs, capacity),
        values(memory, runs, capacity),
        sorted_values(memory, runs, capacity),
        device_(&memory.device()),
        extent_{runs, capacity},
        workspace_(memory, 1, static_cast<i64>(device_->workspace_bytes(extent_))) {}

  /// Stable, and of the first `counts[run]` items of each run.
  void sort(const int* counts, int key_bits = 64) const {
    device_->execute(SortByKey{keys.data(), values.data(), sorted_keys.data(), sorted_values.data(),
                               counts, key_bits},
                     extent_, workspace_.data());
  }

  Buffer<u64> keys, sorted_keys;
  Buffer<int> values, sorted_values;

 private:
  Device* device_ = nullptr;
  Extent extent_;
  Buffer<std::byte> workspace_;
};

}  // namespace ecotope
