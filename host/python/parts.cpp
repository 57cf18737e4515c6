// Archives and emitters on their own, for the pyribs interface, and novelty.
#include "host/outside/archives.hpp"
#include "host/outside/emitter.hpp"
#include "host/outside/novelty.hpp"
#include "host/problems/external.hpp"
#include "host/python/bindings.hpp"

namespace ecotope::python {
namespace {

using DevicePointer = std::shared_ptr<SharedDevice>;
using Slots = nb::ndarray<const int, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

ProblemInfo external(const Config& problem) { return ExternalProblem::describe(Section(problem)); }

template <class Part>
struct Shared {
  template <class... Arguments>
  Shared(const DevicePointer& on, const Config& problem, const Arguments&... arguments)
      : shared(on), part(on->alone([&] {
          return std::make_unique<Part>(*on->device, external(problem), arguments...);
        })) {}

  Device& device() const { return *shared->device; }

  DevicePointer shared;
  std::unique_ptr<Part> part;
};

template <class Part>
nb::class_<Shared<Part>> bind_with_state(nb::module_& module, const char* name) {
  using Self = Shared<Part>;
  return nb::class_<Self>(module, name)
      .def("state",
           [](Self& self) {
             return save_state(*self.shared, [&](State& state) { self.part->state(state); });
           })
      .def("load", [](Self& self, const nb::dict& arrays) {
        load_state(*self.shared, arrays, [&](State& state) { self.part->state(state); });
      });
}

NewArray scores_of(const OutsideCells& archive, int rows) {
  return NewArray::first_of<double>(archive.value(), archive.device(), rows);
}

NewArray scores_of(const OutsideNovelty& archive, int rows) {
  return NewArray::first_of<float>(archive.novelty(), archive.device(), rows);
}

/// The statuses, the values or novelties, and the ArchiveSummary.
template <class Archive>
nb::tuple add(Shared<Archive>& self, const Array& solution, const Array& objective,
              const Array& measures) {
  const InputArray batch[] = {self.shared->input(solution), self.shared->input(objective),
                              self.shared->input(measures)};
  NewArray status, scores;
  const ArchiveSummary summary = self.shared->alone([&] {
    const int rows = self.part->add(batch[0], batch[1], batch[2]);
    status = NewArray::first_of<int>(self.part->status(), self.device(), rows);
    scores = scores_of(*self.part, rows);
    return self.part->summary();
  });
  return nb::make_tuple(status.to_python(), scores.to_python(), summary.elites,
                        summary.objective_sum, summary.best_objective, summary.invalid);
}

template <class Archive>
nb::class_<Shared<Archive>> bind_archive(nb::module_& module, const char* name) {
  using Self = Shared<Archive>;
  return bind_with_state<Archive>(module, name)
      .def("add", add<Archive>, nb::arg(), nb::arg().none(), nb::arg())
      .def("won_slots",
           [](Self& self, int rows) {
             return self.shared
                 ->alone([&] {
                   const Buffer<int>& slots = self.part->won_slots();
                   return NewArray::first_of<int>(
                       slots, self.device(),
                       static_cast<int>(std::min<i64>(rows, slots.per_run())));
                 })
                 .to_python();
           })
      .def("locate",
           [](Self& self, const Array& measures) {
             const InputArray given = self.shared->input(measures);
             const auto [cells, slots] =
                 self.shared->alone([&] { return self.part->locate(given); });
             return nb::make_tuple(NewArray::of(cells).to_python(),
                                   NewArray::of(slots).to_python());
           })
      .def("gather", [](Self& self, const std::string& name_of_field, const Slots& slots) {
        return self.shared
            ->alone([&] {
              const DeviceArray field = self.part->field(name_of_field);
              NpyHeader header = field.header();
              header.shape[0] = static_cast<i64>(slots.size());
              NewArray rows(header);
              self.part->gather(field, {slots.data(), slots.size()}, rows.output());
              return rows;
            })
            .to_python();
      });
}

template <class Archive>
nb::object ask(Shared<OutsideEmitter>& self, const Shared<Archive>& archive, bool stay) {
  OutsideEmitter& emitter = *self.part;
  if (archive.part->problem().dim() != emitter.dim() || archive.shared != self.shared)
    throw std::logic_error("the emitter was made for another archive");
  return self.shared
      ->alone([&] {
        NewArray solutions({Dtype::of<float>(), {emitter.batch_size(), emitter.dim()}},
                           self.shared->device, stay);
        emitter.ask(archive.part->elites(), solutions.output());
        return solutions;
      })
      .to_python();
}

nb::object novelty(const DevicePointer& shared, const Array& queries, const Array& points, int k,
                   bool stay) {
  const InputArray given[] = {shared->input(queries), shared->input(points)};
  return shared
      ->alone([&] {
        NewArray distances({Dtype::of<float>(), {given[0].shape.at(0)}}, shared->device, stay);
        mean_distances(*shared->device, given[0], given[1], k, distances.output());
        return distances;
      })
      .to_python();
}

}  // namespace

void bind_parts(nb::module_& module) {
  using Cells = Shared<OutsideCells>;
  bind_archive<OutsideCells>(module, "Cells")
      .def("__init__",
           [](Cells* self, const DevicePointer& device, const Config& problem,
              const Config& archive) { new (self) Cells(device, problem, Section(archive)); })
      .def("centroids", [](Cells& self) {
        return self.shared
            ->alone([&] { return NewArray::of(self.part->centroids().value(), self.device()); })
            .to_python();
      });

  using Novelty = Shared<OutsideNovelty>;
  bind_archive<OutsideNovelty>(module, "Novelty")
      .def(nb::init<const DevicePointer&, const Config&, int, double>())
      .def("novelty", [](Novelty& self, const Array& measures) {
        const InputArray given = self.shared->input(measures);
        return self.shared
            ->alone([&] { return scores_of(*self.part, self.part->measure_novelty(given)); })
            .to_python();
      });

  using Source = Shared<OutsideEmitter>;
  bind_with_state<OutsideEmitter>(module, "Emitter")
      .def("__init__", [](Source* self, const DevicePointer& device, const Config& problem,
                          const Config& emitter,
                          u64 seed) { new (self) Source(device, problem, Section(emitter), seed); })
      .def_prop_ro("batch_size", [](const Source& self) { return self.part->batch_size(); })
      .def("ask", ask<OutsideCells>)
      .def("ask", ask<OutsideNovelty>)
      .def(
          "tell",
          [](Source& self, const Array& objective, const Array& measures, const Array& status,
             const Array& value) {
            const SharedDevice& shared = *self.shared;
            const InputArray given[] = {shared.input(objective), shared.input(measures),
                                        shared.input(status), shared.input(value)};
            self.shared->alone([&] { self.part->tell(given[0], given[1], given[2], given[3]); });
          },
          nb::arg().none(), nb::arg(), nb::arg(), nb::arg());

  module.def("novelty", novelty);
}

}  // namespace ecotope::python
