#pragma once

#include "kernels/evaluation.hpp"

namespace ecotope::problems {

/// Each pair of genes names two wires, and the higher wire gets the larger of their values; equal
/// genes do nothing. The objective is the share of inputs that come out sorted: of the opponent's,
/// or without one of all inputs of zeros and ones, which proves the network right for any numbers.
struct SortingNetwork {
  static constexpr const char* name = "sorting_network";
  static constexpr const char* help = "Sort any input with a fixed series of comparisons";
  static constexpr Shape shape = Shape::item;
  static constexpr int max_wires = 16;

  int wires = 8;
  int comparators = 32;
  int tests = 4;

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit("wires", wires, "Numbers to sort", 2, max_wires);
    comparators = wires * wires / 2;
    visit("comparators", comparators, "The most that a network has; by default wires^2 / 2", 1,
          1000);
    visit("tests", tests, "Inputs that each opponent holds, in coevolution", 1, 64);
  }

  template <class Setup>
  void setup(Setup& setup) {
    setup.categorical_genes(2 * comparators, wires);
    setup.categorical_opponent_genes(tests * wires, 2);
    setup.measure("comparators", -0.5, comparators + 0.5, comparators + 1);
    setup.measure("depth", -0.5, comparators + 0.5, comparators + 1);
    setup.solved_objective(1.0);
  }

  /// A word holds one wire's bit of 64 inputs.
  ECOTOPE_FN void evaluate(Trial<float>& trial) const {
    u64 bits[max_wires] = {};
    int inputs = tests, unsorted = 0;
    if (trial.has_opponent()) {
      for (int test = 0; test < tests; ++test) {
        for (int wire = 0; wire < wires; ++wire)
          bits[wire] |= u64{to_index(trial.opponent_gene(test * wires + wire))} << test;
      }
      unsorted = count_unsorted(trial, bits);
    } else {
      inputs = max(1 << wires, 64);
      for (int word = 0; word < inputs / 64; ++word) {
        u64 pattern = 0xffffffffULL;
        for (int wire = 0; wire < wires; ++wire) {
          bits[wire] = wire < 6 ? pattern : 0ULL - (word >> (wire - 6) & 1);
          pattern ^= pattern << (16 >> wire);
        }
        unsorted += count_unsorted(trial, bits);
      }
    }
    trial.set_objective(static_cast<double>(inputs - unsorted) / inputs);
    measure(trial);
  }

 private:
  template <class Use>
  ECOTOPE_FN void for_each_comparator(const Trial<float>& trial, Use use) const {
    for (int i = 0; i < comparators; ++i) {
      const auto a = static_cast<int>(trial.gene(2 * i)),
                 b = static_cast<int>(trial.gene(2 * i + 1));
      use(min(a, b), max(a, b));
    }
  }

  ECOTOPE_FN int count_unsorted(const Trial<float>& trial, u64 (&bits)[max_wires]) const {
    for_each_comparator(trial, [&](int low, int high) {
      const u64 a = bits[low], b = bits[high];
      bits[low] = a & b;
      bits[high] = a | b;
    });
    u64 wrong = 0;
    for (int wire = 1; wire < wires; ++wire) wrong |= bits[wire - 1] & ~bits[wire];
    return static_cast<int>(count_bits(static_cast<u32>(wrong)) +
                            count_bits(static_cast<u32>(wrong >> 32)));
  }

  ECOTOPE_FN void measure(Trial<float>& trial) const {
    int depths[max_wires] = {}, used = 0, depth = 0;
    for_each_comparator(trial, [&](int low, int high) {
      const int real = low < high ? 1 : 0;
      used += real;
      depths[low] = depths[high] = max(depths[low], depths[high]) + real;
      depth = max(depth, depths[low]);
    });
    trial.set_measure(0, static_cast<float>(used));
    trial.set_measure(1, static_cast<float>(depth));
  }
};

}  // namespace ecotope::problems
