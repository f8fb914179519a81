// Facts of this build. cmake/BuildInfo.cmake writes the definitions.
#pragma once

namespace contend::bench::build {

extern const char* const version;
extern const char* const commit;  // empty where the source has no history and none was given
extern const bool dirty;
extern const char* const type;

}  // namespace contend::bench::build
