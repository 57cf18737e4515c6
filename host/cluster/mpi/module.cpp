#include <mpi.h>

#include <algorithm>
#include <cstdint>

#include "host/cluster/cluster.hpp"

namespace ecotope {
namespace {

/// MPI counts in ints.
constexpr size_t piece_bytes = 1 << 30;

/// MPI's default handler ends the job on any error.
class MpiCluster final : public Cluster {
 public:
  MpiCluster() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &local_rank);
    MPI_Comm_size(machine, &local_size);
    MPI_Comm_free(&machine);
  }

  void take_greatest(std::span<double> values) override {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_MAX,
                  MPI_COMM_WORLD);
  }

  void share(std::span<std::byte> bytes, const std::vector<int>& ends) override {
    std::vector<int> begins(size), counts(size);
    std::copy_n(ends.begin(), size - 1, begins.begin() + 1);
    std::ranges::transform(ends, begins, counts.begin(), std::minus());
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, bytes.data(), counts.data(), begins.data(), MPI_BYTE,
                   MPI_COMM_WORLD);
  }

  void send(int to, std::span<const std::byte> bytes) override {
    const uint64_t total = bytes.size();
    MPI_Send(&total, 1, MPI_UINT64_T, to, 0, MPI_COMM_WORLD);
    for (size_t at = 0; at < total; at += piece_bytes)
      MPI_Send(&bytes[at], static_cast<int>(std::min(piece_bytes, total - at)), MPI_BYTE, to, 0,
               MPI_COMM_WORLD);
  }

  std::vector<std::byte> receive(int from) override {
    uint64_t total = 0;
    MPI_Recv(&total, 1, MPI_UINT64_T, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    std::vector<std::byte> bytes(total);
    for (size_t at = 0; at < total; at += piece_bytes)
      MPI_Recv(&bytes[at], static_cast<int>(std::min(piece_bytes, total - at)), MPI_BYTE, from, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return bytes;
  }

  void finish() override { MPI_Finalize(); }
};

}  // namespace

extern "C" Cluster* ecotope_cluster() { return new MpiCluster; }

}  // namespace ecotope
