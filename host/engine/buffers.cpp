#include "host/engine/buffers.hpp"

namespace ecotope {

PopulationBuffer::PopulationBuffer(Memory& memory, const ProblemInfo& problem, int runs,
                                   int capacity)
    : capacity_(capacity),
      dim_(problem.dim()),
      measure_dim_(problem.measure_dim()),
      count_(memory, runs),
      genes_(memory, runs, i64{capacity} * stride()),
      objective_(memory, runs, capacity),
      measures_(memory, runs, i64{capacity} * measure_dim_),
      index_(memory, runs, capacity) {}

Population PopulationBuffer::view() const {
  return {count_.data(), genes_.view(), objective_.view(), measures_.view(),
          index_.view(), stride(),      measure_dim_};
}

void PopulationBuffer::state(State& state, const std::string& name) const {
  state(name + "/count", DeviceArray::member<int>(count_, 0));
  for (const int count : counts()) {
    state.require(count >= 0 && count <= capacity_, name + " holds more than it has room for");
  }
  state(name + "/solution", solution());
  state(name + "/objective", objective());
  state(name + "/measures", measures());
  state(name + "/index", index());
}

}  // namespace ecotope
