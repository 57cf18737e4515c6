// Gaussian processes, and EGO's advice on given trials.
#include "host/gp/gaussian_process.hpp"
#include "host/python/bindings.hpp"
#include "host/run/suggest.hpp"

namespace ecotope::python {
namespace {

using Column = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Points = GaussianProcesses::Points;

Eigen::VectorXd vector_of(const Column& column) {
  return Eigen::VectorXd::Map(column.data(), static_cast<i64>(column.size()));
}

nb::object array_of(const Eigen::VectorXd& values) {
  return NewArray::of(std::vector(values.begin(), values.end())).to_python();
}

struct SharedProcesses {
  std::shared_ptr<SharedDevice> shared;
  GaussianProcesses processes;
};

SharedProcesses fit(const std::shared_ptr<SharedDevice>& shared,
                    const std::vector<Table<double>>& x, const std::vector<Column>& y,
                    const std::vector<Column>& noise, bool matern,
                    const std::vector<double>& length_scales, std::optional<double> signal,
                    std::optional<double> mean, bool learns_noise) {
  std::vector<GaussianProcesses::Data> sets;
  sets.reserve(x.size());
  for (size_t i = 0; i < x.size(); ++i)
    sets.push_back({matrix_of<Points>(x[i]), vector_of(y.at(i)), vector_of(noise.at(i))});
  const GaussianProcesses::Options options{gp::Covariance{matern ? 1 : 0}, length_scales, signal,
                                           mean, learns_noise};
  return {shared, shared->alone([&] { return GaussianProcesses(*shared->device, options, sets); })};
}

nb::list predict(const SharedProcesses& self, const std::vector<Table<double>>& queries) {
  std::vector<Points> points(queries.size());
  std::ranges::transform(queries, points.begin(), matrix_of<Points, double>);
  nb::list results;
  for (const auto& posterior : self.shared->alone([&] { return self.processes.predict(points); }))
    results.append(nb::make_tuple(array_of(posterior.mean), array_of(posterior.deviation)));
  return results;
}

std::vector<double> recommend(const Config& config, const Table<double>& inputs,
                              const Column& objective, const Column& epoch) {
  Timeline trials;
  for (size_t i = 0; i < std::min({inputs.shape(0), objective.size(), epoch.size()}); ++i) {
    const auto outcome =
        std::isfinite(objective(i)) ? Observation::Outcome::measured : Observation::Outcome::failed;
    trials.observations.push_back({{&inputs(i, 0), &inputs(i, 0) + inputs.shape(1)},
                                   objective(i),
                                   trials.now = epoch(i),
                                   outcome});
  }
  const nb::gil_scoped_release release;
  return suggest(config, std::move(trials), Advisor::Question::best).values;
}

}  // namespace

void bind_processes(nb::module_& module) {
  using Fitted = GaussianProcesses::Fitted;
  nb::class_<Fitted>(module, "Fitted")
      .def_ro("length_scales", &Fitted::length_scales)
      .def_ro("signal", &Fitted::signal)
      .def_ro("noise", &Fitted::noise)
      .def_ro("mean", &Fitted::mean)
      .def_ro("jitter", &Fitted::jitter)
      .def_ro("log_likelihood", &Fitted::log_likelihood)
      .def_ro("failed", &Fitted::failed);
  nb::class_<SharedProcesses>(module, "Processes")
      .def("fitted", [](const SharedProcesses& self) { return self.processes.fitted(); })
      .def("predict", predict);
  module.def("fit_processes", fit, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg().none(), nb::arg());
  module.def("recommend", recommend);
}

}  // namespace ecotope::python
