#pragma once

#include <vector>

#include "host/error.hpp"

namespace ecotope {

/// Rows of `dim` finite genes, one after another, from a run folder, an .npz with a `solution`
/// array, an .npy, or a CSV table: its solution_* columns, or all columns if it has none of those.
std::vector<float> load_solutions(const fs::path& path, int dim);

}  // namespace ecotope
