// Usage: time_suggestion CONFIG TABLE. Prints the median seconds of one suggestion from scratch.
#include <ecotope.hpp>
#include <iostream>

#include "bench/timing.hpp"
#include "host/engine/evaluator.hpp"

int main(int argc, char** argv) try {
  using namespace ecotope;
  if (argc != 3) return 2;
  const Config config = Config::load(argv[1]);
  const Timeline trials =
      load_trials(argv[2], Evaluator(config, *make_cpu_device(1)).problem(), {}).timeline;
  std::cout << median_seconds([&] { suggest(config, trials, Advisor::Question::next); }) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
