#include "host/parts/map_elites.hpp"

namespace ecotope {

const std::vector<AlgorithmPart>& algorithm_parts() {
  static const std::vector parts{AlgorithmPart::of<MapElites>()};
  return parts;
}

}  // namespace ecotope
