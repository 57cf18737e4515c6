#include "host/population/diversity.hpp"

#include <algorithm>

namespace ecotope {

Diversity::Diversity(const Context& context, int population_size)
    : context_(context),
      first_metric_(
          context.metrics.add({{best_objective_name(context.problem), Metric::Kind::objective},
                               {"obj_mean", Metric::Kind::objective},
                               {"obj_std", Metric::Kind::real},
                               {"genotype_diversity", Metric::Kind::real},
                               {"phenotype_diversity", Metric::Kind::real},
                               {diversity_left_name, Metric::Kind::real}})),
      tiles_(divide_up(population_size, GeneMoments::tile_rows)),
      moments_{.dim = context.problem.dim(),
               .values = std::max(1, std::ranges::max(context.problem.categories))},
      sums_(context.memory, context.runs,
            i64{tiles_} * moments_.values * 2 * moments_.padded_dim()),
      peaks_(context.memory, context.runs, MeasurePopulation::peak_count) {
  std::vector<float> categories(context.problem.categories.begin(),
                                context.problem.categories.end());
  categories.resize(moments_.padded_dim());
  categories_ = {context.device, categories};
  std::vector<double> variances(context.problem.measure_dim());
  std::ranges::transform(context.problem.measure_ranges, variances.begin(),
                         &Range::uniform_variance);
  measure_variances_ = {context.device, variances};
}

void Diversity::measure(const Batch& batch, const Population& members,
                        const Population& champion) const {
  const GeneMoments moments{sums_.view(), categories_.data(), moments_.dim, moments_.values};
  launch(context_.device, SumGeneMoments{batch.runs, members, moments},
         {context_.runs, tiles_ * moments.padded_dim()});
  launch(context_.device,
         MeasurePopulation{batch.runs, members, champion, moments,
                           context_.problem.start_variance(), measure_variances_.data(),
                           peaks_.view(), context_.metrics.current_from(first_metric_)},
         {context_.runs, 1});
}

void Diversity::state(State& state) const { state("diversity/peaks", DeviceArray::of(peaks_)); }

}  // namespace ecotope
