#include "support/disassembly.hpp"

#include <gtest/gtest.h>

namespace contend::bench {
namespace {

constexpr const char* kListing = R"(sm_75
Function add
ATOM.E.CAS
sm_90
Function add
REDG.E.ADD
MEMBAR.SC
REDG.E.ADD
Function add_twice
ATOMG.E.CAS
Function generic
ATOM.E.ADD.F16x2
ATOMS.CAST.SPIN
Function store
)";

TEST(Instructions, AreThoseOfTheKernelAndArchitectureThatRan) {
  EXPECT_EQ(read_instructions(kListing, "add", 90, Axes()),
            (Detail{{"implementation", "native"}, {"instruction", "REDG.E.ADD MEMBAR.SC"}}));
}

TEST(Instructions, ACompareAndSwapIsAnEmulationUnlessItWasAskedFor) {
  const auto implementation = [](const char* op) {
    return std::get<std::string>(
        read_instructions(kListing, "add", 75, Axes().with("op", op)).at("implementation"));
  };
  EXPECT_EQ(implementation("add"), "emulated");
  EXPECT_EQ(implementation("cas"), "native");
}

TEST(Instructions, AFallbackForSharedMemoryCountsOnlyThere) {
  const auto implementation = [](const char* memory) {
    const Detail detail = read_instructions(kListing, "generic", 90, Axes().with("memory", memory));
    return std::get<std::string>(detail.at("implementation"));
  };
  EXPECT_EQ(implementation("global"), "native");
  EXPECT_EQ(implementation("shared"), "emulated");
}

TEST(Instructions, AreUnknownWithNoListingOfThatKernel) {
  const Detail unknown{{"implementation", "unknown"}};
  EXPECT_EQ(read_instructions("", "add", 90, Axes()), unknown);
  EXPECT_EQ(read_instructions(kListing, "add", 80, Axes()), unknown);
}

TEST(Instructions, AKernelWithNoAtomicIsNeitherNativeNorEmulated) {
  EXPECT_TRUE(read_instructions(kListing, "store", 90, Axes()).empty());
}

}  // namespace
}  // namespace contend::bench
