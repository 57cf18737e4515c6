// Operators for kernels/breeding.hpp. A Child draws for four genes, and then makes each of them.
#pragma once

#include "kernels/breeding.hpp"

namespace ecotope {

/// child = x + sigma N(0, I) + line_sigma N(0, 1) (y - x) (Vassiliades and Mouret 2018). With
/// line_sigma = 0 it is Gaussian mutation.
struct IsoLine {
  float line_sigma;

  template <class Real>
  class Child {
   public:
    ECOTOPE_FN Child(const IsoLine& settings, const Mating<Real>& mating)
        : parents_(mating, settings.line_sigma != 0.0f), random_(mating.random) {
      Real unused;
      Random<Real>::to_normals(mating.words[0], mating.words[1], step_, unused);
      step_ *= settings.line_sigma;
      random_.seek(mating.first_quad);
      random_.bits(words_);
    }

    /// Drawing a step ahead overlaps two long chains of dependent instructions.
    ECOTOPE_FN void draw(int first) {
      Random<Real>::to_normals(words_, noise_);
      random_.bits(words_);
      parents_.load(first);
    }

    ECOTOPE_FN Real gene(int /*number*/, int i, const GeneRule& rule) const {
      const Real x = parents_.x[i];
      return fma(step_, parents_.y[i] - x, fma(noise_[i], rule.sigma, x));
    }

   private:
    Couple<Real> parents_;
    Random<Real> random_;
    BitsOf<Real> words_[4];
    Real noise_[4];
    Real step_;
  };
};

/// Which of four genes mutate. A coin's top 24 bits decide, and its others are free.
template <class Real>
struct Mutations {
  BitsOf<Real> coins[4];
  MaskOf<Real> at[4];

  /// True if any does: at the usual rates, the values for them can mostly be left undrawn.
  ECOTOPE_FN bool draw(Random<Real>& random, float rate) {
    random.bits(coins);
    ECOTOPE_UNROLL
    for (int i = 0; i < 4; ++i) at[i] = Random<Real>::to_uniform(coins[i]) < rate;
    return any(at[0] || at[1] || at[2] || at[3]);
  }
};

enum class Crossover : int { uniform, one_point, two_point };

/// Crossover, then mutation of each gene with some probability: Gaussian noise on a real gene, and
/// any other value for a category.
struct GeneticOperators {
  Crossover crossover;
  float crossover_rate;
  float mutation_rate;
  bool has_real_genes;

  template <class Real>
  class Child {
   public:
    ECOTOPE_FN Child(const GeneticOperators& settings, const Mating<Real>& mating)
        : settings_(settings),
          parents_(mating, settings.crossover_rate > 0.0f),
          random_(mating.random),
          rate_(mating.mutation_rate < 0.0f ? settings.mutation_rate : mating.mutation_rate) {
      crosses_ = Random<Real>::to_uniform(mating.words[0]) < settings.crossover_rate;
      random_.bits(values_);
      // A cut lies after the gene of its number.
      cuts_[0] = to_real(Random<Real>::to_index(mating.words[1], mating.dim - 1));
      cuts_[1] = settings.crossover == Crossover::two_point
                     ? to_real(Random<Real>::to_index(values_[0], mating.dim - 1))
                     : Real(infinity());
    }

    ECOTOPE_FN void draw(int first) {
      parents_.load(first);
      random_.seek(1 + first / 2);
      if (!mutations_.draw(random_, rate_)) return;
      random_.bits(values_);
      if (settings_.has_real_genes) Random<Real>::to_normals(values_, noise_);
    }

    ECOTOPE_FN Real gene(int number, int i, const GeneRule& rule) const {
      const auto place = static_cast<float>(number);
      const MaskOf<Real> from_y =
          settings_.crossover == Crossover::uniform
              ? (mutations_.coins[i] & 1U) == 1U
              : min(cuts_[0], cuts_[1]) < place && max(cuts_[0], cuts_[1]) >= place;
      const Real inherited = select(crosses_ && from_y, parents_.y[i], parents_.x[i]);
      if (rule.categories == 0)
        return select(mutations_.at[i], fma(noise_[i], rule.sigma, inherited), inherited);
      const Real other = to_real(Random<Real>::to_index(values_[i], rule.categories - 1));
      return select(mutations_.at[i], select(other < inherited, other, other + 1.0f), inherited);
    }

