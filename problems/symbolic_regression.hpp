#pragma once

#include "kernels/core/team.hpp"
#include "kernels/core/tree.hpp"
#include "kernels/evaluation.hpp"

namespace ecotope::problems {

/// In groups of 64 rows, column by column: the inputs, the target, and a weight that is 0 in
/// padding.
struct RegressionData {
  static constexpr int group = 64;
  const float* values;
  int rows, inputs;
  double target_mean, target_deviation;  ///< the target is stored standardised
};

enum class Operation : int { add, sub, mul, div, sin, cos, exp, log, sqrt, input, constant };

/// What each token of a formula's tree stands for.
struct FormulaTokens {
  static constexpr const char* names = "add sub mul div sin cos exp log sqrt";
  static constexpr int hundredths = 500;  ///< constants run from -5 to 5
  TreeGrammar grammar;
  u64 operations = 0;  ///< four bits for each function, in the order of their tokens

  FormulaTokens() = default;
  FormulaTokens(u32 functions, int inputs, bool constants)
      : grammar{0, 0, inputs, constants ? 2 * hundredths + 1 : 0} {
    for (int i = 0; i < static_cast<int>(Operation::input); ++i) {
      if ((functions >> i & 1) == 0) continue;
      operations |= static_cast<u64>(i) << 4 * (grammar.binary + grammar.unary);
      ++(Operation{i} <= Operation::div ? grammar.binary : grammar.unary);
    }
  }

  ECOTOPE_FN Operation operation(int token) const {
    if (token >= grammar.first_leaf())
      return token < grammar.first_constant() ? Operation::input : Operation::constant;
    return Operation{static_cast<int>(operations >> 4 * (token - 1) & 15)};
  }
  ECOTOPE_FN float constant(int token) const {
    return static_cast<float>(token - grammar.first_constant() - hundredths) / 100.0f;
  }
};

/// The objective is the root-mean-square error of a f(x) + b, where f is the tree, and a and b are
/// fitted by least squares (Keijzer 2003) on the first pass of rows. It records (a, b).
struct SymbolicRegression {
  static constexpr const char* name = "symbolic_regression";
  static constexpr const char* help =
      "Find a formula that predicts one column of a table from the others";
  static constexpr Shape shape = Shape::team;
  static constexpr bool minimized = true;
  static constexpr int size_limit = 127;
  static constexpr int pass_rows = 4096;

  FileOrName source;
  Text target;
  u32 functions = 0xf;
  bool constants = true;
  int max_size = 40;
  RegressionData data{};
  FormulaTokens tokens;

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit.file("data", source, "A CSV table, or 20 points of x^4 + x^3 + x^2 + x", "quartic");
    visit("target", target, "The column to predict; by default the last one of numbers");
    visit.flags("functions", functions, "What a formula may use", FormulaTokens::names);
    visit("constants", constants, "Let it use the numbers from -5 to 5, in steps of 0.01");
    visit("max_size", max_size, "The most nodes of a tree", 1, size_limit);
  }

  template <class Setup>
  void setup(Setup& setup) {
    data = setup.regression(source, target, functions, constants);
    tokens = {functions, data.inputs, constants};
    setup.tree_genes(max_size, tokens.grammar);
    setup.measure("nodes", 0.5, max_size + 0.5, max_size);
    setup.measure("depth", 0.5, max_size + 0.5, max_size);
    setup.qd_score_offset(data.target_deviation);
    setup.team_scratch(sizeof(Workspace));
    setup.path_points(1);
  }

  template <class Team>
  ECOTOPE_FN void evaluate(const Team& team, Trial<float>& trial) const {
    Workspace& space = *team.template scratch<Workspace>();
    team.once([&] { compile(trial, space); });
    Line line{};
    double squares = 0;
    for (int first = 0; first < data.rows; first += pass_rows) {
      const Pass pass{data, space, first, min(pass_rows, data.rows - first)};
      team.for_lanes(pass.slots(), [&](auto lanes, int slot) { predict(lanes, pass, slot); });
      if (first == 0) line = fit(team, pass);
      squares += pass.sum(team, [&](auto prediction, auto truth) {
        const auto error = fma(prediction - line.centre, line.slope, -truth);
        return error * error;
      });
    }
    team.once([&] {
      const double slope = static_cast<double>(line.slope) * data.target_deviation;
      trial.set_objective(sqrt(squares / data.rows) * data.target_deviation);
      trial.record(static_cast<float>(slope),
                   static_cast<float>(data.target_mean - slope * static_cast<double>(line.centre)));
    });
  }

 private:
  static constexpr int group = RegressionData::group;
  static constexpr int unroll = group / max_lanes;

  struct Step {
    Operation operation;
    int input;
    float constant;
  };

  struct Workspace {
    float predictions[pass_rows];
    float partial[team_size];
    Step steps[size_limit];
    int size;
  };

  /// prediction -> slope (prediction - centre)
  struct Line {
    float centre, slope;
  };

  /// A slot is one lane of a group: `unroll` of its rows, 16 apart.
  struct Pass {
    const RegressionData& data;
    Workspace& space;
    int first, rows;

