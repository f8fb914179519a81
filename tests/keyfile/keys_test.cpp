// Bins, limits and real files.
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "expect.hpp"

namespace contend::bench {
namespace {

KeyOptions with_bins(std::int64_t bins, bool renumber = false) {
  KeyOptions options;
  options.bins = bins;
  options.renumber = renumber;
  return options;
}

TEST(Bins, DefaultToTheGreatestKeyPlusOneInTheNarrowestType) {
  EXPECT_EQ(read_bytes("3\n255\n").bins, 256);
  EXPECT_EQ(read_bytes("3\n255\n").keys.index(), 0);
  EXPECT_EQ(read_bytes("255\n256\n").keys.index(), 1);
  EXPECT_EQ(read_bytes("65536\n").keys.index(), 2);
}

TEST(Bins, AnExplicitNumberBindsEveryKey) {
  EXPECT_EQ(read_bytes("3\n9\n", with_bins(64)).bins, 64);
  EXPECT_EQ(keys_of(read_bytes("100000000\n", with_bins(kMostBins))), Keys{100'000'000});
  EXPECT_TRUE(
      mentions(error_of("3\n9\n", with_bins(9)), "line 2: the key 9 is not below --bins 9"));
  EXPECT_TRUE(mentions(error_of("3\n9\n", with_bins(1, true)), "2 distinct keys do not fit"));
  EXPECT_TRUE(mentions(error_of("3\n", with_bins(0)), "not between 1 and"));
  EXPECT_TRUE(mentions(error_of("3\n", with_bins(kMostBins + 1)), "not between 1 and"));
}

TEST(Bins, SparseOrNegativeKeysAreProfiledButNeedRenumbering) {
  KeyOptions profile_only;
  profile_only.need_bins = false;
  for (const char* text : {"1\n-1\n1\n", "1\n4194304\n1\n", "1\n99999999999\n1\n"}) {
    EXPECT_TRUE(mentions(error_of(text), "--renumber"));
    const KeyFile file = read_bytes(text, profile_only);
    EXPECT_EQ(file.profile.distinct, 2);
    EXPECT_EQ(keys_of(file), Keys{});
    EXPECT_TRUE(mentions(notes_of(file), "--renumber"));
  }
}

class Files : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path); }

  static std::string error_at(const std::string& where) {
    KeyOptions options = with_dtype("u8");
    options.path = where;
    try {
      return read_keys(options, {}).format;
    } catch (const BadKeys& error) {
      return error.what();
    }
  }

  void make_zeros(std::uintmax_t size) const {
    std::ofstream(path).close();
    std::filesystem::resize_file(path, size);
  }

  const std::string path = testing::TempDir() + "contend_keys_" + std::to_string(getpid());
};

TEST_F(Files, WhatCannotBeReadIsNamed) {
  EXPECT_EQ(error_at(path), path + ": No such file or directory");
  EXPECT_EQ(error_at("."), ".: it is a folder");
  make_zeros(kMostKeys + 1);
  EXPECT_TRUE(mentions(error_at(path), path + ": more keys than the limit"));
}

TEST_F(Files, APipeReadsAsAFileDoes) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  ASSERT_EQ(write(ends[1], "4\n2", 3), 3);
  close(ends[1]);
  KeyOptions options;
  options.path = "/dev/fd/" + std::to_string(ends[0]);
  EXPECT_EQ(keys_of(read_keys(options, {})), (Keys{4, 2}));
  close(ends[0]);
}

TEST_F(Files, LongWorkReportsRisingProgress) {
  make_zeros(1 << 24);
  KeyOptions options = with_dtype("u64");
  options.path = path;
  std::vector<double> fractions;
  read_keys(options, [&](const char*, double fraction) { fractions.push_back(fraction); });
  EXPECT_EQ(fractions, (std::vector{0.25, 0.5, 0.75, 1.0}));
}

}  // namespace
}  // namespace contend::bench
