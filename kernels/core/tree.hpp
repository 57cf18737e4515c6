#pragma once

#include "kernels/core/types.hpp"

namespace ecotope {

/// A tree is its tokens in prefix order, then zeros. Tokens count from 1 through the functions of
/// two arguments, those of one, the leaves, and the constants, whose neighbours are alike.
struct TreeGrammar {
  int binary = 0, unary = 0, leaves = 1, constants = 0;

  ECOTOPE_FN int first_unary() const { return 1 + binary; }
  ECOTOPE_FN int first_leaf() const { return first_unary() + unary; }
  ECOTOPE_FN int first_constant() const { return first_leaf() + leaves; }
  ECOTOPE_FN int tokens() const { return first_constant() + constants; }
  ECOTOPE_FN int arity(int token) const {
    return (token < first_unary() ? 1 : 0) + (token < first_leaf() ? 1 : 0);
  }

  /// One past the subtree that starts at `root`.
  ECOTOPE_FN int end_of(const float* tokens, int root) const {
    for (int open = 1; open > 0; ++root) open += arity(static_cast<int>(tokens[root])) - 1;
    return root;
  }

  /// Of tokens that are all in range.
  ECOTOPE_FN bool is_tree(const float* tokens, int max_size) const {
    int open = 1;
    for (int i = 0; i < max_size; ++i) {
      if ((tokens[i] == 0.0f) != (open == 0)) return false;
      if (open > 0) open += arity(static_cast<int>(tokens[i])) - 1;
    }
    return open == 0;
  }
};

}  // namespace ecotope