   private:
    const GeneticOperators& settings_;
    Couple<Real> parents_;
    Random<Real> random_;
    float rate_;
    MaskOf<Real> crosses_;
    Real cuts_[2];
    Mutations<Real> mutations_;
    BitsOf<Real> values_[4];
    Real noise_[4] = {};
  };
};

/// Simulated binary crossover of half the genes (Deb and Agrawal 1995), then polynomial mutation,
/// whose steps reach as far as a gene's sigma.
struct SimulatedBinary {
  float crossover_rate, mutation_rate;
  float crossover_power, mutation_power;  ///< 1 / (eta + 1)

  template <class Real>
  class Child {
   public:
    ECOTOPE_FN Child(const SimulatedBinary& settings, const Mating<Real>& mating)
        : settings_(settings),
          parents_(mating, true),
          random_(mating.random),
          crosses_(Random<Real>::to_uniform(mating.words[0]) < settings.crossover_rate) {}

    ECOTOPE_FN void draw(int first) {
      parents_.load(first);
      random_.seek(first);
      random_.bits(spreads_);
      mutates_ = mutations_.draw(random_, settings_.mutation_rate);
      if (mutates_) random_.bits(steps_);
    }

    ECOTOPE_FN Real gene(int /*number*/, int i, const GeneRule& rule) const {
      const Real x = parents_.x[i], y = parents_.y[i];
      // The child's distance from the parents' middle is u^p or u^-p times theirs.
      const Real spread = power(spreads_[i], settings_.crossover_power * sign(spreads_[i], 1U));
      const Real blend = fma(0.5f * (x - y), spread * sign(spreads_[i], 2U), 0.5f * (x + y));
      const Real gene = select(crosses_ && (spreads_[i] & 4U) == 0U, blend, x);
      if (!mutates_) return gene;
      const Real step = (1.0f - power(steps_[i], settings_.mutation_power)) * sign(steps_[i], 1U);
      return select(mutations_.at[i], fma(step, rule.sigma, gene), gene);
    }

   private:
    ECOTOPE_FN static Real sign(BitsOf<Real> word, u32 bit) {
      return select((word & bit) == 0U, 1.0f, -1.0f);
    }
    /// Of a uniform number in (0, 1).
    ECOTOPE_FN static Real power(BitsOf<Real> word, Real exponent) {
      return exp(log_of_normal(Random<Real>::to_uniform(word | 0x100U)) * exponent);
    }

    const SimulatedBinary& settings_;
    Couple<Real> parents_;
    Random<Real> random_;
    MaskOf<Real> crosses_;
    Mutations<Real> mutations_;
    bool mutates_ = false;
    BitsOf<Real> spreads_[4], steps_[4] = {};
  };
};

/// Storn and Price 1997. The child in row i takes some genes from a + weight (b - c), at least one,
/// and the rest from member i. The four members differ; `a` is random, or else the best.
struct Differential {
  float weight, crossover_rate;
  bool from_best;

  template <class Real>
  class Child {
   public:
    ECOTOPE_FN Child(const Differential& settings, const Mating<Real>& mating)
        : Child(settings, mating, Family(settings, mating)) {}

    ECOTOPE_FN void draw(int first) {
      random_.seek(1 + first / 4);
      random_.uniforms(coins_);
      ECOTOPE_UNROLL
      for (int k = 0; k < 4; ++k) rows_[k].load_quad(first, genes_[k]);
    }

