#pragma once

#include "kernels/evaluation.hpp"

namespace ecotope::problems {

/// A Life-like automaton on a torus of 64 x 64, with 32 cells in each word.
template <class Real>
class LifeWorld {
 public:
  using Bits = BitsOf<Real>;
  static constexpr int side = 64;

  /// All ones or all zeros, for each count of live neighbours.
  Bits birth[9], survival[9];
  /// The even columns of each row, and the odd ones: a neighbour is then at most a rotation away.
  Bits cells[side][2];

  /// Calls `see(before, after)` for every word.
  template <class See>
  ECOTOPE_FN void step(See see) {
    const RowSums first(cells[0]);
    RowSums above(cells[side - 1]), here = first;
    for (int y = 0; y < side; ++y) {
      const RowSums below = y + 1 < side ? RowSums(cells[y + 1]) : first;
      ECOTOPE_UNROLL
      for (int half = 0; half < 2; ++half) {
        const Bits alive = cells[y][half];
        cells[y][half] = next(alive, above.of[half], here.of[half], below.of[half]);
        see(alive, cells[y][half]);
      }
      above = here;
      here = below;
    }
  }

  ECOTOPE_FN static Bits rotate(Bits word, int left) { return word << left | word >> (32 - left); }

 private:
  /// A number from 0 to 3 for each cell.
  struct Sum {
    Bits ones, twos;
  };

  ECOTOPE_FN static Sum add(Bits a, Bits b, Bits c) { return {a ^ b ^ c, (a & b) | (c & (a | b))}; }
  ECOTOPE_FN static Bits choose(Bits mask, Bits yes, Bits no) { return no ^ (mask & (yes ^ no)); }

  /// Of each cell and the two beside it.
  struct RowSums {
    Sum of[2];

    ECOTOPE_FN explicit RowSums(const Bits (&row)[2])
        : of{add(row[0], row[1], rotate(row[1], 1)), add(row[0], row[1], rotate(row[0], 31))} {}
  };

  /// The sum of the three rows counts the cell itself too.
  ECOTOPE_FN Bits next(Bits alive, Sum above, Sum here, Sum below) const {
    const Sum ones = add(above.ones, here.ones, below.ones);
    const Sum twos = add(above.twos, here.twos, below.twos);
    const Bits two = ones.twos ^ twos.ones, carry = ones.twos & twos.ones;
    const auto from = [&](int count) {
      return choose(ones.ones, choose(alive, survival[count], birth[min(count + 1, 8)]),
                    choose(alive, survival[max(count - 1, 0)], birth[count]));
    };
    const Bits few =
        choose(twos.twos ^ carry, choose(two, from(6), from(4)), choose(two, from(2), from(0)));
    return choose(twos.twos & carry, from(8), few);
  }
};

/// The genes are the birth bits for 0 to 8 neighbours, the survival bits, and a square of first
/// cells, row by row. The objective is the entropy of the last world's 2 x 2 blocks, from 0 to 4
/// bits.
struct CellularAutomaton {
  static constexpr const char* name = "cellular_automaton";
  static constexpr const char* help = "Find Life-like rules that make varied patterns";
  static constexpr Shape shape = Shape::lanes;
  static constexpr int rule_bits = 18;
  static constexpr int side = 64;
  static constexpr int frames = 24;  ///< the last steps are replayed

  int steps = 256;
  int patch = 0;

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit("steps", steps, "The measures are means over the last quarter of them", 1, 16000);
    visit("patch", patch,
          "The side of a square of first cells that evolves too; 0 for a fixed soup", 0, side);
  }

  template <class Setup>
  void setup(Setup& setup) {
    setup.categorical_genes(rule_bits + patch * patch, 2);
    setup.measure("share of live cells", 0.0, 1.0);
    setup.measure("share of cells that change", 0.0, 1.0);
    setup.replay(Replay::cells, 4 * side * min(steps, frames), 0.15);
  }

  template <class Real>
  ECOTOPE_FN void evaluate(Trial<Real>& trial) const {
    using Bits = BitsOf<Real>;
    LifeWorld<Real> world;
    ECOTOPE_UNROLL
    for (int count = 0; count < 9; ++count) {
      world.birth[count] = 0U - to_index(trial.gene(count));
      world.survival[count] = 0U - to_index(trial.gene(9 + count));
    }
    populate(trial, world);
    const int watched = divide_up(steps, 4);
    Bits alive = 0U, changed = 0U;
    for (int left = steps; left > 0; --left) {
      if (left > watched) {
        world.step([](Bits /*before*/, Bits /*after*/) {});
      } else {
        world.step([&](Bits before, Bits after) {
          alive = alive + count_bits(after);
          changed = changed + count_bits(before ^ after);
        });
      }
      for (int word = 0; word < 2 * side && left <= frames && trial.recording(); ++word) {
        const Bits bits = world.cells[word / 2][word % 2];
        trial.record(to_real(bits & 0xffffU), to_real(bits >> 16));
      }
    }
    const auto cells = static_cast<float>(watched * side * side);
    trial.set_objective(block_entropy(world));
    trial.set_measure(0, to_real(alive) / cells);
    trial.set_measure(1, to_real(changed) / cells);
  }

  /// Half of its cells live.
  ECOTOPE_FN static u32 soup(int y, int half) {
    u32 counter[4] = {static_cast<u32>(y), static_cast<u32>(half), 0, 0};
    philox(counter, 0);
    return counter[0];
  }

 private:
  template <class Real>
  ECOTOPE_FN void populate(const Trial<Real>& trial, LifeWorld<Real>& world) const {
    for (int y = 0; y < side; ++y) {
      for (int half = 0; half < 2; ++half) {
        BitsOf<Real> word = patch == 0 ? soup(y, half) : 0U;
        for (int x = half; x < patch && y < patch; x += 2)
          word = word | to_index(trial.gene(rule_bits + y * patch + x)) << (x / 2);
        world.cells[y][half] = word;
      }
    }
  }

  template <class Real>
  ECOTOPE_FN static Real block_entropy(const LifeWorld<Real>& world) {
    Real entropy = 0.0f;
    for (u32 block = 0; block < 16; ++block) {
      const auto is = [&](BitsOf<Real> cells, int corner) {
        return cells ^ ((block >> corner & 1U) - 1U);
      };
      BitsOf<Real> count = 0U;
      for (int y = 0; y < side; y += 2) {
        count = count + count_bits(is(world.cells[y][0], 0) & is(world.cells[y][1], 1) &
                                   is(world.cells[y + 1][0], 2) & is(world.cells[y + 1][1], 3));
      }
      const Real share = to_real(count) * (4.0f / (side * side));
      entropy = fma(share * -1.44269504f, log_of_normal(max(share, 1e-9f)), entropy);
    }
    return entropy;
  }
};

}  // namespace ecotope::problems
