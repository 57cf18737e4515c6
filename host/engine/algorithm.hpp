#pragma once

#include "host/config/part.hpp"
#include "host/engine/buffers.hpp"
#include "host/engine/metrics.hpp"
#include "host/engine/settings.hpp"

namespace ecotope {

/// What an algorithm and its parts are built for. Constructors declare buffers, and cannot use
/// them.
struct Context {
  Device& device;
  Memory& memory;
  Metrics& metrics;
  const ProblemInfo& problem;
  int runs;
  Notice notice = Notice::announced;
};

struct ChunkPlan {
  bool changed = false;  ///< `ask` and `tell` must be recorded again
  int most_generations = Metrics::max_chunk;
};

/// What archive.npz holds.
struct SearchResult {
  const PopulationBuffer* solutions;
  /// Null, or each run's best solution ever, which is added if `solutions` has none as good.
  const PopulationBuffer* champions = nullptr;
  std::optional<DeviceArray> centroids;
  std::optional<DeviceArray> exact;  ///< the solutions' genes in float64
};

/// `ask` and `tell` only launch: they are recorded once, and replayed for many generations.
class Algorithm {
 public:
  virtual ~Algorithm() = default;

  /// The most rows that a batch can have.
  virtual int batch_size() const = 0;
  virtual HiddenGenes hidden_genes() const { return {}; }
  virtual bool takes_several_objectives() const { return false; }
  /// It is made for problems that change, so an external one is taken to.
  virtual bool follows_changes() const { return false; }
  /// It heeds each run's `stale` and `spoiled`.
  virtual bool reacts_to_changes() const { return false; }
  /// Null, or the batch's genes in float64, row-major. Only then may genes have scales.
  virtual const Buffer<double>* exact_solutions() const { return nullptr; }
  /// The host's work before a chunk of at most `generations`, such as growing an archive.
  virtual ChunkPlan prepare(std::span<const Run> runs, int generations) = 0;
  /// Writes the genes, and each run's `live` count. Until `tell`, it gives the same batch again,
  /// also from a state that was saved in between.
  virtual void ask(const Batch& batch) = 0;
  /// Takes the evaluated batch, and writes the algorithm's metrics.
  virtual void tell(const Batch& batch) = 0;

  virtual SearchResult result() const = 0;
  virtual void state(State& state) = 0;
};

using AlgorithmPart = Part<Algorithm, const Context&>;
const std::vector<AlgorithmPart>& algorithm_parts();

}  // namespace ecotope
