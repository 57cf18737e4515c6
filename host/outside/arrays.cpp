#include "host/outside/arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/error.hpp"

namespace ecotope {
namespace {

constexpr i64 max_rows = 1 << 26;

[[noreturn]] void refuse(const char* name, const InputArray& array, const std::string& rows,
                         int columns) {
  const std::string wanted =
      columns == 1 ? fmt::format("({},)", rows) : fmt::format("({}, {})", rows, columns);
  if (!array.given())
    throw InputError(fmt::format("{} is missing; it must have the shape {}", name, wanted));
  throw InputError(fmt::format("{} has the shape ({}{}), but must have {}", name,
                               fmt::join(array.shape, ", "), array.shape.size() == 1 ? "," : "",
                               wanted));
}

bool has_columns(const std::vector<i64>& shape, int columns) {
  return shape.size() == 2 ? shape[1] == columns
                           : shape.size() == 1 && (columns == 1 || shape[0] == 0);
}

}  // namespace

int InputArray::require_columns(const char* name, int columns) const {
  if (!has_columns(shape, columns)) refuse(name, *this, "rows", columns);
  if (shape[0] > max_rows) throw InputError(fmt::format("{} has over {} rows", name, max_rows));
  return static_cast<int>(shape[0]);
}

void InputArray::require_shape(const char* name, i64 rows, int columns) const {
  if (columns == 0 && !given()) return;
  if (columns == 0 && !has_columns(shape, 0))
    throw InputError(fmt::format("{} are given, but the problem has no measure_ranges", name));
  if (!has_columns(shape, columns) || shape[0] != rows)
    refuse(name, *this, std::to_string(rows), columns);
}

bool Gateway::reaches(bool on_gpu) const {
  if (on_gpu && device_.backend() != Backend::gpu)
    throw InputError(
        "an array is on the GPU, but the device is cpu; choose cuda, or move the array");
  return on_gpu || device_.shares_host_memory();
}

std::byte* Gateway::staging(size_t bytes) {
  if (staging_.per_run() < static_cast<i64>(bytes)) {
    Memory memory(device_);
    const Buffer<std::byte> larger(memory, 1, static_cast<i64>(bytes));
    memory.commit();
    staging_ = larger;
  }
  return staging_.data();
}

Strided Gateway::read(const InputArray& array) {
  if (array.shape.empty() || std::ranges::min(array.shape) == 0) return {};
  Strided values = array.values;
  if (reaches(array.on_gpu)) return values;
  constexpr i64 sizes[] = {4, 8, 2, 2, 1, 2, 4, 8, 1, 2, 4, 8};
  const i64 size = sizes[static_cast<int>(values.element)];
  const i64 down = (array.shape[0] - 1) * values.row_stride * size;
  const i64 across =
      array.shape.size() > 1 ? (array.shape[1] - 1) * values.column_stride * size : 0;
  const i64 before = -std::min<i64>(down, 0) - std::min<i64>(across, 0);
  const auto bytes = static_cast<size_t>(std::abs(down) + std::abs(across) + size);
  std::byte* copy = staging(bytes);
  device_.upload(copy, static_cast<const std::byte*>(values.data) - before, bytes);
  values.data = copy + before;
  return values;
}

void Gateway::write(OutputArray array, size_t bytes, const std::function<void(void*)>& launch) {
  if (bytes == 0) return;
  if (reaches(array.on_gpu)) {
    launch(array.data);
    return device_.synchronize();
  }
  launch(staging(bytes));
  device_.download(array.data, staging_.data(), bytes);
}

}  // namespace ecotope
