#include "host/run/matrices.hpp"

#include <fmt/format.h>

#include "host/engine/evaluator.hpp"
#include "host/engine/solutions.hpp"
#include "host/neighbours/nearest.hpp"
#include "host/run/stored_archive.hpp"

namespace ecotope {

Scores evaluate(const Config& config, const Matrix& solutions, DeviceOptions device) {
  const OpenedDevice opened = open_device(device);
  const Evaluator evaluator(config, *opened.device);
  if (solutions.cols() != evaluator.problem().dim()) {
    throw InputError(fmt::format("the solutions have {} columns, but the problem has {} genes",
                                 solutions.cols(), evaluator.problem().dim()));
  }
  check_solutions(std::span(solutions.data(), solutions.size()), evaluator.problem(),
                  "the solutions");
  const Evaluations results = evaluator(std::span(solutions.data(), solutions.size()));
  return {
      DoubleMatrix::Map(results.objective.data(), solutions.rows(),
                        evaluator.problem().objective_dim),
      Matrix::Map(results.measures.data(), solutions.rows(), evaluator.problem().measure_dim())};
}

NearestNeighbours nearest_neighbours(const Matrix& queries, const Matrix& points, int k,
                                     DeviceOptions device) {
  if (k < 1 || k > max_neighbours)
    throw InputError(fmt::format("k must be 1 to {}", max_neighbours));
  if (queries.cols() != points.cols() || points.cols() == 0) {
    throw InputError(fmt::format("the queries have {} columns, and the points {}", queries.cols(),
                                 points.cols()));
  }
  if (std::max(queries.rows(), points.rows()) > max_points) {
    throw InputError(fmt::format("the limit is {} points or queries", max_points));
  }
  if (queries.hasNaN() || points.hasNaN()) throw InputError("a query or point holds NaN");
  const OpenedDevice opened = open_device(device);
  const NearestPoints nearest(*opened.device, std::span(points.data(), points.size()),
                              std::span(queries.data(), queries.size()),
                              static_cast<int>(points.cols()), k);
  nearest.launch();
  using Indices = decltype(NearestNeighbours::indices);
  return {Indices::Map(nearest.indices().download().data(), queries.rows(), k),
          Matrix::Map(nearest.distances().download().data(), queries.rows(), k)};
}

ArchiveData load_archive(const fs::path& folder) {
  StoredArchive stored(folder);
  ArchiveData archive{
      Matrix(stored.size(), stored.dim),
      DoubleMatrix::Map(stored.objective.data(), stored.size(), stored.objective_dim),
      Matrix::Map(stored.measures().data(), stored.size(), stored.measure_dim),
      Eigen::VectorXi::Map(stored.index.data(), stored.size()),
      Eigen::VectorXi::Map(stored.run.data(), stored.size())};
  stored.for_each_solution(
      [&](i64 row, std::span<const float> genes) {
        std::ranges::copy(genes, archive.solution.row(row).data());
      },
      stored.size());
  return archive;
}

}  // namespace ecotope
