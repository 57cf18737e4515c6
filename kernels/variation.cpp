#include "kernels/variation.hpp"

#include "kernels/instantiate.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(SizeBatch)
ECOTOPE_INSTANTIATE(DrawUniform)
ECOTOPE_INSTANTIATE(CopyGiven)
ECOTOPE_INSTANTIATE(Breed<IsoLine>)
ECOTOPE_INSTANTIATE(Breed<GeneticOperators>)

}  // namespace ecotope
