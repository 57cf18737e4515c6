#pragma once

#include "kernels/neighbours/points.hpp"

namespace ecotope {

inline constexpr int max_neighbours = 128;

/// For each lane, its k nearest points so far, ordered by (squared distance, index). Up to 16 stay
/// in registers, at the end of the list, so that the k-th has a fixed place.
template <class Real, int Capacity>
class NearestList {
 public:
  /// Takes points up to a squared distance of `bound`, below the tag `limit`, other than `self`.
  ECOTOPE_FN NearestList(int k, Real bound, Real self, Real limit)
      : k_(k), self_(self), limit_(limit) {
    for_each_slot([&](int slot) {
      distances_[slot] = slot < Capacity - k ? Real(-1.0f) : bound;
      tags_[slot] = infinity();
    });
  }

  /// A cheap test that `wants` implies.
  ECOTOPE_FN MaskOf<Real> within(Real distance) const {
    return distance <= distances_[Capacity - 1];
  }

  /// Also for a box, with its least distance and its least tag. The tag ends the search early among
  /// thousands of equal points.
  ECOTOPE_FN MaskOf<Real> wants(Real distance, Real tag) const {
    return precedes(distance, tag, Capacity - 1) && tag < limit_;
  }

  ECOTOPE_FN void offer(Real distance, Real tag) {
    const MaskOf<Real> taken = wants(distance, tag) && !(tag == self_);
    if (!any(taken)) return;
    MaskOf<Real> moves = taken;
    const auto shift = [&](int slot) {
      const MaskOf<Real> previous_moves = taken && precedes(distance, tag, slot - 1);
      distances_[slot] =
          select(previous_moves, distances_[slot - 1], select(moves, distance, distances_[slot]));
      tags_[slot] = select(previous_moves, tags_[slot - 1], select(moves, tag, tags_[slot]));
      moves = previous_moves;
    };
    int slot = Capacity - 1;
    if constexpr (in_registers) {
      ECOTOPE_UNROLL
      for (; slot > 0; --slot) shift(slot);
    } else {
      for (; slot > Capacity - k_ && any(moves); --slot) shift(slot);
    }
    distances_[slot] = select(moves, distance, distances_[slot]);
    tags_[slot] = select(moves, tag, tags_[slot]);
  }

  /// k distances, then k tags; a tag is infinite where there are too few points.
  ECOTOPE_FN void write(Columns<float> found) const {
    for_each_slot([&](int slot) {
      const int rank = slot - (Capacity - k_);
      if (rank < 0) return;
      store(found.at(rank), sqrt(distances_[slot]));
      store(found.at(k_ + rank), tags_[slot]);
    });
  }

 private:
  static constexpr bool in_registers = Capacity <= 16;

  ECOTOPE_FN MaskOf<Real> precedes(Real distance, Real tag, int slot) const {
    return distance < distances_[slot] || (distance == distances_[slot] && tag < tags_[slot]);
  }

  template <class Body>
  ECOTOPE_FN void for_each_slot(Body body) const {
    if constexpr (in_registers) {
      ECOTOPE_UNROLL
      for (int slot = 0; slot < Capacity; ++slot) body(slot);
    } else {
      for (int slot = Capacity - k_; slot < Capacity; ++slot) body(slot);
    }
  }

  int k_;
  Real self_, limit_;
  Real distances_[Capacity];
  Real tags_[Capacity];
};

}  // namespace ecotope
