# Each library is the system's if it has one, and else a pinned download.
include(FetchContent)
find_package(Threads REQUIRED)

macro(contend_need package version debian_package repository tag)
  find_package(${package} ${version} CONFIG QUIET)
  if(NOT ${package}_FOUND)
    message(NOTICE "${package} ${version} or later is not installed, so it is being downloaded. "
      "With no network, install it instead: sudo apt-get install ${debian_package}")
    FetchContent_Declare(${package}
      GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON SYSTEM)
    FetchContent_MakeAvailable(${package})
  endif()
endmacro()

set(BUILD_SHARED_LIBS OFF)
set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_INSTALL OFF)
set(BENCHMARK_ENABLE_WERROR OFF)
set(FMT_INSTALL OFF)
set(INSTALL_GTEST OFF)
contend_need(benchmark 1.7 libbenchmark-dev google/benchmark v1.8.3)
contend_need(CLI11 2.1 libcli11-dev CLIUtils/CLI11 v2.4.2)
contend_need(nlohmann_json 3.10 nlohmann-json3-dev nlohmann/json v3.11.3)
contend_need(fmt 8 libfmt-dev fmtlib/fmt 10.2.1)
if(CONTEND_BUILD_TESTS)
  contend_need(GTest 1.11 libgtest-dev google/googletest v1.14.0)
endif()
