#pragma once

#include "host/engine/memory.hpp"
#include "host/engine/problem_info.hpp"

namespace ecotope {

// Not included: a user's header may define them itself.
namespace problems {
struct MazeMap;
struct GridMap;
struct RegressionData;
}  // namespace problems

/// A ProblemSetup that also reads a problem's files into tables on the device, and owns those.
class ProblemLoader : public ProblemSetup {
 public:
  ProblemLoader(ProblemInfo& info, Section section, Device& device)
      : ProblemSetup(info), section_(std::move(section)), device_(device) {}

  /// Records a default that came from a file.
  void fill(const char* key, i64 value) const { section_.fill(key, value); }

  /// Refuses what the driver cannot take.
  void check(bool can_change) const;

  /// A copy that evaluations can read.
  template <class T>
  const T* table(const T* values, size_t count) {
    const auto bytes = std::as_bytes(std::span(values, count));
    return reinterpret_cast<const T*>(
        tables_.emplace_back(device_, std::vector(bytes.begin(), bytes.end())).data());
  }
  /// The rows of a CSV or .npy file, each of `width` numbers.
  NumberTable numbers(FileOrName source, int width);

  /// These two declare the final position as the measures. `built_in` is the text to take if
  /// `source` is no file.
  problems::MazeMap maze(FileOrName source, const char* built_in, double sensor_range);
  problems::GridMap grid_map(FileOrName source, const char* built_in);
  /// Also has solutions printed as formulas.
  problems::RegressionData regression(FileOrName source, Text target, u32 functions,
                                      bool constants);

 private:
  std::pair<std::string, fs::path> text_of(FileOrName source, const char* built_in) const;

  template <class T>
  const T* table(const std::vector<T>& values) {
    return table(values.data(), values.size());
  }

  Section section_;
  Device& device_;
  std::vector<Buffer<std::byte>> tables_;
};

}  // namespace ecotope
