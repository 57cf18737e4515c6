#include "kernels/instantiate.hpp"
#include "kernels/standalone.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(ExportGenes)
ECOTOPE_INSTANTIATE(ExportDoubles)
ECOTOPE_INSTANTIATE(ImportScores)
ECOTOPE_INSTANTIATE(ImportWinners)
ECOTOPE_INSTANTIATE(GatherRows)
ECOTOPE_INSTANTIATE(ImportFeedback)
ECOTOPE_INSTANTIATE(ImportPoints)
ECOTOPE_INSTANTIATE(ListNovelty)
ECOTOPE_INSTANTIATE(AdmitNovel)

}  // namespace ecotope
