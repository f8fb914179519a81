# Run as a script at every build of a user's program: writes OUTPUT, and touches it only if a fact
# has changed. revision.sh is installed beside this file.
find_file(script revision.sh PATHS "${CMAKE_CURRENT_LIST_DIR}" "${CMAKE_CURRENT_LIST_DIR}/../scripts"
  NO_DEFAULT_PATH REQUIRED)
execute_process(COMMAND bash "${script}" "${FOLDER}" OUTPUT_VARIABLE revision
  COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "^([a-z]+) ([^\n]*)" revision "${revision}")
set(commit "${CMAKE_MATCH_2}")
string(COMPARE EQUAL "${CMAKE_MATCH_1}" dirty dirty)

file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY ESCAPE_QUOTES CONTENT [=[
#include "harness/project.hpp"

[[maybe_unused]] static const contend::bench::Project& recorded =
    contend::bench::project() = {"@NAME@", "@commit@", @dirty@, "@TYPE@"};
]=])
