#include "host/cluster/cluster_job.hpp"

#include <fmt/format.h>

#include <thread>

#include "host/cluster/parcels.hpp"
#include "host/cluster/shared_batches.hpp"
#include "host/run/loop.hpp"
#include "kernels/cpu/system.hpp"

namespace ecotope {
namespace {

/// The ranks of a machine divide its cores and its GPUs.
DeviceOptions own_device(const Cluster& cluster, DeviceOptions options) {
  const int share = static_cast<int>(std::thread::hardware_concurrency()) / cluster.local_size;
  if (options.threads == 0) options.threads = std::clamp(share, 1, usable_cores());
  options.gpu = cluster.local_rank;
  return options;
}

class ClusterJob {
 public:
  ClusterJob(Cluster& cluster, const Config& config, const RunOptions& options)
      : cluster_(cluster),
        config_(config),
        root_(Section(config).read(RootSettings{})),
        opened_(open_device(own_device(cluster, options.device))),
        own_(own_config(), *opened_.device) {
    own_.require_evaluator();
  }

  Summary drive(const RunOptions& options, const std::function<RunFolder()>& folder, bool resumes) {
    if (leads()) folder_ = std::make_unique<RunFolder>(folder());
    start(resumes);
    if (!own_.finished()) own_.prepare();
    if (options.on_message && leads()) {
      options.on_message(fmt::format("device: {}; {} ranks share {}", opened_.explanation,
                                     cluster_.size, splits_runs() ? "the runs" : "each batch"));
      options.on_message("folder: " + folder_->path().string());
    }
    if (options.on_start) options.on_start();
    SharedBatches batches(cluster_, own_);
    loop(own_, seconds_,
         {.advance =
              [&](int generations) {
                splits_runs() ? own_.advance(generations) : batches.advance(generations);
              },
          .save = [&] { save(); },
          .on_progress = options.on_progress,
          .agree = [&](std::span<double> values) { cluster_.take_greatest(values); }});
    return save();
  }

 private:
  bool leads() const { return cluster_.rank == 0; }
  bool splits_runs() const { return root_.runs >= cluster_.size; }
  int first_run(int rank) const {
    return splits_runs() ? static_cast<int>(i64{root_.runs} * rank / cluster_.size) : 0;
  }
  int end_run(int rank) const { return splits_runs() ? first_run(rank + 1) : root_.runs; }

  Config own_config() const {
    const int first = first_run(cluster_.rank);
    return Config(config_)
        .set(fmt::format("runs={}", end_run(cluster_.rank) - first))
        .set(fmt::format("seed={}", root_.seed + first));
  }

  /// Rank 0 reads any checkpoint, and hands out its runs.
  void start(bool resumes) {
    Parcels parcels;
    double found[2] = {};
    if (leads()) {
      Experiment whole(config_, *scribe_);
      if (resumes) folder_->hash_inputs(whole.config());
      if (const auto moment = resumes ? load_any_checkpoint(*folder_, whole) : std::nullopt) {
        parcels = pack(whole);
        found[0] = 1;
        found[1] = moment->seconds;
      }
      folder_->store(whole.config());
    }
    cluster_.take_greatest(found);
    seconds_ = found[1];
    if (found[0] == 0) return;
    for (int rank = 1; rank < cluster_.size && leads(); ++rank) {
      cluster_.send(rank, parcels.shared);
      for (int run = first_run(rank); run < end_run(rank); ++run)
        cluster_.send(rank, parcels.runs[run]);
    }
    parcels.runs.resize(own_.runs().size());
    if (!leads()) {
      parcels.shared = cluster_.receive(0);
      for (Parcel& parcel : parcels.runs) parcel = cluster_.receive(0);
    }
    unpack(parcels, own_);
  }

  Summary save() {
    if (!splits_runs())
      return leads() ? save_folder(*folder_, own_, {seconds_}, own_.device()) : Summary{};
    Parcels parcels = pack(own_);
    if (!leads()) {
      for (const Parcel& parcel : parcels.runs) cluster_.send(0, parcel);
      return {};
    }
    for (int rank = 1; rank < cluster_.size; ++rank) {
      for (int run = first_run(rank); run < end_run(rank); ++run)
        parcels.runs.push_back(cluster_.receive(rank));
    }
    Experiment whole(config_, *scribe_);
    unpack(parcels, whole);
    return save_folder(*folder_, whole, {seconds_}, own_.device());
  }

  Cluster& cluster_;
  Config config_;
  RootSettings root_;
  OpenedDevice opened_;
  Experiment own_;
  /// Holds all runs while rank 0 reads or writes them.
  std::unique_ptr<Device> scribe_ = make_cpu_device(1);
  std::unique_ptr<RunFolder> folder_;
  double seconds_ = 0;
};

}  // namespace

Summary run_on_cluster(Cluster& cluster, const Config& config, const RunOptions& options,
                       const std::function<RunFolder()>& folder, bool resumes) {
  return ClusterJob(cluster, config, options).drive(options, folder, resumes);
}

}  // namespace ecotope
