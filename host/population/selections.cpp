#include "host/population/novelty_selection.hpp"
#include "host/population/pareto_selection.hpp"
#include "host/population/thermodynamical_selection.hpp"
#include "host/population/viability_selection.hpp"

namespace ecotope {
namespace {

class ObjectiveSelection : public Selection {
 public:
  static constexpr const char* name = "objective";
  static constexpr const char* help = "Prefer a better objective";

  struct Options {
    void parameters(Parameters& /*visit*/) {}
  };

  ObjectiveSelection(const Section& section, const Context& context, PoolSizes sizes)
      : ObjectiveSelection(context, sizes) {
    section.read(Options{});
  }

  void rank(const Batch& /*batch*/, const Pool& pool, const Sorter& order) override {
    launch(device_, ScoreByObjective{pool.members, input_of(order)}, extent_);
    order.sort(pool.members.count);
  }

 protected:
  ObjectiveSelection(const Context& context, PoolSizes sizes)
      : device_(context.device), extent_{context.runs, sizes.members} {}

  Device& device_;
  Extent extent_;
};

class OneToOne final : public ObjectiveSelection {
 public:
  static constexpr const char* name = "one_to_one";
  static constexpr const char* help =
      "A child replaces the member of its own number, unless it is worse";

  OneToOne(const Section& section, const Context& context, PoolSizes sizes)
      : ObjectiveSelection(section, context, sizes) {
    if (sizes.children != sizes.survivors)
      section.fail("name", "needs a batch_size equal to the population_size");
  }

  void rank(const Batch& batch, const Pool& pool, const Sorter& order) override {
    launch(device_, ScoreByDuel{batch, pool, input_of(order)}, extent_);
    order.sort(pool.members.count);
    launch(device_, DropLosers{pool.members.count, order.sorted_keys.view()}, {extent_.runs, 1});
  }
};

/// Bahlous-Boldi and others 2025.
class DominatedNovelty final : public ObjectiveSelection {
 public:
  static constexpr const char* name = "dominated_novelty";
  static constexpr const char* help = "Prefer a behaviour far from all that are at least as fit";

  struct Options {
    int k_neighbors = 3;

    void parameters(Parameters& visit) {
      visit("k_neighbors", k_neighbors, "Fitter neighbours whose distances are averaged", 1,
            max_neighbours);
    }
  };

  DominatedNovelty(const Section& section, const Context& context, PoolSizes sizes)
      : ObjectiveSelection(context, sizes),
        space_(context, false),
        points_(context.memory, context.runs, i64{sizes.members} * round_up(space_.dim(), 4)),
        limits_(context.memory, context.runs, sizes.members),
        search_(context.memory, {.runs = context.runs,
                                 .dim = space_.dim(),
                                 .k = section.read(Options{}).k_neighbors,
                                 .queries = sizes.members,
                                 .recent = sizes.members}) {}

  void rank(const Batch& batch, const Pool& pool, const Sorter& order) override {
    ObjectiveSelection::rank(batch, pool, order);
    const PointSet points{points_.view(), space_.dim(), {}, {pool.members.count, 1}};
    space_.embed(pool.members, extent_, points, order.sorted_values.view());
    launch(device_, LimitToFitter{pool.members.count, order.sorted_keys.view(), limits_.view()},
           extent_);
    const Neighbours fitter = search_.search(
        points,
        {.points = points, .among_points = true, .limits = limits_.view(), .with_indices = false});
    launch(device_, ScoreByDominatedNovelty{fitter, order.sorted_values.view(), input_of(order)},
           extent_);
    order.sort(pool.members.count);
  }

 private:
  NoveltySpace space_;
  Buffer<float> points_;
  Buffer<int> limits_;
  NeighbourSearch search_;
};

constexpr NoveltyKind behaviour_novelty{"novelty", "Prefer a behaviour far from those seen so far"};
constexpr NoveltyKind genotype_novelty{.name = "genotype_novelty",
                                       .help = "Prefer genes far from those seen so far",
                                       .of_genes = true};
constexpr NoveltyKind local_competition{
    .name = "local_competition",
    .help = "Prefer novel behaviour and outdoing one's neighbours, by Pareto fronts",
    .local_competition = true};

template <const NoveltyKind& kind>
struct NoveltyOfKind final : NoveltySelection {
  static constexpr const char* name = kind.name;
  static constexpr const char* help = kind.help;

  NoveltyOfKind(const Section& section, const Context& context, PoolSizes sizes)
      : NoveltySelection(section, context, sizes, kind) {}
};

}  // namespace

const std::vector<SelectionPart>& selection_parts() {
  static const std::vector parts{SelectionPart::of<ObjectiveSelection>(),
                                 SelectionPart::of<NoveltyOfKind<behaviour_novelty>>(),
                                 SelectionPart::of<NoveltyOfKind<genotype_novelty>>(),
                                 SelectionPart::of<NoveltyOfKind<local_competition>>(),
                                 SelectionPart::of<DominatedNovelty>(),
                                 SelectionPart::of<OneToOne>(),
                                 SelectionPart::of<ThermodynamicalSelection>(),
                                 SelectionPart::of<ParetoSelection>(),
                                 SelectionPart::of<ViabilitySelection>()};
  return parts;
}

}  // namespace ecotope
