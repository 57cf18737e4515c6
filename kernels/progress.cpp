#include "kernels/progress.hpp"

#include "kernels/instantiate.hpp"
#include "kernels/sampling.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(AverageSample)
ECOTOPE_INSTANTIATE(CloseGeneration)

}  // namespace ecotope
