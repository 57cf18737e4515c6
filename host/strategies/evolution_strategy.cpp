#include "host/strategies/evolution_strategy.hpp"

#include <bit>

#include "host/parts/start.hpp"

namespace ecotope {

StrategyOptions EvolutionStrategy::defaults(const ProblemInfo& problem) {
  return {.sigma0 = 0.25 * problem.start_width(),
          .batch_size = 4 + static_cast<int>(3 * log(static_cast<float>(problem.dim()))),
          .bounds = {problem.bounds}};
}

EvolutionStrategy::EvolutionStrategy(const Section& section, const Context& context,
                                     EmitterSetting setting)
    : EvolutionStrategy(section, context, section.read(Options{defaults(context.problem)})) {
  if (!setting.has_cells)
    section.fail("name", "this emitter needs map_elites; on its own it is the algorithm cma_es");
  restarts_at_elites_ = true;
}

EvolutionStrategy::EvolutionStrategy(const Section& section, const Context& context,
                                     const Options& options)
    : device_(context.device),
      runs_(context.runs),
      dim_(context.problem.dim()),
      count_(options.count),
      lambda_(static_cast<int>(options.batch_size.value_or(0))),
      separable_(options.es == 1),
      sigma0_(static_cast<float>(options.sigma0.value_or(0))),
      ranker_{Ranker::Value{options.ranker / 2}, options.ranker % 2 == 1},
      rules_{options.selection_rule == 0, options.active,
             options.restart_rule == 0 && !options.restart_every,
             static_cast<int>(options.restart_every.value_or(0))},
      bounds_(section.expand("bounds", options.bounds, dim_)) {
  const ProblemInfo& problem = context.problem;
  require_real_genes(section, problem);
  const i64 factor_rows = separable_ ? 1 : dim_;
  const i64 sample_rows = i64{count_} * (lambda_ + 1);
  if (sample_rows > 1 << 22 || std::max(sample_rows, count_ * factor_rows) * padded() > 1 << 30) {
    section.fail("batch_size",
                 "count x batch_size may be 2^22, and a run's samples or covariances 2^30 values; "
                 "try \"es\": \"sep_cma_es\"");
  }

  gene_rules_ = {device_, gene_rules(problem, std::vector<double>(dim_), bounds_)};
  start_ranges_ = start_ranges(context, bounds_);
  x0_ = {device_, first_parent(section, problem, options.x0, bounds_)};
  std::vector<float> logs(2 * lambda_ + 2), widths;
  for (size_t i = 1; i < logs.size(); ++i) logs[i] = log(static_cast<float>(i) / 2);
  logs_ = {device_, logs};
  for (const Range& range : problem.measure_ranges)
    widths.push_back(static_cast<float>(range.upper - range.lower));
  measure_widths_ = {device_, widths};

  Memory& memory = context.memory;
  vectors_ = {memory, runs_, i64{count_} * Strategies::vector_count * padded()};
  factor_ = {memory, runs_, count_ * factor_rows * padded()};
  samples_ = {memory, runs_, sample_rows * 2 * padded()};
  steps_ = {memory, runs_, i64{count_} * 2 * padded()};
  weights_ = {memory, runs_, i64{count_} * 2 * (lambda_ + 2)};
  values_ = {memory, runs_, batch_size()};
  lessons_ = {memory, runs_, count_};
  sorted_count_ = {memory, runs_};
  order_ = {memory, runs_, batch_size()};
}

Strategies EvolutionStrategy::view(const Batch& batch, RowShare rows,
                                   const StartPlan& start) const {
  return {batch.runs,
          start,
          rows,
          count_,
          lambda_,
          dim_,
          separable_,
          matrices(vectors_, padded()),
          matrices(factor_, padded()),
          matrices(samples_, 2 * padded())};
}

void EvolutionStrategy::ask(const Batch& batch, RowShare rows, const Parents& parents,
                            const StartPlan& start) {
  const Strategies all = view(batch, rows, start);
  const Population elites = restarts_at_elites_ ? parents.members : Population{};
  launch(device_, StartStrategies{all, sigma0_, x0_.data(), elites, start_ranges_.data()},
         {runs_, count_});
  const DrawStandardNormals draw{all};
  launch(device_, draw, {runs_, draw.count()});
  if (!separable_)
    multiply<12>({batch.runs, all.samples.from(0, padded()), all.samples, all.factor, lambda_, dim_,
                  padded()});
  launch(device_, EmitSamples{all, batch, gene_rules_.data()}, {runs_, rows.rows()});
}

void EvolutionStrategy::rank(const Strategies& all, const Batch& batch,
                             const Feedback& feedback) const {
  const Extent members{runs_, batch_size()};
  launch(device_,
         KeyByValue{all, batch, feedback, ranker_, measure_widths_.data(), values_.view(),
                    order_.keys.view(), order_.values.view(), sorted_count_.data()},
         members);
  order_.sort(sorted_count_.data());
  if (count_ == 1 && !ranker_.two_stages) return;
  launch(device_,
         KeyByStrategy{all, feedback, ranker_.two_stages, order_.sorted_values.view(),
                       order_.keys.view(), order_.values.view()},
         members);
  order_.sort(sorted_count_.data(), 2 + static_cast<int>(std::bit_width(static_cast<u32>(count_))));
}

void EvolutionStrategy::tell(const Batch& batch, RowShare rows, const Feedback& feedback,
                             const StartPlan& start) {
  const Strategies all = view(batch, rows, start);
  const Matrices weights = matrices(weights_, lambda_ + 2);
  const Matrices steps = matrices(steps_, 2 * padded());
  rank(all, batch, feedback);
  launch(device_,
         WeighMembers{all, feedback, rules_, logs_.data(), values_.view(),
                      order_.sorted_values.view(), weights, lessons_.view()},
         {runs_, count_});
  multiply<1>({batch.runs, steps, weights, all.samples, 1, lambda_, 2 * padded()});
  launch(device_, MoveStrategies{all, lessons_.view(), steps, weights}, {runs_, count_});
  if (separable_) return launch(device_, ScaleDiagonal{all, weights}, {runs_, count_ * padded()});
  multiply<1>({batch.runs, all.samples.from(lambda_, padded()), all.samples.from(lambda_, 0),
               all.factor, 1, dim_, padded()});
  multiply<12>({batch.runs, all.factor, all.samples.transposed(), all.samples.from(0, padded()),
                dim_, lambda_ + 1, padded(), weights.from(1, 0)});
}

void EvolutionStrategy::state(State& state, const std::string& prefix) {
  const auto rows_of = [&](const Buffer<float>& buffer, int width) {
    return DeviceArray::of(
        buffer, std::vector(runs_, static_cast<int>(buffer.per_run() / padded())), width, padded());
  };
  state(prefix + "/vectors", rows_of(vectors_, std::max(dim_, 4)));
  state(prefix + "/factor", rows_of(factor_, dim_));
}

}  // namespace ecotope
