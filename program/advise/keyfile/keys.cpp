#include "program/advise/keyfile/keys.hpp"

#include <cstring>
#include <filesystem>
#include <fstream>

#include "program/advise/keyfile/number.hpp"
#include "program/advise/keyfile/reading.hpp"

namespace contend::bench::keyfile {
namespace {

// Keys are sparse if they need more bins than both of these: clearing the bins would then be most
// of what is measured.
constexpr std::int64_t kBinsAlwaysDense = 1 << 22, kMostBinsPerKey = 16;

constexpr std::string_view kUnpack = "unpack it first, or through a pipe";
constexpr std::string_view kExport = "save its keys as .npy or CSV";
// The first bytes, the name and the remedy of each format that is not read.
constexpr std::array<std::array<std::string_view, 3>, 9> kOtherFormats{{
    {"PK\x03\x04", "a zip archive, such as .npz or .xlsx", kExport},
    {"\x1f\x8b\x08", "gzip data", kUnpack},
    {"\x28\xb5\x2f\xfd", "zstd data", kUnpack},
    {"\xfd\x37zXZ", "xz data", kUnpack},
    {"BZh91AY", "bzip2 data", kUnpack},
    {"PAR1\x15", "a Parquet file", kExport},
    {"\x89HDF", "an HDF5 file", kExport},
    {"\x89PNG", "a PNG image", kExport},
    {"\xff\xd8\xff", "a JPEG image", kExport},
}};

// Picks the reader by the file's content, never by its name.
void read_any(const Reading& reading) {
  const std::string_view start = reading.source.peek(256);
  if (start.empty()) refuse("the file is empty");
  if (start.starts_with(kNpyMagic)) return read_npy(reading);
  const bool is_raw = !reading.options.dtype.empty();
  for (const auto& [magic, name, remedy] : kOtherFormats) {
    if (!start.starts_with(magic)) continue;
    if (!is_raw) refuse("it is {}; {}", name, remedy);
    reading.note("read as raw binary, but starts like {}", name);  // as raw keys may
  }
  if (!is_raw) return read_text(reading);
  const auto is_text = [](char c) { return (c >= ' ' && c <= '~') || (c >= '\t' && c <= '\r'); };
  if (std::ranges::all_of(start, is_text) && start.find('\n') != start.npos) {
    reading.note("read as raw binary, but starts like text, which needs no --dtype");
  }
  read_raw(reading);
}

std::vector<IgnoredKey> keys_to_ignore(const KeyOptions& options) {
  std::vector<IgnoredKey> keys;
  for (const std::string& flag : options.ignore) {
    const Number number = parse_number(flag);
    if (number.kind != Number::digits) {
      refuse("--ignore {} is not one whole number of up to 64 bits, such as -100", shown(flag));
    }
    if (std::ranges::count(keys, number.value, &IgnoredKey::key) == 0)
      keys.push_back({number.value});
  }
  return keys;
}

void report_ignored(const Store& store, KeyFile& file) {
  for (const auto& [key, count] : store.ignored()) {
    file.ignored_keys.push_back(fmt::format("{}", key));
    file.ignored += count;
    if (count == 0) file.notes.push_back(fmt::format("--ignore {} matches no key", key));
  }
}

// Why the keys cannot index bins; empty if they can.
std::string obstacle(const KeyOptions& options, const Store& store, const Profile& profile) {
  if (options.renumber) {
    if (profile.distinct <= kMostBins) return {};
    return fmt::format("{} distinct keys are past the limit of 2^28 bins", profile.distinct);
  }
  const std::int64_t dense =
      std::clamp(kMostBinsPerKey * profile.count, kBinsAlwaysDense, kMostBins);
  if (store.least() >= 0 && store.greatest() < options.bins.value_or(dense)) return {};
  const bool bins_would_do = store.least() >= 0 && store.greatest() < kMostBins;
  return fmt::format(
      "the keys are {}: {} distinct ones from {} to {}; --renumber maps them to dense ones and "
      "keeps their order{}",
      store.least() < 0 ? "partly negative" : "sparse", profile.distinct, profile.min, profile.max,
      bins_would_do ? fmt::format(", and --bins {} takes them as they are", store.greatest() + 1)
                    : "");
}

template <class To>
std::vector<To> shifted(Offsets& offsets, std::uint32_t least) {
  std::vector<To> keys;
  if (auto* same = std::get_if<std::vector<To>>(&offsets)) {
    keys = std::move(*same);
  } else {
    std::visit([&](const auto& other) { keys.assign(other.begin(), other.end()); }, offsets);
  }
  for (To& key : keys) key += least;
  return keys;
}

}  // namespace

KeyFile read_source(Source& source, const KeyOptions& options) try {
  if (options.bins && (*options.bins < 1 || *options.bins > kMostBins)) {
    refuse("--bins {} is not between 1 and {} (2^28)", *options.bins, kMostBins);
  }
  KeyFile file;
  Store store(options, keys_to_ignore(options));
  read_any({options, source, store, file});
  report_ignored(store, file);
  if (store.empty()) refuse("it holds no keys{}", file.ignored > 0 ? " but ignored ones" : "");

  Offsets offsets = store.take();
  const std::uint64_t span = store.greatest() - store.least();
  Profile& profile = file.profile = profile_keys(offsets, span, options.renumber, source.progress);
  profile.min = fmt::format("{}", store.least());
  profile.max = fmt::format("{}", store.greatest());
  if (const std::string reason = obstacle(options, store, profile); !reason.empty()) {
    if (options.need_bins) throw BadKeys(reason);
    file.notes.push_back(reason);
    return file;
  }
  const std::uint32_t least = options.renumber ? 0 : store.least();
  const std::uint32_t greatest = options.renumber ? profile.distinct - 1 : store.greatest();
  file.bins = options.bins.value_or(greatest + 1);
  if (greatest >= file.bins) {
    refuse("its {} distinct keys do not fit in --bins {}", profile.distinct, file.bins);
  }
  file.renumbered = options.renumber;
  if (greatest <= UINT8_MAX) {
    file.keys = shifted<std::uint8_t>(offsets, least);
  } else if (greatest <= UINT16_MAX) {
    file.keys = shifted<std::uint16_t>(offsets, least);
  } else {
    file.keys = shifted<std::uint32_t>(offsets, least);
  }
  return file;
} catch (const BadText& cause) {
  refuse("{}; if this is raw binary, give --dtype", cause.what());
}

}  // namespace contend::bench::keyfile

contend::bench::KeyFile contend::bench::read_keys(const KeyOptions& options,
                                                  const KeyProgress& progress) try {
  std::error_code no_size;
  const std::uint64_t size = std::filesystem::file_size(options.path, no_size);
  if (no_size == std::errc::is_a_directory) throw BadKeys("it is a folder");
  std::ifstream stream(options.path, std::ios::binary);
  if (!stream) throw BadKeys(std::strerror(errno));
  keyfile::Source source{stream, no_size ? std::nullopt : std::optional(size), progress};
  return keyfile::read_source(source, options);
} catch (const BadKeys& cause) {
  keyfile::refuse("{}: {}", options.path, cause.what());
}
