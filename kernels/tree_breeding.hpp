// Random trees, and genetic programming's operators (Koza 1992), within a size limit.
#pragma once

#include "kernels/breeding.hpp"
#include "kernels/core/tree.hpp"

namespace ecotope {

/// Writes a row's tokens one after another.
class TreeWriter {
 public:
  ECOTOPE_FN TreeWriter(TreeGrammar grammar, const Batch& batch, int run, int row, Purpose purpose)
      : draws(batch.runs[run].random<float>(row, purpose)),
        grammar_(grammar),
        genes_(batch.genes(run, row)),
        max_size_(batch.dim) {}

  ECOTOPE_FN void copy(const float* tokens, int begin, int end) {
    for (int i = begin; i < end; ++i) genes_[size_++] = tokens[i];
  }

  /// A random subtree of at most `nodes`. The fewer are left for each open place, the likelier a
  /// leaf.
  ECOTOPE_FN void grow(int nodes) {
    for (int open = 1; open > 0; --nodes) {
      const int spare = nodes - open;
      const int binary = spare >= 2 ? grammar_.binary : 0;
      const int functions = spare >= 1 ? binary + grammar_.unary : 0;
      const bool leaf = functions == 0 || (open > 1 && 2 * draws.below(nodes) < nodes + open - 1);
      const int arity = leaf ? 0 : draws.below(functions) < binary ? 2 : 1;
      genes_[size_++] = static_cast<float>(token_of(arity));
      open += arity - 1;
    }
  }

  /// One node becomes another of its arity or, if it is a constant, a nearby one.
  ECOTOPE_FN void mutate_a_node() {
    float& gene = genes_[draws.below(size_)];
    const auto lowest = static_cast<float>(grammar_.first_constant());
    if (gene < lowest) {
      gene = static_cast<float>(token_of(grammar_.arity(static_cast<int>(gene))));
      return;
    }
    const auto count = static_cast<float>(grammar_.constants);
    const float scale = count * exp(fma(draws.uniform(), -5.0f, -2.0f));
    gene = clamp(round_even(fma(draws.normal(), scale, gene)), lowest, lowest + count - 1.0f);
  }

  ECOTOPE_FN void finish() {
    while (size_ < max_size_) genes_[size_++] = 0.0f;
  }

  Draws draws;

 private:
  ECOTOPE_FN int token_of(int arity) {
    if (arity == 2) return 1 + draws.below(grammar_.binary);
    if (arity == 1) return grammar_.first_unary() + draws.below(grammar_.unary);
    if (grammar_.constants > 0 && draws.below(4) == 0)
      return grammar_.first_constant() + draws.below(grammar_.constants);
    return grammar_.first_leaf() + draws.below(grammar_.leaves);
  }

  TreeGrammar grammar_;
  Columns<float> genes_;
  int max_size_;
  int size_ = 0;
};

/// As DrawUniform, but trees of every size up to half the limit.
struct DrawTrees {
  static constexpr Shape shape = Shape::item;
  Batch batch;
  StartPlan start;
  When when;
  RowShare share;
  TreeGrammar grammar;

  ECOTOPE_FN void operator()(int run, int index) const {
    if (!start.is(when, batch.runs[run])) return;
    TreeWriter tree(grammar, batch, run, share.begin + index, Purpose::start);
    tree.grow(1 + tree.draws.below(min(batch.dim, batch.dim / 2 + 2)));
    tree.finish();
  }
};

/// A subtree of the first parent gives way to one of the second, or else to a random one.
struct BreedTrees {
  static constexpr Shape shape = Shape::item;
  static constexpr int largest_mutation = 9;
  Batch batch;
  Parents parents;
  StartPlan start;
  RowShare share;
  TreeGrammar grammar;
  float crossover_rate, point_mutation_rate;

  ECOTOPE_FN void operator()(int run, int index) const {
    const Run& state = batch.runs[run];
    if (!state.active() || start.covers(state)) return;
    const int row = share.begin + index;
    TreeWriter child(grammar, batch, run, row, Purpose::mutation);
    if (parents.members.count[run] == 0) {
      child.grow(min(batch.dim, largest_mutation));
      return child.finish();
    }
    u32 words[4];
    parents.draw<float>(state, row, words);
    const float* x = parents.members.genes_of(
        run, static_cast<int>(parents.first(Lanes<float>{}, run, row, words[0])));
    const int size = grammar.end_of(x, 0);
    const int cut = pick_node(x, size, child.draws);
    const int rest = grammar.end_of(x, cut);
    const int room = batch.dim - size + rest - cut;
    child.copy(x, 0, cut);
    if (child.draws.uniform() < crossover_rate) {
      const float* y = parents.members.genes_of(
          run, static_cast<int>(Random<float>::to_index(words[1], parents.members.count[run])));
      int root = pick_node(y, grammar.end_of(y, 0), child.draws);
      // A subtree that is too large gives way to its first branch.
      while (grammar.end_of(y, root) - root > room) ++root;
      child.copy(y, root, grammar.end_of(y, root));
    } else {
      child.grow(1 + child.draws.below(min(room, largest_mutation)));
    }
    child.copy(x, rest, size);
    if (child.draws.uniform() < point_mutation_rate) child.mutate_a_node();
    child.finish();
  }

 private:
  /// Half of all nodes are leaves, so a leaf is drawn again once.
  ECOTOPE_FN int pick_node(const float* tokens, int size, Draws& draws) const {
    const int node = draws.below(size);
    return grammar.arity(static_cast<int>(tokens[node])) > 0 ? node : draws.below(size);
  }
};

}  // namespace ecotope