    /// Past a bound, a gene lands halfway there from the target's. Clipping would lose differences.
    ECOTOPE_FN Real gene(int number, int i, const GeneRule& rule) const {
      const Real target = genes_[0][i];
      const Real mutant = fma(genes_[2][i] - genes_[3][i], settings_.weight, genes_[1][i]);
      const Real clipped = rule.clip(mutant);
      return select(coins_[i] < settings_.crossover_rate || forced_ == static_cast<u32>(number),
                    select(clipped == mutant, mutant, 0.5f * clipped + 0.5f * target), target);
    }

   private:
    /// The target, a, b and c. Each is drawn from fewer places, and steps over those taken.
    struct Family {
      BitsOf<Real> members[4];

      ECOTOPE_FN Family(const Differential& settings, const Mating<Real>& mating) {
        const auto last = static_cast<u32>(max(mating.members - 1, 0));
        BitsOf<Real> words[4];
        Random<Real>(mating.random).bits(words);
        members[0] = min(Lanes<Real>::count_from(mating.row), last);
        Real taken[4] = {to_real(members[0])};  // in rising order
        ECOTOPE_UNROLL
        for (int k = 1; k < 4; ++k) {
          Real place = to_real(Random<Real>::to_index(words[k], max(mating.members - k, 0)));
          ECOTOPE_UNROLL
          for (int j = 0; j < k; ++j) place += select(taken[j] <= place, 1.0f, 0.0f);
          members[k] = min(to_index(place), last);
          ECOTOPE_UNROLL
          for (int j = 0; j < k; ++j) {
            const Real lower = min(taken[j], place);
            place = max(taken[j], place);
            taken[j] = lower;
          }
          taken[k] = place;
        }
        if (settings.from_best) members[1] = 0U;
      }
    };

    ECOTOPE_FN Child(const Differential& settings, const Mating<Real>& mating, const Family& family)
        : settings_(settings),
          rows_{mating.member(family.members[0]), mating.member(family.members[1]),
                mating.member(family.members[2]), mating.member(family.members[3])},
          random_(mating.random),
          forced_(Random<Real>::to_index(mating.words[0], mating.dim)) {}

    const Differential& settings_;
    typename Lanes<Real>::Rows rows_[4];
    Random<Real> random_;
    BitsOf<Real> forced_;
    Real coins_[4], genes_[4][4];
  };
};

/// Schwefel's self-adaptation. Each gene has a hidden one, s, and steps by sigma exp(s). A child
/// starts halfway between its parents, changes its step sizes, and then uses them.
struct SelfAdaptive {
  float shared_rate, own_rate;
  bool recombines;

  template <class Real>
  class Child {
   public:
    ECOTOPE_FN Child(const SelfAdaptive& settings, const Mating<Real>& mating)
        : own_rate_(settings.own_rate),
          first_hidden_(first_hidden_gene(mating.dim)),
          parents_(mating, settings.recombines),
          random_(mating.random) {
      Real unused;
      Random<Real>::to_normals(mating.words[0], mating.words[1], shared_, unused);
      shared_ *= settings.shared_rate;
      random_.seek(2 * mating.first_quad);
    }

    ECOTOPE_FN void draw(int first) {
      parents_.load(first_hidden_ + first);
      random_.normals(noise_);
      ECOTOPE_UNROLL
      for (int i = 0; i < 4; ++i)
        log_steps_[i] = clamp(fma(noise_[i], own_rate_, middle(i) + shared_), -60.0f, 30.0f);
      parents_.load(first);
      random_.normals(noise_);
    }

    ECOTOPE_FN Real gene(int /*number*/, int i, const GeneRule& rule) const {
      return fma(noise_[i], rule.sigma * exp(log_steps_[i]), middle(i));
    }
    ECOTOPE_FN Real hidden_gene(int i) const { return log_steps_[i]; }

   private:
    ECOTOPE_FN Real middle(int i) const { return 0.5f * parents_.x[i] + 0.5f * parents_.y[i]; }

    float own_rate_;
    int first_hidden_;
    Couple<Real> parents_;
    Random<Real> random_;
    Real shared_, noise_[4], log_steps_[4];
  };
};

}  // namespace ecotope
