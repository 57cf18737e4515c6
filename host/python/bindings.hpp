// What the parts of the extension module share. ecotope/*.py makes its interface a pleasant one.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <mutex>

#include "host/engine/state.hpp"
#include "host/outside/arrays.hpp"

namespace ecotope::python {

namespace nb = nanobind;

using Array = nb::ndarray<nb::ro>;

/// A device that one Python thread at a time may use.
struct SharedDevice {
  explicit SharedDevice(std::shared_ptr<Device> own) : device(std::move(own)) {}

  /// Other Python threads run meanwhile.
  template <class Work>
  auto alone(Work work) {
    const nb::gil_scoped_release release;
    const std::lock_guard lock(mutex);
    return work();
  }

  /// An invalid array stands for None.
  InputArray input(const Array& array) const;

  std::shared_ptr<Device> device;
  std::recursive_mutex mutex;
};

/// A new row-major array, which can be made and filled without the GIL.
class NewArray {
 public:
  NewArray() = default;
  explicit NewArray(NpyHeader header);
  /// On the device if that is a GPU and `stays` is true.
  NewArray(NpyHeader header, const std::shared_ptr<Device>& device, bool stays);

  template <class T>
  static NewArray of(const std::vector<T>& values) {
    NewArray array({Dtype::of<T>(), {std::ssize(values)}});
    std::ranges::copy(values, static_cast<T*>(array.data_.get()));
    return array;
  }
  /// The first values of a buffer, read as `As`.
  template <class As, class T>
  static NewArray first_of(const Buffer<T>& buffer, Device& device, int count) {
    static_assert(sizeof(As) == sizeof(T));
    NewArray array({Dtype::of<As>(), {count}});
    if (count > 0) device.download(array.data_.get(), buffer.data(), sizeof(T) * count);
    return array;
  }
  static NewArray of(const DeviceArray& source, Device& device);

  OutputArray output() const { return {data_.get(), gpu_ >= 0}; }
  /// A NumPy array, or on a GPU an object with __dlpack__. This needs the GIL.
  nb::object to_python() const;

 private:
  NpyHeader header_{};
  std::shared_ptr<void> data_;
  int gpu_ = -1;
};

template <class T>
using Table = nb::ndarray<const T, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

template <class MatrixType, class T>
MatrixType matrix_of(const Table<T>& table) {
  return MatrixType::Map(table.data(), static_cast<i64>(table.shape(0)),
                         static_cast<i64>(table.shape(1)));
}

template <class MatrixType>
nb::object table_of(const MatrixType& matrix) {
  using T = typename MatrixType::Scalar;
  const NewArray array({Dtype::of<T>(), {matrix.rows(), matrix.cols()}});
  std::copy_n(matrix.data(), matrix.size(), static_cast<T*>(array.output().data));
  return array.to_python();
}

using StateArrays = std::vector<std::pair<std::string, NewArray>>;
nb::dict to_python(const StateArrays& arrays);

/// For pickling. `list` gives a part's state.
nb::dict save_state(SharedDevice& shared, const std::function<void(State&)>& list);
/// An array that `arrays` lacks stays as it is.
void load_state(SharedDevice& shared, const nb::dict& arrays,
                const std::function<void(State&)>& list);

void bind_jobs(nb::module_& module);
void bind_parts(nb::module_& module);
void bind_processes(nb::module_& module);

}  // namespace ecotope::python
