#include "host/cluster/parcels.hpp"

namespace ecotope {
namespace {

void append(Parcel& parcel, std::span<const std::byte> bytes) {
  parcel.insert(parcel.end(), bytes.begin(), bytes.end());
}

struct Packer final : State {
  Packer(Device& from, Parcels& to) : device(from), parcels(to) {}

  void operator()(const std::string& /*name*/, const DeviceArray& array) override {
    array.download(device,
                   [&](int run, std::span<std::byte> bytes) { append(parcels.runs[run], bytes); });
  }
  void shared(const std::string& /*name*/, const DeviceArray& array) override {
    array.download(device,
                   [&](int /*run*/, std::span<std::byte> bytes) { append(parcels.shared, bytes); });
  }

  Device& device;
  Parcels& parcels;
};

struct Unpacker final : State {
  Unpacker(Device& to, const Parcels& from)
      : device(to), runs(from.runs.begin(), from.runs.end()), common(from.shared) {}

  void take(std::span<const std::byte>& left, std::span<std::byte> to) {
    require(to.size() <= left.size(), "the ranks have different configs or files");
    std::ranges::copy(left.first(to.size()), to.begin());
    left = left.subspan(to.size());
  }

  void operator()(const std::string& /*name*/, const DeviceArray& array) override {
    for (int run = 0; run < std::ssize(runs); ++run)
      array.of_run(run).upload(device, [&](std::span<std::byte> bytes) { take(runs[run], bytes); });
  }
  void shared(const std::string& /*name*/, const DeviceArray& array) override {
    array.upload(device, [&](std::span<std::byte> bytes) { take(common, bytes); });
  }
  bool loading() const override { return true; }

  Device& device;
  std::vector<std::span<const std::byte>> runs;
  std::span<const std::byte> common;
};

}  // namespace

Parcels pack(Experiment& experiment) {
  const Metrics& metrics = experiment.metrics();
  Parcels parcels{std::vector<Parcel>(experiment.runs().size())};
  for (int run = 0; Parcel & parcel : parcels.runs) {
    const size_t values = metrics.history(run).size();
    append(parcel, std::as_bytes(std::span(&values, 1)));
    append(parcel, std::as_bytes(std::span(metrics.history(run))));
    append(parcel, std::as_bytes(metrics.current(run++)));
  }
  Packer packer(experiment.device(), parcels);
  experiment.state(packer);
  return parcels;
}

void unpack(const Parcels& parcels, Experiment& experiment) {
  Unpacker unpacker(experiment.device(), parcels);
  const size_t width = experiment.metrics().width();
  std::vector<double> current(parcels.runs.size() * width);
  std::vector<std::vector<double>> history(parcels.runs.size());
  for (size_t run = 0; run < history.size(); ++run) {
    size_t values = 0;
    unpacker.take(unpacker.runs[run], std::as_writable_bytes(std::span(&values, 1)));
    history[run].resize(values);
    unpacker.take(unpacker.runs[run], std::as_writable_bytes(std::span(history[run])));
    unpacker.take(unpacker.runs[run],
                  std::as_writable_bytes(std::span(current).subspan(run * width, width)));
  }
  experiment.metrics().restore(std::move(current), std::move(history));
  experiment.state(unpacker);
}

}  // namespace ecotope
