#pragma once

#include "host/cluster/cluster.hpp"
#include "host/run/job.hpp"

namespace ecotope {

/// One rank's part of a run folder's job. With at least as many runs as ranks, each takes some of
/// the runs. Otherwise each has them all, and they share every batch. Only rank 0 opens the folder,
/// with `folder`, and only its summary is filled in. `resumes` says that it may hold a checkpoint.
Summary run_on_cluster(Cluster& cluster, const Config& config, const RunOptions& options,
                       const std::function<RunFolder()>& folder, bool resumes);

}  // namespace ecotope