    ECOTOPE_FN int slots() const { return round_up(rows, group) / unroll; }
    ECOTOPE_FN const float* column(int slot, int number) const {
      const i64 before = first / group + slot / max_lanes;
      return data.values + (before * (data.inputs + 2) + number) * group + slot % max_lanes;
    }
    ECOTOPE_FN float* predictions(int slot) const {
      return space.predictions + i64{slot / max_lanes} * group + slot % max_lanes;
    }

    /// Of term(prediction, target) over the rows.
    template <class Team, class Term>
    ECOTOPE_FN double sum(const Team& team, Term term) const {
      const int width = min(slots(), 64);
      team.for_lanes(width, [&](auto lanes, int lane) {
        decltype(lanes.load(nullptr)) total = 0.0f;
        for (int slot = lane; slot < slots(); slot += width) {
          ECOTOPE_UNROLL
          for (int at = 0; at < group; at += max_lanes) {
            const float* truth = column(slot, data.inputs) + at;
            total = fma(term(lanes.load(predictions(slot) + at), lanes.load(truth)),
                        lanes.load(truth + group), total);
          }
        }
        store(space.partial + lane, total);
      });
      return team.sum(width, [&](int lane) { return static_cast<double>(space.partial[lane]); });
    }
  };

  /// Also writes the measures.
  ECOTOPE_FN void compile(Trial<float>& trial, Workspace& space) const {
    int size = 0;
    while (size < max_size && trial.gene(size) != 0.0f) ++size;
    int depths[size_limit / 2 + 2] = {}, top = 0;
    for (int i = 0; i < size; ++i) {
      const auto token = static_cast<int>(trial.gene(size - 1 - i));
      space.steps[i] = {tokens.operation(token), (token - tokens.grammar.first_leaf()) * group,
                        tokens.constant(token)};
      const int arity = tokens.grammar.arity(token);
      const int deepest = max(arity > 0 ? depths[top] : 0, arity > 1 ? depths[top - 1] : 0);
      top += 1 - arity;
      depths[top] = deepest + 1;
    }
    space.size = size;
    trial.set_measure(0, static_cast<float>(size));
    trial.set_measure(1, static_cast<float>(depths[top]));
  }

  /// A stack machine whose top stays in registers. All lanes of a warp take the same branches.
  template <class Real>
  ECOTOPE_FN static void predict(Lanes<Real> lanes, const Pass& pass, int slot) {
    const float* inputs = pass.column(slot, 0);
    Real stack[size_limit / 2 + 1][unroll], top[unroll] = {};
    int depth = 0;
    const auto set = [&](auto value) {
      ECOTOPE_UNROLL
      for (int i = 0; i < unroll; ++i) top[i] = value(i);
    };
    const auto push = [&](auto value) {
      ECOTOPE_UNROLL
      for (int i = 0; i < unroll; ++i) stack[depth][i] = top[i];
      ++depth;
      set(value);
    };
    for (int number = 0; number < pass.space.size; ++number) {
      const Step step = pass.space.steps[number];
      depth -= step.operation <= Operation::div ? 1 : 0;
      // clang-format off
      switch (step.operation) {
        case Operation::add: set([&](int i) { return top[i] + stack[depth][i]; }); break;
        case Operation::sub: set([&](int i) { return top[i] - stack[depth][i]; }); break;
        case Operation::mul: set([&](int i) { return top[i] * stack[depth][i]; }); break;
        case Operation::div: set([&](int i) { return top[i] / stack[depth][i]; }); break;
        case Operation::sin: set([&](int i) { return sin(top[i]); }); break;
        case Operation::cos: set([&](int i) { return cos(top[i]); }); break;
        case Operation::exp: set([&](int i) { return exp(top[i]); }); break;
        case Operation::log: set([&](int i) { return log(top[i]); }); break;
        case Operation::sqrt: set([&](int i) { return sqrt(top[i]); }); break;
        case Operation::input: push([&](int i) { return lanes.load(inputs + step.input + i64{i} * max_lanes); }); break;
        case Operation::constant: push([&](int /*i*/) { return Real(step.constant); }); break;
      }
      // clang-format on
    }
    ECOTOPE_UNROLL
    for (int i = 0; i < unroll; ++i) store(pass.predictions(slot) + i64{i} * max_lanes, top[i]);
  }

  template <class Team>
  ECOTOPE_FN static Line fit(const Team& team, const Pass& pass) {
    const auto mean = [&](auto term) {
      return static_cast<float>(pass.sum(team, term) / pass.rows);
    };
    const float centre = mean([](auto prediction, auto /*truth*/) { return prediction; });
    const float variance = mean([&](auto prediction, auto /*truth*/) {
      return (prediction - centre) * (prediction - centre);
    });
    // The target's mean is zero in the first pass.
    const float covariance =
        mean([&](auto prediction, auto truth) { return (prediction - centre) * truth; });
    // Less variation than this is rounding.
    return {centre, variance > 1e-12f * centre * centre ? covariance / variance : 0.0f};
  }
};

}  // namespace ecotope::problems
