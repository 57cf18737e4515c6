// CMA-ES keeps its covariance as a factor, C = M M', and draws x = mean + sigma M z. It adapts M
// itself (Beyer and Sendhoff 2017), so nothing is ever decomposed. This file draws; cma_update.hpp
// learns.
#pragma once

#include "kernels/breeding.hpp"
#include "kernels/matrices.hpp"

namespace ecotope {

struct StrategyScalars {
  float sigma;  ///< zero asks for a start or restart
  float starts;
  float age;          ///< generations since then
  float path_length;  ///< the share of its stationary variance that the sigma path has reached
};

/// `count` strategies in each run, of `lambda` rows of the batch each. Vectors are padded with
/// zeros.
struct Strategies {
  enum Vector { scalars, mean, sigma_path, covariance_path, vector_count };

  Run* runs;
  StartPlan start;
  RowShare rows;
  int count, lambda, dim;
  bool separable;
  Matrices vectors;
  Matrices factor;   ///< M transposed, or just its diagonal
  Matrices samples;  ///< rows of z and then M z; the covariance path is the last

  ECOTOPE_FN int padded() const { return round_up(dim, max_lanes); }
  ECOTOPE_FN bool working(int run) const { return runs[run].active() && !start.covers(runs[run]); }
  ECOTOPE_FN int first_row(int item) const { return rows.begin + item * lambda; }
  ECOTOPE_FN StrategyScalars& state(int run, int item) const {
    return *reinterpret_cast<StrategyScalars*>(vectors(run, item, scalars));
  }
};

/// A strategy first starts at x0. Later it starts at a random elite or, with none, a random
/// solution.
struct StartStrategies {
  static constexpr Shape shape = Shape::team;
  Strategies all;
  float sigma0;
  const float* x0;
  Population elites;
  const GeneRange* ranges;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int item) const {
    StrategyScalars& state = all.state(run, item);
    if (!all.working(run) || state.sigma != 0.0f) return;
    const auto word = [&](int draw) {
      Random<float> random = all.runs[run].random<float>(all.first_row(item), Purpose::start);
      random.seek(draw);
      u32 words[4];
      random.bits(words);
      return words[0];
    };
    const int members = elites.count == nullptr ? 0 : elites.count[run];
    const float* centre =
        state.starts == 0.0f ? x0
        : members > 0
            ? elites.genes_of(run, static_cast<int>(Random<float>::to_index(word(0), members)))
            : nullptr;
    team.for_each(all.dim, [&](int gene) {
      const GeneRange range = ranges[gene];
      all.vectors(run, item, Strategies::mean)[gene] =
          centre != nullptr
              ? centre[gene]
              : fma(Random<float>::to_uniform(word(gene)), range.upper - range.lower, range.lower);
      all.vectors(run, item, Strategies::sigma_path)[gene] = 0.0f;
      all.vectors(run, item, Strategies::covariance_path)[gene] = 0.0f;
    });
    team.for_each(all.separable ? 1 : all.dim, all.padded(), [&](int row, int column) {
      all.factor(run, item, row)[column] =
          (all.separable ? column < all.dim : row == column) ? 1.0f : 0.0f;
    });
    team.once([&] { state = {sigma0, state.starts + 1.0f, 0.0f, 0.0f}; });
  }
};

/// The lanes are genes, and a call draws z for four members. A diagonal M is applied at once.
struct DrawStandardNormals {
  static constexpr Shape shape = Shape::lanes;
  Strategies all;

  ECOTOPE_FN int count() const { return all.count * divide_up(all.lambda, 4) * all.padded(); }

  template <class Real>
  ECOTOPE_FN void operator()(Lanes<Real> lanes, int run, int index) const {
    if (!all.working(run)) return;
    const int gene = index % all.padded();
    const int first = index / all.padded() % divide_up(all.lambda, 4) * 4;
    const int item = index / all.padded() / divide_up(all.lambda, 4);
    Random<Real> random = all.runs[run].template random<Real>(gene, Purpose::strategy);
    random.seek(all.first_row(item) + first);
    Real normals[4];
    random.normals(normals);
    const MaskOf<Real> is_gene = lanes.count_from(gene) < static_cast<u32>(all.dim);
    ECOTOPE_UNROLL
    for (int i = 0; i < 4; ++i) {
      if (first + i >= all.lambda) break;
      const Real z = select(is_gene, normals[i], 0.0f);
      float* sample = all.samples(run, item, first + i) + gene;
      store(sample, z);
      if (all.separable) store(sample + all.padded(), z * lanes.load(all.factor(run, item) + gene));
    }
  }
};

/// Writes the batch. A gene beyond a bound is mirrored back, which neither hangs as redrawing can,
/// nor makes plateaus as clipping does.
struct EmitSamples {
  static constexpr Shape shape = Shape::lanes;
  Strategies all;
  Batch batch;
  const GeneRule* rules;

  template <class Real>
  ECOTOPE_FN void operator()(Lanes<Real> lanes, int run, int index) const {
    if (!all.working(run)) return;
    const int row = all.rows.first_row() + index;
    const MaskOf<Real> mine = all.rows.template holds<Real>(row);
    const auto lambda = static_cast<float>(all.lambda);
    const Real member = select(mine, to_real(lanes.count_from(row - all.rows.begin)), 0.0f);
    const Real item = round_even((member + 0.5f) / lambda - 0.5f);
    using Rows = typename Lanes<Real>::Rows;
    const Rows vectors(all.vectors(run, 0), to_index(item),
                       static_cast<int>(all.vectors.item_stride));
    const Rows steps(all.samples(run, 0) + all.padded(), to_index(member + item), 2 * all.padded());
    Real scalars[4];
    vectors.load_quad(0, scalars);
    for (int first = 0; first < all.dim; first += 4) {
      Real mean[4], step[4];
      vectors.load_quad(Strategies::mean * all.padded() + first, mean);
      steps.load_quad(first, step);
      ECOTOPE_UNROLL
      for (int i = 0; i < 4; ++i) {
        if (first + i >= all.dim) break;
        const GeneRule rule = rules[first + i];
        store_if(mine, batch.genes(run, row).at(first + i),
                 rule.clip(mirror(fma(scalars[0], step[i], mean[i]), rule)));
      }
    }
  }

 private:
  template <class Real>
  ECOTOPE_FN static Real mirror(Real x, const GeneRule& rule) {
    const MaskOf<Real> below = x < rule.lower, outside = below || x > rule.upper;
    if (!any(outside)) return x;
    const Real edge = select(below, rule.lower, rule.upper);
    const float period = 2.0f * min(rule.upper - rule.lower, 1e37f);
    const Real inwards = abs(fma(round_even((x - edge) / period), -period, x - edge));
    return select(outside, select(below, edge + inwards, edge - inwards), x);
  }
};

}  // namespace ecotope
