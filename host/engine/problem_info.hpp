#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "host/config/section.hpp"

namespace ecotope {

using Point = std::array<double, 2>;

struct Segment {
  Point from, to;
};

inline std::array<Range, 2> extent_of(const std::vector<Segment>& segments) {
  std::array<Range, 2> extent{Range::empty(), Range::empty()};
  for (const Segment& s : segments) {
    for (int axis = 0; axis < 2; ++axis) {
      extent[axis] = extent[axis].hull({s.from[axis], s.from[axis]}).hull({s.to[axis], s.to[axis]});
    }
  }
  return extent;
}

/// What the driver and the report know of a problem.
struct ProblemInfo {
  // Of each gene.
  std::vector<Range> bounds;
  std::vector<Range> start;     ///< in a random solution
  std::vector<int> categories;  ///< 0 for a real gene; else it is a whole number below this

  // Of each measure.
  std::vector<std::string> measure_names;
  std::vector<Range> measure_ranges;
  std::vector<int> measure_values;  ///< how many it can take, or 0

  double qd_score_offset = 0;
  std::optional<double> solved_objective;
  /// 1 to maximise, -1 to minimise. It turns users' objectives into the core's, and back.
  double sign = 1;
  int scratch = 0;      ///< floats for each evaluation
  int path_points = 0;  ///< the most that an evaluation records

  // In the plane of the measures.
  std::vector<Segment> walls;
  std::vector<std::pair<std::string, Point>> landmarks;

  int dim() const { return static_cast<int>(bounds.size()); }
  int measure_dim() const { return static_cast<int>(measure_ranges.size()); }

  bool has_categories() const { return std::ranges::max(categories) > 0; }

  bool allows(int gene, float value) const {
    if (categories[gene] == 0) return std::isfinite(value);
    return value >= 0 && value < static_cast<float>(categories[gene]) && value == std::floor(value);
  }

  /// Summed over the genes of a random solution; a category counts as a 0-or-1 column for each
  /// value.
  double start_variance() const {
    double variance = 0;
    for (int gene = 0; gene < dim(); ++gene) {
      variance +=
          categories[gene] > 0 ? 1 - 1.0 / categories[gene] : start[gene].uniform_variance();
    }
    return variance;
  }
  /// The root-mean-square width of the genes' start.
  double start_width() const { return std::sqrt(12 * start_variance() / dim()); }
};

/// What a problem's `setup` function is given, to say all that without the standard library.
class ProblemSetup {
 public:
  explicit ProblemSetup(ProblemInfo& info) : info_(info) {}

  /// Adds unbounded genes that start in the given range.
  void genes(i64 count, double lower, double upper) { add(count, {}, {lower, upper}, 0); }
  void bounded_genes(i64 count, double lower, double upper) {
    add(count, {lower, upper}, {lower, upper}, 0);
  }
  /// Two categories make a bit.
  void categorical_genes(i64 count, int categories) {
    const Range range{0, categories - 1.0};
    add(count, range, range, categories);
  }

  /// A measure with few `values` gets a grid cell for each.
  void measure(const char* name, double lower, double upper, int values = 0) {
    info_.measure_names.emplace_back(name);
    info_.measure_ranges.push_back({lower, upper});
    info_.measure_values.push_back(values);
  }
  /// About the worst objective: the QD-score counts each elite from there.
  void qd_score_offset(double offset) { info_.qd_score_offset = offset; }
  /// A maximised problem is solved by an objective of at least this.
  void solved_objective(double objective) {
    if (info_.sign > 0) info_.solved_objective = objective;
  }
  void scratch(i64 floats) { info_.scratch = static_cast<int>(floats); }
  void path_points(int count) { info_.path_points = count; }
  void wall(double x1, double y1, double x2, double y2) {
    info_.walls.push_back({{x1, y1}, {x2, y2}});
  }

 protected:
  ProblemInfo& info() const { return info_; }

 private:
  void add(i64 count, Range bounds, Range start, int categories) {
    info_.bounds.insert(info_.bounds.end(), count, bounds);
    info_.start.insert(info_.start.end(), count, start);
    info_.categories.insert(info_.categories.end(), count, categories);
  }

  ProblemInfo& info_;
};

}  // namespace ecotope
