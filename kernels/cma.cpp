#include "kernels/cma_update.hpp"
#include "kernels/instantiate.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(Multiply<1>)
ECOTOPE_INSTANTIATE(Multiply<12>)
ECOTOPE_INSTANTIATE(StartStrategies)
ECOTOPE_INSTANTIATE(DrawStandardNormals)
ECOTOPE_INSTANTIATE(EmitSamples)
ECOTOPE_INSTANTIATE(KeyByValue)
ECOTOPE_INSTANTIATE(KeyByStrategy)
ECOTOPE_INSTANTIATE(WeighMembers)
ECOTOPE_INSTANTIATE(MoveStrategies)
ECOTOPE_INSTANTIATE(ScaleDiagonal)

}  // namespace ecotope
