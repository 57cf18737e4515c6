// A stable sort of key-value pairs from the most significant digit down. It spends passes only on
// the bits that tell keys apart, however they are clustered.
#pragma once

#include "kernels/core/types.hpp"

namespace ecotope {

struct KeyValues {
  u64* keys;
  int* values;

  KeyValues operator+(i64 offset) const { return {keys + offset, values + offset}; }
};

inline constexpr int sort_buckets = 1024;

/// Writes `from` to `to` in buckets, each below the next, and where each ends to `ends`. Returns
/// how many there are, at most sort_buckets; if only one, all keys are equal.
int split_into_buckets(KeyValues from, KeyValues to, int count, int* ends);

/// Sorts the given buckets of `items` in place, using the same stretch of `spare`.
void sort_buckets_of(KeyValues items, KeyValues spare, const int* ends, int first, int last);

}  // namespace ecotope
