// Solutions and results as Eigen matrices, one row for each solution.
#pragma once

#include <Eigen/Core>

#include "host/run/run.hpp"

namespace ecotope {

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

using DoubleMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

struct Scores {
  DoubleMatrix objective;
  Matrix measures;
};

struct ArchiveData {
  Matrix solution;
  DoubleMatrix objective;
  Matrix measures;
  Eigen::VectorXi index;
  Eigen::VectorXi run;
};

/// Evaluates solutions with the config's problem.
Scores evaluate(const Config& config, const Matrix& solutions, DeviceOptions device = {});

/// For each query, nearest first and then by index; -1 and infinity where there are too few points.
struct NearestNeighbours {
  Eigen::Matrix<int, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> indices;
  Matrix distances;
};

/// Exact, by Euclidean distance, for k from 1 to 128.
NearestNeighbours nearest_neighbours(const Matrix& queries, const Matrix& points, int k,
                                     DeviceOptions device = {});

ArchiveData load_archive(const fs::path& folder);

}  // namespace ecotope
