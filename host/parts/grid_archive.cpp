#include <fmt/format.h>

#include <cmath>

#include "host/parts/cell_archive.hpp"
#include "host/text.hpp"
#include "kernels/grid.hpp"

namespace ecotope {
namespace {

class GridArchive final : public CellArchive {
 public:
  static constexpr const char* name = "grid";
  static constexpr const char* help = "One elite for each cell of a regular grid over the measures";

  struct Options {
    std::vector<int> dims;
    std::vector<Range> ranges;
    std::optional<double> qd_score_offset;

    void parameters(Parameters& visit) {
      visit("dims", dims, "Cells along each measure; by default about 10,000 in all", 1, max_cells);
      visit("ranges", ranges, "[lower, upper] of each measure; by default the problem's");
      visit("qd_score_offset", qd_score_offset,
            "Subtracted from each objective in the QD-score; by default the problem's");
    }

    double cells() const { return std::reduce(dims.begin(), dims.end(), 1.0, std::multiplies()); }
  };

  GridArchive(const Section& section, const Context& context, int batch_size)
      : GridArchive(read(section, context), context, batch_size) {}

 private:
  GridArchive(const Options& options, const Context& context, int batch_size)
      : CellArchive(context, batch_size, static_cast<int>(options.cells()),
                    options.qd_score_offset.value_or(0)) {
    std::vector<GridAxis> axes;
    for (size_t i = 0; i < options.dims.size(); ++i) {
      const Range& range = options.ranges[i];
      axes.push_back({range.lower, options.dims[i] / (range.upper - range.lower), options.dims[i]});
    }
    axes_ = {context.device, axes};
  }

  static Options read(const Section& section, const Context& context) {
    const ProblemInfo& problem = context.problem;
    const int measures = problem.measure_dim();
    const auto side = static_cast<int>(std::lround(std::pow(1e4, 1.0 / measures)));
    auto options = section.read(
        Options{std::vector(measures, side), problem.measure_ranges, problem.qd_score_offset});
    for (const auto& [key, size] :
         {std::pair("dims", ssize(options.dims)), {"ranges", ssize(options.ranges)}}) {
      if (size == measures) continue;
      section.fail(key,
                   fmt::format("has {} entries, but the problem has {} measures", size, measures));
    }
    if (options.cells() > max_cells) {
      section.fail(
          "dims",
          fmt::format("{:.3g} cells are over the limit of {}: their genes need {} of memory, and "
                      "{} is free",
                      options.cells(), max_cells, format_bytes(options.cells() * 4 * problem.dim()),
                      format_bytes(static_cast<double>(context.device.free_bytes()))));
    }
    for (const Range& range : options.ranges) {
      if (!std::isnormal(range.upper - range.lower)) {
        section.fail("ranges", "each needs two finite ends, the lower below the upper");
      }
    }
    return options;
  }

  void locate(const Batch& batch, Extent extent, PerRun<int> cells) override {
    launch(device(), LocateInGrid{batch, axes_.data(), cells}, extent);
  }

  Buffer<GridAxis> axes_;
};

}  // namespace

const std::vector<ArchivePart>& archive_parts() {
  static const std::vector parts{ArchivePart::of<GridArchive>()};
  return parts;
}

}  // namespace ecotope
