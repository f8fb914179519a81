# Reads and profiles a user's keys. It needs no CUDA.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(contend_keyfile STATIC ${sources})
target_compile_features(contend_keyfile PUBLIC cxx_std_20)
target_include_directories(contend_keyfile PUBLIC ..)
target_link_libraries(contend_keyfile PUBLIC contend_options fmt::fmt-header-only Threads::Threads)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # A false alarm inside fmt 9's formatting of floats, which shows although it is a system header.
  target_compile_options(contend_keyfile PRIVATE -Wno-array-bounds)
endif()
