#include "host/run/checkpoint.hpp"

#include <fmt/format.h>

#include "host/config/json.hpp"
#include "host/files/names.hpp"
#include "host/files/npz.hpp"
#include "host/run/run.hpp"

namespace ecotope {
namespace {

constexpr int format_version = 1;
constexpr const char* manifest_name = "checkpoint.json";

struct Saver final : State {
  Saver(NpzWriter& to, Device& from) : file(to), device(from) {}

  void operator()(const std::string& name, const DeviceArray& array) override {
    file.begin(name, array.header());
    array.download(device, [&](int /*run*/, std::span<std::byte> bytes) { file.write(bytes); });
  }

  NpzWriter& file;
  Device& device;
};

struct Loader final : State {
  Loader(NpzReader& from, Device& to) : file(from), device(to) {}

  void operator()(const std::string& name, const DeviceArray& array) override {
    const NpyStream stream = open(name, array.header());
    array.upload(device, [&](std::span<std::byte> bytes) { stream.read_bytes(bytes); });
  }

  bool loading() const override { return true; }
  void require(bool condition, const std::string& what) override {
    if (!condition) file.fail(what);
  }

  NpyStream open(const std::string& name, const NpyHeader& expected) {
    NpyStream stream = file.array(name);
    require(stream.header() == expected, name + " has the wrong type or shape");
    return stream;
  }

  NpzReader& file;
  Device& device;
};

void save_metrics(NpzWriter& file, const Metrics& metrics, int runs) {
  std::vector<i64> rows(runs);
  for (int run = 0; run < runs; ++run)
    rows[run] = std::ssize(metrics.history(run)) / metrics.width();
  file.begin("metrics/rows", {Dtype::of<i64>(), {runs}});
  file.write(std::as_bytes(std::span(rows)));
  file.begin("metrics/history",
             {Dtype::of<double>(), {std::reduce(rows.begin(), rows.end()), metrics.width()}});
  for (int run = 0; run < runs; ++run) file.write(std::as_bytes(std::span(metrics.history(run))));
  file.begin("metrics/current", {Dtype::of<double>(), {runs, metrics.width()}});
  for (int run = 0; run < runs; ++run) file.write(std::as_bytes(metrics.current(run)));
}

void load_metrics(Loader& loader, Metrics& metrics, int runs) {
  const auto rows = loader.open("metrics/rows", {Dtype::of<i64>(), {runs}}).read_all<i64>();
  for (const i64 count : rows) {
    loader.require(count >= 0 && count < i64{1} << 40, "a count of metrics rows is out of range");
  }
  const NpyStream stream =
      loader.open("metrics/history",
                  {Dtype::of<double>(), {std::reduce(rows.begin(), rows.end()), metrics.width()}});
  std::vector<std::vector<double>> history(runs);
  for (int run = 0; run < runs; ++run) {
    history[run].resize(rows[run] * metrics.width());
    if (rows[run] > 0) stream.read(std::span(history[run]));
  }
  metrics.restore(loader.open("metrics/current", {Dtype::of<double>(), {runs, metrics.width()}})
                      .read_all<double>(),
                  std::move(history));
}

Json fixed_settings(const Experiment& experiment) {
  Json fixed = Json::object();
  const Json config = Json::parse(experiment.config().filled_json());
  for (const auto& item : config.items()) {
    if (!may_change_on_resume(item.key())) fixed[item.key()] = item.value();
  }
  return fixed;
}

void require_same_run(const fs::path& folder, const Json& manifest, const Experiment& experiment,
                      const InputDigests& inputs) {
  const Json differences = Json::diff(manifest.at("config"), fixed_settings(experiment));
  if (!differences.empty()) {
    std::string key = differences[0]["path"].get<std::string>().erase(0, 1);
    std::ranges::replace(key, '/', '.');
    throw InputError(
        folder / file_names::config,
        key + ": differs from the checkpoint; resume can change only stop and checkpoint");
  }
  for (const auto& [name, digest] : inputs) {
    if (manifest.at("inputs").at(name) != digest) {
      throw InputError(folder / name, "has changed since the run began");
    }
  }
}

}  // namespace

std::vector<std::string> save_checkpoint(const fs::path& file, Experiment& experiment,
                                         const InputDigests& inputs, Moment moment) {
  std::vector<std::string> digests = experiment.digests();
  Json manifest{{"format", format_version},
                {"ecotope", version()},
                {"seconds", moment.seconds},
                {"asked", moment.asked},
                {"config", fixed_settings(experiment)},
                {"inputs", inputs},
                {"digests", digests}};
  for (const Metric& metric : experiment.metrics().columns())
    manifest["metrics"].push_back(metric.name);
  NpzWriter::save(file, [&](NpzWriter& writer) {
    writer.add_text(manifest_name, format_json(manifest));
    save_metrics(writer, experiment.metrics(), static_cast<int>(experiment.runs().size()));
    Saver saver(writer, experiment.device());
    experiment.state(saver);
  });
  return digests;
}

Moment load_checkpoint(const fs::path& file, Experiment& experiment, const InputDigests& inputs) {
  NpzReader reader(file);
  const Json manifest = parse_json(reader.text(manifest_name), file);
  Moment moment;
  try {
    const int format = manifest.at("format");
    if (format != format_version) {
      throw InputError(
          file, fmt::format("has format {}, and Ecotope {} reads format {}; upgrade it", format,
                            version(), format_version));
    }
    require_same_run(file.parent_path(), manifest, experiment, inputs);
    moment = {manifest.at("seconds"), manifest.at("asked")};
  } catch (const Json::exception&) {
    reader.fail(std::string(manifest_name) + " is incomplete");
  }
  Loader loader(reader, experiment.device());
  load_metrics(loader, experiment.metrics(), static_cast<int>(experiment.runs().size()));
  experiment.state(loader);
  // Kernels index by these values. The zip's checksums would pass one that a tool had changed.
  loader.require(manifest.value("digests", Json()) == Json(experiment.digests()),
                 "its arrays have been changed");
  return moment;
}

}  // namespace ecotope
