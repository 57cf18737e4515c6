#include <ecotope.hpp>
#include <iostream>

int main() try {
  ecotope::Optimizer optimizer(ecotope::Config::parse(R"({
    "problem": {"name": "external", "dim": 10, "bounds": [-5, 5], "direction": "minimize"},
    "algorithm": {"name": "cma_es"},
    "stop": {"target": 1e-6, "evaluations": 100000}})"));
  while (!optimizer.finished()) {
    const ecotope::Matrix solutions = optimizer.ask();
    optimizer.tell((solutions.array() - 1).square().rowwise().sum().cast<double>().matrix());
  }
  std::cout << "stopped by " << optimizer.summary().runs[0].stopped_by << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
