#pragma once

#include <string>
#include <vector>

#include "host/error.hpp"

namespace ecotope {

struct RowFormat {
  std::string name;  ///< of the array in an .npz, and the stem of a table's columns
  std::string unit;  ///< what the problem has `width` of
  int width;
};

/// Rows of finite numbers, one after another, from a run folder, an .npz, an .npy, or a CSV table:
/// its columns NAME_0, NAME_1, ..., or all columns if it has none of those.
std::vector<float> load_rows(const fs::path& path, const RowFormat& format);

}  // namespace ecotope
