# The `contend` program, with the user's files of CONTEND_WITH if there are any.
set(CONTEND_WITH "" CACHE STRING "Your own strategies and families: a list of absolute paths")
add_executable(contend)
target_link_libraries(contend PRIVATE contend_main contend_families)
if(CONTEND_WITH)
  # A target of their own, so that Contend's warnings and definitions do not apply to them.
  add_library(contend_with OBJECT ${CONTEND_WITH})
  target_link_libraries(contend_with PUBLIC contend::harness)
  list(GET CONTEND_WITH 0 first)
  cmake_path(GET first PARENT_PATH folder)
  cmake_path(GET first STEM name)
  contend_record_project(contend_with "${name}" "${folder}")
  target_link_libraries(contend PRIVATE contend_with)
endif()
