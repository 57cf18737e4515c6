#pragma once

#include "host/engine/experiment.hpp"
#include "host/run/run.hpp"

namespace ecotope {

/// Takes arrays one after another, each in pieces.
struct ArraySink {
  std::function<void(const std::string& name, const NpyHeader&)> begin;
  std::function<void(std::span<const std::byte>)> write;
};

/// These three give what archive.npz, metrics.csv and summary.json hold.
void list_archive(const ArraySink& file, const Experiment& experiment);
/// Row-major: the run, then the metrics.
std::vector<double> metrics_table(const Experiment& experiment);
Summary summarize(const fs::path& folder, Experiment& experiment,
                  const std::vector<std::string>& digests, double seconds, const Device& worker);

/// Writes archive.npz, metrics.csv and, last, summary.json, all with the user's sign.
void write_results(const fs::path& folder, const Experiment& experiment, const Summary& summary);

}  // namespace ecotope
