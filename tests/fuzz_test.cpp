// Damaged input is either refused or harmless. ./dev sanitize repeats these, and the stream goes
// on.
#include <random>

#include "host/engine/evaluator.hpp"
#include "host/files/file.hpp"
#include "host/files/npz.hpp"
#include "host/files/rows.hpp"
#include "host/run/checkpoint.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/small_configs.hpp"

namespace ecotope {
namespace {

size_t draw(size_t count) {
  static std::mt19937_64 random(1);
  return random() % count;
}

std::string mutated(std::string text) {
  constexpr const char* words[] = {
      "-1",     "0", "1e308", "nan", "inf",      "2147483648", "99999999999999999999",
      "1e-320", ",", ";",     "\"",  "\n",       "\r",         "#",
      "(",      ")", " ",     "'",   "\xff\xfe", "True"};
  for (size_t edits = 1 + draw(3); edits > 0 && !text.empty(); --edits) {
    const size_t at = draw(text.size()), kind = draw(8);
    if (kind < 2) text[at] = static_cast<char>(draw(256));
    if (kind == 2) text.erase(at, draw(draw(20) == 0 ? text.size() : 8));
    if (kind == 3) text.insert(at, text.substr(draw(text.size()), draw(40)));
    if (kind == 4) text[at] = static_cast<char>(text[at] ^ 1 << draw(8));
    if (kind > 4) text.replace(at, draw(4), words[draw(std::size(words))]);
  }
  return text;
}

class Fuzz : public testing::Test {
 protected:
  void fuzz(const std::string& name, const std::string& sample, int rounds,
            const std::function<void(const fs::path&)>& read) {
    read(folder.write(name, sample));
    int refused = 0;
    for (int round = 0; round < rounds; ++round) {
      try {
        read(folder.write(name, mutated(sample)));
      } catch (const InputError&) {
        ++refused;
      }
    }
    EXPECT_GT(refused, 0) << name;
  }

  TemporaryFolder folder;
  std::unique_ptr<Device> device = make_cpu_device(1);
};

TEST_F(Fuzz, Mazes) {
  std::string walls = "60\n20 20 0\n180 20\n";
  for (int i = 0; i < 60; ++i)
    walls += std::to_string(3 * i) + " 0 " + std::to_string(3 * i + 3) + " " +
             std::to_string(i % 7) + "\n";
  const std::pair<std::string, std::string> samples[] = {
      {"maze", "1 30 2 # walls\n20 20 0\n180 20\n0 0\n100 0 100 80\n0,0,200,0\n"},
      {"maze", walls},
      {"grid_maze", "...G...\n.#####.\n.#.S.#.\n.......\n"}};
  for (const auto& [problem, sample] : samples) {
    fuzz("maze.txt", sample, 200, [&, name = problem](const fs::path& file) {
      const Config config = Config::parse(R"({"problem": {"steps": 5}})")
                                .set("problem.name=" + name)
                                .set("problem.map=" + file.string());
      const Evaluator evaluate(config, *device);
      evaluate(std::vector<float>(evaluate.problem().dim(), 1));
    });
  }
}

TEST_F(Fuzz, ArraysAndTables) {
  const NpyHeader header{Dtype::of<float>(), {3, 2}};
  const std::string values(24, '@');
  NpzWriter::save(folder / "clean.npz", [&](NpzWriter& file) {
    file.begin("solution", header);
    file.write(std::as_bytes(std::span(values)));
  });
  const auto read = [](const fs::path& file) {
    EXPECT_EQ(load_rows(file, {"solution", "genes", 2}).size() % 2, 0);
  };
  fuzz("rows.npy", header.encode() + values, 1000, read);
  fuzz("rows.npz", read_text(folder / "clean.npz", 10000), 1000, read);
  fuzz("rows.csv", "Title\nsolution_0;\"solution_1\";note\n1,5;2;a\n\n3;4e2;\"b\"\n", 1000, read);
}

/// Saves a state in which one value is wrong, as only a fault or a forger would: its checksums
/// hold.
class Forger final : public State {
 public:
  Forger(NpzWriter& file, Device& device, size_t victim)
      : file_(file), device_(device), victim_(victim) {}

  void operator()(const std::string& name, const DeviceArray& array) override {
    std::vector<std::byte> bytes = array.values<std::byte>(device_);
    if (arrays++ == victim_ && !bytes.empty()) {
      constexpr double wrong[] = {-1,   0,     1,     3,
                                  70,   1000,  -2e9,  2e9,
                                  4e18, -4e18, 1e300, std::numeric_limits<double>::quiet_NaN()};
      const bool whole = array.dtype.kind != 'f';
      const double value = wrong[draw(std::size(wrong) - (whole ? 2 : 0))];
      const auto single = static_cast<float>(value);
      const i64 integer = whole ? static_cast<i64>(value) : 0;
      const size_t size = array.dtype.bytes;
      const void* source = whole       ? static_cast<const void*>(&integer)
                           : size == 4 ? static_cast<const void*>(&single)
                                       : &value;
      std::memcpy(&bytes[size * draw(1 + draw(bytes.size() / size))], source, size);
      forged = name + " = " + std::to_string(value);
    }
    file_.begin(name, array.header());
    file_.write(bytes);
  }

  size_t arrays = 0;
  std::string forged;

 private:
  NpzWriter& file_;
  Device& device_;
  size_t victim_;
};

TEST_F(Fuzz, Checkpoints) {
  int refused = 0;
  for (const Config& config : small_configs()) {
    Experiment original(config, *device);
    original.advance(1);
    original.advance(2);
    save_checkpoint(folder / "clean.npz", original, {}, {});
    NpzReader clean(folder / "clean.npz");
    for (size_t round = 0, arrays = 1; round < 4; ++round) {
      std::string forged;
      NpzWriter::save(folder / "forged.npz", [&](NpzWriter& file) {
        for (const char* name :
             {"checkpoint.json", "metrics/rows.npy", "metrics/history.npy", "metrics/current.npy"})
          file.add_text(name, clean.text(name));
        Forger forger(file, *device, draw(arrays));
        original.state(forger);
        std::tie(arrays, forged) = std::tie(forger.arrays, forger.forged);
      });
      SCOPED_TRACE(config.source().string() + ": " + forged);
      try {
        Experiment resumed(config, *device);
        load_checkpoint(folder / "forged.npz", resumed, {});
        resumed.advance(2);
      } catch (const InputError&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace ecotope
