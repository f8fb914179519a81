// Picks the reader by the file's content, never by its name.
#include <array>

#include "program/advise/keyfile/reading.hpp"
#include "program/advise/keyfile/refuse.hpp"

namespace contend::bench::keyfile {
namespace {

struct Foreign {
  std::string_view magic, name, remedy;
};

constexpr std::string_view kUnpack = "unpack it first, or through a pipe";
constexpr std::string_view kExport = "save its keys as .npy or CSV";
constexpr std::array<Foreign, 9> kForeign{{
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

bool looks_like_text(std::string_view start) {
  for (const char c : start) {
    if ((c < ' ' || c > '~') && c != '\n' && c != '\r' && c != '\t') return false;
  }
  return start.find('\n') != start.npos;
}

}  // namespace

void read_any(const Reading& reading) {
  const KeyOptions& options = reading.options;
  const std::string start(reading.source.peek(256));
  if (start.empty()) refuse("the file is empty");
  const bool is_npy = start.starts_with(kNpyMagic), is_raw = !is_npy && !options.dtype.empty();
  if ((is_npy || is_raw) && !options.column.empty()) {
    refuse("--column is for text; every element of a binary array is a key");
  }
  if (is_npy) return read_npy(reading);
  for (const Foreign& foreign : kForeign) {
    if (!start.starts_with(foreign.magic)) continue;
    if (!is_raw) refuse("it is {}; {}", foreign.name, foreign.remedy);
    // Raw keys may start with any bytes.
    reading.file.notes.push_back(
        fmt::format("read as raw binary, but starts like {}", foreign.name));
  }
  if (!is_raw) return read_text(reading);
  if (looks_like_text(start)) {
    reading.file.notes.emplace_back(
        "read as raw binary, but starts like text, which needs no --dtype");
  }
  const Dtype dtype = dtype_of_flag(options.dtype);
  reading.file.format = "raw " + dtype.name();
  read_array(reading, dtype, std::nullopt);
}

}  // namespace contend::bench::keyfile
