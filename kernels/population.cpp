#include "kernels/diversity.hpp"
#include "kernels/instantiate.hpp"
#include "kernels/novelty.hpp"
#include "kernels/survival.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(FlagValid)
ECOTOPE_INSTANTIATE(FillPool)
ECOTOPE_INSTANTIATE(ScoreByObjective)
ECOTOPE_INSTANTIATE(ScoreByDuel)
ECOTOPE_INSTANTIATE(DropLosers)
ECOTOPE_INSTANTIATE(KeepBest)
ECOTOPE_INSTANTIATE(KeepChampion)
ECOTOPE_INSTANTIATE(SumGeneMoments)
ECOTOPE_INSTANTIATE(MeasurePopulation)
ECOTOPE_INSTANTIATE(Embed)
ECOTOPE_INSTANTIATE(CountReferences)
ECOTOPE_INSTANTIATE(ScoreByNovelty)
ECOTOPE_INSTANTIATE(ScoreByFront)
ECOTOPE_INSTANTIATE(Admit)
ECOTOPE_INSTANTIATE(LimitToFitter)
ECOTOPE_INSTANTIATE(ScoreByDominatedNovelty)

}  // namespace ecotope
