#include "kernels/gp/observe.hpp"
#include "kernels/gp/suggest.hpp"
#include "kernels/instantiate.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(gp::MakePlan)
ECOTOPE_INSTANTIATE(gp::SelectData)
ECOTOPE_INSTANTIATE(gp::Suggest)
ECOTOPE_INSTANTIATE(gp::ReadSurrogate)
ECOTOPE_INSTANTIATE(gp::Observe)

}  // namespace ecotope
