# Reads and profiles a user's keys. It needs no CUDA.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(contend_keyfile STATIC ${sources})
target_compile_features(contend_keyfile PUBLIC cxx_std_20)
target_include_directories(contend_keyfile PUBLIC ..)
target_link_libraries(contend_keyfile PUBLIC contend_options fmt::fmt-header-only Threads::Threads)
