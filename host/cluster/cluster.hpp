// The processes that mpirun has started. MPI itself is in a module that only they load.
#pragma once

#include <memory>
#include <span>
#include <vector>

namespace ecotope {

/// A failure of another rank ends this one too.
class Cluster {
 public:
  virtual ~Cluster() = default;

  int rank = 0, size = 1;
  int local_rank = 0, local_size = 1;  ///< on this machine

  /// Each value becomes the greatest that any rank has.
  virtual void take_greatest(std::span<double> values) = 0;
  /// Rank r has filled the bytes from ends[r - 1] to ends[r], and gets all the others.
  virtual void share(std::span<std::byte> bytes, const std::vector<int>& ends) = 0;
  virtual void send(int to, std::span<const std::byte> bytes) = 0;
  virtual std::vector<std::byte> receive(int from) = 0;
  /// Without this, the launcher takes the process's end for a failure, and stops the others.
  virtual void finish() = 0;
};

/// Null unless an MPI launcher started several processes.
std::unique_ptr<Cluster> join_cluster();

}  // namespace ecotope
