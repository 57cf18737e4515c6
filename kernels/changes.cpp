#include "kernels/free_energy.hpp"
#include "kernels/instantiate.hpp"
#include "kernels/remedies.hpp"
#include "kernels/watch.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(WatchChanges<WatchStep::before_ask>)
ECOTOPE_INSTANTIATE(WatchChanges<WatchStep::after_ask>)
ECOTOPE_INSTANTIATE(WatchChanges<WatchStep::before_tell>)
ECOTOPE_INSTANTIATE(WatchChanges<WatchStep::after_tell>)
ECOTOPE_INSTANTIATE(Recall)
ECOTOPE_INSTANTIATE(Remember)
ECOTOPE_INSTANTIATE(Hypermutate)
ECOTOPE_INSTANTIATE(SetMutationRates)
ECOTOPE_INSTANTIATE(ChooseByFreeEnergy)

}  // namespace ecotope
