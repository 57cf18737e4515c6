#include "kernels/grid.hpp"
#include "kernels/insertion.hpp"
#include "kernels/instantiate.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(LocateInGrid)
ECOTOPE_INSTANTIATE(Insert<InsertionStep::bid>)
ECOTOPE_INSTANTIATE(Insert<InsertionStep::claim>)
ECOTOPE_INSTANTIATE(Insert<InsertionStep::commit>)
ECOTOPE_INSTANTIATE(Insert<InsertionStep::close>)
ECOTOPE_INSTANTIATE(Insert<InsertionStep::all>)
ECOTOPE_INSTANTIATE(IndexElites)

}  // namespace ecotope
