#include "kernels/instantiate.hpp"
#include "kernels/neighbours/search.hpp"

namespace ecotope {

ECOTOPE_INSTANTIATE(BoundPoints)
ECOTOPE_INSTANTIATE(FitCube)
ECOTOPE_INSTANTIATE(WriteMortonKeys)
ECOTOPE_INSTANTIATE(GatherPoints)
ECOTOPE_INSTANTIATE(GroupLevels)
ECOTOPE_INSTANTIATE(ArrangeQueries)
ECOTOPE_INSTANTIATE(SearchTrees<2, 1, true>)
ECOTOPE_INSTANTIATE(SearchTrees<2, 16, true>)
ECOTOPE_INSTANTIATE(SearchTrees<2, 16, false>)
ECOTOPE_INSTANTIATE(SearchTrees<2, max_neighbours, true>)
ECOTOPE_INSTANTIATE(SearchTrees<2, max_neighbours, false>)
ECOTOPE_INSTANTIATE(SearchTrees<max_tree_dim, 1, true>)
ECOTOPE_INSTANTIATE(SearchTrees<max_tree_dim, 16, true>)
ECOTOPE_INSTANTIATE(SearchTrees<max_tree_dim, 16, false>)
ECOTOPE_INSTANTIATE(SearchTrees<max_tree_dim, max_neighbours, true>)
ECOTOPE_INSTANTIATE(SearchTrees<max_tree_dim, max_neighbours, false>)
ECOTOPE_INSTANTIATE(SearchAll<1>)
ECOTOPE_INSTANTIATE(SearchAll<16>)
ECOTOPE_INSTANTIATE(SearchAll<max_neighbours>)
ECOTOPE_INSTANTIATE(CountRecent)
ECOTOPE_INSTANTIATE(ListNeighbours)

}  // namespace ecotope
