#include <numeric>
#include <random>

#include "kernels/core/team.hpp"
#include "tests/support/checking_device.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/probes.hpp"

namespace ecotope {
namespace {

class Devices : public OnEachDevice {
 protected:
  static constexpr int runs = 3;

  static std::vector<int> sizes() {
    std::vector<int> all(std::begin(awkward_sizes), std::end(awkward_sizes));
    all.insert(all.end(), {3000, 20000});  // CUDA sorts each in another way
    return all;
  }

  template <class T>
  std::vector<T> random_values(int count, int below) {
    std::vector<T> values(i64{runs} * count);
    for (T& value : values) value = static_cast<T>(random_() % below);
    return values;
  }

  /// Through a recording, as in a run.
  template <class Operation>
  void execute(const Operation& operation, int count) const {
    const auto workspace =
        on_device(std::vector<std::byte>(device().workspace_bytes({runs, count})));
    device()
        .record([&] {
          device().execute(operation, {runs, count}, workspace.data());
        })
        ->replay(1);
  }

 private:
  std::mt19937 random_{3};
};

TEST_P(Devices, ARecordingCallsEachItemOnceForEachReplay) {
  for (const int run_count : {1, 3, 13}) {
    for (const int count : awkward_sizes) {
      const auto values = on_device(std::vector<i64>(i64{run_count} * count));
      AddToEach kernel{{values.data(), count}, 10};
      const auto recording = device().record([&] { launch(device(), kernel, {run_count, count}); });
      kernel.amount = 1000;
      launch(device(), kernel, {run_count, count});
      recording->replay(3);
      const std::vector<i64> result = values.download();
      for (size_t i = 0; i < result.size(); ++i) ASSERT_EQ(result[i], 1030 + 4 * (i / count));
    }
  }
}

TEST_P(Devices, TeamsSumInTheFixedOrderAndSelectInOrder) {
  for (const int count : sizes()) {
    std::vector<double> values = random_values<double>(count, 1000);
    for (double& value : values) value = value / 7 - 70;
    const auto input = on_device(values);
    const auto sums = on_device(std::vector<double>(runs));
    const auto lists = on_device(std::vector<int>(i64{runs} * (count + 1)));
    launch(device(), UseTeam{{input.data(), count}, count, sums.data(), {lists.data(), count + 1}},
           {runs, 1, count * 8});
    std::vector<int> wanted(lists.per_run());
    for (int run = 0; run < runs; ++run) {
      std::vector<double> partial(team_size);
      int* list = &wanted[i64{run} * (count + 1)];
      for (int i = 0; i < count; ++i) {
        const double value = values[(run + 1) * count - 1 - i];
        partial[i % team_size] += value;
        if (value > 0) list[++list[0]] = i;
      }
      for (int i = team_size - 1; i > 0; --i) partial[i - std::bit_floor<u32>(i)] += partial[i];
      EXPECT_EQ(sums.download()[run], partial[0]);
    }
    EXPECT_EQ(lists.download(), wanted);
  }
}

TEST_P(Devices, ScanAndCompactionKeepToTheirRun) {
  for (const int count : sizes()) {
    const std::vector<int> flags = random_values<int>(count, 2);
    std::vector<int> sums(flags.size()), indices(flags.size()), totals(runs);
    for (int i = 0; i < std::ssize(flags); ++i) {
      sums[i] = totals[i / count];
      if (flags[i] != 0) indices[i / count * count + totals[i / count]++] = i % count;
    }
    const auto in = on_device(flags), scanned = on_device(flags);
    const auto chosen = on_device(std::vector<int>(flags.size()));
    const auto selected = on_device(std::vector<int>(runs, -1));
    execute(ExclusiveScan{in.data(), scanned.data()}, count);
    execute(Compaction{in.data(), chosen.data(), selected.data()}, count);
    EXPECT_EQ(scanned.download(), sums);
    EXPECT_EQ(chosen.download(), indices);
    EXPECT_EQ(selected.download(), totals);
  }
}

TEST_P(Devices, SortIsStable) {
  for (const int count : sizes()) {
    for (const int shift : {0, 20, 54}) {
      std::vector<u64> keys = random_values<u64>(count, 1000);
      for (u64& key : keys) key <<= shift;
      std::vector<int> order(keys.size());
      std::iota(order.begin(), order.end(), 0);
      const auto in = on_device(keys), out = on_device(keys);
      const auto values = on_device(order), sorted_values = on_device(order);
      const std::vector<int> counts{count, count / 2, 0};
      const auto used = on_device(counts);
      execute(SortByKey{in.data(), values.data(), out.data(), sorted_values.data(), used.data(),
                        shift + 10},
              count);

      const std::vector<u64> sorted_keys = out.download();
      const std::vector<int> sorted = sorted_values.download();
      for (int run = 0; run < runs; ++run) {
        const int first = run * count;
        std::ranges::stable_sort(std::span(order).subspan(first, counts[run]), {},
                                 [&](int i) { return keys[i]; });
        for (int i = first; i < first + counts[run]; ++i) {
          ASSERT_EQ(std::pair(sorted_keys[i], sorted[i]), std::pair(keys[order[i]], order[i]));
        }
      }
    }
  }
}

ECOTOPE_ON_EACH_DEVICE(Devices);

class PlantedFaults : public testing::Test {
 protected:
  static auto Reports(const char* fault) {
    return testing::ThrowsMessage<std::logic_error>(testing::HasSubstr(fault));
  }

  std::unique_ptr<Device> device = make_checking_device();
  Buffer<int> values{*device, std::vector<int>(101)};
};

TEST_F(PlantedFaults, ItemsThatDependOnOrder) {
  launch(*device, FaultyItems{values.data()}, {1, 100});
  EXPECT_NE(values.download().back(), 100);
}

TEST_F(PlantedFaults, ATeamLoopThatDependsOnOrder) {
  launch(*device, FaultyTeam{Fault::order_in_team, values.data(), 100}, {});
  EXPECT_NE(values.download().back(), 100);
}

TEST_F(PlantedFaults, ScratchThatWasNeverWritten) {
  launch(*device, FaultyTeam{Fault::unwritten_scratch, values.data(), 100}, {1, 1, 400});
  EXPECT_EQ(values.download().back(), -1);
}

TEST_F(PlantedFaults, LaunchesThatCudaWouldRefuse) {
  int on_host[2] = {};
  const FaultyTeam team{Fault::order_in_team, values.data(), 1};
  EXPECT_THAT([&] { launch(*device, FaultyItems{on_host}, {}); }, Reports("host pointer"));
  EXPECT_THAT([&] { launch(*device, team, {1, 1, 228 * 1024}); }, Reports("shared memory"));
  EXPECT_THAT([&] { launch(*device, team, {1 << 16, 1 << 16}); }, Reports("grid"));
}

TEST_F(PlantedFaults, HostWorkInsideAChunk) {
  EXPECT_THAT([&] { device->record([&] { values.download(); }); }, Reports("copy while recording"));
  EXPECT_THAT([&] { device->record([&] { device->allocate(8); }); }, Reports("allocation while"));
}

TEST_F(PlantedFaults, BadAccesses) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(*static_cast<volatile int*>(values.data()) = 1, "");
  EXPECT_DEATH((launch(*device, FaultyItems{values.data()}, {1, 101}), values = {}),
               "past the end");
}

}  // namespace
}  // namespace ecotope
