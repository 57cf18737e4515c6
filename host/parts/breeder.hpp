#pragma once

#include "host/parts/emitter.hpp"
#include "host/parts/start.hpp"

namespace ecotope {

/// An algorithm's emitters, which share each batch after the start.
class Breeder {
 public:
  struct Options {
    std::vector<Section> emitters;
    Start::Options start;

    void parameters(Parameters& visit) {
      visit("emitters", emitters, "Emitters, which share each batch");
      start.parameters(visit);
    }
  };

  struct Defaults {
    const char* emitter;  ///< unless the genes are a tree
    EmitterSetting setting;
    int initial_random = 0;  ///< if more than one batch
  };

  Breeder(const Section& section, const Options& options, const Context& context,
          Defaults defaults);

  /// One emitter, and no start.
  Breeder(std::unique_ptr<Emitter> emitter, const Context& context);

  int batch_size() const { return batch_size_; }
  int hidden_genes() const { return hidden_genes_; }
  bool has_mutation_rate() const {
    return std::ranges::all_of(emitters_, &Emitter::has_mutation_rate);
  }
  /// Of all emitters' bounds.
  const std::vector<Range>& reach() const { return reach_; }
  StartPlan start() const { return start_->plan(); }
  bool prepare(std::span<const Run> runs) { return start_->prepare(runs); }
  void ask(const Batch& batch, const Parents& parents) const;
  void tell(const Batch& batch, const Feedback& feedback) const;
  void state(State& state) const;

 private:
  void for_each_share(const std::function<void(Emitter&, RowShare, const StartPlan&)>& use) const;

  int batch_size_ = 0;
  int hidden_genes_ = 0;
  std::vector<Range> reach_;
  std::vector<std::unique_ptr<Emitter>> emitters_;
  std::unique_ptr<Start> start_;
};

}  // namespace ecotope
