#pragma once

#include "host/error.hpp"

namespace ecotope {

/// Writes report.html from the folder's other files, and returns its path.
fs::path write_report(const fs::path& folder);

}  // namespace ecotope
