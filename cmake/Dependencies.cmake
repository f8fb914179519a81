# The libraries that the program and its tests need. Acquire.cmake says where they come from.
include("${CMAKE_CURRENT_LIST_DIR}/Acquire.cmake")
find_package(Threads REQUIRED)

# For those that are built from source.
set(BUILD_SHARED_LIBS OFF)
set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_INSTALL OFF)
set(BENCHMARK_ENABLE_WERROR OFF)
set(FMT_INSTALL OFF)
set(INSTALL_GTEST OFF)

# scripts/common.sh reads the first line of each call, and takes an indented call for a test library.
contend_need(benchmark 1.7 libbenchmark-dev
  https://github.com/google/benchmark/archive/refs/tags/v1.8.3.tar.gz
  6bc180a57d23d4d9515519f92b0c83d61b05b5bab188961f36ac7b06b0d9e9ce)
contend_need(CLI11 2.1 libcli11-dev
  https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.2.tar.gz
  f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a)
contend_need(nlohmann_json 3.10 nlohmann-json3-dev
  https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
  d6c65aca6b1ed68e7a182f4757257b107ae403032760ed6ef121c9d55e81757d)
contend_need(fmt 8 libfmt-dev
  https://github.com/fmtlib/fmt/archive/refs/tags/10.2.1.tar.gz
  1250e4cc58bf06ee631567523f48848dc4596133e163f02615c97f78bab6c811)
if(CONTEND_BUILD_TESTS)
  contend_need(GTest 1.11 libgtest-dev
    https://github.com/google/googletest/archive/refs/tags/v1.14.0.tar.gz
    8ad598c73ad796e0d8280b082cebd82a630d73e73cd3c70057938a6501bba5d7)
endif()
contend_acquire_libraries()
