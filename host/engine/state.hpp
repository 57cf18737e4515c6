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
  int width;                      ///< values in a row
  std::vector<int> rows;          ///< of each run
  bool flat = true;               ///< each row is one plain value

  template <class T>
  static DeviceArray of(const Buffer<T>& buffer, std::vector<int> rows, int width = 0,
                        int stride = 1) {
    return {Dtype::of<T>(),
            reinterpret_cast<std::byte*>(buffer.data()),
            sizeof(T) * buffer.per_run(),
            sizeof(T) * stride,
            std::max(width, 1),
            std::move(rows),
            width == 0};
  }

  /// Rows without padding, which may be of width zero.
  template <class T>
  static DeviceArray table(const Buffer<T>& buffer, std::vector<int> rows, int width) {
    DeviceArray array = of(buffer, std::move(rows), width, width);
    array.width = width;
    array.flat = false;
    return array;
  }

  /// All of it.
  template <class T>
  static DeviceArray of(const Buffer<T>& buffer) {
    return of(buffer, std::vector(buffer.runs(), static_cast<int>(buffer.per_run())));
  }

  /// Structs that hold nothing but `Member`s, as rows.
  template <class Member, class Struct>
  static DeviceArray records(const Buffer<Struct>& buffer) {
    return {Dtype::of<Member>(),
            reinterpret_cast<std::byte*>(buffer.data()),
            sizeof(Struct) * buffer.per_run(),
            sizeof(Struct),
            static_cast<int>(sizeof(Struct) / sizeof(Member)),
            std::vector(buffer.runs(), static_cast<int>(buffer.per_run())),
            false};
  }

  /// One member of a struct that each run has one of.
  template <class Member, class Struct>
  static DeviceArray member(const Buffer<Struct>& buffer, size_t offset) {
    return {Dtype::of<Member>(),
            reinterpret_cast<std::byte*>(buffer.data()) + offset,
            sizeof(Struct),
            sizeof(Member),
            1,
            std::vector<int>(buffer.runs(), 1)};
  }

  DeviceArray of_run(int run) const {
    return {dtype, data + run * run_stride, run_stride, row_stride, width, {rows[run]}, flat};
  }
  DeviceArray of_row(int run, int row) const {
    return {dtype, data + run * run_stride + row * row_stride, run_stride, row_stride, width, {1},
            flat};
  }
  NpyHeader header() const;
  /// Passes the rows on in blocks of a few megabytes.
  void download(Device& device,
                const std::function<void(int run, std::span<std::byte>)>& use) const;
  void upload(Device& device, const std::function<void(std::span<std::byte>)>& fill) const;
  template <class T>
  std::vector<T> values(Device& device) const;
};

/// A block from DeviceArray::download, as what it holds.
template <class T>
std::span<T> values_in(std::span<std::byte> bytes) {
  return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

template <class T>
std::vector<T> DeviceArray::values(Device& device) const {
  std::vector<T> all;
  download(device, [&](int /*run*/, std::span<std::byte> bytes) {
    all.insert(all.end(), values_in<T>(bytes).begin(), values_in<T>(bytes).end());
  });
  return all;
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

/// Puts a prefix before the names of a part that occurs more than once.
class Within final : public State {
 public:
  Within(State& whole, std::string prefix) : whole_(whole), prefix_(std::move(prefix)) {}

  void operator()(const std::string& name, const DeviceArray& array) override {
    whole_(prefix_ + name, array);
  }
  void shared(const std::string& name, const DeviceArray& array) override {
    whole_.shared(prefix_ + name, array);
  }
  bool loading() const override { return whole_.loading(); }
  void require(bool condition, const std::string& what) override {
    whole_.require(condition, what);
  }

 private:
  State& whole_;
  std::string prefix_;
};

/// For each run, a hash of all that `list` gives the State.
std::vector<std::string> digests(Device& device, int runs, const std::function<void(State&)>& list);
std::string text_digest(std::string_view text);
std::string file_digest(const fs::path& path);

}  // namespace ecotope
