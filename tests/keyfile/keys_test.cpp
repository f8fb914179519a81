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

KeyOptions ignoring(std::vector<std::string> keys, KeyOptions options = {}) {
  options.ignore = std::move(keys);
  return options;
}

TEST(Ignore, LeavesTheKeysOutOfTheBinsAndTheProfile) {
  // The later 5 is a bare line inside the span so far, which the text reader takes on a fast path.
  const KeyFile file =
      read_bytes("3\n-100\n9\n5\n3\n-1e2\n700\n", ignoring({"-100", "5", "700", "+5"}));
  EXPECT_EQ(keys_of(file), (Keys{3, 9, 3}));
  EXPECT_EQ(file.bins, 10);
  EXPECT_EQ(file.profile.count, 3);
  EXPECT_EQ(file.profile.min, "3");
  EXPECT_EQ(file.ignored, 4);
  EXPECT_EQ(file.ignored_keys, (std::vector<std::string>{"-100", "5", "700"}));
}

TEST(Ignore, WorksInTablesAndBinaryFiles) {
  const auto kept = [](const std::string& bytes, const char* key, const KeyOptions& options) {
    return keys_of(read_bytes(bytes, ignoring({key}, options)));
  };
  EXPECT_EQ(kept("a,b\n-1,2\n4,-1\n5,0\n", "-1", with_column("b")), (Keys{2, 0}));
  EXPECT_EQ(kept(bytes_of<std::int8_t>({2, -100, 0}), "-100", with_dtype("i8")), (Keys{2, 0}));
  EXPECT_EQ(kept(bytes_of<float>({2, -1, 0}), "-1", with_dtype("f32")), (Keys{2, 0}));
  EXPECT_EQ(
      kept(bytes_of<std::uint64_t>({2, UINT64_MAX, 0}), "18446744073709551615", with_dtype("u64")),
      (Keys{2, 0}));
}

TEST(Ignore, ComesBeforeBinsAndRenumbering) {
  EXPECT_EQ(keys_of(read_bytes("3\n9\n", ignoring({"9"}, with_bins(9)))), Keys{3});
  EXPECT_EQ(keys_of(read_bytes("70\n-100\n-5\n", ignoring({"-100"}, renumbering()))), (Keys{1, 0}));
}

TEST(Ignore, AKeyThatNeverOccursGetsANote) {
  EXPECT_EQ(notes_of(read_bytes("3\n4\n", ignoring({"4", "-1"}))), "--ignore -1 matches no key\n");
}

TEST(Ignore, RefusalsNameTheFlag) {
  EXPECT_TRUE(mentions(error_of("3\n-100\n"), "--ignore -100 leaves"));
  EXPECT_TRUE(mentions(error_of("-100\n-1\n", ignoring({"-100"})), "line 2: the key -1 is"));
  EXPECT_TRUE(mentions(error_of("-1\n-1\n", ignoring({"-1"})), "no keys but ignored ones"));
  for (const char* flag : {"", "pad", "1.5", "1,2", "18446744073709551616"})
    EXPECT_TRUE(mentions(error_of("3\n", ignoring({flag})), "is not one whole number")) << flag;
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
