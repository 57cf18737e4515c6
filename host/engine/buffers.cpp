#include "host/engine/buffers.hpp"

namespace ecotope {

void BatchBuffer::declare_landscapes(Memory& memory, const ProblemInfo& problem, i64 evaluations) {
  const i64 slots = evaluations / problem.period + 2;
  if (slots > 1 << 30) throw InputError("a batch may span up to 2^30 changes");
  shape_ = {
      .slots = static_cast<int>(slots), .parts = problem.parts, .part_size = problem.part_size};
  rings_ = {memory, extent.runs, slots * shape_.size()};
  built_ = {memory, extent.runs};
}

void BatchBuffer::counters(State& state) const {
  state("runs/generation", DeviceArray::member<i64>(runs, offsetof(Run, generation)));
  state("runs/evaluations", DeviceArray::member<i64>(runs, offsetof(Run, evaluations)));
  state("runs/invalid", DeviceArray::member<i64>(runs, offsetof(Run, invalid)));
  state("runs/improved_at", DeviceArray::member<i64>(runs, offsetof(Run, improved_at)));
  state("runs/solved_at", DeviceArray::member<i64>(runs, offsetof(Run, solved_at)));
  state("runs/announced", DeviceArray::member<i64>(runs, offsetof(Run, announced)));
  state("runs/live", DeviceArray::member<int>(runs, offsetof(Run, live)));
  if (!state.loading()) return;
  for (const Run& run : runs.download()) {
    const auto [least, most] = std::minmax({run.generation, run.evaluations, run.invalid,
                                            run.improved_at, run.announced, i64{run.live}});
    state.require(least >= 0 && most < i64{1} << 62 && run.live <= extent.count &&
                      (run.live > 0 || run.generation == 0),
                  "a run's counters are out of range");
  }
}

PopulationBuffer::PopulationBuffer(Memory& memory, Widths widths, int runs, int capacity)
    : capacity_(capacity),
      widths_(widths),
      count_(memory, runs),
      // A vector of genes may reach past the last row.
      genes_(memory, runs, i64{capacity} * stride() + max_lanes),
      objective_(memory, runs, i64{capacity} * widths.objectives),
      measures_(memory, runs, i64{capacity} * widths.measures),
      index_(memory, runs, capacity) {}

Population PopulationBuffer::view() const {
  return {count_.data(), genes_.view(), objective_.view(), measures_.view(),
          index_.view(), stride(),      widths_.measures,  widths_.objectives};
}

void PopulationBuffer::grow(Memory& memory, int capacity) {
  PopulationBuffer larger(memory, widths_, count_.runs(), capacity);
  memory.commit();
  larger.count_.upload(counts());
  // While loading, the counts are ahead of the contents.
  const i64 rows = std::min(std::ranges::max(counts()), capacity_);
  larger.genes_.copy_runs_from(genes_, rows * stride());
  larger.objective_.copy_runs_from(objective_, rows * widths_.objectives);
  larger.measures_.copy_runs_from(measures_, rows * widths_.measures);
  larger.index_.copy_runs_from(index_, rows);
  *this = std::move(larger);
}

void PopulationBuffer::state(State& state, const std::string& name, Memory* memory) {
  state(name + "/count", DeviceArray::member<int>(count_, 0));
  const auto [least, most] = std::ranges::minmax(counts());
  state.require(least >= 0 && most <= (memory == nullptr ? capacity_ : 1 << 29),
                name + " holds more than it has room for");
  if (most > capacity_) grow(*memory, most);
  state(name + "/solution", DeviceArray::of(genes_, counts(), widths_.genes, stride()));
  state(name + "/objective", objective());
  state(name + "/measures", measures());
  state(name + "/index", index());
}

void require_trees(State& state, Device& device, const PopulationBuffer& population,
                   const ProblemInfo& problem) {
  if (!state.loading() || !problem.tree) return;
  population.solution().download(device, [&](int /*run*/, std::span<std::byte> bytes) {
    const std::span<float> genes = values_in<float>(bytes);
    for (size_t first = 0; first < genes.size(); first += problem.dim()) {
      const std::span<float> tokens = genes.subspan(first, problem.dim());
      state.require(std::ranges::all_of(tokens, [&](float x) { return problem.allows(0, x); }) &&
                        problem.tree->is_tree(tokens.data(), problem.dim()),
                    "a solution is not a tree");
    }
  });
}

}  // namespace ecotope
