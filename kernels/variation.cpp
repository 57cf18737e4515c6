#include "kernels/variation.hpp"

#include "kernels/instantiate.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(SizeBatch)
ECOTOPE_INSTANTIATE(DrawStart)
ECOTOPE_INSTANTIATE(IsoLineVariation)

}  // namespace ecotope
