// Properties of the text reader over random keys in random dialects.
#include <fmt/format.h>

#include "expect.hpp"

namespace contend::bench {
namespace {

class RandomText {
 public:
  // With `spoilt`, one key after the first is replaced by that text.
  explicit RandomText(std::uint64_t seed, const char* spoilt = nullptr) : dice_(seed) {
    const bool header = dice_.one_in(2);
    if (dice_.one_in(3)) add_line("Edges of the graph, \"final\" run");
    if (dice_.one_in(3)) add_line("# it's 1,2;3 \"unclosed");
    if (header) add_row("Key", [&](std::size_t at) { return fmt::format("other{}", at); });
    if (width_ > 1) options = with_column(header ? "KEY" : std::to_string(column_ + 1));
    keys.resize(5 + dice_.below(300));
    const std::size_t spoilt_at = 1 + dice_.below(keys.size() - 1);
    const std::uint64_t bins = dice_.pick({2, 300, 70'000, 4'000'000});
    for (std::size_t at = 0; at < keys.size(); ++at) {
      if (dice_.one_in(20)) add_line(dice_.pick({"", "  ", "# more"}));
      keys[at] = dice_.below(bins);
      if (at == spoilt_at) spoilt_line = lines_ + 1;
      // A lone word above numbers would be a header.
      add_row(spoilt != nullptr && at == spoilt_at ? spoilt : spell(keys[at]),
              [&](std::size_t) { return at == 0 ? "1" : other_cell(); });
    }
    if (dice_.one_in(2)) text_.resize(text_.size() - newline_.size());
    delivery = {dice_.pick<std::size_t>({61, 256, 1 << 16}), dice_.one_in(2)};
  }

  std::string bytes() {
    const std::uint64_t encoding = dice_.below(4);
    if (encoding < 2) return (encoding == 0 ? "" : "\xef\xbb\xbf") + text_;
    std::string bytes = encoding == 2 ? "\xff\xfe" : "\xfe\xff";
    for (const char c : text_) bytes += encoding == 2 ? std::string{c, 0} : std::string{0, c};
    return bytes;
  }

  Keys keys;
  KeyOptions options;
  Delivery delivery;
  int spoilt_line = 0;

 private:
  std::string spell(std::uint32_t key) {
    const std::string digits = std::to_string(key);
    return dice_.pick({digits, digits, "+" + digits, digits + ".0", digits + "00e-2",
                       fmt::format("{:.18e}", static_cast<double>(key)),
                       delimiter_ == ";" && width_ > 1 ? digits + ",00" : digits});
  }

  std::string other_cell() {
    if (dice_.one_in(30)) {
      ++lines_;
      return fmt::format("\"two{}lines\"", newline_);
    }
    return dice_.pick({"word", "-0.25", "17", R"("a, ""b""; c")", "\"\""});
  }

  void add_line(const std::string& line) {
    text_.append(line).append(newline_);
    ++lines_;
  }

  void add_row(const std::string& key, const std::function<std::string(std::size_t)>& other) {
    std::string line;
    for (std::size_t at = 0; at < width_; ++at) {
      if (at > 0) line += delimiter_;
      line += at != column_ ? other(at) : fmt::format("{0}{1}{0}", quote_, key);
    }
    add_line(line);
  }

  Dice dice_;
  std::string delimiter_ = dice_.pick({",", ", ", ";", "\t", "|", " ", "   "});
  std::string newline_ = dice_.pick({"\n", "\r\n", "\r"});
  std::string quote_ = dice_.pick({"", "", "\""});
  std::size_t width_ = 1 + dice_.below(4), column_ = dice_.below(width_);
  std::string text_;
  int lines_ = 0;
};

TEST(Dialects, KeysComeBackAsTheyWereWritten) {
  for (int seed = 0; seed < 1000; ++seed) {
    SCOPED_TRACE(seed);
    RandomText text(seed);
    KeyFile file;
    ASSERT_NO_THROW(file = read_bytes(text.bytes(), text.options, text.delivery));
    ASSERT_EQ(keys_of(file), text.keys);
  }
}

TEST(Dialects, ASpoiltKeyIsAnErrorOnItsLine) {
  for (const char* spoilt : {"2.5", "1e-1", "12x", "nan", "#N/A", "18446744073709551616", "-3"}) {
    for (int seed = 0; seed < 150; ++seed) {
      RandomText text(seed, spoilt);
      const std::string error = error_of(text.bytes(), text.options, text.delivery);
      ASSERT_TRUE(error.starts_with(fmt::format("line {}: ", text.spoilt_line))) << error;
      ASSERT_TRUE(mentions(error, spoilt)) << seed;
    }
  }
}

}  // namespace
}  // namespace contend::bench
