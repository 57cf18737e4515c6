// Breeds children from a population. kernels/operators.hpp has the ways to do it.
#pragma once

#include "kernels/start.hpp"

namespace ecotope {

/// Each parent is the first of `tournament` members drawn uniformly: the best, in a ranked
/// population.
struct Parents {
  Population members;
  int tournament = 1;
  PerRun<float> chosen;  ///< null, or for each row its first parent, which is then not drawn
  const float* mutation_rates = nullptr;  ///< for each run; below 0 for the operator's own

  /// The first two words stand for the parents, and the others are the operator's.
  template <class Real>
  ECOTOPE_FN void draw(const Run& run, int row, BitsOf<Real> (&words)[4]) const {
    Random<Real> choices = run.random<Real>(row, Purpose::selection);
    choices.bits(words);
    for (int round = 1; round < tournament; ++round) {
      BitsOf<Real> rivals[4];
      choices.bits(rivals);
      words[0] = min(words[0], rivals[0]);
      words[1] = min(words[1], rivals[1]);
    }
  }

  template <class Real>
  ECOTOPE_FN BitsOf<Real> first(Lanes<Real> lanes, int run, int row, BitsOf<Real> word) const {
    return chosen.data != nullptr ? to_index(lanes.load(chosen[run] + row))
                                  : Random<Real>::to_index(word, members.count[run]);
  }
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

/// What an operator makes a child from.
template <class Real>
struct Mating {
  using Rows = typename Lanes<Real>::Rows;

  Random<Real> random;  ///< the child's own
  int row;
  int first_quad;  ///< where this slice of its genes begins
  int dim;
  const float* table;
  int members;
  int stride;
  BitsOf<Real> parents[2];
  BitsOf<Real> words[2];  ///< random, and the same in every slice
  float mutation_rate;    ///< below 0 for the operator's own

  ECOTOPE_FN Rows member(BitsOf<Real> index) const { return {table, index, stride}; }
};

/// Four genes of each of the two parents.
template <class Real>
struct Couple {
  typename Lanes<Real>::Rows xs, ys;
  bool crossed;
  Real x[4], y[4];

  ECOTOPE_FN Couple(const Mating<Real>& mating, bool needs_both)
      : xs(mating.member(mating.parents[0])),
        ys(mating.member(mating.parents[1])),
        crossed(needs_both) {}

  ECOTOPE_FN void load(int first) {
    xs.load_quad(first, x);
    if (crossed) return ys.load_quad(first, y);
    ECOTOPE_UNROLL
    for (int i = 0; i < 4; ++i) y[i] = x[i];
  }
};

/// Picks the parents of each child, and has `Operator` make its genes, four at a time.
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

  ECOTOPE_FN int count() const { return share.rows() * divide_up(batch.dim, slice_genes); }

  template <class Real>
  ECOTOPE_FN void operator()(Lanes<Real> lanes, int run, int index) const {
    const Run& state = batch.runs[run];
    const int row = share.first_row() + index % share.rows();
    const MaskOf<Real> mine = share.holds<Real>(row);
    if (!state.active() || start.covers(state) || !any(mine)) return;

    BitsOf<Real> words[4];
    parents.draw<Real>(state, row, words);
    const int members = parents.members.count[run];
    const int first_gene = index / share.rows() * slice_genes;
    const int last_gene = min(first_gene + slice_genes, batch.dim);
    const Mating<Real> mating{
        state.random<Real>(row, Purpose::mutation),
        row,
        first_gene / 4,
        batch.dim,
        members > 0 ? parents.members.genes[run] : x0,
        members,
        parents.members.stride,
        {parents.first(lanes, run, row, words[0]), Random<Real>::to_index(words[1], members)},
        {words[2], words[3]},
        parents.mutation_rates != nullptr ? parents.mutation_rates[run] : -1.0f};
    typename Operator::template Child<Real> child(settings, mating);

    const Columns<float> genes = batch.genes(run, row);
    for (int first = first_gene; first < last_gene; first += 4) {
      child.draw(first);
      ECOTOPE_UNROLL
      for (int i = 0; i < 4; ++i) {
        if (first + i >= last_gene) break;
        const GeneRule rule = rules[first + i];
        store_if(mine, genes.at(first + i), rule.clip(child.gene(first + i, i, rule)));
        if constexpr (requires { child.hidden_gene(i); })
          store_if(mine, genes.at(first_hidden_gene(batch.dim) + first + i), child.hidden_gene(i));
      }
    }
  }
};

}  // namespace ecotope
