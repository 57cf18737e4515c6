#pragma once

#include <vector>

#include "host/error.hpp"

namespace ecotope {

/// Writes a page from the folders' files, and returns its path: by default report.html in the
/// folder. Several folders are compared.
fs::path write_report(const std::vector<fs::path>& folders, fs::path out = {});

}  // namespace ecotope
