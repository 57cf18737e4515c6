// Cholesky factors and their solves, in blocks of 8. A lane holds one row of the matrix, or one
// right-hand side, so the order of every sum is the same at any vector width.
#pragma once

#include "kernels/core/double_math.hpp"

namespace ecotope::gp {

inline constexpr int block = double_lanes;

/// A table stored as [row / 8][column][row % 8].
struct Blocked {
  double* data;
  int columns;

  /// The row's next column is `block` further on, and the next row of its block 1.
  ECOTOPE_FN double* row(int i) const {
    return data + i64{i / block} * block * columns + i % block;
  }
  ECOTOPE_FN double& operator()(int i, int column) const { return row(i)[i64{column} * block]; }
};

template <class Use>
ECOTOPE_FN void for_block(Use use) {
  ECOTOPE_UNROLL
  for (int c = 0; c < block; ++c) use(c);
}

template <class Double>
struct Eight {
  Double at[block];

  ECOTOPE_FN static Eight load(const double* row, int first) {
    Eight values;
    for_block([&](int c) { values.at[c] = Lanes<Double>::load(row + i64{first + c} * block); });
    return values;
  }
  ECOTOPE_FN void save(double* row, int first) const {
    for_block([&](int c) { store(row + i64{first + c} * block, at[c]); });
  }

  /// Takes away the dot product of `row` with each of the eight `others`, over [begin, end).
  ECOTOPE_FN void subtract(const double* row, const double* others, int begin, int end) {
    for (i64 k = i64{begin} * block; k < i64{end} * block; k += block) {
      const Double x = -Lanes<Double>::load(row + k);
      for_block([&](int c) { at[c] = fma(x, Double(others[k + c]), at[c]); });
    }
  }
};

/// The lower factor L of K = L L'. Its diagonal is stored inverted.
struct Factor {
  Blocked lower;

  /// Entries `first` to `first + 8` of x, where L x = b, from b's. x is zero before `begin`, and is
  /// in `row` from there on.
  template <class Double>
  ECOTOPE_FN void forward(Eight<Double>& b, const double* row, int begin, int first) const {
    b.subtract(row, lower.row(first), begin, first);
    solve_diagonal(b, first);
  }

  /// The same for L' x = b, with the later entries of x, up to `size`, in `row`.
  template <class Double>
  ECOTOPE_FN void backward(Eight<Double>& b, const double* row, int size, int first) const {
    for (int i = first + block; i < size; ++i) {
      const Double x = -Lanes<Double>::load(row + i64{i} * block);
      const double* own = &lower(i, first);
      for_block([&](int c) { b.at[c] = fma(x, Double(own[i64{c} * block]), b.at[c]); });
    }
    const double* diagonal = &lower(first, first);
    for_block([&](int step) {
      const int c = block - 1 - step;
      b.at[c] = b.at[c] * diagonal[c * block + c];
      for_block([&](int k) {
        if (k < c) b.at[k] = fma(-b.at[c], Double(diagonal[k * block + c]), b.at[k]);
      });
    });
  }

  /// Turns K into L in place, from the row `from` on: earlier rows are done already. Rows from
  /// `size` to `rows` are right-hand sides, and are solved on the way. All three are multiples
  /// of 8. It sets `failed` if a pivot is not above `least_pivot`.
  template <class Team>
  ECOTOPE_FN void factorize(const Team& team, int from, int size, int rows, double least_pivot,
                            int& failed) const {
    for (int first = 0; first < size; first += block) {
      if (first >= from) {
        team.for_doubles(block, [&]<class Double>(Lanes<Double> /*lanes*/, int c) {
          auto values = Eight<Double>::load(lower.row(first + c), first);
          values.subtract(lower.row(first + c), lower.row(first), 0, first);
          values.save(lower.row(first + c), first);
        });
        team.once([&] { failed |= factorize_diagonal(&lower(first, first), least_pivot) ? 0 : 1; });
      }
      const int below = max(first + block, from);
      team.for_doubles(rows - below, [&]<class Double>(Lanes<Double> /*lanes*/, int i) {
        double* row = lower.row(below + i);
        auto values = Eight<Double>::load(row, first);
        forward(values, row, 0, first);
        values.save(row, first);
      });
    }
  }

 private:
  template <class Double>
  ECOTOPE_FN void solve_diagonal(Eight<Double>& b, int first) const {
    const double* diagonal = &lower(first, first);
    for_block([&](int c) {
      b.at[c] = b.at[c] * diagonal[c * block + c];
      for_block([&](int k) {
        if (k > c) b.at[k] = fma(-b.at[c], Double(diagonal[c * block + k]), b.at[k]);
      });
    });
  }

  /// A failed pivot counts as 1, so that all stays finite.
  ECOTOPE_FN static bool factorize_diagonal(double* entries, double least_pivot) {
    bool sound = true;
    for_block([&](int c) {
      double column[block];
      for_block([&](int i) {
        column[i] = entries[c * block + i];
        for_block([&](int k) {
          if (k < c && i >= c)
            column[i] = fma(-entries[k * block + i], entries[k * block + c], column[i]);
        });
      });
      const bool positive = column[c] > least_pivot && is_finite(column[c]);
      const double inverse = 1 / sqrt(positive ? column[c] : 1.0);
      sound &= positive;
      for_block([&](int i) {
        if (i >= c) entries[c * block + i] = i == c ? inverse : column[i] * inverse;
      });
    });
    return sound;
  }
};

}  // namespace ecotope::gp
