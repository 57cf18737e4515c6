// What EGO has seen, in float64, and the box that it searches.
#pragma once

#include "kernels/core/batch.hpp"
#include "kernels/core/double_math.hpp"
#include "kernels/core/greatest.hpp"

namespace ecotope::gp {

/// From the user's units to the unit interval, and back.
struct Axis {
  double lower, upper;
  double step;  ///< values are `lower` plus whole steps; 0 for any
  bool logarithmic;
  bool float32;  ///< the problem gets its genes rounded

  ECOTOPE_FN double to_unit(double x) const {
    if (lower == upper) return 0;
    return logarithmic ? wide::log(x / lower) / wide::log(upper / lower)
                       : (x - lower) / (upper - lower);
  }

  /// The nearest value that can be tried.
  ECOTOPE_FN double from_unit(double unit) const {
    double x = logarithmic ? lower * wide::exp(unit * wide::log(upper / lower))
                           : lower + unit * (upper - lower);
    x = unit >= 1 ? upper : wide::clamp(x, lower, upper);
    if (step > 0) {
      const double steps = min(wide::round_even((x - lower) / step),
                               wide::round_even((upper - lower) / step - 0.499999));
      // Three steps of 0.1 are to read 0.3.
      const double whole = wide::round_even((lower + steps * step) * 1e9);
      x = step >= 1e-6 && max(whole, -whole) < 1e15 && is_decimal(step) && is_decimal(lower)
              ? whole / 1e9
              : lower + steps * step;
      x = min(x, upper);
    }
    return float32 ? static_cast<double>(static_cast<float>(x)) : x;
  }

 private:
  ECOTOPE_FN static bool is_decimal(double x) { return wide::round_even(x * 1e9) / 1e9 == x; }
};

/// In order of time. A row's hidden genes hold its inputs and then its time, as doubles. A failed
/// trial's objective is NaN, and a pending one's is infinite.
struct Observations {
  Population rows;
  int dim;

  ECOTOPE_FN static int hidden_genes(int dim) { return 2 * (dim + 1); }

  ECOTOPE_FN int count(int run) const { return rows.count[run]; }
  ECOTOPE_FN double* inputs(int run, int i) const {
    return reinterpret_cast<double*>(rows.genes_of(run, i) + first_hidden_gene(dim));
  }
  ECOTOPE_FN double& time(int run, int i) const { return inputs(run, i)[dim]; }
  ECOTOPE_FN double value(int run, int i) const { return rows.objective_of(run, i); }
  ECOTOPE_FN bool pending(int run, int i) const { return value(run, i) == wide::infinity(); }

  /// The first at this time or later.
  ECOTOPE_FN int first_from(int run, double from) const {
    int first = 0;
    for (int last = count(run); first < last;) {
      const int middle = first + (last - first) / 2;
      time(run, middle) < from ? first = middle + 1 : last = middle;
    }
    return first;
  }

  ECOTOPE_FN bool same_place(int run, int i, const double* x) const {
    for (int d = 0; d < dim; ++d) {
      if (inputs(run, i)[d] != x[d]) return false;
    }
    return true;
  }
};

}  // namespace ecotope::gp
