// Kernels that breed children from a population.
#pragma once

#include "kernels/start.hpp"

namespace ecotope {

/// Each parent is the first of `tournament` members drawn uniformly: the best, in a ranked
/// population.
struct Parents {
  Population members;
  int tournament = 1;
};

struct alignas(16) GeneRule {
  float sigma, lower, upper;
  int categories;  ///< 0 for a real gene

  /// In this order a NaN, from an overflow, lands on the lower bound.
  template <class Real>
  ECOTOPE_FN Real clip(Real gene) const {
    return min(max(gene, lower), upper);
  }
};

/// Picks two parents for each child, and has `Operator` make its genes, four at a time.
///
/// The index runs over slices of the genes, then over the share's rows: slices spread a small batch
/// over the device, and do not change the result.
template <class Operator>
struct Breed {
  static constexpr Shape shape = Shape::lanes;
  Operator settings;
  Batch batch;
  Parents parents;
  StartPlan start;
  RowShare share;
  int slice_genes;  ///< a multiple of 4
  const GeneRule* rules;
  const float* x0;  ///< the parent while there is none; padded to whole quads

  ECOTOPE_FN int count() const {
    return share.rows() * divide_up(batch.genes.columns, slice_genes);
  }

  template <class Real>
  ECOTOPE_FN void operator()(Lanes<Real> /*lanes*/, int run, int index) const {
    const Run& state = batch.runs[run];
    const int row = share.first_row() + index % share.rows();
    const MaskOf<Real> mine = share.holds<Real>(row);
    if (!state.active() || start.covers(state) || !any(mine)) return;

    Random<Real> choices = state.random<Real>(row, Purpose::selection);
    BitsOf<Real> words[4];
    choices.bits(words);
    for (int round = 1; round < parents.tournament; ++round) {
      BitsOf<Real> rivals[4];
      choices.bits(rivals);
      words[0] = min(words[0], rivals[0]);
      words[1] = min(words[1], rivals[1]);
    }
    const int members = parents.members.count[run];
    const float* table = members > 0 ? parents.members.genes[run] : x0;
    using Rows = typename Lanes<Real>::Rows;
    const Rows xs(table, Random<Real>::to_index(words[0], members), parents.members.stride);
    const Rows ys(table, Random<Real>::to_index(words[1], members), parents.members.stride);

    const int first_gene = index / share.rows() * slice_genes;
    const int last_gene = min(first_gene + slice_genes, batch.genes.columns);
    typename Operator::template Child<Real> child(settings, state, row, first_gene / 4, words[2],
                                                  words[3]);
    const Columns<float> genes = batch.genes(run, row);
    for (int first = first_gene; first < last_gene; first += 4) {
      Real x[4], y[4];
      child.draw();
      xs.load_quad(first, x);
      if (settings.has_two_parents()) {
        ys.load_quad(first, y);
      } else {
        ECOTOPE_UNROLL
        for (int i = 0; i < 4; ++i) y[i] = x[i];
      }
      ECOTOPE_UNROLL
      for (int i = 0; i < 4; ++i) {
        if (first + i >= last_gene) break;
        const GeneRule rule = rules[first + i];
        store_if(mine, genes.at(first + i), rule.clip(child.gene(first + i, i, x[i], y[i], rule)));
      }
    }
  }
};

/// child = x + sigma N(0, I) + line_sigma N(0, 1) (y - x) (Vassiliades and Mouret 2018). With
/// line_sigma = 0 it is Gaussian mutation.
struct IsoLine {
  float line_sigma;

  ECOTOPE_FN bool has_two_parents() const { return line_sigma != 0.0f; }

  template <class Real>
  class Child {
   public:
    ECOTOPE_FN Child(const IsoLine& settings, const Run& run, int row, int first_quad,
                     BitsOf<Real> a, BitsOf<Real> b)
        : random_(run.random<Real>(row, Purpose::mutation)) {
      Real unused;
      Random<Real>::to_normals(a, b, step_, unused);
      step_ *= settings.line_sigma;
      random_.seek(first_quad);
      random_.bits(words_);
    }

    /// Drawing a step ahead overlaps two long chains of dependent instructions.
    ECOTOPE_FN void draw() {
      Random<Real>::to_normals(words_, noise_);
      random_.bits(words_);
    }

    ECOTOPE_FN Real gene(int /*number*/, int i, Real x, Real y, const GeneRule& rule) const {
      return fma(step_, y - x, fma(noise_[i], rule.sigma, x));
    }

   private:
    Random<Real> random_;
    BitsOf<Real> words_[4];
    Real noise_[4];
    Real step_;
  };
};

enum class Crossover : int { uniform, one_point, two_point };

/// Crossover, then mutation of each gene with some probability: Gaussian noise on a real gene, and
/// any other value for a category.
struct GeneticOperators {
  Crossover crossover;
  float crossover_rate;
  float mutation_rate;
  int dim;
  bool has_real_genes;

  ECOTOPE_FN bool has_two_parents() const { return crossover_rate > 0.0f; }

  template <class Real>
  class Child {
   public:
    ECOTOPE_FN Child(const GeneticOperators& settings, const Run& run, int row, int first_quad,
                     BitsOf<Real> a, BitsOf<Real> b)
        : settings_(settings), random_(run.random<Real>(row, Purpose::mutation)) {
      crosses_ = Random<Real>::to_uniform(a) < settings.crossover_rate;
      random_.bits(coins_);
      // A cut lies after the gene of its number.
      cuts_[0] = to_real(Random<Real>::to_index(b, settings.dim - 1));
      cuts_[1] = settings.crossover == Crossover::two_point
                     ? to_real(Random<Real>::to_index(coins_[0], settings.dim - 1))
                     : Real(infinity());
      random_.seek(1 + 2 * first_quad);
    }

    ECOTOPE_FN void draw() {
      random_.bits(coins_);
      random_.bits(values_);
      if (settings_.has_real_genes) Random<Real>::to_normals(values_, noise_);
    }

    /// A coin's top 24 bits decide on mutation, and its lowest on the parent.
    ECOTOPE_FN Real gene(int number, int i, Real x, Real y, const GeneRule& rule) const {
      const auto place = static_cast<float>(number);
      const MaskOf<Real> from_y =
          settings_.crossover == Crossover::uniform
              ? (coins_[i] & 1U) == 1U
              : min(cuts_[0], cuts_[1]) < place && max(cuts_[0], cuts_[1]) >= place;
      const Real inherited = select(crosses_ && from_y, y, x);
      const MaskOf<Real> mutates = Random<Real>::to_uniform(coins_[i]) < settings_.mutation_rate;
      if (rule.categories == 0)
        return select(mutates, fma(noise_[i], rule.sigma, inherited), inherited);
      const Real other = to_real(Random<Real>::to_index(values_[i], rule.categories - 1));
      return select(mutates, select(other < inherited, other, other + 1.0f), inherited);
    }

   private:
    const GeneticOperators& settings_;
    Random<Real> random_;
    MaskOf<Real> crosses_;
    Real cuts_[2];
    BitsOf<Real> coins_[4], values_[4];
    Real noise_[4] = {};
  };
};

}  // namespace ecotope
