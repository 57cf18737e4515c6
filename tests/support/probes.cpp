#include "tests/support/probes.hpp"

#include "kernels/instantiate.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(ApplyFunction)
ECOTOPE_INSTANTIATE(DrawNumbers)
ECOTOPE_INSTANTIATE(AddToEach)
ECOTOPE_INSTANTIATE(UseTeam)
ECOTOPE_INSTANTIATE(Evaluate<Echo>)
ECOTOPE_INSTANTIATE(FaultyItems)
ECOTOPE_INSTANTIATE(FaultyTeam)

}  // namespace ecotope
