#include "host/parts/grid_archive.hpp"

#include <fmt/format.h>

#include <cmath>

#include "host/text.hpp"

namespace ecotope {

GridArchive::Options GridArchive::read(const Section& section, const Context& context) {
  const ProblemInfo& problem = context.problem;
  const auto side = static_cast<int>(std::lround(std::pow(1e4, 1.0 / problem.measure_dim())));
  Options options;
  for (const int values : problem.measure_values)
    options.dims.push_back(values > 0 ? std::min(values, side) : side);
  options = read_cell_options(section, problem, options);
  require_one_for_each_measure(section, "dims", options.dims.size(), problem);
  if (options.cells() > max_cells) {
    section.fail(
        "dims",
        fmt::format(
            "{:.3g} cells are over the limit of {}: their genes need {} of memory, and {} is free",
            options.cells(), max_cells, format_bytes(options.cells() * 4 * problem.dim()),
            format_bytes(static_cast<double>(context.device.free_bytes()))));
  }
  return options;
}

GridArchive::GridArchive(const Options& options, const Context& context, ArchiveSetting setting)
    : CellArchive(context, setting, static_cast<int>(options.cells()), options) {
  std::vector<GridAxis> axes;
  for (size_t i = 0; i < options.dims.size(); ++i) {
    const Range& range = options.ranges[i];
    axes.push_back({range.lower, options.dims[i] / (range.upper - range.lower), options.dims[i]});
  }
  axes_ = {context.device, axes};
}

void GridArchive::locate(const Batch& batch, Extent extent, PerRun<int> cells) {
  launch(device(), LocateInGrid{batch, axes_.data(), cells}, extent);
}

}  // namespace ecotope
