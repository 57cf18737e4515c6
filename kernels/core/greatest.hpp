#pragma once

#include "kernels/core/atomic.hpp"

namespace ecotope {

inline constexpr int greatest_scratch = 16;

/// The first i in [begin, end) with the greatest finite score, or -1. It uses the start of the
/// scratch.
template <class Team, class Score>
ECOTOPE_FN int first_greatest(const Team& team, int begin, int end, Score score) {
  u64* bids = team.template scratch<u64>();
  const auto key_of = [&](int i) {
    return is_finite(score(begin + i)) ? ordered_key(score(begin + i)) : 0;
  };
  team.once([&] { bids[0] = bids[1] = 0; });
  team.for_each(end - begin, [&](int i) { team.raise(bids, key_of(i)); });
  if (bids[0] == 0) return -1;
  team.for_each(end - begin, [&](int i) {
    if (key_of(i) == bids[0]) team.raise(bids + 1, ~static_cast<u64>(begin + i));
  });
  return static_cast<int>(~bids[1]);
}

}  // namespace ecotope
