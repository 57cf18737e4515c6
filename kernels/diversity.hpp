// How varied a population is, from variances: the mean squared distance between all pairs is twice
// their sum, which takes linear time. A category counts as one 0-or-1 column for each of its
// values.
#pragma once

#include "kernels/core/batch.hpp"

namespace ecotope {

/// For each tile of members and each value that a category can have, the sums of the genes' columns
/// and of their squares.
struct GeneMoments {
  static constexpr int tile_rows = 128;
  PerRun<float> sums;
  const float* categories;  ///< of each gene, or 0
  int dim;
  int values;  ///< the most categories of any gene, or 1

  ECOTOPE_FN int padded_dim() const { return round_up(dim, max_lanes); }
  ECOTOPE_FN float* at(int run, int tile, int value, int power) const {
    return sums[run] + ((i64{tile} * values + value) * 2 + power - 1) * padded_dim();
  }
};

/// Here the lanes are genes. Real genes are measured from the first member's, to keep their digits.
struct SumGeneMoments {
  static constexpr Shape shape = Shape::lanes;
  const Run* runs;
  Population members;
  GeneMoments moments;

  template <class Real>
  ECOTOPE_FN void operator()(Lanes<Real> lanes, int run, int index) const {
    const int gene = index % moments.padded_dim();
    const int tile = index / moments.padded_dim();
    const int first = tile * GeneMoments::tile_rows;
    const int last = min(first + GeneMoments::tile_rows, members.count[run]);
    if (!runs[run].active() || first >= last) return;
    const MaskOf<Real> real = lanes.load(moments.categories + gene) == 0.0f;
    const Real origin = lanes.load(members.genes_of(run, 0) + gene);
    for (int value = 0; value < moments.values; ++value) {
      Real sum = 0.0f, squares = 0.0f;
      for (int member = first; member < last; ++member) {
        const Real x = lanes.load(members.genes_of(run, member) + gene);
        const Real column = select(real, value == 0 ? x - origin : Real(0.0f),
                                   select(x == static_cast<float>(value), 1.0f, 0.0f));
        sum += column;
        squares = fma(column, column, squares);
      }
      store(moments.at(run, tile, value, 1) + gene, sum);
      store(moments.at(run, tile, value, 2) + gene, squares);
    }
  }
};

/// The columns that a population reports, in order.
struct PopulationMetrics {
  double obj_max, obj_mean, obj_std, genotype_diversity, phenotype_diversity, diversity_left;
};

struct MeasurePopulation {
  static constexpr Shape shape = Shape::team;
  static constexpr int peak_count = 3;
  const Run* runs;
  Population members;
  Population champion;
  GeneMoments moments;
  double start_variance;            ///< of the genes of random solutions
  const double* measure_variances;  ///< of a uniform spread over each measure's range
  PerRun<double> peaks;             ///< of the three spreads
  PerRun<double> metrics;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    if (!runs[run].active()) return;
    const int count = members.count[run];
    const auto none = static_cast<double>(not_a_number());
    PopulationMetrics result{none, none, none, none, none, none};
    if (count > 0) {
      result.obj_max = champion.objective[run][0];
      result.obj_std = sqrt(variance(team, count, result.obj_mean,
                                     [&](int i) { return members.objective_of(run, i); }));
      const double genes = team.sum(moments.values * moments.dim,
                                    [&](int i) { return column_variance(run, count, i); });
      result.genotype_diversity = sqrt(genes / start_variance);
      double measures = 0, mean = 0;
      for (int axis = 0; axis < members.measure_dim; ++axis) {
        const auto measure = [&](int i) {
          return static_cast<double>(clamp(members.measures_of(run, i)[axis], -1e30f, 1e30f));
        };
        measures += variance(team, count, mean, measure) / measure_variances[axis];
      }
      result.phenotype_diversity = sqrt(measures / members.measure_dim);
    }
    team.once([&] {
      PopulationMetrics& row = *reinterpret_cast<PopulationMetrics*>(metrics[run]);
      row = result;
      if (count > 1) row.diversity_left = diversity_left(run, result);
    });
  }

 private:
  template <class Team, class Value>
  ECOTOPE_FN static double variance(const Team& team, int count, double& mean, Value value) {
    const double origin = value(0);
    const double centre =
        origin + team.sum(count, [&](int i) { return value(i) - origin; }) / count;
    mean = centre;
    return team.sum(count, [&](int i) { return (value(i) - centre) * (value(i) - centre); }) /
           count;
  }

  ECOTOPE_FN double column_variance(int run, int count, int column) const {
    const int value = column / moments.dim, gene = column % moments.dim;
    double sum = 0, squares = 0;
    for (int tile = 0; tile * GeneMoments::tile_rows < count; ++tile) {
      sum += static_cast<double>(moments.at(run, tile, value, 1)[gene]);
      squares += static_cast<double>(moments.at(run, tile, value, 2)[gene]);
    }
    const double spread = (squares - sum * sum / count) / count;
    return spread < 0 ? 0 : spread;
  }

  /// A population has converged when its fitness has, and its genotypes or its phenotypes have too:
  /// mutation alone can keep genotypes apart that all behave alike.
  ECOTOPE_FN double diversity_left(int run, const PopulationMetrics& now) const {
    const auto share_of_peak = [&](int which, double spread) {
      double& peak = peaks[run][which];
      peak = spread > peak ? spread : peak;
      return spread < peak ? spread / peak : peak > 0 ? 1.0 : 0.0;
    };
    const double fitness = share_of_peak(0, now.obj_std);
    const double genotype = share_of_peak(1, now.genotype_diversity);
    const double phenotype = share_of_peak(2, now.phenotype_diversity);
    const double variety = genotype < phenotype ? genotype : phenotype;
    return fitness > variety ? fitness : variety;
  }
};

}  // namespace ecotope
