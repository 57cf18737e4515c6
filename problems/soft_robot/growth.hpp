// From genes to a body (Cheney, MacCurdy, Clune and Lipson 2013).
#pragma once

#include "problems/soft_robot/lattice.hpp"

namespace ecotope::problems::soft {

/// A pattern-producing network. Its inputs are x, y and z, the distance from the centre, and 1.
/// Hidden nodes are sines, Gaussians, tanh and absolute values by turns. The outputs see the inputs
/// too: the first says whether there is a voxel, and the greatest of the others what it is made of.
struct PatternNetwork {
  static constexpr int inputs = 5, hidden = 8, outputs = 5;
  static constexpr int weights = hidden * inputs + outputs * (inputs + hidden);

  template <class Real, class Weight>
  ECOTOPE_FN static Real material_at(const Vector3<Real>& place, Weight weight) {
    Real nodes[inputs + hidden] = {place.x, place.y, place.z,
                                   fma(sqrt(place.dot(place)), 1.1547f, -1.0f), 1.0f};
    int next = 0;
    const auto sum_of = [&](int count) {
      Real sum = 0.0f;
      ECOTOPE_UNROLL
      for (int i = 0; i < inputs + hidden; ++i) {
        if (i < count) sum = fma(nodes[i], weight(next++), sum);
      }
      return sum;
    };
    ECOTOPE_UNROLL
    for (int j = 0; j < hidden; ++j) {
      const Real x = sum_of(inputs);
      nodes[inputs + j] = j % 4 == 0   ? sin(3.0f * x)
                          : j % 4 == 1 ? fma(exp(-4.0f * x * x), 2.0f, -1.0f)
                          : j % 4 == 2 ? tanh(3.0f * x)
                                       : abs(x) - 0.5f;
    }
    const MaskOf<Real> present = sum_of(inputs + hidden) > 0.0f;
    Real highest = -infinity(), material = 0.0f;
    ECOTOPE_UNROLL
    for (int kind = 1; kind < outputs; ++kind) {
      const Real value = sum_of(inputs + hidden);
      material = select(value > highest, static_cast<float>(kind), material);
      highest = max(value, highest);
    }
    return select(present, material, 0.0f);
  }
};

struct Piece {
  int voxels, bones, lowest_layer;
};

/// Empties all but the largest piece whose voxels share faces; the first, on a tie. Both arrays
/// have room for every voxel.
ECOTOPE_FN Piece keep_largest_piece(Material* materials, int side, int* labels, int* queue) {
  const int count = side * side * side;
  for (int i = 0; i < count; ++i) labels[i] = -1;
  Piece largest{};
  int chosen = -2;
  for (int seed = 0; seed < count; ++seed) {
    int size = 0, bones = 0;
    const auto visit = [&](int voxel) {
      if (materials[voxel] == Material::empty || labels[voxel] >= 0) return;
      labels[voxel] = seed;
      queue[size++] = voxel;
      bones += materials[voxel] == Material::bone ? 1 : 0;
    };
    visit(seed);
    for (int done = 0; done < size; ++done) {
      for (int stride = 1; stride < count; stride *= side) {
        const int along = queue[done] / stride % side;
        if (along > 0) visit(queue[done] - stride);
        if (along < side - 1) visit(queue[done] + stride);
      }
    }
    if (size <= largest.voxels) continue;
    largest = {size, bones, seed / (side * side)};
    chosen = seed;
  }
  for (int i = 0; i < count; ++i)
    materials[i] = labels[i] == chosen ? materials[i] : Material::empty;
  return largest;
}

}  // namespace ecotope::problems::soft
