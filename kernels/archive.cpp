#include "kernels/grid.hpp"
#include "kernels/insertion.hpp"
#include "kernels/instantiate.hpp"
#include "kernels/thresholds.hpp"
#include "kernels/voronoi.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(LocateInGrid)
ECOTOPE_INSTANTIATE(Insert<InsertionStep::bid>)
ECOTOPE_INSTANTIATE(Insert<InsertionStep::claim>)
ECOTOPE_INSTANTIATE(Insert<InsertionStep::commit>)
ECOTOPE_INSTANTIATE(Insert<InsertionStep::close>)
ECOTOPE_INSTANTIATE(Insert<InsertionStep::all>)
ECOTOPE_INSTANTIATE(IndexElites)
ECOTOPE_INSTANTIATE(KeyByCell)
ECOTOPE_INSTANTIATE(RaiseThresholds)
ECOTOPE_INSTANTIATE(MeasuresAsQueries)
ECOTOPE_INSTANTIATE(DrawSamples)
ECOTOPE_INSTANTIATE(ReassignSamples)
ECOTOPE_INSTANTIATE(MoveCentroids)

}  // namespace ecotope
