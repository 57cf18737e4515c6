#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/config/section.hpp"
#include "kernels/core/tree.hpp"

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

/// How EGO moves along an input.
struct Scale {
  bool logarithmic = false;
  double step = 0;
};

struct Genes {
  // Of each gene.
  std::vector<Range> bounds;
  std::vector<Range> start;     ///< in a random solution
  std::vector<int> categories;  ///< 0 for a real gene; else it is a whole number below this
  /// If set, the genes are a tree's tokens, and all its constants count as one category.
  std::optional<TreeGrammar> tree;

  int dim() const { return static_cast<int>(bounds.size()); }
  bool has_categories() const { return std::ranges::max(categories) > 0; }

  bool allows(int gene, float value) const {
    if (categories[gene] == 0) return std::isfinite(value);
    return value >= 0 && value <= bounds[gene].upper && value == std::floor(value);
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

  void add(i64 count, Range gene_bounds, Range gene_start, int gene_categories) {
    if (count < 0 || count + dim() > 10'000'000)
      throw InputError("a problem may have up to 10,000,000 genes");
    bounds.insert(bounds.end(), count, gene_bounds);
    start.insert(start.end(), count, gene_start);
    categories.insert(categories.end(), count, gene_categories);
  }
  void add_categories(i64 count, int values) {
    add(count, {0, values - 1.0}, {0, values - 1.0}, values);
  }
};

/// What the driver and the report know of a problem.
struct ProblemInfo : Genes {
  Genes opponent;  ///< none, unless the problem is a game

  std::vector<std::string> gene_names;  ///< these two may be empty
  std::vector<Scale> scales;
  std::string objective_name = "objective";
  bool outside = false;  ///< another program evaluates it
  bool noisy = false;

  bool changing = false;
  bool knows_optimum = false;
  i64 period = 0;
  int parts = 0, part_size = 0;  ///< of its landscape
  double shift_length = 0;       ///< how far an optimum moves at a change, if that is known

  // Of each measure.
  std::vector<std::string> measure_names;
  std::vector<Range> measure_ranges;
  std::vector<int> measure_values;  ///< how many it can take, or 0

  int objective_dim = 1;
  std::vector<double> reference_point;  ///< of the hypervolume
  double qd_score_offset = 0;
  std::optional<double> solved_objective;
  /// 1 to maximise, -1 to minimise. It turns users' objectives into the core's, and back.
  double sign = 1;
  int scratch = 0;       ///< floats for each evaluation
  int team_scratch = 0;  ///< bytes
  struct {
    Replay kind = Replay::path;
    int values = 0;  ///< the most that an evaluation records
    double frame_seconds = 0;
  } replay;
  /// If set, a solution as text, from its genes and what it recorded.
  std::function<std::string(std::span<const float>, std::span<const float>)> formula;

  // In the plane of the measures.
  std::vector<Segment> walls;
  std::vector<std::pair<std::string, Point>> landmarks;

  std::string gene_name(int gene) const {
    return gene_names.empty() ? "solution_" + std::to_string(gene) : gene_names[gene];
  }
  int measure_dim() const { return static_cast<int>(measure_ranges.size()); }
};

/// What a problem's `setup` function is given, to say all that without the standard library.
class ProblemSetup {
 public:
  explicit ProblemSetup(ProblemInfo& info) : info_(info) {}

  /// Adds unbounded genes that start in the given range.
  void genes(i64 count, double lower, double upper) { info_.add(count, {}, {lower, upper}, 0); }
  void bounded_genes(i64 count, double lower, double upper) {
    info_.add(count, {lower, upper}, {lower, upper}, 0);
  }
  /// Two categories make a bit.
  void categorical_genes(i64 count, int categories) { info_.add_categories(count, categories); }
  /// In place of any other genes: a tree of at most `max_size` nodes.
  void tree_genes(int max_size, TreeGrammar grammar) {
    const Range tokens{0, grammar.tokens() - 1.0};
    info_.add(max_size, tokens, tokens, grammar.first_constant() + 1);
    info_.tree = grammar;
  }
  /// These two make the problem a game, for coevolution.
  void opponent_genes(i64 count, double lower, double upper) {
    info_.opponent.add(count, {lower, upper}, {lower, upper}, 0);
  }
  void categorical_opponent_genes(i64 count, int categories) {
    info_.opponent.add_categories(count, categories);
  }

  /// The hypervolume counts from `reference` in each.
  void objectives(int count, double reference) {
    info_.objective_dim = count;
    info_.reference_point.assign(count, reference);
  }

  /// After every `period` evaluations, the problem's `change` moves each part of its landscape on.
  void changes(i64 period, int parts, int floats_in_each) {
    info_.changing = period > 0;
    info_.period = std::max<i64>(period, 0);
    info_.parts = parts;
    info_.part_size = floats_in_each;
  }
  void shift_length(double length) { info_.shift_length = length; }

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
  void team_scratch(i64 bytes) { info_.team_scratch = static_cast<int>(bytes); }
  void replay(Replay kind, i64 values, double frame_seconds) {
    info_.replay = {kind, static_cast<int>(std::clamp<i64>(values, 0, 1 << 23)), frame_seconds};
  }
  void path_points(i64 count) { replay(Replay::path, 2 * count, 0); }
  void wall(double x1, double y1, double x2, double y2) {
    info_.walls.push_back({{x1, y1}, {x2, y2}});
  }

 protected:
  ProblemInfo& info() const { return info_; }

 private:
  ProblemInfo& info_;
};

}  // namespace ecotope
