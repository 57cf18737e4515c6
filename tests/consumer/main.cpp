#include <ecotope.hpp>
#include <iostream>

int main() try {
  auto config = ecotope::Config::parse(R"({"problem": {"name": "arm", "dim": 10}})", "arm");
  config.set("stop.evaluations=100000");
  const ecotope::Summary summary = ecotope::run(config);
  const ecotope::ArchiveData archive = ecotope::load_archive(summary.folder);
  const ecotope::Scores again = ecotope::evaluate(config, archive.solution);
  const auto nearest = ecotope::nearest_neighbours(archive.measures, archive.measures, 2);
  if (!nearest.distances.col(0).isZero() || nearest.distances.col(1).minCoeff() <= 0) return 1;
  std::cout << summary.runs[0].digest << '\n';
  return again.objective == archive.objective && again.measures == archive.measures ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
