#include "kernels/cpu/radix_sort.hpp"

#include <algorithm>
#include <bit>

namespace ecotope {
namespace {

constexpr int short_bucket = 24;

/// Quick on buckets that are short, or sorted already.
void insertion_sort(KeyValues items, int count) {
  for (int i = 1; i < count; ++i) {
    const u64 key = items.keys[i];
    if (items.keys[i - 1] <= key) continue;
    const int value = items.values[i];
    int at = i;
    for (; at > 0 && items.keys[at - 1] > key; --at) {
      items.keys[at] = items.keys[at - 1];
      items.values[at] = items.values[at - 1];
    }
    items.keys[at] = key;
    items.values[at] = value;
  }
}

}  // namespace

int split_into_buckets(KeyValues from, KeyValues to, int count, int* ends) {
  u64 lowest = ~0ULL, highest = 0;
  for (int i = 0; i < count; ++i) {
    lowest = std::min(lowest, from.keys[i]);
    highest = std::max(highest, from.keys[i]);
  }
  const u64 span = count > 0 ? highest - lowest : 0;
  const auto count_bits = static_cast<int>(std::bit_width(static_cast<u32>(count)));
  const int digit_bits = std::min(std::countr_zero(u32{sort_buckets}), count_bits + 1);
  const int shift = std::max<int>(0, static_cast<int>(std::bit_width(span)) - digit_bits);
  const int buckets = static_cast<int>(span >> shift) + 1;

  std::fill_n(ends, buckets, 0);
  for (int i = 0; i < count; ++i) ++ends[(from.keys[i] - lowest) >> shift];
  for (int bucket = 0, start = 0; bucket < buckets; ++bucket) {
    const int size = ends[bucket];
    ends[bucket] = start;
    start += size;
  }
  for (int i = 0; i < count; ++i) {
    const int at = ends[(from.keys[i] - lowest) >> shift]++;
    to.keys[at] = from.keys[i];
    to.values[at] = from.values[i];
  }
  return buckets;
}

void sort_buckets_of(KeyValues items, KeyValues spare, const int* ends, int first, int last) {
  const int begin = first > 0 ? ends[first - 1] : 0;
  for (int bucket = first, start = begin; bucket < last; start = ends[bucket++]) {
    const int size = ends[bucket] - start;
    if (size <= short_bucket) continue;
    std::copy_n(items.keys + start, size, spare.keys + start);
    std::copy_n(items.values + start, size, spare.values + start);
    int inner_ends[sort_buckets];
    const int buckets = split_into_buckets(spare + start, items + start, size, inner_ends);
    if (buckets > 1) sort_buckets_of(items + start, spare + start, inner_ends, 0, buckets);
  }
  insertion_sort(items + begin, ends[last - 1] - begin);
}

}  // namespace ecotope
