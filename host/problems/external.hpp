#pragma once

#include "host/engine/problem.hpp"

namespace ecotope {

class ExternalProblem final : public Problem {
 public:
  static constexpr const char* name = "external";
  static constexpr const char* help = "Your own program evaluates, through Python or ask and tell";

  struct Options {
    std::optional<i64> dim;
    OneOrMany<Range> bounds{{{}}}, start;
    OneOrMany<int> categories{{0}};
    std::vector<int> tree;
    std::vector<Range> measure_ranges, opponent_bounds;
    int objectives = 1;
    int direction = 0;
    bool changing = false;
    std::vector<std::string> names;
    std::string objective = "objective";
    OneOrMany<bool> log{{false}};
    OneOrMany<double> step{{0}};

    void parameters(Parameters& visit);
  };

  ExternalProblem(const Section& section, Device& /*device*/)
      : info_(describe(section)), section_(section) {}

  static ProblemInfo describe(const Section& section);
  const ProblemInfo& info() const override { return info_; }
  void require_evaluator() const override;
  void evaluate(const BatchBuffer& /*batch*/, int /*sample*/, RowShare /*rows*/,
                Tiled<float> /*frames*/) override {
    require_evaluator();
  }

 private:
  ProblemInfo info_;
  Section section_;
};

}  // namespace ecotope
