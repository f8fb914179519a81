// The user's keys on their way from `contend advise` to a worker: one copy, in a file in memory.
#pragma once

namespace contend::bench {

inline struct SharedKeys {
  int file = -1;
  int key_bytes = 0;  // of each key, which is unsigned
} shared_keys;

}  // namespace contend::bench
