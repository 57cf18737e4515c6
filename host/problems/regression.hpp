// The table behind symbolic_regression, and its trees as text.
#pragma once

#include <span>
#include <vector>

#include "host/error.hpp"
#include "problems/symbolic_regression.hpp"

namespace ecotope {

struct RegressionTable {
  std::vector<std::string> names;  ///< as identifiers: the inputs, then the target
  std::vector<double> values;      ///< row-major

  static RegressionTable quartic();
  /// Every named column of numbers but the target is an input.
  static RegressionTable load(const fs::path& path, const std::string& target);

  /// Fills `packed` for the device, and describes it.
  problems::RegressionData pack(std::vector<float>& packed) const;
};

struct FormulaPrinter {
  std::vector<std::string> names;
  problems::FormulaTokens tokens;
  double target_deviation;

  /// Such as "y = 2.5 * (x * x + 1) - 3". `line` is the factor and the offset.
  std::string operator()(std::span<const float> genes, std::span<const float> line) const;
};

}  // namespace ecotope
