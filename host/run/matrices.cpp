#include "host/run/matrices.hpp"

#include <fmt/format.h>

#include "host/engine/evaluator.hpp"
#include "host/run/stored_archive.hpp"

namespace ecotope {

Scores evaluate(const Config& config, const Matrix& solutions, DeviceOptions device) {
  const OpenedDevice opened = open_device(device);
  const Evaluator evaluator(config, *opened.device);
  if (solutions.cols() != evaluator.problem().dim()) {
    throw InputError(fmt::format("the solutions have {} columns, but the problem has {} genes",
                                 solutions.cols(), evaluator.problem().dim()));
  }
  if (!solutions.allFinite()) throw InputError("the solutions hold a gene that is not finite");
  const Evaluations results = evaluator(std::span(solutions.data(), solutions.size()));
  return {
      Eigen::VectorXd::Map(results.objective.data(), solutions.rows()),
      Matrix::Map(results.measures.data(), solutions.rows(), evaluator.problem().measure_dim())};
}

ArchiveData load_archive(const fs::path& folder) {
  StoredArchive stored(folder);
  ArchiveData archive{Matrix(stored.size(), stored.dim),
                      Eigen::VectorXd::Map(stored.objective.data(), stored.size()),
                      Matrix::Map(stored.measures().data(), stored.size(), stored.measure_dim),
                      Eigen::VectorXi::Map(stored.index.data(), stored.size()),
                      Eigen::VectorXi::Map(stored.run.data(), stored.size())};
  stored.for_each_solution([&](i64 row, std::span<const float> genes) {
    std::ranges::copy(genes, archive.solution.row(row).data());
  });
  return archive;
}

}  // namespace ecotope
