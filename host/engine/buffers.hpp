// The owners of the memory behind kernels/core/batch.hpp's views.
#pragma once

#include "host/engine/problem_info.hpp"
#include "host/engine/state.hpp"
#include "kernels/core/batch.hpp"

namespace ecotope {

template <class T>
class TiledBuffer {
 public:
  TiledBuffer() = default;
  TiledBuffer(Memory& memory, int runs, int rows, int columns)
      : rows_(round_up(rows, max_lanes)),
        columns_(columns),
        buffer_(memory, runs, i64{rows_} * columns) {}

  Tiled<T> view() const { return {buffer_.data(), rows_, columns_}; }

  /// The first run's first `rows` rows, row-major.
  std::vector<T> download(int rows) const {
    std::vector<T> tiles = buffer_.download(i64{round_up(rows, max_lanes)} * columns_);
    std::vector<T> values(i64{rows} * columns_);
    for_each_value(tiles, rows, [&](T& tiled, i64 at) { values[at] = tiled; });
    return values;
  }

  /// Row-major values, to the first run's first rows.
  void upload(std::span<const T> values) const {
    const auto rows = static_cast<int>(std::ssize(values) / columns_);
    std::vector<T> tiles(i64{round_up(rows, max_lanes)} * columns_);
    for_each_value(tiles, rows, [&](T& tiled, i64 at) { tiled = values[at]; });
    buffer_.upload(tiles);
  }

 private:
  template <class Use>
  void for_each_value(std::vector<T>& tiles, int rows, Use use) const {
    const Tiled<T> table{tiles.data(), rows_, columns_};
    for (int row = 0; row < rows; ++row) {
      const Columns<T> values = table(0, row);
      for (int column = 0; column < columns_; ++column)
        use(values[column], i64{row} * columns_ + column);
    }
  }

  int rows_ = 0;
  int columns_ = 0;
  Buffer<T> buffer_;
};

/// A batch, with the counters of its runs and the scratch that its evaluation needs.
struct BatchBuffer {
  BatchBuffer(Memory& memory, const ProblemInfo& problem, int run_count, int rows)
      : runs(memory, run_count),
        genes(memory, run_count, rows, problem.dim()),
        objectives(memory, run_count, rows, 1),
        measures(memory, run_count, rows, problem.measure_dim()),
        scratch(memory, run_count, rows, problem.scratch),
        extent{run_count, rows} {}

  Batch view() const { return {runs.data(), genes.view(), objectives.view(), measures.view()}; }

  Buffer<Run> runs;
  TiledBuffer<float> genes;
  TiledBuffer<double> objectives;
  TiledBuffer<float> measures;
  TiledBuffer<float> scratch;
  Extent extent;
};

class PopulationBuffer {
 public:
  PopulationBuffer(Memory& memory, const ProblemInfo& problem, int runs, int capacity)
      : PopulationBuffer(memory, problem.dim(), problem.measure_dim(), runs, capacity) {}

  Population view() const;
  std::vector<int> counts() const { return count_.download(); }

  DeviceArray solution() const { return DeviceArray::of(genes_, counts(), dim_, stride()); }
  DeviceArray objective() const { return DeviceArray::of(objective_, counts()); }
  DeviceArray measures() const {
    return DeviceArray::of(measures_, counts(), measure_dim_, measure_dim_);
  }
  DeviceArray index() const { return DeviceArray::of(index_, counts()); }

  int capacity() const { return capacity_; }
  /// Keeps the contents. If there is no room it throws, and changes nothing.
  void grow(Memory& memory, int capacity);
  /// With a `memory`, loading may make it grow.
  void state(State& state, const std::string& name, Memory* memory = nullptr);

 private:
  PopulationBuffer(Memory& memory, int dim, int measure_dim, int runs, int capacity);
  int stride() const { return round_up(dim_, 4); }

  int capacity_, dim_, measure_dim_;
  Buffer<int> count_;
  Buffer<float> genes_;
  Buffer<double> objective_;
  Buffer<float> measures_;
  Buffer<int> index_;
};

}  // namespace ecotope
