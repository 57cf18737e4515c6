#include "kernels/progress.hpp"

#include "kernels/instantiate.hpp"
#include "kernels/sampling.hpp"
#include "kernels/tracking.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(AverageSample)
ECOTOPE_INSTANTIATE(TrackLosses)
ECOTOPE_INSTANTIATE(CloseGeneration)

}  // namespace ecotope
