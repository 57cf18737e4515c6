#include <cmath>
#include <numbers>
#include <random>

#include "kernels/core/exact_sum.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/probes.hpp"

namespace ecotope {
namespace {

std::vector<float> apply(Device& device, Function function, std::vector<float> inputs) {
  const auto count = static_cast<int>(inputs.size());
  inputs.resize(round_up(count, max_lanes));
  const Buffer<float> values(device, inputs);
  launch(device, ApplyFunction{function, values.data(), values.data()}, {1, count});
  return values.download(count);
}

class Math : public OnEachDevice {
 protected:
  /// The largest error in units of the last place, where results under `floor` count as that large.
  double worst_error(Function function, double (*exact)(double), double lowest, double highest,
                     double floor = 0x1p-126) const {
    std::vector<float> inputs(20000);
    std::mt19937 random(1);
    for (size_t i = 0; i < inputs.size(); ++i) {
      const double shrink = i % 2 == 0 ? 1 : std::exp2(-static_cast<double>(i % 100));
      inputs[i] =
          static_cast<float>(std::uniform_real_distribution(lowest, highest)(random) * shrink);
    }
    const std::vector<float> results = apply(device(), function, inputs);
    double worst = 0;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const double wanted = exact(inputs[i]);
      const double ulp = std::exp2(std::ilogb(std::max(std::abs(wanted), floor)) - 23);
      worst = std::isnan(results[i]) ? 1e9 : std::max(worst, std::abs(results[i] - wanted) / ulp);
    }
    return worst;
  }
};

TEST_P(Math, IsWithinAFewUlps) {
  const auto sin_turns = [](double x) {
    return std::sin(2 * std::numbers::pi * (x - std::round(x)));
  };
  const auto cos_turns = [](double x) {
    return std::cos(2 * std::numbers::pi * (x - std::round(x)));
  };
  EXPECT_LT(worst_error(Function::sin, std::sin, -10, 10), 2);
  EXPECT_LT(worst_error(Function::cos, std::cos, -10, 10), 2);
  EXPECT_LT(worst_error(Function::sin, std::sin, -1e5, 1e5, 0.01), 2);
  EXPECT_LT(worst_error(Function::sin_turns, sin_turns, -1e6, 1e6, 1e-6), 2);
  EXPECT_LT(worst_error(Function::cos_turns, cos_turns, -1e6, 1e6, 1e-6), 2);
  EXPECT_LT(worst_error(Function::exp, std::exp, -104, 88), 2);
  EXPECT_LT(worst_error(Function::tanh, std::tanh, -12, 12), 3);
  for (const double highest : {1e-8, 2.0, 1e38}) {
    EXPECT_LT(worst_error(Function::log, std::log, 0, highest), 2);
  }
}

TEST_P(Math, HandlesTheEnds) {
  using testing::ElementsAre, testing::IsNan;
  const float inf = infinity(), nan = not_a_number();
  EXPECT_THAT(apply(device(), Function::exp, {-inf, 0, 89, inf, nan}),
              ElementsAre(0, 1, inf, inf, IsNan()));
  EXPECT_THAT(apply(device(), Function::log, {-1, 0, 1, inf, nan}),
              ElementsAre(IsNan(), -inf, 0, inf, IsNan()));
  EXPECT_THAT(apply(device(), Function::tanh, {-inf, 0, 1e30f, nan}),
              ElementsAre(-1, 0, 1, IsNan()));
  for (const Function function : {Function::cos, Function::cos_turns}) {
    for (const float y : apply(device(), function, {1e9f, -3e20f, 1e37f}))
      EXPECT_LE(std::abs(y), 1);
  }
}

TEST_P(Math, GivesTheScalarBitsForAnyInput) {
  std::vector<float> inputs(5000);
  std::mt19937 random(2);
  for (float& x : inputs) x = from_bits(static_cast<u32>(random()));
  const auto scalar = make_cpu_device(1, Backend::scalar);
  for (int function = 0; function <= static_cast<int>(Function::tanh); ++function) {
    const auto ours = apply(device(), Function{function}, inputs);
    const auto wanted = apply(*scalar, Function{function}, inputs);
    for (size_t i = 0; i < inputs.size(); ++i) {
      ASSERT_TRUE(to_bits(ours[i]) == to_bits(wanted[i]) || (is_nan(ours[i]) && is_nan(wanted[i])))
          << "function " << function << " of " << inputs[i];
    }
  }
}

TEST_P(Math, RandomNumbersHaveTheirDistributions) {
  constexpr int count = 1 << 15;
  const Buffer<float> out = on_device(std::vector<float>(size_t{8} * count));
  launch(device(), DrawNumbers{7, 3, {out.data(), count}}, {1, count});
  const std::vector<float> drawn = out.download();
  for (int k = 0; k < 8; ++k) {
    std::vector<float> sample(&drawn[i64{k} * count], &drawn[i64{k} * count] + count);
    double covariance = 0;
    for (int i = 0; i < count; ++i) covariance += sample[i] * drawn[(4 + (k + 1) % 4) * count + i];
    EXPECT_LT(std::abs(covariance) / std::sqrt(count), 4) << k;

    std::ranges::sort(sample);
    double distance = 0;  // Kolmogorov and Smirnov's; 1.95 is its 0.1% point
    for (int i = 0; i < count; ++i) {
      const double cdf = k < 4 ? sample[i] : std::erfc(-sample[i] / std::numbers::sqrt2) / 2;
      distance = std::max(distance, std::abs(cdf - (i + 0.5) / count));
    }
    EXPECT_LT(distance * std::sqrt(count), 1.95) << k;
  }
}

ECOTOPE_ON_EACH_DEVICE(Math);

TEST(Philox, MatchesRandom123sKnownAnswers) {
  u32 zeros[4] = {};
  philox(zeros, 0);
  EXPECT_THAT(zeros, testing::ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  u32 digits_of_pi[4] = {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344};
  philox(digits_of_pi, 0x299f31d0a4093822);
  EXPECT_THAT(digits_of_pi, testing::ElementsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
}

TEST(ExactSum, KeepsNoTraceOfRemovedTerms) {
  ExactSum sum{};
  const auto add = [&](double term) {
    sum.split(term, [](i64* limb, i64 piece) { *limb += piece; });
  };
  for (const double term : {5e-324, -1e-300, 0.1, -3.0, 1e30, 1.7e308}) {
    add(term);
    EXPECT_EQ(sum.value(), term);
    add(-1e300);
    add(0.25);
    add(-term);
    add(1e300);
    EXPECT_EQ(sum.value(), 0.25);
    add(-0.25);
  }
}

}  // namespace
}  // namespace ecotope
