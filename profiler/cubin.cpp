#include "cubin.hpp"

#include <elf.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace contend::trace {
namespace {

// From sm_70, an instruction has 16 bytes, and its lowest nine bits name the operation. NVIDIA does
// not document them, so a test compares these with what nvdisasm says for every architecture.
constexpr std::size_t kInstructionBytes = 16;
constexpr std::array kAtomics{0x18a, 0x18b, 0x18c, 0x18d, 0x18e, 0x1a2, 0x1a3, 0x1a6, 0x1a8, 0x1a9};
constexpr std::array kOtherReductions{0x19f, 0x1b6, 0x1bb, 0x1be};
constexpr std::array kLoads{0x180, 0x181};
constexpr std::array kFencesAndFetches{0x18a, 0x18b, 0x18f, 0x192, 0x1a2, 0x1a3, 0x1a8, 0x1a9};
constexpr unsigned kEntryPoint = 0x10;  // in a symbol's st_other

// Zeros if it lies outside.
template <class T>
T read_at(std::string_view bytes, std::size_t offset) {
  T value{};
  if (offset <= bytes.size() && sizeof(T) <= bytes.size() - offset)
    std::memcpy(&value, bytes.data() + offset, sizeof(T));
  return value;
}

int architecture_of(const Elf64_Ehdr& header) {
  return static_cast<int>(header.e_flags >> (header.e_ident[EI_ABIVERSION] < 8 ? 0 : 8) & 0xff);
}

// Bits 77 to 80 of a load give its memory order and scope.
bool is_strong(std::string_view load, int architecture) {
  constexpr unsigned kWeak = 0, kConstant = 4, kFirstStrongBeforeSm80 = 8;
  const unsigned order = read_at<std::uint32_t>(load, 8) >> 13 & 0xf;
  return architecture < 80 ? order >= kFirstStrongBeforeSm80 : order != kWeak && order != kConstant;
}

void scan(std::string_view code, int architecture, Function& function) {
  for (std::size_t at = 0; at < code.size(); at += kInstructionBytes) {
    const int operation = read_at<std::uint16_t>(code, at) & 0x1ff;
    if (operation < kLoads.front()) continue;
    function.may_wait |=
        std::ranges::count(kFencesAndFetches, operation) != 0 ||
        (std::ranges::count(kLoads, operation) != 0 && is_strong(code.substr(at), architecture));
    function.has_atomics |= std::ranges::count(kAtomics, operation) != 0;
    function.has_other_reductions |= std::ranges::count(kOtherReductions, operation) != 0;
  }
}

}  // namespace

std::map<std::string, Function> functions_of(std::string_view cubin) {
  if (!cubin.starts_with(ELFMAG)) return {};
  const auto header = read_at<Elf64_Ehdr>(cubin, 0);
  const auto section = [&](std::size_t index) {
    return read_at<Elf64_Shdr>(cubin, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const auto contents = [&](std::size_t index) {
    return cubin.substr(std::min(section(index).sh_offset, cubin.size()), section(index).sh_size);
  };
  std::map<std::string, Function> functions;
  for (std::size_t table = 0; table < header.e_shnum; ++table) {
    if (section(table).sh_type != SHT_SYMTAB) continue;
    const std::string_view symbols = contents(table);
    const std::string_view names = contents(section(table).sh_link);
    for (std::size_t i = 0; i < symbols.size() / sizeof(Elf64_Sym); ++i) {
      const auto symbol = read_at<Elf64_Sym>(symbols, i * sizeof(Elf64_Sym));
      // A function that does not begin its section is part of another's code.
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_value != 0 ||
          symbol.st_shndx == SHN_UNDEF || symbol.st_name >= names.size())
        continue;
      const std::string_view rest = names.substr(symbol.st_name);
      Function& function = functions[std::string(rest.substr(0, rest.find('\0')))];
      function = {.symbol = i, .is_kernel = (symbol.st_other & kEntryPoint) != 0};
      scan(contents(symbol.st_shndx), architecture_of(header), function);
      function.hash = std::hash<std::string_view>()(contents(symbol.st_shndx));
    }
  }
  return functions;
}

}  // namespace contend::trace
