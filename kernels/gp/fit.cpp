#include "kernels/gp/fit.hpp"

#include "kernels/gp/predict.hpp"
#include "kernels/gp/trial_and_error.hpp"
#include "kernels/instantiate.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(gp::Fit)
ECOTOPE_INSTANTIATE(gp::Predict)
ECOTOPE_INSTANTIATE(gp::LoadTrials)
ECOTOPE_INSTANTIATE(gp::ChooseTrial)
ECOTOPE_INSTANTIATE(gp::EmitTrial)
ECOTOPE_INSTANTIATE(gp::KeepTrial)

}  // namespace ecotope
