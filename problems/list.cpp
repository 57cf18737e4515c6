#include "problems/list.hpp"

#include "kernels/instantiate.hpp"

namespace ecotope {

#define ECOTOPE_INSTANTIATE_PROBLEM(Definition) \
  ECOTOPE_INSTANTIATE(Evaluate<Definition>)     \
  ECOTOPE_INSTANTIATE(ChangeLandscape<Definition>)
ECOTOPE_PROBLEMS(ECOTOPE_INSTANTIATE_PROBLEM)

}  // namespace ecotope
