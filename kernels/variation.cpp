#include "kernels/instantiate.hpp"
#include "kernels/operators.hpp"
#include "kernels/tree_breeding.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(SizeBatch)
ECOTOPE_INSTANTIATE(DrawUniform)
ECOTOPE_INSTANTIATE(CopyGiven)
ECOTOPE_INSTANTIATE(Breed<IsoLine>)
ECOTOPE_INSTANTIATE(Breed<GeneticOperators>)
ECOTOPE_INSTANTIATE(Breed<SimulatedBinary>)
ECOTOPE_INSTANTIATE(Breed<Differential>)
ECOTOPE_INSTANTIATE(Breed<SelfAdaptive>)
ECOTOPE_INSTANTIATE(DrawTrees)
ECOTOPE_INSTANTIATE(BreedTrees)

}  // namespace ecotope
