#include <random>

#include "host/files/file.hpp"
#include "host/files/npy.hpp"
#include "host/files/rows.hpp"
#include "host/run/checkpoint.hpp"
#include "tests/support/fixtures.hpp"

namespace ecotope {
namespace {

class Files : public testing::Test {
 protected:
  std::vector<float> load(std::string_view contents, const char* name = "table.csv") const {
    return load_rows(folder.write(name, contents), {"solution", "genes", 2});
  }

  TemporaryFolder folder;
};

TEST_F(Files, TablesAsPeopleSaveThemGiveTheSameSolutions) {
  for (const char* table :
       {"0.5,-2\n3,0.125\n", "a,b\n0.5,-2\n3,0.125",
        "\xEF\xBB\xBFsolution_0,solution_1\r\n0.5,-2\r\n3,0.125\r\n",
        ",solution_0,solution_1,objective,index\n0,0.5,-2,9,4\n1,3,0.125,9,5\n",
        "note,Solution 1,SOLUTION_0\n\"a; b, c\",-2,0.5\nx;y, .125 ,+3\n",
        "sep=;\nsolution_0;solution_1\n0,5;-2\n3;0,125\n",
        "My elites\nExported,2027\n\nsolution_0,solution_1\n,\n0.5,-2,\n\n3,1.25e-1,\n,,\n",
        "Run 7, best two\n\nx\ty\n0.5\t-2\n3\t0.125\n",
        "# from savetxt\n  5.0e-01  -2.0e+00\n  3.0e+00   1.25e-01\n",
        "\"0.5\",\"-2\"\r\"3\",\"0.125\"\r"}) {
    EXPECT_THAT(load(table), testing::ElementsAre(0.5, -2, 3, 0.125)) << table;
  }
}

TEST_F(Files, BadTablesNameTheLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "holds no rows"},
      {"1,2\r\n\r\n3\r\n", "line 3: there are 1 values, but the problem has 2 genes"},
      {"1,2,3\n", "line 1: there are 3 values"},
      {"1,2o\n3,4\n", "line 1: \"2o\" in column 2 is not a number"},
      {"1,2\n,4\n", "line 2: column 1 is empty"},
      {"1,nan\n", "not a finite float32"},
      {"1,1e99\n", "not a finite float32"},
      {"1,234;2\n", "ambiguous"},
      {"0,5;2\n1.234;2\n", "line 2: \"1.234\" in column 1 is ambiguous"},
      {"solution_0,solution_1\n0,5,1,5\n", "line 2: there are 4 values, but the header has 2"},
      {"solution_0,solution_1,solution_2\n1,2,3\n", "3 solution columns, but the problem has 2"},
      {"solution_0,solution_2\n1,2\n", "before solution_2 is missing"},
      {"\xFF\xFE"
       "1",
       "UTF-16"}};
  for (const auto& [table, cause] : cases) {
    const char* contents = table;
    EXPECT_THAT([&] { load(contents); }, Refuses(cause)) << table;
  }
}

TEST_F(Files, AnNpyHeaderCannotPromiseMoreThanTheFileHolds) {
  const std::string data(16, '\0');
  EXPECT_EQ(load(NpyHeader{Dtype::of<float>(), {2, 2}}.encode() + data, "a.npy").size(), 4U);
  EXPECT_THAT(
      [&] {
        load(NpyHeader{Dtype::of<float>(), {1LL << 40, 2}}.encode() + data, "a.npy");
      },
      Refuses("holds 16 bytes of data"));
  EXPECT_THAT(
      [&] {
        load(NpyHeader{Dtype::of<float>(), {-2, -2}}.encode() + data, "a.npy");
      },
      Refuses("broken header"));
  EXPECT_THAT([&] { load("1,2\n3,4\n5,6\n7,8\n", "a.npy"); }, Refuses("not a NumPy"));
}

TEST_F(Files, AFailedWriteLeavesTheOldFile) {
  const fs::path path = folder.write("file", "old");
  const auto write_half = [](std::ostream& out) {
    out << "half" << std::flush;
    throw std::runtime_error("failure");
  };
  EXPECT_THROW(replace_text(path, write_half), std::runtime_error);
  EXPECT_EQ(read_text(path, 100), "old");
  EXPECT_FALSE(fs::exists(folder / "file.partial"));
}

TEST_F(Files, ADamagedCheckpointIsRefusedByNameOrLoadsUnharmed) {
  const auto device = make_cpu_device(1);
  const Config config = Config::load("tests/data/awkward/batch_of_one.json");
  Experiment original(config, *device);
  original.advance(10);
  save_checkpoint(folder / "good", original, {}, {});
  const std::string good = read_text(folder / "good", 1 << 20);

  std::mt19937 random(7);
  int refused = 0;
  for (int trial = 0; trial < 600; ++trial) {
    std::string bytes = good;
    const size_t at = random() % bytes.size();
    if (trial % 6 == 0) {
      bytes.resize(at);
    } else {
      bytes[at] = static_cast<char>(bytes[at] ^ 1 << random() % 8);
    }
    Experiment loaded(config, *device);
    try {
      load_checkpoint(folder.write("damaged.npz", bytes), loaded, {});
      // The zip format has fields, such as dates, that nothing reads.
      ASSERT_EQ(loaded.digests(), original.digests()) << at;
      ASSERT_EQ(loaded.metrics().history(0), original.metrics().history(0)) << at;
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), testing::HasSubstr("damaged.npz"));
      ++refused;
    }
  }
  EXPECT_GT(refused, 450);
}

}  // namespace
}  // namespace ecotope
