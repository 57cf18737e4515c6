#pragma once

#include "host/parts/start.hpp"
#include "host/population/selection.hpp"
#include "kernels/free_energy.hpp"

namespace ecotope {

class ThermodynamicalSelection final : public Selection {
 public:
  static constexpr const char* name = "thermodynamical";
  static constexpr const char* help = "Weigh a better objective against the population's entropy";

  struct Options {
    std::optional<double> temperature;
    double entropy = 0.6;
    int bins = 8;

    void parameters(Parameters& visit) {
      visit("temperature", temperature,
            "In units of the objective; by default it follows the entropy", 0, 1e20);
      visit("entropy", entropy, "Its target, as a share of the greatest", 0, 1);
      visit("bins", bins, "Values that a real gene counts as having, over its random start", 2,
            4096);
    }
  };

  ThermodynamicalSelection(const Section& section, const Context& context, PoolSizes sizes)
      : context_(context),
        options_(section.read(Options{})),
        size_(sizes.survivors),
        capacity_(round_up(sizes.members, ChooseByFreeEnergy::searchers)),
        values_(std::max(options_.bins, std::ranges::max(context.problem.categories))),
        first_metric_(context.metrics.add(
            {{"temperature", Metric::Kind::real}, {"entropy", Metric::Kind::real}})),
        ranges_(start_ranges(context, context.problem.bounds)),
        temperatures_(Buffer<double>::filled(context.memory, context.runs, 1,
                                             options_.temperature.value_or(1))),
        tables_(context.memory, context.runs, i64{capacity_} * (1 + context.problem.dim())),
        costs_(context.memory, context.runs, i64{2} * context.problem.dim()),
        counts_(context.memory, context.runs, i64{values_} * context.problem.dim()) {
    if (sizes.members > 1 << 16 || counts_.per_run() > 1 << 30)
      section.fail("name", "takes quadratic time, and so at most 65,536 parents and children");
    std::vector<float> table(size_ + 2);
    for (int c = 1; c < size_ + 2; ++c) table[c] = static_cast<float>(c * wide::log(1.0 * c));
    c_log_c_ = {context.device, table};
  }

  void rank(const Batch& batch, const Pool& pool, const Sorter& order) override {
    launch(context_.device,
           ChooseByFreeEnergy{
               batch.runs, pool.members, batch.dim, capacity_, size_, options_.bins, values_,
               ranges_.data(), c_log_c_.data(), options_.temperature ? -1 : options_.entropy,
               temperatures_.data(), tables_.view(), counts_.view(), costs_.view(),
               order.sorted_values.view(), context_.metrics.current_from(first_metric_)},
           {context_.runs, 1, sizeof(ChooseByFreeEnergy::Best)});
  }

  void state(State& state) override { state("temperature", DeviceArray::of(temperatures_)); }

 private:
  Context context_;
  Options options_;
  int size_, capacity_, values_, first_metric_;
  Buffer<GeneRange> ranges_;
  Buffer<double> temperatures_;
  Buffer<float> c_log_c_, tables_, costs_;
  Buffer<int> counts_;
};

}  // namespace ecotope
