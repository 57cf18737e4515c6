#pragma once

#include "host/swarms/methods.hpp"

namespace ecotope {

/// The memory behind kernels/swarms/flock.hpp. The result is each group's best.
class FlockAlgorithm : public Algorithm {
 public:
  int batch_size() const override { return sizes_.rows; }
  bool follows_changes() const override { return true; }
  bool reacts_to_changes() const override { return true; }
  ChunkPlan prepare(std::span<const Run> /*runs*/, int /*generations*/) override { return {}; }
  SearchResult result() const override { return {&bests_}; }
  void state(State& state) override;

 protected:
  FlockAlgorithm(const Context& context, FlockSizes sizes);

  /// The mean of the genes' ranges.
  static double width_of(const Section& section, const ProblemInfo& problem);
  swarms::Flocks view(const Batch& batch) const;

  Context context_;
  int first_metric_;

 private:
  FlockSizes sizes_;
  float width_;
  Buffer<GeneRange> box_;
  Buffer<float> stretch_, rows_, notes_, workspace_;
  PopulationBuffer memories_, bests_, retired_;
  Buffer<swarms::Counters> counters_;
  Buffer<swarms::Group> groups_;
};

template <class Kind>
class MultiPopulation final : public FlockAlgorithm {
 public:
  using Options = Kind;
  static constexpr const char* name = Kind::name;
  static constexpr const char* help = Kind::help;

  MultiPopulation(const Section& section, const Context& context)
      : MultiPopulation(context, section.read(Kind{}).method(section, context,
                                                             width_of(section, context.problem))) {}

  void ask(const Batch& batch) override {
    launch(context_.device, swarms::Ask<Method>{method_, view(batch)}, teams());
  }
  void tell(const Batch& batch) override {
    launch(context_.device,
           swarms::Tell<Method>{method_, view(batch), context_.metrics.current_from(first_metric_)},
           teams());
  }

 private:
  using Method = decltype(Kind().method({}, std::declval<Context>(), 0));

  MultiPopulation(const Context& context, Method method)
      : FlockAlgorithm(context, Kind::sizes(method, context.problem.dim())), method_(method) {}
  Extent teams() const { return {context_.runs, 1, greatest_scratch}; }

  Method method_;
};

}  // namespace ecotope
