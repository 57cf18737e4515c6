#include <cstring>
#include <deque>
#include <map>

#include "host/python/bindings.hpp"

namespace ecotope::python {
namespace {

using Code = nb::dlpack::dtype_code;

Element element_of(nb::dlpack::dtype type) {
  const auto code = static_cast<Code>(type.code);
  const int size = std::countr_zero(type.bits) - 3;
  if (type.lanes == 1 && std::has_single_bit(type.bits) && size >= 0 && size <= 3) {
    if (code == Code::Int) return Element{static_cast<int>(Element::int8) + size};
    if (code == Code::UInt || code == Code::Bool)
      return Element{static_cast<int>(Element::uint8) + size};
    if (code == Code::Bfloat && size == 1) return Element::bfloat16;
    if (code == Code::Float && size > 0)
      return std::array{Element::float16, Element::float32, Element::float64}[size - 1];
  }
  throw nb::type_error("an array must hold real numbers");
}

/// Keeps the last large blocks that Python let go of: the next batch fits one, and fresh pages cost
/// more than filling them.
std::shared_ptr<void> allocate(size_t bytes) {
  struct Spares {
    std::mutex mutex;
    std::deque<std::pair<size_t, void*>> blocks;
  };
  static auto& spares = *new Spares;  // arrays may outlive any destructor
  const bool kept = bytes >= 1 << 17 && bytes <= 1 << 27;
  void* block = nullptr;
  if (kept) {
    const std::lock_guard lock(spares.mutex);
    const auto found = std::ranges::find(spares.blocks, bytes, &std::pair<size_t, void*>::first);
    if (found != spares.blocks.end()) {
      block = found->second;
      spares.blocks.erase(found);
    }
  }
  // JAX takes an array without a copy if it is aligned like this.
  if (block == nullptr) block = std::aligned_alloc(64, round_up<size_t>(bytes + 1, 64));
  if (block == nullptr) throw std::bad_alloc();
  if (!kept) return {block, std::free};
  return {block, [bytes](void* freed) {
            const std::lock_guard lock(spares.mutex);
            spares.blocks.emplace_back(bytes, freed);
            if (spares.blocks.size() <= 4) return;
            std::free(spares.blocks.front().second);
            spares.blocks.pop_front();
          }};
}

struct Saver final : State {
  explicit Saver(Device& from) : device(from) {}

  void operator()(const std::string& name, const DeviceArray& array) override {
    arrays.emplace_back(name, NewArray::of(array, device));
  }

  Device& device;
  StateArrays arrays;
};

struct Loader final : State {
  explicit Loader(Device& to) : device(to) {}

  void operator()(const std::string& name, const DeviceArray& array) override {
    const auto found = arrays.find(name);
    if (found == arrays.end()) return;
    require(found->second.nbytes() == array.header().size() * array.dtype.bytes,
            name + " has the wrong size");
    const auto* next = static_cast<const std::byte*>(found->second.data());
    array.upload(device, [&](std::span<std::byte> bytes) {
      std::memcpy(bytes.data(), next, bytes.size());
      next += bytes.size();
    });
  }
  bool loading() const override { return true; }
  void require(bool condition, const std::string& what) override {
    if (!condition) throw InputError(what);
  }

  Device& device;
  std::map<std::string, nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>> arrays;
};

}  // namespace

InputArray SharedDevice::input(const Array& array) const {
  if (!array.is_valid()) return {};
  const int type = array.device_type();
  const bool on_gpu = type == nb::device::cuda::value || type == nb::device::cuda_managed::value;
  if (!on_gpu && type != nb::device::cpu::value && type != nb::device::cuda_host::value)
    throw InputError("an array must be in main memory or on a CUDA GPU");
  if (on_gpu && array.device_id() != device->gpu().ordinal)
    throw InputError(
        "an array is on another GPU than Ecotope; choose one with CUDA_VISIBLE_DEVICES");
  if (array.ndim() == 0)
    throw InputError("an array needs a row for each solution, but this is one number");
  return {{array.data(), element_of(array.dtype()), array.stride(0),
           array.ndim() > 1 ? array.stride(1) : 0},
          {array.shape_ptr(), array.shape_ptr() + array.ndim()},
          on_gpu};
}

NewArray::NewArray(NpyHeader header)
    : header_(std::move(header)), data_(allocate(header_.size() * header_.dtype.bytes)) {}

NewArray::NewArray(NpyHeader header, const std::shared_ptr<Device>& device, bool stays) {
  if (!stays || device->backend() != Backend::gpu) {
    *this = NewArray(std::move(header));
    return;
  }
  header_ = std::move(header);
  const size_t bytes = header_.size() * header_.dtype.bytes + 1;
  // Never reused: cudaFree waits for whatever the array's user has still to do with it.
  data_ = {device->allocate(bytes),
           [device, bytes](void* memory) { device->release(memory, bytes); }};
  gpu_ = device->gpu().ordinal;
}

NewArray NewArray::of(const DeviceArray& source, Device& device) {
  NewArray array(source.header());
  auto* next = static_cast<std::byte*>(array.data_.get());
  source.download(device, [&](int /*run*/, std::span<std::byte> bytes) {
    next = std::ranges::copy(bytes, next).out;
  });
  return array;
}

nb::object NewArray::to_python() const {
  using Owner = std::shared_ptr<void>;
  const nb::capsule owner(new Owner(data_),
                          [](void* kept) noexcept { delete static_cast<Owner*>(kept); });
  const std::vector<size_t> shape(header_.shape.begin(), header_.shape.end());
  const char kind = header_.dtype.kind;
  const nb::dlpack::dtype type{static_cast<uint8_t>(kind == 'f'   ? Code::Float
                                                    : kind == 'i' ? Code::Int
                                                                  : Code::UInt),
                               static_cast<uint8_t>(8 * header_.dtype.bytes), 1};
  if (gpu_ < 0)
    return nb::ndarray<nb::numpy>(data_.get(), shape.size(), shape.data(), owner, nullptr, type)
        .cast();
  return nb::ndarray<nb::array_api>(data_.get(), shape.size(), shape.data(), owner, nullptr, type,
                                    nb::device::cuda::value, gpu_)
      .cast();
}

nb::dict to_python(const StateArrays& arrays) {
  nb::dict result;
  for (const auto& [name, array] : arrays) result[name.c_str()] = array.to_python();
  return result;
}

nb::dict save_state(SharedDevice& shared, const std::function<void(State&)>& list) {
  Saver saver(*shared.device);
  shared.alone([&] { list(saver); });
  return to_python(saver.arrays);
}

void load_state(SharedDevice& shared, const nb::dict& arrays,
                const std::function<void(State&)>& list) {
  Loader loader(*shared.device);
  for (const auto& [name, array] : arrays)
    loader.arrays[nb::cast<std::string>(name)] =
        nb::cast<decltype(loader.arrays)::mapped_type>(array);
  shared.alone([&] { list(loader); });
}

}  // namespace ecotope::python
