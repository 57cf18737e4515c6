// Usage: ecotope_time_processes cpu|cuda X.npy Y.npy QUERIES.npy
// Prints the seconds to fit a Gaussian process to each data set, and to predict the queries.
#include <ecotope.hpp>
#include <iostream>

#include "bench/timing.hpp"
#include "host/files/npy.hpp"

int main(int argc, char** argv) try {
  using namespace ecotope;
  using Points = GaussianProcesses::Points;
  const std::vector<std::string> arguments(argv, argv + argc);
  const auto device = arguments.at(1) == "cuda" ? make_cuda_device() : make_cpu_device();
  const NpyStream x = NpyStream::open(arguments.at(2)), y = NpyStream::open(arguments.at(3)),
                  asked = NpyStream::open(arguments.at(4));
  const auto next = [](const NpyStream& file, i64 rows, i64 columns) {
    Points values(rows, columns);
    file.read(std::span<double>(values.data(), values.size()));
    return values;
  };

  const std::vector<i64>& shape = x.header().shape;  // sets, rows, inputs
  std::vector<GaussianProcesses::Data> sets(shape.at(0));
  for (auto& set : sets) set = {next(x, shape.at(1), shape.at(2)), next(y, shape.at(1), 1)};
  const std::vector queries(sets.size(), next(asked, asked.header().shape.at(0), shape.at(2)));
  std::cout << median_seconds([&] { GaussianProcesses(*device, {}, sets).predict(queries); })
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
