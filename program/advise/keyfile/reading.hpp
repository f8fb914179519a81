// The readers of the three formats, and what they share.
#pragma once

#include "program/advise/keyfile/dtype.hpp"
#include "program/advise/keyfile/source.hpp"
#include "program/advise/keyfile/store.hpp"

namespace contend::bench::keyfile {

// A reader puts the keys of `source` in `store`, and the format and notes in `file`.
struct Reading {
  const KeyOptions& options;
  const KeyProgress& progress;
  Source& source;
  Store& store;
  KeyFile& file;
};

constexpr std::string_view kNpyMagic = "\x93NUMPY";

void read_any(const Reading& reading);
void read_npy(const Reading& reading);
void read_text(const Reading& reading);
// All that is left of the source, which must be `promised` elements if that is given.
void read_array(const Reading& reading, Dtype dtype, std::optional<std::uint64_t> promised);

}  // namespace contend::bench::keyfile
