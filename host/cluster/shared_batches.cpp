#include "host/cluster/shared_batches.hpp"

#include <climits>

namespace ecotope {

void SharedBatches::advance(int generations) {
  for (; generations > 0 && !experiment_.finished(); --generations) {
    experiment_.ask();
    experiment_.tell([this](int sample) { evaluate(sample); });
  }
}

/// Shares are whole tiles, each of which is one piece of memory.
void SharedBatches::evaluate(int sample) {
  const Batch batch = experiment_.batch().view();
  const int runs = experiment_.batch().extent.runs;
  const int tiles =
      divide_up(std::ranges::max(experiment_.runs(), {}, &Run::rows).rows(), max_lanes);
  const auto rows_of = [&](int rank) {
    const auto edge = [&](i64 at) {
      return static_cast<int>(tiles * at / cluster_.size) * max_lanes;
    };
    return RowShare{edge(rank), edge(rank + 1)};
  };
  experiment_.evaluate(sample, rows_of(cluster_.rank));

  const i64 row_bytes = i64{8} * batch.objectives.columns + i64{4} * batch.measures.columns;
  if (row_bytes * runs * tiles * max_lanes > INT_MAX)
    throw InputError("under MPI, a batch's scores may take up to 2 GB");
  std::vector<int> ends(cluster_.size);
  for (int rank = 0; rank < cluster_.size; ++rank)
    ends[rank] = static_cast<int>(row_bytes * runs * rows_of(rank).end);
  scores_.resize(ends.back());
  const auto for_each_piece = [&](int rank, auto move) {
    const RowShare rows = rows_of(rank);
    std::byte* next = scores_.data() + row_bytes * runs * rows.begin;
    const auto piece = [&](const auto& table, int run) {
      const size_t bytes = sizeof(*table.data) * table.columns * (rows.end - rows.begin);
      if (bytes > 0) move(table(run, rows.begin).first, next, bytes);
      next += bytes;
    };
    for (int run = 0; run < runs; ++run) {
      piece(batch.objectives, run);
      piece(batch.measures, run);
    }
  };
  Device& device = experiment_.device();
  for_each_piece(cluster_.rank, [&](void* own, std::byte* host, size_t bytes) {
    device.download(host, own, bytes);
  });
  cluster_.share(scores_, ends);
  for (int rank = 0; rank < cluster_.size; ++rank) {
    if (rank != cluster_.rank)
      for_each_piece(
          rank, [&](void* own, std::byte* host, size_t bytes) { device.upload(own, host, bytes); });
  }
}

}  // namespace ecotope
