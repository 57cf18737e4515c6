#pragma once

#include "host/population/selection.hpp"
#include "kernels/hypervolume.hpp"

namespace ecotope {

class ParetoSelection final : public Selection {
 public:
  static constexpr const char* name = "pareto";
  static constexpr const char* help =
      "Prefer an earlier Pareto front, and in it a less crowded place";

  struct Options {
    OneOrMany<double> reference_point;

    void parameters(Parameters& visit) {
      visit("reference_point", reference_point,
            "Where the hypervolume of two or three objectives ends; by default the problem's");
    }
  };

  ParetoSelection(const Section& section, const Context& context, PoolSizes sizes);

  bool takes_several_objectives() const override { return true; }
  void rank(const Batch& batch, const Pool& pool, const Sorter& order) override;

 private:
  void find_fronts(const ParetoTables& tables, const Sorter& order) const;

  Context context_;
  PoolSizes sizes_;
  int objectives_, capacity_, first_metric_;
  Buffer<double> reference_;
  Buffer<int> orders_, places_, fronts_;
  Buffer<float> levels_, crowding_;
  Buffer<double> heights_;
};

}  // namespace ecotope
