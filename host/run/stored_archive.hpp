#pragma once

#include <ostream>

#include "host/files/npz.hpp"

namespace ecotope {

/// A run folder's archive.npz. Genes and measures stay on the disk until asked for.
class StoredArchive {
 public:
  explicit StoredArchive(const fs::path& folder);

  i64 size() const { return std::ssize(run); }
  /// Calls `use(row, genes)` for every row before `end`, in order.
  template <class Gene = float>
  void for_each_solution(
      const std::type_identity_t<std::function<void(i64, std::span<const Gene>)>>& use, i64 end);
  /// Row-major.
  std::vector<float> measures() { return open("measures", 2).read_all<float>(); }
  /// With pyribs' columns, and `run` if there are several.
  void export_csv(std::ostream& out);

  i64 dim = 0;
  i64 objective_dim = 1;
  i64 measure_dim = 0;
  std::vector<double> objective;  ///< row-major
  std::vector<int> index, run;

 private:
  NpyStream open(const char* name, size_t rank);

  template <class Gene>
  void export_as(std::ostream& out);

  NpzReader file_;
};

}  // namespace ecotope
