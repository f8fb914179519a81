# Run as a script at every build: writes OUTPUT, and touches it only if a fact has changed.
execute_process(COMMAND bash "${SOURCE}/scripts/revision.sh" OUTPUT_VARIABLE revision
  COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "^([a-z]+) ([^\n]*)" revision "${revision}")
set(commit "${CMAKE_MATCH_2}")
string(COMPARE EQUAL "${CMAKE_MATCH_1}" dirty dirty)

file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY ESCAPE_QUOTES CONTENT [[
#include "program/record/build_info.hpp"

namespace contend::bench::build {
const char* const version = "@VERSION@";
const char* const commit = "@commit@";
const bool dirty = @dirty@;
const char* const type = "@TYPE@";
}
]])
