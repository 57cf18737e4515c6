#pragma once

#include <ostream>
#include <string>

namespace ecotope {

/// Every part with its parameters and their defaults, or only the one called `name`.
void print_catalog(std::ostream& out, const std::string& name, bool markdown);

}  // namespace ecotope
