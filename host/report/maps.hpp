#pragma once

#include "host/engine/evaluator.hpp"
#include "host/report/packing.hpp"
#include "host/run/stored_archive.hpp"

namespace ecotope {

struct MapSource {
  const fs::path& folder;
  const Json& config;
  const ProblemInfo& problem;
  StoredArchive& archive;
  const Evaluator* evaluator;  ///< null if nothing may be replayed
  double replays;              ///< as many as there is time for
};

/// For each of the first runs: as many of its solutions as fit in the page, where each is drawn,
/// and the genes and replays of as many of those as fit.
Json maps_of(const MapSource& source, Arrays& arrays);

}  // namespace ecotope
