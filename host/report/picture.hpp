#pragma once

#include "host/report/maps.hpp"

namespace ecotope {

/// Which of a run's rows are shown. With `pixels`, each has its place among them, or -1.
struct Picture {
  std::vector<i64> rows;
  std::vector<int> pixels;
  i64 width = 0, height = 0;
};

/// `count` of [0, total), evenly spread.
std::vector<i64> spread(i64 total, i64 count);

/// Chooses the solutions that a map has room for, and lays them out.
class Painter {
 public:
  Painter(const MapSource& source, int maps);

  /// Of the archive's rows from `first` to `last`.
  Picture paint(i64 first, i64 last);
  /// Larger is better.
  double merit(i64 row) const;

 private:
  i64 most_shown() const;
  i64 most_across() const;
  Picture grid(i64 first, i64 last, const std::vector<int>& dims) const;
  Picture voronoi(i64 first, i64 last);
  std::vector<int> cells_of_pixels(i64 side) const;
  Picture dots(i64 first, i64 last) const;

  const MapSource& source_;
  const StoredArchive& archive_;
  int count_;
  Json cells_;
  std::vector<int> pixel_cells_;
};

}  // namespace ecotope
