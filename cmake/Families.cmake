# contend_family_sources(<variable> CUDA | CPU | VULKAN)
#
# Lists the families' source files for one back end. A family is a folder in benchmarks/, or a single
# file there. Its files for Vulkan are those named vulkan*.cpp in its folder.
function(contend_family_sources variable backend)
  set(top "${PROJECT_SOURCE_DIR}/benchmarks")
  file(GLOB found CONFIGURE_DEPENDS RELATIVE "${top}"
    "${top}/*.cu" "${top}/*.cpp" "${top}/*/*.cu" "${top}/*/*.cpp")
  list(FILTER found EXCLUDE REGEX "^(own|support)/")
  if(backend STREQUAL "CUDA")
    list(FILTER found INCLUDE REGEX "\\.cu$")
  elseif(backend STREQUAL "VULKAN")
    list(FILTER found INCLUDE REGEX "/vulkan.*\\.cpp$")
  else()
    list(FILTER found EXCLUDE REGEX "\\.cu$|/vulkan")
  endif()
  list(TRANSFORM found PREPEND "${top}/")
  set(${variable} ${found} PARENT_SCOPE)
endfunction()
