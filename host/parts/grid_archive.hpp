#pragma once

#include "host/parts/cell_archive.hpp"
#include "kernels/grid.hpp"

namespace ecotope {

class GridArchive final : public CellArchive {
 public:
  static constexpr const char* name = "grid";
  static constexpr const char* help = "One elite for each cell of a regular grid over the measures";

  struct Options : CellOptions {
    std::vector<int> dims;

    void parameters(Parameters& visit) {
      visit("dims", dims, "Cells along each measure; by default about 10,000 in all", 1, max_cells);
      CellOptions::parameters(visit);
    }

    double cells() const {
      return std::accumulate(dims.begin(), dims.end(), 1.0, std::multiplies());
    }
  };

  GridArchive(const Section& section, const Context& context, ArchiveSetting setting)
      : GridArchive(read(section, context), context, setting) {}

 private:
  static Options read(const Section& section, const Context& context);
  GridArchive(const Options& options, const Context& context, ArchiveSetting setting);
  void locate(const Batch& batch, Extent extent, PerRun<int> cells) override;

  Buffer<GridAxis> axes_;
};

}  // namespace ecotope
