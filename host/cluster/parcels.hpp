// An experiment's state run by run, so that runs can move between experiments of one config.
#pragma once

#include "host/engine/experiment.hpp"

namespace ecotope {

using Parcel = std::vector<std::byte>;

struct Parcels {
  std::vector<Parcel> runs;
  Parcel shared;
};

Parcels pack(Experiment& experiment);
/// Into a new experiment.
void unpack(const Parcels& parcels, Experiment& experiment);

}  // namespace ecotope
