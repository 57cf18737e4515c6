#pragma once

#include "host/files/names.hpp"
#include "host/neighbours/neighbour_search.hpp"
#include "host/parts/cell_archive.hpp"

namespace ecotope {

/// Vassiliades, Chatzilygeroudis and Mouret 2018. All runs share the centroids.
class CvtArchive final : public CellArchive {
 public:
  static constexpr const char* name = "cvt";
  static constexpr const char* help =
      "One elite for each of a number of even cells, for any number of measures";

  struct Options : CellOptions {
    int cells = 10000;
    InputFile file{.in_folder = file_names::archive};
    std::optional<i64> samples;
    u64 seed = 0;

    void parameters(Parameters& visit) {
      const char* about =
          "How many to place by k-means, or an .npy, CSV or run folder that holds them";
      visit.is_text("centroids") ? visit("centroids", file, about)
                                 : visit("centroids", cells, about, 1, max_cells);
      visit("samples", samples,
            "Uniform points for k-means; by default 100,000 or 10 for each cell", 1, max_points);
      visit("seed", seed, "Of those points");
      CellOptions::parameters(visit);
    }
  };

  CvtArchive(const Section& section, const Context& context, ArchiveSetting setting);

  void reserve(Memory& memory, int rows) override;
  void prepare() override;
  void state(State& state) override;
  std::optional<DeviceArray> centroids() const override { return centroids_.array(); }

 private:
  struct Plan {
    Options options;
    std::vector<float> given;
  };

  static Plan read(const Section& section, const ProblemInfo& problem);
  CvtArchive(Plan plan, const Context& context, ArchiveSetting setting);
  void locate(const Batch& batch, Extent extent, PerRun<int> cells) override;

  void declare_search(Memory& memory, int rows);

  Options options_;
  int dim_;
  bool placed_;
  bool indexed_ = false;
  Buffer<float> queries_;
  Buffer<int> query_count_;
  PointTable centroids_;
  std::unique_ptr<NeighbourSearch> search_;
};

}  // namespace ecotope
