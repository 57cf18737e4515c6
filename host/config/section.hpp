// Reading a config. A part declares each parameter once, in a `parameters(visit)` function; from
// that come parsing, range checks, the filled-in config.json and `ecotope list`.
#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/config/config.hpp"
#include "kernels/core/types.hpp"

namespace ecotope {

inline constexpr double no_limit = std::numeric_limits<double>::infinity();

/// [lower, upper] in a config, where null leaves a side open.
struct Range {
  double lower = -no_limit;
  double upper = no_limit;

  static Range empty() { return {no_limit, -no_limit}; }
  Range hull(const Range& other) const {
    return {std::min(lower, other.lower), std::max(upper, other.upper)};
  }
  double uniform_variance() const { return (upper - lower) * (upper - lower) / 12; }
  bool operator==(const Range&) const = default;
};

/// A list that may be written as one value for all its items.
template <class T>
struct OneOrMany {
  std::vector<T> values;
  bool is_list = false;  ///< as the config gave it
};

/// A file that the config names. The run folder keeps a copy, so that it stands alone.
struct InputFile {
  fs::path path;            ///< empty if there is none
  const char* in_folder{};  ///< the file to take if the path is a folder
};

struct CopiedInput {
  fs::path original;
  fs::path copy;  ///< within the run folder
};

struct Declaration {
  std::string key, default_value, allowed, help;
};

class Parameters;

/// One JSON object of a config. Copies refer to the same one.
class Section {
 public:
  /// An empty config, from which every parameter takes its default.
  Section();
  explicit Section(const Config& config);

  /// Overwrites the defaults in `options` with what the config gives, and refuses unknown keys.
  template <class Options>
  Options read(Options options) const {
    visit([&](Parameters& parameters) { options.parameters(parameters); });
    return options;
  }
  /// The same, but leaves unknown keys to a later `read`.
  template <class Options>
  Options read_some(Options options) const;
  bool has(const char* key) const;
  std::vector<Declaration> visit(const std::function<void(Parameters&)>& declare) const;

  /// The position of this section's "name" among `names`. No fallback makes the name required.
  size_t choose(const std::vector<std::string>& names, const char* fallback = nullptr) const;
  /// Records a default that depends on other parameters.
  void fill(const char* key, i64 value) const;
  [[noreturn]] void fail(const std::string& key, const std::string& message) const;

  /// The list at its full size.
  template <class T>
  std::vector<T> expand(const char* key, const OneOrMany<T>& list, size_t size) const {
    if (list.values.size() == 1) return std::vector<T>(size, list.values.front());
    if (list.values.size() != size) {
      fail(key, "needs one value or " + std::to_string(size) + ", not " +
                    std::to_string(list.values.size()));
    }
    return list.values;
  }

  /// Of the whole config, as far as it has been read.
  std::string filled_json() const;
  const std::vector<CopiedInput>& inputs() const;
  /// Empty if it was not given.
  std::string text(Text parameter) const;

 private:
  friend class Parameters;
  struct Document;

  Section child(const std::string& key) const;

  std::shared_ptr<Document> document_;
  std::string pointer_;  ///< a JSON pointer
};

/// The visitor that parameters are declared to. The value it is given is the default.
class Parameters {
 public:
  explicit Parameters(Section section) : section_(std::move(section)) {}

  /// For the types that section.cpp lists. Limits apply to each number in a list.
  template <class T>
  void operator()(const char* key, T& value, const char* help, double lowest = -no_limit,
                  double highest = no_limit);

  template <int Capacity>
  void operator()(const char* key, IntList<Capacity>& list, const char* help, double lowest,
                  double highest) {
    std::vector<int> values(list.values, list.values + list.size);
    (*this)(key, values, help, lowest, highest);
    if (values.size() > Capacity) {
      section_.fail(key, "takes at most " + std::to_string(Capacity) + " values");
    }
    list.size = 0;
    for (const int value : values) list.values[list.size++] = value;
  }

  /// `index` counts into `names`, which are separated by spaces.
  void choice(const char* key, int& index, const char* help, const char* names);
  /// A list of some of `names`; bit i of `chosen` stands for the i-th.
  void flags(const char* key, u32& chosen, const char* help, const char* names);
  void operator()(const char* key, Text& text, const char* help);
  /// One of `names`, or else a file: `source.file` then counts into Section::inputs.
  void file(const char* key, FileOrName& source, const char* help, const char* names = "");
  /// A list of objects, which is empty by default.
  void each(const char* key, const char* help, const std::function<void(Parameters&)>& declare);
  void require(bool condition, const char* key, const char* message) const {
    if (!condition) section_.fail(key, message);
  }
  /// For a parameter that takes either of two types.
  bool is_text(const char* key) const;
  bool is_number(const char* key) const;
  void operator()(const char* key, InputFile& file, const char* help);
  void operator()(const char* key, Section& section, const char* help);
  /// Left out, it is one section of defaults.
  void operator()(const char* key, std::vector<Section>& sections, const char* help);

  const std::vector<Declaration>& declarations() const { return declarations_; }

 private:
  Section section_;
  std::vector<Declaration> declarations_;
};

template <class Options>
Options Section::read_some(Options options) const {
  Parameters parameters(*this);
  options.parameters(parameters);
  return options;
}

}  // namespace ecotope
