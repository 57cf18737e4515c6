#include "host/neighbours/point_tree.hpp"

#include <numeric>

namespace ecotope {
namespace {

std::vector<u64> spread_table(int dim) {
  std::vector<u64> table(256);
  for (u64 byte = 0; byte < table.size(); ++byte) {
    for (int bit = 0; bit < 8; ++bit) table[byte] |= (byte >> bit & 1) << (bit * dim);
  }
  return table;
}

MortonCode morton_code(int dim, const u64* spread) {
  const int bits = std::min(32, 64 / dim);
  return {dim, divide_up(20, bits), bits, spread};
}

std::vector<int> level_capacities(int points) {
  std::vector<int> levels{divide_up(points, Tree::leaf_size)};
  while (levels.back() > 1) levels.push_back(divide_up(levels.back(), Tree::fan_out));
  return levels;
}

}  // namespace

PointTree::PointTree(Memory& memory, int runs, int capacity, int dim)
    : device_(memory.device()),
      runs_(runs),
      capacity_(capacity),
      spread_(device_, spread_table(dim)),
      code_(morton_code(dim, spread_.data())),
      level_capacities_(level_capacities(capacity)),
      sorter_(memory, runs, capacity),
      count_(memory, runs),
      bounds_(memory, runs),
      cube_(memory, runs),
      points_(memory, runs, i64{capacity} * Tree{code_}.stride()),
      jumps_(memory, runs, capacity),
      nodes_(memory, runs, std::reduce(level_capacities_.begin(), level_capacities_.end())),
      boxes_(memory, runs, nodes_.per_run() * 2 * Tree{code_}.stride()) {}

void PointTree::build(const PointSet& points) const {
  const Tree tree = view();
  const Tiling tiling = heavy_tiling(device_);
  launch(device_, BoundPoints{tree, points, tiling},
         {runs_, tiling.tiles(divide_up(capacity_, BoundPoints::strand))});
  launch(device_, FitCube{tree, points}, {runs_, 1});
  sort(points, sorter_);
  launch(device_, GatherPoints{tree, points, tiling, sorter_.sorted_values.view()},
         {runs_, tiling.tiles(capacity_)});

  // The small levels at the top share one launch.
  const auto top = static_cast<int>(level_capacities_.size()) - 1;
  int level = 0;
  for (; level_capacities_[level] > tiling.rows; ++level) {
    launch(device_, GroupLevels{tree, tiling, level, level},
           {runs_, tiling.tiles(level_capacities_[level])});
  }
  launch(device_, GroupLevels{tree, tiling, level, top}, {runs_, 1});
}

void PointTree::sort(const PointSet& points, const Sorter& sorter) const {
  const Tiling tiling = heavy_tiling(device_);
  for (int word = 0; word < code_.words; ++word) {
    launch(device_,
           WriteMortonKeys{view(), points, tiling, word, sorter.sorted_values.view(),
                           sorter.keys.view(), sorter.values.view()},
           {sorter.keys.runs(), tiling.tiles(static_cast<int>(sorter.keys.per_run()))});
    sorter.sort(points.count.data, code_.key_bits());
  }
}

Tree PointTree::view() const {
  return {code_,          level_capacities_[0], count_.view(),
          bounds_.view(), cube_.view(),         sorter_.sorted_keys.view(),
          points_.view(), jumps_.view(),        nodes_.view(),
          boxes_.view()};
}

}  // namespace ecotope
