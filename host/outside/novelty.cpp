#include "host/outside/novelty.hpp"

#include "host/neighbours/neighbour_search.hpp"
#include "kernels/standalone.hpp"

namespace ecotope {

void mean_distances(Device& device, const InputArray& queries, const InputArray& points, int k,
                    OutputArray floats) {
  if (k < 1 || k > max_neighbours)
    throw InputError("k must be 1 to " + std::to_string(max_neighbours));
  const auto dim = static_cast<int>(
      std::clamp<i64>(queries.shape.size() > 1 ? queries.shape[1] : 1, 1, 1 << 24));
  const int query_count = queries.require_columns("queries", dim);
  const int point_count = points.require_columns("points", dim);
  if (query_count == 0) return;

  Memory memory(device);
  const PointTable tables[] = {{memory, query_count, dim}, {memory, point_count, dim}};
  const NeighbourSearch search(
      memory, {.runs = 1, .dim = dim, .k = k, .queries = query_count, .recent = point_count});
  const Buffer<i64> not_numbers(memory, 1);
  memory.commit();
  Gateway gate(device);
  for (int i = 0; i < 2; ++i) {
    launch(device,
           ImportPoints{gate.read(i == 0 ? queries : points), tables[i].view(), not_numbers.data()},
           {1, tables[i].size()});
  }
  if (not_numbers.download()[0] > 0) throw InputError("a query or point holds NaN");
  const Neighbours nearest =
      search.search(tables[1].view(), {.points = tables[0].view(), .with_indices = false});
  gate.write(floats, sizeof(float) * query_count, [&](void* out) {
    launch(device, ListNovelty{nearest, infinity(), static_cast<float*>(out), nullptr},
           {1, query_count});
  });
}

}  // namespace ecotope
