// Usage: time_suggestion CONFIG TABLE. Prints the median seconds of one suggestion from scratch.
#include <algorithm>
#include <ecotope.hpp>
#include <iostream>

#include "host/engine/evaluator.hpp"
#include "host/stopwatch.hpp"

int main(int argc, char** argv) try {
  using namespace ecotope;
  if (argc != 3) return 2;
  const Config config = Config::load(argv[1]);
  const Timeline trials =
      load_trials(argv[2], Evaluator(config, *make_cpu_device(1)).problem(), {}).timeline;
  std::vector<double> seconds(51);
  for (double& own : seconds) {
    const Stopwatch watch;
    suggest(config, trials, Advisor::Question::next);
    own = watch.seconds();
  }
  std::ranges::sort(seconds);
  std::cout << seconds[seconds.size() / 2] << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
