#include "kernels/progress.hpp"

#include "kernels/instantiate.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(CloseGeneration)

}  // namespace ecotope
