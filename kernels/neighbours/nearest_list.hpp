#pragma once

#include "kernels/neighbours/points.hpp"

namespace ecotope {

inline constexpr int max_neighbours = 128;

/// For each lane, its k nearest points so far, ordered by (squared distance, index). Up to 16 stay
/// in registers, at the end of the list, so that the k-th has a fixed place.
///
/// Without `Indices` a point goes in at a quarter of the cost, and the only index kept is the least
/// at distance zero.
template <class Real, int Capacity, bool Indices = true>
class NearestList {
 public:
  /// Takes points below the tag `limit`, other than `self`. At least k of those are within a
  /// squared distance of `bound`, or it is infinite.
  ECOTOPE_FN NearestList(int k, Real bound, Real self, Real limit)
      : k_(k), self_(self), limit_(limit) {
    tags_[0] = infinity();
    for_each_slot([&](int slot) {
      distances_[slot] = slot < Capacity - k ? Real(-1.0f) : bound;
      if constexpr (Indices) tags_[slot] = infinity();
    });
  }

  /// A cheap test that `wants` implies.
  ECOTOPE_FN MaskOf<Real> within(Real distance) const { return distance <= distances_[last]; }

  /// Also for a box, with its least distance and its least tag. The tag ends the search early among
  /// thousands of equal points.
  ECOTOPE_FN MaskOf<Real> wants(Real distance, Real tag) const {
    if constexpr (Indices) {
      return precedes(distance, tag, last) && tag < limit_;
    } else {
      return (distance < distances_[last] || (distance == 0.0f && tag < tags_[0])) && tag < limit_;
    }
  }

  ECOTOPE_FN void offer(Real distance, Real tag) {
    if constexpr (Indices) {
      insert_pair(distance, tag);
    } else {
      insert_distance(select(tag < limit_ && !(tag == self_), distance, infinity()), tag);
    }
  }

  /// k squared distances, then k tags; both are infinite where there are too few points.
  ECOTOPE_FN void write(Columns<float> found) const {
    store(found.at(k_), tags_[0]);
    for_each_slot([&](int slot) {
      const int rank = slot - (Capacity - k_);
      if (rank < 0) return;
      store(found.at(rank), distances_[slot]);
      if constexpr (Indices) store(found.at(k_ + rank), tags_[slot]);
    });
  }

  ECOTOPE_FN void read(Columns<float> found) {
    for_each_slot([&](int slot) {
      const int rank = slot - (Capacity - k_);
      if (rank < 0) return;
      distances_[slot] = Lanes<Real>::load(found.at(rank));
      tags_[slot] = Lanes<Real>::load(found.at(k_ + rank));
    });
  }

 private:
  static constexpr bool in_registers = Capacity <= 16;
  static constexpr int last = Capacity - 1;

  ECOTOPE_FN MaskOf<Real> precedes(Real distance, Real tag, int slot) const {
    return distance < distances_[slot] || (distance == distances_[slot] && tag < tags_[slot]);
  }

  ECOTOPE_FN void insert_pair(Real distance, Real tag) {
    MaskOf<Real> moves = wants(distance, tag) && !(tag == self_);
    if (!any(moves)) return;
    distance = select(moves, distance, infinity());
    tag = select(moves, tag, infinity());
    const int first = shift_up(distance, [&](int slot) {
      const MaskOf<Real> previous_moves = precedes(distance, tag, slot - 1);
      tags_[slot] = select(previous_moves, tags_[slot - 1], select(moves, tag, tags_[slot]));
      moves = previous_moves;
    });
    tags_[first] = select(moves, tag, tags_[first]);
  }

  ECOTOPE_FN void insert_distance(Real distance, Real tag) {
    tags_[0] = select(distance == 0.0f, min(tags_[0], tag), tags_[0]);
    shift_up(distance, [](int /*slot*/) {});
  }

  /// Puts the distance in its place, and calls `also(slot)` from the last slot down to the one
  /// after that which it returns.
  template <class Also>
  ECOTOPE_FN int shift_up(Real distance, Also also) {
    const auto shift = [&](int slot) {
      also(slot);
      distances_[slot] = min(distances_[slot], max(distances_[slot - 1], distance));
    };
    int slot = last;
    if constexpr (in_registers) {
      ECOTOPE_UNROLL
      for (; slot > 0; --slot) shift(slot);
    } else {
      for (; slot > Capacity - k_ && any(distance <= distances_[slot - 1]); --slot) shift(slot);
    }
    distances_[slot] = min(distances_[slot], distance);
    return slot;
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
  Real tags_[Capacity];  ///< without Indices, only the first
};

}  // namespace ecotope
