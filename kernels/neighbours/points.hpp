#pragma once

#include "kernels/core/batch.hpp"
#include "kernels/core/tiling.hpp"

namespace ecotope {

/// Rows `first` to `first + count` of a table of finite points, padded with zeros to whole quads.
/// A point's index is its row. A stride of zero between runs shares one set among them.
struct PointSet {
  PerRun<float> rows;
  int dim = 0;
  PerRun<int> first;  ///< null for row 0
  PerRun<int> count;

  ECOTOPE_FN int stride() const { return round_up(dim, 4); }
  ECOTOPE_FN int begin(int run) const { return first.data == nullptr ? 0 : *first[run]; }
  ECOTOPE_FN int size(int run) const { return *count[run]; }
  ECOTOPE_FN float* operator()(int run, int row) const { return rows[run] + i64{row} * stride(); }
};

/// Keeps squared distances finite: an infinite measure is very far, and equal to another.
ECOTOPE_FN float as_coordinate(float value) { return clamp(value, -1e16f, 1e16f); }

/// An index as a float that orders as it does, so that lanes need only float operations.
ECOTOPE_FN float index_tag(int index) { return from_bits(static_cast<u32>(index) + 0x00800000U); }
ECOTOPE_FN int tagged_index(float tag) { return static_cast<int>(to_bits(tag) - 0x00800000U); }

}  // namespace ecotope
