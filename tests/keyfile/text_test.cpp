#include "expect.hpp"

namespace contend::bench {
namespace {

struct Sample {
  std::string text, column, mention;
};

TEST(Text, OddFilesGiveTheirKeysAndSayWhatWasPassedOver) {
  const std::vector<Sample> samples{
      {"Run 5\n\nkey\n7\n8\n", "", "title (line 1: 'Run 5')"},
      {"key\n7\n\n\n8\n", "", "empty (2 rows, the first on line 3)"},
      {"sep=;\na;b\n1,5;7,0\n2,5;8,00\n", "b", "delimiter (line 1"},
      {"# src dst\n1 7\n2 8\n", "DST", "comment (line 1"},
      {"#src,dst\n7,1\n8,2\n", "src", "header (line 1"},
      {"2019,2020\n1,7\n2,8\n", "2020", "header (line 1: '2019,2020')"},
      {"id,2019\n1,7\n2,8\n", "2", "header (line 1"},
      {",0\n0,7\n1,8\n", "0", "header (line 1"},
      {",0,1\n0,7,1\n1,8,1\n", "2", "header (line 1"},
      {"id,1\n7,0\n8,0\n", "1", "the one named 1 is number 2"},
      {"a,A\n1,7\n2,8\n", "A", "header (line 1"},
      {"Größe;n\n7;1\n8;1\n", "GRÖßE", "'Größe;n'"},
      {"caf\xe9;n\n7;1\n8;1\n", "1", "'caf\ufffd;n'"},
      {"Titl\xe9\n\x80;Key\nZo\xeb;7\n\x93x\x94;8\n", "key", "'\ufffd;Key'"},
      {"Gr\xf6\xdf\n7\n8\n", "", "'Gr\ufffd\ufffd'"},
      {"a/../\\\"\u009b\U0001f511//\n7\n8\n", "", "'a/../\\\"?\U0001f511//'"},
      {"\xef\xbb\xbf"
       "7,a\n8,caf\xe9\n",
       "1", "no header"},
      {"a\x1b[2J\n7\n8\n", "", "'a?[2J'"},
      {std::string("\xff\xfe\x37\0\n\0#\0 \0\1\0\n\0\x38\0", 16), "", "comment (line 2: '# ?')"},
      {std::string("\0\0\xfe\xff\0\0\0\x37\0\0\0\n\0\0\0\n\0\0\0\x38", 20), "", "empty (line 2)"},
      {"Title,,\n,,\n,key,\n,7,\n,8,\n", "", "title (line 1"},
      {"ann,7\nbob,8\n", "2", "no header"},
      {"a,7\nTotal,8\n", "2", "may be a total (line 2"},
      {"7,\"a\nb\"\n8,c\n", "1", "several lines (line 1)"},
      {"%%MatrixMarket matrix coordinate real general\n% \"a\n\n9 9 2\n1 7 0.5\n2 8 1\n", "2",
       "size (lines 1 to 4)"},
      {"%%MatrixMarket matrix coordinate pattern general\r\n9 9 2\r\n1 7\r\n2 8\r\n", "2",
       "size (lines 1 to 2)"},
      {"%MatrixMarket matrix coordinate pattern symmetric\n9 9 2\n7 1\n8 2\n", "1",
       "only the stored triangle"},
      {"%%matrixmarket matrix array integer general\n2 1\n7\n8\n", "", "header and size"},
      {" src dst\n0 1 7\n1 2 8\n", "dst", "taken as an index"},
      {"Title\n\"src\",\"dst\"\n\"a\",7,1\n\"b\",8,1\n", "src", "header (line 2"},
      {"   key\n5    7\n3    8\n", "key", "taken as an index"},
      {"\"\"\nkey\n7\n8\n", "", "empty (line 1)"},
      {"a,b\n1,7\n,\n2,8\n", "b", "empty (line 3)"},
      {"7.000\n8.000\n", "", "decimal point (2 rows"},
  };
  for (const auto& [text, column, mention] : samples) {
    SCOPED_TRACE(text);
    const KeyFile file = read_bytes(text, with_column(column));
    EXPECT_EQ(keys_of(file), (Keys{7, 8}));
    EXPECT_TRUE(mentions(notes_of(file), mention));
  }
}

TEST(Text, WhatCouldBeMisreadIsAnError) {
  const std::vector<Sample> samples{
      {"", "", "the file is empty"},
      {"\n# nothing\n", "", "no keys"},
      {"key\n", "", "line 1: no number in 'key'"},
      {"1x\n2\n3\n", "", "line 1: '1x' is not a decimal number"},
      {"NaN\n2\n3\n", "", "line 1: 'NaN'"},
      {"a,b\nx,5\n1,2\n3,4\n", "1", "line 2: 'x'"},
      {"a,b\n1,2\n3,\n", "b", "line 3: the key's cell is empty"},
      {"1,2\n3\n4,5\n", "1", "line 2: '3' has 1 cell where other rows have 2"},
      {"3\n1,2\n4,5\n", "1", "line 1: '3' has 1 cell"},
      {"0\n9\n5\r\n5\r5\n18446744073709551621\n", "",
       "line 6: '18446744073709551621' does not fit"},
      {"1\n2\n3,000\n", "", "line 3: '3,000' has 2 cells"},
      {"a;b\n1;7,000\n", "b", "line 2: '7,000' is a fraction or has a thousands separator"},
      {"a;b\n1;1 234 567\n", "b", "thousands separator"},
      {"1.000\n500\n", "", "thousands separator (line 1: '1.000')"},
      {"src,dst\n1,2\n", "", "--column, by name or number: 1 'src', 2 'dst'"},
      {"1 2\n3 4\n", "3", "1 (starts '1'), 2 (starts '2')"},
      {"a,1\n# b,2\nc,3\n", "2", "line 2: '# b,2' may be a comment or a row"},
      {"1,0\n2,0\n", "", "if the commas are inside numbers"},
      {"key\n7.0\n\"\"\n9.0\n", "", "line 3: the key's cell is empty"},
      {"\"\"\n7\n", "", "line 1: the key's cell is empty"},
      {"key\n7\n\" \"\n", "key", "line 3: the key's cell is empty"},
      {"5,6,7\n", "", "one row of 3 cells; put one key on each line"},
      {"keys\n5 6 7 8", "", "one row of 4 cells; put one key on each line"},
      {"[5, 6, 7]\n", "", "put one key on each line"},
      {std::string(1 << 21, '1'), "", "a long first row; put one key on each line"},
      {"src dst\n1 7 5\n1 8 5\n", "dst", "matches no name"},
      {"src,dst\n1,7,\n2,8,\n", "src", "matches no name"},
      {"%%MatrixMarket matrix coordinate real general\n9 9 2\n1 7 1\n2 x 1\n", "2", "line 4: 'x'"},
      {"%%MatrixMarket matrix coordinate real general\n9 9 0\n", "2", "no keys"},
      {"a,a\n1,2\n", "a", "several names"},
      {"caf\xe9;n\n7;1\n", "café", "1 'caf\ufffd', 2 'n'; the header is not UTF-8, so give the"},
      {"caf\xe9;n\n7;1\n", "caf", "matches no name"},
      {"1\xa0"
       "234\n5\n",
       "", "line 1: '1\ufffd234' is not a decimal number"},
      {"1,a\n2,\"b\n3,c\n", "1", "line 2: a quote is not closed"},
      {"1,a\n2,\"b\n3,\"c\n4,d\n", "1", "line 2: a quote opens here"},
      {"-9223372036854775809\n", "", "does not fit in 64 bits"},
      {"1e99999999999999999999\n", "", "does not fit in 64 bits"},
      {"1.0000000000000000000000001\n", "", "is a fraction"},
      {"1\n" + std::string(1 << 21, '1'), "", "line 2: the row is longer"},
      {std::string("\xff\xfe\x31\0\n", 5), "", "offset 4: a character is invalid or cut short"},
      {std::string("\1\0\0\0", 4), "", "give --dtype"},
      {"PK\3\4", "", ".npz"},
      {"\x1f\x8b\x08", "", "gzip"},
  };
  for (const auto& [text, column, mention] : samples) {
    EXPECT_TRUE(mentions(error_of(text, with_column(column)), mention));
  }
}

TEST(Text, Utf16IsReadAcrossTheSeamsOfChunks) {
  std::u16string text = u"\ufeff鍵,\U0001f511\r\n";
  for (int row = 0; row < 300; ++row) text += u"\U0001f511鍵鍵鍵鍵鍵鍵鍵鍵鍵,7\r\n";
  const std::string bytes = bytes_of(std::vector(text.begin(), text.end()));
  for (const std::size_t chunk : {13, 14, 1 << 16}) {
    const KeyFile file = read_bytes(bytes, with_column("\U0001f511"), {chunk});
    EXPECT_EQ(keys_of(file), Keys(300, 7)) << chunk;
  }
}

TEST(Text, AFirstRowThatPandasMayHaveWrittenIsNoted) {
  const KeyFile series = read_bytes("0\n7\n8\n9\n");
  EXPECT_EQ(keys_of(series), (Keys{0, 7, 8, 9}));
  EXPECT_TRUE(mentions(notes_of(series), "may be a header"));
  EXPECT_TRUE(mentions(notes_of(read_bytes("0,1\n7,8\n", with_column("2"))), "may be a header"));
  EXPECT_EQ(notes_of(read_bytes("1\n7\n0\n")), "");
  EXPECT_EQ(notes_of(read_bytes("key\n0\n7\n")), "skipped as the header (line 1: 'key')\n");
}

TEST(Text, AColumnThatFillsLateIsNotDropped) {
  std::string text;
  for (int row = 0; row < 500; ++row) text += "1,\n";
  EXPECT_TRUE(mentions(error_of(text + "1,2\n"), "line 501: column 2 also holds data"));
}

TEST(Text, LargeIntegersAreExact) {
  const KeyFile file = read_bytes(
      "9007199254740993\n9007199254740992\n18446744073709551615\n1.8446744e19\n"
      "18446744000000000000\n",
      renumbering());
  EXPECT_EQ(keys_of(file), (Keys{1, 0, 3, 2, 2}));
  EXPECT_EQ(file.profile.min, "9007199254740992");
  EXPECT_EQ(file.profile.max, "18446744073709551615");
  EXPECT_TRUE(mentions(notes_of(file), "rounded when it was saved (line 4: '1.8446744e19')"));
  EXPECT_TRUE(mentions(error_of("-1\n18446744073709551615\n", renumbering()), "no 64-bit type"));
}

TEST(Text, TheFormatNamesTheColumn) {
  EXPECT_EQ(read_bytes("src,dst\n1,2\n", with_column("2")).format, "CSV, column 'dst'");
  EXPECT_EQ(read_bytes("1\t2\n", with_column("2")).format, "TSV, column 2");
  EXPECT_EQ(read_bytes("1\n").format, "text");
}

}  // namespace
}  // namespace contend::bench
