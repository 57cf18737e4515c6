// Whole searches: run, resume and Optimizer.
#include <cstring>

#include "host/python/bindings.hpp"
#include "host/run/correction.hpp"
#include "host/run/job.hpp"
#include "host/run/results.hpp"
#include "host/run/run_folder.hpp"

namespace ecotope::python {
namespace {

struct SharedJob {
  template <class... Arguments>
  explicit SharedJob(const Arguments&... arguments) : job(arguments...), shared(job.device()) {}

  Job job;
  SharedDevice shared;
};

Budget budget(bool unlimited) { return unlimited ? Budget::as_given : Budget::by_default; }

nb::object solutions(SharedJob& self, bool stay) {
  return self.shared
      .alone([&] {
        Exchange& exchange = self.job.exchange();
        const bool exact = exchange.has_exact_solutions();
        NewArray array({exact ? Dtype::of<double>() : Dtype::of<float>(),
                        {exchange.rows(), exchange.columns()}},
                       self.job.device(), stay);
        exact ? exchange.write_exact_solutions(array.output())
              : exchange.write_solutions(array.output());
        return array;
      })
      .to_python();
}

/// `evaluate`, if not None, is called once for each batch, and tells.
void drive(SharedJob& self, const std::optional<fs::path>& out, const nb::object& evaluate) {
  bool interrupted = false;
  RunOptions options;
  options.on_progress = [&](const Progress& /*progress*/) {
    const nb::gil_scoped_acquire acquire;
    interrupted = PyErr_CheckSignals() != 0;
    return !interrupted;
  };
  if (!evaluate.is_none()) {
    options.evaluate = [&](Exchange& /*exchange*/) {
      const nb::gil_scoped_acquire acquire;
      evaluate();
    };
  }
  std::function<RunFolder()> folder;
  if (out) folder = [&] { return RunFolder::create(*out); };
  self.shared.alone([&] {
    const std::shared_ptr<void> unlocks(nullptr, [&](void* /*unused*/) { self.job.unlock(); });
    self.job.drive(options, folder);
  });
  if (interrupted) throw nb::python_error();
}

nb::dict archive(SharedJob& self) {
  StateArrays arrays;
  std::byte* next = nullptr;
  const ArraySink sink{
      [&](const std::string& name, const NpyHeader& header) {
        next = static_cast<std::byte*>(arrays.emplace_back(name, header).second.output().data);
      },
      [&](std::span<const std::byte> bytes) { next = std::ranges::copy(bytes, next).out; }};
  self.shared.alone([&] { list_archive(sink, self.job.experiment()); });
  return to_python(arrays);
}

nb::tuple metrics(SharedJob& self) {
  std::vector<std::string> names{"run"};
  for (const Metric& metric : self.job.experiment().metrics().columns())
    names.push_back(metric.name);
  const auto table = self.shared.alone([&] { return metrics_table(self.job.experiment()); });
  return nb::make_tuple(names, NewArray::of(table).to_python());
}

}  // namespace

void bind_jobs(nb::module_& module) {
  using Released = nb::call_guard<nb::gil_scoped_release>;
  nb::class_<Config>(module, "Config")
      .def_static("load", &Config::load)
      .def_static("parse", [](const std::string& text) { return Config::parse(text); });

  nb::class_<SharedJob>(module, "Job")
      .def(
          "__init__",
          [](SharedJob* self, const Config& config, const std::string& device, int threads,
             bool unlimited) {
            new (self) SharedJob(config, DeviceOptions::named(device, threads), budget(unlimited));
          },
          Released())
      .def(
          "__init__",
          [](SharedJob* self, const fs::path& folder, const std::vector<std::string>& changes,
             const std::string& device, int threads, bool unlimited) {
            new (self) SharedJob(folder, changes, DeviceOptions::named(device, threads),
                                 budget(unlimited));
            if (unlimited) self->job.unlock();
          },
          Released())
      .def_prop_ro("device", [](SharedJob& self) -> SharedDevice& { return self.shared; })
      .def("drive", drive, nb::arg("out").none(), nb::arg("evaluate").none())
      .def("ask", [](SharedJob& self) { self.shared.alone([&] { self.job.ask(); }); })
      .def("notify_change",
           [](SharedJob& self) { self.shared.alone([&] { self.job.exchange().notify_change(); }); })
      .def("solutions", solutions)
      .def(
          "tell",
          [](SharedJob& self, const Array& objective, const Array& measures) {
            const InputArray scores[] = {self.shared.input(objective), self.shared.input(measures)};
            self.shared.alone([&] { self.job.tell(scores[0], scores[1]); });
          },
          nb::arg("objective").none(), nb::arg("measures").none())
      .def("runs",
           [](SharedJob& self) {
             return self.shared
                 .alone([&] { return NewArray::of(self.job.exchange().run_of_each_row()); })
                 .to_python();
           })
      .def("seeds",
           [](SharedJob& self) {
             return self.shared
                 .alone([&] { return NewArray::of(self.job.exchange().seed_of_each_row()); })
                 .to_python();
           })
      .def("asked",
           [](SharedJob& self) {
             return self.shared.alone([&] { return self.job.exchange().asked(); });
           })
      .def("finished",
           [](SharedJob& self) { return self.shared.alone([&] { return self.job.finished(); }); })
      .def("save",
           [](SharedJob& self, const fs::path& folder) {
             self.shared.alone([&] { self.job.save_to(folder); });
           })
      .def("summary",
           [](SharedJob& self) {
             return self.shared.alone([&] { return self.job.summary().json; });
           })
      .def("config", [](SharedJob& self) { return self.job.experiment().config().filled_json(); })
      .def("archive", archive)
      .def("metrics", metrics);

  module.def("require_results", require_results);
  module.def("evaluate", [](const Config& config, const Table<float>& solutions,
                            const std::string& device, int threads) {
    Scores scores;
    {
      const nb::gil_scoped_release release;
      scores =
          evaluate(config, matrix_of<Matrix>(solutions), DeviceOptions::named(device, threads));
    }
    return nb::make_tuple(table_of(scores.objective), table_of(scores.measures));
  });
  module.def(
      "reevaluate",
      [](const fs::path& folder, int samples, const std::string& device, int threads) {
        return reevaluate(folder, samples, DeviceOptions::named(device, threads));
      },
      Released());
  module.def("corrected_metrics", [](const fs::path& folder, const Table<double>& objective,
                                     const Table<float>& measures) {
    const Scores means{matrix_of<DoubleMatrix>(objective), matrix_of<Matrix>(measures)};
    const nb::gil_scoped_release release;
    return corrected_metrics(folder, means);
  });
  module.def("evaluation_seeds", [](u64 seed, i64 first, i64 count) {
    std::vector<u32> seeds(count);
    for (i64 i = 0; i < count; ++i) seeds[i] = evaluation_seed(seed, first + i);
    return NewArray::of(seeds).to_python();
  });
}

}  // namespace ecotope::python
