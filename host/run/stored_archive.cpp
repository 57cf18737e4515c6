#include "host/run/stored_archive.hpp"

#include "host/files/csv.hpp"
#include "host/files/names.hpp"
#include "host/run/run_folder.hpp"

namespace ecotope {

StoredArchive::StoredArchive(const fs::path& folder)
    : file_((require_results(folder), folder / file_names::archive)) {
  run = file_.array("run").read_all<int>();
  const bool several = file_.array("objective").header().shape.size() == 2;
  if (several) objective_dim = open("objective", 2).header().shape[1];
  objective = open("objective", several ? 2 : 1).read_all<double>();
  measure_dim = open("measures", 2).header().shape[1];
  index = open("index", 1).read_all<int>();
  dim = open("solution", 2).header().shape[1];
}

NpyStream StoredArchive::open(const char* name, size_t rank) {
  NpyStream stream = file_.array(name);
  const NpyHeader& header = stream.header();
  if (header.shape.size() != rank || header.shape[0] != size() || header.fortran_order ||
      (rank == 2 && header.shape[1] > 1 << 24)) {
    file_.fail(std::string(name) + " has the wrong shape");
  }
  return stream;
}

template <class Gene>
void StoredArchive::for_each_solution(
    const std::type_identity_t<std::function<void(i64, std::span<const Gene>)>>& use, i64 end) {
  const NpyStream stream = open("solution", 2);
  const i64 block_rows = std::max<i64>(1, (1 << 16) / std::max<i64>(dim, 1));
  std::vector<Gene> block;
  for (i64 first = 0; first < end; first += block_rows) {
    const i64 rows = std::min(block_rows, end - first);
    block.resize(rows * dim);
    stream.read(std::span(block));
    for (i64 row = 0; row < rows; ++row) use(first + row, std::span(block).subspan(row * dim, dim));
  }
}

template void StoredArchive::for_each_solution<float>(
    const std::function<void(i64, std::span<const float>)>&, i64);
template void StoredArchive::for_each_solution<double>(
    const std::function<void(i64, std::span<const double>)>&, i64);

void StoredArchive::export_csv(std::ostream& out) {
  open("solution", 2).header().dtype.bytes == 8 ? export_as<double>(out) : export_as<float>(out);
}

template <class Gene>
void StoredArchive::export_as(std::ostream& out) {
  // Checks the genes' checksum before anything is printed.
  for_each_solution([](i64 /*row*/, std::span<const float> /*genes*/) {}, size());
  const std::vector<float> all_measures = measures();
  const bool several_runs = !run.empty() && run.back() > 0;
  CsvWriter csv(out);
  csv.numbered("solution", dim).named("objective", objective_dim).numbered("measures", measure_dim);
  if (objective_dim == 1) csv << std::string("threshold");
  csv << std::string("index");
  if (several_runs) csv << std::string("run");
  csv.end_row();
  for_each_solution<Gene>(
      [&](i64 row, std::span<const Gene> genes) {
        for (const Gene gene : genes) csv << gene;
        for (i64 i = 0; i < objective_dim; ++i) csv << objective[row * objective_dim + i];
        for (i64 i = 0; i < measure_dim; ++i) csv << all_measures[row * measure_dim + i];
        if (objective_dim == 1) csv << objective[row];
        csv << i64{index[row]};
        if (several_runs) csv << i64{run[row]};
        csv.end_row();
      },
      size());
}

}  // namespace ecotope
