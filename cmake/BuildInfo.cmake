# Run as a script at every build: writes OUTPUT, and touches it only if a fact has changed.
set(commit "$ENV{CONTEND_COMMIT}")
set(dirty false)
# Only this project's own history counts, not that of a repository it was unpacked into.
if(EXISTS "${SOURCE}/.git")
  execute_process(COMMAND git rev-parse --verify --quiet HEAD WORKING_DIRECTORY "${SOURCE}"
    OUTPUT_VARIABLE head OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed ERROR_QUIET)
  if(NOT failed)
    set(commit ${head})
    execute_process(COMMAND git status --porcelain -- . ":!results" WORKING_DIRECTORY "${SOURCE}"
      OUTPUT_VARIABLE changes)
    if(NOT changes STREQUAL "")
      set(dirty true)
    endif()
  endif()
endif()

file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY ESCAPE_QUOTES CONTENT [[
#include "harness/build_info.hpp"

namespace contend::bench::build {
const char* const version = "@VERSION@";
const char* const commit = "@commit@";
const bool dirty = @dirty@;
const char* const type = "@TYPE@";
const char* const toolkit = "@TOOLKIT@";
}
]])
