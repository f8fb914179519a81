# contend::contend, the header-only library.
add_library(contend_headers INTERFACE)
add_library(contend::contend ALIAS contend_headers)
set_target_properties(contend_headers PROPERTIES EXPORT_NAME contend)
target_include_directories(contend_headers INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/kernels>")
target_compile_features(contend_headers INTERFACE cxx_std_17 cuda_std_17)
