// Inserts a batch into an archive that keeps one elite for each cell.
//
// Candidates are judged against the archive as it was before the batch. Those that beat it are
// contenders; a cell's best contender, the first on a tie, is its winner; and its first contender
// is its leader, which moves the winner in. New cells take slots in their leaders' order, so the
// outcome is that of inserting one candidate after another. Only the batch's cells are touched.
#pragma once

#include "kernels/core/atomic.hpp"
#include "kernels/core/batch.hpp"
#include "kernels/core/exact_sum.hpp"

namespace ecotope {

/// As pyribs numbers them.
enum class AddStatus : int { not_added, improved, created };

/// All zero between batches. Rows are complemented, so that the maximum finds the first.
struct CellBids {
  u64 best_key;
  u32 leader;
  u32 winner;
};

struct ArchiveTotals {
  ExactSum objective_sum;
  u64 best_key;
};

/// What a team knows of its stretch of the batch.
struct InsertionTile {
  ExactSum gain;  ///< zero between batches
  int contenders;
  int leaders;
};

struct Move {
  int row;
  int slot;
};

/// The columns that an archive reports, in order.
struct ArchiveMetrics {
  double obj_max, obj_mean, num_elites, coverage, qd_score;
};

struct Insertion {
  Batch batch;
  Population elites;
  ArchiveTotals* totals;
  PerRun<double> metrics;  ///< null if another archive reports on the run
  double qd_score_offset;
  double floor;               ///< what an empty cell's first elite must beat
  PerRun<double> thresholds;  ///< null, or for each slot what replaces its objective as the bar
  int cell_count;
  int tile_rows;
  int tile_count;

  // For each cell.
  PerRun<int> slots;  ///< the slot plus one, or zero
  PerRun<CellBids> bids;

  // For each row. A tile keeps its lists at its first row.
  PerRun<int> cells;
  PerRun<AddStatus> status;
  PerRun<double> value;   ///< the objective, less the cell's bar if that is finite
  PerRun<int> won_slots;  ///< null, or the slot or -1, for a batch that has no genes
  PerRun<int> contenders;
  PerRun<Move> moves;

  // For each tile.
  PerRun<InsertionTile> tiles;
  PerRun<int> created;
  PerRun<int> created_before;

  template <class Team>
  ECOTOPE_FN void bid(const Team& team, int run, int tile) const {
    const int first = tile * tile_rows;
    const int count = team.select(
        min(tile_rows, batch.runs[run].rows() - first),
        [&](int i) { return judge(run, first + i); },
        [&](int i, int k) {
          const int row = first + i;
          contenders[run][first + k] = row;
          atomic_max(&bids_of(run, row).best_key, ordered_key(objective_of(run, row)));
          atomic_max(&bids_of(run, row).leader, ~static_cast<u32>(row));
        });
    team.once([&] { tiles[run][tile].contenders = count; });
  }

  template <class Team>
  ECOTOPE_FN void claim(const Team& team, int run, int tile) const {
    const int* rows = contenders[run] + i64{tile} * tile_rows;
    Move* own = moves[run] + i64{tile} * tile_rows;
    const int leaders = team.select(
        tiles[run][tile].contenders,
        [&](int k) {
          CellBids& cell = bids_of(run, rows[k]);
          const u32 mark = ~static_cast<u32>(rows[k]);
          if (ordered_key(objective_of(run, rows[k])) == cell.best_key) {
            atomic_max(&cell.winner, mark);
          }
          return cell.leader == mark;
        },
        [&](int k, int leader) { own[leader].row = rows[k]; });
    const int new_cells = team.select(
        leaders, [&](int k) { return status[run][own[k].row] == AddStatus::created; },
        [&](int k, int rank) { own[k].slot = rank; });
    team.once([&] {
      tiles[run][tile].leaders = leaders;
      created[run][tile] = new_cells;
    });
  }

  template <class Team>
  ECOTOPE_FN void commit(const Team& team, int run, int tile) const {
    InsertionTile& state = tiles[run][tile];
    if (state.leaders == 0) return;
    Move* own = moves[run] + i64{tile} * tile_rows;
    const int first_new_slot = elites.count[run] + created_before[run][tile];
    team.for_each(state.leaders, [&](int k) {
      own[k] = replace(run, own[k], first_new_slot, [&](double term) {
        state.gain.split(term, [&](i64* limb, i64 piece) { team.add(limb, piece); });
      });
    });
    team.for_each(
        won_slots.data == nullptr ? state.leaders : 0, elites.stride / 4, [&](int k, int quad) {
          elites.quads_of(run, own[k].slot)[quad] = batch.gene_quad(run, own[k].row, 4 * quad);
        });
    team.for_each(ExactSum::size, [&](int limb) {
      i64& gain = state.gain.limbs[limb];
      if (gain != 0) atomic_add(&totals[run].objective_sum.limbs[limb], gain);
      gain = 0;
    });
    if (metrics.data == nullptr) return;
    team.once([&] {
      Run& counters = batch.runs[run];
      atomic_max(reinterpret_cast<u64*>(&counters.improved_at),
                 static_cast<u64>(counters.evaluations_after_batch()));
    });
  }

