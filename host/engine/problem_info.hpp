#pragma once

#include <array>
#include <string>
#include <vector>

#include "host/config/section.hpp"

namespace ecotope {

/// What the driver and the report know of a problem.
struct ProblemInfo {
  std::vector<Range> bounds;  ///< of each gene
  std::vector<Range> start;   ///< of each gene of a random solution
  std::vector<std::string> measure_names;
  std::vector<Range> measure_ranges;
  double qd_score_offset = 0;
  /// 1 to maximise, -1 to minimise. It turns users' objectives into the core's, and back.
  double sign = 1;
  int scratch = 0;                           ///< floats for each evaluation
  int path_points = 0;                       ///< the most that an evaluation records
  std::vector<std::array<double, 4>> walls;  ///< x1, y1, x2, y2, in the plane of the measures

  int dim() const { return static_cast<int>(bounds.size()); }
  int measure_dim() const { return static_cast<int>(measure_ranges.size()); }
};

/// What a problem's `setup` function is given, to say all that without the standard library.
class ProblemSetup {
 public:
  explicit ProblemSetup(ProblemInfo& info) : info_(info) {}

  /// Adds unbounded genes that start in the given range.
  void genes(i64 count, double lower, double upper) { add(count, {}, {lower, upper}); }
  void bounded_genes(i64 count, double lower, double upper) {
    add(count, {lower, upper}, {lower, upper});
  }
  void measure(const char* name, double lower, double upper) {
    info_.measure_names.emplace_back(name);
    info_.measure_ranges.push_back({lower, upper});
  }
  /// About the worst objective: the QD-score counts each elite from there.
  void qd_score_offset(double offset) { info_.qd_score_offset = offset; }
  void scratch(i64 floats) { info_.scratch = static_cast<int>(floats); }
  void path_points(int count) { info_.path_points = count; }
  void wall(double x1, double y1, double x2, double y2) { info_.walls.push_back({x1, y1, x2, y2}); }

 private:
  void add(i64 count, Range bounds, Range start) {
    info_.bounds.insert(info_.bounds.end(), count, bounds);
    info_.start.insert(info_.start.end(), count, start);
  }

  ProblemInfo& info_;
};

}  // namespace ecotope
