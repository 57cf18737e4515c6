#include "kernels/instantiate.hpp"
#include "kernels/swarms/clustering.hpp"
#include "kernels/swarms/quantum.hpp"
#include "kernels/swarms/scouts.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(swarms::Ask<swarms::Quantum>)
ECOTOPE_INSTANTIATE(swarms::Tell<swarms::Quantum>)
ECOTOPE_INSTANTIATE(swarms::Ask<swarms::Clustering>)
ECOTOPE_INSTANTIATE(swarms::Tell<swarms::Clustering>)
ECOTOPE_INSTANTIATE(swarms::Ask<swarms::Scouts>)
ECOTOPE_INSTANTIATE(swarms::Tell<swarms::Scouts>)

}  // namespace ecotope