  ECOTOPE_FN void close(int run) const {
    if (!batch.runs[run].active()) return;
    elites.count[run] += created_before[run][tile_count - 1] + created[run][tile_count - 1];
    if (metrics.data == nullptr) return;
    const double count = elites.count[run];
    const double sum = totals[run].objective_sum.value();
    const auto none = static_cast<double>(not_a_number());
    *reinterpret_cast<ArchiveMetrics*>(metrics[run]) = {
        count > 0 ? from_ordered_key(totals[run].best_key) : none, count > 0 ? sum / count : none,
        count, count / cell_count, sum - count * qd_score_offset};
  }

 private:
  ECOTOPE_FN double objective_of(int run, int row) const { return batch.objectives(run, row)[0]; }
  ECOTOPE_FN CellBids& bids_of(int run, int row) const { return bids[run][cells[run][row]]; }

  /// Writes the row's status and value; true for a contender.
  ECOTOPE_FN bool judge(int run, int row) const {
    if (won_slots.data != nullptr) won_slots[run][row] = -1;
    if (!batch.valid(run, row)) {
      if (metrics.data != nullptr) atomic_add(&batch.runs[run].invalid, 1);
      status[run][row] = AddStatus::not_added;
      value[run][row] = static_cast<double>(not_a_number());
      return false;
    }
    const int slot = slots[run][cells[run][row]] - 1;
    prefetch(&bids_of(run, row));
    const double objective = objective_of(run, row);
    const double held =
        (thresholds.data == nullptr ? elites.objective : thresholds)[run][max(slot, 0)];
    const double bar = slot < 0 ? floor : held;
    const AddStatus verdict{objective > bar ? (slot < 0 ? 2 : 1) : 0};
    status[run][row] = verdict;
    value[run][row] = is_finite(bar) ? objective - bar : objective;
    return verdict != AddStatus::not_added;
  }

  /// Gives a leader's cell to its winner, all but the genes; returns where those go.
  template <class AddToSum>
  ECOTOPE_FN Move replace(int run, Move leader, int first_new_slot, AddToSum add_to_sum) const {
    const int cell = cells[run][leader.row];
    const auto row = static_cast<int>(~bids[run][cell].winner);
    int slot = slots[run][cell] - 1;
    if (slot < 0) {
      slot = first_new_slot + leader.slot;
      slots[run][cell] = slot + 1;
      elites.index[run][slot] = cell;
    } else {
      add_to_sum(-elites.objective[run][slot]);
    }
    elites.copy_scores(run, slot, batch, row);
    add_to_sum(objective_of(run, row));
    atomic_max(&totals[run].best_key, bids[run][cell].best_key);
    bids[run][cell] = {};
    if (won_slots.data != nullptr) won_slots[run][row] = slot;
    return {row, slot};
  }
};

/// A batch of several tiles needs a launch for each step. A single tile does them all in one.
enum class InsertionStep { bid, claim, commit, close, all };

template <InsertionStep step>
struct Insert {
  static constexpr Shape shape = Shape::team;
  Insertion insertion;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int tile) const {
    using Step = InsertionStep;
    if constexpr (step == Step::all || step == Step::bid) insertion.bid(team, run, tile);
    if constexpr (step == Step::all || step == Step::claim) insertion.claim(team, run, tile);
    if constexpr (step == Step::all || step == Step::commit) insertion.commit(team, run, tile);
    if constexpr (step == Step::all || step == Step::close) {
      team.once([&] { insertion.close(run); });
    }
  }
};

/// Rebuilds the cell table and the totals, both zero before, from loaded elites.
struct IndexElites {
  static constexpr Shape shape = Shape::item;
  Population elites;
  PerRun<int> slots;
  ArchiveTotals* totals;

  ECOTOPE_FN void operator()(int run, int slot) const {
    if (slot >= elites.count[run]) return;
    if (slots.data != nullptr) slots[run][elites.index[run][slot]] = slot + 1;
    const double objective = elites.objective[run][slot];
    atomic_max(&totals[run].best_key, ordered_key(objective));
    totals[run].objective_sum.split(objective,
                                    [](i64* limb, i64 piece) { atomic_add(limb, piece); });
  }
};

}  // namespace ecotope
