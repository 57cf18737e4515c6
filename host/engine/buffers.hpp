// The owners of the memory behind kernels/core/batch.hpp's views.
#pragma once

#include "host/engine/problem_info.hpp"
#include "host/engine/state.hpp"
#include "kernels/landscapes.hpp"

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
    if (values.empty()) return;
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

struct HiddenGenes {
  int count = 0;
  bool of_opponents = false;
};

/// A batch, with the counters of its runs and the scratch that its evaluation needs.
struct BatchBuffer {
  BatchBuffer(Memory& memory, const ProblemInfo& problem, int run_count, int rows,
              HiddenGenes hidden = {}, int samples = 1)
      : runs(Buffer<Run>::filled(memory, run_count, 1, {})),
        genes(memory, run_count, rows, gene_columns(problem.dim(), hidden.count)),
        objectives(memory, run_count, rows, problem.objective_dim),
        measures(memory, run_count, rows, problem.measure_dim()),
        scratch(memory, run_count, rows, problem.scratch),
        extent{run_count, rows},
        dim(problem.dim()),
        has_opponents(hidden.of_opponents) {
    if (problem.period > 0) declare_landscapes(memory, problem, i64{rows} * samples);
  }

  Batch view() const {
    return {runs.data(), genes.view(), objectives.view(), measures.view(), dim, has_opponents};
  }

  Landscapes landscapes() const {
    return {rings_.view(), built_.data(), shape_.slots, shape_.parts, shape_.part_size};
  }
  void counters(State& state) const;

  Buffer<Run> runs;
  TiledBuffer<float> genes;
  TiledBuffer<double> objectives;
  TiledBuffer<float> measures;
  TiledBuffer<float> scratch;
  Extent extent;
  int dim;
  bool has_opponents;

 private:
  void declare_landscapes(Memory& memory, const ProblemInfo& problem, i64 evaluations);

  Landscapes shape_;
  Buffer<float> rings_;
  Buffer<i64> built_;
};

class PopulationBuffer {
 public:
  PopulationBuffer(Memory& memory, const ProblemInfo& problem, int runs, int capacity,
                   int hidden_genes = 0)
      : PopulationBuffer(memory,
                         {problem.dim(), gene_columns(problem.dim(), hidden_genes),
                          problem.objective_dim, problem.measure_dim()},
                         runs, capacity) {}

  Population view() const;
  std::vector<int> counts() const { return count_.download(); }

  DeviceArray solution() const { return DeviceArray::of(genes_, counts(), widths_.dim, stride()); }
  DeviceArray objective() const {
    const int width = widths_.objectives;
    return DeviceArray::of(objective_, counts(), width > 1 ? width : 0, width);
  }
  DeviceArray measures() const { return DeviceArray::table(measures_, counts(), widths_.measures); }
  DeviceArray index() const { return DeviceArray::of(index_, counts()); }

  int capacity() const { return capacity_; }
  /// Keeps the contents. If there is no room it throws, and changes nothing.
  void grow(Memory& memory, int capacity);
  /// With a `memory`, loading may make it grow.
  void state(State& state, const std::string& name, Memory* memory = nullptr);

 private:
  struct Widths {
    int dim, genes, objectives, measures;
  };

  PopulationBuffer(Memory& memory, Widths widths, int runs, int capacity);
  int stride() const { return round_up(widths_.genes, 4); }

  int capacity_;
  Widths widths_;
  Buffer<int> count_;
  Buffer<float> genes_;
  Buffer<double> objective_;
  Buffer<float> measures_;
  Buffer<int> index_;
};

/// Breeding walks through trees, so loaded ones must be whole.
void require_trees(State& state, Device& device, const PopulationBuffer& population,
                   const ProblemInfo& problem);

}  // namespace ecotope
