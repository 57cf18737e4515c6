// An outside program's arrays, in main memory or on the GPU.
#pragma once

#include "host/engine/memory.hpp"
#include "kernels/exchange.hpp"

namespace ecotope {

struct InputArray {
  Strided values;  ///< with null data if there is no array
  std::vector<i64> shape;
  bool on_gpu = false;

  /// Of row-major values in main memory.
  template <class T>
  static InputArray of(const T* data, i64 rows, i64 columns) {
    static_assert(std::is_floating_point_v<T>);
    return {{data, sizeof(T) == 4 ? Element::float32 : Element::float64, columns, 1},
            {rows, columns}};
  }

  bool given() const { return values.data != nullptr || !shape.empty(); }
  /// Its number of rows, if it has that many `columns`. A single column may be a plain list.
  int require_columns(const char* name, int columns) const;
  void require_shape(const char* name, i64 rows, int columns) const;
};

/// Row-major, and large enough.
struct OutputArray {
  void* data;
  bool on_gpu = false;
};

/// Lets kernels use an outside array: in place if the device can reach it, and otherwise through a
/// copy, which lasts until the next call.
class Gateway {
 public:
  explicit Gateway(Device& device) : device_(device) {}

  Strided read(const InputArray& array);
  /// `launch` is given where to write. The array is complete on return.
  void write(OutputArray array, size_t bytes, const std::function<void(void*)>& launch);

 private:
  bool reaches(bool on_gpu) const;
  std::byte* staging(size_t bytes);

  Device& device_;
  Buffer<std::byte> staging_;
};

}  // namespace ecotope
