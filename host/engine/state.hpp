// A part lists its state once; saving, loading and hashing are three readers of that list.
#pragma once

#include <numeric>

#include "host/engine/memory.hpp"
#include "host/files/npy.hpp"

namespace ecotope {

/// The rows in use of a buffer. In a file they stand run after run, without padding.
struct DeviceArray {
  Dtype dtype;
  std::byte* data;
  size_t run_stride, row_stride;  ///< in bytes
  int width;                      ///< zero for rows of one plain value
  std::vector<int> rows;          ///< of each run

  template <class T>
  static DeviceArray of(const Buffer<T>& buffer, std::vector<int> rows, int width = 0,
                        int stride = 1) {
    return {Dtype::of<T>(),
            reinterpret_cast<std::byte*>(buffer.data()),
            sizeof(T) * buffer.per_run(),
            sizeof(T) * stride,
            width,
            std::move(rows)};
  }

  /// One member of a struct that each run has one of.
  template <class Member, class Struct>
  static DeviceArray member(const Buffer<Struct>& buffer, size_t offset) {
    return {Dtype::of<Member>(),
            reinterpret_cast<std::byte*>(buffer.data()) + offset,
            sizeof(Struct),
            sizeof(Member),
            0,
            std::vector<int>(buffer.runs(), 1)};
  }

  DeviceArray of_run(int run) const {
    return {dtype, data + run * run_stride, run_stride, row_stride, width, {rows[run]}};
  }
  NpyHeader header() const;
  /// Passes the rows on in blocks of a few megabytes.
  void download(Device& device,
                const std::function<void(int run, std::span<std::byte>)>& use) const;
  void upload(Device& device, const std::function<void(std::span<std::byte>)>& fill) const;
};

/// A block from DeviceArray::download, as what it holds.
template <class T>
std::span<T> values_in(std::span<std::byte> bytes) {
  return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

class State {
 public:
  virtual ~State() = default;

  virtual void operator()(const std::string& name, const DeviceArray& array) = 0;
  /// An array that belongs to no one run, and so to no digest.
  virtual void shared(const std::string& name, const DeviceArray& array) { (*this)(name, array); }
  virtual bool loading() const { return false; }
  /// Loaded values are checked with this before anything is indexed by them.
  virtual void require(bool condition, const std::string& what) {
    if (!condition) throw std::logic_error(what);
  }
};

/// For each run, a hash of all that `list` gives the State.
std::vector<std::string> digests(Device& device, int runs, const std::function<void(State&)>& list);
std::string file_digest(const fs::path& path);

}  // namespace ecotope
