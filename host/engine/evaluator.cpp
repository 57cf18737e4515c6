#include "host/engine/evaluator.hpp"

#include <algorithm>

#include "host/engine/sampler.hpp"

namespace ecotope {
namespace {

constexpr i64 genes_per_batch = 1 << 20;

}  // namespace

Evaluator::Evaluator(const Config& config, Device& device) : device_(device) {
  const auto root = Section(config).read(RootSettings{});
  problem_ = make_problem(root.problem, device);
  samples_ = root.samples;
  noise_ = root.noise.read(NoiseSettings{});
  seed_ = root.seed;
}

Evaluations Evaluator::operator()(std::span<const float> solutions, bool record) const {
  const int dim = problem().dim();
  const i64 total = std::ssize(solutions) / dim;
  const int frame_columns = record ? 1 + problem().replay.values : 0;
  const auto capacity =
      static_cast<int>(std::min(total, std::max<i64>(genes_per_batch / (dim + frame_columns), 64)));
  Memory memory(device_);
  const BatchBuffer batch(memory, problem(), 1, capacity, {}, samples_);
  const TiledBuffer<float> frames(memory, 1, capacity, frame_columns);
  const Sampler sampler(memory, problem(), batch.extent, samples_, noise_);
  memory.commit();

  Evaluations results;
  for (Run run{.seed = seed_, .period = problem().period, .samples = samples_};
       run.candidates() < total; run.evaluations = run.evaluations_after_batch()) {
    run.live = static_cast<int>(std::min<i64>(capacity, total - run.candidates()));
    ++run.generation;
    batch.runs.upload(std::span(&run, 1));
    batch.genes.upload(solutions.subspan(run.candidates() * dim, i64{run.live} * dim));
    sampler(batch.view(), [&](int sample) {
      problem_->evaluate(batch, sample, {0, capacity}, frames.view());
    });

    for (const double objective : batch.objectives.download(run.live)) {
      results.objective.push_back(objective * problem().sign);
    }
    std::ranges::copy(batch.measures.download(run.live), std::back_inserter(results.measures));
    const std::vector<float> recorded = frames.download(run.live);
    for (auto row = recorded.begin(); row != recorded.end(); row += frame_columns) {
      results.frames.emplace_back(row + 1, row + 1 + static_cast<int>(*row));
    }
  }
  for (size_t row = 0; problem().formula && row < results.frames.size(); ++row)
    results.formulas.push_back(
        problem().formula(solutions.subspan(row * dim, dim), results.frames[row]));
  return results;
}

}  // namespace ecotope
