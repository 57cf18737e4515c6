#include "kernels/gp/fit.hpp"

#include "kernels/gp/predict.hpp"
#include "kernels/instantiate.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(gp::Fit)
ECOTOPE_INSTANTIATE(gp::Predict)

}  // namespace ecotope
