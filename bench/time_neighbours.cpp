// Usage: ecotope_time_neighbours cpu|cuda|nanoflann K POINTS.npy QUERIES.npy
// Prints the seconds to index the points and list each query's neighbours, then the mean distance.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <nanoflann.hpp>
#include <thread>

#include "bench/timing.hpp"
#include "host/neighbours/nearest.hpp"
#include "kernels/cpu/system.hpp"

namespace ecotope {
namespace {

struct Cloud {
  explicit Cloud(const NpyStream& file)
      : dim(static_cast<int>(file.header().shape.at(1))), values(file.read_all<float>()) {}

  // nanoflann's interface.
  size_t kdtree_get_point_count() const { return values.size() / dim; }
  float kdtree_get_pt(size_t row, size_t axis) const { return values[row * dim + axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }

  int dim;
  std::vector<float> values;
};

template <int Dim>
double time_nanoflann(const Cloud& points, const Cloud& queries, int k,
                      std::vector<float>& distances) {
  using Index =
      nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, Dim>;
  const size_t count = queries.kdtree_get_point_count();
  const size_t threads = usable_cores();
  std::vector<uint32_t> indices(count * k);
  distances.resize(count * k);
  const double seconds = median_seconds([&] {
    const Index index(points.dim, points, {16});
    const auto search = [&](size_t share) {
      for (size_t i = count * share / threads; i < count * (share + 1) / threads; ++i) {
        index.knnSearch(&queries.values[i * points.dim], k, &indices[i * k], &distances[i * k]);
      }
    };
    std::vector<std::jthread> helpers;
    for (size_t share = 1; share < threads; ++share) helpers.emplace_back(search, share);
    search(0);
  });
  for (float& distance : distances) distance = std::sqrt(distance);
  return seconds;
}

double time_ecotope(Device& device, const Cloud& points, const Cloud& queries, int k,
                    std::vector<float>& distances) {
  const NearestPoints nearest(device, points.values, queries.values, points.dim, k);
  const auto recording = device.record([&] { nearest.launch(); });
  const double seconds = median_seconds([&] {
    recording->replay(1);
    nearest.indices().download(1);  // waits for the device
  });
  distances = nearest.distances().download();
  return seconds;
}

void measure(const std::vector<std::string>& arguments) {
  const std::string& side = arguments.at(1);
  const int k = std::stoi(arguments.at(2));
  const Cloud points(NpyStream::open(arguments.at(3))), queries(NpyStream::open(arguments.at(4)));
  std::vector<float> distances;
  if (side == "nanoflann") {
    const auto time = points.dim == 2   ? time_nanoflann<2>
                      : points.dim == 6 ? time_nanoflann<6>
                                        : time_nanoflann<-1>;
    std::cout << time(points, queries, k, distances);
  } else {
    std::cout << time_ecotope(*(side == "cuda" ? make_cuda_device() : make_cpu_device()), points,
                              queries, k, distances);
  }
  std::cout << ' '
            << std::reduce(distances.begin(), distances.end(), 0.0, std::plus<double>()) /
                   static_cast<double>(distances.size())
            << '\n';
}

}  // namespace
}  // namespace ecotope

int main(int argc, char** argv) try {
  ecotope::measure({argv, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
