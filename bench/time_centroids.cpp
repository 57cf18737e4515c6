// Usage: ecotope_time_centroids cpu|cuda CELLS DIM OUT.npy
// Prints the seconds that k-means takes on 100,000 samples of the unit cube.
#include <chrono>
#include <iostream>

#include "host/files/file.hpp"
#include "host/neighbours/k_means.hpp"

int main(int argc, char** argv) try {
  using namespace ecotope;
  const std::vector<std::string> arguments(argv, argv + argc);
  const auto device = arguments.at(1) == "cuda" ? make_cuda_device() : make_cpu_device();
  const int dim = std::stoi(arguments.at(3));

  const auto start = std::chrono::steady_clock::now();
  Memory memory(*device);
  const PointTable centroids(memory, std::stoi(arguments.at(2)), dim);
  memory.commit();
  place_by_k_means(*device, centroids, std::vector<Range>(dim, {0, 1}), 100'000, 0);
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()
            << '\n';

  replace_text(arguments.at(4), [&](std::ostream& out) {
    out << centroids.array().header().encode();
    centroids.array().download(*device, [&](int /*run*/, std::span<std::byte> bytes) {
      out.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    });
  });
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
