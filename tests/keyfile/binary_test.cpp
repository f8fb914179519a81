#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "expect.hpp"

namespace contend::bench {
namespace {

std::string npy(const std::string& descr, const std::string& shape, const std::string& elements,
                int version = 1, bool fortran = false) {
  const std::string header =
      fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': ({}), }}  \n", descr,
                  fortran ? "True" : "False", shape);
  std::string start = std::string("\x93NUMPY") + static_cast<char>(version) + '\0';
  start += bytes_of(std::vector{header.size()}).substr(0, version == 1 ? 2 : 4);
  return start + header + elements;
}

template <class T>
void check_round_trips(const std::string& code) {
  for (int seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(fmt::format("{}, seed {}", code, seed));
    Dice dice(seed);
    const std::size_t rows = 1 + dice.below(50), columns = 1 + dice.below(50);
    const std::string descr = dice.pick({"<", ">"}) + code;
    Keys keys(rows * columns);
    std::string elements;
    for (std::uint32_t& key : keys) {
      key = dice.below(1 << std::min(std::numeric_limits<T>::digits, 22));
      std::string bytes = bytes_of(std::vector{static_cast<T>(key)});
      if (descr[0] == '>') std::reverse(bytes.begin(), bytes.end());
      elements += bytes;
    }
    const std::string file = npy(fmt::format("'{}'", descr), fmt::format("{}, {}", rows, columns),
                                 elements, dice.pick({1, 2, 3}), dice.one_in(2));
    const Delivery how{dice.pick<std::size_t>({7, 1 << 16}), dice.one_in(2)};
    const KeyFile read = read_bytes(file, {}, how);
    ASSERT_EQ(keys_of(read), keys);
    ASSERT_EQ(read.format, fmt::format("NumPy {}, {} x {}", descr, rows, columns));
    ASSERT_EQ(read.bytes, code == "u1");
    ASSERT_EQ(keys_of(read_bytes(elements, with_dtype(descr), how)), keys);

    const std::size_t cut = 6 + dice.below(file.size() - 6);
    ASSERT_TRUE(mentions(error_of(file.substr(0, cut), {}, how),
                         fmt::format("offset {}: the file ends", cut)));
    ASSERT_TRUE(mentions(error_of(file + "x", {}, how),
                         fmt::format("offset {}: more bytes follow", file.size())));
  }
}

TEST(Binary, EveryTypeComesBackAndAWrongLengthIsAnError) {
  check_round_trips<std::uint8_t>("u1");
  check_round_trips<std::uint16_t>("u2");
  check_round_trips<std::uint32_t>("u4");
  check_round_trips<std::uint64_t>("u8");
  check_round_trips<std::int8_t>("i1");
  check_round_trips<std::int16_t>("i2");
  check_round_trips<std::int32_t>("i4");
  check_round_trips<std::int64_t>("i8");
  check_round_trips<float>("f4");
  check_round_trips<double>("f8");
}

TEST(Binary, AColumnComesBackInEitherOrder) {
  for (int seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const std::size_t rows = 1 + dice.below(40), columns = 1 + dice.below(12);
    const std::size_t column = dice.below(columns);
    const bool fortran = dice.one_in(2);
    std::vector<double> elements(rows * columns, 0.5);  // as weights beside the keys
    Keys keys;
    for (std::size_t row = 0; row < rows; ++row) {
      keys.push_back(dice.below(1000));
      elements[fortran ? column * rows + row : row * columns + column] = keys.back();
    }
    const std::string file =
        npy("'<f8'", fmt::format("{}, {}", rows, columns), bytes_of(elements), 1, fortran);
    const KeyOptions options = with_column(std::to_string(column + 1));
    const Delivery how{dice.pick<std::size_t>({1, 7, 1 << 16}), dice.one_in(2)};
    const KeyFile read = read_bytes(file, options, how);
    ASSERT_EQ(keys_of(read), keys);
    ASSERT_EQ(read.format, fmt::format("NumPy <f8, {} x {}, column {}", rows, columns, column + 1));
    ASSERT_EQ(notes_of(read).find("array.T") != std::string::npos, columns > rows);
    ASSERT_TRUE(mentions(error_of(file.substr(0, file.size() - 1), options, how), "file ends"));
  }
}

TEST(Binary, ABadColumnIsAnError) {
  const std::string huge = npy("'<u8'", "1, 2305843009213693952", "12345678");
  EXPECT_TRUE(mentions(error_of(huge, with_column("1"), {.piped = true}), "the limit is"));
  const std::string file = npy("'<f4'", "2, 2", bytes_of<float>({1, 2, 3, 0.5}));
  for (const char* column : {"0", "3", "dst"}) {
    EXPECT_TRUE(mentions(error_of(file, with_column(column)), "a number, here from 1 to 2"));
  }
  EXPECT_TRUE(
      mentions(error_of(file, with_column("2")), fmt::format("offset {}:", file.size() - 4)));
}

TEST(Binary, AHeaderMayBeSpelledInOtherWays) {
  const auto with_header = [](const std::string& header) {
    return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
           "ab";
  };
  EXPECT_EQ(keys_of(read_bytes(with_header(R"({"shape":(2),"descr":"u1","fortran_order":False})"))),
            (Keys{'a', 'b'}));
  for (const char* bad :
       {"{'descr':'u1','shape':(2,)}", "{'descr':'u1','fortran_order':0,'shape':(2,)}",
        "{'descr':'u1','fortran_order':False,'shape':(2,),'more':1}",
        "{'descr':'u1','fortran_order':False,'shape':(2x,)}", "{'descr':'u1"}) {
    EXPECT_TRUE(mentions(error_of(with_header(bad)), "header is damaged"));
  }
}

TEST(Binary, HalvesBoolsAndScalarsAreKeys) {
  const std::string halves = bytes_of<std::uint16_t>({0x8000, 0x3c00, 0x4700, 0x7bff});
  EXPECT_EQ(keys_of(read_bytes(npy("'<f2'", "4,", halves))), (Keys{0, 1, 7, 65504}));
  EXPECT_EQ(keys_of(read_bytes(npy("'|b1'", "2L,", {1, 0}))), (Keys{1, 0}));
  EXPECT_EQ(keys_of(read_bytes(npy("'|u1'", "", {9}))), Keys{9});
}

TEST(Binary, AFloatThatIsNoKeyIsAnErrorAtItsOffset) {
  for (const double bad : {0.5, 0x1p64, -0x1p64, HUGE_VAL, std::nan("")}) {
    EXPECT_TRUE(
        mentions(error_of(bytes_of<double>({1, bad}), with_dtype("f64", true)), "offset 8:"));
  }
  for (const std::uint16_t bad : {0x0001, 0x3800, 0x7c00, 0x7e00}) {
    EXPECT_TRUE(mentions(error_of(bytes_of(std::vector{bad}), with_dtype("f16")), "offset 0:"));
  }
}

TEST(Binary, DoubtsAreNoted) {
  const auto notes = [](const std::string& bytes, const char* dtype) {
    return notes_of(read_bytes(bytes, with_dtype(dtype, true)));
  };
  EXPECT_TRUE(mentions(notes(bytes_of<float>({0x1p24}), "f32"), "from 2^24 on"));
  EXPECT_EQ(notes(bytes_of<float>({0x1p24 - 1}), "f32"), "");
  EXPECT_TRUE(mentions(notes(npy("'|u1'", "1, 2", "ab", 1, true), ""), "Fortran order"));
  EXPECT_TRUE(mentions(notes("1\n2\n", "u8"), "starts like text"));
  EXPECT_TRUE(mentions(notes("\x1f\x8b\x08", "u8"), "starts like gzip"));
}

TEST(Binary, AHeaderThatCannotBeHonouredIsAnError) {
  EXPECT_TRUE(mentions(error_of(npy("'|u1'", "4294967296, 4294967296", "")), "the limit is"));
  EXPECT_TRUE(mentions(error_of(npy("'<u8'", "1073741824,", "")), "after 0 of the 1073741824"));
  EXPECT_TRUE(mentions(error_of(npy("'|u1'", "3, 0", "")), "no keys"));
  EXPECT_TRUE(mentions(error_of(npy("'|u1'", "-1,", "")), "header is damaged"));
  EXPECT_TRUE(mentions(error_of(npy("'|u1'", "1,", "a", 4)), "format 4.0"));
  EXPECT_TRUE(mentions(error_of(npy("'|O'", "1,", "a")), "type is '|O'"));
  EXPECT_TRUE(mentions(error_of(npy("[('a', '<u4')]", "1,", "abcd")), "structured"));
}

TEST(Binary, FlagsMustFitTheFile) {
  const std::string file = npy("'|u1'", "1,", "a");
  EXPECT_EQ(keys_of(read_bytes(file, with_dtype("UINT8"))), Keys{'a'});
  EXPECT_TRUE(mentions(error_of(file, with_dtype("<u8")), "says uint8, not uint64"));
  EXPECT_TRUE(mentions(error_of(file, with_column("1")), "needs an array of two dimensions"));
  KeyOptions raw_column = with_dtype("u8");
  raw_column.column = "1";
  EXPECT_TRUE(mentions(error_of("abc", raw_column), "not for raw binary"));
  EXPECT_TRUE(mentions(error_of("abc", with_dtype("u24")), "--dtype 'u24' is not one of"));
  EXPECT_TRUE(mentions(error_of("abc", with_dtype("u16")), "offset 2: the file ends inside"));
}

}  // namespace
}  // namespace contend::bench
