#include "program/advise/keyfile/keys.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "program/advise/keyfile/analysis.hpp"
#include "program/advise/keyfile/reading.hpp"
#include "program/advise/keyfile/refuse.hpp"
#include "program/text/encoding.hpp"

namespace contend::bench {
namespace keyfile {
namespace {

// Keys are sparse if they need more bins than both of these: clearing the bins would then be most
// of what is measured.
constexpr std::int64_t kBinsAlwaysDense = 1 << 22, kMostBinsPerKey = 16;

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
std::vector<To> shifted(Offsets offsets, std::uint32_t least) {
  std::vector<To> keys;
  if (auto* same = std::get_if<std::vector<To>>(&offsets)) {
    keys = std::move(*same);
  } else {
    std::visit([&](const auto& other) { keys.assign(other.begin(), other.end()); }, offsets);
  }
  for (To& key : keys) key += least;
  return keys;
}

void set_keys(Offsets offsets, std::uint32_t least, std::uint32_t greatest, KeyFile& file) {
  if (greatest <= UINT8_MAX) {
    file.keys = shifted<std::uint8_t>(std::move(offsets), least);
  } else if (greatest <= UINT16_MAX) {
    file.keys = shifted<std::uint16_t>(std::move(offsets), least);
  } else {
    file.keys = shifted<std::uint32_t>(std::move(offsets), least);
  }
}

KeyFile read_and_profile(Source& source, const KeyOptions& options, const KeyProgress& progress) {
  if (options.bins && (*options.bins < 1 || *options.bins > kMostBins)) {
    refuse("--bins {} is not between 1 and {} (2^28)", *options.bins, kMostBins);
  }
  KeyFile file;
  Store store(options);
  read_any({options, progress, source, store, file});
  if (store.empty()) refuse("it holds no keys");

  Profile& profile = file.profile;
  profile.min = fmt::format("{}", store.least());
  profile.max = fmt::format("{}", store.greatest());
  Offsets offsets = store.take();
  profile_order(offsets, profile);
  profile_counts(offsets, store.greatest() - store.least(), options.renumber, progress, profile);

  if (const std::string reason = obstacle(options, store, profile); !reason.empty()) {
    if (options.need_bins) throw BadKeys(reason);
    file.notes.push_back(reason);
    return file;
  }
  const std::uint32_t greatest = options.renumber ? profile.distinct - 1 : store.greatest();
  file.bins = options.bins.value_or(greatest + 1);
  if (greatest >= file.bins) {
    refuse("its {} distinct keys do not fit in --bins {}", profile.distinct, file.bins);
  }
  file.renumbered = options.renumber;
  set_keys(std::move(offsets), options.renumber ? 0 : store.least(), greatest, file);
  return file;
}

}  // namespace
}  // namespace keyfile

KeyFile read_keys(keyfile::Source& source, const KeyOptions& options, const KeyProgress& progress) {
  try {
    return keyfile::read_and_profile(source, options, progress);
  } catch (const BadKeys& cause) {
    keyfile::refuse("{}: {}", options.path, cause.what());
  } catch (const BadText& cause) {
    keyfile::refuse("{}: {}; if this is raw binary, give --dtype", options.path, cause.what());
  }
}

KeyFile read_keys(const KeyOptions& options, const KeyProgress& progress) {
  std::error_code no_size;
  const std::uint64_t size = std::filesystem::file_size(options.path, no_size);
  if (no_size == std::errc::is_a_directory) keyfile::refuse("{}: it is a folder", options.path);
  std::ifstream stream(options.path, std::ios::binary);
  if (!stream) keyfile::refuse("{}: {}", options.path, std::strerror(errno));
  keyfile::Source source(stream, no_size ? std::nullopt : std::optional(size));
  return read_keys(source, options, progress);
}

}  // namespace contend::bench
