#pragma once

#include "host/engine/problem_info.hpp"

namespace ecotope {

/// A saved archive, row-major.
struct SavedMap {
  std::vector<float> genes;
  std::vector<double> measures, objectives;

  /// From an archive.npz, whose first run it takes; a table with pyribs' columns; or rows of the
  /// measures, the objective and the genes, with no header.
  static SavedMap load(const fs::path& path, const ProblemInfo& problem);

  int size() const { return static_cast<int>(objectives.size()); }
  int measure_dim() const { return static_cast<int>(measures.size() / objectives.size()); }
};

}  // namespace ecotope
