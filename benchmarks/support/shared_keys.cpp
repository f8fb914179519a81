#include "support/shared_keys.hpp"

#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "harness/shared_keys.hpp"

namespace contend::bench {
namespace {

// A piece at a time, so that the worker holds no second copy.
template <class Key>
void upload(const DeviceArray<std::uint32_t>& keys) {
  constexpr std::int64_t kPiece = 1 << 18;
  std::vector<Key> stored(kPiece);
  std::vector<std::uint32_t> words(kPiece);
  for (std::int64_t at = 0; at < keys.size(); at += kPiece) {
    const std::int64_t count = std::min(kPiece, keys.size() - at);
    const auto bytes = static_cast<ssize_t>(count * sizeof(Key));
    if (pread(shared_keys.file, stored.data(), bytes, static_cast<off_t>(at * sizeof(Key))) !=
        bytes) {
      throw std::runtime_error("the worker was not given the file's keys");
    }
    std::copy_n(stored.begin(), count, words.begin());
    check(cudaMemcpyAsync(keys.data() + at, words.data(), count * sizeof(std::uint32_t),
                          cudaMemcpyHostToDevice, stream()));
    synchronize();
  }
}

}  // namespace

void upload_shared_keys(const DeviceArray<std::uint32_t>& keys) {
  if (shared_keys.key_bytes == 1) return upload<std::uint8_t>(keys);
  if (shared_keys.key_bytes == 2) return upload<std::uint16_t>(keys);
  upload<std::uint32_t>(keys);
}

}  // namespace contend::bench
