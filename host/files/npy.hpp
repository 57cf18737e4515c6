// NumPy's .npy format, for arrays of numbers.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "host/error.hpp"
#include "kernels/core/types.hpp"

namespace ecotope {

struct Dtype {
  char kind;  ///< f, i, u or b
  size_t bytes;

  template <class T>
  static constexpr Dtype of() {
    return {std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u', sizeof(T)};
  }
  bool operator==(const Dtype&) const = default;
};

struct NpyHeader {
  Dtype dtype;
  std::vector<i64> shape;
  bool fortran_order = false;

  i64 size() const;
  std::string encode() const;
  bool operator==(const NpyHeader&) const = default;
};

/// An array that is being read, from a file of its own or from an .npz.
class NpyStream {
 public:
  /// Fills all of the span, or throws.
  using Source = std::function<void(std::span<std::byte>)>;

  /// `name` is for messages, and `bytes` is how much the source holds.
  NpyStream(fs::path name, u64 bytes, Source source);
  static NpyStream open(const fs::path& file);

  const NpyHeader& header() const { return header_; }
  void read_bytes(std::span<std::byte> bytes) const { source_(bytes); }

  /// The next values in the file's order, converted to float, double, int or i64.
  template <class T>
  void read(std::span<T> values) const;

  template <class T>
  std::vector<T> read_all() const {
    std::vector<T> values(header_.size());
    read(std::span(values));
    return values;
  }

 private:
  fs::path name_;
  Source source_;
  NpyHeader header_{};
};

}  // namespace ecotope
