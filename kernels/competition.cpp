#include "kernels/games.hpp"
#include "kernels/hypervolume.hpp"
#include "kernels/instantiate.hpp"
#include "kernels/viability.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(NoteOrder)
ECOTOPE_INSTANTIATE(SweepFronts)
ECOTOPE_INSTANTIATE(SettleFronts)
ECOTOPE_INSTANTIATE(PushFronts)
ECOTOPE_INSTANTIATE(KeyByFront)
ECOTOPE_INSTANTIATE(AddCrowding)
ECOTOPE_INSTANTIATE(MeasureFront)
ECOTOPE_INSTANTIATE(KeyViableByObjective)
ECOTOPE_INSTANTIATE(TightenBoundary)
ECOTOPE_INSTANTIATE(KeyViableByAge)
ECOTOPE_INSTANTIATE(DropUnviable)
ECOTOPE_INSTANTIATE(KeyByFamily)
ECOTOPE_INSTANTIATE(DrawFamilies)
ECOTOPE_INSTANTIATE(FollowRuns)
ECOTOPE_INSTANTIATE(PairPlayers)
ECOTOPE_INSTANTIATE(ScorePlayers)
ECOTOPE_INSTANTIATE(CloseGames)

}  // namespace ecotope
