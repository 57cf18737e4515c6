#include "host/engine/buffers.hpp"

namespace ecotope {

PopulationBuffer::PopulationBuffer(Memory& memory, int dim, int measure_dim, int runs, int capacity)
    : capacity_(capacity),
      dim_(dim),
      measure_dim_(measure_dim),
      count_(memory, runs),
      // A vector of genes may reach past the last row.
      genes_(memory, runs, i64{capacity} * stride() + max_lanes),
      objective_(memory, runs, capacity),
      measures_(memory, runs, i64{capacity} * measure_dim_),
      index_(memory, runs, capacity) {}

Population PopulationBuffer::view() const {
  return {count_.data(), genes_.view(), objective_.view(), measures_.view(),
          index_.view(), stride(),      measure_dim_};
}

void PopulationBuffer::grow(Memory& memory, int capacity) {
  PopulationBuffer larger(memory, dim_, measure_dim_, count_.runs(), capacity);
  memory.commit();
  larger.count_.upload(counts());
  // While loading, the counts are ahead of the contents.
  const i64 rows = std::min(std::ranges::max(counts()), capacity_);
  larger.genes_.copy_runs_from(genes_, rows * stride());
  larger.objective_.copy_runs_from(objective_, rows);
  larger.measures_.copy_runs_from(measures_, rows * measure_dim_);
  larger.index_.copy_runs_from(index_, rows);
  *this = std::move(larger);
}

void PopulationBuffer::state(State& state, const std::string& name, Memory* memory) {
  state(name + "/count", DeviceArray::member<int>(count_, 0));
  const auto [least, most] = std::ranges::minmax(counts());
  state.require(least >= 0 && most <= (memory == nullptr ? capacity_ : 1 << 29),
                name + " holds more than it has room for");
  if (most > capacity_) grow(*memory, most);
  state(name + "/solution", solution());
  state(name + "/objective", objective());
  state(name + "/measures", measures());
  state(name + "/index", index());
}

}  // namespace ecotope
